import hashlib
import re

import pytest
from bs4 import BeautifulSoup

from mlsteps.cli import main
from mlsteps.teaching.exams.kinds import KINDS

# The numbers that seeds 0 to 19 have always given. A new kind gets a new line.
RELEASED = {
    "confusion": "8aa8a845c0cd",
    "neighbors": "6a084d4e782d",
    "least-squares": "44e9a2f5d1b4",
    "logistic-step": "682662abac9e",
    "best-split": "de08b4eec1af",
    "pruning": "5b032049e54c",
    "shrinkage": "876757a015bb",
    "comparing": "375dca91dc60",
    "foil": "e931f5891ccd",
    "vote": "80becdd664c1",
    "boosting": "baa6e8432222",
    "alpha-beta": "757edca8295a",
    "costs": "d59044d65190",
    "m-estimate": "5a7c300a06ea",
    "network": "ba55142a0d89",
    "perceptron": "33a680eed1e2",
    "backward-pass": "2bf7a4cff356",
    "optimizers": "e16cfde973ad",
    "k-means": "e6d6433e5891",
    "dendrogram": "7b69146439c5",
    "principal-axis": "5b64194dfde6",
    "group-rates": "cb574bc8b251",
}


def write(folder, *options):
    assert main(["exam", "--seed", "7", "--out", str(folder), *options]) == 0
    pages = (folder / f"exam-7{end}.html" for end in ("", "-key"))
    return [BeautifulSoup(page.read_text("utf-8"), "html.parser") for page in pages]


def titles(page):
    return [heading.contents[-1] for heading in page.select("h2")]


@pytest.mark.parametrize("name", KINDS)
def test_a_seed_keeps_its_numbers(name):
    given = repr([KINDS[name].problem(seed).given for seed in range(20)])
    assert hashlib.sha256(given.encode()).hexdigest()[:12] == RELEASED[name]


@pytest.mark.parametrize("name", KINDS)
def test_problems_vary_and_their_numbers_suit_a_pencil(name, course):
    problems = [KINDS[name].problem(seed) for seed in range(100)]
    assert (
        len({problem.setting + problem.parts[0].question for problem in problems}) > 50
    )
    assert len({problem.points for problem in problems}) == 1
    working = " ".join(part.working for problem in problems for part in problem.parts)
    assert not re.search(r"\d{5}", working)
    assert (course.root / "book" / f"{KINDS[name].chapter}.ipynb").is_file()


def test_only_the_key_has_the_working_and_the_seed(tmp_path):
    paper, key = write(tmp_path)
    assert titles(paper) == titles(key)
    assert len(titles(paper)) >= 12
    assert not paper.select(".working")
    assert len(key.select(".working")) == len(paper.select("li"))
    assert "seed" not in paper.get_text()


def test_topics_are_chosen_as_typed_and_keep_their_numbers(tmp_path):
    whole, _ = write(tmp_path / "all", "--topics", *KINDS)
    paper, _ = write(tmp_path / "two", "--topics", "FOIL,", "best_split", "foil")
    assert titles(paper) == ["1. FOIL gain", "2. The best split"]
    assert all(table in whole.select("table") for table in paper.select("table"))


def test_an_unknown_topic_is_named(tmp_path, capsys):
    assert main(["exam", "--seed", "1", "--topics", "svm", "--out", str(tmp_path)]) == 1
    assert "no topic 'svm'. Choose from: confusion" in capsys.readouterr().err


def test_a_title_stays_text(tmp_path):
    paper, _ = write(tmp_path, "--title", "<b>期中</b> & more")
    assert paper.h1.get_text() == "<b>期中</b> & more"


def test_a_rerun_is_safe_and_an_edited_paper_is_kept(tmp_path, capsys):
    assert write(tmp_path) == write(tmp_path)
    (tmp_path / "exam-7.html").write_text("mine")
    assert main(["exam", "--seed", "7", "--out", str(tmp_path)]) == 1
    assert "exists and differs" in capsys.readouterr().err
    assert (tmp_path / "exam-7.html").read_text() == "mine"


@pytest.mark.parametrize("name", KINDS)
def test_no_two_practice_problems_are_the_same_calculation(name):
    problems = KINDS[name].practice_problems()
    assert len({problem.numeric.essence for problem in problems}) == 3


def settings(folder, seed, topic):
    options = ["--seed", str(seed), "--topics", topic, "--out", str(folder)]
    assert main(["exam", *options]) == 0
    page = BeautifulSoup((folder / f"exam-{seed}.html").read_text(), "html.parser")
    return page.select_one("h2 + div").get_text()


def test_a_problem_of_the_practice_page_is_named(tmp_path, capsys):
    published = [problem.setting for problem in KINDS["costs"].practice_problems()]
    assert KINDS["costs"].problem(95).setting in published
    settings(tmp_path, 95, "costs")
    said = capsys.readouterr().out
    assert "The costs problem is solved on the practice page." in said
    fresh = int(re.search(r"use --seed (\d+)", said)[1])
    assert KINDS["costs"].problem(fresh).setting not in published
    settings(tmp_path, fresh, "costs")
    assert "problem is" not in capsys.readouterr().out


def test_a_resit_that_repeats_the_first_sitting_is_named(tmp_path, capsys):
    first = settings(tmp_path, 10149, "confusion")
    assert settings(tmp_path, 10149, "confusion") == first
    assert "problem is" not in capsys.readouterr().out
    assert settings(tmp_path, 10150, "confusion") == first
    said = capsys.readouterr().out
    assert "The confusion problem is also that of seed 10149." in said
    fresh = int(re.search(r"use --seed (\d+)", said)[1])
    assert settings(tmp_path, fresh, "confusion") != first


def test_a_topic_that_the_other_paper_lacks_is_no_repeat(tmp_path, capsys):
    settings(tmp_path, 10149, "neighbors")
    settings(tmp_path, 10150, "confusion")
    assert "problem is" not in capsys.readouterr().out
