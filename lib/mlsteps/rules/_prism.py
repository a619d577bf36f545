"""PRISM: cover each class with rules that make no mistakes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Integers, Mask, Table
from mlsteps.base import one_fit_at_a_time
from mlsteps.constraints import BOOLEAN, Constraints
from mlsteps.parallel import counted
from mlsteps.rules._covering import CoveringLearner, CoveringStep, RuleGrower
from mlsteps.rules._rule import Body, satisfied, tidy


def prism(grower: RuleGrower, positive: Mask) -> Iterator[tuple[Body, Mask, Mask]]:
    """Yield each rule for one class, the rows that it takes, and those that remain."""
    remaining = np.ones(len(positive), dtype=bool)
    while (positive & remaining).any():
        # Add the most accurate condition, until the rule covers no negative row.
        body = tidy(grower.grow(remaining, positive, _accuracy))
        if not body:  # No condition tells the remaining rows apart.
            return
        covered = remaining & satisfied(body, grower.matrix)
        remaining &= ~covered
        yield body, covered, remaining.copy()


def _accuracy(p: Integers, q: Integers, _P: int, _Q: int) -> Floats:
    """Of a rule that covers p positive and q negative rows."""
    return np.asarray(p / np.maximum(p + q, 1))


@dataclass(eq=False, repr=False, kw_only=True)
class Prism(CoveringLearner):
    """Cendrowska's (1987) sequential covering, extended to numbers and missing cells.

    A rule gains the most accurate condition until it covers one class alone. Its rows
    are set aside, and the next rule starts. Nothing is pruned, so noise is memorized.
    Ties go to the condition that covers more rows, and then to the earlier column.

    On numbers it finds thin slices, and its time can grow as the square of the rows.
    ``progress`` shows a bar that counts the rules.

    Every class starts again from all the rows. So each rule can be read alone, and its
    counts are of all the rows that it covers. Where rows of different classes cannot
    be told apart, only the majority's rule is kept, behind the flawless ones.

    >>> from mlsteps import datasets
    >>> model = Prism().fit(*datasets.load("weather_nominal"))
    >>> model.rules_[0]
    if outlook = sunny and humidity = high then no (coverage 3/14, accuracy 3/3)
    """

    progress: bool = False

    constraints: ClassVar[Constraints] = {"progress": BOOLEAN}

    @one_fit_at_a_time
    def fit_steps(self, X: Table, y: ArrayLike) -> Iterator[CoveringStep]:
        """Yield a ``CoveringStep`` for each rule. The model is fitted when they end.

        A rule that is not the majority's has its step too, but is left out of the list.
        """
        matrix, codes = self._start(X, y)
        grower, rules = RuleGrower(matrix, self.schema_), []
        uncovered = np.ones(len(codes), dtype=bool)
        for code in range(len(self.classes_)):
            found = counted(prism(grower, codes == code), self.progress, unit="rule")
            for position, (body, covered, remaining) in enumerate(found):
                rule = self._rule(body, code, self._count(codes[covered]))
                yield CoveringStep("add", position, rule, covered, remaining)
                matches = satisfied(body, grower.matrix)
                if (counts := self._count(codes[matches])).argmax() == code:
                    rules.append(self._rule(body, code, counts))
                    uncovered &= ~matches
        rules.sort(key=lambda rule: -rule.accuracy)
        self._finish(rules, self._count(codes[uncovered]))
