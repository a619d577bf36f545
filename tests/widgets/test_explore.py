import base64
import io
import json

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from mlsteps import plots
from mlsteps.widgets import Choice, Slider, Steps, _dormant, _explore, explore
from mlsteps.widgets.mode import STATIC_SITE


@pytest.fixture
def shown(monkeypatch):
    displayed = []
    monkeypatch.setattr(_explore, "display", displayed.append)
    monkeypatch.setattr(_dormant, "display", displayed.append)
    return displayed


@pytest.fixture
def on_site(monkeypatch, shown):
    monkeypatch.setenv(STATIC_SITE, "1")

    def render(draw, **controls):
        explore(draw, **controls)
        html = BeautifulSoup(shown[-1].data, "html.parser")
        return html, json.loads(html.script.string)

    return render


def swatch(red=0.0, blue=0.0):
    """A plain patch of color."""
    plt.figure(figsize=(0.5, 0.5), facecolor=(red, 0, blue))
    return f"{red} and {blue}"


def pixels(webp):
    if isinstance(webp, str):
        webp = base64.b64decode(webp.partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(webp)))


def test_the_site_gets_every_frame_with_the_last_control_fastest(on_site):
    html, data = on_site(swatch, red=Slider([0, 1], start=1), blue=[0, 0.2, 1])
    colors = [pixels(frame)[0, 0].tolist() for frame in data["frames"]]
    assert colors == [[r, 0, b] for r in (0, 255) for b in (0, 51, 255)]
    assert data["captions"][4] == "1 and 0.2"
    assert html.img["src"] == data["frames"][3]
    assert html.img["alt"] == "A plain patch of color."
    assert not plt.get_fignums()


def test_slides_get_the_still_and_jupyter_the_start(on_site, shown, monkeypatch):
    controls = {"red": Steps([0, 1], still=1), "blue": Choice([0, 1], start=1, still=0)}
    html, _ = on_site(swatch, **controls)
    assert pixels(html.img["src"])[0, 0].tolist() == [255, 0, 0]
    assert [e["value"] for e in html.select("[type=range], [checked]")] == ["1", "0"]

    monkeypatch.delenv(STATIC_SITE)
    explore(swatch, **controls)
    *_, picture, _, caption = shown[-2].children
    assert pixels(picture.value)[0, 0].tolist() == [0, 0, 255]
    assert caption.value == "0 and 1"
    assert "<p>0 and 1</p>" in shown[-1].data


@pytest.mark.parametrize("act", ["press", "slide"])
def test_a_live_explorer_holds_back_until_the_reader_acts(shown, act):
    explore(swatch, red=[0, 1], hold_back=True)
    row, cover, *covered = shown[0].children
    assert [part.layout.display for part in covered] == ["none"] * 3
    assert "<img" not in shown[1].data
    cover.click() if act == "press" else row.children[0].set_trait("index", 1)
    assert [part.layout.display for part in covered] == [""] * 3
    assert cover.layout.display == "none"


def test_values_decide_the_kind_of_control(on_site):
    def draw(**values):
        swatch()

    html, data = on_site(
        draw, a=np.array([0.1 + 0.2]), b=[False, True], c={"one": 1}, d=Steps(2)
    )
    rows = html.select(".explorer-control")
    assert [row.input["type"] for row in rows] == ["range", "radio", "radio", "range"]
    assert [len(row.select("button")) for row in rows] == [0, 0, 0, 3]
    assert data["texts"] == [["0.3"], ["no", "yes"], ["one"], ["0", "1"]]


def test_axes_keep_still_when_the_labels_change(on_site):
    def draw(top):
        _, ax = plt.subplots(figsize=(3, 2), subplot_kw={"facecolor": "red"})
        ax.set_ylim(0, top)

    with plt.rc_context():
        plots.use_style()
        _, data = on_site(draw, top=[90000, 4])
    first, second = ((pixels(f) == [255, 0, 0]).all(axis=2) for f in data["frames"])
    assert first.any()
    assert (first == second).all()


def test_an_error_at_any_value_is_raised_and_names_the_value(on_site):
    def draw(k):
        swatch(1 / k)

    with pytest.raises(ZeroDivisionError, match="was drawing k=0"):
        on_site(draw, k=[2, 1, 0])
    assert not plt.get_fignums()


def test_text_stays_text(on_site):
    def draw(word):
        """Say "<b>"."""
        swatch()
        return word

    word = '</script><b>"bold"</b>'
    html, data = on_site(draw, word=Choice([word], label="<b>"))
    assert not html.select("b")
    assert data["captions"] == [word]
    assert html.img["alt"] == 'Say "<b>".'


def test_too_many_frames_are_refused(on_site):
    with pytest.raises(ValueError, match="225 combinations"):
        on_site(swatch, red=np.linspace(0, 1, 15), blue=np.linspace(0, 1, 15))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore(swatch), "needs a control"),
        (lambda: explore(swatch, red=[]), "at least one value"),
        (lambda: explore(swatch, red=3), "list of values"),
        (lambda: explore(swatch, green=[1]), "green"),
        (lambda: Slider([1, 2], start=5), "not among 1, 2"),
        (lambda: Steps(3, still=3), "still=3 is not among 0, 1, 2"),
        (lambda: explore(swatch, red=[0], hold_back=[0, 1]), "cannot name a control"),
        (lambda: explore(lambda k: None, k=[1]), "plt.subplots"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_live_step_buttons_redraw_and_stop_at_the_ends(shown):
    explore(swatch, red=Steps([0, 1]))
    row, picture, _, caption = shown[0].children
    _, readout, buttons = row.children
    back, _, forward = buttons.children
    forward.click()
    forward.click()
    assert pixels(picture.value)[0, 0].tolist() == [255, 0, 0]
    assert readout.value == "1"
    back.click()
    assert caption.value == "0 and 0.0"


def test_a_live_explorer_is_described_and_leaves_a_still_behind(shown):
    explore(swatch, red=Slider([0, 1], start=1))
    assert "A plain patch of color." in shown[0].children[2].value
    still = BeautifulSoup(shown[1].data, "html.parser").img
    assert still["alt"] == "A plain patch of color."
    assert pixels(still["src"])[0, 0].tolist() == [255, 0, 0]


def test_a_live_explorer_is_not_disturbed_by_later_cells(shown):
    notebook = {"swatch": swatch}
    exec(
        "x = 1\ndef red(*, k=1): return k * x\ndraw = lambda b: swatch(red(), b)",
        notebook,
    )
    explore(notebook["draw"], b=[0, 1])
    exec("x = 0; del swatch", notebook)
    row, *_, caption = shown[0].children
    row.children[0].index = 1
    assert caption.value == "1 and 1"


def test_a_control_and_a_dict_keep_the_notebooks_own_objects(shown):
    notebook = {"swatch": swatch}
    exec(
        "f = lambda: 0\nred_of, seen = {f: 1}, {'f': f}\n"
        "def draw(g): seen['g'] = g; return swatch(red_of[g])",
        notebook,
    )
    explore(notebook["draw"], g={"f": notebook["f"]})
    assert shown[0].children[-1].value == "1 and 0.0"
    assert notebook["seen"]["g"] is notebook["f"]


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_a_live_error_takes_the_place_of_the_picture(shown, error):
    def draw(k):
        if k == 0:
            raise error
        return swatch()

    explore(draw, k=[1, 0])
    row, picture, _, caption = shown[0].children
    row.children[0].index = 1
    assert error.__name__ in caption.value
    assert picture.layout.visibility == "hidden"
    row.children[0].index = 0
    assert picture.layout.visibility == "visible"
