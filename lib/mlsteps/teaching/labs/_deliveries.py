"""Who handed in which files: a folder, or a zip as Moodle or Canvas delivers it.

Archives are read in memory and never unpacked, so no path in one can reach the disk.
"""

import io
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import BadZipFile, ZipFile, is_zipfile

from mlsteps.teaching.errors import TeachingError

MAX_FILES = 20_000
MAX_UNPACKED_MEGABYTES = 4000
_LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.+?)_(?P<id>\d+))_assignsubmission_(?P<kind>[a-z]+)(?:[_/].*)?"
)
_CANVAS = re.compile(
    r"(?:LATE_)?(?P<name>[^/]+?)(?:_LATE)?_(?P<id>\d+|(?<=anon_)[A-Za-z0-9]{5})"
    r"_(?:\d{3,}_[^/]+|(?P<kind>text|link)\.html)"
)
#: What reading a damaged or encrypted archive may raise.
UNREADABLE = (OSError, BadZipFile, EOFError, RuntimeError, zlib.error)


@dataclass(frozen=True)
class Upload:
    """``path`` is within the delivery. ``is_text`` if it was typed into a web form."""

    path: str
    size: int
    read: Callable[[], bytes]
    is_text: bool = False

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass(frozen=True)
class Student:
    """``system`` is "moodle", "canvas" or empty, and Canvas's files tell ``late``."""

    name: str
    id: str = ""
    system: str = ""
    late: bool | None = None
    #: How the names of this student's files begin, which Moodle needs to see again.
    prefix: str = ""

    @property
    def key(self) -> str:
        return f"{self.system} {self.id}" if self.id else self.name


@dataclass(frozen=True)
class HandIn:
    student: Student
    uploads: list[Upload] = field(default_factory=list)


@contextmanager
def open_delivery(source: Path) -> Iterator[list[HandIn]]:
    if source.is_dir():
        empty = [p.name for p in source.iterdir() if p.is_dir()]
        yield _by_student(source, uploads_in(source), empty)
    elif is_zipfile(source):
        try:
            archive = ZipFile(source)
            uploads = _entries(archive, "")
        except (BadZipFile, ValueError) as error:
            raise TeachingError(f"{source} is refused: {error}.") from None
        with archive:
            yield _by_student(source, _unwrapped(uploads, source.stem), [])
    else:
        raise TeachingError(f"{source} is not a folder or a zip file.")


def uploads_in(folder: Path) -> list[Upload]:
    paths = {p.relative_to(folder).as_posix(): p for p in sorted(folder.rglob("*"))}
    return [
        Upload(name, path.stat().st_size, path.read_bytes)
        for name, path in paths.items()
        if path.is_file() and not _is_litter(name)
    ]


def unzipped(upload: Upload) -> list[Upload]:
    """The files in a student's own zip. Raises ValueError if it is not trusted."""
    return _entries(ZipFile(io.BytesIO(upload.read())), f"{upload.path}/")


def _entries(archive: ZipFile, prefix: str) -> list[Upload]:
    # zipfile reads no more than an entry claims to hold, so the claims can be trusted.
    entries = archive.infolist()
    if len(entries) > MAX_FILES:
        raise ValueError(f"it holds more than {MAX_FILES:,} files")
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_MEGABYTES * 1e6:
        raise ValueError(f"it unpacks to more than {MAX_UNPACKED_MEGABYTES} MB")
    uploads = []
    for entry in entries:
        path = PureWindowsPath(entry.filename)  # It knows both kinds of slash.
        if path.anchor or ".." in path.parts:
            raise ValueError(f"its path {entry.filename[:80]!r} leaves the folder")
        if not entry.is_dir() and not _is_litter(path.as_posix()):
            read = partial(archive.read, entry)
            uploads.append(Upload(prefix + path.as_posix(), entry.file_size, read))
    return uploads


def _unwrapped(uploads: list[Upload], stem: str) -> list[Upload]:
    """A folder that a teacher zipped by hand is one level down, under its own name."""
    tops = {upload.path.partition("/")[0] for upload in uploads}
    if len(tops) > 1 or any("/" not in u.path for u in uploads):
        return uploads
    if tops != {stem} and (len(uploads) < 2 or _MOODLE.fullmatch(min(tops))):
        return uploads
    return [Upload(u.path.partition("/")[2], u.size, u.read) for u in uploads]


def _is_litter(path: str) -> bool:
    return any(part.startswith(".") or part in _LITTER for part in path.split("/"))


def students_called(names: list[str]) -> list[Student]:
    """Each name is a student's own, or that of their folder or file in a download."""
    is_canvas = _are_from_canvas(names)
    return [_uploader(name, is_canvas)[0] or Student(name) for name in names]


def _are_from_canvas(paths: list[str]) -> bool:
    # A name such as lab_2_2026_final.ipynb proves nothing alone.
    return 2 * sum(bool(_CANVAS.fullmatch(path)) for path in paths) > len(paths)


def _uploader(path: str, is_canvas: bool) -> tuple[Student | None, bool]:
    """Whom Moodle or Canvas names in a path, and whether they typed into a form."""
    if match := _MOODLE.fullmatch(path):
        student = Student(match["name"], match["id"], "moodle", None, match["prefix"])
    elif match := _CANVAS.fullmatch(path) if is_canvas else None:
        is_late = "LATE_" in path[: match.start("id")]
        student = Student(match["name"], match["id"], "canvas", is_late)
    else:
        return None, False
    return student, match["kind"] in ("onlinetext", "text", "link")


def _by_student(
    source: Path, uploads: list[Upload], folders: list[str]
) -> list[HandIn]:
    is_canvas = _are_from_canvas([upload.path for upload in uploads])
    found: dict[str, HandIn] = {}
    taken: Counter[str] = Counter()

    def hand_in(path: str) -> tuple[HandIn, bool]:
        path = unicodedata.normalize("NFC", path)
        student, is_text = _uploader(path, is_canvas)
        if student:
            return found.setdefault(student.key, HandIn(student)), is_text
        top, slash, _ = path.partition("/")
        name = top if slash else PurePosixPath(top).stem
        if f"/{top}" not in found:
            found[f"/{top}"] = HandIn(Student(_unused(name, taken)))
        return found[f"/{top}"], False

    for upload in uploads:
        owner, is_text = hand_in(upload.path)
        is_text &= upload.path.endswith(".html")
        owner.uploads.append(Upload(upload.path, upload.size, upload.read, is_text))
    for folder in folders:
        if not _is_litter(folder):
            hand_in(f"{folder}/")
    if not found:
        raise TeachingError(f"There are no submissions in {source}.")
    return list(found.values())


def _unused(name: str, taken: Counter[str]) -> str:
    """Names become files, and some file systems ignore case."""
    taken[name.casefold()] += 1
    while taken[name.casefold()] > 1:
        name = f"{name} ({taken[name.casefold()]})"
        taken[name.casefold()] += 1
    return name
