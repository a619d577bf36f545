"""What the rule learners share: they end with a list of rules, and predict by it."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Integers, Table
from mlsteps.base import Classifier
from mlsteps.rules._rule import Body, Rule, RuleList, first_match, make_rule


class RuleLearner(Classifier):
    takes_raw_tables = True
    _learned = "rules_"
    rules_: RuleList

    def apply(self, X: Table) -> Integers:
        """The position in ``rules_`` of the rule that decides each row."""
        matrix = self.encode(X)
        return first_match([rule.conditions for rule in self.rules_], matrix)

    def explain(self, X: Table) -> "pd.Series[Any]":
        """The ``Rule`` that decides each row, under the row's own index."""
        deciding = [self.rules_[position] for position in self.apply(X)]
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.Series(deciding, index=index, name="rule")

    def predict_proba(self, X: Table) -> Floats:
        """The class shares of the deciding rule's training rows.

        A default rule that no training row reached has the shares of the whole table.
        """
        positions = self.apply(X)
        counts = np.array([rule.counts for rule in self.rules_], dtype=np.float64)
        counts[counts.sum(axis=1) == 0] = self._class_counts
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))[positions]

    def _start(self, X: Table, y: ArrayLike) -> tuple[Floats, Integers]:
        matrix, codes = self.prepare(X, y)
        self._class_counts = np.bincount(codes)
        return matrix, codes

    def _count(self, codes: Integers) -> Integers:
        return np.bincount(codes, minlength=len(self.classes_))

    def _rule(self, body: Body, code: int, counts: Integers) -> Rule:
        n_rows = int(self._class_counts.sum())
        return make_rule(body, code, counts, self.classes_, n_rows)

    def _finish(self, rules: list[Rule], uncovered: Integers) -> None:
        """End the list with a default for the rows left, whose counts are given."""
        code = (uncovered if uncovered.any() else self._class_counts).argmax()
        default = self._rule((), int(code), uncovered)
        self.rules_ = RuleList((*rules, default), self.schema_, self.classes_)

    def __str__(self) -> str:
        return str(self.rules_) if hasattr(self, "rules_") else repr(self)
