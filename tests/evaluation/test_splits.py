import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mlsteps import datasets
from mlsteps.evaluation import train_test_split


@pytest.mark.parametrize("seed", range(20))
def test_parts_cover_the_rows_and_each_class_gets_its_share(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 30, size=rng.integers(1, 6))
    y = rng.permutation(np.repeat(range(len(sizes)), sizes))
    n_test = rng.integers(1, len(y))
    train, test, _, y_test = train_test_split(
        range(len(y)), y, test_size=n_test, stratify=y, random_state=rng
    )
    assert sorted(train + test) == list(range(len(y)))
    assert len(test) == n_test
    assert np.array_equal(y[test], y_test)
    counts = np.bincount(y_test, minlength=len(sizes))
    assert np.all(np.abs(counts - sizes * n_test / len(y)) < 1)


@pytest.mark.parametrize("stratify", [None, list("aaabbb")])
def test_every_row_is_equally_likely_to_be_tested(stratify):
    rng = np.random.default_rng(0)
    tested = [
        train_test_split(range(6), test_size=3, stratify=stratify, random_state=rng)[1]
        for _ in range(600)
    ]
    np.testing.assert_allclose(np.bincount(np.ravel(tested)) / 600, 0.5, atol=0.08)


@pytest.mark.parametrize(
    ("n", "share", "n_test"), [(10, 0.25, 3), (100, 0.07, 7), (150, 1 / 3, 50)]
)
def test_a_share_is_rounded_up(n, share, n_test):
    assert len(train_test_split(range(n), test_size=share)[1]) == n_test


def test_tables_keep_their_index_and_types_and_are_copies():
    X, y = datasets.load("penguins")
    X_train, X_test, y_train, _ = train_test_split(X, y, stratify=y, random_state=0)
    pd.testing.assert_frame_equal(pd.concat([X_train, X_test]).sort_index(), X)
    pd.testing.assert_series_equal(y_train, y[X_train.index])
    X_train["year"] = 0
    assert X["year"].min() == 2007


def test_a_seed_repeats_and_a_generator_moves_on():
    def split(random_state):
        return train_test_split(range(30), random_state=random_state)

    rng = np.random.default_rng(1)
    assert split(1) == split(1) == split(rng) != split(rng)


def test_renaming_the_classes_changes_nothing():
    first, second = (
        train_test_split(range(10), test_size=5, stratify=y, random_state=0)
        for y in (["b", "a"] * 5, [0, 1] * 5)
    )
    assert first == second


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *[({"test_size": s}, "test_size") for s in (0, 4, -1, 1.0, 0.9, np.nan, "1")],
        ({"test_size": True}, "test_size"),
        ({"stratify": list("aab")}, "3 labels for 4 rows"),
        ({"stratify": list("aaab")}, "Class 'b' has one example"),
        ({"stratify": [0.5, 1, 2, 3]}, "stratify must hold class labels"),
        ({"stratify": True}, "stratify should be a 1d array"),
    ],
)
def test_impossible_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        train_test_split(range(4), **options)


def test_impossible_arrays_are_named():
    with pytest.raises(ValueError, match="at least one array"):
        train_test_split()
    with pytest.raises(ValueError, match=r"equally many rows; got \[3, 2\]"):
        train_test_split([1, 2, 3], [1, 2])
    with pytest.raises(TypeError, match="Options need their names"):
        train_test_split([1, 2, 3], 0.3)


def test_a_sparse_table_is_split_like_a_dense_one():
    dense = np.arange(24).reshape(8, 3)
    parts = train_test_split(sparse.csr_array(dense), dense, random_state=0)
    assert [part.toarray().tolist() for part in parts[:2]] == [
        part.tolist() for part in parts[2:]
    ]
