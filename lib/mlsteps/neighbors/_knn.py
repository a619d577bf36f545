"""k-nearest neighbors: find the closest training rows, then vote or average.

The vote is counted in ``predict_proba``. The ``predict`` that all classifiers inherit
takes the arg max of it.
"""

import math
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from mlsteps.arrays import Floats, Integers, Table
from mlsteps.base import Classifier, Learner, Regressor, with_exact_ties
from mlsteps.constraints import Choice, Constraints, Integer, Number
from mlsteps.neighbors._search import Search

_POWERS = {"manhattan": 1, "euclidean": 2, "chebyshev": math.inf}


@dataclass(eq=False, repr=False)
class _KNeighbors(Learner):
    """What the classifier and the regressor share: who is asked, with what weight."""

    n_neighbors: int = 5
    _: KW_ONLY
    weights: str = "uniform"
    p: float = 2
    metric: str = "minkowski"

    constraints: ClassVar[Constraints] = {
        "n_neighbors": Integer(at_least=1),
        "weights": Choice("uniform", "distance"),
        "p": Number(at_least=1) | math.inf,
        "metric": Choice("minkowski", *_POWERS),
    }

    @overload
    def kneighbors(
        self,
        X: Table | None = None,
        n_neighbors: int | None = None,
        return_distance: Literal[True] = True,
    ) -> tuple[Floats, Integers]: ...

    @overload
    def kneighbors(
        self,
        X: Table | None = None,
        n_neighbors: int | None = None,
        *,
        return_distance: Literal[False],
    ) -> Integers: ...

    def kneighbors(
        self,
        X: Table | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> tuple[Floats, Integers] | Integers:
        """The distances and the positions of each query's neighbors, nearest first.

        Both have shape (queries, k). Without ``X``, the queries are the training rows,
        and none counts as its own neighbor.

        >>> model = KNeighborsRegressor(2).fit([[0], [3], [10]], [1, 2, 3])
        >>> model.kneighbors([[4]])
        (array([[1., 4.]]), array([[1, 0]]))
        """
        check_is_fitted(self)
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        if X is None:
            _require_neighbors(k, len(self._search.points) - 1)
            distances, rows = self._search.nearest_others(k)
        else:
            _require_neighbors(k, len(self._search.points))
            distances, rows = self._search.nearest(self.encode(X), k)
        return (distances, rows) if return_distance else rows

    def _learn_schema(self, X: Table, table: Table) -> Floats:
        # Checked first, since a model with a schema counts as fitted.
        _require_neighbors(self.n_neighbors, np.shape(table)[0])
        return super()._learn_schema(X, table)

    def _remember(self, points: Floats) -> None:
        self._search = Search(points, _POWERS.get(self.metric, self.p))

    def _weights(self, distances: Floats) -> Floats:
        """The weight w of each neighbor: 1, or in proportion to 1 / distance."""
        w = np.ones_like(distances)
        if self.weights == "distance":
            # 1 / distance, times the nearest distance. That cannot overflow, and it
            # leaves all the weight with the exact matches when there are any.
            np.divide(distances[:, :1], distances, out=w, where=distances > 0)
        return w


class KNeighborsClassifier(_KNeighbors, Classifier):
    r"""Let the k training rows nearest to a query vote on its class.

    .. math::

        \hat{y} = \arg\max_c \sum_{i \in N_k(\mathbf{x})} w_i \, \mathbb{1}[y_i = c]

    where :math:`N_k(\mathbf{x})` holds the k rows with the smallest distance
    :math:`(\sum_j |x_j - x_{ij}|^p)^{1/p}`. Columns must be numeric and complete. They
    are used in the units given, so scale them first.

    **Ties.** Of two rows at the same distance, the earlier in the training data is
    nearer. Of two classes with the same vote, the one that sorts first wins. Distances
    are compared as computed in float64 from the differences of the coordinates, so a
    query's answer does not depend on which other queries come with it.

    :param n_neighbors: k, from 1 to the number of training rows.
    :param weights: ``"uniform"`` for :math:`w_i = 1`, or ``"distance"`` for the inverse
        of the distance. Then, if any neighbors are at distance 0, only those vote.
    :param p: the power in the distance, from 1 to ``math.inf``.
    :param metric: ``"minkowski"`` uses ``p``. ``"manhattan"``, ``"euclidean"`` and
        ``"chebyshev"`` replace it with 1, 2 and infinity.

    >>> X, y = [[0], [1], [2], [9]], ["a", "a", "b", "b"]
    >>> KNeighborsClassifier(3).fit(X, y).predict([[1.9]]).tolist()
    ['a']
    >>> KNeighborsClassifier(3, weights="distance").fit(X, y).predict([[1.9]]).tolist()
    ['b']
    """

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Keep a copy of the examples."""
        points, self._codes = self.prepare(X, y)
        self._remember(points)
        return self

    def predict_proba(self, X: Table) -> Floats:
        """Each class's share of the vote, of shape (queries, classes)."""
        distances, neighbors = self.kneighbors(X)  # A row for each query, k columns.
        w, y = self._weights(distances), self._codes[neighbors]
        queries = np.arange(len(neighbors))
        votes = np.zeros((len(queries), len(self.classes_)))
        for i in range(self.n_neighbors):
            # The ith neighbor of every query adds its weight to its own class.
            votes[queries, y[:, i]] += w[:, i]
        return with_exact_ties(votes / votes.sum(axis=1, keepdims=True))


class KNeighborsRegressor(_KNeighbors, Regressor):
    r"""Average the targets of the k training rows nearest to a query.

    .. math::

        \hat{y} = \sum_{i \in N_k(\mathbf{x})} w_i y_i \Big/
                  \sum_{i \in N_k(\mathbf{x})} w_i

    The parameters and the rule for equal distances are those of
    :class:`KNeighborsClassifier`. The target is one column of numbers.

    >>> KNeighborsRegressor(2).fit([[0], [1], [9]], [10, 20, 90]).predict([[0.2]])
    array([15.])
    """

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Keep a copy of the examples."""
        points, self._targets = self.prepare(X, y)
        self._remember(points)
        return self

    def predict(self, X: Table) -> Floats:
        """The weighted mean of the neighbors' targets, one for each query."""
        distances, neighbors = self.kneighbors(X)
        w, y = self._weights(distances), self._targets[neighbors]
        return np.asarray((w * y).sum(axis=1) / w.sum(axis=1))


def _require_neighbors(k: int, available: int) -> None:
    _KNeighbors.constraints["n_neighbors"].check("n_neighbors", k)
    if k > available:
        raise ValueError(
            f"n_neighbors is {k}, but there are too few rows to choose from "
            f"(n_samples={available}). Lower n_neighbors, or train on more rows."
        )
