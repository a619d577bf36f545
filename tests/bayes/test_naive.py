from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from mlsteps import datasets
from mlsteps.bayes import NaiveBayes, m_estimate


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_numbers_agree_with_scikit_learn(name):
    X, y = datasets.load(name)
    peer = GaussianNB(var_smoothing=0).fit(X, y)
    found = NaiveBayes(ddof=0).fit(X, y).predict_log_proba(X)
    assert found == pytest.approx(peer.predict_log_proba(X), abs=1e-9)


@pytest.mark.parametrize(("m", "alpha"), [(None, 1), (2, 0.5), (40, 10)])
def test_categories_agree_with_scikit_learn(m, alpha):
    rng = np.random.default_rng(0)
    codes, y = rng.integers(4, size=(60, 5)), rng.integers(3, size=60)
    text = np.array(list("abcd"))[codes]
    expected = CategoricalNB(alpha=alpha).fit(codes, y).predict_proba(codes)
    for table in text, pd.DataFrame(codes).astype("category"):
        assert NaiveBayes(m).fit(table, y).predict_proba(table) == pytest.approx(
            expected
        )


def test_a_long_mixed_table_is_the_product_of_two_peers():
    X, y = datasets.make_blobs(20_000, random_state=0)
    numbers, flags = X[:, :1], X[:, 1:] > 0
    mixed = pd.DataFrame({"number": numbers[:, 0], "flag": flags[:, 0]})
    joint = GaussianNB().fit(numbers, y).predict_proba(numbers) / np.bincount(y)
    joint *= CategoricalNB().fit(flags, y).predict_proba(flags)
    found = NaiveBayes(ddof=0).fit(mixed, y).predict_proba(mixed)
    assert np.allclose(found, joint / joint.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("bins", [None, 4])
def test_a_missing_cell_is_as_if_its_column_were_dropped(bins):
    X, y = datasets.load("penguins")
    model = NaiveBayes(bins=bins).fit(X, y)
    for name in "island", "bill_depth_mm":
        rest = X.drop(columns=name)
        expected = NaiveBayes(bins=bins).fit(rest, y).predict_proba(rest)
        assert model.predict_proba(X.assign(**{name: None})) == pytest.approx(expected)


def test_tables_use_the_known_cells_only():
    X, y = datasets.load("penguins")
    model = NaiveBayes(m=0).fit(X, y)
    shares = pd.crosstab(X.sex, y, normalize="columns")
    moments = X.body_mass_g.groupby(y).agg(["mean", "std"]).T
    for name, expected in ("sex", shares), ("body_mass_g", moments):
        pd.testing.assert_frame_equal(model.table(name), expected, check_names=False)
    with pytest.raises(ValueError, match="got 'mass'"):
        model.table("mass")


def test_marginal_p_pulls_toward_the_shares_of_the_whole_table():
    model = NaiveBayes(4, p="marginal").fit([["a"], ["a"], ["a"], ["b"]], [0, 0, 1, 1])
    assert model.table("x0").loc["b"].tolist() == pytest.approx([1 / 6, 2 / 6])


def test_two_thousand_columns_do_not_underflow():
    X = np.repeat([[-1], [1], [0], [2]], 2000, axis=1)
    model = NaiveBayes().fit(X, [0, 0, 1, 1])
    assert model.predict_proba(np.ones((1, 2000)))[0] == pytest.approx([0, 1])
    assert model.predict_log_proba(np.ones((1, 2000)))[0] == pytest.approx([-500, 0])
    assert model.explain(np.ones(2000)).prediction == 1


def test_a_wide_column_does_not_drown_a_narrow_one():
    X = [[0, 1e6], [1, -1e6], [4, 1e6], [5, -1e6]]
    assert NaiveBayes().fit(X, [0, 0, 1, 1]).predict_proba([[4.5, 0]])[0, 1] > 0.999999


@pytest.mark.parametrize("m", [None, 0])
def test_an_unseen_category_is_missing(m):
    model = NaiveBayes(m).fit([["a"], ["a"], ["b"]], [0, 0, 1])
    assert model.predict_proba([["c"]])[0] == pytest.approx([2 / 3, 1 / 3])
    assert model.explain(["c"]).working.loc["x0 = c"].tolist() == ["skipped"] * 2


def test_a_declared_category_is_smoothed_or_else_skipped():
    kind = pd.CategoricalDtype(["a", "b", "c"])
    X = pd.DataFrame({"x": ["a", "a", "b"]}, dtype=kind)
    for m, expected in (None, [1 / 5, 1 / 4]), (0, [1, 1]):
        found = NaiveBayes(m).fit(X, [0, 0, 1]).explain(["c"])
        assert found.factors.loc["x = c"].tolist() == pytest.approx(expected)
    assert found.working.loc["x = c", 0] == "skipped"


def test_equal_factors_both_count():
    sick, well = ["+"] * 9 + ["-"], ["+"] * 18 + ["-"] * 72
    X = pd.DataFrame({"first": sick + well, "second": sick + well})
    model = NaiveBayes(m=0).fit(X, [1] * 10 + [0] * 90)
    assert model.explain(["+", "+"]).posterior[1] == pytest.approx(9 / 13)


def test_a_row_that_every_class_rules_out_gets_the_priors_and_a_warning():
    model = NaiveBayes(m=0).fit([["a", "c"], ["a", "c"], ["b", "d"]], [0, 0, 1])
    with pytest.warns(UserWarning, match="1 of the rows, first at position 1"):
        found = model.predict_proba([["a", "c"], ["a", "d"]])
    assert found == pytest.approx(np.array([[1, 0], [2 / 3, 1 / 3]]))


def test_a_class_with_too_few_values_borrows_from_its_column():
    X = [[0, "a"], [2, "b"], [7, "b"], [None, None]]
    model = NaiveBayes(m=0).fit(X, [0, 0, 1, 2])
    expected = [[1, 7, 3], np.sqrt([2, 13, 13])]
    assert model.table("x0").to_numpy() == pytest.approx(np.array(expected))
    assert model.table("x1")[2].tolist() == [0.5, 0.5]


def test_a_column_that_is_constant_within_classes_decides():
    model = NaiveBayes().fit([[0], [0], [1], [1]], [0, 0, 1, 1])
    assert model.predict([[0.4], [0.6]]).tolist() == [0, 1]


def test_bins_agree_with_pandas():
    X, y = datasets.make_blobs(120, random_state=0)
    binned = pd.DataFrame(X).apply(pd.qcut, q=6, labels=False).astype("category")
    expected = NaiveBayes().fit(binned, y).predict_proba(binned)
    assert NaiveBayes(bins=6).fit(X, y).predict_proba(X) == pytest.approx(expected)


@pytest.mark.parametrize(
    "x", [[0, 1e-9], [1e308, 1.5e308], [1 + 2**-52, 1 + 2**-51], [17e8, 17e8 + 1]]
)
def test_bins_separate_close_and_large_values(x):
    X = np.c_[x]
    assert NaiveBayes(bins=10**9).fit(X, [0, 1]).predict(X).tolist() == [0, 1]


def test_bins_survive_a_value_that_fills_most_of_the_column():
    model = NaiveBayes(bins=2).fit(np.c_[[0, 1, *[2] * 8]], [0, 0, *[1] * 8])
    assert model.table("x0").index.tolist() == ["(-inf, 1.5]", "(1.5, inf]"]
    assert model.explain([1.5]).working.iloc[1, 0] == "(2 + 1)/(2 + 2)"


@pytest.mark.parametrize("named", [True, False])
def test_explain_matches_predict_for_every_form_of_example(named):
    X, y = datasets.load("penguins")
    X = X if named else X.set_axis(pd.RangeIndex(X.shape[1]), axis=1)
    model = NaiveBayes().fit(X, y)
    for i in 0, 3, 200:
        row, expected = X.iloc[i], model.predict_proba(X.iloc[[i]])[0]
        for example in row, row.to_dict(), row.tolist(), X.iloc[[i]]:
            found = model.explain(example)
            product = found.factors.prod().to_numpy()
            assert found.posterior.to_numpy() == pytest.approx(expected)
            assert product / product.sum() == pytest.approx(expected)


def test_explain_names_what_is_wrong():
    X, y = datasets.load("weather_nominal")
    model = NaiveBayes().fit(X, y)
    for example, message in (
        (X, "14 rows"),
        ({"wind": "no"}, "'wind'"),
        (["hot"], "1 col"),
    ):
        with pytest.raises(ValueError, match=message):
            model.explain(example)


def test_text_in_an_explanation_stays_text():
    model = NaiveBayes().fit([["<b>"], ["c"]], ["<i>", "j"])
    page = model.explain(["<b>"])._repr_html_()
    assert "&lt;b&gt;" in page
    assert "<b>" not in page
    assert "<i>" not in page


def test_the_m_estimate_at_its_limits():
    assert m_estimate(0, 0, m=0, p=0.25) == 0.25
    with pytest.raises(ValueError, match="count must be"):
        m_estimate(4, 3, m=1, p=0.5)


def test_a_tie_on_paper_goes_to_the_first_class():
    """P(c) P(x | c) is k/n for either class, whatever the classes' sizes."""
    for k, a, b in product(range(1, 4), range(4, 10), range(4, 10)):
        X = [["x"]] * k + [["z"]] * (a - k) + [["x"]] * k + [["z"]] * (b - k)
        model = NaiveBayes(m=0).fit(X, ["a"] * a + ["b"] * b)
        assert model.predict([["x"]]).item() == model.explain(["x"]).prediction == "a"


def test_numbered_columns_are_explained_by_their_labels():
    X = pd.DataFrame([[1, 10], [2, 11], [8, 1], [9, 3]], columns=[1, 0])
    model = NaiveBayes().fit(X, list("aabb"))
    for example in ({1: 1, 0: 10}, {0: 10, 1: 1}, X.iloc[0]):
        assert model.explain(example).prediction == "a"
