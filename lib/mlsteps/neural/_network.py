"""Layers in a row, and backpropagation through them."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.activations import Activation
from mlsteps.arrays import Floats, Seed
from mlsteps.losses import Loss
from mlsteps.neural._layers import Backward, Elementwise, Layer


class Network:
    """A chain of layers and activations. Its ``size`` weights are a flat vector ``w``.

    >>> from mlsteps import activations, losses
    >>> from mlsteps.neural import Dense
    >>> network = Network([Dense(2, 3), activations.Tanh(), Dense(3, 1)])
    >>> w = network.initialize(random_state=0)
    >>> cost, gradient = network.backpropagate(w, [[0, 0]], [1], losses.SquaredError())
    >>> cost, gradient.shape
    (0.5, (13,))
    """

    def __init__(self, layers: Sequence[Layer | Activation]) -> None:
        layers = list(layers)
        for layer in layers:
            _require_instance(layer)
            if not isinstance(layer, Layer | Activation):
                raise TypeError(
                    f"{layer!r} is neither an activation, with __call__ and derivative "
                    "methods, nor a layer, with initialize and forward methods."
                )
        self.layers = [
            Elementwise(x) if isinstance(x, Activation) else x for x in layers
        ]
        self.size = 0
        self._places: list[list[tuple[slice, tuple[int, ...]]]] = []
        for layer in self.layers:
            self._places.append([])
            for array in layer.initialize(np.random.default_rng(0)):  # for the shapes
                place = slice(self.size, self.size + array.size)
                self._places[-1].append((place, array.shape))
                self.size += array.size

    def initialize(self, random_state: Seed = None) -> Floats:
        """Fresh weights, drawn as each layer prescribes."""
        rng = np.random.default_rng(random_state)
        return _flatten([layer.initialize(rng) for layer in self.layers])

    def unpack(self, w: Floats) -> list[list[Floats]]:
        """The arrays of each layer, as views of ``w`` or of a gradient."""
        if w.shape != (self.size,):
            raise ValueError(f"The network has {self.size} weights; got {w.shape}.")
        return [[w[at].reshape(shape) for at, shape in own] for own in self._places]

    def outputs(self, w: Floats, X: ArrayLike) -> list[Floats]:
        """What each layer puts out, with one row for each row of ``X``."""
        return self._forward(w, X)[0]

    def predict(self, w: Floats, X: ArrayLike) -> Floats:
        """What the last layer puts out."""
        return self.outputs(w, X)[-1]

    def cost(self, w: Floats, X: ArrayLike, y: ArrayLike, loss: Loss) -> float:
        """The mean loss, from a forward pass alone. A row's outputs are summed."""
        _require_instance(loss)
        scores = _scores(self.predict(w, X), y)
        return float(loss(y, scores).sum()) / len(scores)

    def backpropagate(
        self, w: Floats, X: ArrayLike, y: ArrayLike, loss: Loss
    ) -> tuple[float, Floats]:
        """The mean loss, and its gradient with respect to ``w``."""
        _require_instance(loss)
        outputs, backwards = self._forward(w, X)
        scores = _scores(outputs[-1], y)
        grad = loss.gradient(y, scores).reshape(outputs[-1].shape) / len(scores)
        gradients = []
        for backward in reversed(backwards):
            grad, of_weights = backward(grad)
            gradients.append(of_weights)
        return float(loss(y, scores).sum()) / len(scores), _flatten(gradients[::-1])

    def report(self, w: Floats, X: ArrayLike, y: ArrayLike, loss: Loss) -> pd.DataFrame:
        """A row for each layer, for finding out why a network does not learn.

        ``mean`` and ``std`` describe its outputs. ``gradient_norm`` is the length of
        the gradient of its weights, if it has any. For an activation, ``dead`` is the
        share of the units whose slope is zero on every row of ``X``.
        """
        outputs, backwards = self._forward(w, X)
        gradients = self.unpack(self.backpropagate(w, X, y, loss)[1])
        rows = []
        for layer, output, backward, own in zip(
            self.layers, outputs, backwards, gradients, strict=True
        ):
            name, dead = type(layer).__name__, math.nan
            if isinstance(layer, Elementwise):
                name = type(layer.activation).__name__
                dead = 1 - float(backward(np.ones_like(output))[0].any(axis=0).mean())
            norm = np.linalg.norm(_flatten([own])) if own else math.nan
            rows.append((name, output.mean(), output.std(), norm, dead))
        columns = ["layer", "mean", "std", "gradient_norm", "dead"]
        return pd.DataFrame(rows, columns=columns)

    def _forward(self, w: Floats, X: ArrayLike) -> tuple[list[Floats], list[Backward]]:
        x, outputs, backwards = np.asarray(X, dtype=np.float64), [], []
        if x.ndim != 2:
            raise ValueError(f"X needs a row for each example; its shape is {x.shape}.")
        for layer, weights in zip(self.layers, self.unpack(w), strict=True):
            x, backward = layer.forward(x, weights)
            outputs.append(x)
            backwards.append(backward)
        return outputs, backwards

    def __repr__(self) -> str:
        return f"Network({self.layers})"


def _require_instance(part: object) -> None:
    if isinstance(part, type):
        name = part.__name__
        raise TypeError(f"{name} is a class. Pass an instance: {name}(...).")


def _scores(output: Floats, y: ArrayLike) -> Floats:
    """A single output column is flattened to match flat targets."""
    return output[:, 0] if output.shape[1] == 1 and np.ndim(y) == 1 else output


def _flatten(by_layer: list[list[Floats]]) -> Floats:
    arrays = [array.ravel() for own in by_layer for array in own]
    return np.concatenate(arrays) if arrays else np.empty(0)
