"""Give a measure what it measures: labels, scores or probabilities."""

import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
import sklearn  # It loads sklearn.metrics, which is slow in a browser, at first use.

from mlsteps.arrays import Floats, Labels, Table
from mlsteps.evaluation._inputs import classes_in
from mlsteps.evaluation._metrics import error_rate, mean_squared_error

Metric: TypeAlias = Callable[..., float] | str

_SCORES = ("decision_function", "predict_proba")
_PROBABILITIES = ("predict_proba",)
#: What a classifier is asked for, by the name of the metric's second parameter.
_METHODS = {
    "y_score": _SCORES,
    "y_proba": _PROBABILITIES,
    "y_prob": _PROBABILITIES,
    "pred_decision": ("decision_function",),
}


@dataclass(frozen=True, eq=False)
class Scorer:
    """Any metric, as a function of (fitted model, X, y).

    ``classes`` are those of the whole table, some of which a fold may lack, and are
    empty for regression. ``methods`` are the model's that may supply the scores, and
    ``positive`` is the class that those are for, if it is not the later of two.
    """

    function: Callable[..., float]
    name: str
    classes: list[Any]
    takes_model: bool
    methods: tuple[str, ...]
    positive: Any
    #: Whether it ranks positives against negatives, and so needs both.
    compares_classes: bool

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
        name = metric if isinstance(metric, str) else _name_of(function)
        required = [p for p in _parameters(function).values() if _is_required(p)]
        takes_model = len(required) == 3 or [p.name for p in required] == ["estimator"]
        calls = _with_its_calls(function, [])
        methods = _methods_for(calls) if has_classes and not takes_model else ()
        classes = classes_in(y) if has_classes else []
        positive = _positive_class(calls, classes) if methods else None
        # The scores of many classes are comparable across rows only as probabilities.
        if methods == _SCORES and len(classes) > 2:
            methods = _SCORES[::-1]
        ranks = any(re.search("roc_auc|average_precision", _name_of(f)) for f in calls)
        return cls(function, name, classes, takes_model, methods, positive, ranks)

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
        if self.takes_model:  # scikit-learn's scorers negate their losses.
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
        if self.compares_classes:
            self._require_both_sides(y)
        if self.takes_model:
            return float(self.function(fitted, X, y))
        if not self.methods:
            return float(self.function(y, np.asarray(fitted.predict(X))))
        scores, options = self._scores(fitted, X), {}
        parameters = _parameters(self.function)
        if "labels" in parameters and parameters["labels"].default is None:
            options["labels"] = self.classes
        if len(self.classes) != 2:
            return float(self.function(y, scores, **options))
        positive = self.classes[1] if self.positive is None else self.positive
        if "pos_label" in parameters:
            options["pos_label"] = positive
        column = 0 if positive == self.classes[0] else 1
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


def _named_scorer(name: str) -> Any:
    names = sklearn.metrics.get_scorer_names()
    if name not in names:
        nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.4)
        hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
        raise ValueError(
            "metric must be a function of (y_true, y_pred), or a name in "
            f"sklearn.metrics.get_scorer_names(); got {name!r}.{hint}"
        )
    return sklearn.metrics.get_scorer(name)


def _unwrapped(function: Any) -> Any:
    return inspect.unwrap(function.func if isinstance(function, partial) else function)


def _name_of(function: Any) -> str:
    if hasattr(function, "_score_func"):  # From make_scorer, which has no public name.
        sign = "neg_" if "greater_is_better=False" in repr(function) else ""
        return sign + _name_of(function._score_func)
    name: str = getattr(_unwrapped(function), "__name__", "score")
    return name.replace("<lambda>", "score")


def _parameters(function: Any) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # It is written in C.
        return {}


def _is_required(parameter: inspect.Parameter) -> bool:
    is_single = parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
    return is_single and parameter.default is parameter.empty


def _declared_methods(function: Any) -> tuple[str, ...]:
    if "log_loss" in _name_of(function):  # scikit-learn's may say y_pred.
        return _PROBABILITIES
    second = [*_parameters(function), "", ""][1]
    return _METHODS.get(second, ())


def _with_its_calls(function: Any, found: list[Any]) -> list[Any]:
    """``function`` and, if the user wrote it, all that it calls, however indirectly."""
    found.append(function)
    if _is_users_own(inner := _unwrapped(function)):
        names = inner.__code__.co_names
        named = [inner.__globals__.get(name) for name in names]
        named += [getattr(sklearn.metrics, name, None) for name in names]
        for cell in inner.__closure__ or ():
            with suppress(ValueError):  # The variable has no value yet.
                named.insert(0, cell.cell_contents)
        for other in filter(callable, named):
            if not any(other is earlier for earlier in found):
                _with_its_calls(other, found)
    return found


def _methods_for(calls: list[Any]) -> tuple[str, ...]:
    """The methods that give what the metric measures, if that is not labels.

    ``lambda y, p: roc_auc_score(y, p)`` would take labels without complaint and return
    a wrong area. So a function is also given what the measures that it calls need.
    """
    own, *others = map(_declared_methods, calls)
    return own or min(filter(None, others), key=len, default=())


def _is_users_own(function: Any) -> bool:
    libraries = "sklearn.", "mlsteps."  # Their measures declare what they need.
    return inspect.isfunction(function) and not function.__module__.startswith(
        libraries
    )


def _positive_class(calls: list[Any], classes: list[Any]) -> Any:
    """The first ``pos_label`` on the way from the metric to a measure of scores."""
    for function in calls if len(classes) == 2 else []:
        parameter = _parameters(function).get("pos_label")
        if parameter and (function is calls[0] or _declared_methods(function)):
            return parameter.default
        if _is_users_own(inner := _unwrapped(function)) and _passes_pos_label(inner):
            if _labels_typed_in(inner) == {str(classes[1])}:
                return None
            raise ValueError(
                "The metric sets pos_label inside itself, so it might be given the "
                "wrong class's scores. Pass functools.partial(measure, pos_label=...), "
                "or make pos_label a parameter with a default."
            )
    return None


def _passes_pos_label(function: Any) -> bool:
    # Python keeps the keywords of each call as a tuple among the constants.
    constants = function.__code__.co_consts
    return any(isinstance(c, tuple) and "pos_label" in c for c in constants)


def _labels_typed_in(function: Any) -> set[str]:
    try:
        source = inspect.getsource(function)
    except OSError:
        return set()
    typed = re.findall(r"pos_label *= *([^,)]+)", source)
    return {text.strip().strip("'\"") for text in typed}
