import numpy as np
import pandas as pd
import pytest
from sklearn import compose, impute, metrics, preprocessing
from sklearn.pipeline import make_pipeline

from mlsteps import bayes, datasets, evaluation, linear, plots, tables, trees, workflow
from mlsteps.workflow import Study

rng = np.random.default_rng(0)
N = 400
LOANS = pd.DataFrame(
    {
        "loan_id": range(N),
        "client": np.arange(N) // 2,
        "opened": pd.to_datetime(rng.integers(18000, 18200, N), unit="D"),
        "town": pd.Series(rng.choice(["Ely", "Rye", None], N)),
        "debt": rng.normal(size=N),
    }
)
LOANS["late"] = np.where(2 * LOANS.debt + rng.logistic(size=N) > 3, "yes", "no")
pytestmark = pytest.mark.filterwarnings("error")


def test_a_table_goes_from_its_columns_to_a_final_score():
    study = Study(LOANS, "late", ignore="client", n_folds=3, random_state=0)
    assert list(study.X) == ["opened", "town", "debt"]
    assert "'loan_id'" in str(study)
    assert "time='opened'" in str(study)
    logistic = workflow.on_numbers(linear.LogisticRegression())
    ranking = study.compare({"logistic": logistic}, progress=False)
    assert (ranking.best, ranking.measure) == ("logistic", "ROC AUC")
    tuning = study.tune(logistic, {"C": [1.0]})
    assert tuning.estimate.scores == pytest.approx(ranking.estimates["logistic"].scores)
    assert study.importances(tuning.model).index[0] == "debt"
    worst = study.mistakes(tuning.model, 5)
    assert worst["true"].tolist() == LOANS.late[worst.loan_id].tolist()
    for name in study.X:
        curve = evaluation.partial_dependence(tuning.model, study.X, name)
        assert plots.draw_dependence(curve).get_xlabel() == name
    chances = tuning.model.predict_proba(study.X_test)[:, 1]
    area = metrics.roc_auc_score(study.y_test, chances)
    assert study.test(tuning.model).score == pytest.approx(area)


def test_the_test_set_shares_no_client_copy_or_day_with_the_rest():
    study = Study(LOANS, "late", groups="client", random_state=0)
    assert not set(LOANS.client[study.X.index]) & set(LOANS.client[study.X_test.index])
    assert "client" not in study.X
    study = Study(pd.concat([LOANS, LOANS]), "late", random_state=0)
    assert not set(study.X.debt) & set(study.X_test.debt)
    study = Study(LOANS, "late", time="opened")
    assert study.X.opened.max() < study.X_test.opened.min()
    assert abs(len(study.y_test) - 80) < 5


def test_a_rare_class_is_in_every_fold():
    study = Study(LOANS.assign(late=np.arange(N) % 80 == 0), "late", random_state=0)
    assert (study.y_test.sum(), study.cv.n_splits) == (1, 4)
    assert "only a row or two" in str(study)
    assert not study.compare({"Bayes": bayes.NaiveBayes()}, progress=False).failures


@pytest.mark.parametrize(
    ("values", "task", "kind"),
    [
        ([0, 1, None, 1], "classification", "i"),
        ([True, False, None, True], "classification", "b"),
        ([0.5, 1, 1.5, 2], "regression", "f"),
        (range(20), "regression", "f"),
    ],
)
def test_the_target_decides_the_task(values, task, kind):
    target = pd.Series(list(values) * (N // len(values)))
    study = Study(LOANS.assign(late=target), "late", random_state=0)
    assert (study.task, study.y.dtype.kind) == (task, kind)
    assert len(study.y) + len(study.y_test) == target.count()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "Lat"}, "Did you mean 'late'.*'loan_id', 'client', 'opened'"),
        ({"ignore": "twon"}, "Did you mean 'town'"),
        ({"target": "opened"}, "holds times"),
        ({"target": "loan_id", "task": "classification"}, "too many to be classes"),
        ({"task": "regression"}, "needs numbers"),
        ({"time": "late"}, "dates or numbers"),
        ({"groups": "town"}, "no value"),
        ({"ignore": list(LOANS)}, "No column is left"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        Study(LOANS, **{"target": "late"} | options)


def test_a_model_of_the_wrong_kind_is_named():
    with pytest.raises(ValueError, match="taken for classification"):
        Study(LOANS, "late").compare({"tree": trees.DecisionTreeRegressor()})


def test_an_unseen_category_is_encoded_as_rare_and_not_as_a_gap():
    notes = pd.DataFrame({"note": [None] * 9 + [f"note {n}" for n in range(300)]})
    encoder = workflow.on_numbers(linear.SVC())[0].fit(notes)
    found = encoder.transform(pd.DataFrame({"note": ["new", None]}))
    names = encoder.get_feature_names_out()
    assert names[found.nonzero()[1]].tolist() == ["note=(rare)", "note=(missing)"]


def test_the_encoder_agrees_with_scikit_learns_steps():
    X, _ = datasets.load("penguins")
    X = X.astype({"island": object, "sex": object})
    scale = make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler())
    encode = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    numeric = compose.make_column_selector(dtype_include="number")
    peer = compose.make_column_transformer((scale, numeric), remainder=encode)
    encoder = workflow.on_numbers(linear.SVC())[0].fit(X[::2])
    found = encoder.transform(X[1::2])
    names = encoder.get_feature_names_out().tolist()
    assert found[:, names.index("island=Dream")].sum() == sum(X[1::2].island == "Dream")
    assert found == pytest.approx(peer.fit(X[::2]).transform(X[1::2]))


def test_another_metric_does_not_inherit_the_studys_direction():
    table = LOANS[["debt"]].assign(late=LOANS.debt > 0)  # One test is enough.
    study = Study(table, "late", metric="accuracy", higher_is_better=True, n_folds=3)
    model, grid = trees.DecisionTreeClassifier(), {"max_depth": [0, 1]}
    tuning = study.tune(model, grid, metric=evaluation.error_rate, progress=False)
    assert tuning.model.max_depth == 1


def dated(seed):
    rng = np.random.default_rng(seed)
    days, x = pd.date_range("2022-01-01", periods=1000), rng.normal(size=1000)
    return pd.DataFrame({"date": days, "x": x, "y": x + rng.normal(size=1000) > 2.1})


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_class_can_be_tuned_for_by_time(seed):
    study = Study(dated(seed), "y", time="date")
    tuning = study.tune(trees.DecisionTreeClassifier(), {"max_depth": [0, 2]})
    assert tuning.settings == {"max_depth": 2}


def test_another_number_of_folds_still_trains_on_the_past():
    class Forecaster(evaluation.DummyClassifier):
        def fit(self, X, y):
            self.latest_ = X["date"].max()
            return super().fit(X, y)

        def predict_proba(self, X):
            assert X["date"].min() > self.latest_
            return super().predict_proba(X)

    study = Study(dated(0), "y", time="date")
    ranking = study.compare({"forecaster": Forecaster()}, cv=3, progress=False)
    assert not ranking.failures
    assert len(ranking.estimates["forecaster"].scores) == 3


def test_the_summary_accounts_for_every_row():
    study = Study(LOANS, "late", time="opened", groups="client")
    latest = LOANS.loc[study.X_test.index]
    unused = LOANS.client.isin(latest.client).sum() - len(latest)
    assert f"{unused} earlier rows are unused" in str(study)


def test_the_summary_names_a_class_that_cannot_be_tested():
    table = LOANS.assign(late=["unique", *LOANS.late[1:]])
    assert "The test set has no row of 'unique'." in str(Study(table, "late"))


@pytest.mark.parametrize("seed", range(10))
def test_a_table_that_was_pasted_twice_keeps_its_class_shares(seed):
    once = LOANS[["debt"]][:100].assign(y=np.arange(100) < 6)
    study = Study(pd.concat([once, once], ignore_index=True), "y", random_state=seed)
    assert (len(study.y_test), study.y_test.sum()) == (40, 2)


def mended(table, how):
    match how:
        case "dropped":
            return table.drop(index=[3, 150, 151])
        case "sorted":
            return table.sort_values("debt")
        case "sampled":
            return table.sample(300, random_state=1)
        case "retyped":
            return table.astype({"client": float}).set_axis(table.index * 1.0)
        case "lengthened":
            return pd.concat([table, table.head(20).assign(debt=np.arange(20) + 9.5)])


@pytest.mark.parametrize(
    "how", ["dropped", "sorted", "sampled", "retyped", "lengthened"]
)
@pytest.mark.parametrize("groups", [None, "client"])
@pytest.mark.parametrize("target", ["late", "debt"])
def test_rows_that_were_explored_stay_out_of_the_next_test_set(how, groups, target):
    """A fresh shuffle would fill four fifths of the new test set with them."""
    seen, table = [], LOANS.drop(columns="loan_id")
    for seed in range(5):
        first = Study(table, target, groups=groups, random_state=seed)
        again = Study(mended(table, how), target, groups=groups, random_state=seed)
        seen.append(again.X_test.index.isin(first.X.index).mean())
    assert np.mean(seen) < 0.15


@pytest.mark.parametrize("options", [{}, {"ignore": "loan_id"}, {"keep": "loan_id"}])
@pytest.mark.parametrize("how", ["dropped", "sorted", "sampled"])
def test_an_identifier_keeps_the_locked_rows_through_an_edit_of_the_file(
    how, options, tmp_path
):
    table = LOANS.assign(loan_id=[f"L-{i}" for i in range(N)])
    mended(table, how).to_csv(tmp_path / "loans.csv", index=False)
    edited = tables.read_table(tmp_path / "loans.csv")
    explored = table.loan_id[Study(table, "late").X.index]
    locked = edited.loan_id[Study(edited, "late", **options).X_test.index]
    assert locked.isin(explored).mean() < 0.15


def test_columns_that_only_look_like_identifiers_may_be_mended():
    table = LOANS[["debt", "late"]].assign(
        note=[f"Note {i}" for i in range(N)],
        price=rng.permutation(N) * 1000,
        tags=[["a", "b"]] * N,
    )
    tidied = table.assign(note=table.note.str.lower()).sort_values("price")
    first, again = (Study(t, "late", ignore="tags") for t in (table, tidied))
    assert set(again.X_test.index) == set(first.X_test.index)


def test_an_identifier_that_rows_share_does_not_name_them():
    table = LOANS.drop(columns="loan_id").assign(branch_id=np.arange(N) % 5)
    first, again = Study(table, "late"), Study(mended(table, "sorted"), "late")
    assert again.X_test.index.isin(first.X.index).mean() < 0.15


def test_ignoring_a_column_that_told_copies_apart_keeps_the_locked_rows():
    twins = LOANS.head(6).set_axis(range(N, N + 6))
    table = pd.concat([LOANS, twins]).assign(entered=rng.normal(size=N + 6))
    first, again = Study(table, "late"), Study(table, "late", ignore="entered")
    assert again.X_test.index.isin(first.X.index).sum() <= 6


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(N),
        pd.Index(["Ely", "Rye"]).repeat(N // 2),
        pd.MultiIndex.from_product([range(N // 2), ["a", "b"]]),
        pd.Index([np.nan] * N),
    ],
)
def test_every_row_is_as_likely_to_be_locked_as_any_other(index):
    table = LOANS[["debt", "late"]].set_axis(index)
    locked = np.zeros(N)
    for seed in range(40):
        study = Study(table, "late", n_folds=2, random_state=seed)
        assert abs((study.y_test == "yes").sum() - (table.late == "yes").sum() / 5) < 1
        locked += table.debt.isin(study.X_test.debt).to_numpy()
    # Each count is binomial, with 40 trials and a chance of a fifth.
    assert locked.mean() == pytest.approx(8, abs=0.1)
    assert locked.var() == pytest.approx(40 * 0.2 * 0.8, rel=0.25)


def test_the_first_period_is_long_enough_for_some_patient_to_finish():
    rng = np.random.default_rng(0)
    days = np.repeat(rng.integers(0, 600, 120), 5) + np.tile(30 * np.arange(5), 120)
    visits = pd.DataFrame({"patient": np.arange(600) // 5, "day": days})
    visits["pressure"] = rng.normal(size=600)
    study = Study(visits, "pressure", groups="patient", time="day")
    assert study.cv.n_splits == 10
    assert not study.compare({"line": linear.Ridge()}, progress=False).failures


def test_dates_as_text_and_numbered_classes_get_a_hint():
    table = LOANS.assign(opened=LOANS.opened.astype(str), stars=np.arange(N) % 5)
    assert "pass time='opened'" in str(Study(table, "debt"))
    assert "time=" not in str(Study(table.assign(opened="14:30"), "debt"))
    assert "task=" not in str(Study(table, "debt"))
    assert "pass task='regression'" in str(Study(table, "stars"))


def test_a_linear_model_learns_from_a_blank_and_from_a_hundred_stores():
    rng = np.random.default_rng(0)
    store, is_blank = rng.integers(100, size=2000), rng.random(2000) < 0.3
    income = np.where(is_blank, np.nan, rng.normal(size=2000))
    X = pd.DataFrame({"store": [f"s{n}" for n in store], "income": income})
    y = rng.normal(size=100)[store] + 2 * is_blank
    model = workflow.on_numbers(linear.LinearRegression()).fit(X, y)
    assert model.predict(X) == pytest.approx(y)
    weights = dict(zip(model[0].get_feature_names_out(), model[1].coef_, strict=True))
    assert weights["income=(missing)"] == pytest.approx(2)


def test_columns_of_many_categories_share_one_limit():
    X = pd.DataFrame({name: range(300) for name in "ab"}, dtype=str)
    assert workflow.on_numbers(linear.SVC())[0].fit_transform(X).shape == (300, 200)


def test_a_model_of_mostly_zero_claims_can_beat_the_baseline():
    rng = np.random.default_rng(0)
    risk = rng.random(1500)
    claims = (rng.random(1500) < 0.45 * risk) * rng.uniform(500, 1500, 1500)
    study = Study(pd.DataFrame({"risk": risk, "claim": claims}), "claim")
    ranking = study.compare({"line": linear.LinearRegression()}, progress=False)
    assert (ranking.measure, ranking.best) == ("mean squared error", "line")
    assert "mean absolute" in str(Study(LOANS, "debt"))


def test_an_svm_ranks_its_answers_and_its_mistakes_by_its_score():
    noise = np.random.default_rng(0).logistic(size=N)
    late = np.where(2 * LOANS.debt + noise > 0, "yes", "no")
    study = Study(LOANS[["debt"]].assign(late=late), "late")
    svm = linear.SVC(kernel="linear").fit(study.X, study.y)
    answers = workflow.predict_table(svm, study.X_test).sort_values("score(yes)")
    assert answers.debt.is_monotonic_increasing
    worst = study.mistakes(svm, 5)
    assert worst["margin"].is_monotonic_increasing
    # The worst mistakes lie farthest from the boundary, which is near a debt of 0.
    assert worst.debt.abs().min() > study.mistakes(svm, N).debt.abs().median()


def test_sentences_are_not_offered_as_a_measurement():
    table = LOANS.assign(note=[f"Called the client on day {i}" for i in range(N)])
    assert "'note' holds text" in str(Study(table, "late"))
    with pytest.raises(ValueError, match="holds text"):
        Study(table[["note", "late"]], "late")


def test_a_wide_file_is_studied_without_a_warning(tmp_path):
    wide = pd.DataFrame(np.random.default_rng(0).random((30, 120))).add_prefix("c")
    wide.to_csv(tmp_path / "wide.csv", index=False)
    assert Study(tables.read_table(tmp_path / "wide.csv"), "c0").X.shape == (24, 119)
