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
    problem: Problem, splits: list[Split], higher_is_better: bool, by_time: bool
) -> tuple[Any, list[str]]:
    """The model, and a note if it is neither the majority class nor the mean."""
    scorer = problem.scorer
    if scorer.methods == ("decision_function",):
        return _MajorityMargin(), []
    usual = DummyClassifier() if problem.has_classes else DummyRegressor()
    if scorer.methods:
        return usual, []

    def best_of(others: list[Any], splits: list[Split]) -> Any:
        scores = {}
        for model in (usual, *others):
            # A measure may be undefined for some constants, as precision is for "no".
            with warnings.catch_warnings(action="ignore"), suppress(Exception):
                score = np.mean([problem.score(model, *split) for split in splits])
                if np.isfinite(score):
                    scores[model] = float(score)
        if usual not in scores:
            return usual  # The caller's own attempt will say what is wrong.
        return [*scores][best_first([*scores.values()], higher_is_better)[0]]

    others: list[Any] = [_OneClass(label) for label in scorer.classes]
    if not problem.has_classes:
        shares = sorted(range(5, 100, 5), key=lambda percent: abs(percent - 50))
        others = [_Percentile(percent) for percent in shares]
    rows = np.arange(len(problem.y))
    rivals = [best_of(others, [(rows, rows)])]
    if problem.has_classes:
        # Between equal classes, a training part's majority is the test part's minority.
        rivals.insert(0, _OneClass(problem.fit(usual, rows).predict([[0]]).item()))
    if by_time:  # A drifting target lets a model beat the past by the date alone.
        rivals.append(_LatestClass() if problem.has_classes else _LatestMean())
    # What suits all the rows may not suit the splits, as when they follow a trend.
    best = best_of([rival for rival in rivals if rival is not usual], splits)
    if best is usual or (problem.has_classes and best is rivals[0]):
        return best, []
    beaten = "the majority class" if problem.has_classes else "the mean"
    return best, [f"The baseline answers {best}, which scores better than {beaten}."]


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
        return super().fit(_latest(X), _latest(y))

    def __str__(self) -> str:
        return "the majority of the latest tenth of the training rows"


class _LatestMean(DummyRegressor):
    def fit(self, X: Table, y: ArrayLike) -> Self:
        return super().fit(_latest(X), _latest(y))

    def __str__(self) -> str:
        return "the mean of the latest tenth of the training rows"


def _latest(rows: Any) -> Any:
    return rows[len(rows) * 9 // 10 :]  # A split by time lists its rows in order.


class _MajorityMargin(DummyClassifier):
    """The baseline of a hinge loss: +1 for the commonest class, and -1 for others."""

    def decision_function(self, X: Table) -> Floats:
        scores = np.where(self.predict(X)[:, None] == self.classes_, 1.0, -1.0)
        return scores[:, 1] if len(self.classes_) == 2 else scores
