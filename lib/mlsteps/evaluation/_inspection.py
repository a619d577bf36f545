"""What does a model rely on, how does it respond, and where does it go wrong?"""

import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_clusterer

from mlsteps.arrays import Floats, Integers, Seed, Table
from mlsteps.constraints import Integer, constrained
from mlsteps.evaluation._inputs import require_columns, view_as_frame
from mlsteps.evaluation._problem import Folds, Groups, Names, Problem
from mlsteps.evaluation._resampling import Estimate, mean_and_interval
from mlsteps.evaluation._scoring import Metric
from mlsteps.parallel import repeat
from mlsteps.tables import Schema

#: The rows that a partial dependence averages over, and the categories that it tries.
_MOST_ROWS, _MOST_LEVELS = 500, 12


@constrained(n_repeats=Integer(at_least=1))
def column_importances(
    model: Any,
    X: Table,
    y: ArrayLike,
    *,
    cv: Folds = 5,
    n_repeats: int = 1,
    metric: Metric | None = None,
    groups: Groups = None,
    keep: Names = (),
    higher_is_better: bool | None = None,
    random_state: Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Permutation importance: how much worse is the score with one column shuffled?

    A copy of ``model`` is fitted on each split, and scored on the test part with each
    column shuffled ``n_repeats`` times. The table has the mean loss and its 95%
    interval, largest first, for ``plots.draw_importances``. The other arguments are
    those of ``compare``.

    A column is shuffled over the training and test parts together. In a test part that
    is one group or one week it may be constant, and a shuffle would change nothing.

    Columns that can stand in for each other may each seem unimportant.

    >>> from mlsteps import datasets, trees
    >>> X, y = datasets.load("congressional_votes")
    >>> tree = trees.DecisionTreeClassifier()
    >>> column_importances(tree, X, y, random_state=0).index[0]
    'physician_fee_freeze'
    """
    problem = Problem.of(model, X, y, metric, groups, keep)
    sign = 1 if problem.scorer.is_better_when_higher(higher_is_better) else -1
    rng = np.random.default_rng(random_state)
    splits = problem.list_splits(cv, rng if np.isscalar(cv) else None)
    names = _as_frame(problem.X).columns.drop(problem.hidden)
    if problem.identifiers:  # A table has no room for notes.
        warnings.warn(problem.notes[0], stacklevel=3)
    jobs = [
        (problem, model, *split, n_repeats, int(rng.integers(2**31 - 1)))
        for split in splits
    ]
    drops = repeat(_drops, jobs, total=len(jobs), n_jobs=n_jobs, progress=progress)
    sizes = np.mean([[len(a), len(b)] for a, b in splits], axis=0).tolist()
    rows = [
        mean_and_interval(Estimate("change", sign * own, *sizes), 0.95)
        for own in np.transpose(drops)
    ]
    table = pd.DataFrame(rows, index=names, columns=["mean", "low", "high"])
    table.columns.name = f"{'fall' if sign > 0 else 'rise'} in {problem.measure}"
    return table.sort_values("mean", ascending=False, kind="stable")


def _drops(
    problem: Problem, model: Any, train: Integers, test: Integers, n: int, seed: int
) -> Floats:
    """For each column, the score on ``test`` less the score with it shuffled."""
    rng = np.random.default_rng(seed)
    fitted, rows, y = (
        problem.fit(model, train),
        problem.attributes(test),
        problem.y[test],
    )
    shuffled_scores = []
    for _ in range(n):
        others = problem.attributes(
            rng.permutation(np.union1d(train, test))[: len(test)]
        )
        mixed = (_with_column(rows, j, others) for j in range(np.shape(rows)[1]))
        shuffled_scores.append([problem.scorer(fitted, X, y) for X in mixed])
    return np.asarray(
        problem.scorer(fitted, rows, y) - np.mean(shuffled_scores, axis=0)
    )


def _with_column(rows: Any, j: int, others: Any) -> Any:
    """A copy of ``rows``, with the column ``j`` of ``others``."""
    if isinstance(rows, list):
        return [[*a[:j], b[j], *a[j + 1 :]] for a, b in zip(rows, others, strict=True)]
    mixed = rows.copy()
    if isinstance(rows, pd.DataFrame):
        mixed.isetitem(j, others.iloc[:, j].array)
    else:
        mixed[:, j] = others[:, j]
    return mixed


@constrained(n_values=Integer(at_least=2))
def partial_dependence(
    fitted: Any, X: Table, column: Hashable, *, n_values: int = 20
) -> pd.DataFrame:
    """The mean prediction when ``column`` is given the same value in every row.

    The table has a row for each value, for ``plots.draw_dependence``: the 12 commonest
    categories, or the column's numbers or dates. If there are more than ``n_values`` of
    those, that many are taken between the 5th and 95th percentiles. It has a column for
    each class, or each cluster that occurs, with its probability or, if the model has
    none, the share of rows assigned to it. At most 500 rows are used.

    Unlike scikit-learn's function of this name, it takes dates and whole numbers.
    An array's columns are called ``"x0"``, ``"x1"`` and so on.

    >>> from mlsteps import trees
    >>> X = pd.DataFrame({"dose": [1, 1, 2, 2], "age": [0, 1, 0, 1]})
    >>> tree = trees.DecisionTreeRegressor().fit(X, [10, 20, 30, 50])
    >>> partial_dependence(tree, X, "dose")["prediction"].tolist()
    [15.0, 40.0]
    """
    table = _as_frame(X)
    if isinstance(X, pd.DataFrame):
        table = table[list(getattr(fitted, "feature_names_in_", table.columns))]
    require_columns("column", [column], table)
    values, shown = _values_to_try(table[column], n_values)
    rows = table.sample(min(len(table), _MOST_ROWS), random_state=0)
    # One call for all the values: a call costs more than a row does.
    changed = pd.concat([rows] * len(values), ignore_index=True)
    changed[column] = values.repeat(len(rows))
    given = changed if isinstance(X, pd.DataFrame) else changed.to_numpy()
    classes = getattr(fitted, "classes_", None)
    if hasattr(fitted, "predict_proba"):
        answers = pd.DataFrame(fitted.predict_proba(given), columns=classes)
        meaning = "mean probability"
    elif classes is not None or (
        isinstance(fitted, BaseEstimator) and is_clusterer(fitted)
    ):
        labels = pd.Categorical(fitted.predict(given), classes)
        answers, meaning = pd.get_dummies(labels), "share predicted"
    else:
        answers, meaning = pd.DataFrame({"prediction": fitted.predict(given)}), "mean"
    means = answers.groupby(np.arange(len(changed)) // len(rows)).mean()
    return means.set_axis(shown.rename(column)).rename_axis(columns=meaning)


def _values_to_try(cells: "pd.Series[Any]", n: int) -> tuple[Any, Any]:
    """As the model takes them, and as they are shown, which differs for text dates."""
    known = cells.dropna()
    if known.empty:
        raise ValueError(f"Column {cells.name!r} holds no values.")
    [column] = Schema.learn(cells.to_frame()).columns
    if column.is_tick_box:
        return (values := pd.Index(column.levels or ())), values
    if not (timeline := column.timeline) or known.dtype.kind in "Mm":
        return (values := _spread_out(known, n)), values
    days = timeline.encode(known)
    chosen = _spread_out(pd.Series(days), n)
    return pd.Index(known.groupby(days).first()[chosen]), timeline.decode(chosen)


def _spread_out(known: "pd.Series[Any]", n: int) -> "pd.Index[Any]":
    if known.dtype.kind not in "fiuMm":
        common = known.value_counts().index[:_MOST_LEVELS]
        known = known[known.isin(common)]
    elif known.nunique() > n:
        spread = known.quantile(np.linspace(0.05, 0.95, n), interpolation="nearest")
        # A column that is nearly constant has all its variety in its tails.
        if spread.nunique() == 1:
            spread = known.drop_duplicates().quantile(np.linspace(0, 1, n), "nearest")
        known = spread
    values: pd.Index[Any] = pd.Index(known.drop_duplicates().sort_values())
    return values


@constrained(n=Integer(at_least=1))
def worst_mistakes(
    model: Any,
    X: Table,
    y: ArrayLike,
    *,
    n: int = 20,
    cv: Folds = 5,
    groups: Groups = None,
    keep: Names = (),
    random_state: Seed = None,
) -> pd.DataFrame:
    """The ``n`` rows that ``model`` gets most wrong when they are held out.

    Each row of ``X`` comes after its true value, the prediction, and their difference
    or the probability given to the truth, or else the truth's score less the highest.
    A classifier with neither lists its mistakes in the table's order. The other
    arguments are those of ``compare``.

    >>> from mlsteps.evaluation import DummyRegressor
    >>> worst_mistakes(DummyRegressor(), np.zeros((4, 1)), [1, 1, 1, 9], n=1, cv=4)
       true  predicted  error   x0
    3     9        1.0   -8.0  0.0
    """
    problem = Problem.of(model, X, y, None, groups, keep)
    parts = []
    for train, test in problem.list_splits(cv, random_state):
        fitted, rows = problem.fit(model, train), problem.attributes(test)
        part = pd.DataFrame({"true": problem.y[test]}, index=test)
        part["predicted"] = np.asarray(fitted.predict(rows))
        if not problem.has_classes:
            part["error"] = part["predicted"] - part["true"]
        elif hasattr(fitted, "predict_proba"):
            is_true = problem.y[test][:, None] == np.asarray(fitted.classes_)
            part["P(true)"] = np.sum(fitted.predict_proba(rows) * is_true, axis=1)
        elif hasattr(fitted, "decision_function"):
            is_true = problem.y[test][:, None] == np.asarray(fitted.classes_)
            scores = np.asarray(fitted.decision_function(rows))
            scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
            if scores.shape == is_true.shape:  # and so not one for each pair of classes
                behind = scores - scores.max(axis=1, keepdims=True)
                part["margin"] = np.sum(behind * is_true, axis=1)
        parts.append(part[part["true"] != part["predicted"]])
    wrong = pd.concat(parts).sort_index()
    if "error" in wrong:
        wrong = wrong.sort_values("error", key=lambda e: -e.abs(), kind="stable")
    elif wrong.shape[1] > 2:  # by the probability or the score
        wrong = wrong.sort_values(wrong.columns[2], kind="stable")
    wrong = wrong[~wrong.index.duplicated()].head(n)
    shown = _as_frame(X).iloc[wrong.index]
    joined = pd.concat([t.reset_index(drop=True) for t in (wrong, shown)], axis=1)
    return joined.set_axis(shown.index)


def _as_frame(X: Table) -> pd.DataFrame:
    if (table := view_as_frame(X)) is None:
        raise ValueError("X must be a table whose columns have different names.")
    return table
