"""Every node of trees on random, messy tables, against a slow and obvious search."""

from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.special import entr

from mlsteps.trees import DecisionTreeClassifier, DecisionTreeRegressor, _splitter


def messy_table(rng, n):
    X = pd.DataFrame(
        {
            "count": rng.integers(4, size=n),
            "color": rng.choice(list("abcd"), n),
            "length": rng.normal(size=n).round(1),
            "size": pd.Categorical(
                rng.choice(list("SML"), n), list("SML"), ordered=True
            ),
            "flag": rng.choice(["no", "yes"], n),
        }
    )
    return X.mask(rng.random(X.shape) < rng.choice([0, 0.15]))


def bits(shares):
    return entr(shares).sum(axis=0) / np.log(2)


def impurity(y, weights, criterion):
    if criterion == "squared_error":
        return np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
    p = np.bincount(y, weights) / weights.sum()
    if criterion == "gini":
        return (p * (1 - p)).sum()
    return 1 - p.max() if criterion == "error" else bits(p)


def partitions(x, column, multiway):
    values = np.unique(x[~np.isnan(x)])
    if multiway and not column.is_numeric:
        yield [x == value for value in values]
    elif column.is_numeric or column.ordered:
        yield from ([x <= low, x >= high] for low, high in pairwise(values))
    else:
        for size in range(1, len(values)):
            for group in combinations(values, size):
                yield [np.isin(x, group), ~np.isin(x, group) & ~np.isnan(x)]


def gain_of(parts, y, weights, criterion):
    def cost(part):
        return weights[part].sum() * impurity(y[part], weights[part], criterion)

    after = sum(cost(part) for part in parts if part.any())
    return (cost(np.any(parts, axis=0)) - after) / weights.sum()


def best_of_each_column(model, matrix, y, weights, shares):
    for j, column in enumerate(model.schema_.columns):
        scored = [
            (round(gain_of(parts, y, weights, model.criterion), 11), parts)
            for parts in partitions(matrix[:, j], column, model.multiway)
            if sum(shares[p].sum() > model.min_samples_leaf - 1e-9 for p in parts) >= 2
        ]
        if scored:
            yield j, *max(scored, key=lambda pair: pair[0])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("multiway", [False, True])
@pytest.mark.parametrize("criterion", ["gini", "entropy", "error", "squared_error"])
def test_every_node_holds_the_best_split(criterion, multiway, seed):
    rng = np.random.default_rng([seed, multiway, len(criterion)])
    X, y = messy_table(rng, 70), rng.integers(3, size=70)
    given = rng.uniform(0.1, 3, 70) if seed % 2 else None
    kind = DecisionTreeRegressor if "squared" in criterion else DecisionTreeClassifier
    model = kind(criterion, multiway=multiway, min_samples_leaf=1 + 3 * (seed // 2))
    check_every_node(model, X, y, given)


@pytest.mark.parametrize("missing", [0, 0.05])
@pytest.mark.parametrize("spread", [0, 1, 25], ids=lambda s: f"weights within 1e{s}")
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_many_rows_of_few_values_hold_the_best_split(criterion, spread, missing):
    # In large nodes, rows of equal value move together. AdaBoost makes such weights.
    rng = np.random.default_rng([spread, len(criterion)])
    X = pd.DataFrame(rng.normal(size=(2500, 3)).round())
    y = (X[0] + X[1] * X[2] + rng.integers(3, size=2500)).to_numpy(int) % 3
    given = 10 ** rng.uniform(-spread, 0, 2500) if spread else None
    kind = DecisionTreeRegressor if "squared" in criterion else DecisionTreeClassifier
    model = kind(criterion, max_leaf_nodes=5, min_samples_leaf=1 + 9 * (spread == 1))
    check_every_node(model, X.mask(rng.random(X.shape) < missing), y, given)


def check_every_node(model, X, y, given):
    matrix, criterion = model.fit(X, y, given).encode(X), model.criterion
    assert model.get_depth() > 1

    for index, rows, shares in model.tree_.route(matrix):
        node = model.tree_.nodes[index]
        weights = shares if given is None else shares * given[rows]
        assert node.weight == pytest.approx(weights.sum())
        assert node.impurity == pytest.approx(impurity(y[rows], weights, criterion))
        found = list(best_of_each_column(model, matrix[rows], y[rows], weights, shares))
        if model.max_leaf_nodes is None:
            assert node.is_leaf == (len(set(y[rows])) == 1 or not found)
        if node.split:
            feature, gain, _ = max(found, key=lambda best: best[1])
            branches = node.split.branches(matrix[rows, feature])
            parts = [branches == b for b in range(node.split.n_branches)]
            assert node.split.feature == feature
            assert node.split.gain == pytest.approx(gain, abs=1e-9)
            actual = gain_of(parts, y[rows], weights, criterion)
            assert actual == pytest.approx(gain, abs=1e-9)


@pytest.mark.parametrize(
    "settings",
    [{}, {"multiway": True}, {"criterion": "gain_ratio", "c45_rules": True}],
    ids=str,
)
def test_columns_scored_together_give_the_tree_of_columns_scored_alone(
    settings, monkeypatch
):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {f"of {k}": rng.integers(k, size=200) for k in (6, 2, 9, 1, 3, 20)}
    )
    y = (X["of 6"] + X["of 3"] + rng.integers(2, size=200)) % 3
    X = X.astype(str).mask(rng.random(X.shape) < 0.05).join(messy_table(rng, 200))
    model = DecisionTreeClassifier(max_depth=6, **settings)
    together = str(model.fit(X, y))
    monkeypatch.setattr(_splitter, "BLOCK", 1)
    assert str(model.fit(X, y)) == together
    assert model.get_n_leaves() > 10


def test_gain_ratio_picks_the_best_ratio_among_gains_of_at_least_average():
    guard_mattered = 0
    for seed in range(60):
        rng = np.random.default_rng(seed)
        X, y, ones = messy_table(rng, 30), rng.integers(2, size=30), np.ones(30)
        model = DecisionTreeClassifier("gain_ratio", multiway=True, max_depth=1).fit(
            X, y
        )
        found = list(best_of_each_column(model, model.encode(X), y, ones, ones))
        ratios = {}
        for j, gain, parts in found:
            sizes = [part.sum() for part in parts]
            ratios[j] = gain / bits(np.array([*sizes, 30 - sum(sizes)]) / 30)
        average = np.mean([gain for _, gain, _ in found])
        expected = max((j for j, gain, _ in found if gain >= average), key=ratios.get)
        assert model.tree_.nodes[0].split.feature == expected
        guard_mattered += expected != max(ratios, key=ratios.get)
    assert guard_mattered


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_lining_up_many_levels_finds_the_best_subset(criterion):
    rng = np.random.default_rng(0)
    codes, y = rng.integers(13, size=200), rng.integers(2, size=200)
    kind = DecisionTreeRegressor if "squared" in criterion else DecisionTreeClassifier
    X = pd.DataFrame({"town": pd.Categorical(codes)})
    nodes = kind(criterion, max_depth=1, bias_correction=False).fit(X, y).tree_.nodes

    def cost(n, positive):
        p = positive / n
        if criterion == "entropy":
            return n * bits([p, 1 - p])
        return n * p * (1 - p) * (2 if criterion == "gini" else 1)

    subsets = np.arange(1, 2**12)[:, None] >> np.arange(13) & 1
    n, positive = subsets @ np.bincount(codes), subsets @ np.bincount(codes, y)
    least = (cost(n, positive) + cost(200 - n, y.sum() - positive)).min()
    assert sum(leaf.weight * leaf.impurity for leaf in nodes[1:]) == pytest.approx(
        least
    )


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_a_large_table_of_small_integers(criterion, missing):
    rng = np.random.default_rng(0)
    X, y, ones = rng.integers(6, size=(900, 5)), rng.integers(3, size=900), np.ones(900)
    X = np.where(rng.random(X.shape) < missing, np.nan, X)
    model = DecisionTreeClassifier(criterion, max_depth=1).fit(X, y)
    found = best_of_each_column(model, X, y, ones, ones)
    feature, gain, parts = max(found, key=lambda best: best[1])
    split = model.tree_.nodes[0].split
    assert (split.feature, split.gain) == pytest.approx((feature, gain), abs=1e-9)
    assert ((X[:, feature] <= split.threshold) == parts[0]).all()
