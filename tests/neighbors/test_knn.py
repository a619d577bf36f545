import math
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import neighbors as peer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from mlsteps import datasets
from mlsteps.neighbors import KNeighborsClassifier, KNeighborsRegressor

both = pytest.mark.parametrize("Model", [KNeighborsClassifier, KNeighborsRegressor])


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(
    "distance",
    [
        {},
        {"p": 1},
        {"p": 2.5},
        {"p": math.inf},
        {"metric": "manhattan"},
        {"metric": "euclidean", "p": 1},
        {"metric": "chebyshev"},
    ],
    ids=str,
)
def test_agrees_with_scikit_learn(weights, distance):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 4)), rng.integers(3, size=200)
    queries = np.vstack([rng.normal(size=(50, 4)), X[:5]])
    options = {"n_neighbors": 6, "weights": weights, **distance}

    ours = KNeighborsClassifier(**options).fit(X, y)
    theirs = peer.KNeighborsClassifier(**options).fit(X, y)
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries))
    assert_array_equal(ours.predict(queries), theirs.predict(queries))
    assert_allclose(ours.kneighbors(), theirs.kneighbors())
    assert_array_equal(
        ours.kneighbors(queries, 2, return_distance=False),
        theirs.kneighbors(queries, 2, return_distance=False),
    )
    assert_allclose(
        KNeighborsRegressor(**options).fit(X, y).predict(queries),
        peer.KNeighborsRegressor(**options).fit(X, y).predict(queries),
    )


def test_a_grid_search_over_a_pipeline_scores_as_with_scikit_learn():
    def scores(model):
        pipeline = Pipeline([("scale", StandardScaler()), ("knn", model)])
        grid = {"knn__n_neighbors": [1, 9], "knn__weights": ["uniform", "distance"]}
        search = GridSearchCV(pipeline, grid, cv=3).fit(*datasets.load("wine"))
        return search.cv_results_["mean_test_score"]

    assert_allclose(scores(KNeighborsClassifier()), scores(peer.KNeighborsClassifier()))


@pytest.mark.parametrize("labels", [["a", "b"], ["b", "a"]])
def test_equal_distances_go_to_the_earlier_row_and_equal_votes_to_the_first_class(
    labels,
):
    X = [[1], [-1]]
    assert KNeighborsClassifier(1).fit(X, labels).predict([[0]]) == labels[0]
    for weights in ["uniform", "distance"]:
        model = KNeighborsClassifier(2, weights=weights).fit(X, labels)
        assert model.predict([[0]]) == "a"


def test_weights_are_inverse_distances_and_exact_matches_take_them_all():
    X, y = [[0], [0], [3]], [10, 20, 60]
    model = KNeighborsRegressor(3, weights="distance").fit(X, y)
    assert_allclose(model.predict([[2], [0], [5e-324]]), [(5 + 10 + 60) / 2, 15, 15])


@both
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_neighbors", 0),
        ("n_neighbors", 1.5),
        ("n_neighbors", 6),
        ("weights", "inverse"),
        ("metric", "cosine"),
        ("p", 0.5),
        ("p", np.nan),
    ],
)
def test_an_impossible_parameter_is_refused_by_name(Model, name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        Model(**{name: value}).fit(np.eye(5), np.arange(5) % 2)


def test_kneighbors_needs_a_fit_and_enough_rows():
    model = KNeighborsRegressor(2)
    with pytest.raises(NotFittedError):
        model.kneighbors([[0]])
    model.fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="too few rows"):
        model.kneighbors([[0]], 3)
    with pytest.raises(ValueError, match="too few rows"):
        model.kneighbors()


def test_weighted_votes_that_tie_on_paper_go_to_the_first_class():
    """1 = 1/2 + 1/3 + 1/6, though not in floating point."""
    for n, labels in product(range(1, 10), ("abbb", "baaa")):
        X = [[n], [2 * n], [3 * n], [-6 * n]]
        model = KNeighborsClassifier(4, weights="distance").fit(X, list(labels))
        assert model.predict([[0]]).item() == "a"
