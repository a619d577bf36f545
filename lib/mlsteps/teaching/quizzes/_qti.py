"""QTI 1.2, zipped as an IMS content package, which is what Canvas imports."""

import hashlib
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Environment, FileSystemLoader

from mlsteps.teaching.quizzes._tables import with_ruled_tables
from mlsteps.widgets.quizzes.bank import Numeric, Question
from mlsteps.widgets.quizzes.markdown import markdown_with, render

# Canvas loads MathJax only for a page that holds $$ or \(, so \[ alone would stay raw.
_MARKDOWN = markdown_with("$$", "$$")


def quizzes_as_qti(quizzes: Mapping[str, Sequence[Question]]) -> bytes:
    return _package(
        "quiz.xml",
        {
            _identifier(name): {"title": name, "questions": questions}
            for name, questions in quizzes.items()
        },
    )


def bank_as_qti(topics: Mapping[str, Sequence[Question]]) -> bytes:
    """One quiz, with a group for each topic from which a student gets one question."""
    # Named for its questions, so that a second bank cannot be taken for the first.
    asked = "".join(each.ask for questions in topics.values() for each in questions)
    return _package("bank.xml", {_identifier(asked): {"topics": topics}})


def _package(template: str, assessments: dict[str, dict[str, Any]]) -> bytes:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["markdown"] = _html
    templates.filters["decimal"] = "{:f}".format
    templates.tests["numeric"] = lambda question: isinstance(question, Numeric)
    documents = {
        f"{ident}/{ident}.xml": templates.get_template(template).render(
            ident=ident, **contents
        )
        for ident, contents in assessments.items()
    }
    manifest = templates.get_template("manifest.xml").render(idents=assessments)
    package = io.BytesIO()
    with ZipFile(package, "w") as archive:
        for path, text in {"imsmanifest.xml": manifest, **documents}.items():
            # A ZipInfo has a fixed date, so the same quizzes give the same bytes.
            archive.writestr(ZipInfo(path), text, ZIP_DEFLATED)
    return package.getvalue()


def _html(markdown: str) -> str:
    return with_ruled_tables(render(markdown, _MARKDOWN))


def _identifier(name: str) -> str:
    """Valid in XML whatever the name, and the same at every export."""
    return f"quiz-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
