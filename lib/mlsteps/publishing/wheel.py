"""Pack the installed library, so that the site can hand it to its readers."""

import base64
import hashlib
import re
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from os.path import relpath
from pathlib import Path
from urllib.parse import unquote

from mlsteps import __version__
from mlsteps.publishing.course import Course
from mlsteps.publishing.schedules.fitting import schedule_files
from mlsteps.publishing.unpacking import files_of
from mlsteps.teaching.files import zipped
from mlsteps.teaching.labs.lab import FOLDER
from mlsteps.teaching.labs.without_answers import without_answers

#: Where the wheel lies in the site.
WHEEL = f"package/mlsteps-{__version__}-py3-none-any.whl"
REQUIREMENT = f"mlsteps[notebook] @ SITE/{WHEEL}"

_PACKAGE = Path(__file__).parent.parent
_SHOWN = re.compile(r"^```\{chapter-output\} +(\S+)", re.MULTILINE)
_TAGS = (
    "Wheel-Version: 1.0\nGenerator: mlsteps\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
)


def library_files(*left_out: str) -> dict[str, bytes]:
    """The package, less the subpackages named. It never includes the course."""
    skipped = {"__pycache__", "_course", *left_out}
    return {
        path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*"))
        if path.is_file() and skipped.isdisjoint(path.relative_to(_PACKAGE).parts)
    }


def students_wheel(course: Course) -> bytes:
    """The library and this very course, with a handout in the place of each lab."""
    pages = course.listed_pages()
    # A page may repeat the explorer of a chapter that is otherwise left out.
    texts = [page.read_text("utf-8") for page in pages if page.suffix == ".md"]
    shown = {course.notebook(slug) for text in texts for slug in _SHOWN.findall(text)}
    taken = {*pages, *shown}
    # A teacher may keep anything, such as an exam, so we take only what we know.
    taken |= {*map(course.deck, pages), *map(course.lecture_outline, pages)}
    taken |= {*schedule_files(course), *_files_used_by(pages, course)}
    files = {}
    for name in files_of(course.root):
        path = course.root / name
        if path in taken or "/" not in name:
            files[f"mlsteps/_course/{name}"] = path.read_bytes()
    for path in course.labs():
        name = f"mlsteps/_course/{FOLDER.as_posix()}/{path.name}"
        files[name] = without_answers(path.read_bytes())
    return wheel_of(files)


def _files_used_by(pages: list[Path], course: Course) -> Iterator[Path]:
    """The pictures and data under book/ to which a page or the settings give a path."""
    settings = str(course.settings())
    texts = {page: unquote(page.read_text("utf-8", "replace")) for page in pages}
    for path in {*(course.root / "book").rglob("*")} - {*course.pages()}:
        name = path.relative_to(course.root)
        in_settings = any(f"'{n.as_posix()}'" in settings for n in (name, name.parent))
        if in_settings or any(_has_path(page, texts[page], path) for page in pages):
            yield path


def _has_path(page: Path, text: str, file: Path) -> bool:
    # The teachers' guide has paths, such as of an exam's key, only as examples.
    before = r"\]\(" if page.parent.name == "teach" else r"(?<![\w./-])"
    path = Path(relpath(file, page.parent)).as_posix()
    return path in text and bool(re.search(rf"{before}(\./)?{re.escape(path)}", text))


def wheel_of(extra: Mapping[str, bytes]) -> bytes:
    files = library_files() | dict(extra)
    info, installed = f"mlsteps-{__version__}.dist-info", distribution("mlsteps")
    for name in ("METADATA", "entry_points.txt"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{info}/WHEEL"] = _TAGS.encode()
    record = [f'"{name}",sha256={_hash(b)},{len(b)}' for name, b in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()
    return zipped(files)


def _hash(content: bytes) -> str:
    digest = hashlib.sha256(content).digest()
    return base64.urlsafe_b64encode(digest).rstrip(b"=").decode()
