"""Pictures of what a model relies on, and of how it responds to one column."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from mlsteps.constraints import Integer, constrained
from mlsteps.plots._names import shorten, wrapped
from mlsteps.plots._style import COLORS, GRAY, MARKERS, class_color, in_legend, literal
from mlsteps.plots._time_axis import label_times
from mlsteps.tables import Timeline


@constrained(most=Integer(at_least=1))
def draw_importances(
    importances: pd.DataFrame, *, most: int = 10, ax: Axes | None = None
) -> Axes:
    """Draw the first ``most`` rows of ``evaluation.column_importances``.

    >>> table = pd.DataFrame({"mean": [0.2], "low": [0.1], "high": [0.3]}, ["dose"])
    >>> [label.get_text() for label in draw_importances(table).get_yticklabels()]
    ['dose']
    """
    if not {"mean", "low", "high"} <= {*getattr(importances, "columns", [])}:
        raise TypeError("draw_importances takes a table from column_importances.")
    table = importances.head(most)
    if ax is None:
        _, ax = plt.subplots(figsize=(7, 1 + 0.28 * len(table)), layout="constrained")
    places = range(len(table))
    ax.axvline(0, color=GRAY, lw=1)
    ax.hlines(places, table["low"], table["high"], color=COLORS[0])
    ax.plot(table["mean"], places, "o", color=COLORS[0])
    ax.set_yticks(places, _labels(table.index))
    ax.set_ylim(len(table) - 0.4, -0.6)
    loss = literal(table.columns.name or "loss")
    ax.set_xlabel(f"{loss} when shuffled, with 95% interval")
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x")
    return ax


def draw_dependence(
    dependence: pd.DataFrame, *, ax: Axes | None = None, legend: bool = True
) -> Axes:
    """Draw a table from ``evaluation.partial_dependence``.

    Of two classes it shows the last, since the other is its mirror image. More classes
    get a ``legend`` beside the axes.

    >>> table = pd.DataFrame({"prediction": [15, 40]}, pd.Index([1, 2], name="dose"))
    >>> draw_dependence(table).get_xlabel()
    'dose'
    """
    if not isinstance(dependence, pd.DataFrame):
        raise TypeError("draw_dependence takes a table from partial_dependence.")
    if ax is None:
        _, ax = plt.subplots(figsize=(4.5, 3), layout="constrained")
    table, meaning = dependence, dependence.columns.name or "mean"
    if table.shape[1] == 2:
        table = table.iloc[:, [1]]
    values = table.index
    is_scale = values.dtype.kind in "fiuMm"
    x: Any = values if is_scale else range(len(values))
    if is_time := values.dtype.kind in "Mm":
        times = values.to_series()
        x = label_times(ax.xaxis, Timeline.learn(times)).encode(times)
    names = list(map(in_legend, shorten(table.columns, 30)))
    for code, (_, means) in enumerate(table.items()):
        marker = MARKERS[code % len(MARKERS)]
        style = (
            {"marker": marker, "ms": 3} if is_scale else {"marker": marker, "ls": ""}
        )
        [line] = ax.plot(
            x, means.to_numpy(), color=class_color(code), label=names[code]
        )
        line.set(**style)
    if not is_scale:
        labels = _labels(values, 16)
        ax.set_xticks(x, labels)
        if sum(map(len, labels)) > 16:
            plt.setp(
                ax.get_xticklabels(), rotation=60, ha="right", rotation_mode="anchor"
            )
        ax.set_xlim(-0.5, len(values) - 0.5)
    elif not is_time:
        ax.locator_params(axis="x", nbins=3)  # Long numbers collide in a narrow panel.
    if table.shape[1] > 1 and legend:
        ax.legend(fontsize=9, loc="upper left", bbox_to_anchor=(1, 1))
    if table.shape[1] == 1:
        joint = " " if meaning == "mean" else ":\n"
        meaning = f"{meaning}{joint}{_labels(dependence.columns, 16)[-1]}"
    ax.set(xlabel=literal(wrapped(values.name, 30)), ylabel=str(meaning))
    return ax


def _labels(names: Iterable[object], width: int = 30) -> list[str]:
    return [literal(name) for name in shorten(names, width)]
