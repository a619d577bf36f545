"""Sum a term's labs: each student's best ones count, and a missing one is 0."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs._old_marks import with_totals
from mlsteps.teaching.labs._spreadsheet import as_csv, as_text, number_in, read_rows

Row = dict[str, str]


def term_marks(sheets: Sequence[Path], best: int, weight: float) -> bytes:
    labs: dict[str, list[Row]] = {}
    for path in sheets:
        header, *lines = read_rows(path)
        if not lines or not {"student", "mark", "out_of", "lab"} <= set(header):
            raise TeachingError(f"{path} is not a table that `mlsteps grade` wrote.")
        rows = [dict(zip(header, line, strict=True)) for line in lines]
        if (lab := max(row["lab"] for row in rows)) in labs:
            raise TeachingError(
                f"Lab {lab} is given twice, last by {path}. If one of the two holds "
                "late work, grade that work again with --out and the other's folder, "
                "copy any marks that you typed, and name only that folder here."
            )
        labs[lab] = rows if "total_out_of" in header else with_totals(rows, path)

    every = [row for rows in labs.values() for row in rows]
    students: dict[str, dict[str, Row]] = defaultdict(dict)
    for lab, rows in sorted(labs.items()):
        for row in rows:
            own = students[_identity(row, every)]
            if own.setdefault(lab, row) is not row:
                raise TeachingError(
                    f"Two students in {lab} are called {row['student']}. Fill in their "
                    "`email` in each lab's marks.csv; `mlsteps return` does that too. "
                    "If they are one person, delete the row that you added."
                )

    counted, table = min(best, len(labs)), []
    for own in students.values():
        shares = {lab: _share(row) for lab, row in own.items()}
        waiting = [lab for lab, share in shares.items() if share is None]
        top = sorted((share or 0 for share in shares.values()), reverse=True)[:counted]
        notes = [f"No total yet for {', '.join(waiting)}."] * bool(waiting)
        if above := [lab for lab, share in shares.items() if (share or 0) > 1]:
            notes.append(f"Above full marks in {', '.join(above)}.")
        mean, last = sum(top) / counted, [*own.values()][-1]
        sums = ["", ""] if waiting else [round(100 * mean, 2), round(weight * mean, 2)]
        each = [shares.get(lab, 0) for lab in sorted(labs)]
        who = [last["student"], last.get("id", "") * (last.get("system") == "canvas")]
        who.append(next(filter(None, (row.get("email") for row in own.values())), ""))
        table.append(
            [as_text(text.removeprefix("'")) for text in who]
            + [*sums, " ".join(notes), 1]
            + ["" if share is None else round(100 * share, 2) for share in each]
        )
    header = ["student", "id", "email", "percent", "weighted", "notes", "format"]
    table.sort(key=lambda row: str(row[0]).casefold())
    return as_csv([[*header, *map(as_text, sorted(labs))], *table])


def _share(row: Row) -> float | None:
    points = number_in(row["total"])
    return None if points is None else points / (number_in(row["total_out_of"]) or 1)


def _identity(row: Row, every: list[Row]) -> str:
    """Moodle numbers its students anew for each assignment, and Canvas does not."""
    if row.get("system") == "canvas":
        return row["id"].removeprefix("'")
    name = row["student"].removeprefix("'").casefold()
    same = [r for r in every if r["student"].removeprefix("'").casefold() == name]
    # One week's work may have come by email.
    ids = {r["id"].removeprefix("'") for r in same if r.get("system") == "canvas"}
    if len(ids) == 1:
        return ids.pop()
    emails = {row.get("email", "")} - {""} or {r.get("email", "") for r in same} - {""}
    if len(emails) > 1:
        raise TeachingError(
            f"Several students are called {row['student']}. Fill in their `email` in "
            f"the marks.csv of {row['lab']}; `mlsteps return` does that too."
        )
    return emails.pop().casefold() if emails else name
