"""Look up variables and states, and say what was probably meant."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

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
    if str(state) in texts:
        return texts.index(str(state))
    raise ValueError(f"{name!r} has no state {state!r}. It has {listed(states)}.")


def in_order_of_states(values: Any, states: Mapping[str, States]) -> Any:
    """Arrange a Series or DataFrame by its labels. It has an axis for each variable."""
    if not isinstance(values, pd.Series | pd.DataFrame) or values.ndim != len(states):
        return values
    table: Any = values
    if [axis.name for axis in table.axes] == list(states)[::-1]:
        table = table.T
    for number, (name, own) in enumerate(states.items()):
        labels = table.axes[number]
        if isinstance(labels, pd.RangeIndex) and labels.name is None:
            continue  # pandas numbers an axis that was given no labels.
        places = [position_of(label, name, own) for label in labels]
        if sorted(places) != list(range(len(own))):
            raise ValueError(
                f"The labels {listed(labels)} must name each state of {name!r} once: "
                f"{listed(own)}."
            )
        table = table.take(np.argsort(places), axis=number)
    return table


def listed(items: Iterable[object]) -> str:
    return _first_few([repr(item) for item in items])


def described(states: Evidence) -> str:
    return _first_few([f"{name} = {state}" for name, state in states.items()])


def _first_few(words: list[str], most: int = 12) -> str:
    rest = f" and {len(words) - most} more" if len(words) > most else ""
    return (", ".join(words[:most]) or "none") + rest
