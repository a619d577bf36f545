"""The Markdown of questions, slides and exam papers: tables and ``$math$``."""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

_TIMES = re.compile(r"(?<=[\w)])\*(?=[\w(])", re.ASCII)


def markdown_with(opening: str, closing: str) -> MarkdownIt:
    """A renderer that puts display math between these delimiters."""

    def math(tex: str, options: dict[str, Any]) -> str:
        if options["display_mode"]:
            return f"{opening}{escape(tex)}{closing}"
        return rf"\({escape(tex)}\)"

    # With HTML off, a "<" in a question is always text.
    markdown = MarkdownIt("commonmark", {"html": False, "typographer": True})
    markdown.enable(["table", "smartquotes"])
    markdown.inline.ruler.before("emphasis", "times", _times)
    # With no digit allowed after it, the second $ of "$5-$10" ends no math.
    options: dict[str, Any] = {"allow_space": False, "allow_digits": False}
    return markdown.use(dollarmath_plugin, renderer=math, **options)


def _times(state: StateInline, silent: bool) -> bool:
    """The stars of ``2*3 + 4*5`` are signs, and begin no emphasis."""
    is_closing = any(delimiter.open for delimiter in state.delimiters)
    if is_closing or not _TIMES.match(state.src, state.pos):
        return False
    state.pending += "" if silent else "*"
    state.pos += 1
    return True


def render(text: str, markdown: MarkdownIt) -> str:
    """One line is a paragraph, even ``> 0.5`` or ``-``, which would begin a block."""
    if "\n" in (line := text.strip()) or line.startswith("$$"):
        return str(markdown.render(text))
    return f"<p>{markdown.renderInline(line)}</p>\n"


MARKDOWN = markdown_with(r"\[", r"\]")
