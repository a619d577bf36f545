import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from tests.beliefs.networks import asia, random_network

from mlsteps import datasets, plots
from mlsteps.beliefs import BeliefNetwork, Node


def boxes(ax):
    return [p.get_bbox() for p in ax.patches if isinstance(p, FancyBboxPatch)]


@pytest.mark.parametrize("seed", range(5))
def test_arrows_join_parent_to_child_and_nothing_overlaps(seed):
    network = random_network(np.random.default_rng(seed), 12)
    ax = plots.draw_network(network, {})
    box = dict(zip(network.nodes, boxes(ax), strict=True))
    assert not any(a.overlaps(b) for a, b in itertools.combinations(box.values(), 2))
    joined = set()
    for arrow in (p for p in ax.patches if isinstance(p, FancyArrowPatch)):
        path = arrow._path_original
        ends = path.vertices[[0, -1]]
        joined |= {
            tuple(v for e in ends for v, b in box.items() if b.padded(0.1).contains(*e))
        }
        inner = [b.padded(-0.1) for b in box.values()]
        assert not any(path.intersects_bbox(b, filled=False) for b in inner)
    assert joined == {(p, v) for v, node in network.nodes.items() for p in node.parents}


def test_evidence_moves_the_beliefs_but_not_the_boxes():
    network = datasets.load_network("burglary")
    before = plots.draw_network(network, {})
    after = plots.draw_network(network, {"john_calls": "yes", "mary_calls": "yes"})
    assert [t.get_text() for t in after.texts[:3]] == ["burglary", "yes", "0.284"]
    bold = [t.get_text() for t in after.texts if t.get_weight() == "bold"]
    assert bold == ["john_calls", "mary_calls"]
    assert [b.bounds for b in boxes(before)] == [b.bounds for b in boxes(after)]


def test_a_dict_needs_no_entry_for_a_root_and_names_stay_text():
    ax = plt.subplots()[1]
    assert plots.draw_network({"b": r"$\nope$"}, ax=ax) is ax
    ax.figure.canvas.draw()
    assert len(boxes(ax)) == 2


def test_many_states_are_folded():
    network = BeliefNetwork([Node("die", [0.05] * 20, states=range(20))])
    texts = plots.draw_network(network, {}).texts
    assert [t.get_text() for t in texts[-2:]] == ["9 more", "0.450"]


def test_refusals():
    with pytest.raises(ValueError, match="Did you mean 'smoke'"):
        plots.draw_network(asia(), highlight=["smok"])
    with pytest.raises(ValueError, match="at most 100 nodes"):
        plots.draw_network({f"x{i}": [] for i in range(101)})
    with pytest.raises(ValueError, match="cycle"):
        plots.draw_network({"a": "b", "b": "a"})
    with pytest.raises(TypeError, match="no probabilities"):
        plots.draw_network({"a": "b"}, {})


def test_beliefs_that_round_on_a_tie_still_add_up():
    ax = plots.draw_network(datasets.load_network("heart_disease"), {})
    texts = [text.get_text() for text in ax.texts]
    start = texts.index("high")
    assert texts[start : start + 4] == ["high", "0.518", "low", "0.482"]


def test_an_observed_state_is_never_folded_away():
    network = BeliefNetwork([Node("die", [0.05] * 20, states=range(20))])
    texts = [t.get_text() for t in plots.draw_network(network, {"die": 17}).texts]
    assert texts[-4:] == ["17", "1.000", "9 more", "0.000"]
