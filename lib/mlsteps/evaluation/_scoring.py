"""Give a measure what it measures: labels, scores or probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
import sklearn  # It loads sklearn.metrics, which is slow in a browser, at first use.

from mlsteps.arrays import Floats, Labels, Table
from mlsteps.evaluation._inputs import classes_in
from mlsteps.evaluation._metric_inputs import (
    SCORES,
    name_of,
    needs_both_classes,
    parameters_of,
    positive_class,
    response_methods,
    takes_model,
)
from mlsteps.evaluation._metrics import error_rate, mean_squared_error

Metric: TypeAlias = Callable[..., float] | str


@dataclass(frozen=True, eq=False)
class Scorer:
    """Any metric, as a function of (fitted model, X, y).

    ``classes`` are those of the whole table, some of which a fold may lack, and are
    empty for regression. ``methods`` are the model's that may supply the scores, and
    ``positive`` is the class that those are for, if there are two.
    """

    function: Callable[..., float]
    name: str
    classes: list[Any]
    takes_model: bool
    methods: tuple[str, ...]
    positive: Any
    needs_both_classes: bool

    @classmethod
    def of(cls, metric: Metric | None, y: Labels, has_classes: bool) -> Self:
        if metric is None:
            metric = error_rate if has_classes else mean_squared_error
        function = _named_scorer(metric) if isinstance(metric, str) else metric
        if not callable(function):
            raise TypeError(
                "metric must be a function of (y_true, y_pred), such as "
                f"accuracy_score, or one of scikit-learn's scorers; got {metric!r}."
            )
        name = metric if isinstance(metric, str) else name_of(function)
        classes = classes_in(y) if has_classes else []
        is_scorer = takes_model(function)
        methods = response_methods(function) if has_classes and not is_scorer else ()
        positive = None
        if methods and len(classes) == 2:
            positive = positive_class(function, later=classes[1])
        elif methods == SCORES and len(classes) > 2:
            methods = SCORES[::-1]  # Only probabilities are comparable across rows.
        needs_both = needs_both_classes(function)
        return cls(function, name, classes, is_scorer, methods, positive, needs_both)

    @property
    def measure(self) -> str:
        """The metric's name in words: ``accuracy_score`` is "accuracy"."""
        words = self.name.removesuffix("_score").replace("_", " ")
        return words.replace("roc auc", "ROC AUC")

    @property
    def reads_the_table(self) -> bool:
        """Whether it may do more with X than hand it to the model."""
        return self.takes_model and not hasattr(self.function, "_score_func")

    def is_better_when_higher(self, stated: bool | None = None) -> bool:
        if stated is not None:
            return stated
        if self.takes_model or self.function is _neg_log_loss:  # These negate losses.
            return True
        is_reward = self.name.endswith(("score", "corrcoef"))
        words = set(self.name.split("_"))
        is_penalty = bool(words & {"error", "loss", "cost", "deviance"})
        if is_reward and "d2" in words:  # The share of a loss that is explained.
            return True
        if is_reward == is_penalty or self.name == "score":
            raise ValueError(
                "Cannot tell from its name which way the metric points. Pass "
                "higher_is_better=True or False."
            )
        return is_reward

    def __call__(self, fitted: Any, X: Table, y: Labels) -> float:
        if self.needs_both_classes:
            self._require_both_sides(y)
        if self.takes_model:
            return float(self.function(fitted, X, y))
        if not self.methods:
            return float(self.function(y, np.asarray(fitted.predict(X))))
        scores, options = self._scores(fitted, X), {}
        parameters = parameters_of(self.function)
        if "labels" in parameters and parameters["labels"].default is None:
            options["labels"] = self.classes
        if len(self.classes) != 2:
            return float(self.function(y, scores, **options))
        if "pos_label" in parameters:
            options["pos_label"] = self.positive
        column = 0 if self.positive == self.classes[0] else 1
        return float(self.function(y, scores[:, column], **options))

    def _require_both_sides(self, y: Labels) -> None:
        if len(present := classes_in(y)) == 1:
            raise ValueError(
                f"The {self.measure} needs positives and negatives, but a test set "
                f"holds only {present[0]!r}. Use fewer folds (cv) or a larger "
                "test_size, or another metric."
            )

    def _scores(self, fitted: Any, X: Table) -> Floats:
        """A column for each class, even one that the training rows lacked."""
        usable = [name for name in self.methods if hasattr(fitted, name)]
        if not usable:
            raise TypeError(
                f"{self.name} needs a model with {' or '.join(self.methods)}, which "
                f"{type(fitted).__name__} lacks."
            )
        scores = np.asarray(getattr(fitted, usable[0])(X))
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        known = list(getattr(fitted, "classes_", self.classes))
        if known == self.classes:
            return scores
        lowest = 0 if usable[0] == "predict_proba" else scores.min()
        table = pd.DataFrame(scores, columns=known)
        return table.reindex(columns=self.classes, fill_value=lowest).to_numpy()


def _neg_log_loss(y_true: Labels, y_proba: Floats, labels: Any = None) -> float:
    return -float(sklearn.metrics.log_loss(y_true, y_proba, labels=labels))


def _named_scorer(name: str) -> Any:
    if name == "neg_log_loss":  # scikit-learn's own fails on rows that lack a class.
        return _neg_log_loss
    names = sklearn.metrics.get_scorer_names()
    if name not in names:
        nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.4)
        hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
        raise ValueError(
            "metric must be a function of (y_true, y_pred), or a name in "
            f"sklearn.metrics.get_scorer_names(); got {name!r}.{hint}"
        )
    return sklearn.metrics.get_scorer(name)
