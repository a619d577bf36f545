"""A quiz question as a slide puts it to a room."""

import re
from string import ascii_uppercase

from bs4 import BeautifulSoup

from mlsteps.widgets.quizzes.bank import Numeric, Question
from mlsteps.widgets.quizzes.markup import question_html

_CAPITAL = re.compile(r"(?<![A-Za-z\\])[A-Z](?![A-Za-z\d])")
# "A tree is grown" names nothing, unlike "A wins", where some B is never far away.
_ARTICLE = re.compile(r"(?m)(?:^|(?<=[.?!:] ))A(?= )")


def question_for_the_room(question: Question, name: str, slide_text: str) -> str:
    # As a fragment, the quiz is a step for the arrow key. slides.js then opens it.
    markup = BeautifulSoup(question_html(question), "html.parser")
    quiz = markup.new_tag("ol", attrs={"class": "quiz fragment custom"})
    quiz.append(markup)
    for option in quiz.select("details"):
        # Named alike, the options open one at a time, and so fit on the slide.
        option["name"] = name
    if not isinstance(question, Numeric):
        texts = [f"{option.text}\n{option.why}" for option in question.options]
        labels = option_labels(
            len(texts), "\n".join([slide_text, question.ask, *texts])
        )
        for slot, label in zip(quiz.select("summary > b"), labels, strict=True):
            slot.string = label
    return str(quiz)


def option_labels(count: int, text: str) -> list[str]:
    """Letters in a row, of which ``text`` uses none as a name, as in "tree B"."""
    names = set(_CAPITAL.findall(_ARTICLE.sub("", text)))
    # P and W start runs that nobody would take for more of the same names.
    for first in "APW" + ascii_uppercase:
        run = ascii_uppercase[ascii_uppercase.index(first) :][:count]
        if len(run) == count and names.isdisjoint(run):
            return list(run)
    return [f"#{number}" for number in range(1, count + 1)]


def quiz_solutions(html: str) -> str:
    """The right option of each question in ``html``, with its reason."""
    if 'class="quiz' not in html:
        return ""
    slide = BeautifulSoup(html, "html.parser")
    for verdict in slide.select(".quiz-right > p:first-of-type > strong:first-child"):
        verdict.decompose()
    for invitation in slide.select(".quiz-number > summary"):
        invitation.decompose()
    for summary in slide.select("summary"):
        summary.name = "p"
    answers = slide.select(".quiz-right, .quiz-number")
    return "".join(answer.decode_contents() for answer in answers)
