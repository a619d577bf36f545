"""Write a table as a workbook in which text stays text."""

import io
import math
import re
from datetime import date, datetime, time, timedelta
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlsteps.workflow._files import write_file

# Excel's limits.
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT, _LARGEST_EXACT = (
    1_048_575,
    16_384,
    32_767,
    1e15,
)
_FIRST_YEAR = 1900
#: What XML cannot hold, and text that Excel would take for the escape of it.
_UNWRITABLE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[\dA-Fa-f]{4}_)"
)


def write_spreadsheet(
    table: pd.DataFrame, path: str | PathLike[str], *, overwrite: bool = False
) -> Path:
    """Write ``table`` to an xlsx file, with its index unless that counts from 0.

    Text stays text: ``007`` keeps its zeros, and ``=1+1`` is no formula. A CSV file
    cannot promise that. Whole numbers of more than 15 digits, dates before 1900 and
    times with a zone are written as text too, since a spreadsheet would change them.

    >>> from tempfile import TemporaryDirectory
    >>> from mlsteps.tables import read_table
    >>> table = pd.DataFrame({"note": ["=1+1", "fine"], "weight": [4.5, 3.0]})
    >>> with TemporaryDirectory() as folder:
    ...     read_table(write_spreadsheet(table, Path(folder, "out.xlsx")))["note"][0]
    '=1+1'
    """
    from openpyxl import Workbook  # Slow to import, and few chapters need it.
    from openpyxl.utils import get_column_letter

    if Path(path).suffix.lower() != ".xlsx":
        raise ValueError(
            f"The name must end in .xlsx; got {Path(path).name!r}. Only a workbook can "
            "mark its text as text."
        )
    if hasattr(type(table), "to_frame"):  # A Series, or the result of a comparison.
        table = table.to_frame()  # type: ignore[operator]
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"table must be a DataFrame; got a {type(table).__name__}.")
    table = _flat(table)
    if len(table) > _MOST_ROWS or table.shape[1] > _MOST_COLUMNS:
        raise ValueError(
            f"A sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns, but the "
            f"table has {len(table):,} and {table.shape[1]:,}."
        )
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.freeze_panes = "A2"
    for j, (name, cells) in enumerate(table.items(), start=1):
        values = [_storable(value) for value in [str(name), *cells]]
        for i, value in enumerate(values, start=1):
            if isinstance(value, str) and len(value) > _LONGEST_TEXT:
                raise ValueError(
                    f"Column {name!r} holds {len(value):,} characters in row {i}, and "
                    f"a cell takes {_LONGEST_TEXT:,}. Drop or shorten the column."
                )
            cell = sheet.cell(i, j, value)
            if isinstance(value, str):
                # The format keeps it text when somebody edits the cell.
                cell.data_type, cell.number_format = "s", "@"
        width = max(len(str(value)) for value in values[:100])
        sheet.column_dimensions[get_column_letter(j)].width = min(width, 30) + 2
    content = io.BytesIO()
    workbook.save(content)
    return write_file(path, content.getvalue(), overwrite)


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    """With one row of headers, and as columns whatever only the index says."""
    if isinstance(table.columns, pd.MultiIndex):
        headers = [" ".join(map(str, parts)).strip() for parts in table.columns]
        table = table.set_axis(headers, axis=1)

    def is_repeated(level: int) -> bool:
        labels = table.index.get_level_values(level)
        twins = [
            pd.Index(cells) for name, cells in table.items() if name == labels.name
        ]
        if table.index.names == [None] and labels.dtype.kind in "iu":
            twins.append(pd.RangeIndex(len(table)))
        # As they are, intervals would equal any numbers that lie in them.
        return any(labels.astype(object).equals(twin.astype(object)) for twin in twins)

    levels = [level for level in range(table.index.nlevels) if not is_repeated(level)]
    return table.reset_index(levels, allow_duplicates=True) if levels else table


def _storable(value: Any) -> Any:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    if isinstance(value, np.bool_ | np.number):
        value = value.item()
    if isinstance(value, date):
        if value.year < _FIRST_YEAR or getattr(value, "tzinfo", None):
            return value.isoformat()
        if isinstance(value, datetime) and value.time() == time():
            return value.date()
        return value
    if isinstance(value, int) and abs(value) < _LARGEST_EXACT:
        return value
    if isinstance(value, timedelta) or (
        isinstance(value, float) and math.isfinite(value)
    ):
        return value
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
