"""Choose a test set that stays nearly the same when the table is edited."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from mlsteps import evaluation
from mlsteps.arrays import Integers
from mlsteps.evaluation import is_named_as_identifier


def lock_by_lot(
    names: list[str],
    units: Integers | None,
    classes: Integers,
    share: float,
    seed: int,
) -> tuple[Integers, Integers]:
    """The rows to work on and the rows to lock, which are those with the lowest lots.

    A lot is a hash of the row's name, or its group's. A shuffle would deal all the rows
    anew whenever one was dropped, and put rows that had been explored in the test set.
    """
    lots = pd.util.hash_array(np.array(names, dtype=object), hash_key=f"{seed:016}")
    units = np.arange(len(lots)) if units is None else units
    _, first_rows = np.unique(units, return_index=True)
    order = lots[first_rows].argsort(kind="stable")
    locked = evaluation.draw_groups(units, classes, share, order)
    return np.flatnonzero(~locked), np.flatnonzero(locked)


def row_names(table: pd.DataFrame) -> list[str]:
    """Each row's label, and how many rows before it have the same one.

    An identifier is preferred to the index, since it outlasts an edit of the file. It
    must be named as one: text or a price that only looks like one may yet be mended.
    """
    identifiers = (
        cells
        for name, cells in table.items()
        if is_named_as_identifier(name) and cells.nunique() > 0.9 * len(cells)
    )
    labels = pd.Series(spelled(next(identifiers, table.index)))
    counts = labels.groupby(labels).cumcount()
    return [f"({label}, {n})" for label, n in zip(labels, counts, strict=True)]


def spelled(labels: Iterable[Any]) -> list[str]:
    """Filling a column's gaps turns 3.0 into 3, which must stay the same name."""
    return [str(label).removesuffix(".0") for label in labels]
