"""Take what a teacher has typed into ``marks.csv`` into the gradebook.

Each writing of the file has a revision number, so that an old copy, saved late, is
compared with what it said at first and not with what is true now.
"""

import re
from pathlib import Path

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs._deliveries import Student
from mlsteps.teaching.labs._marking import Marks
from mlsteps.teaching.labs._rows import (
    OWN,
    WRITTEN,
    Row,
    as_row,
    checksum,
    last_written,
)
from mlsteps.teaching.labs._spreadsheet import (
    number_in,
    read_rows,
)
from mlsteps.teaching.labs._totals import Result, results_in
from mlsteps.teaching.labs.gradebook import Gradebook, Record

_STATISTIC = re.compile(
    r"(?i)(class )?(average|avg|mean|median|total|sum|minimum|min|max|maximum|sd)?:?"
)
_ANSWERS = {
    "yes": True,
    "y": True,
    "true": True,
    "no": False,
    "n": False,
    "false": False,
}


def take_in_edits(book: Gradebook) -> None:
    path, written = book.results / "marks.csv", last_written(book)
    if not path.is_file():
        return
    version = checksum(path.read_bytes())
    if version in (written["files"].get("marks.csv"), *written["taken"][-1:]):
        return
    header, *lines = read_rows(path)
    results = {result.record.student.key: result for result in results_in(book)}
    now = {key: as_row(result) for key, result in results.items()}
    header = [name.strip() for name in header]
    # Without revisions, the file is from before there were gradebooks.
    is_old = "revision" not in header
    edits: list[tuple[str, str, object]] = []
    newcomers, seen, listed = [], set[str](), set[str]()
    for line in lines:
        typed = dict(zip(header, line, strict=True))
        revision = int(number_in(typed.pop("revision", "")) or 0)
        is_known = 0 < revision <= len(written["revisions"])
        then = written["revisions"][revision - 1] if is_known else {}
        was = now | then
        listed |= then.keys()
        key = _whose(typed, was)
        if key not in results:
            if is_old or not (record := _newcomer(typed, was, path)):
                continue
            newcomers.append(record)
            key, result = record.student.key, Result(book.scheme(), record, {})
            results[key], now[key], was[key] = result, as_row(result), as_row(result)
        if key in seen:
            raise TeachingError(
                f"In {path}, two rows are for {results[key].name}. Delete one or, to "
                "add a student, type into an empty row."
            )
        seen.add(key)
        for name, cell in typed.items():
            before = was[key].get(name, "")
            is_ours = name in now[key] and results[key].entered(OWN + name) is None
            # In an old file, a mark that its checks do not add up to was typed.
            is_read = not (is_old and is_ours) or (name == "mark" and _was_typed(typed))
            if name and is_read and not _is_unchanged(before, cell):
                where = f"In {path}, the {name} of {typed['student']}"
                edit = _edit(results[key], name, cell, where, is_ours)
                edits += [(key, *edit)] if edit else []
                if is_ours and name in ("mark", "total"):
                    edits.append((key, f"seen:{name}", results[key].handed_in))
    deleted = [results[key] for key in (listed & results.keys()) - seen]
    _take_back(book, deleted, [results[key] for key in seen])
    for record in newcomers:
        book.set_record(record)
    for entry in edits:
        book.enter("spreadsheet", *entry)
    book.save(WRITTEN, written | {"taken": [version]})


def _take_back(book: Gradebook, deleted: list[Result], kept: list[Result]) -> None:
    """Deleting a row takes back a student whom the teacher added to the download."""
    # A notebook that came by email goes only if its student is in the download too.
    twins = {result.name.casefold() for result in kept if result.record.student.id}
    added = [
        result
        for result in deleted
        if result.record.is_added_by_hand
        or (not result.record.student.id and result.name.casefold() in twins)
    ]
    if len(added) < len(deleted):  # Only some rows were saved, perhaps after filtering.
        return
    for result in added:
        book.remove_record(result.record.student.key)
        for key, field in result.entries:
            # What was returned stays on record, so that it can still be corrected.
            if key == result.record.student.key and field not in (
                "returned",
                "commented",
            ):
                book.enter("spreadsheet", key, field, None)


def _whose(typed: Row, rows: dict[str, Row]) -> str:
    """A student is known by their id or, without one, by their file or their name."""
    if typed.get("id", "").strip():
        rows_by = {
            "id": rows,
            "student": {k: r for k, r in rows.items() if not r["id"]},
        }
    elif typed.get("lab") == "":  # A new row may be for a namesake.
        rows_by = {"student": {k: r for k, r in rows.items() if not r["file"]}}
    else:
        rows_by = {"file": rows, "student": rows}
    for name, among in rows_by.items():
        cell = typed.get(name, "")
        same = [k for k, r in among.items() if r[name] and _is_unchanged(r[name], cell)]
        if len(same) == 1:
            return same[0]
    return ""


def _newcomer(typed: Row, rows: dict[str, Row], path: Path) -> Record | None:
    """The student of a row that the teacher added. A row of averages is nobody's."""
    name, number, email = (
        typed.get(column, "").strip().removeprefix("'")
        for column in ("student", "id", "email")
    )
    number = re.sub(r"^\D+(?=\d+$)", "", number)  # Moodle's "Participant 104"
    if not (number or email) and _STATISTIC.fullmatch(name):
        return None
    if not (name and (number or email)):
        raise TeachingError(
            f"In {path}, {name or number or email} is not in this class. To add a "
            "student, give their name with their id or email. Else delete the row."
        )
    system = max(row["system"] for row in rows.values()) if number else ""
    student = Student(name, number, system, prefix=f"{name}_{number}")
    return Record(student, None, [], Marks("", ["Added by hand."]))


def _edit(
    result: Result, name: str, cell: str, where: str, is_ours: bool
) -> tuple[str, object] | None:
    """The field and the value to enter. An emptied cell takes back an earlier entry."""
    text = cell.strip()
    if not is_ours:
        return OWN + name, cell
    if name in ("comment", "email", "student"):
        return name.replace("student", "name"), text.removeprefix("'") or None
    if name == "late":
        if text and text.casefold() not in _ANSWERS:
            raise TeachingError(f"{where} is {text!r}. Write yes or no.")
        return name, _ANSWERS.get(text.casefold())
    if name in ("mark", "total") or name.startswith("read:"):
        if text and number_in(text) is None:
            raise TeachingError(f"{where} is {text!r}, which is not a number.")
        if not name.startswith("read:"):
            return name, number_in(text)
        (reading,) = (r for r in result.scheme.readings if name == f"read:{r.id}")
        if not 0 <= (number_in(text) or 0) <= reading.points:
            raise TeachingError(f"{where} is {text}. Give 0 to {reading.points:g}.")
        mark = {"points": number_in(text), "seen": result.seen(reading)}
        return name, result.entered(name, {}) | mark
    if name.startswith("check:"):
        raise TeachingError(f"{where} was changed. Put it back, and change `mark`.")
    return None


def _was_typed(row: Row) -> bool:
    scores = [
        number_in(cell) for name, cell in row.items() if name.startswith("check:")
    ]
    found = None if None in scores else round(sum(filter(None, scores)), 6)
    return number_in(row["mark"]) != found


def _is_unchanged(ours: object, cell: str) -> bool:
    if isinstance(ours, str):
        return ours.removeprefix("'").split() == cell.removeprefix("'").split()
    return ours == number_in(cell)
