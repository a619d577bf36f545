"""Pruning keeps the estimator contract, survives awkward data, and refuses clearly."""

import pickle

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlsteps import datasets
from mlsteps.trees import DecisionTreeClassifier, DecisionTreeRegressor

METHODS = ["reduced_error", "pessimistic", "error_based", "mdl", "cost_complexity"]
X4, Y4 = [[1], [2], [3], [4]], ["a", "a", "b", "b"]


def excused(model):
    chooses_alpha = model.pruning == "cost_complexity" and model.ccp_alpha is None
    if chooses_alpha or model.early_stopping or model.pruning == "reduced_error":
        why = "A weighted row is held out whole, but its copies can be parted."
        return {"check_sample_weight_equivalence_on_dense_data": why}
    return {}


@parametrize_with_checks(
    [
        # One for each path through fit.
        DecisionTreeClassifier(pruning="reduced_error"),
        DecisionTreeClassifier(pruning="error_based"),
        DecisionTreeClassifier(pruning="mdl"),
        DecisionTreeClassifier(early_stopping=True),
        DecisionTreeRegressor(ccp_alpha=0.001),
        DecisionTreeRegressor(pruning="cost_complexity"),
    ],
    expected_failed_checks=excused,
)
def test_estimator_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", METHODS)
def test_a_chain_of_1499_tests_is_pruned(method):
    X, y = np.arange(1500)[:, None], np.arange(1500) % 2
    model = DecisionTreeClassifier(pruning=method)
    steps = list(model.fit_steps(X, y, X_val=X, y_val=1 - y))
    assert steps[1499].tree.depth == 1499
    # Parting one row from the rest saves an error, which two methods will pay for.
    leaves = 2 if method in ("pessimistic", "error_based") else 1
    assert pickle.loads(pickle.dumps(model)).get_n_leaves() == leaves


def test_a_chain_that_validation_confirms_is_kept():
    X, y = np.arange(1500)[:, None], np.arange(1500) % 2
    model = DecisionTreeClassifier(pruning="reduced_error").fit(X, y, X_val=X, y_val=y)
    assert model.get_depth() == 1499


@pytest.mark.parametrize("method", METHODS)
def test_one_class_and_a_class_of_one(method):
    model = DecisionTreeClassifier(pruning=method, random_state=0)
    assert model.fit(X4, ["a"] * 4).predict_proba([[9]]).tolist() == [[1]]
    assert model.fit(X4, list("aaab")).predict_proba([[9]]).sum() == pytest.approx(1)


def test_which_rows_grow_the_tree():
    X, y = datasets.load("iris")
    model = DecisionTreeClassifier(pruning="reduced_error", validation_fraction=0.2)
    assert model.fit(X, y).tree_.nodes[0].counts.tolist() == [40, 40, 40]
    assert model.fit(X, y, X_val=X, y_val=y).tree_.nodes[0].weight == 150
    model.set_params(pruning="cost_complexity")
    assert model.fit(X, y).tree_.nodes[0].weight == 150


def test_the_seed_decides_what_is_held_out():
    X, y = datasets.make_moons(random_state=0)
    models = [
        DecisionTreeClassifier(pruning="reduced_error", random_state=seed).fit(X, y)
        for seed in (0, 0, 1)
    ]
    assert str(models[0]) == str(models[1]) != str(models[2])


def test_an_unseen_validation_class_is_always_an_error():
    model = DecisionTreeClassifier(pruning="reduced_error")
    *_, step = model.fit_steps(X4, Y4, X_val=X4, y_val=list("acbc"))
    assert (step.cost_kept, step.cost_replaced) == (2, 3)


@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_a_regression_tree_is_judged_by_squared_error_in_any_unit(unit):
    model = DecisionTreeRegressor(pruning="reduced_error")
    y, y_val = unit * np.array([[0, 2, 10, 14], [1, 1, 10, 14]])
    assert model.fit(X4, y, X_val=X4, y_val=y_val).predict(X4) / unit == pytest.approx(
        [1, 1, 10, 14]
    )


@pytest.mark.parametrize(
    "setting",
    [
        {"pruning": "pesimistic"},
        {"confidence": 0.95},
        {"leaf_penalty": -1},
        {"ccp_alpha": -0.1},
        {"validation_fraction": 1},
        {"subtree_raising": "yes"},
        {"early_stopping": "auto"},
        {"c45_rules": True},
    ],
    ids=str,
)
def test_an_impossible_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        DecisionTreeClassifier(**setting).fit(X4, Y4)


def test_impossible_data_is_named():
    model = DecisionTreeClassifier(pruning="reduced_error")
    with pytest.raises(ValueError, match="both X_val and y_val"):
        model.fit(X4, Y4, X_val=X4)
    with pytest.raises(ValueError, match="X_val has 4 rows, but y_val has 1"):
        model.fit(X4, Y4, X_val=X4, y_val=["a"])
    with pytest.raises(ValueError, match="y_val holds 0, a class that training never"):
        model.fit(X4, Y4, X_val=X4, y_val=[0, 0, 1, 1])
    with pytest.raises(ValueError, match="sample_weight as numbers of rows"):
        DecisionTreeClassifier(pruning="mdl").fit(X4, Y4, [0.25] * 4)
    with pytest.raises(ValueError, match="pruning must be one of"):
        DecisionTreeRegressor(pruning="mdl").fit(X4, [1, 2, 3, 4])
    X, y = datasets.load("iris")
    with pytest.raises(ValueError, match="feature names"):
        model.fit(X, y, X_val=X.iloc[:, ::-1], y_val=y)
