"""Histograms find the splits that sorting finds, among the cuts between their bins."""

import numpy as np
import pandas as pd
import pytest

from mlsteps.ensembles import (
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)


@pytest.mark.parametrize("missing", [0, 0.015, 0.1])
@pytest.mark.parametrize(
    "settings",
    # With one column in four, a node sorts its own ranks in place of inheriting order.
    [{}, {"min_samples_leaf": 7}, {"max_features": 2}, {"max_features": 1}],
    ids=str,
)
@pytest.mark.parametrize(
    ("kind", "own"),
    [
        (RandomForestClassifier, {"criterion": "entropy", "max_features": None}),
        (RandomForestClassifier, {"bootstrap": False, "max_features": None}),
        (RandomForestRegressor, {}),
        (GradientBoostingRegressor, {"subsample": 0.7}),
    ],
)
def test_a_bin_for_each_value_grows_the_same_trees(kind, own, settings, missing):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(9, size=(300, 4)) ** 2, columns=list("abcd"))
    y = (X.a + X.b + rng.integers(40, size=300)).to_numpy() // 25 % 3
    X = X.assign(b=X.b.astype(str))
    if missing:
        X = X.assign(empty=np.nan).mask(rng.random((300, 5)) < missing)
    model = kind(n_estimators=2, max_depth=5, random_state=0, **own | settings)
    # Nine values, and a column's gaps count as a tenth once there are many.
    exact, binned = (
        str(model.set_params(max_bins=n).fit(X, y).estimators_) for n in (None, 10)
    )
    assert binned == exact


def test_coarse_bins_part_the_rows_as_their_bin_numbers_would():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(800, 3)), rng.normal(size=800)
    octiles = X.argsort(axis=0).argsort(axis=0) // 100 * 1.0
    model = GradientBoostingRegressor(n_estimators=1, max_depth=4)
    expected = model.fit(octiles, y).predict(octiles)
    assert model.set_params(max_bins=8).fit(X, y).predict(X) == pytest.approx(expected)


def test_a_common_value_has_a_bin_to_itself():
    x = np.r_[-3:0, np.zeros(1000), 1:4]
    model = RandomForestRegressor(1, max_bins=4, bootstrap=False).fit(x[:, None], x)
    assert model.predict(np.r_[-3:4][:, None]) == pytest.approx(
        [-2, -2, -2, 0, 2, 2, 2]
    )
