"""An explorer as ipywidgets, which redraws in the kernel."""

import traceback
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

from mlsteps.widgets._controls import (
    MILLISECONDS_PER_STEP,
    Choice,
    Control,
    Steps,
    label_of,
)
from mlsteps.widgets._dormant import LiveBox
from mlsteps.widgets.frames import Frame, Renderer, data_uri
from mlsteps.widgets.templates import fill

_REMEMBERED_FRAMES = 256


def live_explorer(renderer: Renderer, *, hold_back: bool = False) -> Any:
    controls = renderer.controls.items()
    inputs, rows = zip(*(_row(label_of(n, c), c) for n, c in controls), strict=True)
    # Swapping the bytes of one Image avoids the blink of clearing an Output.
    picture = ipywidgets.Image(
        format="webp",
        layout={"width": f"{renderer.opening.width}px", "max_width": "100%"},
    )
    # An Image has no alt text, and setting its tooltip breaks its view in JupyterLab.
    description = ipywidgets.HTML(
        fill("for-screen-readers.html", text=escape(renderer.description)),
        layout={"height": "0", "margin": "0"},
    )
    caption = ipywidgets.HTML()
    frame_at = lru_cache(_REMEMBERED_FRAMES)(renderer.frame)

    def show(frame: Frame) -> None:
        picture.value, caption.value = frame.webp, escape(frame.caption)
        picture.layout.visibility = "visible"

    def redraw(_change: object) -> None:
        try:
            show(frame_at(tuple(widget.index for widget in inputs)))
        except (Exception, KeyboardInterrupt):
            picture.layout.visibility = "hidden"  # It shows another setting.
            # Jupyter would file the error in a log that the reader never opens.
            caption.value = f"<pre>{escape(traceback.format_exc())}</pre>"

    show(renderer.opening)
    for widget in inputs:
        widget.observe(redraw, "index")
    parts = [picture, description, caption]
    if hold_back:
        parts.insert(0, _cover(parts, inputs))
    return LiveBox([*rows, *parts], "explorer")


def _cover(parts: Iterable[Any], inputs: Iterable[Any]) -> Any:
    """Hide ``parts`` until a control moves or the returned button is pressed."""
    button = ipywidgets.Button(
        description="Make your prediction, then show the picture",
        layout={"width": "max-content", "max_width": "100%"},
    )
    covered = [part.layout for part in parts]
    for layout in covered:
        layout.display = "none"

    def lift(_event: object) -> None:
        button.layout.display = "none"
        for layout in covered:
            layout.display = ""  # Not None, which Pyodide drops from a message.

    button.on_click(lift)
    for widget in inputs:
        widget.observe(lift, "index")
    return button.add_class("explorer-cover")


def dormant_explorer(renderer: Renderer, *, hold_back: bool = False) -> str:
    if hold_back:
        return fill("covered-explorer.html")
    frame = renderer.opening
    return fill(
        "still-explorer.html",
        description=escape(renderer.description),
        width=frame.width,
        picture=data_uri(frame.webp),
        caption=escape(frame.caption),
    )


def _row(label: str, control: Control) -> tuple[Any, Any]:
    """The widget that holds the control's position, and the row that shows it."""
    settings = {
        "options": [(text, i) for i, text in enumerate(control._texts)],
        "value": control._start,
        "description": label,
    }
    style = {"description_width": "initial"}
    if isinstance(control, Choice):
        style["button_width"] = "auto"
        buttons = ipywidgets.ToggleButtons(**settings, style=style)
        return buttons, buttons
    size = {"width": f"calc(20em + {len(label)}ch)", "max_width": "98%"}
    slider = ipywidgets.SelectionSlider(
        **settings, style=style, readout=False, layout=size
    )
    parts = [slider, _readout(slider, control._texts)]
    if isinstance(control, Steps):
        parts.append(ipywidgets.HBox(_step_buttons(slider)))
    return slider, ipywidgets.HBox(parts, layout={"flex_flow": "row wrap"})


def _readout(slider: Any, texts: list[str]) -> Any:
    """A slider's own can be typed into, and then mislabels a picture that stays."""
    width = f"{min(max(map(len, texts)), 24) + 1}ch"  # so that the buttons hold still
    readout = ipywidgets.HTML(layout={"min_width": width}).add_class("explorer-readout")
    ipywidgets.dlink((slider, "index"), (readout, "value"), lambda i: escape(texts[i]))
    return readout


def _step_buttons(slider: Any) -> list[Any]:
    last = len(slider.options) - 1
    play = ipywidgets.Play(
        value=slider.index,
        max=last,
        interval=MILLISECONDS_PER_STEP,
        show_repeat=False,
        tooltip="Play, pause or rewind",
    )

    def pause(_cell: object) -> None:
        play.playing = False

    if shell := get_ipython():  # If its cell is run again, nothing else could stop it.
        shell.events.register("pre_run_cell", pause)
    # Linked in the browser, which skips positions while the kernel is still drawing.
    ipywidgets.jslink((play, "value"), (slider, "index"))

    def button(icon: str, tooltip: str, move: int) -> Any:
        def step(_button: object) -> None:
            slider.index = min(max(slider.index + move, 0), last)

        widget = ipywidgets.Button(icon=icon, tooltip=tooltip, layout={"width": "3em"})
        widget.on_click(step)
        return widget

    back = button("step-backward", "Previous step", -1)
    return [back, play, button("step-forward", "Next step", 1)]
