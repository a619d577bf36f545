import numpy as np
import pytest
from sklearn import linear_model, neural_network
from sklearn.exceptions import ConvergenceWarning

from mlsteps import datasets, evaluation, optimizers
from mlsteps.neural import MLPClassifier, MLPRegressor

MOONS = datasets.make_moons(200, noise=0.1, random_state=0)


def test_held_out_digits():
    X, y = datasets.load("digits")
    scores = []
    for seed in range(3):
        parts = evaluation.train_test_split(X / 16, y, stratify=y, random_state=seed)
        model = MLPClassifier(max_iter=100, random_state=seed).fit(*parts[::2])
        scores.append(model.score(*parts[1::2]))
    assert np.mean(scores) >= 0.97


def test_training_follows_scikit_learn_from_the_same_weights():
    X, y = datasets.make_blobs(60, centers=np.eye(3), random_state=0)
    settings = {"activation": "tanh", "learning_rate_init": 0.1, "batch_size": 60}
    ours = MLPClassifier(
        (5, 4), optimizer="momentum", weight_decay=0.01, max_iter=20, **settings
    )
    start = next(ours.set_params(random_state=0).fit_steps(X, y)).model
    layers = [own for own in start.network_.unpack(start.weights_) if own]

    peer = neural_network.MLPClassifier(
        (5, 4), solver="sgd", nesterovs_momentum=False, alpha=0.01 * 60, **settings
    ).partial_fit(X, y, classes=[0, 1, 2])
    peer.coefs_, peer.intercepts_ = map(list, zip(*layers, strict=True))
    del peer._optimizer
    for _ in range(20):
        peer.partial_fit(X, y)
    assert ours.fit(X, y).predict_proba(X) == pytest.approx(peer.predict_proba(X))


def test_without_hidden_layers_it_is_ridge_regression():
    X, _ = MOONS
    y = X @ [2, -1] + 3
    ours = MLPRegressor(
        (),
        optimizer=optimizers.Momentum(0.1),
        weight_decay=0.1,
        batch_size=200,
        max_iter=500,
    )
    peer = linear_model.Ridge(alpha=0.1 * len(X)).fit(X, y)
    assert ours.fit(X, y).predict(X) == pytest.approx(peer.predict(X))


@pytest.mark.parametrize(
    "activation",
    ["sigmoid", "tanh", "relu", "leaky_relu", "prelu", "elu", "swish", "glu", "maxout"],
)
def test_every_activation_bends_the_boundary(activation):
    model = MLPClassifier(
        (16,), activation, learning_rate_init=0.05, max_iter=300, random_state=0
    )
    assert model.fit(*MOONS).score(*MOONS) > 0.97
    if activation == "prelu":
        assert np.ptp(model.network_.unpack(model.weights_)[1][0]) > 0.1


def test_a_student_can_plug_in_all_three_parts():
    class Sine:
        __call__, derivative = np.sin, np.cos

    class LogCosh:
        def __call__(self, y, scores):
            return np.log(np.cosh(scores - y))

        def gradient(self, y, scores):
            return np.tanh(scores - y)

    class SignDescent:
        def step(self, gradient, w, state, t):
            return w - 0.1 / t**0.5 * np.sign(gradient(w)), state

    X = np.linspace(-3, 3, 100)[:, None]
    model = MLPRegressor(
        8, Sine(), loss=LogCosh(), optimizer=SignDescent(), random_state=0
    )
    assert model.fit(X, np.sin(X[:, 0])).score(X, np.sin(X[:, 0])) > 0.98


def test_early_stopping_keeps_the_best_epoch():
    X, y = datasets.make_moons(80, noise=0.6, random_state=0)
    model = MLPClassifier(
        learning_rate_init=0.03, early_stopping=True, n_iter_no_change=7, random_state=0
    )
    epochs = list(model.fit_steps(X, y))
    best = min(epochs, key=lambda epoch: epoch.validation_loss)
    assert model.n_iter_ == epochs[-1].number == best.number + 7
    assert (model.predict_proba(X) == best.model.predict_proba(X)).all()


def test_a_replayed_epoch_is_the_model_of_a_shorter_fit():
    epochs = list(MLPClassifier(8, max_iter=5, random_state=0).fit_steps(*MOONS))
    shorter = MLPClassifier(8, max_iter=3, random_state=0).fit(*MOONS)
    assert (epochs[3].model.weights_ == shorter.weights_).all()
    assert shorter.loss_curve_ == [epoch.loss for epoch in epochs[1:4]]


def test_zero_weights_leave_every_relu_dead():
    model = MLPClassifier(8, init=0, max_iter=2).fit(*MOONS)
    assert model.report(*MOONS).dead[1] == 1


def test_a_diverging_network_says_so():
    X, y = MOONS
    wild = MLPRegressor(
        8, "identity", optimizer="sgd", learning_rate_init=5, random_state=0
    )
    with pytest.raises(FloatingPointError, match="learning rate"):
        wild.fit(X, y)
    with pytest.warns(ConvergenceWarning, match="diverged"):
        wild.set_params(max_iter=3, batch_size=200).fit(X, y)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hidden_layer_sizes": (4, 0)}, "hidden_layer_sizes"),
        ({"hidden_layer_sizes": (10**5, 10**5)}, "limit"),
        ({"activation": "rellu"}, "'relu'"),
        ({"activation": np.tanh}, "derivative"),
        ({"optimizer": "lbfgs"}, "'adam'"),
        ({"optimizer": optimizers.Adam(), "learning_rate_init": 0.1}, "its own"),
        ({"loss": "hinge"}, "loss must"),
        ({"init": "glorot"}, "'xavier'"),
        ({"batch_size": 0}, "batch_size"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        MLPClassifier(**settings).fit(*MOONS)


def test_early_stopping_takes_a_class_of_one_row():
    X, y = datasets.load("iris")
    model = MLPClassifier(early_stopping=True, max_iter=3, random_state=0)
    assert model.fit(X[:101], y[:101]).predict_proba(X).shape == (150, 3)


def test_prices_that_the_network_never_reached_are_not_passed_off_as_a_fit():
    X = np.linspace(-1, 1, 40)[:, None]
    with pytest.warns(ConvergenceWarning, match="worse than the mean of y"):
        MLPRegressor(8, random_state=0).fit(X, 200_000 + 50_000 * X[:, 0])
