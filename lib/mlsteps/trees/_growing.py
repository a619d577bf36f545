"""Hunt's algorithm: split a leaf, partition its rows among the children, and go on."""

import heapq
import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from mlsteps.arrays import Floats, Integers
from mlsteps.constraints import Choice, Constraints, Integer, Number
from mlsteps.trees._node import Node, Split
from mlsteps.trees._sample import SLACK, Sample
from mlsteps.trees._splitter import TIE, Splitter
from mlsteps.trees._tree import Tree

#: The parameters that single trees, forests and boosting have in common.
GROWTH_CONSTRAINTS: Constraints = {
    "max_depth": Integer(at_least=0) | None,
    "min_samples_leaf": Integer(at_least=1),
    "max_leaf_nodes": Integer(at_least=1) | None,
    "max_features": Integer(at_least=1)
    | Number(above=0, at_most=1)
    | Choice("sqrt", "log2", None),
}

#: For the position of each leaf, its training rows and the share of each that arrived.
LeafRows: TypeAlias = dict[int, tuple[Integers, Floats]]
#: From a node's position, the node with its split, and its new leaves, to a yes or no.
Approval: TypeAlias = Callable[[int, Node, list[Node]], bool]


@dataclass(slots=True)
class GrowthStep:
    """A moment in the growth of a tree. ``node`` has just been split.

    In the first step the tree is a single leaf, and ``node`` is None. A node keeps its
    position from one step to the next.

    >>> from mlsteps.trees import DecisionTreeClassifier
    >>> steps = DecisionTreeClassifier().fit_steps([[1], [2], [3]], ["a", "b", "a"])
    >>> [(step.node, len(step.tree.leaves())) for step in steps]
    [(None, 1), (0, 2), (2, 3)]
    """

    node: int | None
    _growing: Tree = field(repr=False)
    _size: int = field(repr=False)
    _leaf_rows: LeafRows = field(repr=False, compare=False)

    @property
    def tree(self) -> Tree:
        """The tree as it stood, made when you ask. Its nodes are the model's own."""
        nodes = self._growing.nodes[: self._size]
        later = [
            i for i, n in enumerate(nodes) if n.split and n.children[0] >= len(nodes)
        ]
        return replace(self._growing, nodes=nodes).cut(*later)


@dataclass
class Grower:
    """Grows any number of trees, with a way to split and the limits that stop it."""

    splitter: Splitter
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_split: int = 2
    min_impurity_decrease: float = 0.0

    def steps(
        self, sample: Sample, approve: Approval | None = None
    ) -> Iterator[GrowthStep]:
        """Start from one leaf, and always split where the impurity falls the most."""
        root = sample.leaf()
        tree = Tree([], self.splitter.schema, sample.criterion.classes)
        frontier: list[tuple[int, int, Split, Sample, int]] = []  # a priority queue
        leaves: LeafRows = {}
        least_decrease = self.min_impurity_decrease - TIE * root.impurity
        fewest = max(self.min_samples_split, 2 * self.splitter.min_samples_leaf) - SLACK

        def add_leaf(leaf: Node, sample: Sample, depth: int) -> None:
            index = len(tree.nodes)
            tree.nodes.append(leaf)
            leaves[index] = sample.rows, sample.shares  # fractional weights
            if leaf.impurity <= 0 or depth == self.max_depth or sample.size() < fewest:
                return  # It is pure, or may not grow, and so it stays a leaf.
            if split := self.splitter.best_split(sample, leaf):  # if a test parts rows
                impurity_decrease = split.gain * (leaf.weight / root.weight)
                if impurity_decrease >= least_decrease:
                    # Rounded, so that among equals the older leaf goes first.
                    priority = round(impurity_decrease / root.impurity / TIE)
                    heapq.heappush(frontier, (-priority, index, split, sample, depth))

        add_leaf(root, sample, depth=0)
        yield GrowthStep(None, tree, 1, leaves)
        while frontier:
            _, index, split, sample, depth = heapq.heappop(frontier)  # the best leaf
            if len(leaves) - 1 + split.n_branches > (self.max_leaf_nodes or math.inf):
                continue  # This split would make too many leaves.
            # By x <= split.threshold, or by category. A row whose x is missing enters
            # every branch, with a share of its weight in proportion to the branch's.
            branches = sample.partition(split)
            children = [branch.leaf(tree.nodes[index]) for branch in branches]
            positions = range(len(tree.nodes), len(tree.nodes) + len(children))
            parent = tree.nodes[index].with_split(split, positions)
            if approve is None or approve(index, parent, children):  # pre-pruning
                tree.nodes[index] = parent
                del leaves[index]
                for b, child in enumerate(children):
                    add_leaf(child, branches[b], depth + 1)
                yield GrowthStep(index, tree, len(tree.nodes), leaves)

    def grow(self, sample: Sample) -> tuple[Tree, LeafRows]:
        """The finished tree, and where its training rows ended up."""
        (last,) = deque(self.steps(sample), maxlen=1)
        return last._growing, last._leaf_rows
