"""Random forests: bagged trees whose nodes each see only a few of the columns."""

from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from mlsteps import trees
from mlsteps.arrays import Floats, Integers, Table
from mlsteps.constraints import Choice, Constraints, Integer
from mlsteps.ensembles._bagging import (
    Averaging,
    AveragingClassifier,
    AveragingRegressor,
    MemberFitter,
)
from mlsteps.ensembles._histogram import presorted_or_binned
from mlsteps.ensembles._recoding import recoded_schema
from mlsteps.tables import Schema


def grow_member(
    grower: trees.Grower, table: trees.Sample, rows: Integers, seeds: list[int]
) -> trees.Tree:
    """Grow a tree on the bootstrap sample ``rows``, drawing columns by its own seed."""
    if seeds:
        splitter = replace(grower.splitter, random_state=seeds[0])
        grower = replace(grower, splitter=splitter)
    # A row that is drawn twice weighs 2, so one sorted table serves every tree.
    weights = np.bincount(rows, minlength=len(table.rows)).astype(np.float64)
    return grower.grow(table.with_weights(weights))[0]


@dataclass(eq=False, repr=False)
class Forest(Averaging):
    n_estimators: int = 100
    _: KW_ONLY
    max_features: float | str | None = None
    max_depth: int | None = None
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    max_bins: int | None = None

    constraints: ClassVar[Constraints] = {
        **Averaging.constraints,
        **trees.GROWTH_CONSTRAINTS,
        "max_bins": Integer(at_least=2) | None,
    }

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the gain of all the splits, weighted by their rows."""
        check_is_fitted(self)
        return trees.feature_importances(self.estimators_)

    def _read_schema(self, table: Table) -> Schema:
        return recoded_schema(table)

    def _inputs(self, X: Table, matrix: Floats) -> Floats:
        return np.ascontiguousarray(matrix)

    def _member_fitter(self, inputs: Any, table: trees.Sample) -> MemberFitter:
        splitter = trees.Splitter(
            self.schema_, self.min_samples_leaf, self.max_features
        )
        grower = trees.Grower(splitter, self.max_depth, self.max_leaf_nodes)
        table = presorted_or_binned(table, splitter, self.max_bins)
        # Trees that see every column draw nothing: that is plain bagging.
        return partial(grow_member, grower, table), int(self.max_features is not None)

    def _answers(self, member: trees.Tree, inputs: Floats) -> Floats:
        return member.values(inputs)


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(Forest, AveragingClassifier):
    """Bagged trees, made to differ by a fresh draw of ``max_features`` at each node.

    ``max_bins``, missing cells and rare levels are as in ``GradientBoostingRegressor``.
    Other parameters are those of ``DecisionTreeClassifier`` and ``BaggingClassifier``,
    but for the gain ratio. ``min_samples_leaf`` counts a row once, however often it was
    drawn. ``estimators_`` holds a ``trees.Tree`` for each member.

    >>> from mlsteps import datasets
    >>> forest = RandomForestClassifier(20, oob_score=True, random_state=0)
    >>> forest.fit(*datasets.load("penguins")).oob_score_ > 0.95
    True
    """

    criterion: str = "gini"
    max_features: float | str | None = "sqrt"

    constraints: ClassVar[Constraints] = {
        **Forest.constraints,
        "criterion": Choice("gini", "entropy", "error"),
    }


class RandomForestRegressor(Forest, AveragingRegressor):
    """A random forest of regression trees. See ``RandomForestClassifier``.

    As in scikit-learn, a node sees every column unless you set ``max_features``.

    >>> from mlsteps import datasets
    >>> forest = RandomForestRegressor(10, max_features=0.5, random_state=0)
    >>> X, y = datasets.load("auto_mpg")
    >>> forest.fit(X, y).score(X, y) > 0.9
    True
    """
