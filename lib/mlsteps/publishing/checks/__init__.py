"""The checks that guard the book. Each yields its complaints as sentences."""

import re
from collections.abc import Iterator
from pathlib import Path

from mlsteps.publishing._search.index import GLOSSARY
from mlsteps.publishing._slides.source import read_deck
from mlsteps.publishing.checks.figures import caption_problems
from mlsteps.publishing.checks.form import form_problems, stored_output_problems
from mlsteps.publishing.checks.glossary import glossary_problems
from mlsteps.publishing.checks.links import link_problems
from mlsteps.publishing.checks.names import name_problems
from mlsteps.publishing.checks.numbers import number_problems
from mlsteps.publishing.checks.order import order_problems
from mlsteps.publishing.checks.predictions import prediction_problems
from mlsteps.publishing.checks.references import (
    reference_problems,
    typed_number_problems,
)
from mlsteps.publishing.checks.slides import deck_problems
from mlsteps.publishing.course import Course, CourseError
from mlsteps.publishing.execution import Outputs, read_notebook, run_notebook
from mlsteps.publishing.markdown import markdown_of
from mlsteps.widgets.quizzes.bank import BANK

_SEED = re.compile(r"^SEED = \d+", re.MULTILINE)
_CONFLICT = re.compile(r'^(?: *")?(?:<span[^>]*>\W*)?<{7}', re.MULTILINE)
_NAME_THE_TOPIC = "This is also read outside the book, so name the topic instead."


def page_problems(course: Course, page: Path) -> Iterator[str]:
    yield from text_problems(course, page)
    if page.stem == GLOSSARY:
        yield from glossary_problems(page)
    if page.suffix == ".ipynb":
        yield from stored_output_problems(read_notebook(page))
        executed = Outputs(course).of(page)
        contents, name = course.outline(), course.name_of(page)
        is_unnumbered = name in contents.pages and name not in contents.numbers
        is_chapter = not (is_unnumbered or page.parent.name == "appendix")
        yield from form_problems(executed, is_chapter=is_chapter)
        yield from caption_problems(executed)
        yield from prediction_problems(executed)
        yield from name_problems(executed)
        yield from number_problems(executed)
        code = "\n".join(c.source for c in executed.cells if c.cell_type == "code")
        yield from typed_number_problems(code, _NAME_THE_TOPIC)
        if (deck := course.deck(page)).is_file():
            yield from deck_problems(page.stem, read_deck(deck), executed)
            yield from (f"On its slides: {p}" for p in text_problems(course, deck))
        if (outline := course.lecture_outline(page)).is_file():
            yield from (f"In its outline: {p}" for p in text_problems(course, outline))
        if (quiz := BANK / f"{page.stem}.toml").is_file():
            problems = typed_number_problems(quiz.read_text("utf-8"), _NAME_THE_TOPIC)
            yield from (f"In its quiz: {problem}" for problem in problems)


def course_problems(course: Course) -> Iterator[str]:
    """Those that belong to no one page."""
    yield from order_problems(course)
    for lab in course.labs():
        yield from (f"{lab.name}: {text}" for text in text_problems(course, lab))


def text_problems(course: Course, source: Path) -> Iterator[str]:
    if _CONFLICT.search(source.read_text("utf-8", "replace")):
        yield "A merge has left both versions of a passage, from <<<<<<< to >>>>>>>."
    yield from link_problems(source)
    yield from reference_problems(markdown_of(source), course.name_of(source))


def contents_problems(course: Course) -> Iterator[str]:
    listed = course.contents()
    for page in course.pages():
        if course.name_of(page) not in listed:
            yield f"{course.name_of(page)} is not listed in _toc.yml."


def run_with_seed(page: Path, seed: int) -> None:
    """Run a notebook with another ``SEED``, to see whether its asserts still hold."""
    notebook = read_notebook(page)
    cells = [
        c for c in notebook.cells if c.cell_type == "code" and _SEED.search(c.source)
    ]
    if not cells:
        raise CourseError(f"{page.name} has no line such as 'SEED = 0' to replace.")
    cells[0].source = _SEED.sub(f"SEED = {seed}", cells[0].source)
    run_notebook(notebook, f"{page.name}, with SEED = {seed},")
