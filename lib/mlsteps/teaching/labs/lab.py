"""A lab's one source, and the two notebooks that are made from it."""

import re
import symtable
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from mlsteps.teaching.contents import read_contents
from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.files import write_all_or_none
from mlsteps.teaching.labs import without_answers
from mlsteps.teaching.references import links_in, with_plain_numbers

FOLDER = Path("teaching", "labs")
# Stamped on each handout. Whatever was stamped with an earlier number must still grade.
FORMAT = 1
#: The start of the cell that the readers' edition adds. It is no student's writing.
LIBRARY_NOTE = "<small>In Colab or VS Code, first run"
_CODE_RUBRIC = [(1, "Runs the experiment as asked"), (1, "A clear, labeled figure")]
_PROSE_RUBRIC = [(1, "Reads the result correctly"), (2, "Explains why it happens")]
_SOLUTION_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_LIKE_A_MARKER = re.compile(
    r"^[ \t]*[#=]+ *(?:begin|end)[ _-]*"
    r"(?:solution|hidden[ _-]*test|mark[ _-]*scheme)s?\b.*",
    re.MULTILINE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    """An experiment or a written answer, which a person marks by its rubric."""

    id: str
    is_prose: bool
    #: The text of the cell that asks for it, by that cell's id.
    prompts: dict[str, str]
    rubric: list[tuple[float, str]]

    @property
    def points(self) -> float:
        return sum(points for points, _ in self.rubric)


class Lab:
    """``source`` has everything, ``handout`` is for students to fill in, and
    ``solution`` is the handout filled in. The three have the same cells."""

    def __init__(self, path: Path) -> None:
        self.name = path.stem
        try:
            self.source = _read_source(path)
            self.has_answers = not self.source.metadata.pop(without_answers.MARK, False)
            clearing = [preprocessors.ClearSolutions()] if self.has_answers else []
            self.handout = self._release(*clearing)
            self.solution = self._release()
            self.names_asked = self._names_asked()
            self.readings = self._readings()
        except (ValueError, RuntimeError, SyntaxError, ValidationError) as error:
            reason = str(error).partition("\n")[0]
            raise TeachingError(f"{path} is not a valid lab: {reason}") from None

    @property
    def points(self) -> dict[str, float]:
        """What each automatic check is worth, by its id."""
        checks = filter(is_check, self.source.cells)
        return {cell.id: cell.metadata.nbgrader.points for cell in checks}

    def _names_asked(self) -> dict[str, list[str]]:
        """What each answer cell defines, and so what a check takes from the student."""
        given = [c for c in self.source.cells if not utils.is_solution(c)]
        ours = {name for cell in given if not is_check(cell) for name in _defined(cell)}
        answers = filter(utils.is_solution, self.source.cells)
        return {c.id: [n for n in _defined(c) if n not in ours] for c in answers}

    def names_asked_before(self, cell_id: str) -> list[str]:
        earlier = takewhile(lambda cell: cell.id != cell_id, self.source.cells)
        return [name for cell in earlier for name in self.names_asked.get(cell.id, [])]

    def _readings(self) -> list[Reading]:
        """Every written answer, and all code that is not followed by a check."""
        cells, readings = self.source.cells, []
        for place, cell in enumerate(cells):
            is_checked = any(map(is_check, cells[place:])) and cell.cell_type == "code"
            if utils.is_solution(cell) and (utils.is_grade(cell) or not is_checked):
                above = cells[max(place - 1, 0) : place]
                prompts = [c for c in above if not utils.is_solution(c)]
                readings.append(_reading(cell, prompts))
        return readings

    def require_answers(self) -> None:
        if not self.has_answers:
            raise TeachingError(
                f"This copy of the course is the students', and its {self.name} has "
                "no solution and no hidden checks. Use a clone of the repository."
            )

    def _release(self, *first: preprocessors.NbGraderPreprocessor) -> NotebookNode:
        notebook: NotebookNode = deepcopy(self.source)
        notebook.metadata.mlsteps = {"lab": self.name, "format": FORMAT}
        for stage in (
            *first,
            preprocessors.ClearOutput(),
            preprocessors.ClearHiddenTests(),
            preprocessors.ClearMarkScheme(),
            preprocessors.LockCells(),
        ):
            notebook, _ = stage.preprocess(notebook, {})
        for cell in notebook.cells:
            cell.source = _SOLUTION_MARKER.sub("", cell.source).rstrip()
            cell.metadata.pop("mlsteps", None)  # A rubric tells the answer too.
        notebook, _ = preprocessors.ComputeChecksums().preprocess(notebook, {})
        return notebook


def is_check(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell)


def as_python(code: str) -> str:
    """With IPython's magics spelled out as calls."""
    return str(TransformerManager().transform_cell(code))


def _defined(cell: NotebookNode) -> list[str]:
    if cell.cell_type != "code":
        return []
    symbols = symtable.symtable(as_python(cell.source), "cell", "exec").get_symbols()
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned()]


def _reading(cell: NotebookNode, above: list[NotebookNode]) -> Reading:
    is_prose = cell.cell_type != "code"
    rubric = _PROSE_RUBRIC if is_prose else _CODE_RUBRIC
    if points := cell.metadata.nbgrader.get("points"):
        rubric = [(points, "Right and complete")]
    rubric = cell.metadata.get("mlsteps", {}).get("rubric", rubric)
    prompts = {c.id: c.source for c in above if c.cell_type == "markdown"}
    return Reading(cell.id, is_prose, prompts, [(float(p), str(t)) for p, t in rubric])


def _read_source(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    MetadataValidator().validate_nb(notebook)
    notebook.nbformat_minor = 5  # The first version in which cells have ids.
    for place, cell in enumerate(notebook.cells):
        # nbgrader's name for a cell comes first, since a teacher can see and set it.
        name = cell.metadata.get("nbgrader", {}).get("grade_id")
        cell.id = name or cell.get("id") or f"cell-{place}"
        if cell.cell_type == "markdown":
            cell.source = _with_chapter_numbers(cell.source, path)
        for line in _LIKE_A_MARKER.findall(cell.source):
            if not without_answers.MARKER.search(line):
                raise ValueError(
                    f"{line.strip()!r} in cell {cell.id} would hide nothing from "
                    "students. Write BEGIN or END, and then SOLUTION, HIDDEN TESTS or "
                    "MARK SCHEME, in capitals."
                )
    return notebook


def _with_chapter_numbers(markdown: str, path: Path) -> str:
    """An autograder's copy lies in no course, and has had its numbers put in."""
    page = (FOLDER / path.stem).as_posix()
    if not any(link.target.startswith("book/") for link in links_in(markdown, page)):
        return markdown
    root = path.absolute().parents[len(FOLDER.parts)]
    return with_plain_numbers(markdown, page, read_contents(root))


def lab_sources(root: Path) -> list[Path]:
    return sorted((root / FOLDER).glob("[!.]*.ipynb"))


def _sources(root: Path) -> list[Path]:
    if paths := lab_sources(root):
        return paths
    raise TeachingError(f"There are no labs in {root / FOLDER}.")


def all_labs(root: Path) -> list[Lab]:
    return [Lab(path) for path in _sources(root)]


def labs_called(paths: Sequence[Path], name: str) -> list[Path]:
    """The lab ``01-neighbors`` is also called ``1`` and ``neighbors``."""
    wanted = Path(name).name.removesuffix(".ipynb")
    return [path for path in paths if path.stem == wanted] or [
        path for path in paths if wanted.zfill(2) in path.stem.split("-", 1)
    ]


def find_lab(root: Path, name: str) -> Lab:
    paths = _sources(root)
    found = labs_called(paths, name)
    if len(found) != 1:
        names = ", ".join(path.stem for path in found or paths)
        problem = "More than one lab is" if found else "No lab is"
        raise TeachingError(f"{problem} called {name!r}. Choose from: {names}.")
    return Lab(found[0])


def write_labs(labs: Sequence[Lab], folder: Path, *, solutions: bool) -> list[Path]:
    """Write every notebook or, if that would replace someone's work, none."""
    for lab in labs if solutions else []:
        lab.require_answers()
    ending = "-solution.ipynb" if solutions else ".ipynb"
    files = {
        folder / f"{lab.name}{ending}": as_file(
            lab.solution if solutions else lab.handout
        )
        for lab in labs
    }
    return write_all_or_none(files)


def as_file(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
