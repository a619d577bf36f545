"""Six update rules. In each, g is the gradient and the running sums start at zero."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlsteps.arrays import Floats
from mlsteps.constraints import Constrained, Constraints, Implements, Number
from mlsteps.optimizers._descend import Gradient

_Rate = float | Callable[[int], float]
_RATE = Number(above=0) | Implements(Callable, "a function of the step number")
_DECAY, _POSITIVE = Number(at_least=0, below=1), Number(above=0)


@dataclass(frozen=True)
class _Rule(Constrained):
    learning_rate: _Rate = 0.01
    constraints: ClassVar[Constraints] = {"learning_rate": _RATE}

    def _rate(self, t: int) -> float:
        rate = self.learning_rate
        return rate(t) if callable(rate) else rate


@dataclass(frozen=True)
class GradientDescent(_Rule):
    r""":math:`w \leftarrow w - \alpha g`, where :math:`\alpha` is the learning rate.

    >>> GradientDescent(0.1).step(lambda w: 2 * w, np.array([1.0]), None, 1)
    (array([0.8]), None)
    """

    def step(
        self, gradient: Gradient, w: Floats, state: None, t: int
    ) -> tuple[Floats, None]:
        return w - self._rate(t) * gradient(w), None


@dataclass(frozen=True)
class Momentum(_Rule):
    r""":math:`v \leftarrow \mu v - \alpha g` and :math:`w \leftarrow w + v`.

    This is Polyak's heavy ball, with ``momentum`` for :math:`\mu`. The state is v.

    >>> Momentum(1.0, momentum=0.5).step(np.ones_like, np.zeros(1), np.array([4.0]), 2)
    (array([1.]), array([1.]))
    """

    momentum: float = 0.9
    constraints: ClassVar[Constraints] = {"learning_rate": _RATE, "momentum": _DECAY}

    def step(
        self, gradient: Gradient, w: Floats, state: Floats | None, t: int
    ) -> tuple[Floats, Floats]:
        v = _or_zeros(state, w)
        v = self.momentum * v - self._rate(t) * gradient(w)
        return w + v, v


@dataclass(frozen=True)
class Nesterov(_Rule):
    r"""Momentum that measures the gradient where it is headed, at :math:`w + \mu v`.

    >>> Nesterov(0.5, momentum=0.5).step(lambda w: w, np.zeros(1), np.array([4.0]), 2)
    (array([1.]), array([1.]))
    """

    momentum: float = 0.9
    constraints: ClassVar[Constraints] = {"learning_rate": _RATE, "momentum": _DECAY}

    def step(
        self, gradient: Gradient, w: Floats, state: Floats | None, t: int
    ) -> tuple[Floats, Floats]:
        coast = self.momentum * _or_zeros(state, w)
        v = coast - self._rate(t) * gradient(w + coast)
        return w + v, v


@dataclass(frozen=True)
class Adagrad(_Rule):
    r"""A step of :math:`\alpha g / (\sqrt s + \epsilon)` downhill.

    From Duchi, Hazan and Singer (2011). The state s is the sum of :math:`g^2` so far.

    >>> Adagrad(1.0).step(lambda w: w, np.array([4.0]), np.array([9.0]), 2)
    (array([3.2]), array([25.]))
    """

    epsilon: float = 1e-8
    constraints: ClassVar[Constraints] = {"learning_rate": _RATE, "epsilon": _POSITIVE}

    def step(
        self, gradient: Gradient, w: Floats, state: Floats | None, t: int
    ) -> tuple[Floats, Floats]:
        g = gradient(w)
        s = _or_zeros(state, w) + g**2
        return w - self._rate(t) * g / (np.sqrt(s) + self.epsilon), s


@dataclass(frozen=True)
class RMSprop(_Rule):
    r"""Adagrad that forgets: :math:`s \leftarrow \rho s + (1 - \rho) g^2`.

    From Tieleman and Hinton (2012). The state is s.

    >>> RMSprop(1.0, rho=0.75).step(lambda w: w, np.array([4.0]), None, 1)[1]
    array([4.])
    """

    learning_rate: _Rate = 0.001
    rho: float = 0.9
    epsilon: float = 1e-8
    constraints: ClassVar[Constraints] = {
        "learning_rate": _RATE,
        "rho": _DECAY,
        "epsilon": _POSITIVE,
    }

    def step(
        self, gradient: Gradient, w: Floats, state: Floats | None, t: int
    ) -> tuple[Floats, Floats]:
        g = gradient(w)
        s = self.rho * _or_zeros(state, w) + (1 - self.rho) * g**2
        return w - self._rate(t) * g / (np.sqrt(s) + self.epsilon), s


@dataclass(frozen=True)
class Adam(_Rule):
    r"""A step of :math:`\alpha \hat m / (\sqrt{\hat s} + \epsilon)` downhill.

    From Kingma and Ba (2015). The state (m, s) holds running averages of :math:`g` and
    :math:`g^2`, and the hats undo their bias toward the zeros that they started from.

    >>> from mlsteps.optimizers import descend
    >>> np.round(list(descend(np.ones_like, 0.0, Adam(0.1), steps=3)), 6)
    array([-0.1, -0.2, -0.3])
    """

    learning_rate: _Rate = 0.001
    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-8
    constraints: ClassVar[Constraints] = {
        "learning_rate": _RATE,
        "beta_1": _DECAY,
        "beta_2": _DECAY,
        "epsilon": _POSITIVE,
    }

    def step(
        self, gradient: Gradient, w: Floats, state: tuple[Floats, Floats] | None, t: int
    ) -> tuple[Floats, tuple[Floats, Floats]]:
        Number(at_least=1).check("The step number t", t)
        g = gradient(w)
        m, s = state or (np.zeros_like(w), np.zeros_like(w))
        m = self.beta_1 * m + (1 - self.beta_1) * g
        s = self.beta_2 * s + (1 - self.beta_2) * g**2
        m_hat = m * (1 / (1 - self.beta_1**t))  # multiplying is quicker than dividing
        s_hat = s * (1 / (1 - self.beta_2**t))
        return w - self._rate(t) * m_hat / (np.sqrt(s_hat) + self.epsilon), (m, s)


def _or_zeros(state: Floats | None, w: Floats) -> Floats:
    return np.zeros_like(w) if state is None else state
