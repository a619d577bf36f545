"""The boxes, branches and color key of a tree drawing."""

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, Rectangle

from mlsteps.arrays import Labels
from mlsteps.plots._diagram import SMALL_SIZE, TITLE_SIZE, Label
from mlsteps.plots._names import shorten
from mlsteps.plots._style import (
    CLASS_COLORS,
    COLORS,
    GRAY,
    INK,
    class_color,
    text_width,
    tint,
)
from mlsteps.plots._tree_layout import (
    BOX_HEIGHT,
    LINE_HEIGHT,
    STEM,
    Box,
    Layout,
    Path,
)


def draw_branch(
    ax: Axes, layout: Layout, path: Path, answer: str, marked: bool
) -> None:
    """An elbow from the parent, broken where the answer stands above the box."""
    start, end = layout.centers[path[:-1]], layout.centers[path]
    above, top = layout.tops[len(path) - 1] - BOX_HEIGHT, layout.tops[len(path)]
    lines = answer.splitlines()
    stop = top + 4 + LINE_HEIGHT * len(lines)
    ax.plot(
        [start, start, end, end],
        [above, above - STEM, above - STEM, stop],
        color=INK if marked else tint(GRAY, 0.8),
        linewidth=2 if marked else 1,
        solid_capstyle="butt",
        zorder=2 if marked else 1,
        in_layout=False,
    )
    for row, line in enumerate(lines, start=1):
        Label(ax, end, stop - row * LINE_HEIGHT + 1.5, line, SMALL_SIZE)


def draw_box(
    ax: Axes,
    layout: Layout,
    path: Path,
    box: Box,
    span: tuple[float, float] | None,
    marked: bool,
) -> None:
    """``span`` is the range of means in a regression tree, and None for classes."""
    x, top, width = (
        layout.centers[path],
        layout.tops[len(path)],
        layout.box_widths[path],
    )
    node, left, bottom = box.node, x - width / 2, top - BOX_HEIGHT
    if span is None:
        color, strength = class_color(int(node.value.argmax())), 0.2
        parts = [
            (class_color(c), n / node.weight) for c, n in enumerate(node.counts) if n
        ]
    else:
        height = (node.value[0] - span[0]) / (span[1] - span[0] or 1)
        color, strength = COLORS[0], 0.04 + 0.36 * height
        parts = [(color, height), (tint(GRAY, 0.3), 1 - height)]
    frame = FancyBboxPatch(
        (left, bottom),
        width,
        BOX_HEIGHT,
        "round,pad=0,rounding_size=4",
        facecolor=tint(color, strength) if node.is_leaf else "white",
        edgecolor=INK if marked else color if node.is_leaf else GRAY,
        linewidth=2.2 if marked else 1,
        linestyle="--" if box.folded else "-",
        zorder=3,
        in_layout=False,
    )
    ax.add_artist(frame)
    Label(
        ax,
        x,
        top - 13,
        box.title,
        TITLE_SIZE,
        weight="bold" if node.is_leaf else "normal",
    )
    Label(ax, x, top - 25, box.detail, SMALL_SIZE, color=tint(INK, 0.8))
    start = left + 4
    for shade, share in parts:
        _swatch(ax, start, bottom + 3, share * (width - 8), 3.5, shade)
        start += share * (width - 8)


class Legend:
    """The class colors, in the order of the counts, in rows under the tree."""

    def __init__(self, classes: Labels | None) -> None:
        # With more classes than colors, a key would mislead. Leaves are still named.
        listed = () if classes is None or len(classes) > len(CLASS_COLORS) else classes
        self._names = shorten(listed)

    def size(self, layout: Layout) -> tuple[float, float]:
        rows = self._rows(layout)
        return max(map(self._width, rows), default=0), 15 * len(rows) + 5 * bool(rows)

    def draw(self, ax: Axes, layout: Layout) -> None:
        for number, row in enumerate(self._rows(layout), start=1):
            x, y = (
                (layout.width - self._width(row)) / 2,
                -layout.height - 15 * number - 3,
            )
            for code in row:
                _swatch(ax, x + 5, y, 8, 8, class_color(code))
                Label(ax, x + 16, y + 0.5, self._names[code], SMALL_SIZE, ha="left")
                x += self._width([code])

    def _rows(self, layout: Layout) -> list[list[int]]:
        rows: list[list[int]] = []
        for code in range(len(self._names)):
            if not rows or self._width([*rows[-1], code]) > max(layout.width, 240):
                rows.append([])
            rows[-1].append(code)
        return rows

    def _width(self, codes: list[int]) -> float:
        return sum(text_width(self._names[code]) + 22 for code in codes)


def _swatch(
    ax: Axes, x: float, y: float, width: float, height: float, color: str
) -> None:
    ax.add_artist(
        Rectangle((x, y), width, height, color=color, lw=0, zorder=4, in_layout=False)
    )
