"""What the linear classifiers share: they decide by the sign or the size of a score."""

import warnings
from collections import deque
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from mlsteps.arrays import Floats, Integers, Labels, Table
from mlsteps.base import Classifier, require_moderate

#: The most numbers to hold in one temporary matrix while predicting.
_CHUNK = 2**21


class LinearClassifier(Classifier):
    _needs_two_classes = True
    _learned = "intercept_"
    coef_: Floats
    intercept_: Floats

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Run ``fit_steps`` to its end."""
        deque(self.fit_steps(X, y), maxlen=0)
        return self

    def fit_steps(self, X: Table, y: ArrayLike) -> Iterator[object]:
        raise NotImplementedError

    def decision_function(self, X: Table) -> Floats:
        """A score for each row and class. With two classes, one for the second only."""
        scores = self._scores(self.encode(X))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Table) -> Labels:
        """The class with the highest score. A tie goes to the first class."""
        scores = self.decision_function(X)
        codes = (scores > 0).astype(np.intp) if scores.ndim == 1 else scores.argmax(1)
        return np.asarray(self.classes_[codes])

    def _scores(self, matrix: Floats) -> Floats:
        return matrix @ self.coef_.T + self.intercept_

    def _start(self, X: Table, y: ArrayLike) -> tuple[Floats, Integers]:
        matrix, codes = self.prepare(X, y)
        require_moderate(matrix, "X")
        return matrix, codes


def chunks(matrix: Floats, width: int) -> Iterator[Floats]:
    """The rows, few enough at a time that ``width`` numbers for each fit in memory."""
    size = max(1, _CHUNK // max(1, width))
    return (matrix[start : start + size] for start in range(0, len(matrix), size))


def warn_unconverged(message: str) -> None:
    warnings.warn(message, ConvergenceWarning, stacklevel=3)
