"""DBSCAN: a cluster is whatever can be reached through dense neighborhoods."""

from collections import deque
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy.spatial import KDTree
from sklearn.base import ClusterMixin

from mlsteps.arrays import Floats, Integers, Mask, Table
from mlsteps.base import Unsupervised, one_fit_at_a_time
from mlsteps.constraints import BOOLEAN, Choice, Constraints, Integer, Number
from mlsteps.parallel import counted

NOISE = -1
_POWERS = {"euclidean": 2, "manhattan": 1}


class DBSCANStep(NamedTuple):
    """The core point ``row`` has brought its neighbors ``added`` into ``cluster``.

    A cluster's first step adds that core point too.

    >>> step = next(DBSCAN(eps=1, min_samples=3).fit_steps([[0], [1], [2], [9]]))
    >>> step.cluster, step.row, step.added.tolist()
    (0, 1, [0, 1, 2])
    """

    cluster: int
    row: int
    added: Integers


def dbscan(
    X: Floats, index: KDTree, eps: float, power: int, is_core: Mask
) -> Iterator[DBSCANStep]:
    """Grow a cluster from each core point that no cluster has reached."""
    is_free, cluster = np.ones(len(X), dtype=bool), 0
    for seed in np.flatnonzero(is_core).tolist():
        if not is_free[seed]:
            continue
        frontier = deque([seed])
        while frontier:
            row = frontier.popleft()
            # Each neighborhood is looked up when needed: together they can be huge.
            near = np.array(index.query_ball_point(X[row], eps, power), dtype=np.intp)
            added = np.sort(near[is_free[near]])
            is_free[added] = False
            # A border point joins the cluster, but only core points extend it.
            frontier.extend(added[is_core[added] & (added != row)].tolist())
            yield DBSCANStep(cluster, row, added)
        cluster += 1


@dataclass(eq=False, repr=False)
class DBSCAN(ClusterMixin, Unsupervised):
    """Join core points that lie within ``eps`` of each other, with their neighbors.

    ``labels_`` holds each row's cluster, or -1 for noise, and ``core_sample_indices_``
    the core points. A border point within reach of two clusters joins the one whose
    first core point comes first. Memory grows only with the number of rows.

    :param eps: The radius of a neighborhood, whose edge belongs to it.
    :param min_samples: The rows that a core point has in its neighborhood, itself
        included.
    :param metric: ``"euclidean"`` or ``"manhattan"``.
    :param progress: Show a bar that counts the core points.

    >>> DBSCAN(eps=1, min_samples=3).fit([[0], [1], [2], [9]]).labels_.tolist()
    [0, 0, 0, -1]
    """

    eps: float = 0.5
    _: KW_ONLY
    min_samples: int = 5
    metric: str = "euclidean"
    progress: bool = False

    _learned = "labels_"
    constraints: ClassVar[Constraints] = {
        "eps": Number(above=0),
        "min_samples": Integer(at_least=1),
        "metric": Choice(*_POWERS),
        "progress": BOOLEAN,
    }

    def fit(self, X: Table, y: object = None) -> Self:
        """Run ``fit_steps`` to its end. ``y`` is ignored."""
        deque(self.fit_steps(X), maxlen=0)
        return self

    @one_fit_at_a_time
    def fit_steps(self, X: Table) -> Iterator[DBSCANStep]:
        """Yield a ``DBSCANStep`` for each core point."""
        matrix = self.prepare(X)
        index, power = KDTree(matrix), _POWERS[self.metric]
        sizes = index.query_ball_point(matrix, self.eps, power, return_length=True)
        is_core = np.asarray(sizes) >= self.min_samples
        labels = np.full(len(matrix), NOISE)
        steps = dbscan(matrix, index, self.eps, power, is_core)
        for step in counted(steps, self.progress, total=is_core.sum(), unit="point"):
            labels[step.added] = step.cluster
            yield step
        self.core_sample_indices_, self.labels_ = np.flatnonzero(is_core), labels
