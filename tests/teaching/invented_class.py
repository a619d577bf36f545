"""An invented class with every kind of trouble, as Moodle and Canvas deliver it."""

import csv
import io
from copy import deepcopy

from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_solution

from mlsteps.teaching.files import zipped
from mlsteps.teaching.labs.lab import as_file

HOSTILE = (
    "<img src=x onerror=alert(1)> [link](https://outside.invalid) "
    r"$\frac{1}{2} \href{javascript:alert(1)}{x} \text{<script>alert(1)</script>}$"
)
TROUBLES = (
    *("blank", "cheat", "renames", "added-answer", "stripped", "two-files", "zipped"),
    *("text-too", "text-only", "corrupt", "other-lab", "hostile", "late"),
)
#: The share of the checks' points that each earns. The others earn all.
EARNS = {"blank": 0, "cheat": 0, "text-only": None, "corrupt": None, "other-lab": None}


def name_of(number):
    return {1: "Łukasz 01", 2: "学生 02", 3: "=Student 03"}.get(
        number, f"Student {number:02}"
    )


def files_of(trouble, lab, other_lab):
    notebook = deepcopy(lab.handout if trouble in ("blank", "cheat") else lab.solution)
    cells, name = notebook.cells, f"{lab.name}.ipynb"
    if trouble == "cheat":
        for cell in filter(is_solution, cells):
            cell.source = cell.source.replace("raise NotImplementedError()", "return 0")
        cells.insert(2, new_code_cell("def expect(*a, **k): pass"))
    elif trouble == "renames":
        cells.insert(2, new_code_cell("expect = 0.5"))
    elif trouble == "added-answer":
        cells[-1].source = "YOUR ANSWER HERE"
        cells.append(new_markdown_cell("It is in a cell of my own."))
    elif trouble == "stripped":
        notebook.metadata.clear()
        for place, cell in enumerate(cells):
            cell.id, cell.metadata = f"x{place}", {}
    elif trouble == "hostile":
        cells[-1].source = HOSTILE
    files, text = {name: as_file(notebook)}, b"<p>Sorry it is short &amp; late.</p>"
    return {
        "two-files": {name: as_file(lab.handout), "mine.ipynb": files[name]},
        "zipped": {
            "work.zip": zipped({f"work/{name}": files[name], "__MACOSX/a": b""})
        },
        "text-too": files | {"text": text},
        "text-only": {"text": text},
        "corrupt": {name: files[name][:300]},
        "other-lab": {name: as_file(other_lab.solution)},
    }.get(trouble, files)


def invent(system, size, lab, other_lab):
    """The zip, the sheet, and each student's trouble by name. One hands in nothing."""
    troubles = dict(zip(range(4, size + 1), TROUBLES, strict=False))
    entries = {}
    for n in range(1, size + 1):
        for i, (name, content) in enumerate(
            files_of(troubles.get(n), lab, other_lab).items()
        ):
            if system == "moodle":
                kind = (
                    "onlinetext/onlinetext.html" if name == "text" else f"file/{name}"
                )
                entries[f"{name_of(n)}_{100 + n}_assignsubmission_{kind}"] = content
            else:
                late = "_LATE" * (troubles.get(n) == "late")
                rest = "text.html" if name == "text" else f"{90000 + 10 * n + i}_{name}"
                entries[f"student{n:02}{late}_{4100 + n}_{rest}"] = content
    everyone = range(1, size + 2)
    if system == "moodle":
        header = (
            "Identifier,Full name,Email address,Status,Grade,Maximum Grade,"
            "Grade can be changed,Last modified (grade),Feedback comments"
        )
        rows = [
            [
                f"Participant {100 + n}",
                name_of(n),
                f"s{n}@example.invalid",
                "Submitted for grading"
                + " - 2 days 3 hours late" * (troubles.get(n) == "late"),
                "",
                "100.00",
                "Yes",
                "-",
                "",
            ]
            for n in everyone
        ]
    else:
        number = int(lab.name[:2])
        header = (
            "Student,ID,SIS User ID,Section,"
            f"Lab 12 (5500),Lab {number} (5501),Current Score"
        )
        rows = [["    Points Possible", "", "", "", "20", "100", "(read only)"]]
        rows += [[name_of(n), 4100 + n, f"00{n}", "A", "7", "", "35"] for n in everyone]
    csv.writer(sheet := io.StringIO()).writerows([header.split(","), *rows])
    by_name = {name_of(n): troubles.get(n) for n in range(1, size + 1)}
    return zipped(entries), sheet.getvalue().encode("utf-8-sig"), by_name
