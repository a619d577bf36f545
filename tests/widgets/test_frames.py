"""What an explorer's frames and controls show."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from mlsteps.cluster import KMeans
from mlsteps.widgets import Choice, Slider, Steps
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


@pytest.mark.parametrize("place", ["left", "center", "figure"])
@pytest.mark.parametrize("axis", ["on", "off"])
def test_a_title_that_the_still_lacks_gets_room(place, axis):
    def draw(text):
        figure, ax = plt.subplots(figsize=(4, 2), layout="constrained")
        ax.axis(axis)
        if text and place == "figure":
            figure.suptitle(text)
        elif text:
            ax.set_title(text, loc=place)

    after_bare = Renderer(draw, {"text": Choice(["", "Not converged"])}).frame((1,))
    assert after_bare == Renderer(draw, {"text": Choice(["Not converged"])}).still


def test_a_frame_keeps_the_panel_sizes_that_it_asks_for():
    panels = []

    def draw(share):
        ratios = [share, 1 - share]
        panels[:] = plt.subplots(1, 2, width_ratios=ratios, layout="constrained")[1]

    Renderer(draw, {"share": Slider([0.2, 0.8])}).frame((1,))
    assert panels[0].bbox.width / panels[1].bbox.width == pytest.approx(4)


def test_the_steps_of_a_fit_are_known_by_their_number():
    model = KMeans(2, init=[[0], [1]], n_init=1)
    steps = Steps(model.fit_steps([[0], [1], [8], [9]]), still=2)
    assert (steps._texts[:3], steps._still) == (["0", "1", "2"], 2)
    assert steps._values[-1].centers.tolist() == [[0.5], [8.5]]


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
