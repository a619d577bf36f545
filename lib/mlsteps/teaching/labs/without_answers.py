"""A lab's source with its answers cut out, which is all that students' packages hold.

The wheel's build loads this file by its path, so it imports only the standard library.
"""

import json
import re

#: In a notebook's metadata, this says that the answers have been cut out.
MARK = "mlsteps_without_answers"

_STUB = ["# YOUR CODE HERE", "raise NotImplementedError()"]
_TEXT_STUB = ["YOUR ANSWER HERE"]
_REGION = "^([ \t]*).*BEGIN {0}.*\n(?:.*\n)*?.*END {0}.*\n"
MARKER = re.compile("(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def without_answers(source: bytes) -> bytes:
    notebook = json.loads(source)
    if notebook["metadata"].get(MARK):
        return source
    for cell in notebook["cells"]:
        cell["source"] = _cut(cell).splitlines(keepends=True)
        cell["metadata"].pop("mlsteps", None)  # A rubric tells the answer too.
        if cell["cell_type"] == "code":
            cell["outputs"], cell["execution_count"] = [], None
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            cell.pop("attachments", None)
    notebook["metadata"][MARK] = True
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()


def _cut(cell: dict) -> str:  # type: ignore[type-arg]
    stub = _STUB if cell["cell_type"] == "code" else _TEXT_STUB
    text, regions = re.subn(
        _REGION.format("SOLUTION"),
        lambda region: "".join(f"{region[1]}{line}\n" for line in stub),
        "".join(cell["source"]) + "\n",
        flags=re.MULTILINE,
    )
    for kind in ("HIDDEN TESTS", "MARK SCHEME"):
        text = re.sub(_REGION.format(kind), "", text, flags=re.MULTILINE)
    if marker := MARKER.search(text):
        raise ValueError(f"{marker[0]} has no partner in the cell {text[:60]!r}")
    if cell["metadata"].get("nbgrader", {}).get("solution") and not regions:
        return "\n".join(stub)
    return text.rstrip()
