"""A belief network, and the questions that it answers."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from types import MappingProxyType

import numpy as np
import pandas as pd

from mlsteps.arrays import Seed
from mlsteps.beliefs._factor import Factor, index_of
from mlsteps.beliefs._graph import d_connected, parents_first
from mlsteps.beliefs._inference import (
    EliminationStep,
    enumeration,
    likelihood_weighting,
    variable_elimination,
    weighted_samples,
)
from mlsteps.beliefs._names import (
    Evidence,
    as_names,
    described,
    listed,
    position_of,
    require_known,
)
from mlsteps.beliefs._node import Family, Node
from mlsteps.constraints import Choice, Integer, constrained


class BeliefNetwork:
    """A joint distribution: the product of P(node | its parents) over the nodes.

    The nodes may come in any order. A network never changes once it is made.
    Evidence is a dict from names to states, in which None means "not observed".

    >>> network = BeliefNetwork([
    ...     Node("rain", 0.2),
    ...     Node("wet", {"yes": 0.9, "no": 0.1}, parents=["rain"]),
    ... ])
    >>> network.query("rain", {"wet": "yes"}).round(3).to_dict()
    {'yes': 0.692, 'no': 0.308}
    >>> round(network.probability({"wet": "yes"}), 3)
    0.26
    """

    def __init__(self, nodes: Iterable[Node]) -> None:
        given = _by_name(nodes)
        self._parents = {name: node.parents for name, node in given.items()}
        order = parents_first(self._parents)
        states = {name: tuple(node.states) for name, node in given.items()}
        self._nodes: dict[str, Node] = {}
        for name, node in given.items():
            family = Family(name, states[name], {p: states[p] for p in node.parents})
            self._nodes[name] = replace(node, table=family.tabulate(node.table))
        self._tables = {name: self.factor(name) for name in order}
        self._freeze()
        # Making an index takes longer than answering a small query.
        self._indexes = {name: index_of({name: states[name]}) for name in given}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._freeze()  # NumPy makes the copy of an array writable.

    def _freeze(self) -> None:
        """The nodes are public, and the steps of an elimination show the factors."""
        for name, node in self._nodes.items():
            for array in node.table, self._tables[name].log_values:
                array.flags.writeable = False

    @property
    def nodes(self) -> Mapping[str, Node]:
        """Each node by name, in the order given, with its ``table`` as an array."""
        return MappingProxyType(self._nodes)

    @property
    def n_parameters(self) -> int:
        """How many numbers the tables hold, less one for each row's fixed total."""
        return sum(node.table[..., 1:].size for node in self._nodes.values())

    def table(self, name: str) -> pd.DataFrame:
        """P(name | parents), with a row for each combination of the parents' states."""
        node = self._node(name)
        rows = index_of({p: tuple(self._nodes[p].states) for p in node.parents})
        numbers = node.table.reshape(len(rows), -1)
        return pd.DataFrame(numbers, rows, self._indexes[name].copy(), copy=True)

    def factor(self, name: str) -> Factor:
        """P(name | parents), as a factor over the parents and then ``name``."""
        node = self._node(name)
        family = (*node.parents, name)
        return Factor({v: self._nodes[v].states for v in family}, node.table)

    @constrained(
        method=Choice("elimination", "enumeration", "likelihood_weighting"),
        n_samples=Integer(at_least=1),
    )
    def query(
        self,
        name: str,
        evidence: Evidence | None = None,
        *,
        method: str = "elimination",
        n_samples: int = 10_000,
        random_state: Seed = None,
    ) -> "pd.Series[float]":
        """P(name | evidence), indexed by state.

        ``method`` is ``"elimination"``, ``"enumeration"`` or
        ``"likelihood_weighting"``, which alone uses ``n_samples`` and
        ``random_state``. Elimination refuses at once if its factors would hold more
        than 50 million numbers (400 MB) between them.
        """
        query, seen = [self._node(name).name], self._observed(evidence)
        if method == "elimination":
            joint = _last_product(variable_elimination(self._tables, query, seen))
        elif method == "enumeration":
            joint = enumeration(self._tables, query, seen)
        else:
            joint = likelihood_weighting(
                self._tables, query, seen, n_samples, random_state
            )
        shares = _posterior(joint, seen).values
        return pd.Series(shares, self._indexes[name].copy(), name="probability")

    def probability(self, evidence: Evidence) -> float:
        """P(evidence). With hundreds of observations, use ``log_probability``."""
        return math.exp(self.log_probability(evidence))

    def log_probability(self, evidence: Evidence) -> float:
        """ln P(evidence), which is minus infinity if the evidence is impossible."""
        steps = variable_elimination(self._tables, [], self._observed(evidence))
        return float(_last_product(steps).log_values)

    def elimination_steps(
        self,
        name: str,
        evidence: Evidence | None = None,
        *,
        order: Iterable[str] | None = None,
    ) -> Iterator[EliminationStep]:
        """Replay ``query``, one variable at a time.

        Only ``name``, the evidence and their ancestors take part, and ``order`` may
        list others too. By default the next variable is the one that brings the
        fewest new pairs of variables together in a factor (min-fill).
        """
        query, seen = [self._node(name).name], self._observed(evidence)
        given = None if order is None else as_names(order)
        for each in given or ():
            require_known(each, self._nodes, ", which order names")
        steps = variable_elimination(self._tables, query, seen, given)
        first = next(steps)  # A bad order is refused here, and not in the user's loop.
        return (
            step
            if step.variable
            else replace(step, result=_posterior(step.product, seen))
            for step in chain([first], steps)
        )

    def d_separated(
        self,
        first: str | Iterable[str],
        second: str | Iterable[str],
        given: str | Iterable[str] = (),
    ) -> bool:
        """Whether the arrows alone make ``first`` and ``second`` independent.

        Each argument is a name or several names. ``given`` may also be evidence.
        """
        if isinstance(given, pd.Series) and self._nodes.keys() & {*given.index}:
            # It is a row of a table, unless it only lists names, as columns would.
            given = list(given) if [*given] == [*given.index] else dict(given)
        if isinstance(given, Mapping):
            given = list(self._observed(given))
        one, other, seen = (
            {self._node(name).name for name in as_names(names)}
            for names in (first, second, given)
        )
        if both := (one | other) & seen:
            raise ValueError(f"{listed(sorted(both))} is both asked about and given.")
        return d_connected(self._parents, one, seen).isdisjoint(other)

    @constrained(n_samples=Integer(at_least=1))
    def sample(self, n_samples: int, *, random_state: Seed = None) -> pd.DataFrame:
        """Independent examples, with a categorical column for each node."""
        drawn, _ = weighted_samples(self._tables, {}, n_samples, random_state)
        return pd.DataFrame(
            {
                name: pd.Categorical.from_codes(drawn[name], pd.Index(node.states))
                for name, node in self._nodes.items()
            }
        )

    def __repr__(self) -> str:
        return f"<BeliefNetwork of {listed(self._nodes)}>"

    def _node(self, name: str) -> Node:
        require_known(name, self._nodes)
        return self._nodes[name]

    def _observed(self, evidence: Evidence | None) -> Evidence:
        """The evidence without its gaps, and with each state as its node spells it."""
        if not isinstance(evidence, Mapping | pd.Series | None):
            raise TypeError(f"evidence must map names to states; got {evidence!r}.")
        observed = {}
        for name, state in () if evidence is None else evidence.items():
            states = tuple(self._node(name).states)
            if not (np.ndim(state) == 0 and pd.isna(state)):
                observed[name] = states[position_of(state, name, states)]
        return observed


def _last_product(steps: Iterable[EliminationStep]) -> Factor:
    return deque(steps, maxlen=1)[0].product


def _posterior(joint: Factor, evidence: Evidence) -> Factor:
    if joint.log_values.max() == -np.inf:
        raise ValueError(
            f"The evidence {described(evidence)} is impossible: the network gives it "
            "probability 0."
        )
    return joint.normalize()


def _by_name(nodes: Iterable[Node]) -> dict[str, Node]:
    found: dict[str, Node] = {}
    for node in nodes:
        if not isinstance(node, Node):
            raise TypeError(f"A network is made from a list of Node; got {node!r}.")
        if node.name in found:
            raise ValueError(f"Two nodes are named {node.name!r}.")
        found[node.name] = node
    if not found:
        raise ValueError("A network needs at least one node.")
    return found
