"""Test a gradient against the definition of a derivative."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats
from mlsteps.constraints import Number, constrained


@constrained(step=Number(above=0))
def numerical_gradient(
    f: Callable[[Floats], float], w: ArrayLike, *, step: float = 1e-6
) -> Floats:
    r"""Estimate each slope of ``f`` at ``w`` as :math:`(f(w + h) - f(w - h)) / 2h`.

    The result has the shape of ``w``, and costs two calls of ``f`` for each element.

    >>> numerical_gradient(lambda w: w[0] * w[1], [3, 4]).round(6)
    array([4., 3.])
    """
    point = np.asarray(w, dtype=np.float64)
    gradient = np.empty_like(point)
    for index in np.ndindex(point.shape):
        nudge = np.zeros_like(point)
        nudge[index] = step
        rise = f(point + nudge) - f(point - nudge)
        if np.ndim(rise):
            raise ValueError(
                f"f must return one number, but returns the shape {np.shape(rise)}. "
                "Take the sum or the mean."
            )
        gradient[index] = rise / (2 * step)
    return gradient


def check_gradient(
    f: Callable[[Floats], float],
    gradient: Callable[[Floats], ArrayLike],
    w: ArrayLike,
    *,
    step: float = 1e-6,
) -> float:
    r"""How far ``gradient(w)`` is from the numerical one, on a scale from 0 to 1.

    The measure is :math:`\|a - b\| / (\|a\| + \|b\|)`. Below about 1e-6 the gradient is
    right, and above 1e-3 it is wrong, or ``w`` sits on a corner or at a minimum. A
    large slope could hide a small one's error. So a slope that is off by far more than
    rounding explains is also measured alone, and the worst result counts.

    >>> check_gradient(lambda w: w @ w, lambda w: 2 * w, [3, 4]) < 1e-8
    True
    """
    point = np.asarray(w, dtype=np.float64)
    claimed = np.asarray(gradient(point.copy()), dtype=np.float64)
    measured = numerical_gradient(f, w, step=step)
    if claimed.shape != measured.shape:
        raise ValueError(
            f"The gradient has shape {claimed.shape}, but w has shape {measured.shape}."
        )
    if not np.isfinite([claimed, measured]).all():
        return 1.0  # NaN would pass for small in a test such as `> 1e-3`.
    scale = float(np.linalg.norm(claimed) + np.linalg.norm(measured))
    overall = float(np.linalg.norm(claimed - measured)) / (scale or 1.0)

    # The estimate is uncertain by the rounding of f, and by what another step changes.
    coarser = numerical_gradient(f, w, step=2 * step)
    truncation = np.abs(measured - coarser).max(initial=0)
    noise = truncation + np.spacing(abs(f(point.copy()))) / step
    errors = np.abs(claimed - measured)
    wrong = errors > 100 * noise
    alone = errors[wrong] / (np.abs(claimed) + np.abs(measured))[wrong]
    return float(alone.max(initial=overall))
