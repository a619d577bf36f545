"""Read the ``marks.csv`` of release 0.1, which had no gradebook behind it."""

from mlsteps.teaching.labs._deliveries import students_called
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
    rows = [row for row in rows if not is_statistic(row.get("student", ""))]
    results = {result.record.student.key: result for result in results_in(book)}
    by_file = {result.record.marks.file: result for result in results.values()}
    names = [row["student"].strip().removeprefix("'") for row in rows]
    edits: list[Edit] = []
    changes = []
    for row, student in zip(rows, students_called(names), strict=True):
        file = row.get("file", "").removeprefix("'")
        if not (result := (file and by_file.get(file)) or results.get(student.key)):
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
            if result.mark is None or _was_typed(row):
                edits += [(key, "mark", mark), (key, "seen:mark", result.handed_in)]
            else:
                own["earlier mark"] = row["mark"]
                changes.append(
                    f"{result.name} had {mark:g}, and now gets {result.mark:g}. To "
                    "keep the earlier mark, type it into marks.csv."
                )
        edits += [(key, OWN + name, cell) for name, cell in own.items() if cell]
    return edits, changes


def with_totals(rows: list[Row]) -> list[Row]:
    """As the term's sum needs them. A row that the teacher added has only a mark."""
    rows = [row for row in rows if not is_statistic(row["student"])]
    most = max(number_in(row["out_of"]) or 0 for row in rows)
    students = students_called([r["student"].strip().removeprefix("'") for r in rows])
    return [
        row
        | {"student": student.name, "total": row["mark"], "total_out_of": str(most)}
        | ({"id": student.id, "system": student.system} if student.id else {})
        for row, student in zip(rows, students, strict=True)
    ]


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
