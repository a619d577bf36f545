"""Find the table among the rows of a file: its header, its columns and its end."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from mlsteps.tables._cells import END, Cells, join_cells
from mlsteps.tables._files import PADDING, Rows, require_small, tidy
from mlsteps.tables._numbers import as_shown, is_number

#: The header is looked for among this many rows.
_HEAD = 200
#: About this many cells are held as separate strings at a time, to stay in cache.
_BATCH = 4000
#: How far a sum may be off, since a spreadsheet saves fractions as it shows them.
_ROUNDING = {"i": 0.0, "f": 0.005}
_GAPS = {"", "-", "?", "NA", "N/A", "n/a"}
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|average|mean|合计|总计|小计|平均值?)[:：]?",
    re.IGNORECASE,
)


def find_table(
    rows: Rows, skipped: set[int], header_row: int | None, names: Sequence[str] | None
) -> list[Cells]:
    """The columns below the header, as text."""
    first = header_row or 0
    filled = (
        (number, row)
        for number, row in rows
        if row and (row[0].strip(PADDING) or "".join(row).strip(PADDING))
        if number >= first and number not in skipped
    )
    head = {number: list(map(tidy, row)) for number, row in islice(filled, _HEAD)}
    if not head and not header_row:
        raise ValueError("It has no rows. Check that the right sheet was saved.")
    start = find_header(head) if header_row is None else header_row
    if start and start not in head:
        raise ValueError(f"header_row={start} is empty. Rows are counted from 1.")
    header = head.get(start, [])
    below = [(number, row) for number, row in head.items() if number > start]
    if header_row is None:
        examples = [row for _, row in below]
        if len(header) == 2 and (above := _series_header_above(head, start)):
            _require_a_name_above_numbers(header, examples, start, above)
        _require_words([as_shown(title) for title in header if title], start)
        _require_unlike_values(header, examples, start)
    if not below:
        raise _no_data(start)
    body = _Body(header, start, max(len(header), *(len(row) for _, row in below)))
    columns = body.columns(chain(below, filled))
    table = _named(columns, start, names)
    body.require_whole_rows(max(columns) + 1)
    return table


def find_header(rows: dict[int, list[str]]) -> int:
    """The first row that is more than half full. What stands above it is a title."""
    filled = {n: sum(map(bool, row)) for n, row in islice(rows.items(), _HEAD)}
    width = max(filled.values())
    first = next(number for number, count in filled.items() if count > width / 2)
    if width == 2 and (above := _series_header_above(rows, first)):
        label, value = rows[first][:2]
        # Unless it is a header such as "country,2020", under a title.
        if label.isdigit() or (is_number(value) and not re.fullmatch(r"\d{4}", value)):
            return above
    return first


def _series_header_above(rows: dict[int, list[str]], first_full: int) -> int | None:
    """pandas saves a Series under the header ",name", which is only half full."""
    for number in range(first_full - 1, 0, -1):
        filled = list(map(bool, rows.get(number, [])))
        if filled != [True, False]:  # a label whose value is missing
            return number if filled == [False, True] else None
    return None


def refuse_summary_row(columns: list[Cells], as_written: Sequence[str]) -> None:
    """A total or a footnote below the data would pass for one more example."""
    first, *others = (column for column in columns if column.last)
    word = first.last
    is_note = not others and len(columns) > 2 and not is_number(word)
    if first.name in as_written or not (is_note or _SUMMARY.fullmatch(word)):
        return
    n_copies = len(re.findall(rf"\0{re.escape(word)}{END}", first.text))
    if len(first.rows) > 2 and n_copies == 1:
        raise ValueError(
            f"The last row, {word!r}, looks like a total or a note. Leave it out with "
            f"skip_rows=[{first.rows[-1]}], or keep it with "
            f"categories=[{first.name!r}]."
        )


def refuse_row_of_sums(table: Mapping[str, "pd.Series[Any]"], first: Cells) -> None:
    """A spreadsheet's AutoSum leaves its totals with no label, or with any."""
    n_sums, words = 0, []
    for column in table.values():
        if pd.isna(last := column.iloc[-1]):
            continue
        if (kind := column.dtype.kind) not in _ROUNDING:
            words.append(str(last))
        elif math.isclose(last, column.iloc[:-1].sum(), rel_tol=_ROUNDING[kind]):
            n_sums += int(np.count_nonzero(column.iloc[:-1].fillna(0)) > 2)
        else:
            return
    # One column may add up by chance, as 1, 2, 3, 6 does.
    is_marked = any(map(_SUMMARY.search, words)) or not (words or first.last)
    if n_sums + is_marked > 1:
        cure = f"keep it with {first.keep}" if first.last else "fill in its first cell"
        raise ValueError(
            "The last row holds the sums of the rows above it. Leave it out with "
            f"skip_rows=[{first.rows[-1]}], or {cure}."
        )


class _Body:
    """Turns the rows below the header, which is row ``start``, into columns."""

    def __init__(self, header: list[str], start: int, width: int) -> None:
        self.header = header + [""] * (width - len(header))
        self.start, self.width = start, width
        self.numbers = array("i")
        #: The first row of each length that falls short of the width.
        self.short_rows: dict[int, tuple[int, str]] = {}

    def columns(self, rows: Rows) -> dict[int, Cells]:
        """Each column that has a name or a value, by its position."""
        examples, pieces = self._examples(rows), [list[str]() for _ in self.header]
        while batch := list(islice(examples, 100 + _BATCH // self.width)):
            for piece, cells in zip(pieces, zip(*batch, strict=True), strict=True):
                piece.append(join_cells(cells))
        if not self.numbers:
            raise _no_data(self.start)
        columns = {}
        for j, (title, piece) in enumerate(zip(self.header, pieces, strict=True)):
            column = Cells(as_shown(title), "".join(piece), self.numbers)
            piece.clear()
            if title or not column.is_empty:
                columns[j] = column
        return columns

    def _examples(self, rows: Rows) -> Iterator[list[str]]:
        """Rows of equal width, without the header where joined files repeat it."""
        named = [j for j, title in enumerate(self.header) if title]
        j, title = (named[-1], self.header[named[-1]]) if named[1:] else (0, None)
        for number, row in rows:
            if len(row) != self.width:
                row = self._resized(number, row)
            if row[j].strip() != title or list(map(tidy, row)) != self.header:
                self.numbers.append(number)
                yield row

    def _resized(self, number: int, row: list[str]) -> list[str]:
        require_small(self.width * len(self.numbers))
        for j in range(self.width, len(row)):
            if tidy(row[j]):
                raise _unnamed(number, row[j], j, self.start)
        self.short_rows.setdefault(len(row), (number, row[0]))
        return row[: self.width] + [""] * (self.width - len(row))

    def require_whole_rows(self, width: int) -> None:
        for length, (number, first) in self.short_rows.items():
            if length < width:
                raise ValueError(
                    f"Row {number}, which begins {first[:40]!r}, has {length} of the "
                    f"{width} cells, and there is no telling which are absent. "
                    f"Complete it, or leave it out with skip_rows=[{number}]."
                )


def _named(
    columns: dict[int, Cells], start: int, names: Sequence[str] | None
) -> list[Cells]:
    titles = [column.name for column in columns.values()]
    if names is not None:
        if len(names) != len(titles):
            raise ValueError(f"names has {len(names)} names for {len(titles)} columns.")
        titles = list(names)
    elif not start:
        titles = [f"x{j}" for j in range(len(titles))]
    elif not titles[0] and "row" not in titles:
        titles[0] = "row"  # pandas and R save their row labels under no name.
    named = []
    for (j, column), title in zip(columns.items(), titles, strict=True):
        if not title:
            text = next(iter(column.counts), "")
            raise _unnamed(column.row_of(text), as_shown(text), j, start)
        named.append(replace(column, name=title))
    _require_distinct(titles)
    return named


def _require_words(titles: list[str], number: int) -> None:
    numbers = [title for title in titles if is_number(title)]
    # Years and question numbers do name columns, but seldom half of them.
    if 2 * len(numbers) >= len(titles) or not all(map(str.isdigit, numbers)):
        raise ValueError(
            f"Row {number} should name the columns, but holds numbers such as "
            f"{numbers[0]!r}. Pass header_row=0 if there is no header, or else its "
            f"row, as in header_row={number}."
        )


def _require_unlike_values(
    header: list[str], rows: list[list[str]], number: int
) -> None:
    """Without a header, the first example's categories come again further down."""
    rows = [row for row in rows if [*filter(None, row)] != [*filter(None, header)]]
    words = {j: t for j, t in enumerate(header) if not (t in _GAPS or is_number(t))}
    # A form's check box holds its own name too, but then nothing else.
    values = {j: {row[j] for row in rows if j < len(row)} - _GAPS for j in words}
    if any(own and all(map(is_number, own)) for own in values.values()):
        return  # A word above numbers is a name.
    repeated = [title for j, title in words.items() if {title} < values[j]]
    if len(repeated) >= max(2, len(words) / 2):
        raise ValueError(
            f"Row {number} should name the columns, but {repeated[0]!r} and "
            f"{repeated[1]!r} are also values in them. Pass header_row=0 if there is "
            f"no header, or else its row, as in header_row={number}."
        )


def _require_a_name_above_numbers(
    header: list[str], rows: list[list[str]], number: int, above: int
) -> None:
    """Nothing else tells a title over two columns from the header of a Series."""
    columns = ({*column} - _GAPS for column in zip(*rows, strict=False))
    if rows and not any(
        cells and all(map(is_number, cells)) and not is_number(title)
        for title, cells in zip(header, columns, strict=False)
    ):
        raise ValueError(
            f"Row {above} may be a title, or the header of a column with row "
            f"labels, as pandas saves a Series. Pass header_row={number} if it is a "
            f"title, or else header_row={above}."
        )


def _no_data(start: int) -> ValueError:
    return ValueError(
        f"It has no rows of data below the header, row {start}. If that is not the "
        "header, give its number as header_row, or 0 if there is none."
    )


def _unnamed(number: int, text: str, j: int, start: int) -> ValueError:
    return ValueError(
        f"Row {number} holds {text!r} in column {j + 1}, which has no name in row "
        f"{start}. If a value in that row contains the separator, put it in quotation "
        "marks. Otherwise give the header's row as header_row, or name every column "
        "with names=[...]."
    )


def _require_distinct(titles: list[str]) -> None:
    [(name, count)] = Counter(titles).most_common(1)
    if count > 1:
        places = [str(j) for j, title in enumerate(titles, 1) if title == name]
        raise ValueError(
            f"Columns {' and '.join(places)} have the duplicate name {name!r}. Rename "
            "them in the file, or name every column with names=[...]. If the real "
            "names are in a later row, give it as header_row."
        )
