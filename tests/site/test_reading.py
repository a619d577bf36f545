"""What a reader does on a page: predict, enlarge, jump to a section, keep track."""

import json
import re

import pytest
from playwright.sync_api import expect
from tests.site.conftest import serving
from tests.site.test_site import CHAPTER, serious_violations

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
# Typesetting is most of what a visit costs, and these tests do not look at math.
NO_MATH = "**/tex-chtml.js*"
SHORT_CHAPTER = "book/generalization/overfitting.html"


@pytest.fixture
def read(visit):
    def open_page(url, **options):
        # Smooth scrolling would keep every click waiting.
        page = visit("about:blank", reduced_motion="reduce", **options)
        page.context.route(NO_MATH, lambda route: route.fulfill(body=""))
        page.goto(url)
        return page

    return open_page


def figure_with(page, caption):
    return page.locator("figure", has_text=caption)


def test_the_picture_and_the_answer_wait_for_the_reader(read, site):
    page = read((site / CHAPTER).as_uri())
    held = figure_with(page, "candidate thresholds on income")
    answer = page.get_by_text("The best threshold is 97.5")
    growth = page.get_by_text("The first cut sets setosa apart")
    for act in (
        lambda: held.get_by_text("Make your prediction").press("Enter"),
        lambda: held.get_by_role("slider").press("ArrowRight"),
        lambda: page.locator("details.outcome > summary").first.click(),
    ):
        expect(held.locator("img")).to_be_hidden()
        expect(answer).to_be_hidden()
        act()
        expect(held.locator("img")).to_be_visible()
        expect(held.get_by_text("Make your prediction")).to_be_hidden()
        expect(answer).to_be_visible()
        expect(growth).to_be_hidden()
        page.reload()

    # The browser's own Print gets the telling frame, and gives nothing away afterward.
    tree = figure_with(page, "A tree grows")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(tree).to_contain_text("98 of the 100")
    expect(answer).to_be_visible()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(tree).to_contain_text("34 of the 100")
    expect(answer).to_be_hidden()
    assert page.faults == []


def test_paper_gets_dark_ink_and_the_proofs(read, site):
    page = read((site / CHAPTER).as_uri(), color_scheme="dark")
    proof = page.locator("details", has_text="Proof that a gain is never negative")
    text = page.locator("article p").first
    expect(text).to_have_css("color", "rgb(221, 227, 234)")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(text).to_have_css("color", "rgb(31, 41, 51)")
    expect(proof.locator("p").first).to_be_visible()
    expect(page.locator("h1:visible")).to_have_text(["5. Decision trees#"])
    expect(page.get_by_text("Show the code").first).to_be_hidden()
    expect(page.locator("details[open]", has_text="Solution")).to_have_count(0)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(text).to_have_css("color", "rgb(221, 227, 234)")
    expect(proof.locator("p").first).to_be_hidden()


def test_the_front_page_plays_from_the_first_split(read, site):
    page = read((site / "book/index.html").as_uri())
    expect(page.locator(".explorer-caption")).to_contain_text("34 of the 100")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    page.get_by_label("Play").click()
    # Setting the 33 setosas apart adds them to the 34 flowers of the majority.
    expect(page.locator(".explorer-caption")).to_contain_text("67 of the 100")


def test_a_phone_enlarges_pictures_and_puts_the_drawer_away(read, site):
    page = read((site / CHAPTER).as_uri(), **PHONE)
    figure = figure_with(page, "A tree grows")
    picture, scroller = figure.locator("img"), figure.locator(".picture-scroller")
    full_width = int(picture.get_attribute("width"))
    figure.get_by_role("button", name="Enlarge").tap()
    expect(picture).to_have_js_property("width", full_width)
    scroller.press("ArrowRight")
    expect(scroller).not_to_have_js_property("scrollLeft", 0)
    figure.get_by_label("Next step").tap()
    expect(figure).to_contain_text("67 of the 100")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    figure.get_by_role("button", name="Fit to the screen").tap()
    assert picture.bounding_box()["width"] < 390

    page.locator(".secondary-toggle:visible").tap()
    page.locator("dialog").get_by_role("link", name="Common mistakes").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.get_by_role("heading", name="Common mistakes")).to_be_in_viewport()
    assert page.faults == []


@pytest.mark.parametrize(
    ("scheme", "paper", "accent"),
    [
        ("light", "rgb(255, 255, 255)", "rgb(11, 93, 143)"),
        ("dark", "rgb(20, 25, 31)", "rgb(121, 195, 239)"),
    ],
)
def test_a_page_has_its_colors_before_any_script_arrives(
    visit, served, scheme, paper, accent
):
    page = visit("about:blank", color_scheme=scheme)
    page.route(re.compile(r"\.js\b"), lambda route: route.abort())
    page.goto(f"{served}/{SHORT_CHAPTER}")
    expect(page.locator("body")).to_have_css("background-color", paper)
    expect(page.locator("a.run-link")).to_have_css("color", accent)
    expect(page.locator(".explorer-cover + img").first).to_be_hidden()


def finish(page):
    """The chapter, and its quiz with one slip."""
    page.locator(".quiz-wrong summary").first.click()
    for option in page.locator(".quiz-right summary").all():
        expect(page.locator(".finished-quiz")).to_contain_text("of 5 questions solved")
        option.click()
    page.get_by_label("I have finished this chapter").check()


def marks(page):
    return page.locator(".bd-docs-nav a:has(.finished-marks)")


def test_progress_is_kept_from_disk_and_can_be_reset(read, site):
    page = read((site / SHORT_CHAPTER).as_uri())
    front = page.context.new_page()
    front.goto((site / "book/index.html").as_uri())
    expect(front.locator(".finished-summary")).to_be_hidden()
    finish(page)
    expect(marks(front)).to_have_text([re.compile(r"Overfitting ✓ quiz\s4/5")])
    expect(front.locator(".finished-summary")).to_contain_text(
        re.compile(r"1 of \d+ chapters, 1 quiz\.")
    )
    page.reload()
    expect(page.get_by_label("I have finished this chapter")).to_be_checked()
    expect(page.locator(".finished-quiz")).to_contain_text("4 of 5 right")
    parts = ".finished-summary, .finished-marks, .finished-chapter"
    assert serious_violations(page, parts) == []

    # Playwright dismisses the question unless it is told to accept.
    front.get_by_role("button", name="Reset").click()
    expect(marks(front)).to_have_count(1)
    front.on("dialog", lambda dialog: dialog.accept())
    front.get_by_role("button", name="Reset").click()
    expect(marks(front)).to_have_count(0)
    expect(page.get_by_label("I have finished this chapter")).not_to_be_checked()
    assert page.faults == []


def test_two_courses_keep_apart_and_no_record_is_overwritten(read, site, tmp_path):
    for name in ("fall", "spring"):
        (tmp_path / name).symlink_to(site)
    stored = {"format": 1, "chapters": {"decision-trees": True}, "quizzes": {}}
    newer = json.dumps({"format": 2, "chapters": {}, "quizzes": {}})
    with serving(tmp_path) as host:
        page = read(f"{host}/fall/{SHORT_CHAPTER}")
        box = page.get_by_label("I have finished this chapter")
        store = "([key, record]) => localStorage.setItem(key, record)"
        page.evaluate(store, ["mlsteps-progress:/fall/", json.dumps(stored)])
        box.check()
        expect(marks(page)).to_contain_text(["Decision trees ✓", "Overfitting ✓"])

        page.goto(f"{host}/spring/{SHORT_CHAPTER}")
        expect(box).not_to_be_checked()
        expect(marks(page)).to_have_count(0)
        page.evaluate(store, ["mlsteps-progress:/spring/", newer])
        for option in page.locator(".quiz-right summary").all():
            option.click()
        expect(box).to_be_disabled()
        expect(page.locator(".finished-chapter")).to_contain_text("not being kept")
        assert page.evaluate("localStorage['mlsteps-progress:/spring/']") == newer
