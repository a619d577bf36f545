"""Awkward targets and weights, and mistakes that must be named."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from mlsteps import datasets
from mlsteps.ensembles import (
    BaggingRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
)

QUICK = {"n_estimators": 5, "learning_rate": 0.5}
each_loss = pytest.mark.parametrize(
    "loss", ["squared_error", "absolute_error", "huber"]
)


def test_very_deep_trees_fit_and_pickle():
    X, y = np.arange(1500)[:, None], np.arange(1500) % 2
    model = GradientBoostingClassifier(n_estimators=1, max_depth=None).fit(X, y)
    assert pickle.loads(pickle.dumps(model)).score(X, y) == 1


@each_loss
@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_the_unit_of_the_target_does_not_matter(loss, scale):
    X, y = datasets.make_wave(60, random_state=0)
    model = GradientBoostingRegressor(loss=loss, **QUICK)
    expected = model.fit(X, y).predict(X)
    assert model.fit(X, y * scale).predict(X) / scale == pytest.approx(expected)


@each_loss
def test_a_constant_target(loss):
    model = GradientBoostingRegressor(loss=loss).fit([[1], [2], [3]], [0.1] * 3)
    assert model.predict([[9]]) == pytest.approx(0.1)
    assert model.feature_importances_.tolist() == [0]


@each_loss
def test_a_weight_counts_as_copies(loss):
    X, y = datasets.make_wave(60, random_state=0)
    copies, model = np.arange(60) % 3, GradientBoostingRegressor(loss=loss, **QUICK)
    expected = model.fit(X.repeat(copies, axis=0), y.repeat(copies)).predict(X)
    assert model.fit(X, y, copies * 1e200).predict(X) == pytest.approx(expected)


@pytest.mark.parametrize("y", [[0, 0, 1], [0, 1, 2]])
def test_saturated_probabilities_stay_finite(y):
    X = [[1], [2], [3]]
    model = GradientBoostingClassifier(learning_rate=500).fit(X, y)
    assert model.predict_proba(X) == pytest.approx(np.eye(max(y) + 1)[y])


def test_divergence_is_reported():
    X, y = datasets.make_wave(30, random_state=0)
    model = GradientBoostingRegressor(learning_rate=3)
    with pytest.warns(ConvergenceWarning, match="learning_rate below 3"):
        model.fit(X, y)
    with pytest.raises(ValueError, match=r"diverged in round \d+.*learning_rate"):
        model.set_params(learning_rate=1000).fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (GradientBoostingRegressor, "n_estimators", 0),
        (GradientBoostingRegressor, "learning_rate", np.nan),
        (GradientBoostingRegressor, "loss", "log_loss"),
        (GradientBoostingRegressor, "alpha", 1),
        (GradientBoostingRegressor, "subsample", 0),
        (GradientBoostingRegressor, "max_bins", 1),
        (GradientBoostingRegressor, "init", "mean"),
        (GradientBoostingRegressor, "n_iter_no_change", 0),
        (GradientBoostingClassifier, "loss", "exponential"),
        (RandomForestClassifier, "criterion", "gain_ratio"),
        (RandomForestClassifier, "max_samples", 4),
        (RandomForestClassifier, "n_jobs", 0),
        (BaggingRegressor, "max_samples", 1.5),
    ],
)
def test_a_bad_setting_is_named(kind, name, value):
    with pytest.raises(ValueError, match=name):
        kind(**{name: value}).fit([[1], [2], [3]], [0, 1, 2])


@pytest.mark.parametrize(
    "kind", [BaggingRegressor, RandomForestClassifier, GradientBoostingRegressor]
)
def test_progress_is_shown_on_request(kind, capsys):
    kind(n_estimators=3).fit([[1], [2]], [0, 1])
    assert capsys.readouterr().err == ""
    kind(n_estimators=3, progress=True).fit([[1], [2]], [0, 1])
    assert "3/3" in capsys.readouterr().err


def test_bad_data_is_named():
    X, y = pd.DataFrame({"size": [1.0, 2, 3]}), ["a", "b", "b"]
    with pytest.raises(ValueError, match="size"):
        RandomForestClassifier().fit(X.replace(3, np.inf), y)
    with pytest.raises(ValueError, match="y_val holds 'c', a class that training"):
        GradientBoostingClassifier().fit(X, y, X_val=X, y_val=["a", "b", "c"])
    with pytest.raises(ValueError, match="both X_val and y_val"):
        GradientBoostingClassifier().fit(X, y, X_val=X)
    with pytest.raises(ValueError, match="oob_score needs rows"):
        RandomForestClassifier(bootstrap=False, oob_score=True).fit(X, y)
