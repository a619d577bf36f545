"""Keep a drawing function's view of the notebook as it was when its cell ran."""

from collections.abc import Callable
from functools import update_wrapper
from types import FunctionType


def frozen(draw: Callable[..., object]) -> Callable[..., object]:
    """Later cells reuse names such as ``X``, and a slider is moved after they have run.

    The notebook's other functions are frozen too, since ``draw`` may call them.
    """
    if not isinstance(draw, FunctionType):
        return draw
    names = dict(draw.__globals__)

    def on_the_copy(function: FunctionType) -> FunctionType:
        code, defaults = function.__code__, function.__defaults__
        twin = FunctionType(code, names, None, defaults, function.__closure__)
        twin.__kwdefaults__ = function.__kwdefaults__
        update_wrapper(twin, function)
        return twin

    for name, value in names.items():
        if isinstance(value, FunctionType) and value.__globals__ is draw.__globals__:
            names[name] = on_the_copy(value)
    return on_the_copy(draw)
