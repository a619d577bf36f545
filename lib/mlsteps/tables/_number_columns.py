"""Read a column as numbers, or say what stands in the way."""

import re
from collections import Counter
from typing import Any, Self

import numpy as np
import pandas as pd

from mlsteps.tables._cells import END, START, Cells
from mlsteps.tables._numbers import (
    MARKS,
    STORED_POINT,
    are_numbers,
    as_ascii,
    as_shown,
    is_number,
    marks_of,
    to_numbers,
    unit_of,
    without_units,
)

_LEADING_ZERO = re.compile(rf"\0(0[0-9]++){END}")
_LONG = re.compile(rf"\0(-?[0-9]{{16,}}+){END}")
_COMMA = re.compile(r"\0([^\0,]*+),([^\0]*+)")
_STORED_SHARE = re.compile(rf"0|-?(0{STORED_POINT}[0-9]+|.+e-[0-9]+)")
_MOST_CHOICES = 20
#: Beyond this, float64 cannot tell one whole number from the next.
_EXACT = 2**53


class NumberColumn:
    """Cells that are all numbers, under each decimal mark in ``marks``."""

    def __init__(self, cells: Cells, text: str, units: list[str]) -> None:
        self.cells, self.text, self.units = cells, text, units
        self.has_marks = any(mark in text for mark in MARKS)
        tried = MARKS if self.has_marks else MARKS[:1]
        self.readings = {m: to_numbers(text, m) for m in tried if are_numbers(text, m)}
        self.marks = list(self.readings)

    @classmethod
    def of(cls, cells: Cells) -> Self | None:
        """None if some cell is no number, percentage or price."""
        if cells.first and not is_number(cells.first.strip("()")):
            return None
        text = as_ascii(cells.text)
        if (column := cls(cells, text, [])).marks:
            return column
        column = cls(cells, *without_units(text))
        return column if column.marks else None

    @property
    def proven_mark(self) -> str | None:
        """The decimal mark, if only one fits, as in 4,25 but not in 4,250."""
        is_proof = self.has_marks and len(self.marks) == 1 and not self.may_be_lists()
        return self.marks[0] if is_proof else None

    @property
    def in_dollars(self) -> bool:
        """Or in another currency that is written with commas between the thousands."""
        return bool(self.units) and self.units[0] in ("$", "US$", "£", "¥", "₹", "元")

    def may_group_by_points(self) -> bool:
        """As in 1.200 €, or in 1.200 beside 950, which would else be 1.2 or 950.000."""
        if "." not in self.text or self.in_dollars or "%" in self.units:
            return False
        is_padded = re.search(rf"\.[0-9]{{2}}0{END}", self.text)
        has_whole = re.search(rf"\0-?[1-9][0-9]*+{END}", self.text)
        return bool(self.units or (is_padded and has_whole))

    def may_be_lists(self) -> bool:
        """A form saves the ticked boxes 1 and 3 as 1,3: always in rising order."""
        return (
            self.marks == [","]
            and not self.units
            and all(
                re.fullmatch(r"[1-9][0-9]?,[1-9][0-9]?", f"{pair[1]},{pair[2]}")
                and int(pair[1]) < int(pair[2]) <= _MOST_CHOICES
                for pair in _COMMA.finditer(self.text)
            )
            and "," in self.text
        )

    def are_codes(self) -> bool:
        """Whether, as numbers, the cells would lose a leading zero or a last digit."""
        is_large = (abs(self.readings[self.marks[0]]) >= _EXACT).any()
        long = _LONG.search(self.cells.text) if is_large else None
        code = long[1] if long else padded_code(self.cells)
        if code and (self.has_marks or STORED_POINT in self.text):
            raise ValueError(
                f"Column {self.cells.name!r} holds fractions, but {code!r} in row "
                f"{self.cells.row_of(code)} looks like a code. Correct it, or pass "
                f"{self.cells.keep} if all are codes."
            )
        return bool(code)

    def may_be_codes(self, is_workbook: bool) -> bool:
        """As may +4930123, 12E3, and 1.10 beside 1.9 or in a workbook's text cell."""
        decimals = set(re.findall(rf"\.([0-9]++){END}", self.text))
        is_padded = any(len(d) > 1 and d.endswith("0") for d in decimals)
        return (
            self.are_codes()
            or bool(re.search(r"\0(\+|[0-9]++[eE][0-9])", self.text))
            or (is_padded and (is_workbook or len(set(map(len, decimals))) > 1))
        )

    def values(self, decimal: str) -> "pd.Series[Any]":
        if self.has_marks and decimal not in self.marks:
            raise stray_among_numbers(self.cells, decimal)
        self._require_one_unit()
        numbers = self.readings[decimal if self.has_marks else MARKS[0]]
        if np.isinf(numbers).any():
            row = self.cells.rows[int(np.isinf(numbers).argmax())]
            raise ValueError(
                f"Column {self.cells.name!r} holds a number that is too large in row "
                f"{row}. Correct it, or pass {self.cells.keep} if these are codes."
            )
        # A workbook cannot tell 12.0 from 12, so neither does a text file.
        is_whole = (numbers == numbers.round()).all() and abs(numbers).max() < _EXACT
        return pd.Series(numbers.astype(np.int64) if is_whole else numbers, copy=False)

    def ambiguity(self) -> ValueError:
        """Name the first cell that has two meanings."""
        cells = self.cells
        before_any_mark, _ = re.split("[.,]", self.text, maxsplit=1)
        i = before_any_mark.count(START) - 1
        where = f"In column {cells.name!r}, row {cells.rows[i]}, {cells.tolist()[i]!r}"
        if len(self.marks) == 1:
            return ValueError(
                f"{where} could be a number or a list of choices. Pass decimal=',' for "
                f"the first or {cells.keep} for the second."
            )
        point, comma = (self.readings[mark][i] for mark in MARKS)
        return ValueError(
            f"{where} could be {point:.15g} or {comma:.15g}. Pass decimal='.' for the "
            "first or decimal=',' for the second."
        )

    def _require_one_unit(self) -> None:
        """A bare number may stand among prices, but among percentages 5 is in doubt."""
        if len(self.units) < 2 and "%" not in self.units:
            return
        examples: dict[str, str] = {}
        for text in self.cells.counts:
            unit = "".join(without_units(START + as_ascii(text))[1])
            # Nothing is in doubt about 0, or a share that a workbook shows as 0.05.
            if unit or not _STORED_SHARE.fullmatch(text):
                examples.setdefault(unit, text)
        if len(examples) > 1:
            one, other, *_ = (examples[unit] for unit in sorted(examples, reverse=True))
            what = "currencies" if "%" not in self.units else "percentages with others"
            raise ValueError(
                f"Column {self.cells.name!r} mixes {what}: {as_shown(one)!r} in row "
                f"{self.cells.row_of(one)}, and {as_shown(other)!r} in row "
                f"{self.cells.row_of(other)}. Write them all alike, or pass "
                f"{self.cells.keep} if they are categories."
            )


def padded_code(cells: Cells) -> str | None:
    """The first cell such as 007."""
    match = _LEADING_ZERO.search(cells.text)
    return match[1] if match else None


def refuse_numbers(cells: Cells, decimal: str | None) -> None:
    """A column that was meant for numbers must not pass for categories."""
    # A sample will do, and a column of notes may hold a million different texts.
    texts = list(cells.counts)[:: len(cells.counts) // 1000 + 1]

    def are_most(some: list[str]) -> bool:
        """Half of the cells, or most of the values: one word may fill many cells."""
        n_some, n_all = (sum(map(cells.counts.__getitem__, t)) for t in (some, texts))
        return 2 * n_some >= n_all or 2 * len(some) > len(texts)

    if are_most([text for text in texts if is_number(text)]):
        raise stray_among_numbers(cells, decimal)
    units = {text: unit_of(text) for text in texts}
    [(unit, _)] = Counter(units.values()).most_common(1)
    measured = [text for text in texts if unit and units[text] == unit]
    if len(measured) > 1 and are_most(measured):
        raise ValueError(
            f"Column {cells.name!r} holds numbers with {unit!r} beside them, such as "
            f"{measured[0]!r} in row {cells.row_of(measured[0])}. Remove that in the "
            f"file, or pass {cells.keep} if they are categories."
        )


def stray_among_numbers(cells: Cells, decimal: str | None) -> ValueError:
    marks = {text: marks_of(text) for text in cells.counts}
    strays = min(
        ([text for text in marks if m not in marks[text]] for m in decimal or MARKS),
        key=len,
    )
    text = strays[0]
    if marks[text]:
        return ValueError(
            f"Column {cells.name!r} holds {text!r} in row {cells.row_of(text)}, whose "
            "decimal mark is not the one in use. Correct it, change decimal, or pass "
            f"{cells.keep}."
        )
    return cells.strays_among("numbers", strays)
