import numpy as np
import pytest

from mlsteps import activations, losses
from mlsteps.neural import (
    GLU,
    Dense,
    Elementwise,
    Maxout,
    Network,
    PReLU,
    Softmax,
    check_gradient,
    numerical_gradient,
)

NAMES = [name for name in activations.__all__ if name != "Activation"]
LAYERS = [Dense(4, 4), PReLU(4), GLU(4, 4), Maxout(4, 4, pieces=3), Softmax()]
LAYERS += [Elementwise(getattr(activations, name)()) for name in NAMES]


def network_error(network, X, y, loss):
    w = np.random.default_rng(1).normal(0, 0.7, network.size)
    return check_gradient(
        lambda w: network.cost(w, X, y, loss),
        lambda w: network.backpropagate(w, X, y, loss)[1],
        w,
    )


@pytest.mark.parametrize("layer", LAYERS, ids=repr)
def test_a_layer_alone_matches_finite_differences(layer):
    rng = np.random.default_rng(0)
    x, upstream = rng.normal(size=(2, 6, 4))
    arrays = [x, *(rng.normal(size=w.shape) for w in layer.initialize(rng))]
    of_x, of_weights = layer.forward(x, arrays[1:])[1](upstream)
    for i, claimed in enumerate([of_x, *of_weights]):

        def total(array, i=i):
            x, *weights = [*arrays[:i], array, *arrays[i + 1 :]]
            return np.sum(layer.forward(x, weights)[0] * upstream)

        assert claimed == pytest.approx(numerical_gradient(total, arrays[i]), abs=1e-7)


@pytest.mark.parametrize("layer", LAYERS, ids=repr)
def test_a_layer_inside_a_network_matches_finite_differences(layer):
    rng = np.random.default_rng(0)
    network = Network([Dense(3, 4), layer, Dense(4, 4), layer, Dense(4, 3)])
    X, y = rng.normal(size=(8, 3)), rng.integers(3, size=8)
    assert network_error(network, X, y, losses.SoftmaxCrossEntropy()) < 1e-7


@pytest.mark.parametrize(
    "name", sorted({*losses.__all__} - {"Loss", "SoftmaxCrossEntropy"})
)
def test_a_loss_inside_a_network_matches_finite_differences(name):
    rng = np.random.default_rng(0)
    network = Network([Dense(3, 4), activations.Tanh(), Dense(4, 1)])
    X, y = rng.normal(size=(20, 3)), rng.choice([-1, 1], size=20)
    assert network_error(network, X, y, getattr(losses, name)()) < 1e-7


def test_the_checker_catches_a_wrong_gradient():
    error = check_gradient(lambda w: w @ w, lambda w: w, [3, 4])
    assert error == pytest.approx(1 / 3)


def test_a_large_slope_does_not_hide_a_small_ones_error():
    def f(w):
        return 1e7 * w[0] ** 2 + w[1] ** 2

    assert check_gradient(f, lambda w: [2e7 * w[0], 2 * w[1]], [1, 1]) < 1e-9
    halved = check_gradient(f, lambda w: [2e7 * w[0], w[1]], [1, 1])
    assert halved == pytest.approx(1 / 3, rel=0.01)


@pytest.mark.parametrize("seed", range(30))
def test_a_right_gradient_passes_on_columns_of_any_scale(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 5)) * 10.0 ** rng.integers(-9, 6, size=5)
    y, w = rng.normal(size=40), rng.normal(size=5)
    error = check_gradient(
        lambda w: np.sum((X @ w - y) ** 2), lambda w: 2 * X.T @ (X @ w - y), w
    )
    assert error < 1e-6


@pytest.mark.parametrize(
    ("init", "variance"), [("he", 2 / 300), ("xavier", 2 / 400), (0.5, 0.25)]
)
def test_initial_weights_have_the_published_variance(init, variance):
    W, _ = Dense(300, 100, init).initialize(np.random.default_rng(0))
    assert W.var() == pytest.approx(variance, rel=0.03)


def test_the_report_by_hand():
    network = Network([Dense(1, 2), activations.ReLU(), Dense(2, 1)])
    # The hidden units compute x and -x, and the output is 3 and 5 times them.
    w = np.array([1, -1, 0, 0, 3, 5, 0], dtype=float)
    report = network.report(w, [[2]], [5], losses.SquaredError())
    assert report.layer.tolist() == ["Dense", "ReLU", "Dense"]
    assert report.dead[1] == 0.5
    assert report.gradient_norm[[0, 2]].tolist() == pytest.approx([45**0.5, 5**0.5])


def test_mismatched_shapes_are_named():
    network = Network([Dense(2, 3), Dense(4, 1)])
    with pytest.raises(ValueError, match=r"n_in=4.*rows of 3"):
        network.predict(network.initialize(0), [[1, 2]])
    with pytest.raises(ValueError, match="14 weights"):
        network.predict(np.zeros(3), [[1, 2]])


def test_the_loss_of_several_outputs_is_summed_in_each_row():
    network, loss = Network([Dense(2, 3)]), losses.SquaredError()
    X, Y = np.array([[1.0, 2], [3, -1]]), np.array([[1.0, 0, 0], [0, 2, 2]])
    assert network.cost(np.zeros(9), X, Y, loss) == (1 / 2 + 8 / 2) / 2
    assert network_error(network, X, Y, loss) < 1e-7


def test_parts_that_do_not_fit_are_named():
    with pytest.raises(TypeError, match="Tanh is a class"):
        Network([Dense(2, 3), activations.Tanh])
    for part in np.tanh, "relu":
        with pytest.raises(
            TypeError, match=r"neither an activation, with .* derivative"
        ):
            Network([Dense(2, 3), part])
    network = Network([Dense(2, 3), PReLU(1)])
    with pytest.raises(ValueError, match=r"PReLU.* rows of 3 numbers"):
        network.predict(network.initialize(0), [[1, 2]])
    for method in network.cost, network.backpropagate:
        with pytest.raises(TypeError, match="SquaredError is a class"):
            method(network.initialize(0), [[1, 2]], [0], losses.SquaredError)


def test_a_gradient_check_needs_one_number():
    with pytest.raises(ValueError, match="f must return one number"):
        numerical_gradient(lambda w: w**2, [3.0, 4.0])


def test_a_gradient_of_nan_is_as_wrong_as_can_be():
    assert check_gradient(lambda w: w @ w, lambda w: w * np.nan, [1, 2]) == 1
