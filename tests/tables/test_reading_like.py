"""A file of new rows is read as the training file was, however few rows it has."""

import pickle

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.preprocessing import OneHotEncoder

HEADER = "code,region,day,answer,salary,share,fee,size,ripe"
ROWS = [
    '01,EU,31/01/2024,true,"1,200.50",12%,$5,-999,True',
    '12,NA,01/02/2024,maybe,"40,500",5%,$7,07,False',
    "A7,APAC,03/02/2024,4,7,100%,$9,3,True",
]


@pytest.fixture
def training(read):
    text = "\n".join([HEADER, *ROWS]).replace(",07,", ",7,")
    return read(text, missing=[-999])


@pytest.mark.parametrize("i", range(3))
def test_each_row_alone_is_read_as_it_was_among_the_others(read, training, i):
    like = pickle.loads(pickle.dumps(training.head(0)))
    alone = read(f"{HEADER}\n{ROWS[i]}", like=like)
    assert_frame_equal(alone, training[i : i + 1].set_axis([0]), check_dtype=False)


def test_shared_columns_come_first_and_others_may_come_or_go(read, training):
    new = read("note,Day,code\nhello,,12", like=training.drop(columns="ripe"))
    assert new.to_dict("list") == {"code": ["12"], "day": [pd.NaT], "note": ["hello"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size\nlarge", "holds numbers, but row 2 holds 'large'"),
        ("day\n01/31/2024", "order 'dmy', but row 2"),
        ("day\n45000", "row 2 holds '45000'"),
        ("ripe\nperhaps", "truth values, but row 2"),
        ("code\n1", "'1' in row 2, where the earlier table has '01'"),
        ("answer\nMaybe", "'maybe' and, in row 2, 'Maybe'"),
        ("fee\n€5", r"'fee' is in '\$'"),
        ("share\n12", "'share' is in '%'"),
        ("salary;code\n1.200;12", "decimal="),
    ],
)
def test_a_column_that_cannot_be_read_alike_is_refused(read, training, text, message):
    with pytest.raises(ValueError, match=message):
        read(text, like=training)


def test_arguments_carry_over_and_can_be_overruled(read):
    options = {"merge_labels": True, "date_order": "mdy", "decimal": ","}
    old = read("a;b;c\nno;01/02/2024;1,234\nno;01/03/2024;2\nNo;?;3", **options)
    new = "a;b;c\nNO;03/04/2024;5.000"
    assert read(new, like=old).iloc[0].tolist() == [
        "no",
        pd.Timestamp(2024, 3, 4),
        5000,
    ]
    assert read(new, like=old, date_order="dmy")["b"][0] == pd.Timestamp(2024, 4, 3)


def test_any_table_can_be_the_pattern(read):
    like = pd.DataFrame({"a": ["x"], "b": pd.Categorical([7]), "c": [None]})
    assert read("a,b,c\n1,07,2", like=like).iloc[0].tolist() == ["1", 7, 2]
    with pytest.raises(TypeError, match="like must be a DataFrame"):
        read("a\n1", like="training.csv")


@pytest.mark.parametrize("name", ["answer", "ripe"])
def test_a_blank_column_still_suits_an_encoder_of_categories(read, name):
    training = read("id,answer,ripe\n1,maybe,true\n2,,\n3,never,false")
    blank = read("id,answer,ripe\n4,,", like=training)
    encoder = OneHotEncoder(sparse_output=False).fit(training[[name]])
    assert encoder.transform(blank[[name]]).tolist() == [[0, 0, 1]]


def test_columns_that_were_named_as_categories_are_checked_too(read):
    training = read("zip,sex\n02134,Male\n10001,Female", categories=["zip", "sex"])
    with pytest.raises(ValueError, match="Put the zeros back"):
        read("zip,sex\n2134,Male", like=training)
    new = "zip,sex\n02134,male"
    for merge in False, True:  # Such a column is never merged.
        with pytest.raises(ValueError, match="earlier table has 'Male'"):
            read(new, like=training, merge_labels=merge)
    pair = read("zip,sex\n02134,Aa\n10001,AA", like=training)
    assert pair["sex"].tolist() == ["Aa", "AA"]
    assert read(new, like=training, categories=["sex"])["sex"].tolist() == ["male"]
