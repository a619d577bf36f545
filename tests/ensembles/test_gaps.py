"""Forests and boosting learn from a cell's being blank, or its level's being rare."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from mlsteps import bayes, ensembles, rules, trees

MODELS = {
    "forest": ensembles.RandomForestClassifier(10, random_state=0),
    "boosting": ensembles.GradientBoostingClassifier(n_estimators=20),
    "bins": ensembles.GradientBoostingClassifier(n_estimators=20, max_bins=16),
}
rng = np.random.default_rng(0)
TELLS = rng.random(600) < 0.3
LETTERS = pd.Series(rng.choice(list("abc"), 600))
COLUMNS = {
    "number": pd.Series(rng.normal(size=600)).mask(TELLS),
    "date": pd.Series(pd.date_range("2020-01-01", periods=600)).mask(TELLS),
    "category": LETTERS.mask(TELLS),
    "ordered": LETTERS.mask(TELLS).astype(pd.CategoricalDtype(ordered=True)),
    "flag": pd.Series(rng.random(600) < 0.5, dtype="boolean").mask(TELLS),
    # In both of these, the test rows hold texts that training never saw.
    "note": pd.Series([f"note {i}" for i in range(600)]).mask(TELLS),
    "rare": LETTERS.mask(TELLS, pd.Series([f"k{i}" for i in range(600)])),
}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("column", COLUMNS)
def test_a_class_that_only_a_gap_or_a_rare_level_shows_is_learned(model, column):
    X = pd.DataFrame({"x": COLUMNS[column]})
    fitted = clone(MODELS[model]).fit(X[:400], TELLS[:400])
    assert fitted.predict(X[400:]).tolist() == TELLS[400:].tolist()


@pytest.mark.parametrize("column", ["number", "date", "category", "ordered", "note"])
def test_a_member_names_the_gap_and_predicts_from_the_table(column):
    X = pd.DataFrame({"x": COLUMNS[column]})
    (tree,) = (
        ensembles.RandomForestClassifier(1, random_state=0).fit(X, TELLS).estimators_
    )
    assert "x = (missing): True" in tree.to_text()
    assert tree.predict(X).tolist() == TELLS.tolist()


def test_a_number_below_all_in_training_is_no_gap():
    model = clone(MODELS["boosting"]).fit(COLUMNS["number"].to_frame("x"), TELLS)
    assert model.predict(pd.DataFrame({"x": [-1e300, None]})).tolist() == [False, True]


@pytest.mark.parametrize("model", MODELS)
def test_gaps_left_by_chance_cost_little_more_than_the_values_they_hide(model):
    rng = np.random.default_rng(1)
    X = pd.DataFrame({"x": rng.normal(size=2000)})
    y, blank = X.x > 0, rng.random(2000) < 0.2
    X.loc[blank] = np.nan
    right = clone(MODELS[model]).fit(X[:1000], y[:1000]).predict(X[1000:]) == y[1000:]
    assert right[~blank[1000:]].mean() > 0.96


def test_levels_of_three_rows_each_still_show_their_effects():
    rng = np.random.default_rng(0)
    effects, towns = (
        rng.normal(0, 2, 100),
        pd.DataFrame({"town": range(100)}, dtype=str),
    )
    y = np.tile(effects, 3) + rng.normal(0, 0.5, 300)
    model = ensembles.GradientBoostingRegressor().fit(pd.concat([towns] * 3), y)
    assert np.mean((model.predict(towns) - effects) ** 2) < effects.var() / 4


@pytest.mark.parametrize(
    "model",
    [
        trees.DecisionTreeClassifier(),
        bayes.NaiveBayes(),
        rules.Prism(),
        *MODELS.values(),
    ],
    ids=repr,
)
@pytest.mark.parametrize(
    ("tick", "dtype"),
    [("x", object), ("x", "category"), (1, float), (1, "Int64"), (True, "boolean")],
)
def test_every_learner_sees_that_a_box_was_not_ticked(model, tick, dtype):
    is_ticked = np.random.default_rng(0).random((400, 3)) < 0.5
    X = pd.DataFrame(np.where(is_ticked, tick, None)).astype(dtype)
    y = is_ticked.sum(axis=1) >= 2
    assert clone(model).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(("tick", "no"), [(1, 0), (True, False)])
def test_a_later_table_may_write_no_where_training_left_a_blank(tick, no):
    boxes = pd.DataFrame({"smoker": [tick] * 20 + [None] * 20})
    tree = trees.DecisionTreeRegressor().fit(boxes, [3] * 20 + [1] * 20)
    assert tree.predict(pd.DataFrame({"smoker": [no, tick]})).tolist() == [1, 3]


@pytest.mark.parametrize("tick", [1, True])
def test_a_tick_that_is_later_written_as_text_is_refused(tick):
    boxes = pd.DataFrame({"smoker": [tick] * 20 + [None] * 20})
    tree = trees.DecisionTreeRegressor().fit(boxes, [3] * 20 + [1] * 20)
    with pytest.raises(ValueError, match="now holds 'x'"):
        tree.predict(pd.DataFrame({"smoker": ["x"]}))
