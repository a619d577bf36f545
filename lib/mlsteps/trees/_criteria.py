"""Impurity: how mixed the targets at a node are, and how much a split unmixes them.

A criterion is all that differs between a classification tree and a regression tree.
"""

import math
from abc import ABC, abstractmethod
from operator import mul
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Labels
from mlsteps.constraints import Choice, constrained
from mlsteps.trees._node import Node

#: Keeps the weight of an empty branch from being a divisor of 0. So a / (-TINY - n) is
#: −a / n, with the sign put where it costs no further pass over the array.
TINY = 1e-16


class Criterion(ABC):
    """An impurity I, in a form that can score thousands of splits at once.

    Each row has a few ``statistics``, whose sums over a branch D tell its impurity.
    """

    classes: Labels | None = None

    @abstractmethod
    def leaf(self, y: Labels, weights: Floats) -> Node:
        """The leaf that these rows would train."""

    @abstractmethod
    def errors(self, y: Labels, node: Node) -> Floats:
        """What each row loses if ``node`` predicts it."""

    @abstractmethod
    def statistics(self, y: Labels, node: Node) -> tuple[Floats, float]:
        """An array of shape (k, rows), and the unit of the gains computed from it."""

    @abstractmethod
    def total_impurity(self, sums: Floats, n: Floats) -> Floats:
        """|D| I(D), from sums of shape (k, ...) and weights n = |D| of shape (...).

        A term that is a plain sum over the rows is left out. The branches only share
        it among themselves, so it cancels in the gain.
        """


class SquaredError(Criterion):
    """The variance of numeric targets."""

    def leaf(self, y: Labels, weights: Floats) -> Node:
        weight = float(np.add.reduce(weights))
        if len(y) == 1:
            return Node(weight, np.array([weight]), y)
        # Measured from the first target, equal targets have a variance of exactly 0.
        p, first = weights / weight, y.item(0)
        mean = first + p.dot(y - first)
        variance = float(p.dot(np.square(y - mean)))
        return Node(weight, np.array([weight]), np.array([mean]), variance)

    def errors(self, y: Labels, node: Node) -> Floats:
        return np.square(y - node.value)

    def statistics(self, y: Labels, node: Node) -> tuple[Floats, float]:
        """Standardized targets, so that no offset or scale can drown a gain."""
        return (y[None] - node.value.item()) / math.sqrt(node.impurity), node.impurity

    def total_impurity(self, sums: Floats, n: Floats) -> Floats:
        """Σ y² − (Σ y)² / n, without the first term.

        A split therefore gains R²/n on the left, plus R²/n on the right, less R²/n of
        the whole, where R = Σ y. That is why a histogram needs only sums and counts.
        """
        return _dot(sums, sums) / (-TINY - n)


class ClassCriterion(Criterion):
    """An impurity of class shares. Each y is a position in ``classes``."""

    classes: Labels

    def __init__(self, classes: Labels) -> None:
        self.classes = classes

    @staticmethod
    @abstractmethod
    def impurity(shares: list[float]) -> float: ...

    def leaf(self, y: Labels, weights: Floats) -> Node:
        counts = cast(Floats, np.bincount(y, weights, len(self.classes)))
        # Python's own arithmetic is quicker than NumPy's on a handful of numbers.
        weight = math.fsum(counts.tolist())
        shares = counts / weight
        return Node(weight, counts, shares, self.impurity(shares.tolist()))

    def errors(self, y: Labels, node: Node) -> Floats:
        return np.not_equal(y, node.value.argmax()).astype(np.float64)

    def statistics(self, y: Labels, node: Node) -> tuple[Floats, float]:
        """A 0/1 indicator for each class at the node. Their sums are class counts.

        Running totals of integers take a fraction of the time of floats'.
        """
        (present,) = node.counts.nonzero()
        return np.equal(present[:, None], y).astype(np.int64), 1.0


class Gini(ClassCriterion):
    @staticmethod
    def impurity(shares: list[float]) -> float:
        return 1 - sum(map(mul, shares, shares))

    def statistics(self, y: Labels, node: Node) -> tuple[Floats, float]:
        # With two classes one indicator will do: Gini is twice the variance of either.
        if len(self.classes) == 2:
            return 1 - y[None], 2.0
        (present,) = node.counts.nonzero()
        if len(present) > 2:
            return super().statistics(y, node)
        return (y == present[0])[None].astype(np.int64), 2.0

    def total_impurity(self, sums: Floats, n: Floats) -> Floats:
        """−Σ count² / n.

        With p = count / n, n times Gini is n (1 − Σ p²) = n − Σ count² / n. The
        branches' n add up to their parent's, so that term cancels in the gain.
        """
        return _dot(sums, sums) / (-TINY - n)


class Entropy(ClassCriterion):
    @staticmethod
    def impurity(shares: list[float]) -> float:
        return abs(sum([p * math.log2(p) for p in shares if p > 0]))

    def total_impurity(self, sums: Floats, n: Floats) -> Floats:
        """n log n − Σ count log count. The floors make 0 log 0 come out as 0."""
        logs = np.log2(np.maximum(sums, 1e-300))
        return n * np.log2(np.maximum(n, 1e-300)) - _dot(sums, logs)


class ClassificationError(ClassCriterion):
    @staticmethod
    def impurity(shares: list[float]) -> float:
        return 1 - max(shares)

    def total_impurity(self, sums: Floats, n: Floats) -> Floats:
        """n − the largest count, without the first term."""
        return -np.asarray(sums.max(axis=0))


CLASS_CRITERIA: dict[str, type[ClassCriterion]] = {
    "gini": Gini,
    "entropy": Entropy,
    "error": ClassificationError,
}


def entropy(counts: ArrayLike) -> float:
    r"""The entropy :math:`-\sum_c p_c \log_2 p_c`, in bits, of a node's class counts.

    :math:`p_c` is the share of class :math:`c`; ``counts`` has shape (classes,).

    >>> round(entropy([9, 5]), 3)
    0.94
    """
    return Entropy.impurity(_shares(counts))


def gini(counts: ArrayLike) -> float:
    r"""The Gini index :math:`1 - \sum_c p_c^2` of counts of shape (classes,).

    >>> gini([1, 3])
    0.375
    """
    return Gini.impurity(_shares(counts))


def classification_error(counts: ArrayLike) -> float:
    r"""The error :math:`1 - \max_c p_c` of predicting the commonest class.

    >>> classification_error([1, 3])
    0.25
    """
    return ClassificationError.impurity(_shares(counts))


# These three score one table of counts, as on paper. A tree scores all its tests at
# once, in _splitter.py.


@constrained(criterion=Choice(*CLASS_CRITERIA))
def gain(branches: ArrayLike, criterion: str = "entropy") -> float:
    r"""The fall in impurity, :math:`I(D) - \sum_b \frac{|D_b|}{|D|} I(D_b)`.

    ``branches`` holds class counts, in shape (branches, classes). ``criterion`` names
    the impurity :math:`I`: ``"entropy"``, ``"gini"`` or ``"error"``.

    >>> round(gain([[2, 3], [4, 0], [3, 2]]), 3)
    0.247
    """
    table, impurity = _counts(branches, ndim=2), CLASS_CRITERIA[criterion].impurity
    after = sum(row.sum() * impurity(_shares(row)) for row in table if row.any())
    before = impurity(_shares(table.sum(axis=0)))
    return max(0.0, float(before - after / table.sum()))


def split_information(branches: ArrayLike) -> float:
    """The entropy of the branch sizes, from counts of shape (branches, classes).

    >>> split_information([[3, 4], [6, 1]])
    1.0
    """
    return entropy(_counts(branches, ndim=2).sum(axis=1))


def gain_ratio(branches: ArrayLike) -> float:
    """Information gain over split information, or 0 if one branch takes every row.

    >>> round(gain_ratio([[2, 3], [4, 0], [3, 2]]), 3)
    0.156
    """
    information = split_information(branches)
    return gain(branches) / information if information else 0.0


def _dot(a: Floats, b: Floats) -> Floats:
    """The sum of products along the first axis."""
    products: Floats = a[0] * b[0] if len(a) == 1 else np.einsum("k...,k...", a, b)
    return products


def _shares(counts: ArrayLike) -> list[float]:
    checked = _counts(counts, ndim=1)
    return list((checked / checked.sum()).tolist())


def _counts(counts: ArrayLike, ndim: int) -> Floats:
    wanted = "one count for each class" + " in each branch" * (ndim - 1)
    try:
        table = np.asarray(counts, dtype=np.float64)
    except ValueError as error:
        raise ValueError(f"Expected {wanted}: {error}") from None
    if table.ndim != ndim:
        raise ValueError(f"Expected {wanted}; got an array of shape {table.shape}.")
    if not (np.isfinite(table).all() and (table >= 0).all() and table.any()):
        raise ValueError("Counts must be finite, not negative, and not all zero.")
    return table
