"""A quiz as plain HTML. Each option is a ``<details>`` that opens on its explanation,
so it needs no script, and works by keyboard in any notebook viewer."""

from pathlib import Path
from string import ascii_uppercase

from mlsteps.widgets.quizzes.bank import Numeric, Option, Question, read_questions
from mlsteps.widgets.quizzes.markdown import MARKDOWN, render
from mlsteps.widgets.templates import fill

STYLESHEET = Path(__file__).with_name("quiz.css")


def quiz_html(path: Path) -> str:
    questions = "\n".join(map(question_html, read_questions(path)))
    return f'<ol class="quiz">\n{questions}\n</ol>'


def question_html(question: Question) -> str:
    if isinstance(question, Numeric):
        folds = _answer(question)
    else:
        folds = "\n".join(map(_option, ascii_uppercase, question.options))
    return f'<li class="quiz-question">{render(question.ask, MARKDOWN)}{folds}</li>'


def _answer(question: Numeric) -> str:
    margin = f" ± {question.tolerance:f}" if question.tolerance else ""
    answer = f"{question.answer:f}{margin}"
    return fill("quiz-number.html", answer=answer, why=render(question.why, MARKDOWN))


def _option(letter: str, option: Option) -> str:
    kind, verdict = ("right", "Right.") if option.correct else ("wrong", "Not quite.")
    return fill(
        "quiz-option.html",
        kind=kind,
        letter=letter,
        text=MARKDOWN.renderInline(option.text),
        why=MARKDOWN.render(f"**{verdict}** {option.why.strip()}"),
    )
