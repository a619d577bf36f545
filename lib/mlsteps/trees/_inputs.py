"""Check the data that ``fit`` is given, and turn them into samples."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from mlsteps.arrays import Floats, Table
from mlsteps.base import Classifier, Learner, as_weights
from mlsteps.tables import as_column
from mlsteps.trees._criteria import ClassCriterion, SquaredError
from mlsteps.trees._sample import Sample


def training_sample(
    model: Learner,
    X: Table,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    criterion: str = "gini",
) -> Sample:
    """Start a fit: check the user's data. A regressor ignores ``criterion``."""
    matrix, targets = model.prepare(X, y)  # type: ignore[attr-defined]
    weights = None if sample_weight is None else as_weights(sample_weight, len(matrix))
    if not isinstance(model, Classifier):
        return Sample.of(matrix, SquaredError(), _squarable(targets), weights)
    name = "entropy" if criterion == "gain_ratio" else criterion
    return Sample.of(matrix, ClassCriterion(name, model.classes_), targets, weights)


def validation_sample(
    model: Learner, training: Sample, X_val: Table | None, y_val: ArrayLike | None
) -> Sample | None:
    """The user's validation set, if any. A class that training never saw is -1."""
    if X_val is None and y_val is None:
        return None
    if X_val is None or y_val is None:
        raise ValueError("Pass both X_val and y_val, or neither.")
    validate_data(model, X_val, reset=False, skip_check_array=True)
    matrix, labels = model.schema_.encode(X_val), as_column(y_val, "y_val")
    if len(matrix) != len(labels):
        raise ValueError(f"X_val has {len(matrix)} rows, but y_val has {len(labels)}.")
    if (classes := training.criterion.classes) is None:
        if labels.dtype.kind not in "fiub":
            raise ValueError(f"y_val must hold numbers; got {labels.tolist()[0]!r}.")
        y = _squarable(labels.astype(np.float64))
        return Sample.of(matrix, training.criterion, y, None)
    codes = pd.Index(classes).get_indexer(pd.Index(labels))
    if (codes < 0).all():
        raise ValueError(
            f"y_val holds labels such as {labels.tolist()[0]!r}, and none of the "
            f"training classes, such as {classes.tolist()[0]!r}."
        )
    return Sample.of(matrix, training.criterion, codes, None)


def _squarable(y: Floats) -> Floats:
    if np.abs(y).max() > 1e150:
        raise ValueError("y has values beyond 1e150, too big to square. Rescale it.")
    return y
