"""What every estimate starts from: checked data, a measure, and rows to split."""

import warnings
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import Any, Protocol, Self, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone, is_classifier, is_regressor

from mlsteps.arrays import Integers, Labels, Seed, Table
from mlsteps.constraints import Integer
from mlsteps.evaluation._copies import are_shared_items, is_copy, is_prose, join_groups
from mlsteps.evaluation._inputs import (
    classes_in,
    count_rows,
    group_codes,
    require_columns,
    take_rows,
    view_as_frame,
)
from mlsteps.evaluation._leaks import find_leaks
from mlsteps.evaluation._scoring import Metric, Scorer
from mlsteps.evaluation._splitters import BaseSplitter, KFold, Split, StratifiedKFold
from mlsteps.tables import as_column


@runtime_checkable
class Splitter(Protocol):
    def split(self, X: Any, y: Any, *groups: Any) -> Iterator[Split]: ...
    def get_n_splits(self, X: Any, y: Any, *groups: Any) -> int: ...


Folds: TypeAlias = int | Splitter | Iterable[Split]
Groups: TypeAlias = ArrayLike | str | None
Names: TypeAlias = str | Iterable[Hashable]


@dataclass(frozen=True, eq=False)
class Problem:
    """Checked data, and the measure by which a model is judged on them.

    ``groups`` and ``copies`` number the rows that must stay on one side of a split.
    Splitters see the whole of ``X``, and models see it without the ``identifiers``
    and the ``group_column``.
    """

    X: Table
    y: Labels
    scorer: Scorer
    groups: Integers | None = None
    copies: Integers | None = None
    identifiers: list[Hashable] = field(default_factory=list)
    group_column: str | None = None

    @classmethod
    def of(
        cls,
        model: Any,
        X: Table,
        y: ArrayLike,
        metric: Metric | None,
        groups: Groups = None,
        keep: Names | None = None,
    ) -> Self:
        """With ``keep``, even if it is empty, other identifiers are left out."""
        require_model("The model", model)
        targets = as_column(y, "y")
        count_rows(X, y)
        scorer = Scorer.of(metric, targets, predicts_classes(model, targets))
        codes = group_codes(groups, X)
        column = groups if isinstance(groups, str) else None
        if (table := view_as_frame(X)) is None:
            return cls(X, targets, scorer, codes)
        kept = require_columns("keep", () if keep is None else keep, table)
        # No model sees the groups' column, so it cannot tell two copies apart.
        shown = table if column is None else table.drop(columns=column)
        found, copies = find_leaks(shown, targets, kept) if shown.size else ([], None)
        identifiers = [] if keep is None else found
        if groups is False or are_shared_items(copies, codes, targets):
            copies = None
        problem = cls(X, targets, scorer, codes, copies, identifiers, column)
        if len(problem.hidden) == table.shape[1]:
            cure = f"To use such a column as a measurement, pass keep={identifiers}."
            raise ValueError(
                f"X has nothing to learn from: {problem.hidden} can only identify the "
                f"rows. {problem._advice_on_prose() or cure}"
            )
        return problem

    @property
    def has_classes(self) -> bool:
        return bool(self.scorer.classes)

    @property
    def measure(self) -> str:
        return self.scorer.measure

    @property
    def hidden(self) -> list[Hashable]:
        """The columns that no model sees."""
        column = self.group_column
        return self.identifiers if column is None else [column, *self.identifiers]

    @property
    def units(self) -> Integers | None:
        """The sampling units: groups, enlarged so that none has a copy in another.

        But a few copies can chain many groups into one. Then the groups stay as they
        are, and ``without_copies`` must mend each split.
        """
        joined = join_groups(self.groups, self.copies)
        if self.groups is None or self.copies is None or joined is None:
            return joined
        largest = len(joined) / 10
        if np.bincount(self.copies).min() > 1:  # In a doubled table, groups pair up.
            largest = max(largest, 2 * np.bincount(self.groups).max())
        return self.groups if np.bincount(joined).max() > largest else joined

    @property
    def notes(self) -> tuple[str, ...]:
        """What was done about leaks, for the user to read."""
        notes = []
        if self.identifiers:
            notes.append(
                f"Left out as identifiers: {', '.join(map(repr, self.identifiers))}. "
                f"To use one, pass keep={self.identifiers[:1]}."
            )
        if advice := self._advice_on_prose():
            notes.append(advice)
        table = view_as_frame(self.X)
        for name in self.identifiers if self.groups is None else []:
            assert table is not None
            if table[name].astype(str).nunique() < 0.9 * table[name].count():
                notes.append(
                    f"Values of {name!r} repeat. If rows that share one describe the "
                    f"same person or thing, pass groups={name!r}."
                )
        if self.copies is not None:
            repeats = is_copy(self.copies, self.y).sum()
            notes.append(
                f"{repeats:,} rows are copies of others. No row is tested on a model "
                "that was trained on its copy."
            )
            if self.groups is None:
                notes[-1] += " If the same rows will recur later, pass groups=False."
        return tuple(notes)

    def _advice_on_prose(self) -> str:
        for name in self.identifiers:
            if (table := view_as_frame(self.X)) is not None and is_prose(table[name]):
                return (
                    f"{name!r} holds text, whose words no learner here reads. To use "
                    "them, count them, as scikit-learn's CountVectorizer does."
                )
        return ""

    def attributes(self, rows: Integers) -> Any:
        """These rows of X, as a model may see them."""
        X, hidden = take_rows(self.X, rows), self.hidden
        if not hidden:
            return X
        table = view_as_frame(X)
        assert table is not None
        shown = table.drop(columns=hidden)
        return shown if isinstance(X, pd.DataFrame) else shown.to_numpy()

    def subset(self, rows: Integers) -> Self:
        return replace(
            self,
            X=take_rows(self.X, rows),
            y=self.y[rows],
            groups=None if self.groups is None else pd.factorize(self.groups[rows])[0],
            copies=None if self.copies is None else pd.factorize(self.copies[rows])[0],
        )

    def knowing_classes_of(self, fitted: Any) -> Self:
        """A test set may lack a class that the model was trained on."""
        if not hasattr(fitted, "classes_"):
            return self
        known, tested = np.asarray(fitted.classes_), classes_in(self.y)
        if set(known.tolist()).isdisjoint(tested):
            raise ValueError(
                f"y holds labels such as {tested[0]!r}, and none of the model's "
                f"classes, such as {known.item(0)!r}. Code both sets in one way."
            )
        labels = np.array(classes_in(self.y, known), dtype=object)
        scorer = Scorer.of(self.scorer.function, labels, has_classes=True)
        return replace(self, scorer=replace(scorer, name=self.scorer.name))

    def can_score(self, rows: Integers) -> bool:
        """Whether these rows have every class, if the measure needs that."""
        if not self.scorer.needs_both_classes:
            return True
        return len(pd.unique(self.y[rows])) == len(pd.unique(self.y))

    def score(self, model: Any, train: Integers, test: Integers) -> float:
        """Fit a copy of ``model`` on the rows ``train``, and measure it on ``test``."""
        return self.evaluate(self.fit(model, train), test)

    def fit(self, model: Any, rows: Integers) -> Any:
        return fit_copy(model, self.attributes(rows), self.y[rows])

    def evaluate(self, fitted: Any, rows: Integers) -> float:
        return self.scorer(fitted, self.attributes(rows), self.y[rows])

    def splits(self, cv: Folds, random_state: Seed) -> tuple[Iterator[Split], int]:
        """The splits that ``cv`` stands for, and how many there are."""
        if not isinstance(cv, Splitter | Iterable) or isinstance(cv, str):
            Integer(at_least=2).check("cv, as a number of folds,", cv)
            folds: Any = cv
            if folds > len(self.y):
                raise ValueError(
                    f"cv={cv} asks for more folds than the {len(self.y)} rows."
                )
            kind = StratifiedKFold if self.has_classes else KFold
            cv = kind(folds, shuffle=True, random_state=random_state)
        elif random_state is not None:
            raise ValueError(
                "random_state only shuffles the folds when cv is a number. Give it to "
                "the splitter."
            )
        if isinstance(cv, BaseSplitter):
            data = self.X, self.y, self.units
            return starmap(self.without_copies, cv.split(*data)), cv.get_n_splits(*data)
        if isinstance(cv, Splitter):
            given = [self.X, self.y, *([] if self.groups is None else [self.groups])]
            return map(self._checked, cv.split(*given)), cv.get_n_splits(*given)
        listed = [(np.asarray(train), np.asarray(test)) for train, test in cv]
        if not listed:
            raise ValueError("cv holds no splits. A generator can be used only once.")
        if any(rows.dtype.kind not in "iu" for split in listed for rows in split):
            raise ValueError("Each split in cv must be two lists of row numbers.")
        return map(self._checked, listed), len(listed)

    def list_splits(self, cv: Folds, random_state: Seed) -> list[Split]:
        """Two splits or more, none of which trains on a copy of a test row."""
        with warnings.catch_warnings():
            # A splitter says this at every repeat. compare says it once.
            warnings.filterwarnings("ignore", "Class .* has fewer rows|The least popul")
            splits, _ = self.splits(cv, random_state)
            listed = [self.without_copies(*split) for split in splits]
        if len(listed) < 2:
            raise ValueError(
                "An interval needs 2 splits or more, but cv gives only one."
            )
        return listed

    def _checked(self, split: Split) -> Split:
        train, test = split
        groups = self.groups
        if groups is not None and np.isin(groups[test], groups[train]).any():
            raise ValueError(
                "cv puts rows of one group on both sides of a split. Pass a number of "
                "folds, or a splitter that uses groups."
            )
        return split

    def without_copies(self, train: Integers, test: Integers) -> Split:
        """Mend a split that parts copies, by training on fewer rows."""
        if self.copies is None:
            return train, test
        is_tested = np.isin(self.copies[train], self.copies[test])
        if is_tested.all():
            raise ValueError(
                "Every training row of a split is a copy of a test row. Drop the "
                "copies, or split in another way."
            )
        return train[~is_tested], test


def fit_copy(model: Any, X: Table, y: ArrayLike) -> Any:
    fresh = clone(model, safe=False)
    fresh.fit(X, y)
    return fresh


def require_model(name: str, model: object) -> None:
    if isinstance(model, type):
        raise TypeError(f"{name} is a class. Pass an instance: {model.__name__}().")
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise TypeError(
            f"{name} must have fit and predict methods; got a {type(model).__name__}."
        )


def predicts_classes(model: Any, y: ArrayLike) -> bool:
    try:
        if is_classifier(model) or is_regressor(model):
            return bool(is_classifier(model))
    except AttributeError:  # A class written from nothing has no scikit-learn tags.
        pass
    return as_column(y, "y").dtype.kind != "f"
