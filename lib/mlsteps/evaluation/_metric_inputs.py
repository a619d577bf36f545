"""Find out whether a metric measures labels, scores or probabilities, and whose.

A metric of scikit-learn's says so in its signature. A user's own, such as
``lambda y, p: roc_auc_score(y, p)``, does not, and given labels it would return a wrong
area without complaint. So it inherits the needs of the functions that it calls.
"""

import inspect
import re
from contextlib import suppress
from functools import partial
from typing import Any

import sklearn  # It loads sklearn.metrics, which is slow in a browser, at first use.

SCORES = ("decision_function", "predict_proba")
_PROBABILITIES = ("predict_proba",)
#: What a classifier is asked for, by the name of the metric's second parameter.
_METHODS = {
    "y_score": SCORES,
    "y_proba": _PROBABILITIES,
    "y_prob": _PROBABILITIES,
    "pred_decision": ("decision_function",),
}


def takes_model(metric: Any) -> bool:
    """Whether it is a scorer, of (estimator, X, y), which asks the model itself."""
    required = [
        name
        for name, p in parameters_of(metric).items()
        if p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty
    ]
    return len(required) == 3 or required == ["estimator"]


def response_methods(metric: Any) -> tuple[str, ...]:
    """The model's methods that give what it measures. Empty if that is labels."""
    own, *inherited = map(_declared_methods, _call_tree(metric))
    # Probabilities can serve as scores, so the shortest list suits every function.
    return own or min(filter(None, inherited), key=len, default=())


def needs_both_classes(metric: Any) -> bool:
    """Whether it ranks positives against negatives."""
    names = map(name_of, _call_tree(metric))
    return any("roc_auc" in name or "average_precision" in name for name in names)


def positive_class(metric: Any, later: Any) -> Any:
    """Which of two classes it wants the scores of: its ``pos_label``, or ``later``."""
    for function in _call_tree(metric):
        parameter = parameters_of(function).get("pos_label")
        if parameter and (function is metric or _declared_methods(function)):
            return later if parameter.default is None else parameter.default
        if _sets_pos_label(inner := _unwrapped(function)):
            if _pos_labels_in_source(inner) == {str(later)}:
                return later
            raise ValueError(
                "The metric sets pos_label inside itself, so it might be given the "
                "wrong class's scores. Pass functools.partial(measure, pos_label=...), "
                "or make pos_label a parameter with a default."
            )
    return later


def name_of(metric: Any) -> str:
    if hasattr(metric, "_score_func"):  # From make_scorer, which has no public name.
        sign = "neg_" if "greater_is_better=False" in repr(metric) else ""
        return sign + name_of(metric._score_func)
    name: str = getattr(_unwrapped(metric), "__name__", "score")
    return name.replace("<lambda>", "score")


def parameters_of(function: Any) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # It is written in C.
        return {}


def _declared_methods(function: Any) -> tuple[str, ...]:
    if "log_loss" in name_of(function):  # scikit-learn's may say y_pred.
        return _PROBABILITIES
    second = [*parameters_of(function), "", ""][1]
    return _METHODS.get(second, ())


def _call_tree(metric: Any) -> list[Any]:
    """The metric, then all that it calls, however indirectly, each once."""
    found: list[Any] = []

    def visit(function: Any) -> None:
        if not any(function is earlier for earlier in found):
            found.append(function)
            for callee in _callees(_unwrapped(function)):
                visit(callee)

    visit(metric)
    return found


def _callees(function: Any) -> list[Any]:
    """What a user's function may call: all that its variables name."""
    if not _is_users_own(function):
        return []
    names = function.__code__.co_names
    values = [function.__globals__.get(name) for name in names]
    values += [getattr(sklearn.metrics, name, None) for name in names]  # metrics.name
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable has no value yet.
            values.insert(0, cell.cell_contents)
    return list(filter(callable, values))


def _unwrapped(function: Any) -> Any:
    return inspect.unwrap(function.func if isinstance(function, partial) else function)


def _is_users_own(function: Any) -> bool:
    ours = "sklearn.", "mlsteps."  # Their metrics declare what they need.
    return inspect.isfunction(function) and not function.__module__.startswith(ours)


def _sets_pos_label(function: Any) -> bool:
    # Python keeps the keywords of each call as a tuple among the constants.
    constants = function.__code__.co_consts if _is_users_own(function) else ()
    return any(isinstance(c, tuple) and "pos_label" in c for c in constants)


def _pos_labels_in_source(function: Any) -> set[str]:
    try:
        source = inspect.getsource(function)
    except OSError:
        return set()
    typed = re.findall(r"pos_label *= *([^,)]+)", source)
    return {text.strip().strip("'\"") for text in typed}
