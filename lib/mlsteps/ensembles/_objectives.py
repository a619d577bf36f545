"""What boosting needs of a loss: its negative gradient, a start, and a leaf's value.

Scores have shape (rows, trees in a round), and ``y`` holds numbers or class codes.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
import scipy
from scipy.special import expit, softmax

from mlsteps import losses
from mlsteps.arrays import Floats, Labels


class Leaf(NamedTuple):
    """The training rows in one leaf. Each array has an entry for each."""

    y: Labels
    scores: Floats
    residuals: Floats  # the negative gradient
    weights: Floats

    def mean(self, values: Floats) -> float:
        return float(self.weights @ values / self.weights.sum())


class Objective(ABC):
    loss: losses.Loss
    #: scikit-learn reports twice some losses: the MSE, and the binomial deviance.
    reported: ClassVar[float] = 1.0

    def for_round(self, y: Labels, scores: Floats, weights: Floats) -> "Objective":
        """The objective for a round that begins with these scores."""
        return self

    def costs(self, y: Labels, scores: Floats) -> Floats:
        return self.loss(y, scores[:, 0])

    def negative_gradient(self, y: Labels, scores: Floats) -> Floats:
        return -self.loss.gradient(y, scores[:, 0])[:, None]

    def mean_loss(self, y: Labels, scores: Floats, weights: Floats) -> float:
        return self.reported * float(weights / weights.sum() @ self.costs(y, scores))

    @abstractmethod
    def start(self, y: Labels, weights: Floats) -> Floats:
        """The constant scores to begin with."""

    @abstractmethod
    def leaf_value(self, leaf: Leaf) -> float:
        """The γ that makes Σ ℓ(y, s + γ) least over a leaf, or a step toward it."""


class SquaredError(Objective):
    """ℓ = (y − s)² / 2, so r = y − s. A leaf takes the mean."""

    loss = losses.SquaredError()
    reported = 2.0

    def start(self, y: Labels, weights: Floats) -> Floats:
        return np.array([np.average(y, weights=weights)])

    def leaf_value(self, leaf: Leaf) -> float:
        return leaf.mean(leaf.residuals)


class AbsoluteError(Objective):
    """ℓ = |y − s|, so r is the sign of y − s. A leaf takes the median of y − s."""

    loss: losses.Loss = losses.AbsoluteError()

    def start(self, y: Labels, weights: Floats) -> Floats:
        # The median. Of the two middle values, the upper is the lower one of −y.
        lower, upper = quantile(y, weights, 0.5), -quantile(-y, weights, 0.5)
        return np.array([(lower + upper) / 2])

    def leaf_value(self, leaf: Leaf) -> float:
        return quantile(leaf.y - leaf.scores, leaf.weights, 0.5)


class Huber(AbsoluteError):
    """In each round, delta is set so that a share ``alpha`` of errors lie within it."""

    def __init__(self, alpha: float, delta: float = 1.0) -> None:
        self.alpha, self.loss = alpha, losses.Huber(delta)

    def for_round(self, y: Labels, scores: Floats, weights: Floats) -> Objective:
        delta = quantile(np.abs(y - scores[:, 0]), weights, self.alpha)
        return Huber(self.alpha, delta)

    def leaf_value(self, leaf: Leaf) -> float:
        """The median, plus the mean clipped residual from it (Friedman, 2001)."""
        median = super().leaf_value(leaf)
        # The gradient is minus the residual, clipped to ±δ.
        return median - leaf.mean(self.loss.gradient(leaf.y, leaf.scores + median))


@dataclass
class LineSearch(Objective):
    """Any convex loss that is least where the score equals the target."""

    loss: losses.Loss

    def start(self, y: Labels, weights: Floats) -> Floats:
        zeros = np.zeros(len(y))
        return np.array([self.leaf_value(Leaf(y, zeros, zeros, weights))])

    def leaf_value(self, leaf: Leaf) -> float:
        errors = leaf.y - leaf.scores
        low, span = errors.min(), np.ptp(errors)
        # Searching from 0 to 1 makes the precision independent of the target's unit.
        best = scipy.optimize.minimize_scalar(
            lambda t: leaf.mean(self.loss(leaf.y, leaf.scores + (low + t * span))),
            bounds=(0, 1),
            options={"xatol": 1e-10},
        )
        return float(low + best.x * span)


class Probabilistic(Objective):
    """A loss for classes. Its leaves take one step of Newton's method."""

    def leaf_value(self, leaf: Leaf) -> float:
        """γ = Σ r / Σ curvature: for the log loss, Σ (y − p) / Σ p(1 − p)."""
        # Means stand in for the two sums, since their divisors cancel.
        curvature = leaf.mean(self.curvature(np.abs(leaf.residuals)))
        # Where every probability has reached 0 or 1, there is no parabola to follow.
        return leaf.mean(leaf.residuals) / curvature if curvature > 1e-150 else 0.0

    def curvature(self, abs_r: Floats) -> Floats:
        """The second derivative, p(1 − p), from |r|, which is p or 1 − p."""
        return abs_r * (1 - abs_r)

    @abstractmethod
    def probabilities(self, scores: Floats) -> Floats: ...


class Logistic(Probabilistic):
    """One score, the log odds of the second class."""

    loss: losses.Loss = losses.Logistic()
    reported = 2.0

    def costs(self, y: Labels, scores: Floats) -> Floats:
        return super().costs(2 * y - 1, scores)

    def negative_gradient(self, y: Labels, scores: Floats) -> Floats:
        # r = y − p. It is computed as σ(−s) for y = 1 and −σ(s) for y = 0, so that no
        # digit is lost in subtracting. The loss takes labels of ±1.
        return super().negative_gradient(2 * y - 1, scores)

    def start(self, y: Labels, weights: Floats) -> Floats:
        return np.diff(_log_shares(y, weights, 2))  # log p − log(1 − p), the log odds

    def probabilities(self, scores: Floats) -> Floats:
        return expit(np.hstack([-scores, scores]))  # expit is the sigmoid.


class Exponential(Logistic):
    """AdaBoost's loss, ℓ = exp(−ys) for y = ±1, so r = y exp(−ys).

    Its best score is half the log odds.
    """

    loss = losses.Exponential()
    reported = 1.0

    def start(self, y: Labels, weights: Floats) -> Floats:
        return super().start(y, weights) / 2

    def curvature(self, abs_r: Floats) -> Floats:
        return abs_r

    def probabilities(self, scores: Floats) -> Floats:
        return super().probabilities(2 * scores)


@dataclass
class Softmax(Probabilistic):
    """A score, and in each round a tree, for every class."""

    n_classes: int
    loss = losses.SoftmaxCrossEntropy()

    def costs(self, y: Labels, scores: Floats) -> Floats:
        return self.loss(y, scores)

    def negative_gradient(self, y: Labels, scores: Floats) -> Floats:
        return -self.loss.gradient(y, scores)  # For class c, r = 1[y = c] − p_c.

    def start(self, y: Labels, weights: Floats) -> Floats:
        logs = _log_shares(y, weights, self.n_classes)
        return logs - float(logs.mean())

    def leaf_value(self, leaf: Leaf) -> float:
        # Each class steps as if the others stood still, so together they overshoot.
        return super().leaf_value(leaf) * (self.n_classes - 1) / self.n_classes

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(scores, axis=1)


def quantile(values: Floats, weights: Floats, share: float) -> float:
    """The lowest value that has ``share`` of the weight at or below it."""
    order = values.argsort()
    below = weights[order].cumsum()
    # A share that is met exactly must not be missed through rounding.
    return float(values[order[below.searchsorted(share * below[-1] * (1 - 1e-12))]])


def _log_shares(codes: Labels, weights: Floats, n_classes: int) -> Floats:
    shares = np.bincount(codes, weights, n_classes) / weights.sum()
    return np.asarray(np.log(np.maximum(shares, np.finfo(float).eps)))
