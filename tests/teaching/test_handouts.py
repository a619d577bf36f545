"""What students are given: by the command, by the site, and by nbgrader itself."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import chdir
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbgrader.utils import is_solution

from mlsteps.cli import main
from mlsteps.publishing.unpacking import unpack
from mlsteps.publishing.wheel import WHEEL
from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs.lab import Lab, all_labs, find_lab
from mlsteps.teaching.labs.without_answers import without_answers
from mlsteps.teaching.references import with_plain_numbers

FORMAT_1 = Path(__file__).with_name("format-1")


def cells_of(path):
    return [c for c in nbformat.read(path, 4).cells if c.id != "get-the-library"]


def test_the_command_writes_both_versions_and_spares_anyones_work(
    small_course, tmp_path, capsys
):
    with chdir(small_course):
        for options in ([], [], ["sums", "--solutions"]):
            assert main(["handout", "--out", str(tmp_path), *options]) == 0
        blank = nbformat.read(tmp_path / "01-sums.ipynb", 4)
        solution = nbformat.read(tmp_path / "01-sums-solution.ipynb", 4)
        assert blank.metadata.mlsteps == {"lab": "01-sums", "format": 1}
        assert blank.cells[2].source.endswith("raise NotImplementedError()")
        assert solution.cells[2].source == "def double(x):\n    return TWO * x"
        assert (
            blank.cells[3].source == solution.cells[3].source == "assert double(2) == 4"
        )

        (tmp_path / "01-sums.ipynb").write_text("my work")
        assert main(["handout", "--out", str(tmp_path)]) == 1
    assert "exists and differs" in capsys.readouterr().err
    assert (tmp_path / "01-sums.ipynb").read_text() == "my work"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("### END SOLUTION", "", "no end solution"),
        ('"solution": true', '"solution": false', "not a valid lab"),
        ('"grade_id": "square"', '"grade_id": "double"', "Duplicate grade id"),
        ('"cells"', "cells", "not a valid lab"),
    ],
)
def test_a_spoiled_source_is_refused_and_not_leaked(
    small_course, tmp_path, old, new, reason
):
    text = (small_course / "teaching/labs/01-sums.ipynb").read_text()
    (tmp_path / "lab.ipynb").write_text(text.replace(old, new))
    with pytest.raises(TeachingError, match=reason):
        Lab(tmp_path / "lab.ipynb")


def test_any_link_to_a_lab_downloads_the_handout(small_course, sums, book):
    shutil.copytree(small_course / "teaching", book.root / "teaching")
    lab = "../teaching/labs/01-sums.ipynb"
    links = f"# Labs\n\n[One]({lab}), {{download}}`{lab}`\n"
    (book.root / "book/index.md").write_text(links)
    assert book.run("build").returncode == 0
    offered = book.page("index").select("a[download]")
    folder = book.root / "_build/html/book"
    assert [cells_of(folder / a["href"]) for a in offered] == [sums.handout.cells] * 2


def texts_of(course, lab):
    """Of a lab that has not yet been given its chapters' numbers."""
    return [
        with_plain_numbers(cell.source.rstrip(), "teaching/labs/any", course.outline())
        for cell in lab.cells
    ]


def test_the_site_offers_every_handout_and_no_solution(course, site):
    page = site / "book" / "teach" / "labs.html"
    links = BeautifulSoup(page.read_text("utf-8"), "html.parser").select(
        "td a[download]"
    )
    handouts = [lab.handout.cells for lab in all_labs(course.root)]
    assert [cells_of(page.parent / link["href"]) for link in links] == handouts
    for path in site.rglob("*.ipynb"):
        assert b'"nbgrader"' not in path.read_bytes() or cells_of(path) in handouts
    with ZipFile(site / WHEEL) as wheel:
        packed = [n for n in wheel.namelist() if "_course/teaching/labs/" in n]
        sources = [nbformat.reads(wheel.read(name).decode(), 4) for name in packed]
    assert [texts_of(course, source) for source in sources] == [
        [cell.source for cell in cells] for cells in handouts
    ]


def test_a_students_copy_cannot_grade_and_never_replaces_a_teachers(
    small_course, tmp_path, capsys
):
    lab = "teaching/labs/01-sums.ipynb"
    package = shutil.copytree(small_course, tmp_path / "package")
    (package / lab).write_bytes(without_answers((package / lab).read_bytes()))
    with chdir(package):
        assert main(["handout", "--out", str(tmp_path)]) == 0
        for command in (
            ["handout", "--solutions"],
            ["grade", "1", "."],
            ["gradescope", "1"],
        ):
            assert main(command) == 1
            assert "clone of the repository" in capsys.readouterr().err
    unpack(tmp_path / "mine", small_course)
    assert unpack(tmp_path / "mine", package).full_labs == [lab]
    assert Lab(tmp_path / "mine" / lab).has_answers
    assert unpack(tmp_path / "mine", package).edited_labs == []
    with (tmp_path / "mine" / lab).open("a") as file:
        file.write("\n")
    assert unpack(tmp_path / "mine", package).edited_labs == [lab]

    # A release adds a lab, which arrives without its answers.
    shutil.copy(package / lab, tmp_path / "mine/teaching/labs/02-new.ipynb")
    with chdir(tmp_path / "mine"):
        assert main(["handout", "--solutions"]) == 0
    assert "Left out 02-new" in capsys.readouterr().out
    assert (tmp_path / "mine/handouts/01-sums-solution.ipynb").is_file()


def test_nbgrader_itself_releases_the_same_notebooks(course, tmp_path):
    shutil.copytree(course.root / "teaching" / "labs", tmp_path / "source" / "labs")
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", "labs"]
    # nbgrader looks for alembic on the path, as if the environment were active.
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"PATH": path})
    for lab in all_labs(course.root):
        theirs = nbformat.read(tmp_path / "release" / "labs" / f"{lab.name}.ipynb", 4)
        assert texts_of(course, theirs) == [cell.source for cell in lab.handout.cells]


# The files in format-1 record what students were once handed. Never update them.


def test_work_on_a_handout_of_format_1_still_gets_full_marks(
    course, tmp_path, read_marks
):
    (tmp_path / "class").mkdir()
    shutil.copy(FORMAT_1 / "submission.json", tmp_path / "class" / "student-01.ipynb")
    with chdir(course.root):
        options = [str(tmp_path / "class"), f"--out={tmp_path}", "--seed=5"]
        assert main(["grade", "01-neighbors", *options]) == 0
    row = read_marks(tmp_path)["student-01"]
    assert row["mark"] == "20"
    assert row["notes"].startswith("Matches the published solution")
    page = (tmp_path / "feedback" / "student-01.html").read_text("utf-8")
    assert "data:image/png" in page
    assert "<strong>Question 1.</strong> At the largest" in page
    assert "<math" in page


def test_the_answer_cells_of_format_1_keep_their_ids_and_functions(course):
    for name, answers in json.loads((FORMAT_1 / "answers.json").read_text()).items():
        cells = find_lab(course.root, name).handout.cells
        now = {cell.id: cell.source for cell in cells if is_solution(cell)}
        assert now.keys() == answers.keys()
        for cell_id, signatures in answers.items():
            assert all(signature in now[cell_id] for signature in signatures)
