"""The loop that every optimizer runs in."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats
from mlsteps.constraints import Implements, Integer, constrained

Gradient = Callable[[Floats], Floats]


@runtime_checkable
class Optimizer(Protocol):
    """Any object with this one method is an optimizer.

    >>> class SignDescent:
    ...     def step(self, gradient, w, state, t):
    ...         return w - 0.5 * np.sign(gradient(w)), state
    >>> list(descend(lambda w: 2 * w, [3.0], SignDescent(), steps=2))
    [array([2.5]), array([2.])]
    """

    def step(
        self, gradient: Gradient, w: Floats, state: Any, t: int
    ) -> tuple[Floats, Any]:
        """Make step number ``t`` from ``w``, and return the new point and state.

        ``state`` is None at step 1, and after that whatever the last step returned.
        ``gradient`` is a function, so that a rule may choose where to measure.
        """
        ...


OPTIMIZER = Implements(Optimizer, "an object with a step method, such as Adam(0.01)")


@constrained(optimizer=OPTIMIZER, steps=Integer(at_least=0) | None)
def descend(
    gradient: Callable[[Floats], ArrayLike],
    start: ArrayLike,
    optimizer: Optimizer,
    *,
    steps: int | None = None,
) -> Iterator[Floats]:
    """Yield the point after each update: ``steps`` of them, or for as long as asked.

    A run that leaves the finite numbers raises ``FloatingPointError``.

    >>> from mlsteps.optimizers import GradientDescent
    >>> path = descend(lambda w: 2 * w, [8.0], GradientDescent(0.25), steps=3)
    >>> np.array(list(path)).ravel()
    array([4., 2., 1.])
    """

    def checked_gradient(point: Floats) -> Floats:
        g = np.asarray(gradient(point), dtype=np.float64)
        if g.shape != point.shape:
            raise ValueError(
                f"The gradient has shape {g.shape}, but the point has shape "
                f"{point.shape}."
            )
        if t == 1 and not np.isfinite(g).all():
            raise FloatingPointError(
                "The gradient at the start is infinite or NaN. Look for missing values "
                "in the data, inputs that need scaling, or a logarithm of zero."
            )
        return g

    w, state = np.array(start, dtype=np.float64), None
    for t in count(1) if steps is None else range(1, steps + 1):
        # One clear error stands in for NumPy's warnings of overflow.
        with np.errstate(over="ignore", invalid="ignore"):
            w, state = optimizer.step(checked_gradient, w, state, t)
        if not np.isfinite(w).all():
            raise FloatingPointError(
                f"The descent diverged at step {t}: a value became infinite or NaN. "
                "The learning rate is probably too large, or the inputs need scaling."
            )
        yield w.copy()
