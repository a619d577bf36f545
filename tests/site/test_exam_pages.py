import io

import pytest
from pypdf import PdfReader

from mlsteps.cli import main
from mlsteps.teaching.exams.kinds import KINDS

pytestmark = pytest.mark.browser


def assert_typeset(page, area):
    assert page.locator("mjx-container").count() > 50
    assert page.locator("mjx-merror, [data-mjx-error]").count() == 0
    assert not {"$", "\\"} & set("".join(page.locator(area).all_text_contents()))
    assert page.faults == []


@pytest.mark.parametrize("name", ["exam-3.html", "exam-3-key.html"])
def test_a_paper_is_typeset_with_no_network(name, tmp_path, visit):
    assert (
        main(["exam", "--seed", "3", "--out", str(tmp_path), "--topics", *KINDS]) == 0
    )
    assert_typeset(visit((tmp_path / name).as_uri()), ".problem")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("first", ["confusion", "pruning", "dendrogram"])
def test_each_problem_is_printed_on_one_page(first, paper, tmp_path, visit):
    main(["exam", "--seed", "40217", "--out", str(tmp_path), "--topics", first, *KINDS])
    page = visit((tmp_path / "exam-40217.html").as_uri())
    printed = page.pdf(format=paper)
    texts = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(printed)).pages]
    assert len(texts) == len(KINDS)
    for number, text in enumerate(texts, 1):
        assert f"{number} / {len(KINDS)}" in text
    assert KINDS[first].title in texts[0]


def test_the_practice_page_has_every_kind_with_hidden_solutions(site, visit):
    page = visit((site / "book/appendix/pencil-practice.html").as_uri())
    assert_typeset(page, "article.bd-article")
    solutions = page.locator(
        "article details:not([open]) > summary:text-is('Solution')"
    )
    assert solutions.count() == 3 * len(KINDS)
