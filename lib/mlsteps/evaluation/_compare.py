"""Which model is best? Run them on the same splits, and test the differences."""

import math
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Integers, Labels, Seed, Table
from mlsteps.constraints import Choice, constrained
from mlsteps.evaluation._best_constant import best_constant
from mlsteps.evaluation._problem import (
    Folds,
    Groups,
    Names,
    Problem,
    predicts_classes,
    require_model,
)
from mlsteps.evaluation._report import figure, template
from mlsteps.evaluation._resampling import (
    Estimate,
    best_first,
    estimate_each,
    mean_and_interval,
)
from mlsteps.evaluation._scoring import Metric
from mlsteps.evaluation._significance import (
    LEVEL,
    Comparison,
    corrected_t_test,
    five_by_two_t_test,
    holm_correction,
    paired_t_test,
)
from mlsteps.evaluation._splitters import (
    RepeatedKFold,
    RepeatedStratifiedKFold,
    times_of,
)
from mlsteps.parallel import repeat

BASELINE = "baseline"


@constrained(test=Choice("corrected", "paired", "5x2"), confidence=LEVEL)
def compare_pair(
    model_a: Any,
    model_b: Any,
    X: Table,
    y: ArrayLike,
    *,
    test: Literal["corrected", "paired", "5x2"] = "corrected",
    cv: Folds | None = None,
    metric: Metric | None = None,
    groups: Groups = None,
    keep: Names = (),
    names: tuple[str, str] = ("A", "B"),
    confidence: float = 0.95,
    random_state: Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Comparison:
    """Cross-validate two learners on the same splits, and test the difference.

    ``test`` is the ``"corrected"`` resampled t test, the ``"paired"`` or the ``"5x2"``.
    By default ``cv`` is 10 repeats of 10 folds for the corrected test, and 10 folds for
    the paired test. The 5x2 test makes its own splits. ``names`` go into the sentence,
    and the other arguments, and the care about leaks, are those of ``compare``.

    >>> from mlsteps.evaluation import DummyClassifier
    >>> X, y = np.zeros((20, 1)), [0, 1] * 10
    >>> compare_pair(DummyClassifier(), DummyClassifier(), X, y, cv=5).p_value
    1.0
    """
    if isinstance(names, str) or len(names) != 2:
        raise ValueError(f"names must hold one name for each model; got {names!r}.")
    pair = {"model_a": model_a, "model_b": model_b}
    problem = _shared_problem(pair, X, y, metric, groups, keep)
    if cv is None:
        k, repeats = {"corrected": (10, 10), "paired": (10, 1), "5x2": (2, 5)}[test]
        kind = RepeatedStratifiedKFold if problem.has_classes else RepeatedKFold
        cv, random_state = kind(k, n_repeats=repeats, random_state=random_state), None
    elif test == "5x2":
        raise ValueError("The 5x2 test makes its own splits. Leave cv out.")
    splits, n_splits = problem.splits(cv, random_state)
    mended = (problem.without_copies(*split) for split in splits)
    a, b = estimate_each(
        problem, [model_a, model_b], mended, n_splits, n_jobs, progress
    )
    if test == "corrected":
        result = _corrected_test(a, b, confidence)
    else:
        run = paired_t_test if test == "paired" else five_by_two_t_test
        result = run(a.scores, b.scores, confidence=confidence)
    measure = result.measure.replace("score", problem.measure)
    return replace(
        result, measure=measure, names=(names[0], names[1]), notes=problem.notes
    )


def _corrected_test(a: Estimate, b: Estimate, confidence: float) -> Comparison:
    return corrected_t_test(
        a.scores, b.scores, n_train=a.n_train, n_test=a.n_test, confidence=confidence
    )


@constrained(confidence=LEVEL)
def compare(
    models: Mapping[str, Any] | Iterable[Any],
    X: Table,
    y: ArrayLike,
    *,
    cv: Folds = 10,
    metric: Metric | None = None,
    groups: Groups = None,
    keep: Names = (),
    higher_is_better: bool | None = None,
    confidence: float = 0.95,
    random_state: Seed = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> "Ranking":
    """Cross-validate several models on the same splits, and test their differences.

    ``models`` maps names to models; those in a list are named after their classes.
    Unless one is called ``"baseline"``, the best constant answer by the ``metric`` is
    added under that name: the majority class for the error rate, the mean for squared
    error, the median for absolute error (or the mean, if that does as well). With folds
    by time, the latest rows' mean or majority competes for that place too. A model
    that raises an error is listed among the result's ``failures``.

    A scorer of scikit-learn's, or a ``metric`` whose name ends in ``score``, is better
    when higher, and one with ``error``, ``loss`` or ``cost`` in its name when lower.
    Any other needs ``higher_is_better``. The remaining arguments are those of
    ``cross_validate``.

    Columns that look like identifiers are left out, except those named in ``keep``,
    and no row is tested on a model that was trained on its copy. The result says so.
    ``X`` and ``y`` whose indexes are out of step are refused. A class with fewer rows
    than there are folds gets a warning.

    >>> from mlsteps import bayes, datasets, linear
    >>> X, y = datasets.load("congressional_votes")
    >>> models = {"naive Bayes": bayes.NaiveBayes(), "SVM": linear.SVC()}
    >>> ranking = compare(models, X, y, random_state=0, progress=False)
    >>> ranking.best, list(ranking.failures)
    ('naive Bayes', ['SVM'])
    """
    named = _named(models)
    problem = _shared_problem(named, X, y, metric, groups, keep)
    higher_is_better = problem.scorer.is_better_when_higher(higher_is_better)
    splits = problem.list_splits(cv, random_state)
    n_train, n_test = np.mean([[len(a), len(b)] for a, b in splits], axis=0).tolist()
    if problem.has_classes:
        _warn_of_rare_classes(problem.y, n_test)

    # The baseline goes first and unguarded: if it fails, the fault is in the metric or
    # in y, and every model would fail the same way.
    baseline, plain, notes = named.pop(BASELINE, None), problem, problem.notes
    if baseline is None:
        times = times_of(cv, X)
        clock = np.zeros(len(problem.y)) if times is None else times
        plain = Problem(clock[:, None], problem.y, problem.scorer)
        baseline, note = best_constant(plain, splits, higher_is_better)
        notes = (*notes, *note)
    scores = {BASELINE: [_finite_score(plain, baseline, *split) for split in splits]}

    jobs = [(problem, model, *split) for model in named.values() for split in splits]
    results = repeat(_attempt, jobs, total=len(jobs), n_jobs=n_jobs, progress=progress)
    failures = {}
    for i, name in enumerate(named):
        attempts = results[i * len(splits) : (i + 1) * len(splits)]
        if errors := [attempt.error for attempt in attempts if attempt.error]:
            failures[name] = errors[0]
            continue
        scores[name] = [attempt.score for attempt in attempts]
        if warned := [attempt.warning for attempt in attempts if attempt.warning]:
            count = f"{len(warned)} of {len(splits)} splits"
            warnings.warn(f"{name} warned on {count}: {warned[0]}", stacklevel=3)
    estimates = {
        name: Estimate(problem.measure, np.array(own), n_train, n_test)
        for name, own in scores.items()
    }
    left_out = tuple(problem.identifiers)
    return Ranking(estimates, failures, higher_is_better, confidence, left_out, notes)


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """What ``compare`` found. A notebook shows it as a table, with the intervals drawn.

    ``estimates`` holds each model's scores, and ``failures`` the error of each model
    that has none. Every pair is put to the corrected resampled t test, and Holm's
    correction covers all the pairs, because the best is chosen after the fact.
    ``left_out`` names the identifiers that no model saw, and ``notes`` says what was
    done about leaks, and names an unusual baseline. ``plots.draw_ranking`` draws it.

    >>> errors = {"tree": [0.1, 0.2, 0.15, 0.15], "baseline": [0.5, 0.5, 0.5, 0.5]}
    >>> estimates = {
    ...     name: Estimate("error rate", np.array(scores), n_train=75, n_test=25)
    ...     for name, scores in errors.items()
    ... }
    >>> Ranking(estimates, failures={}).to_frame().round(2)
              mean   low  high  beats baseline  behind best
    tree      0.15  0.05  0.25            True        False
    baseline  0.50  0.40  0.60           False         True
    """

    estimates: dict[str, Estimate]
    failures: dict[str, str]
    higher_is_better: bool = False
    confidence: float = 0.95
    left_out: tuple[Hashable, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def measure(self) -> str:
        """What the scores measure, in words."""
        return self.estimates[BASELINE].measure

    @property
    def best(self) -> str:
        """The name with the best mean. A tie goes to the baseline, then the earlier."""
        return self._order[0]

    def to_frame(self) -> pd.DataFrame:
        """A row for each model, best first. Those that failed come last, with NaN."""
        ahead = {pair for pair, row in self.pairs().iterrows() if row["significant"]}
        rows = {
            name: (
                *self._interval(name),
                (name, BASELINE) in ahead,
                (self.best, name) in ahead,
            )
            for name in [*self._order, *self.failures]
        }
        columns = ["mean", "low", "high", "beats baseline", "behind best"]
        return pd.DataFrame(rows.values(), index=list(rows), columns=columns)

    def pairs(self) -> pd.DataFrame:
        """Every difference, better minus worse, with Holm's adjusted p-value."""
        tests = [self.difference(a, b) for a, b in combinations(self._order, 2)]
        columns = ["better", "worse", "difference", "low", "high", "p-value"]
        rows = [(*t.names, t.difference, t.low, t.high, t.p_value) for t in tests]
        table = pd.DataFrame(rows, columns=columns).set_index(["better", "worse"])
        if not tests:
            return table.assign(adjusted=[], significant=[])
        holm = holm_correction(table["p-value"], alpha=1 - self.confidence)
        return table.assign(adjusted=holm.adjusted, significant=holm.significant)

    def difference(self, a: str, b: str) -> Comparison:
        """Model ``a`` minus model ``b``, tested alone, as befits a planned question."""
        Choice(*self.estimates).check("a", a)
        Choice(*self.estimates).check("b", b)
        test = _corrected_test(self.estimates[a], self.estimates[b], self.confidence)
        return replace(test, measure=self.measure, names=(a, b))

    @cached_property
    def _order(self) -> list[str]:
        names, means = [*self.estimates], [e.mean for e in self.estimates.values()]
        return [names[i] for i in best_first(means, self.higher_is_better)]

    def _interval(self, name: str) -> tuple[float, float, float]:
        if name in self.failures:
            return np.nan, np.nan, np.nan
        return mean_and_interval(self.estimates[name], self.confidence)

    def _rounded(self) -> pd.DataFrame:
        table = self.to_frame().drop(index=list(self.failures))
        words = table.iloc[:, 3:].map(lambda holds: "yes" if holds else "no")
        return table.iloc[:, :3].map(figure).join(words)

    def _footer(self) -> str:
        n_splits = len(self.estimates[BASELINE].scores)
        summary = (
            f"The {self.measure}, averaged over {n_splits} splits, "
            f"with {100 * self.confidence:g}% intervals. A yes is significant at the "
            f"{100 * (1 - self.confidence):g}% level after Holm's correction."
        )
        failed = [f"{name} failed. {why}" for name, why in self.failures.items()]
        return "\n".join([summary, *self.notes, *failed])

    def _drawn_intervals(self) -> list[str]:
        """Each interval as a small picture, all on one scale, the baseline dashed."""
        ends = np.array([self._interval(name) for name in self._order])
        x = (5 + 130 * (ends - ends.min()) / (np.ptp(ends) or 1)).round(1)
        picture, baseline = template("interval"), x[self._order.index(BASELINE), 0]
        return [
            picture.substitute(mean=mean, low=low, high=high, baseline=baseline)
            for mean, low, high in x
        ]

    def __repr__(self) -> str:
        return f"{self._rounded().to_string()}\n{self._footer()}"

    def _repr_html_(self) -> str:
        table = self._rounded().rename(index=escape)
        table.insert(3, "interval", self._drawn_intervals())
        return template("ranking").substitute(
            table=table.to_html(escape=False), notes=escape(self._footer())
        )


class _Attempt(NamedTuple):
    score: float = math.nan
    error: str = ""
    warning: str = ""


def _attempt(problem: Problem, model: Any, train: Integers, test: Integers) -> _Attempt:
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            score = _finite_score(problem, model, train, test)
        except Exception as error:  # Anyone's model, so any error.
            return _Attempt(error=f"{type(error).__name__}: {error}")
    return _Attempt(score, warning=str(caught[0].message) if caught else "")


def _finite_score(
    problem: Problem, model: Any, train: Integers, test: Integers
) -> float:
    score = problem.score(model, train, test)
    if not math.isfinite(score):
        raise ValueError(f"The {problem.measure} of a split is {score}.")
    return score


def _named(models: Mapping[str, Any] | Iterable[Any]) -> dict[str, Any]:
    if isinstance(models, Mapping):
        pairs = [(str(name), model) for name, model in models.items()]
    elif isinstance(models, Iterable) and not hasattr(models, "fit"):
        pairs = [(type(model).__name__, model) for model in models]
    else:
        raise TypeError("models must be a dict from names to models, or a list.")
    if not pairs:
        raise ValueError("models is empty.")
    for name, model in pairs:
        require_model(f"Model {name!r}", model)
    [(name, count)] = Counter(name for name, _ in pairs).most_common(1)
    if count > 1:
        raise ValueError(f"{count} models are called {name}. Name them, in a dict.")
    return dict(pairs)


def _shared_problem(
    models: dict[str, Any],
    X: Table,
    y: ArrayLike,
    metric: Metric | None,
    groups: Groups,
    keep: Names,
) -> Problem:
    for model in models.values():
        require_model("The model", model)
    kinds = {predicts_classes(model, y): name for name, model in models.items()}
    if len(kinds) > 1:
        raise ValueError(
            f"{kinds[True]} is a classifier and {kinds[False]} a regressor. Compare "
            "models of one kind."
        )
    return Problem.of(next(iter(models.values())), X, y, metric, groups, keep)


def _warn_of_rare_classes(y: Labels, n_test: float) -> None:
    n_folds = round(len(y) / n_test)
    counts = pd.Series(y).value_counts(ascending=True)
    rare = counts[counts < n_folds]
    # Leaving one out puts a single class in each test set, by design.
    if len(rare) and n_test > 1:
        listed = ", ".join(f"{label!r} has {n}" for label, n in rare.iloc[:5].items())
        warnings.warn(
            f"Some classes have too few rows for {n_folds} folds: {listed}"
            f"{', and so on' if len(rare) > 5 else ''}. The scores say little about "
            "them. Use fewer folds (cv), merge classes, or collect more rows.",
            stacklevel=4,
        )
