"""The intervals of final_test, against truths that are known in closed form."""

import warnings
from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin

from mlsteps import evaluation
from mlsteps.evaluation._final_test import _hall

ZERO = evaluation.DummyRegressor().fit([[0]], [0.0])


class Echo(ClassifierMixin, BaseEstimator):
    """Its score is its only attribute."""

    classes_ = np.array([0, 1])

    def fit(self, X, y):
        return self

    def decision_function(self, X):
        return np.asarray(X)[:, 0]

    def predict(self, X):
        return (self.decision_function(X) > 0).astype(int)


def scored(scores, y, **options):
    X = np.reshape(scores, (-1, 1))
    return evaluation.final_test(Echo(), X, y, random_state=0, **options)


def coverage(draw, truth, trials=100):
    rng = np.random.default_rng(0)
    return np.mean([r.low <= truth <= r.high for r in map(draw, [rng] * trials)])


def test_squared_errors_with_a_long_tail():
    def draw(rng):
        y, X = rng.laplace(size=25), np.zeros((25, 1))
        return evaluation.final_test(ZERO, X, y, n_resamples=50, random_state=rng)

    # The middle 95% of the resampled scores holds the truth four times in five.
    assert coverage(draw, stats.laplace.var(), trials=200) > 0.89


def test_the_area_from_five_positives():
    y = np.repeat([0, 1], [60, 5])

    def draw(rng):
        scores = rng.normal(size=len(y)) + 2 * y
        return scored(scores, y, metric=evaluation.roc_auc_score, n_resamples=40)

    assert coverage(draw, stats.norm.cdf(2 / np.sqrt(2))) > 0.9


@pytest.mark.parametrize("found", [0, 14, 19, 20])
def test_recall_has_about_wilsons_interval_for_the_positives(found):
    y = np.repeat([1, 0], [20, 380])
    scores = np.where(np.arange(400) < found, 1, -1) * (1 + np.arange(400) / 7)
    result = scored(scores, y, metric=evaluation.recall_score)
    exact = stats.binomtest(found, 20).proportion_ci(method="wilson")
    assert (result.low, result.high) == pytest.approx(exact, abs=0.03)


def test_no_errors_in_thirty_groups_is_no_proof():
    groups = np.repeat(range(30), 5)
    y = groups % 2
    result = scored(y - np.linspace(0.1, 0.9, 150), y, groups=groups)
    exact = stats.binomtest(0, 30).proportion_ci()
    assert (result.low, result.high) == pytest.approx(exact, abs=0.01)


def test_errors_without_skew_get_students_interval():
    errors, groups = np.repeat([8.0, 9, 10, 11, 12], 3), np.repeat(range(5), 3)
    result = evaluation.final_test(
        ZERO,
        np.zeros((15, 1)),
        errors,
        metric=evaluation.mean_absolute_error,
        groups=groups,
        n_resamples=2000,
        random_state=0,
    )
    expected = stats.ttest_1samp(errors[::3], 0).confidence_interval()
    assert (result.low, result.high) == pytest.approx(expected, abs=0.08)


@pytest.mark.parametrize("skew", [-0.9, 0, 0.2, 0.9])
@pytest.mark.parametrize("z", [-2.5, 2])
def test_the_correction_inverts_halls_cubic(z, skew):
    t = _hall(z, skew)
    assert t + skew * t**2 / 3 + skew**2 * t**3 / 27 + skew / 6 == pytest.approx(z)


def test_an_interval_keeps_to_the_range_of_its_measure():
    X, y = np.zeros((12, 1)), np.array([0.1] * 5 + [-0.2] * 6 + [9]) * np.arange(1, 13)
    loss, negated = (
        evaluation.final_test(ZERO, X, y, metric=metric, random_state=0)
        for metric in (metrics.mean_squared_error, "neg_mean_squared_error")
    )
    assert loss.low == negated.high == 0
    assert loss.high == pytest.approx(-negated.low)


def test_one_group_bounds_nothing():
    result = scored([1.0, 2, -1], [1, 0, 0], groups=["a"] * 3)
    assert (result.low, result.high) == (0, 1)


@pytest.mark.parametrize("alarms", [0, 1, 4])
def test_a_precision_rests_on_the_alarms_that_were_raised(alarms):
    y = np.repeat([1, 0], [40, 160])
    scores = np.where(np.arange(200) < alarms, 1, -1) * (1 + np.arange(200) / 7)
    with warnings.catch_warnings(action="ignore"):  # Precision without an alarm.
        result = scored(scores, y, metric=metrics.precision_score, n_resamples=50)
    assert result.low <= (0.52 if alarms == 4 else 0.21)  # Wilson's, for 4 and for 1
    assert result.high == pytest.approx(1)


def test_a_flawless_kappa_is_not_certain():
    y = np.arange(20) % 2
    scores = y - np.linspace(0.1, 0.9, 20)
    result = scored(scores, y, metric=metrics.cohen_kappa_score, n_resamples=20)
    assert 0.5 < result.low < 0.8


def test_the_log_loss_by_name_survives_a_resample_without_the_rare_class():
    X, y = np.zeros((20, 1)), np.repeat([0, 1, 2], [10, 9, 1])
    model = evaluation.DummyClassifier().fit(X, y)
    found = evaluation.final_test(model, X, y, metric="neg_log_loss", n_resamples=20)
    assert found.score == pytest.approx(-stats.entropy([10, 9, 1]))


@pytest.mark.parametrize("metric", [evaluation.recall_score, "recall", "f1_weighted"])
def test_a_flawless_score_on_many_positives_is_sure_however_few_the_negatives(metric):
    y = np.repeat([1, 0], [200, 3])
    result = scored(y - np.linspace(0.1, 0.9, 203), y, metric=metric, n_resamples=20)
    wilson = stats.binomtest(200, 200).proportion_ci(method="wilson")
    assert result.low == pytest.approx(wilson.low, abs=0.001)


@pytest.mark.parametrize(
    "metric",
    [
        "f1_macro",
        partial(metrics.f1_score, average="macro"),
        metrics.make_scorer(metrics.recall_score, pos_label=0),
    ],
)
def test_a_flawless_score_that_rests_on_three_negatives_is_unsure(metric):
    y = np.repeat([1, 0], [200, 3])
    with warnings.catch_warnings(action="ignore"):  # Some resamples have no negative.
        result = scored(
            y - np.linspace(0.1, 0.9, 203), y, metric=metric, n_resamples=20
        )
    assert result.low <= stats.binomtest(3, 3).proportion_ci(method="wilson").low
