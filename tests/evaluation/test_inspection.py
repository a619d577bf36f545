import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import inspection, metrics
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier

from mlsteps import cluster, evaluation, plots, trees, workflow

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(500, 3)), columns=["weak", "strong", "useless"])
y = X.weak + 3 * X.strong
LABELS = np.where(y + rng.logistic(size=500) > 3, "rare", "usual")
LOGISTIC = LogisticRegression().fit(X, LABELS)


def test_shuffling_a_column_adds_twice_its_part_of_the_variance():
    with pytest.warns(UserWarning, match="Left out as identifiers: 'id'"):
        found = evaluation.column_importances(
            LinearRegression(), X.assign(id=range(500)), y, n_repeats=4, random_state=0
        )
    expected = {"strong": 18 * X.strong.var(), "weak": 2 * X.weak.var(), "useless": 0}
    assert list(found.index) == list(expected)
    assert found["mean"].to_dict() == pytest.approx(expected, rel=0.08, abs=1e-9)
    ax = plots.draw_importances(found, most=2)
    assert list(ax.lines[1].get_xdata()) == found["mean"].tolist()[:2]
    assert ax.get_xlabel().startswith("rise in mean squared error")


def test_a_useful_column_is_positive_under_a_score_too():
    found = evaluation.column_importances(
        LOGISTIC, X, LABELS, metric="roc_auc", random_state=0
    )
    assert found["low"]["strong"] > found["high"]["weak"] > 0


def test_partial_dependence_is_scikit_learns():
    table = X[:20]
    options = {"grid_resolution": 21, "response_method": "predict_proba"}
    expected = inspection.partial_dependence(LOGISTIC, table, ["weak"], **options)
    found = evaluation.partial_dependence(LOGISTIC, table.assign(id=1), "weak")
    assert found.index.to_numpy() == pytest.approx(expected.grid_values[0])
    assert found["usual"].to_numpy() == pytest.approx(expected.average[0])
    [line] = plots.draw_dependence(found).lines
    assert list(line.get_ydata()) == found["usual"].tolist()


def test_without_probabilities_the_dependence_is_a_share():
    model = RidgeClassifier().fit(X, LABELS)
    found = evaluation.partial_dependence(model, X, "strong")
    expected = model.predict(X.assign(strong=found.index[-3])) == "rare"
    assert found["rare"].iloc[-3] == expected.mean() > 0


def test_the_worst_mistake_is_the_row_with_a_wrong_label():
    labels, top = LABELS.copy(), int(y.argmin())
    labels[top] = "rare"
    found = evaluation.worst_mistakes(
        LOGISTIC, X.set_axis(X.index + 7), labels, random_state=0
    )
    assert found.index[0] == top + 7
    assert found.iloc[0, :2].tolist() == ["rare", "usual"]
    assert found["P(true)"].is_monotonic_increasing
    assert len(found) == 20


@pytest.mark.parametrize("metric", [metrics.roc_auc_score, "roc_auc"])
def test_the_final_area_is_scikit_learns(metric):
    found = evaluation.final_test(
        LOGISTIC, X, LABELS, metric=metric, n_resamples=20, random_state=0
    )
    area = metrics.roc_auc_score(LABELS, LOGISTIC.decision_function(X))
    assert found.low < found.score == pytest.approx(area)


def test_a_scorer_of_your_own_is_given_the_test_table():
    table = pd.DataFrame({"amount": [10.0, 20.0, 30.0, 40.0]})
    always_no = evaluation.DummyClassifier().fit(table[:1], ["no"])

    def money_lost(model, X, y):
        return np.mean(X.amount * (model.predict(X) != y))

    y = ["no", "yes", "no", "yes"]
    result = evaluation.final_test(always_no, table, y, metric=money_lost)
    assert result.score == (20 + 40) / 4
    assert 0 <= result.low < result.score < result.high <= 40


def test_a_models_own_score_serves_as_the_metric():
    table, y = np.zeros((4, 1)), ["no", "no", "no", "yes"]
    model = evaluation.DummyClassifier().fit(table, y)
    own = metrics.check_scoring(model)
    assert evaluation.final_test(model, table, y, metric=own).score == 0.75


def test_the_final_interval_counts_groups_and_not_rows():
    model, metric = (
        evaluation.DummyRegressor().fit(X.to_numpy(), y),
        evaluation.mean_absolute_error,
    )
    half = 1.96 * stats.sem(np.abs(y - y.mean()))
    groups = np.tile(range(500), 4)
    found = evaluation.final_test(
        model,
        np.zeros((2000, 3)),
        y[groups].to_numpy(),
        metric=metric,
        groups=groups,
        random_state=0,
    )
    assert (found.high - found.low) / 2 == pytest.approx(half, rel=0.15)


@pytest.mark.parametrize(
    "as_given", [pd.DataFrame, np.array, lambda t: t.values.tolist()]
)
def test_a_column_that_is_constant_in_each_fold_still_counts(as_given):
    rng = np.random.default_rng(0)
    school = np.repeat(range(12), 30)
    table = pd.DataFrame(
        {"funding": rng.normal(size=12)[school], "hours": rng.normal(size=360)}
    )
    found = evaluation.column_importances(
        LinearRegression(),
        as_given(table),
        5 * table.funding + table.hours,
        groups=school,
        cv=12,
        n_repeats=10,
        random_state=0,
    )
    expected = [2 * 25 * table.funding.var(), 2 * table.hours.var()]
    assert found["mean"].tolist() == pytest.approx(expected, rel=0.08)


def test_no_value_from_a_later_period_is_shuffled_in():
    """Weights that are nearly 0 would make much of the values that are yet to come."""
    rng, weeks = np.random.default_rng(0), np.arange(156)
    table = pd.DataFrame({"offer": weeks % 2, "followers": np.exp(weeks / 30)})
    sales = 30 * table.offer + rng.normal(0, 10, 156)
    options = {"cv": evaluation.TimeSeriesSplit(10), "random_state": 0}
    found = evaluation.column_importances(LinearRegression(), table, sales, **options)
    assert abs(found["mean"].followers) < 0.2 * found["mean"].offer


@pytest.mark.parametrize("kind", [cluster.KMeans, cluster.GaussianMixture])
@pytest.mark.parametrize("wrapped", [lambda model: model, workflow.on_numbers])
def test_the_dependence_of_clusters_has_a_column_for_each(kind, wrapped):
    table = X[:40].assign(strong=X.strong[:40] + np.repeat([0, 50], 20))
    model = wrapped(kind(2, random_state=0)).fit(table)
    found = evaluation.partial_dependence(model, table, "strong")
    low, high = model.predict(table)[[0, -1]]
    assert [found[low].iloc[0], found[high].iloc[-1]] == pytest.approx([1, 1])


def test_the_dependence_on_a_tick_box_shows_the_blank_too():
    boxes = pd.DataFrame({"smoker": ["x"] * 20 + [None] * 20})
    tree = trees.DecisionTreeRegressor().fit(boxes, [3] * 20 + [1] * 20)
    found = evaluation.partial_dependence(tree, boxes, "smoker")
    assert found["prediction"].to_dict() == {"x": 3, "(blank)": 1}


def test_the_interval_of_a_doubtful_column_reaches_below_zero():
    """Even if shuffling it happens to cost something in both of two folds."""
    rng = np.random.default_rng(0)
    table = rng.normal(size=(60, 12))
    target = table.sum(axis=1) + rng.normal(size=60)
    found = evaluation.column_importances(
        LinearRegression(), table, target, cv=2, random_state=0
    )
    assert (found["low"] < 0).any()
    assert (found["low"] + found["high"]).tolist() == pytest.approx(2 * found["mean"])
