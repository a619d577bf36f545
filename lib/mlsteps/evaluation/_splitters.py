"""Divide rows into a training part and a test part: once, or again and again.

A splitter's ``split`` yields pairs of row numbers. Names and arguments are those of
scikit-learn, whose searches accept these splitters as ``cv``.

Every splitter takes ``groups``: a value for each row, or the name of a column of ``X``.
Rows with the same value, such as one patient's visits, stay on one side of each split.
"""

import math
import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from numbers import Integral
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Integers, Labels, Mask, Seed, Table
from mlsteps.constraints import Constrained, Constraints, Integer, Number
from mlsteps.evaluation._inputs import (
    as_labels,
    classes_in,
    column_of,
    count_rows,
    group_codes,
    take_rows,
)
from mlsteps.tables import Schema, require_in_step

Split: TypeAlias = tuple[Integers, Integers]


def train_test_split(
    *arrays: Table,
    test_size: float = 0.25,
    stratify: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: Seed = None,
) -> list[Any]:
    """Shuffle the rows, and return a training part and a test part of each array.

    ``test_size`` is a share of the rows (rounded up) or a whole number of them.
    DataFrames and Series keep their type and index, and lists stay lists.

    ``stratify`` takes the class labels, and gives each class its share of the test set
    to within one row. A class with a single example is refused.

    ``groups`` takes a value for each row, and keeps rows with the same value in one
    part. The size and the class shares are then approximate, since groups are whole.

    An integer ``random_state`` gives the same split every time, though not the one
    that scikit-learn draws. A NumPy ``Generator`` gives a new one at each call.

    >>> X, y = np.arange(16).reshape(8, 2), list("aaaabbbb")
    >>> X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
    >>> X_train.shape, sorted(y_test)
    ((6, 2), ['a', 'b'])
    """
    n = _common_length(arrays)
    n_test = _test_count(test_size, n)
    for other in (*arrays[1:], stratify):
        require_in_step("X", arrays[0], "y", other)
    rng = np.random.default_rng(random_state)
    order = rng.permutation(n)
    if (units := group_codes(groups, arrays[0])) is not None:
        codes = np.zeros(n, np.intp) if stratify is None else _class_codes(stratify, n)
        queue = rng.permutation(units.max() + 1)
        in_test = draw_groups(units, codes, n_test / n, queue)[order]
    elif stratify is None:
        in_test = np.arange(n) < n_test
    else:
        codes = _class_codes(stratify, n)[order]
        _require_pairs(as_labels(stratify, "stratify")[order], codes)
        in_test = np.zeros(n, dtype=bool)
        for code, quota in enumerate(_quotas(np.bincount(codes), n_test, rng)):
            in_test[np.flatnonzero(codes == code)[:quota]] = True
    # Classes fill their quotas at different points, which would show in the order.
    parts = rng.permutation(order[~in_test]), rng.permutation(order[in_test])
    return [take_rows(array, rows) for array in arrays for rows in parts]


def _quotas(sizes: Integers, n_test: int, rng: np.random.Generator) -> Integers:
    """Round each class's share down; the largest remainders get the rows left over."""
    quotas, remainders = np.divmod(sizes * n_test, sizes.sum())
    neediest = np.lexsort((rng.random(len(sizes)), -remainders))
    quotas[neediest[: n_test - quotas.sum()]] += 1
    return np.asarray(quotas)


def draw_groups(
    groups: Integers, codes: Integers, share: float, order: Integers
) -> Mask:
    """Mark the rows of groups, in this ``order``, until each class has its share."""
    counts = _count_classes(groups, codes, at_least=2)
    sizes = counts.sum(axis=1)
    # A group of several classes is drawn on behalf of its rarest.
    strata = np.where(counts > 0, counts.sum(axis=0), np.inf).argmin(axis=1)
    drawn = np.zeros(len(sizes), dtype=bool)
    for stratum in np.unique(strata):
        own = order[strata[order] == stratum]
        midpoints = np.cumsum(sizes[own]) - sizes[own] / 2
        drawn[own] = midpoints < share * sizes[own].sum()
    # Each class was rounded alone. While the whole is over a tenth off, move a group of
    # the class farthest from its share. Finer mending would favor the small groups.
    # A class keeps one group to train on and, if there is room, one to be tested on.
    fewest_tested = int(sizes[drawn].sum() <= 1.5 * share * len(groups))
    while True:
        shortfall = np.bincount(strata, (share - drawn) * sizes)
        total = round(shortfall.sum(), 6)
        surplus, fewest = (~drawn, 1) if total > 0 else (drawn, fewest_tested)
        movable = surplus & (np.bincount(strata, surplus)[strata] > fewest)
        movable &= sizes < 2 * abs(total)
        helps = order[movable[order]]
        if abs(total) <= share * len(groups) / 10 or len(helps) == 0:
            break
        drawn[helps[(total * shortfall[strata[helps]]).argmax()]] ^= True
    if drawn.all() or not drawn.any():
        drawn[order[sizes[order].argmin()]] ^= True
    return drawn[groups]


def _count_classes(groups: Integers, codes: Integers, at_least: int) -> Integers:
    """The rows of each class in each group, in the shape (groups, classes)."""
    counts = np.zeros((groups.max() + 1, codes.max() + 1), dtype=np.intp)
    if len(counts) < at_least:
        raise ValueError(
            f"The split needs {at_least} groups or more, but there are {len(counts)}."
        )
    np.add.at(counts, (groups, codes), 1)
    return counts


def _common_length(arrays: tuple[Any, ...]) -> int:
    if not arrays:
        raise ValueError("Pass at least one array to split.")
    for array in arrays:
        if isinstance(array, str) or not hasattr(array, "__len__"):
            raise TypeError(
                f"Cannot split {array!r} into rows. Options need their names, as in "
                "train_test_split(X, y, test_size=0.3)."
            )
    lengths = [count_rows(array) for array in arrays]
    if len(set(lengths)) > 1:
        raise ValueError(f"The arrays must have equally many rows; got {lengths}.")
    return lengths[0]


def share_of_rows(share: float, n: int) -> int:
    """Rounded up, although in floating point 0.07 * 100 is a hair above 7."""
    return math.ceil(round(share * n, 6))


def _test_count(test_size: float, n: int) -> int:
    if isinstance(test_size, Integral) and not isinstance(test_size, bool):
        n_test = int(test_size)
    else:
        Number(above=0, below=1).check("test_size, as a share,", test_size)
        n_test = share_of_rows(test_size, n)
    if not 0 < n_test < n:
        raise ValueError(
            f"test_size={test_size!r} asks for {n_test} of the {n} rows, but the "
            "training set and the test set each need at least one."
        )
    return n_test


def _class_codes(stratify: ArrayLike, n: int) -> Integers:
    labels = as_labels(stratify, "stratify")
    if len(labels) != n:
        raise ValueError(f"stratify has {len(labels)} labels for {n} rows.")
    # Numbered by first appearance, so that renaming the classes changes no split.
    return pd.factorize(labels)[0]


def _require_pairs(labels: Labels, codes: Integers) -> None:
    if lonely := classes_in(labels[np.bincount(codes)[codes] == 1]):
        raise ValueError(
            f"Class {lonely[0]!r} has one example, which cannot be in both parts. "
            "Drop it, merge it with another class, or do not stratify."
        )


class BaseSplitter(Constrained):
    stratified: ClassVar[bool] = False
    n_splits: int

    def split(
        self, X: Table, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[Split]:
        """Yield the training rows and the test rows of each split, by position."""
        units = group_codes(groups, X)
        if not self.stratified:
            return self._splits(np.zeros(count_rows(X), dtype=np.intp), units)
        if y is None:
            raise ValueError(f"{type(self).__name__} needs the labels: split(X, y).")
        count_rows(X, y)
        return self._splits(as_labels(y, "y"), units)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """How many splits ``split`` yields."""
        return self.n_splits

    def _splits(self, labels: Labels, groups: Integers | None) -> Iterator[Split]:
        """Unstratified splitters see a single class."""
        raise NotImplementedError


@dataclass(frozen=True)
class KFold(BaseSplitter):
    """Cut the rows into ``n_splits`` folds, and let each be the test set once.

    Fold sizes differ by at most one row. Without ``shuffle`` a fold is a block of
    consecutive rows, which is a poor test set if the table is sorted.

    >>> [test.tolist() for train, test in KFold(3).split(range(7))]
    [[0, 1, 2], [3, 4], [5, 6]]
    """

    n_splits: int = 5
    _: KW_ONLY
    shuffle: bool = False
    random_state: Seed = None

    constraints: ClassVar[Constraints] = {"n_splits": Integer(at_least=2)}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.random_state is not None and not self.shuffle:
            raise ValueError("random_state has no effect without shuffle=True.")

    def _splits(self, labels: Labels, groups: Integers | None) -> Iterator[Split]:
        rng = np.random.default_rng(self.random_state) if self.shuffle else None
        return _hold_out_each(_assign_folds(labels, groups, self.n_splits, rng))


class StratifiedKFold(KFold):
    """k folds that each hold a kth of every class, to within one row.

    A class with fewer rows than there are folds gets a warning.

    >>> y = list("aaaabb")
    >>> [test.tolist() for train, test in StratifiedKFold(2).split(y, y)]
    [[0, 1, 4], [2, 3, 5]]
    """

    stratified = True


@dataclass(frozen=True)
class RepeatedKFold(BaseSplitter):
    """Shuffled k-fold, ``n_repeats`` times over with a new shuffle each time.

    >>> RepeatedKFold(n_splits=2, n_repeats=5).get_n_splits()
    10
    """

    n_splits: int = 5
    _: KW_ONLY
    n_repeats: int = 10
    random_state: Seed = None

    constraints: ClassVar[Constraints] = {
        "n_splits": Integer(at_least=2),
        "n_repeats": Integer(at_least=1),
    }

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """How many splits ``split`` yields: folds times repeats."""
        return self.n_splits * self.n_repeats

    def _splits(self, labels: Labels, groups: Integers | None) -> Iterator[Split]:
        rng = np.random.default_rng(self.random_state)
        for _ in range(self.n_repeats):
            yield from _hold_out_each(_assign_folds(labels, groups, self.n_splits, rng))


class RepeatedStratifiedKFold(RepeatedKFold):
    """Shuffled, stratified k-fold, ``n_repeats`` times over.

    >>> y = list("aaaabb")
    >>> splits = RepeatedStratifiedKFold(2, n_repeats=3).split(y, y)
    >>> ["".join(y[row] for row in test) for train, test in splits]
    ['aab', 'aab', 'aab', 'aab', 'aab', 'aab']
    """

    stratified = True


@dataclass(frozen=True)
class ShuffleSplit(BaseSplitter):
    """Repeated holdout: ``n_splits`` independent calls of ``train_test_split``.

    >>> [len(test) for train, test in ShuffleSplit(3, test_size=0.25).split(range(8))]
    [2, 2, 2]
    """

    n_splits: int = 10
    _: KW_ONLY
    test_size: float = 0.1
    random_state: Seed = None

    constraints: ClassVar[Constraints] = {"n_splits": Integer(at_least=1)}

    def _splits(self, labels: Labels, groups: Integers | None) -> Iterator[Split]:
        rng = np.random.default_rng(self.random_state)
        for _ in range(self.n_splits):
            train, test = train_test_split(
                np.arange(len(labels)),
                test_size=self.test_size,
                stratify=labels if self.stratified else None,
                groups=groups,
                random_state=rng,
            )
            yield train, test


class StratifiedShuffleSplit(ShuffleSplit):
    """Repeated holdout in which every test set has the class shares of the whole.

    >>> y = np.array(list("aaaabb"))
    >>> [(train, test)] = StratifiedShuffleSplit(1, test_size=3).split(y, y)
    >>> sorted(y[test].tolist())
    ['a', 'a', 'b']
    """

    stratified = True


@dataclass(frozen=True)
class LeaveOneOut(BaseSplitter):
    """As many folds as rows: each row in turn is the whole test set.

    With ``groups``, each group in turn is.

    >>> [train.tolist() for train, test in LeaveOneOut().split(range(3))]
    [[1, 2], [0, 2], [0, 1]]
    """

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """How many splits ``split`` yields: one for each row or group."""
        units = group_codes(groups, X)
        return count_rows(X) if units is None else int(units.max()) + 1

    def _splits(self, labels: Labels, groups: Integers | None) -> Iterator[Split]:
        folds = np.arange(len(labels)) if groups is None else groups
        if (n := len(np.unique(folds))) < 2:
            what = "rows" if groups is None else "groups"
            raise ValueError(f"LeaveOneOut needs 2 {what} or more; X has {n}.")
        return _hold_out_each(folds)


@dataclass(frozen=True, eq=False)
class TimeSeriesSplit(BaseSplitter):
    """Train on the past and test on what follows, at ``n_splits`` points in time.

    The rows are cut into ``n_splits`` + 1 periods of about equal size. Each but the
    first is a test set, and all the earlier ones are its training set.
    ``test_size``, a share or a number of rows, sets the size of the test periods.

    ``time`` is the name of a column of dates or numbers, or a value for each row. Rows
    of the same time stay together. Without it, the rows must be in order of time.
    With ``groups``, the earlier rows of a group that is being tested are not used.

    >>> splitter = TimeSeriesSplit(2, time=[2003, 2001, 2002, 2001, 2003, 2002])
    >>> [(train.tolist(), test.tolist()) for train, test in splitter.split(range(6))]
    [([1, 3], [2, 5]), ([1, 3, 2, 5], [0, 4])]
    """

    n_splits: int = 5
    _: KW_ONLY
    time: ArrayLike | None = None
    test_size: float | None = None

    constraints: ClassVar[Constraints] = {"n_splits": Integer(at_least=1)}

    def split(
        self, X: Table, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[Split]:
        """Yield the training rows and the test rows of each split, earliest first."""
        units, moments = group_codes(groups, X), time_ranks(self.time, X)
        order = np.argsort(moments, kind="stable")
        for start, stop in pairwise(self._cuts(moments[order])):
            train, test = order[:start], order[start:stop]
            if units is not None:
                train = train[~np.isin(units[train], units[test])]
            if len(train) == 0:
                raise ValueError(
                    "Every group of the past has rows in the period that follows, so "
                    "none is left to train on. Split by time or by groups, not both."
                )
            yield train, test

    def _cuts(self, moments: Integers) -> list[int]:
        """Where each test period starts, and where the last one ends."""
        n, k = len(moments), self.n_splits
        changes = np.flatnonzero(np.diff(moments)) + 1
        if len(changes) < k:
            raise ValueError(
                f"n_splits={k} needs {k + 1} different times, but there are "
                f"{len(changes) + 1}."
            )
        size = n // (k + 1)
        if self.test_size is not None:
            size = _test_count(self.test_size, n)
        if k * size >= n:
            raise ValueError(
                f"{k} test sets of {size} rows leave none of {n} to train on."
            )
        cuts = [n]
        for earlier in reversed(range(k)):
            # The nearest change of time that leaves one for each earlier cut.
            allowed = changes[earlier : np.searchsorted(changes, cuts[0])]
            wanted = n - (k - earlier) * size
            cuts.insert(0, int(allowed[np.abs(allowed - wanted).argmin()]))
        return cuts


def times_of(cv: object, X: Table) -> Integers | None:
    """Each row's time, if ``cv`` is our split by time or scikit-learn's."""
    if type(cv).__name__ != TimeSeriesSplit.__name__:
        return None
    return time_ranks(getattr(cv, "time", None), X)


def time_ranks(time: ArrayLike | None, X: Table) -> Integers:
    """Each row's place among the distinct times."""
    if time is None:
        return np.arange(count_rows(X))
    cells = column_of("time", time, X)
    table = cells.to_frame("time")
    schema = Schema.learn(table)
    if not (schema.columns[0].is_numeric or schema.columns[0].ordered):
        raise ValueError(
            f"time must hold dates or numbers, but holds {cells.iloc[0]!r}."
        )
    return pd.factorize(schema.encode(table)[:, 0], sort=True)[0]


def _assign_folds(
    labels: Labels, groups: Integers | None, k: int, rng: np.random.Generator | None
) -> Integers:
    """Each row's fold: deal the rows out like cards, one class after another."""
    n = len(labels)
    if k > n:
        raise ValueError(f"n_splits={k} asks for more folds than the {n} rows.")
    # Numbered by first appearance, so that renaming the classes changes no fold.
    codes, classes = pd.factorize(labels)
    sizes = np.bincount(codes)
    if sizes.min() < k:
        warnings.warn(
            f"Class {classes.item(sizes.argmin())!r} has fewer rows ({sizes.min()}) "
            f"than there are folds ({k}), so some test folds will lack it.",
            stacklevel=4,
        )
    if groups is not None:
        return _assign_groups(_count_classes(groups, codes, k), k, rng)[groups]
    order = np.lexsort((np.arange(n) if rng is None else rng.permutation(n), codes))
    dealt = np.arange(n) % k
    folds = np.empty(n, dtype=np.intp)
    # Sorting within each class turns the cards into blocks, as scikit-learn's are.
    folds[order] = dealt[np.lexsort((dealt, codes[order]))]
    return folds


def _assign_groups(
    counts: Integers, k: int, rng: np.random.Generator | None
) -> Integers:
    """Each group's fold: the largest go first, to the fold that has least like them."""
    sizes, shares = counts.sum(axis=1), counts / counts.sum(axis=0)
    # Without some disorder, groups of different sizes would never be shuffled.
    priority = sizes if rng is None else sizes * rng.uniform(1, 2, len(sizes))
    held, n_rows = np.zeros((k, counts.shape[1])), np.zeros(k)
    folds = np.empty(len(sizes), dtype=np.intp)
    for group in np.argsort(-priority, kind="stable"):
        folds[group] = fold = np.lexsort((n_rows, held @ shares[group]))[0]
        held[fold] += shares[group]
        n_rows[fold] += sizes[group]
    return folds


def _hold_out_each(folds: Integers) -> Iterator[Split]:
    for fold in range(folds.max() + 1):
        yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
