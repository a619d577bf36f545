"""Arrange a directed acyclic graph in rows, with every arrow pointing down."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from statistics import fmean
from typing import TypeAlias

import numpy as np
import scipy

from mlsteps.beliefs import parents_first

Parents: TypeAlias = Mapping[str, Sequence[str]]
#: A node, or the lane (parent, child, row) by which a long arrow passes through a row.
Place: TypeAlias = str | tuple[str, str, int]

GAP, SWEEPS = 14, 12


class Rows:
    """Each place's row and center, and the places that each arrow runs through."""

    def __init__(self, parents: Parents, widths: Mapping[str, float]) -> None:
        depth = _depths(parents)
        self.row: dict[Place, int] = {name: depth[name] for name in parents}
        self.routes: list[list[Place]] = []
        for child, own in parents.items():
            for parent in own:
                between = range(depth[parent] + 1, depth[child])
                lanes = [(parent, child, row) for row in between]
                self.row.update(zip(lanes, between, strict=True))
                self.routes.append([parent, *lanes, child])
        self.width = {p: widths[p] if isinstance(p, str) else 0 for p in self.row}
        self._links = [link for route in self.routes for link in pairwise(route)]
        self._above: dict[Place, list[Place]] = defaultdict(list)
        self._below: dict[Place, list[Place]] = defaultdict(list)
        for upper, lower in self._links:
            self._above[lower].append(upper)
            self._below[upper].append(lower)
        self.x: dict[Place, float] = {}
        self._straighten(self._untangle())

    def _untangle(self) -> list[list[Place]]:
        """Sort each row by where its neighbors stand, and keep the best attempt."""
        count = max(self.row.values()) + 1
        rows = [[p for p, row in self.row.items() if row == r] for r in range(count)]
        for row in rows:
            self._spread(row, [0] * len(row))
        attempts = [(self._crossings(), [*map(list, rows)], dict(self.x))]
        for sweep in range(SWEEPS):
            side = self._below if sweep % 2 else self._above
            for row in rows[::-1] if sweep % 2 else rows:
                wish = {p: fmean(self.x[q] for q in side[p] or [p]) for p in row}
                row.sort(key=wish.__getitem__)
                self._spread(row, [wish[p] for p in row])
            attempts.append((self._crossings(), [*map(list, rows)], dict(self.x)))
        _, rows, self.x = min(attempts, key=lambda attempt: attempt[0])
        return rows

    def _straighten(self, rows: list[list[Place]]) -> None:
        for row in [*rows, *rows[::-1]] * SWEEPS:
            around = [self._above[p] + self._below[p] or [p] for p in row]
            self._spread(row, [fmean(self.x[q] for q in each) for each in around])

    def _spread(self, row: list[Place], targets: list[float]) -> None:
        """As near to the targets as can be, in order and without overlap."""
        room = np.array([self.width[place] + GAP for place in row])
        packed = room.cumsum() - room / 2
        centers = (
            packed + scipy.optimize.isotonic_regression(np.subtract(targets, packed)).x
        )
        self.x.update(zip(row, centers.tolist(), strict=True))

    def _crossings(self) -> int:
        by_row = defaultdict(list)
        for upper, lower in self._links:
            by_row[self.row[upper]].append((self.x[upper], self.x[lower]))
        return sum(
            (a - c) * (b - d) < 0
            for links in by_row.values()
            for (a, b), (c, d) in combinations(links, 2)
        )


def _depths(parents: Parents) -> dict[str, int]:
    """Below every parent, except that a root sinks to just above its first child."""
    depth: dict[str, int] = {}
    for name in parents_first(parents):
        depth[name] = max((depth[parent] + 1 for parent in parents[name]), default=0)
    for root in (name for name, own in parents.items() if not own):
        below = [depth[child] for child, own in parents.items() if root in own]
        depth[root] = min(below, default=1) - 1
    return depth
