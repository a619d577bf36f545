"""Bagging: train members on bootstrap samples, and average what they say."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.utils import Tags, get_tags

from mlsteps.arrays import Floats, Integers, Labels, Mask, Seed, Table
from mlsteps.base import Classifier, Learner, Regressor, with_exact_ties
from mlsteps.constraints import BOOLEAN, Constraints, Integer, Number
from mlsteps.evaluation import DummyClassifier
from mlsteps.parallel import repeat
from mlsteps.tables import as_frame
from mlsteps.trees import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    Sample,
    many_valued,
    training_sample,
)

#: A member's bootstrap sample, as row numbers, and seeds for its own random choices.
Draw: TypeAlias = tuple[Integers, list[int]]
#: A function from rows and seeds to a fitted member, and how many seeds it needs.
MemberFitter: TypeAlias = tuple[Callable[[Integers, list[int]], Any], int]


@dataclass(eq=False, repr=False, kw_only=True)
class Averaging(Learner):
    """What bagging and forests share. A subclass says how to train and ask a member."""

    max_samples: float | None = None
    bootstrap: bool = True
    oob_score: bool = False
    random_state: Seed = None
    n_jobs: int | None = None
    progress: bool = False

    n_estimators = 0  # A subclass makes it a parameter, in its own position.
    # A member that cannot take the table as it came refuses it itself.
    takes_raw_tables = True
    _learned = "estimators_"
    constraints: ClassVar[Constraints] = {
        "n_estimators": Integer(at_least=1),
        "max_samples": Integer(at_least=1) | Number(above=0, at_most=1) | None,
        "bootstrap": BOOLEAN,
        "oob_score": BOOLEAN,
        "progress": BOOLEAN,
    }

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Train ``n_estimators`` members, and keep them as ``estimators_``."""
        table = training_sample(self, X, y)
        inputs, n = self._inputs(X, table.columns.T), len(table.y)
        fit_member, n_seeds = self._member_fitter(inputs, table)
        samples: Iterable[Draw] = self._bootstrap_samples(n, n_seeds)
        if self.oob_score:
            samples = list(samples)  # They are needed twice.
        members = repeat(
            fit_member,
            samples,
            total=self.n_estimators,
            n_jobs=self.n_jobs,
            progress=self.progress,
        )
        if self.oob_score:
            out_of_bag = [np.bincount(rows, minlength=n) == 0 for rows, _ in samples]
            self._score_out_of_bag(members, out_of_bag, inputs, table.y)
        self.estimators_: list[Any] = members
        return self

    def _bootstrap_samples(self, n: int, n_seeds: int) -> Iterator[Draw]:
        """All the drawing is done here, in order, so ``n_jobs`` cannot change it."""
        size, rng = self._resample_size(n), np.random.default_rng(self.random_state)
        for _ in range(self.n_estimators):
            rows = rng.choice(n, size, replace=self.bootstrap)
            yield rows, [int(rng.integers(2**31)) for _ in range(n_seeds)]

    def _average(self, X: Table) -> Floats:
        """The prediction: the mean of what the members say."""
        inputs = self._inputs(X, self.encode(X))
        total = sum(self._answers(member, inputs) for member in self.estimators_)
        return np.asarray(total / len(self.estimators_))

    def _resample_size(self, n: int) -> int:
        if isinstance(self.max_samples, Integral):
            Integer(at_least=1, at_most=n).check("max_samples", self.max_samples)
            return int(self.max_samples)
        return max(1, round((self.max_samples or 1.0) * n))

    def _score_out_of_bag(
        self, members: list[Any], out_of_bag: list[Mask], inputs: Any, y: Labels
    ) -> None:
        """Let each row be predicted by the members that never saw it."""
        votes = np.sum(out_of_bag, axis=0)
        if not (judged := votes > 0).any():
            raise ValueError(
                "oob_score needs rows that a member has not seen, and there are none. "
                "Set bootstrap=True, or lower max_samples."
            )
        total = sum(
            unseen[:, None] * self._answers(member, inputs)
            for member, unseen in zip(members, out_of_bag, strict=True)
        )
        answers = total / np.where(judged, votes, np.nan)[:, None]
        if isinstance(self, Classifier):
            self.oob_decision_function_ = answers = with_exact_ties(answers)
            self.oob_score_ = float(np.mean(answers[judged].argmax(1) == y[judged]))
        else:
            from sklearn.metrics import r2_score  # It is slow to load in a browser.

            self.oob_prediction_ = answers[:, 0]
            self.oob_score_ = float(r2_score(y[judged], answers[judged, 0]))

    def _inputs(self, X: Table, matrix: Floats) -> Any:
        """The table in the form that the members take."""
        raise NotImplementedError

    def _member_fitter(self, inputs: Any, table: Sample) -> MemberFitter:
        raise NotImplementedError

    def _answers(self, member: Any, inputs: Any) -> Floats:
        """In shape (rows, classes), or (rows, 1) for numbers."""
        raise NotImplementedError


class AveragingClassifier(Averaging, Classifier):
    def predict_proba(self, X: Table) -> Floats:
        """The mean of the members' probabilities, in shape (rows, classes)."""
        return with_exact_ties(self._average(X))


class AveragingRegressor(Averaging, Regressor):
    def predict(self, X: Table) -> Floats:
        """The mean of the members' predictions, in shape (rows,)."""
        return self._average(X)[:, 0]


@dataclass(eq=False, repr=False)
class Bagging(Averaging):
    estimator: Any = None
    n_estimators: int = 10

    _default: ClassVar[type[Learner]]

    def _member_fitter(self, inputs: Any, table: Sample) -> MemberFitter:
        model = clone(self._model())
        if is_classifier(self) and is_regressor(model):
            raise TypeError(
                f"{type(model).__name__} predicts numbers. Bag a classifier instead, "
                "or use BaggingRegressor."
            )
        y = self.classes_[table.y] if isinstance(self, Classifier) else table.y
        seeded = [name for name in model.get_params() if name.endswith("random_state")]
        # To a tree, the copies of a row would be evidence that its rare level matters.
        is_tree = isinstance(model, DecisionTreeClassifier | DecisionTreeRegressor)
        by_weight = is_tree and bool(many_valued(self.schema_))
        return partial(_fit_member, model, seeded, by_weight, inputs, y), len(seeded)

    def _inputs(self, X: Table, matrix: Floats) -> Any:
        if isinstance(X, pd.DataFrame):
            return X
        numeric = all(column.is_numeric for column in self.schema_.columns)
        return matrix if numeric else as_frame(X).to_numpy(dtype=object)

    def _model(self) -> Any:
        model = self._default() if self.estimator is None else self.estimator
        if not hasattr(model, "__sklearn_tags__"):
            raise TypeError(
                "The first argument, estimator, must inherit from base.Classifier, "
                f"base.Regressor or scikit-learn's BaseEstimator; got {model!r}."
            )
        return model

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self._model()).input_tags.allow_nan
        return tags


class BaggingClassifier(Bagging, AveragingClassifier):
    """The mean of the probabilities of classifiers trained on resamples of the rows.

    A member without ``predict_proba`` gives all its probability to the class that it
    predicts. Where it refuses a resample of one class, a ``DummyClassifier`` stands in.

    :param estimator: Any scikit-learn-style classifier; by default, a full tree. Each
        member is a copy with a seed of its own.
    :param n_estimators: The number of members.
    :param max_samples: The size of a resample: a count, or a fraction of the rows.
        None means as many as there are rows.
    :param bootstrap: Whether rows are drawn with replacement.
    :param oob_score: Let the members that never saw a row predict it. Their mean goes
        in ``oob_decision_function_`` (NaN if all saw the row), and its accuracy on the
        rows that have one in ``oob_score_``.
    :param random_state: The seed for the resamples and the members.
    :param n_jobs: How many processes train the members; -1 means one for each core.
        The members are the same at any value.
    :param progress: Show a bar that counts the members.

    >>> X, y = [[1], [2], [3], [7], [8], [9]], ["low"] * 3 + ["high"] * 3
    >>> BaggingClassifier(random_state=0).fit(X, y).predict([[0], [10]]).tolist()
    ['low', 'high']
    """

    _default = DecisionTreeClassifier

    def _answers(self, member: Any, inputs: Any) -> Floats:
        if not hasattr(member, "predict_proba"):
            votes = np.equal.outer(member.predict(inputs), self.classes_)
            return np.asarray(votes, dtype=np.float64)
        # A resample may lack a class.
        answers = np.zeros((len(inputs), len(self.classes_)))
        known = pd.Index(self.classes_).get_indexer(member.classes_)
        answers[:, known] = member.predict_proba(inputs)
        return answers


class BaggingRegressor(Bagging, AveragingRegressor):
    """The mean of regressors trained on resamples of the rows.

    The parameters are ``BaggingClassifier``'s. With ``oob_score``, the out-of-bag
    predictions go in ``oob_prediction_``, and their R² in ``oob_score_``.

    >>> model = BaggingRegressor(n_estimators=50, random_state=0)
    >>> bool(1 < model.fit([[1], [2]], [0, 8]).predict([[1]])[0] < 3)
    True
    """

    _default = DecisionTreeRegressor

    def _answers(self, member: Any, inputs: Any) -> Floats:
        return np.asarray(member.predict(inputs), dtype=np.float64).reshape(-1, 1)


def _fit_member(
    model: Any,
    seeded: list[str],
    by_weight: bool,
    X: Any,
    y: Labels,
    rows: Integers,
    seeds: list[int],
) -> Any:
    member = clone(model).set_params(**dict(zip(seeded, seeds, strict=True)))
    if by_weight:
        rows, copies = np.unique(rows, return_counts=True)
        return member.fit(X.take(rows, axis=0), y[rows], sample_weight=copies)
    try:
        return member.fit(X.take(rows, axis=0), y[rows])
    except ValueError:
        # Some learners refuse one class, and a resample may have lost the others.
        if is_classifier(member) and len(set(y[rows])) == 1 < len(set(y)):
            return DummyClassifier().fit(X.take(rows, axis=0), y[rows])
        raise
