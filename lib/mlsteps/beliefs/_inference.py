"""P(query, evidence), three ways: enumeration, variable elimination and sampling.

Each takes the network's ``tables``, parents first, each with its own variable on the
last axis. ``query`` lists one variable, or none to ask for P(evidence).
"""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from mlsteps.arrays import Floats, Integers, Seed
from mlsteps.beliefs._factor import Factor, product
from mlsteps.beliefs._names import Evidence, described
from mlsteps.beliefs._ordering import elimination_order

Tables: TypeAlias = Mapping[str, Factor]

#: The most combinations of states that enumeration will add up.
MAX_WORLDS = 2**22
#: An estimate that rests on fewer equally weighted samples than this gets a warning.
FEW_SAMPLES = 10


def enumeration(tables: Tables, query: Sequence[str], evidence: Evidence) -> Factor:
    """Build the whole joint distribution, and only then add."""
    factors, hidden = _restrict(tables, query, evidence)
    sizes = {v: len(states) for f in factors for v, states in f.states.items()}
    if math.prod(sizes.values()) > MAX_WORLDS:
        raise ValueError(
            f"Enumerating {len(sizes)} unobserved variables would pass the limit of "
            f"{MAX_WORLDS:,} combinations. Use method='elimination', or sample with "
            "method='likelihood_weighting'."
        )
    joint = product(factors)
    for name in hidden:
        joint = joint.sum_out(name)
    return joint


@dataclass(frozen=True, eq=False)
class EliminationStep:
    """The factors ``used`` make a ``product``; summing out ``variable``, a ``result``.

    ``others`` are the factors that wait. The last step has None for its ``variable``:
    it multiplies all that is left, and ``elimination_steps`` normalizes its ``result``.

    >>> from mlsteps.datasets import load_network
    >>> steps = load_network("burglary").elimination_steps("alarm")
    >>> for step in steps:
    ...     print(step.variable, step.used, step.result)
    burglary (Factor(burglary), Factor(burglary, earthquake, alarm))
    Factor(earthquake, alarm)
    earthquake (Factor(earthquake), Factor(earthquake, alarm)) Factor(alarm)
    None (Factor(alarm),) Factor(alarm)
    """

    variable: str | None
    used: tuple[Factor, ...]
    product: Factor
    result: Factor
    others: tuple[Factor, ...]


def variable_elimination(
    tables: Tables,
    query: Sequence[str],
    evidence: Evidence,
    order: Sequence[str] | None = None,
) -> Iterator[EliminationStep]:
    """Sum out each hidden variable from only the factors that mention it.

    The last step multiplies what remains, and leaves normalizing to the caller.
    """
    tables = _with_ancestors(tables, [*query, *evidence])
    factors, hidden = _restrict(tables, query, evidence)
    for name in elimination_order(factors, hidden, order):
        used = [factor for factor in factors if name in factor.states]
        others = [factor for factor in factors if name not in factor.states]
        joined = product(used)
        result = joined.sum_out(name)
        factors = [*others, result]
        yield EliminationStep(name, tuple(used), joined, result, tuple(others))
    joint = product(factors)
    yield EliminationStep(None, tuple(factors), joint, joint, ())


def _with_ancestors(tables: Tables, names: Iterable[str]) -> Tables:
    """The tables that matter. One with nothing asked or seen below it sums out to 1."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += tables[name].states
    return {name: table for name, table in tables.items() if name in found}


def _restrict(
    tables: Tables, query: Sequence[str], evidence: Evidence
) -> tuple[list[Factor], list[str]]:
    """The factors that agree with the evidence, and the hidden variables."""
    factors = [table.restrict(evidence) for table in tables.values()]
    for name in evidence.keys() & query:
        # Restricting has dropped this variable, but the answer must be about it.
        states = tables[name].states[name]
        factors.append(Factor({name: states}, [s == evidence[name] for s in states]))
    return factors, [v for v in tables if v not in query and v not in evidence]


def likelihood_weighting(
    tables: Tables,
    query: Sequence[str],
    evidence: Evidence,
    n_samples: int,
    random_state: Seed,
) -> Factor:
    """Add up the weights of the samples in each state of the query, up to a scale."""
    [name] = query
    tables = _with_ancestors(tables, [name, *evidence])
    samples, log_weights = weighted_samples(tables, evidence, n_samples, random_state)
    if log_weights.max() == -np.inf:
        raise ValueError(
            f"None of the {n_samples:,} samples allows the evidence "
            f"{described(evidence)}. It is impossible, or needs a larger n_samples."
        )
    weights = np.exp(log_weights - log_weights.max())
    effective = weights.sum() ** 2 / (weights**2).sum()
    if effective < min(FEW_SAMPLES, n_samples / 2):
        warnings.warn(
            f"The evidence is so unlikely that {n_samples:,} samples are worth only "
            f"about {effective:.0f}. Raise n_samples, or use method='elimination'.",
            stacklevel=4,
        )
    states = tables[name].states[name]
    return Factor({name: states}, np.bincount(samples[name], weights, len(states)))


def weighted_samples(
    tables: Tables, evidence: Evidence, n_samples: int, random_state: Seed
) -> tuple[dict[str, Integers], Floats]:
    """Draw each variable given its parents; fix an observed one, and weight by it.

    Returns the position of each variable's state in each sample, and the log weights.
    """
    rng = np.random.default_rng(random_state)
    samples: dict[str, Integers] = {}
    log_weights = np.zeros(n_samples)
    for name, table in tables.items():
        rows = tuple(samples[parent] for parent in table.variables[:-1])
        if name in evidence:
            observed = table.states[name].index(evidence[name])
            samples[name] = np.broadcast_to(observed, n_samples)
            log_weights += table.log_values[..., observed][rows]
        else:
            edges = table.values.cumsum(axis=-1)
            edges /= edges[..., -1:]  # The last is exactly 1, which no draw reaches.
            samples[name] = (rng.random((n_samples, 1)) >= edges[rows]).sum(axis=1)
    return samples, log_weights
