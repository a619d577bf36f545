"""A student's feedback, as a page that needs nothing else, or as a notebook.

nbgrader's own page fetches scripts from the network, runs whatever HTML a student
printed, and shows the hidden checks, so it is not used.
"""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from nbformat import NotebookNode
from nbformat.v4 import (
    new_code_cell,
    new_markdown_cell,
    new_notebook,
    new_output,
    new_raw_cell,
)

from mlsteps.teaching.labs._marking import Block
from mlsteps.teaching.labs._totals import Result
from mlsteps.teaching.labs._typesetting import as_markdown, typeset
from mlsteps.teaching.labs.lab import Reading, as_file

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("pages")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "typeset": typeset,
    "as_markdown": as_markdown,
    "g": "{:g}".format,
}


def headline(result: Result) -> str:
    if result.total is not None:
        return f"{result.total:g} out of {result.out_of:g}"
    if result.mark is None:
        return "Not graded"
    most = sum(result.scheme.points.values())
    return (
        f"{result.mark:g} out of {most:g} from the checks; the rest is not yet marked"
    )


def breakdown(result: Result) -> list[tuple[str, str]]:
    """How the total comes about."""
    scores, lines = result.record.marks.scores, []
    for name, most in result.scheme.points.items() if scores else []:
        lines.append((name, f"{(scores or {})[name]:g} of {most:g}"))
    if result.entered("mark") is not None:
        lines.append(
            ("The checks together, as set by your teacher", f"{result.mark:g}")
        )
    for reading in result.readings:
        if (points := result.verdict(reading).points) is not None:
            lines.append((reading.id, f"{points:g} of {reading.points:g}"))
    if result.penalty:
        lines.append(("Handed in late", f"−{result.penalty:g}"))
    if result.entered("total") is not None:
        lines.append(("Total, as set by your teacher", f"{result.total:g}"))
    return lines


def annotated(result: Result) -> list[Block]:
    """The transcript, with each check's points, and each answer's verdict."""
    marks, readings = result.record.marks, {r.id: r for r in result.readings}
    blocks = []
    for place, block in enumerate(marks.blocks):
        if block.kind == "check":
            score, most = (
                (marks.scores or {})[block.part],
                result.scheme.points[block.part],
            )
            text = f"{block.part}: {score:g} of {most:g}."
            block = Block("check", text, block.part, error=block.error)
        blocks.append(block)
        is_last = all(b.part != block.part for b in marks.blocks[place + 1 :])
        if is_last and (reading := readings.pop(block.part, None)):
            blocks += _verdict(result, reading)
    return blocks + [
        b for reading in readings.values() for b in _verdict(result, reading)
    ]


def _verdict(result: Result, reading: Reading) -> list[Block]:
    verdict = result.verdict(reading)
    words = [] if result.answer(reading) else ["No answer stands here."]
    if verdict.points is not None:
        words.insert(0, f"**{reading.id}: {verdict.points:g} of {reading.points:g}.**")
    text = f"{' '.join(words)}\n\n{as_markdown(verdict.comment)}".strip()
    return [Block("verdict", text, reading.id)] if text else []


def feedback_page(result: Result) -> str:
    return TEMPLATES.get_template("feedback.html").render(
        result=result,
        headline=headline(result),
        breakdown=breakdown(result),
        blocks=annotated(result),
    )


def feedback_notebook(result: Result) -> bytes:
    """Canvas files feedback under the name of the student's own upload."""
    lines = [f"- {name}: {points}" for name, points in breakdown(result)]
    top = [
        f"# {result.scheme.lab}: {headline(result)}",
        _for_jupyter(as_markdown(result.entered("comment", ""))),
    ]
    cells = [new_markdown_cell("\n\n".join([*top, "\n".join(lines)]))]
    if notes := result.record.marks.notes:
        cells.append(new_raw_cell("\n".join(notes)))
    cells += map(_cell, annotated(result))
    for place, cell in enumerate(cells):
        cell.id = f"feedback-{place}"
    return as_file(new_notebook(cells=cells))


def _cell(block: Block) -> NotebookNode:
    cell: NotebookNode
    if block.kind == "code":
        text = "\n".join(filter(None, [block.printed, block.error]))
        outputs = [new_output("stream", text=text)] if text else []
        outputs += [
            new_output("display_data", {"image/png": p}) for p in block.pictures
        ]
        cell = new_code_cell(block.text, outputs=outputs)
    elif block.kind in ("check", "raw"):
        verdict = f" {block.error or 'Passed.'}" if block.kind == "check" else ""
        cell = new_raw_cell(block.text + verdict)
    elif block.kind == "verdict":
        cell = new_markdown_cell(f"### From your marker\n\n{_for_jupyter(block.text)}")
    else:
        cell = new_markdown_cell("## " * (block.kind == "heading") + block.text)
    return cell


def _for_jupyter(markdown: str) -> str:
    """Jupyter takes what lies between two dollar signs for math, escaped or not."""
    return markdown.replace(r"\$", r"<span>\$</span>")
