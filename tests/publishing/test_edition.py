"""The readers' edition of the real notebooks, and the folder that holds it."""

import ast
import hashlib
import json
import re
import shutil
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from mlsteps.cli import main
from mlsteps.publishing.course import Course
from mlsteps.publishing.edition.cells import without_asserts
from mlsteps.publishing.edition.folder import update
from mlsteps.publishing.edition.notebooks import Edition
from mlsteps.publishing.markdown import tags_of
from mlsteps.publishing.unpacking import unpack

NEIGHBORS = "02-nearest-neighbors.ipynb"


@pytest.fixture(scope="module")
def files(course):
    return Edition(course).files()


@pytest.fixture(scope="module")
def notebooks(files):
    return {name: nbformat.reads(file.decode(), 4) for name, file in files.items()}


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """The real course, cut down to three chapters and one lab."""
    unpack(tmp_path)
    for lab in sorted(tmp_path.glob("teaching/labs/*"))[1:]:
        lab.unlink()
    toc = "format: jb-book\nroot: book/index\nparts:\n  - numbered: 1\n    chapters:\n"
    for slug in ("learning-from-data", "nearest-neighbors", "decision-trees"):
        toc += f"      - file: book/examples/{slug}\n"
    (tmp_path / "_toc.yml").write_text(toc, "utf-8")
    monkeypatch.chdir(tmp_path)
    return Course(tmp_path)


def change(path, how):
    notebook = nbformat.read(path, 4)
    how(notebook.cells)
    nbformat.write(notebook, path)
    return path.read_bytes()


def add_a_note(cells):
    cells.append(new_markdown_cell("My own note."))


def test_names_sort_in_reading_order(course, files):
    chapters = [name for name in files if "/" not in name]
    assert chapters == sorted(chapters)
    assert chapters[:3] == [
        "00-start-here.ipynb",
        "01-learning-from-data.ipynb",
        NEIGHBORS,
    ]
    slugs = [name.partition("-")[2] for name in chapters[1:]]
    assert slugs == [path.name for path in course.listed_notebooks()]


def test_each_notebook_is_valid_and_free_of_the_authors_checks(notebooks):
    for notebook in notebooks.values():
        nbformat.validate(notebook)
        for cell in notebook.cells:
            assert "remove-cell" not in tags_of(cell)
            assert "admonition" not in cell.source
            assert not re.search("BEGIN (SOLUTION|HIDDEN)", cell.source)
            if "solution" in tags_of(cell):
                assert cell.source.startswith("%%solution\n")
                assert (
                    "%reload_ext"
                    in next(c for c in notebook.cells if "outputs" in c).source
                )
            elif "hide-input" in tags_of(cell):
                nodes = ast.walk(ast.parse(cell.source))
                assert not any(isinstance(node, ast.Assert) for node in nodes)


def test_every_link_leads_to_a_notebook_and_a_heading_of_the_edition(notebooks):
    def prose(name):
        return "\n".join(c.source for c in notebooks[name].cells if "outputs" not in c)

    sections = 0
    for name in notebooks:
        for file, fragment in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(name)
        ):
            headings = re.findall("^#+ (.*)", prose(file or name), re.MULTILINE)
            if fragment:
                sections += 1
                assert unquote(fragment) in [h.replace(" ", "-") for h in headings]
    assert sections >= 40
    assert all(
        f"({name})" in prose("00-start-here.ipynb") for name in list(notebooks)[1:]
    )


@pytest.mark.parametrize(
    ("code", "left"),
    [
        ("a = 1\nassert (\n    a\n), 'why'\nb = 'assert'", "a = 1\nb = 'assert'"),
        ("for x in y:\n    assert x\n    assert y\nz", "for x in y:\n    pass\nz"),
        (
            "if a:\n    b\n    assert c\nelse:\n    assert d",
            "if a:\n    b\nelse:\n    pass",
        ),
        ("if é: assert b", "if é: pass"),
        ("%time 1\nassert a", "%time 1\nassert a"),
    ],
)
def test_asserts_are_cut_and_the_rest_stays(code, left):
    assert without_asserts(code) == left


def test_a_release_renews_what_was_only_run_and_keeps_what_was_edited(copy, capsys):
    def run_it(cells):
        cells[2].outputs = [new_output("stream", text="ran")]
        cells.append(new_code_cell(""))

    folder = copy.readers_folder
    assert main(["notebooks"]) == 0
    change(folder / "01-learning-from-data.ipynb", run_it)
    edited = change(folder / NEIGHBORS, add_a_note)
    answered = change(folder / "labs/01-neighbors.ipynb", add_a_note)
    shutil.copy(folder / "03-decision-trees.ipynb", folder / "my copy.ipynb")
    (folder / "broken.ipynb").write_text("{")
    assert main(["notebooks"]) == 0
    assert '"ran"' in (folder / "01-learning-from-data.ipynb").read_text("utf-8")
    assert "Kept" not in capsys.readouterr().out

    for path in copy.listed_notebooks():
        change(path, lambda cells: cells.append(new_markdown_cell("Second printing.")))
    toc = (copy.root / "_toc.yml").read_text("utf-8")
    toc = toc.replace("      - file: book/examples/nearest-neighbors\n", "")
    (copy.root / "_toc.yml").write_text(toc, "utf-8")
    assert main(["notebooks"]) == 0
    assert f"Kept your {NEIGHBORS}" in capsys.readouterr().out
    assert sorted(path.name for path in folder.glob("*.ipynb")) == [
        "00-start-here.ipynb",
        "01-learning-from-data.ipynb",
        "02-decision-trees.ipynb",
        NEIGHBORS,
        "broken.ipynb",
        "my copy.ipynb",
    ]
    assert (folder / NEIGHBORS).read_bytes() == edited
    assert (folder / "labs/01-neighbors.ipynb").read_bytes() == answered
    renewed = (folder / "01-learning-from-data.ipynb").read_text("utf-8")
    assert "Second printing." in renewed
    assert "[chapter 2](02-decision-trees.ipynb)" in renewed
    assert "“nearest neighbors” (omitted)" in renewed


def test_edited_work_is_told_its_new_number(tmp_path, files):
    notebook = json.loads(files[NEIGHBORS])
    notebook["cells"][0]["source"] = "My notes"
    notebook["metadata"]["mlsteps"]["edition"]["file"] = "09-nearest-neighbors.ipynb"
    (tmp_path / "09-nearest-neighbors.ipynb").write_text(json.dumps(notebook))
    assert update(tmp_path, files) == {"09-nearest-neighbors.ipynb": NEIGHBORS}


def test_a_file_that_is_not_ours_is_never_replaced(tmp_path, files):
    (tmp_path / NEIGHBORS).write_text("an essay")
    (tmp_path / "C-data.ipynb").symlink_to(tmp_path / "elsewhere")
    update(tmp_path, files)
    assert (tmp_path / NEIGHBORS).read_text() == "an essay"
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(("version", "renewed"), [(1, True), (2, False)])
def test_a_stamp_of_format_1_is_understood(tmp_path, files, version, renewed):
    digest = hashlib.sha256(b"one\ntwo\0three").hexdigest()
    stamp = {"format": version, "file": NEIGHBORS, "key": "any", "sha256": digest}
    cells = [{"source": ["one\n", "two"]}, {"source": ""}, {"source": "three"}]
    old = {"cells": cells, "metadata": {"mlsteps": {"edition": stamp}}}
    (tmp_path / NEIGHBORS).write_text(json.dumps(old))
    update(tmp_path, files)
    assert ((tmp_path / NEIGHBORS).read_bytes() == files[NEIGHBORS]) == renewed


def test_a_picture_travels_inside_its_notebook(copy, course):
    source = copy.notebook("decision-trees")
    shutil.copy(course.root / "docs/book.png", source.parent)
    change(source, lambda cells: cells.append(new_markdown_cell("![A](book.png)")))
    last = Edition(copy).notebook(source).cells[-1]
    assert last.source == "![A](attachment:book.png)"
    assert last.attachments["book.png"]["image/png"].startswith("iVBOR")
