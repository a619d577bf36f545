import random
from string import ascii_uppercase

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mlsteps.publishing._slides.exhibits import Exhibits
from mlsteps.publishing._slides.questions import option_labels
from mlsteps.publishing._slides.source import Slide, read_deck
from mlsteps.publishing.checks.slides import deck_problems
from mlsteps.publishing.course import CourseError

CODE = "def f(\n    x,\n):\n    y = x\n\n    return y\n\n\nprint(f(0.25))"
CHAPTER = new_notebook(
    cells=[
        new_markdown_cell("$$a < b, \\tag{1}$$ and $$c = d. \\tag{2}$$"),
        new_code_cell(CODE, id="f", outputs=[new_output("stream", text="<b> 0.25\n")]),
        new_code_cell(
            "%time\ndef draw():\n    plot(label='equation (2)')", id="helper"
        ),
        new_code_cell("draw()", id="legend", outputs=[new_output("stream", text="ok")]),
        new_code_cell(
            "a = 1  # equation (1)\nb = 2  # Equation 2: the sum", id="notes"
        ),
        new_code_cell("a = 1  # as in equation (1)", id="aside"),
    ]
)


def text_of(kind, name):
    html = Exhibits("demo", CHAPTER).html(kind, name)
    return BeautifulSoup(html, "html.parser").get_text().strip()


def problems_of(body, answer="Yes", notes="Ask."):
    return " ".join(deck_problems("demo", [Slide("", body, answer, notes)], CHAPTER))


def test_a_deck_saved_on_windows_splits_at_its_headings(tmp_path):
    text = "Lead\n\n## One\n\n```\n## code\n```\nANSWER: 4\n\nnotes: Ask.\n## Two\n"
    (tmp_path / "a.md").write_text(text, "utf-8-sig", newline="\r\n")
    assert read_deck(tmp_path / "a.md") == [
        Slide("", "Lead\n", "", ""),
        Slide("One", "\n```\n## code\n```\n", "4", "Ask."),
        Slide("Two", "", "", ""),
    ]


def test_exhibits_come_from_the_chapter():
    assert text_of("cell", "f") == "<b> 0.25"
    assert text_of("code", "f/f") == CODE.split("\n\n\n")[0]
    assert text_of("equation", "1") == r"\[a < b\](1)"
    assert text_of("code", "notes") == "a = 1\nb = 2  # the sum"


@pytest.mark.parametrize(
    ("kind", "name", "choices"),
    [("cell", "g", "f"), ("equation", "3", "1, 2"), ("figure", "f", "cell, code")],
)
def test_an_exhibit_that_is_gone_is_named(kind, name, choices):
    with pytest.raises(CourseError, match=f"slides of demo.*Choose from: {choices}"):
        text_of(kind, name)


def test_the_deck_checks_can_fail():
    assert problems_of("It is 0.25.") == ""
    problems = problems_of("It is 0.26.", answer="", notes="")
    assert all(word in problems for word in ("no question", "no notes", "0.26"))


@pytest.mark.parametrize(
    ("body", "number"),
    [
        ("By *equation* (1).", 1),
        ("Eq. 2 again", 2),
        ("![](equation:1)\n\nEquations (1) and (2)", 2),
        ("![](cell:legend)", 2),
        ("![](code:aside)", 1),
    ],
)
def test_a_slide_must_show_the_equation_that_it_cites(body, number):
    assert f"Slide 1 cites equation ({number})" in problems_of(body)
    assert problems_of(f"{body}\n\n![](equation:{number})") == ""


def test_what_the_room_does_not_see_cites_no_equation():
    assert problems_of("![](code:notes)\n\n$f(1)$", notes="Recall equation (1).") == ""
    assert problems_of('<script>["data:image/webp;base64,A/eqn2+A"]</script>') == ""


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("A tree has a root. A leaf? It is CART's, or $\\Delta$.", "ABC"),
        ("That is what C4.5 does.", "ABC"),
        ("Tree A or tree B?", "PQR"),
        ("Is it class A?", "PQR"),
        ("A larger $C$", "PQR"),
        ("$P(A \\mid B)$", "WXY"),
    ],
)
def test_options_are_not_lettered_like_what_they_speak_of(text, labels):
    assert option_labels(3, text) == list(labels)


def test_option_labels_never_collide():
    rng = random.Random(0)
    for _ in range(300):
        names = rng.sample(ascii_uppercase, rng.randint(0, 26))
        count = rng.randint(2, 26)
        labels = option_labels(count, " ".join(f"tree {name}," for name in names))
        assert len(set(labels) - set(names)) == count


def test_a_deck_follows_its_chapter_and_its_source(book):
    deck = book.root / "teaching/slides/a.md"
    deck.parent.mkdir(parents=True)

    def built():
        assert book.run("preview", "a").stdout.startswith(("Running", "Open"))
        return (book.root / "_build/preview/a/html/slides/a.html").read_text("utf-8")

    deck.write_text("## Old title\n\n![](cell:main)\n")
    assert "first" in built()
    book.write("a", "print(6 * 7)")
    assert ">42<" in built()
    deck.write_text("## New title\n")
    assert "New title" in built()
    handout = book.root / "_build/preview/a/html/slides/a.handout.html"
    assert "New title" in handout.read_text("utf-8")
