"""Estimate a learning method's error by fitting on some rows and testing on others."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Integers, Seed, Table
from mlsteps.constraints import Integer, constrained
from mlsteps.evaluation._problem import Folds, Groups, Problem
from mlsteps.evaluation._report import Sentence, figure
from mlsteps.evaluation._scoring import Metric
from mlsteps.evaluation._significance import (
    corrected_standard_error,
    critical_value,
    wilson_interval,
)
from mlsteps.evaluation._splitters import (
    BaseSplitter,
    ShuffleSplit,
    Split,
    StratifiedShuffleSplit,
)
from mlsteps.parallel import repeat

#: The measures that count examples, each right or wrong.
RATES = ("error rate", "accuracy")
# Words in the name of a measure that tell its range.
_SHARES = {"accuracy", "auc", "precision", "recall", "specificity", "f1", "fbeta"}
_AT_MOST_ONE = {"r2", "d2", "explained", "kappa", "corrcoef"}
_LOSSES = {"error", "loss", "cost", "brier", "deviance"}


@dataclass(frozen=True, eq=False, repr=False)
class Estimate(Sentence):
    """The test ``scores`` of some splits, with their mean numbers of rows.

    ``notes`` says if copies of a row were kept together.

    >>> print(Estimate("error rate", np.array([0.1, 0.3]), n_train=50, n_test=50))
    The error rate is 0.200, averaged over 2 splits that train on 50 rows and test on 50
    (standard deviation between splits 0.141).
    """

    measure: str
    scores: Floats
    n_train: float
    n_test: float
    notes: tuple[str, ...] = ()

    @property
    def mean(self) -> float:
        """The estimate itself: the mean of the scores."""
        return float(self.scores.mean())

    @property
    def std(self) -> float:
        """The spread of the scores, NaN for one. It is not the error of ``mean``."""
        return float(self.scores.std(ddof=1)) if len(self.scores) > 1 else np.nan

    def __str__(self) -> str:
        return " ".join([self._summary(), *self.notes])

    def _summary(self) -> str:
        start = f"The {self.measure} is {figure(self.mean)}"
        train, test = f"{self.n_train:,.0f}", f"{self.n_test:,.0f}"
        if len(self.scores) == 1:
            return f"{start} on {test} held-out rows, after training on {train}."
        return (
            f"{start}, averaged over {len(self.scores):,} splits that train on {train} "
            f"rows and test on {test} (standard deviation between splits "
            f"{figure(self.std)})."
        )


def mean_and_interval(own: Estimate, confidence: float) -> tuple[float, float, float]:
    """The interval is the corrected one, for splits that share their rows."""
    spread = corrected_standard_error(own.scores, own.n_train, own.n_test)
    margin = critical_value(confidence, len(own.scores) - 1) * spread
    least, most = limits_of(own.measure, own.scores)
    low, high = max(own.mean - margin, least), min(own.mean + margin, most)
    if own.measure in RATES and (least, most) == (0, 1):
        # Folds that happen to agree, as flawless ones do, make the rate no surer than
        # one test on all their rows would.
        n = min(len(own.scores) * own.n_test, own.n_train + own.n_test)
        wilson = wilson_interval(own.mean, round(n), confidence=confidence)
        if 2 * margin < wilson.high - wilson.low:
            low, high = wilson.low, wilson.high
    return own.mean, low, high


def limits_of(measure: str, scores: Floats) -> tuple[float, float]:
    """The lowest and highest values of a measure, where its name and scores agree."""
    words, least, most = set(measure.lower().split()), -math.inf, math.inf
    if measure == "error rate" or words & _SHARES:
        least, most = 0, 1
    elif words & _AT_MOST_ONE:
        most = 1
    elif words & _LOSSES:
        least, most = (least, 0) if "neg" in words else (0, most)
    # Somebody's accuracy may be a percentage, and their error may have a sign.
    return (
        least if scores.min() >= least else -math.inf,
        most if scores.max() <= most else math.inf,
    )


def cross_validate(
    estimator: Any,
    X: Table,
    y: ArrayLike,
    *,
    cv: Folds = 10,
    metric: Metric | None = None,
    groups: Groups = None,
    random_state: Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Estimate:
    """Fit a fresh copy of ``estimator`` on each training part, and score the test part.

    ``cv`` is a splitter (ours or scikit-learn's), a list of (train, test) row numbers,
    or a number of folds. Those folds are shuffled by ``random_state``, and stratified
    for a classifier.

    ``metric`` is a function of (y_true, y_pred). By default it is the error rate for a
    classifier and the mean squared error for a regressor, so **lower is better**,
    unlike the scores of scikit-learn's function of this name. A metric whose second
    parameter is called ``y_score``, as in ``roc_auc_score``, is given the model's
    scores. One with ``y_proba``, and ``log_loss``, is given its probabilities. Of two
    classes, these are the later one's, unless the metric has another ``pos_label``.
    ``metric`` may also be one of scikit-learn's scorers, or its name, as ``"roc_auc"``.

    ``groups`` is a value for each row, or the name of a column, which the model then
    does not see. Rows of one group stay in one fold. So do copies of a row, unless
    ``cv`` is a list or a splitter of scikit-learn's, or ``groups`` is False.

    ``n_jobs`` processes share the fits (-1: all cores), with the same result as one,
    provided that an estimator that draws random numbers has its own ``random_state``.
    ``progress`` shows a bar.

    >>> from mlsteps.evaluation import DummyClassifier
    >>> X, y = np.zeros((20, 1)), ["no"] * 15 + ["yes"] * 5
    >>> cross_validate(DummyClassifier(), X, y, cv=5).scores
    array([0.25, 0.25, 0.25, 0.25, 0.25])
    """
    problem = Problem.of(estimator, X, y, metric, groups)
    splits, n_splits = problem.splits(cv, random_state)
    [estimate] = estimate_each(problem, [estimator], splits, n_splits, n_jobs, progress)
    minds_copies = isinstance(cv, Integral | BaseSplitter)
    return replace(estimate, notes=problem.notes if minds_copies else ())


def estimate_each(
    problem: Problem,
    models: list[Any],
    splits: Iterator[Split],
    n_splits: int,
    n_jobs: int | None = None,
    progress: bool = False,
) -> list[Estimate]:
    """One estimate for each model, all from the very same splits."""
    sizes = []

    def jobs() -> Iterator[tuple[Any, ...]]:
        # One split at a time: those of leave-one-out would not fit in memory.
        for train, test in splits:
            sizes.append((len(train), len(test)))
            yield from ((model, train, test) for model in models)

    total = n_splits * len(models)
    scores = repeat(
        problem.score, jobs(), total=total, n_jobs=n_jobs, progress=progress
    )
    n_train, n_test = np.mean(sizes, axis=0).tolist()
    by_model = np.reshape(scores, (-1, len(models))).T
    return [Estimate(problem.measure, own, n_train, n_test) for own in by_model]


def holdout(
    estimator: Any,
    X: Table,
    y: ArrayLike,
    *,
    test_size: float = 0.25,
    metric: Metric | None = None,
    groups: Groups = None,
    random_state: Seed = None,
) -> Estimate:
    """Score ``estimator`` on one random split, stratified for a classifier.

    ``test_size`` is that of ``train_test_split``, and the other arguments are those of
    ``cross_validate``.

    >>> from mlsteps.evaluation import DummyClassifier
    >>> print(holdout(DummyClassifier(), np.zeros((16, 1)), [0] * 12 + [1] * 4))
    The error rate is 0.250 on 4 held-out rows, after training on 12.
    """
    problem = Problem.of(estimator, X, y, metric, groups)
    kind = StratifiedShuffleSplit if problem.has_classes else ShuffleSplit
    cv = kind(1, test_size=test_size, random_state=random_state)
    [estimate] = estimate_each(problem, [estimator], *problem.splits(cv, None))
    return replace(estimate, notes=problem.notes)


@dataclass(frozen=True, eq=False, repr=False)
class BootstrapEstimate(Sentence):
    """The out-of-bag ``scores`` of the resamples, and the score on the training rows.

    >>> round(BootstrapEstimate("error rate", np.array([0.4, 0.6]), 0.0).estimate, 3)
    0.316
    """

    measure: str
    scores: Floats
    resubstitution: float

    @property
    def out_of_bag(self) -> float:
        """The mean score on the rows that a resample missed."""
        return float(self.scores.mean())

    @property
    def estimate(self) -> float:
        """0.632 × out-of-bag + 0.368 × resubstitution."""
        return 0.632 * self.out_of_bag + 0.368 * self.resubstitution

    def __str__(self) -> str:
        return (
            f"The .632 bootstrap puts the {self.measure} at {figure(self.estimate)}: "
            f"{figure(self.out_of_bag)} out of bag over {len(self.scores):,} "
            f"resamples, and {figure(self.resubstitution)} on the training rows."
        )


@constrained(n_resamples=Integer(at_least=1))
def bootstrap_632(
    estimator: Any,
    X: Table,
    y: ArrayLike,
    *,
    n_resamples: int = 200,
    metric: Metric | None = None,
    groups: Groups = None,
    random_state: Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> BootstrapEstimate:
    """Train on n rows drawn with replacement, and test on the rows never drawn.

    The mean of those scores is blended with the score of a model trained and tested on
    all n rows: 0.632 × out-of-bag + 0.368 × resubstitution. The blend flatters a model
    that memorizes, such as 1-NN or an unpruned tree. A resample that misses no row is
    drawn again. Groups, and copies of a row, are drawn whole. The other arguments are
    those of ``cross_validate``.

    >>> from mlsteps.evaluation import DummyClassifier
    >>> X, y = np.zeros((40, 1)), [0] * 30 + [1] * 10
    >>> bootstrap_632(DummyClassifier(), X, y, n_resamples=5).resubstitution
    0.25
    """
    problem = Problem.of(estimator, X, y, metric, groups)
    n, units = len(problem.y), problem.units
    units = np.arange(n) if units is None else units
    if units.max() == 0:
        raise ValueError("The bootstrap needs 2 rows or more, in different groups.")
    rng = np.random.default_rng(random_state)
    splits = (_resample(units, rng) for _ in range(n_resamples))
    jobs = ((estimator, *problem.without_copies(*split)) for split in splits)
    scores = repeat(
        problem.score, jobs, total=n_resamples, n_jobs=n_jobs, progress=progress
    )
    resubstitution = problem.score(estimator, np.arange(n), np.arange(n))
    return BootstrapEstimate(problem.measure, np.array(scores), resubstitution)


def draw_with_replacement(groups: Integers, rng: np.random.Generator) -> Integers:
    """The rows of as many random groups as there are groups.

    If each of n rows is a group, this is just ``rng.integers(n, size=n)``.
    """
    sizes, by_group = np.bincount(groups), np.argsort(groups, kind="stable")
    drawn = rng.integers(len(sizes), size=len(sizes))
    # How far each drawn group must move to reach its own block of by_group.
    shifts = np.cumsum(sizes)[drawn] - np.cumsum(sizes[drawn])
    places = np.arange(sizes[drawn].sum()) + np.repeat(shifts, sizes[drawn])
    return np.asarray(by_group[places])


def _resample(groups: Integers, rng: np.random.Generator) -> Split:
    while True:
        drawn = draw_with_replacement(groups, rng)
        out_of_bag = np.flatnonzero(np.bincount(drawn, minlength=len(groups)) == 0)
        if len(out_of_bag) > 0:
            return drawn, out_of_bag


def best_first(means: Iterable[float], higher_is_better: bool) -> Integers:
    """The positions of some mean scores. Equal but for rounding, the earlier leads."""
    rounded = np.array([float(f"{mean:.12g}") for mean in means])
    return np.argsort(-rounded if higher_is_better else rounded, kind="stable")
