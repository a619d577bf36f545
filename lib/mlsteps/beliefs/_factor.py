"""A table of numbers over some variables, and the three things inference does to it."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats
from mlsteps.beliefs._names import (
    Evidence,
    States,
    as_states,
    in_order_of_states,
    listed,
    position_of,
    require_known,
)

#: The most numbers that the factors of one query may hold between them: 400 MB.
MAX_CELLS = 50_000_000


class Factor:
    """A number, at least 0, for each combination of the states of some variables.

    ``states`` maps each variable to its states, and ``values`` has one axis for each
    variable, in that order. The numbers are kept as ``log_values``, so that a product
    of thousands of factors cannot underflow.

    >>> rain = Factor({"rain": ["yes", "no"]}, [0.2, 0.8])
    >>> both = {"rain": ["yes", "no"], "grass": ["wet", "dry"]}
    >>> joint = rain * Factor(both, [[0.9, 0.1], [0.1, 0.9]])
    >>> joint.sum_out("rain").values
    array([0.26, 0.74])
    >>> joint.restrict({"grass": "wet"}).normalize().values.round(3)
    array([0.692, 0.308])
    """

    states: dict[str, States]
    log_values: Floats

    def __init__(self, states: Mapping[str, Iterable[Any]], values: ArrayLike) -> None:
        self.states = {name: as_states(name, each) for name, each in states.items()}
        numbers = np.asarray(in_order_of_states(values, self.states), dtype=float)
        shape = tuple(map(len, self.states.values()))
        if numbers.shape != shape:
            raise ValueError(
                f"A factor over {listed(states)} needs values of shape {shape}; got "
                f"{numbers.shape}."
            )
        if not (np.isfinite(numbers) & (numbers >= 0)).all():
            raise ValueError("A factor's values must be finite and at least 0.")
        with np.errstate(divide="ignore"):
            self.log_values = np.log(numbers)

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of the axes."""
        return tuple(self.states)

    @property
    def values(self) -> Floats:
        """The numbers themselves."""
        return np.exp(self.log_values)

    @property
    def size(self) -> int:
        """How many numbers there are."""
        return self.log_values.size

    def restrict(self, evidence: Evidence) -> "Factor":
        """Keep the entries that agree with ``evidence``, and drop those variables."""
        kept = {v: states for v, states in self.states.items() if v not in evidence}
        if len(kept) == len(self.states):
            return self
        where = [
            slice(None) if v in kept else position_of(evidence[v], v, states)
            for v, states in self.states.items()
        ]
        return _from_logs(kept, self.log_values[tuple(where)])

    def __mul__(self, other: "Factor") -> "Factor":
        """Multiply the entries that agree on the variables the two factors share."""
        if not isinstance(other, Factor):
            return NotImplemented
        states = self.states | other.states
        for name, own in self.states.items():
            if own != states[name]:
                raise ValueError(
                    f"{name!r} has the states {listed(own)} in one factor, and "
                    f"{listed(states[name])} in the other."
                )
        if math.prod(map(len, states.values())) > MAX_CELLS:
            raise ValueError(
                f"A factor over {listed(states)} would pass the limit of "
                f"{MAX_CELLS:,} numbers."
            )
        return product([self, other])

    def sum_out(self, name: str) -> "Factor":
        """Add up the entries that differ only in ``name``, which disappears."""
        require_known(name, self.states, " in this factor")
        logs = np.logaddexp.reduce(self.log_values, axis=self.variables.index(name))
        return _from_logs({v: s for v, s in self.states.items() if v != name}, logs)

    def normalize(self) -> "Factor":
        """Divide by the total, so that the entries sum to 1."""
        largest = self.log_values.max()
        if largest == -np.inf:
            raise ValueError("A factor that is 0 everywhere cannot be normalized.")
        logs = self.log_values - largest
        return _from_logs(self.states, logs - np.log(np.exp(logs).sum()))

    def to_series(self) -> "pd.Series[float]":
        """One row for each combination of states."""
        return pd.Series(self.values.ravel(), index_of(self.states))

    def __repr__(self) -> str:
        return f"Factor({', '.join(self.states)})"


def _from_logs(states: dict[str, States], log_values: Floats) -> Factor:
    """Skip the checks, which would cost more than the arithmetic on a small factor."""
    factor = Factor.__new__(Factor)
    factor.states, factor.log_values = states, log_values
    return factor


def product(factors: Iterable[Factor]) -> Factor:
    """Multiply the factors, by adding their logs."""
    states: dict[str, States] = {}
    logs = np.zeros(())
    for factor in factors:
        states |= factor.states
        new_axes = (1,) * (len(states) - logs.ndim)
        logs = logs.reshape(logs.shape + new_axes) + _aligned(factor, states)
    return _from_logs(states, logs)


def index_of(states: Mapping[str, States]) -> "pd.Index[Any]":
    if len(states) > 1:
        levels = [list(each) for each in states.values()]
        return pd.MultiIndex.from_product(levels, names=list(states))
    name, only = next(iter(states.items()), (None, ("",)))
    index: pd.Index[Any] = pd.Index(list(only), name=name)
    return index


def _aligned(factor: Factor, states: Mapping[str, States]) -> Floats:
    """The logs with an axis for each of ``states``, ready for NumPy to broadcast."""
    own = list(factor.states)
    axes = [own.index(name) for name in states if name in own]
    shape = [len(each) if name in own else 1 for name, each in states.items()]
    return factor.log_values.transpose(axes).reshape(shape)
