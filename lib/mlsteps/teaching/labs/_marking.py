"""Turn a notebook that has been run into marks, and a transcript that explains them."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from mlsteps.teaching.labs._checking import STOPPED, UNWRITTEN, Outcome
from mlsteps.teaching.labs._likeness import copied_answers
from mlsteps.teaching.labs._rebuilding import Work
from mlsteps.teaching.labs.lab import Lab, is_check

#: The kinds of block that are the lab's own words.
ASKING = ("heading", "question")
_HEADING = re.compile(r"#+ (.*)")


@dataclass(frozen=True)
class Block:
    """One step of a transcript.

    ``kind`` is "heading", "question", "check", "code", "markdown" or "raw". ``part`` is
    the check, or the experiment or answer for a person to read, that it belongs to.
    """

    kind: str
    text: str = ""
    part: str = ""
    printed: str = ""
    pictures: list[str] = field(default_factory=list)
    error: str = ""


@dataclass(frozen=True)
class Marks:
    """``scores`` is None with nothing to grade. ``alerts`` are for the teacher."""

    file: str
    notes: list[str]
    scores: dict[str, float] | None = None
    blocks: list[Block] = field(default_factory=list)
    written: int = 0
    alerts: list[str] = field(default_factory=list)

    @property
    def total(self) -> float:
        return sum((self.scores or {}).values())


def mark(file: str, work: Work, outcomes: dict[str, Outcome], lab: Lab) -> Marks:
    scores = {name: _score(outcomes[name], most) for name, most in lab.points.items()}
    blocks = _transcript(work.cells, outcomes, lab)
    has_prose = {b.part for b in blocks if b.kind in ("markdown", "raw")}
    written = sum(r.id in has_prose for r in lab.readings if r.is_prose)
    copied = copied_answers(work.cells, lab)
    alert = f"Matches the published solution, but for names: {', '.join(copied)}."
    notes = [*work.notes, *_failures(work.cells, outcomes, lab)]
    return Marks(file, notes, scores, blocks, written, [alert] if copied else [])


def _score(outcome: Outcome, most: float) -> float:
    if outcome.error:
        return 0.0
    is_partial = outcome.credit is not None and 0 <= outcome.credit <= most
    return float(outcome.credit or 0) if is_partial else most


def _transcript(
    cells: list[NotebookNode], outcomes: dict[str, Outcome], lab: Lab
) -> list[Block]:
    given = {cell.id for cell in lab.source.cells if not is_solution(cell)}
    reading_of = {name: r.id for r in lab.readings for name in (*r.prompts, r.id)}
    blocks, part, diagnosed = [], "", False
    for cell in cells:
        outcome = outcomes.get(cell.id, Outcome())
        if cell.id in given or is_solution(cell):
            part = reading_of.get(cell.id, "")
        if is_solution(cell):
            diagnosed = False
        if is_check(cell):
            error = _explain(outcome)
            # The visible check knows the mistake. A hidden one could only guess.
            if error and diagnosed and outcome.error not in (STOPPED, UNWRITTEN):
                error = "Not passed. Begin with the check above."
            diagnosed |= bool(error)
            blocks.append(Block("check", part=cell.id, error=error))
        elif cell.cell_type == "code":
            text, error = "" if cell.id in given else cell.source, _explain(outcome)
            block = Block("code", text, part, outcome.printed, outcome.pictures, error)
            if text or outcome.printed or outcome.pictures or error:
                blocks.append(block)
        elif cell.id not in given:
            if cell.source or cell.pictures:
                blocks.append(
                    Block(cell.cell_type, cell.source, part, "", cell.pictures)
                )
        elif heading := _HEADING.match(cell.source):
            blocks.append(Block("heading", heading[1], part))
        elif cell.source.startswith("**Question"):
            blocks.append(Block("question", cell.source, part))
    return blocks


def _explain(outcome: Outcome) -> str:
    """The message alone, because a traceback would quote the hidden checks."""
    if outcome.error == STOPPED:
        return f"This cell {outcome.message}."
    if outcome.error == UNWRITTEN:
        return f"There is no {outcome.message} to check yet."
    if outcome.error == "AssertionError":
        return outcome.message or "The result is not right."
    if outcome.error == "NotImplementedError":
        return "The line that raises NotImplementedError is still there."
    return ": ".join(filter(None, [outcome.error, outcome.message]))


def _failures(
    cells: list[NotebookNode], outcomes: dict[str, Outcome], lab: Lab
) -> list[str]:
    """One sentence for each kind of failure, naming the cells that it befell."""
    ids = {cell.id for cell in lab.source.cells}
    missing = {o.message for o in outcomes.values() if o.error == UNWRITTEN}
    after_checks = takewhile(lambda cell: not is_check(cell), reversed(cells))
    has_own_code = any(c.id not in ids and c.cell_type == "code" for c in after_checks)
    failed: dict[str, list[str]] = {}
    for cell in cells:
        outcome = outcomes.get(cell.id, Outcome())
        if is_solution(cell) and cell.cell_type == "code" and not cell.source:
            # It is no blank if the work stands in a cell of the student's own.
            is_reading = any(cell.id == reading.id for reading in lab.readings)
            is_missing = not missing.isdisjoint(lab.names_asked[cell.id])
            if not has_own_code if is_reading else is_missing:
                failed.setdefault("Left blank", []).append(cell.id)
        elif outcome.error and outcome.error != UNWRITTEN:
            failed.setdefault(_describe(outcome, is_check(cell)), []).append(cell.id)
    return [f"{kind}: {', '.join(names)}." for kind, names in failed.items()]


def _describe(outcome: Outcome, in_check: bool) -> str:
    if outcome.error == STOPPED:
        return outcome.message[0].upper() + outcome.message[1:]
    if outcome.error == "AssertionError" and in_check:
        return "Wrong result"
    if outcome.error in ("SyntaxError", "IndentationError", "TabError"):
        return "Syntax error"
    if outcome.error == "MemoryError":
        return "Asked for more memory than there is"
    return f"Raised {outcome.error[:60]}"
