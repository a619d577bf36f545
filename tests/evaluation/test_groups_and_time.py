import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as peer

from mlsteps import evaluation as ours

SPLITTERS = [
    ours.KFold(4),
    ours.StratifiedKFold(4, shuffle=True, random_state=0),
    ours.RepeatedStratifiedKFold(4, n_repeats=2, random_state=0),
    ours.ShuffleSplit(3, test_size=0.25, random_state=0),
    ours.StratifiedShuffleSplit(3, test_size=0.25, random_state=0),
]


@pytest.mark.parametrize("splitter", SPLITTERS, ids=lambda s: type(s).__name__)
def test_groups_stay_whole_and_the_parts_keep_their_shares(splitter):
    for seed in range(10):
        groups = np.random.default_rng(seed).integers(120, size=400)
        y = groups < 24
        for train, test in splitter.split(y, y, groups):
            assert sorted([*train, *test]) == list(range(400))
            assert not set(groups[train]) & set(groups[test])
            assert abs(len(test) - 100) <= 8
            assert not splitter.stratified or abs(y[test].sum() - y.sum() / 4) <= 4


def test_repeats_differ_even_if_no_two_groups_are_equally_large():
    groups = np.repeat(range(12), range(5, 17))
    splits = ours.RepeatedKFold(3, n_repeats=3, random_state=0).split(
        groups, None, groups
    )
    assert len({tuple(test) for _, test in splits}) > 3


def test_leaving_one_out_leaves_a_group_out():
    splitter, groups = ours.LeaveOneOut(), list("abab")
    tests = [test.tolist() for _, test in splitter.split(groups, None, groups)]
    assert tests == [[0, 2], [1, 3]]
    assert splitter.get_n_splits(groups, None, groups) == 2


@pytest.mark.parametrize(("n", "k"), [(6, 5), (23, 3), (100, 7)])
def test_rows_in_order_of_time_split_as_in_scikit_learn(n, k):
    found, expected = (m.TimeSeriesSplit(k).split(np.zeros(n)) for m in (ours, peer))
    np.testing.assert_equal(list(found), list(expected))


def test_every_test_row_is_later_than_every_training_row():
    for seed in range(20):
        days = np.random.default_rng(seed).geometric(0.3, size=200)
        X = pd.DataFrame({"day": pd.to_datetime(days, unit="D")})
        splits = list(ours.TimeSeriesSplit(5, time="day").split(X))
        assert len(splits) == 5
        for train, test in splits:
            assert days[train].max() < days[test].min()
            assert len(train) + len(test) == np.sum(days <= days[test].max())


def test_a_tested_group_loses_its_past():
    [(train, test)] = ours.TimeSeriesSplit(1).split(range(4), groups=list("abbc"))
    assert (train.tolist(), test.tolist()) == ([0], [2, 3])


@pytest.mark.parametrize(
    ("time", "groups", "message"),
    [
        (["early", "noon", "late"], None, "dates or numbers"),
        ([1, 1, 2], None, "3 different times"),
        ([1, None, 2], None, "no value"),
        (None, [0, 0, 0], "none is left"),
    ],
)
def test_an_impossible_split_by_time_is_named(time, groups, message):
    with pytest.raises(ValueError, match=message):
        list(ours.TimeSeriesSplit(2, time=time).split(range(3), groups=groups))


@pytest.mark.parametrize("seed", range(20))
def test_a_grouped_test_set_has_its_size_to_within_half_a_group(seed):
    y, groups = np.repeat(np.arange(10), 20), np.arange(200) // 10
    for n_test in 50, 60:
        options = {"test_size": n_test, "groups": groups, "random_state": seed}
        _, test = ours.train_test_split(y, stratify=y, **options)
        assert np.bincount(test).max() == 10  # No class gives both of its groups.
        assert len(test) == n_test
    uneven = np.repeat(np.arange(5), [60, 10, 10, 10, 10])
    options = {"test_size": 0.1, "groups": uneven, "random_state": seed}
    assert len(ours.train_test_split(uneven, **options)[1]) == 10


@pytest.mark.parametrize("seed", range(5))
def test_a_class_with_one_group_stays_in_training(seed):
    y = np.array([0] * 4 + [1, 2, 3, 4])
    options = {"stratify": y, "groups": np.arange(8), "random_state": seed}
    train, test = ours.train_test_split(y, **options)
    assert (set(train), test.tolist()) == ({0, 1, 2, 3, 4}, [0, 0])


@pytest.mark.parametrize("seed", range(20))
def test_a_rare_class_of_groups_is_on_both_sides(seed):
    groups = np.repeat(np.arange(16), 20)
    options = {"stratify": groups < 3, "groups": groups, "random_state": seed}
    train, test = ours.train_test_split(groups < 3, test_size=0.2, **options)
    assert (train.sum(), test.sum()) == (40, 20)
