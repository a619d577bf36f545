"""Exact nearest-neighbor search: shortlist rows quickly, then measure those with care.

Only the careful distances decide. The shortlist is there for speed, and always holds
every row that could be among the nearest, ties included. So ``minkowski`` and
``Search.nearest`` are the whole method, and a first reading can stop after them.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from mlsteps.arrays import Floats, Integers, Mask

#: How many distances, or coordinate differences, to work on at once.
BATCH = 2**20
#: With fewer rows or more columns, looking at every row is as quick as a k-d tree.
FEWEST_ROWS, MOST_COLUMNS = 1_000, 4
# Between these two sizes, a square neither vanishes nor overflows.
_TINY, _HUGE = 1e-140, 1e140


def minkowski(gaps: Floats, p: float) -> Floats:
    """The length of each row of coordinate differences: (Σ |gap|^p)^(1/p)."""
    gaps = np.abs(gaps, order="C")
    if p == np.inf:
        return np.asarray(gaps.max(axis=1))
    totals = (gaps**p).sum(axis=1)
    lengths: Floats = totals ** (1 / p)
    # Where the powers overflow or vanish, measure in units of the widest gap.
    lost = np.flatnonzero((totals < 1e-290) | (totals == np.inf))
    widest = gaps[lost].max(axis=1, initial=5e-324)  # The least float: never 0 / 0.
    in_units = gaps[lost] / widest[:, None]
    lengths[lost] = widest * (in_units**p).sum(axis=1) ** (1 / p)
    return lengths


class Search:
    """The training rows, ready to be searched by Minkowski distance with power p."""

    def __init__(self, points: Floats, p: float) -> None:
        self.points, self.p = np.array(points, order="C"), p
        n, d = points.shape
        quicker = n >= FEWEST_ROWS and d <= MOST_COLUMNS and p in (1, 2, np.inf)
        safe = quicker and np.abs(points).max() < _HUGE
        self.tree = KDTree(self.points, balanced_tree=False) if safe else None

    @np.errstate(all="ignore")
    def nearest(self, queries: Floats, k: int) -> tuple[Floats, Integers]:
        """Distances and positions, of shape (queries, k). Earlier rows win ties.

        For one query this is ``minkowski(points - query, p).argsort(stable=True)[:k]``.
        Here, many queries are measured at once, each against a shortlist.
        """
        distances = np.empty((len(queries), k))
        neighbors = np.empty((len(queries), k), dtype=np.intp)
        for query, row in self._shortlists(queries, k):
            # Two arrays of positions: the ith pair is query[i] and training row row[i].
            distance = np.empty(len(row))
            for part in _batches(len(row), width=queries.shape[1]):
                gaps = self.points.take(row[part], 0) - queries.take(query[part], 0)
                distance[part] = minkowski(gaps, self.p)
            # By query, then by distance. The sort is stable, so ties stay in row order.
            order = np.lexsort((distance, query))
            # Where each query's run begins. Its first k are the nearest.
            starts = np.flatnonzero(np.diff(query, prepend=-1))
            best = order[starts[:, None] + np.arange(k)]
            distances[query[starts]] = distance[best]
            neighbors[query[starts]] = row[best]
        if not np.isfinite(distances).all():
            raise ValueError("A distance exceeds the range of float64. Rescale X.")
        return distances, neighbors

    def nearest_others(self, k: int) -> tuple[Floats, Integers]:
        """As ``nearest``, for each training row among the remaining ones."""
        distances, rows = self.nearest(self.points, k + 1)
        others = rows != np.arange(len(rows))[:, None]
        # A row with many earlier duplicates is absent from its own list.
        others[others.all(axis=1), -1] = False
        return distances[others].reshape(-1, k), rows[others].reshape(-1, k)

    def _shortlists(
        self, queries: Floats, k: int
    ) -> Iterator[tuple[Integers, Integers]]:
        """The query and the row of each pair worth measuring, sorted, in batches."""
        left = np.arange(len(queries))
        if self.tree is not None:
            # The tree rounds in its own way and breaks ties as it likes. So we ask it
            # for one row too many, and believe it only where that is clearly farther.
            lengths, rows = map(np.asarray, self.tree.query(queries, k + 1, p=self.p))
            last, rival = lengths[:, k - 1], lengths[:, k]
            clear = (last * (1 + 1e-9) + _TINY < rival) & (rival < _HUGE)
            yield left[clear].repeat(k), np.sort(rows[clear, :k], axis=1).ravel()
            left = left[~clear]
        # However many rows there are, a pass over them should serve several queries.
        for batch in _batches(len(left), width=min(len(self.points), BATCH // 32 + 1)):
            near = ~self._too_far(queries[left[batch]], k)
            query, row = np.divmod(np.flatnonzero(near), len(self.points))
            yield left[batch][query], row

    def _too_far(self, queries: Floats, k: int) -> Mask:
        """For each query and row, whether k other rows are surely nearer."""
        quick = self._far_by_product if self.p == 2 else self._far_by_differences
        far = quick(queries, k)
        if _too_many_left(far, k):
            # A row with k earlier copies always loses the tie to them.
            far |= self._earlier_copies >= k
            # The product cannot tell rows apart in a tight cluster far from the center.
            if self.p == 2 and _too_many_left(far, k):
                far |= self._far_by_differences(queries, k)
        return far

    def _far_by_product(self, queries: Floats, k: int) -> Mask:
        """All the distances from one matrix product: |q - x|² = |q|² - 2 q·x + |x|².

        Far from the origin those terms are huge and cancel. So the data is centered,
        and a row is ruled out only if it loses by more than rounding could explain.
        """
        center, unit, x_terms = self._centered
        q = ((queries - center) / unit).astype(np.float32)
        q_squared = np.einsum("ij,ij->i", q, q)[:, None]
        # |q|² is the same for every row, so the scores can leave it out.
        scores = np.hstack([-2 * q, np.ones_like(q_squared)]) @ x_terms
        kth = _at_least_kth_smallest(scores, k)
        # A score is off by at most (d + 4) eps (|q| + |x|)², and |x| <= |q| + distance.
        # Both the kth row and its rival may be off. The last term covers underflow.
        rounding = (q.shape[1] + 4) * np.finfo(np.float32).eps
        tolerance = rounding * (16 * q_squared + 4 * np.abs(kth + q_squared) + 1e-30)
        # After an overflow the limit is infinite or NaN, and nothing is ruled out.
        return np.asarray(scores > kth + tolerance)

    def _far_by_differences(self, queries: Floats, k: int) -> Mask:
        distances = cdist(queries, self.points, "minkowski", p=self.p)
        underflow = 1e-290 ** (1 / self.p) if self.p < np.inf else 0
        limit = _at_least_kth_smallest(distances, k) * (1 + 1e-9) + underflow
        return np.asarray(distances > limit)

    @cached_property
    def _centered(self) -> tuple[Floats, float, NDArray[np.float32]]:
        """A center, a unit, and in those terms a column of x and |x|² for each row."""
        # Any center is correct. A median, even of a sample, ignores outliers.
        center = np.median(self.points[:: len(self.points) // 256 + 1], axis=0)
        centered = self.points - center
        unit = max(centered.max(), -centered.min()) or 1.0
        x = (centered / unit).astype(np.float32)
        return center, unit, np.vstack([x.T, np.einsum("ij,ij->i", x, x)]).copy("C")

    @cached_property
    def _earlier_copies(self) -> Integers:
        table = pd.DataFrame(self.points)
        return np.asarray(table.groupby(list(table.columns)).cumcount())


def _at_least_kth_smallest(values: NDArray[Any], k: int) -> NDArray[Any]:
    """For each row, a number that at least k of its values do not exceed.

    Split the values into groups and take the kth smallest of the groups' minima. That
    is rarely much above the true kth smallest, and far quicker to find.
    """
    n = values.shape[1]
    groups = min(n, max(512, 8 * k))
    grouped = values[:, : n - n % groups].reshape(len(values), -1, groups)
    return np.partition(grouped.min(axis=1), k - 1, axis=1)[:, k - 1 : k]


def _too_many_left(far: Mask, k: int) -> bool:
    """Whether measuring the rest would cost more than another round of ruling out."""
    return bool(far.size - np.count_nonzero(far) > 4 * k * len(far) + far.size / 20)


def _batches(length: int, width: int) -> list[slice]:
    step = max(1, BATCH // width)
    return [slice(start, start + step) for start in range(0, length, step)]
