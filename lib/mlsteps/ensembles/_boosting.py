"""Gradient boosting: fit a tree to the negative gradient, add it, and go on.

_objectives has the formulas of each loss's pseudo-residuals and leaf values. AdaBoost
is not here: its chapter writes it out, and ``loss="exponential"`` descends its loss.
"""

import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import ClassVar, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlsteps import trees
from mlsteps.arrays import Floats, Labels, Seed, Table
from mlsteps.base import Classifier, Learner, Regressor, one_fit_at_a_time
from mlsteps.constraints import BOOLEAN, Choice, Constraints, Integer, Number
from mlsteps.ensembles import _objectives as objectives
from mlsteps.ensembles._histogram import presorted_or_binned
from mlsteps.ensembles._objectives import Leaf, Objective, Probabilistic
from mlsteps.ensembles._recoding import recoded_schema
from mlsteps.losses import Loss
from mlsteps.parallel import counted
from mlsteps.tables import Schema
from mlsteps.trees import Grower, Sample, Tree


@dataclass(frozen=True)
class BoostingStep:
    """One ``round`` of boosting, counted from 1.

    The ``trees`` were fitted to the ``residuals``, the negative gradient of the loss.
    Their leaves hold the full step, before the learning rate. Adding them gave the
    ``scores``, and the ``train_score``. Both arrays have a row for each training
    example that was not held out or of zero weight, and a column for each tree.

    >>> from mlsteps.ensembles import GradientBoostingRegressor
    >>> model = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5)
    >>> for step in model.fit_steps([[1], [2]], [0, 8]):
    ...     print(step.round, step.residuals[:, 0], step.scores[:, 0])
    1 [-4.  4.] [2. 6.]
    2 [-2.  2.] [1. 7.]
    """

    round: int
    residuals: Floats
    trees: tuple[Tree, ...]
    scores: Floats
    train_score: float


def boost(
    sample: Sample,
    objective: Objective,
    scores: Floats,
    grower: Grower,
    learning_rate: float,
    subsample: float,
    rng: np.random.Generator,
) -> Iterator[BoostingStep]:
    """Improve the ``scores``, one round at a time, for as long as the caller asks."""
    X, y = sample.columns.T, sample.y
    for number in count(1):
        drawn, weights = draw_rows(sample, subsample, rng)
        loss = objective.for_round(y, scores, weights)  # Huber's δ is renewed here.
        # The pseudo-residuals, r = −∂ℓ(y, s) / ∂s.
        residuals = loss.negative_gradient(y, scores)
        new_trees, h = [], np.zeros_like(scores)
        # There is one column of scores, or one for each class. Each gets a tree, whose
        # splits gain R_left²/n_left + R_right²/n_right − R²/n, where R = Σ r.
        for k, (r, s) in enumerate(zip(residuals.T, scores.T, strict=True)):
            tree, leaves = grower.grow(drawn.with_numeric_targets(r[drawn.rows]))
            # A row's share is 1, unless a missing value has divided it among leaves.
            for b, (rows, shares) in leaves.items():
                # Keep the splits, but give a leaf the γ that minimizes Σ ℓ(y, s + γ).
                # Where no formula gives that γ, take one step toward it.
                leaf = Leaf(y[rows], s[rows], r[rows], weights[rows] * shares)
                gamma = loss.leaf_value(leaf)
                tree.nodes[b] = tree.nodes[b]._replace(value=np.array([gamma]))
                h[:, k][rows] += shares * gamma
            new_trees.append(tree)
        if (left_out := weights == 0).any():  # Rows that were not drawn move too.
            h[left_out] = predict_round(new_trees, X[left_out])
        scores = scores + learning_rate * h  # s ← s + α h(x)
        _require_finite(scores, number, learning_rate)
        train_score = loss.mean_loss(y, scores, weights)
        yield BoostingStep(number, residuals, (*new_trees,), scores.copy(), train_score)


def draw_rows(
    sample: Sample, subsample: float, rng: np.random.Generator
) -> tuple[Sample, Floats]:
    """One round's rows, and everyone's weights: zero for those left out."""
    if subsample == 1:
        return sample, sample.weights
    n = len(sample.rows)
    rows = np.sort(rng.choice(n, max(1, int(subsample * n)), replace=False))
    return sample.take(rows).presort(), sample.weights * np.bincount(rows, minlength=n)


def predict_round(round_trees: Iterable[Tree], matrix: Floats) -> Floats:
    return np.hstack([tree.values(matrix) for tree in round_trees])


class ValidationLoss:
    """The loss on a validation set after each round, and the best round so far."""

    def __init__(
        self, validation: Sample, objective: Objective, start: Floats, tol: float
    ) -> None:
        self.X = validation.columns.T[validation.rows]
        self.y, self.weights = validation.y, validation.weights
        self.scores = np.tile(start, (len(self.y), 1))
        self.objective, self.tol = objective, tol
        self.history: list[float] = []
        self.best_round = 1

    def add(self, round_trees: tuple[Tree, ...], learning_rate: float) -> None:
        self.scores += learning_rate * predict_round(round_trees, self.X)
        self.history.append(self.objective.mean_loss(self.y, self.scores, self.weights))
        if self.history[-1] < self.history[self.best_round - 1] - self.tol:
            self.best_round = len(self.history)


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoosting(Learner):
    n_estimators: int = 100
    learning_rate: float = 0.1
    max_depth: int | None = 3
    max_bins: int | None = None
    subsample: float = 1.0
    min_samples_leaf: int = 1
    max_leaf_nodes: int | None = None
    max_features: float | str | None = None
    init: str | None = None
    n_iter_no_change: int | None = None
    validation_fraction: float = 0.1
    tol: float = 0.0
    random_state: Seed = None
    progress: bool = False

    takes_raw_tables = True
    _learned = "estimators_"
    constraints: ClassVar[Constraints] = {
        **trees.GROWTH_CONSTRAINTS,
        "n_estimators": Integer(at_least=1),
        "learning_rate": Number(above=0),
        "max_bins": Integer(at_least=2) | None,
        "subsample": Number(above=0, at_most=1),
        "init": Choice(None, "zero"),
        "n_iter_no_change": Integer(at_least=1) | None,
        "validation_fraction": Number(above=0, below=1),
        "tol": Number(at_least=0),
        "progress": BOOLEAN,
    }

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        X_val: Table | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Boost. ``X_val`` and ``y_val``, if given, are scored after every round."""
        steps = self.fit_steps(X, y, sample_weight, X_val=X_val, y_val=y_val)
        deque(steps, maxlen=0)
        return self

    @one_fit_at_a_time
    def fit_steps(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        X_val: Table | None = None,
        y_val: ArrayLike | None = None,
    ) -> Iterator[BoostingStep]:
        """Yield a ``BoostingStep`` for each round. When they end, the model is fit."""
        sample = trees.training_sample(self, X, y, sample_weight)
        objective, rate = self._choose_objective(), self.learning_rate
        rng = np.random.default_rng(self.random_state)
        validation = trees.validation_sample(self, X_val, y_val, new_classes=False)
        if validation is None and self.n_iter_no_change:
            sample, validation = sample.hold_out(self.validation_fraction, rng)
        # Only the ratios of the weights matter, and large ones could overflow.
        sample = sample.with_weights(sample.weights / sample.weights.max())
        splitter = trees.Splitter(
            self.schema_, self.min_samples_leaf, self.max_features, rng
        )
        sample = presorted_or_binned(sample, splitter, self.max_bins)
        grower = Grower(splitter, self.max_depth, self.max_leaf_nodes)

        start = objective.start(sample.y, sample.weights)
        if self.init == "zero":
            start = np.zeros_like(start)
        first = np.tile(start, (len(sample.y), 1))
        # Huber's delta changes from round to round, so the first one is kept.
        fixed = objective.for_round(sample.y, first, sample.weights)
        held_out = validation and ValidationLoss(validation, fixed, start, self.tol)

        steps = boost(sample, objective, first, grower, rate, self.subsample, rng)
        rounds, train_scores, n = [], [], self.n_estimators
        for step in counted(islice(steps, n), self.progress, total=n, unit="round"):
            rounds.append(step.trees)
            train_scores.append(step.train_score)
            yield step
            if held_out:  # for early stopping
                held_out.add(step.trees, rate)
                if step.round - held_out.best_round == self.n_iter_no_change:
                    break
        if held_out and self.n_iter_no_change:
            del rounds[held_out.best_round :]
        else:
            _warn_if_worse(fixed, sample, first, step.scores, rate)
        self._objective, self._rate, self.init_ = objective, rate, start
        self.train_score_ = np.array(train_scores)
        self.validation_score_ = np.array(held_out.history if held_out else [])
        self.n_estimators_, self.estimators_ = len(rounds), rounds

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the gain of all the splits, weighted by their rows."""
        check_is_fitted(self)
        return trees.feature_importances(chain.from_iterable(self.estimators_))

    def _read_schema(self, table: Table) -> Schema:
        return recoded_schema(table)

    def _staged_scores(self, X: Table) -> Iterator[Floats]:
        matrix = np.ascontiguousarray(self.encode(X))
        scores = np.tile(self.init_, (len(matrix), 1))
        for round_trees in self.estimators_:
            scores = scores + self._rate * predict_round(round_trees, matrix)
            yield scores.copy()

    def _scores(self, X: Table) -> Floats:
        return deque(self._staged_scores(X), maxlen=1)[0]

    def _choose_objective(self) -> Objective:
        raise NotImplementedError


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingRegressor(GradientBoosting, Regressor):
    r"""A sum of small trees, each fitted to what those before it left undone.

    Round m fits a regression tree :math:`h_m` to the negative gradient of the loss,
    sets each leaf to the step that is best for its rows, and moves the scores:
    :math:`s_m = s_{m-1} + \alpha h_m`. The trees treat categories and ties as
    ``DecisionTreeRegressor`` does. Unlike it, they can learn from missing cells: where
    a column has 10 or more, they are one more level, or lie below every number. In a
    column of more than 12 levels, those with under 5 rows share one, as do unseen ones.

    A fitted model has its starting score as ``init_``, and a tuple of trees for each
    of its ``n_estimators_`` rounds in ``estimators_``. ``train_score_`` holds the mean
    loss of each round's rows after that round, and ``validation_score_`` that of the
    validation set, if any. As in scikit-learn, squared loss is reported as the MSE.

    :param n_estimators: The most rounds.
    :param learning_rate: The share :math:`\alpha` of each tree's step that is taken.
    :param max_depth: The most tests on any path of a tree.
    :param max_bins: None tries every threshold. A number gathers each column's values
        into at most that many bins of about equal size, and cuts only between bins.
    :param loss: ``"squared_error"``, ``"absolute_error"``, ``"huber"``, or any convex
        ``losses.Loss`` that is least where the score equals the target.
    :param alpha: For ``"huber"``: in each round, the share of the residuals that lie
        within :math:`\delta`. (The name is scikit-learn's; it is not the rate.)
    :param subsample: The share of the rows, drawn afresh, that each round learns from.
    :param min_samples_leaf: The fewest rows in a leaf.
    :param max_leaf_nodes: The most leaves in a tree.
    :param max_features: How many columns each node may search, as in a single tree.
    :param init: ``"zero"`` starts from 0, and None from the best constant.
    :param n_iter_no_change: Stop when this many rounds have not beaten the best
        validation loss by more than ``tol``, and keep the trees up to the best round.
    :param validation_fraction: The share of the rows to hold out for that purpose, if
        ``fit`` is given no validation set.
    :param random_state: The seed for drawing rows and columns.
    :param progress: Show a bar that counts the rounds.

    >>> model = GradientBoostingRegressor(n_estimators=3, learning_rate=0.5)
    >>> model.fit([[1], [2]], [0, 8]).predict([[1], [2]])
    array([0.5, 7.5])
    >>> model.train_score_
    array([4.  , 1.  , 0.25])
    """

    loss: str | Loss = "squared_error"
    alpha: float = 0.9

    constraints: ClassVar[Constraints] = {
        **GradientBoosting.constraints,
        "alpha": Number(above=0, below=1),
    }

    def predict(self, X: Table) -> Floats:
        """The score of each row after the last round, in shape (rows,)."""
        return self._scores(X)[:, 0]

    def staged_predict(self, X: Table) -> Iterator[Floats]:
        """Yield the predictions after one round, after two, and so on."""
        return (scores[:, 0] for scores in self._staged_scores(X))

    def _choose_objective(self) -> Objective:
        if isinstance(self.loss, Loss) and not isinstance(self.loss, type):
            return objectives.LineSearch(self.loss)
        named = {
            "squared_error": objectives.SquaredError(),
            "absolute_error": objectives.AbsoluteError(),
            "huber": objectives.Huber(self.alpha),
        }
        Choice(*named).check("loss, unless it is a Loss object,", self.loss)
        return named[str(self.loss)]


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingClassifier(GradientBoosting, Classifier):
    r"""Boosted regression trees, whose scores are turned into probabilities.

    With two classes, the score is the log odds of the second. With K > 2, each round
    grows a tree for each class, and the softmax makes the probabilities p. A tree is
    fitted to :math:`r = \mathbb{1}[y = c] - p`, and a leaf takes Newton's step
    :math:`\sum r / \sum p(1 - p)`, times (K - 1) / K if K > 2.

    ``loss`` is ``"log_loss"`` or, for two classes, AdaBoost's ``"exponential"``. As in
    scikit-learn, ``train_score_`` reports twice the log loss if there are two classes.
    Everything else is as in ``GradientBoostingRegressor``.

    >>> model = GradientBoostingClassifier(n_estimators=1, learning_rate=1)
    >>> model.fit([["calm"], ["windy"]], ["no", "yes"]).decision_function([["windy"]])
    array([2.])
    >>> model.predict_proba([["windy"]]).round(2)
    array([[0.12, 0.88]])
    """

    loss: str = "log_loss"

    _needs_two_classes = True

    def decision_function(self, X: Table) -> Floats:
        """The scores, in shape (rows,) for two classes and else (rows, classes)."""
        return _flat(self._scores(X))

    def predict_proba(self, X: Table) -> Floats:
        """The probability of each class, in shape (rows, classes)."""
        return self._probabilities(self._scores(X))

    def staged_decision_function(self, X: Table) -> Iterator[Floats]:
        """Yield the scores after one round, after two, and so on."""
        return map(_flat, self._staged_scores(X))

    def staged_predict_proba(self, X: Table) -> Iterator[Floats]:
        """Yield the probabilities after each round."""
        return map(self._probabilities, self._staged_scores(X))

    def staged_predict(self, X: Table) -> Iterator[Labels]:
        """Yield the classes after each round."""
        return (self.classes_[p.argmax(axis=1)] for p in self.staged_predict_proba(X))

    def _probabilities(self, scores: Floats) -> Floats:
        return cast(Probabilistic, self._objective).probabilities(scores)

    def _choose_objective(self) -> Objective:
        named: dict[str, Objective] = {
            "log_loss": objectives.Logistic(),
            "exponential": objectives.Exponential(),
        }
        if (n_classes := len(self.classes_)) > 2:
            named = {"log_loss": objectives.Softmax(n_classes)}
        Choice(*named).check(f"loss, for {n_classes} classes,", self.loss)
        return named[self.loss]


def _flat(scores: Floats) -> Floats:
    return scores[:, 0] if scores.shape[1] == 1 else scores


def _require_finite(scores: Floats, number: int, learning_rate: float) -> None:
    # Beyond this, the next round could not square its residuals.
    if not np.abs(scores).max() < 1e151:
        raise ValueError(
            f"Boosting diverged in round {number}: the scores are out of range. "
            f"Try a learning_rate below {learning_rate:g}."
        )


def _warn_if_worse(
    objective: Objective, sample: Sample, first: Floats, last: Floats, rate: float
) -> None:
    before, after = (
        objective.mean_loss(sample.y, s, sample.weights) for s in (first, last)
    )
    # Subsampling can raise a loss a little, where there is nothing to learn.
    if after > 2 * before and not np.allclose(first, last, rtol=1e-9, atol=0):
        warnings.warn(
            f"Boosting raised the training loss from {before:.3g} to {after:.3g}. "
            f"Try a learning_rate below {rate:g}.",
            ConvergenceWarning,
            stacklevel=5,
        )
