"""The controls of an explorer. Each is a finite list of values, so all can be drawn."""

from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np


class Control:
    """Values for one argument of ``draw``, the text of each, and where to open."""

    def __init__(
        self,
        values: Iterable[Any],
        *,
        start: Any = None,
        still: Any = None,
        label: str | None = None,
    ) -> None:
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"A control needs a list of values; got {values!r}.")
        if isinstance(values, Mapping):
            self._values = list(values.values())
            self._texts = _texts(list(values))
        else:
            self._values = [
                v.item() if isinstance(v, np.generic) else v for v in values
            ]
            self._texts = _texts(self._values)
        if not self._values:
            raise ValueError("A control needs at least one value.")
        self._label = label
        self._start = 0 if start is None else self._position_of("start", start)
        self._still = (
            self._start if still is None else self._position_of("still", still)
        )

    def _position_of(self, argument: str, wanted: Any) -> int:
        # Going by the text lets 0.3 find 0.1 + 0.2, and a dict's key find its value.
        for digits in range(17, 3, -1):
            if _text(wanted, digits) in self._texts:
                return self._texts.index(_text(wanted, digits))
        for position, value in enumerate(self._values):
            if value is wanted or np.array_equal(value, wanted):
                return position
        among = ", ".join(self._texts)
        raise ValueError(f"{argument}={wanted!r} is not among {among}.")


class Slider(Control):
    """A slider over ``values``, which opens on ``start`` (by default the first).

    Paper and slides show the value ``still`` (by default the same as ``start``).
    ``label`` replaces the argument's name. A dict maps the text shown to the value.
    ``start`` and ``still`` may also be given as that text, such as ``"None"``.

    >>> Slider([1, 3, 9, 27], start=9, label="neighbors")  # doctest: +ELLIPSIS
    <...Slider object at ...>
    """


class Choice(Control):
    """A row of buttons, one for each of ``values``; otherwise like a ``Slider``.

    >>> Choice({"Manhattan": 1, "Euclidean": 2}, start=2)  # doctest: +ELLIPSIS
    <...Choice object at ...>
    """


class Steps(Control):
    """A slider with back, play and forward buttons, for replaying an algorithm.

    A count n in place of ``values`` stands for 0, 1, ..., n - 1. Arrays and records,
    such as those of ``model.fit_steps(X, y)``, are known by their number, from 0.

    >>> Steps(8, still=7, label="split")  # doctest: +ELLIPSIS
    <...Steps object at ...>
    """

    def __init__(
        self,
        values: int | Iterable[Any],
        *,
        start: Any = None,
        still: Any = None,
        label: str | None = None,
    ) -> None:
        values = range(values) if isinstance(values, int | Integral) else values
        if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
            listed = list(values)
            values = dict(enumerate(listed)) if any(map(_is_record, listed)) else listed
        super().__init__(values, start=start, still=still, label=label)


def _is_record(value: object) -> bool:
    has_fields = is_dataclass(value) or hasattr(value, "_fields")
    return isinstance(value, np.ndarray) or (has_fields and not hasattr(value, "fit"))


#: How long a playing step control rests on each frame.
MILLISECONDS_PER_STEP = 900


def as_control(values: Control | Iterable[Any]) -> Control:
    """Numbers get a slider, and anything else a row of buttons."""
    if isinstance(values, Control):
        return values
    if isinstance(values, Mapping):
        return Choice(values)
    listed = Control(values)._values
    numeric = all(isinstance(v, Real) and not isinstance(v, bool) for v in listed)
    return Slider(listed) if numeric else Choice(listed)


def label_of(name: str, control: Control) -> str:
    return control._label or name.replace("_", " ")


def _texts(values: list[Any]) -> list[str]:
    """Numbers get four digits, or as many more as it takes to tell them apart."""
    if len(values) > 2 and all(isinstance(value, float) for value in values):
        steps = np.diff(values)
        if np.allclose(steps, steps[0], atol=0):  # arange may miss 0 by a rounding.
            values = [v if abs(v) > 1e-9 * abs(steps[0]) else 0.0 for v in values]
    n_distinct = len({_text(value, 12) for value in values})
    wordings = ([_text(value, digits) for value in values] for digits in range(4, 13))
    return next(texts for texts in wordings if len(set(texts)) >= n_distinct)


def _text(value: Any, digits: int) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        if 1000 <= abs(value) < 1e6:  # Keep every digit before the point.
            digits = max(digits, len(str(round(abs(value)))))
        return f"{value:.{digits}g}"
    return str(value)
