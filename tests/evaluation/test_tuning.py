import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import model_selection as peer
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlsteps import datasets, evaluation, trees

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(80, 20))).add_prefix("c")
y = X.c0 + rng.normal(size=80)
MODEL, ALPHAS = make_pipeline(StandardScaler(), Ridge()), [0.01, 30, 1e4]


def test_the_nested_score_and_the_model_are_scikit_learns():
    # Folds by time draw no random numbers, so both sides can make the same ones.
    search = peer.GridSearchCV(
        MODEL,
        {"ridge__alpha": ALPHAS},
        cv=peer.TimeSeriesSplit(3),
        scoring="neg_mean_squared_error",
    )
    nested = -peer.cross_val_score(search, X, y, cv=peer.TimeSeriesSplit(3))
    search.fit(X, y)
    mixed = X.assign(id=range(80)).sample(frac=1, random_state=0)
    cv = evaluation.TimeSeriesSplit(3, time="id")
    found = evaluation.tune(MODEL, {"alpha": ALPHAS}, mixed, y[mixed.index], cv=cv)
    assert found.estimate.scores == pytest.approx(nested)
    assert found.settings == {"alpha": search.best_params_["ridge__alpha"]}
    assert found.trials.iloc[0, 1] == pytest.approx(-search.best_score_)
    assert found.model.predict(X) == pytest.approx(search.predict(X))
    assert "Left out as identifiers: 'id'" in str(found)


def test_the_inner_folds_keep_groups_whole():
    groups = np.tile(range(80), 3)
    visits = X.to_numpy()[groups] + rng.normal(0, 0.01, (240, 20))
    labels, grid = rng.integers(2, size=80)[groups], {"n_neighbors": [1, 15]}
    found = evaluation.tune(
        KNeighborsClassifier(),
        grid,
        visits,
        labels,
        groups=groups,
        cv=2,
        random_state=0,
    )
    assert found.trials["error rate"].min() > 0.3


def test_a_random_search_repeats_with_its_seed():
    grid, options = {"alpha": stats.loguniform(1, 99)}, {"n_iter": 2, "cv": 2}
    a, b = (
        evaluation.tune(Ridge(), grid, X, y, **options, random_state=1) for _ in "ab"
    )
    assert len(a.trials) == 2
    assert a.trials.equals(b.trials)


@pytest.mark.parametrize(
    ("grid", "message"),
    [({"alfa": [1]}, "Did you mean 'alpha'"), ({}, "empty"), ({"alpha": 1}, "list")],
)
def test_a_faulty_grid_is_named(grid, message):
    with pytest.raises((ValueError, TypeError), match=message):
        evaluation.tune(MODEL, grid, X, y)


def test_settings_that_make_equally_many_mistakes_go_in_order():
    X, y = datasets.load("iris")
    tree, grid = trees.DecisionTreeClassifier(), {"max_depth": [2, 3, 4]}
    tuning = evaluation.tune(tree, grid, X.assign(id=range(150)), y, random_state=1)
    mistakes = (150 * tuning.trials["error rate"]).round()
    pairs = list(zip(mistakes, tuning.trials.max_depth, strict=True))
    assert mistakes[0] == mistakes[1]
    assert pairs == sorted(pairs)
    assert tuning.model.max_depth == tuning.settings["max_depth"] == pairs[0][1]
    assert tuning.left_out == ("id",)


def test_too_few_groups_inside_and_a_list_of_grids_are_named():
    tree, grid = trees.DecisionTreeClassifier(), {"max_depth": [1, 2]}
    X, y = datasets.load("penguins")
    with pytest.raises(ValueError, match=r"groups \(2\) for inner_cv=3"):
        evaluation.tune(tree, grid, X, y, groups="island", cv=3)
    with pytest.raises(TypeError, match="one dict"):
        evaluation.tune(tree, [grid], X, y)
