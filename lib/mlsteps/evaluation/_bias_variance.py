"""Divide a learning method's error into bias, variance and noise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Labels, Seed, Table
from mlsteps.constraints import Choice, Integer, Number, constrained
from mlsteps.evaluation._inputs import (
    as_labels,
    as_numbers,
    classes_in,
    count_rows,
    take_rows,
)
from mlsteps.evaluation._problem import fit_copy, predicts_classes, require_model
from mlsteps.evaluation._report import Sentence, figure
from mlsteps.parallel import repeat
from mlsteps.tables import as_column, require_in_step

LOSS = Choice("squared", "zero_one")


@dataclass(frozen=True, repr=False)
class Decomposition(Sentence):
    """The parts of an expected error, each averaged over the test points.

    Under squared loss, ``bias`` is the *squared* bias. Under 0-1 loss ``variance`` is
    the net effect of varying, which can be negative, and ``disagreement`` is how often
    a model differs from the most common prediction. ``noise`` is None if it could not
    be told apart from the bias, which then includes it.

    >>> Decomposition("squared", bias=0.04, variance=0.01, noise=0.09, n_models=200)
    Over 200 models, the mean squared error is 0.140: 0.040 from squared bias, 0.010
    from variance and 0.090 from noise.
    """

    loss: str
    bias: float
    variance: float
    noise: float | None
    n_models: int
    disagreement: float | None = None

    @property
    def error(self) -> float:
        """The expected error: the sum of the parts."""
        return self.bias + self.variance + (self.noise or 0.0)

    def __str__(self) -> str:
        measure, bias, variance = "mean squared error", "squared bias", "variance"
        if self.loss == "zero_one":
            measure, bias, variance = "error rate", "bias", "net variance"
        start = f"Over {self.n_models:,} models, the {measure} is {figure(self.error)}:"
        first = f"{figure(self.bias)} from {bias}"
        second = f"{figure(self.variance)} from {variance}"
        if self.noise is None:
            return f"{start} {first} and noise together, and {second}."
        return f"{start} {first}, {second} and {figure(self.noise)} from noise."


@constrained(loss=LOSS, noise_variance=Number(at_least=0))
def decompose_error(
    predictions: ArrayLike,
    truth: Table,
    *,
    loss: str = "squared",
    noise_variance: float = 0.0,
) -> Decomposition:
    r"""Decompose the error of ``predictions``, which has shape (models, test points).

    With ``loss="squared"``, ``truth`` holds the noiseless targets :math:`f`. With
    :math:`\bar f` for the models' mean, the parts are :math:`(\bar f - f)^2`,
    :math:`\mathbb{E}[(\hat f - \bar f)^2]` and ``noise_variance``. The mean of R models
    is itself unsteady, so on average 1/R of the variance is counted as bias.

    With ``loss="zero_one"``, ``truth`` holds noiseless labels, or is a DataFrame of the
    true probabilities :math:`P`, with a column named for each class. Let :math:`y^*` be
    the most probable class and :math:`y_m` the most common prediction (the first in
    sorted order, if tied). As in James (2003), the noise is :math:`1 - P(y^*)`, the
    bias adds :math:`P(y^*) - P(y_m)`, and the variance adds
    :math:`P(y_m) - \mathbb{E}[P(\hat y)]`.

    >>> parts = decompose_error([[0.2], [0.4]], [0.5])
    >>> round(parts.bias, 6), round(parts.variance, 6)
    (0.04, 0.01)
    """
    known = _read_truth(truth, loss, noise_variance)
    table = np.asarray(predictions)
    if table.ndim != 2 or len(table) < 2 or table.shape[1] != len(known):
        raise ValueError(
            "predictions needs a row for each of two or more models, and a column for "
            f"each of the {len(known)} test points; got the shape {table.shape}."
        )
    if isinstance(known, pd.DataFrame):
        labels = as_labels(table.ravel(), "predictions")
        unnamed = _holds_probabilities(truth) and isinstance(
            known.columns, pd.RangeIndex
        )
        if unnamed and (strays := set(labels.tolist()) - set(known.columns)):
            raise ValueError(
                f"The predictions hold {min(strays)!r}, but the columns of truth are "
                "numbered from 0. Pass a DataFrame whose columns are the classes."
            )
        return _zero_one(labels.reshape(table.shape), known)
    numbers = as_numbers(table.ravel(), "predictions").reshape(table.shape)
    bias = float(np.mean((numbers.mean(axis=0) - known) ** 2))
    variance = float(numbers.var(axis=0).mean())
    return Decomposition(loss, bias, variance, float(noise_variance), len(table))


def _zero_one(predictions: Labels, truth: pd.DataFrame) -> Decomposition:
    if isinstance(predictions.item(0), str) != isinstance(truth.columns[0], str):
        raise ValueError(
            f"The predictions are labels such as {predictions.item(0)!r}, but the true "
            f"classes are {truth.columns.tolist()}. Text never equals a number."
        )
    classes = classes_in(predictions.ravel())
    chance: dict[object, Floats] = dict(zip(truth, truth.to_numpy().T, strict=True))
    # Both have a row for each predicted class, and a column for each test point.
    votes = np.array([np.mean(predictions == c, axis=0) for c in classes])
    right = np.array([chance.get(c, np.zeros(len(truth))) for c in classes])
    # The accuracies of the best possible answer, the most common one, and one model's.
    best = float(truth.max(axis=1).mean())
    common = float(right[votes.argmax(axis=0), np.arange(len(truth))].mean())
    single = float((votes * right).sum(axis=0).mean())
    parts = best - common, common - single, 1 - best
    disagreement = float(1 - votes.max(axis=0).mean())
    return Decomposition("zero_one", *parts, len(predictions), disagreement)


@constrained(
    loss=LOSS | None, noise_variance=Number(at_least=0), n_repeats=Integer(at_least=2)
)
def bias_variance(
    estimator: Any,
    sample: Callable[[np.random.Generator], tuple[Table, ArrayLike]],
    X_test: Table,
    truth: Table,
    *,
    loss: str | None = None,
    noise_variance: float = 0.0,
    n_repeats: int = 200,
    random_state: Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Decomposition:
    """Fit on ``n_repeats`` fresh training sets, and decompose the error at ``X_test``.

    ``sample(rng)`` draws one training set ``(X, y)`` with the generator it is given.
    ``truth`` and ``noise_variance`` are as in ``decompose_error``, and ``n_jobs`` and
    ``progress`` as in ``cross_validate``. By default the loss is ``"zero_one"`` for a
    classifier and ``"squared"`` for a regressor.

    The mean of 4 targets with noise of variance 1 has a variance of 1/4:

    >>> from mlsteps.evaluation import DummyRegressor
    >>> def sample(rng):
    ...     return np.zeros((4, 1)), rng.normal(size=4)
    >>> parts = bias_variance(DummyRegressor(), sample, [[0]], [0], random_state=0)
    >>> 0.2 < parts.variance < 0.3
    True
    """
    require_model("The model", estimator)
    if not callable(sample):
        raise TypeError(
            "sample must be a function that draws a training set. For one fixed "
            "training set, use bootstrap_bias_variance."
        )
    if count_rows(X_test) != count_rows(truth):
        raise ValueError(
            f"X_test has {count_rows(X_test)} rows, but the truth is given for "
            f"{count_rows(truth)}."
        )
    require_in_step("X_test", X_test, "truth", truth)
    if loss is None:
        of_classes = _holds_probabilities(truth) or predicts_classes(estimator, truth)
        loss = "zero_one" if of_classes else "squared"
    _read_truth(truth, loss, noise_variance)  # Refuse now, before the slow part.
    rng = np.random.default_rng(random_state)
    jobs = ((estimator, *sample(rng), X_test) for _ in range(n_repeats))
    rows = repeat(_predict, jobs, total=n_repeats, n_jobs=n_jobs, progress=progress)
    return decompose_error(rows, truth, loss=loss, noise_variance=noise_variance)


def bootstrap_bias_variance(
    estimator: Any,
    X_train: Table,
    y_train: ArrayLike,
    X_test: Table,
    y_test: ArrayLike,
    *,
    loss: str | None = None,
    n_repeats: int = 200,
    random_state: Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Decomposition:
    """``bias_variance`` for real data: training sets are drawn with replacement.

    One noisy target for each test row **cannot separate noise from bias**, so ``bias``
    holds both and ``noise`` is None. The variance is only a rough guide, too. Every
    resample shares the accidents of ``X_train``, and those are counted as bias: for
    one nearest neighbor, nearly half of the variance is.

    >>> from mlsteps.evaluation import DummyRegressor
    >>> bootstrap_bias_variance(DummyRegressor(), [[0], [1]], [3, 3], [[2]], [5])
    Over 200 models, the mean squared error is 4.000: 4.000 from squared bias and noise
    together, and 0.000 from variance.
    """
    targets = as_column(y_train, "y_train")
    count_rows(X_train, y_train)
    require_in_step("X_test", X_test, "y_test", y_test)

    def resample(rng: np.random.Generator) -> tuple[Table, Labels]:
        rows = rng.integers(len(targets), size=len(targets))
        return take_rows(X_train, rows), targets[rows]

    parts = bias_variance(
        estimator,
        resample,
        X_test,
        y_test,
        loss=loss,
        n_repeats=n_repeats,
        random_state=random_state,
        n_jobs=n_jobs,
        progress=progress,
    )
    return replace(parts, bias=parts.bias + (parts.noise or 0.0), noise=None)


def _predict(model: Any, X: Table, y: ArrayLike, X_test: Table) -> Labels:
    return np.ravel(fit_copy(model, X, y).predict(X_test))


def _holds_probabilities(truth: Table) -> bool:
    return np.ndim(truth) == 2 and np.shape(truth)[1] > 1


def _read_truth(truth: Table, loss: str, noise: float) -> Floats | pd.DataFrame:
    """The true targets, or under 0-1 loss each class's probability at each point."""
    if loss == "squared":
        return as_numbers(truth, "truth")
    if noise:
        raise ValueError(
            "noise_variance is for squared loss. For noisy classes, give their "
            "probabilities as the truth."
        )
    if not _holds_probabilities(truth):
        return pd.get_dummies(as_labels(truth, "truth"), dtype=float)
    frame = truth if isinstance(truth, pd.DataFrame) else pd.DataFrame(np.array(truth))
    shares = as_numbers(frame.to_numpy().ravel(), "truth").reshape(frame.shape)
    if (shares < 0).any() or not np.allclose(shares.sum(axis=1), 1):
        raise ValueError("Each row of truth must hold probabilities that add up to 1.")
    return pd.DataFrame(shares, columns=frame.columns)
