"""The content checks, applied to the real book."""

import re
import subprocess
import sys

import pytest

from mlsteps.publishing.checks import contents_problems, course_problems, page_problems
from mlsteps.publishing.checks.order import consequences
from mlsteps.widgets.quizzes.bank import BANK, read_questions


@pytest.mark.usefixtures("site")
def test_page_passes_the_content_checks(course, source):
    assert list(page_problems(course, source)) == []


def test_every_page_is_in_the_contents(course):
    assert list(contents_problems(course)) == []


def test_the_order_the_schedules_and_the_labs_pass_the_checks(course):
    assert list(course_problems(course)) == []
    assert list(consequences(course)) == []


def test_every_chapter_has_an_outline_for_the_plan(course, chapter):
    assert "| Minutes |" in course.lecture_outline(chapter).read_text("utf-8")


def test_only_the_case_studies_load_the_data_of_their_final_test(course):
    notebooks = [*course.notebooks(), *(course.root / "teaching").rglob("*.ipynb")]
    quoted = re.compile(r"""["']concrete\\?["']""")
    users = [path.stem for path in notebooks if quoted.search(path.read_text("utf-8"))]
    assert users == ["case-studies"]


def test_nbval_runs_every_notebook(course):
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "book"]
    listing = subprocess.run(command, cwd=course.root, capture_output=True, text=True)
    collected = set(re.findall(r"^(\S+\.ipynb)::", listing.stdout, re.MULTILINE))
    assert collected == {f"{course.name_of(path)}.ipynb" for path in course.notebooks()}


def test_the_python_on_the_setup_page_runs(course, capsys):
    page = (course.root / "book" / "setup.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert "Adelie" in capsys.readouterr().out


def test_one_quizs_key_does_not_open_the_others():
    keys = [
        tuple([o.correct for o in q.options].index(True) for q in read_questions(path))
        for path in BANK.glob("*.toml")
    ]
    assert max(map(keys.count, keys)) <= 2
    best = sum(max(map(places.count, places)) for places in zip(*keys, strict=True))
    assert best <= 0.4 * sum(map(len, keys))


CUES = {
    "longest": len,
    "shortest": lambda text: -len(text),
    "gives a reason": lambda text: bool(re.search(r"\b(since|because)\b", text)),
    "gives none": lambda text: not re.search(r"\b(since|because)\b", text),
}


@pytest.mark.parametrize("cue", CUES)
def test_the_right_answer_cannot_be_guessed_from_its_wording(cue):
    """Among the questions in which the cue tells options apart. Chance is 0.26."""
    marks = []
    for path in BANK.glob("*.toml"):
        for question in read_questions(path):
            scores = {option: CUES[cue](option.text) for option in question.options}
            picks = [o.correct for o in scores if scores[o] == max(scores.values())]
            if len(picks) < len(scores):
                marks.append(sum(picks) / len(picks))
    assert sum(marks) <= 0.35 * len(marks)
