"""The book's plot style, and the drawings that several chapters share.

Every drawing takes an optional matplotlib ``ax`` and returns the axes it drew on.

.. data:: COLORS

    Blue, orange, green, pink, sky blue, vermilion and yellow: Okabe and Ito's palette,
    which stays distinct under the common kinds of color blindness.

.. data:: MARKERS

    Marker shapes, so that classes differ by more than color.

.. data:: INK

    Near black, for text and for the one line that matters most.

.. data:: GRAY

    For baselines, guides and whatever should recede.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from mlsteps.plots._metrics import draw_confusion
from mlsteps.plots._style import COLORS, GRAY, INK, MARKERS, tint, use_style

if TYPE_CHECKING:
    from mlsteps.plots._explanations import draw_dependence, draw_importances
    from mlsteps.plots._network import draw_network
    from mlsteps.plots._ranking import draw_ranking
    from mlsteps.plots._regions import decision_regions, scatter_classes
    from mlsteps.plots._tree import draw_tree

__all__ = [
    "COLORS",
    "GRAY",
    "INK",
    "MARKERS",
    "decision_regions",
    "draw_confusion",
    "draw_dependence",
    "draw_importances",
    "draw_network",
    "draw_ranking",
    "draw_tree",
    "scatter_classes",
    "tint",
    "use_style",
]

# Each of these loads the package whose results it draws. Left until it is asked for,
# a change to the trees reruns only the chapters that have trees in them, and a lab that
# wants only the style does not wait for scikit-learn.
_ON_DEMAND = {
    "decision_regions": "_regions",
    "scatter_classes": "_regions",
    "draw_dependence": "_explanations",
    "draw_importances": "_explanations",
    "draw_network": "_network",
    "draw_ranking": "_ranking",
    "draw_tree": "_tree",
}


def __getattr__(name: str) -> object:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_ON_DEMAND]
