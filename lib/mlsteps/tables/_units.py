"""Whether a new file's numbers are in the unit of the earlier table's."""

from typing import Any

import pandas as pd


def are_in_other_units(
    values: "pd.Series[Any]", unit: str, earlier: "pd.Series[Any]", earlier_unit: str
) -> bool:
    """A unit is a currency, "%" or empty. Percentages have been divided by 100."""
    now, then = _sizes(values), _sizes(earlier)
    if earlier_unit == "%" and not unit:
        return not _are_shares(now, then, reach=1.1)
    if unit == "%" and not earlier_unit:
        # 95 may have been written for 95%. A few new rows seldom reach the maximum.
        if then.max() > 1:
            return not _are_shares(then, now, reach=4)
        # These were shares, or else rates such as 0.5 for 0.5%.
        return now.max() < min(then.median() / 30, 0.01) or earlier.count() == 0
    return bool(unit and earlier_unit and unit != earlier_unit)


def _sizes(values: "pd.Series[Any]") -> "pd.Series[float]":
    sizes = values.astype(float).abs()
    return sizes[sizes > 0]


def _are_shares(
    bare: "pd.Series[float]", known: "pd.Series[float]", reach: float
) -> bool:
    """Whether sizes with no percent sign are on the scale of those that had one.

    If they are not, they are a hundred times as large. So 0.12 is 12%, and 1.2 is 120%
    beside 90% and 130%, but 1.2 beside 2% and 5% is not, nor is a whole number.
    Above 1, they may be up to ``reach`` times the largest that is known.
    """
    if bare.empty or (bare.max() < 1 and bare.max() <= known.max()):
        return True
    is_beyond = not bare.max() <= reach * known.max() or (bare % 1 == 0).all()
    return not ((bare.max() > 1 and is_beyond) or bare.median() > 4 * known.median())
