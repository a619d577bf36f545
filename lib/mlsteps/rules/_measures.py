"""Score a rule by the p positive and n negative rows that it covers.

The book and the other files here call the negatives q, and those before a condition Q.
Where a measure takes arrays, it scores many rules at once.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import entr, rel_entr

from mlsteps.arrays import Floats
from mlsteps.constraints import Number, constrained

_COUNT, _POSITIVE = Number(at_least=0), Number(above=0)


@constrained(p_before=_POSITIVE, n_before=_COUNT)
def foil_gain(p: ArrayLike, n: ArrayLike, p_before: float, n_before: float) -> Any:
    r"""The bits that a new condition saves on the positive rows that stay covered.

    With :math:`P` and :math:`N` the counts before it was added, the gain is
    :math:`p \left(\log_2 \frac{p}{p+n} - \log_2 \frac{P}{P+N}\right)`, or 0 if p is 0.

    >>> print(foil_gain(4, 1, p_before=100, n_before=400).round(6))
    8.0
    """
    p, n = _covered(p, n, p_before, n_before)
    return unchecked_foil_gain(p, n, p_before, n_before)


def unchecked_foil_gain(p: Any, q: Any, P: float, Q: float) -> Any:
    """The formula alone: a condition keeps p of P positives and q of Q negatives."""
    before = P / (P + Q)
    with np.errstate(divide="ignore", invalid="ignore"):
        gain = p * np.log2(p / (p + q) / before)
    return np.where(p > 0, gain, 0.0)[()]


@constrained(p_total=_POSITIVE, n_total=_COUNT, base=Number(above=1))
def likelihood_ratio(
    p: ArrayLike, n: ArrayLike, p_total: float, n_total: float, *, base: float = math.e
) -> Any:
    r"""How far the covered rows are from a random draw of as many from all the rows.

    It is :math:`2 \sum \text{observed} \log(\text{observed} / \text{expected})` over
    the two classes, and is large for a rule far *worse* than chance, too. Only with
    natural logarithms can it be compared with a chi-squared distribution. Tan,
    Steinbach and Kumar use ``base=2``.

    >>> print(likelihood_ratio(50, 5, p_total=60, n_total=100).round(1))
    69.3
    """
    p, n = _covered(p, n, p_total, n_total)
    drawn = (p + n) / (p_total + n_total)
    nats = rel_entr(p, drawn * p_total) + rel_entr(n, drawn * n_total)
    return 2 * nats / math.log(base)


@constrained(prior=Number(at_least=0, at_most=1), m=_POSITIVE)
def m_estimate(p: ArrayLike, n: ArrayLike, prior: float, m: float = 2) -> Any:
    """The accuracy (p + m × prior) / (p + n + m), after ``m`` imaginary rows.

    >>> print(m_estimate(2, 0, prior=0.375))
    0.6875
    """
    p, n = _covered(p, n)
    return (p + m * prior) / (p + n + m)


@constrained(n_classes=Number(at_least=1))
def laplace(p: ArrayLike, n: ArrayLike, n_classes: int = 2) -> Any:
    """The accuracy (p + 1) / (p + n + K), after one imaginary row of each class.

    >>> print(laplace(2, 0))
    0.75
    """
    return m_estimate(p, n, prior=1 / n_classes, m=n_classes)


@constrained(n_possible=_COUNT)
def rule_bits(n_conditions: int, n_possible: int) -> float:
    r"""RIPPER's charge for a rule that has k of the T possible conditions.

    It is :math:`\frac12 \left(\log_2(k + 1) + T H(k/T)\right)`, where :math:`H` is the
    entropy of a coin with that bias. The half allows for redundant conditions.

    >>> round(rule_bits(3, n_possible=27), 2)
    7.79
    """
    Number(at_least=0, at_most=n_possible).check("n_conditions", n_conditions)
    return (math.log2(n_conditions + 1) + _subset_bits(n_conditions, n_possible)) / 2


@constrained(p_total=_COUNT, n_total=_COUNT)
def exception_bits(p: float, n: float, p_total: float, n_total: float) -> float:
    r"""The bits that point out the mistakes of rules that cover p and n rows together.

    With :math:`C` rows covered and :math:`U` not, it is
    :math:`\log_2(C + U + 1) + C\,H(\text{FP}/C) + U H(\text{FN}/U)`. FP is ``n``.

    >>> exception_bits(3, 0, p_total=5, n_total=2)
    7.0
    """
    Number(at_least=0, at_most=p_total).check("p", p)
    Number(at_least=0, at_most=n_total).check("n", n)
    missed = p_total - p
    return (
        math.log2(p_total + n_total + 1)
        + _subset_bits(n, p + n)  # the false positives, among the covered
        + _subset_bits(missed, missed + (n_total - n))  # the false negatives
    )


def _subset_bits(chosen: float, among: float) -> float:
    """S(k, T), the bits that say which k of T things are chosen: T times an entropy."""
    share = chosen / among if among else 0.0
    return float(among * (entr(share) + entr(1 - share)) / math.log(2))


def _covered(
    p: ArrayLike, n: ArrayLike, most_p: float = math.inf, most_n: float = math.inf
) -> tuple[Floats, Floats]:
    if (
        isinstance(p, pd.Series)
        and isinstance(n, pd.Series)
        and not p.index.equals(n.index)
    ):
        raise ValueError(
            "p and n are labeled differently, as value_counts would leave them. Line "
            "them up first: p, n = p.align(n, fill_value=0)."
        )
    return _counts("p", p, most_p), _counts("n", n, most_n)


def _counts(name: str, values: ArrayLike, at_most: float) -> Floats:
    counts = np.asarray(values, dtype=np.float64)
    if counts.size:
        allowed = Number(at_least=0, at_most=at_most)
        allowed.check(name, float(counts.min()))
        allowed.check(name, float(counts.max()))
    return counts
