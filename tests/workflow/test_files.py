"""A model in a file, and its predictions in a workbook."""

import json
import sys
from datetime import datetime
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.utils.escape import unescape

from mlsteps import cluster, datasets, ensembles, linear, trees, workflow
from mlsteps.tables import read_table

X, y = datasets.load("penguins")
MODEL = workflow.on_numbers(linear.LogisticRegression()).fit(X, y)


def with_record(path, change):
    with ZipFile(path) as archive:
        record, dump = (
            json.loads(archive.read("model.json")),
            archive.read("model.joblib"),
        )
    change(record)
    with ZipFile(path, "w") as archive:
        archive.writestr("model.json", json.dumps(record))
        archive.writestr("model.joblib", dump)
    return path


@pytest.fixture
def saved(tmp_path):
    return workflow.save_model(MODEL, tmp_path / "results" / "model.zip")


def test_a_loaded_model_predicts_the_same(saved):
    assert (workflow.load_model(saved).predict_proba(X) == MODEL.predict_proba(X)).all()
    forest = ensembles.RandomForestClassifier(3, random_state=0).fit(X, y)
    loaded = workflow.load_model(workflow.save_model(forest, saved, overwrite=True))
    assert (loaded.predict_proba(X) == forest.predict_proba(X)).all()


def test_no_file_is_replaced_unasked(saved):
    before = saved.read_bytes()
    with pytest.raises(FileExistsError):
        workflow.save_model(MODEL, saved)
    with pytest.raises(ValueError, match="not fitted"):
        workflow.save_model(linear.SVC(), saved, overwrite=True)
    assert saved.read_bytes() == before
    second = workflow.save_model(MODEL, workflow.unused_path(saved))
    assert [second.name, workflow.unused_path(saved).name] == [
        "model-2.zip",
        "model-3.zip",
    ]


def test_another_release_is_refused_unless_asked_for(saved):
    with_record(saved, lambda record: record["versions"].update(numpy="1.0.0"))
    assert workflow.load_model(saved).n_features_in_ == 7
    with_record(saved, lambda record: record["versions"].update(mlsteps="0.1.0"))
    with pytest.raises(ValueError, match=r"saved under mlsteps 0\.1\.0 \(here"):
        workflow.load_model(saved)
    assert workflow.load_model(saved, any_version=True).n_features_in_ == 7
    with pytest.raises(ValueError, match="format 2"):
        workflow.load_model(with_record(saved, lambda record: record.update(format=2)))


def test_a_damaged_file_is_named(saved):
    saved.write_bytes(saved.read_bytes()[:-200])
    with pytest.raises(ValueError, match="not written by save_model, or is damaged"):
        workflow.load_model(saved)


def test_a_class_from_a_notebook_is_asked_for(tmp_path, monkeypatch):
    mine = type("Mine", (trees.DecisionTreeClassifier,), {"__module__": "__main__"})
    with monkeypatch.context() as notebook:
        notebook.setattr(sys.modules["__main__"], "Mine", mine, raising=False)
        path = workflow.save_model(mine().fit(X, y), tmp_path / "mine.zip")
    with pytest.raises(ValueError, match=r"Mine.*run that class's definition"):
        workflow.load_model(path)


def test_predictions_find_their_columns_by_name_and_keep_the_others():
    new = X[X.columns[::-1]][::-50].assign(prediction="mine")
    found = workflow.predict_table(MODEL, new)
    assert found["new prediction"].tolist() == MODEL.predict(X[::-50]).tolist()
    assert (
        found["new P(Gentoo)"].tolist() == MODEL.predict_proba(X[::-50])[:, 2].tolist()
    )
    assert found[new.columns].equals(new)
    with pytest.raises(ValueError, match=r"'island'.*Did you mean 'Island'"):
        workflow.predict_table(MODEL, X.rename(columns={"island": "Island"}))


def test_a_new_file_is_read_as_the_training_file_was(tmp_path):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text(
        "guest;day;room;pet;paid\nAda;13/01/2024;12;true;1\nBo;20/01/2024;12b;;1\n"
        "Cy;01/02/2024;12;false;9\nDi;03/02/2024;12b;true;9\n"
    )
    # Alone, the day could be the 2nd of January, and the room a number.
    new.write_text("room;pet;day;guest\n12;;01/02/2024;=Ed\n")
    table = read_table(old, categories=["room"])
    tree = trees.DecisionTreeRegressor().fit(table[["day", "room", "pet"]], table.paid)
    saved = workflow.save_model(tree, tmp_path / "model.zip", like=table)
    found = workflow.predict_file(saved, new)
    assert found[["prediction", "room", "guest"]].iloc[0].tolist() == [9, "12", "=Ed"]
    with ZipFile(saved) as archive:
        assert b"Ada" not in archive.read("model.joblib")


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    texts = ["=1+1", "+1", "-A1", "@SUM(A1)", "007", "#N/A", "1/2", "a\x0bb", "瓜\n果"]
    table = pd.DataFrame({"=name": texts, "n": 2**60 + 1, "x": 0.5, "flag": np.True_})
    table = table.assign(gap=np.nan, day=pd.Timestamp("2024-03-01"))
    path = workflow.write_spreadsheet(table, tmp_path / "out.xlsx")
    sheet = load_workbook(path).active
    assert [unescape(cell.value) for cell in sheet["A"]] == ["=name", *texts]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    expected = [str(2**60 + 1), 0.5, True, None, datetime(2024, 3, 1)]
    assert [cell.value for cell in sheet[2]][1:] == expected
    with pytest.raises(FileExistsError):
        workflow.write_spreadsheet(table, path)


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [("a", "out.csv", "must end in .xlsx"), ("a" * 40_000, "out.xlsx", "in row 2")],
    ids=["csv", "long"],
)
def test_what_a_workbook_would_spoil_is_refused(tmp_path, text, name, message):
    with pytest.raises(ValueError, match=message):
        workflow.write_spreadsheet(pd.DataFrame({"note": [text]}), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_workbook_keeps_the_names_of_rows(tmp_path):
    shares = pd.Series({"mass": 0.7, "island": 0.3}, name="share").rename_axis("column")
    sheet = load_workbook(
        workflow.write_spreadsheet(shares, tmp_path / "a.xlsx")
    ).active
    assert list(sheet.values) == [("column", "share"), ("mass", 0.7), ("island", 0.3)]


@pytest.mark.parametrize("code", ["007", "12345678901234567891", "A1"])
def test_a_column_that_is_only_carried_along_is_never_changed(tmp_path, code):
    table = pd.DataFrame({"id": [1, 2], "x": [0.5, 1.5], "paid": [3.5, 4.5]})
    model = trees.DecisionTreeRegressor().fit(table[["x"]], [10, 20])
    saved = workflow.save_model(model, tmp_path / "model.zip", like=table)
    new = tmp_path / "new.csv"
    new.write_text(f"id,x,paid,seen\n{code},0.5,2.5,01/02/2024\n5,1.5,3,03/04/2024\n")
    assert workflow.predict_file(saved, new).to_dict("list") == {
        "prediction": [10, 20],
        "id": [code, "5"],
        "x": [0.5, 1.5],
        "paid": [2.5, 3],
        "seen": ["01/02/2024", "03/04/2024"],
    }


def test_an_index_that_is_a_column_too_is_written_once(tmp_path):
    table = pd.DataFrame({"id": ["a"], "x": [1]}).set_index("id", drop=False)
    written = workflow.write_spreadsheet(table, tmp_path / "a.xlsx")
    assert read_table(written).to_dict("list") == {"id": ["a"], "x": [1]}


def predicted(tmp_path, old, new, **options):
    """For the file ``new``, by a tree that learns y from x in the file ``old``."""
    (tmp_path / "old.csv").write_text(old)
    (tmp_path / "new.csv").write_text(new)
    table = read_table(tmp_path / "old.csv", **options)
    model = trees.DecisionTreeRegressor().fit(table[["x"]], table.y)
    saved = workflow.save_model(model, tmp_path / "model.zip", like=table)
    return workflow.predict_file(saved, tmp_path / "new.csv")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["+4930123", "+4930124"], None),
        (["12E3", "4711"], None),
        (["1.9", "1.10"], None),
        (["NA", "JB"], None),
        (["-", "JB"], None),
        (["20-11-57", "30-10-45"], None),
        (["2024-03-01T00:30+01:00", "2024-03-02T00:30+01:00"], None),
        (["Ann", "ann"], None),
        (["98", "99"], [98, 99]),
        (["12.50", "3.25"], [12.5, 3.25]),
        (["1e-05", "3.0"], [1e-5, 3]),
        (["true", "false"], [True, False]),
        (["2024-03-01", "2024-03-02"], list(pd.date_range("2024-03-01", periods=2))),
    ],
)
def test_how_the_models_columns_are_read_does_not_touch_the_others(
    tmp_path, cells, expected
):
    new = "other,x\n{},1\n{},99\n".format(*cells)
    options = {"missing": [99, "-"], "merge_labels": True}
    found = predicted(tmp_path, "x,y\n1,5\n2,7\n", new, **options)
    assert found.other.tolist() == (expected or cells)
    assert found.x.isna().tolist() == [False, True]


def test_a_percentage_is_a_share_only_for_a_model_that_learned_from_shares(tmp_path):
    found = predicted(tmp_path, "x,y\n0.4,5\n0.9,7\n", "x\n95%\n")
    assert found.iloc[0].tolist() == [7, 0.95]
    (tmp_path / "model.zip").unlink()
    with pytest.raises(ValueError, match=r"'x' has no percent sign.*'95%'"):
        predicted(tmp_path, "x,y\n40,5\n90,7\n", "x\n95%\n")
    no_rows = read_table(tmp_path / "old.csv").head(0)
    with pytest.raises(ValueError, match="has no percent sign"):
        read_table(tmp_path / "new.csv", like=no_rows)


def test_a_mixtures_components_are_numbered():
    table = pd.DataFrame({"x": [0, 1, 2, 50, 51, 52]}, index=list("abcdef"))
    model = cluster.GaussianMixture(2, random_state=0).fit(table)
    found = workflow.predict_table(model, table)
    assert found["P(1)"].round().tolist() == found.prediction.tolist()
    assert found.prediction["a"] != found.prediction["f"]


AGES = pd.DataFrame({"age": [10, 20, 40], "town": ["a", "a", "b"]})


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        (
            AGES.groupby(pd.cut(AGES.age, [0, 30, 60]), observed=True)[["age"]].mean(),
            [("age", "age"), ("(0, 30]", 15), ("(30, 60]", 40)],
        ),
        (pd.Series([7, 7, 3]).value_counts(), [("index", "count"), (7, 2), (3, 1)]),
        (
            pd.Series([False, False, True]).value_counts(),
            [("index", "count"), (False, 2), (True, 1)],
        ),
        (
            pd.Series([None, None, 1], dtype="Int64").value_counts(dropna=False),
            [("index", "count"), (None, 2), (1, 1)],
        ),
        (
            pd.DataFrame({"id": [np.nan, 1.5], "x": 1}).set_index("id", drop=False),
            [("id", "x"), (None, 1), (1.5, 1)],
        ),
        (
            AGES.groupby("town").agg(["min", "max"]),
            [("town", "age min", "age max"), ("a", 10, 20), ("b", 40, 40)],
        ),
        (
            AGES[:1].set_index(["town", "age"]).assign(age=10),
            [("town", "age"), ("a", 10)],
        ),
    ],
    ids=[
        "intervals",
        "counts",
        "truth values",
        "NA",
        "NaN",
        "two headers",
        "two labels",
    ],
)
def test_a_summary_keeps_the_labels_of_its_rows_and_columns(tmp_path, table, rows):
    path = workflow.write_spreadsheet(table, tmp_path / "a.xlsx")
    assert list(load_workbook(path).active.values) == rows


def test_an_unused_column_has_no_say_in_the_decimal_mark(tmp_path):
    old, new = "x;y\n0,5;5\n2,75;7\n", "x;room\n1,250;2.14\n2,375;3.07\n"
    assert predicted(tmp_path, old, new).x.tolist() == [1.25, 2.375]
    for like in None, read_table(tmp_path / "old.csv"):
        with pytest.raises(ValueError, match=r"could be 1250 or 1\.25"):
            read_table(tmp_path / "new.csv", like=like)


def workbook(path, *rows):
    """A cell is a value, or a value and its format."""
    book = Workbook()
    for i, row in enumerate(rows, 1):
        for j, cell in enumerate(row, 1):
            value, shown = cell if isinstance(cell, tuple) else (cell, "General")
            book.active.cell(i, j, value).number_format = shown
    book.save(path)
    return path


def test_a_workbooks_percentages_are_checked_like_typed_ones(tmp_path):
    cells = [(1.125, "0%"), (-0.07, "0.0%"), (1, "0%"), (1e-7, "0%"), -0.05, 0]
    shown = workbook(tmp_path / "a.xlsx", ["x"], *([cell] for cell in cells))
    expected = pytest.approx([1.125, -0.07, 1, 1e-7, -0.05, 0], rel=1e-15)
    assert read_table(shown).x.tolist() == expected
    plain = workbook(tmp_path / "b.xlsx", ["x"], [(12, '0"%"')], [(95, r"0\%")])
    assert read_table(plain).x.tolist() == [12, 95]
    for new, old in (shown, plain), (plain, shown):
        with pytest.raises(ValueError, match="Write both alike"):
            read_table(new, like=read_table(old))
    (typed := tmp_path / "c.csv").write_text("x\n80%\n129%\n")
    assert read_table(typed, like=read_table(shown)).x.tolist() == [0.8, 1.29]
    assert read_table(shown, like=read_table(typed)).x.tolist() == expected


def test_a_workbooks_text_is_carried_along_as_text(tmp_path):
    predicted(tmp_path, "x,y\n1,5\n2,7\n", "x\n1\n")
    new = workbook(tmp_path / "a.xlsx", ["x", "part"], [1, "1.10"], [2, "2.10"])
    found = workflow.predict_file(tmp_path / "model.zip", new)
    assert found.part.tolist() == ["1.10", "2.10"]


def test_a_region_is_known_by_a_table_that_was_merged(tmp_path):
    (file := tmp_path / "a.csv").write_text("region,y\nEU,10\nNA,50\nAPAC,20\n")
    merged = read_table(file).merge(pd.DataFrame({"y": [10, 20, 50], "z": 1}))
    assert read_table(file, like=merged).region.tolist() == ["EU", "NA", "APAC"]


@pytest.mark.parametrize("new", ['x,w\n"1,250",2.5\n', "x\tw\n1.250\t2,50\n"])
def test_an_unused_column_shows_the_mark_if_the_training_file_did_not(tmp_path, new):
    found = predicted(tmp_path, "x,y\n900,5\n2000,7\n", new)
    assert found[["x", "w"]].iloc[0].tolist() == [1250, 2.5]


def test_an_unused_column_keeps_its_kind_in_spite_of_gaps_and_short_years(tmp_path):
    old = "x,y,day\n1,5,20/01/24\n2,7,21/01/24\n"
    new = "x,y,day\n1,-,02/01/24\n2,5.5,03/01/24\n"
    found = predicted(tmp_path, old, new, missing="-", date_order="dmy")
    assert found.y.fillna(0).tolist() == [0, 5.5]
    assert found.day[0] == pd.Timestamp("2024-01-02")


def test_percentages_above_100_can_be_read_like_themselves(tmp_path):
    cells = ([(share, "0%")] for share in (0.8, 1.2, -999))
    file = workbook(tmp_path / "a.xlsx", ["x"], *cells)
    table = read_table(file, missing=[-999])
    assert table.x.fillna(0).tolist() == [0.8, 1.2, 0]
    bare = pd.DataFrame({"x": [0.8, 1.2]})
    assert read_table(file, like=bare, missing=[-999]).equals(table)
    written = workflow.write_spreadsheet(table.dropna(), tmp_path / "b.xlsx")
    assert read_table(written, like=table).equals(bare)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("2.5% 12% 40% 450%", "2.5 7.5", None),
        ("2.5% 12% 40% 250%", "1.5 2.5", None),
        ("2.5% 12% 40% 105%", "1.5 0.8", None),
        ("0.5% 1.5% 2.5%", "0.75", None),
        ("1.5 2.5 3.5 7.5", "2.5% 85%", None),
        ("0.25 0.5 0.75 3.5 7", "3.5%", None),
        ("0.25 0.5 0.75", "0.25% 0.5%", None),
        ("10% 20% 90%", "1", None),
        ("0.002 0.005 0.5", "0.4%", [0.004]),
        ("1% 2% 5% 50%", "0.5", [0.5]),
        ("10% 20% 30%", "0.45 0", [0.45, 0]),
        ("50% 90% 130%", "1.35 0.8", [1.35, 0.8]),
        ("0.5 0.9 1.3", "50% 120%", [0.5, 1.2]),
        ("0.5 0.9", "2%", [0.02]),
    ],
)
def test_a_percent_sign_may_come_or_go_only_on_the_same_scale(
    tmp_path, old, new, expected
):
    old = "x,y\n" + "".join(f"{x},{y}\n" for y, x in enumerate(old.split()))
    new = "x\n" + new.replace(" ", "\n")
    for read in (
        lambda: predicted(tmp_path, old, new),
        lambda: read_table(tmp_path / "new.csv", like=read_table(tmp_path / "old.csv")),
    ):
        if expected:
            assert read().x.tolist() == pytest.approx(expected)
        else:
            with pytest.raises(ValueError, match="Write both alike"):
                read()


def test_a_rooms_number_does_not_make_a_thousand_into_one(tmp_path):
    with pytest.raises(ValueError, match=r"could be 1\.25 or 1250"):
        predicted(tmp_path, "x,y\n900,5\n2000,7\n", "x;room\n1.250;2.14\n")


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"There is no file at .*none\.zip"):
        workflow.load_model(tmp_path / "none.zip")
