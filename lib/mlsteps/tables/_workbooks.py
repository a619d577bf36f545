"""Read a sheet of an xlsx workbook as rows of text that say what its cells show."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from mlsteps.constraints import Choice
from mlsteps.tables._files import Rows, require_small, tidy
from mlsteps.tables._layout import find_header
from mlsteps.tables._numbers import CURRENCY, STORED_POINT, as_stored

# openpyxl tells of neither unless it holds the whole workbook in memory.
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>]")
# In a cell's format, [$€-407] shows a euro sign, and [$-407] only names a language.
_SHOWN_CURRENCY = re.compile(rf"(?<!\[)(?<!_)(?:{CURRENCY})")
# And 0"%" only prints the sign, where 0% shows 0.12 as 12%.
_LITERAL = re.compile(r'"[^"]*"|[\\_].')


def workbook_rows(path: Path, sheet: str | None, header_row: int | None) -> Rows:
    """The rows of one sheet, with each formula's last result in its place."""
    try:
        with zipfile.ZipFile(path) as archive, warnings.catch_warnings():
            require_small(sum(part.file_size for part in archive.infolist()))
            # It warns of the styles and menus that it drops. Only values matter here.
            warnings.filterwarnings("ignore", module="openpyxl")
            page, rows = _choose_sheet(path, sheet)
            source = archive.read(page._worksheet_path) if page else b""
            if _FORMULA.search(source):
                is_stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
                _require_results(path, page.title, is_stale)
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise ValueError(
            "This is not an xlsx workbook, or it is damaged or has a password. Open it "
            "and save it again, as xlsx or CSV."
        ) from None
    # A workbook stores no empty cells at the end of a row.
    width = max(map(len, rows.values()), default=0)
    require_small(width * len(rows))
    rows = {number: row + [""] * (width - len(row)) for number, row in rows.items()}
    if rows:
        header = find_header(rows) if header_row is None else header_row
        for area in _MERGED.findall(source):
            _fill_merged(rows, area.decode(), header)
    return rows.items()


def _open(path: Path, *, results: bool) -> Any:
    from openpyxl import load_workbook  # Slow to load, and most sessions never need it.

    book = load_workbook(BytesIO(path.read_bytes()), read_only=True, data_only=results)
    for page in book.worksheets:
        page.reset_dimensions()  # Some programs record the wrong size.
    return book


def _choose_sheet(path: Path, sheet: str | None) -> tuple[Any, dict[int, list[str]]]:
    book = _open(path, results=True)
    if sheet is not None:
        Choice(*book.sheetnames).check("sheet", sheet)
    filled = {
        page: rows
        for page in book.worksheets
        if page.title == sheet or (not sheet and page.sheet_state == "visible")
        if (rows := dict(_filled_rows(page)))
    }
    if len(filled) > 1:
        titles = [page.title for page in filled]
        longest = max(filled, key=lambda page: len(filled[page]))
        raise ValueError(
            f"Several sheets hold data: {titles}. Choose one, as in "
            f"sheet={longest.title!r}."
        )
    return next(iter(filled.items()), (None, {}))


def _filled_rows(page: Any) -> Iterator[tuple[int, list[str]]]:
    for number, cells in enumerate(page.iter_rows(), 1):
        if any(row := [_as_text(cell) for cell in cells]):
            yield number, row


def _as_text(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float):
        digits, shown = as_stored(value), cell.number_format
        if set(shown) == {"0"}:  # The format 00000 shows a postal code's zeros.
            return digits.zfill(len(shown))
        if "%" in _LITERAL.sub("", shown):
            hundredths = format(Decimal(repr(value)).scaleb(2), "f")
            return hundredths.replace(".", STORED_POINT) + "%"
        currency = _SHOWN_CURRENCY.search(shown)
        return currency[0] + digits if currency else digits
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, timedelta):
        return str(pd.Timedelta(value))
    return "" if value is None else tidy(str(value))


def _require_results(path: Path, title: str, is_stale: bool) -> None:
    """A program that writes formulas leaves their results empty, or all zero."""
    formulas, results = (_open(path, results=r)[title] for r in (False, True))
    cells = [
        result
        for pair in zip(formulas.iter_rows(), results.iter_rows(), strict=True)
        for formula, result in zip(*pair, strict=True)
        if formula.data_type == "f"
    ]
    # A formula that gave "" has no value either, but is marked as text.
    unsaved = [cell for cell in cells if cell.value is None and cell.data_type == "n"]
    if is_stale and all(cell.value == 0 for cell in cells):
        unsaved = cells
    if unsaved:
        raise ValueError(
            f"The formula in cell {unsaved[0].coordinate} has no saved result. Open "
            "the workbook in Excel or LibreOffice, and save it."
        )


def _fill_merged(rows: dict[int, list[str]], area: str, header: int) -> None:
    """Copy the value of a merged cell, which only its first cell holds, to the rest."""
    from openpyxl.worksheet.cell_range import CellRange

    left, top, right, bottom = CellRange(area).bounds
    if top not in rows or left > len(rows[top]):
        return
    # A title, a heading or a footnote is wide for looks alone.
    if top <= header or sum(map(bool, rows[top])) == 1:
        right = left
    for number in range(top, min(bottom, next(reversed(rows))) + 1):
        if row := rows.get(number):
            n_cells = len(row[left - 1 : right])
            row[left - 1 : right] = [rows[top][left - 1]] * n_cells
