"""What a slide borrows from its executed chapter, so that the two cannot drift."""

import ast
import base64
import re
from collections.abc import Callable
from html import escape, unescape
from pathlib import Path
from typing import TypeVar

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mlsteps.publishing._page import QUIZ_PLACEHOLDER, typeset_tables
from mlsteps.publishing._pictures import figure_tag
from mlsteps.publishing._slides.questions import question_for_the_room
from mlsteps.publishing._templates import TEMPLATES
from mlsteps.publishing.course import CourseError
from mlsteps.publishing.markdown import prose_of
from mlsteps.widgets.quizzes.bank import read_questions

_T = TypeVar("_T")
_TAG = re.compile(r"\\tag\{(.*?)\}")
# The start of a comment such as "# equation (4): the slope", or the whole of it.
_EQUATION_COMMENT = re.compile(r"(?im)( *# )equation \(?\d+\)?(?:[:,] (?=\S)|\.?$)")


class Exhibits:
    def __init__(self, slug: str, executed: NotebookNode) -> None:
        self._slug, self._notebook = slug, executed

    def html(self, kind: str, name: str, slide_text: str = "") -> str:
        """The exhibit that a slide asks for with ``![](kind:name)``."""
        kinds: dict[str, Callable[[str], str]] = {
            "cell": self._output,
            "code": self._code,
            "equation": self._equation,
            "quiz": lambda number: self._question(number, slide_text),
        }
        return self._pick("kind of exhibit", kind, kinds)(name)

    def drawn_words(self, cell_id: str) -> list[str]:
        """The strings, such as legends, in a cell and the functions that it calls."""
        trees = {
            cell.id: ast.parse(TransformerManager().transform_cell(cell.source))
            for cell in self._notebook.cells
            if cell.cell_type == "code"
        }
        functions = {
            node.name: node
            for tree in trees.values()
            for node in tree.body
            if isinstance(node, ast.FunctionDef)
        }
        words: list[str] = []
        pending: list[ast.AST] = [self._pick("code cell", cell_id, trees)]
        while pending:
            for node in ast.walk(pending.pop()):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    words.append(node.value)
                elif isinstance(node, ast.Name) and node.id in functions:
                    pending.append(functions.pop(node.id))
        return words

    def _output(self, cell_id: str) -> str:
        """A cell's figure or explorer; failing that, its tables and printed text."""
        cells = {c.id: c for c in self._notebook.cells if c.get("outputs")}
        cell = self._pick("cell with output", cell_id, cells)
        shown = []
        for output in cell.outputs:
            data = output.get("data", {})
            if "image/png" in data:
                alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
                return figure_tag(base64.b64decode(data["image/png"]), alt)
            if 'class="explorer"' in data.get("text/html", ""):
                return str(data["text/html"])
            if "text/html" in data:
                shown.append(typeset_tables(data["text/html"]))
            elif "text/markdown" not in data:
                text = output.get("text") or data.get("text/plain", "")
                shown.append(f'<pre class="printed">{escape(text.rstrip())}</pre>')
        return "\n".join(shown)

    def _code(self, name: str) -> str:
        """A cell's code, or with ``CELL/NAME`` one function or class from it."""
        cell_id, _, definition = name.partition("/")
        cells = {c.id: c for c in self._notebook.cells if c.cell_type == "code"}
        code = self._pick("code cell", cell_id, cells).source
        if definition:
            found = re.finditer(r"(?m)^(?:def|class) (\w+).*(?:\n+[ )].*)*", code)
            code = self._pick("definition", definition, {m[1]: m[0] for m in found})
        # Code leaves a slide no room for the equations that its comments point to.
        code = _EQUATION_COMMENT.sub(lambda m: m[1] * m[0].endswith(" "), code)
        style = HtmlFormatter(style="a11y-light", noclasses=True, nobackground=True)
        return highlight(code, PythonLexer(), style)

    def _equation(self, tag: str) -> str:
        displayed = re.findall(r"(?s)\$\$(.*?)\$\$", prose_of(self._notebook))
        by_tag = {
            m[1]: _TAG.sub("", tex) for tex in displayed if (m := _TAG.search(tex))
        }
        # The stop or comma belongs to the chapter's sentence.
        tex = re.sub(
            r"(?<!\\)(?<!\\right)[.,;]\s*$", "", self._pick("equation", tag, by_tag)
        )
        return TEMPLATES.get_template("slide-equation.html").render(tex=tex, number=tag)

    def _question(self, number: str, slide_text: str) -> str:
        outputs = (o for cell in self._notebook.cells for o in cell.get("outputs", []))
        html = "".join(o.get("data", {}).get("text/html", "") for o in outputs)
        paths = [Path(unescape(path)) for path in QUIZ_PLACEHOLDER.findall(html)]
        questions = [question for path in paths for question in read_questions(path)]
        by_number = {str(n): question for n, question in enumerate(questions, start=1)}
        question = self._pick("quiz question", number, by_number)
        return question_for_the_room(question, f"question-{number}", slide_text)

    def _pick(self, what: str, name: str, known: dict[str, _T]) -> _T:
        if name not in known:
            raise CourseError(
                f"The slides of {self._slug} ask for the {what} {name!r}, and there is "
                f"none. Choose from: {', '.join(known)}."
            )
        return known[name]
