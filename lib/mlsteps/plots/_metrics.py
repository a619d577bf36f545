"""Pictures of how a model did."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from mlsteps.plots._style import COLORS, INK, literal, tint


def draw_confusion(matrix: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw a table from ``evaluation.confusion_matrix``, with a count in each cell.

    Right answers are green and mistakes are vermilion. A cell's strength is its share
    of its row, so the mistakes on a rare class show as clearly as any others.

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
    if (table.index.name, table.columns.name) == ("predicted", "true"):
        table = table.T
    ax = ax or plt.gca()
    counts = table.to_numpy(dtype=np.float64)
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise ValueError("A confusion matrix cannot hold negative or missing counts.")
    totals = counts.sum(axis=1)
    shades = np.ones((*counts.shape, 3))
    for (row, column), count in np.ndenumerate(counts):
        color = COLORS[2] if row == column else COLORS[5]
        share = count / (totals[row] or 1)
        shades[row, column] = to_rgb(tint(color, 0.05 + 0.55 * share))
        text = f"{count:,.0f}" if count.is_integer() else f"{count:.2f}"
        ax.text(column, row, text, ha="center", va="center", color=INK)
    edges = np.arange(len(table) + 1) - 0.5
    ax.pcolormesh(edges, edges, shades, edgecolors="white", linewidth=2)

    names = [literal(label) for label in table.index]
    ax.set_xticks(range(len(names)), names)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="predicted class", ylabel="true class", aspect="equal")
    ax.set_ylim(edges[-1], edges[0])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
