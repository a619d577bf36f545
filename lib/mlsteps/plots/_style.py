"""One palette and one set of defaults for every figure."""

from functools import lru_cache
from pathlib import Path

import matplotlib.pyplot as plt
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from mlsteps.plots._fonts import check_font, use_chinese_font

COLORS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*", "<", ">")
INK = "#1f2933"
GRAY = "#7b8794"
#: Paul Tol's indigo, wine and olive, and a gray, so that ten digits have ten colors.
CLASS_COLORS = (*COLORS, "#332288", "#882255", "#999933", "#444444")


def use_style() -> None:
    """Make every later matplotlib figure look like the book's.

    >>> with plt.rc_context():
    ...     use_style()
    ...     plt.rcParams["axes.spines.top"]
    False
    """
    # A notebook's backend sets defaults of its own when it loads, so it goes first.
    if "inline" in plt.get_backend():
        from matplotlib_inline.backend_inline import set_matplotlib_formats

        set_matplotlib_formats("retina")
    plt.style.use(Path(__file__).with_name("book.mplstyle"))
    plt.rc("axes", prop_cycle=cycler(color=COLORS), edgecolor=GRAY, labelcolor=INK)
    plt.rc("xtick", color=GRAY, labelcolor=INK)
    plt.rc("ytick", color=GRAY, labelcolor=INK)
    plt.rc("text", color=INK)
    use_chinese_font()


def tint(color: str, strength: float = 0.2) -> str:
    """Mix ``color`` with white, for a background that points and text stand out on.

    >>> tint("black", 0.2)
    '#cccccc'
    """
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(color))
    return to_hex((red, green, blue))


def class_color(code: int) -> str:
    return CLASS_COLORS[code % len(CLASS_COLORS)]


def current_axes() -> Axes:
    """Where to add points: the current axes, unless a tree or a table fills them."""
    ax = plt.gca()
    is_diagram = ax.texts and not (
        ax.axison and any(s.get_visible() for s in ax.spines.values())
    )
    return plt.subplots()[1] if is_diagram else ax


@lru_cache(maxsize=4096)
def text_width(text: str, size: float = 10, *, bold: bool = False) -> float:
    """In points."""
    font = FontProperties(size=size, weight="bold" if bold else "normal")
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def in_legend(name: object) -> str:
    """A legend leaves out a name that starts with an underscore."""
    text = literal(name)
    return f" {text}" if text.startswith("_") else text


def literal(name: object) -> str:
    """A user's name or value as label text: matplotlib reads ``$...$`` as math."""
    check_font(str(name))
    return str(name).replace("$", r"\$")
