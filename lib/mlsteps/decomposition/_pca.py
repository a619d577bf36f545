"""Principal component analysis: the directions in which the rows vary most."""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from mlsteps.arrays import Floats, Table
from mlsteps.base import Unsupervised
from mlsteps.constraints import BOOLEAN, Constraints, Integer, Number

#: Rows are centered this many at a time, to stay in the cache.
_ROWS = 2048


def principal_axes(X: Floats, mean: Floats) -> tuple[Floats, Floats]:
    """The covariance matrix's eigenvalues, largest first, and its eigenvectors as rows.

    They come from the singular value decomposition of the centered rows, C = U S V',
    in which C'C = V S² V'.
    """
    n, d = X.shape
    if n > d:
        # C'C is small and has the same V. But a variance of 1e-10 of the largest keeps
        # only six digits in it, so for those we decompose C itself.
        means = np.tile(mean, (min(n, _ROWS), 1))  # Quicker than broadcasting.
        blocks = (X[at : at + _ROWS] - means[: n - at] for at in range(0, n, _ROWS))
        scatter = np.asarray(sum(C.T @ C for C in blocks))
        _, squares, axes = np.linalg.svd(scatter, hermitian=True)
    if n <= d or squares[-1] <= 1e-10 * squares[0]:
        _, singular_values, axes = np.linalg.svd(X - mean, full_matrices=False)
        squares = singular_values**2
    # An axis is as good as its opposite. We take the one whose largest entry is > 0.
    largest = np.abs(axes).round(12).argmax(axis=1)
    signs = np.sign(axes[np.arange(len(axes)), largest])
    return squares / (n - 1), axes * signs[:, None]


@dataclass(eq=False, repr=False)
class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Unsupervised):
    """Project the centered rows onto the directions of greatest variance.

    ``components_`` has a unit vector in each of its ``n_components_`` rows, whose entry
    of greatest size is positive (the first, of equals). ``explained_variance_`` holds
    the variance along each, dividing by n - 1, and ``explained_variance_ratio_`` its
    share of the total. The columns are centered at ``mean_``, and are not scaled;
    ``singular_values_`` are those of that centered table.

    :param n_components: How many to keep. A fraction keeps the fewest that explain more
        than that share of the variance, and None keeps all.
    :param whiten: Scale each coordinate to a variance of 1. One without variance is 0.

    >>> model = PCA(1).fit([[0, 0], [3, 4], [6, 8]])
    >>> model.components_.round(3), model.transform([[6, 8]]).round(3)
    (array([[0.6, 0.8]]), array([[5.]]))
    """

    n_components: float | None = None
    _: KW_ONLY
    whiten: bool = False

    _learned = "components_"
    constraints: ClassVar[Constraints] = {
        "n_components": Integer(at_least=1) | Number(above=0, below=1) | None,
        "whiten": BOOLEAN,
    }

    def fit(self, X: Table, y: object = None) -> Self:
        """Find the components. ``y`` is ignored."""
        matrix = self.prepare(X)
        if (n := len(matrix)) < 2:
            raise ValueError("X has 1 sample, and a variance needs two or more.")
        mean = np.ones(n) @ matrix / n
        # Rounding must not give a constant column a variance.
        for j in np.flatnonzero(np.abs(mean - matrix[0]) <= 1e-9 * np.abs(mean)):
            mean[j] = matrix[0, j] + np.mean(matrix[:, j] - matrix[0, j])
        variances, axes = principal_axes(matrix, mean)
        shares = variances / (variances.sum() or 1.0)
        k = len(axes)
        if isinstance(self.n_components, Integral):
            Integer(at_least=1, at_most=k).check("n_components", self.n_components)
            k = int(self.n_components)
        elif self.n_components is not None:
            k = min(k, 1 + int(np.sum(shares.cumsum() <= self.n_components)))
        self.mean_, self.components_ = mean, axes[:k]
        self.n_components_ = self._n_features_out = k
        self.explained_variance_ = variances[:k]
        self.explained_variance_ratio_ = shares[:k]
        self.singular_values_ = np.sqrt(variances[:k] * (n - 1))
        return self

    def transform(self, X: Table) -> Floats:
        """Each row's coordinates along the components, in shape (rows, components)."""
        coordinates = (self.encode(X) - self.mean_) @ self.components_.T
        units = self._units()
        return np.asarray(coordinates / np.where(units > 0, units, np.inf))

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The rows that some coordinates stand for, in the original columns."""
        check_is_fitted(self)
        coordinates = np.asarray(X, dtype=np.float64)
        if coordinates.shape[1:] != (self.n_components_,):
            raise ValueError(
                f"Expected rows of {self.n_components_} coordinates; got an array of "
                f"shape {coordinates.shape}."
            )
        return np.asarray(coordinates * self._units() @ self.components_ + self.mean_)

    def _units(self) -> Floats:
        if not self.whiten:
            return np.ones(self.n_components_)
        spreads = np.sqrt(self.explained_variance_)
        # A cell is rounded in proportion to its size, not to its column's spread.
        rounding = 1e-15 * np.abs(self.components_) @ np.abs(self.mean_)
        return np.where(spreads > 1e-14 * spreads[0] + rounding, spreads, 0.0)
