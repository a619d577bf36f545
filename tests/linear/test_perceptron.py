import numpy as np
import pytest
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from mlsteps import datasets
from mlsteps.linear import Perceptron

NOISY = datasets.make_blobs(60, noise=1.5, random_state=0)


def test_li_hang_example_2_1():
    steps = list(Perceptron().fit_steps(*datasets.load("three_points")))
    assert [step.rows[0] + 1 for step in steps] == [1, 3, 3, 3, 1, 3, 3]
    path = [
        (3, 3, 1),
        (2, 2, 0),
        (1, 1, -1),
        (0, 0, -2),
        (3, 3, -1),
        (2, 2, -2),
        (1, 1, -3),
    ]
    assert [tuple(step.weights) for step in steps] == path


def test_tan_steinbach_and_kumars_boolean_table():
    """They add 0.1 (y - ŷ) x, so a rate of 2 gives ten times their weights."""
    X, y = datasets.load("perceptron_boolean")
    steps = Perceptron(eta0=2, zero_score="positive").fit_steps(X, y)
    by_epoch = {step.epoch: tuple(np.roll(step.weights, 1)) for step in steps}
    assert list(by_epoch.values()) == [
        (-2, 0, 2, 2), (-2, 0, 4, 2), (-4, 0, 4, 2),
        (-4, 2, 4, 4), (-6, 2, 4, 2), (-6, 4, 4, 2),
    ]  # fmt: skip
    other = Perceptron(eta0=2, zero_score="negative").fit(X, y)
    assert (*other.intercept_, *other.coef_[0]) == (-2, 2, 2, 2)


@pytest.mark.parametrize("seed", range(20))
def test_novikoffs_bound(seed):
    rng = np.random.default_rng(seed)
    X, u = rng.normal(size=(150, 4)), rng.normal(size=5)
    u[-1] = -np.median(X @ u[:-1])  # so that both classes occur
    Z = np.column_stack([X, np.ones(150)])
    margins = Z @ u / np.linalg.norm(u)
    kept = np.abs(margins) > 0.1
    model = Perceptron(shuffle=True, random_state=seed).fit(X[kept], margins[kept] > 0)
    bound = (Z[kept] ** 2).sum(axis=1).max() / np.abs(margins[kept]).min() ** 2
    assert model.converged_
    assert 0 < model.n_updates_ <= bound


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("variant", ["plain", "averaged"])
def test_it_equals_scikit_learn(variant, n_classes):
    X, y = datasets.make_blobs(200, centers=np.eye(n_classes), random_state=0)
    ours = Perceptron(variant, eta0=0.5, max_iter=7).fit(X, y)
    peer = linear_model.SGDClassifier(
        "perceptron", penalty=None, learning_rate="constant", eta0=0.5, max_iter=7,
        tol=None, shuffle=False, average=variant == "averaged",
    ).fit(X, y)  # fmt: skip
    assert ours.decision_function(X) == pytest.approx(peer.decision_function(X))


def test_the_pocket_and_the_vote_against_a_step_by_step_record():
    X, y = NOISY
    Z, signs = np.column_stack([X, np.ones(len(X))]), 2 * y - 1
    w, record = np.zeros(3), []
    for z, sign in list(zip(Z, signs, strict=True)) * 4:
        w = w + sign * z * (sign * (z @ w) <= 0)
        record.append(w)
    votes = np.sign(Z @ np.transpose(record))
    assert Perceptron("voted", max_iter=4).fit(X, y).decision_function(
        X
    ) == pytest.approx(votes.mean(axis=1))
    best = (votes == signs[:, None]).mean(axis=0).max()
    assert Perceptron("pocket", max_iter=4).fit(X, y).score(X, y) == best


@pytest.mark.parametrize("batch_size", [2, None])
def test_a_batch_adds_up_its_mistakes(batch_size):
    X, y = datasets.load("three_points")
    model = Perceptron(batch_size=batch_size)
    first, *_ = model.fit_steps(X, y)
    assert first.weights.tolist() == ([7, 6, 2] if batch_size else [6, 5, 1])
    assert model.score(X, y) == 1


def test_on_xor_it_stops_and_says_why():
    with pytest.warns(ConvergenceWarning, match="no hyperplane"):
        model = Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert not model.converged_


@pytest.mark.parametrize("variant", ["plain", "voted"])
def test_a_step_has_its_own_copy_of_the_weights(variant):
    X, y = datasets.load("three_points")
    model, path = Perceptron(variant), []
    for step in model.fit_steps(X, y):
        path.append(step.weights.tolist())
        step.weights[:] = np.nan
    assert (len(path), path[-1]) == (7, [1, 1, -3])
    assert [*model.coef_[0], *model.intercept_] == [1, 1, -3]


@pytest.mark.parametrize(("max_iter", "n_iter"), [(5, 5), (6, 6), (9, 6)])
def test_only_a_clean_pass_is_convergence(max_iter, n_iter):
    """Li Hang's example makes its last update in the fifth pass."""
    model = Perceptron("pocket", max_iter=max_iter).fit(*datasets.load("three_points"))
    assert (model.n_iter_, model.converged_) == (n_iter, max_iter > 5)


@pytest.mark.parametrize("variant", ["plain", "pocket"])
@pytest.mark.parametrize("zero_score", ["mistake", "positive", "negative"])
@pytest.mark.parametrize("y", [[0, 1, 1, 1], [0, 0, 0, 1], [1, 1, 1, 0], [1, 0, 0, 0]])
def test_a_converged_model_gets_every_gate_right(variant, zero_score, y):
    X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    model = Perceptron(variant, eta0=0.1, zero_score=zero_score).fit(X, y)
    assert model.predict(X).tolist() == y


@pytest.mark.parametrize("variant", ["pocket", "averaged", "voted"])
def test_the_rate_changes_no_prediction_on_whole_numbers(variant):
    rng, grid = np.random.default_rng(0), np.indices((6, 6)).reshape(2, -1).T
    for _ in range(100):
        X, y = rng.integers(0, 4, (4, 2)), [0, 1, 0, 1]
        one, tenth = (
            Perceptron(variant, eta0=rate, max_iter=10).fit(X, y).predict(grid)
            for rate in (1, 0.1)
        )
        assert one.tolist() == tenth.tolist()
