import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import rosen_der

from mlsteps import optimizers as o

PYTORCH = json.loads(Path(__file__).with_name("pytorch_paths.json").read_text())
RULES = {
    "GradientDescent": o.GradientDescent(0.001),
    "Momentum": o.Momentum(0.001, momentum=0.8),
    "Nesterov": o.Nesterov(0.0005, momentum=0.8),
    "Adagrad": o.Adagrad(0.1, epsilon=1e-3),
    "RMSprop": o.RMSprop(0.01, rho=0.9, epsilon=1e-3),
    "Adam": o.Adam(0.05, beta_1=0.8, beta_2=0.99, epsilon=1e-3),
    "Adam, cosine": o.Adam(o.CosineDecay(0.05, steps=30)),
}


def path_of(rule, start=(-1.2, 1.0)):
    return np.array([start, *o.descend(rosen_der, start, rule, steps=30)])


@pytest.mark.parametrize("name", RULES)
def test_the_path_is_pytorchs(name):
    path = path_of(RULES[name])
    if name == "Nesterov":
        # PyTorch tracks the point that Nesterov's method looks ahead to, w + mu v.
        path[1:] += 0.8 * np.diff(path, axis=0)
    for t, expected in PYTORCH[name].items():
        assert path[int(t)] == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_an_optimizer_remembers_nothing_and_changes_nothing(rule):
    start = np.array([-1.2, 1.0])
    first = path_of(rule, start)
    assert start.tolist() == [-1.2, 1.0]
    assert (path_of(rule) == first).all()


def test_adam_counts_its_steps_from_one():
    path = o.descend(np.ones_like, [0.0], o.Adam(0.1), steps=3)
    assert np.ravel(list(path)) == pytest.approx([-0.1, -0.2, -0.3])


def test_a_schedule_sets_each_step():
    rule = o.GradientDescent(o.InverseTimeDecay(6, half_life=1))
    assert list(o.descend(np.ones_like, 0, rule, steps=3)) == [-6, -9, -11]


@pytest.mark.filterwarnings("error")
def test_divergence_is_reported_with_its_cause():
    with pytest.raises(FloatingPointError, match="learning rate"):
        path_of(o.GradientDescent(1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: o.Adam(-1), "learning_rate"),
        (lambda: o.Momentum(momentum=1), "momentum"),
        (lambda: o.RMSprop(epsilon=0), "epsilon"),
        (lambda: o.StepDecay(1, every=0), "every"),
        (lambda: o.StepDecay(1, every=2, factor=2), "factor"),
        (lambda: path_of(o.Adam), "such as Adam"),
        (lambda: next(o.descend(np.sum, [1, 2], o.Adam())), r"shape \(\)"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_a_schedule_refuses_step_zero():
    with pytest.raises(ValueError, match="counted from 1"):
        o.StepDecay(0.1, every=10)(0)


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [
        (o.StepDecay(1.0, every=2), [1, 0.5, 0.25]),
        (o.ExponentialDecay(1.0, half_life=2), [1, 0.5, 0.25]),
        (o.InverseTimeDecay(1.0, half_life=2), [1, 1 / 2, 1 / 3]),
        (o.CosineDecay(1.0, steps=4), [1, 0.5, 0]),
    ],
)
def test_a_schedule_can_be_plotted_from_an_array_of_steps(schedule, rates):
    assert schedule(np.array([1, 3, 5])) == pytest.approx(rates)


def test_adam_says_that_steps_start_at_one():
    with pytest.raises(ValueError, match=r"step number t must be .* at least 1"):
        o.Adam().step(np.ones_like, np.zeros(1), None, 0)


def test_a_missing_value_is_not_blamed_on_the_learning_rate():
    path = o.descend(lambda w: w * np.nan, [1.0], o.Adam())
    with pytest.raises(FloatingPointError, match=r"at the start .* missing values"):
        next(path)
