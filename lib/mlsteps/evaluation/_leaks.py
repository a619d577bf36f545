"""Two ways in which a table gives its answers away: identifiers, and copied rows."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from mlsteps.arrays import Integers, Labels
from mlsteps.evaluation._copies import FEW, find_copies, is_copy, join_groups
from mlsteps.tables import Schema

_IDENTIFIER_NAME = re.compile(r"(^|[\W_])(?i:id)$|[a-z]I[dD]$|(编号|学号|序号|工号)$")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\dA-Za-z_]+")
_TIME_WORD = re.compile(r"(year|month|week|day|hour|date|time|timestamp|age)s?")


def find_leaks(
    table: pd.DataFrame, y: Labels, keep: list[Hashable]
) -> tuple[list[Hashable], Integers | None]:
    """The columns that only name the rows, and the result of ``find_copies``."""
    copies = find_copies(table, y)
    # A copied row may have brought its identifier along, or been given a new one.
    distinct = table if copies is None else table[~is_copy(copies, y)]
    identifiers = [
        name
        for name, cells in distinct.items()
        if name not in keep and _is_identifier(str(name), cells)
    ]
    if 0 < len(identifiers) < table.shape[1]:
        copies = join_groups(copies, find_copies(table.drop(columns=identifiers), y))
    return identifiers, copies


def is_named_as_identifier(name: Hashable) -> bool:
    return bool(_IDENTIFIER_NAME.search(str(name)))


def words_in(name: Hashable) -> list[str]:
    """Those of ``YearSold`` or ``year_sold``, in lower case."""
    return [word.lower() for word in _WORD.findall(str(name))]


def _is_named_as_time(name: str) -> bool:
    is_chinese = name.endswith(("年", "年份", "年龄"))
    return is_chinese or any(map(_TIME_WORD.fullmatch, words_in(name)))


def _is_identifier(name: str, cells: "pd.Series[Any]") -> bool:
    """Named so, or text that hardly repeats, or whole numbers that count rows off."""
    if is_named_as_identifier(name):
        return True
    known = cells.dropna().infer_objects()
    if (n := len(known)) < FEW:
        return False
    if infer_dtype(known) in ("string", "categorical", "mixed-integer"):
        return known.nunique() > 0.9 * n and not _spells_dates(known)
    if known.dtype.kind not in "fiu" or _is_named_as_time(name):
        return False
    if (known % 1 != 0).any():
        return False
    if np.mean(np.diff(np.sort(known.astype(float))) == 1) > 0.9:
        return True  # Even if a number was typed twice, or a second series follows.
    if not known.is_unique:
        return False
    span = float(known.max()) - float(known.min())
    # Measurements packed this tightly would have repeated about n² / (2 span) times.
    return known.is_monotonic_increasing or span < max(2 * n, n**2 / 10)


def _spells_dates(known: "pd.Series[Any]") -> bool:
    try:
        return Schema.learn(known.astype(str).to_frame()).columns[0].is_numeric
    except ValueError:  # Dates in a doubtful order, which the learners will ask about.
        return True
