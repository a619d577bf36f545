"""Decisions when mistakes differ in price.

Costs are laid out like a confusion matrix: a row for each true class, and a column for
each prediction.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted

from mlsteps.arrays import Floats, Labels, Table
from mlsteps.bayes._posterior import Priors, as_priors
from mlsteps.constraints import Number
from mlsteps.evaluation import confusion_matrix

Costs: TypeAlias = Mapping[tuple[Any, Any], float] | pd.DataFrame | ArrayLike


@dataclass(eq=False, repr=False)
class MinimumCostClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):
    r"""Predict the class that costs least on average, by another model's probabilities.

    .. math:: \hat{y} = \arg\min_a \sum_y c(a \mid y) \, P(y \mid \mathbf{x})

    ``estimator`` is any classifier with ``predict_proba``; a fitted copy is kept as
    ``estimator_``.

    ``costs`` is a dict from (true, predicted) to a cost, in which a mistake that is
    left out costs 1 and a right answer 0. Or it is a whole matrix with a row for each
    true class: a labeled DataFrame, or an array in the order of the sorted labels.

    >>> from mlsteps.bayes import NaiveBayes
    >>> X, y = [["a"]] * 4, ["good", "good", "good", "bad"]
    >>> model = MinimumCostClassifier(NaiveBayes(), {("bad", "good"): 5}).fit(X, y)
    >>> model.predict_costs([["a"]]).round(2), model.predict([["a"]]).tolist()
    (array([[0.75, 1.25]]), ['bad'])
    """

    estimator: Any
    costs: Costs | None = None

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Fit the estimator, which never sees the costs. Keep those as ``costs_``."""
        if not hasattr(self.estimator, "predict_proba"):
            raise TypeError(
                f"{type(self.estimator).__name__} has no predict_proba, and costs "
                "cannot be weighed without probabilities. Choose another estimator."
            )
        fitted = clone(self.estimator).fit(X, y)
        self.costs_ = _as_matrix(self.costs, fitted.classes_.tolist())
        self.estimator_, self.classes_ = fitted, fitted.classes_
        return self

    def predict_proba(self, X: Table) -> Floats:
        """The estimator's probabilities, which the costs do not change."""
        check_is_fitted(self)
        return np.asarray(self.estimator_.predict_proba(X))

    def predict_costs(self, X: Table) -> Floats:
        """The expected cost of predicting each class, for each row."""
        return self.predict_proba(X) @ self.costs_

    def predict(self, X: Table) -> Labels:
        """The cheapest class for each row; a tie goes to the first class."""
        p = self.predict_proba(X)
        costs, rounding = p @ self.costs_, 1e-12 * p @ np.abs(self.costs_)
        least = (costs + rounding).min(axis=1, keepdims=True)
        cheapest = (costs - rounding <= least).argmax(axis=1)
        return np.asarray(self.classes_[cheapest])

    @property
    def n_features_in_(self) -> int:
        """The number of columns in training."""
        return int(self.estimator_.n_features_in_)

    @property
    def feature_names_in_(self) -> Labels:
        """The names of the columns in training, if they had any."""
        return np.asarray(self.estimator_.feature_names_in_)

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags


def expected_cost(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    costs: Costs,
    *,
    priors: Priors | None = None,
    labels: ArrayLike | None = None,
) -> float:
    r"""The mean cost of the predictions.

    .. math:: \sum_y \sum_a c(a \mid y) \, P(a \mid y) \, P(y)

    ``costs`` is as for ``MinimumCostClassifier``. Give ``priors`` if the classes'
    shares in use will differ from those in ``y_true``, and ``labels`` to list the
    classes if the sample lacks some. Arrays then follow the order of ``labels``.

    >>> expected_cost(list("bggg"), list("gbgg"), {("b", "g"): 5})
    1.5
    """
    confusion = confusion_matrix(y_true, y_pred, labels=labels)
    classes, counts = confusion.index.tolist(), confusion.to_numpy()
    totals = (counts * _as_matrix(costs, classes)).sum(axis=1)
    sizes = counts.sum(axis=1)
    if priors is None:
        return float(totals.sum() / sizes.sum())
    shares = as_priors(priors, classes)
    if (absent := (shares > 0) & (sizes == 0)).any():
        raise ValueError(
            f"Class {classes[absent.argmax()]!r} has a prior, but y_true has no "
            "example from which to measure its cost."
        )
    return float(shares @ (totals / np.maximum(sizes, 1)))


def bayes_error(
    distributions: Mapping[Any, Any] | Sequence[Any],
    priors: Priors | None = None,
    *,
    costs: Costs | None = None,
) -> float:
    r"""The least error rate that any rule can reach on one attribute.

    .. math:: 1 - \int \max_c P(c) \, f_c(x) \, dx

    ``distributions`` holds a frozen SciPy distribution for each class, in a list or
    in a dict by label. ``priors`` are equal unless given. With ``costs``, the result
    is the least expected cost. Lists and arrays follow the order of ``distributions``.
    The line is cut at 40,001 quantiles of each class, for about six correct decimals.

    >>> from scipy.stats import norm
    >>> round(bayes_error([norm(15, 2), norm(12, 2)]), 4)
    0.2266
    """
    if isinstance(distributions, pd.Series):
        distributions = distributions.to_dict()
    if not isinstance(distributions, Mapping):
        distributions = dict(enumerate(distributions))
    classes, laws = list(distributions), list(distributions.values())
    if not laws or not all(hasattr(law, "ppf") for law in laws):
        raise ValueError(
            "distributions must hold a distribution of one variable for each class, "
            "such as scipy.stats.norm(0, 1)."
        )
    k = len(classes)
    shares = np.full(k, 1 / k) if priors is None else as_priors(priors, classes)
    matrix = _as_matrix(costs, classes)
    levels = ndtr(np.linspace(-7, 7, 40_001))  # These reach far into both tails.
    edges = np.unique([law.ppf(levels) for law in laws])
    if np.isnan(edges).any():
        raise ValueError("A distribution has impossible parameters: it gives NaN.")
    masses = np.diff([law.cdf(edges) for law in laws], prepend=0, append=1)
    return float(((masses.T * shares) @ matrix).min(axis=1).sum())


def _as_matrix(costs: Costs | None, classes: list[Any]) -> Floats:
    k = len(classes)
    if isinstance(costs, pd.DataFrame):
        if costs.shape != (k, k) or not {*costs.index} == {*costs} == {*classes}:
            raise ValueError(
                f"The rows and the columns of costs must both be labeled {classes}."
            )
        costs = costs.reindex(index=classes, columns=classes).to_numpy()
    if costs is None or isinstance(costs, Mapping):
        matrix = (1 - np.eye(k)).astype(object)
        for pair, cost in (costs or {}).items():
            if not isinstance(pair, tuple) or len(pair) != 2:
                raise ValueError(
                    f"A key of costs must be a pair (true, predicted); got {pair!r}."
                )
            if absent := [label for label in pair if label not in classes]:
                raise ValueError(
                    f"costs names the class {absent[0]!r}, but these rows hold only "
                    f"{classes}. Check its spelling. If it is rare, a fold or a test "
                    "set may lack it: use fewer folds, or give expected_cost labels."
                )
            matrix[classes.index(pair[0]), classes.index(pair[1])] = cost
    else:
        matrix = np.asarray(costs, dtype=object)
    if matrix.shape != (k, k):
        raise ValueError(
            f"costs must have a row and a column for each of {classes}; got the shape "
            f"{matrix.shape}."
        )
    for cost in matrix.flat:
        Number().check("Each of the costs", cost)
    return matrix.astype(np.float64)
