"""The rows at a node: how a test partitions them, and how they are kept sorted."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from mlsteps.arrays import Floats, Integers, Labels, Mask, Seed
from mlsteps.evaluation import train_test_split
from mlsteps.trees._criteria import Criterion, SquaredError
from mlsteps.trees._node import UNKNOWN, Node, Split, pick

#: Pieces of rows that should add up to a whole number may fall short by this much.
SLACK = 1e-9
#: Up to this many rows are quicker to sort afresh than to pick out of a sorted list.
FEW_ROWS = 64


@dataclass(slots=True)
class Statistics:
    """A node's rows as the ``criterion`` sees them, in weights that sum to ``total``.

    ``per_row``, of shape (k, rows), holds each row's statistics times its weight. A
    gain computed from them is a multiple of ``unit``. If they are ``centered``, they
    add up to 0 along every column, which needs every cell to be known.
    """

    criterion: Criterion
    per_row: Floats
    weights: Floats
    total: float
    unit: float
    centered: bool


@dataclass(slots=True)
class Sweep:
    """Every place to cut some ``features``, in arrays over (features, cuts).

    A cut falls in the ``gap`` between two values. It has the rows' ``sums`` since the
    cut before, and ``n_left``, the weight on its left. The last has all known values.
    """

    features: Integers
    invalid: Mask
    gap: Callable[[int, int], tuple[float, float]]
    sums: Floats
    n_left: Floats

    def without_invalid_cuts(self) -> "Sweep":
        """Where few values differ, it is quicker to add up the rows between them."""
        cuts = np.append(np.flatnonzero(~self.invalid.all(axis=0)), -1)
        return Sweep(
            self.features,
            invalid=self.invalid[:, cuts],
            gap=lambda j, cut: self.gap(j, cuts.item(cut)),
            sums=np.add.reduceat(self.sums, np.append(0, cuts[:-1] + 1), axis=-1),
            n_left=self.n_left[..., cuts],
        )


@dataclass(eq=False, slots=True)
class Sample:
    """Some ``rows`` of a table, with the target, weight and share of each.

    A share is C4.5's fractional weight: 1, unless a missing value has cut the row into
    pieces. A weight is the share times the user's ``sample_weight``.
    """

    columns: Floats  # the whole table, transposed
    keys: NDArray[Any]  # What a sweep sorts: the columns, or their ranks.
    has_missing: bool
    criterion: Criterion
    rows: Integers
    y: Labels
    weights: Floats
    shares: Floats
    unweighted: bool  # Every weight is 1, and no cell is missing.
    #: For each column, the positions in ``rows`` by rising value, and those values.
    _sorted: tuple[Integers, Floats] | None = None
    #: Until that is needed: the parent's, and our positions in the parent.
    _inherited: tuple[Integers, Floats, Integers] | None = None

    @classmethod
    def of(
        cls, matrix: Floats, criterion: Criterion, y: Labels, weights: Floats | None
    ) -> Self:
        """All the rows of a table whose weight is not zero."""
        columns, rows, ones = matrix.T.copy(), np.arange(len(y)), np.ones(len(y))
        holes = bool(np.count_nonzero(np.isnan(columns)))
        sample = cls(columns, columns, holes, criterion, rows, y, ones, ones, not holes)
        return sample if weights is None else sample.with_weights(weights)

    def with_weights(self, weights: Floats) -> Self:
        sample = copy.copy(self)
        sample.weights = weights
        sample.unweighted = self.unweighted and bool((weights == 1).all())
        return sample if weights.all() else sample.take(np.flatnonzero(weights))

    def with_numeric_targets(self, y: Floats) -> Self:
        sample = copy.copy(self)
        sample.y, sample.criterion = y, SquaredError()
        return sample

    def take(self, positions: Integers, fractions: Floats | None = None) -> Self:
        """The rows at some rising positions, or these fractions of them."""
        weights, shares = self.weights[positions], self.shares[positions]
        if fractions is not None:
            weights, shares = weights * fractions, shares * fractions
        part = type(self)(
            self.columns,
            self.keys,
            self.has_missing,
            self.criterion,
            self.rows[positions],
            self.y[positions],
            weights,
            shares,
            self.unweighted and fractions is None,
        )
        # Picking rows out reads the whole parent, which a small part does not repay.
        if self._sorted and len(positions) > len(self.rows) // 16:
            part._inherited = *self._sorted, positions
        return part

    def column(self, feature: int) -> Floats:
        column: Floats = self.columns[feature][self.rows]
        return column

    def size(self) -> float:
        """The number of rows, with a piece of a row counted as a fraction."""
        return float(self.shares.sum()) if self.has_missing else len(self.rows)

    def leaf(self, parent: Node | None = None) -> Node:
        """The leaf that these rows train. An empty one predicts as its parent does."""
        if parent and len(self.rows) == 0:
            return Node(0.0, 0 * parent.counts, parent.value)
        return self.criterion.leaf(self.y, self.weights)

    def errors(self, node: Node) -> float:
        """The errors, or the squared error, if ``node`` answers for all these rows."""
        return float(self.weights @ self.criterion.errors(self.y, node))

    def partition(self, split: Split, sizes: list[float] | None = None) -> list[Self]:
        """The rows in each branch of a test.

        As in C4.5, a row that cannot answer enters every branch, cut into pieces in
        proportion to ``sizes``, or else to the weight of the rows that can.
        """
        if len(self.rows) == 0:
            return [self] * split.n_branches
        x = self.column(split.feature)
        if not (split.groups or self.has_missing):
            left = x <= split.threshold
            return [self.take(left.nonzero()[0]), self.take((~left).nonzero()[0])]
        branch = split.branches(x)
        if not np.count_nonzero(unknown := branch == UNKNOWN):
            members = [(branch == b).nonzero() for b in range(split.n_branches)]
            return [self.take(positions) for (positions,) in members]
        sizes = sizes or self.branch_weights(split)[:-1]
        parts, total = [], sum(sizes)
        for b, size in enumerate(sizes):
            fractions = np.where(unknown, size / total, branch == b)
            (positions,) = (fractions * self.weights).nonzero()
            parts.append(self.take(positions, fractions[positions]))
        return parts

    def branch_weights(self, split: Split) -> list[float]:
        """The weight that takes each branch for certain, and last, the unknown."""
        branch = split.branches(self.column(split.feature))
        weights = np.bincount(branch + 1, self.weights, split.n_branches + 1).tolist()
        return [*weights[1:], weights[0]]

    def hold_out(self, fraction: float, random_state: Seed) -> tuple[Self, Self]:
        """Rows to grow on, and rows to judge by. Classes keep their shares."""
        if (n := len(self.rows)) < 2:
            raise ValueError(
                "Cannot hold validation rows out of 1 sample. Pass X_val and y_val to "
                "fit."
            )
        stratify = self.criterion.classes is not None and 1 not in np.bincount(self.y)
        kept, held_out = train_test_split(
            np.arange(n),
            test_size=min(max(1, round(fraction * n)), n - 1),
            stratify=self.y if stratify else None,
            random_state=random_state,
        )
        return self.take(np.sort(kept)), self.take(np.sort(held_out))

    def presort(self) -> Self:
        """Sort by every column, missing values last, unless an ancestor has done so."""
        if self._inherited and len(self.rows) > FEW_ROWS:
            # Striking rows out of a sorted list leaves it sorted.
            order, values, positions = self._inherited
            renumbered = np.full(order.shape[1], -1)
            renumbered[positions] = np.arange(len(positions))
            stays = pick(renumbered >= 0, order.ravel())
            kept = stays.nonzero()[0].reshape(len(order), -1)
            self._sorted = pick(renumbered, pick(order, kept)), pick(values, kept)
        elif not self._sorted:
            self._sorted = _sort(self.columns.take(self.rows, axis=1))
        self._inherited = None
        return self

    def statistics(self, node: Node) -> Statistics:
        per_row, unit, centered = self.criterion.statistics(self.y, node)
        weights, total = self.weights, node.weight
        if not 1 <= total < 1e100:
            # Gains ignore the scale of the weights, but their squares could overflow or
            # vanish. A power of two divides them without rounding.
            scale = math.ldexp(0.5, math.frexp(total)[1])
            weights, total = weights / scale, total / scale
        if not self.unweighted:
            per_row *= weights[None]
        centered &= not self.has_missing
        return Statistics(self.criterion, per_row, weights, total, unit, centered)

    def n_cuts(self) -> int:
        """The length of a ``sweep`` of one column."""
        return len(self.rows)

    def sweep(self, stats: Statistics, features: Integers, min_leaf: float) -> Sweep:
        """List the rows in the order of each column, with a cut after every one."""
        if not self._sorted:
            order, x = _sort(self.keys[features[:, None], self.rows])
        elif len(features) < len(self.columns):
            order, x = self._sorted[0][features], self._sorted[1][features]
        else:
            order, x = self._sorted

        # No cut parts equal values: invalid[j, i] is x[j, i] == x[j, i + 1], and is
        # computed on flat arrays for speed. Nor can a cut follow the last row.
        invalid, flat = np.empty(x.shape, dtype=bool), x.ravel()
        np.equal(flat[:-1], flat[1:], out=invalid.ravel()[:-1])
        invalid[:, -1] = True

        sums = pick(stats.per_row, order, -1)
        if self.unweighted:
            n_left = np.arange(1.0, len(self.rows) + 1)
        else:
            weight = stats.weights[order]
            if self.has_missing:  # Those rows take no part.
                sums, weight = sums * ~np.isnan(x), weight * ~np.isnan(x)
            n_left = np.add.accumulate(weight, -1)
        if min_leaf > 1 or self.has_missing:
            size = n_left
            if not self.unweighted:
                size = (self.shares[order] * ~np.isnan(x)).cumsum(axis=-1)
            invalid |= leave_too_few(size, min_leaf)

        def gap(j: int, cut: int) -> tuple[float, float]:
            column = self.columns[features.item(j)]
            low, high = order.item(j, cut), order.item(j, cut + 1)
            return column.item(self.rows.item(low)), column.item(self.rows.item(high))

        sweep = Sweep(features, invalid, gap, sums, n_left)
        if (n := len(self.rows)) > 500 and x.size - np.count_nonzero(invalid) < n / 4:
            return sweep.without_invalid_cuts()
        return sweep

    def level_totals(
        self, stats: Statistics, features: Integers
    ) -> tuple[Floats, Integers]:
        """Add the rows up by level, into an array of shape (amounts, features, levels).

        The amounts are each of the statistics, then the weight, and last the size. The
        codes of the levels come second. Each column's are the ones that these rows
        hold, in order, and then empty ones to fill the array.
        """
        amounts = np.array([*stats.per_row, stats.weights, self.shares])
        # Missing cells are counted at 0, and then left out.
        cells = np.fmax(self.columns[features[:, None], self.rows] + 1, 0)
        n, width = len(features), int(cells.max()) + 1
        starts = np.arange(0, n * width, width)[:, None]
        places = (cells.astype(np.intp) + starts).ravel()
        repeated = amounts[:, None].repeat(n, axis=1).reshape(len(amounts), -1)
        totals = np.array([np.bincount(places, row, n * width) for row in repeated])
        absent = totals[-1].reshape(n, width)[:, 1:] == 0
        most = width - 1 - absent.sum(axis=1).min()
        levels = absent.argsort(kind="stable")[:, :most]
        return cast(Floats, totals[:, starts + 1 + levels]), levels


def leave_too_few(n_left: Floats, min_leaf: float) -> Mask:
    """Which cuts leave under ``min_leaf`` rows on a side, given running counts."""
    return np.minimum(n_left, n_left[..., -1:] - n_left) < min_leaf - SLACK


def _sort(values: NDArray[Any]) -> tuple[Integers, NDArray[Any]]:
    """Each row's order, and its sorted values."""
    if values.dtype.kind == "u" and (n := values.shape[1]) > FEW_ROWS:
        # A rank fills half of its bits, and its position can ride in the other half
        # through a plain sort, which is far quicker than argsort.
        half = 4 * values.itemsize
        pairs = np.sort(values << half | np.arange(n, dtype=values.dtype))
        return (pairs & (2**half - 1)).astype(np.intp), pairs >> half
    order = values.argsort()
    values.sort()
    return order, values
