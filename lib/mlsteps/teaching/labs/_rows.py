"""A student's row of ``marks.csv``, and the record of the rows that were written."""

import hashlib
from typing import Any, TypedDict

from mlsteps.teaching.labs._spreadsheet import (
    as_number,
    as_text,
)
from mlsteps.teaching.labs._totals import Result
from mlsteps.teaching.labs.gradebook import Gradebook, digest

FORMAT = 1
WRITTEN = "written.json"
OWN = "column:"
BY_HAND = "Set by hand:"

Row = dict[str, Any]


class Revision(TypedDict):
    """Each student's row as written, and its cells that differed when last saved."""

    rows: dict[str, Row]
    typed: dict[str, Row]


def as_row(result: Result) -> Row:
    """Teachers' scripts read these by name, so a column is never renamed or removed."""
    scheme, marks, student = result.scheme, result.record.marks, result.record.student
    graded = marks.scores is not None
    verdicts = {reading.id: result.verdict(reading) for reading in result.readings}
    notes = [*marks.notes, *marks.alerts]
    if stale := [name for name, verdict in verdicts.items() if verdict.is_stale]:
        notes.append(f"Changed since it was marked: {', '.join(stale)}.")
    if typed := [f for f in ("mark", "total") if result.entered(f) is not None]:
        notes.append(f"{BY_HAND} {', '.join(typed)}.")
    if result.outdated:
        notes.append("The work has changed since.")
    own = [f for key, f in result.entries if key == student.key and f.startswith(OWN)]
    return {
        "student": as_text(result.name),
        "mark": as_number(result.mark),
        "out_of": as_number(sum(scheme.points.values())),
        "status": "graded" if graded else "not graded",
        "notes": as_text(" ".join(notes)),
        "written": marks.written if graded else "",
        "written_out_of": sum(reading.is_prose for reading in scheme.readings),
        "file": as_text(marks.file),
        "lab": scheme.lab,
        "format": FORMAT,
        **{f"check:{n}": as_number((marks.scores or {}).get(n)) for n in scheme.points},
        **{f"read:{n}": as_number(verdict.points) for n, verdict in verdicts.items()},
        "id": as_text(student.id),
        "email": as_text(result.entered("email", "")),
        "system": student.system,
        "late": {True: "yes", False: "no", None: ""}[result.is_late],
        "penalty": as_number(result.penalty),
        "unread": result.unread if graded else "",
        "total": as_number(result.total),
        "total_out_of": as_number(result.out_of),
        "comment": as_text(result.entered("comment", "")),
        **{field.removeprefix(OWN): result.entered(field) for field in own},
    }


def last_written(book: Gradebook) -> dict[str, Any]:
    exists = (book.folder / WRITTEN).is_file()
    nothing = {"revisions": {}, "files": {}, "last seen": "", "history": ""}
    return book.load(WRITTEN) if exists else nothing


def revise(revisions: dict[str, Revision], rows: dict[str, Row]) -> str:
    """The name of the revision with these rows, which is added unless it is the last.

    A number would stand for other rows in an assistant's copy of the folder.
    """
    last = [*revisions][-1:]
    for name in last:
        if revisions[name]["rows"] == rows and not any(
            revisions[name]["typed"].values()
        ):
            return name
    # In letters, since a spreadsheet counts up when it fills down from digits.
    name = digest(last, rows)[:8].translate(str.maketrans("0123456789", "ghkmnpqrst"))
    revisions[name] = {"rows": rows, "typed": {}}
    return name


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
