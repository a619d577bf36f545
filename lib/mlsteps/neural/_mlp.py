"""Multilayer perceptrons with scikit-learn's interface."""

import copy
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain, pairwise
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlsteps import activations, optimizers
from mlsteps.activations import Activation
from mlsteps.arrays import Floats, Labels, Seed, Table
from mlsteps.base import (
    Classifier,
    Learner,
    Regressor,
    encode_examples,
    one_fit_at_a_time,
)
from mlsteps.constraints import (
    BOOLEAN,
    Choice,
    Constraints,
    Implements,
    Integer,
    Number,
)
from mlsteps.evaluation import train_test_split
from mlsteps.losses import Loss, SoftmaxCrossEntropy, SquaredError
from mlsteps.neural._layers import GLU, Dense, Layer, Maxout, PReLU
from mlsteps.neural._network import Network
from mlsteps.optimizers import OPTIMIZER, Optimizer, descend
from mlsteps.parallel import counted

_MAX_CONNECTIONS = 50_000_000

_ACTIVATIONS: dict[str, Activation] = {
    "identity": activations.Identity(),
    "sign": activations.Sign(),
    "sigmoid": activations.Sigmoid(),
    "logistic": activations.Sigmoid(),
    "tanh": activations.Tanh(),
    "relu": activations.ReLU(),
    "leaky_relu": activations.LeakyReLU(),
    "elu": activations.ELU(),
    "swish": activations.Swish(),
}
# These zero or shrink half of their inputs, which He's larger weights make up for.
_RECTIFIERS = (
    activations.ReLU,
    activations.LeakyReLU,
    activations.ELU,
    activations.Swish,
)
_OPTIMIZERS: dict[str, Callable[..., Optimizer]] = {
    "sgd": optimizers.GradientDescent,
    "momentum": optimizers.Momentum,
    "nesterov": optimizers.Nesterov,
    "adagrad": optimizers.Adagrad,
    "rmsprop": optimizers.RMSprop,
    "adam": optimizers.Adam,
}


class Epoch(NamedTuple):
    """Training after ``number`` passes through the data. Epoch 0 is the random start.

    ``loss`` is the mean over that pass's batches, without the weight decay, and
    ``validation_loss`` is None unless rows were held out for early stopping. ``model``
    is a fitted copy of the learner as it then stood.

    >>> steps = MLPRegressor(max_iter=2, random_state=0).fit_steps([[0], [1]], [0, 1])
    >>> [(epoch.number, epoch.model.predict([[1]]).shape) for epoch in steps]
    [(0, (1,)), (1, (1,)), (2, (1,))]
    """

    number: int
    loss: float
    validation_loss: float | None
    model: Any


@dataclass(eq=False, repr=False)
class _MLP(Learner):
    hidden_layer_sizes: int | Sequence[int] = (100,)
    activation: str | Activation = "relu"
    _: KW_ONLY
    optimizer: str | Optimizer = "adam"
    learning_rate_init: float | None = None
    loss: Loss | None = None
    init: str | float = "auto"
    max_iter: int = 200
    batch_size: int = 32
    weight_decay: float = 0.0
    early_stopping: bool = False
    validation_fraction: float = 0.1
    n_iter_no_change: int = 10
    random_state: Seed = None
    progress: bool = False

    _learned = "weights_"
    _default_loss: ClassVar[Loss]
    constraints: ClassVar[Constraints] = {
        "activation": Choice(*_ACTIVATIONS, "prelu", "glu", "maxout")
        | Implements(Activation, "an object with __call__ and derivative methods"),
        "optimizer": Choice(*_OPTIMIZERS) | OPTIMIZER,
        "learning_rate_init": Number(above=0) | None,
        "loss": Implements(Loss, "an object with __call__ and gradient methods") | None,
        "init": Choice("auto", "he", "xavier") | Number(at_least=0),
        "max_iter": Integer(at_least=1),
        "batch_size": Integer(at_least=1),
        "weight_decay": Number(at_least=0),
        "early_stopping": BOOLEAN,
        "validation_fraction": Number(above=0, below=1),
        "n_iter_no_change": Integer(at_least=1),
        "progress": BOOLEAN,
    }

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Train ``network_``, and keep its ``weights_`` and the ``loss_curve_``."""
        deque(self.fit_steps(X, y), maxlen=0)
        return self

    @one_fit_at_a_time
    def fit_steps(self, X: Table, y: ArrayLike) -> Iterator[Epoch]:
        """Yield an ``Epoch`` for the starting weights, and one after each pass."""
        matrix, targets = self.prepare(X, y)  # type: ignore[attr-defined]
        n_outputs = len(self.classes_) if isinstance(self, Classifier) else 1
        self.network_ = self._build_network(matrix.shape[1], n_outputs)
        rng, held = np.random.default_rng(self.random_state), None
        start, loss = self.network_.initialize(rng), self.loss or self._default_loss
        if self.early_stopping:
            stratify = isinstance(self, Classifier) and 1 not in np.bincount(targets)
            matrix, X_held, targets, y_held = train_test_split(
                matrix,
                targets,
                test_size=self.validation_fraction,
                stratify=targets if stratify else None,
                random_state=rng,
            )
            held = X_held, y_held
        curve, lowest = [], np.inf
        epochs = self._train(start, matrix, targets, loss, rng)
        for number, (w, cost) in enumerate(epochs):
            held_cost = self.network_.cost(w, *held, loss) if held else None
            curve.append(cost)
            self.n_iter_, self.loss_curve_ = number, curve[1:]
            model = copy.copy(self)
            model.weights_ = w.copy()
            yield Epoch(number, cost, held_cost, model)
            if number == 0 or held_cost is None or held_cost < lowest:
                best, best_number, lowest = w, number, held_cost or 0.0
            if number == best_number + self.n_iter_no_change:
                break
        self.weights_: Floats = best
        if trouble := self._diagnose(curve, targets):
            warnings.warn(trouble, ConvergenceWarning, stacklevel=2)

    def _diagnose(self, curve: list[float], targets: Labels) -> str:
        """Why training failed, if it plainly did."""
        if not curve[-1] <= 10 * curve[0]:
            return (
                f"Training diverged: the loss rose from {curve[0]:.3g} to "
                f"{curve[-1]:.3g}. Lower the learning rate, or scale the inputs."
            )
        is_squared = isinstance(self, Regressor) and self.loss is None
        if is_squared and curve[-1] > np.var(targets) / 2 and abs(targets).mean() > 10:
            return (
                "The network fits worse than the mean of y, which is too large for its "
                "small steps. Standardize y, as TransformedTargetRegressor does."
            )
        return ""

    def layer_outputs(self, X: Table) -> list[Floats]:
        """What each of ``network_.layers`` puts out for the rows of ``X``."""
        matrix = self.encode(X)
        return self.network_.outputs(self.weights_, matrix)

    def report(self, X: Table, y: ArrayLike) -> pd.DataFrame:
        """Each layer's gradient norm and dead units, as in ``Network.report``."""
        check_is_fitted(self)
        loss = self.loss or self._default_loss
        return self.network_.report(self.weights_, *encode_examples(self, X, y), loss)

    def _train(
        self, w: Floats, X: Floats, y: Labels, loss: Loss, rng: np.random.Generator
    ) -> Iterator[tuple[Floats, float]]:
        """Mini-batch descent. Yield the weights and mean loss for each epoch from 0."""
        network, optimizer, decay = self.network_, self._optimizer(), self._decay()
        # A DataFrame arrives column by column, which makes picking rows slow.
        X = np.ascontiguousarray(X)

        def gradient(point: Floats) -> Floats:
            """The gradient on the current ``batch``, which the loop below sets."""
            cost, g = network.backpropagate(
                point, X.take(batch, axis=0), y[batch], loss
            )
            costs.append(cost)
            sizes.append(len(batch))
            return g + decay * point if self.weight_decay else g

        yield w, network.cost(w, X, y, loss)
        path = descend(gradient, w, optimizer)
        for _ in counted(range(self.max_iter), self.progress, unit="epoch"):
            costs: list[float] = []
            sizes: list[int] = []
            order = rng.permutation(len(X))
            for first in range(0, len(X), self.batch_size):
                batch = order[first : first + self.batch_size]
                w = next(path)  # One step of the optimizer, which calls gradient.
            yield w, float(np.average(costs, weights=sizes))

    def _build_network(self, n_inputs: int, n_outputs: int) -> Network:
        sizes = [n_inputs, *np.atleast_1d(self.hidden_layer_sizes).tolist()]
        for size in sizes[1:]:
            Integer(at_least=1).check("Each of hidden_layer_sizes", size)
        if sum(a * b for a, b in pairwise([*sizes, n_outputs])) > _MAX_CONNECTIONS:
            raise ValueError(
                f"hidden_layer_sizes={self.hidden_layer_sizes} needs more than the "
                f"limit of {_MAX_CONNECTIONS:,} connections."
            )
        hidden = [layer for a, b in pairwise(sizes) for layer in self._hidden(a, b)]
        init = "xavier" if self.init == "auto" else self.init
        return Network([*hidden, Dense(sizes[-1], n_outputs, init)])

    def _hidden(self, n_in: int, n_out: int) -> list[Layer | Activation]:
        activation, init = self.activation, self.init
        if isinstance(activation, str):
            activation = _ACTIVATIONS.get(activation, activation)
        if init == "auto":
            by_name = activation in ("prelu", "glu")
            init = "he" if by_name or isinstance(activation, _RECTIFIERS) else "xavier"
        if not isinstance(activation, str):
            return [Dense(n_in, n_out, init), activation]
        if activation == "prelu":
            return [Dense(n_in, n_out, init), PReLU(n_out)]
        return [(GLU if activation == "glu" else Maxout)(n_in, n_out, init)]

    def _optimizer(self) -> Optimizer:
        rate = self.learning_rate_init
        if isinstance(self.optimizer, str):
            rule = _OPTIMIZERS[self.optimizer]
            return rule() if rate is None else rule(rate)
        if rate is not None:
            raise ValueError(
                "learning_rate_init applies only to an optimizer given by name. An "
                "optimizer object carries its own learning_rate."
            )
        return self.optimizer

    def _decay(self) -> Floats:
        """The weight decay of each weight. Biases and PReLU's slopes have none."""
        decay = np.zeros(self.network_.size)
        for array in chain.from_iterable(self.network_.unpack(decay)):
            array[...] = self.weight_decay if array.ndim > 1 else 0
        return decay


class MLPClassifier(_MLP, Classifier):
    r"""A network with one output score for each class, trained on mini-batches.

    Standardize the inputs first. A run that overflows raises ``FloatingPointError``.

    :param hidden_layer_sizes: The number of units in each hidden layer.
    :param activation: ``"relu"``, ``"leaky_relu"``, ``"prelu"``, ``"elu"``,
        ``"swish"``, ``"glu"``, ``"maxout"``, ``"tanh"``, ``"sigmoid"`` (or
        ``"logistic"``), ``"sign"``, ``"identity"``, or any ``Activation``.
    :param optimizer: ``"adam"``, ``"sgd"``, ``"momentum"``, ``"nesterov"``,
        ``"adagrad"``, ``"rmsprop"``, or any ``Optimizer``.
    :param learning_rate_init: The rate of a named optimizer, if not its default.
    :param loss: Any ``Loss`` of class codes and a matrix of scores. By default,
        softmax cross-entropy.
    :param init: As for ``Dense``. ``"auto"`` is He's for the hidden layers of the ReLU
        family and GLU, and otherwise Xavier's.
    :param max_iter: The most passes through the data. ``n_iter_`` counts those made.
    :param batch_size: The number of rows behind each step.
    :param weight_decay: :math:`\lambda` in a penalty :math:`\frac\lambda2 \|W\|^2` on
        the weight matrices, which is added to the mean loss.
    :param early_stopping: Hold out ``validation_fraction`` of the rows, stop once their
        loss has not fallen for ``n_iter_no_change`` passes, and keep the best weights.
    :param progress: Show a bar that counts the passes.

    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["even", "odd", "odd", "even"]
    >>> MLPClassifier(random_state=0).fit(X, y).predict(X).tolist()
    ['even', 'odd', 'odd', 'even']
    """

    _default_loss = SoftmaxCrossEntropy()
    _needs_two_classes = True

    def predict_proba(self, X: Table) -> Floats:
        """The softmax of the scores, in shape (rows, classes)."""
        return softmax(self.layer_outputs(X)[-1], axis=1)


class MLPRegressor(_MLP, Regressor):
    """A network with one output, trained by default on half the squared error.

    The parameters are ``MLPClassifier``'s. Standardize both inputs and target.

    >>> X = np.linspace(-1, 1, 50)[:, None]
    >>> model = MLPRegressor(learning_rate_init=0.01, random_state=0)
    >>> model.fit(X, X[:, 0] ** 2).score(X, X[:, 0] ** 2) > 0.99
    True
    """

    _default_loss = SquaredError()

    def predict(self, X: Table) -> Floats:
        """The network's output for each row."""
        return self.layer_outputs(X)[-1][:, 0]
