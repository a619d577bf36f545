"""A student's Markdown as HTML that can do nothing: no tags of theirs, and no links.

Math becomes MathML, which a browser draws with no script and no network.
"""

import re
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MAX_TEX = 2000
_HARMLESS = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form"),
    *("linethickness", "mathvariant", "movablelimits", "stretchy"),
}
#: A ``span`` is left alone. Outside those are the signs that Markdown would swallow.
_SPAN_OR_SIGN = re.compile(
    r"""
    (?P<span>
        \\. | (?P<fence>`+|~~~) .+? (?P=fence) | ^(?:[ ]{4}|\t) [^\n]*  # code
      | \$\$ .+? \$\$ | \$ [^$\d] [^$]* \$ | \$ \d [^$]* (?<!\s) \$ (?!\d)  # math
      | (?<![\wΑ-ω)]) \*+ [\wΑ-ω]+ \*+  # the *k*th
    )
    | \$  # $5 or $10
    | (?<=[\wΑ-ω)]) \*+ (?=[\wΑ-ω(])  # 2*3*4, or η*λ*w
    | (?P<leading> ^[ ]* [-+>] (?=[ =]* \.? \d))  # - 1 for the legend, or > 0.5
    """,
    re.ASCII | re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_BULLET = re.compile(r"^ *[-+] +[^\d. ]", re.MULTILINE)


def _mathml(tex: str, options: dict[str, Any]) -> str:
    # A macro that calls itself would never end.
    if len(tex) <= _MAX_TEX and not any(
        w in tex for w in (r"\def", "command", r"\new")
    ):
        try:
            display = "block" if options["display_mode"] else "inline"
            math = convert_to_element(tex, display=display)
        except Exception:
            return f"<code>{escape(tex)}</code>"
        for element in math.iter():
            # latex2mathml keeps entities in its text, and would unescape the whole.
            element.text = unescape(element.text or "")
            element.attrib = {k: v for k, v in element.items() if k in _HARMLESS}
        return tostring(math, encoding="unicode", short_empty_elements=False)
    return f"<code>{escape(tex)}</code>"


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.disable(["link", "image", "autolink", "reference"])
_MARKDOWN.use(
    dollarmath_plugin, renderer=_mathml, allow_labels=False, double_inline=True
)


def typeset(markdown: str) -> Markup:
    return Markup(_MARKDOWN.render(markdown))


def as_markdown(comment: str) -> str:
    """A marker's comment, protected where Markdown would change what it says."""

    def protected(found: re.Match[str]) -> str:
        if found["span"] or (found["leading"] and _BULLET.search(comment)):
            return found[0]
        return re.sub(r"\S", r"\\\g<0>", found[0])

    # Markdown runs lines together, unless they end in two spaces.
    return "  \n".join(_SPAN_OR_SIGN.sub(protected, comment).splitlines())
