"""Draw a belief network, with the belief in each state as a bar. Lengths are points."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Rectangle
from matplotlib.path import Path

from mlsteps.arrays import Floats
from mlsteps.beliefs import BeliefNetwork, as_names, require_known
from mlsteps.plots._diagram import MARGIN, SMALL_SIZE, TITLE_SIZE, Label
from mlsteps.plots._names import shorten
from mlsteps.plots._network_layout import Place, Rows
from mlsteps.plots._style import COLORS, GRAY, INK, text_width, tint

MAX_NODES, MAX_ARROWS, MAX_STATES = 100, 300, 12
HEADER, LINE, PAD, DROP = 22, 14, 6, 26


@dataclass(frozen=True)
class _Box:
    """A node's box. ``beliefs`` is empty when only the graph is drawn."""

    title: str
    beliefs: list[tuple[str, float]]

    @property
    def lines(self) -> list[tuple[str, float]]:
        """Of too many states, the likeliest in their own order, and then the rest."""
        if len(self.beliefs) <= MAX_STATES:
            return self.beliefs
        ranked = sorted(self.beliefs, key=lambda belief: -belief[1])
        rest = ranked[MAX_STATES - 1 :]
        shown = [belief for belief in self.beliefs if belief not in rest]
        return [*shown, (f"{len(rest)} more", sum(p for _, p in rest))]

    @property
    def width(self) -> float:
        states = [state for state, _ in (*self.beliefs, *self.lines)]
        lines = [max(76, text_width(state, SMALL_SIZE) + 48) for state in states]
        return max([text_width(self.title, TITLE_SIZE, bold=True), *lines]) + 2 * PAD

    @property
    def height(self) -> float:
        return HEADER + (LINE * len(self.lines) + 3 if self.beliefs else 0)


def draw_network(
    network: BeliefNetwork | Mapping[str, Iterable[str]],
    evidence: Mapping[str, Any] | None = None,
    ax: Axes | None = None,
    *,
    highlight: Collection[str] = (),
    faded: Collection[str] = (),
) -> Axes:
    """Draw a belief network, or a dict from each name to its parents.

    With ``evidence``, even ``{}``, every node shows the probability of each of its
    states given that evidence, and observed nodes are orange with a bold name. No node
    moves when the evidence changes. ``highlight`` names nodes to outline, and ``faded``
    those to draw faintly. Without ``ax``, a figure of the right size is opened.

    >>> from mlsteps.beliefs import Node
    >>> ax = draw_network(BeliefNetwork([Node("rain", 0.2)]), evidence={})
    >>> [text.get_text() for text in ax.texts]
    ['rain', 'yes', '0.200', 'no', '0.800']
    """
    parents = _parents_of(network)
    highlight, faded = as_names(highlight), as_names(faded)
    for name in *highlight, *faded:
        require_known(name, parents)
    boxes = {
        name: _Box(title, _beliefs(network, name, evidence))
        for name, title in zip(parents, shorten(parents), strict=True)
    }
    rows = Rows(parents, {name: box.width for name, box in boxes.items()})
    heights = np.zeros(max(rows.row.values()) + 1)
    for name, box in boxes.items():
        heights[rows.row[name]] = max(heights[rows.row[name]], box.height)
    # Arrows that run far sideways need a longer drop, or their heads lie flat.
    drops = np.full(len(heights), float(DROP))
    for route in rows.routes:
        for upper, lower in pairwise(route):
            run = abs(rows.x[upper] - rows.x[lower])
            drops[rows.row[lower]] = max(drops[rows.row[lower]], run / 5)
    tops = drops[0] + heights - (heights + drops).cumsum()
    ax = _frame(ax, rows, heights[-1] - tops[-1])

    for route in rows.routes:
        points = _arrow_points(route, rows, tops, heights, boxes[str(route[0])].height)
        faint = route[0] in faded or route[-1] in faded
        look = {"color": tint(GRAY, 0.4) if faint else INK, "lw": 1.1, "zorder": 2}
        head = {"arrowstyle": "-|>", "mutation_scale": 11, "in_layout": False}
        style: dict[str, Any] = look | head
        ax.add_artist(FancyArrowPatch(path=Path(points), **style))
    for name, box in boxes.items():
        seen = evidence is not None and _is_observed(evidence, name)
        corner = rows.x[name] - box.width / 2, tops[rows.row[name]]
        _draw_box(ax, box, corner, seen, name in highlight, name in faded)
    return ax


def _parents_of(network: Any) -> dict[str, tuple[str, ...]]:
    if isinstance(network, BeliefNetwork):
        parents = {name: tuple(node.parents) for name, node in network.nodes.items()}
    elif isinstance(network, Mapping) and network:
        given = {name: as_names(own) for name, own in network.items()}
        parents = {root: () for own in given.values() for root in own} | given
    else:
        raise TypeError(f"Expected a network or a dict of parents; got {network!r}.")
    if numbered := [name for name in parents if not isinstance(name, str)]:
        raise TypeError(f"A node's name must be text; got {numbered[0]!r}.")
    arrows = sum(map(len, parents.values()))
    if len(parents) > MAX_NODES or arrows > MAX_ARROWS:
        raise ValueError(
            f"A drawing holds at most {MAX_NODES} nodes and {MAX_ARROWS} arrows; got "
            f"{len(parents)} and {arrows}. Draw a part, as a dict of parents."
        )
    return parents


def _is_observed(evidence: Mapping[str, Any], name: str) -> bool:
    return not pd.isna(evidence.get(name))


def _beliefs(
    network: Any, name: str, evidence: Mapping[str, Any] | None
) -> list[tuple[str, float]]:
    if evidence is None:
        return []
    if not isinstance(network, BeliefNetwork):
        raise TypeError("Evidence needs a BeliefNetwork: a dict has no probabilities.")
    posterior = network.query(name, evidence)
    return list(zip(shorten(posterior.index), posterior, strict=True))


def _frame(ax: Axes | None, rows: Rows, height: float) -> Axes:
    left = min(x - rows.width[place] / 2 for place, x in rows.x.items()) - MARGIN
    right = max(x + rows.width[place] / 2 for place, x in rows.x.items()) + MARGIN
    if ax is None:
        inches = (right - left) / 72, (height + 2 * MARGIN) / 72
        ax = plt.figure(figsize=inches, layout="none").add_axes((0, 0, 1, 1))
    # A small network is not blown up to fill the axes.
    spare = max(0, ax.bbox.width * 72 / ax.figure.dpi - (right - left)) / 2
    ax.set(xlim=(left - spare, right + spare), ylim=(-height - MARGIN, MARGIN))
    ax.set_aspect("equal", anchor="N")
    ax.set_axis_off()
    return ax


def _arrow_points(
    route: list[Place], rows: Rows, tops: Floats, heights: Floats, first_height: float
) -> list[tuple[float, float]]:
    """Arrows slant only between rows, so that none crosses a box."""

    def port(place: Place, toward: Place) -> float:
        reach = 0.35 * rows.width[place]
        offset = 0.3 * (rows.x[toward] - rows.x[place])
        return rows.x[place] + reach * float(np.tanh(offset / reach))

    xs = [port(route[0], route[1]), *(rows.x[lane] for lane in route[1:-1])]
    points: list[tuple[float, float]] = []
    for x, place in zip(xs, route, strict=False):
        top, height = tops[rows.row[place]], heights[rows.row[place]]
        start = top if points else top - first_height
        points += [(x, y) for y in dict.fromkeys([start, top - height])]
    return [*points, (port(route[-1], route[-2]), tops[rows.row[route[-1]]])]


def _draw_box(
    ax: Axes,
    box: _Box,
    corner: tuple[float, float],
    seen: bool,
    marked: bool,
    faint: bool,
) -> None:
    (left, top), width = corner, box.width
    color, alpha = COLORS[1 if seen else 0], 0.35 if faint else 1
    frame = FancyBboxPatch(
        (left, top - box.height),
        width,
        box.height,
        "round,pad=0,rounding_size=4",
        facecolor=tint(COLORS[1], 0.15) if seen or marked else "white",
        edgecolor=INK if marked else color if seen else GRAY,
        linewidth=2 if marked or seen else 1,
        alpha=alpha,
        zorder=3,
        in_layout=False,
    )
    ax.add_artist(frame)
    weight = "bold" if seen else "normal"
    title = box.title, TITLE_SIZE
    Label(ax, left + width / 2, top - 15, *title, weight=weight, alpha=alpha)
    for row, (state, belief) in enumerate(box.lines, start=1):
        start, bottom = left + PAD, top - HEADER - LINE * row + 2
        for share, fill in (1, tint(GRAY, 0.12)), (belief, tint(color, 0.45)):
            bar = Rectangle((start, bottom), share * (width - 2 * PAD), LINE - 2)
            bar.set(color=fill, lw=0, alpha=alpha, zorder=4, in_layout=False)
            ax.add_artist(bar)
        y, end = bottom + 2.5, left + width - PAD
        Label(ax, start + 2, y, state, SMALL_SIZE, ha="left", alpha=alpha)
        # Ties round to even, so that 0.5185 and 0.4815 still add up to 1.
        rounded = Decimal(f"{belief:.12f}")
        Label(ax, end - 2, y, f"{rounded:.3f}", SMALL_SIZE, ha="right", alpha=alpha)
