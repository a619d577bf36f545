"""A fitted tree: a flat list of nodes, and the way that rows take down it."""

import math
import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from mlsteps.arrays import Floats, Integers, Labels, Table
from mlsteps.base import with_exact_ties
from mlsteps.constraints import Integer, constrained
from mlsteps.tables import Schema, encode_by_name, require_encoded
from mlsteps.trees._node import Node, Split, format_weight, pick


@dataclass(eq=False, repr=False)
class Tree:
    """A tree whose root is ``nodes[0]``. ``classes`` is None if it predicts numbers.

    Nodes refer to their children by position, so no depth is too great to copy or
    pickle. To edit a tree, put a new node in the list: whatever can no longer be
    reached from the root is ignored, and ``compact`` drops it.

    In print, ``(5/2)`` is a leaf that five training rows reach, two of them wrongly.

    >>> from mlsteps import datasets, trees
    >>> X, y = datasets.load("weather_nominal")
    >>> trees.DecisionTreeClassifier(multiway=True, max_depth=1).fit(X, y).tree_
    outlook = overcast: yes (4)
    outlook = rainy: yes (5/2)
    outlook = sunny: no (5/2)
    """

    nodes: list[Node]
    schema: Schema
    classes: Labels | None = None
    _arrays: "TreeArrays | None" = field(default=None, init=False)

    def walk(self, start: int = 0) -> Iterator[tuple[int, int]]:
        """Yield each node's position and its depth below ``start``, parents first."""
        stack = [(start, 0)]
        while stack:
            index, depth = stack.pop()
            yield index, depth
            stack += [(child, depth + 1) for child in self.nodes[index].children[::-1]]

    def leaves(self, start: int = 0) -> list[int]:
        """The positions of the leaves under ``start``, from left to right."""
        return [index for index, _ in self.walk(start) if self.nodes[index].is_leaf]

    @property
    def depth(self) -> int:
        """The number of tests on the longest path."""
        return max(depth for _, depth in self.walk())

    def route(
        self, matrix: Floats, start: int = 0
    ) -> Iterator[tuple[int, Integers, Floats]]:
        """Send encoded rows down from ``start``, and yield each node that any reach.

        With the node's position come the numbers of those rows and the share of each
        that arrives, which is 1 unless a missing value has cut the row into pieces.
        """
        arrays, n = self._arrays_for(matrix), len(matrix)
        matrix = np.ascontiguousarray(matrix)
        at, rows, shares = np.full(n, start), np.arange(n), np.ones(n)
        while len(at):
            order = at.argsort(kind="stable")
            for here in np.split(order, np.flatnonzero(np.diff(at[order])) + 1):
                yield at.item(here[0]), rows[here], shares[here]
            on = ~arrays.is_leaf[at]
            at, rows, shares = arrays.step_down(matrix, at[on], rows[on], shares[on])

    def values(self, matrix: Floats) -> Floats:
        """For each encoded row, the values of its leaves, averaged by its shares."""
        arrays = self._arrays_for(matrix)
        leaves, rows, shares = arrays.reach_leaves(matrix)
        pieces = arrays.value.take(leaves, axis=1) * shares
        totals = [np.bincount(rows, piece, len(matrix)) for piece in pieces]
        values = np.array(totals, dtype=np.float64).T
        if len(rows) > len(matrix):
            in_pieces = np.bincount(rows) > 1
            values[in_pieces] = with_exact_ties(values[in_pieces])
        return values

    def apply(self, matrix: Floats) -> Integers:
        """For each encoded row, the leaf that receives the largest share of it."""
        leaves, rows, shares = self._arrays_for(matrix).reach_leaves(matrix)
        from_left = np.zeros(len(self.nodes))
        if len(rows) > len(matrix):  # Of equal shares, the leftmost wins.
            from_left[self.leaves()] = np.arange(len(self.leaves()))
        order = np.lexsort((from_left[leaves], -shares, rows))
        return leaves[order[rows[order].searchsorted(np.arange(len(matrix)))]]

    def predict(self, X: Table) -> Labels:
        """The class or number for each row of a table with the training columns."""
        values = self.values(encode_by_name(self.schema, X))
        return values[:, 0] if self.classes is None else self.classes[values.argmax(1)]

    def cut(self, *indices: int) -> Self:
        """A copy in which the given nodes are leaves. Every node keeps its position."""
        nodes = self.nodes.copy()
        for index in indices:
            nodes[index] = nodes[index].with_split(None)
        return replace(self, nodes=nodes)

    def compact(self) -> Self:
        """A copy of the reachable nodes alone, renumbered with parents first."""
        position = {old: new for new, (old, _) in enumerate(self.walk())}
        kept = [self.nodes[old] for old in position]
        nodes = [n.with_split(n.split, [position[c] for c in n.children]) for n in kept]
        return replace(self, nodes=nodes)

    def gains_by_feature(self) -> Floats:
        """For each column, the sum of gain times node weight over its splits."""
        totals = np.zeros(len(self.schema.columns))
        for index, _ in self.walk():
            if split := self.nodes[index].split:
                totals[split.feature] += self.nodes[index].weight * split.gain
        return totals

    def conditions(self) -> dict[int, str]:
        """For each node but the root, the answer that leads to it from its parent."""
        found: dict[int, str] = {}
        for index, _ in self.walk():
            if split := self.nodes[index].split:
                texts = split.conditions(self.schema.columns[split.feature])
                found.update(zip(self.nodes[index].children, texts, strict=True))
        return found

    @constrained(max_depth=Integer(at_least=1) | None)
    def to_text(self, max_depth: int | None = None) -> str:
        """One line for each branch, down to ``max_depth``."""
        conditions, lines = self.conditions(), []
        for index, depth in self.walk():
            if 0 < depth <= (max_depth or depth):
                node, line = self.nodes[index], "|   " * (depth - 1) + conditions[index]
                if node.is_leaf:
                    line += ": " + self._leaf_text(node)
                elif depth == max_depth:
                    line += f": ... {len(self.leaves(index))} leaves"
                lines.append(line)
        return "\n".join(lines) or self._leaf_text(self.nodes[0])

    def to_frame(self) -> pd.DataFrame:
        """One row for each node, in printing order, indexed by position."""
        conditions, rows = self.conditions(), {}
        for index, depth in self.walk():
            node = self.nodes[index]
            rows[index] = {
                "depth": depth,
                "condition": conditions.get(index, ""),
                "weight": node.weight,
                "impurity": node.impurity,
                "gain": node.split.gain if node.split else np.nan,
                "prediction": node.value[0]
                if self.classes is None
                else self.classes[node.value.argmax()],
            }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("node")

    def _leaf_text(self, node: Node) -> str:
        wrong = format_weight(node.weight - node.counts.max())
        errors = "" if wrong == "0" else f"/{wrong}"
        return f"{node.label(self.classes)} ({format_weight(node.weight)}{errors})"

    def _arrays_for(self, matrix: Floats) -> "TreeArrays":
        """Made for the first prediction, and again if ``nodes`` has been edited."""
        require_encoded(matrix)
        if matrix.shape[1:] != (width := len(self.schema.columns),):
            raise ValueError(f"Expected {width} columns; got shape {matrix.shape}.")
        if self._arrays is None or not self._arrays.made_from(self.nodes):
            self._arrays = TreeArrays(self.nodes, self.schema)
        return self._arrays

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_arrays": None}

    def __repr__(self) -> str:
        return self.to_text()


class TreeArrays:
    """A tree as arrays, so that all the rows can step down one level at once.

    Branch b of node i is edge number ``first_edge[i] + b``, and leads to that
    ``child``. A leaf has one edge, which leads back to itself.
    """

    def __init__(self, nodes: list[Node], schema: Schema) -> None:
        self.nodes = nodes.copy()
        splits = [node.split or Split(0, 0.0, math.inf) for node in nodes]
        edges = [node.children or (index,) for index, node in enumerate(nodes)]
        self.value = np.array([node.value for node in nodes]).T
        self.weight = np.array([node.weight for node in nodes])
        self.is_leaf = np.array([node.split is None for node in nodes])
        self.feature = np.array([split.feature for split in splits])
        self.threshold = np.array([split.threshold for split in splits])
        self.child = np.array([child for children in edges for child in children])
        self.n_edges = np.array([len(children) for children in edges])
        self.first_edge = self.n_edges.cumsum() - self.n_edges
        # For the tests on categories, a sorted table from node and level to branch.
        self.n_levels = max(len(column.levels or ()) for column in schema.columns)
        table = sorted(
            (index * self.n_levels + code, branch)
            for index, split in enumerate(splits)
            for branch, group in enumerate(split.groups)
            for code in group
        )
        self.level_keys = np.array([key for key, _ in table], dtype=np.float64)
        self.level_branch = np.array([branch for _, branch in table])

    def made_from(self, nodes: list[Node]) -> bool:
        same = map(operator.is_, nodes, self.nodes)
        return len(nodes) == len(self.nodes) and all(same)

    def reach_leaves(self, matrix: Floats) -> tuple[Integers, Integers, Floats]:
        """The leaf, the row number and the share of every piece of every row."""
        matrix, n, arrived = np.ascontiguousarray(matrix), len(matrix), []
        at, rows, shares = np.zeros(n, dtype=np.intp), np.arange(n), np.ones(n)
        while (n_done := np.count_nonzero(done := self.is_leaf[at])) < len(at):
            # A few rows are cheaper to leave circling in their leaves than to remove.
            if n_done > 500 + len(at) // 4:
                (off,), (on,) = done.nonzero(), (~done).nonzero()
                arrived.append((at[off], rows[off], shares[off]))
                at, rows, shares = at[on], rows[on], shares[on]
            at, rows, shares = self.step_down(matrix, at, rows, shares)
        if arrived:
            parts = zip(*arrived, (at, rows, shares), strict=True)
            at, rows, shares = map(np.concatenate, parts)
        return at, rows, shares

    def step_down(
        self, matrix: Floats, at: Integers, rows: Integers, shares: Floats
    ) -> tuple[Integers, Integers, Floats]:
        """Move some ``rows`` from the nodes that they are ``at`` to their children."""
        x = pick(matrix, rows * matrix.shape[1] + pick(self.feature, at))
        threshold = pick(self.threshold, at)
        branch, unknown = (x > threshold).astype(np.intp), np.isnan(x)
        if len(self.level_keys):
            (grouped,) = np.isnan(threshold).nonzero()  # the tests on categories
            keys = at[grouped] * self.n_levels + x[grouped]
            place = self.level_keys[:-1].searchsorted(keys)
            branch[grouped] = self.level_branch[place]
            unknown[grouped] = self.level_keys[place] != keys
        if not np.count_nonzero(unknown):
            return pick(self.child, pick(self.first_edge, at) + branch), rows, shares

        # A piece of an unknown row enters each child, in proportion to its weight.
        unknown &= ~self.is_leaf[at]
        n_pieces = np.where(unknown, self.n_edges[at], 1)
        owner = np.arange(len(at)).repeat(n_pieces)
        nth = np.arange(len(owner)) - (n_pieces.cumsum() - n_pieces)[owner]
        at = self.child[(self.first_edge[at] + branch * ~unknown)[owner] + nth]
        weight = np.where(unknown[owner], self.weight[at], 1.0)
        shares = shares[owner] * (weight / np.bincount(owner, weight)[owner])
        return at[shares > 0], rows[owner[shares > 0]], shares[shares > 0]


def feature_importances(trees: Iterable[Tree]) -> Floats:
    """Each column's share of the gain of all the splits, weighted by their rows."""
    gains: Floats = np.sum([tree.gains_by_feature() for tree in trees], axis=0)
    return gains / (float(gains.sum()) or 1.0)
