"""The baseline of a comparison: the constant answer that its measure likes best.

If a miss costs five false alarms, or the measure is the absolute error of a skewed
target, a model can beat the majority class or the mean and have learned nothing.
"""

import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Labels, Table
from mlsteps.evaluation._baselines import DummyClassifier, DummyRegressor
from mlsteps.evaluation._problem import Problem
from mlsteps.evaluation._resampling import best_first
from mlsteps.evaluation._splitters import Split


def best_constant(
    problem: Problem, splits: list[Split], higher_is_better: bool
) -> tuple[Any, list[str]]:
    """The model, and a note if it is neither the majority class nor the mean.

    The only column of X is each row's time, or zeros if the splits do not go by time.
    """
    if problem.scorer.methods == ("decision_function",):
        return _MajorityMargin(), []
    usual = DummyClassifier() if problem.has_classes else DummyRegressor()
    rows = np.arange(len(problem.y))
    others: list[Any]
    if problem.scorer.methods:  # Of all constant probabilities, the shares are best.
        plain, others = [usual], []
    elif problem.has_classes:
        # Between equal classes, a training part's majority is the test part's minority.
        majority = _OneClass(problem.fit(usual, rows).predict([[0]]).item())
        plain, others = [usual, majority], [*map(_OneClass, problem.scorer.classes)]
    else:
        percents = sorted(range(5, 100, 5), key=lambda percent: abs(percent - 50))
        plain, others = [usual], [*map(_Percentile, percents)]

    # What suits all the rows may not suit the splits, as when they follow a trend.
    rivals = [_best(problem, [usual, *others], [(rows, rows)], higher_is_better)]
    if np.any(problem.X):  # If y drifts, the date alone beats the whole past.
        rivals.append(_LatestClass() if problem.has_classes else _LatestMean())
    best = _best(problem, [*plain, *rivals], splits, higher_is_better)
    if best in plain:
        return best, []
    beaten = "the majority class" if problem.has_classes else "the mean"
    return best, [f"The baseline answers {best}, which scores better than {beaten}."]


def _best(
    problem: Problem, models: list[Any], splits: list[Split], higher_is_better: bool
) -> Any:
    """Of equals, the earliest."""
    scores = {}
    for model in dict.fromkeys(models):
        # A measure may be undefined for some constants, as precision is for "no".
        with warnings.catch_warnings(action="ignore"), suppress(Exception):
            score = np.mean([problem.score(model, *split) for split in splits])
            if np.isfinite(score):
                scores[model] = float(score)
    if models[0] not in scores:
        return models[0]  # The caller's own attempt will say what is wrong.
    return [*scores][best_first([*scores.values()], higher_is_better)[0]]


@dataclass(eq=False, repr=False)
class _OneClass(DummyClassifier):
    label: Any

    def predict(self, X: Table) -> Labels:
        return np.array([self.label] * len(self.encode(X)))

    def __str__(self) -> str:
        return repr(self.label)


@dataclass(eq=False, repr=False)
class _Percentile(DummyRegressor):
    percent: int

    def fit(self, X: Table, y: ArrayLike) -> Self:
        self.constant_ = float(np.percentile(self.prepare(X, y)[1], self.percent))
        return self

    def __str__(self) -> str:
        return (
            "the median" if self.percent == 50 else f"the {self.percent}th percentile"
        )


class _LatestClass(DummyClassifier):
    def fit(self, X: Table, y: ArrayLike) -> Self:
        return super().fit(*_latest(X, y))

    def __str__(self) -> str:
        return "from the latest tenth of the training rows"


class _LatestMean(DummyRegressor):
    def fit(self, X: Table, y: ArrayLike) -> Self:
        return super().fit(*_latest(X, y))

    def __str__(self) -> str:
        return "the mean of the latest tenth of the training rows"


def _latest(X: Table, y: ArrayLike) -> tuple[Floats, Labels]:
    """The latest tenth of the rows, and any that share a time with them."""
    times = np.asarray(X)
    is_late = times[:, 0] >= np.sort(times[:, 0])[len(times) * 9 // 10]
    return times[is_late], np.asarray(y)[is_late]


class _MajorityMargin(DummyClassifier):
    """The baseline of a hinge loss: +1 for the commonest class, and -1 for others."""

    def decision_function(self, X: Table) -> Floats:
        scores = np.where(self.predict(X)[:, None] == self.classes_, 1.0, -1.0)
        return scores[:, 1] if len(self.classes_) == 2 else scores
