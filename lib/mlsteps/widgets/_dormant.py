"""What stands in a widget's place once its kernel is gone.

A saved notebook keeps a widget's id but not the widget, and Jupyter then says "model
not found". So each widget is followed by plain HTML, and CSS shows one or the other.
"""

from typing import Any

import ipywidgets
from IPython.display import HTML, display

from mlsteps.widgets.templates import fill


class LiveBox(ipywidgets.VBox):
    def __init__(self, children: list[ipywidgets.Widget], css_class: str) -> None:
        box: Any = super()  # ipywidgets has no annotations.
        box.__init__(children)
        box.add_class(css_class).add_class("mlsteps-live")

    def __repr__(self) -> str:
        """All that Jupyter shows of it in a notebook that somebody else has run."""
        return "Run this cell to see its controls."


def display_live(widget: LiveBox, dormant: str) -> None:
    display(widget)
    display(HTML(fill("stand-in.html", content=dormant)))
