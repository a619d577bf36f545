"""Check the data that ``fit`` is given, and turn them into samples."""

import numpy as np
from numpy.typing import ArrayLike

from mlsteps.arrays import Floats, Labels, Table
from mlsteps.base import Classifier, Learner, as_weights, encode_examples
from mlsteps.trees._criteria import ClassCriterion, SquaredError
from mlsteps.trees._sample import Sample


def training_sample(
    model: Learner, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None
) -> Sample:
    """Start a fit."""
    matrix, targets = model.prepare(X, y)  # type: ignore[attr-defined]
    weights = None if sample_weight is None else as_weights(sample_weight, len(matrix))
    return _sample(model, matrix, targets, weights)


def validation_sample(
    model: Learner, X_val: Table | None, y_val: ArrayLike | None, new_classes: bool
) -> Sample | None:
    """The user's validation set, if there is one."""
    if X_val is None and y_val is None:
        return None
    if X_val is None or y_val is None:
        raise ValueError("Pass both X_val and y_val, or neither.")
    return _sample(model, *encode_examples(model, X_val, y_val, "_val", new_classes))


def _sample(model: Learner, X: Floats, y: Labels, w: Floats | None = None) -> Sample:
    if isinstance(model, Classifier):
        name = getattr(model, "criterion", "gini").replace("gain_ratio", "entropy")
        return Sample.of(X, ClassCriterion(name, model.classes_), y, w)
    if np.abs(y).max() > 1e150:
        raise ValueError("y has values beyond 1e150, too big to square. Rescale it.")
    return Sample.of(X, SquaredError(), y, w)
