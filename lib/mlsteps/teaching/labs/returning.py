"""Fill in a sheet of grades from Moodle or Canvas, and pack the feedback for it."""

import re
from collections.abc import Callable
from html import escape, unescape
from pathlib import PurePosixPath

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.files import zipped
from mlsteps.teaching.labs._feedback import feedback_notebook, feedback_page, headline
from mlsteps.teaching.labs._spreadsheet import as_csv, number_in
from mlsteps.teaching.labs._totals import Result, results_in
from mlsteps.teaching.labs.gradebook import Gradebook
from mlsteps.teaching.labs.roster import CANVAS_NAMES, Sheet

#: In the title of an assignment that goes with a lab, and is not that lab.
_ABOUT_A_LAB = re.compile(
    r"(?i)\b((pre|post)\W*lab|prep|preparation|quiz|survey|attendance|peer review)\b"
)
_CANVAS_IDS = ("id", "sis user id", "sis login id", "integration id", "section")


def fill(
    book: Gradebook,
    sheet: Sheet,
    report: Callable[[str], None],
    column: str | None = None,
    replace: bool = False,
) -> dict[str, bytes]:
    """The two files to upload, by name."""
    place = _grade_column(sheet, book.scheme().lab, column)
    comments = sheet.column("Feedback comments")
    feedback: dict[str, bytes] = {}
    filled: list[list[str]] = []
    results = [(result, sheet.row_of(result)) for result in results_in(book)]
    for result, row in results:
        key, returned = result.record.student.key, result.entered("returned", [])
        if row is None or result.total is None:
            why = "is not in the sheet" if row is None else _why_no_total(result)
            report(f"Left out: {result.name} {why}.")
            continue
        twins = [other for other, own in results if own is row]
        if sum(t.total is not None or t.mark is not None for t in twins) > 1:
            report(f"Left out: {result.name} has two rows, each with marks.")
            continue
        most = _maximum(sheet, row, place) or result.out_of
        grade = round(result.total * most / result.out_of, 2)
        if not 0 <= grade <= most and sheet.system == "moodle":
            report(f"Left out: {result.name} has {grade:g}, which Moodle would skip.")
            continue
        present = row[place].strip()
        if present and number_in(present) not in (grade, *returned) and not replace:
            report(
                f"Kept: {result.name} has {present} there, not {grade:g} (--replace)."
            )
            continue
        if not 0 <= grade <= most:
            report(f"Check: {result.name} gets {grade:g} out of {most:g}.")
        if sheet.system == "moodle" and not present and set(returned) - {grade}:
            report(
                f"Check: if {result.name}'s earlier grade was uploaded, Moodle will "
                "skip this one. Download the worksheet again."
            )
        row[place] = f"{grade:g}"
        filled.append(row)
        if comments is not None:
            row[comments] = _comment(book, result, row[comments], report)
        if grade not in returned:
            book.enter("sheet", key, "returned", [*returned, grade])
        feedback |= _feedback_file(result)
    report(
        f"Filled in {sheet.header[place].strip()!r} for {len(filled)} of the sheet's "
        f"{len(sheet.students)} students."
    )
    return {
        f"for-{sheet.system}.csv": _as_upload(sheet, place, filled),
        f"feedback-for-{sheet.system}.zip": zipped(feedback),
    }


def _comment(
    book: Gradebook, result: Result, present: str, report: Callable[[str], None]
) -> str:
    """Ours, unless a person has written one in Moodle, or added to an earlier one."""
    words = f"Your mark is {headline(result)}. {result.entered('comment', '')}".strip()
    sent = result.entered("commented", [])
    # Moodle's editor adds tags and changes the spacing.
    text = "".join(unescape(re.sub("<[^<>]*>", "", present)).split())
    is_bare = re.fullmatch(r"(Yourmarkis[-\d.]+outof[\d.]+)?", text)
    if not is_bare and text not in ("".join(ours.split()) for ours in (words, *sent)):
        report(f"Kept: the comment that {result.name} has there.")
        return present
    if words not in sent:
        book.enter("sheet", result.record.student.key, "commented", [*sent, words])
    return escape(words)


def _why_no_total(result: Result) -> str:
    if result.record.marks.scores is None:
        return "is not graded; type a total into marks.csv"
    return f"has {result.unread} unread; run `mlsteps mark`"


def _grade_column(sheet: Sheet, lab: str, chosen: str | None) -> int:
    if chosen:
        plain = [re.sub(r" \(\d+\)$", "", title).casefold() for title in sheet.header]
        found = [i for i, t in enumerate(plain) if chosen.casefold() == t]
        found = found or [p for p in [sheet.column(chosen)] if p is not None]
    elif sheet.system == "canvas":
        number = re.escape(lab.partition("-")[0].lstrip("0"))
        title = re.compile(rf"(?i)\blab\W*0*{number}\b.*\(\d+\)$")
        found = [i for i, text in enumerate(sheet.header) if title.search(text.strip())]
        found = [i for i in found if not _ABOUT_A_LAB.search(sheet.header[i])]
    elif (english := sheet.column("Grade")) is not None:
        found = [english]
    else:
        # In any language, the grade stands before the maximum, which all rows share.
        columns = [
            {number_in(row[i]) for row in sheet.rows} for i in range(len(sheet.header))
        ]
        found = [i - 1 for i, c in enumerate(columns) if len(c) == 1 and None not in c][
            -1:
        ]
    if len(found) != 1:
        raise TeachingError(
            f"Which column of {sheet.path} is for {lab}? Name one with --column: "
            f"{', '.join(sheet.header)}"
        )
    return found[0]


def _maximum(sheet: Sheet, row: list[str], place: int) -> float | None:
    if sheet.system == "canvas":
        first = sheet.column(*CANVAS_NAMES) or 0
        rows = [
            r for r in sheet.rows if r[first].strip().casefold() == "points possible"
        ]
        return number_in(rows[0][place]) if rows else None
    if sheet.column("Scale") is not None:
        raise TeachingError(
            "This assignment is graded on a scale. Give it points instead."
        )
    english = sheet.column("Maximum grade")
    return number_in("".join(row[(place + 1 if english is None else english) :][:1]))


def _as_upload(sheet: Sheet, place: int, filled: list[list[str]]) -> bytes:
    # Other students and assignments would undo whatever was entered for them since.
    rows = [r for r in sheet.rows if r in filled or r not in sheet.students.values()]
    columns = list(range(len(sheet.header)))
    if sheet.system == "canvas":
        kept = [sheet.column(name) for name in (*CANVAS_NAMES, *_CANVAS_IDS)]
        columns = [i for i in columns if i in (*kept, place)]
    table = ([row[i] for i in columns] for row in [sheet.header, *rows])
    return as_csv(table, mark_as_utf8=sheet.system == "moodle")


def _feedback_file(result: Result) -> dict[str, bytes]:
    student = result.record.student
    if not student.system:  # There is no submission to attach it to.
        return {}
    if student.system == "moodle":
        folder = f"{student.prefix}_assignsubmission_file"
        return {
            f"{folder}/feedback.html": feedback_page(result).encode(errors="replace")
        }
    # Canvas shows it under the name of the upload, so it must be of the same kind.
    upload, notebook = (
        result.record.marks.file.partition("/")[0],
        feedback_notebook(result),
    )
    if PurePosixPath(upload).suffix.lower() == ".zip":
        return {upload: zipped({"feedback.ipynb": notebook})}
    return {upload: notebook} if upload.endswith(".ipynb") else {}
