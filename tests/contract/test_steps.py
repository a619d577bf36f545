"""Steps are run lazily, and whoever asks for them may do anything in between."""

import dataclasses
from copy import deepcopy

import numpy as np
import pytest
from sklearn.base import clone
from tests.contract.learners import ALL, STRICT, UNSUPERVISED, answer, each, fit, sample

from mlsteps import beliefs, ensembles, linear, neural

STEPPING = [model for model in ALL + UNSUPERVISED if hasattr(model, "fit_steps")]
X, y = sample(0)


def steps_of(model):
    return (
        model.fit_steps(X, y)
        if model.__sklearn_tags__().target_tags.required
        else model.fit_steps(X)
    )


def result(model):
    return model.labels_ if hasattr(model, "labels_") else answer(model, X)


@STRICT
@each(STEPPING)
def test_editing_the_arrays_of_a_step_does_not_change_the_fit(model):
    stepped, n_steps = clone(model), 0
    for step in steps_of(stepped):
        n_steps += 1
        fields = (
            step
            if isinstance(step, tuple)
            else [getattr(step, f.name) for f in dataclasses.fields(step)]
        )
        for array in fields:
            if isinstance(array, np.ndarray):
                array[...] = 0
    assert n_steps > 1
    np.testing.assert_array_equal(result(stepped), result(fit(model, X, y)))


def test_editing_an_epochs_model_does_not_change_the_fit():
    model = neural.MLPRegressor(4, max_iter=3, random_state=0)
    for epoch in model.fit_steps(X, y):
        epoch.model.weights_[:] = 0
    np.testing.assert_array_equal(model.weights_, clone(model).fit(X, y).weights_)


def test_an_elimination_step_cannot_change_its_network():
    wet = beliefs.Node("wet", {"yes": 0.9, "no": 0.1}, parents=["rain"])
    network = beliefs.BeliefNetwork([beliefs.Node("rain", 0.2), wet])
    for copy in network, deepcopy(network):
        with pytest.raises(ValueError, match="read-only"):
            next(copy.elimination_steps("wet")).used[0].log_values[:] = 0


def test_editing_a_staged_prediction_does_not_change_the_next():
    model = ensembles.GradientBoostingRegressor(n_estimators=5).fit(X, y)
    for errors in model.staged_predict(X):
        errors -= y
    assert np.mean(errors**2) == pytest.approx(model.train_score_[-1])


@STRICT
@each(STEPPING)
def test_paused_steps_cannot_spoil_a_later_fit(model):
    stepped = clone(model)
    next(paused := steps_of(stepped))
    stepped.fit(X, 1 - y)
    with pytest.raises(RuntimeError, match="fitted again"):
        list(paused)
    np.testing.assert_array_equal(result(stepped), result(fit(model, X, 1 - y)))


def test_steps_do_not_take_up_parameters_that_were_set_later():
    model = linear.LogisticRegression()
    first, last = (model.set_params(C=C).fit_steps(X, y) for C in (0.001, 1000))
    with pytest.raises(RuntimeError, match="other parameters"):
        next(first)
    assert list(last)[-1].loss < np.log(2)


def test_steps_of_one_model_may_be_run_one_after_the_other():
    model = linear.LogisticRegression()
    runs = [model.fit_steps(X, labels) for labels in (y, 1 - y)]
    one, other = (list(run)[-1].coef for run in runs)
    np.testing.assert_allclose(one, -other)
