"""Agglomerative clustering: merge the two closest clusters, again and again."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.base import ClusterMixin

from mlsteps.arrays import Floats, Integers, Table
from mlsteps.base import Unsupervised, one_fit_at_a_time
from mlsteps.constraints import BOOLEAN, Choice, Constraints, Integer, Number
from mlsteps.parallel import counted

#: The distances between all pairs of this many rows take 800 MB.
MAX_ROWS = 10_000
_METRICS = {"euclidean": "euclidean", "manhattan": "cityblock"}


def ward(
    to_a: Floats, to_b: Floats, ab: float, a: float, b: float, n: Floats
) -> Floats:
    squared = ((n + a) * to_a**2 + (n + b) * to_b**2 - n * ab**2) / (n + a + b)
    return np.sqrt(np.maximum(squared, 0))


#: Every cluster's distance to the union of A and B, from its distances to each, the
#: distance between them, their sizes and its own (Lance and Williams, 1967).
LINKAGES: dict[str, Callable[[Floats, Floats, float, float, float, Floats], Floats]] = {
    "single": lambda to_a, to_b, *_: np.minimum(to_a, to_b),
    "complete": lambda to_a, to_b, *_: np.maximum(to_a, to_b),
    "average": lambda to_a, to_b, ab, a, b, n: (a * to_a + b * to_b) / (a + b),
    "ward": ward,
}


class Merge(NamedTuple):
    """Clusters ``first`` and ``second`` join at ``distance``, into ``size`` rows.

    The n rows are clusters 0 to n - 1, and each merge makes the next number. So an
    array of all the merges is what SciPy's ``dendrogram`` draws.

    >>> list(AgglomerativeClustering(linkage="single").fit_steps([[0], [5], [1]]))[1]
    Merge(first=1, second=3, distance=4.0, size=3)
    """

    first: int
    second: int
    distance: float
    size: int


def agglomerate(D: Floats, linkage: str) -> Iterator[Merge]:
    """Yield the merges, closest first, and use up the matrix of distances ``D``."""
    n = len(D)
    np.fill_diagonal(D, np.inf)
    numbers, sizes = list(range(n)), np.ones(n)
    # Remembering each cluster's nearest saves a search of all of D at every merge.
    nearest, gaps = D.argmin(axis=1), D.min(axis=1)
    for number in range(n, 2 * n - 1):
        a = int(gaps.argmin())
        a, b = sorted((a, int(nearest[a])))
        first, second = sorted((numbers[a], numbers[b]))
        yield Merge(first, second, float(D[a, b]), int(sizes[a] + sizes[b]))

        # The union takes a's place, and b's is emptied.
        to_union = LINKAGES[linkage](D[a], D[b], D[a, b], sizes[a], sizes[b], sizes)
        to_union[[a, b]] = np.inf
        D[a] = D[:, a] = to_union
        D[b] = D[:, b] = np.inf
        numbers[a], sizes[a] = number, sizes[a] + sizes[b]

        # The union is never nearer than both its parts, so other rows keep their best.
        nearest[nearest == b] = a
        nearest[b], gaps[b] = -1, np.inf
        for c in {a, *np.flatnonzero((nearest == a) & (to_union != gaps)).tolist()}:
            nearest[c] = D[c].argmin()
            gaps[c] = D[c, nearest[c]]


def cut(merges: list[Merge], n_rows: int) -> Integers:
    """Each row's cluster after these merges, numbered in the order of the rows."""
    top = np.arange(n_rows + len(merges))
    for number, merge in reversed(list(enumerate(merges, start=n_rows))):
        top[[merge.first, merge.second]] = top[number]
    return pd.factorize(top[:n_rows])[0]


@dataclass(eq=False, repr=False)
class AgglomerativeClustering(ClusterMixin, Unsupervised):
    """Start with a cluster for each row, and merge the closest two until one is left.

    ``children_`` holds the pair in each merge, and ``distances_`` how far apart they
    were. ``labels_`` numbers the ``n_clusters_`` clusters of the chosen moment by their
    first rows. Of equally close pairs, the one with the earliest row merges first. It
    keeps the distances between all pairs, and so takes at most 10,000 rows.

    :param n_clusters: How many clusters to label. None, if you give a threshold.
    :param metric: ``"euclidean"`` or ``"manhattan"``.
    :param linkage: The distance between two clusters. ``"single"``, ``"complete"`` and
        ``"average"`` are the least, the greatest and the mean over pairs of rows.
        ``"ward"`` is the root of twice the inertia that their merging would add.
    :param distance_threshold: Label the clusters that form below this distance.
    :param progress: Show a bar that counts the merges.

    >>> AgglomerativeClustering().fit([[0], [5], [1]]).labels_.tolist()
    [0, 1, 0]
    """

    n_clusters: int | None = 2
    _: KW_ONLY
    metric: str = "euclidean"
    linkage: str = "ward"
    distance_threshold: float | None = None
    progress: bool = False

    _learned = "labels_"
    constraints: ClassVar[Constraints] = {
        "n_clusters": Integer(at_least=1) | None,
        "metric": Choice(*_METRICS),
        "linkage": Choice(*LINKAGES),
        "distance_threshold": Number(at_least=0) | None,
        "progress": BOOLEAN,
    }

    def fit(self, X: Table, y: object = None) -> Self:
        """Run ``fit_steps`` to its end. ``y`` is ignored."""
        deque(self.fit_steps(X), maxlen=0)
        return self

    @one_fit_at_a_time
    def fit_steps(self, X: Table) -> Iterator[Merge]:
        """Yield every ``Merge``, down to a single cluster."""
        matrix = self.prepare(X, n_clusters=self.n_clusters or 1)
        if (self.n_clusters is None) == (self.distance_threshold is None):
            raise ValueError(
                "Give n_clusters, or else distance_threshold with n_clusters=None."
            )
        if self.linkage == "ward":
            Choice("euclidean").check("metric, with Ward's linkage,", self.metric)
        if (n := len(matrix)) > MAX_ROWS:
            raise ValueError(
                f"X has {n:,} rows, and the limit is {MAX_ROWS:,}, because every "
                "pair's distance is kept. Cluster a sample, or use KMeans."
            )
        D = cdist(matrix, matrix, _METRICS[self.metric])  # type: ignore[call-overload]
        merges, steps = [], agglomerate(D, self.linkage)
        for merge in counted(steps, self.progress, total=n - 1, unit="merge"):
            merges.append(merge)
            yield merge
        self.children_ = np.array([m[:2] for m in merges], dtype=np.intp).reshape(-1, 2)
        self.distances_ = np.array([merge.distance for merge in merges])
        below = np.count_nonzero(self.distances_ < (self.distance_threshold or 0))
        self.n_clusters_ = self.n_clusters or n - int(below)
        self.labels_ = cut(merges[: n - self.n_clusters_], n)
