"""Tables that follow the same stores, or people, through time."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler

from mlsteps import linear, neighbors, neural, tables, trees, workflow
from mlsteps.workflow import Study, on_numbers

pytestmark = pytest.mark.filterwarnings("error")
LEVELS = np.random.default_rng(0).normal(500, 100, size=20)


def sales(n_years=10):
    """Each store has a level of its own. The noise has a mean absolute value of 4."""
    rng = np.random.default_rng(1)
    store, year = np.divmod(np.arange(20 * n_years), n_years)
    price = rng.normal(size=len(store))
    sold = LEVELS[store] - 10 * price + rng.normal(0, 5, len(store))
    return pd.DataFrame(
        {"store_id": 100 + store, "year": 2010 + year, "price": price, "sold": sold}
    )


@pytest.mark.parametrize("n_years", [4, 5, 7, 12])
def test_tuning_by_time_needs_no_long_first_period(n_years):
    study = Study(sales(n_years), "sold", time="year")
    tuning = study.tune(on_numbers(linear.Ridge()), {"alpha": [0.01, 100]})
    assert tuning.settings == {"alpha": 0.01}


def test_too_few_periods_are_refused_at_once():
    with pytest.raises(ValueError, match=r"3 different values of 'year'.*there are 2"):
        Study(sales(3), "sold", time="year")


def test_a_store_that_recurs_is_a_category_from_the_study_to_next_years_file(tmp_path):
    sales().to_csv(tmp_path / "sales.csv", index=False)
    table = tables.read_table(tmp_path / "sales.csv")
    study = Study(table, "sold", time="year")
    assert "Used as categories: 'store_id'" in str(study)
    assert "groups" not in str(study)
    model = on_numbers(linear.Ridge(alpha=0.01)).fit(study.X, study.y)
    assert study.test(model).score < 6
    workflow.save_model(study.refit(model), tmp_path / "model.zip", like=table)
    (tmp_path / "new.csv").write_text("store_id,year,price\n103,2020,0\n999,2020,0\n")
    answers = workflow.predict_file(tmp_path / "model.zip", tmp_path / "new.csv")
    assert answers.prediction.tolist() == pytest.approx(
        [LEVELS[3], LEVELS.mean()], abs=6
    )


def test_an_identifier_that_never_returns_is_still_left_out():
    table = sales().assign(order_id=lambda t: t.year * 10 + t.store_id % 3)
    assert Study(table, "sold", time="year").left_out == ["order_id"]


def test_the_refitted_model_has_seen_the_latest_rows():
    table = sales().assign(sold=lambda t: t.year * 1.5)
    study, tree = Study(table, "sold", time="year"), trees.DecisionTreeRegressor()
    tree.fit(study.X, study.y)
    assert study.refit(tree).predict(study.X_test).max() == 2019 * 1.5
    assert tree.predict(study.X_test).max() == 2017 * 1.5


def test_a_date_that_never_varied_in_training_changes_no_prediction():
    X = pd.DataFrame({"day": pd.Timestamp("2010-01-01"), "x": np.linspace(0, 1, 30)})
    network = TransformedTargetRegressor(
        neural.MLPRegressor(8, max_iter=5, random_state=0), transformer=StandardScaler()
    )
    model = on_numbers(network).fit(X, X.x)
    later = X.assign(day=pd.Timestamp("2015-01-01"))
    assert model.predict(later).tolist() == model.predict(X).tolist()


STORE, YEAR = sales().store_id, sales().year
MIXED = np.random.default_rng(2).permutation(STORE)


@pytest.mark.parametrize(
    ("columns", "advice"),
    [
        ({"Year": YEAR - 1990}, "time='Year'"),
        ({"year_opened": YEAR - 30, "YearSold": YEAR}, "time='YearSold'"),
        ({"sale_date": YEAR * 10_000 + 131}, "time='sale_date'"),
        ({"patient_no": MIXED}, "groups='patient_no'"),
        ({"Cow": "B" + STORE.astype(str)}, "groups='Cow'"),
        ({"Postal Code": MIXED}, "categories=['Postal Code']"),
        ({"year_of_birth": YEAR, "rain_per_year": MIXED}, None),
        ({"YearsAtCompany": MIXED, "distance_to_store": MIXED[::-1]}, None),
        ({"town": [f"T{n}" for n in MIXED]}, None),
    ],
)
def test_the_advice_on_a_column(columns, advice):
    report = str(Study(sales()[["price", "sold"]].assign(**columns), "sold"))
    assert report.endswith(f"{advice}." if advice else "10 folds.")


def test_the_refitted_model_is_refused_a_test():
    study = Study(sales(), "sold")
    with pytest.raises(ValueError, match="has seen the test rows"):
        study.test(study.refit(trees.DecisionTreeRegressor()))


def test_a_kept_measurement_stays_a_number():
    table = sales().assign(ID=lambda t: t.store_id / 8)  # An inner diameter.
    assert Study(table, "sold", keep="ID", time="year").X.ID.dtype == float


def test_a_column_that_was_empty_in_training_changes_no_prediction():
    X = pd.DataFrame({"income": np.nan, "x": np.linspace(0, 1, 30)})
    encoder = on_numbers(None)[0].fit(X)
    assert not encoder.transform(X.assign(income=50_000.0))[:, 0].any()


def test_time_and_groups_are_offered_as_alternatives():
    table = sales().rename(columns={"store_id": "firm"})
    assert "groups='firm' instead" in str(Study(table, "sold"))


def test_fifteen_neighbors_can_be_tried_on_ten_months_of_days():
    days = pd.date_range("2024-01-01", periods=300)
    table = pd.DataFrame({"day": days, "sold": np.sin(np.arange(300) / 9)})
    study = Study(table, "sold", time="day")
    assert "'day' only as elapsed time" in str(study)
    knn = on_numbers(neighbors.KNeighborsRegressor())
    assert len(study.tune(knn, {"n_neighbors": [3, 15]}).trials) == 2


def test_five_years_give_three_folds_of_a_year_each():
    study = Study(sales(5), "sold", time="year")
    tested = [set(study.X.year.iloc[test]) for _, test in study.cv.split(study.X)]
    assert tested == [{2011}, {2012}, {2013}]
