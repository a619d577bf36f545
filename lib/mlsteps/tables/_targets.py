"""Check a single column of labels or numbers: targets, predictions or scores."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import column_or_1d

from mlsteps.arrays import Labels


def as_column(values: ArrayLike, name: str) -> Labels:
    """A flat array with nothing missing or infinite, and no text among numbers."""
    # Left to guess, NumPy would turn ["a", 1] into text, and ["a", nan] too.
    dtype = object if isinstance(values, list | tuple) else None
    cells = np.asarray(values, dtype=dtype)
    if cells.shape[1:] not in ((), (1,)) or cells.ndim == 0:
        raise ValueError(
            f"{name} should be a 1d array, with one value for each example; got an "
            f"array of shape {cells.shape}."
        )
    if len(cells) == 0:
        raise ValueError(f"{name} is empty.")
    if cells.ndim == 1 and cells.dtype.kind in "fiub" and np.isfinite(cells).all():
        return cells.copy()
    column = pd.Series(column_or_1d(cells, warn=True)).infer_objects()
    unusable = column.isna().to_numpy()
    if column.dtype.kind == "f":
        unusable = ~np.isfinite(column.to_numpy())
    if unusable.any():
        title = getattr(values, "name", None)
        where = name if title is None else f"{name} (column {title!r})"
        raise ValueError(
            f"Input {where} contains NaN or infinity, first at position "
            f"{unusable.argmax()}. Drop the rows that have no value."
        )
    if column.dtype == object and len({isinstance(v, str) for v in column}) > 1:
        raise ValueError(f"{name} mixes text with numbers. Use one kind of value.")
    return column.to_numpy()


def require_in_step(name: str, first: Any, other_name: str, other: Any) -> None:
    """Rows are paired by position, so refuse indexes that would pair them otherwise."""
    if not all(isinstance(t, pd.DataFrame | pd.Series) for t in (first, other)):
        return
    a, b = first.index, other.index
    if a.equals(b):
        return
    shared = a.isin(b)
    renumbered = any(index.equals(pd.RangeIndex(len(a))) for index in (a, b))
    # After reset_index on one side, the labels no longer speak of the same rows.
    if not shared.any() or (renumbered and not (shared.all() and b.isin(a).all())):
        return
    place, (one, two) = next(
        (i, pair) for i, pair in enumerate(zip(a, b, strict=True)) if pair[0] != pair[1]
    )
    raise ValueError(
        f"The rows of {name} and {other_name} are out of step: position {place} holds "
        f"row {one!r} of {name} but row {two!r} of {other_name}. Was one sorted or "
        f"filtered alone? Pass {other_name}.loc[{name}.index] to match them by label, "
        f"or {other_name}.to_numpy() if the order is right."
    )
