"""What the drawings of trees and of networks share. Lengths are in points."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text

from mlsteps.plots._style import INK, literal

TITLE_SIZE, SMALL_SIZE = 10.5, 10
#: The border around a drawing.
MARGIN = 4


class Label(Text):
    """Text measured in data units, so it fits its box at any size of figure."""

    def __init__(
        self, ax: Axes, x: float, y: float, text: str, size: float, **style: Any
    ) -> None:
        super().__init__(
            x, y, literal(text), color=INK, size=size, ha="center", zorder=5
        )
        self.set(in_layout=False, clip_on=False, **style)
        self._ax, self._size = ax, size
        ax.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        pixels_per_unit = self._ax.bbox.width / self._ax.viewLim.width
        self.set_fontsize(self._size * pixels_per_unit * 72 / self._ax.figure.dpi)
        super().draw(renderer)
