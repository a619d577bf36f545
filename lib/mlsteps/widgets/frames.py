"""Call an explorer's ``draw`` function and catch what it draws as a picture."""

import base64
import inspect
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

from mlsteps.widgets._controls import Control

# A figure is shown at 100 pixels an inch; drawing more keeps it sharp on dense screens.
_SHOWN_DPI, _DRAWN_DPI = 100, 150
# A label's box is larger than its ink by about this many pixels.
_SPARE = 3

#: For each control, the position of its current value.
Setting = tuple[int, ...]


@dataclass(frozen=True)
class Frame:
    webp: bytes
    caption: str
    width: int
    height: int


class Renderer:
    """Draws the frames of one explorer, with the layout of its still if they fit it."""

    def __init__(
        self,
        draw: Callable[..., object],
        controls: dict[str, Control],
        *,
        live: bool = False,
    ):
        self.draw, self.controls, self.live = draw, controls, live
        self.description = " ".join((inspect.getdoc(draw) or "").split())
        self.start: Setting = tuple(c._start for c in controls.values())
        self.still_setting: Setting = tuple(c._still for c in controls.values())
        self._layout: list[Bbox] = []
        self._panels: list[object] = []
        self._clashes: set[tuple[int, int]] = set()
        #: The frame for paper and slides. A first step may be too bare to lay out by.
        self.still = self.frame(self.still_setting)

    @cached_property
    def opening(self) -> Frame:
        """The frame that a reader sees first."""
        is_still = self.start == self.still_setting
        return self.still if is_still else self.frame(self.start)

    def frame(self, setting: Setting) -> Frame:
        chosen = list(zip(self.controls.items(), setting, strict=True))
        already_open = set(plt.get_fignums())
        try:
            with plt.ioff():
                result = self.draw(**{name: c._values[i] for (name, c), i in chosen})
                figure = _drawn_figure(result, already_open)
                return self._capture(figure, result if isinstance(result, str) else "")
        except Exception as error:
            values = ", ".join(f"{name}={c._texts[i]}" for (name, c), i in chosen)
            error.add_note(f"The explorer was drawing {values}.")
            raise
        finally:
            for number in set(plt.get_fignums()) - already_open:
                plt.close(number)

    def _capture(self, figure: Figure, caption: str) -> Frame:
        figure.set_dpi(_DRAWN_DPI)
        canvas = FigureCanvasAgg(figure)
        panels = _panels(figure)
        if not (panels == self._panels and self._fits_layout(figure)):
            canvas.draw()  # type: ignore[no-untyped-call]
        if not self._layout:
            self._layout = [ax.get_position(original=True) for ax in figure.axes]
            self._panels, self._clashes = panels, _clashes(figure)
        pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
        width, height = (round(side * _SHOWN_DPI) for side in figure.get_size_inches())
        webp = to_webp(Image.fromarray(pixels), quickly=self.live)
        return Frame(webp, caption, width, height)

    def _fits_layout(self, figure: Figure) -> bool:
        """Draw with the still's layout, which holds the axes still and saves time.

        If longer labels need more room than that leaves, undo it.
        """
        if figure.subfigs:
            return False
        engine = figure.get_layout_engine()
        own = [
            (ax.get_position(original=True), ax.get_in_layout()) for ax in figure.axes
        ]
        figure.set_layout_engine("none")
        for ax, position in zip(figure.axes, self._layout, strict=True):
            ax.set_position(position)
        figure.canvas.draw()
        if _clashes(figure) <= self._clashes:
            return True
        if engine:
            figure.set_layout_engine(engine)
        for ax, (position, in_layout) in zip(figure.axes, own, strict=True):
            ax.set_position(position)
            ax.set_in_layout(in_layout)
        return False


def _panels(figure: Figure) -> list[object]:
    """What ``draw`` asked for: the figure's size, and each panel's place in it."""
    asked: list[object] = [figure.get_size_inches().tolist()]
    for ax in figure.axes:
        if spec := ax.get_subplotspec():
            for place in spec, spec.get_topmost_subplotspec():  # Grids may be nested.
                grid = place.get_gridspec()
                ratios = np.r_[grid.get_width_ratios(), grid.get_height_ratios()]
                asked.append((place.get_geometry(), ratios.tolist()))
        else:
            asked.append(ax.get_position(original=True).bounds)
    return asked


def _clashes(figure: Figure) -> set[tuple[int, int]]:
    """Which axes have labels that run into which others, or off the figure (-1)."""
    found, inside = set(), figure.bbox.padded(_SPARE)
    for i, part in _labels(figure):
        box = part.get_window_extent()
        if not (inside.contains(*box.min) and inside.contains(*box.max)):
            found.add((i, -1))
        others = enumerate(other.bbox.padded(-_SPARE) for other in figure.axes)
        found |= {(i, j) for j, other in others if j != i and box.overlaps(other)}
    return found


def _labels(figure: Figure) -> Iterator[tuple[int, Artist]]:
    """Titles, axis labels and legends, each with the number of its axes, or -1."""
    yield from ((-1, part) for part in [*figure.texts, *figure.legends])
    for i, ax in enumerate(figure.axes):
        if not ax.get_visible():
            continue
        texts = [c for c in ax.get_children() if isinstance(c, Text) and c.get_text()]
        titles = [text for text in texts if text not in ax.texts]
        # Even if it is empty, an axis's label lies just beyond those of its ticks.
        axes = (ax.xaxis, ax.yaxis) if ax.axison else ()
        labels = [axis.label for axis in axes if axis.get_visible()]
        yield from ((i, part) for part in [*titles, *labels, ax.get_legend()] if part)


def _drawn_figure(result: object, already_open: set[int]) -> Figure:
    if isinstance(result, Figure):
        return result
    opened = set(plt.get_fignums()) - already_open
    if len(opened) != 1:
        raise ValueError(
            f"draw must leave one new figure open, but left {len(opened)}. Start it "
            "with plt.subplots(), and do not call plt.show()."
        )
    return plt.figure(opened.pop())


def to_webp(picture: Image.Image, *, quickly: bool = False) -> bytes:
    """Lossless, because a palette chosen frame by frame makes the colors shimmer.

    Done ``quickly``, a shaded picture takes a sixth of the time, and more bytes.
    """
    buffer, effort = io.BytesIO(), 0 if quickly else 1
    rgb = picture.convert("RGB")
    rgb.save(buffer, "webp", lossless=True, method=effort, quality=20 * effort)
    return buffer.getvalue()


def data_uri(webp: bytes) -> str:
    return "data:image/webp;base64," + base64.b64encode(webp).decode()
