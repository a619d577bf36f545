"""Take what a teacher has typed into ``marks.csv`` into the gradebook.

Each writing of the file is a revision, so that an old copy, saved late, is compared
with what it said at first and not with what is true now.
"""

import re
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs._deliveries import Student
from mlsteps.teaching.labs._old_marks import carry_over
from mlsteps.teaching.labs._rows import (
    BY_HAND,
    OWN,
    WRITTEN,
    Revision,
    Row,
    as_row,
    checksum,
    last_written,
)
from mlsteps.teaching.labs._spreadsheet import (
    from_text,
    is_statistic,
    number_in,
    read_named_rows,
)
from mlsteps.teaching.labs._totals import Result, results_in
from mlsteps.teaching.labs.gradebook import Edit, Gradebook, Record, digest

#: More than this share of full marks is a slip, such as 255 for 25.5.
_MOST_WITH_BONUS = 1.5
_ANSWERS = {
    "yes": True,
    "y": True,
    "true": True,
    "no": False,
    "n": False,
    "false": False,
}


def was_written(book: Gradebook) -> bool:
    """If not, a ``marks.csv`` there is read only once the whole class is graded."""
    return bool(last_written(book)["revisions"])


def take_in_edits(book: Gradebook, report: Callable[[str], None]) -> None:
    path, written = book.results / "marks.csv", last_written(book)
    if not path.is_file():
        return
    if (version := checksum(path.read_bytes())) == written["last seen"]:
        return
    rows = read_named_rows(path)
    if not written["revisions"]:  # The file may have outlived its gradebook.
        current = {r.record.student.key: as_row(r) for r in results_in(book)}
        for name in {row.get("revision", "").strip() for row in rows} - {""}:
            written["revisions"][name] = {"rows": current, "typed": {}}
    if written["revisions"]:
        sheet = _Sheet(path, rows, book, written["revisions"])
        for record in sheet.newcomers:
            book.set_record(record)
        for key in sheet.taken_back():
            book.remove_record(key)
            result = sheet.results[key]
            had = "no total" if result.total is None else f"a total of {result.total:g}"
            report(f"Took out {result.name}, who had {had}, since their row is gone.")
            # What was returned stays on record, so that it can still be corrected.
            fields = {f for k, f in book.entries() if k == key}
            sheet.edits += [(key, f, None) for f in fields - {"returned", "commented"}]
        edits, doubts = sheet.edits, sheet.doubts
    else:
        edits, doubts = carry_over(rows, book)
    history = digest(written["history"], version)
    book.enter_typed(edits, history, datetime.fromtimestamp(path.stat().st_mtime, UTC))
    book.save(WRITTEN, written | {"last seen": version, "history": history})
    for doubt in doubts:
        report(doubt)


class _Sheet:
    """A three-way merge, whose base is the revision that each row names.

    Only a cell that differs from the base is an edit. The others say nothing, however
    far the gradebook has moved on. The whole file is read before anything is entered,
    so a slip enters nothing.
    """

    def __init__(
        self,
        path: Path,
        rows: list[Row],
        book: Gradebook,
        revisions: dict[str, Revision],
    ) -> None:
        self.path, self.scheme, self.revisions = path, book.scheme(), revisions
        self.results = {r.record.student.key: r for r in results_in(book)}
        self.current = {key: as_row(result) for key, result in self.results.items()}
        self.latest = [*revisions.values()][-1]
        self.edits: list[Edit] = []
        self.newcomers: list[Record] = []
        self.doubts: list[str] = []
        self.present = set[str]()

        # A formula that was filled across the sheet stands under `lab` too.
        labs = "", self.scheme.lab
        rows = [
            row
            for row in rows
            if row.get("lab", "") in labs or not is_statistic(row.get("student", ""))
        ]
        names = [row.pop("revision", "").strip() for row in rows]
        commonest = [name for name, _ in Counter(filter(None, names)).most_common(1)]
        self.revision = self._revision(*commonest) if rows else self.latest
        for row, name in zip(rows, names, strict=True):
            # A row that the teacher added has none of its own.
            self._read(row, self._revision(name) if name else self.revision)

    def _revision(self, name: str = "") -> Revision:
        if name in self.revisions:
            return self.revisions[name]
        cause = (
            "has rows from another copy of this folder. Ask for the whole copy, and "
            "take it in with `mlsteps mark --merge`"
            if name
            else "has lost its column `revision`. Undo that in the spreadsheet"
        )
        raise TeachingError(
            f"{self.path} {cause}. As it is, edits cannot be told from older marks. If "
            "you move it away, the next command writes it afresh."
        )

    def _read(self, row: Row, revision: Revision) -> None:
        if not (key := self._student_of(row, revision)):
            return
        result = self.results[key]
        if key in self.present:
            raise TeachingError(
                f"In {self.path}, two rows are for {result.name}. Delete one or, to "
                "add a student, type into an empty row."
            )
        self.present.add(key)
        base, taken_in = revision["rows"].get(key, {}), revision["typed"].get(key, {})
        typed = revision["typed"][key] = {
            name: cell
            for name, cell in row.items()
            if name and not _is_same(base.get(name, ""), cell)
        }
        self._refuse_edits_that_would_not_count(result, typed, base)
        for name, cell in row.items():
            # A sheet that stayed open still holds the edits that were taken in.
            is_known = name in taken_in and _is_same(taken_in[name], cell)
            if name in typed and not is_known:
                self._enter(result, name, cell, base)
            elif name in taken_in and name not in typed:
                self._undo(result, name, cell, revision)

    def _refuse_edits_that_would_not_count(
        self, result: Result, typed: Row, base: Row
    ) -> None:
        ours = base or self.current[result.record.student.key]
        cures = {
            "out_of": "give the `mark` out of that",
            "total_out_of": "give the `total` out of that",
        }
        # Beside a new `late` or `total`, a penalty only keeps the row consistent.
        if base and not typed.keys() & {"late", "total"}:
            cures["penalty"] = "change `late` or `total`"
        for name in cures.keys() & typed.keys():
            # A spreadsheet saves a number as it shows it, which may be rounded.
            number = number_in(typed[name])
            if number is not None and abs(number - ours[name]) > 0.5:
                raise TeachingError(
                    f"In {self.path}, the {name} of {result.name} was changed. Put "
                    f"back {ours[name]:g}, and {cures[name]}."
                )

    def _student_of(self, row: Row, revision: Revision) -> str:
        known = self.current | revision["rows"]
        if (key := _whose(row, known)) in self.results:
            return key
        if not (record := _newcomer(row, known, self.path)):
            return ""
        key = record.student.key
        if revision is not self.latest and key in revision["rows"] | revision["typed"]:
            self._doubt(f"has {record.student.name}", "The deletion of that row")
            return ""
        if any(cell.strip() for name, cell in row.items() if name.startswith("check:")):
            raise TeachingError(
                f"In {self.path}, {record.student.name} is not in this class, but has "
                "points from checks. To add a student, type into an empty row."
            )
        self.newcomers.append(record)
        self.results[key] = Result(self.scheme, record, {})
        self.current[key] = as_row(self.results[key])
        # All of the row is news, though it may be one whose deletion was undone.
        revision["rows"].pop(key, None)
        revision["typed"].pop(key, None)
        return key

    def _enter(self, result: Result, name: str, cell: str, base: Row) -> None:
        key = result.record.student.key
        out_of = base.get("total_out_of", result.out_of)  # as the teacher saw it
        where = f"In {self.path}, the {name} of {result.name}"
        # A sheet that stayed open has these, though only the checks may count now.
        ours = {*self.current[key], *(f"read:{r.id}" for r in self.scheme.readings)}
        if name not in ours or result.entered(OWN + name) is not None:
            self.edits.append((key, OWN + name, cell))
        elif edit := _edit(result, name, cell, where, out_of):
            self.edits.append((key, *edit))
            if name in ("mark", "total"):
                self.edits.append((key, f"seen:{name}", result.handed_in))
            if name == "total":
                self.edits.append((key, "total out of", out_of))

    def _undo(self, result: Result, name: str, cell: str, revision: Revision) -> None:
        """The cell is as we wrote it, though an edit of it has been taken in."""
        key = result.record.student.key
        if revision is self.latest:
            base = revision["rows"].get(key, {})
            by_hand = base.get("notes", "").partition(BY_HAND)
            is_computed = name in ("mark", "total") and name not in by_hand[2]
            self._enter(result, name, "" if is_computed else cell, base)
        elif not _is_same(counts := self.current[key].get(name, ""), cell):
            self._doubt(
                f"has {cell or 'nothing'} for the {name} of {result.name}",
                f"The later entry ({counts})",
            )

    def _doubt(self, says: str, counts: str) -> None:
        """The teacher may have undone an edit, or saved a copy that never had it."""
        self.doubts.append(
            f"marks.csv was saved from an earlier copy, which {says}. {counts} still "
            "counts. To change that, open marks.csv afresh."
        )

    def taken_back(self) -> list[str]:
        """Deleting a row takes back a student whom the teacher added."""
        rows, typed = self.revision["rows"], self.revision["typed"]
        gone = sorted(((rows | typed).keys() & self.results.keys()) - self.present)
        if self.revision is not self.latest:
            for key in [key for key in gone if key not in rows]:
                self._doubt(f"lacks {self.results[key].name}", "The added row")
                gone.remove(key)
                del typed[key]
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
    if not (number or email) and is_statistic(name):
        return None
    if not (name and (number or email)):
        raise TeachingError(
            f"In {path}, {name or number or email} is not in this class. To add a "
            "student, give their name with their id or email. Else delete the row."
        )
    system = max(row["system"] for row in rows.values()) if number else ""
    student = Student(name, number, system, prefix=f"{name}_{number}")
    return Record.added_by_hand(student)


def _edit(
    result: Result, name: str, cell: str, where: str, out_of: float
) -> tuple[str, object] | None:
    """The field and the value to enter. An emptied cell takes back an earlier entry."""
    text = cell.strip()
    if name in ("comment", "email", "student"):
        return name.replace("student", "name"), from_text(text) or None
    if name == "late":
        if text and text.casefold() not in _ANSWERS:
            raise TeachingError(f"{where} is {text!r}. Write yes or no.")
        return name, _ANSWERS.get(text.casefold())
    if name in ("mark", "total") or name.startswith("read:"):
        if text and number_in(text) is None:
            raise TeachingError(f"{where} is {text!r}, which is not a number.")
        if not name.startswith("read:"):
            most = out_of if name == "total" else sum(result.scheme.points.values())
            if not 0 <= (number_in(text) or 0) <= _MOST_WITH_BONUS * most:
                raise TeachingError(
                    f"{where} is {text}, out of {most:g}. Give 0 to "
                    f"{_MOST_WITH_BONUS * most:g}, which leaves room for a bonus."
                )
            return name, number_in(text)
        (reading,) = (r for r in result.scheme.readings if name == f"read:{r.id}")
        if not 0 <= (number_in(text) or 0) <= reading.points:
            raise TeachingError(f"{where} is {text}. Give 0 to {reading.points:g}.")
        return name, {"points": number_in(text), "seen": result.seen(reading)}
    if name.startswith("check:"):
        raise TeachingError(f"{where} was changed. Put it back, and change `mark`.")
    return None


def _is_same(ours: object, cell: str) -> bool:
    if isinstance(ours, str):
        return ours.removeprefix("'").split() == cell.removeprefix("'").split()
    return ours == number_in(cell)
