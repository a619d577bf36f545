import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import f1_score, make_scorer, mean_pinball_loss
from sklearn.model_selection import (
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from mlsteps import datasets, evaluation, linear, plots, trees

X, y = datasets.load("wine")
MODELS = {"Bayes": GaussianNB(), "k-NN": KNeighborsClassifier()}
FOLDS = StratifiedKFold(10, shuffle=True, random_state=0)
pytestmark = pytest.mark.filterwarnings("error")


def compare(models=MODELS, X=X, y=y, **options):
    return evaluation.compare(models, X, y, **{"progress": False, **options})


@pytest.fixture(scope="module")
def ranking():
    return compare(cv=FOLDS)


def test_scores_intervals_and_p_values_agree_with_scikit_learn_and_scipy(ranking):
    errors = {n: 1 - cross_val_score(m, X, y, cv=FOLDS) for n, m in MODELS.items()}
    widen = np.sqrt(1 + 10 / 9)  # The corrected standard error over the plain one.
    own = errors["k-NN"]
    ends = stats.t.interval(0.95, 9, own.mean(), widen * stats.sem(own))
    row = ranking.to_frame().loc["k-NN"]
    assert row.iloc[:3].tolist() == pytest.approx([own.mean(), *ends])
    t = stats.ttest_rel(*errors.values()).statistic / widen
    pairs = ranking.pairs()
    assert pairs["p-value"]["Bayes", "k-NN"] == pytest.approx(2 * stats.t.cdf(t, 9))
    smallest = pairs.sort_values("p-value").iloc[0]
    assert smallest["adjusted"] / smallest["p-value"] == pytest.approx(3)


def test_the_table_is_in_order_and_marks_what_is_significant(ranking):
    table = ranking.to_frame()
    assert table.index.tolist() == ["Bayes", "k-NN", "baseline"]
    assert table["beats baseline"].tolist() == [True, True, False]
    assert table["behind best"].tolist() == [False, True, True]
    assert table["mean"]["baseline"] == pytest.approx(1 - 71 / 178, abs=0.002)


def test_a_score_ranks_as_its_error_does(ranking):
    scored = compare(cv=FOLDS, metric=evaluation.accuracy_score).to_frame()
    assert scored.iloc[:, 3:].equals(ranking.to_frame().iloc[:, 3:])


def test_twins_share_their_folds_even_without_a_seed():
    twins = compare({"a": KNeighborsClassifier(), "b": KNeighborsClassifier()})
    assert twins.difference("a", "b").p_value == 1
    assert not twins.to_frame()["behind best"]["b"]


def test_a_regressor_is_compared_with_the_mean():
    found = compare(
        [LinearRegression()], X.drop(columns="proline"), X.proline, cv=FOLDS.split(X, y)
    )
    assert (found.best, found.measure) == ("LinearRegression", "mean squared error")
    assert found.estimates["baseline"].mean == pytest.approx(X.proline.var(), rel=0.02)


def test_the_interval_of_an_error_stops_at_zero():
    wild = X.proline.mask(X.index == 0, 1e6)
    found = compare([LinearRegression()], y=wild, random_state=0)
    assert found.to_frame()["low"].tolist() == [0, 0]


def test_a_failure_is_reported_and_the_rest_still_run():
    models = {"SVM": linear.SVC(), "tree": trees.DecisionTreeClassifier()}
    found = compare(models, *datasets.load("penguins"), cv=5, random_state=0)
    assert found.best == "tree"
    assert "SVM failed. ValueError: SVC needs numbers" in repr(found)
    assert "SVM failed" in found._repr_html_()
    assert np.isnan(found.to_frame()["mean"]["SVM"])
    assert [text.get_text() for text in plots.draw_ranking(found).texts] == ["failed"]


def test_every_model_may_fail():
    found = compare([linear.SVC()], *datasets.load("penguins"))
    assert found.best == "baseline"
    assert "SVC failed" in found._repr_html_()


def test_a_models_warnings_are_said_once():
    with pytest.warns(UserWarning, match="Perceptron warned on 3 of 3") as caught:
        compare([linear.Perceptron(max_iter=1)], cv=3)
    assert len(caught) == 1


def test_a_rare_class_is_pointed_out_once():
    with pytest.warns(UserWarning, match="for 10 folds: 'odd' has 3") as caught:
        compare(y=y.mask(y.index < 3, "odd"))
    assert len(caught) == 1


def test_progress_counts_the_fits(capsys):
    compare(cv=3, progress=True)
    assert "6/6" in capsys.readouterr().err


def test_the_figure_draws_the_table(ranking):
    ax, table = plots.draw_ranking(ranking), ranking.to_frame()
    drawn = [list(line.get_xdata()) for line in ax.lines]
    assert drawn[0:6:2] == table[["low", "high"]].to_numpy().tolist()
    assert drawn[-1] == [table["mean"]["baseline"]] * 2
    assert [line.get_marker() for line in ax.lines[1:6:2]] == ["o", "s", "s"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": {}}, "empty"),
        ({"models": GaussianNB()}, "dict"),
        ({"models": [GaussianNB]}, "is a class"),
        ({"models": [GaussianNB(), GaussianNB()]}, "Name them"),
        ({"models": [GaussianNB(), LinearRegression()]}, "one kind"),
        ({"metric": lambda a, b: 0}, "higher_is_better"),
        ({"cv": [([0, 1], [2])]}, "2 splits"),
        ({"confidence": 95}, "confidence"),
        ({"y": y[:9]}, "178"),
        ({"models": [LinearRegression()]}, "numbers"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        compare(**options)


def test_importing_evaluation_loads_no_matplotlib():
    code = "import sys, mlsteps.evaluation; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_interval_of_a_percentage_is_not_cut_off_at_1():
    def accuracy(y_true, y_pred):
        return 100 * np.mean(y_true == y_pred)

    model, options = {"k-NN": MODELS["k-NN"]}, {"cv": FOLDS, "higher_is_better": True}
    percent, share = (
        compare(model, metric=metric, **options).to_frame().loc["k-NN", "high"]
        for metric in (accuracy, evaluation.accuracy_score)
    )
    assert percent == pytest.approx(100 * share)


def test_rounding_does_not_break_a_tie_between_models():
    scores = {"a": [0.1, 0.2], "b": [0.15, 0.15], "baseline": [0.5, 0.5]}
    estimates = {
        name: evaluation.Estimate("error rate", np.array(own), 10, 10)
        for name, own in scores.items()
    }
    assert estimates["a"].mean > estimates["b"].mean
    assert evaluation.Ranking(estimates, {}).best == "a"


def cost(truth, predicted):
    return np.mean(np.where(truth == "ill", 5, 1) * (truth != predicted))


@pytest.mark.parametrize(
    ("metric", "score"),
    [
        (cost, 0.75),
        (partial(f1_score, pos_label="ill"), 0.4),
        ("balanced_accuracy", 0.5),
    ],
)
def test_a_model_that_knows_nothing_does_not_beat_the_baseline(metric, score):
    models = {"always ill": DummyClassifier(strategy="constant", constant="ill")}
    labels, rows = ["ill", "well", "well", "well"] * 50, np.arange(200.0)[:, None] / 7
    found = compare(models, rows, labels, metric=metric, random_state=0)
    assert found.estimates["baseline"].mean == pytest.approx(score)
    assert not found.to_frame()["beats baseline"].any()
    assert ("answers 'ill'" in str(found)) == (metric != "balanced_accuracy")


@pytest.mark.parametrize(
    ("metric", "peer"),
    [
        ("neg_mean_absolute_error", DummyRegressor(strategy="median")),
        ("neg_mean_squared_error", DummyRegressor(strategy="mean")),
        ("r2", DummyRegressor(strategy="mean")),
        (
            make_scorer(mean_pinball_loss, alpha=0.9, greater_is_better=False),
            DummyRegressor(strategy="quantile", quantile=0.9),
        ),
    ],
)
def test_a_skewed_targets_baseline_is_the_constant_that_suits_the_measure(metric, peer):
    rng, folds = np.random.default_rng(0), KFold(5)
    noise, prices = rng.normal(size=(300, 2)), rng.lognormal(0, 1.5, 300)
    found = compare([LinearRegression()], noise, prices, metric=metric, cv=folds)
    expected = cross_val_score(peer, noise, prices, scoring=metric, cv=folds)
    assert found.estimates["baseline"].scores == pytest.approx(expected)


def test_the_mean_stays_the_baseline_where_a_trend_favors_it():
    rng, days = np.random.default_rng(0), np.arange(1000)
    sales = np.exp(days / 300 + rng.normal(0, 0.6, 1000))
    splits = list(TimeSeriesSplit().split(days))
    options = {"metric": "neg_mean_absolute_error", "cv": splits}
    found = compare({"mean": DummyRegressor()}, rng.random((1000, 1)), sales, **options)
    assert found.estimates["baseline"].mean == pytest.approx(
        found.estimates["mean"].mean
    )


def test_by_time_the_baseline_follows_a_drift():
    rng, days, cv = np.random.default_rng(0), np.arange(240), TimeSeriesSplit(5)
    sales = days / 30 + rng.normal(size=240)
    found = compare({"mean": DummyRegressor()}, rng.random((240, 1)), sales, cv=cv)
    by_hand = [
        np.mean((sales[test] - sales[train[-(len(train) // 10) :]].mean()) ** 2)
        for train, test in cv.split(days)
    ]
    assert found.estimates["baseline"].scores == pytest.approx(by_hand)
    assert "latest tenth" in str(found)


@pytest.mark.parametrize(
    "options",
    [
        {"groups": np.arange(60) // 2, "random_state": 0},
        {"cv": evaluation.LeaveOneOut()},
    ],
)
def test_between_equal_classes_the_baseline_is_no_worse_than_a_coin(options):
    noise, labels = np.random.default_rng(0).random((60, 2)), np.arange(60) // 2 % 2
    found = compare({"Bayes": GaussianNB()}, noise, labels, **options)
    assert found.estimates["baseline"].mean <= 0.5 + 1e-12


def test_flawless_folds_do_not_prove_an_error_rate_of_zero():
    labels = np.arange(60) % 2
    apart = labels[:, None] + np.random.default_rng(0).random((60, 1)) / 10
    with pytest.warns(UserWarning, match="no spread"):
        row = compare({"Bayes": GaussianNB()}, apart, labels).to_frame().loc["Bayes"]
    wilson = stats.binomtest(0, 60).proportion_ci(method="wilson")
    assert (row["low"], row["high"]) == pytest.approx(wilson)


def test_the_order_of_a_years_rows_does_not_change_the_baseline():
    year = np.repeat(range(4), 30)
    sales = 5 * year + np.tile(np.linspace(-1, 1, 30), 4)  # sorted within each year
    cv = evaluation.TimeSeriesSplit(3, time=year)
    found = compare({"line": LinearRegression()}, sales[:, None] ** 2, sales, cv=cv)
    assert found.estimates["baseline"].mean == pytest.approx(25 + sales[:30].var())


def test_by_time_the_baselines_probabilities_follow_a_drift_too():
    rng = np.random.default_rng(0)
    labels = rng.random(3000) < np.linspace(0.15, 0.85, 3000)
    options = {"metric": "neg_log_loss", "cv": TimeSeriesSplit(5)}
    found = compare(
        {"past": DummyClassifier()}, rng.random((3000, 1)), labels, **options
    )
    assert found.best == "baseline"
    assert found.estimates["baseline"].mean > found.estimates["past"].mean + 0.02
