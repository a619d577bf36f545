"""A second fit that fails or is abandoned must not leave parts of two models."""

import numpy as np
import pytest
from sklearn.base import is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted
from tests.contract.learners import ALL, NAIVE, STRICT, UNSUPERVISED, each, fit, sample

from mlsteps import base, bayes, cluster, decomposition, evaluation, neighbors

# MinimumCostClassifier fits a copy of its estimator, and so keeps its old model whole.
LEARNERS = [model for model in ALL + UNSUPERVISED if model is not NAIVE[1]]


def assert_has_no_model(model, X):
    with pytest.raises(NotFittedError):
        check_is_fitted(model)
    for method in "predict", "transform":
        if hasattr(model, method):
            with pytest.raises(NotFittedError):
                getattr(model, method)(X)


@STRICT
@each([model for model in LEARNERS if hasattr(model, "fit_steps")])
def test_steps_that_are_left_unfinished(model):
    X, y = sample(0)
    fitted = fit(model, X, y)
    next(fitted.fit_steps(X) if model in UNSUPERVISED else fitted.fit_steps(X, y))
    assert_has_no_model(fitted, X)


@STRICT
@each(LEARNERS)
def test_a_table_that_is_refused(model):
    X, y = sample(0)
    fitted = fit(model, X, y)
    with pytest.raises(ValueError, match="infinity"):
        fitted.fit(np.full((60, 2), np.inf), y)
    assert_has_no_model(fitted, X)


@STRICT
@each([model for model in LEARNERS if model not in UNSUPERVISED])
def test_targets_that_are_refused(model):
    X, y = sample(0)
    fitted = fit(model, X, y)
    wrong = X[:, 0] + 0.5 if is_classifier(model) else ["a", "b"] * (len(X) // 2)
    with pytest.raises(ValueError, match=r"continuous|predicts numbers"):
        fitted.fit(X, wrong)
    assert_has_no_model(fitted, X)


@each([neighbors.KNeighborsRegressor(), decomposition.PCA(3)])
def test_a_table_that_is_refused_only_after_it_is_read(model):
    X, y = sample(0)
    fitted = fit(model, X, y)
    with pytest.raises(ValueError, match=r"n_neighbors|n_components"):
        fitted.fit(X[:2], y[:2])
    assert_has_no_model(fitted, X)


@STRICT
@each(LEARNERS)
def test_a_students_subclass_keeps_what_it_sets_before_fitting(model):
    class Counting(type(model)):
        def fit(self, X, y):
            self.n_fits_ = getattr(self, "n_fits_", 0) + 1
            return super().fit(X, y)

    counting = Counting(**model.get_params()).fit(*sample(0)).fit(*sample(1))
    check_is_fitted(counting)
    assert counting.n_fits_ == 2


@pytest.mark.parametrize(
    "parent", [base.Regressor, evaluation.DummyRegressor, neighbors.KNeighborsRegressor]
)
def test_a_students_own_fit_counts_until_another_is_refused(parent):
    class Median(parent):
        def fit(self, X, y):
            self.median_ = np.median(self.prepare(X, y)[1])
            return self

        def predict(self, X):
            return np.full(len(self.encode(X)), self.median_)

    X, y = sample(0)
    model = Median().fit(X, y)
    assert model.predict(X[:1]).tolist() == [0.5]
    with pytest.raises(ValueError, match="rows"):
        model.fit(X, y[:9])
    assert_has_no_model(model, X)


def test_reports_describe_the_fit_and_not_parameters_set_since():
    X, y = sample(0)
    mixture = cluster.GaussianMixture(2, random_state=0).fit(X)
    # One weight, two means of 3 numbers, and two covariances of 6.
    aic = -2 * len(X) * mixture.score(X) + 2 * 19
    assert mixture.set_params(covariance_type="spherical").aic(X) == pytest.approx(aic)
    naive = bayes.NaiveBayes(priors=[0.8, 0.2]).fit(X, y).set_params(priors=None)
    assert naive.explain(X[0]).working.loc["prior"].tolist() == ["0.8", "0.2"]
