"""Pictures of how a model did."""

import re
import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from mlsteps.plots._names import shorten
from mlsteps.plots._style import COLORS, INK, literal, text_width, tint
from mlsteps.tables import has_margins

#: In points: the least side of a cell, and the most of the matrix, in a new figure.
_CELL, _SIDE = 40, 800
_TOTALS = ("all", "sum", "total", "totals")


def draw_confusion(matrix: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw a table from ``evaluation.confusion_matrix``, with a count in each cell.

    Right answers are green and mistakes are vermilion. A cell's strength is its share
    of its row, so the mistakes on a rare class show as clearly as any others. The rows
    are the true classes, unless the names of the table's axes say otherwise. Without
    ``ax``, the current axes are used if they are empty, and else a figure is opened.

    >>> from mlsteps.evaluation import confusion_matrix
    >>> ax = draw_confusion(confusion_matrix(["a", "a", "b"], ["a", "b", "b"]))
    >>> [text.get_text() for text in ax.texts]
    ['1', '1', '0', '1']
    """
    table = pd.DataFrame(matrix)
    if table.empty or table.index.tolist() != table.columns.tolist():
        raise ValueError(
            "A confusion matrix has the same classes in its rows and its columns, as "
            "evaluation.confusion_matrix(y_true, y_pred) returns them."
        )
    if _leans_to_prediction(table.index.name) > _leans_to_prediction(
        table.columns.name
    ):
        table = table.T
    counts = table.to_numpy(dtype=np.float64)
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise ValueError("A confusion matrix cannot hold negative or missing counts.")
    # Both axes end in the same class anyway, so here the totals need their name too.
    if str(table.index[-1]).casefold() in _TOTALS and has_margins(table, counts):
        table, counts = table.iloc[:-1, :-1], counts[:-1, :-1]
    texts = [f"{c:,.0f}" if c.is_integer() else f"{c:.2f}" for c in counts.flat]
    size = plt.rcParams["font.size"]
    needed = text_width(max(texts, key=len), size) + 6
    names = shorten(table.index)
    margin = max(text_width(name) for name in names)
    ax = ax or _empty_axes(min(_SIDE, len(table) * max(_CELL, needed)), margin)
    width, height = (side * 72 / ax.figure.dpi for side in ax.bbox.size)
    # The layout will take the room for the rows' names from the axes.
    cell = min(max(width - margin + 25, width / 3), height) / len(table)

    totals = counts.sum(axis=1)
    shades = np.ones((*counts.shape, 3))
    size *= min(1, cell / needed)
    for (row, column), text in zip(np.ndindex(counts.shape), texts, strict=True):
        color = COLORS[2] if row == column else COLORS[5]
        share = counts[row, column] / (totals[row] or 1)
        shades[row, column] = to_rgb(tint(color, 0.05 + 0.55 * share))
        ax.text(column, row, text, ha="center", va="center", color=INK, size=size)
    edges = np.arange(len(table) + 1) - 0.5
    ax.pcolormesh(edges, edges, shades, edgecolors="white", linewidth=2)

    _name_classes(ax, names, cell)
    ax.set(xlabel="predicted class", ylabel="true class", aspect="equal")
    ax.set_ylim(edges[-1], edges[0])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def _leans_to_prediction(axis_name: object) -> int:
    """As in ``pd.crosstab(predicted, actual)``, where the columns hold the truth."""
    words = {*re.findall("[a-z]+", str(axis_name).casefold())}
    is_truth = bool(words & {"true", "truth", "actual", "observed"})
    return bool(words & {"pred", "predicted", "prediction", "predictions"}) - is_truth


def _empty_axes(side: float, margin: float) -> Axes:
    if plt.get_fignums() and not (plt.gca().has_data() or plt.gca().texts):
        return plt.gca()
    inches = (max(side, 200) + 60 + margin) / 72
    return plt.subplots(figsize=(inches, inches), layout="compressed")[1]


def _name_classes(ax: Axes, names: list[str], cell: float) -> None:
    """Along the bottom, names that overflow a ``cell`` are wrapped or else slanted."""
    places = range(len(names))
    ax.set_yticks(places, map(literal, names))
    for across in names, [textwrap.fill(n, 9, break_long_words=False) for n in names]:
        lines = "\n".join(across).splitlines()
        if all(text_width(line) <= cell for line in lines):
            ax.set_xticks(places, map(literal, across))
            return
    ax.set_xticks(
        places, map(literal, names), rotation=45, ha="right", rotation_mode="anchor"
    )
