"""Prediction for all rows at once, against one row at a time and scikit-learn."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import tree as peer

from mlsteps.trees import DecisionTreeClassifier, DecisionTreeRegressor


def table(rng, n, missing, step=1):
    """Queries in steps of a half fall exactly on the thresholds."""
    X = pd.DataFrame(rng.choice(np.arange(0, 9, step), (n, 2)), columns=["a", "b"])
    X["c"] = pd.Categorical(rng.choice(list("pqrs"), n), list("pqrst"))
    X["d"] = rng.choice(list("uvw"), n)
    return X.mask(rng.random(X.shape) < missing)


def visits(tree, row, index=0, share=1.0):
    """Each node that one row reaches, from left to right, with its share."""
    node = tree.nodes[index]
    yield index, share
    if node.split is None:
        return
    x, groups = row[node.split.feature], node.split.groups
    takes = [x in g for g in groups] or [
        x <= node.split.threshold,
        x > node.split.threshold,
    ]
    sizes = takes if any(takes) else [tree.nodes[c].weight for c in node.children]
    for child, size in zip(node.children, sizes, strict=True):
        if size:
            yield from visits(tree, row, child, share * (size / sum(sizes)))


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("multiway", [False, True])
@pytest.mark.parametrize("learner", [DecisionTreeClassifier, DecisionTreeRegressor])
def test_rows_go_where_they_would_go_one_by_one(learner, multiway, missing):
    rng = np.random.default_rng(0)
    model = learner(multiway=multiway).fit(table(rng, 90, 0), rng.integers(3, size=90))
    full, queries = model.tree_, model.encode(table(rng, 60, missing, step=0.5))
    inner = [index for index, depth in full.walk() if depth == 2]
    for tree in full, full.cut(*inner[::2]), full.cut(0):
        paths = [dict(visits(tree, row)) for row in queries]
        ends = [{i: s for i, s in p.items() if tree.nodes[i].is_leaf} for p in paths]
        values = [sum(s * tree.nodes[i].value for i, s in e.items()) for e in ends]
        assert_allclose(tree.values(queries), values, atol=1e-12)
        assert_array_equal(tree.apply(queries), [max(e, key=e.get) for e in ends])
        routed = [{} for _ in queries]
        for index, rows, shares in tree.route(queries):
            for row, share in zip(rows, shares, strict=True):
                routed[row][index] = share
        assert routed == [pytest.approx(path) for path in paths]


def test_a_deep_tree_predicts_as_scikit_learns_does():
    rng = np.random.default_rng(2)
    x, y = rng.permutation(600)[:, None].astype(float), rng.normal(size=600)
    queries = np.arange(-2, 1202)[:, None] / 2
    ours, theirs = (
        DecisionTreeRegressor().fit(x, y),
        peer.DecisionTreeRegressor().fit(x, y),
    )
    assert_allclose(ours.predict(queries), theirs.predict(queries), atol=1e-9)
    leaf_values = [ours.tree_.nodes[leaf].value[0] for leaf in ours.apply(queries)]
    assert_allclose(leaf_values, theirs.predict(queries), atol=1e-9)


def test_a_row_with_no_known_cell_gets_the_class_shares():
    rng = np.random.default_rng(3)
    X, y = rng.normal(size=(900, 4)), rng.integers(3, size=900)
    model = DecisionTreeClassifier().fit(X, y)
    X[0] = np.nan
    assert_allclose(model.predict_proba(X), [np.bincount(y) / 900, *np.eye(3)[y[1:]]])


def test_an_edit_after_a_prediction_counts():
    tree = DecisionTreeRegressor().fit([[1], [2]], [0, 8]).tree_
    stored = pickle.dumps(tree)
    assert tree.predict([[1]]).tolist() == [0]
    assert pickle.dumps(tree) == stored
    tree.nodes[0] = tree.nodes[0].with_split(None)
    assert tree.predict([[1]]).tolist() == [4]


def test_a_matrix_of_another_width_is_refused():
    tree = DecisionTreeRegressor().fit([[0, 1], [0, 2]], [0, 8]).tree_
    with pytest.raises(ValueError, match="2 columns"):
        tree.values(np.ones((3, 1)))


def test_a_blank_row_of_balanced_classes_gets_the_first():
    rng = np.random.default_rng(0)
    for _ in range(30):
        model = DecisionTreeClassifier().fit(rng.random((30, 2)), list("ab") * 15)
        assert model.predict([[np.nan, np.nan]]).item() == "a"
