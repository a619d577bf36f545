"""Bayes' theorem in logs: from a prior and a likelihood to a posterior."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Integers, Table
from mlsteps.base import Classifier
from mlsteps.constraints import Number

Priors: TypeAlias = Mapping[Any, float] | ArrayLike


class GenerativeClassifier(Classifier):
    """A subclass models each class's likelihood, and this turns it around."""

    _learned = "priors_"
    priors: Priors | None
    #: The prior of each class, in the order of ``classes_``.
    priors_: Floats

    def predict_log_proba(self, X: Table) -> Floats:
        """The natural log of each class's posterior, exact even where that is tiny."""
        return self._log_posterior(self._log_joint(self.encode(X))).T

    def predict_proba(self, X: Table) -> Floats:
        """The posterior of each class, in the order of ``classes_``."""
        return np.exp(self.predict_log_proba(X))

    def _log_joint(self, X: Floats) -> Floats:
        """ln P(c) + ln P(x | c), up to a term that classes share: (classes, rows)."""
        raise NotImplementedError

    def _log_posterior(self, scores: Floats) -> Floats:
        """Divide each row's joint probabilities by their sum, P(x)."""
        impossible = ~np.isfinite(scores.max(axis=0))
        if impossible.any():
            warnings.warn(
                f"Every class gives probability 0 to {impossible.sum()} of the rows, "
                f"first at position {impossible.argmax()}, so they get the priors. "
                "The cause is a zero count with m=0, or an enormous number.",
                stacklevel=3,
            )
            scores[:, impossible] = log(self.priors_)[:, None]
        # With the best score at 0, the sum is at least 1 and cannot underflow.
        scores -= scores.max(axis=0)
        scores[scores > -1e-12] = 0  # Rounding must not decide a tie.
        scores -= np.log(np.exp(scores).sum(axis=0))
        return scores

    def _group_by_class(self, X: Table, y: ArrayLike) -> tuple[list[Floats], Floats]:
        """Start a fit: return a copy of each class's rows, and the priors."""
        matrix, codes = self.prepare(X, y)
        sizes = np.bincount(codes)
        rows = np.split(np.argsort(codes, kind="stable"), sizes.cumsum()[:-1])
        groups = [_by_columns(matrix, own) for own in rows]
        if self.priors is None:
            return groups, sizes / len(codes)
        return groups, as_priors(self.priors, self.classes_.tolist())


def _by_columns(matrix: Floats, rows: Integers) -> Floats:
    """``matrix[rows]`` with each column in one piece, where NumPy sums it fastest."""
    if matrix.flags.f_contiguous:
        return matrix.T.take(rows, axis=1).T
    taken = np.empty((len(rows), matrix.shape[1]), order="F")
    # A block at a time stays in cache, and the whole matrix would not.
    for start in range(0, len(rows), 2048):
        block = slice(start, start + 2048)
        taken[block] = matrix.take(rows[block], axis=0)
    return taken


def as_priors(priors: Priors, classes: Sequence[object]) -> Floats:
    """One probability for each class, given by label or in the order of the classes."""
    if isinstance(priors, Mapping | pd.Series):
        by_label = dict(priors.items())
        if {c for c, p in by_label.items() if p != 0 or c in classes} != set(classes):
            raise ValueError(
                f"priors must name the classes {classes}; got {list(by_label)}. In "
                "cross-validation, a training fold may lack a rare class."
            )
        priors = [by_label[label] for label in classes]
    shares = np.asarray(priors, dtype=object)
    if shares.shape != (len(classes),):
        raise ValueError(
            f"priors must hold one number for each of {classes}; got {priors!r}."
        )
    for share in shares:
        Number(at_least=0).check("Each of the priors", share)
    if abs(shares.sum() - 1) > 1e-6:
        raise ValueError(f"priors must sum to 1, but sum to {float(shares.sum()):g}.")
    return shares.astype(np.float64)


def log(probabilities: Floats) -> Floats:
    """The natural log, which takes 0 to minus infinity without complaint."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
