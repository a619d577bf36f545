"""A table that comes after the training set is held to the same columns and labels."""

import numpy as np
import pandas as pd
import pytest
from tests.contract.learners import NETWORKS, STRICT, each, fit, sample

from mlsteps import ensembles, evaluation, rules, trees

X, y = sample(0)
NAMED = pd.DataFrame(X, columns=["a", "b", "c"])


@pytest.fixture(params=["tree", "rules"])
def learn(request):
    """A function from a table to a bare tree or rule list that gets every row right."""

    def learned(table):
        model = trees.DecisionTreeClassifier().fit(table, y)
        return model.tree_ if request.param == "tree" else rules.rules_from_tree(model)

    return learned


@pytest.mark.parametrize("labels", [["a", "b", "c"], [3, 5, 8]])
def test_columns_are_matched_by_name(learn, labels):
    table = pd.DataFrame(X, columns=labels)
    assert learn(table).predict(table.iloc[:, [1, 2, 0]]).tolist() == y.tolist()


def test_columns_without_names_are_matched_by_position(learn):
    for unnamed in X, pd.DataFrame(X), pd.DataFrame(X, columns=np.arange(3)):
        assert learn(NAMED).predict(unnamed).tolist() == y.tolist()
        assert learn(unnamed).predict(NAMED).tolist() == y.tolist()


def test_columns_with_other_names_are_refused(learn):
    with pytest.raises(ValueError, match=r"columns \['B', 'a', 'c'\], but training"):
        learn(NAMED).predict(NAMED[["b", "a", "c"]].rename(columns={"b": "B"}))


@each(
    [
        trees.DecisionTreeRegressor(early_stopping=True),
        ensembles.GradientBoostingClassifier(n_estimators=2),
    ]
)
def test_a_validation_set_with_its_numbered_columns_in_another_order(model):
    table = pd.DataFrame(X)
    with pytest.raises(ValueError, match=r"columns \[1, 0, 2\], but training"):
        model.fit(table, y, X_val=table[[1, 0, 2]], y_val=y)


@STRICT
@each(NETWORKS)
@pytest.mark.parametrize(
    ("targets", "cause"),
    [(y[:5], "60 rows, but y has 5"), (y * np.nan, "NaN"), (["a"] * 60, "holds.* 'a'")],
)
def test_a_networks_report_checks_its_targets(model, targets, cause):
    with pytest.raises(ValueError, match=cause):
        fit(model, X, y).report(X, targets)


def test_intervals_must_be_those_of_training():
    cut, edges = pd.cut(NAMED["a"], 3, retbins=True)
    model = trees.DecisionTreeClassifier().fit(cut.to_frame(), y)
    few = NAMED["a"][:9]
    alike = model.predict(pd.cut(few, edges).to_frame())
    assert alike.tolist() == model.predict(cut.to_frame())[:9].tolist()
    for other in few, pd.cut(few, 3):
        with pytest.raises(ValueError, match="Cut it at the same edges"):
            model.predict(other.to_frame())


@pytest.mark.parametrize("labels", [y, np.array(["no", "yes"])[y]])
def test_a_test_set_whose_labels_are_coded_otherwise(labels):
    model = trees.DecisionTreeClassifier().fit(X, np.array(["No", "Yes"])[y])
    with pytest.raises(ValueError, match="none of the model's classes, such as 'No'"):
        evaluation.final_test(model, X, labels)


def test_a_test_set_that_was_shuffled_without_its_targets():
    model, targets = trees.DecisionTreeClassifier(), pd.Series(y)
    with pytest.raises(ValueError, match="X_test and y_test are out of step"):
        evaluation.bootstrap_bias_variance(model, NAMED, targets, NAMED[::-1], targets)


def test_an_interval_that_training_lacked_is_an_unseen_level():
    cut = pd.cut(pd.Series([1, 1, 2, 3]), [0, 1, 2, 3])
    seen = cut[:3].cat.remove_unused_categories().to_frame()
    model = trees.DecisionTreeRegressor().fit(seen, [0, 0, 3])
    assert model.predict(cut.to_frame()) == pytest.approx([0, 0, 3, 1])


def test_a_subclass_encodes_later_tables_in_its_own_way():
    class Shifted(trees.DecisionTreeClassifier):
        def prepare(self, X, y):
            return super().prepare(X + 100, y)

        def encode(self, X):
            return super().encode(X + 100)

    shifted, plain = (
        rules.rules_from_tree(kind().fit(X, y), X, y).to_frame()["rows"].tolist()
        for kind in (Shifted, trees.DecisionTreeClassifier)
    )
    assert shifted == plain


def test_methods_for_encoded_rows_refuse_a_raw_table():
    cars = pd.DataFrame({"cylinders": pd.Categorical([4, 6, 8])})
    model = trees.DecisionTreeClassifier().fit(cars, list("abc"))
    rule = rules.rules_from_tree(model)[0]
    assert rule.covers(model.encode(cars)).tolist() == [True, False, False]
    for method in model.tree_.apply, model.tree_.values, rule.covers:
        for raw in cars, np.array([["four"]], dtype=object):
            with pytest.raises(TypeError, match=r"model.encode\(X\)"):
                method(raw)


def test_fractional_categories_are_found_in_single_precision():
    doses = pd.DataFrame({"dose": [0.1, 0.2, 0.3]})
    model = trees.DecisionTreeClassifier().fit(doses.astype("category"), list("abc"))
    assert model.predict(doses.astype(np.float32)).tolist() == list("abc")
