"""How the error falls as the training set grows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Integers, Seed, Table
from mlsteps.constraints import Number
from mlsteps.evaluation._problem import Folds, Groups, Problem
from mlsteps.evaluation._report import Sentence, figure
from mlsteps.evaluation._scoring import Metric
from mlsteps.evaluation._splitters import share_of_rows
from mlsteps.parallel import repeat


@dataclass(frozen=True, eq=False, repr=False)
class LearningCurve(Sentence):
    """Scores at each of the ``train_sizes``, in the shape (sizes, splits).

    >>> train, test = np.array([[0.0], [0.1]]), np.array([[0.4], [0.2]])
    >>> LearningCurve("error rate", np.array([10, 80]), train, test)
    From 10 to 80 training rows, the error rate goes from 0.400 to 0.200 on held-out
    rows, and from 0.000 to 0.100 on the training rows.
    """

    measure: str
    train_sizes: Integers
    train_scores: Floats
    test_scores: Floats

    def to_frame(self) -> pd.DataFrame:
        """The mean training and test scores, with a row for each size."""
        means = {"train": self.train_scores.mean(1), "test": self.test_scores.mean(1)}
        return pd.DataFrame(means, index=pd.Index(self.train_sizes, name="rows"))

    def __str__(self) -> str:
        train, test = (
            f"from {figure(scores[0].mean())} to {figure(scores[-1].mean())}"
            for scores in (self.train_scores, self.test_scores)
        )
        return (
            f"From {self.train_sizes[0]:,} to {self.train_sizes[-1]:,} training rows, "
            f"the {self.measure} goes {test} on held-out rows, and {train} on the "
            "training rows."
        )


def learning_curve(
    estimator: Any,
    X: Table,
    y: ArrayLike,
    *,
    train_sizes: Iterable[float] = (0.1, 0.2, 0.4, 0.7, 1.0),
    cv: Folds = 5,
    metric: Metric | None = None,
    groups: Groups = None,
    shuffle: bool = True,
    random_state: Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> LearningCurve:
    """Fit on more and more of each split's training rows, and score on its test rows.

    A size is a whole number of rows, or a share (rounded up) of the smallest training
    part: ``1`` is one row and ``1.0`` is all of them. Each training set contains the
    smaller ones. With ``shuffle`` they are drawn by ``random_state``, and keep a
    classifier's classes in proportion; without it they are the split's first rows.

    The other arguments are those of ``cross_validate``, so by default the scores are
    errors.

    >>> from mlsteps.evaluation import DummyClassifier
    >>> X, y = np.zeros((40, 1)), ["no"] * 30 + ["yes"] * 10
    >>> learning_curve(DummyClassifier(), X, y, train_sizes=[8, 1.0]).to_frame()
          train  test
    rows
    8      0.25  0.25
    32     0.25  0.25
    """
    problem = Problem.of(estimator, X, y, metric, groups)
    rng = np.random.default_rng(random_state)
    splits = list(problem.splits(cv, rng if isinstance(cv, Integral) else None)[0])
    sizes = _count_sizes(train_sizes, min(len(train) for train, _ in splits))

    def jobs() -> Iterator[tuple[Any, ...]]:
        for train, test in splits:
            order = _stratified_shuffle(problem, train, rng) if shuffle else train
            yield from ((problem, estimator, order[:size], test) for size in sizes)

    total = len(splits) * len(sizes)
    pairs = repeat(_score_both, jobs(), total=total, n_jobs=n_jobs, progress=progress)
    train_scores, test_scores = np.reshape(pairs, (len(splits), len(sizes), 2)).T
    return LearningCurve(problem.measure, sizes, train_scores, test_scores)


def _score_both(
    problem: Problem, model: Any, train: Integers, test: Integers
) -> tuple[float, float]:
    try:
        fitted = problem.fit(model, train)
        return problem.evaluate(fitted, train), problem.evaluate(fitted, test)
    except ValueError as error:
        error.add_note(f"This was at {len(train)} rows. For more, set train_sizes.")
        raise


def _stratified_shuffle(
    problem: Problem, rows: Integers, rng: np.random.Generator
) -> Integers:
    """Shuffle, and space each class evenly, so that any first few rows are fair."""
    rows = rng.permutation(rows)
    if not problem.has_classes:
        return rows
    classes = pd.Series(rows).groupby(problem.y[rows])
    place = (classes.cumcount() + 0.5) / classes.transform("size")
    return np.asarray(rows[np.argsort(place.to_numpy(), kind="stable")])


def _count_sizes(train_sizes: Iterable[float], available: int) -> Integers:
    listed = list(train_sizes) if isinstance(train_sizes, Iterable) else []
    if not listed:
        raise ValueError(
            f"train_sizes must list some sizes, as in [20, 50]; got {train_sizes!r}."
        )
    counts = []
    for size in listed:
        if not isinstance(size, Integral):
            Number(above=0, at_most=1).check("A share in train_sizes", size)
            size = share_of_rows(size, available)
        if not 1 <= size <= available:
            raise ValueError(
                f"train_sizes asks for {size} rows, but each split can train on 1 to "
                f"{available}."
            )
        counts.append(size)
    return np.unique(counts)
