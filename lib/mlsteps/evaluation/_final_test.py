"""Score a finished model on rows that played no part in making it."""

import inspect
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Integers, Seed, Table
from mlsteps.constraints import Integer, constrained
from mlsteps.evaluation._metric_inputs import positive_class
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
    is widened, if need be, to hold the percentile interval of the resampled scores.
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
    limits = limits_of(problem.measure, np.append(scores, score))
    if k == 1:  # One row, or one group, cannot show how another would differ.
        return result(*limits, method="bootstrap")
    t, variance = critical_value(confidence, k - 1), scores.var() * k / (k - 1)
    if limits == (0, 1) or (problem.has_classes and score == limits[1] == 1):
        size = _effective_size(problem, recorded, units, score, variance)
        low, high = (wilson_limit(score * size, size, z) for z in (-t, t))
    else:
        # The jackknife leaves out one part at a time. A hundred parts are enough.
        without = (np.flatnonzero(units % 100 != part) for part in range(min(k, 100)))
        skew = _skewness(score - scores_on(without))
        low, high = (score - _hall(z, skew) * math.sqrt(variance) for z in (t, -t))
    least, most = _possible_range(limits, scores)
    percentiles = np.quantile(scores, [(1 - confidence) / 2, (1 + confidence) / 2])
    ends = [score, *percentiles, max(low, least), min(high, most)]
    return result(float(min(ends)), float(max(ends)), method="bootstrap")


def _possible_range(limits: tuple[float, float], scores: Floats) -> tuple[float, float]:
    """A share or a loss may lie far beyond the resampled scores. Others may not."""
    if 0 in limits:
        return limits
    is_r2_or_kappa = limits[1] == 1  # Their long tail points downward.
    return -math.inf if is_r2_or_kappa else scores.min(), scores.max()


def _effective_size(
    problem: Problem, model: "_Recorded", units: Integers, share: float, variance: float
) -> float:
    """How many independent examples would measure a share with this variance."""
    if variance < 1e-20 or share in (0, 1):  # A flawless sample has no spread to show.
        return max(_count_evidence(problem, model, units), 1e-9)  # None gives 0 to 1.
    size, counts = share * (1 - share) / variance, pd.Series(problem.y).value_counts()
    if problem.measure == "ROC AUC" and len(counts) == 2:
        # A few positives that all rank high look surer than they are. Allow them what
        # m positives are worth in a random ranking, whose variance is about 1 / 12m.
        return float(min(size, 3 * counts.min()))
    return size


def _count_evidence(problem: Problem, model: "_Recorded", units: Integers) -> int:
    """The rows, or groups, that a share is a share of: for recall, the positives."""
    measure, scorer, labels = problem.measure, problem.scorer, problem.y
    if measure in RATES or measure.endswith(("micro", "weighted")):
        return int(units.max()) + 1
    if measure.startswith("precision"):
        labels = model.predict(np.arange(len(units)))
    counts = pd.Series(units).groupby(labels).nunique()
    # A scorer that was made by hand, or a partial, may average or name another class.
    is_plain = scorer.name == measure or inspect.isfunction(scorer.function)
    if (
        measure in ("precision", "recall", "f1")
        and is_plain
        and len(scorer.classes) == 2
    ):
        return int(counts.get(positive_class(scorer.function, scorer.classes[1]), 0))
    return int(counts.min())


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
