"""Put a student's work into a clean copy of the lab.

Only the text of the student's cells is carried over. The checks, their points and their
order always come from the source, whatever was done to them in the submission.
"""

import ast
import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, is_solution

from mlsteps.teaching.labs._submission import (
    OtherLabError,
    Submission,
    SubmittedCell,
    UngradableError,
)
from mlsteps.teaching.labs.lab import FORMAT, LIBRARY_NOTE, Lab, as_python, is_check

MAX_CELLS = 1000
_DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)
_DECLARATIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass(frozen=True)
class Work:
    """The cells to run and to read, and what had to be mended among them."""

    cells: list[NotebookNode]
    notes: list[str]
    has_writing: bool


def rebuild(submission: Submission, lab: Lab) -> Work:
    handout = {cell.id: cell for cell in lab.handout.cells}
    submitted = [c for c in submission.cells if not c.source.startswith(LIBRARY_NOTE)]
    names = _recognize(submission, submitted, lab)
    answers: dict[str, SubmittedCell] = {}
    # The student's own cells, under the id of the lab's cell that they follow.
    added: dict[str | None, list[SubmittedCell]] = {}
    edited, last = set(), None
    for name, cell in zip(names, submitted, strict=True):
        is_own = name is None or _is_edited(cell, handout[name])
        if name and name not in answers:
            place, last = last, name
        else:
            place = last
        if not is_own or not (cell.source or cell.pictures):
            continue
        if name and is_solution(handout[name]) and name not in answers:
            if cell.kind == handout[name].cell_type:
                answers[name] = cell
                continue
            place = name
        elif name and not is_solution(handout[name]):
            edited.add(name)
            is_code_check = is_check(handout[name]) and cell.kind == "code"
            if is_code_check and not _defines(cell, lab.names_asked_before(name)):
                continue
            # An edited code cell runs too, before the original: it may hold an import.
            if cell.kind != "code" or is_code_check:
                place, cell = name, _without(handout[name].source, cell)
        added.setdefault(place, []).append(cell)

    _repeat_before_checks(added, answers, lab)
    cells = _new_cells(added.get(None, []), "the start")
    for ours in deepcopy(lab.source.cells):
        if is_solution(ours):
            # A blank must not undo an answer that was typed into a new cell.
            answer = answers.get(ours.id)
            ours.source = answer.source if answer else ""
            ours.pictures = answer.pictures if answer else []
        cells += [ours, *_new_cells(added.get(ours.id, []), ours.id)]
    return Work(cells, _damage(lab, Counter(names), edited), bool(answers or added))


def _repeat_before_checks(
    added: dict[str | None, list[SubmittedCell]],
    answers: dict[str, SubmittedCell],
    lab: Lab,
) -> None:
    """In a live notebook, an answer below its check passes once both have been run.

    Only definitions are repeated, since an experiment beside them needs its own place.
    """
    places = [None, *(cell.id for cell in lab.source.cells)]
    readings = {reading.id for reading in lab.readings}
    checked = {c: names for c, names in lab.names_asked.items() if c not in readings}
    for blank, asked in checked.items():
        homes = [p for p in places if any(_defines(c, asked) for c in added.get(p, []))]
        is_below = homes and places.index(homes[0]) > places.index(blank)
        if not is_below or (blank in answers and _gives_a_value(answers[blank])):
            continue
        others = {name for names in checked.values() for name in names} - set(asked)
        lines = ["# Repeated from below, so that the check finds it."] + [
            ast.unparse(statement)
            for cell in added[homes[0]]
            for statement in _statements(cell)
            if isinstance(statement, _DECLARATIONS) or _is_constant(statement)
            if getattr(statement, "name", "") not in others
        ]
        added.setdefault(blank, []).append(
            SubmittedCell([], "code", "\n".join(lines), "", [])
        )


def _statements(cell: SubmittedCell) -> list[ast.stmt]:
    try:
        return ast.parse(as_python(cell.source)).body if cell.kind == "code" else []
    except (SyntaxError, ValueError):
        return []


def _is_constant(statement: ast.stmt) -> bool:
    """Such as ``EPS = 1e-9``, which needs nothing from the cells around it."""
    if not isinstance(statement, ast.Assign):
        return False
    used = {n.id for n in ast.walk(statement.value) if isinstance(n, ast.Name)}
    return used <= {"np", "math", "float"} and all(
        isinstance(target, ast.Name) for target in statement.targets
    )


def _gives_a_value(cell: SubmittedCell) -> bool:
    """As a stub does not, even if its ``raise`` has become ``pass``."""
    nodes = (node for statement in _statements(cell) for node in ast.walk(statement))
    return any(
        isinstance(node, ast.Lambda | ast.Yield)
        or (isinstance(node, ast.Return) and node.value)
        for node in nodes
    )


def _defines(cell: SubmittedCell, names: list[str]) -> bool:
    defined = _DEFINITION.findall(cell.source) if cell.kind == "code" else []
    return any(name in names for name in defined)


def _new_cells(cells: list[SubmittedCell], after: str) -> list[NotebookNode]:
    return [
        NotebookNode(
            id=f"added cell {number} after {after}",
            cell_type=cell.kind if cell.kind in ("code", "markdown") else "raw",
            source=cell.source,
            pictures=cell.pictures,
            metadata=NotebookNode(),
        )
        for number, cell in enumerate(cells, start=1)
    ]


def _without(question: str, cell: SubmittedCell) -> SubmittedCell:
    """What a student typed into the cell of a question or a check."""
    rest = cell.source.replace(question, "").strip()
    return SubmittedCell([], cell.kind, rest, "", cell.pictures)


def _recognize(
    submission: Submission, cells: list[SubmittedCell], lab: Lab
) -> list[str | None]:
    """Which of the lab's cells each submitted cell is, if any."""
    file, stamp = PurePosixPath(submission.path).name, submission.stamp
    if stamp["format"] > FORMAT:
        raise UngradableError(f"The file {file} needs a newer version of mlsteps.")
    if len(cells) > MAX_CELLS:
        raise UngradableError(f"The file {file} has more than {MAX_CELLS} cells.")
    handout = lab.handout.cells
    ids = {cell.id for cell in handout}
    names = [next((name for name in c.names if name in ids), None) for c in cells]
    # Labs share ids such as "setup", and texts such as an empty answer's. These are
    # each lab's own: the id of an answer or a check, and the text of a visible check.
    telling = {c.id for c in handout if is_check(c) or is_solution(c)}
    texts = {c.source for c in handout if is_check(c) and not _is_comment(c.source)}
    other = stamp["lab"] or lab.name
    # A teacher's copy of a lab keeps the original's ids, whatever it goes on to ask.
    has_ids = other == lab.name and not telling.isdisjoint(names)
    if not has_ids and texts.isdisjoint(c.source for c in cells):
        instead = f" It is {other[:60]}." if other != lab.name else ""
        raise OtherLabError(f"The file {file} is not lab {lab.name}.{instead}")

    # Some editors drop ids and metadata, but a given cell still has its text, and an
    # answer still lies between the same two given cells.
    ours = [c.id if c.id in names else (c.source,) for c in handout]
    theirs = [name or (cell.source,) for name, cell in zip(names, cells, strict=True)]
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    for how, start, end, first, stop in matcher.get_opcodes():
        if how == "equal":
            names[first:stop] = [cell.id for cell in handout[start:end]]
    for how, start, end, first, stop in matcher.get_opcodes():
        for original in handout[start:end] if how == "replace" else []:
            free = [i for i in range(first, stop) if names[i] is None]
            place = _likeliest(original, {i: cells[i] for i in free})
            if original.id not in names and place is not None:
                names[place] = original.id
    return names


def _likeliest(original: NotebookNode, cells: dict[int, SubmittedCell]) -> int | None:
    """The place of the cell that ``original`` has become, among those in its gap."""
    alike = {i: c.source for i, c in cells.items() if c.kind == original.cell_type}
    if not is_solution(original):
        lines = set(original.source.splitlines())
        for place, source in alike.items():
            kept = sum(line in source for line in lines)
            if 2 * kept > len(lines) and not _is_comment(original.source):
                return place
        return None
    defined = set(_DEFINITION.findall(original.source))
    defining = (
        i for i, text in alike.items() if defined & set(_DEFINITION.findall(text))
    )
    return next(defining, next(iter(alike), None))


def _is_comment(code: str) -> bool:
    return all(line.startswith("#") for line in code.splitlines()) and "# " in code


def _is_edited(cell: SubmittedCell, original: NotebookNode) -> bool:
    if cell.source == original.source:
        return False
    if is_solution(original):
        return True
    # The lab may have been reworded since. The checksum tells what was handed out.
    as_submitted = NotebookNode({**original, "source": cell.source})
    return "nbgrader" not in original.metadata or (
        compute_checksum(as_submitted) != cell.checksum
    )


def _damage(lab: Lab, copies: Counter[str | None], edited: set[str]) -> list[str]:
    notes = []
    for cell in lab.source.cells:
        if cell.cell_type != "code" and not is_solution(cell):
            continue
        restored = "" if is_solution(cell) else "; the original was used"
        if copies[cell.id] == 0:
            notes.append(f"Cell {cell.id} was deleted{restored}.")
        elif copies[cell.id] > 1:
            notes.append(f"Cell {cell.id} was duplicated{restored}.")
        elif cell.id in edited:
            notes.append(f"Cell {cell.id} was edited{restored}.")
    return notes
