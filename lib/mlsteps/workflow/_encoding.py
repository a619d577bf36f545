"""Any table as standardized numbers, for learners that measure or weigh columns."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from mlsteps.arrays import Floats, Labels, Table
from mlsteps.tables import FEWEST_GAPS, Schema, as_frame, as_table

#: Beyond this, a column's rarer categories share one column of zeros and ones.
_MOST_CATEGORIES = 50
#: But the columns that have more may divide this number among them.
_SHARED_CATEGORIES = 200


class NumericEncoder(TransformerMixin, BaseEstimator):
    """The first step of ``on_numbers``."""

    def fit(self, X: Table, y: ArrayLike | None = None) -> Self:
        """Learn the columns' kinds, means, scales and categories."""
        validate_data(self, X, skip_check_array=True)
        self.schema_ = Schema.learn(X)
        numbers, codes = self._parts(X)
        known = np.maximum(np.sum(~np.isnan(numbers), axis=0), 1)
        self.means_ = np.nansum(numbers, axis=0) / known
        self.constant_ = ~(np.fmin.reduce(numbers) < np.fmax.reduce(numbers))
        self.marked_ = np.flatnonzero(np.isnan(numbers).sum(axis=0) >= FEWEST_GAPS)
        n_many = sum(
            len(c.levels or ()) >= _MOST_CATEGORIES for c in self.schema_.columns
        )
        encoder = OneHotEncoder(
            handle_unknown="infrequent_if_exist",
            max_categories=max(_MOST_CATEGORIES, _SHARED_CATEGORIES // max(n_many, 1)),
            sparse_output=False,
        )
        self.steps_ = [
            step.fit(part) if part.shape[1] else None
            for step, part in (
                (StandardScaler(), self._filled(numbers)),
                (encoder, codes),
            )
        ]
        return self

    def transform(self, X: Table) -> Floats:
        """A matrix with no gaps, and a row for each row of ``X``."""
        check_is_fitted(self)
        validate_data(self, X, reset=False, skip_check_array=True)
        numbers, codes = self._parts(X)
        parts = zip(self.steps_, (self._filled(numbers), codes), strict=True)
        encoded = [step.transform(part) for step, part in parts if step]
        return np.hstack([*encoded, np.isnan(numbers[:, self.marked_])])

    def get_feature_names_out(self, input_features: object = None) -> Labels:
        """The numeric columns' names, and then one such as "color=red" for each 1."""
        check_is_fitted(self)
        columns, encoder = self.schema_.columns, self.steps_[1]
        names = [column.name for column in columns if column.levels is None]
        marks = [f"{names[j]}=(missing)" for j in self.marked_]
        levels = [(c.name, c.levels) for c in columns if c.levels is not None]
        if encoder is not None:
            numbers = [str(j) for j in range(len(levels))]
            for generated in encoder.get_feature_names_out(numbers):
                j, _, code = generated.partition("_")
                name, own = levels[int(j)]
                words = {"nan": "(missing)", "infrequent_sklearn": "(rare)"}
                names.append(f"{name}={words.get(code) or own[int(float(code))]}")
        return np.array([*names, *marks], dtype=object)

    def _parts(self, X: Table) -> tuple[Floats, Floats]:
        matrix = self.schema_.encode(X)
        is_numeric = np.array([c.levels is None for c in self.schema_.columns])
        # The schema gives no code to an unseen category, which is rare and not a gap.
        is_unseen = np.isnan(matrix) & as_frame(as_table(X)).notna().to_numpy()
        return matrix[:, is_numeric], np.where(is_unseen, -1, matrix)[:, ~is_numeric]

    def _filled(self, numbers: Floats) -> Floats:
        # A column that never varied has no scale, and its weights were never trained.
        return np.where(np.isnan(numbers) | self.constant_, self.means_, numbers)


def on_numbers(model: Any) -> Pipeline:
    """``model`` in a pipeline, behind a step that turns any table into numbers.

    Numbers and dates are standardized, with the mean in each gap. A column with ten
    gaps or more gets a second one that marks them, and one that never varied in
    training is 0 from then on. Categories are one-hot encoded: a gap counts as a
    category of its own, and the rarest share a column. The limit is 200 for one column
    of many categories, 100 each for two, and never under 50. An unseen category joins
    the rarest, or else gets only zeros.
    ``pipeline[0].get_feature_names_out()`` names the columns that ``pipeline[-1]``, the
    model, was given.

    >>> from mlsteps import datasets, linear
    >>> X, y = datasets.load("penguins")
    >>> on_numbers(linear.SVC()).fit(X, y).predict(X.head(1)).tolist()
    ['Adelie']
    """
    pipeline: Pipeline = make_pipeline(NumericEncoder(), model)
    return pipeline
