"""One drawing function, shown live under a kernel and pre-rendered on the site."""

from collections.abc import Callable, Iterable
from typing import Any

from IPython.display import HTML, display

from mlsteps.widgets._controls import Control, as_control
from mlsteps.widgets._dormant import display_live
from mlsteps.widgets._frozen import frozen
from mlsteps.widgets._live import dormant_explorer, live_explorer
from mlsteps.widgets._prerendered import prerendered_explorer
from mlsteps.widgets.frames import Renderer
from mlsteps.widgets.mode import for_static_site


def explore(
    draw: Callable[..., object],
    /,
    *,
    hold_back: bool = False,
    **controls: Control | Iterable[Any],
) -> None:
    """Show the figure of ``draw``, with a control for each of its arguments.

    ``draw`` opens one matplotlib figure. Its docstring becomes the alt text, and a
    string that it returns is shown under the picture. A control is a ``Slider``, a
    ``Choice``, ``Steps``, or just the values: numbers get a slider, anything else a
    choice.

    With ``hold_back=True`` the picture stays covered until the reader moves a control
    or asks to see it. Paper and slides show it at once.

    ``draw`` goes on seeing the notebook's names as they are now. After changing one,
    run this cell again. That holds for the functions that it calls by name, but not for
    a method, a decorated function, or one from a list, a dict or a control.

    On the site, every combination of values is drawn ahead of time, up to 200 of them.

    >>> import matplotlib.pyplot as plt
    >>> def draw(slope):
    ...     "A line through the origin."
    ...     plt.subplots()[1].axline((0, 0), slope=slope)
    ...     return f"The slope is {slope}."
    >>> explore(draw, slope=[-1, 0, 1])
    Run this cell to see its controls.
    <IPython.core.display.HTML object>
    """
    if not controls:
        raise TypeError("explore needs a control, as in explore(draw, k=[1, 3, 9]).")
    if not isinstance(hold_back, bool):
        raise TypeError("hold_back is True or False, and cannot name a control.")
    named = {name: as_control(control) for name, control in controls.items()}
    renderer = Renderer(frozen(draw), named, live=not for_static_site())
    if renderer.live:
        live = live_explorer(renderer, hold_back=hold_back)
        display_live(live, dormant_explorer(renderer, hold_back=hold_back))
    else:
        display(HTML(prerendered_explorer(renderer, hold_back=hold_back)))
