"""Give every figure and frame a file of its own, which the browser loads on demand."""

import base64
import hashlib
import io
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from html import escape
from pathlib import Path

from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx

from mlsteps.publishing._page import raw_html, rewrite_html
from mlsteps.publishing.explorers import as_first_seen
from mlsteps.widgets.frames import data_uri, to_webp

_DATA_URI = re.compile(r"data:image/webp;base64,([\w+/=]+)")
# The book's style draws figures at twice the size at which they are shown.
_PIXEL_RATIO = 2


def write_pictures(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if app.builder.format != "html":
        return
    images = [
        image
        for image in doctree.findall(nodes.image)
        if "jupyter_execute" in image["uri"] and image["uri"].endswith(".png")
    ]
    pngs = [Path(app.srcdir, image["uri"]).read_bytes() for image in images]
    with ThreadPoolExecutor() as pool:  # Pillow encodes without holding Python's lock.
        tags = pool.map(figure_tag, pngs, [image.get("alt", "") for image in images])
    for image, tag in zip(images, tags, strict=True):
        image.replace_self(raw_html(tag))

    site, way_up = Path(app.outdir), "../" * page.count("/")
    shutil.rmtree(site / "_pictures" / page, ignore_errors=True)
    rewrite_html(doctree, lambda html: move_pictures_to_files(html, site, page, way_up))
    # Last, when an explorer's frames are addresses and its HTML is quick to parse.
    rewrite_html(doctree, as_first_seen)


def move_pictures_to_files(html: str, site: Path, page: str, way_up: str) -> str:
    """Files are named by content, so a chapter and its slides share them."""
    folder = f"_pictures/{page}"

    def to_file(match: re.Match[str]) -> str:
        webp = base64.b64decode(match[1])
        address = f"{folder}/{hashlib.sha256(webp).hexdigest()[:16]}.webp"
        (site / folder).mkdir(parents=True, exist_ok=True)
        (site / address).write_bytes(webp)
        return way_up + address

    return _DATA_URI.sub(to_file, html)


@cache  # A deck shows its chapter's figures again.
def figure_tag(png: bytes, alt: str) -> str:
    with Image.open(io.BytesIO(png)) as picture:
        width, height = (side // _PIXEL_RATIO for side in picture.size)
        return (
            f'<img class="figure" loading="lazy" alt="{escape(alt)}" width="{width}" '
            f'height="{height}" src="{data_uri(to_webp(picture))}">'
        )
