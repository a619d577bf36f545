"""The few ways in which a chapter's page differs from its notebook."""

import re
from collections.abc import Callable
from html import unescape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from mlsteps.publishing.course import Course
from mlsteps.publishing.execution import Outputs
from mlsteps.widgets.quizzes.markup import quiz_html

QUIZ_PLACEHOLDER = re.compile(r'<div data-quiz="(.*?)"></div>')
_MATH_IN_TABLE = re.compile(r"\$([^$<>\s](?:[^$<>]*[^$<>\s])?)\$")


def raw_html(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def rewrite_html(doctree: nodes.document, change: Callable[[str], str]) -> None:
    for raw in list(doctree.findall(nodes.raw)):
        if (html := change(raw.astext())) != raw.astext():
            raw.children = [nodes.Text(html)]


def fold_solutions(_app: Sphinx, doctree: nodes.document) -> None:
    """Close an exercise's last ``<details>`` after its code cells, not before them."""
    for section in doctree.findall(nodes.section):
        if section[0].astext().startswith("Exercise "):
            closers = [
                child
                for child in section.children
                if isinstance(child, nodes.raw)
                and child.astext().strip() == "</details>"
            ]
            if closers:
                section.remove(closers[-1])
                section.append(closers[-1])


def fill_quizzes(app: Sphinx, doctree: nodes.document) -> None:
    """Put the questions in the place of the whole cell that asked for them."""
    for cell in list(doctree.findall(nodes.container)):
        if "cell" in cell["classes"] and (
            match := QUIZ_PLACEHOLDER.search(cell.astext())
        ):
            path = Path(unescape(match[1]))
            app.env.note_dependency(str(path))
            cell.replace_self(raw_html(quiz_html(path)))
            _load_mathjax(app)


def dress_tables(app: Sphinx, doctree: nodes.document) -> None:
    def typeset(html: str) -> str:
        if (dressed := typeset_tables(html)) != html:
            _load_mathjax(app)
        return dressed

    rewrite_html(doctree, typeset)


def typeset_tables(html: str) -> str:
    """Mark ``$...$`` in a DataFrame as math, as JupyterLab does."""
    if "<table" not in html:
        return html
    return _MATH_IN_TABLE.sub(r'<span class="math">\\(\1\\)</span>', html)


def leave_equations_alone(_app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx would wrap several lines in ``split``, where ``\\tag`` is an error."""
    for block in doctree.findall(nodes.math_block):
        if not block.get("nowrap"):
            block["nowrap"] = True
            block.children = [nodes.Text(rf"\[{block.astext()}\]")]


def _load_mathjax(app: Sphinx) -> None:
    app.env.domaindata["math"]["has_equations"][app.env.docname] = True


class ChapterOutput(SphinxDirective):
    """``{chapter-output} SLUG CELL_ID`` repeats a chapter's explorer or table."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        chapter, cell_id = self.arguments
        course = Course(Path(self.env.srcdir))
        path = course.notebook(chapter)
        self.env.note_dependency(str(path))
        shown: list[nodes.Node] = [
            raw_html(output.data["text/html"])
            for cell in Outputs(course).of(path).cells
            if cell.id == cell_id
            for output in cell.get("outputs", [])
            if "text/html" in output.get("data", {})
        ]
        if not shown:
            raise self.error(f"{chapter} has no explorer or table in cell {cell_id!r}.")
        return shown
