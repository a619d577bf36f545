"""Learning rates that fall as the step number t rises. Each is ``initial`` at t = 1."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlsteps.constraints import Constrained, Constraints, Integer, Number

_POSITIVE, _STEPS = Number(above=0), Integer(at_least=1)


@dataclass(frozen=True)
class StepDecay(Constrained):
    """Multiply the rate by ``factor`` after each run of ``every`` steps.

    >>> [StepDecay(1.0, every=2)(t) for t in range(1, 6)]
    [1.0, 1.0, 0.5, 0.5, 0.25]
    """

    initial: float
    every: int
    factor: float = 0.5
    constraints: ClassVar[Constraints] = {
        "initial": _POSITIVE,
        "every": _STEPS,
        "factor": Number(above=0, at_most=1),
    }

    def __call__(self, t: int) -> float:
        return self.initial * self.factor ** (_steps_before(t) // self.every)


@dataclass(frozen=True)
class ExponentialDecay(Constrained):
    """Halve the rate, smoothly, over each ``half_life`` steps.

    >>> ExponentialDecay(1.0, half_life=10)(21)
    0.25
    """

    initial: float
    half_life: float
    constraints: ClassVar[Constraints] = {"initial": _POSITIVE, "half_life": _POSITIVE}

    def __call__(self, t: int) -> float:
        rate: float = self.initial * 0.5 ** (_steps_before(t) / self.half_life)
        return rate


@dataclass(frozen=True)
class InverseTimeDecay(Constrained):
    """A half after ``half_life`` steps, a third after twice as many, and so on.

    The rates add up to infinity, so the descent can still travel any distance.

    >>> InverseTimeDecay(1.0, half_life=10)(31)
    0.25
    """

    initial: float
    half_life: float
    constraints: ClassVar[Constraints] = {"initial": _POSITIVE, "half_life": _POSITIVE}

    def __call__(self, t: int) -> float:
        return self.initial / (1 + _steps_before(t) / self.half_life)


@dataclass(frozen=True)
class CosineDecay(Constrained):
    """Follow half a cosine wave down to zero in ``steps`` steps, and stay there.

    >>> [CosineDecay(1.0, steps=10)(t) for t in (1, 6, 11, 99)]
    [1.0, 0.5, 0.0, 0.0]
    """

    initial: float
    steps: int
    constraints: ClassVar[Constraints] = {"initial": _POSITIVE, "steps": _STEPS}

    def __call__(self, t: int) -> float:
        done = np.minimum(_steps_before(t) / self.steps, 1)
        rate = self.initial * (1 + np.cos(np.pi * done)) / 2
        return rate if np.ndim(t) else float(rate)


def _steps_before(t: int) -> int:
    if np.min(t) < 1:
        raise ValueError(f"Steps are counted from 1; got t={np.min(t)}.")
    return t - 1
