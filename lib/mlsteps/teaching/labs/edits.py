"""Take what a teacher has typed into ``marks.csv`` into the gradebook.

Each writing of the file has a revision number, so that an old copy, saved late, is
compared with what it said at first and not with what is true now.
"""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs._deliveries import Student
from mlsteps.teaching.labs._marking import Marks
from mlsteps.teaching.labs._rows import (
    BY_HAND,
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
from mlsteps.teaching.labs.gradebook import Edit, Gradebook, Record

_FIRST_COLUMNS = (
    *("student", "mark", "out_of", "status", "notes", "written", "written_out_of"),
    *("file", "lab", "format"),
)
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


def take_in_edits(book: Gradebook, report: Callable[[str], None]) -> None:
    path, written = book.results / "marks.csv", last_written(book)
    if not path.is_file():
        return
    version = checksum(path.read_bytes())
    if version == written["taken"]:
        return
    sheet = _Sheet(path, book, written)
    for record in sheet.newcomers:
        book.set_record(record)
    for key in sheet.taken_back():
        book.remove_record(key)
        # What was returned stays on record, so that it can still be corrected.
        fields = {f for k, f in book.entries() if k == key} - {"returned", "commented"}
        sheet.edits += [(key, field, None) for field in sorted(fields)]
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    book.enter_typed(sheet.edits, version, saved)
    book.save(WRITTEN, written | {"taken": version, "typed": sheet.typed})
    for doubt in sheet.doubts:
        report(doubt)


class _Sheet:
    """The whole file is read before anything is entered, so a slip enters nothing."""

    def __init__(self, path: Path, book: Gradebook, written: dict[str, Any]) -> None:
        self.path, self.scheme = path, book.scheme()
        self.revisions: list[dict[str, Row]] = written["revisions"]
        #: For each revision and student, the cells that differed when last saved.
        self.typed: dict[str, Row] = written["typed"]
        self.results = {r.record.student.key: r for r in results_in(book)}
        self.now = {key: as_row(result) for key, result in self.results.items()}
        self.edits: list[Edit] = []
        self.newcomers: list[Record] = []
        self.doubts: list[str] = []
        self.listed, self.present = set[str](), set[str]()

        header, *lines = read_rows(path)
        header = [name.strip() for name in header]
        # Without revisions, the file is from before there were gradebooks.
        self.is_old = "revision" not in header
        is_cut = "format" not in header or "total_out_of" in header
        if self.is_old and self.revisions and is_cut:
            raise TeachingError(
                f"{path} has lost its column `revision`, which tells your edits from "
                "older marks. Undo that in the spreadsheet. Or move the file away, and "
                "type your edits into the one that the next command writes."
            )
        for line in lines:
            self._read(dict(zip(header, line, strict=True)))

    def _read(self, row: Row) -> None:
        revision = int(number_in(row.pop("revision", "")) or 0)
        is_known = 0 < revision <= len(self.revisions)
        then = self.revisions[revision - 1] if is_known else {}
        self.listed |= then.keys()
        key = _whose(row, self.now | then)
        if key not in self.results:
            if self.is_old or not (
                record := _newcomer(row, self.now | then, self.path)
            ):
                return
            self.newcomers.append(record)
            key, result = record.student.key, Result(self.scheme, record, {})
            self.results[key], self.now[key], then = result, as_row(result), {}
            self.typed.pop(f"{revision} {key}", None)
        result = self.results[key]
        if key in self.present:
            raise TeachingError(
                f"In {self.path}, two rows are for {result.name}. Delete one or, to "
                "add a student, type into an empty row."
            )
        self.present.add(key)
        if self.is_old:
            row = _from_format_1(row, self.now[key])

        was, taken = (
            then.get(key, self.now[key]),
            self.typed.get(f"{revision} {key}", {}),
        )
        changed = {
            n: c for n, c in row.items() if n and not _is_same(was.get(n, ""), c)
        }
        self.typed[f"{revision} {key}"] = changed
        for name, cell in row.items():
            # A sheet that stayed open still holds the edits that were taken in before.
            if name in changed and not (name in taken and _is_same(taken[name], cell)):
                self._enter(result, name, cell)
            elif name in taken and name not in changed:
                self._undo(result, name, cell, was, revision == len(self.revisions))

    def _enter(self, result: Result, name: str, cell: str) -> None:
        key, where = (
            result.record.student.key,
            f"In {self.path}, the {name} of {result.name}",
        )
        if name not in self.now[key] or result.entered(OWN + name) is not None:
            self.edits.append((key, OWN + name, cell))
        elif edit := _edit(result, name, cell, where):
            self.edits.append((key, *edit))
            if name in ("mark", "total"):
                self.edits.append((key, f"seen:{name}", result.handed_in))

    def _undo(
        self, result: Result, name: str, cell: str, was: Row, is_latest: bool
    ) -> None:
        """The cell is as we wrote it, though an edit of it has been taken in."""
        counts = self.now[result.record.student.key].get(name, "")
        if is_latest:
            by_hand = was["notes"].partition(BY_HAND)[2]
            is_computed = name in ("mark", "total") and name not in by_hand
            self._enter(result, name, "" if is_computed else cell)
        elif not _is_same(counts, cell):  # This may be a copy that never had the edit.
            self.doubts.append(
                f"marks.csv was saved from an earlier copy, in which the {name} of "
                f"{result.name} is {cell or 'empty'}. The later entry ({counts}) still "
                "counts. To change it, open marks.csv afresh."
            )

    def taken_back(self) -> list[str]:
        """Deleting a row takes back a student whom the teacher added."""
        gone = sorted((self.listed & self.results.keys()) - self.present)
        # A notebook that came by email goes only if its student is in the download too.
        kept = [self.results[key] for key in self.present]
        twins = {result.name.casefold() for result in kept if result.record.student.id}
        were_added = all(
            result.record.is_added_by_hand
            or (not result.record.student.id and result.name.casefold() in twins)
            for result in map(self.results.__getitem__, gone)
        )
        # Or else only some rows were saved, perhaps after filtering.
        return gone if were_added else []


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
        same = [k for k, r in among.items() if r[name] and _is_same(r[name], cell)]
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
    result: Result, name: str, cell: str, where: str
) -> tuple[str, object] | None:
    """The field and the value to enter. An emptied cell takes back an earlier entry."""
    text = cell.strip()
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
        return name, {"points": number_in(text), "seen": result.seen(reading)}
    if name.startswith("check:"):
        raise TeachingError(f"{where} was changed. Put it back, and change `mark`.")
    return None


def _from_format_1(row: Row, ours: Row) -> Row:
    """The teacher's own columns, and the mark if its checks do not add up to it."""
    checks = [name for name in row if name.startswith("check:")]
    own = {
        f"your {name}" if name in ours else name: cell
        for name, cell in row.items()
        if name not in (*_FIRST_COLUMNS, *checks)
    }
    scores = [number_in(row[name]) for name in checks]
    found = None if None in scores else round(sum(filter(None, scores)), 6)
    is_typed = "mark" in row and number_in(row["mark"]) != found
    return own | {"mark": row["mark"]} if is_typed else own


def _is_same(ours: object, cell: str) -> bool:
    if isinstance(ours, str):
        return ours.removeprefix("'").split() == cell.removeprefix("'").split()
    return ours == number_in(cell)
