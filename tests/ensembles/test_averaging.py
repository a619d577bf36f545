"""Bagging and forests: the resamples, the average, and the out-of-bag estimate."""

import numpy as np
import pytest
from sklearn import ensemble as peer
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from mlsteps import datasets
from mlsteps.ensembles import (
    BaggingClassifier,
    BaggingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from mlsteps.evaluation import DummyRegressor
from mlsteps.linear import LogisticRegression
from mlsteps.neighbors import KNeighborsClassifier
from mlsteps.trees import DecisionTreeClassifier


def test_bagged_means_spread_as_the_bootstrap_says():
    X, y = datasets.make_wave(50, random_state=0)
    model = BaggingRegressor(DummyRegressor(), 400, random_state=0).fit(X, y)
    means = [member.predict(X[:1])[0] for member in model.estimators_]
    assert np.std(means) == pytest.approx(y.std() / np.sqrt(50), rel=0.1)
    assert model.predict(X[:1])[0] == pytest.approx(np.mean(means))


@pytest.mark.parametrize("kind", [BaggingClassifier, RandomForestClassifier])
def test_without_randomness_the_ensemble_is_one_tree(kind):
    # These rows have gaps, but too few for a forest to take them for a level.
    X, y = (part[40:] for part in datasets.load("penguins"))
    assert 0 < X.isna().sum().max() < 10
    model = kind(n_estimators=2, bootstrap=False)
    if kind is RandomForestClassifier:
        model.set_params(max_features=None)
    tree = DecisionTreeClassifier().fit(X, y)
    assert model.fit(X, y).predict_proba(X) == pytest.approx(tree.predict_proba(X))


@pytest.mark.parametrize("kind", [BaggingRegressor, RandomForestRegressor])
@pytest.mark.parametrize(
    ("max_samples", "unseen"), [(None, 0.368), (0.5, 0.607), (100, 0.779)]
)
def test_out_of_bag_rows_are_those_that_the_tree_has_not_memorized(
    kind, max_samples, unseen
):
    X, y = datasets.make_wave(400, random_state=0)
    model = kind(
        n_estimators=1, max_samples=max_samples, oob_score=True, random_state=0
    )
    memorized = np.isclose(model.fit(X, y).predict(X), y, rtol=1e-12)
    assert np.array_equal(np.isnan(model.oob_prediction_), memorized)
    assert 1 - memorized.mean() == pytest.approx(unseen, abs=0.05)
    assert model.oob_score_ == pytest.approx(model.score(X[~memorized], y[~memorized]))


def test_forest_is_like_scikit_learns():
    X, y = make_classification(2500, 9, n_informative=4, flip_y=0.1, random_state=0)
    ours, theirs = (
        kind(60, oob_score=True, random_state=0).fit(X[:500], y[:500])
        for kind in (RandomForestClassifier, peer.RandomForestClassifier)
    )
    accuracy = ours.score(X[500:], y[500:])
    assert accuracy == pytest.approx(theirs.score(X[500:], y[500:]), abs=0.02)
    assert ours.oob_score_ == pytest.approx(accuracy, abs=0.04)
    assert ours.feature_importances_ == pytest.approx(
        theirs.feature_importances_, abs=0.04
    )
    assert len({tree.nodes[0].split.feature for tree in ours.estimators_}) > 4


@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(4, max_bins=16),
        RandomForestClassifier(4),
        BaggingClassifier(DecisionTreeClassifier(max_features=1), 4),
    ],
    ids=str,
)
def test_processes_change_nothing(model):
    X, y = datasets.load("penguins")
    one, two = (
        clone(model).set_params(n_jobs=n, oob_score=True, random_state=0).fit(X, y)
        for n in (None, 2)
    )
    assert list(map(str, one.estimators_)) == list(map(str, two.estimators_))
    assert len(set(map(str, one.estimators_))) == 4
    np.testing.assert_array_equal(
        one.oob_decision_function_, two.oob_decision_function_
    )


def test_a_resample_may_lack_a_class_or_every_value_of_a_column():
    X = [[0, "x", 1.5], *([i, None, None] for i in range(1, 9))]
    model = BaggingClassifier(n_estimators=20, random_state=0).fit(X, list("abbbbcccc"))
    saw_it = np.mean(["a" in member.classes_ for member in model.estimators_])
    assert 0 < saw_it < 1
    assert model.predict_proba(X)[0, 0] == pytest.approx(saw_it)
    assert model.predict(X)[-1] == "c"


def test_members_without_probabilities_vote():
    X, y = datasets.load("iris")
    pipeline = make_pipeline(StandardScaler(), LinearSVC())
    model = BaggingClassifier(pipeline, 5, random_state=0).fit(X, y)
    votes = np.mean([m.predict(X) == "virginica" for m in model.estimators_], axis=0)
    assert model.predict_proba(X)[:, 2] == pytest.approx(votes)
    assert len({member[-1].random_state for member in model.estimators_}) == 5


def test_a_member_that_needs_numbers_names_the_column():
    with pytest.raises(ValueError, match="'island' holds categories"):
        BaggingClassifier(KNeighborsClassifier()).fit(*datasets.load("penguins"))


def test_a_resample_of_one_class_votes_for_that_class():
    X, y = np.arange(8.0)[:, None], ["common"] * 7 + ["rare"]
    bagged = BaggingClassifier(LogisticRegression(), 20, random_state=0).fit(X, y)
    lacking = [m for m in bagged.estimators_ if len(m.classes_) == 1]
    others = [m.predict_proba(X)[:, 1] for m in bagged.estimators_ if m not in lacking]
    assert lacking
    np.testing.assert_allclose(bagged.predict_proba(X)[:, 1], sum(others) / 20)


@pytest.mark.parametrize("n_rows", [300, 2**16, 2**16 + 500])
def test_ranks_of_any_width_find_the_thresholds_of_scikit_learn(n_rows):
    rng = np.random.default_rng(0)
    x = rng.permutation(n_rows).astype(float) // (3 if n_rows < 1000 else 1)
    y = np.sin(9 * x / x.max()) + rng.normal(0, 0.1, n_rows)
    # With four equal columns, it does not matter which one a node draws.
    X, options = np.tile(x[:, None], 4), {"max_depth": 3, "max_features": 1}
    ours = RandomForestRegressor(1, bootstrap=False, **options).fit(X, y)
    theirs = peer.RandomForestRegressor(1, bootstrap=False, **options).fit(X, y)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))


@pytest.mark.parametrize(
    ("member", "cause"), [(DummyRegressor(), "predicts numbers"), (10, "got 10")]
)
def test_a_member_that_is_no_classifier_is_named(member, cause):
    with pytest.raises(TypeError, match=cause):
        BaggingClassifier(member).fit([[1], [2], [3], [4]], [0, 0, 1, 1])
