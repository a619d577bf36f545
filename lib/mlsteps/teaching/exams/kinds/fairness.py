"""A problem on a classifier's rates in two groups."""

from fractions import Fraction

from mlsteps.teaching.exams._writing import is_short, result, table, tex
from mlsteps.teaching.exams.problem import (
    Kind,
    NumericPart,
    Part,
    Problem,
    StableRandom,
)

_RATES = ["selection rate", "true positive rate", "false positive rate", "precision"]
# Each criterion, and the positions of the rates that it wants equal.
_CRITERIA = {
    "Demographic parity": [0],
    "Equal opportunity": [1],
    "Equalized odds": [1, 2],
    "Predictive parity": [3],
}


def _roll_counts(rng: StableRandom) -> list[int]:
    """True positives, false negatives, false positives and true negatives."""
    size, positives = rng.pick([100, 200]), 10 * rng.between(2, 8)
    tp = positives * rng.between(5, 9) // 10
    fp = (size - positives) * rng.between(1, 4) // 10
    return [tp, positives - tp, fp, size - positives - fp]


def _ratios(tp: int, fn: int, fp: int, tn: int) -> list[tuple[int, int]]:
    return [(tp + fp, tp + fn + fp + tn), (tp, tp + fn), (fp, fp + tn), (tp, tp + fp)]


def group_rates(rng: StableRandom) -> Problem | None:
    counts = [_roll_counts(rng), _roll_counts(rng)]
    ratios = [_ratios(*group) for group in counts]
    a, b = ([Fraction(*ratio) for ratio in group] for group in ratios)
    base = [Fraction(sum(group[:2]), sum(group)) for group in counts]
    holds = [all(a[i] == b[i] for i in rates) for rates in _CRITERIA.values()]
    # Some criterion holds, and no gap is so small that rounding could hide it.
    if base[0] == base[1] or not any(holds) or not is_short(a[3] - b[3], 3):
        return None
    if any(0 < abs(x - y) < Fraction(1, 20) for x, y in zip(a, b, strict=True)):
        return None
    positives, negatives = sum(counts[1][:2]), sum(counts[1][2:])
    tp, fp = int(a[1] * positives), int(a[2] * negatives)
    precision = Fraction(tp, tp + fp)
    verdicts = [
        f"{name} **{'holds' if held else 'fails'}**: it compares the "
        f"{' and the '.join(_RATES[i] for i in rates)}."
        for (name, rates), held in zip(_CRITERIA.items(), holds, strict=True)
    ]
    imagine = (
        "Suppose that a classifier had group A's true and false positive rates in both "
        "groups."
    )
    return Problem(
        "A classifier selects applicants from two groups. Those who are qualified "
        "count as positive."
        + table(
            [
                "group",
                "true positives",
                "false negatives",
                "false positives",
                "true negatives",
            ],
            [["A", *counts[0]], ["B", *counts[1]]],
        ),
        [
            Part(
                3,
                "Find each group's selection rate, true positive rate, false positive "
                "rate and precision.",
                "Each rate is counted within its own group."
                + table(
                    ["rate", "A", "B"],
                    [
                        [
                            name,
                            *(f"${m}/{n} = {result(Fraction(m, n))}$" for m, n in pair),
                        ]
                        for name, *pair in zip(_RATES, *ratios, strict=True)
                    ],
                ),
            ),
            Part(
                2,
                "Which of demographic parity, equal opportunity, equalized odds and "
                "predictive parity hold?",
                " ".join(verdicts),
            ),
            Part(
                2,
                f"{imagine} Find its precision in group B, and explain why that "
                "differs from group A's.",
                rf"In B it would select ${tex(a[1])} \cdot {positives} = {tp}$ "
                rf"positives and ${tex(a[2])} \cdot {negatives} = {fp}$ negatives, for "
                f"a precision of ${tp}/{tp + fp} = {result(precision)}$. The base "
                f"rates are ${tex(base[0])}$ in A and ${tex(base[1])}$ in B. With the "
                "same error rates, the group with the higher base rate has more true "
                "positives for each false one, and so the higher precision.",
            ),
        ],
        given={"counts": counts},
        found={"rates": [a, b], "holds": holds, "precision": precision},
        numeric=NumericPart(
            f"{imagine} What would its precision be in group B?",
            precision,
            places=3,
            steps=[0, 2],
            slips=[
                a[3],
                b[3],
                a[1],
                base[1],
                a[1] / (a[1] + a[2]),
                # One of B's own counts kept.
                tp / (tp + counts[1][2]),
                counts[1][0] / (counts[1][0] + fp),
                # False positives taken from the whole group, or from the wrong rate.
                tp / (tp + a[2] * (positives + negatives)),
                tp / (tp + (1 - a[2]) * negatives),
                tp / (tp + (1 - a[1]) * negatives),
                # The accuracy.
                (tp + negatives - fp) / (positives + negatives),
            ],
            essence=(a[1], a[2], base[1]),
        ),
    )


KINDS = [
    Kind(
        "group-rates", "Rates by group", "practice/explaining-and-fairness", group_rates
    )
]
