"""What an explorer's frames and controls show."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from mlsteps.widgets import Choice, Slider
from mlsteps.widgets.frames import Renderer


def renderer_of_scales(n_panels, layout):
    figures = []

    def draw(top):
        figure, axes = plt.subplots(1, n_panels, figsize=(6, 3), squeeze=False)
        axes[0, -1].plot([0, top])
        axes[0, -1].set(ylabel="income", ylim=(0, top))
        figure.set_layout_engine(layout)
        figures.append(figure)

    return Renderer(draw, {"top": Choice([4, 8, 120_000])}), figures


@pytest.mark.parametrize("layout", ["constrained", "tight"])
@pytest.mark.parametrize("n_panels", [1, 2])
def test_longer_labels_than_the_stills_get_room(n_panels, layout):
    renderer, figures = renderer_of_scales(n_panels, layout)
    renderer.frame((2,))
    *others, ax = figures[-1].axes
    assert ax.yaxis.label.get_window_extent().x0 >= (others[0].bbox.x1 if others else 0)


def test_labels_that_fit_leave_the_axes_where_they_were():
    renderer, figures = renderer_of_scales(2, "constrained")
    renderer.frame((2,))
    renderer.frame((1,))
    still, _, last = ([ax.get_position().bounds for ax in f.axes] for f in figures)
    assert last == still


@pytest.mark.parametrize(
    ("values", "start", "texts", "position"),
    [
        (np.arange(-0.3, 0.15, 0.1), 0, "-0.3 -0.2 -0.1 0 0.1", 3),
        ([0.9999, 0.99999, 1.0], 1.0, "0.9999 0.99999 1", 2),
        ([12345.0, 0.1 + 0.2], 0.3, "12345 0.3", 1),
        ([1e-16, 1e-8, 1.0], 1e-8, "1e-16 1e-08 1", 1),
        ([1, 2, None], "None", "1 2 None", 2),
    ],
)
def test_a_slider_shows_each_value_truly(values, start, texts, position):
    slider = Slider(values, start=start)
    assert (slider._texts, slider._start) == (texts.split(), position)
