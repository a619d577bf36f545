"""A sheet of grades from Moodle or Canvas, and what it tells about the students."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs._spreadsheet import read_rows
from mlsteps.teaching.labs._totals import Result, results_in
from mlsteps.teaching.labs.gradebook import Gradebook

_PARTICIPANT = re.compile(r"\D+(\d+)")
#: With the gradebook's option Split Student Names, the last two replace the first.
CANVAS_NAMES = ("student", "lastname", "firstname")


@dataclass(frozen=True)
class Sheet:
    """``students`` holds the rows that are people, by their keys in a gradebook."""

    path: Path
    system: str
    header: list[str]
    rows: list[list[str]]
    students: dict[str, list[str]]

    def row_of(self, result: Result) -> list[str] | None:
        student, row = (
            result.record.student,
            self.students.get(result.record.student.key),
        )
        # Moodle numbers a team's files by the team, and a typed id may have a slip. So
        # the name must agree too, unless Canvas has squeezed it.
        is_squeezed = self.system == "canvas" and not result.record.is_added_by_hand
        names = map(_words, (student.name, result.name))
        if row and (is_squeezed or any(n <= _words(" ".join(row)) for n in names)):
            return row
        for known in (
            () if student.system else (result.entered("email", ""), result.name)
        ):
            rows = [
                r for r in self.students.values() if _words(known) in map(_words, r)
            ]
            if _words(known) and len(rows) == 1:
                return rows[0]
        return None

    def cells(self, row: list[str], *names: str) -> list[str]:
        """Empty where the sheet has no such column."""
        places = map(self.column, names)
        return ["" if place is None else row[place].strip() for place in places]

    def column(self, *names: str) -> int | None:
        titles = [title.strip().casefold() for title in self.header]
        return next(
            (titles.index(n) for n in map(str.casefold, names) if n in titles), None
        )


def _words(text: str) -> set[str]:
    """Without the punctuation, which a file's name may have lost."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    return {re.sub(r"\W", "", word) for word in plain.split()} - {""}


def read_sheet(path: Path) -> Sheet:
    header, *rows = read_rows(path)
    titles = [title.strip().casefold() for title in header]
    if {"id", "section"} <= set(titles) and set(CANVAS_NAMES) & set(titles):
        ids = [row[titles.index("id")].strip() for row in rows]
        students = {f"canvas {i}": row for i, row in zip(ids, rows, strict=True) if i}
        return Sheet(path, "canvas", header, rows, students)
    # Moodle's headers, and its word "Participant", are in the teacher's language.
    place = titles.index("identifier") if "identifier" in titles else 0
    matches = [_PARTICIPANT.fullmatch(row[place].strip()) for row in rows]
    if any(matches) and not all(matches):
        stray = next(filter(None, rows[matches.index(None)]))
        raise TeachingError(
            f"In {path}, the row that begins {stray!r} is no student. Delete it, since "
            "Moodle takes back only its own rows."
        )
    if not any(matches):
        raise TeachingError(
            f"{path} is neither a Canvas gradebook, with Student, ID and Section, nor "
            "a Moodle grading worksheet, whose rows begin like 'Participant 101'."
        )
    students = {
        f"moodle {m[1]}": row for m, row in zip(matches, rows, strict=True) if m
    }
    return Sheet(path, "moodle", header, rows, students)


def take_in_roster(book: Gradebook, sheet: Sheet) -> None:
    """What the files do not tell: Canvas's real names, and who is late in Moodle."""
    entries, results = book.entries(), list(results_in(book))
    rows = {r.record.student.key: row for r in results if (row := sheet.row_of(r))}
    if not rows and any(r.record.student.name == "anon" for r in results):
        raise TeachingError(
            "These files are from an assignment that Canvas grades anonymously, so its "
            "gradebook neither tells whose they are nor takes their marks. Grade "
            "without --roster, and enter the totals of marks.csv in SpeedGrader."
        )
    if not rows:
        raise TeachingError(
            f"No student in {sheet.path} is in {book.results}. Is it the sheet of this "
            "assignment, and was the download graded with its files' names unchanged?"
        )
    for key, row in rows.items():
        emails = (c.strip() for c in row if re.fullmatch(r"[^@\s<]+@\S+", c.strip()))
        found = {"email": next(emails, "")}
        if sheet.system == "canvas":
            found["name"] = ", ".join(filter(None, sheet.cells(row, *CANVAS_NAMES)))
        is_late = _is_late(*sheet.cells(row, "Status"))
        if is_late not in (None, entries.get((key, "late in sheet"))):
            book.enter("sheet", key, "late in sheet", is_late)
        for field, value in found.items():
            if value and not entries.get((key, field)):
                book.enter("sheet", key, field, value)


def _is_late(status: str) -> bool | None:
    """As in "Submitted for grading - 2 days 3 hours late". Only English is known."""
    if not status.startswith(("Submitted", "Draft")):
        return None
    return bool(re.search(r"\blate\b", status))


def report_lateness(book: Gradebook, report: Callable[[str], None]) -> None:
    """Who pays the late penalty, if there is one."""
    if not book.entries().get(("", "late penalty")):
        return
    results = list(results_in(book))
    if late := sorted(result.name for result in results if result.is_late):
        report(f"Late: {'; '.join(late)}.")
    elif all(result.is_late is None for result in results):
        report(
            "Nobody pays the late penalty, since nothing says who was late. Give "
            "Moodle's worksheet in English, or type yes under `late` in marks.csv."
        )
