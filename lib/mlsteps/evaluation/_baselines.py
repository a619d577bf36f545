"""Models that ignore the attributes. A model that has learned something beats them."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from mlsteps.arrays import Floats, Table
from mlsteps.base import Classifier, Regressor


class DummyClassifier(Classifier):
    """The majority baseline: always predict the commonest class of the training set.

    A tie goes to the class that sorts first. ``class_prior_`` holds each class's share.

    >>> model = DummyClassifier().fit([["a"], ["b"], [None]], ["no", "yes", "yes"])
    >>> model.predict([["a"]]).tolist()
    ['yes']
    """

    takes_raw_tables = True

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Count the classes."""
        _, codes = self.prepare(X, y)
        self.class_prior_ = np.bincount(codes) / len(codes)
        return self

    def predict_proba(self, X: Table) -> Floats:
        """The training shares of the classes in every row: shape (rows, classes)."""
        n_rows = len(self.encode(X))
        return np.tile(self.class_prior_, (n_rows, 1))

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        assert tags.classifier_tags is not None
        tags.classifier_tags.poor_score = True
        return tags


class DummyRegressor(Regressor):
    """The mean baseline: always predict ``constant_``, the mean training target.

    No other constant has a lower squared error on the training set.

    >>> DummyRegressor().fit([["a"], ["b"]], [10, 20]).predict([["a"]])
    array([15.])
    """

    takes_raw_tables = True

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Average the targets."""
        _, targets = self.prepare(X, y)
        self.constant_ = float(targets.mean())
        return self

    def predict(self, X: Table) -> Floats:
        """The training mean, once for each row."""
        return np.full(len(self.encode(X)), self.constant_)

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        assert tags.regressor_tags is not None
        tags.regressor_tags.poor_score = True
        return tags
