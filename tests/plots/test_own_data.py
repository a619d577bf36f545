"""The drawings on the names, dates and classes of a student's own table."""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.dates import date2num
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from mlsteps import evaluation, plots
from mlsteps.trees import DecisionTreeClassifier, DecisionTreeRegressor

QUESTIONS = [f"How satisfied are you with the {x}?" for x in ("price", "food", "staff")]
ANSWERS = [
    f"{how} {not_}satisfied" for how in ("Very", "Somewhat") for not_ in ("", "dis")
]


@pytest.fixture(autouse=True)
def book_style():
    with plt.rc_context():
        plots.use_style()
        yield
    plt.close("all")


@pytest.fixture
def customers():
    rng = np.random.default_rng(0)
    days = pd.to_timedelta(rng.integers(0, 700, 240), "D")
    X = pd.DataFrame({"signup": pd.Timestamp("2023-01-01") + days})
    X["age"] = rng.integers(18, 80, 240)
    return X, X.signup > "2024-01-01"


def overlapping(texts):
    texts[0].figure.canvas.draw()
    boxes = [text.get_window_extent() for text in texts]
    return any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_an_axis_names_the_month_in_which_its_dates_begin():
    X = pd.DataFrame({"day": pd.date_range("2020-12-10", "2020-12-31"), "x": 1.0})
    ax = plots.scatter_classes(X, ["a"] * len(X))
    ax.figure.canvas.draw()
    assert ax.get_xticklabels()[-1].get_text() == "Jan"
    assert ax.xaxis.get_offset_text().get_text() == "2020-Dec"


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_a_date_added_to_a_plot_lands_on_that_date(customers, zone):
    X, y = customers
    X["signup"] = X.signup.dt.tz_localize(zone)
    ax = plots.scatter_classes(X, y)
    drawn = ax.collections[1].get_offsets()[:, 0]
    assert drawn.tolist() == pytest.approx(date2num(X.signup[y]), abs=1e-9)
    ax.set_xlim(
        pd.Timestamp("2023-06-01", tz=zone), pd.Timestamp("2024-06-01", tz=zone)
    )
    ax.figure.canvas.draw()
    ticks = {
        label.get_text(): label.get_position()[0] for label in ax.get_xticklabels()
    }
    assert ticks["2024"] == date2num(pd.Timestamp("2024-01-01", tz=zone))


@pytest.mark.parametrize(
    "spell",
    [
        lambda dates: dates.dt.strftime("%d/%m/%Y"),
        lambda dates: dates.dt.date,
        lambda dates: dates.dt.to_period("D"),
    ],
)
def test_dependence_on_dates_of_any_spelling_runs_in_time(customers, spell):
    X, y = customers
    X["signup"] = spell(X.signup)
    table = evaluation.partial_dependence(
        DecisionTreeClassifier().fit(X, y), X, "signup"
    )
    assert len(table) == 20
    assert table.index.is_monotonic_increasing
    assert table[True].tolist() == (table.index > "2024-01-01").tolist()


def test_dependence_on_a_time_of_day_is_spaced_by_the_clock():
    X = pd.DataFrame({"start": ["06:00", "18:00", "09:00"] * 2})
    model = DecisionTreeRegressor().fit(X, [1, 3, 2] * 2)
    ax = plots.draw_dependence(evaluation.partial_dependence(model, X, "start"))
    assert ax.lines[0].get_xydata().tolist() == [[6 / 24, 1], [9 / 24, 2], [18 / 24, 3]]


def test_points_and_labels_out_of_step_are_refused(customers):
    X, y = customers
    with pytest.raises(ValueError, match="out of step"):
        plots.scatter_classes(X.sort_values("age"), y)


def test_each_point_may_have_a_size_of_its_own(customers):
    X, y = customers
    ax = plots.scatter_classes(X, y, s=X.age)
    assert ax.collections[0].get_sizes().tolist() == X.age[~y].tolist()


def test_a_regressor_has_no_regions(customers):
    X, _ = customers
    model = DecisionTreeRegressor(max_depth=1).fit(X, X.age // 16)
    with pytest.raises(ValueError, match="predicts numbers"):
        plots.decision_regions(model, X, X.age // 16)


def test_ten_classes_have_ten_shades_and_their_names_in_their_regions():
    y = np.arange(10).repeat(5)
    X = np.column_stack([y % 5, y // 5]) + np.random.default_rng(0).normal(
        0, 0.1, (50, 2)
    )
    model = LinearDiscriminantAnalysis().fit(X, y)
    ax = plots.decision_regions(model, X, y)
    assert len(np.unique(ax.images[0].get_array().data.reshape(-1, 4), axis=0)) == 10
    places = [text.get_position() for text in ax.texts]
    assert [int(text.get_text()) for text in ax.texts] == list(range(10))
    assert model.predict(places).tolist() == list(range(10))


def test_names_that_begin_alike_can_be_told_apart():
    X = pd.DataFrame(np.indices((2, 2, 2)).reshape(3, -1).T, columns=QUESTIONS)
    table = pd.DataFrame(0.1, QUESTIONS, ["mean", "low", "high"])
    drawings = [
        plots.draw_tree(DecisionTreeClassifier().fit(X, X.all(axis=1))).texts,
        plots.draw_importances(table).get_yticklabels(),
        plots.draw_network({QUESTIONS[0]: QUESTIONS[1:]}).texts,
    ]
    for texts in drawings:
        endings = {text.get_text().split()[-1] for text in texts}
        assert {"price?", "food?", "staff?"} <= endings


def test_names_that_differ_in_two_places_stay_distinct():
    names = [
        f"{q} (wave {wave})"
        for q in QUESTIONS
        for wave in ("one, in spring", "one, in fall")
    ]
    table = pd.DataFrame(0.1, names, ["mean", "low", "high"])
    labels = plots.draw_importances(table).get_yticklabels()
    assert len({label.get_text() for label in labels}) == 6


@pytest.mark.parametrize("names", [ANSWERS[:2], ANSWERS, [*ANSWERS, "Neutral"]])
def test_long_class_names_do_not_print_over_each_other(names):
    labels = plots.draw_confusion(
        evaluation.confusion_matrix(names, names)
    ).get_xticklabels()
    assert all(label.get_rotation() == 45 for label in labels) or not overlapping(
        labels
    )


@pytest.mark.parametrize("inches", [None, 3])
def test_large_counts_stay_in_their_cells(inches):
    ax = plt.subplots(figsize=(inches, inches))[1] if inches else None
    ax = plots.draw_confusion(pd.DataFrame(np.full((10, 10), 1031)), ax=ax)
    assert not overlapping(list(ax.texts))


def test_a_crosstab_with_predictions_in_its_rows_is_turned():
    table = pd.crosstab(
        pd.Series(list("abb"), name="Predicted"), pd.Series(list("aab"), name="Actual")
    )
    assert [t.get_text() for t in plots.draw_confusion(table).texts] == list("1101")


def test_drawings_in_one_cell_do_not_overwrite_each_other(customers):
    X, y = customers
    model = DecisionTreeClassifier().fit(X, y)
    matrix = evaluation.confusion_matrix(y, y)
    drawn = [
        plots.draw_tree(model),
        plots.decision_regions(model, X),
        plots.draw_confusion(matrix),
        plots.draw_confusion(matrix),
        plots.scatter_classes(X, y),
    ]
    assert len({ax.figure for ax in drawn}) == 5
    assert plots.decision_regions(model, X) is drawn[-1]


def test_a_network_of_numbers_is_told_to_use_text():
    with pytest.raises(TypeError, match="name must be text"):
        plots.draw_network({1: [0], 2: [1]})


def test_a_target_is_not_taken_for_a_prediction_by_its_first_letters():
    truth = pd.Series(list("aab"), name="prediabetes")
    ax = plots.draw_confusion(pd.crosstab(truth, np.array(list("abb"))))
    assert [text.get_text() for text in ax.texts] == list("1101")


def test_a_rare_class_does_not_hide_a_common_one_at_the_same_point():
    ax = plots.scatter_classes([[3, 3]] * 10, ["no"] * 9 + ["yes"], legend=False, s=400)
    ax.set_axis_off()
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[..., :3]
    common, rare = (
        (pixels == [*bytes.fromhex(color[1:])]).all(axis=-1).sum()
        for color in plots.COLORS[:2]
    )
    assert common > 2 * rare > 0
    assert ax.get_legend_handles_labels()[1] == ["no", "yes"]
    renamed = ax.legend(["stayed", "left"]).legend_handles
    assert [to_hex(mark.get_facecolor()[0]) for mark in renamed] == [*plots.COLORS[:2]]


@pytest.mark.parametrize("name", ["All", "Total"])
def test_a_crosstabs_totals_are_no_class(name):
    truth, predicted = pd.Series([*"aab"]), pd.Series([*"abb"])
    table = pd.crosstab(truth, predicted, margins=True, margins_name=name)
    assert [t.get_text() for t in plots.draw_confusion(table).texts] == [*"1101"]


def test_a_last_class_whose_counts_are_sums_by_chance_is_drawn():
    table = pd.DataFrame([[1, 0, 1], [0, 1, 1], [1, 1, 2]], [*"abc"], [*"abc"])
    assert [t.get_text() for t in plots.draw_confusion(table).texts] == [*"101011112"]


def test_a_class_may_begin_with_an_underscore():
    table = pd.DataFrame(np.eye(3), columns=["_other", "cat", "dog"])
    legend = plots.draw_dependence(table).get_legend()
    assert [t.get_text().strip() for t in legend.get_texts()] == list(table)


def test_a_long_question_stays_inside_the_figure():
    question = "How satisfied were you, all things considered, with " * 2
    ax = plots.scatter_classes(pd.DataFrame({"x": [0, 1], question: [0, 1]}), [0, 1])
    ax.figure.canvas.draw()
    assert ax.yaxis.label.get_window_extent().height < ax.figure.bbox.height


def test_regions_need_a_model_of_two_columns():
    model = DecisionTreeClassifier().fit(np.eye(3), [0, 1, 1])
    with pytest.raises(ValueError, match="fitted to 3 columns"):
        plots.decision_regions(model, np.eye(3)[:, :2], [0, 1, 1])
