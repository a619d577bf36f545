"""Read the ``marks.csv`` of release 0.1, which had no gradebook behind it."""

import statistics
from collections import defaultdict
from pathlib import Path

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs._deliveries import Student, students_called
from mlsteps.teaching.labs._marking import Marks
from mlsteps.teaching.labs._rows import OWN, Row, as_row
from mlsteps.teaching.labs._spreadsheet import is_statistic, number_in, read_named_rows
from mlsteps.teaching.labs._totals import Result, results_in
from mlsteps.teaching.labs.gradebook import Edit, Gradebook, Record

_COLUMNS = (
    *("student", "mark", "out_of", "status", "notes", "written", "written_out_of"),
    *("file", "lab", "format", ""),
)
_ABSENT = "Known only from the earlier marks.csv."
Fields = dict[str, object]


def labs_marked_in(path: Path) -> set[str]:
    """The labs for which a sheet holds any mark."""
    rows = read_named_rows(path) if path.is_file() else []
    return {row.get("lab", "").strip() for row in rows if row.get("mark")} - {""}


def carry_over(rows: list[Row], book: Gradebook) -> tuple[list[Edit], list[str]]:
    """The entries that keep what the rows say, and what to tell the teacher."""
    old = _by_student(rows, book.results / "marks.csv")
    results = {result.record.student.key: result for result in results_in(book)}
    # A row that the teacher renamed is known by its file.
    keys = {student.key for student in old}
    by_file = {
        _place(r.record.marks.file): r for key, r in results.items() if key not in keys
    }
    by_file.pop("", None)
    edits: list[Edit] = []
    changes, absent, usual = [], [], _usual_maximum(old)
    # If the checks are worth what they were, any other out_of is the teacher's own.
    most = sum(book.scheme().points.values())
    untouched = most if _has_checks(old, book.scheme().points) else usual or most
    for student, row in old.items():
        file = row.get("file", "").removeprefix("'")
        owner = _owner_of(file) if file and not student.id else student
        if not (result := results.get(student.key) or by_file.pop(_place(file), None)):
            record = Record.added_by_hand(student)
            if file:
                # Under the name that the file will give them, when it is graded.
                who = student if owner.key in {*keys, *results} else owner
                record = Record(who, None, [], Marks(file, [_ABSENT]))
                keys.add(who.key)
                absent.append(student.name)
            book.set_record(record)
            result = Result(book.scheme(), record, {})
        fields = _own_columns(row, result)
        if student.name not in (result.name, owner.name):
            fields["name"] = student.name
        of_mark, change = _mark(row, result, usual, untouched)
        changes += [change] if change else []
        key = result.record.student.key
        edits += [(key, *field) for field in (fields | of_mark).items()]
    if absent:
        changes.append(
            f"The earlier marks.csv has {len(absent)} who are not in this download, "
            f"such as {absent[0]}. Their marks are kept. For their feedback and "
            "written answers, grade their download into this folder too."
        )
    return edits, changes


def _place(file: str) -> str:
    """A student's folder, if there is one. It alone was named for unreadable work."""
    return file.partition("/")[0]


def _owner_of(file: str) -> Student:
    folder, slash, _ = file.partition("/")
    return students_called([folder if slash else Path(file).stem])[0]


def _own_columns(row: Row, result: Result) -> Fields:
    new = as_row(result)
    own = {
        f"your {name}" if name in new else name: cell
        for name, cell in row.items()
        if name not in _COLUMNS and not name.startswith("check:")
    }
    if row.get("notes", "") != new["notes"]:
        own["earlier notes"] = row.get("notes", "")
    return {OWN + name: cell for name, cell in own.items() if cell}


def _mark(
    row: Row, result: Result, usual: float, untouched: float
) -> tuple[Fields, str]:
    """What to enter for the row's mark, and anything that the teacher should hear."""
    most, cell = sum(result.scheme.points.values()), row.get("mark", "").strip()
    out_of = number_in(row.get("out_of", "")) or usual or most
    had = cell if out_of == most else f"{cell} of {out_of:g}"
    earlier: Fields = {OWN + "earlier mark": had}
    now = "no mark" if result.mark is None else f"{result.mark:g} of {most:g}"
    said = f"{result.name} had {had}, and now gets {now}."
    if (points := number_in(cell)) is None:
        return (earlier, said) if cell else ({}, "")
    if (mark := round(points * most / out_of, 6)) == result.mark:
        return {}, ""
    fields = {} if out_of == most else earlier
    if _was_typed(row) or out_of != untouched:
        # Work that this folder has yet to see is not work that has changed.
        seen = None if result.record.marks.notes == [_ABSENT] else result.handed_in
        kept = f"{result.name} had {had}, which is kept as {mark:g} of {most:g}."
        return fields | {"mark": mark, "seen:mark": seen}, kept * (out_of != most)
    if result.mark is None:
        return fields | {"old mark": mark}, ""
    return earlier, f"{said} To keep the earlier mark, type {mark:g} into marks.csv."


def with_totals(rows: list[Row], path: Path) -> list[Row]:
    """As the term's sum needs them. A row that the teacher added has only a mark."""
    old = _by_student(rows, path)
    usual = _usual_maximum(old)
    return [
        row
        | {"student": student.name, "total": row["mark"]}
        | {"total_out_of": str(number_in(row["out_of"]) or usual)}
        | ({"id": student.id, "system": student.system} if student.id else {})
        for student, row in old.items()
    ]


def _usual_maximum(old: dict[Student, Row]) -> float:
    given = [n for row in old.values() if (n := number_in(row.get("out_of", "")))]
    return statistics.mode(given) if given else 0


def _by_student(rows: list[Row], path: Path) -> dict[Student, Row]:
    """There was a row for each file or folder of a download, and so some have two."""
    rows = [r for r in rows if r.get("file") or not is_statistic(r.get("student", ""))]
    names = [row.get("student", "").strip().removeprefix("'") for row in rows]
    found: dict[str, list[tuple[Student, Row]]] = defaultdict(list)
    for student, row in zip(students_called(names), rows, strict=True):
        found[student.key].append((student, row))
    joined = {}
    for own in found.values():
        # The row with a mark goes last, so that its cells count.
        own.sort(key=lambda pair: bool(pair[1].get("mark", "").strip()))
        student, last = own[-1]
        if len({number_in(row.get("mark", "")) for _, row in own} - {None}) > 1:
            raise TeachingError(
                f"In {path}, {student.name} has two rows with different marks. Delete "
                "the one that should not count, and repeat the command."
            )
        cells = {name: cell for _, row in own for name, cell in row.items() if cell}
        joined[student] = last | cells | {"notes": last.get("notes", "")}
    return joined


def _was_typed(row: Row) -> bool:
    """Its checks do not add up to the mark, or one that failed has points."""
    scores = _scores(row)
    failed = row.get("notes", "").replace(",", " ").replace(".", " ").split()
    is_sum = number_in(row["mark"]) == round(sum(scores.values()), 6)
    return not is_sum or any(scores.get(name) for name in failed)


def _has_checks(old: dict[Student, Row], points: dict[str, float]) -> bool:
    """Whether the sheet shows these very checks, as far as anyone passed them."""
    scores = [_scores(row) for row in old.values()]
    names = {name for own in scores for name in own}
    best = {name: max(own.get(name, 0) for own in scores) for name in names}
    return names == set(points) and all(best[n] in (0, points[n]) for n in names)


def _scores(row: Row) -> dict[str, float]:
    return {
        name.removeprefix("check:"): number_in(cell) or 0
        for name, cell in row.items()
        if name.startswith("check:")
    }
