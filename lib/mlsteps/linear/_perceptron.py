"""The perceptron: move the hyperplane toward each example that it gets wrong."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import ddot as dot  # For two short vectors, quicker than @.

from mlsteps.arrays import Floats, Labels, Seed, Table
from mlsteps.base import one_fit_at_a_time
from mlsteps.constraints import BOOLEAN, Choice, Constraints, Integer, Number
from mlsteps.linear._classifier import LinearClassifier, chunks, warn_unconverged
from mlsteps.parallel import counted

#: The label that a score of exactly 0 predicts. No example has the label 0.
_LABEL_AT_ZERO = {"mistake": 0, "positive": 1, "negative": -1}


def perceptron(
    w: Floats,
    X: Floats,
    labels: Floats,
    orders: Iterable[Iterable[int]],
    batch_size: int,
    label_at_zero: int,
) -> Iterator[tuple[int, int, list[int]]]:
    """Correct the weights ``w``, in place, until a whole epoch has no mistakes.
    The ``labels`` are -1 and +1, and ``X`` ends in a column of ones, so that the bias
    is the last weight. ``orders`` has the order of the rows in each epoch. Each update
    yields its epoch, the number of rows seen in that epoch so far, and its mistakes.
    """
    examples = list(zip(X, labels.tolist(), strict=True))
    n = len(examples)
    for epoch, order in enumerate(orders, start=1):
        converged, mistakes = True, []
        for seen, i in enumerate(order, start=1):
            x, y = examples[i]
            margin = y * dot(w, x)
            # A mistake is margin ≤ 0, unless a score of 0 is taken to predict y.
            if margin <= 0.0 and not (margin == 0.0 and y == label_at_zero):
                mistakes.append(i)
            if mistakes and (seen % batch_size == 0 or seen == n):  # A batch ends.
                for m in mistakes:
                    x, y = examples[m]
                    w += y * x  # The caller applies α, which only rescales w.
                yield epoch, seen, mistakes
                converged, mistakes = False, []
        if converged:
            return


class PerceptronStep(NamedTuple):
    """An update, made in pass ``epoch`` (from 1) because of the mistakes in ``rows``.

    ``weights`` holds the new w and then b, for class ``positive`` against the rest.

    >>> step = next(Perceptron().fit_steps([[3, 3], [1, 1]], [1, -1]))
    >>> step.rows, step.weights
    ([0], array([3., 3., 1.]))
    """

    positive: Any
    epoch: int
    rows: list[int]
    weights: Floats


@dataclass(eq=False, repr=False)
class Perceptron(LinearClassifier):
    r"""At each mistake, add :math:`\alpha y x` to w and :math:`\alpha y` to b.

    Training ends after a pass with no mistakes, which sets ``converged_``, or after
    ``max_iter`` passes. With more than two classes, each is learned against the rest.
    The result is ``coef_``, with a row for each such problem, and ``intercept_``.

    :param variant: Which weights predict. ``"plain"``: the last, with a warning if they
        did not converge. ``"pocket"``: those with the fewest training mistakes, which
        costs a pass over the data for each update. ``"averaged"``: their mean over all
        batches seen. ``"voted"``: all of them, each with a vote for every batch that it
        lasted; ``coef_`` then holds the last.
    :param eta0: The learning rate :math:`\alpha`. From a zero start it only rescales.
    :param batch_size: The rows whose corrections are added up in one update. None is
        the whole training set.
    :param shuffle: Take the rows in a new random order in each pass.
    :param zero_score: What a training score of exactly 0 is: always a ``"mistake"``,
        or, as in some textbooks, a ``"positive"`` or a ``"negative"`` prediction.
    :param progress: Show a bar that counts the passes.

    >>> model = Perceptron().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.coef_, model.intercept_, model.n_updates_
    (array([[1., 1.]]), array([-3.]), 7)
    """

    variant: str = "plain"
    _: KW_ONLY
    eta0: float = 1.0
    max_iter: int = 1000
    batch_size: int | None = 1
    shuffle: bool = False
    zero_score: str = "mistake"
    random_state: Seed = None
    progress: bool = False

    constraints: ClassVar[Constraints] = {
        "variant": Choice("plain", "pocket", "averaged", "voted"),
        "eta0": Number(above=0),
        "max_iter": Integer(at_least=1),
        "batch_size": Integer(at_least=1) | None,
        "shuffle": BOOLEAN,
        "zero_score": Choice(*_LABEL_AT_ZERO),
        "progress": BOOLEAN,
    }

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Make the updates of ``fit_steps``, without a record of each."""
        deque(self._updates(X, y), maxlen=0)
        return self

    @one_fit_at_a_time
    def fit_steps(self, X: Table, y: ArrayLike) -> Iterator[PerceptronStep]:
        """Yield a ``PerceptronStep`` for each update."""
        # From a zero start the rate only rescales. Applied outside the loop, its
        # rounding cannot decide what is a mistake.
        for positive, epoch, rows, w in self._updates(X, y):
            yield PerceptronStep(positive, epoch, rows, self.eta0 * w)

    def predict(self, X: Table) -> Labels:
        """The class with the highest score. A tie goes to the first class, except that
        with two classes and ``zero_score="positive"``, a score of 0 is the second's.
        """
        if self.zero_score == "positive" and (s := self.decision_function(X)).ndim == 1:
            return np.asarray(self.classes_[(s >= 0).astype(np.intp)])
        return super().predict(X)

    def _updates(self, X: Table, y: ArrayLike) -> Iterator[tuple[Any, ...]]:
        matrix, codes = self._start(X, y)
        with_ones = np.ascontiguousarray(np.c_[matrix, np.ones(len(matrix))])
        rng, histories = np.random.default_rng(self.random_state), []
        self.n_iter_, self.n_updates_, self.converged_ = 0, 0, True
        at_zero = _LABEL_AT_ZERO[self.zero_score]
        # One-versus-rest. Two classes need only one perceptron, for the second.
        for code in [1] if len(self.classes_) == 2 else range(len(self.classes_)):
            labels = np.where(codes == code, 1.0, -1.0)
            histories.append(_History(self.variant, with_ones, labels, at_zero))
            yield from self._train(self.classes_[code], histories[-1], rng)
        weights = self.eta0 * np.array([history.result() for history in histories])
        self._voters = [h.voters() for h in histories if self.variant == "voted"]
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]
        if self.variant == "plain" and not self.converged_:
            warn_unconverged(
                f"The perceptron still made mistakes after max_iter={self.max_iter} "
                "passes. Probably no hyperplane separates the classes, or only by a "
                "thin margin. Standardize the columns, or use variant='averaged'."
            )

    def _train(
        self, positive: Any, history: "_History", rng: np.random.Generator
    ) -> Iterator[tuple[Any, ...]]:
        """Learn one class against the rest."""
        X, labels, n = history.X, history.labels, len(history.X)
        orders = (
            rng.permutation(n).tolist() if self.shuffle else range(n)
            for _ in counted(range(self.max_iter), self.progress, unit="epoch")
        )
        size, at_zero = self.batch_size or n, history.at_zero
        n_batches, remembers = math.ceil(n / size), self.variant != "plain"
        w = np.zeros(X.shape[1])
        for epoch, seen, rows in perceptron(w, X, labels, orders, size, at_zero):
            if remembers:  # Time is counted in batches, from the start of training.
                time = (epoch - 1) * n_batches + (seen - 1) // size
                history.record(w.copy(), time)
            self.n_updates_ += 1
            yield positive, epoch, rows, w
        # After the pass with the last update comes a clean one, if there is room.
        # There is always an update, since w = 0 cannot get both classes right.
        n_epochs = min(epoch + 1, self.max_iter)
        history.record(w, n_epochs * n_batches)  # w was changed in place.
        self.n_iter_ = max(self.n_iter_, n_epochs)
        self.converged_ &= epoch < self.max_iter

    def _scores(self, matrix: Floats) -> Floats:
        if self._voters:
            return np.column_stack([_vote(matrix, *voters) for voters in self._voters])
        # A score of exactly 0 must stay so, whatever rounding eta0 brought.
        scores = super()._scores(matrix)
        sizes = np.abs(matrix) @ np.abs(self.coef_.T) + np.abs(self.intercept_)
        return np.where(np.abs(scores) <= 1e-15 * sizes, 0.0, scores)


class _History:
    """What a variant remembers of each weight vector w, and of its survival time c."""

    def __init__(self, variant: str, X: Floats, labels: Floats, at_zero: int) -> None:
        self.variant, self.X, self.labels, self.at_zero = variant, X, labels, at_zero
        self.w, self.time = np.zeros(X.shape[1]), 0
        self.pocket, self.fewest_mistakes = self.w, len(X)
        self.total = np.zeros(X.shape[1])
        self.survivors: list[tuple[Floats, int]] = []

    def record(self, successor: Floats, time: int) -> None:
        """Retire the current weights, after ``time`` batches in all."""
        w, c = self.w, time - self.time
        if self.variant == "pocket":
            scores = self.X @ w
            predicted = np.where(scores == 0, self.at_zero, np.sign(scores))
            mistakes = int(np.count_nonzero(predicted != self.labels))
            if mistakes < self.fewest_mistakes:
                self.pocket, self.fewest_mistakes = w, mistakes
        elif self.variant == "averaged":
            self.total += c * w  # Σ c w, which result() divides by Σ c.
        elif self.variant == "voted":
            self.survivors.append((w, c))
        self.w, self.time = successor, time

    def result(self) -> Floats:
        if self.variant == "averaged":
            return self.total / self.time
        return self.pocket if self.variant == "pocket" else self.w

    def voters(self) -> tuple[Floats, Floats]:
        """Every weight vector, and its share of the vote."""
        weights, survival_times = zip(*self.survivors, strict=True)
        return np.array(weights), np.array(survival_times) / self.time


def _vote(matrix: Floats, weights: Floats, shares: Floats) -> Floats:
    """The sum of c sign(w · x + b) over the voters, as a share of all the votes."""
    w, b = weights[:, :-1], weights[:, -1]
    parts = [np.sign(part @ w.T + b) @ shares for part in chunks(matrix, len(shares))]
    return np.concatenate(parts)
