"""A learner's fields make its signature, so their order and names are public."""

import inspect

import pytest
from tests.contract.learners import ALL

POSITIONAL = {
    "Bagging": ["estimator", "n_estimators"],
    "DecisionTree": ["criterion"],
    "GaussianDiscriminant": ["kind"],
    "KNeighbors": ["n_neighbors"],
    "Lasso": ["alpha"],
    "MLP": ["hidden_layer_sizes", "activation"],
    "MinimumCost": ["estimator", "costs"],
    "NaiveBayes": ["m"],
    "OneR": ["min_bucket_size"],
    "Perceptron": ["variant"],
    "RandomForest": ["n_estimators"],
    "Ridge": ["alpha"],
    "Ripper": ["random_state"],
}


@pytest.mark.parametrize("kind", dict.fromkeys(map(type, ALL)))
def test_positional_parameters_keep_their_places(kind):
    parameters = inspect.signature(kind).parameters
    family = kind.__name__.removesuffix("Classifier").removesuffix("Regressor")
    positional = [name for name, p in parameters.items() if p.kind < p.KEYWORD_ONLY]
    assert positional == POSITIONAL.get(family, [])
    # An annotation meant for a fitted or private attribute would show up here.
    assert [name for name in parameters if name != name.strip("_")] == []
