import numpy as np
import pytest
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from mlsteps import datasets
from mlsteps.linear import LogisticRegression


@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize("name", ["iris", "breast_cancer", "wine"])
def test_it_equals_scikit_learn_on_unscaled_data(name, C):
    X, y = datasets.load(name)
    ours = LogisticRegression(C=C).fit(X, y)
    peer = linear_model.LogisticRegression(
        C=C, solver="newton-cholesky", tol=1e-10
    ).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(peer.predict_proba(X), abs=1e-6)
    assert ours.coef_ == pytest.approx(peer.coef_, rel=1e-4, abs=1e-5)


def test_offsets_units_and_constant_columns_do_not_matter_without_a_penalty():
    X, y = datasets.make_blobs(100, noise=2, random_state=0)
    moved = np.column_stack([X * [1e-9, 100] + [0, 1e9], np.full(100, 0.1)])
    expected = LogisticRegression(C=np.inf).fit(X, y).predict_proba(X)
    found = LogisticRegression(C=np.inf).fit(moved, y).predict_proba(moved)
    assert found == pytest.approx(expected, abs=1e-6)


def test_every_step_lowers_the_loss():
    costs = [
        step.loss for step in LogisticRegression().fit_steps(*datasets.load("wine"))
    ]
    assert costs[0] == pytest.approx(np.log(3))
    assert (np.diff(costs) <= 0).all()


def test_it_says_when_it_cannot_converge():
    with pytest.warns(ConvergenceWarning, match="grow forever"):
        LogisticRegression(C=np.inf).fit([[0], [1]], [0, 1])
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        LogisticRegression(max_iter=1).fit(*datasets.load("iris"))


def test_too_many_weights_are_refused():
    with pytest.raises(ValueError, match="limit is 5,000"):
        LogisticRegression().fit(np.eye(2, 5000), [0, 1])


WIDE = {
    "plain": lambda X: X,
    "repeated rows": lambda X: np.vstack([X[:20], X[:20]]),
    "few directions": lambda X: X[:, :3] @ X[:3],
    "one huge column": lambda X: X * np.r_[1e9, np.ones(X.shape[1] - 1)],
}


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("shape", WIDE)
def test_with_more_columns_than_rows_the_gradient_vanishes(shape, n_classes):
    rng = np.random.default_rng(0)
    X, y = WIDE[shape](rng.normal(3, size=(40, 90))), rng.integers(n_classes, size=40)
    model = LogisticRegression(C=2).fit(X, y)
    residuals = (model.predict_proba(X) - np.eye(n_classes)[y])[:, -len(model.coef_) :]
    gradient = residuals.T @ X + model.coef_ / 2
    assert gradient / X.std(axis=0) == pytest.approx(0, abs=1e-6)
    assert residuals.sum(axis=0) == pytest.approx(0, abs=1e-6)


@pytest.mark.filterwarnings("error")
def test_a_cell_so_huge_that_it_would_hide_its_column_is_refused():
    X = np.random.default_rng(0).normal(size=(50, 2))
    y = X[:, 1] > 0
    X[7, 1] = 9.99e37
    with pytest.raises(ValueError, match=r"'x1' holds 9.99e\+37"):
        LogisticRegression().fit(X, y)
    X[:, 1] = np.where(np.arange(50) < 4, 1e12 * X[:, 0], 0)  # A few large payments.
    assert LogisticRegression().fit(X, y).n_iter_ < 20


@pytest.mark.parametrize("huge", [9_999_999, 999_999_999])
def test_a_huge_cell_on_its_own_side_changes_nothing(huge):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 3))
    y = X @ [3, 0, 1] + rng.logistic(size=1000) > 0
    X[0, 0], y[0] = huge, True  # That row's loss is 0, and so is its gradient.
    without = linear_model.LogisticRegression(tol=1e-10).fit(X[1:], y[1:])
    found = LogisticRegression().fit(X, y)
    assert found.coef_ == pytest.approx(without.coef_, abs=1e-4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("C", [1, 1e6, np.inf])
def test_classes_that_are_easily_separated_are_fitted_with_weights_that_sum_to_0(C):
    wide = np.random.default_rng(0).lognormal(8, 1, (30, 100)), np.arange(30) % 3
    for X, y in wide, datasets.load("wine"):
        model = LogisticRegression(C=C).fit(X, y)
        assert model.score(X, y) > 0.99
        assert np.abs(model.coef_.sum(axis=0)).max() < 1e-9 * np.abs(model.coef_).max()
