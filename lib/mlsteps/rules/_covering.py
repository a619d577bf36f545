"""Growing one rule, which is the inner step of sequential covering.

PRISM and RIPPER grow a rule in the same way, and differ in how they score a condition.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Integers, Mask, Table
from mlsteps.rules._candidates import Levels, Thresholds
from mlsteps.rules._learner import RuleLearner
from mlsteps.rules._rule import Body, Condition, Rule, satisfied
from mlsteps.tables import Schema

#: Scores conditions from the p positive and q negative rows that they cover, and the P
#: and Q that the rule covered before. Only a score above 0 is taken.
Measure: TypeAlias = Callable[[Integers, Integers, int, int], Floats]

# Scores that differ by no more than rounding are tied.
_TIE = 1e-12


class CoveringStep(NamedTuple):
    """One change to the rules of a class, as ``fit_steps`` yields it.

    The ``action`` is ``"add"`` or, for RIPPER, also ``"replace"``, ``"revise"`` or
    ``"delete"``. It concerns ``rule``, at ``position`` among the rules of its class.
    Two masks over the training rows follow: those that only this rule of the class has
    ``covered``, which its counts refer to, and those ``remaining`` to be covered after
    the change. ``bits`` is RIPPER's description length at that point.

    >>> from mlsteps import datasets, rules
    >>> step = next(rules.Prism().fit_steps(*datasets.load("weather_nominal")))
    >>> step.action, step.rule.conditions, int(step.remaining.sum())
    ('add', (outlook = sunny, humidity = high), 11)
    """

    action: str
    position: int
    rule: Rule
    covered: Mask
    remaining: Mask
    bits: float | None = None


class CoveringLearner(RuleLearner):
    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Learn the rules, and keep them as ``rules_``."""
        deque(self.fit_steps(X, y), maxlen=0)
        return self

    def fit_steps(self, X: Table, y: ArrayLike) -> Iterator[CoveringStep]:
        raise NotImplementedError


class RuleGrower:
    """Grows rules on one table. A condition must keep ``min_covered`` positive rows.

    Among equal scores the condition that covers more positive rows wins, then the
    earlier column, and then the earlier level, or ``<=`` before ``>``.
    """

    def __init__(self, matrix: Floats, schema: Schema, min_covered: int = 1) -> None:
        self.matrix, self.min_covered = np.asfortranarray(matrix), min_covered
        ordered = np.array([c.is_numeric or c.ordered for c in schema.columns])
        self._searches: list[Levels | Thresholds] = []
        if not ordered.all():
            self._searches.append(Levels(self.matrix, schema, np.flatnonzero(~ordered)))
        if ordered.any():
            self._searches.append(
                Thresholds(self.matrix, schema, np.flatnonzero(ordered))
            )
        #: How many different conditions the training rows allow.
        self.n_possible = sum(search.n_possible for search in self._searches)

    def grow(
        self, rows: Mask, positive: Mask, measure: Measure, body: Body = ()
    ) -> Body:
        """Add the best condition, until no negative is covered or none helps."""
        covered = rows & satisfied(body, self.matrix)
        while best := self._best_condition(covered, positive, measure, body):
            body += (best,)
            covered &= best.holds(self.matrix[:, best.feature])
        return body

    def _best_condition(
        self, covered: Mask, positive: Mask, measure: Measure, body: Body
    ) -> Condition | None:
        """None if the rule covers one class alone, or no condition scores above 0."""
        P, Q = count(covered, positive)
        if P == 0 or Q == 0:
            return None

        def score(p: Integers, q: Integers) -> Floats:
            return measure(p, q, P, Q) * (p >= self.min_covered)

        # A search counts the p positives and q negatives that each of its conditions
        # would keep, on levels or at thresholds, and scores them. It offers its best.
        by_class, offers = np.array([covered & positive, covered & ~positive]), []
        for search in self._searches:
            for scores, p, condition in search.candidates(by_class, score, body):
                if scores.max(initial=0) > _TIE * P:
                    best = _first_best(scores, p)
                    offers.append((condition(best), scores[best], p[best]))
        if not offers:
            return None
        offers.sort(key=lambda offer: offer[0].feature)
        scores, p = (np.array([offer[i] for offer in offers]) for i in (1, 2))
        return offers[_first_best(scores, p)][0]


def _first_best(scores: Floats, p: Integers) -> int:
    """The highest score and, among equals, the most positive rows."""
    return int(np.where(scores >= scores.max() * (1 - _TIE), p, -1).argmax())


def count(rows: Mask, positive: Mask) -> tuple[int, int]:
    """How many of the given rows are positive, and how many negative."""
    p = int(np.count_nonzero(rows & positive))
    return p, int(np.count_nonzero(rows)) - p
