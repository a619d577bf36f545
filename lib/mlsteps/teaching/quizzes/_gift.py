"""Moodle's GIFT format: one category for each quiz, or for each topic of a bank."""

import re
from collections.abc import Mapping, Sequence

from mlsteps.teaching.quizzes._tables import with_ruled_tables
from mlsteps.widgets.quizzes.bank import Numeric, Question
from mlsteps.widgets.quizzes.markdown import MARKDOWN, render


def quizzes_as_gift(quizzes: Mapping[str, Sequence[Question]]) -> bytes:
    return _categories("mlsteps", quizzes)


def bank_as_gift(topics: Mapping[str, Sequence[Question]]) -> bytes:
    return _categories("mlsteps/bank", topics)


def _categories(parent: str, categories: Mapping[str, Sequence[Question]]) -> bytes:
    blocks = []
    for name, questions in categories.items():
        blocks.append(f"$CATEGORY: {parent}/{' '.join(name.split())}")
        blocks += [
            _question(f"{name} {number}", question)
            for number, question in enumerate(questions, start=1)
        ]
    return "".join(f"{block}\n\n" for block in blocks).encode()


def _question(title: str, question: Question) -> str:
    return f"::{_escape(title)}::[html]{_html(question.ask)}{{{_answers(question)}}}"


def _answers(question: Question) -> str:
    if isinstance(question, Numeric):
        # After ####, feedback is general: a wrong answer gets the working too.
        return (
            f"#{question.answer:f}:{question.tolerance:f}\n####{_html(question.why)}\n"
        )
    return "\n" + "".join(
        f"{'=' if option.correct else '~'}{_html(option.text)}#{_html(option.why)}\n"
        for option in question.options
    )


def _html(markdown: str) -> str:
    # Inside <p>, an option such as "%50% of them" cannot pass for a GIFT weight.
    return _escape(with_ruled_tables(render(markdown, MARKDOWN)).strip())


def _escape(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text).replace("\n", r"\n")
