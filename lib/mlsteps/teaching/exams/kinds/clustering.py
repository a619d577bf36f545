"""Problems on a round of k-means and on a dendrogram."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import dist
from statistics import mean, pvariance
from typing import NamedTuple

from mlsteps.teaching.exams._writing import table, vector
from mlsteps.teaching.exams.problem import (
    Kind,
    NumericPart,
    Part,
    Problem,
    StableRandom,
    only_best,
)

_Point = tuple[int, int]


def _points(rng: StableRandom, names: str) -> dict[str, _Point]:
    return {name: (rng.between(0, 9), rng.between(0, 9)) for name in names}


def _manhattan(first: _Point, second: _Point) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


class _Assignment(NamedTuple):
    #: A row for each of the two centers, and a column for each example.
    squares: list[list[int]]
    labels: list[int]
    inertia: int


def _assign(points: Sequence[_Point], centers: Sequence[_Point]) -> _Assignment | None:
    """``None`` if a point is equally near to both centers."""
    squares = [[(x - a) ** 2 + (y - b) ** 2 for x, y in points] for a, b in centers]
    pairs = list(zip(*squares, strict=True))
    if any(first == second for first, second in pairs):
        return None
    labels = [int(second < first) for first, second in pairs]
    return _Assignment(squares, labels, sum(map(min, pairs)))


def k_means(rng: StableRandom) -> Problem | None:
    names = "ABCDEF"
    points = list(_points(rng, names).values())
    start = rng.several(points, 2)
    first = _assign(points, start)
    if len(set(points)) < 6 or first is None or not 2 <= sum(first.labels) <= 4:
        return None
    groups = [[i for i, z in enumerate(first.labels) if z == c] for c in range(2)]
    centers, updates = [], []
    for c, group in enumerate(groups):
        x, y = (sum(points[i][j] for i in group) for j in range(2))
        if x % len(group) or y % len(group):
            return None
        centers.append((x // len(group), y // len(group)))
        updates.append(
            f"The examples of center {c + 1} add up to ${vector([x, y])}$, and there "
            f"are {len(group)}, so it moves to ${vector(centers[c])}$."
        )
    second = _assign(points, centers)
    # The problem is worth setting when the round changes the clusters.
    if second is None or second.labels == first.labels:
        return None
    movers = [n for i, n in enumerate(names) if first.labels[i] != second.labels[i]]
    unassigned = sum(second.squares[z][i] for i, z in enumerate(first.labels))
    nearest = [centers[z] for z in second.labels]
    clusters = [
        [p for p, z in zip(points, second.labels, strict=True) if z == c]
        for c in range(2)
    ]
    header = ["example", *names]

    def working(step: _Assignment, around: Sequence[_Point]) -> str:
        rows = [[f"to ${vector(around[c])}$", *step.squares[c]] for c in range(2)]
        least = [step.squares[z][i] for i, z in enumerate(step.labels)]
        return (
            "The squared distances are:"
            + table(header, [*rows, ["center", *(z + 1 for z in step.labels)]])
            + f"The inertia is ${' + '.join(map(str, least))} = {step.inertia}$."
        )

    return Problem(
        f"Run k-means on these six examples. Center 1 starts at ${vector(start[0])}$, "
        f"and center 2 at ${vector(start[1])}$. The inertia is the sum of the squared "
        "distances from the examples to their centers."
        + table(header, [[f"$x_{j + 1}$", *(p[j] for p in points)] for j in range(2)]),
        [
            Part(
                2,
                "Assign each example to a center, and find the inertia.",
                working(first, start),
            ),
            Part(2, "Update the centers.", " ".join(updates)),
            Part(
                3,
                "Assign the examples again, and find the inertia. Which examples, if "
                "any, change cluster, and what does that say about convergence?",
                f"{working(second, centers)} It has **not converged**, because "
                f"{_listed(movers)} changed cluster.",
            ),
        ],
        given={"X": points, "start": start},
        found={
            "labels": [first.labels, second.labels],
            "centers": centers,
            "inertias": [first.inertia, second.inertia],
        },
        numeric=NumericPart(
            "Assign the examples, update the centers once, and assign the examples "
            "again. What is the inertia now?",
            second.inertia,
            places=0,
            steps=[0, 1, 2],
            slips=[
                first.inertia,
                unassigned,
                # A second update, the mean, and distances that are not squared.
                sum(
                    len(c) * pvariance(v)
                    for c in clusters
                    for v in zip(*c, strict=True)
                ),
                second.inertia / 6,
                sum(map(dist, points, nearest)),
                sum(map(_manhattan, points, nearest)),
            ],
            essence=(frozenset(points), frozenset(start)),
        ),
    )


class _Merge(NamedTuple):
    #: A cluster is written as the letters of its examples.
    first: str
    second: str
    height: int

    @property
    def cluster(self) -> str:
        return "".join(sorted(self.first + self.second))


_Distances = dict[str, dict[str, int]]
_Linkage = Callable[[Iterable[int]], int]


def _between(distances: _Distances, first: str, second: str) -> list[int]:
    return [distances[a][b] for a in first for b in second]


def _agglomerate(distances: _Distances, linkage: _Linkage) -> list[_Merge] | None:
    """``None`` if two pairs of clusters are ever equally close."""
    clusters, merges = list(distances), []
    while len(clusters) > 1:
        candidates = [
            _Merge(*pair, linkage(_between(distances, *pair)))
            for pair in combinations(clusters, 2)
        ]
        if (best := only_best([-merge.height for merge in candidates])) is None:
            return None
        merges.append(merge := candidates[best])
        clusters = sorted({*clusters, merge.cluster} - {merge.first, merge.second})
    return merges


def _merge_table(distances: _Distances, merges: list[_Merge]) -> str:
    rows = [
        [f"{a} and {b}", ", ".join(map(str, _between(distances, a, b))), height]
        for a, b, height in merges
    ]
    return table(["merge", "distances between them", "height"], rows)


def _drawing(merges: list[_Merge]) -> str:
    """The dendrogram on its side, to scale, as a block of text."""
    order = [merges[-1].cluster]
    for merge in reversed(merges):
        place = order.index(merge.cluster)
        order[place : place + 1] = merge.first, merge.second
    tips = {name: (2 * place, 0) for place, name in enumerate(order)}
    lines = [[" "] * (2 * merges[-1].height + 1) for _ in range(2 * len(order) - 1)]
    labels = {row: name for name, (row, _) in tips.items()}
    for merge in merges:
        (top, _), (bottom, _) = branches = tips[merge.first], tips[merge.second]
        end = 2 * merge.height
        for row in range(top, bottom):
            lines[row][end] = "|"
        for row, begin in branches:
            lines[row][begin : end + 1] = "-" * (end - begin) + "+"
        tips[merge.cluster] = ((top + bottom) // 2, end + 1)
    text = [f"{labels.get(row, ' ')} {''.join(line)}" for row, line in enumerate(lines)]
    text.append("  " + "".join(f"{h:<4}" for h in range(0, merges[-1].height + 2, 2)))
    return "\n\n" + "\n".join(f"    {line}".rstrip() for line in text) + "\n\n"


def dendrogram(rng: StableRandom) -> Problem | None:
    names = "ABCDE"
    points = _points(rng, names)
    # Manhattan distances are whole numbers, and obey the triangle inequality.
    distances = {a: {b: _manhattan(points[a], points[b]) for b in names} for a in names}
    single, complete = _agglomerate(distances, min), _agglomerate(distances, max)
    if single is None or complete is None or single[0].height == 0:
        return None
    # The problem is worth setting when the linkages disagree on the two clusters.
    if single[-1].first == complete[-1].first:
        return None
    heights = [[merge.height for merge in merges] for merges in (single, complete)]
    cuts = [[merges[-1].first, merges[-1].second] for merges in (single, complete)]
    matrix = [list(row.values()) for row in distances.values()]
    return Problem(
        "Cluster five examples agglomeratively, from these distances between them."
        + table(["", *names], [[a, *distances[a].values()] for a in names]),
        [
            Part(
                2,
                "List the merges under single linkage, with their heights.",
                "Two clusters are as far apart as their closest pair. Merge the two "
                "for which that is least." + _merge_table(distances, single),
            ),
            Part(
                3,
                "List the merges under complete linkage, with their heights.",
                "Two clusters are as far apart as their farthest pair. Merge the two "
                "for which that is least." + _merge_table(distances, complete),
            ),
            Part(
                2,
                "Draw the dendrogram for complete linkage. If each linkage's tree is "
                "cut into two clusters, what are they?",
                "Here the height runs to the right. The two branches of any merge may "
                "be swapped."
                + _drawing(complete)
                + f"Undo the last merge. Single linkage gives **{_listed(cuts[0])}**, "
                f"and complete linkage gives **{_listed(cuts[1])}**.",
            ),
        ],
        given={"distances": matrix},
        found={"heights": heights, "cuts": cuts},
        numeric=NumericPart(
            "Use complete linkage. What is the sum of the heights of all four merges?",
            sum(heights[1]),
            places=0,
            steps=[1],
            finish=f"The sum is ${' + '.join(map(str, heights[1]))} = "
            f"{sum(heights[1])}$.",
            slips=[
                sum(heights[0]),
                sum(mean(_between(distances, a, b)) for a, b, _ in complete),
                sum(min(_between(distances, a, b)) for a, b, _ in complete),
                # The closest pair picks each merge, and the farthest gives its height.
                sum(max(_between(distances, a, b)) for a, b, _ in single),
                sum(sorted(distances[a][b] for a, b in combinations(names, 2))[:4]),
            ],
            essence=tuple(sorted(tuple(sorted(row)) for row in matrix)),
        ),
    )


KINDS = [
    Kind("k-means", "A round of k-means", "unsupervised/clustering", k_means),
    Kind("dendrogram", "A dendrogram", "unsupervised/clustering", dendrogram),
]
