"""Pruning: refusing a split at once, judging subtrees, and cutting weakest links."""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from mlsteps.evaluation import c45_bound
from mlsteps.trees._node import UNKNOWN, Node, Split
from mlsteps.trees._sample import Sample
from mlsteps.trees._tree import Tree

#: Costs are tied when they differ by less than this fraction.
COST_TIE = 1e-9


class History:
    """``tree`` is a working copy of the grown tree. Every change to it is logged."""

    def __init__(self, grown: Tree) -> None:
        self.tree = grown.cut()
        self.log = list(enumerate(grown.nodes))

    def put(self, index: int, node: Node) -> None:
        self.tree.nodes[index] = node
        self.log.append((index, node))

    def replay(self, n_changes: int) -> Tree:
        return replace(self.tree, nodes=list(dict(self.log[:n_changes]).values()))


@dataclass
class PruningStep:
    """The verdict on one ``node``: ``"keep"``, ``"replace"`` or ``"raise"``.

    The costs are those of the subtree as it stood, of one leaf in its place, and of its
    largest branch in its place (infinite where that was not tried). They are counted in
    errors, in bits for ``"mdl"``, or in impurity for cost-complexity, whose steps also
    give the ``alpha`` at which they fall due. Nodes keep the positions they grew in.

    >>> from mlsteps.trees import DecisionTreeClassifier
    >>> model = DecisionTreeClassifier(pruning="pessimistic")
    >>> *_, last = model.fit_steps([[1], [2], [3]], ["a", "b", "a"])
    >>> last
    PruningStep(node=0, action='replace', cost_kept=1.5, cost_replaced=1.5,
                cost_raised=inf, alpha=None)
    >>> len(last.before.leaves()), len(last.tree.leaves())
    (3, 1)
    """

    node: int
    action: Literal["keep", "replace", "raise"]
    cost_kept: float
    cost_replaced: float
    cost_raised: float
    alpha: float | None
    _history: History = field(repr=False, compare=False)
    _changes: range = field(repr=False)

    @property
    def before(self) -> Tree:
        """A copy of the tree that was judged, made only when you ask for it."""
        return self._history.replay(self._changes.start)

    @property
    def tree(self) -> Tree:
        """A copy of the tree with the verdict carried out."""
        return self._history.replay(self._changes.stop)


class EarlyStopping:
    """Pre-pruning: approve a split only if it lowers the validation error."""

    def __init__(self, validation: Sample) -> None:
        self._at_leaf = {0: validation}

    def __call__(self, index: int, parent: Node, children: list[Node]) -> bool:
        sample = self._at_leaf.pop(index)
        branches = _follow(sample, parent, children)
        self._at_leaf.update(zip(parent.children, branches, strict=True))
        after = sum(map(Sample.errors, branches, children))
        return after < sample.errors(parent) * (1 - COST_TIE)


@dataclass(frozen=True)
class Cost:
    """The cost of a tree, as a sum over its nodes, so that a subtree is judged alone.

    ``leaf`` is given a node and the validation rows, if any, that reach it. A simpler
    tree may cost up to ``margin`` more and still count as tied.
    """

    leaf: Callable[[Node, Sample], float]
    test: Callable[[Node, Split], float] = lambda node, split: 0.0
    margin: float = 0.0


def reduced_error() -> Cost:
    return Cost(lambda node, validation: validation.errors(node))


def pessimistic(penalty: float) -> Cost:
    return Cost(lambda node, _: _training_errors(node) + penalty)


def error_based(confidence: float) -> Cost:
    def predicted_errors(node: Node, _: Sample) -> float:
        """n U(E, n), for E errors. The bound U is in evaluation/_penalties.py."""
        if node.weight == 0:
            return 0.0
        return node.weight * c45_bound(_training_errors(node), node.weight, confidence)

    return Cost(predicted_errors, margin=0.1)  # The margin is C4.5's.


def description_length(training: Sample) -> Cost:
    """After Quinlan and Rivest (1989). The first bit of a node says if it is a leaf."""
    columns = training.columns[:, training.rows]
    n_values = [len(np.unique(column[~np.isnan(column)])) for column in columns]

    def leaf_bits(node: Node, _: Sample) -> float:
        n, errors, n_classes = node.weight, _training_errors(node), len(node.counts)
        how_many, which = math.log2(n + 1), _log2_choose(n, errors)
        corrections = errors * math.log2(max(1, n_classes - 1))
        return 1 + math.log2(n_classes) + how_many + which + corrections

    def test_bits(node: Node, split: Split) -> float:
        levels = sum(map(len, split.groups))
        if not split.groups:
            choices = min(node.weight, n_values[split.feature]) - 1
        else:
            choices = 1 if levels == split.n_branches else 2 ** (levels - 1) - 1
        return 1 + math.log2(len(n_values)) + math.log2(max(1, choices))

    return Cost(leaf_bits, test_bits)


def cost_complexity(alpha: float, total: float) -> Cost:
    """Needed only with raising. Without it, ``weakest_links`` finds the same tree."""
    return Cost(lambda node, _: node.weight / total * node.impurity + alpha)


class BottomUpPruner:
    """Subtree replacement and subtree raising, under any ``Cost``."""

    def __init__(self, tree: Tree, cost: Cost, raising: bool, prune_ties: bool) -> None:
        self.history, self.cost = History(tree), cost
        self.nodes = self.history.tree.nodes
        self.raising, self.prune_ties = raising, prune_ties
        # For each subtree that has been judged: its cost, and the training and
        # validation rows that it was judged on.
        self.costs: dict[int, float] = {}
        self.seen: dict[int, tuple[Sample, Sample]] = {}

    def steps(self, train: Sample, valid: Sample | None) -> Iterator[PruningStep]:
        """Judge each test once all the tests below it have been judged."""
        # Sending rows down the tree is most of the work, so send only those needed.
        no_rows = train.take(np.arange(0))
        stack = [(0, train if self.raising else no_rows, valid or no_rows, False)]
        while stack:
            index, train, valid, children_done = stack.pop()
            node, self.seen[index] = self.nodes[index], (train, valid)
            if node.split is None:
                self.costs[index] = self.cost.leaf(node, valid)
            elif children_done:
                yield (step := self.prune_node(index, node.split, train, valid))
                if step.action == "raise":  # Its leaves hold new rows: judge it afresh.
                    stack.append((index, train, valid, False))
            else:
                stack.append((index, train, valid, True))
                children = [self.nodes[child] for child in node.children]
                trains, valids = (_follow(s, node, children) for s in (train, valid))
                below = zip(node.children, trains, valids, strict=True)
                stack += [(child, t, v, False) for child, t, v in below][::-1]

    def prune_node(
        self, index: int, split: Split, train: Sample, valid: Sample
    ) -> PruningStep:
        """C(u) = min(cost as a leaf, cost of the test + Σ C(child)).
        Raising adds a third choice: the largest branch in the place of the node.
        """
        node = self.nodes[index]
        kept = sum(self.costs[child] for child in node.children)
        kept += self.cost.test(node, split)
        replaced, raised = self.cost.leaf(node, valid), math.inf
        # Among branches of equal weight, J48 takes the last.
        branches = [self.nodes[child] for child in reversed(node.children)]
        largest = max(branches, key=lambda branch: branch.weight)
        if self.raising and not largest.is_leaf:
            moved = node.with_split(largest.split, largest.children)
            raised, recounted = self.recount(index, moved, train, valid)

        action: Literal["keep", "replace", "raise"] = "keep"
        self.costs[index], before = kept, len(self.history.log)
        if self.beats(replaced, kept) and self.beats(replaced, raised):
            action, self.costs[index] = "replace", replaced
            self.history.put(index, node.with_split(None))
        elif self.beats(raised, kept):
            action = "raise"
            for position, new, rows in recounted:
                self.history.put(position, _remeasured(new, rows))
        costs, changes = (kept, replaced, raised), range(before, len(self.history.log))
        return PruningStep(index, action, *costs, None, self.history, changes)

    def beats(self, simpler: float, other: float) -> bool:
        if self.prune_ties:
            return simpler <= other * (1 + COST_TIE) + self.cost.margin
        return simpler < other * (1 - COST_TIE)

    def recount(
        self, index: int, top: Node, train: Sample, valid: Sample
    ) -> tuple[float, list[tuple[int, Node, Sample]]]:
        """Send all the rows through a subtree: its cost, and its new nodes."""
        cost, recounted, stack = 0.0, [], [(index, top, train, valid)]
        while stack:
            index, node, train, valid = stack.pop()
            recounted.append((index, node, train))
            if node.split is None:
                cost += self.cost.leaf(node, valid)
                continue
            cost += self.cost.test(node, node.split)
            trains = train.partition(node.split)
            fresh = list(map(partial(self._refit, node), node.children, trains))
            valids = _follow(valid, node, fresh)
            for i, new, t, v in zip(node.children, fresh, trains, valids, strict=True):
                # Most of the subtree gets no new rows, and costs what it did.
                if new is self.nodes[i] and _same_rows(v, self.seen[i][1]):
                    cost += self.costs[i]
                else:
                    stack.append((i, new, t, v))
        return cost, recounted

    def _refit(self, parent: Node, index: int, train: Sample) -> Node:
        """The node as ``train`` would make it. An empty one follows its parent."""
        old = self.nodes[index]
        if old.weight and _same_rows(train, self.seen[index][0]):
            return old
        return train.leaf(parent).with_split(old.split, old.children)


def weakest_links(tree: Tree, limit: float = math.inf) -> Iterator[PruningStep]:
    """CART's pruning: cut the test that saves least for each leaf, up to ``limit``."""
    history, nodes, alpha = History(tree), tree.nodes, 0.0
    # For each subtree: its impurity as a leaf, its impurity whole, and its leaves.
    as_leaf = [node.weight / nodes[0].weight * node.impurity for node in nodes]
    kept, n_leaves = as_leaf.copy(), [1] * len(nodes)
    tests = [index for index, _ in tree.walk() if not nodes[index].is_leaf]
    parent = {child: index for index in tests for child in nodes[index].children}
    for index in reversed(tests):
        kept[index] = sum(kept[child] for child in nodes[index].children)
        n_leaves[index] = sum(n_leaves[child] for child in nodes[index].children)

    def effective_alpha(index: int) -> float:
        return (as_leaf[index] - kept[index]) / (n_leaves[index] - 1)

    standing = set(tests)
    heap = sorted((effective_alpha(index), index) for index in tests)
    while heap and heap[0][0] <= limit * (1 + COST_TIE):
        queued_at, index = heapq.heappop(heap)
        if index not in standing:
            continue
        # A cut can only strengthen the links above it, so they are updated late.
        if effective_alpha(index) > queued_at:
            heapq.heappush(heap, (effective_alpha(index), index))
            continue
        standing -= {below for below, _ in history.tree.walk(index)}
        history.put(index, nodes[index].with_split(None))
        alpha, costs = max(alpha, queued_at), (kept[index], as_leaf[index], math.inf)
        changes = range(len(history.log) - 1, len(history.log))
        yield PruningStep(index, "replace", *costs, alpha, history, changes)
        rise, fewer = as_leaf[index] - kept[index], n_leaves[index] - 1
        while index in parent:
            index = parent[index]
            kept[index] += rise
            n_leaves[index] -= fewer


def best_alpha(tree: Tree, validation: Sample) -> float:
    """An alpha for the last tree on the pruning path that does best in validation."""
    losses, pruned = np.zeros(len(tree.nodes)), tree.cut()  # each node's, as a leaf
    for index, rows, shares in tree.route(validation.columns.T[validation.rows]):
        losses[index] = validation.take(rows, shares).errors(tree.nodes[index])
    # The path starts at alpha = 0, which cuts nothing, not even a useless test.
    loss_from = {0.0: (loss := losses[tree.leaves()].sum())}
    for step in weakest_links(tree):
        loss += losses[step.node] - losses[pruned.leaves(step.node)].sum()
        pruned.nodes[step.node] = pruned.nodes[step.node].with_split(None)
        if step.alpha:
            loss_from[step.alpha] = loss
    good_enough = min(loss_from.values()) + COST_TIE * max(loss_from.values())
    low = max(alpha for alpha, loss in loss_from.items() if loss <= good_enough)
    # The same tree holds until the next alpha, so take the middle of that stretch.
    if later := [alpha for alpha in loss_from if alpha > low]:
        return math.sqrt(low) * math.sqrt(later[0])
    return tree.nodes[0].impurity  # No split can save more, so this leaves one leaf.


def _follow(sample: Sample, node: Node, children: list[Node]) -> list[Sample]:
    """The rows that prediction sends to each of the ``children`` of ``node``."""
    sizes = [child.weight for child in children]
    return sample.partition(node.split, sizes) if node.split else []


def _same_rows(a: Sample, b: Sample) -> bool:
    # On a few rows, comparing bytes is ten times quicker than array_equal.
    same = len(a.rows) == len(b.rows) and a.rows.tobytes() == b.rows.tobytes()
    return same and a.weights.tobytes() == b.weights.tobytes()


def _remeasured(node: Node, train: Sample) -> Node:
    """A raised node, with the gain and the gap that its test has on its new rows."""
    if (split := node.split) is None:
        return node
    column = train.column(split.feature)
    branch = split.branches(column)
    parts = [branch != UNKNOWN, *(branch == b for b in range(split.n_branches))]
    leaves = [train.take(np.flatnonzero(part)).leaf(node) for part in parts]
    before, *after = [leaf.weight * leaf.impurity for leaf in leaves]
    split = split._replace(gain=max(0.0, (before - sum(after)) / node.weight))
    if not split.groups:
        low = column[branch == 0].max(initial=split.gap[0])
        high = column[branch == 1].min(initial=split.gap[1])
        split = split._replace(gap=(float(low), float(high)))
    return node.with_split(split, node.children)


def _log2_choose(n: float, k: float) -> float:
    ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    return ways / math.log(2)


def _training_errors(node: Node) -> float:
    return max(0.0, node.weight - max(node.counts.tolist()))
