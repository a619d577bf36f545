"""Tell the rows that were copied from those that repeat by chance.

A copy in the training set gives a test row away. A chance repeat does not, because the
future will bring such repeats too, and keeping those apart would wrong the model.
"""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mlsteps.arrays import Integers, Labels, Mask

#: Among no more values than this, neither repeats nor their absence is a surprise.
FEW = 10
#: One or two repeated rows occur by chance in many a real table, such as the irises.
_FEWEST_REPEATED = 3


def find_copies(table: pd.DataFrame, y: Labels) -> Integers | None:
    """A number for each row, shared with its copies. None if the table has no copies.

    Rows that agree in every attribute and in the target are copies if the table has
    far more of them than chance would give. Among a few categories it gives many.
    """
    # The copy joins the columns' blocks, which pandas would warn of in a wide table.
    rows = table.set_axis(range(table.shape[1]), axis=1).copy().assign(y=y)
    # Rows that differ only in the target share a number too. If they did not, a model
    # would be tested on just those rows for which it had learned another answer.
    codes, n = _codes(rows.drop(columns="y")), len(rows)
    # What a tenth of the table shares, such as all zeros, is a state and not a copy.
    is_common = np.bincount(codes)[codes] > max(n / 10, FEW)
    is_distinct = _is_first(_codes(rows))
    repeats = codes[~is_distinct & ~is_common]
    if len(set(repeats)) < _FEWEST_REPEATED:
        return None
    if _are_recurring_cases(codes, _codes(rows[["y"]]), is_distinct):
        return None
    has_prose = any(is_prose(cells) for _, cells in table.items())
    if not has_prose and _may_be_chance(repeats, rows[is_distinct]):
        return None
    return pd.factorize(np.where(is_common, n + np.arange(n), codes))[0]


def _are_recurring_cases(codes: Integers, y: Integers, is_distinct: Mask) -> bool:
    """Whether some sets of attributes recur as a shop's products do in its sales."""
    times, targets = np.bincount(codes), np.bincount(codes[is_distinct])
    often = times > 3
    # Oversampling makes a rare class recur, so we go by the commonest.
    commonest = np.bincount(y[is_distinct]).argmax()
    if np.mean(often[codes[y == commonest]]) <= 1 / 4:
        return False
    have_other_outcomes = np.mean(targets[often] > 1) > 0.1
    # Counts that are left to chance have a variance of at least their mean. A table
    # that was copied whole, or labeled by five raters, has equal counts.
    return bool(have_other_outcomes and times.var() > times.mean() / 2)


def _may_be_chance(repeats: Integers, distinct: pd.DataFrame) -> bool:
    """Whether the ``distinct`` rows, whose last column is y, could repeat so often.

    If the columns are independent, two rows agree with the product of the chances
    that they agree in each. We allow for a few times as many repeats as that gives.
    """
    n, attributes = len(distinct) + len(repeats), distinct.drop(columns="y")
    attributes = attributes[_is_first(_codes(attributes))]
    agreements = [_agreement(cells) for _, cells in distinct.items()]
    independent = np.delete(agreements, _redundant(attributes, agreements[:-1]))
    expected = n * (n - 1) / 2 * np.prod(independent)
    if len(repeats) < 3 * max(expected, _coincidences(distinct, agreements)):
        return True
    # Categories alone can be so far from independent as to repeat hundreds of times
    # more often, as party-line votes do. But then still more rows nearly repeat.
    return (
        len(repeats) < 1e6 * expected
        and not any(_is_measured(cells) for _, cells in attributes.items())
        and _count_near_repeats(attributes) >= len(set(repeats))
    )


def _count_near_repeats(rows: pd.DataFrame) -> int:
    """How many of these distinct rows differ from another in one column alone."""
    parts = [_fingerprints(rows[[j]].assign(column=str(j))) for j in rows]
    whole = sum(parts)  # Less one part, it is a fingerprint of the other columns.
    is_near = [(whole - part).duplicated(keep=False) for part in parts]
    return int(np.any(is_near, axis=0).sum())


def _redundant(attributes: pd.DataFrame, agreements: list[float]) -> list[int]:
    """The columns that a more varied one all but determines, as age does birth year."""
    pairings: list[tuple[Integers, Integers]] = []  # Rows that agree in some column.
    redundant = []
    for j in np.argsort(agreements).tolist():
        codes = _codes(attributes[[j]])
        seldom = (1 - agreements[j]) / 4  # Far less often than any two rows differ.
        if any(np.mean(codes[a] != codes[b]) < seldom for a, b in pairings):
            redundant.append(j)
        # A column whose values hardly repeat would seem to determine every other.
        # Trying only the first few others keeps a wide table quick.
        elif len(pairings) < 10 and codes.max() + 1 < 0.8 * len(codes):
            is_new = _is_first(codes)
            firsts = np.flatnonzero(is_new)[codes[~is_new]]
            pairings.append((firsts, np.flatnonzero(~is_new)))
    return redundant


def _coincidences(distinct: pd.DataFrame, agreements: list[float]) -> float:
    """The chance repeats that go with the pairs which differ in one attribute alone.

    Where different people happen to agree in every column, far more of them agree in
    all but the most varied. Copying makes no such pairs.
    """
    varied = int(np.argmin(agreements[:-1]))
    sizes = _fingerprints(distinct.drop(columns=varied)).value_counts()
    return float((sizes * (sizes - 1) / 2).sum() * agreements[varied])


def _codes(table: pd.DataFrame) -> Integers:
    """The distinct rows, numbered from 0 in order of appearance."""
    return pd.factorize(_fingerprints(table))[0]


def _is_first(codes: Integers) -> Mask:
    return ~pd.Series(codes).duplicated().to_numpy()


def _fingerprints(table: pd.DataFrame) -> "pd.Series[int]":
    """Equal for equal rows. Cells of any other type are compared as text."""
    loose = [name for name, dtype in table.dtypes.items() if dtype == np.dtype(object)]
    plain = table.astype(dict.fromkeys(loose, str)) if loose else table
    return pd.util.hash_pandas_object(plain, index=False)


def _is_measured(cells: "pd.Series[Any]") -> bool:
    return cells.dtype.kind in "fiuMm" and cells.nunique() > FEW


def is_prose(cells: "pd.Series[Any]") -> bool:
    """Sentences that seldom repeat, which nobody writes twice by chance."""
    if infer_dtype(cells) != "string" or cells.nunique() <= max(FEW, len(cells) / 3):
        return False
    return bool(cells.str.count(" ").median() >= 4)


def _agreement(cells: "pd.Series[Any]") -> float:
    """The chance that two different rows have the same value in this column."""
    counts = np.bincount(_codes(cells.to_frame()))
    n = float(len(cells))
    seen = float(np.sum(counts * (counts - 1.0))) / max(n * (n - 1), 1)
    # Values that were never seen to agree still could, at their resolution.
    if not _is_measured(cells):
        return max(seen, 1 / len(counts))
    values = np.unique(pd.to_numeric(cells.dropna()).to_numpy(dtype=np.float64))
    low, high = np.quantile(values, [0.1, 0.9])
    return max(seen, float(np.diff(values).min() / (high - low)))


def is_copy(copies: Integers, y: Labels) -> Mask:
    """The rows that have both the attributes and the target of an earlier one."""
    return pd.DataFrame({"X": copies, "y": y}).duplicated().to_numpy()


def are_shared_items(
    copies: Integers | None, groups: Integers | None, y: Labels
) -> bool:
    """Whether groups share rows but not answers, as when all rate the same wines."""
    if copies is None or groups is None:
        return False
    table = pd.DataFrame({"group": groups, "y": y})
    shares = (table.groupby(copies).transform("nunique") > 1).mean()
    return bool(shares["group"] > 0.5 and shares["y"] > 0.1)


def join_groups(a: Integers | None, b: Integers | None) -> Integers | None:
    """Rows belong together if they share a number in either ``a`` or ``b``."""
    if a is None or b is None:
        return b if a is None else a
    n = len(a)
    links = coo_array((np.ones(n), (a, n + b)), shape=(2 * n, 2 * n))
    return pd.factorize(connected_components(links, directed=False)[1][a])[0]
