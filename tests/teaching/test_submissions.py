"""Reading submissions as students really save them. Nothing here starts a kernel."""

import io
import json
import zipfile
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from tests.teaching.in_process import grade, upload

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.files import zipped
from mlsteps.teaching.labs._choosing import choose
from mlsteps.teaching.labs._deliveries import Student, Upload, open_delivery, uploads_in
from mlsteps.teaching.labs._rebuilding import rebuild
from mlsteps.teaching.labs._spreadsheet import as_text
from mlsteps.teaching.labs._submission import UngradableError
from mlsteps.teaching.labs.lab import all_labs, as_file, find_lab


@pytest.fixture(scope="module")
def labs(course):
    return all_labs(course.root)


@pytest.fixture
def read(sums):
    def submit(notebook, encoding="utf-8", lab=sums):
        content = json.dumps(notebook).encode(encoding)
        file = Upload("student-01.ipynb", len(content), lambda: content)
        return rebuild(choose([file], lab)[0], lab)

    return submit


def code(work):
    cells = work.cells
    return [cell.source for cell in cells if cell.cell_type == "code" and cell.source]


def students_in(source):
    with open_delivery(source) as hand_ins:
        return {h.student: [u.name for u in h.uploads] for h in hand_ins}


def without_metadata(notebook):
    notebook.metadata.clear()
    for cell in notebook.cells:
        cell.metadata.clear()


def with_new_ids(notebook):
    for number, cell in enumerate(notebook.cells):
        cell.id = f"x{number}"


def with_windows_lines(notebook):
    for cell in notebook.cells:
        cell.source = [line + "\r\n" for line in cell.source.split("\n")]


def with_another_kernel(notebook):
    notebook.metadata.kernelspec.name = "conda-env-ml"


def with_skip_tags(notebook):
    for cell in notebook.cells:
        cell.metadata.tags = ["skip-execution"]


def in_reverse(notebook):
    notebook.cells.reverse()


@pytest.mark.parametrize(
    "save",
    [
        without_metadata,
        with_new_ids,
        with_windows_lines,
        with_another_kernel,
        with_skip_tags,
        in_reverse,
    ],
)
def test_an_editors_habits_change_nothing(read, solved, save):
    notebook = solved()
    save(notebook)
    assert read(notebook) == read(solved())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_changes_nothing(read, solved, encoding):
    assert read(solved(), encoding) == read(solved())


def test_with_neither_ids_nor_metadata_every_answer_is_found(read, labs):
    for lab in labs:
        notebook = deepcopy(lab.solution)
        notebook.cells.insert(3, new_code_cell("helper = 1"))
        notebook.cells.append(new_markdown_cell("One more thought."))
        whole = read(notebook, lab=lab)
        without_metadata(notebook)
        with_new_ids(notebook)
        stripped = read(notebook, lab=lab)
        assert stripped.notes == []
        assert [c.source for c in stripped.cells if c.source != "helper = 1"] == [
            c.source for c in whole.cells if c.source != "helper = 1"
        ]


@pytest.mark.parametrize("stripped", [False, True])
def test_no_lab_is_graded_as_another(read, labs, stripped):
    for lab, other in zip(labs, labs[1:] + labs[:1], strict=True):
        notebook = deepcopy(lab.solution)
        if stripped:
            without_metadata(notebook)
            with_new_ids(notebook)
        with pytest.raises(UngradableError, match=f"is not lab {other.name}"):
            read(notebook, lab=other)


def test_everything_that_a_student_wrote_is_in_the_transcript(course):
    lab = find_lab(course.root, "2")
    notebook = deepcopy(lab.handout)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["masking-question"].source += "\n\nTyped under the question."
    cells["erasing-answer"].update(
        new_code_cell("# In the wrong kind of cell"), id="erasing-answer"
    )
    pasted = {"a.png": {"image/png": "AAAA"}}
    notebook.cells.append(new_markdown_cell("In a new cell.", attachments=pasted))
    notebook.cells.insert(2, new_raw_cell("At the top."))
    notebook.cells.insert(0, new_code_cell(lab.solution.cells[3].source))
    marks = grade(lab, notebook, experiments=True)
    found = {block.text: (block.part, block.pictures) for block in marks.blocks}
    assert found["Typed under the question."] == ("masking-answer", [])
    assert found["In a new cell."] == ("masking-answer", ["AAAA"])
    assert found["# In the wrong kind of cell"] == ("erasing-answer", [])
    assert found["At the top."] == ("", [])
    assert marks.total == 5
    assert "column-gains" not in " ".join(marks.notes)


def test_added_cells_run_where_the_student_put_them(read, solved):
    notebook = solved()
    notebook.cells.insert(4, new_code_cell("helper = 1"))
    notebook.cells.insert(0, new_code_cell("import math"))
    expected = code(read(solved()))
    assert code(read(notebook)) == [
        "import math",
        *expected[:3],
        "helper = 1",
        *expected[3:],
    ]


@pytest.mark.parametrize("place", [2, 3])
def test_a_blank_copy_does_not_undo_the_answer(read, solved, sums, place):
    notebook = solved()
    notebook.cells.insert(place, deepcopy(sums.handout.cells[2]))
    assert code(read(notebook)) == code(read(solved()))


def test_an_import_added_to_a_given_cell_is_kept_and_the_original_runs_last(
    read, solved
):
    work = read(solved(setup="import math\nTWO = 3"))
    assert code(work)[:2] == ["import math\nTWO = 3", "TWO = 2"]
    assert work.notes == ["Cell setup was edited; the original was used."]


def test_a_check_reworded_since_the_handout_is_not_held_against_anyone(
    read, sums, solved
):
    later = deepcopy(sums)
    for notebook in (later.source, later.handout):
        notebook.cells[3].source += "\n# Reworded."
    assert read(solved(), lab=later).notes == []


def copy_of(lab, *, rewritten):
    """As a teacher makes a new lab, keeping the ids and rewriting some checks."""
    copy = deepcopy(lab)
    copy.name = "17-products"
    for cell in [*copy.source.cells, *copy.handout.cells]:
        if cell.id in rewritten:
            cell.source = cell.source.replace("(2) == 4", "(3) == 9")
    return copy


def test_the_original_is_not_graded_as_a_lab_that_was_copied_from_it(
    read, sums, solved
):
    copy = copy_of(sums, rewritten=["double-check", "square-check"])
    with pytest.raises(UngradableError, match=r"not lab 17-products\. It is 01-sums"):
        read(solved(), lab=copy)


def test_a_copy_that_only_mends_a_lab_grades_its_notebooks_and_says_so(sums, solved):
    copy = copy_of(sums, rewritten=["square-check"])
    notes = choose([upload(solved())], copy)[1]
    assert notes == ["The notebook was handed out as lab 01-sums."]
    own = solved(why="My answer to the copy.")
    own.metadata.mlsteps.lab = copy.name
    chosen, notes = choose([upload(solved()), upload(own)], copy)
    assert (chosen.cells[-1].source, notes) == ("My answer to the copy.", [])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ([], "no notebook cells"),
        ({"cells": 3}, "no notebook cells"),
        ({"cells": [None, {"source": 5, "metadata": []}]}, "is not lab 01-sums"),
        (
            {"cells": [{}], "metadata": {"mlsteps": {"lab": "02-trees"}}},
            "It is 02-trees",
        ),
        ({"cells": [{}], "metadata": {"mlsteps": {"format": 2}}}, "newer version"),
    ],
)
def test_what_is_not_this_lab_is_refused_with_a_reason(read, content, reason):
    with pytest.raises(UngradableError, match=reason):
        read(content)


def test_a_huge_file_is_refused_unread(tmp_path, sums):
    with (tmp_path / "a.ipynb").open("wb") as file:
        file.truncate(51_000_000)
    with pytest.raises(UngradableError, match="over 50 MB"):
        choose(uploads_in(tmp_path), sums)


def test_in_a_students_folder_the_one_answered_notebook_counts(tmp_path, sums, solved):
    with pytest.raises(UngradableError, match="No notebook"):
        choose(uploads_in(tmp_path), sums)
    (tmp_path / ".ipynb_checkpoints").mkdir()
    (tmp_path / ".ipynb_checkpoints" / "old.ipynb").write_text(json.dumps(solved()))
    (tmp_path / "01-sums.ipynb").write_text(json.dumps(sums.handout))
    (tmp_path / "report.pdf").write_bytes(b"%PDF\xff")
    (tmp_path / "mine.ipynb").write_text(json.dumps(solved()))
    assert choose(uploads_in(tmp_path), sums)[0].path == "mine.ipynb"
    (tmp_path / "copy.ipynb").write_text(json.dumps(solved()))
    assert choose(uploads_in(tmp_path), sums)[1] == [
        "Also handed in, and not read: report.pdf."
    ]
    (tmp_path / "copy.ipynb").unlink()
    (tmp_path / "final.ipynb").write_text(json.dumps(solved(why="On second thought.")))
    with pytest.raises(UngradableError, match=r"Several .* final.ipynb, mine.ipynb"):
        choose(uploads_in(tmp_path), sums)


def test_every_entry_but_litter_gets_a_name_of_its_own(tmp_path):
    with pytest.raises(TeachingError, match="no submissions"):
        students_in(tmp_path)
    for name in (
        "a (2).ipynb",
        "a.ipynb",
        "a.pdf",
        "b.c.ipynb",
        ".DS_Store",
        "Thumbs.db",
    ):
        (tmp_path / name).touch()
    names = [student.name for student in students_in(tmp_path)]
    assert names == ["a (2)", "a", "a (2) (2)", "b.c"]


def test_the_names_that_moodle_gives(tmp_path):
    names = [
        "Student One_101_assignsubmission_file/02-trees.ipynb",
        "Student One_101_assignsubmission_onlinetext/onlinetext.html",
        "Student_Two_102_assignsubmission_file_02_trees.ipynb",
        "Participant_103_assignsubmission_file_/a.ipynb",
    ]
    (tmp_path / "a.zip").write_bytes(zipped(dict.fromkeys(names, b"")))
    assert students_in(tmp_path / "a.zip") == {
        Student("Student One", "101", "moodle", None, "Student One_101"): [
            "02-trees.ipynb",
            "onlinetext.html",
        ],
        Student("Student_Two", "102", "moodle", None, "Student_Two_102"): [names[2]],
        Student("Participant", "103", "moodle", None, "Participant_103"): ["a.ipynb"],
    }


def test_the_names_that_canvas_gives(tmp_path):
    names = [
        "onestudent_4101_90001_02_trees_2026_1234_a.ipynb",
        "twostudent_LATE_4102_90007_02-trees-1.ipynb",
        "twostudent_LATE_4102_text.html",
        "LATE_anon_Ab3xZ_90009_02-trees.ipynb",
    ]
    (tmp_path / "a.zip").write_bytes(zipped(dict.fromkeys(names, b"")))
    assert students_in(tmp_path / "a.zip") == {
        Student("onestudent", "4101", "canvas", False): names[:1],
        Student("twostudent", "4102", "canvas", True): names[1:3],
        Student("anon", "Ab3xZ", "canvas", True): names[3:],
    }


@pytest.mark.parametrize(
    "name", ["../a.ipynb", "/a.ipynb", "a\\..\\..\\b", "C:/a.ipynb"]
)
def test_a_path_that_leaves_the_folder_is_refused(tmp_path, sums, name):
    content = zipped({name: as_file(sums.solution)})
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(TeachingError, match="leaves the folder"):
        students_in(tmp_path / "a.zip")
    with pytest.raises(UngradableError, match="leaves the folder"):
        choose(uploads_in(tmp_path), sums)


def test_a_zip_bomb_is_refused_unread(tmp_path, sums):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in "ab":
            archive.writestr(f"{name}.ipynb", b"")
            archive.getinfo(f"{name}.ipynb").file_size = 2_100_000_000
    (tmp_path / "a.zip").write_bytes(buffer.getvalue())
    with pytest.raises(TeachingError, match="more than 4000 MB"):
        students_in(tmp_path / "a.zip")
    with pytest.raises(UngradableError, match="more than 4000 MB"):
        choose([*uploads_in(tmp_path)], sums)
    assert (
        choose([*uploads_in(tmp_path), upload(sums.solution)], sums)[0].path
        == "student-01.ipynb"
    )


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "007", "1e5", "TRUE", "Mar-1"],
)
def test_a_name_that_a_spreadsheet_would_interpret_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["student-01", "学生", "Élève, 2", "may", "s007"])
def test_an_ordinary_name_is_left_alone(name):
    assert as_text(name) == name
