"""A lab as a Gradescope autograder, and the program that the autograder runs."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from textwrap import shorten
from typing import Any

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.files import zipped
from mlsteps.teaching.labs._choosing import choose
from mlsteps.teaching.labs._deliveries import uploads_in
from mlsteps.teaching.labs._submission import UngradableError
from mlsteps.teaching.labs.grading import Grader
from mlsteps.teaching.labs.lab import Lab, as_file
from mlsteps.teaching.labs.running import Limits
from mlsteps.teaching.labs.sandbox import Sandbox, find_sandbox

_FORMAT = 1
_REMEDY = "name a missing package with --install"
_SCRIPTS = Path(__file__).with_name("gradescope")


def autograder(
    lab: Lab, seed: int, wheel_name: str, wheel: bytes, packages: list[str]
) -> bytes:
    scripts = {path.name: path.read_bytes() for path in sorted(_SCRIPTS.iterdir())}
    settings = {"format": _FORMAT, "lab": lab.name, "seed": seed}
    files = {
        f"{lab.name}.ipynb": as_file(lab.source),
        "settings.json": json.dumps(settings).encode(),
        "requirements.txt": "".join(f"{name}\n" for name in packages).encode(),
        wheel_name: wheel,
    }
    return zipped(files | scripts, executable=scripts)


def _grader(root: Path) -> Grader:
    source = root / "source"
    settings = json.loads((source / "settings.json").read_bytes())
    lab = Lab(source / f"{settings['lab']}.ipynb")
    # Gradescope's containers may not allow a sandbox. They do have a second account,
    # to which run_autograder has closed our folders.
    sandbox = Sandbox("account")
    with suppress(TeachingError):
        sandbox = find_sandbox(source, root / "results")
    return Grader(lab, sandbox, Limits(), settings["seed"])


def results(root: Path) -> dict[str, Any]:
    grader = _grader(root)
    lab = grader.lab
    try:
        submission, remarks = choose(uploads_in(root / "submission"), lab)
    except UngradableError as error:
        return {"score": 0, "output": f"{error} Hand in the notebook again."}
    # A failure of ours is raised, and Gradescope reports that in the place of a mark.
    marks = grader.grade(submission)
    visible = {cell.id: cell.source for cell in lab.handout.cells}
    hidden = {c.id for c in lab.source.cells if c.source.rstrip() != visible[c.id]}
    tests: list[dict[str, Any]] = [
        {
            "name": block.part,
            "score": (marks.scores or {})[block.part],
            "max_score": lab.points[block.part],
            "output": block.error or "Passed.",
            "visibility": "after_published" if block.part in hidden else "visible",
        }
        for block in marks.blocks
        if block.kind == "check"
    ]
    # These come from the run with the visible checks, and so hold no hidden input.
    if errors := [b for b in marks.blocks if b.kind == "code" and b.error and b.text]:
        text = "\n\n".join(
            f"{shorten(block.text, 70, placeholder=' ...')}\n{block.error}"
            for block in errors
        )
        failed = {"name": "Cells of yours that failed", "output": text}
        tests.append(failed | {"output_format": "text", "visibility": "visible"})
    # The notes name the hidden checks that failed, so they go to stdout, for the staff.
    # A hidden test would keep the student's total hidden even after it is published.
    print(*marks.notes, *marks.alerts, sep="\n")
    return {"output": " ".join(remarks), "stdout_visibility": "hidden", "tests": tests}


def main(root: Path, *, is_setup: bool) -> None:
    if not is_setup:
        (root / "results/results.json").write_text(json.dumps(results(root)), "utf-8")
        return
    try:
        marks = _grader(root).try_the_solution(_REMEDY)
    except TeachingError as error:
        sys.exit(str(error))
    # An experiment earns nothing here, but every student would be shown its error.
    for block in marks.blocks:
        if "ModuleNotFoundError" in block.error:
            sys.exit(f"The lab's solution fails: {block.error}. Please {_REMEDY}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), is_setup="--setup" in sys.argv[2:])
