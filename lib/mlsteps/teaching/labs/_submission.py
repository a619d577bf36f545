"""Read a student's notebook while trusting nothing about its form."""

import json
from dataclasses import dataclass
from typing import Any

from mlsteps.teaching.labs._deliveries import UNREADABLE, Upload

MAX_MEGABYTES = 50


class UngradableError(Exception):
    """Why a submission gets no mark. The message goes in its row."""


class OtherLabError(UngradableError):
    """The notebook can be read, but is not this lab."""


class SeveralNotebooksError(UngradableError):
    """Each could be graded, and the teacher must say which."""


@dataclass(frozen=True)
class SubmittedCell:
    names: list[str]
    kind: str
    source: str
    checksum: str
    #: Pictures that were pasted into a text cell, in base 64.
    pictures: list[str]


@dataclass(frozen=True)
class Submission:
    path: str
    cells: list[SubmittedCell]
    stamp: dict[str, Any]


def read_submission(upload: Upload) -> Submission:
    try:
        # Given bytes, json recognizes UTF-16 and a byte-order mark.
        notebook = json.loads(content_of(upload))
    except (ValueError, RecursionError):
        problem = (
            "is corrupt" if upload.name.endswith(".ipynb") else "is not a notebook"
        )
        raise UngradableError(f"The file {upload.name} {problem}.") from None
    cells = _part(notebook, "cells", list)
    if not cells:
        raise UngradableError(f"The file {upload.name} holds no notebook cells.")
    stamp = _part(_part(notebook, "metadata", dict), "mlsteps", dict)
    stamp = {"lab": _part(stamp, "lab", str), "format": _part(stamp, "format", int)}
    return Submission(upload.path, [_cell(cell) for cell in cells], stamp)


def content_of(upload: Upload) -> bytes:
    if upload.size > MAX_MEGABYTES * 1e6:
        raise UngradableError(
            f"The file {upload.name} is over {MAX_MEGABYTES} MB. Clear its outputs."
        )
    try:
        return upload.read()
    except UNREADABLE as error:
        reason = getattr(error, "strerror", None) or type(error).__name__
        raise UngradableError(
            f"The file {upload.name} cannot be opened ({reason})."
        ) from None


def _cell(cell: object) -> SubmittedCell:
    marks = _part(_part(cell, "metadata", dict), "nbgrader", dict)
    attached = _part(cell, "attachments", dict).values()
    pictures = [
        _text(a, kind) for a in attached for kind in ("image/png", "image/jpeg")
    ]
    return SubmittedCell(
        names=[_part(marks, "grade_id", str), _part(cell, "id", str)],
        kind=_part(cell, "cell_type", str),
        source=_text(cell, "source").replace("\r\n", "\n").rstrip(),
        checksum=_part(marks, "checksum", str),
        pictures=list(filter(None, pictures)),
    )


def _text(whole: object, key: str) -> str:
    text = _part(whole, key, str) or "".join(map(str, _part(whole, key, list)))
    # JSON can hold half of a surrogate pair, which no file can.
    return str(text.encode(errors="replace").decode())


def _part(whole: object, key: str, kind: type) -> Any:
    """``whole[key]`` if there is one of the right type, and otherwise an empty one."""
    value = whole.get(key) if isinstance(whole, dict) else None
    return value if isinstance(value, kind) else kind()
