"""One variable as a person writes it down, and its table as a checked array."""

import inspect
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from mlsteps.arrays import Floats
from mlsteps.beliefs._names import (
    States,
    as_names,
    as_states,
    described,
    in_order_of_states,
    listed,
    position_of,
)

MAX_TABLE_CELLS = 1_000_000
#: How far from 1 a row may sum. Three times 0.333 is just within it.
TOLERANCE = 0.0011


@dataclass(frozen=True, eq=False)
class Node:
    """A variable, with the probabilities of its states given those of its parents.

    A *row* lists a probability for each state. For two states it may be one number,
    the probability of the first. Without parents, ``table`` is a row. With parents,
    it is a dict from their states to rows, a function from their states to a row, or
    an array with an axis for each parent and a last axis for the node's own states.
    States come in the order of ``parents``. But a Series or a DataFrame is read by its
    labels, and a function by its parameters' names, if they are those of the parents.

    A row must sum to 1 within about 0.001, and is then scaled to do so exactly. A
    table may hold at most 1,000,000 numbers.

    >>> season = Node("season", [0.7, 0.3], states=["dry", "wet"])
    >>> rain = Node("rain", {"dry": 0.1, "wet": 0.6}, parents=["season"])
    >>> mud = Node("mud", lambda rain: 0.9 if rain == "yes" else 0, parents=["rain"])
    >>> mud.states
    ('yes', 'no')
    """

    name: str
    table: Any
    _: KW_ONLY
    parents: Sequence[str] = ()
    states: Sequence[Any] = ("yes", "no")

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name:
            raise ValueError(f"A node's name must be text; got {self.name!r}.")
        if isinstance(self.parents, set):
            raise ValueError(f"The parents of {self.name!r} need an order: use a list.")
        object.__setattr__(self, "parents", as_names(self.parents))
        object.__setattr__(self, "states", as_states(self.name, self.states))
        if len(set(self.parents)) < len(self.parents):
            raise ValueError(
                f"{self.name!r} has a parent twice: {listed(self.parents)}."
            )


@dataclass(frozen=True)
class Family:
    """The layout of a node's table: its own states, and those of each parent."""

    name: str
    states: States
    parents: dict[str, States]

    def __post_init__(self) -> None:
        if math.prod(self.shape) > MAX_TABLE_CELLS:
            raise ValueError(
                f"With its {len(self.parents)} parents, the table of {self.name!r} "
                f"would pass the limit of {MAX_TABLE_CELLS:,} numbers. Give it fewer "
                "parents, or gather them through intermediate nodes."
            )

    @property
    def shape(self) -> tuple[int, ...]:
        return (*map(len, self.parents.values()), len(self.states))

    def tabulate(self, table: Any) -> Floats:
        """Any form of ``Node.table`` as a read-only array whose rows sum to 1."""
        if callable(table):
            array = self._from_function(table)
        elif not self.parents:
            is_one_row = isinstance(table, pd.DataFrame) and len(table) == 1
            array = self.row(table.iloc[0] if is_one_row else table)
        elif isinstance(table, Mapping):
            array = self._from_rows(table)
        else:
            axes = {**self.parents, self.name: self.states}
            array = self._numbers(in_order_of_states(table, axes))
            if array.shape != self.shape:
                raise ValueError(
                    f"The table of {self.name!r} must be a dict from its parents' "
                    f"states to rows, or have shape {self.shape}; got {array.shape}."
                )
        wrong = np.argwhere(~_is_distribution(array))
        if len(wrong):
            self.require_distribution(array[tuple(wrong[0])], tuple(wrong[0]))
        totals = array.sum(axis=-1, keepdims=True)
        # Rows that are right to rounding stay as they are, so saving changes no digit.
        array = array / np.where(abs(totals - 1) > 1e-12, totals, 1)
        array.flags.writeable = False
        return array

    def locate(self, key: Any) -> tuple[int, ...]:
        """The position of the row for these states of the parents."""
        key = key if isinstance(key, tuple) else (key,)
        if len(key) != len(self.parents):
            raise ValueError(
                f"A row of {self.name!r} is labeled {listed(key)}, but needs one state "
                f"for each parent: {listed(self.parents)}."
            )
        try:
            pairs = zip(key, self.parents.items(), strict=True)
            return tuple(position_of(state, *parent) for state, parent in pairs)
        except ValueError as error:
            raise ValueError(f"In the table of {self.name!r}: {error}") from None

    def row(self, given: Any, where: tuple[int, ...] = ()) -> Floats:
        row = self._numbers(in_order_of_states(given, {self.name: self.states}))
        if row.ndim == 0 and len(self.states) == 2:
            # In binary, 1 - 0.9 is 0.09999999999999998, and a saved file would show it.
            return np.array([row, float(1 - Decimal(str(row)))])
        if row.shape != (len(self.states),):
            raise ValueError(
                f"{self.label(where)} needs one probability for each of its states, "
                f"{listed(self.states)}; got {given!r}."
            )
        return row

    def require_distribution(self, row: Floats, where: tuple[int, ...]) -> None:
        if not _is_distribution(row):
            shown = row.tolist()
            raise ValueError(
                f"The probabilities of {self.label(where)} must lie between 0 and 1 "
                f"and sum to 1; got {listed(shown)}, with sum {sum(shown):g}."
            )

    def require_rows(self, filled: Any) -> None:
        if not filled.all():
            where = tuple(np.argwhere(~filled)[0])
            raise ValueError(f"There are no probabilities for {self.label(where)}.")

    def label(self, where: tuple[int, ...]) -> str:
        pairs = zip(self.parents.items(), where, strict=True)
        given = {parent: states[i] for (parent, states), i in pairs}
        return repr(self.name) + (f" given {described(given)}" if given else "")

    def _from_function(self, function: Callable[..., Any]) -> Floats:
        keys = itertools.product(*self.parents.values())
        pairs = zip(keys, np.ndindex(self.shape[:-1]), strict=True)
        order = _order_of_arguments(function, list(self.parents))
        rows = [self.row(function(*(key[i] for i in order)), at) for key, at in pairs]
        return np.reshape(rows, self.shape)

    def _from_rows(self, rows: Mapping[Any, Any]) -> Floats:
        array, filled = np.zeros(self.shape), np.zeros(self.shape[:-1], dtype=bool)
        for key, row in rows.items():
            where = self.locate(key)
            array[where], filled[where] = self.row(row, where), True
        self.require_rows(filled)
        return array

    def _numbers(self, given: Any) -> Floats:
        try:
            return np.array(given, dtype=float)
        except (TypeError, ValueError):
            raise ValueError(
                f"The probabilities of {self.name!r} must be numbers; got {given!r}. "
                "Name its parents with parents=, and its states with states=."
            ) from None


def _order_of_arguments(function: Callable[..., Any], parents: list[str]) -> list[int]:
    """Which parent each parameter stands for: its namesake, if all have one."""
    names = [parent.casefold().replace(" ", "_") for parent in parents]
    try:
        parameters = [p.casefold() for p in inspect.signature(function).parameters]
    except ValueError:  # Some built-in functions, such as max, have no signature.
        parameters = []
    parameters = parameters[: len(names)]
    if sorted(parameters) == sorted(set(names)) == sorted(names):
        return [names.index(parameter) for parameter in parameters]
    return list(range(len(names)))


def _is_distribution(rows: Floats) -> Any:
    in_range = ((rows >= 0) & (rows <= 1 + TOLERANCE)).all(axis=-1)
    return in_range & (abs(rows.clip(0, 2).sum(axis=-1) - 1) <= TOLERANCE)
