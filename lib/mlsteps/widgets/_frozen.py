"""Keep a drawing function's view of the notebook as it was when its cell ran."""

from collections.abc import Callable
from functools import cache, update_wrapper, wraps
from types import FunctionType
from typing import Any


def frozen(draw: Callable[..., object]) -> Callable[..., object]:
    """Later cells reuse names such as ``X``, and a slider is moved after they have run.

    The notebook's other functions are frozen too, since ``draw`` may call them: by
    name, out of a list or a dict, or as a control's value.
    """
    if not isinstance(draw, FunctionType):
        return draw
    names = dict(draw.__globals__)

    def is_own(value: object) -> bool:
        return isinstance(value, FunctionType) and value.__globals__ is draw.__globals__

    @cache  # One twin for each, so that `f is relu` stays true.
    def twin_of(function: FunctionType) -> Any:
        code, defaults = function.__code__, function.__defaults__
        twin = FunctionType(code, names, None, defaults, function.__closure__)
        twin.__kwdefaults__ = function.__kwdefaults__
        return update_wrapper(twin, function)

    def on_the_copy(value: Any) -> Any:
        if type(value) is dict and any(map(is_own, value.values())):
            return {key: twin_of(v) if is_own(v) else v for key, v in value.items()}
        if type(value) in (list, tuple) and any(map(is_own, value)):
            return type(value)(twin_of(v) if is_own(v) else v for v in value)
        return twin_of(value) if is_own(value) else value

    names |= {name: on_the_copy(value) for name, value in names.items()}
    frozen_draw = on_the_copy(draw)
    return wraps(draw)(lambda **values: frozen_draw(**on_the_copy(values)))
