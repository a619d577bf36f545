"""Score a finished model on rows that played no part in making it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Integers, Labels, Seed, Table
from mlsteps.constraints import Integer, constrained
from mlsteps.evaluation._problem import Groups, Problem
from mlsteps.evaluation._report import Sentence, figure
from mlsteps.evaluation._resampling import RATES, draw_with_replacement, limits_of
from mlsteps.evaluation._scoring import Metric
from mlsteps.evaluation._significance import (
    LEVEL,
    critical_value,
    wilson_interval,
    wilson_limit,
)


@dataclass(frozen=True, repr=False)
class FinalScore(Sentence):
    """A ``score`` on n test rows, and its interval from ``low`` to ``high``.

    >>> FinalScore("ROC AUC", 0.9, 0.85, 0.94, 200, 0.95, "bootstrap")
    On the 200 test rows, the ROC AUC is 0.900 (95% bootstrap interval 0.850 to 0.940).
    """

    measure: str
    score: float
    low: float
    high: float
    n: int
    confidence: float
    method: str

    def __str__(self) -> str:
        return (
            f"On the {self.n:,} test rows, the {self.measure} is {figure(self.score)} "
            f"({100 * self.confidence:g}% {self.method} interval {figure(self.low)} to "
            f"{figure(self.high)})."
        )


@constrained(confidence=LEVEL, n_resamples=Integer(at_least=20))
def final_test(
    fitted: Any,
    X: Table,
    y: ArrayLike,
    *,
    metric: Metric | None = None,
    groups: Groups = None,
    confidence: float = 0.95,
    n_resamples: int = 400,
    random_state: Seed = None,
) -> FinalScore:
    """Measure a model that is already fitted on a test set, with an interval.

    An error rate or an accuracy on independent rows gets Wilson's interval. Otherwise
    the test rows, or their groups, are resampled to find the standard error. A share,
    such as recall or ROC AUC, then gets Wilson's interval for as many examples as have
    that standard error. Any other measure gets a t interval, corrected for skew. Either
    is widened, if need be, to hold the middle of the resampled scores.
    ``metric`` and ``groups`` are those of ``cross_validate``.

    >>> from mlsteps.evaluation import DummyClassifier
    >>> model = DummyClassifier().fit([[0]], ["no"])
    >>> final_test(model, np.zeros((100, 1)), ["no"] * 80 + ["yes"] * 20)
    On the 100 test rows, the error rate is 0.200 (95% Wilson interval 0.133 to 0.289).
    """
    problem = Problem.of(fitted, X, y, metric, groups).knowing_classes_of(fitted)
    n, units = len(problem.y), problem.units
    recorded = _Recorded(fitted, problem.attributes(np.arange(n)))

    def score_on(rows: Integers) -> float:
        if problem.scorer.reads_the_table:
            return problem.evaluate(fitted, rows)
        return problem.scorer(recorded, rows, problem.y[rows])

    score = score_on(np.arange(n))
    result = partial(FinalScore, problem.measure, score, n=n, confidence=confidence)
    if units is None and problem.measure in RATES:
        wilson = wilson_interval(score, n, confidence=confidence)
        return result(wilson.low, wilson.high, method="Wilson")

    def scores_on(samples: Iterable[Integers]) -> Floats:
        return np.array([score_on(rows) for rows in samples if problem.can_score(rows)])

    units = np.arange(n) if units is None else units
    k, rng = int(units.max()) + 1, np.random.default_rng(random_state)
    scores = scores_on(draw_with_replacement(units, rng) for _ in range(n_resamples))
    least, most = limits_of(problem.measure, np.append(scores, score))
    if k == 1:  # One row, or one group, cannot show how another would differ.
        return result(least, most, method="bootstrap")
    t, variance = critical_value(confidence, k - 1), scores.var() * k / (k - 1)
    if (least, most) == (0, 1) or (problem.has_classes and score == most == 1):
        is_precision = problem.measure.startswith("precision")
        classes = recorded.predict(np.arange(n)) if is_precision else problem.y
        size = _effective_size(problem, units, classes, score, variance)
        low, high = (wilson_limit(score * size, size, z) for z in (-t, t))
    else:
        jackknife = (np.flatnonzero(units % 100 != i) for i in range(min(k, 100)))
        skew = _skewness(score - scores_on(jackknife))
        low, high = (score - _hall(z, skew) * math.sqrt(variance) for z in (t, -t))
        # Only a loss has a long tail that the resamples cannot reach. For a measure of
        # unknown range, or at the top of R², a value beyond them may be impossible.
        if 0 not in (least, most):
            least = scores.min() if math.isinf(most) else least
            most = scores.max()
    middle = np.quantile(scores, [(1 - confidence) / 2, (1 + confidence) / 2])
    ends = [score, *middle, max(low, least), min(high, most)]
    return result(float(min(ends)), float(max(ends)), method="bootstrap")


def _effective_size(
    problem: Problem, units: Integers, classes: Labels, share: float, variance: float
) -> float:
    """How many independent examples would measure a share with this variance."""
    if variance < 1e-20 or share in (0, 1):  # A flawless sample has no spread to show.
        if problem.measure in RATES:
            return float(units.max() + 1)
        counts = pd.Series(units).groupby(classes).nunique()
        return float(counts.min()) if len(counts) > 1 else 1e-9
    size, counts = share * (1 - share) / variance, pd.Series(classes).value_counts()
    if problem.measure == "ROC AUC" and len(counts) == 2:
        # A few positives that all rank high look surer than they are. Allow them what
        # m positives are worth in a random ranking, whose variance is about 1 / 12m.
        return float(min(size, 3 * counts.min()))
    return size


def _skewness(influences: Floats) -> float:
    """That of a score, given how far each part of the test set moves it."""
    if len(influences) < 3 or np.ptp(influences) == 0:
        return 0.0
    u = (influences - influences.mean()) / np.ptp(influences)
    return float(np.sum(u**3) / np.sum(u**2) ** 1.5)


def _hall(z: float, skew: float) -> float:
    """Turn a quantile of t into that of a skewed score's t statistic (Hall, 1992).

    A sample that lacks its share of large errors has both too low a mean and too small
    a standard error. So the interval must reach much farther up than down.
    """
    root = float(np.cbrt(1 + skew * (z - skew / 6)))
    return 3 * (z - skew / 6) / (root**2 + root + 1)  # 3 (root − 1) / skew


class _Recorded:
    """Stands in for a model: it is given row numbers, and predicts each row once."""

    def __init__(self, fitted: Any, X: Table) -> None:
        self._fitted, self._X = fitted, X
        self._answers: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._fitted, name)
        is_prediction = name.startswith("predict") or name == "decision_function"
        return self._replay(name) if is_prediction else found

    def _replay(self, name: str) -> Callable[[Integers], Any]:
        def replay(rows: Integers) -> Any:
            if name not in self._answers:
                self._answers[name] = np.asarray(getattr(self._fitted, name)(self._X))
            return self._answers[name][rows]

        replay.__name__ = name  # scikit-learn's scorers go by it.
        return replay
