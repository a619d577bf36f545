"""Choose a model's settings, and estimate the error of the choosing as well."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlsteps.arrays import Integers, Seed, Table
from mlsteps.constraints import Integer, constrained
from mlsteps.evaluation._problem import Folds, Groups, Names, Problem
from mlsteps.evaluation._report import Sentence, figure
from mlsteps.evaluation._resampling import Estimate, best_first, mean_and_interval
from mlsteps.evaluation._scoring import Metric
from mlsteps.evaluation._splitters import Split, TimeSeriesSplit, times_of
from mlsteps.parallel import repeat


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Sentence):
    """What ``tune`` found.

    ``model`` has the chosen ``settings``, and is fitted to all the rows. ``estimate``
    is the nested one, which is the figure to report. ``trials`` lists each setting with
    the score that it was chosen by, best first; the best of those owes something to
    luck. ``notes`` says what was done about leaks, and ``left_out`` names the
    identifiers that ``model`` never saw: drop those columns before you predict.

    >>> from mlsteps import datasets, trees
    >>> tree, grid = trees.DecisionTreeClassifier(), {"max_depth": [1, 2]}
    >>> tune(tree, grid, *datasets.load("iris"), cv=3).trials.columns.tolist()
    ['max_depth', 'error rate']
    """

    model: Any
    settings: dict[str, Any]
    estimate: Estimate
    trials: pd.DataFrame
    notes: tuple[str, ...] = ()
    left_out: tuple[Hashable, ...] = ()

    def __str__(self) -> str:
        chosen = ", ".join(f"{name}={value}" for name, value in self.settings.items())
        mean, low, high = map(figure, mean_and_interval(self.estimate, 0.95))
        sentence = (
            f"The best of {len(self.trials)} settings is {chosen}. With the search "
            f"repeated inside each of {len(self.estimate.scores)} splits, the "
            f"{self.estimate.measure} is {mean} (95% interval {low} to {high})."
        )
        return " ".join([sentence, *self.notes])


@constrained(inner_cv=Integer(at_least=2), n_iter=Integer(at_least=1) | None)
def tune(
    model: Any,
    grid: Mapping[str, Any],
    X: Table,
    y: ArrayLike,
    *,
    cv: Folds = 5,
    inner_cv: int = 3,
    n_iter: int | None = None,
    metric: Metric | None = None,
    groups: Groups = None,
    keep: Names = (),
    higher_is_better: bool | None = None,
    random_state: Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Tuning:
    """Search ``grid`` for the best settings, and score the search by nesting it.

    ``grid`` maps a setting to the values to try. In a pipeline, ``"C"`` stands for
    ``"svc__C"`` if no other step has that setting. scikit-learn's ``GridSearchCV``
    tries every combination on ``inner_cv`` folds. With ``n_iter``, its
    ``RandomizedSearchCV`` tries that many, and a value may be a SciPy distribution.

    The whole search runs on the training part of each split of ``cv``, and its choice
    is scored on the test part. It then runs on all the rows, to give the model. The
    inner folds respect groups and copies. They go by time if ``cv`` does, unless the
    part is too short for one such fold with every class that the metric needs. The
    other arguments are those of ``compare``.

    >>> from mlsteps import datasets, trees
    >>> tree, grid = trees.DecisionTreeClassifier(), {"max_depth": [1, 2]}
    >>> tuning = tune(tree, grid, *datasets.load("iris"), random_state=0)
    >>> tuning.settings, tuning.model.get_n_leaves()
    ({'max_depth': 2}, 3)
    """
    # Imported late: it is a noticeable wait in a browser, for every chapter.
    from sklearn.model_selection import GridSearchCV, RandomizedSearchCV

    if not isinstance(grid, Mapping):
        raise TypeError("grid must be one dict, such as {'C': [1, 10]}.")
    problem = Problem.of(model, X, y, metric, groups, keep)
    sign = 1 if problem.scorer.is_better_when_higher(higher_is_better) else -1
    rng = np.random.default_rng(random_state)
    splits = problem.list_splits(cv, rng if np.isscalar(cv) else None)
    full_names = {_full_name(model, name): name for name in grid}
    if not full_names:
        raise ValueError("grid is empty. List values to try, as in {'C': [1, 10]}.")
    values = {full: grid[name] for full, name in full_names.items()}
    seed = int(rng.integers(2**31 - 1))
    plan: Any = GridSearchCV(model, values)
    if n_iter is not None:
        plan = RandomizedSearchCV(model, values, n_iter=n_iter, random_state=seed)
    plan.set_params(scoring=lambda *a: sign * problem.scorer(*a), error_score="raise")
    plan.set_params(refit=lambda results: int(_ranked(results)[0]))
    search = _Search(problem, plan, inner_cv, times_of(cv, X), seed)
    jobs = [*splits, (np.arange(len(problem.y)), None)]
    *scores, final = repeat(
        search.run,
        jobs,
        total=len(jobs),
        n_jobs=n_jobs,
        progress=progress,
        unit="search",
    )
    sizes = np.mean([[len(a), len(b)] for a, b in splits], axis=0).tolist()
    estimate = Estimate(problem.measure, np.array(scores), *sizes)

    results = final.cv_results_
    trials = pd.DataFrame(results["params"], dtype=object).rename(columns=full_names)
    trials[problem.measure] = sign * results["mean_test_score"]
    trials = trials.iloc[_ranked(results)].reset_index(drop=True)
    settings = {name: final.best_params_[full] for full, name in full_names.items()}
    notes, left_out = problem.notes, tuple(problem.identifiers)
    return Tuning(final.best_estimator_, settings, estimate, trials, notes, left_out)


def _ranked(results: Mapping[str, Any]) -> Integers:
    return best_first(results["mean_test_score"], higher_is_better=True)


@dataclass(frozen=True, eq=False)
class _Search:
    problem: Problem
    plan: Any  # scikit-learn's search, still without its folds
    n_folds: int
    times: Integers | None
    seed: int

    def run(self, train: Integers, test: Integers | None) -> Any:
        """The score on ``test`` of the best model or, without one, the whole search."""
        part = self.problem.subset(train)
        search = copy(self.plan).set_params(cv=self._inner_folds(part, train))
        search.fit(self.problem.attributes(train), part.y)
        if test is None:
            return search
        return self.problem.evaluate(search.best_estimator_, test)

    def _inner_folds(self, part: Problem, train: Integers) -> list[Split]:
        """Without those that lack a rare class which the measure needs."""

        def usable(folds: list[Split]) -> list[Split]:
            return [fold for fold in folds if all(map(part.can_score, fold))]

        if self.times is not None:
            # The first training part may span a single year, or hold no finished group.
            for k in range(self.n_folds, 0, -1):
                by_time = TimeSeriesSplit(k, time=self.times[train])
                with suppress(ValueError):
                    if folds := usable(list(part.splits(by_time, None)[0])):
                        return folds
            # Shuffling these early rows cannot reach the later ones that test them.
        if part.groups is not None and (n := part.groups.max() + 1) < self.n_folds:
            raise ValueError(
                f"A training part has too few groups ({n}) for inner_cv={self.n_folds}."
            )
        if folds := usable(part.list_splits(self.n_folds, self.seed)):
            return folds
        raise ValueError(
            f"A training part of {len(train)} rows has too few of the rare class to "
            f"choose settings by the {part.measure}. Use fewer folds (cv), or another "
            "metric."
        )


def _full_name(model: Any, name: str) -> str:
    if not hasattr(model, "get_params"):
        raise TypeError(
            f"{type(model).__name__} does not list its settings. Make it a subclass of "
            "base.Classifier or base.Regressor."
        )
    names: list[str] = list(model.get_params())
    if name in names:
        return name
    matches = [full for full in names if full.endswith(f"__{name}")]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ValueError(f"{name!r} could be any of {matches}. Write it in full.")
    short = sorted({full.rpartition("__")[2] for full in names})
    nearest = get_close_matches(name, short, n=1)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"It has {short}."
    raise ValueError(f"The model has no setting {name!r}. {hint}")
