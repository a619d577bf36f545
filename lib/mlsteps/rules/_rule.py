"""A condition, a rule, and a list of rules in which the first that matches decides."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mlsteps.arrays import Floats, Integers, Labels, Mask, Table
from mlsteps.tables import Column, Schema, encode_by_name, require_encoded


@dataclass(frozen=True, repr=False)
class Condition:
    """A test on column number ``feature`` of an encoded table. It prints as ``text``.

    The ``relation`` is ``"<="`` or ``">"`` with a ``threshold``, ``"in"`` with the
    level ``codes`` that pass, or ``"missing"``. A missing cell passes only the last.

    >>> mild = Condition("temperature <= 75", 0, "<=", threshold=75)
    >>> mild, mild.holds(np.array([70, 80, np.nan])).tolist()
    (temperature <= 75, [True, False, False])
    """

    text: str
    feature: int
    relation: str
    threshold: float = 0.0
    codes: tuple[int, ...] = ()

    def holds(self, cells: Floats) -> Mask:
        """Whether each encoded cell of the column passes."""
        if self.relation == "<=":
            return cells <= self.threshold
        if self.relation == ">":
            return cells > self.threshold
        if self.relation == "missing":
            return np.isnan(cells)
        if len(self.codes) == 1:  # Far quicker than isin, and by far the commonest.
            return np.asarray(cells == self.codes[0])
        return np.isin(cells, self.codes)

    def __repr__(self) -> str:
        return self.text


#: The "if" part of a rule. Every row satisfies the empty one.
Body: TypeAlias = tuple[Condition, ...]


def satisfied(body: Body, matrix: Floats) -> Mask:
    passes = np.ones(len(matrix), dtype=bool)
    for condition in body:
        passes &= condition.holds(matrix[:, condition.feature])
    return passes


def tidy(body: Body) -> Body:
    """Drop each condition that a later one implies, as x <= 3 implies x <= 5."""
    return tuple(
        condition
        for i, condition in enumerate(body)
        if not any(_implies(later, condition) for later in body[i + 1 :])
    )


def _implies(a: Condition, b: Condition) -> bool:
    if (a.feature, a.relation) != (b.feature, b.relation):
        return False
    if a.relation == "in":
        return set(a.codes) <= set(b.codes)
    if a.relation == "<=":
        return a.threshold <= b.threshold
    return a.threshold >= b.threshold


def level_test(feature: int, column: Column, code: int) -> Condition:
    level = (column.levels or ())[code]
    return Condition(f"{column.name} = {level}", feature, "in", codes=(code,))


def threshold_test(
    feature: int, column: Column, relation: str, low: float, high: float
) -> Condition:
    """A test that tells the encoded value ``low`` from the next one seen, ``high``."""
    if column.timeline:
        threshold, limit = column.timeline.cut(low, high)
    elif column.levels is None:
        threshold = _between(float(low), float(high))
        limit = repr(threshold).removesuffix(".0")
    else:
        threshold, limit = float(low), column.levels[math.floor(low)]
    return Condition(f"{column.name} {relation} {limit}", feature, relation, threshold)


def _between(low: float, high: float) -> float:
    """The midpoint, rounded while it stays central, so that a rule is as it prints."""
    middle = low / 2 + high / 2  # Their sum could overflow.
    leeway = high / 20 - low / 20
    for digits in range(1, 18):
        short = float(f"{middle:.{digits}g}")
        if abs(short - middle) <= leeway and low <= short < high:
            return short
    return low


@dataclass(frozen=True, repr=False)
class Rule:
    """If all the ``conditions`` hold, then ``prediction``.

    Of ``n_rows`` training rows the rule was credited with ``counts``, by class, and
    was right about ``n_correct``. A rule without conditions is a default rule.

    >>> sunny = Condition("outlook = sunny", 0, "in", codes=(2,))
    >>> rule = Rule((sunny,), "no", counts=(3, 2), n_correct=3, n_rows=14)
    >>> rule
    if outlook = sunny then no (coverage 5/14, accuracy 3/5)
    >>> rule.accuracy
    0.6
    """

    conditions: tuple[Condition, ...]
    prediction: Any
    counts: tuple[float, ...]
    n_correct: float
    n_rows: float

    @property
    def n_covered(self) -> float:
        """The number of training rows that the rule was credited with."""
        return sum(self.counts)

    @property
    def coverage(self) -> float:
        """Their share of all the training rows."""
        return self.n_covered / self.n_rows

    @property
    def accuracy(self) -> float:
        """The share of them that it gets right; NaN if there are none."""
        return self.n_correct / self.n_covered if self.n_covered else math.nan

    def covers(self, matrix: Floats) -> Mask:
        """Whether each encoded row satisfies every condition."""
        require_encoded(matrix)
        return satisfied(self.conditions, matrix)

    def __repr__(self) -> str:
        start = f"if {_joined(self)} then" if self.conditions else "otherwise"
        right, covered, rows = (
            f"{round(count, 2):.15g}"
            for count in (self.n_correct, self.n_covered, self.n_rows)
        )
        accuracy = f", accuracy {right}/{covered}" if self.n_covered else ""
        return f"{start} {self.prediction} (coverage {covered}/{rows}{accuracy})"


@dataclass(frozen=True, eq=False, repr=False)
class RuleList:
    """Rules in order, of which the last is the default. Index it, or loop over it.

    A row is decided by the first rule that covers it. A missing cell, or a level that
    training never saw, fails every test of its value.

    >>> from mlsteps import datasets, rules
    >>> X, y = datasets.load("contact_lenses")
    >>> found = rules.OneR().fit(X, y).rules_
    >>> len(found), found.apply(X[:2]).tolist(), found.predict(X[:2]).tolist()
    (3, [1, 0], ['none', 'soft'])
    """

    rules: tuple[Rule, ...]
    schema: Schema
    classes: Labels

    def apply(self, X: Table) -> Integers:
        """The position of the rule that decides each row of a table."""
        bodies = [rule.conditions for rule in self]
        return first_match(bodies, encode_by_name(self.schema, X))

    def predict(self, X: Table) -> Labels:
        """The class of each row of a table with the training columns."""
        predictions = [rule.prediction for rule in self]
        return np.array(predictions, dtype=self.classes.dtype)[self.apply(X)]

    def to_frame(self) -> pd.DataFrame:
        """One row for each rule, indexed by position."""
        rows = [(_joined(r) or "otherwise", r.prediction, r.n_covered) for r in self]
        table = pd.DataFrame(rows, columns=["if", "then", "rows"]).rename_axis("rule")
        table["coverage"] = [rule.coverage for rule in self]
        table["accuracy"] = [rule.accuracy for rule in self]
        return table

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    def __getitem__(self, position: int) -> Rule:
        return self.rules[position]

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))


def first_match(bodies: list[Body], matrix: Floats) -> Integers:
    """For each row, the position of the first body that it satisfies, or else -1."""
    first = np.full(len(matrix), -1, dtype=np.intp)
    for position in reversed(range(len(bodies))):
        first[satisfied(bodies[position], matrix)] = position
    return first


def make_rule(
    body: Body, code: int, counts: Any, classes: Labels, n_rows: float
) -> Rule:
    """The rule for class number ``code``, with plain Python numbers and labels."""
    listed = tuple(counts.tolist())
    return Rule(body, classes.item(code), listed, listed[code], n_rows)


def _joined(rule: Rule) -> str:
    return " and ".join(condition.text for condition in rule.conditions)
