"""A picture of a comparison: each model's score, with its interval."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mlsteps.evaluation import Ranking
from mlsteps.plots._names import shorten
from mlsteps.plots._style import COLORS, GRAY, literal

_LEADING = {"color": COLORS[0], "marker": "o"}
_BEHIND = {"color": COLORS[5], "marker": "s", "markerfacecolor": "white"}


def draw_ranking(ranking: Ranking, *, ax: Axes | None = None) -> Axes:
    """Draw the result of ``evaluation.compare``, with the best model on top.

    A hollow square marks a model that is significantly worse than the best, and a
    star after its name one that is significantly better than the baseline.

    >>> from mlsteps import datasets, evaluation, trees
    >>> models = {"tree": trees.DecisionTreeClassifier()}
    >>> ranking = evaluation.compare(models, *datasets.load("iris"), progress=False)
    >>> [label.get_text() for label in draw_ranking(ranking).get_yticklabels()]
    ['tree *', 'baseline']
    """
    if not isinstance(ranking, Ranking):
        raise TypeError(
            "draw_ranking takes the result of evaluation.compare; got a "
            f"{type(ranking).__name__}."
        )
    table = ranking.to_frame()
    if ax is None:
        _, ax = plt.subplots(figsize=(7, 1.4 + 0.3 * len(table)), layout="constrained")
    names, labels = shorten(table.index, 40), []
    for place, (name, row) in enumerate(table.iterrows()):
        labels.append(literal(names[place]) + (" *" if row["beats baseline"] else ""))
        if name in ranking.failures:
            where = ax.get_yaxis_transform()
            ax.text(0.01, place, "failed", transform=where, va="center", style="italic")
            continue
        style = _BEHIND if row["behind best"] else _LEADING
        ax.plot([row["low"], row["high"]], [place, place], color=style["color"])
        ax.add_line(Line2D([row["mean"]], [place])).set(**style)
    baseline = ax.axvline(ranking.estimates["baseline"].mean, color=GRAY, ls="--", lw=1)
    ax.set_yticks(range(len(table)), labels)
    ax.set_ylim(len(table) - 0.4, -0.6)
    direction = "higher" if ranking.higher_is_better else "lower"
    ax.set_xlabel(
        f"{literal(ranking.measure)} ({direction} is better), "
        f"with {100 * ranking.confidence:g}% interval"
    )
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x")
    keys = [Line2D([], []), Line2D([], []), baseline]
    keys[0].set(**_LEADING)
    keys[1].set(**_BEHIND)
    ax.legend(
        keys,
        ["not shown to be behind", "behind the best", "baseline (* beats it)"],
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=3,
        columnspacing=1,
        handlelength=1.5,
        fontsize=9,
    )
    return ax
