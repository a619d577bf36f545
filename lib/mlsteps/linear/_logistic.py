"""Logistic and softmax regression, fitted by Newton's method."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations_with_replacement, islice
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve, lapack, solve_triangular
from scipy.special import softmax

from mlsteps.arrays import Floats, Table
from mlsteps.base import one_fit_at_a_time, typical_row
from mlsteps.constraints import BOOLEAN, Constraints, Integer, Number
from mlsteps.linear._classifier import LinearClassifier, warn_unconverged
from mlsteps.parallel import counted

# Each Newton step solves a system with one equation for each weight.
_MAX_WEIGHTS = 5_000
# The Hessian is summed over this many examples at a time, to stay in the cache.
_EXAMPLES = 4_096
_HUGE = 1e10


class _Point(NamedTuple):
    """Weights, their mean loss, and the probabilities of the classes with weights."""

    W: Floats
    loss: float
    P: Floats


def newton(Z: Floats, Y: Floats, penalties: Floats) -> Iterator[tuple[_Point, float]]:
    """Yield each point on the way down, and the decrease in loss predicted for it.
    An example is a *column* of ``Z``, which ends in a row of ones, and of the one-hot
    labels ``Y``: NumPy is far quicker along a few long rows than along many short ones.
    """
    # There are k rows of weights. Two classes need only the second's, because the
    # softmax of the scores (0, s) is the sigmoid of s.
    n, k = Z.shape[1], 1 if len(Y) == 2 else len(Y)

    def evaluate(W: Floats) -> _Point:
        scores = _for_every_class(W @ Z)
        if np.abs(scores).max() > 30:  # A shift changes no p, and prevents overflow.
            scores -= scores.max(axis=0)
        of_true_classes = np.vdot(Y, scores)
        exp_scores = np.exp(scores, out=scores)
        total = exp_scores.sum(axis=0)
        cross_entropy = (np.log(total).sum() - of_true_classes) / n
        loss = float(cross_entropy + (penalties * W**2).sum() / 2)
        return _Point(W, loss, P=exp_scores[-k:] / total)

    point, predicted, actual = evaluate(np.zeros((k, len(Z)))), math.inf, 0.0
    while True:
        yield point, predicted
        gradient = (point.P - Y[-k:]) @ Z.T / n + penalties * point.W  # (p − y) x
        # Form the Hessian H, unless the last one predicted its step's decrease so well
        # that the curvature can hardly have changed.
        if not math.isclose(actual, predicted, rel_tol=0.003):
            solve = _solver(_hessian(Z, point.P, penalties))
        step = -solve(gradient.ravel()).reshape(gradient.shape)  # −H⁻¹ ∇L
        if k > 1:  # What all the classes gain alike changes no p.
            step -= step.mean(axis=0)
        predicted = -float(np.vdot(gradient, step)) / 2  # if the loss were a parabola
        before, point = point, _line_search(evaluate, point, step, predicted)
        actual = before.loss - point.loss


def _line_search(
    evaluate: Callable[[Floats], _Point], start: _Point, step: Floats, predicted: float
) -> _Point:
    """Newton's step suits a parabola, which far from its minimum the loss is not."""
    best = evaluate(start.W + step)
    if start.loss - best.loss > 1.1 * predicted:  # The loss flattens out: go farther.
        for length in 1.5 ** np.arange(1, 6):
            if not (farther := evaluate(start.W + length * step)).loss < best.loss:
                break
            best = farther
    shorter = (evaluate(start.W + length * step) for length in 0.5 ** np.arange(1, 40))
    return next((p for p in chain([best], shorter) if p.loss <= start.loss), start)


def _solver(hessian: Floats) -> Callable[[Floats], Floats]:
    """A function that multiplies by the inverse of the Hessian."""
    # LAPACK reads by columns, so it can work on the transpose without a copy.
    cholesky = cho_factor(hessian.T, lower=True, overwrite_a=True, check_finite=False)
    return partial(cho_solve, cholesky, check_finite=False)


def _hessian(Z: Floats, P: Floats, penalties: Floats) -> Floats:
    """The mean of p (1 − p) z z', where z is an example: a column of ``Z``.

    With more than two classes, each pair a, b has a block, and p_a ([a = b] − p_b) in
    place of p (1 − p). Those below the diagonal stay 0: ``_solver`` never reads them.
    """
    (d, n), k = Z.shape, len(P)
    blocks = np.zeros((k, d, k, d))
    for a, b in combinations_with_replacement(range(k), 2):
        scales = np.sqrt(P[a] * (P[b] if a != b else _complement(P, a)) / n)
        for at in range(0, n, _EXAMPLES):
            # A matrix times its own transpose takes half the work of another product.
            root = Z[:, at : at + _EXAMPLES] * scales[at : at + _EXAMPLES]
            blocks[a, :, b] += root @ root.T
        if a != b:
            blocks[a, :, b] *= -1
    hessian = blocks.reshape(k * d, k * d)
    # Adding one number to every score changes nothing, so some directions are flat.
    nudge = 1e-10 * (1 + hessian.diagonal())
    hessian[np.diag_indices(k * d)] += np.tile(penalties, k) + nudge
    return hessian


def _complement(P: Floats, a: int) -> Floats:
    """1 − p_a. The sum of the others keeps its digits when p_a is close to 1."""
    return 1 - P[a] if len(P) == 1 else np.asarray(np.delete(P, a, axis=0).sum(axis=0))


def _for_every_class(scores: Floats) -> Floats:
    """Logistic regression is softmax regression with the first score fixed at 0."""
    return np.vstack([np.zeros_like(scores), scores]) if len(scores) == 1 else scores


class NewtonStep(NamedTuple):
    """The weights after a step, and the mean ``loss`` there, penalty included.

    >>> steps = list(LogisticRegression().fit_steps([[0], [1]], ["no", "yes"]))
    >>> round(steps[0].loss, 3), steps[0].coef
    (0.693, array([[0.]]))
    """

    loss: float
    coef: Floats
    intercept: Floats


@dataclass(eq=False, repr=False, kw_only=True)
class LogisticRegression(LinearClassifier):
    r"""Minimize :math:`\sum_i -\ln P(y_i \mid x_i) + \|w\|^2 / 2C`.

    With two classes, :math:`w \cdot x + b` is the log odds of the second. With more,
    each class has a row of ``coef_`` and an ``intercept_``, and the probabilities are
    the softmax of the scores. At most 5,000 weights can be fitted.

    :param C: The larger, the weaker the penalty; ``np.inf`` is none. The intercepts are
        never penalized.
    :param tol: Stop when a step promises to lower the mean loss by less than this.
    :param max_iter: The most Newton steps. Ten are usually enough.
    :param progress: Show a bar that counts the steps.

    >>> X, y = [[0], [0], [0], [1], [1], [1]], [0, 0, 1, 0, 1, 1]
    >>> LogisticRegression(C=np.inf).fit(X, y).predict_proba([[1]]).round(3)
    array([[0.333, 0.667]])
    """

    C: float = 1.0
    tol: float = 1e-12
    max_iter: int = 100
    progress: bool = False

    constraints: ClassVar[Constraints] = {
        "C": Number(above=0) | math.inf,
        "tol": Number(above=0),
        "max_iter": Integer(at_least=1),
        "progress": BOOLEAN,
    }

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Take the steps of ``fit_steps``, without describing each."""
        deque(self._steps(X, y), maxlen=0)
        return self

    @one_fit_at_a_time
    def fit_steps(self, X: Table, y: ArrayLike) -> Iterator[NewtonStep]:
        """Yield a ``NewtonStep`` for the zero start, and one after each step."""
        return (describe() for describe in self._steps(X, y))

    def _steps(self, X: Table, y: ArrayLike) -> Iterator[Callable[[], NewtonStep]]:
        matrix, codes = self._start(X, y)
        n_scores = 1 if len(self.classes_) == 2 else len(self.classes_)
        if (n_weights := n_scores * (matrix.shape[1] + 1)) > _MAX_WEIGHTS:
            raise ValueError(
                f"This model has {n_weights:,} weights; the limit is {_MAX_WEIGHTS:,}. "
                "neural.MLPClassifier(hidden_layer_sizes=()) fits it by descent."
            )
        center = typical_row(matrix)
        self._refuse_huge_cells(matrix, center)
        Z, penalties, to_coef = _standardize(matrix, center, self.C)
        Y = np.eye(len(self.classes_)).take(codes, axis=1)

        def describe(point: _Point) -> NewtonStep:
            coef = to_coef(point.W[:, :-1])  # With many columns, as slow as a step.
            intercept = point.W[:, -1] - coef @ center
            if n_scores > 1:
                intercept -= intercept.mean()
            return NewtonStep(point.loss, coef, intercept)

        steps = islice(newton(Z, Y, penalties), 1 + self.max_iter)
        shown = counted(steps, self.progress, unit="step")
        for number, (point, predicted) in enumerate(shown):
            self.n_iter_ = number
            yield partial(describe, point)
            if predicted < self.tol:
                break
        loss, self.coef_, self.intercept_ = describe(point)
        if math.inf == self.C and loss * len(codes) < math.log(2):
            warn_unconverged(
                "A hyperplane separates the classes, so with C=inf the weights would "
                "grow forever. Choose a finite C."
            )
        elif predicted >= self.tol:
            warn_unconverged(f"The fit needs more than max_iter={self.max_iter} steps.")

    def _refuse_huge_cells(self, X: Floats, center: Floats) -> None:
        """Beside one, the loss is so flat that the steps would stop far too soon."""
        if np.einsum("ij,ij", X, X) < _HUGE**2:
            return
        for name, column, middle in zip(self.schema_.names, X.T, center, strict=True):
            far = np.abs(column[column != middle] - middle)
            if far.size and far.max() > _HUGE * max(1, np.median(far)):
                raise ValueError(
                    f"Column {name!r} holds {column[np.abs(column).argmax()]:g}, over "
                    f"{_HUGE:g} times as far out as its usual numbers. If that stands "
                    "for a missing cell, replace it. Otherwise take logarithms."
                )

    def predict_proba(self, X: Table) -> Floats:
        """The probability of each class, in shape (rows, classes)."""
        scores = self._scores(self.encode(X))
        return softmax(_for_every_class(scores.T), axis=0).T


def _standardize(
    X: Floats, center: Floats, C: float
) -> tuple[Floats, Floats, Callable[[Floats], Floats]]:
    """The same problem in coordinates where rounding does no harm.

    Returns ``newton``'s Z, which ends in a row of ones, the penalty on each weight, and
    a function that turns the weights into coefficients for the columns of ``X``.
    """
    n, to_columns = len(X), None
    if n < X.shape[1] and (smaller := _in_row_space(X - center, C)):
        (X, to_columns), center = smaller, np.zeros(1)
    Z = np.empty((X.shape[1] + 1, n))
    features, Z[-1] = np.subtract(X.T, center[:, None], out=Z[:-1]), 1
    # Counting the penalty as spread keeps a nearly constant column harmless.
    spread = np.sqrt(np.einsum("ij,ij->i", features, features) / n + 1 / (C * n))
    # One huge cell must not squeeze all the others into the rounding.
    usual = typical_row(np.abs(features.T))
    spread = np.where(usual > 0, np.clip(100 * usual, 1e-12 * spread, spread), spread)
    spread[np.ptp(features, axis=1) == 0] = math.inf
    features /= spread[:, None]
    penalties = np.append(1 / (C * n * spread**2), 0)
    return Z, penalties, lambda W: to_columns(W / spread) if to_columns else W / spread


def _in_row_space(
    X: Floats, C: float
) -> tuple[Floats, Callable[[Floats], Floats]] | None:
    """The rows in an orthonormal basis of their own span, and the way back for weights.

    A part of w outside that span changes no score and only adds to the penalty. So n
    rows need at most n weights, however many columns they have. If X X' = L L', then
    the rows of L have the lengths and angles of those of X, and serve in their place.

    None if the penalty is too weak to hide the rounding of X X'.
    """
    products = X @ X.T
    if not 0 < products.trace() < 1e10 / C:
        return None
    # This Cholesky factorization reorders the rows, to put the redundant ones last.
    factor, pivots, rank, _ = lapack.dpstrf(products.T, lower=True, overwrite_a=True)
    L, order = np.ascontiguousarray(np.tril(factor[:, :rank])), pivots - 1

    def to_columns(W: Floats) -> Floats:
        shares = np.zeros((len(X), len(W)))
        shares[order[:rank]] = solve_triangular(L[:rank].T, W.T, check_finite=False)
        return shares.T @ X

    return L[np.argsort(order)], to_columns
