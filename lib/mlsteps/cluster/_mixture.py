"""Gaussian mixtures, fitted by expectation maximization (EM)."""

import math
import warnings
from collections import deque
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import DensityMixin
from sklearn.exceptions import ConvergenceWarning

from mlsteps.arrays import Floats, Integers, Seed, Table
from mlsteps.base import Unsupervised, one_fit_at_a_time
from mlsteps.cluster._kmeans import KMeans, as_centers, nearest
from mlsteps.constraints import BOOLEAN, Choice, Constraints, Integer, Number
from mlsteps.parallel import counted


class EMStep(NamedTuple):
    """A mixture on the way from start number ``run``, and its E step.

    The ``covariances`` have shape (components, columns, columns), whatever their type.
    ``responsibilities`` has a row for each example, and ``log_likelihood`` is the mean.

    >>> model = GaussianMixture(2, means_init=[[0], [9]])
    >>> next(model.fit_steps([[0], [2], [8], [10]])).responsibilities[0].round(3)
    array([1., 0.])
    """

    run: int
    weights: Floats
    means: Floats
    covariances: Floats
    responsibilities: Floats
    log_likelihood: float


def e_step(
    X: Floats, weights: Floats, means: Floats, covariances: Floats
) -> tuple[Floats, Floats]:
    """Bayes' theorem: P(c | x), in shape (components, rows), and each row's ln p(x)."""
    log_joint = np.empty((len(weights), len(X)))
    for c, root in enumerate(np.linalg.cholesky(covariances)):  # Σ = root root'
        whitened = (X - means[c]) @ np.linalg.inv(root).T
        mahalanobis_squared = np.einsum("ij,ij->i", whitened, whitened)
        log_normalizer = np.log(root.diagonal() * math.sqrt(2 * math.pi)).sum()
        # ln π_c + ln f_c(x), where f_c is the component's normal density.
        log_weight = math.log(weights[c]) if weights[c] else -math.inf
        log_joint[c] = log_weight - log_normalizer - mahalanobis_squared / 2
    highest = log_joint.max(axis=0)  # Log-sum-exp: now not every exponential is 0.
    joint = np.exp(log_joint - highest)
    total = joint.sum(axis=0)
    return joint / total, highest + np.log(total)


def m_step(
    X: Floats, responsibilities: Floats, covariance_type: str, added_variance: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each component's weight, mean and covariance, counting rows by their shares.

    ``responsibilities`` is as ``e_step`` gives it, in shape (components, rows).
    """
    sizes = responsibilities.sum(axis=1)
    weights = sizes / sizes.sum()
    if (empty := sizes < 1e-100).any():  # It weighs 0, and takes the table's shape.
        responsibilities = np.where(empty[:, None], 1.0, responsibilities)
        weights[empty], sizes[empty] = 0, len(X)
    means = responsibilities @ X / sizes[:, None]
    covariances = np.empty((len(means), X.shape[1], X.shape[1]))
    for c, shares in enumerate(responsibilities):
        deviations = (X - means[c]) * np.sqrt(shares)[:, None]
        covariances[c] = deviations.T @ deviations / sizes[c] + np.diag(added_variance)
    identity = np.eye(X.shape[1])
    if covariance_type == "tied":
        covariances[:] = np.tensordot(weights, covariances, axes=1)
    elif covariance_type == "diag":
        covariances *= identity
    elif covariance_type == "spherical":
        variances = covariances.diagonal(axis1=1, axis2=2).mean(axis=1)
        covariances = variances[:, None, None] * identity
    return weights, means, covariances


def expectation_maximization(
    X: Floats,
    mixture: tuple[Floats, Floats, Floats],
    covariance_type: str,
    added_variance: Floats,
    run: int,
) -> Iterator[EMStep]:
    """From a ``mixture`` of weights, means and covariances, alternate the two steps."""
    while True:
        responsibilities, log_density = e_step(X, *mixture)
        yield EMStep(run, *mixture, responsibilities.T, float(log_density.mean()))
        mixture = m_step(X, responsibilities, covariance_type, added_variance)


@dataclass(eq=False, repr=False)
class GaussianMixture(DensityMixin, Unsupervised):
    r"""The density :math:`p(x) = \sum_c \pi_c \mathcal{N}(x \mid \mu_c, \Sigma_c)`.

    The result is ``weights_``, ``means_`` and ``covariances_``, in scikit-learn's
    shapes, with the mean log likelihood as ``lower_bound_``. It is a local maximum.

    :param n_components: The number of Gaussians.
    :param covariance_type: ``"full"``; ``"tied"``, one matrix for all; ``"diag"``, a
        variance for each column; or ``"spherical"``, one for all the columns.
    :param tol: Stop when a round changes the mean log likelihood by less than this.
    :param reg_covar: This share of a column's variance within the starting clusters is
        added to each component's, so that one which collapses onto a point keeps a
        finite density. Where that variance is 0, the whole column's is used, or else 1.
    :param max_iter: The most rounds from each start. ``n_iter_`` counts them, and
        ``converged_`` tells whether they were enough.
    :param n_init: How many runs of k-means to start from; the likeliest result wins.
    :param means_init: Start once, from these means and the rows nearest to each.
    :param random_state: The seed for k-means.
    :param progress: Show a bar that counts the rounds.

    >>> model = GaussianMixture(2, means_init=[[0], [9]]).fit([[0], [2], [8], [10]])
    >>> model.means_.round(2).tolist(), model.predict([[7]]).tolist()
    ([[1.0], [9.0]], [1])
    """

    n_components: int = 1
    _: KW_ONLY
    covariance_type: str = "full"
    tol: float = 1e-3
    reg_covar: float = 1e-6
    max_iter: int = 100
    n_init: int = 1
    means_init: ArrayLike | None = None
    random_state: Seed = None
    progress: bool = False

    _learned = "covariances_"
    constraints: ClassVar[Constraints] = {
        "n_components": Integer(at_least=1),
        "covariance_type": Choice("full", "tied", "diag", "spherical"),
        "tol": Number(at_least=0),
        "reg_covar": Number(at_least=0),
        "max_iter": Integer(at_least=1),
        "n_init": Integer(at_least=1),
        "progress": BOOLEAN,
    }

    def fit(self, X: Table, y: object = None) -> Self:
        """Run ``fit_steps`` to its end. ``y`` is ignored."""
        deque(self.fit_steps(X), maxlen=0)
        return self

    @one_fit_at_a_time
    def fit_steps(self, X: Table) -> Iterator[EMStep]:
        """Yield an ``EMStep`` for each start, and one after each round."""
        matrix = self.prepare(X, n_components=self.n_components)
        origin = matrix[0].copy()  # From here, a constant column is exactly 0.
        matrix = matrix - origin
        kind, rng = self.covariance_type, np.random.default_rng(self.random_state)
        results = []
        for run in range(self.n_init if self.means_init is None else 1):
            start, added_variance = self._start(matrix, origin, rng)
            steps = expectation_maximization(matrix, start, kind, added_variance, run)
            shown = counted(
                islice(steps, 1 + self.max_iter), self.progress, unit="round"
            )
            history = [-math.inf]
            try:
                for step in shown:
                    last = step._replace(means=step.means + origin)
                    yield deepcopy(last)  # The next round reads these arrays.
                    history.append(step.log_likelihood)
                    if converged := abs(history[-1] - history[-2]) < self.tol:
                        break
            except np.linalg.LinAlgError:
                raise ValueError(
                    "A component has collapsed onto too few rows to have a covariance. "
                    "Raise reg_covar, or lower n_components."
                ) from None
            results.append((last, len(history) - 2, converged))
        likeliest = max(results, key=lambda result: result[0].log_likelihood)
        best, self.n_iter_, self.converged_ = likeliest
        _, self.weights_, self.means_, self._covariances, _, self.lower_bound_ = best
        self._n_parameters = _count_parameters(self.n_components, len(origin), kind)
        diagonals = best.covariances.diagonal(axis1=1, axis2=2).copy()
        self.covariances_ = {
            "full": best.covariances,
            "tied": best.covariances[0],
            "diag": diagonals,
            "spherical": diagonals[:, 0],
        }[kind]
        if not self.converged_:
            message = f"EM needs more than max_iter={self.max_iter} rounds."
            warnings.warn(message, ConvergenceWarning, stacklevel=4)

    def _start(
        self, X: Floats, origin: Floats, rng: np.random.Generator
    ) -> tuple[tuple[Floats, Floats, Floats], Floats]:
        """The first mixture, and what to add to each column's variances."""
        k = self.n_components
        if self.means_init is None:
            centers = KMeans(k, random_state=rng).fit(X).cluster_centers_
        else:
            centers = (
                as_centers(self.means_init, "means_init", k, self.schema_) - origin
            )
        labels = nearest(X, centers)[0]
        members = np.eye(k)[:, labels]
        # The whole column's variance would swamp clusters that lie far apart.
        means = members @ X / np.maximum(members.sum(axis=1, keepdims=True), 1)
        within, whole = np.square(X - means[labels]).mean(axis=0), X.var(axis=0)
        unit = np.where(within > 1e-20 * whole, within, np.where(whole > 0, whole, 1))
        added = self.reg_covar * unit
        weights, _, covariances = m_step(X, members, self.covariance_type, added)
        return (weights, centers, covariances), added

    def _e_step(self, X: Table) -> tuple[Floats, Floats]:
        return e_step(self.encode(X), self.weights_, self.means_, self._covariances)

    def predict_proba(self, X: Table) -> Floats:
        """Each component's responsibility for each row, in shape (rows, components)."""
        return self._e_step(X)[0].T

    def predict(self, X: Table) -> Integers:
        """The number of each row's most responsible component."""
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def fit_predict(self, X: Table, y: object = None) -> Integers:
        """Fit, and give each training row's most responsible component."""
        return self.fit(X).predict(X)

    def score_samples(self, X: Table) -> Floats:
        """The logarithm of the density at each row."""
        return self._e_step(X)[1]

    def score(self, X: Table, y: object = None) -> float:
        """The mean log likelihood."""
        return float(self.score_samples(X).mean())

    def aic(self, X: Table) -> float:
        """-2 ln L, plus 2 for each free parameter. Lower is better."""
        return float(-2 * self.score_samples(X).sum() + 2 * self._n_parameters)

    def bic(self, X: Table) -> float:
        """-2 ln L, plus ln n for each free parameter. Lower is better."""
        logs = self.score_samples(X)
        return float(-2 * logs.sum() + math.log(len(logs)) * self._n_parameters)


def _count_parameters(k: int, d: int, covariance_type: str) -> int:
    matrix = d * (d + 1) // 2
    spreads = {"full": k * matrix, "tied": matrix, "diag": k * d, "spherical": k}
    return k - 1 + k * d + spreads[covariance_type]
