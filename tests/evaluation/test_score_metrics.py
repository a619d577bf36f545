"""A metric of scores or of probabilities must not be given predicted labels."""

from functools import partial

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics
from sklearn import model_selection as peer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB

from mlsteps import datasets, evaluation

rng = np.random.default_rng(0)
X = rng.normal(size=(3000, 2))
y = np.where(rng.random(3000) < expit(3 * X[:, 0] - 8), "yes", "no")  # 1% are yes.
FOLDS = peer.StratifiedKFold(3, shuffle=True, random_state=0)
area = evaluation.roc_auc_score


def expected(model, scoring, X=X, y=y):
    return np.abs(peer.cross_val_score(model, X, y, cv=FOLDS, scoring=scoring))


@pytest.mark.parametrize("model", [LogisticRegression(), GaussianNB()], ids=repr)
@pytest.mark.parametrize(
    ("metric", "scoring"),
    [
        (evaluation.roc_auc_score, "roc_auc"),
        # Swapping the classes and turning the scores around leaves the area alone.
        (partial(evaluation.roc_auc_score, pos_label="no"), "roc_auc"),
        (metrics.roc_auc_score, "roc_auc"),
        (metrics.log_loss, "neg_log_loss"),
        (lambda truth, guess: metrics.roc_auc_score(truth, guess), "roc_auc"),
        (lambda truth, y_pred: area(truth, y_pred), "roc_auc"),
        (lambda truth, guess: metrics.log_loss(truth, guess), "neg_log_loss"),
        ("roc_auc", "roc_auc"),
        (metrics.get_scorer("roc_auc"), "roc_auc"),
    ],
)
def test_a_rare_class_scores_as_in_scikit_learn(model, metric, scoring):
    found = evaluation.cross_validate(model, X, y, cv=FOLDS, metric=metric)
    assert found.scores == pytest.approx(expected(model, scoring))


@pytest.mark.parametrize(
    ("metric", "scoring"),
    [
        (metrics.log_loss, "neg_log_loss"),
        (partial(metrics.roc_auc_score, multi_class="ovr"), "roc_auc_ovr"),
    ],
)
@pytest.mark.parametrize("model", [LogisticRegression(C=0.1), GaussianNB()], ids=repr)
def test_three_classes_get_a_column_each(model, metric, scoring):
    iris = datasets.load("iris")
    found = evaluation.cross_validate(model, *iris, cv=FOLDS, metric=metric)
    assert found.scores == pytest.approx(expected(model, scoring, *iris))


def test_a_ranking_by_area_has_its_baseline_at_one_half():
    model, metric = LogisticRegression(), evaluation.roc_auc_score
    found = evaluation.compare([model], X, y, cv=FOLDS, metric=metric, progress=False)
    mean = expected(model, "roc_auc").mean()
    assert found.to_frame()["mean"].tolist() == pytest.approx([mean, 0.5])


def test_a_model_without_probabilities_is_named():
    with pytest.raises(TypeError, match="predict_proba, which RidgeClassifier lacks"):
        evaluation.holdout(RidgeClassifier(), X, y, metric=metrics.log_loss)


@pytest.mark.parametrize(
    ("metric", "scoring", "labels"),
    [
        # Here the class that these measures call positive sorts first.
        (metrics.average_precision_score, "average_precision", (1, 2)),
        (
            partial(metrics.average_precision_score, pos_label="a"),
            "average_precision",
            "ab",
        ),
        (metrics.brier_score_loss, "neg_brier_score", "ab"),
    ],
)
def test_the_scores_are_those_of_the_positive_class(metric, scoring, labels):
    named = np.where(y == "yes", *labels)
    found = evaluation.cross_validate(GaussianNB(), X, named, cv=FOLDS, metric=metric)
    assert found.scores == pytest.approx(expected(GaussianNB(), scoring, y=y == "yes"))


@pytest.mark.parametrize(
    "metric",
    [
        "neg_log_loss",
        metrics.make_scorer(
            metrics.log_loss, greater_is_better=False, response_method="predict_proba"
        ),
        metrics.log_loss,
        metrics.d2_log_loss_score,
        metrics.brier_score_loss,
        metrics.hinge_loss,
        metrics.matthews_corrcoef,
    ],
    ids=lambda metric: getattr(metric, "__name__", str(metric)),
)
def test_the_ranking_knows_which_way_is_better(metric):
    models, y = {"model": LogisticRegression()}, X[:, 0] + X[:, 1] > 1
    found = evaluation.compare(models, X, y, cv=FOLDS, metric=metric, progress=False)
    assert found.best == "model"


@pytest.mark.parametrize("metric", [area, "roc_auc"])
def test_every_function_that_takes_a_metric_finds_the_area(metric):
    model, options = GaussianNB(), {"metric": metric, "random_state": 0}
    curve = evaluation.learning_curve(model, X, y, train_sizes=[1.0], **options)
    pair = model, evaluation.DummyClassifier()
    found = [
        evaluation.holdout(model, X, y, **options).mean,
        evaluation.bootstrap_632(model, X, y, n_resamples=3, **options).estimate,
        curve.test_scores.mean(),
        evaluation.compare_pair(*pair, X, y, cv=3, **options).difference + 0.5,
        evaluation.tune(model, {"priors": [None]}, X, y, cv=2, **options).estimate.mean,
    ]
    assert found == pytest.approx([metrics.roc_auc_score(y, X[:, 0])] * 5, abs=0.04)


def test_a_log_loss_survives_a_class_that_a_fold_lacks():
    rows, labels = np.zeros((6, 1)), list("aabbac")
    splits = [([0, 1, 2, 4], [3]), ([0, 2, 3, 4], [1, 5])]
    model = evaluation.DummyClassifier()
    found = evaluation.cross_validate(
        model, rows, labels, cv=splits, metric=metrics.log_loss
    )
    never = -np.log(np.finfo(float).eps)
    assert found.scores == pytest.approx([np.log(4), (np.log(2) + never) / 2])


@pytest.mark.parametrize("metric", [metrics.roc_auc_score, "average_precision"])
def test_a_fold_without_positives_is_named(metric):
    with pytest.raises(ValueError, match=r"holds only False\. Use fewer folds"):
        evaluation.cross_validate(
            GaussianNB(),
            X,
            np.arange(3000) % 2000 == 0,
            cv=peer.KFold(3),
            metric=metric,
        )


def test_a_positive_class_in_a_variable_is_not_guessed():
    rare = 0

    def error(y_true, p):
        return 1 - evaluation.roc_auc_score(y_true, p, pos_label=rare)

    X, y = np.arange(20.0)[:, None], [0] * 10 + [1] * 10
    with pytest.raises(ValueError, match="sets pos_label inside"):
        evaluation.cross_validate(LogisticRegression(), X, y, metric=error)


def test_a_function_that_hides_its_positive_class_is_refused():
    def hiding(y_true, p):
        return evaluation.roc_auc_score(y_true, p, pos_label="a")

    def telling(y_true, p, pos_label="a"):
        return evaluation.roc_auc_score(y_true, p, pos_label=pos_label)

    data = (
        LogisticRegression(),
        np.arange(20.0)[:, None],
        ["a"] * 10 + ["b"] * 10,
    )
    assert evaluation.cross_validate(*data, cv=2, metric=telling).mean == 1

    def declaring(y_true, y_score):
        return evaluation.roc_auc_score(y_true, y_score, pos_label="a")

    def harmless(y_true, y_score):
        return evaluation.roc_auc_score(y_true, y_score, pos_label="b")

    assert evaluation.cross_validate(*data, cv=2, metric=harmless).mean == 1
    with pytest.raises(ValueError, match="sets pos_label inside"):
        evaluation.cross_validate(*data, cv=2, metric=declaring)
    with pytest.raises(ValueError, match="sets pos_label inside"):
        evaluation.cross_validate(*data, cv=2, metric=hiding)


def precision_area(y, p):
    return metrics.average_precision_score(y, p)


AREA_OF_ZEROS = partial(metrics.average_precision_score, pos_label=0)


@pytest.mark.parametrize(
    ("metric", "first"),
    [
        (precision_area, 1),
        (lambda y, p: precision_area(y, p), 1),
        (lambda y, p: AREA_OF_ZEROS(y, p), 0),
    ],
)
def test_a_wrapped_measure_gets_the_scores_of_its_own_positive_class(metric, first):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(200, 3))
    labels = first + (table[:, 0] + rng.normal(size=200) > 0)
    train, test = np.arange(100), np.arange(100, 200)
    model = LogisticRegression().fit(table[train], labels[train])
    expected = metrics.average_precision_score(
        labels[test] == first, model.predict_proba(table[test])[:, 0]
    )
    options = {"metric": metric, "cv": [(train, test)]}
    estimate = evaluation.cross_validate(model, table, labels, **options)
    assert estimate.mean == pytest.approx(expected)

    labels[test] = first
    with pytest.raises(ValueError, match="needs positives and negatives"):
        evaluation.cross_validate(model, table, labels, **options)


def test_a_metric_may_call_a_function_whose_variables_are_not_all_set():
    def helper(y_true, p):
        return area(y_true, p) if len(p) else set_later

    options = {"cv": FOLDS, "metric": lambda y_true, p: helper(y_true, p)}
    found = evaluation.cross_validate(GaussianNB(), X, y, **options)
    set_later = np.nan
    assert found.scores == pytest.approx(expected(GaussianNB(), "roc_auc"))


def test_a_test_set_of_one_class_keeps_the_metrics_positive_class():
    model = LogisticRegression().fit([[0], [1], [2], [3]], list("aabb"))
    brier = partial(metrics.brier_score_loss, pos_label="a")
    found = evaluation.final_test(
        model, [[0], [1]], ["a", "a"], metric=brier, n_resamples=20
    )
    expected = np.mean((1 - model.predict_proba([[0], [1]])[:, 0]) ** 2)
    assert found.score == pytest.approx(expected)
