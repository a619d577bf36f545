"""Layers. Each forward rule returns its backward rule, which stands beside it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Protocol, runtime_checkable

import numpy as np
from scipy.special import expit, softmax

from mlsteps.activations import Activation
from mlsteps.arrays import Floats
from mlsteps.constraints import Choice, Constrained, Constraints, Integer, Number

Backward = Callable[[Floats], tuple[Floats, list[Floats]]]


@runtime_checkable
class Layer(Protocol):
    """Any object with these two methods is a layer.

    >>> class Shift:
    ...     def initialize(self, rng):
    ...         return [np.zeros(1)]
    ...
    ...     def forward(self, x, weights):
    ...         return x + weights[0], lambda grad: (grad, [grad.sum().reshape(1)])
    >>> from mlsteps.neural import Network
    >>> Network([Shift()]).predict(np.array([10.0]), [[1, 2]])
    array([[11., 12.]])
    """

    def initialize(self, rng: np.random.Generator) -> list[Floats]:
        """The layer's starting weights, as a list of arrays, which may be empty."""
        ...

    def forward(self, x: Floats, weights: list[Floats]) -> tuple[Floats, Backward]:
        """The output for a batch of rows, and a function for the way back.

        That function takes the gradient of the loss with respect to the output, and
        returns its gradients with respect to ``x`` and to each array of weights.
        """
        ...


@dataclass(frozen=True)
class Dense(Constrained):
    r""":math:`xW + b`, with :math:`W` of shape (``n_in``, ``n_out``).

    The biases start at zero, and the weights are normal with mean zero. ``init`` sets
    their spread: ``"he"`` for variance :math:`2 / n_{in}`, ``"xavier"`` for
    :math:`2 / (n_{in} + n_{out})`, or a number for the standard deviation itself.

    >>> W, b = Dense(2, 3).initialize(np.random.default_rng(0))
    >>> W.shape, b
    ((2, 3), array([0., 0., 0.]))
    """

    n_in: int
    n_out: int
    init: str | float = "xavier"
    constraints: ClassVar[Constraints] = {
        "n_in": Integer(at_least=1),
        "n_out": Integer(at_least=1),
        "init": Choice("he", "xavier") | Number(at_least=0),
    }

    def initialize(self, rng: np.random.Generator) -> list[Floats]:
        fan = self.n_in if self.init == "he" else self.n_in + self.n_out
        spread = np.sqrt(2 / fan) if isinstance(self.init, str) else self.init
        return [rng.normal(0, spread, (self.n_in, self.n_out)), np.zeros(self.n_out)]

    def forward(self, x: Floats, weights: list[Floats]) -> tuple[Floats, Backward]:
        W, b = weights
        if x.shape[1] != self.n_in:
            raise ValueError(f"{self} was given rows of {x.shape[1]} numbers.")

        def backward(grad: Floats) -> tuple[Floats, list[Floats]]:
            # From the gradient at the output, those of the input, of W and of b. The
            # next Elementwise layer on the way back multiplies the first by φ′.
            return grad @ W.T, [x.T @ grad, grad.sum(axis=0)]

        return x @ W + b, backward


@dataclass(frozen=True)
class Elementwise:
    """An activation, as a layer. ``Network`` wraps a bare activation in one itself.

    >>> from mlsteps.activations import ReLU
    >>> Elementwise(ReLU()).forward(np.array([[-1.0, 2.0]]), [])[0]
    array([[0., 2.]])
    """

    activation: Activation

    def initialize(self, rng: np.random.Generator) -> list[Floats]:
        return []

    def forward(self, x: Floats, weights: list[Floats]) -> tuple[Floats, Backward]:
        def backward(grad: Floats) -> tuple[Floats, list[Floats]]:
            return grad * self.activation.derivative(x), []

        return self.activation(x), backward


@dataclass(frozen=True)
class PReLU:
    """A leaky ReLU that learns a slope for each of its ``n_units``, from ``slope``.

    >>> PReLU(2).forward(np.array([[-4.0, -4.0]]), [np.array([0.25, 0.5])])[0]
    array([[-1., -2.]])
    """

    n_units: int
    slope: float = 0.25

    def initialize(self, rng: np.random.Generator) -> list[Floats]:
        return [np.full(self.n_units, float(self.slope))]

    def forward(self, x: Floats, weights: list[Floats]) -> tuple[Floats, Backward]:
        if x.shape[1] != self.n_units:
            raise ValueError(f"{self} was given rows of {x.shape[1]} numbers.")
        slopes = np.where(x > 0, 1.0, weights[0])

        def backward(grad: Floats) -> tuple[Floats, list[Floats]]:
            return grad * slopes, [(grad * np.minimum(x, 0)).sum(axis=0)]

        return x * slopes, backward


@dataclass(frozen=True)
class GLU(Dense):
    r"""The gated linear unit, :math:`(xW + b) \odot \sigma(xV + c)`.

    It takes the place of a dense layer and its activation. Its weights are W, b, V, c.

    >>> [w.shape for w in GLU(2, 3).initialize(np.random.default_rng(0))]
    [(2, 3), (3,), (2, 3), (3,)]
    """

    def initialize(self, rng: np.random.Generator) -> list[Floats]:
        return super().initialize(rng) + super().initialize(rng)

    def forward(self, x: Floats, weights: list[Floats]) -> tuple[Floats, Backward]:
        value, value_backward = super().forward(x, weights[:2])
        score, score_backward = super().forward(x, weights[2:])
        gate = expit(score)

        def backward(grad: Floats) -> tuple[Floats, list[Floats]]:
            via_value, of_value = value_backward(grad * gate)
            via_gate, of_gate = score_backward(grad * value * gate * (1 - gate))
            return via_value + via_gate, of_value + of_gate

        return value * gate, backward


@dataclass(frozen=True)
class Maxout(Dense):
    r"""The largest of several dense layers, :math:`\max_k (xW_k + b_k)`, unit by unit.

    It takes the place of a dense layer and its activation. Its weights are a W and a b
    for each of its ``pieces``.

    >>> absolute = [np.array([[1.0]]), np.zeros(1), np.array([[-1.0]]), np.zeros(1)]
    >>> Maxout(1, 1).forward(np.array([[-3.0], [2.0]]), absolute)[0].ravel()
    array([3., 2.])
    """

    pieces: int = field(default=2, kw_only=True)
    constraints: ClassVar[Constraints] = {
        **Dense.constraints,
        "pieces": Integer(at_least=1),
    }

    def initialize(self, rng: np.random.Generator) -> list[Floats]:
        return [w for _ in range(self.pieces) for w in Dense.initialize(self, rng)]

    def forward(self, x: Floats, weights: list[Floats]) -> tuple[Floats, Backward]:
        pairs = [weights[i : i + 2] for i in range(0, len(weights), 2)]
        pieces = [Dense.forward(self, x, pair) for pair in pairs]
        outputs = np.stack([output for output, _ in pieces])

        def backward(grad: Floats) -> tuple[Floats, list[Floats]]:
            winner = outputs.argmax(axis=0)
            parts = [back(grad * (winner == k)) for k, (_, back) in enumerate(pieces)]
            of_x = np.sum([part for part, _ in parts], axis=0)
            return of_x, [of_array for _, of_pair in parts for of_array in of_pair]

        return outputs.max(axis=0), backward


@dataclass(frozen=True)
class Softmax:
    r"""Each row as probabilities, :math:`p_c = e^{x_c} / \sum_k e^{x_k}`.

    To train a classifier, leave this layer off and give the raw scores to
    ``losses.SoftmaxCrossEntropy``, which never takes the logarithm of a rounded zero.

    >>> p, backward = Softmax().forward(np.zeros((1, 2)), [])
    >>> p, backward(np.ones((1, 2)))[0]
    (array([[0.5, 0.5]]), array([[0., 0.]]))
    """

    def initialize(self, rng: np.random.Generator) -> list[Floats]:
        return []

    def forward(self, x: Floats, weights: list[Floats]) -> tuple[Floats, Backward]:
        p = softmax(x, axis=1)

        def backward(grad: Floats) -> tuple[Floats, list[Floats]]:
            return p * (grad - (grad * p).sum(axis=1, keepdims=True)), []

        return p, backward
