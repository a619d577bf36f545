"""Learn what the columns of a table are, and encode any later table the same way."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils import check_array

from mlsteps.arrays import Floats, Table
from mlsteps.tables._dates import are_dates
from mlsteps.tables._timeline import TIME_TYPES, Timeline

# The answers of pandas' infer_dtype that mean "real numbers".
_NUMERIC = {"integer", "floating", "mixed-integer-float", "integer-na", "decimal"}
_NUMBER = (Real, Decimal)
# Python counts both as whole numbers.
_NO_NUMBER = (bool, np.timedelta64)
_BLANK = "(blank)"
#: Fewer gaps than this can hardly show that a gap means something.
FEWEST_GAPS = 10


@dataclass(frozen=True)
class Column:
    """One attribute. A categorical one has ``levels``; a level's code is its position.

    Text levels are sorted. A pandas ``Categorical`` keeps its declared levels in their
    declared order, and is ``ordered`` if it says so. A column of dates or times is
    numeric, and has a ``timeline``. A column with ten gaps or more, and otherwise
    only one text, 1 or True, ``is_tick_box``. Its gaps are a second level.

    >>> Column("wind", levels=("strong", "weak")).is_numeric
    False
    """

    name: str
    levels: tuple[Any, ...] | None = None
    ordered: bool = False
    timeline: Timeline | None = field(default=None, repr=False)
    is_tick_box: bool = field(default=False, repr=False)

    @property
    def is_numeric(self) -> bool:
        """Whether the column holds measurements rather than categories."""
        return self.levels is None


@dataclass(frozen=True)
class Schema:
    """The columns of a training table.

    ``encode`` gives one float64 matrix, in which a number stands for itself, a category
    for its code, a date for the days since the first in training, and NaN for a missing
    cell or a level that training never saw. (A level that a ``Categorical`` declares
    has a code even if no training row holds it.) Text such as 2024-01-31 is a date.

    >>> schema = Schema.learn([["sunny", 85], ["rainy", 70]])
    >>> schema.columns[0].levels
    ('rainy', 'sunny')
    >>> schema.encode([["sunny", 64], ["foggy", None]])
    array([[ 1., 64.],
           [nan, nan]])
    """

    columns: tuple[Column, ...]

    @classmethod
    def learn(cls, X: Table) -> Self:
        """Read the names, kinds and levels of the columns of ``X``."""
        table = as_table(X)
        if isinstance(table, np.ndarray):
            return cls(_numbered(table.shape[1]))
        has_gaps = table.isna().to_numpy().sum(axis=0) >= FEWEST_GAPS
        return cls(
            tuple(
                Column(str(name))
                if dtype.kind in "fiu" and not has_gaps[j]
                else _describe(str(name), table.iloc[:, j])
                for j, (name, dtype) in enumerate(table.dtypes.items())
            )
        )

    @cached_property
    def all_numbers(self) -> bool:
        """Whether no column holds categories or dates."""
        return all(c.levels is None and not c.timeline for c in self.columns)

    @property
    def names(self) -> list[str]:
        """The user's column names, or ``x0``, ``x1``, ... where there were none."""
        return [column.name for column in self.columns]

    def encode(self, X: Table) -> Floats:
        """Turn ``X`` into a matrix of shape (rows, columns), matching by position.

        The matrix may share memory with ``X``, so treat it as read-only.
        """
        table = as_table(X)
        if table.shape[1] != len(self.columns):
            raise ValueError(
                f"X has {table.shape[1]} columns, but the model learned from "
                f"{len(self.columns)}: {', '.join(self.names)}."
            )
        if self.all_numbers and isinstance(table, np.ndarray):
            matrix = table.astype(np.float64, copy=False).view()
            matrix.flags.writeable = False
        elif self.all_numbers and all(t.kind in "fiu" for t in as_frame(table).dtypes):
            matrix = as_frame(table).to_numpy(dtype=np.float64, na_value=np.nan)
        else:
            matrix = np.empty(table.shape, order="F")
            for j, (_, cells) in enumerate(as_frame(table).items()):
                matrix[:, j] = _encode(self.columns[j], cells)
        if np.isinf(matrix).any():
            row, j = np.argwhere(np.isinf(matrix))[0]
            raise ValueError(
                f"Column {self.names[j]!r} holds infinity (inf) in row "
                f"{as_frame(table).index[row]}. Replace it with a finite number."
            )
        return matrix


def encode_by_name(schema: Schema, X: Table) -> Floats:
    """Take the training columns in any order, or by position if either has no names."""
    if isinstance(X, pd.DataFrame) and X.shape[1] == len(names := schema.names):
        given = [str(label) for label in as_frame(X).columns]
        unnamed = [[f"{x}{j}" for j in range(len(names))] for x in ("x", "")]
        if set(given) == set(names):
            X = X.iloc[:, [given.index(name) for name in names]]
        elif given not in unnamed and names not in unnamed:
            raise ValueError(f"X has the columns {given}, but training had {names}.")
    return schema.encode(X)


def require_encoded(matrix: object) -> None:
    if not (isinstance(matrix, np.ndarray) and matrix.dtype.kind in "fiub"):
        raise TypeError(
            "Expected encoded rows, as a matrix of numbers. Pass model.encode(X)."
        )


@lru_cache(maxsize=8)
def _numbered(n_columns: int) -> tuple[Column, ...]:
    """Remembered, because naming the columns of a wide table can outlast its fit."""
    return tuple(Column(f"x{j}") for j in range(n_columns))


def as_table(X: Table) -> pd.DataFrame | Floats:
    """A matrix of numbers as it is, and any other table as a DataFrame.

    Making a DataFrame takes longer than many a small fit.
    """
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "fiu":
        return X
    return as_frame(X)


def as_frame(X: Table) -> pd.DataFrame:
    """View any accepted table as a DataFrame with named columns."""
    if isinstance(X, pd.DataFrame):
        if 0 in X.shape:
            raise ValueError(f"X is empty: {len(X)} rows and {X.shape[1]} columns.")
        if X.columns.has_duplicates:
            name = X.columns[X.columns.duplicated()].tolist()[0]
            raise ValueError(f"X has several columns named {name!r}. Rename them.")
        return X.add_prefix("x") if isinstance(X.columns, pd.RangeIndex) else X
    if isinstance(X, np.ma.MaskedArray):
        X = pd.DataFrame(X).to_numpy()  # A masked cell becomes a missing one.
    _require_even_rows(X)
    # Left to guess, NumPy would turn the numbers in a row of mixed cells into text.
    dtype = object if isinstance(X, list | tuple) else None
    array = check_array(X, dtype=dtype, ensure_all_finite=False, input_name="X")
    names = [f"x{j}" for j in range(array.shape[1])]
    return pd.DataFrame(array, columns=names, copy=False)


def _require_even_rows(X: object) -> None:
    rows = X if isinstance(X, list | tuple) else []
    if type(X) is dict or any(isinstance(row, dict) for row in rows):
        raise ValueError("X is made of dicts. Convert it with pandas.DataFrame(X).")
    widths = [len(row) if isinstance(row, list | tuple) else None for row in rows]
    if None not in widths and len(set(widths)) > 1:
        i = next(i for i, width in enumerate(widths) if width != widths[0])
        raise ValueError(
            f"Row {i} of X has {widths[i]} cells, but row 0 has {widths[0]}. Write "
            "None for a missing cell."
        )


def _holds_numbers(known: "pd.Series[Any]") -> bool:
    if infer_dtype(known) in _NUMERIC:
        return True
    return all(isinstance(v, _NUMBER) and not isinstance(v, _NO_NUMBER) for v in known)


def _describe(name: str, cells: "pd.Series[Any]") -> Column:
    known = cells.dropna()
    if len(cells) - len(known) >= FEWEST_GAPS and (tick := _tick(known)) is not None:
        return Column(name, (tick, _BLANK), is_tick_box=True)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return Column(name, tuple(cells.cat.categories), bool(cells.cat.ordered))
    if cells.dtype.kind in "fiu":
        return Column(name)
    kind = infer_dtype(known)
    if cells.dtype.kind in "mM":
        return Column(name, timeline=Timeline.learn(cells))
    if kind == "boolean":
        return Column(name, (False, True))
    if kind in ("string", "empty"):
        levels = sorted(map(str, known.unique()))
        if are_dates(levels):
            return Column(name, timeline=Timeline.learn(cells))
        return Column(name, tuple(levels))
    if _holds_numbers(known):
        return Column(name)
    if any(isinstance(cell, TIME_TYPES) for cell in known):
        return Column(name, timeline=Timeline.learn(cells))
    raise _unusable(name, known)


def _tick(known: "pd.Series[Any]") -> object:
    """The only value in a column, if it is one that people mark a box with."""
    is_categorical = isinstance(known.dtype, pd.CategoricalDtype)
    values = known.cat.categories.to_series() if is_categorical else known
    tick = next(iter(values), None)
    if isinstance(tick, str):
        is_mark = tick != _BLANK and not are_dates([tick])
    else:
        is_mark = isinstance(tick, Real | np.bool_) and bool(tick == 1)
    return tick if is_mark and values.isin([tick]).all() else None


def _encode(column: Column, cells: "pd.Series[Any]") -> Floats:
    if column.timeline:
        return column.timeline.encode(cells)
    if column.levels is None:
        known = cells.dropna()
        if known.empty:
            return np.full(len(cells), np.nan)
        if infer_dtype(known) != "boolean" and not _holds_numbers(known):
            raise _unusable(column.name, known)
        return cells.to_numpy(dtype=np.float64, na_value=np.nan)

    try:
        positions, distinct = pd.factorize(cells)
    except TypeError:
        raise _unusable(column.name, cells.dropna()) from None
    values = distinct.tolist()
    written = column.levels[:1] if column.is_tick_box else column.levels
    was_text = {isinstance(level, str) for level in written}
    was_boolean = all(isinstance(level, bool) for level in written)
    code_of = {level: code for code, level in enumerate(column.levels)}
    if column.is_tick_box and 1 in code_of:  # Then 0 or False is no tick either.
        code_of[0] = code_of[_BLANK]
    if cells.dtype == np.float32:  # In single precision, 0.1 is another number.
        floats = [level for level in code_of if isinstance(level, float)]
        code_of |= {float(np.float32(level)): code_of[level] for level in floats}
    bins = [level for level in column.levels if isinstance(level, pd.Interval)]
    for value in values if column.levels else ():
        if column.is_tick_box and value == _BLANK:
            continue
        if bins and value not in code_of and _cuts_across(bins, value):
            raise ValueError(
                f"Column {column.name!r} held intervals such as {bins[0]} in training, "
                f"but now holds {value}. Cut it at the same edges."
            )
        not_boolean = was_boolean and value not in (False, True)
        if not_boolean or isinstance(value, str) not in was_text:
            raise ValueError(
                f"Column {column.name!r} held categories such as {column.levels[0]!r} "
                f"in training, but now holds {value!r}."
            )
    # A missing cell has position -1, so it picks the gap at the end.
    gap = float(code_of[_BLANK]) if column.is_tick_box else np.nan
    return np.array([*(code_of.get(v, np.nan) for v in values), gap])[positions]


def _cuts_across(bins: "list[pd.Interval[Any]]", value: object) -> bool:
    """An interval that overlaps none of the bins is merely an unseen level."""
    if isinstance(value, pd.Interval):
        return any(value.overlaps(other) for other in bins)
    return not isinstance(value, str)


def _unusable(name: str, known: "pd.Series[Any]") -> Exception:
    """Explain why a column is neither all numbers nor all text."""
    for row, cell in known.items():
        if isinstance(cell, TIME_TYPES):
            return ValueError(
                f"Column {name!r} held numbers in training, but row {row} holds {cell}."
            )
        if not isinstance(cell, (str, np.bool_, *_NUMBER)):
            return TypeError(
                f"Column {name!r} holds a {type(cell).__name__} in row {row}, but each "
                "cell of the X argument must be a string, a real number or a date. "
                "Convert the column, or drop it."
            )
    odd = known[[isinstance(cell, str | bool | np.bool_) for cell in known]]
    return ValueError(
        f"Column {name!r} should hold numbers, but row {odd.index[0]} holds "
        f"{odd.iloc[0]!r}. Correct that cell, or use None if it is missing. To train "
        "on the column as categories, convert it with astype('category')."
    )
