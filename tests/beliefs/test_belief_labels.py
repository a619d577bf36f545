"""Tables that were counted with pandas, whose order is not that of the states."""

import copy
import pickle
from dataclasses import replace

import pandas as pd
import pytest

from mlsteps.beliefs import BeliefNetwork, Factor, Node
from mlsteps.datasets import load_network

DAYS = pd.DataFrame({"rain": ["yes"] * 2 + ["no"] * 8, "wet": ["yes"] * 3 + ["no"] * 7})
RAIN = DAYS["rain"].value_counts(normalize=True)
WET = pd.crosstab(DAYS["rain"], DAYS["wet"], normalize="index")


@pytest.mark.parametrize(
    "wet", [WET, WET.T, dict(WET.iterrows()), lambda rain: WET.loc[rain]]
)
def test_a_node_reads_labels(wet):
    network = BeliefNetwork([Node("rain", RAIN), Node("wet", wet, parents=["rain"])])
    assert network.query("rain")["yes"] == pytest.approx(2 / 10)
    assert network.query("wet", {"rain": "no"})["yes"] == pytest.approx(1 / 8)
    assert network.query("rain", {"wet": "yes"})["yes"] == pytest.approx(2 / 3)


def test_a_factor_reads_labels():
    states = {"rain": ["yes", "no"], "wet": ["yes", "no"]}
    counts = Factor(states, pd.crosstab(DAYS["rain"], DAYS["wet"])).values
    assert counts.round(9).tolist() == [[2, 0], [1, 7]]


@pytest.mark.parametrize("states", [["yes", "no"], [True, False], [0, 1]])
def test_a_series_without_labels_goes_by_position(states):
    network = BeliefNetwork([Node("rain", pd.Series([0.2, 0.8]), states=states)])
    assert network.query("rain").tolist() == pytest.approx([0.2, 0.8])


def test_numbers_are_labels_unless_they_could_be_row_numbers():
    shares = pd.Series([1, 1, 1, 0], name="x").value_counts(normalize=True)
    assert BeliefNetwork([Node("x", shares, states=[0, 1])]).query("x")[
        1
    ] == pytest.approx(0.75)
    for labels, states in ([0, 1], [1, 0]), ([1, 0], [0, 1]):
        with pytest.raises(ValueError, match="may be row numbers, or states of 'x'"):
            BeliefNetwork([Node("x", pd.Series([0.2, 0.8], labels), states=states)])


def test_parents_are_found_by_name_though_the_columns_have_none():
    rows = pd.MultiIndex.from_product([["yes", "no"]] * 2, names=["c", "a"])
    table = pd.DataFrame(
        {"yes": [0.9, 0.8, 0.3, 0.1], "no": [0.1, 0.2, 0.7, 0.9]}, rows
    )
    network = BeliefNetwork(
        [Node("a", 0.5), Node("c", 0.5), Node("b", table, parents=["a", "c"])]
    )
    assert network.query("b", {"a": "no", "c": "yes"})["yes"] == pytest.approx(0.8)


def test_a_networks_own_tables_can_be_shuffled_and_given_back():
    network = load_network("burglary")
    table = network.table("alarm").swaplevel().iloc[[2, 0, 3, 1], ::-1]
    nodes = {**network.nodes, "alarm": replace(network.nodes["alarm"], table=table)}
    assert BeliefNetwork(nodes.values()).table("alarm").equals(network.table("alarm"))
    factor = network.factor("alarm")
    again = Factor(factor.states, factor.to_series().sort_values())
    assert again.values == pytest.approx(factor.values)


def test_a_gap_in_the_evidence_observes_nothing():
    network, causes = load_network("burglary"), ("burglary", "earthquake")
    assert network.d_separated(*causes, {"alarm": None})
    assert not network.d_separated(*causes, {"alarm": network.nodes["alarm"].states[0]})


def test_a_row_with_a_gap_finds_states_that_were_read_as_text():
    network = BeliefNetwork([Node(name, 0.3, states=["0", "1"]) for name in "ab"])
    row = pd.Series({"a": 1, "b": float("nan")})
    assert network.probability(row) == pytest.approx(0.7)


@pytest.mark.parametrize(
    ("labels", "cause"), [([False, True], "no state False"), (["no"] * 2, "once")]
)
def test_labels_that_are_not_the_states_are_refused(labels, cause):
    with pytest.raises(ValueError, match=cause):
        BeliefNetwork([Node("rain", pd.Series([0.8, 0.2], labels))])


@pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda n: pickle.loads(pickle.dumps(n))]
)
def test_a_copy_cannot_be_edited_either(copied):
    network = copied(BeliefNetwork([Node("rain", 0.2)]))
    with pytest.raises(ValueError, match="read-only"):
        network.nodes["rain"].table[:] = [0.9, 0.1]


@pytest.mark.parametrize(
    "wet",
    [
        lambda rain, lawn_sprinkler: 0.9 if rain == "yes" else 0.1,
        lambda lawn_sprinkler, rain: 0.9 if rain == "yes" else 0.1,
        lambda lawn_sprinkler, rain, p=0.9: p if rain == "yes" else 0.1,
        lambda first, second: 0.9 if first == "yes" else 0.1,
        lambda *states: 0.9 if states[0] == "yes" else 0.1,
    ],
)
def test_a_function_gets_the_parent_that_its_parameter_names(wet):
    causes = [Node("Rain", 0.2), Node("lawn sprinkler", 0.5)]
    network = BeliefNetwork(
        [*causes, Node("wet", wet, parents=[c.name for c in causes])]
    )
    assert network.nodes["wet"].table[..., 0].tolist() == [[0.9, 0.9], [0.1, 0.1]]


def test_a_roots_table_and_a_row_of_evidence_are_taken_back():
    network = load_network("burglary")
    table = network.table("burglary")
    root = Node("burglary", table.iloc[:, ::-1], states=list(table))
    assert BeliefNetwork([root]).table("burglary").equals(table)
    names = pd.Index(["alarm"]).to_series()
    for given in (pd.Series({"alarm": "yes"}), pd.Series(["alarm"]), names):
        assert not network.d_separated("burglary", "earthquake", given)
