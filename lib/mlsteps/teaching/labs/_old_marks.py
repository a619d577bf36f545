"""Read the ``marks.csv`` of release 0.1, which had no gradebook behind it."""

from collections import defaultdict
from pathlib import Path

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs._deliveries import Student, students_called
from mlsteps.teaching.labs._rows import OWN, Row, as_row
from mlsteps.teaching.labs._spreadsheet import is_statistic, number_in
from mlsteps.teaching.labs._totals import Result, results_in
from mlsteps.teaching.labs.gradebook import Edit, Gradebook, Record

_COLUMNS = (
    *("student", "mark", "out_of", "status", "notes", "written", "written_out_of"),
    *("file", "lab", "format", ""),
)


def carry_over(rows: list[Row], book: Gradebook) -> tuple[list[Edit], list[str]]:
    """The entries that keep what the rows say, and what to tell the teacher."""
    old = _by_student(rows, book.results / "marks.csv")
    results = {result.record.student.key: result for result in results_in(book)}
    # A row that the teacher renamed is known by its file.
    keys = {student.key for student in old}
    by_file = {r.record.marks.file: r for key, r in results.items() if key not in keys}
    by_file.pop("", None)
    edits: list[Edit] = []
    changes = []
    for student, row in old.items():
        file = row.get("file", "").removeprefix("'")
        if not (result := results.get(student.key) or by_file.pop(file, None)):
            book.set_record(record := Record.added_by_hand(student))
            result = Result(book.scheme(), record, {})
        key, new = result.record.student.key, as_row(result)
        own = {
            f"your {name}" if name in new else name: cell
            for name, cell in row.items()
            if name not in _COLUMNS and not name.startswith("check:")
        }
        if row.get("notes", "") != new["notes"]:
            own["earlier notes"] = row.get("notes", "")
        if (mark := number_in(row.get("mark", ""))) not in (None, result.mark):
            if _was_typed(row):
                edits += [(key, "mark", mark), (key, "seen:mark", result.handed_in)]
            elif result.mark is None:
                edits.append((key, "old mark", mark))
            else:
                own["earlier mark"] = row["mark"]
                changes.append(
                    f"{result.name} had {mark:g}, and now gets {result.mark:g}. To "
                    "keep the earlier mark, type it into marks.csv."
                )
        edits += [(key, OWN + name, cell) for name, cell in own.items() if cell]
    return edits, changes


def with_totals(rows: list[Row], path: Path) -> list[Row]:
    """As the term's sum needs them. A row that the teacher added has only a mark."""
    old = _by_student(rows, path)
    most = max((number_in(row["out_of"]) or 0 for row in old.values()), default=0)
    return [
        row
        | {"student": student.name, "total": row["mark"], "total_out_of": str(most)}
        | ({"id": student.id, "system": student.system} if student.id else {})
        for student, row in old.items()
    ]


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
    scores = {
        name.removeprefix("check:"): number_in(cell) or 0
        for name, cell in row.items()
        if name.startswith("check:")
    }
    failed = row.get("notes", "").replace(",", " ").replace(".", " ").split()
    is_sum = number_in(row["mark"]) == round(sum(scores.values()), 6)
    return not is_sum or any(scores.get(name) for name in failed)
