"""Counts made with pandas carry labels, and their positions cannot be trusted."""

from collections import Counter

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from scipy.stats import norm

from mlsteps import bayes, beliefs, datasets, evaluation, plots, rules, trees

X, y = datasets.load("weather_nominal")


def test_the_margins_of_a_crosstab_are_not_data():
    # Quinlan (1986) gives these for the outlook.
    table = pd.crosstab(X["outlook"], y, margins=True)
    assert trees.gain(table) == pytest.approx(0.246, abs=1e-3)
    assert trees.split_information(table) == pytest.approx(1.578, abs=1e-3)
    assert trees.entropy(table.loc["All"]) == pytest.approx(0.940, abs=1e-3)


def test_margins_under_another_name_or_over_two_columns():
    rows = [X["outlook"], X["windy"]]
    table = pd.crosstab(rows, y, margins=True, margins_name="Total")
    assert trees.gain(table) == pytest.approx(
        trees.gain(pd.crosstab(rows, y).to_numpy())
    )


def test_margins_under_any_name_where_both_axes_have_the_same_labels():
    table = pd.crosstab(X["windy"], y, margins=True, margins_name="Gesamt")
    assert list(table.index) == list(table.columns)
    assert trees.gain(table) == pytest.approx(0.048, abs=1e-3)  # Quinlan's, for windy


def test_labels_that_are_not_margins():
    assert trees.gini(pd.Series({"Some": 3, "All": 3})) == 0.5
    ages = pd.crosstab(
        pd.Series(["Adults"] * 4 + ["All"] * 4), pd.Series(list("yyynnnny"))
    )
    assert trees.gain(ages, "gini") == 1 / 2 - 3 / 8
    gaps = pd.Series([1, 1, 2, None], dtype="Int64").value_counts(dropna=False)
    assert trees.entropy(gaps) == 1.5


def test_a_counter_is_refused_in_words():
    with pytest.raises(ValueError, match="one count for each class"):
        trees.entropy(Counter(y))


def test_counts_of_positives_and_negatives_must_line_up():
    p, n = (X["humidity"][y == label].value_counts() for label in ("yes", "no"))
    for measure in rules.laplace, lambda p, n: rules.foil_gain(p, n, 9, 5):
        with pytest.raises(ValueError, match="labeled differently"):
            measure(p, n)
    p, n = p.align(n, fill_value=0)
    scores = dict(zip(p.index, rules.laplace(p, n), strict=True))
    assert scores == pytest.approx({"high": 4 / 9, "normal": 7 / 9})


def test_distributions_in_a_series_keep_their_classes():
    laws = pd.Series({1: norm(0, 1), 0: norm(2, 3)})
    # Class 1 is too rare to be the likelier anywhere, so all of it is missed.
    assert bayes.bayes_error(laws, {0: 0.9, 1: 0.1}) == pytest.approx(0.1)


def test_a_transposed_confusion_matrix_is_drawn_by_its_names():
    matrix = evaluation.confusion_matrix(list("aaab"), list("abbb"))
    ax = plots.draw_confusion(matrix.T, ax=plt.subplots()[1])
    plt.close()
    assert [text.get_text() for text in ax.texts] == ["1", "2", "0", "1"]


def test_numbered_probabilities_cannot_stand_for_other_labels():
    predictions, chances = [[-1, 1], [-1, 1]], [[0.9, 0.1], [0.2, 0.8]]
    with pytest.raises(ValueError, match="numbered from 0"):
        evaluation.decompose_error(predictions, chances, loss="zero_one")
    named = pd.DataFrame(chances, columns=[-1, 1])
    parts = evaluation.decompose_error(predictions, named, loss="zero_one")
    assert (parts.bias, parts.noise) == pytest.approx((0, 0.15))


def test_the_value_counts_of_zeros_and_ones_are_read_by_label():
    shares = pd.Series([1, 1, 1, 0]).value_counts(normalize=True)
    network = beliefs.BeliefNetwork([beliefs.Node("r", shares, states=[0, 1])])
    assert network.query("r").to_dict() == pytest.approx({0: 0.25, 1: 0.75})
