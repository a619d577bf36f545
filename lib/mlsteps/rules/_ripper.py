"""RIPPER: short lists of rules that withstand noise.

Throughout, p and q count the positive and the negative rows that are covered.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Integers, Mask, Seed, Table
from mlsteps.base import one_fit_at_a_time
from mlsteps.constraints import BOOLEAN, Choice, Constraints, Integer, Number
from mlsteps.parallel import counted
from mlsteps.rules._covering import CoveringLearner, CoveringStep, RuleGrower, count
from mlsteps.rules._measures import (
    exception_bits,
    laplace,
    rule_bits,
    unchecked_foil_gain,
)
from mlsteps.rules._rule import Body, satisfied, tidy

# Every trial of a change prices all the rules again.
_rule_bits = lru_cache(maxsize=256)(rule_bits)


def ripper(
    rules: "RuleSet",
    n_optimizations: int,
    prune_fraction: float,
    slack_bits: float,
    rng: np.random.Generator,
) -> Iterator["RuleSet"]:
    """Learn the rules of one class, starting with none. Yield them after each pass.
    A body is a rule's conditions, and ``rules.after`` gives a changed copy. p and q
    count the positive and the negative rows that are covered.
    """
    for _ in range(1 + n_optimizations):
        # Optimize: each rule competes with a revision and a replacement. The first pass
        # finds no rules here, and goes straight on to covering.
        for position, original in enumerate(rules.bodies):
            # Grow and prune on the rows that no other rule covers.
            others = rules.after("delete", position)
            growing, pruning = others.split_remaining(prune_fraction, rng)
            rivals, starts = [rules], {"revise": original, "replace": ()}
            for action, start in starts.items():
                grown = rules.grow(growing, start)
                # Prune to the fewest errors, which is the highest p − q.
                body = rules.prune(grown, pruning, lambda p, q: p - q)
                if body and set(body) != set(original):
                    rivals.append(rules.after(action, position, body))
            rules = min(rivals, key=lambda rival: rival.bits)

        # Cover: add rules until the description is slack_bits above its shortest.
        shortest = rules.bits
        while rules.bits <= shortest + slack_bits:
            growing, pruning = rules.split_remaining(prune_fraction, rng)
            body = rules.prune(rules.grow(growing), pruning, laplace)
            if not body:  # No positive row is left, or no condition helps.
                break
            rules = rules.after("add", len(rules.bodies), body)
            shortest = min(shortest, rules.bits)

        # Delete: from the last rule back, drop those that save no errors or no bits.
        for position in reversed(range(len(rules.bodies))):
            p, q = count(rules.only_covered_by(position), rules.positive)
            without = rules.after("delete", position)
            if p <= q or without.bits <= rules.bits:
                rules = without
        yield rules


@dataclass(frozen=True)
class RuleSet:
    """Rules that tell the ``positive`` rows from the other ``rows`` still in play.

    ``hits`` counts the rules that cover each row, so that trying a change to one rule
    does not mean applying all the others again. ``changes`` is how they came about.
    """

    grower: RuleGrower
    rows: Mask
    positive: Mask
    hits: Integers
    bodies: tuple[Body, ...] = ()
    changes: tuple[tuple[str, int, Body], ...] = ()

    @cached_property
    def bits(self) -> float:
        """The description length: send the rules, and then their mistakes."""
        theory = sum(
            _rule_bits(len(body), self.grower.n_possible) for body in self.bodies
        )
        p, q = count(self.rows & (self.hits > 0), self.positive)
        return theory + exception_bits(p, q, *count(self.rows, self.positive))

    @property
    def remaining(self) -> Mask:
        """The rows in play that no rule covers."""
        return np.asarray(self.rows & (self.hits == 0))

    def split_remaining(
        self, prune_fraction: float, rng: np.random.Generator
    ) -> tuple[Mask, Mask]:
        """A growing set and a pruning set, each with its share of the positives."""
        remaining, pruning = self.remaining, np.zeros_like(self.rows)
        for side in self.positive, ~self.positive:
            members = np.flatnonzero(remaining & side)
            size = math.floor(len(members) * prune_fraction)
            pruning[rng.choice(members, size, replace=False)] = True
        return remaining & ~pruning, pruning

    def grow(self, rows: Mask, start: Body = ()) -> Body:
        """Add conditions to ``start`` by FOIL gain, for as long as one helps."""
        return self.grower.grow(rows, self.positive, unchecked_foil_gain, start)

    def prune(self, body: Body, rows: Mask, worth: Callable[[Any, Any], Any]) -> Body:
        """The shortest beginning of ``body`` that is worth the most on ``rows``.

        With no rows, that is all of it. Conditions that later ones imply are dropped.
        """
        if not body or not rows.any():
            return tidy(body)
        counts = []
        for condition in body:
            rows = rows & self._covers((condition,))
            counts.append(count(rows, self.positive))
        p, q = np.transpose(counts)
        return tidy(body[: worth(p, q).argmax() + 1])

    def after(self, action: str, position: int, body: Body = ()) -> Self:
        """The rules once one has been added, deleted, replaced or revised."""
        bodies, hits = list(self.bodies), self.hits
        if action != "add":
            hits = hits - self._covers(bodies.pop(position))
        if action != "delete":
            bodies.insert(position, body)
            hits = hits + self._covers(body)
        changes = (*self.changes, (action, position, body))
        return replace(self, bodies=tuple(bodies), hits=hits, changes=changes)

    def only_covered_by(self, position: int) -> Mask:
        """The rows in play that this rule covers, and no other does."""
        covered = self.rows & self._covers(self.bodies[position])
        return np.asarray(covered & (self.hits == 1))

    def _covers(self, body: Body) -> Mask:
        return satisfied(body, self.grower.matrix)


@dataclass(eq=False, repr=False)
class Ripper(CoveringLearner):
    """Cohen's (1995) repeated incremental pruning to produce error reduction.

    Classes are described from the rarest to the commonest, which is left to the default
    rule. ``first_class`` moves one class to the front, whatever its size.

    Each rule grows by FOIL gain, keeping at least ``min_covered`` positive rows, and is
    cut back on a random ``prune_fraction`` of the rows, held out for it. Rules are
    added until the description length is ``slack_bits`` above its lowest, and those
    that do not pay for themselves are deleted. Then, ``n_optimizations`` times, every
    rule has to beat a replacement and a revision, and covering resumes.

    One unlucky cut can trap this search, so each class gets ``n_init`` attempts, and
    the shortest description is kept. Cohen's algorithm makes one.

    The order of ``rules_`` matters, and a rule's counts are of the rows it decides.

    The time grows as the rows times the rules. More rows pay for more rules wherever
    boxes can only approximate a class. ``progress`` shows a bar for each class.

    >>> from mlsteps.games import TicTacToe
    >>> X, y = TicTacToe().endgames()
    >>> model = Ripper(first_class="yes", random_state=0).fit(X, y)
    >>> len(model.rules_), model.rules_[-1]
    (9, otherwise no (coverage 332/958, accuracy 332/332))
    """

    random_state: Seed = None
    _: KW_ONLY
    first_class: Any = None
    n_init: int = 3
    n_optimizations: int = 2
    prune_fraction: float = 1 / 3
    slack_bits: float = 64
    min_covered: int = 2
    progress: bool = False

    constraints: ClassVar[Constraints] = {
        "n_init": Integer(at_least=1),
        "n_optimizations": Integer(at_least=0),
        "prune_fraction": Number(at_least=0, below=1),
        "slack_bits": Number(at_least=0),
        "min_covered": Integer(at_least=1),
        "progress": BOOLEAN,
    }

    @one_fit_at_a_time
    def fit_steps(self, X: Table, y: ArrayLike) -> Iterator[CoveringStep]:
        """Yield a ``CoveringStep`` for each change in each class's best attempt.

        The model is fitted once the steps run out.
        """
        matrix, codes = self._start(X, y)
        grower = RuleGrower(matrix, self.schema_, self.min_covered)
        no_hits = np.zeros_like(codes)
        rng = np.random.default_rng(self.random_state)
        rules, undecided = [], np.ones(len(codes), dtype=bool)
        for code in self._class_order()[:-1]:
            empty = RuleSet(grower, undecided, codes == code, no_hits)
            best = self._best_attempt(empty, rng)
            yield from self._replay(empty, best, codes, code)
            for body in best.bodies:
                decided = undecided & satisfied(body, grower.matrix)
                counts = self._count(codes[decided])
                # Drop a rule whose class is not the majority of the rows it decides.
                if counts.any() and counts.argmax() == code:
                    rules.append(self._rule(body, code, counts))
                    undecided = undecided & ~decided
        self._finish(rules, self._count(codes[undecided]))

    def _best_attempt(self, empty: RuleSet, rng: np.random.Generator) -> RuleSet:
        """Of ``n_init`` attempts, the one that ends with the shortest description."""
        n, settings = self.n_optimizations, (self.prune_fraction, self.slack_bits)
        attempts = (ripper(empty, n, *settings, rng) for _ in range(self.n_init))
        total, passes = self.n_init * (1 + n), chain.from_iterable(attempts)
        results = list(counted(passes, self.progress, total=total, unit="pass"))
        last_passes = results[n :: 1 + n]  # Each attempt yields 1 + n passes.
        return min(last_passes, key=lambda rules: rules.bits)

    def _replay(
        self, rules: RuleSet, last: RuleSet, codes: Integers, code: int
    ) -> Iterator[CoveringStep]:
        """The steps that lead from ``rules`` to ``last``."""
        for action, position, body in last.changes:
            before, rules = rules, rules.after(action, position, body)
            holder = before if action == "delete" else rules
            covered = holder.only_covered_by(position)
            rule = self._rule(
                holder.bodies[position], code, self._count(codes[covered])
            )
            yield CoveringStep(
                action, position, rule, covered, rules.remaining, rules.bits
            )

    def _class_order(self) -> list[int]:
        order: list[int] = np.argsort(self._class_counts, kind="stable").tolist()
        if self.first_class is not None:
            labels = self.classes_.tolist()
            Choice(*labels).check("first_class", self.first_class)
            order.sort(key=lambda code: labels[code] != self.first_class)
        return order
