"""Look up variables and states, and say what was probably meant."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mlsteps.arrays import Integers

States: TypeAlias = tuple[Any, ...]
#: The state that each observed variable was seen in.
Evidence: TypeAlias = Mapping[str, Any]


def as_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """A lone name stands for a list of one."""
    return (names,) if isinstance(names, str) else tuple(names)


def require_known(name: object, known: Collection[str], where: str = "") -> None:
    if not isinstance(name, str) or name not in known:
        close = get_close_matches(str(name), known, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"There are {listed(known)}."
        raise ValueError(f"There is no variable {name!r}{where}. {hint}")


def as_states(name: str, states: Iterable[Any]) -> States:
    found = () if isinstance(states, str | set) else tuple(states)
    if not found:
        raise ValueError(f"{name!r} needs a list of states; got {states!r}.")
    if min(len(set(found)), len(set(map(str, found)))) < len(found):
        raise ValueError(f"{name!r} has the same state twice: {listed(found)}.")
    return found


def position_of(state: object, name: str, states: States) -> int:
    """A state read from a file is text, so 1 also finds "1"."""
    if state in states:
        return states.index(state)
    texts = [str(each) for each in states]
    # A gap in a row of whole numbers turns the others into floats.
    for text in str(state), str(state).removesuffix(".0"):
        if text in texts:
            return texts.index(text)
    raise ValueError(f"{name!r} has no state {state!r}. It has {listed(states)}.")


def in_order_of_states(values: Any, states: Mapping[str, States]) -> Any:
    """Arrange a Series or DataFrame by its labels, with an axis for each variable."""
    if not isinstance(values, pd.Series | pd.DataFrame):
        return values
    levels = [
        (axis.get_level_values(k), number)
        for number, axis in enumerate(values.axes)
        for k in range(axis.nlevels)
    ]
    if len(levels) != len(states):
        return values
    # Labels that are not named for a variable stand for the remaining ones, in order.
    given: list[Any] = [labels.name for labels, _ in levels]
    named = [
        name if name in states and given.count(name) == 1 else None for name in given
    ]
    others = (name for name in states if name not in named)
    names = [name or next(others) for name in named]
    places = {}
    for name, (labels, number) in zip(names, levels, strict=True):
        if values.ndim == 1 and values.name in ("count", "proportion"):
            labels = labels.rename(name)  # value_counts never numbers its rows.
        places[name] = _positions(labels, name, states[name])
        if number < values.ndim - 1:  # A row's labels hold for all of its cells.
            places[name] = places[name][:, None]
    cells = tuple(places[name] for name in states)
    counts = np.zeros([len(own) for own in states.values()])
    np.add.at(counts, cells, 1)
    if (counts != 1).any():
        raise ValueError(
            f"The labels must name each state of {listed(states)} once, in every "
            "combination."
        )
    array = np.empty(counts.shape, dtype=object)
    array[cells] = values.to_numpy()
    return array


def _positions(labels: "pd.Index[Any]", name: str, states: States) -> Integers:
    # pandas numbers an axis that was given no labels, and sorting shuffles the numbers.
    numbers = np.arange(len(states))
    if labels.name is None and labels.dtype.kind == "i":
        texts, own = list(map(str, labels)), list(map(str, states))
        if set(texts) == set(own) == set(map(str, numbers)) and texts != own:
            raise ValueError(
                f"The labels {listed(labels)} may be row numbers, or states of "
                f"{name!r}. Give the probabilities as a list, in the states' order."
            )
        if np.array_equal(labels, numbers):
            return numbers
    return np.array([position_of(label, name, states) for label in labels], np.intp)


def listed(items: Iterable[object]) -> str:
    return _first_few([repr(item) for item in items])


def described(states: Evidence) -> str:
    return _first_few([f"{name} = {state}" for name, state in states.items()])


def _first_few(words: list[str], most: int = 12) -> str:
    rest = f" and {len(words) - most} more" if len(words) > most else ""
    return (", ".join(words[:most]) or "none") + rest
