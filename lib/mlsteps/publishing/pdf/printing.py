"""Print the document twice: the first pass finds the page numbers for the contents."""

import io
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Error, sync_playwright
from pypdf import PdfReader, PdfWriter

from mlsteps.publishing.course import Course, CourseError
from mlsteps.publishing.pdf.document import Entry, book_document

# Paper cannot scroll, so a wide equation or table is shrunk to fit.
_SETTLE = """async () => {
  await MathJax.startup.promise;
  await document.fonts.ready;
  const wide = "div.math, .text_html, .pst-scrollable-table-container";
  const boxes = [...document.querySelectorAll(wide)];
  const fits = boxes.map((box) => box.clientWidth / box.scrollWidth);
  boxes.forEach((box, i) => { if (fits[i] < 1) box.style.zoom = 0.98 * fits[i]; });
}"""
# Without a font for them, two characters are drawn as the same box.
_LACKS_CHINESE = """() => {
  const drawn = (character) => {
    const canvas = document.createElement("canvas");
    canvas.getContext("2d").fillText(character, 5, 20);
    return canvas.toDataURL();
  };
  const isNeeded = /\\p{Script=Han}/u.test(document.body.textContent);
  return isNeeded && drawn("树") === drawn("林");
}"""
_FILL_IN_PAGES = """(pages) => {
  for (const slot of document.querySelectorAll("[data-anchor]"))
    slot.textContent = pages[slot.dataset.anchor];
}"""


def print_book(
    course: Course, chromium: str, paper: str, report: Callable[[str], None]
) -> Path:
    """The site must have been built."""
    html, entries = book_document(course, paper)
    source, target = course.site / "_paper.html", course.site.parent / "book.pdf"
    source.write_text(html, "utf-8")
    try:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.set_default_timeout(0)
            report("Typesetting the math")
            page.goto(source.as_uri())
            page.evaluate(_SETTLE)
            if page.evaluate(_LACKS_CHINESE):
                report(
                    "This computer has no Chinese font, so the glossary's Chinese will "
                    "print as boxes. Install one, such as Debian's fonts-noto-cjk."
                )
            report("Counting the pages")
            numbers = _page_numbers(page.pdf(prefer_css_page_size=True))
            page.evaluate(_FILL_IN_PAGES, numbers)
            report("Printing")
            pdf = page.pdf(prefer_css_page_size=True)
    except Error as error:
        raise CourseError(f"Chromium could not print the book: {error}") from None
    finally:
        source.unlink()
    _with_bookmarks(pdf, entries, numbers).write(target)
    return target


def _page_numbers(pdf: bytes) -> dict[str, int]:
    """Chromium leaves a named destination wherever a link of the contents leads."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.removeprefix("/"): (reader.get_destination_page_number(place) or 0) + 1
        for name, place in reader.named_destinations.items()
    }


def _with_bookmarks(
    pdf: bytes, entries: list[Entry], numbers: dict[str, int]
) -> PdfWriter:
    writer, chapter = PdfWriter(io.BytesIO(pdf), incremental=True), None
    for entry in entries:
        parent = chapter if entry.is_section else None
        index = numbers[entry.anchor] - 1
        bookmark = writer.add_outline_item(
            title=entry.title, page_number=index, parent=parent, is_open=False
        )
        chapter = parent or bookmark
    return writer
