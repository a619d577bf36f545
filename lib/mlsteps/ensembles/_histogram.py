"""Counting in place of sorting: cuts are tried only between a few bins of values."""

from typing import Self, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from mlsteps.arrays import Floats, Integers
from mlsteps.trees import (
    SLACK,
    Node,
    Sample,
    Split,
    Splitter,
    Statistics,
    Sweep,
    leave_too_few,
)


def presorted_or_binned(
    sample: Sample, splitter: Splitter, max_bins: int | None
) -> Sample:
    """The sample that all of an ensemble's trees start from, as a table of its own."""
    columns = sample.columns.take(sample.rows, axis=1)
    kind = Sample if max_bins is None else BinnedSample
    sample = kind.of(columns.T, sample.criterion, sample.y, sample.weights)
    if isinstance(sample, BinnedSample) and max_bins:
        sample.bins = Bins(columns, max_bins)
    elif splitter.presorts:
        sample.presort()
    elif not sample.has_missing:  # Each node sorts for itself, and ranks sort faster.
        sample.keys = _ranks(columns)
    return sample


def _ranks(columns: Floats) -> NDArray[np.unsignedinteger]:
    """Each value's place among its column's distinct ones. SciPy's is slow to load."""
    twice_as_wide = np.uint32 if columns.shape[1] <= 2**16 else np.uint64
    ranks = [np.unique(column, return_inverse=True)[1] for column in columns]
    return np.array(ranks, twice_as_wide)


class BinnedSample(Sample):
    """A sample that adds its rows up in ``bins``, and never sorts them."""

    bins: "Bins"
    #: The statistics are the root's throughout a tree, so that children's histograms
    #: add up to their parent's.
    root: Node | None = None
    _histograms: Floats | None = None
    #: For the largest branch of a split: the parent's histograms, and its siblings.
    _family: tuple[Floats, list["BinnedSample"]] | None = None

    def take(self, positions: Integers, fractions: Floats | None = None) -> Self:
        part = super().take(positions, fractions)
        part.bins, part.root = self.bins, self.root
        return part

    def partition(self, split: Split, sizes: list[float] | None = None) -> list[Self]:
        branches = super().partition(split, sizes)
        *others, largest = sorted(branches, key=lambda branch: len(branch.rows))
        largest._family = self.histograms(), list(others)
        return branches

    def presort(self) -> Self:
        return self

    def statistics(self, node: Node) -> Statistics:
        self.root = self.root or node
        stats = super().statistics(self.root)
        stats.total *= node.weight / self.root.weight
        stats.centered = False
        return stats

    def histograms(self) -> Floats:
        """The sums, weight and size in each bin, in shape (amounts, columns, bins).

        The largest branch is never counted: it has whatever its siblings leave.
        """
        if self._histograms is None and self._family is not None:
            (parent, siblings), self._family = self._family, None
            self._histograms = parent - sum(other.histograms() for other in siblings)
        elif self._histograms is None:
            stats = super().statistics(cast(Node, self.root))
            amounts = [*stats.per_row]
            if not self.unweighted:
                amounts += [stats.weights, self.shares]
            self._histograms = self.bins.add_up(self.rows, amounts, self.unweighted)
        return self._histograms

    def n_cuts(self) -> int:
        return self.bins.n_bins

    def sweep(self, stats: Statistics, features: Integers, min_leaf: float) -> Sweep:
        histograms, k = self.histograms().take(features, axis=1), len(stats.per_row)
        left = histograms[k:].cumsum(axis=-1)
        empty = histograms[-1] <= SLACK

        def gap(j: int, cut: int) -> tuple[float, float]:
            """A cut follows a bin that has rows, and comes before the next such bin."""
            column, after = features.item(j), int(empty[j, cut + 1 :].argmin())
            low = self.bins.highest.item(column, cut)
            return low, self.bins.lowest.item(column, cut + 1 + after)

        invalid = empty | leave_too_few(left[-1], min_leaf)
        return Sweep(features, invalid, gap, histograms[:k], left[0])


class Bins:
    """Bin b of column j spans the values from ``lowest[j, b]`` to ``highest[j, b]``.

    The bins of all the columns are numbered in one series, so that one matrix product
    fills them all. Each column has a spare last bin, for its missing cells.
    """

    def __init__(self, columns: Floats, max_bins: int) -> None:
        spans = [bin_ranges(column, max_bins) for column in columns]
        self.n_bins = max(1, *map(len, spans))
        self.lowest, self.highest = np.zeros((2, len(columns), self.n_bins))
        numbers = np.empty(columns.shape, dtype=np.int32)
        for j, (column, span) in enumerate(zip(columns, spans, strict=True)):
            self.lowest[j, : len(span)], self.highest[j, : len(span)] = span.T
            # Values are looked up far more quickly in order.
            values, places = np.unique(column, return_inverse=True)
            found = span[:, 1].searchsorted(values)
            found[np.isnan(values)] = self.n_bins
            numbers[j] = j * (self.n_bins + 1) + found[places]
        self._numbers = np.ascontiguousarray(numbers.T)
        self._everyone = self._membership(self._numbers)
        self._counts = self._everyone.sum(axis=1)  # The same at every tree's root.

    def add_up(self, rows: Integers, amounts: list[Floats], count: bool) -> Floats:
        """Each amount's sum in every bin, and last, if asked, the ``count`` of rows."""
        members, whole = self._everyone, len(rows) == len(self._numbers)
        if not whole:
            members = self._membership(self._numbers.take(rows, axis=0))
        totals = [members @ row for row in amounts]
        if count:
            totals.append(self._counts if whole else members @ np.ones(len(rows)))
        return np.reshape(totals, (len(totals), len(self.lowest), -1))[..., :-1]

    def _membership(self, numbers: NDArray[np.int32]) -> csc_array:
        """A sparse (all bins, rows) matrix, with a 1 where a row falls in a bin."""
        starts = np.arange(0, numbers.size + 1, numbers.shape[1], dtype=np.int32)
        shape = len(self.lowest) * (self.n_bins + 1), len(numbers)
        return csc_array((np.ones(numbers.size), numbers.ravel(), starts), shape=shape)


def bin_ranges(column: Floats, max_bins: int) -> Floats:
    """The lowest and highest value of each bin, in shape (bins, 2).

    Bins hold about equally many rows, and equal values always share one.
    """
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    if len(values) <= max_bins:
        return np.column_stack([values, values])
    # Placed by its middle row, a very common value gets a bin to itself.
    middles = counts.cumsum() - counts / 2
    (ends,) = np.diff(middles * max_bins // counts.sum()).nonzero()
    return np.column_stack([values[[0, *(ends + 1)]], values[[*ends, -1]]])
