"""A new student's first hour in a real JupyterLab, started by `mlsteps lab`."""

import re

import nbformat
import pytest
from benchmarks._notebook_page import NotebookPage
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect
from tests.sandbox import KERNEL
from tests.site.conftest import jupyterlab

from mlsteps.publishing.edition.notebooks import Edition
from mlsteps.publishing.unpacking import unpack
from mlsteps.teaching.labs.lab import find_lab, write_labs

pytestmark = pytest.mark.browser

WINDOW = {"viewport": {"width": 1300, "height": 1000}}
SLOW_EXPLORER = '''
import time
import matplotlib.pyplot as plt
from mlsteps.widgets import explore

drawn = []

def draw(step):
    """An empty frame."""
    drawn.append(step)
    time.sleep(1)
    plt.subplots(figsize=(2, 1))
    return f"Step {step}, after {len(drawn)} drawings."

explore(draw, step=range(60))
'''
PLAYER = SLOW_EXPLORER.replace("time.sleep(1)", "").replace(
    "explore(draw, step=range(60))",
    "from mlsteps.widgets import Steps\nexplore(draw, step=Steps(600))",
)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    unpack(root)
    write_labs([find_lab(root, "3")], root / "handouts", solutions=False)
    slow = new_notebook(cells=[new_code_cell(SLOW_EXPLORER)], metadata=KERNEL)
    nbformat.write(slow, root / "slow.ipynb")
    player = [new_code_cell(PLAYER, id="player"), new_code_cell("", id="later")]
    nbformat.write(new_notebook(cells=player, metadata=KERNEL), root / "player.ipynb")
    with jupyterlab(root) as (address, token):
        yield lambda path: f"{address}{path}?token={token}" + "&reset" * bool(path)


def front_tab(page):
    return page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current")


def test_from_the_start_page_through_a_changed_chapter(visit, lab):
    page = visit(lab(""), **WINDOW)
    notebook = NotebookPage(page)
    notebook.wait_until_idle()
    expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
    page.get_by_role("link", name="2. Nearest neighbors").click()
    expect(front_tab(page)).to_have_text("02-nearest-neighbors.ipynb")
    notebook.wait_until_idle()
    box = page.locator("p", has_text=re.compile("^In this chapter$")).locator("..")
    expect(box).to_have_css("border-left-width", "4px")

    toy = next(c for c in notebook.cells() if re.search("^x_toy = ", c["source"], re.M))
    notebook.type_into(
        toy["id"],
        re.sub("(?m)^x_toy = .*", "x_toy = np.array([42, 193])", toy["source"]),
    )
    notebook.run_all()
    assert notebook.errors() == []
    assert all(
        c["execution_count"] for c in notebook.cells() if c["source"].startswith("%%")
    )
    assert "1.02" not in notebook.cell("solution-units").inner_text()
    expect(notebook.open_solution("solution-units")).to_contain_text("1.02")

    quiz = notebook.cell("quiz")
    quiz.locator(".quiz-right summary").first.click()
    expect(quiz.get_by_text("Right.", exact=True).first).to_be_visible()
    expect(quiz.locator("mjx-container").first).to_be_attached()

    name = notebook.explorers()[0]
    notebook.move_each_control(name)
    explorer = notebook.cell(name).locator(".explorer")
    explorer.locator(".noUi-handle").press("Home")
    explorer.locator(".widget-play button").first.click()
    expect(explorer.locator(".explorer-readout")).to_have_text("2")
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    assert page.faults == []

    # With its kernel gone, an explorer keeps its picture and says what to do.
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.goto(lab("lab/tree/notebooks/02-nearest-neighbors.ipynb"))
    notebook.wait_until_idle()
    cell = notebook.cell(name)
    expect(cell.get_by_text("model not found")).to_be_attached()
    expect(cell.get_by_text("model not found")).to_be_hidden()
    expect(cell.get_by_text("Run All Cells")).to_be_visible()
    expect(cell.locator(".mlsteps-dormant img")).to_be_visible()


def test_links_scroll_to_their_sections(visit, course, lab):
    names = {path.stem: name for path, name in Edition(course).names.items()}
    page = visit(lab(f"lab/tree/notebooks/{names['comparing-models']}"), **WINDOW)
    NotebookPage(page).wait_until_idle()
    page.locator(
        "a[href*='#An-upper'], a[data-commandlinker-args*='An-upper']"
    ).first.click()
    expect(front_tab(page)).to_have_text(names["estimating-error"])
    expect(
        page.get_by_role("heading", name="An upper bound for each leaf")
    ).to_be_in_viewport()

    page.goto(lab(f"lab/tree/notebooks/{names['probability']}"))
    NotebookPage(page).wait_until_idle()
    page.get_by_role("link", name="several normal variables").first.click()
    heading = page.get_by_role("heading", name="Several normal variables at once")
    expect(heading).to_be_in_viewport()
    assert page.faults == []


def test_handouts_and_the_sources_are_within_reach(visit, lab):
    page = visit(lab("lab/tree/book/index.md"), **WINDOW)
    expect(page.get_by_role("heading", name="A map of the course")).to_be_attached(
        timeout=90_000
    )
    page.locator(".jp-BreadCrumbs-home").click()
    for name in ("handouts", "03-overfitting.ipynb"):
        page.locator(".jp-DirListing-itemText", has_text=name).dblclick()
    expect(page.get_by_role("heading", name="Lab 3")).to_be_visible()


def test_dragging_skips_stale_frames(visit, lab):
    page = visit(lab("lab/tree/slow.ipynb"), **WINDOW)
    NotebookPage(page).run_all()
    explorer = page.locator(".explorer")
    explorer.locator(".noUi-handle").hover()
    box = explorer.locator(".noUi-base").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 9, box["y"], steps=60)
    page.mouse.up()
    expect(explorer).to_contain_text("Step 59,", timeout=90_000)
    # A queue would draw all sixty positions that the handle passed.
    assert int(re.search(r"after (\d+)", explorer.inner_text())[1]) < 30
    assert page.faults == []


def test_a_player_cannot_be_typed_into_and_stops_when_a_cell_is_run(visit, lab):
    page = visit(lab("lab/tree/player.ipynb"), **WINDOW)
    notebook = NotebookPage(page)
    notebook.run_all()
    explorer = notebook.cell("player").locator(".explorer")
    expect(explorer.locator(".explorer-readout")).to_have_text("0")
    expect(explorer.locator("[contenteditable=true]:visible")).to_have_count(0)
    explorer.locator(".widget-play button").first.click()
    expect(explorer.locator(".fa-pause")).to_be_visible()
    notebook.type_into("later", "1")
    page.keyboard.press("Control+Enter")
    expect(explorer.locator(".fa-play")).to_be_visible()
    assert page.faults == []
