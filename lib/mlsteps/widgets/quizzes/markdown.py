"""The Markdown of questions, slides and exam papers: tables and ``$math$``."""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

_TIMES = re.compile(r"(?<=[\w)])\*\*?(?=[\w(])", re.ASCII)
_PRICES = re.compile(r"\$\d[\d,.]*[kKM]?[-–]\$(?=\d)")


def markdown_with(opening: str, closing: str) -> MarkdownIt:
    """A renderer that puts display math between these delimiters."""

    def math(tex: str, options: dict[str, Any]) -> str:
        if options["display_mode"]:
            return f"{opening}{escape(tex)}{closing}"
        return rf"\({escape(tex)}\)"

    # With HTML off, a "<" in a question is always text.
    markdown = MarkdownIt("commonmark", {"html": False, "typographer": True})
    markdown.enable(["table", "smartquotes"])
    markdown.use(dollarmath_plugin, renderer=math, allow_space=False)
    markdown.inline.ruler.before("math_inline", "plain_signs", _plain_signs)
    return markdown


def _plain_signs(state: StateInline, silent: bool) -> bool:
    """The signs in ``2*3 + 4*5`` and ``$5-$10`` begin no emphasis and no math."""
    signs = _PRICES.match(state.src, state.pos)
    in_emphasis = sum(each.open - each.close for each in state.delimiters) > 0
    if not signs and not in_emphasis:
        signs = _TIMES.match(state.src, state.pos)
    if signs:
        state.pending += "" if silent else signs[0]
        state.pos = signs.end()
    return bool(signs)


def render(text: str, markdown: MarkdownIt) -> str:
    """One line is a paragraph, even ``> 0.5`` or ``-``, which would begin a block."""
    if "\n" in (line := text.strip()) or line.startswith("$$"):
        return str(markdown.render(text))
    return f"<p>{markdown.renderInline(line)}</p>\n"


MARKDOWN = markdown_with(r"\[", r"\]")
