"""The conditions that a rule could gain next: a level of a category, or a threshold.

Each is judged by the p positive and q negative rows that pass it, among those that the
rule covers so far. Those come as ``by_class``: two masks over the rows, the first for
the positives and the second for the negatives.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from mlsteps.arrays import Floats, Integers, Mask
from mlsteps.rules._rule import Body, Condition, level_test, threshold_test
from mlsteps.tables import Schema

#: Scores many (p, q) at once. Where above 0, it must rise with p and fall with q.
Score: TypeAlias = Callable[[Integers, Integers], Floats]

#: The fewest values in a block of a sorted column.
SMALLEST_BLOCK = 128


class Candidates(NamedTuple):
    """Scored conditions, in column order. ``condition(position)`` writes one out."""

    scores: Floats
    p: Integers
    condition: Callable[[int], Condition]


class Levels:
    """The tests ``column = level``. Each has a number, its slot.

    The slots of all the columns form one series, so that one bincount serves them all.
    """

    def __init__(self, matrix: Floats, schema: Schema, features: Integers) -> None:
        self.columns = schema.columns
        sizes = [len(schema.columns[j].levels or ()) for j in features]
        self.features = np.repeat(features, sizes)
        self.codes = [code for size in sizes for code in range(size)]
        slots = matrix[:, features] + np.cumsum([0, *sizes])[:-1]
        self.slots = np.nan_to_num(slots, nan=sum(sizes)).astype(np.intp, order="C")
        self.n_possible = len(np.setdiff1d(self.slots, sum(sizes)))

    def candidates(
        self, by_class: Mask, score: Score, body: Body
    ) -> Iterator[Candidates]:
        """Every level of the columns that ``body`` has not yet tested."""
        p, q = _count_slots(self.slots, by_class, len(self.codes))
        unused = np.ones(len(self.columns), dtype=bool)
        unused[[condition.feature for condition in body]] = False
        yield Candidates(score(p, q) * unused[self.features], p, self._condition)

    def _condition(self, slot: int) -> Condition:
        feature = int(self.features[slot])
        return level_test(feature, self.columns[feature], self.codes[slot])


class Thresholds:
    """The tests ``column <= t`` and ``column > t``, searched by branch and bound.

    Each column is sorted once and cut into blocks. No threshold inside a block can do
    better than to pass all the block's positive rows and none of its negative ones.
    That bound needs only counts, and leaves few blocks to be tried value by value.
    """

    def __init__(self, matrix: Floats, schema: Schema, features: Integers) -> None:
        self.matrix, self.columns, self.features = matrix, schema.columns, features
        n, d = len(matrix), len(features)
        size = min(n, max(SMALLEST_BLOCK, math.isqrt(n)))
        shape = d, math.ceil(n / size), size
        # Missing cells fill up the last block. Sorting puts them at the end.
        cells = np.full((d, shape[1] * size), np.nan)
        cells[:, :n] = matrix.T[features]
        rows = cells.argsort(axis=1)
        values = np.take_along_axis(cells, rows, axis=1)
        self.rows, self.values = rows.reshape(shape), values.reshape(shape)
        # A threshold can follow only a value that is less than the next.
        self.can_cut = (values < np.roll(values, -1, axis=1)).reshape(shape)
        self.has_cut = self.can_cut.any(axis=2)
        self.n_possible = 2 * int(self.can_cut.sum())
        # The slot of a cell is the number of its block.
        slots = np.empty_like(rows)
        np.put_along_axis(slots, rows, np.arange(rows.size).reshape(d, -1) // size, 1)
        slots[np.isnan(cells)] = self.has_cut.size
        self.slots = np.ascontiguousarray(slots.T[:n])

    def candidates(
        self, by_class: Mask, score: Score, body: Body
    ) -> Iterator[Candidates]:
        """The thresholds that could be the best: those with ``<=``, then with ``>``."""
        Q = np.count_nonzero(by_class[1])

        def useful(p: Integers, q: Integers) -> Floats:
            return score(p, q) * (q < Q)  # A threshold must shut out a negative row.

        # Positive and negative counts, each of shape (columns, blocks).
        inside = _count_slots(self.slots, by_class, self.has_cut.size)
        inside = inside.reshape(2, *self.has_cut.shape)
        total = inside.sum(axis=2, keepdims=True)
        lower = inside.cumsum(axis=2) - inside
        higher = total - lower - inside
        p_beside, q_beside = np.stack([lower, higher], axis=1)
        bounds = useful(p_beside + inside[0], q_beside).max(axis=0) * self.has_cut

        # Try each column's most promising block, and then any that could still win.
        chosen = np.arange(bounds.shape[1]) == bounds.argmax(axis=1)[:, None]
        while True:
            j, block = np.nonzero(chosen)
            # Missing cells and the filling follow the last cut, so they never count.
            counted = by_class.take(self.rows[j, block], axis=1, mode="clip")
            below = lower[:, j, block, None] + counted.cumsum(axis=2)
            above = total[:, j] - below
            divides = self.can_cut[j, block] & below.any(axis=0) & above.any(axis=0)
            p, q = np.stack([below, above], axis=1)
            scores = useful(p, q) * divides
            contenders = (bounds > max(0, scores.max()) * (1 - 1e-9)) & ~chosen
            if not contenders.any():
                break
            chosen |= contenders

        def condition(relation: str, position: int) -> Condition:
            row, place = divmod(position, self.values.shape[2])
            feature = int(self.features[j[row]])
            value = self.values[j[row], block[row], place]
            # It goes midway between the nearest values that the rule still covers.
            cells = self.matrix[:, feature].compress(by_class[0] | by_class[1])
            low, high = cells[cells <= value].max(), cells[cells > value].min()
            return threshold_test(feature, self.columns[feature], relation, low, high)

        for side, relation in enumerate(["<=", ">"]):
            yield Candidates(
                scores[side].ravel(), p[side].ravel(), partial(condition, relation)
            )


def _count_slots(slots: Integers, by_class: Mask, n_slots: int) -> Integers:
    """The rows of each class in each slot. Slot ``n_slots`` takes the missing cells."""
    cells = (slots.compress(rows, axis=0).ravel() for rows in by_class)
    return np.array([np.bincount(own, minlength=n_slots + 1)[:-1] for own in cells])
