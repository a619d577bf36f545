from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier

from mlsteps import datasets
from mlsteps.bayes import MinimumCostClassifier, NaiveBayes, bayes_error, expected_cost
from mlsteps.linear import Perceptron


def test_two_classes_agree_with_scikit_learns_threshold():
    X, y = datasets.make_blobs(300, noise=2, random_state=0)
    ours = MinimumCostClassifier(LogisticRegression(), {(1, 0): 5}).fit(X, y)
    peer = FixedThresholdClassifier(LogisticRegression(), threshold=1 / 6).fit(X, y)
    assert (ours.predict(X) == peer.predict(X)).all()
    assert (ours.predict(X) != ours.estimator_.predict(X)).any()


@pytest.mark.parametrize("seed", range(5))
def test_no_rule_is_cheaper_on_the_training_counts(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(4, size=60), rng.integers(3, size=60)
    costs, X = rng.uniform(-1, 9, (3, 3)), pd.DataFrame({"x": x}, dtype="category")
    model = MinimumCostClassifier(NaiveBayes(m=0), costs).fit(X, y)
    rules = np.array(list(product(range(3), repeat=4)))
    least = min(costs[y, rule[x]].mean() for rule in rules)
    assert expected_cost(y, model.predict(X), costs) == pytest.approx(least)
    assert model.predict_costs(X).min(axis=1).mean() == pytest.approx(least)


def test_every_form_of_costs_means_true_then_predicted():
    frame = pd.DataFrame([[0, 1], [5, 0]], ["good", "bad"], ["good", "bad"])
    for costs in {("bad", "good"): 5}, [[0, 5], [1, 0]], frame:
        assert expected_cost(["bad", "good"], ["good", "good"], costs) == 2.5


def test_a_tie_goes_to_the_first_class():
    model = MinimumCostClassifier(NaiveBayes()).fit([[1], [1]], ["b", "a"])
    assert model.predict([[1]]).tolist() == ["a"]


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({("a", "B"): 2}, "names the class 'B'"),
        ({"a": 2}, r"pair \(true, predicted\)"),
        ({("a", "b"): "5"}, "finite number"),
        ([[0, np.inf], [1, 0]], "finite number"),
        ([1, 5], "a row and a column"),
        (pd.DataFrame([[0, 1], [5, 0]]), "must both be labeled"),
    ],
)
def test_bad_costs_are_explained(costs, message):
    with pytest.raises(ValueError, match=message):
        MinimumCostClassifier(NaiveBayes(), costs).fit([[0], [1]], ["a", "b"])


def test_a_model_without_probabilities_is_refused():
    with pytest.raises(TypeError, match="Perceptron has no predict_proba"):
        MinimumCostClassifier(Perceptron()).fit([[0], [1]], [0, 1])


def test_priors_reweight_the_mistakes_of_each_class():
    truth, predicted, costs = list("aabbbb"), list("ababbb"), {("a", "b"): 10}
    found = expected_cost(truth, predicted, costs, priors={"a": 0.1, "b": 0.9})
    assert found == pytest.approx(10 * (1 / 2) * 0.1 + 1 * (1 / 4) * 0.9)
    assert expected_cost(["b"], ["b"], costs, labels=["a", "b"]) == 0
    with pytest.raises(ValueError, match="'a' has a prior"):
        expected_cost(["b"], ["a"], costs, priors=[0.5, 0.5])


@pytest.mark.parametrize("seed", range(4))
def test_bayes_error_agrees_with_quadrature(seed):
    rng = np.random.default_rng(seed)
    means, stds = rng.normal(size=3), rng.uniform(0.5, 2, 3)
    priors, costs = (
        rng.dirichlet([3, 3, 3]),
        rng.uniform(1, 5, (3, 3)) * (1 - np.eye(3)),
    )
    x = np.linspace(-20, 20, 200_001)
    least = (priors * stats.norm.pdf(x[:, None], means, stds) @ costs).min(axis=1)
    found = bayes_error(list(map(stats.norm, means, stds)), priors, costs=costs)
    assert found == pytest.approx(integrate.trapezoid(least, x), abs=1e-6)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (stats.uniform(0, 2), stats.uniform(1, 2), 0.25),
        (stats.uniform(0, 1), stats.uniform(5, 1), 0),
        (stats.cauchy(0), stats.cauchy(2), 0.25),
        (stats.norm(), stats.norm(), 0.5),
        (stats.norm(1e9), stats.norm(1e9 + 2), stats.norm.cdf(-1)),
        (stats.bernoulli(0.9), stats.bernoulli(0.2), 0.15),
    ],
)
def test_bayes_errors_known_in_closed_form(first, second, expected):
    assert bayes_error({"a": first, "b": second}) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "laws", [[], [1, 2], [stats.multivariate_normal([0, 0])], [stats.norm(0, -1)]]
)
def test_unusable_distributions_are_refused(laws):
    with pytest.raises(ValueError, match="distribution"):
        bayes_error(laws)


def test_equal_costs_on_paper_go_to_the_first_class():
    for a, b in product(range(1, 10), repeat=2):
        for costs in [[0, b], [a, 0]], [[0, b], [0, -a]]:
            model = MinimumCostClassifier(NaiveBayes(), costs)
            model.fit([["x"]] * (a + b), ["a"] * a + ["b"] * b)
            assert model.predict([["x"]]).item() == "a"
