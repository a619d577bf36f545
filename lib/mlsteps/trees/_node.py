"""The parts of a tree: tests and nodes, and how each is put into words."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlsteps.arrays import Floats, Integers, Labels
from mlsteps.tables import Column

#: The branch of a row that cannot answer a test.
UNKNOWN = -1


class Split(NamedTuple):
    """A test on column number ``feature``, which lowers the impurity by ``gain``.

    With ``groups``, branch b takes the level codes ``groups[b]``. Otherwise branch 0
    takes values up to ``threshold``, which lies in the ``gap`` between two values seen
    in training, and branch 1 takes the rest. Any ``bias_correction`` is in the gain.

    >>> Split(0, gain=0.1, threshold=2.5).branches(np.array([1, 4, np.nan])).tolist()
    [0, 1, -1]
    """

    feature: int
    gain: float
    threshold: float = math.nan
    gap: tuple[float, float] = (math.nan, math.nan)
    groups: tuple[tuple[int, ...], ...] = ()

    @property
    def n_branches(self) -> int:
        """How many answers the test has."""
        return len(self.groups) or 2

    def branches(self, column: Floats) -> Integers:
        """The branch of each encoded value; -1 if it is missing or in no group."""
        if not self.groups:
            branches = (column > self.threshold).astype(np.intp)
            branches[np.isnan(column)] = UNKNOWN
            return branches
        branch_of = {code: b for b, group in enumerate(self.groups) for code in group}
        beyond = max(branch_of) + 1
        lookup = np.full(beyond + 1, UNKNOWN)
        lookup[list(branch_of)] = list(branch_of.values())
        # fmin sends NaN, too, to the spare place at the end.
        return lookup.take(np.fmin(column, beyond).astype(np.intp))

    def answers(self, column: Column) -> list[tuple[str, str]]:
        """A relation and a value for each branch, such as ``("<=", "97.5")``."""
        if self.threshold == -math.inf:  # Ensembles put missing values there.
            return [("=", "(missing)"), ("=", "(known)")]
        if column.timeline:
            ends = [self.threshold] * 2 if math.isnan(self.gap[0]) else self.gap
            _, limit = column.timeline.cut(*ends)
        elif column.levels is None:
            limit = _format_threshold(self)
        elif not self.groups:
            limit = str(column.levels[math.floor(self.threshold)])
        else:
            named = [[str(column.levels[c]) for c in group] for group in self.groups]
            return [
                ("=", names[0])
                if len(names) == 1
                else ("in", f"{{{', '.join(names)}}}")
                for names in named
            ]
        return [("<=", limit), (">", limit)]

    def conditions(self, column: Column) -> list[str]:
        """The condition of each branch, such as ``"income <= 97.5"``."""
        return [" ".join([column.name, *answer]) for answer in self.answers(column)]


class Node(NamedTuple):
    """What training left at one place in a tree.

    ``weight`` is the total weight of the rows that arrived, and ``counts`` divides it
    by class. ``value`` is the prediction: class probabilities. In a regression tree
    both arrays have one entry, and ``value`` holds the mean. ``children`` are positions
    in ``Tree.nodes``, one for each branch of ``split``; a leaf has neither.

    >>> Node(4, counts=np.array([1, 3]), value=np.array([0.25, 0.75])).is_leaf
    True
    """

    weight: float
    counts: Floats
    value: Floats
    impurity: float = 0.0
    split: Split | None = None
    children: tuple[int, ...] = ()

    @property
    def is_leaf(self) -> bool:
        """Whether the node predicts rather than asks."""
        return self.split is None

    def with_split(self, split: Split | None, children: Sequence[int] = ()) -> "Node":
        """A copy that asks another question, or a leaf if ``split`` is None."""
        weight, counts, value, impurity, _, _ = self
        return Node(weight, counts, value, impurity, split, tuple(children))

    def label(self, classes: Labels | None) -> str:
        """The prediction in words. A regression tree has no ``classes``."""
        if classes is None:
            return _format_number(self.value[0])
        return str(classes[self.value.argmax()])


def pick(
    array: NDArray[Any], places: Integers, axis: int | None = None
) -> NDArray[Any]:
    """``array.take`` for places that are in bounds. Not checking halves the time."""
    return array.take(places, axis, mode="clip")


def format_weight(weight: float) -> str:
    """A count of rows, which missing values and weights can make fractional."""
    return f"{abs(weight):.2f}".rstrip("0").rstrip(".")


def _format_number(value: float, digits: int = 4) -> str:
    """Round to significant digits, but keep every digit before the point."""
    if 1 <= abs(value) < 1e15:
        digits = max(digits, len(str(int(abs(value)))))
    return f"{value:.{digits}g}"


def _format_threshold(split: Split) -> str:
    """As few digits as still separate the training values on either side."""
    low, high = split.gap
    for digits in range(4, 17):
        text = _format_number(split.threshold, digits)
        if low < float(text) < high or float(text) == split.threshold:
            return text
    return repr(split.threshold)
