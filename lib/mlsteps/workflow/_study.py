"""One table and one question: a locked test set, shared folds, and one measure."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.base import clone

from mlsteps import evaluation
from mlsteps.arrays import Seed
from mlsteps.constraints import Choice, Integer, Number, constrained
from mlsteps.evaluation import (
    Problem,
    Sentence,
    column_of,
    require_columns,
)
from mlsteps.workflow import _roles
from mlsteps.workflow._locking import lock_by_lot, row_names, spelled

#: A numeric target with more values than this is a quantity.
_MOST_NUMBERED_CLASSES = 10
#: Below this share, always naming the common class has an error that is hard to beat.
_RARE = 0.2
#: Folds by time test this share of the rows, which leaves the first one a fair past.
_TESTED = 2 / 3


class Study(Sentence):
    """Predict the column ``target`` of ``table``, without fooling yourself.

    Rows with no target are dropped. Identifiers are left out, except those in ``keep``,
    as are the columns in ``ignore``. A share ``test_size`` of the rows is locked away
    as ``X_test`` and ``y_test``, and every method but ``test`` works on the rest, ``X``
    and ``y``, in the same ``n_folds`` folds. Which rows are locked depends on
    ``random_state``, which is fixed by default, and on a column named like
    ``loan_id`` or, without one, the index. So you can drop or sort rows, mend cells and
    start again: if each row keeps its label there, nearly the same ones are locked.

    ``groups`` names a column, such as a patient's number, whose rows stay together, as
    copies of a row do unless it is False. ``time`` names a column of dates or numbers:
    the latest rows are then the test set, and each fold trains on the past. A column
    such as ``store_id``, whose values recur in time, is then kept, as categories.

    A target of fractions, or of more than ten different numbers, makes the ``task``
    regression. The default ``metric`` is then the mean absolute error or, for a very
    skewed target, the mean squared error. For classes it is the error rate or, if
    one of two classes has under a fifth of the rows, the area under the ROC curve. A
    rare class lowers the number of folds, so that each has it.

    >>> from mlsteps import datasets, trees
    >>> table = pd.concat(datasets.load("iris"), axis=1).assign(id=range(150))
    >>> study = Study(table, "species", random_state=0)
    >>> study.left_out, len(study.y), len(study.y_test)
    (['id'], 120, 30)
    >>> tuning = study.tune(trees.DecisionTreeClassifier(), {"max_depth": [1, 2]})
    >>> study.test(tuning.model).measure
    'error rate'
    """

    @constrained(
        task=Choice("classification", "regression", None),
        test_size=Number(above=0, below=1),
        n_folds=Integer(at_least=2),
    )
    def __init__(
        self,
        table: pd.DataFrame,
        target: Hashable,
        *,
        ignore: str | Iterable[Hashable] = (),
        keep: str | Iterable[Hashable] = (),
        groups: str | Literal[False] | None = None,
        time: str | None = None,
        task: Literal["classification", "regression"] | None = None,
        metric: evaluation.Metric | None = None,
        higher_is_better: bool | None = None,
        test_size: float = 0.2,
        n_folds: int = 10,
        random_state: Seed = 0,
    ) -> None:
        if not isinstance(table, pd.DataFrame) or not table.columns.is_unique:
            raise TypeError("table must be a DataFrame with a name for each column.")
        require_columns("target", [target], table)
        unwanted = require_columns("ignore", ignore, table)
        kept = require_columns("keep", keep, table)
        self.target, self._group_name, self._time_name = target, groups, time
        self._seed = int(np.random.default_rng(random_state).integers(2**31 - 1))
        self._n_unlabeled = int(table[target].isna().sum())
        table = table[table[target].notna()]
        y, self.task = _read_target(table[target], task)
        self.metric = _default_metric(y, self.task) if metric is None else metric
        self._higher_is_better = higher_is_better
        group_of = column_of("groups", groups, table) if groups else None
        times = None if time is None else column_of("time", time, table)

        attributes = table.drop(columns=target)
        X = table.drop(columns=[target, *unwanted, *([groups] if groups else [])])
        if X.columns.empty:
            raise ValueError(f"No column is left to predict {target!r} from.")
        classify = self.task == "classification"
        self._baseline = (
            evaluation.DummyClassifier() if classify else evaluation.DummyRegressor()
        )
        self._codes = [] if times is None else _roles.recurring_identifiers(X, times)
        kept = [name for name in X if name in (*kept, *self._codes, time)]
        X = X.astype(dict.fromkeys(self._codes, "category"))
        together = self._as_groups(group_of)
        problem = Problem.of(self._baseline, X, y, self.metric, together, kept)
        problem.scorer.is_better_when_higher(higher_is_better)
        self.left_out, self._notes = problem.identifiers, problem.notes
        self._measure = problem.measure
        X, units = X.drop(columns=self.left_out), problem.units

        if times is None:
            classes = pd.factorize(y)[0] if classify else np.zeros(len(y), np.intp)
            names = row_names(attributes) if group_of is None else spelled(group_of)
            train, test = lock_by_lot(names, units, classes, test_size, self._seed)
        else:
            last = evaluation.TimeSeriesSplit(
                1, time=times.to_numpy(), test_size=test_size
            )
            train, test = map(np.sort, next(last.split(y, groups=units)))
        train, test = problem.without_copies(train, test)
        self._n_set_aside = len(y) - len(train) - len(test)
        self.X, self.y = X.iloc[train], y.iloc[train]
        self.X_test, self.y_test = X.iloc[test], y.iloc[test]
        self._whole = X, y
        self._refitted: list[Any] = []
        self._labeled = attributes.iloc[train]
        self._groups = None if units is None else units[train]
        self._test_groups = None if units is None else units[test]
        self._times = None if times is None else times.iloc[train]
        if self._times is not None and (n := self._times.nunique()) < 3:
            raise ValueError(
                f"Folds by time need 3 different values of {time!r} before the test "
                f"set, but there are {n}. Use a finer date, or leave time out."
            )
        self.cv = self._splitter(n_folds)

    def _as_groups(self, values: Any) -> Any:
        return False if self._group_name is False else values

    def _splitter(self, most: int) -> Any:
        """As many folds as can each be given a past and every class, or else two."""
        times = self._times
        units = np.arange(len(self.y)) if self._groups is None else self._groups
        most = min(most, len(np.unique(units)))
        if times is not None:
            n = times.nunique()
            most = min(most, n - 1, max(3, int(n * _TESTED)))
        for k in range(max(most, 2), 1, -1):
            cv: Any
            if times is not None:
                cv = evaluation.TimeSeriesSplit(
                    k,
                    time=times.to_numpy(),
                    test_size=max(1, int(len(times) * _TESTED / k)),
                )
            elif self.task == "classification":
                cv = evaluation.StratifiedKFold(
                    k, shuffle=True, random_state=self._seed
                )
            else:
                cv = evaluation.KFold(k, shuffle=True, random_state=self._seed)
            if self._suits(cv):
                break
        return cv

    def _suits(self, cv: Any) -> bool:
        # Only a measure for two classes is undefined when a fold lacks one.
        has_two = self.task == "classification" and self.y.nunique() == 2
        if has_two and self.y.value_counts().min() < cv.n_splits:
            return False
        if not has_two and self._times is None:
            return True
        try:
            parts = [rows for s in cv.split(self.X, self.y, self._groups) for rows in s]
        except ValueError:  # A short first period may have no group that ends in it.
            return False
        return not has_two or all(self.y.iloc[rows].nunique() == 2 for rows in parts)

    def _shared(self, *models: Any) -> dict[str, Any]:
        for model in models:
            classifies = evaluation.predicts_classes(model, self.y)
            if hasattr(model, "fit") and classifies != (self.task == "classification"):
                raise ValueError(
                    f"Predicting {self.target!r} was taken for {self.task}, which "
                    f"{type(model).__name__} does not do. Change the model, or task."
                )
        groups = self._as_groups(self._groups)
        return {"cv": self.cv, "groups": groups, "keep": list(self.X.columns)}

    def _scored(self, options: dict[str, Any], *models: Any) -> dict[str, Any]:
        measure = {"metric": self.metric, "higher_is_better": self._higher_is_better}
        if options.get("metric", self.metric) != self.metric:
            measure = {}  # Another metric has a direction of its own.
        if self._times is not None and isinstance(options.get("cv"), int):
            options = options | {"cv": self._splitter(options["cv"])}  # Still by time.
        return self._shared(*models) | measure | options

    def compare(self, models: Mapping[str, Any], **options: Any) -> evaluation.Ranking:
        """``evaluation.compare``, which also takes the ``options``."""
        listed = models.values() if isinstance(models, Mapping) else []
        return evaluation.compare(
            models, self.X, self.y, **self._scored(options, *listed)
        )

    def tune(
        self, model: Any, grid: Mapping[str, Any], **options: Any
    ) -> evaluation.Tuning:
        """``evaluation.tune``. The result's ``model`` is fitted to ``X`` and ``y``."""
        options = {"random_state": self._seed} | self._scored(options, model)
        return evaluation.tune(model, grid, self.X, self.y, **options)

    def importances(self, model: Any, **options: Any) -> pd.DataFrame:
        """``evaluation.column_importances``: what the model relies on."""
        options = {"random_state": self._seed} | self._scored(options, model)
        return evaluation.column_importances(model, self.X, self.y, **options)

    def mistakes(self, model: Any, n: int = 20) -> pd.DataFrame:
        """``evaluation.worst_mistakes``, with the columns that were left out too."""
        options = self._shared(model)
        X, y = self.X.reset_index(drop=True), self.y.to_numpy()
        worst = evaluation.worst_mistakes(model, X, y, n=n, **options)
        verdicts = worst.iloc[:, : -X.shape[1]].reset_index(drop=True)
        rows = self._labeled.iloc[worst.index]
        joined = pd.concat([verdicts, rows.reset_index(drop=True)], axis=1)
        return joined.set_axis(rows.index)

    def test(self, fitted: Any) -> evaluation.FinalScore:
        """``evaluation.final_test`` on the locked rows. Call it once, at the end."""
        if any(fitted is model for model in self._refitted):
            raise ValueError(
                "This model came from refit, so it has seen the test rows. Test the "
                "one that was fitted without them."
            )
        return evaluation.final_test(
            fitted,
            self.X_test,
            self.y_test,
            metric=self.metric,
            groups=self._as_groups(self._test_groups),
            random_state=self._seed,
        )

    def refit(self, model: Any) -> Any:
        """After the test, a copy of ``model`` fitted to every row, to be put to use."""
        self._refitted.append(fresh := clone(model, safe=False))
        fresh.fit(*self._whole)
        return fresh

    def _advice(self) -> Iterator[str]:
        """On the columns that may need an argument which only the user can give."""
        is_random = self._time_name is None
        if time := _roles.time_column(self.X) if is_random else None:
            yield f"The split is random. To predict later rows, pass time={time!r}."
        is_told = any("pass groups='" in note for note in self._notes)
        is_plain = is_random and self._group_name is None and not is_told
        if subject := _roles.subject_column(self._whole[0]) if is_plain else None:
            yield (
                f"Values of {subject!r} repeat. To predict for new ones, pass "
                f"groups={subject!r}{' instead' if time else ''}."
            )
        if day := _roles.date_column(self.X):
            yield (
                f"Models see {day!r} only as elapsed time. If the hour, the weekday "
                "or the month matters, add a column for it."
            )
        if codes := _roles.code_columns(self.X):
            yield (
                f"{codes[0]!r} is taken for an amount. If it holds codes, give "
                f"read_table categories={codes}."
            )

    def __str__(self) -> str:
        which = "rows" if self._time_name is None else "latest rows"
        sentences = [
            f"Predicting {self.target!r} from {self.X.shape[1]} of the columns is "
            f"{self.task}, measured by the {self._measure}.",
            f"The {len(self.y_test):,} {which} of the test set are locked away, and "
            f"{len(self.y):,} are left for {self.cv.n_splits} folds.",
        ]
        if self._time_name is not None:
            sentences.append(f"Each fold trains on the past, by {self._time_name!r}.")
        if self._codes:
            sentences.append(
                f"Used as categories: {', '.join(map(repr, self._codes))}."
            )
        sentences.extend(self._advice())
        is_numbered = self.task == "classification" and self.y.dtype.kind == "i"
        if is_numbered and self.y.nunique() > 2:
            sentences.append(
                f"If {self.target!r} is a rating or an amount, pass task='regression'."
            )
        if (
            self._measure == "ROC AUC"
            and self.y.value_counts().min() < 3 * self.cv.n_splits
        ):
            sentences.append(
                "A fold has only a row or two of the rare class, so a model may be "
                "called behind the best by chance."
            )
        if self._group_name:
            sentences.append(f"Rows with the same {self._group_name!r} stay together.")
        if self._n_set_aside:
            which = "other" if self._time_name is None else "earlier"
            sentences.append(
                f"{self._n_set_aside:,} {which} rows are unused, because the test set "
                "holds a copy of them or a row of their group."
            )
        if self.task == "classification" and (absent := {*self.y} - {*self.y_test}):
            names = ", ".join(map(repr, sorted(absent)))
            sentences.append(
                f"The test set has no row of {names}. Merge rare classes, or try a "
                "larger test_size."
            )
        if self._n_unlabeled:
            sentences.append(
                f"{self._n_unlabeled:,} rows had no target, and are unused."
            )
        return " ".join([*sentences, *self._notes])


def _read_target(
    cells: "pd.Series[Any]", task: str | None
) -> tuple["pd.Series[Any]", str]:
    y, name = cells.infer_objects(), cells.name
    if y.nunique() < 2:
        raise ValueError(f"Column {name!r} needs two different values to be predicted.")
    if y.dtype.kind in "Mm":
        raise ValueError(
            f"Column {name!r} holds times. Turn it into a number, such as of days."
        )
    is_numeric = y.dtype.kind in "fiu"
    is_whole = is_numeric and bool((y % 1 == 0).all())
    if task is None:
        few = is_whole and y.nunique() <= _MOST_NUMBERED_CLASSES
        task = "regression" if is_numeric and not few else "classification"
    if task == "regression":
        if not is_numeric:
            raise ValueError(
                f"Regression needs numbers, but {name!r} holds {y.iloc[0]!r}."
            )
        return y.astype(np.float64), task
    if y.nunique() > max(len(y) / 2, _MOST_NUMBERED_CLASSES):
        raise ValueError(
            f"Column {name!r} has {y.nunique():,} different values in {len(y):,} rows, "
            "too many to be classes. Is it the column that you want to predict?"
        )
    # Gaps will have made floats of whole numbers.
    return y.astype(np.int64 if is_whole else str) if is_numeric else y, task


def _default_metric(y: "pd.Series[Any]", task: str) -> evaluation.Metric:
    if task == "regression":
        # Most models aim at the mean. Where the median has a far lower absolute error,
        # they would lose to that constant however much they had learned.
        if (y - y.mean()).abs().mean() > 1.08 * (y - y.median()).abs().mean():
            return evaluation.mean_squared_error
        return evaluation.mean_absolute_error
    if y.nunique() == 2 and min(s := np.mean(y == y.iloc[0]), 1 - s) < _RARE:
        return evaluation.roc_auc_score
    return evaluation.error_rate
