"""The rote classifier: remember every row, and recognize only exact repeats."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Integers, Mask, Table
from mlsteps.base import Classifier


class RoteClassifier(Classifier):
    """Answer with the labels of the training rows that equal the query in every column.

    Columns may hold numbers or categories. A row with a missing cell, or with a level
    that training never saw, equals no row at all.

    A query without a match gets the class shares of the whole training set, so its
    prediction is the majority class. ``matches`` tells such guesses from recollections.
    A tie goes to the class that sorts first.

    >>> X = [["sunny", 85], ["rainy", 70], ["rainy", 68]]
    >>> model = RoteClassifier().fit(X, ["no", "yes", "yes"])
    >>> model.predict([["sunny", 85], ["sunny", 86]]).tolist()
    ['no', 'yes']
    """

    takes_raw_tables = True

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Count the classes of each distinct row."""
        matrix, codes = self.prepare(X, y)
        complete = ~np.isnan(matrix).any(axis=1)
        self._slot_of: dict[bytes, int] = {}
        for key in _keys(matrix[complete]):
            self._slot_of.setdefault(key, len(self._slot_of))

        counts = np.zeros((len(self._slot_of) + 1, len(self.classes_)))
        np.add.at(counts, (self._slots(matrix[complete]), codes[complete]), 1)
        counts[-1] = np.bincount(codes)
        self._shares: Floats = counts / counts.sum(axis=1, keepdims=True)
        return self

    def predict_proba(self, X: Table) -> Floats:
        """Class shares among the matching rows, of shape (queries, classes)."""
        slots = self._slots(self.encode(X))
        return self._shares[slots]

    def matches(self, X: Table) -> Mask:
        """Whether each row of ``X`` equals some training row.

        >>> RoteClassifier().fit([[1], [2]], ["a", "b"]).matches([[2], [2.001]])
        array([ True, False])
        """
        return self._slots(self.encode(X)) >= 0

    def _slots(self, matrix: Floats) -> Integers:
        """Where each row's shares are kept. Unknown rows get -1, the overall shares."""
        slots = [self._slot_of.get(key, -1) for key in _keys(matrix)]
        return np.array(slots, dtype=np.intp)


def _keys(matrix: Floats) -> list[bytes]:
    # Adding 0 turns -0.0 into 0.0, an equal number with different bytes.
    return [row.tobytes() for row in matrix + 0.0]
