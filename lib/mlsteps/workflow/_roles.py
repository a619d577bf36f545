"""Guess what part a column plays: a time, the subject of repeated rows, or a code.

Only the user can know, so a study offers most of these guesses as advice.
"""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from mlsteps.evaluation import is_named_as_identifier, words_in
from mlsteps.tables import Schema

_TIMES = {"year", "yr", "date", "timestamp", "年", "年份", "日期"}
_SUBJECTS = {"subject", "patient", "participant", "person", "respondent", "student"}
_SUBJECTS |= {"customer", "client", "user", "firm", "company", "household", "speaker"}
_CODES = {"id", "code", "zip", "zipcode", "postcode", "fips", "邮编"}
_CODES |= {"store", "shop", "branch", "station", "site", "district", "region"}


def time_column(X: pd.DataFrame) -> Hashable | None:
    """The latest column of dates, or else of years."""
    years = {name: cells.min() for name, cells in X.items() if _are_years(cells)}
    return date_column(X) or max(years, key=years.__getitem__, default=None)


def date_column(X: pd.DataFrame) -> Hashable | None:
    """The one whose dates begin last: those of the sales, and not of the births."""
    starts = {name: day for name, cells in X.items() if (day := _first_date(cells))}
    return max(starts, key=starts.__getitem__, default=None)


def _first_date(cells: "pd.Series[Any]") -> pd.Timestamp | None:
    """Even of text, which is what ``pd.read_csv`` leaves dates as."""
    try:
        [column] = Schema.learn(cells.to_frame()).columns
    except (TypeError, ValueError):  # The learners will say what is wrong.
        return None
    origin = column.timeline and column.timeline.origin
    return origin.tz_localize(None) if isinstance(origin, pd.Timestamp) else None


def _are_years(cells: "pd.Series[Any]") -> bool:
    """Or dates such as 20240131. But not ``rain_per_year``, or ``year_of_birth``."""
    words = set(words_in(cells.name))
    if cells.dtype.kind not in "fiu" or not words & _TIMES or cells.nunique() < 4:
        return False
    is_year = cells.dropna().astype(str).str.match(r"(19|20)\d\d").all()
    return words <= _TIMES or (bool(is_year) and not words & {"birth", "born", "built"})


def subject_column(X: pd.DataFrame) -> Hashable | None:
    """A column that seems to say whom or what each of several rows describes."""
    repeating = {
        name: cells
        for name, cells in X.items()
        if 10 <= cells.dropna().astype(str).nunique() < 0.9 * len(X)
    }
    named = (name for name in repeating if _last_word(name) in _SUBJECTS)
    in_runs = (name for name, cells in repeating.items() if _comes_in_runs(cells))
    return next(named, None) or next(in_runs, None)


def _comes_in_runs(cells: "pd.Series[Any]") -> bool:
    """Whether it holds labels, each in one block of rows, as a log of visits does."""
    if cells.dtype.kind in "fiumM" or _first_date(cells):
        return False
    labels = cells.dropna().astype(str)
    return bool(labels.nunique() == labels.ne(labels.shift()).sum())


def code_columns(X: pd.DataFrame) -> list[Hashable]:
    """Whole numbers that are named like codes, which a model would take for amounts."""
    return [
        name
        for name, cells in X.items()
        if _last_word(name) in _CODES
        and cells.dtype.kind in "fiu"
        and 2 < cells.nunique() < cells.count()
        and not _has_fractions(cells)
    ]


def _has_fractions(cells: "pd.Series[Any]") -> bool:
    return cells.dtype.kind == "f" and bool((cells.dropna() % 1 != 0).any())


def _last_word(name: Hashable) -> str:
    """What a column is of: a store for ``store_no``, but not ``years_at_store``."""
    words = [w for w in words_in(name) if w not in ("no", "nr", "nbr", "num", "number")]
    is_amount = {"per", "at", "in", "of", "to", "from", "with"} & set(words)
    return words[-1] if words and not is_amount else ""


def recurring_identifiers(X: pd.DataFrame, times: "pd.Series[Any]") -> list[Hashable]:
    """Those, such as a store's, that most rows share with a row of an earlier time."""
    when = pd.Series(pd.factorize(times)[0])

    def recurs(cells: "pd.Series[Any]") -> bool:
        first = when.groupby(pd.factorize(cells)[0]).transform("first")
        return bool(((when != first) & cells.notna().to_numpy()).mean() > 0.7)

    named = [name for name in X if is_named_as_identifier(name)]
    return [name for name in named if recurs(X[name]) and not _has_fractions(X[name])]
