"""From the zip that a teacher downloads to the files that they upload again."""

import csv
import html
import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from tests.teaching.invented_class import EARNS, invent

from mlsteps.cli import main
from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.files import zipped
from mlsteps.teaching.labs import autograder
from mlsteps.teaching.labs._feedback import feedback_notebook
from mlsteps.teaching.labs._marking import Block
from mlsteps.teaching.labs._totals import Result, results_in
from mlsteps.teaching.labs.gradebook import Gradebook
from mlsteps.teaching.labs.lab import as_file, find_lab
from mlsteps.teaching.labs.marking_page import MarkingBackend
from mlsteps.teaching.labs.roster import read_sheet
from mlsteps.teaching.labs.seed import private_seed
from mlsteps.teaching.labs.term import term_marks

SIZE = 17


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def save(path, rows, delimiter=","):
    """As a spreadsheet would: with its own separator, and no needless quotes."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def type_in(out, changes, rows=None, delimiter=","):
    rows = rows or rows_of(out / "marks.csv")
    for row in rows:
        row |= {name: row.get(name, "") for own in changes.values() for name in own}
        row |= changes.get(row["student"], {})
    save(out / "marks.csv", rows[::-1], delimiter)


@pytest.fixture(scope="module")
def graded(tmp_path_factory, course, small_course, sums):
    """Each system's class, graded once. A test gets a copy of its own."""
    folders = {}

    def get(system):
        if system not in folders:
            folder = tmp_path_factory.mktemp(system)
            delivery, sheet, troubles = invent(
                system, SIZE, sums, find_lab(course.root, "3")
            )
            (folder / "week.zip").write_bytes(delivery)
            (folder / "sheet.csv").write_bytes(sheet)
            options = ["--roster", folder / "sheet.csv", "--late-penalty=25%"]
            # As on Windows, where redirected output cannot spell Łukasz.
            subprocess.run(
                [
                    sys.executable,
                    "-m",
                    "mlsteps",
                    "grade",
                    "1",
                    folder / "week.zip",
                    *options,
                ],
                cwd=small_course,
                env=os.environ | {"PYTHONIOENCODING": "cp1252"},
                check=True,
            )
            folders[system] = folder, troubles
        return folders[system]

    return get


@pytest.fixture
def week(request, graded, small_course, tmp_path, capsys):
    source, troubles = graded(getattr(request, "param", "moodle"))
    folder = shutil.copytree(source, tmp_path / "week")
    out = folder / "week-graded"

    def run(*arguments, status=0, root=small_course):
        with chdir(root):
            assert main(list(map(str, arguments))) == status
        said = capsys.readouterr()
        return said.out + said.err

    def read_all(points=2, results=out, marker="teacher"):
        backend = MarkingBackend(Gradebook(results), marker)
        for result in backend.graded():
            backend.save(
                result.record.student.key, "why", points, "Say *why* $x$ grows.", []
            )

    return SimpleNamespace(
        folder=folder,
        out=out,
        troubles=troubles,
        who={trouble: name for name, trouble in troubles.items()},
        run=run,
        read_all=read_all,
        regrade=lambda *more, **kw: run("grade", 1, folder / "week.zip", *more, **kw),
        rows=lambda: {r["student"].lstrip("'"): r for r in rows_of(out / "marks.csv")},
    )


both = pytest.mark.parametrize("week", ["moodle", "canvas"], indirect=True)


@both
def test_each_student_has_one_row_and_the_right_mark(week):
    assert len(rows_of(week.out / "marks.csv")) == SIZE
    shares = {name: EARNS.get(trouble, 1) for name, trouble in week.troubles.items()}
    assert {name: row["mark"] for name, row in week.rows().items()} == {
        name: "" if share is None else str(3 * share) for name, share in shares.items()
    }
    assert (
        "They wrote: Sorry it is short & late."
        in week.rows()[week.who["text-only"]]["notes"]
    )

    def page(trouble):
        (path,) = week.out.glob(f"feedback/{week.who[trouble]} (*).html")
        return BeautifulSoup(path.read_text("utf-8"), "html.parser")

    assert "It is in a cell of my own." in page("added-answer").text
    assert "Because it is so." in page("stripped").text
    assert "Sorry it is short & late." in page("text-too").text
    assert page("hostile").select("script, a, [src], [href], [onerror]") == []
    assert page("hostile").select_one("math mfrac").text == "12"


def test_moodle_gets_its_worksheet_and_its_feedback(week):
    sheet = week.folder / "sheet.csv"
    assert "has 1 unread" in week.run("return", week.out, sheet)
    week.read_all()
    type_in(
        week.out,
        {
            "Łukasz 01": {"late": "Yes", "comment": "<b> & all"},
            week.who["corrupt"]: {"total": "1,5"},
        },
        delimiter=";",
    )
    said = week.run("return", week.out, sheet)
    assert f"Left out: {week.who['other-lab']} is not graded" in said

    before, after = rows_of(sheet), rows_of(week.out / "for-moodle.csv")
    changed = ("Grade", "Feedback comments")
    # A row that was not filled in could undo what has been entered since the download.
    left_out = week.who["other-lab"], week.who["text-only"], "Student 18"
    assert [r | dict.fromkeys(changed, "") for r in after] == [
        row for row in before if row["Full name"] not in left_out
    ]
    grades = {row["Full name"]: row["Grade"] for row in after}
    # Of 6 points: 3 + 2, the same less a quarter, 0 + 2, and the 1.5 that was typed.
    assert grades["学生 02"] == "83.33"
    assert grades["Łukasz 01"] == "62.5"
    assert (grades[week.who["blank"]], grades[week.who["corrupt"]]) == ("33.33", "25")
    assert grades[week.who["late"]] == "62.5"
    assert (
        after[0]["Feedback comments"]
        == "Your mark is 3.75 out of 6. &lt;b&gt; &amp; all"
    )
    with ZipFile(week.out / "feedback-for-moodle.zip") as feedback:
        assert len(feedback.namelist()) == SIZE - 2
        page = feedback.read(
            "Łukasz 01_101_assignsubmission_file/feedback.html"
        ).decode()
    assert all(text in page for text in ("3.75 out of 6", "Say <em>why</em>", "late"))


def test_a_worksheet_in_german_is_filled_too(week):
    titles = "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Geändert,Kommentar"
    # The third has a student's number and another name, as a team's files would.
    names = enumerate(["Łukasz 01", "学生 02", "Student 99"], start=101)
    lines = [f'Teilnehmer/in{n},{name},,Abgegeben,,"12,00",Ja,-,' for n, name in names]
    (week.folder / "de.csv").write_text("\n".join([titles, *lines]), "utf-8")
    week.read_all()
    week.run("return", week.out, week.folder / "de.csv")
    assert [r["Bewertung"] for r in rows_of(week.out / "for-moodle.csv")] == [
        "10",
        "10",
    ]


def test_a_teacher_overrules_moodle_on_lateness_and_an_extension_counts(week):
    sheet, late = week.folder / "sheet.csv", week.who["late"]
    week.read_all()
    assert f"Late: {late}." in week.run("return", week.out, sheet)
    rows = rows_of(sheet)
    rows[0]["Status"] = "Submitted for grading - 5 mins 2 secs late - Graded"
    rows[SIZE - 2]["Status"] = "Submitted for grading - Extension granted until: Friday"
    save(sheet, rows)
    said = week.run("return", week.out, sheet)
    assert "Late: Łukasz 01." in said
    assert f"if {late}'s earlier grade was uploaded" in said
    type_in(week.out, {"Łukasz 01": {"late": "no"}})
    week.run("return", week.out, sheet)
    assert returned_grades(week)["Łukasz 01"] == returned_grades(week)[late] == "83.33"


def test_a_penalty_that_nobody_can_pay_is_pointed_out(week):
    said = week.regrade("--out", week.folder / "no-roster", "--late-penalty", 10)
    assert "nothing says who was late" in said


@pytest.mark.parametrize("week", ["canvas"], indirect=True)
def test_canvas_with_split_names(week):
    (week.folder / "split.csv").write_text(
        "LastName,FirstName,ID,Section,Lab 1 (5501),Current Score\n"
        "    Points Possible,,,,12,(read only)\nOne,Student,4101,A,,\n"
    )
    week.read_all()
    week.run("return", week.out, week.folder / "split.csv")
    *_, row = rows_of(week.out / "for-canvas.csv")
    assert list(row.values()) == ["One", "Student", "4101", "A", "10"]


@pytest.mark.parametrize("week", ["canvas"], indirect=True)
def test_anonymous_grading_is_named_as_the_cause(week, solved):
    source = week.folder / "anonymous.zip"
    source.write_bytes(zipped({"anon_Ab3xZ_90001_a.ipynb": as_file(solved())}))
    said = week.run("grade", 1, source, "--roster", week.folder / "sheet.csv", status=1)
    assert "grades anonymously" in said


@pytest.mark.parametrize("week", ["canvas"], indirect=True)
def test_canvas_gets_one_column_and_notebooks(week):
    sheet = week.folder / "sheet.csv"
    rows = rows_of(sheet)
    rows[1]["Lab 1 (5501)"], rows[-1]["Lab 1 (5501)"] = "EX", "40"
    save(sheet, rows)
    week.read_all()
    assert "Kept: Łukasz 01 has EX" in week.run("return", week.out, sheet)
    after = rows_of(week.out / "for-canvas.csv")
    assert list(after[0]) == ["Student", "ID", "SIS User ID", "Section", "Lab 1 (5501)"]
    grades = {row["Student"].strip(): row["Lab 1 (5501)"] for row in after}
    assert grades["Points Possible"] == "100"
    # A row that was not filled in would undo what has been entered since the export.
    assert not {"Łukasz 01", "Student 18", week.who["corrupt"]} & set(grades)
    assert (grades["学生 02"], grades[week.who["late"]]) == ("83.33", "62.5")
    with (
        ZipFile(week.out / "feedback-for-canvas.zip") as feedback,
        ZipFile(week.folder / "week.zip") as given,
    ):
        assert set(feedback.namelist()) < set(given.namelist())
        assert "student09_4109_90091_mine.ipynb" in feedback.namelist()
        inner = ZipFile(io.BytesIO(feedback.read("student10_4110_90100_work.zip")))
        notebook = nbformat.reads(inner.read("feedback.ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert "5 out of 6" in notebook.cells[0].source
    assert "Say *why*" in notebook.cells[-1].source

    # A grade that we sent may be corrected. One that a person entered may not.
    rows[2]["Lab 1 (5501)"] = grades["学生 02"]
    save(sheet, rows)
    week.read_all(3)
    week.run("return", week.out, sheet)
    first = rows_of(week.out / "for-canvas.csv")[1]
    assert (first["Student"], first["Lab 1 (5501)"]) == ("学生 02", "100")


def test_grading_again_reruns_only_what_changed_and_loses_nothing(
    week, solved, course_with
):
    stale = rows_of(week.out / "marks.csv")
    week.read_all()
    assert "0 to run" in week.regrade()
    # This copy was open all along, and is saved only now.
    type_in(week.out, {"学生 02": {"mark": "2.5", "Seat": "B7"}}, stale)

    late = {
        "Łukasz 01_101_assignsubmission_file/a.ipynb": as_file(solved(why="New.")),
        "Student 18_118_assignsubmission_file/a.ipynb": as_file(solved()),
    }
    (week.folder / "late.zip").write_bytes(zipped(late))
    assert "2 to run" in week.run(
        "grade", 1, week.folder / "late.zip", "--out", week.out
    )
    rows = week.rows()
    assert len(rows) == SIZE + 1
    assert [rows["学生 02"][name] for name in ("total", "Seat")] == ["4.5", "B7"]
    assert (rows["Student 17"]["total"], rows["Student 18"]["unread"]) == ("5", "1")
    assert (rows["Łukasz 01"]["read:why"], rows["Łukasz 01"]["total"]) == ("2", "")
    assert "Changed since it was marked: why." in rows["Łukasz 01"]["notes"]

    mended = course_with('"points": 2', '"points": 4')
    said = week.run(
        "grade", 1, week.folder / "late.zip", "--out", week.out, root=mended
    )
    assert f"{SIZE - 2} to run" in said
    assert (week.rows()["Student 17"]["total"], week.rows()["学生 02"]["total"]) == (
        "7",
        "4.5",
    )
    type_in(week.out, {"学生 02": {"mark": ""}})
    week.run("grade", 1, week.folder / "late.zip", "--out", week.out, root=mended)
    assert week.rows()["学生 02"]["total"] == "7"


def test_a_typing_slip_is_named_and_nothing_is_written(week):
    type_in(week.out, {"学生 02": {"total": "4 points"}})
    typed = (week.out / "marks.csv").read_bytes()
    assert "the total of 学生 02 is '4 points'" in week.regrade(status=1)
    assert (week.out / "marks.csv").read_bytes() == typed


def test_a_spreadsheet_that_is_open_costs_nothing(week, monkeypatch, solved):
    write = Path.write_bytes

    def as_on_windows(path, content):
        if path.name == "marks.csv":
            raise PermissionError(13, "in use", str(path))
        return write(path, content)

    new = {"Student 18_118_assignsubmission_file/a.ipynb": as_file(solved())}
    (week.folder / "week.zip").write_bytes(zipped(new))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", as_on_windows)
        assert "open in another program" in week.regrade(status=1)
    assert "0 to run" in week.regrade()
    assert week.rows()["Student 18"]["mark"] == "3"


def test_two_assistants_merge_their_marks(week, tmp_path):
    copy = shutil.copytree(week.out, tmp_path / "copy")
    MarkingBackend(Gradebook(week.out), "first").save(
        "moodle 101", "why", 1, "Mine.", []
    )
    week.read_all(3, copy, "second")
    MarkingBackend(Gradebook(week.out), "first").save(
        "moodle 102", "why", 3, "Later.", []
    )
    said = week.run("mark", week.out, "--merge", copy)
    assert said.count("Both of you") == 3  # One mark, and two comments.
    assert "why of Łukasz 01. The later 3 (second) counts, and not 1 (first)." in said
    assert [week.rows()[name]["total"] for name in ("Łukasz 01", "Student 17")] == [
        "6",
        "6",
    ]
    assert "Later." in (week.out / "feedback/学生 02 (102).html").read_text("utf-8")
    assert "Took in 0" in week.run("mark", week.out, "--merge", copy)


def test_marks_of_format_1_are_kept_and_their_own_columns_carried(
    grade_one, solved, tmp_path
):
    old = (
        '"student","mark","out_of","status","notes","written","written_out_of","file",'
        '"lab","format","check:double-check","check:square-check","essay","total"\r\n'
        '"student-01",2,3,"graded","",1,1,"student-01.ipynb","01-sums",1,1,2,4.5,6.5\r\n'
    )
    (tmp_path / "class-graded/feedback").mkdir(parents=True)
    (tmp_path / "class-graded/marks.csv").write_text(old, "utf-8-sig", newline="")
    (tmp_path / "class-graded/feedback/student-01.html").write_text("my remarks")
    row = grade_one(solved())
    assert (row["mark"], row["essay"], row["your total"]) == ("2", "4.5", "6.5")
    earlier = tmp_path / "class-graded/earlier/1"
    assert (earlier / "marks.csv").read_bytes() == old.encode("utf-8-sig")
    assert (earlier / "feedback/student-01.html").read_text() == "my remarks"


def test_a_term_counts_the_best_labs(week, tmp_path):
    week.read_all()
    header = "student;mark;out_of;lab\n"
    for lab, lines in {
        "02-a": "łukasz 01;20;20;02-a\n学生 02;5;20;02-a",
        "03-b": "Łukasz 01;10,0;20;03-b",
    }.items():
        (tmp_path / lab).mkdir()
        (tmp_path / lab / "marks.csv").write_text(header + lines, "utf-8")
    labs = [week.out, tmp_path / "02-a", tmp_path / "03-b"]
    week.run("term", *labs, "--best=2", "--out", tmp_path / "term.csv")
    term = {row["student"]: row for row in rows_of(tmp_path / "term.csv")}
    assert len(term) == SIZE
    # The means of 1 and 5/6, of 5/6 and 1/4, and of 5/6 and 0.
    wanted = {"Łukasz 01": "91.67", "学生 02": "54.17", "Student 17": "41.67"}
    assert {name: term[name]["percent"] for name in wanted} == wanted
    assert term["Łukasz 01"]["weighted"] == "27.5"
    assert term[week.who["corrupt"]]["percent"] == ""
    # As Windows passes it on, and with what a Mac leaves on a memory stick.
    (next(week.out.rglob("students")) / "._x.json").write_bytes(b"\0\5\26\7")
    week.run(
        "term", week.out, tmp_path / "0*-*", "--best=2", "--out", tmp_path / "2.csv"
    )
    assert rows_of(tmp_path / "2.csv") == rows_of(tmp_path / "term.csv")
    assert "given twice" in week.run("term", week.out, week.out, status=1)


def test_an_autograder_reports_each_check_in_gradescopes_form(week, solved, tmp_path):
    week.run("gradescope", 1, "--out", tmp_path, "--install", "seaborn", "sympy==1.13")
    root = tmp_path / "autograder"
    with ZipFile(tmp_path / "01-sums.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(root / "source")
    # In the place of setup.sh, which the tests of installation run.
    (root / "python").symlink_to(sys.prefix)
    (root / "submission").mkdir()
    (root / "submission/a.ipynb").write_bytes(
        as_file(solved(double="def double(x): return 4"))
    )
    for_staff = subprocess.check_output(
        ["bash", root / "source/run_autograder"],
        env=os.environ | {"AUTOGRADER": str(root)},
        text=True,
    )
    assert "double-check" in for_staff
    tests = json.loads((root / "results/results.json").read_text())["tests"]
    # A hidden test would hide the student's total for ever.
    assert "hidden" not in [test["visibility"] for test in tests]
    assert [
        (t["name"], t["score"], t["max_score"], t["output"]) for t in tests[:2]
    ] == [
        ("double-check", 0, 1, "Try 7."),
        ("square-check", 2, 2, "Passed."),
    ]
    (root / "submission/a.ipynb").write_bytes(as_file(solved(double="def double(x) 4")))
    shown = [
        t for t in autograder.results(root)["tests"] if t["visibility"] == "visible"
    ]
    assert shown[-1]["output"].startswith("def double(x) 4\nSyntaxError")

    assert (root / "source/requirements.txt").read_text() == "seaborn\nsympy==1.13\n"
    autograder.main(root, is_setup=True)
    lab = root / "source/01-sums.ipynb"
    whole = nbformat.read(lab, 4)
    whole.cells.append(nbformat.v4.new_code_cell("import seaborm"))
    lab.write_bytes(as_file(whole))
    with pytest.raises(SystemExit, match=r"seaborm.* --install"):
        autograder.main(root, is_setup=True)
    lab.write_bytes(lab.read_bytes().replace(b"'Try 7.'", b"''; 1 / 0"))
    with pytest.raises(SystemExit, match="own solution fails"):
        autograder.main(root, is_setup=True)


def test_a_row_of_totals_in_a_worksheet_is_named(tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("Identifier;Full name;Grade\nParticipant 7;A;4\n;Total;4\n")
    with pytest.raises(TeachingError, match="the row that begins 'Total'"):
        read_sheet(sheet)


def add_row(out, **cells):
    rows = rows_of(out / "marks.csv")
    save(out / "marks.csv", [*rows, dict.fromkeys(rows[0], "") | cells])


def returned_grades(week):
    (path,) = week.out.glob("for-*.csv")
    rows = [list(row.values()) for row in rows_of(path)]
    return {row[1 if "moodle" in path.name else 0]: row[4] for row in rows}


@both
@pytest.mark.parametrize("known_by", ["id", "email"])
def test_a_student_who_is_added_by_hand_gets_their_total(week, known_by):
    number = "118" if week.rows()["学生 02"]["system"] == "moodle" else "4118"
    who = {"id": number} if known_by == "id" else {"email": "s18@example.invalid"}
    add_row(week.out, student="Student 18", total="4,5", **who)
    add_row(week.out, student="Average", total="3")
    week.run("return", week.out, week.folder / "sheet.csv")
    assert returned_grades(week)["Student 18"] == "75"
    assert len(week.rows()) == SIZE + 1
    assert week.rows()["Student 18"]["total"] == "4.5"


def test_a_row_that_is_nobodys_or_a_second_one_is_named(week):
    rows = rows_of(week.out / "marks.csv")
    add_row(week.out, student="Student 18", total="4")
    assert "Student 18 is not in this class" in week.regrade(status=1)
    save(week.out / "marks.csv", [*rows, rows[-1] | {"student": "Student 18"}])
    assert "two rows are for 学生 02" in week.regrade(status=1)


@both
def test_work_that_came_by_email_joins_the_class(week, solved, tmp_path):
    (tmp_path / "emailed").mkdir()
    (tmp_path / "emailed/student 18.ipynb").write_bytes(as_file(solved()))
    week.run("grade", 1, tmp_path / "emailed", "--out", week.out)
    week.read_all()
    week.run("return", week.out, week.folder / "sheet.csv")
    assert returned_grades(week)["Student 18"] == "83.33"


def test_emailed_work_can_give_way_to_an_upload(week, solved, tmp_path):
    (tmp_path / "emailed").mkdir()
    for name in "Student 17", "Student 18":
        (tmp_path / f"emailed/{name}.ipynb").write_bytes(as_file(solved()))
    week.run("grade", 1, tmp_path / "emailed", "--out", week.out)
    for deleted in "Student 18.ipynb", "Student 17.ipynb":
        rows = rows_of(week.out / "marks.csv")
        save(week.out / "marks.csv", [row for row in rows if row["file"] != deleted])
        week.regrade()
    emailed = [row for row in rows_of(week.out / "marks.csv") if not row["id"]]
    assert [row["student"] for row in emailed] == ["Student 18"]


def test_a_student_from_a_plain_folder_can_be_renamed(
    grade_one, solved, tmp_path, small_course, read_marks
):
    grade_one(solved())
    out = tmp_path / "class-graded"
    type_in(out, {"student-01": {"student": "Student One", "total": "5"}})
    with chdir(small_course):
        assert main(["grade", "1", str(tmp_path / "class")]) == 0
    assert {name: r["total"] for name, r in read_marks(out).items()} == {
        "Student One": "5"
    }


def test_words_added_to_our_comment_in_moodle_are_kept(week):
    sheet = week.folder / "sheet.csv"
    week.read_all()
    week.run("return", week.out, sheet)
    rows = rows_of(week.out / "for-moodle.csv")
    rows[0]["Feedback comments"] += " See me on Friday."
    rows[1]["Feedback comments"] = f"<p>{rows[1]['Feedback comments']}</p>"
    save(sheet, rows)
    week.read_all(3)
    assert "Kept: the comment that Łukasz 01" in week.run("return", week.out, sheet)
    after = [row["Feedback comments"] for row in rows_of(week.out / "for-moodle.csv")]
    assert after[:2] == [rows[0]["Feedback comments"], "Your mark is 6 out of 6."]


def test_a_typed_total_is_questioned_when_the_work_changes(week, solved):
    type_in(week.out, {"Łukasz 01": {"total": "1"}, "学生 02": {"total": "2"}})
    late = {"Łukasz 01_101_assignsubmission_file/a.ipynb": as_file(solved(why="New."))}
    (week.folder / "week.zip").write_bytes(zipped(late))
    said = week.regrade()
    assert said.count("has handed in again since you typed the total") == 1
    row = week.rows()["Łukasz 01"]
    assert (row["total"], "The work has changed since." in row["notes"]) == ("1", True)


def test_more_points_than_a_question_has_are_refused(week):
    type_in(week.out, {"学生 02": {"read:why": "22"}})
    assert "is 22. Give 0 to 3." in week.regrade(status=1)


def test_an_ungraded_student_with_a_typed_mark_needs_a_total(week):
    type_in(week.out, {week.who["corrupt"]: {"mark": "2"}})
    said = week.run("return", week.out, week.folder / "sheet.csv")
    assert f"{week.who['corrupt']} is not graded; type a total" in said


@pytest.mark.parametrize("week", ["canvas"], indirect=True)
def test_a_quiz_about_the_lab_is_not_taken_for_the_lab(week):
    sheet = week.folder / "sheet.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"Lab 12 (", b"Lab 1 prep ("))
    assert "Filled in 'Lab 1 (5501)' for" in week.run("return", week.out, sheet)
    sheet.write_bytes(sheet.read_bytes().replace(b"Lab 1 (", b"Pre-lab 1 quiz ("))
    assert "Which column" in week.run("return", week.out, sheet, status=1)


@pytest.mark.parametrize("week", ["canvas"], indirect=True)
def test_a_slip_in_a_typed_id_gives_nobody_the_mark(week):
    add_row(week.out, student="Someone Else", id="4118", total="6")
    said = week.run("return", week.out, week.folder / "sheet.csv")
    assert "Someone Else is not in the sheet" in said
    assert "Student 18" not in returned_grades(week)
    type_in(week.out, {"Someone Else": {"student": "Student 18"}})
    week.run("return", week.out, week.folder / "sheet.csv")
    assert returned_grades(week)["Student 18"] == "100"


def test_an_id_may_be_typed_as_moodle_shows_it(week):
    add_row(week.out, student="Student 18", id="Participant 118", total="3")
    week.run("return", week.out, week.folder / "sheet.csv")
    assert returned_grades(week)["Student 18"] == "50"


def test_a_namesake_can_be_added(week):
    add_row(week.out, student="Student 17", email="s18@example.invalid", total="3")
    week.read_all()
    week.run("return", week.out, week.folder / "sheet.csv")
    assert [returned_grades(week)[f"Student {n}"] for n in (17, 18)] == ["83.33", "50"]


def test_an_added_student_who_hands_in_after_all(week, solved):
    sheet = week.folder / "sheet.csv"
    add_row(week.out, student="Student 18", email="s18@example.invalid", total="0")
    late = {"Student 18_118_assignsubmission_file/a.ipynb": as_file(solved())}
    (week.folder / "week.zip").write_bytes(zipped(late))
    week.regrade()
    assert "Student 18 has two rows" in week.run("return", week.out, sheet)
    save(
        week.out / "marks.csv", [r for r in rows_of(week.out / "marks.csv") if r["id"]]
    )
    week.read_all()
    week.run("return", week.out, sheet)
    assert returned_grades(week)["Student 18"] == "83.33"
    assert len(rows_of(week.out / "marks.csv")) == SIZE + 1


def test_deleting_an_added_row_takes_back_its_total(week, solved):
    add_row(week.out, student="Student 18", id="118", total="0")
    week.regrade()
    rows = rows_of(week.out / "marks.csv")
    save(week.out / "marks.csv", rows[:3])  # as if filtered: this takes nobody back
    week.regrade()
    assert week.rows()["Student 18"]["total"] == "0"
    save(week.out / "marks.csv", [row for row in rows if row["id"] != "'118"])
    late = {"Student 18_118_assignsubmission_file/a.ipynb": as_file(solved())}
    (week.folder / "week.zip").write_bytes(zipped(late))
    week.regrade()
    week.read_all()
    week.run("return", week.out, week.folder / "sheet.csv")
    assert returned_grades(week)["Student 18"] == "83.33"


def test_a_term_joins_emailed_work_to_a_canvas_student(tmp_path):
    header = "student,mark,out_of,lab,system,id\n"
    sheets = [tmp_path / "uploaded.csv", tmp_path / "emailed.csv"]
    sheets[0].write_text(f"{header}Student 01,20,20,01-a,canvas,4101\n")
    sheets[1].write_text(f"{header}Student 01,10,20,02-b,,\n")
    (tmp_path / "term.csv").write_bytes(term_marks(sheets, best=2, weight=30))
    assert [row["percent"] for row in rows_of(tmp_path / "term.csv")] == ["75.0"]


FIRST, KEY = "Łukasz 01", "moodle 101"


def on_page(results, marker="teacher", **entered):
    MarkingBackend(Gradebook(results), marker).save(KEY, "why", **entered)


def after_a_command(week):
    said = week.run("term", week.out, "--out", week.folder / "term.csv")
    (week.folder / "term.csv").unlink()
    return said


def test_a_sheet_that_stays_open_replays_none_of_its_edits(week):
    sheet = rows_of(week.out / "marks.csv")
    type_in(week.out, {FIRST: {"read:why": "1"}}, sheet)
    on_page(week.out, points="2")
    after_a_command(week)
    type_in(week.out, {"学生 02": {"comment": "Well done."}}, sheet)
    after_a_command(week)
    assert week.rows()[FIRST]["read:why"] == "2"
    assert week.rows()["学生 02"]["comment"] == "Well done."
    type_in(week.out, {FIRST: {"read:why": "3"}}, sheet)
    after_a_command(week)
    assert week.rows()[FIRST]["read:why"] == "3"


def test_an_earlier_copy_without_an_edit_is_questioned(week):
    untouched = rows_of(week.out / "marks.csv")
    type_in(week.out, {FIRST: {"total": "1"}})
    after_a_command(week)
    type_in(week.out, {"学生 02": {"total": "2"}}, untouched)
    assert f"nothing for the total of {FIRST}. The later entry (1)" in after_a_command(
        week
    )
    assert [week.rows()[name]["total"] for name in (FIRST, "学生 02")] == ["1", "2"]


def test_the_page_and_the_sheet_can_be_used_in_turns(week):
    backend, written = (
        MarkingBackend(Gradebook(week.out), "a"),
        (week.out / "marks.csv").read_bytes(),
    )
    type_in(week.out, {"学生 02": {"mark": "1", "total": "1"}})
    backend.overview()
    (week.out / "marks.csv").write_bytes(written)  # Undone.
    backend.overview()
    type_in(week.out, {FIRST: {"read:why": "0,5"}})
    assert backend.answer(KEY, "why")["points"] == 0.5
    backend.save(KEY, "why", "2,5")
    after_a_command(week)
    assert week.rows()[FIRST]["read:why"] == "2.5"
    assert [week.rows()["学生 02"][c] for c in ("mark", "total", "notes")] == [
        "3",
        "",
        "",
    ]


def test_what_an_assistant_typed_is_dated_by_their_file(week, tmp_path):
    copy = shutil.copytree(week.out, tmp_path / "copy")
    type_in(copy, {FIRST: {"read:why": "1"}})
    on_page(week.out, points="2")
    said = week.run("mark", week.out, "--merge", copy)
    assert "The later 2 (teacher) counts, and not 1 (marks.csv)" in said
    assert week.rows()[FIRST]["read:why"] == "2"


def test_an_edit_that_went_out_with_the_copy_does_not_come_back(week, tmp_path):
    type_in(week.out, {FIRST: {"read:why": "1"}})
    copy = shutil.copytree(week.out, tmp_path / "copy")
    on_page(week.out, points="2")
    (copy / "marks.csv").touch()  # As when it is unpacked from an email.
    assert "Took in 0" in week.run("mark", week.out, "--merge", copy)
    assert week.rows()[FIRST]["read:why"] == "2"


def test_an_edit_counts_though_the_files_clock_is_slow(week):
    week.read_all(2)
    after_a_command(week)
    type_in(week.out, {FIRST: {"read:why": "1"}})
    os.utime(week.out / "marks.csv", (0, 0))
    after_a_command(week)
    assert week.rows()[FIRST]["read:why"] == "1"


def test_a_comment_from_one_copy_joins_the_mark_from_another(week, tmp_path):
    a, b = (shutil.copytree(week.out, tmp_path / name) for name in "ab")
    on_page(a, "a", points="2")
    on_page(b, "b", comment="First line\nsecond line")
    add_row(b, student="Student 30", id="130", total="4")
    said = week.run("mark", week.out, "--merge", a, "--merge", b)
    assert "Both of you" not in said
    assert [week.rows()[name]["total"] for name in (FIRST, "Student 30")] == ["5", "4"]
    page = (week.out / f"feedback/{FIRST} (101).html").read_text("utf-8")
    assert "First line<br />\nsecond line" in page


@pytest.mark.parametrize("kept", [-1, -3])
def test_a_sheet_without_its_revision_is_refused(week, kept):
    rows = [dict([*row.items()][:kept]) for row in rows_of(week.out / "marks.csv")]
    type_in(week.out, {FIRST: {"total": "1"}}, rows)
    assert "has lost its column `revision`" in week.regrade(status=1)


@pytest.mark.parametrize("typed", ["1-", "1e", "two", "nan", "-1", "3,5"])
def test_points_that_are_no_number_in_range_leave_the_mark(week, typed):
    on_page(week.out, points="2")
    with pytest.raises(ValueError, match="a number between 0 and 3"):
        on_page(week.out, points=typed)
    assert MarkingBackend(Gradebook(week.out), "a").answer(KEY, "why")["points"] == 2


def test_a_comment_from_another_tab_is_kept(week):
    on_page(week.out, "a", comment="Mine.", replaces="")
    on_page(week.out, "b", comment="Yours.", replaces="")
    backend = MarkingBackend(Gradebook(week.out), "a")
    assert backend.answer(KEY, "why")["comment"] == "Mine.\n\nYours."
    on_page(week.out, "b", comment="Ours.", replaces="Mine.\n\nYours.")
    assert backend.answer(KEY, "why")["comment"] == "Ours."


def test_two_markers_who_type_in_turns_leave_no_drafts(week):
    backend = MarkingBackend(Gradebook(week.out), "a")
    boxes = {"a": "", "b": ""}
    for tab, more in ("a", "The plot"), ("b", "Good "), ("a", " is bare."), ("b", "k."):
        typed = {"comment": boxes[tab] + more, "replaces": boxes[tab]}
        boxes[tab] = backend.save(KEY, "why", **typed)["merged"]
    assert backend.answer(KEY, "why")["comment"] == "The plot is bare.\n\nGood k."


@pytest.mark.parametrize(
    ("cells", "penalty"),
    [
        ({"late": "yes", "penalty": "9"}, "0.75"),
        ({"total": "2", "penalty": "9"}, "0"),
        ({"penalty": "0.4"}, "0"),
    ],
)
def test_a_penalty_may_be_rounded_or_follow_another_edit(week, cells, penalty):
    type_in(week.out, {FIRST: cells})
    after_a_command(week)
    assert week.rows()[FIRST]["penalty"] == penalty


@pytest.mark.parametrize("week", ["canvas"], indirect=True)
def test_prices_in_a_comment_are_no_math_in_jupyter(week):
    type_in(week.out, {FIRST: {"comment": "$5 or $10"}})
    after_a_command(week)
    [result] = [r for r in results_in(Gradebook(week.out)) if r.entered("comment")]
    top = "".join(json.loads(feedback_notebook(result))["cells"][0]["source"])
    assert r"<span>\$</span>5 or <span>\$</span>10" in top


def test_the_page_tells_namesakes_apart_and_warns_of_a_typed_total(week):
    type_in(week.out, {"学生 02": {"student": FIRST, "total": "2"}})
    backend = MarkingBackend(Gradebook(week.out), "a")
    names = {s["key"]: s["name"] for s in backend.overview()["students"]}
    pair = KEY, "moodle 102"
    assert [names[key] for key in pair] == [f"{FIRST} (101)", f"{FIRST} (102)"]
    assert [backend.answer(key, "why")["overruled"] for key in pair] == [False, True]


def test_a_mark_typed_while_only_the_checks_count_is_a_mark(week):
    week.read_all(3)
    after_a_command(week)
    sheet = rows_of(week.out / "marks.csv")
    week.regrade("--checks-only")
    type_in(week.out, {FIRST: {"read:why": "1"}}, sheet)
    week.regrade("--no-checks-only")
    assert [week.rows()[FIRST][c] for c in ("mark", "read:why", "total")] == [*"314"]


@pytest.mark.parametrize("column", ["out_of", "total_out_of", "penalty"])
def test_a_change_that_would_not_count_is_refused(week, column):
    type_in(week.out, {FIRST: {"mark": "2", column: "10"}})
    assert f"the {column} of {FIRST} was changed" in week.regrade(status=1)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        *[(text, text) for text in ("2*3*4", "x**2 + y**2", "$5 or $10", "'Tis good")],
        *[(text, text) for text in ("- 1 for no legend", "+ 0.5 bonus", "> 0.5 is it")],
        ("η*λ*w", "η*λ*w"),
        ("'=1+1", "=1+1"),
        ("*Good*, but `a*b*c`", "<em>Good</em>, but <code>a*b*c</code>"),
        ("- axes\n- legend", "<li>legend</li>"),
        ("$2*x*y$", "<mn>2</mn>"),
        ("- the axis\n- 2 titles", "<li>2 titles</li>"),
        ("the *k*th", "<em>k</em>th"),
        ("See:\n\n    a*b*c", "<code>a*b*c"),
        ("$5 and $k$", "<p>$5 and <span"),
        ("$a$2 and $b$", "</span>2 and <span"),
    ],
)
def test_a_comment_reaches_the_student_as_it_was_meant(week, typed, shown):
    type_in(week.out, {FIRST: {"comment": typed}})
    after_a_command(week)
    page = (week.out / f"feedback/{FIRST} (101).html").read_text("utf-8")
    assert (shown if "<" in shown else f"<p>{shown}</p>") in html.unescape(page)


def test_an_open_page_follows_a_regrade(week, solved):
    backend = MarkingBackend(Gradebook(week.out), "a")
    before = backend.answer(KEY, "why")
    late = {
        f"{FIRST}_101_assignsubmission_file/a.ipynb": as_file(solved(why="New.")),
        "Student 18_118_assignsubmission_file/a.ipynb": as_file(solved()),
    }
    (week.folder / "week.zip").write_bytes(zipped(late))
    week.regrade()
    backend.save(KEY, "why", "3", seen=before["seen"])
    assert "New." in backend.answer(KEY, "why")["answer"]
    assert backend.answer(KEY, "why")["stale"]
    assert "Student 18" in [
        student["name"] for student in backend.overview()["students"]
    ]


@pytest.mark.parametrize(
    ("printed", "code", "is_stale"),
    [("2", "mended", True), ("1", "mended", False), ("2", "first", False)],
)
def test_an_experiment_is_read_again_if_new_work_changes_its_output(
    week, printed, code, is_stale
):
    book = Gradebook(week.out)
    record, (reading,) = book.record(KEY), book.scheme().readings

    def result(printed, source, entries):
        marks = replace(record.marks, blocks=[Block("code", "f()", "why", printed)])
        cells = [replace(record.submission.cells[0], source=source)]
        work = replace(record.submission, cells=cells)
        return Result(
            book.scheme(), replace(record, marks=marks, submission=work), entries
        )

    mark = {
        (KEY, "read:why"): {"points": 2, "seen": result("1", "first", {}).seen(reading)}
    }
    assert result(printed, code, mark).verdict(reading).is_stale == is_stale


def test_a_sheet_from_an_assistants_folder_is_refused(week, tmp_path):
    copy = shutil.copytree(week.out, tmp_path / "copy")
    on_page(week.out, points="2")
    after_a_command(week)
    on_page(copy, points="1")
    week.run("term", copy, "--out", tmp_path / "term.csv")
    shutil.copy(copy / "marks.csv", week.out)
    assert "from another copy of this folder" in week.regrade(status=1)
    (week.out / "marks.csv").unlink()
    after_a_command(week)
    assert week.rows()[FIRST]["read:why"] == "2"


def test_a_merge_takes_a_change_back_to_an_earlier_value(week, tmp_path):
    copy = shutil.copytree(week.out, tmp_path / "copy")
    sheet = rows_of(copy / "marks.csv")
    for points in "1212":
        type_in(copy, {FIRST: {"read:why": points}}, sheet)
        week.run("mark", week.out, "--merge", copy)
        assert week.rows()[FIRST]["read:why"] == points


def test_a_mark_that_was_cleared_on_the_page_can_be_typed_again(week):
    type_in(week.out, {FIRST: {"read:why": "2"}})
    on_page(week.out, points="")
    after_a_command(week)
    type_in(week.out, {FIRST: {"read:why": "2"}})
    after_a_command(week)
    assert week.rows()[FIRST]["read:why"] == "2"


def test_an_added_row_in_a_sheet_that_stays_open_is_taken_in_once(week):
    add_row(week.out, student="Student 30", id="130", total="1")
    sheet = rows_of(week.out / "marks.csv")
    after_a_command(week)
    type_in(week.out, {"Student 30": {"total": "4", "comment": "Good."}})
    for word in "One", "Two":
        after_a_command(week)
        type_in(week.out, {FIRST: {"comment": word}}, sheet)
    after_a_command(week)
    assert [week.rows()["Student 30"][c] for c in ("total", "comment")] == [
        "4",
        "Good.",
    ]

    rows = rows_of(week.out / "marks.csv")
    save(week.out / "marks.csv", [r for r in rows if r["student"] != "Student 30"])
    assert "Took out Student 30, who had a total of 4" in after_a_command(week)
    save(week.out / "marks.csv", sheet)
    assert "has Student 30. The deletion of that row" in after_a_command(week)
    assert "Student 30" not in week.rows()


def test_an_added_row_can_be_corrected_while_the_page_is_open(week):
    backend = MarkingBackend(Gradebook(week.out), "a")
    add_row(week.out, student="Student 30", id="310", total="1")
    backend.overview()
    type_in(week.out, {"Student 30": {"id": "130"}})
    after_a_command(week)
    rows = [r for r in rows_of(week.out / "marks.csv") if r["student"] == "Student 30"]
    assert [(row["id"], row["total"]) for row in rows] == [("'130", "1")]


OLD_SHEET = """\
student,mark,out_of,status,notes,file,lab,format,check:double-check,check:square-check,total
Łukasz 01_7_assignsubmission_file,2,3,graded,,a.ipynb,01-sums,1,0,2,9
学生 02_102_assignsubmission_file,1,3,graded,Extension agreed,b.ipynb,01-sums,1,1,0,9
Student 17_117_assignsubmission_file,2.5,3,graded,Wrong result: double-check.,c,01-sums,1,0.5,2,9
Student 30,1.5,,,,,,,,,9
Student 17_117_assignsubmission_onlinetext,,3,not graded,No notebook.,d,01-sums,1,,,
Max,3,3,graded,,max.ipynb,01-sums,1,1,2,9
Average mark,1.75,,,,,,,,,
"""  # noqa: E501


def test_all_that_an_old_sheet_says_is_carried_over(week):
    shutil.rmtree(week.out)
    week.out.mkdir()
    (week.out / "marks.csv").write_text(OLD_SHEET.replace("01_7", "01_101"), "utf-8")
    assert "学生 02 had 1, and now gets 3 of 3." in week.regrade("--checks-only")
    rows = week.rows()
    assert len(rows) == SIZE + 2
    # Nobody typed this mark, so it will give way to the checks.
    assert (rows["Max"]["total"], rows["Max"]["file"]) == ("3", "max.ipynb")
    assert "Set by hand" not in rows["Max"]["notes"]
    assert [rows[name]["total"] for name in ("Student 17", "Student 30")] == [
        "2.5",
        "1.5",
    ]
    kept = ["mark", "earlier mark", "earlier notes", "your total"]
    assert [rows["学生 02"][name] for name in kept] == [
        "3",
        "1",
        "Extension agreed",
        "9",
    ]


def test_a_term_joins_an_old_week_to_a_new_one(week, tmp_path):
    week.read_all(3)
    after_a_command(week)
    (tmp_path / "old.csv").write_text(OLD_SHEET.replace("01-sums", "02-old"), "utf-8")
    sheets = [week.out / "marks.csv", tmp_path / "old.csv"]
    (tmp_path / "term.csv").write_bytes(term_marks(sheets, best=2, weight=30))
    term = {row["student"]: row["percent"] for row in rows_of(tmp_path / "term.csv")}
    assert len(term) == SIZE + 2
    assert [term[name] for name in (FIRST, "Student 30", "Max")] == [
        "83.33",
        "25.0",
        "50.0",
    ]
    with (tmp_path / "old.csv").open("a", encoding="utf-8") as file:
        file.write("Max,1,3,graded,,max-2.ipynb,02-old,1,1,0,9")
    with pytest.raises(TeachingError, match="Max has two rows with different marks"):
        term_marks(sheets, best=2, weight=30)


EDITED_SHEET = """\
student,mark,out_of,status,file,lab,check:double-check,check:square-check
Ann,3,3,graded,Ann.ipynb,01-sums,1,2
Bo,30,30,graded,Bo.ipynb,01-sums,1,2
Cy,1,2,graded,Cy.ipynb,01-sums,1,0
Di,excused,3,graded,Di.ipynb,01-sums,1,0
Ed Smith,1,3,graded,smith_ed.ipynb,01-sums,1,0
Flo Ray,2,3,graded,ray/lab.ipynb,01-sums,1,0
"""


def test_a_term_takes_each_old_mark_out_of_its_own_maximum(tmp_path):
    (tmp_path / "old.csv").write_text(EDITED_SHEET)
    (tmp_path / "term.csv").write_bytes(term_marks([tmp_path / "old.csv"], 1, 30))
    percents = [row["percent"] for row in rows_of(tmp_path / "term.csv")]
    assert percents == ["100.0", "100.0", "50.0", "", "33.33", "66.67"]


def test_an_old_week_takes_a_late_notebook_and_then_the_whole_class(
    solved, tmp_path, small_course, read_marks, capsys
):
    (out := tmp_path / "graded").mkdir()
    (out / "marks.csv").write_text(EDITED_SHEET)

    def grade(folder, *names):
        (tmp_path / folder).mkdir()
        for name in names:
            (tmp_path / folder / f"{name}.ipynb").write_bytes(as_file(solved()))
        with chdir(small_course):
            assert main(["grade", "1", str(tmp_path / folder), "--out", str(out)]) == 0
        marks = {name: row["mark"] for name, row in read_marks(out).items()}
        return marks, capsys.readouterr().out

    marks, said = grade("late", "Di", "smith_ed")
    full = dict.fromkeys(["Ann", "Bo", "Di", "Ed Smith"], "3")
    assert marks == full | {"Cy": "1.5", "Flo Ray": "2"}
    assert "has 4 who are not in this download" in said
    assert "Di had excused, and now gets 3 of 3." in said
    assert "could not be graded" not in said
    earlier = [read_marks(out)[name]["earlier mark"] for name in ("Bo", "Cy", "Di")]
    assert earlier == ["30 of 30", "1 of 2", "excused"]

    again, said = grade("class", "Ann", "Bo", "Cy", "ray")
    assert again == marks
    assert "handed in again" not in said
    assert {row["status"] for row in read_marks(out).values()} == {"graded"}


def test_a_row_copied_down_in_an_old_sheet_is_another_student(week):
    row = week.rows()["Student 17"]
    shutil.rmtree(week.out)
    week.out.mkdir()
    old = {name: row[name] for name in ("student", "mark", "out_of", "file", "lab")}
    copied = old | {"student": "Student 30", "mark": "1"}
    save(week.out / "marks.csv", [old, copied])
    week.regrade()
    assert [week.rows()[name]["mark"] for name in ("Student 17", "Student 30")] == [
        "3",
        "1",
    ]


def test_rows_that_were_filled_across_or_copied_down(week):
    rows = rows_of(week.out / "marks.csv")
    average = dict.fromkeys(rows[0], "#DIV/0!") | {"student": "Average", "mark": "2.1"}
    save(week.out / "marks.csv", [*rows, average])
    after_a_command(week)
    assert len(week.rows()) == SIZE
    copied = week.rows()[FIRST] | {"student": "Student 30", "id": "130"}
    save(week.out / "marks.csv", [*rows, copied])
    assert "type into an empty row" in week.regrade(status=1)


def test_a_sheet_restores_its_marks_to_a_gradebook_that_is_made_anew(week):
    on_page(week.out, points="2")
    after_a_command(week)
    shutil.rmtree(week.out / "gradebook")
    week.regrade("--late-penalty=25")
    assert [week.rows()[FIRST][name] for name in ("read:why", "total")] == ["2", "5"]


def test_a_gradebook_of_another_format_is_refused_untouched(week):
    path = week.out / "gradebook/written.json"
    path.write_text(content := '{"format": 1, "revisions": [], "files": {}}')
    assert "written by another version" in week.regrade(status=1)
    assert path.read_text() == content


def test_a_later_grading_keeps_the_limits_and_the_seed(week, solved, course_with):
    week.regrade("--timeout=40", "--memory=1500", "--seed=0")
    (week.folder / "emailed").mkdir()
    (week.folder / "emailed" / "Student 18.ipynb").write_bytes(as_file(solved()))
    emailed = "grade", 1, week.folder / "emailed", "--out", week.out
    assert "1 to run" in week.run(*emailed)
    mended = course_with('"points": 2', '"points": 4')
    assert "Student 18: 5 of 5, changed from 3" in week.run(*emailed, root=mended)


def test_the_private_seed_stays_out_of_the_results(week, small_course):
    seed = str(private_seed(small_course)).encode()
    assert not any(seed in path.read_bytes() for path in week.out.rglob("*.json"))


def test_a_total_in_an_open_sheet_is_out_of_what_that_sheet_says(week):
    still_open = rows_of(week.out / "marks.csv")
    week.regrade("--checks-only")
    type_in(week.out, {FIRST: {"total": "6"}}, still_open)
    week.regrade()
    assert [week.rows()[FIRST][n] for n in ("total", "total_out_of")] == ["3", "3"]


def test_a_typed_total_keeps_its_share_when_the_maximum_changes(week):
    type_in(week.out, {FIRST: {"total": "4"}})
    week.regrade("--checks-only")
    assert [week.rows()[FIRST][n] for n in ("total", "total_out_of")] == ["2", "3"]
    week.regrade("--no-checks-only")
    assert [week.rows()[FIRST][n] for n in ("total", "total_out_of")] == ["4", "6"]


@pytest.mark.parametrize("slip", [{"total": "55"}, {"mark": "5"}, {"total": "-1"}])
def test_a_total_far_from_its_range_is_refused(week, slip):
    type_in(week.out, {FIRST: slip})
    assert "leaves room for a bonus" in week.regrade(status=1)


def test_a_bonus_counts_and_is_pointed_out(week, tmp_path):
    type_in(week.out, {FIRST: {"total": "7.5"}})
    week.run("term", week.out, "--out", tmp_path / "term.csv")
    (row,) = (r for r in rows_of(tmp_path / "term.csv") if r["student"] == FIRST)
    assert (row["percent"], row["notes"]) == ("125.0", "Above full marks in 01-sums.")


@pytest.fixture
def regrade(solved, tmp_path, small_course, read_marks, capsys):
    """Grades files, each solved unless its content is given, into one folder."""
    (out := tmp_path / "graded").mkdir()

    def grade(files, sheet=None, status=0):
        shutil.rmtree(download := tmp_path / "download", ignore_errors=True)
        for name, content in files.items():
            (download / name).parent.mkdir(parents=True, exist_ok=True)
            (download / name).write_bytes(content or as_file(solved()))
        if sheet:
            (out / "marks.csv").write_text(EDITED_SHEET.split("Ann")[0] + sheet)
        with chdir(small_course):
            assert main(["grade", "1", str(download), "--out", str(out)]) == status
        said = capsys.readouterr()
        return read_marks(out), said.out + said.err

    return grade


def test_an_old_sheet_wholly_out_of_more_keeps_every_share(regrade):
    sheet = "Ann,5,6,graded,Ann.ipynb,01-sums,1,2\nBo,3,6,graded,Bo.ipynb,01-sums,1,2\n"
    rows, _ = regrade({"Ann.ipynb": None, "Bo.ipynb": None}, sheet)
    assert [rows[name]["mark"] for name in ("Ann", "Bo")] == ["2.5", "1.5"]


def test_an_old_sheet_of_a_smaller_lab_gives_way_to_the_new_marks(regrade):
    sheet = "Ann,2,2,graded,Ann.ipynb,01-sums,1,1\nBo,1,2,graded,Bo.ipynb,01-sums,1,0\n"
    rows, said = regrade({"Ann.ipynb": None, "Bo.ipynb": None}, sheet)
    assert rows["Bo"]["mark"] == "3"
    assert "To keep the earlier mark, type 1.5 into" in said


def test_another_labs_old_folder_is_left_alone(regrade, tmp_path):
    _, said = regrade({"Ann.ipynb": None}, "Ann,3,3,graded,a,02-trees,1,2\n", status=1)
    assert "holds lab 02-trees" in said
    assert [path.name for path in (tmp_path / "graded").iterdir()] == ["marks.csv"]


def test_a_renamed_old_row_of_unreadable_work_stays_one_student(regrade):
    folder = "Di Fox_103_assignsubmission_file"
    sheet = f"Di Fox,2,3,not graded,{folder},01-sums,,\n"
    rows, said = regrade({f"{folder}/lab.ipynb": b"{", "Bo.ipynb": None}, sheet)
    assert {name: row["mark"] for name, row in rows.items()} == {
        "Bo": "3",
        "Di Fox": "2",
    }
    assert "not in this download" not in said


def test_an_unusable_upload_does_not_wipe_a_mark(regrade):
    regrade({"Di.ipynb": None})
    for _ in range(2):
        rows, said = regrade({"Di.ipynb": b"{", "Ed.ipynb": None})
        assert rows["Di"]["mark"] == "3"
        assert "Di: The notebook graded before still counts" in said
        assert rows["Di"]["notes"].count("still counts") == 1
    rows, _ = regrade({"Di.ipynb": None})
    assert "still counts" not in rows["Di"]["notes"]


def test_another_weeks_download_changes_nothing(regrade, course):
    other = as_file(find_lab(course.root, "3").solution)
    before, _ = regrade({"Di.ipynb": None})
    rows, said = regrade({"Ed.ipynb": other}, status=1)
    assert "Is that the right lab?" in said
    assert rows == before


def test_two_new_notebooks_wait_for_the_teachers_choice(regrade, solved):
    regrade({"Di/a.ipynb": None})
    (other := solved()).cells.append(nbformat.v4.new_code_cell("x = 1"))
    rows, said = regrade({"Di/a.ipynb": None, "Di/b.ipynb": as_file(other)})
    assert rows["Di"]["status"] == "not graded"
    assert "Di is no longer graded. Several notebooks" in said


def test_an_old_check_that_nobody_passed_leaves_out_of_the_teachers(regrade):
    rows, said = regrade({"Bo.ipynb": None}, "Bo,1,6,graded,Bo.ipynb,01-sums,1,0\n")
    assert rows["Bo"]["mark"] == "0.5"
    assert "Bo had 1 of 6, which is kept as 0.5 of 3." in said


def test_late_students_with_unusable_files_get_their_rows(regrade):
    regrade({"Di.ipynb": None})
    rows, said = regrade({"Ed/lab.pdf": b"%PDF", "Flo/lab.ipynb": b"{"})
    assert [row["status"] for row in rows.values()] == ["graded", *["not graded"] * 2]
    assert "right lab" not in said
