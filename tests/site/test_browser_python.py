"""A student with nothing installed: the site's own Python, in a real Chromium."""

import io
import json
import random
import shutil
import time

import pandas as pd
import pytest
from benchmarks._notebook_page import NotebookPage
from playwright.sync_api import expect
from tests.site.conftest import serving

from mlsteps.publishing.browser import downloads, lite
from mlsteps.publishing.edition.folder import stamped
from mlsteps.publishing.edition.notebooks import Edition
from mlsteps.teaching.labs._choosing import choose
from mlsteps.teaching.labs._deliveries import uploads_in
from mlsteps.teaching.labs._rebuilding import rebuild
from mlsteps.teaching.labs.lab import find_lab

pytestmark = pytest.mark.browser

WINDOW = {"viewport": {"width": 1300, "height": 1000}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}
CHAPTER = "book/examples/nearest-neighbors.html"
DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.querySelector(".jp-Notebook").dispatchEvent(
    new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
KEPT_BYTES = """async () => {
  const replies = await (await caches.open("mlsteps")).matchAll();
  return new Blob(await Promise.all(replies.map((reply) => reply.blob()))).size;
}"""


def follow(page, link):
    with page.context.expect_page() as opened:
        link.click()
    return NotebookPage(opened.value)


def wait_for_autosave(notebook):
    notebook.page.wait_for_function(
        "!jupyterapp.shell.currentWidget.context.model.dirty"
    )


def source_of(notebook, name):
    return next(cell["source"] for cell in notebook.cells() if cell["id"] == name)


@pytest.fixture(scope="module")
def own_site(course, site, bundled, tmp_path_factory):
    """A site whose run/ a test may publish anew. It does not bundle Pyodide."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(site / "run", folder / "run")
    shutil.copytree(site / "_static", folder / "_static")
    notebooks = Edition(course).files()

    def publish(files=notebooks):
        lite.write_run(course, folder / "run", files, bundle=False)

    publish()
    assert not list(folder.glob("run/pyodide/*"))
    with serving(folder) as address:
        yield f"{address}/{lite.PAGE}", publish, notebooks


def answer_for_the_makers(course, page, change=lambda name, content: content):
    def answer(route):
        name = route.request.url.removeprefix(downloads.MAKERS)
        content = (downloads.pyodide_folder(course) / name).read_bytes()
        kind = {"mjs": "text/javascript", "wasm": "application/wasm"}
        route.fulfill(
            body=change(name, content),
            content_type=kind.get(name.rpartition(".")[2], "application/zip"),
            headers={"Access-Control-Allow-Origin": "*"},
        )

    page.context.route(f"{downloads.MAKERS}*", answer)


def test_reading_loads_none_of_it(visit, served):
    page = visit(f"{served}/{CHAPTER}")
    fetched = page.evaluate("performance.getEntriesByType('resource').map(r => r.name)")
    assert len(fetched) > 10
    assert [name for name in fetched if "/run/" in name or ".whl" in name] == []


def test_edit_and_run_opens_at_the_cell_with_those_above_it_run(visit, bundled):
    page = visit(f"{bundled}/{CHAPTER}", **TABLET)
    notebook = follow(page, page.locator("a[href$='cell=knn-agrees']"))
    expect(
        notebook.page.locator("p", has_text="should give the same answers")
    ).to_be_in_viewport(timeout=90_000)
    expect(notebook.page.get_by_role("progressbar").first).to_be_visible()
    notebook.wait_until_ready()
    code = [cell for cell in notebook.cells() if cell["cell_type"] == "code"]
    has_run = [bool(cell["execution_count"]) for cell in code]
    place = [cell["id"] for cell in code].index("knn-agrees")
    assert has_run == [i <= place for i in range(len(code))]
    active = notebook.page.locator(".jp-Cell.jp-mod-active")
    expect(active).to_contain_text("knn_classify(X_train")
    expect(active).to_be_in_viewport()

    notebook.type_into("knn-agrees", "print(len(X_train))\n%pip install seaborn")
    notebook.page.keyboard.press("Shift+Enter")
    expect(notebook.cell("knn-agrees")).to_contain_text("192")
    expect(notebook.cell("knn-agrees")).to_contain_text("can install nothing else")

    # A second link finds the same tab, and its Python still running.
    notebook.page.evaluate("window.sameVisit = true")
    later = code[place + 1]["id"]
    page.evaluate(
        "(address) => void open(address, 'mlsteps-run')",
        f"{bundled}/{lite.PAGE}#notebook=nearest-neighbors&cell={later}",
    )
    expect(notebook.cell(later).locator(".jp-InputPrompt")).to_have_text(
        f"[{place + 3}]:"
    )
    assert notebook.page.evaluate("window.sameVisit")
    # The libraries' bytecode has been kept once, for the next visit.
    assert 10e6 < notebook.page.evaluate(KEPT_BYTES) < 40e6
    assert notebook.errors() == []
    assert page.faults == []


def test_a_table_of_ones_own_goes_through_the_case_study(visit, bundled):
    page = visit(
        f"{bundled}/{lite.PAGE}#notebook=case-studies&cell=your-table", **WINDOW
    )
    notebook = NotebookPage(page)
    notebook.wait_until_ready()
    sent = []
    page.context.on("request", lambda r: "/api/drive" in r.url or sent.append(r.method))

    sizes = [n + 0.5 for n in range(40)]
    table = pd.DataFrame(
        {"größe": sizes, "reif": ["ja" if s > 19 else "nein" for s in sizes]}
    )
    workbook = io.BytesIO()
    table.to_excel(workbook, index=False)
    page.evaluate(DROP, ["Melonen 1.xlsx", list(workbook.getvalue())])
    expect(page.get_by_role("alert").first).to_contain_text("Added Melonen 1.xlsx")
    cell = notebook.cell("your-table")
    cell.locator(".cm-content").press("Control+Enter")
    expect(cell).to_contain_text("Reading Melonen 1.xlsx")
    expect(cell).to_contain_text("Predicting 'reif' from 1 of the columns")
    for step in "your-contest", "grids", "your-tuning", "your-predictions":
        notebook.cell(step).locator(".cm-content").press("Control+Enter")
    last = notebook.cell("your-predictions")
    expect(last).to_contain_text("P(nein)", timeout=200_000)
    expect(last).to_contain_text("Wrote model.zip and predictions.xlsx")

    # As a German Excel saves it, and then corrected: the first must not be lost.
    for n_rows, said in (35, "Added melonen.csv"), (30, "kept as melonen-old.csv"):
        csv = table.head(n_rows).to_csv(sep=";", index=False).encode("utf-8-sig")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Add a data file").click()
        chooser.value.set_files(
            {"name": "melonen.csv", "mimeType": "text/csv", "buffer": csv}
        )
        expect(page.get_by_role("alert").first).to_contain_text(said)
    notebook.type_into(
        "your-table",
        source_of(notebook, "your-table").partition("columns =")[0]
        + "print(mine.shape, *mine, len(read_table('melonen-old.csv')))",
    )
    page.keyboard.press("Control+Enter")
    expect(cell).to_contain_text("Reading melonen.csv")
    expect(cell).to_contain_text("(30, 2) größe reif 35")
    assert set(sent) <= {"GET"}
    # Progress bars are written to stderr.
    assert [error for error in notebook.errors() if "100%|" not in error] == []
    assert page.faults == []


# As on a slow device, a save begins after another has written, but before it ends.
OVERLAP_TWO_SAVES = """async () => {
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const { contents } = jupyterapp.serviceManager, save = contents.save.bind(contents);
  const { context } = jupyterapp.shell.currentWidget;
  contents.save = (...given) => save(...given).finally(() => sleep(2000));
  await sleep(1000);
  Promise.all([context.save(), sleep(1000).then(() => context.save())]).then(() => {
    contents.save = save;
    window.bothSaved = true;
  });
}"""


def test_a_lab_is_typed_in_and_handed_in(visit, course, bundled, tmp_path):
    page = visit(f"{bundled}/book/teach/labs.html", **WINDOW)
    notebook = follow(page, page.locator("a[href$='labs/02-trees']"))
    expect(notebook.page.get_by_role("heading", name="Lab 2")).to_be_visible(
        timeout=90_000
    )
    notebook.type_into("column-gains", "def column_gains(X, y):\n    return 'ünser'")
    notebook.page.evaluate(OVERLAP_TWO_SAVES)
    notebook.page.wait_for_function(
        "window.bothSaved || document.querySelector('.jp-Dialog')", timeout=90_000
    )
    expect(notebook.page.locator(".jp-Dialog")).to_have_count(0)
    with notebook.page.expect_download() as download:
        notebook.page.get_by_role("button", name="Download", exact=True).click()
    assert download.value.suggested_filename == "02-trees.ipynb"
    download.value.save_as(tmp_path / "02-trees.ipynb")
    lab = find_lab(course.root, "2")
    submission, remarks = choose(uploads_in(tmp_path), lab)
    work = rebuild(submission, lab)
    assert (remarks, work.notes) == ([], [])
    assert [cell.id for cell in work.cells] == [cell.id for cell in lab.source.cells]
    assert work.cells[3].source.endswith("return 'ünser'")


def test_work_outlasts_a_reload_and_a_release(visit, course, own_site):
    address, publish, notebooks = own_site
    page = visit("about:blank", **WINDOW)
    # Python is beside the point here, and takes long to start.
    page.context.route(f"{downloads.MAKERS}*", lambda route: None)
    notebook = NotebookPage(page)

    def opened(key):
        page.goto("about:blank")
        page.goto(f"{address}#notebook={key}")
        expect(notebook.status).to_contain_text("Python", timeout=90_000)
        return page.evaluate("jupyterapp.shell.currentWidget.context.path")

    def release(name, new_name, key):
        cells = Edition(course).notebook(course.notebook(key))
        cells.cells[0].source += "\n\nSecond printing."
        rest = {n: file for n, file in notebooks.items() if n != name}
        return rest | {new_name: stamped(cells, new_name, key)}

    opened("data")
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    opened("matrix-calculus")
    notebook.type_into("jacobian", "mine = '我的'")
    wait_for_autosave(notebook)
    page.reload()
    expect(notebook.status).to_contain_text("Python", timeout=90_000)
    assert source_of(notebook, "jacobian") == "mine = '我的'"

    # The next release mends one notebook, and both mends and renames the other.
    names = {path.stem: name for path, name in Edition(course).names.items()}
    old, new = names["matrix-calculus"], "Z-matrix-calculus.ipynb"
    mine = old.replace(".ipynb", "-mine.ipynb")
    notebooks = release(names["data"], names["data"], "data")
    publish(release(old, new, "matrix-calculus"))
    assert opened("data") == names["data"]
    assert notebook.cells()[0]["source"].endswith("Second printing.")
    assert opened("matrix-calculus") == old
    assert source_of(notebook, "jacobian") == "mine = '我的'"
    expect(page.get_by_role("alert").first).to_contain_text("newer version")

    page.get_by_role("button", name="Restore the original").click()
    expect(page.get_by_role("alert").first).to_contain_text(mine)
    expect(page.locator("p", has_text="Second printing.")).to_be_visible()
    assert "def jacobian" in source_of(notebook, "jacobian")
    kept = page.evaluate(
        "(path) => jupyterapp.serviceManager.contents.get(path, {content: true})",
        mine,
    )
    assert "我的" in json.dumps(kept, ensure_ascii=False)
    assert opened("matrix-calculus") == new


def open_without_python(page, address):
    page.context.route(f"{downloads.MAKERS}*", lambda route: None)
    page.goto(f"{address}#notebook=labs/02-trees")
    notebook = NotebookPage(page)
    expect(notebook.status).to_contain_text("Python", timeout=90_000)
    return notebook


def stored(notebook, path):
    script = "(path) => jupyterapp.serviceManager.contents.get(path, {content: true})"
    return json.dumps(notebook.page.evaluate(script, path)["content"])


PASTE_A_PICTURE = """async () => {
  const { model, context } = jupyterapp.shell.currentWidget;
  const answer = model.sharedModel.cells.findLast((c) => c.cell_type === "markdown");
  answer.setAttachments({ "sketch.png": { "image/png": "AAAA" } });
  answer.setSource("![](attachment:sketch.png)");
  await context.save();
}"""
FOLDER_SHOWN = ".jp-DirListing-item:has-text('01-neighbors.ipynb')"


def test_a_renamed_lab_is_not_lost_from_sight(visit, own_site):
    notebook = open_without_python(visit("about:blank", **WINDOW), own_site[0])
    page, link = notebook.page, f"{own_site[0]}#notebook=labs/02-trees"
    expect(page.locator(FOLDER_SHOWN)).to_be_visible()
    notebook.type_into("column-gains", "mine = 1")
    wait_for_autosave(notebook)
    page.evaluate("jupyterapp.shell.currentWidget.context.rename('Lab & 我')")
    page.wait_for_function("/^#file=.*ipynb$/.test(location.hash)")
    page.reload()
    expect(notebook.status).to_contain_text("Python", timeout=90_000)
    assert source_of(notebook, "column-gains") == "mine = 1"

    page.evaluate("(link) => (location = link)", link)
    said = page.get_by_role("alert").first
    expect(said).to_contain_text("is in labs/Lab & 我.ipynb", timeout=60_000)
    expect(notebook.status).to_contain_text("Python", timeout=90_000)
    assert "NotImplementedError" in source_of(notebook, "column-gains")


def test_a_link_opens_the_notebook_that_was_just_closed(visit, own_site):
    notebook = open_without_python(visit("about:blank", **WINDOW), own_site[0])
    notebook.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    expect(notebook.status).to_contain_text("No notebook is open")
    link = f"{own_site[0]}#notebook=labs/02-trees"
    notebook.page.evaluate("(link) => (location = link)", link)
    expect(notebook.page.get_by_role("heading", name="Lab 2")).to_be_visible()
    expect(notebook.status).to_contain_text("Python")

    notebook.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    expect(notebook.status).to_contain_text("No notebook is open")
    notebook.page.locator(FOLDER_SHOWN).dblclick()
    expect(notebook.status).to_contain_text("Python")


def test_two_tabs_lose_none_of_each_others_work(visit, own_site):
    one = open_without_python(visit("about:blank", **WINDOW), own_site[0])
    two = open_without_python(one.page.context.new_page(), own_site[0])
    two.type_into("column-gains", "first = 1")
    wait_for_autosave(two)
    two.page.evaluate(
        "jupyterapp.shell.currentWidget.model.sharedModel"
        ".insertCell(5, {cell_type: 'markdown', source: 'A note.'})"
    )
    wait_for_autosave(two)
    one.type_into("surrogates", "# Typed")
    one.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(one.page.locator("p", has_text="A note.")).to_be_attached()
    one.page.keyboard.type(" on.")
    wait_for_autosave(one)
    two.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    for tab in one, two:
        assert source_of(tab, "surrogates") == "# Typed on."
        assert [cell["source"] for cell in tab.cells()[4:6]] == ["first = 1", "A note."]

    # A cell is moved, and another becomes code.
    two.page.evaluate("""async () => {
      const { model, context } = jupyterapp.shell.currentWidget;
      const cells = model.sharedModel, id = cells.cells[5].getId();
      cells.deleteCell(5);
      cells.insertCell(5, { id, cell_type: "code", source: "note = 1" });
      cells.moveCell(9, 5);
      await context.save();
    }""")
    one.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    seen = [
        [(c["id"], c["cell_type"], c["source"]) for c in t.cells()] for t in (one, two)
    ]
    assert seen[0] == seen[1]
    assert [seen[0][5][0], seen[0][6][1:]] == ["surrogates", ("code", "note = 1")]

    two.page.evaluate(PASTE_A_PICTURE)
    one.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    assert '"attachments": {"sketch.png"' in stored(one, "labs/02-trees.ipynb")

    # Side by side, neither has caught up before it is typed into.
    two.type_into("column-gains", "second = 2")
    wait_for_autosave(two)
    one.page.evaluate(
        "jupyterapp.shell.currentWidget.model.cells.get(4).sharedModel"
        ".setSource('third = 3')"
    )
    expect(one.page.get_by_role("alert").first).to_contain_text("is kept as")
    wait_for_autosave(one)
    expect(one.page.locator(".jp-Dialog")).to_have_count(0)
    assert "third = 3" in stored(one, "labs/02-trees.ipynb")
    assert "second = 2" in stored(one, "labs/02-trees-other-tab.ipynb")


MERGE = """(sides) => {
  const [base, ours, theirs] = sides.map((cells) =>
    cells.map(([id, source]) => ({ id, source, cell_type: "raw", metadata: {} })));
  const model = jupyterapp.shell.currentWidget.model.sharedModel.constructor.create();
  model.insertCells(0, base);
  const snapshot = threeWayMerge.snapshot(model);
  model.deleteCellRange(0, base.length);
  model.insertCells(0, ours);
  const conflict = threeWayMerge.mergeCells(model, theirs, snapshot);
  return [conflict, model.cells.map((cell) => [cell.getId(), cell.getSource()])];
}"""


def test_changes_to_different_cells_merge_as_if_one_tab_had_made_them(visit, own_site):
    page = open_without_python(visit("about:blank", **WINDOW), own_site[0]).page
    rng = random.Random(0)

    def changed(changes):
        for id_ in "abcdefgh":
            if changes.get(id_) != "delete":
                yield [id_, "edited" if changes.get(id_) == "edit" else id_]
            if changes.get(id_) == "add below":
                yield [f"{id_}2", "new"]

    for _ in range(100):
        kinds = rng.choices(["edit", "delete", "add below"], k=6)
        changes = list(zip(rng.sample("abcdefgh", 6), kinds, strict=True))
        sides = [[*changed(dict(c))] for c in ([], changes[:3], changes[3:], changes)]
        assert page.evaluate(MERGE, sides[:3]) == [False, sides[3]]

    a, b, c, d = ([id_, id_] for id_ in "abcd")
    for ours, theirs, expected in [
        ([a, c], [a, b, d, c], [False, [a, d, c]]),  # added below a deleted cell
        ([d, a, b, c], [c, b, a], [False, [d, c, b, a]]),
        ([b, a, c], [a, c, b], [True, [b, a, c]]),
        ([a, c], [a, ["b", "edited"], c], [True, [a, c]]),
        ([a, ["b", "edited"], c], [a, c], [False, [a, ["b", "edited"], c]]),
    ]:
        assert page.evaluate(MERGE, [[a, b, c], ours, theirs]) == expected


def test_a_download_is_taken_up_on_another_computer(visit, own_site):
    home = open_without_python(visit("about:blank", **WINDOW), own_site[0])
    home.type_into("column-gains", "at_home = 1")
    with home.page.expect_download() as download:
        home.page.get_by_role("button", name="Download", exact=True).click()
    file = ["02-trees (1).ipynb", list(download.value.path().read_bytes())]

    school = open_without_python(visit("about:blank", **WINDOW), own_site[0])
    said = school.page.get_by_role("alert").first
    school.page.evaluate(DROP, ["notes.ipynb", list(b"<html>")])
    expect(said).to_contain_text("notes.ipynb is damaged")
    school.page.evaluate(DROP, file)
    expect(said).to_contain_text("is now your copy", timeout=30_000)
    expect(school.status).to_contain_text("Python")
    assert source_of(school, "column-gains") == "at_home = 1"

    school.type_into("column-gains", "at_school = 2")
    school.page.evaluate(DROP, file)
    expect(said).to_contain_text("Opened as labs/02-trees (1).ipynb")
    assert "at_school" in stored(school, "labs/02-trees.ipynb")
    assert "at_home" in stored(school, "labs/02-trees (1).ipynb")


def test_by_default_python_comes_from_its_makers(visit, course, own_site):
    page = visit("about:blank", **WINDOW)
    answer_for_the_makers(course, page)
    page.goto(own_site[0])
    page.get_by_role("link", name="Lab 1:").click(timeout=90_000)
    expect(page.locator("#course-status")).to_contain_text("Python")
    NotebookPage(page).wait_until_ready()
    assert set(page.faults) == {
        f"outside request: {downloads.MAKERS}{name}" for name in downloads.PYODIDE
    }


@pytest.mark.parametrize("trouble", ["blocked", "damaged", "silent"])
def test_without_python_the_page_says_what_to_do(visit, course, own_site, trouble):
    page = visit("about:blank", **WINDOW)
    if trouble == "damaged":
        answer_for_the_makers(
            course, page, lambda name, b: b + b" " * ("scipy" in name)
        )
    else:
        stop = (
            (lambda route: route.abort()) if trouble == "blocked" else (lambda _: None)
        )
        page.context.route(f"{downloads.MAKERS}*", stop)
    page.goto(f"{own_site[0]}#notebook=perceptron")
    expect(page.get_by_role("heading", name="The perceptron").first).to_be_visible(
        timeout=90_000
    )
    if trouble == "silent":
        expect(page.locator("#course-status")).to_contain_text("Fetching Python")
        page.wait_for_timeout(2000)
        page.clock.set_system_time(time.time() + 60)
    cause = {"blocked": "could not be fetched", "damaged": "hash differs"}
    alert = page.get_by_role("alert").first
    expect(alert).to_contain_text(
        cause.get(trouble, "Nothing has arrived"), timeout=90_000
    )
    expect(alert).to_contain_text(downloads.MAKERS)
    expect(alert.get_by_role("link", name="on your own computer")).to_be_visible()
    expect(page.locator("#course-bar progress")).to_be_hidden()


def test_from_disk_the_link_says_what_to_do(visit, site):
    page = visit((site / "book/index.html").as_uri())
    notebook = follow(page, page.get_by_role("link", name="Run in your browser"))
    expect(notebook.page.get_by_text("mlsteps serve")).to_be_visible()
    notebook.page.get_by_role("link", name="on your own computer").click()
    expect(notebook.page.locator("article h1")).to_contain_text("Setting up")


def test_a_downloaded_notebook_knows_where_its_library_is(visit, served):
    page = visit(f"{served}/{CHAPTER}", **WINDOW)
    page.get_by_label("Download this page").first.click()
    with page.expect_download() as download:
        page.locator(".btn-download-source-button").first.click()
    assert download.value.suggested_filename == "02-nearest-neighbors.ipynb"
    cells = json.loads(download.value.path().read_bytes())["cells"]
    (note,) = ("".join(c["source"]) for c in cells if c["id"] == "get-the-library")
    address = note.partition(" @ ")[2].partition('"')[0]
    assert address.startswith(served)
    assert "SITE" not in note
    assert page.request.get(address).body().startswith(b"PK")
