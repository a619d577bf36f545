"""Links from A to Z, above the glossary's table."""

import posixpath
from string import ascii_uppercase

from docutils import nodes
from sphinx.application import Sphinx

from mlsteps.publishing._page import raw_html
from mlsteps.publishing._search.index import GLOSSARY


def link_letters(app: Sphinx, doctree: nodes.document) -> None:
    if posixpath.basename(app.env.docname) != GLOSSARY:
        return
    if not (body := doctree.next_node(nodes.tbody)):
        return
    first_rows = {
        row.astext()[:1].upper(): row for row in [*body.findall(nodes.row)][::-1]
    }
    links = []
    for letter in filter(first_rows.__contains__, ascii_uppercase):
        first_rows[letter]["ids"].append(anchor := f"letter-{letter.lower()}")
        links.append(f'<a href="#{anchor}">{letter}</a>')
    table = body.parent.parent
    menu = f'<nav class="letters" aria-label="First letter">{" ".join(links)}</nav>'
    table.parent.insert(table.parent.index(table), raw_html(menu))
