"""CSV files that a spreadsheet opens safely, and reads back however it saved them."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from mlsteps.teaching.errors import TeachingError

_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_TRUTH_OR_DATE = re.compile(rf"true|false|({_MONTH})[a-z]*[\W_]*\d[\d\W]*", re.I)
_STATISTIC = re.compile(
    r"(?i)(class )?(average|avg|mean|median|total|sum|minimum|min|max|maximum|sd)?"
    r"( (mark|score|grade|total)s?)?:?"
)


def as_csv(rows: Iterable[Sequence[object]], *, mark_as_utf8: bool = True) -> bytes:
    """Excel reads UTF-8 only if it begins with a byte-order mark."""
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig" if mark_as_utf8 else "utf-8", "replace")


def as_text(text: str) -> str:
    """An apostrophe stops ``=1+1``, ``007`` or ``May 5`` from being interpreted."""
    is_safe = text[:1].isalpha() and not _TRUTH_OR_DATE.fullmatch(text)
    return text if is_safe or not text else f"'{text}"


def from_text(cell: str) -> str:
    """Without the apostrophe that ``as_text`` adds. That of ``'t Hart`` is its own."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def as_number(value: float | None) -> float | str:
    if value is None:
        return ""
    return int(value) if value == int(value) else round(value, 6)


def read_rows(path: Path) -> list[list[str]]:
    """The rows from the header on, all of its width, without the empty ones."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise TeachingError(f"{path} is not in UTF-8. Save it as CSV UTF-8.") from None
    csv.field_size_limit(10**7)  # Moodle's worksheet can hold a student's whole text.
    tables = [list(csv.reader(io.StringIO(text), delimiter=d)) for d in ",;\t"]
    rows = max(tables, key=lambda table: max(map(len, table[:3]), default=0))
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    # A title that someone typed above the header fills one cell.
    while len(rows) > 1 and sum(map(bool, rows[0])) < 2:
        rows.pop(0)
    if not rows:
        raise TeachingError(f"{path} is empty.")
    return [(row + [""] * len(rows[0]))[: len(rows[0])] for row in rows]


def number_in(cell: str) -> float | None:
    """Marks never reach a thousand, so a comma in one is a decimal comma."""
    try:
        value = float(cell.strip().replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def is_statistic(name: str) -> bool:
    """Whether a row so named, or with no name, is of sums or averages."""
    return bool(_STATISTIC.fullmatch(name.strip()))


def read_named_rows(path: Path) -> list[dict[str, str]]:
    header, *lines = read_rows(path)
    return [dict(zip(map(str.strip, header), line, strict=True)) for line in lines]
