"""Work that stands in the wrong cell, and slips of the teacher's own."""

import shutil
from contextlib import chdir

import pytest
from nbformat.v4 import new_code_cell

from mlsteps.cli import main
from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs.lab import as_file, find_lab

SQUARE = "def square(x):\n    return times(x, x)"
HELPER = "ONE = 1\ndef times(a, b):\n    return a * b * ONE"


@pytest.fixture
def without_square(solved, sums):
    blank = next(cell.source for cell in sums.handout.cells if cell.id == "square")
    return solved(square=blank)


def test_an_answer_below_its_check_counts(grade_one, without_square):
    without_square.cells[-1:-1] = new_code_cell(HELPER), new_code_cell(SQUARE)
    row = grade_one(without_square)
    assert (row["mark"], row["notes"]) == ("3", "")


def test_it_counts_though_the_stub_was_touched(grade_one, solved):
    notebook = solved(square="def square(x):\n    pass")
    notebook.cells.append(new_code_cell(f"{HELPER}\n{SQUARE}"))
    assert grade_one(notebook)["mark"] == "3"


def test_code_beside_such_an_answer_keeps_its_place(grade_one, without_square):
    without_square.cells.insert(-1, new_code_cell("side = 3"))
    without_square.cells.append(new_code_cell(f"{HELPER}\n{SQUARE}\nsquare(side)"))
    row = grade_one(without_square)
    assert (row["mark"], row["notes"]) == ("3", "")


def test_an_answer_in_the_cell_of_its_check_counts(grade_one, without_square):
    without_square.cells[-2].source += f"\n{HELPER}\n{SQUARE}"
    assert grade_one(without_square)["mark"] == "3"


@pytest.mark.parametrize("own", [{}, {"square": "square = lambda x: x * x"}])
def test_a_later_definition_does_not_replace_an_answer(grade_one, solved, own):
    notebook = solved(**own)
    notebook.cells.append(new_code_cell("def square(x):\n    return 0"))
    assert grade_one(notebook)["mark"] == "3"


def test_an_experiment_outside_its_cell_waits_for_the_marker(
    course, tmp_path, read_marks
):
    notebook = find_lab(course.root, "3").handout
    place = [cell.id for cell in notebook.cells].index("edges-prompt")
    notebook.cells.insert(place, new_code_cell("plt.plot([0, 1]);"))
    (tmp_path / "class").mkdir()
    (tmp_path / "class/student-01.ipynb").write_bytes(as_file(notebook))
    with chdir(course.root):
        assert main(["grade", "3", str(tmp_path / "class"), "--seed=1"]) == 0
    row = read_marks(tmp_path / "class-graded")["student-01"]
    assert (row["unread"], row["total"]) == ("4", "")
    assert "experiment" not in row["notes"]


@pytest.mark.parametrize("slip", ["HIDDEN TEST", "Hidden Tests", "HIDDEN_TESTS"])
def test_a_mistyped_marker_stops_the_handout(course_with, slip):
    with pytest.raises(TeachingError, match="double-check would hide nothing"):
        find_lab(course_with("HIDDEN TESTS", slip), "1")


def test_a_try_under_the_wrong_number_does_not_block_the_right_one(
    small_course, grade_one, solved, tmp_path
):
    root = shutil.copytree(small_course, tmp_path / "course")
    text = (root / "teaching/labs/01-sums.ipynb").read_text()
    other = text.replace("double", "twice").replace("square", "power")
    (root / "teaching/labs/02-other.ipynb").write_text(other.replace('"why"', '"how"'))
    (tmp_path / "class").mkdir()
    (tmp_path / "class/student-01.ipynb").write_bytes(as_file(solved()))
    with chdir(root):
        assert main(["grade", "2", str(tmp_path / "class")]) == 0
        assert grade_one(solved(), root=root)["mark"] == "3"
        assert main(["grade", "2", str(tmp_path / "class")]) == 1
