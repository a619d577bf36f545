"""Problems on FOIL gain, a vote, a round of boosting, and alpha-beta."""

from fractions import Fraction
from math import log, log2

from mlsteps.teaching.exams._writing import (
    fraction,
    is_short,
    result,
    table,
    term,
    tex,
    vector,
)
from mlsteps.teaching.exams.problem import (
    Kind,
    NumericPart,
    Part,
    Problem,
    StableRandom,
    dot,
    only_best,
)


def foil(rng: StableRandom) -> Problem | None:
    # Every accuracy is a power of one half, so that the logarithms are whole numbers.
    bits, positives = rng.pick([3, 4]), rng.between(8, 20)
    negatives = positives * (2**bits - 1)
    bits_left = rng.several([0, 1, 2], 3)
    kept = [rng.between(2, positives) for _ in bits_left]
    covers = [(p, p * (2**b - 1)) for p, b in zip(kept, bits_left, strict=True)]
    gains = [p * (bits - b) for p, b in zip(kept, bits_left, strict=True)]
    best, purest = only_best(gains), bits_left.index(0)
    if best is None or best == purest:
        return None
    working = [
        [
            name,
            f"${fraction(Fraction(1, 2**b))}$",
            rf"${p} \cdot ({-b} + {bits}) = {gain}$",
        ]
        for name, p, b, gain in zip("ABC", kept, bits_left, gains, strict=True)
    ]
    return Problem(
        f"A rule covers {positives} positive and {negatives} negative examples. With "
        "one more condition, A, B or C, it would cover these."
        + table(
            ["condition", "positives", "negatives"],
            [[name, *cover] for name, cover in zip("ABC", covers, strict=True)],
        ),
        [
            Part(
                4,
                "Find the FOIL gain of each condition. Which is added?",
                f"The rule's accuracy is now ${positives}/{positives + negatives} = "
                rf"1/{2**bits}$, whose $\log_2$ is ${-bits}$. The gain is the number "
                r"of positives kept, times the rise in the $\log_2$ of the accuracy."
                + table(["condition", "accuracy", "gain in bits"], working)
                + f"FOIL adds **{'ABC'[best]}**.",
            ),
            Part(
                2,
                "Which would be added if accuracy alone decided? Why do they differ?",
                f"**{'ABC'[purest]}**, whose accuracy is 1. It keeps only "
                f"{kept[purest]} positives, against {kept[best]}. FOIL gain pays for "
                "each positive kept, and accuracy does not.",
            ),
        ],
        given={"covers": covers, "before": (positives, negatives)},
        found={"gains": gains},
        numeric=NumericPart(
            "What is the FOIL gain, in bits, of the condition that FOIL adds?",
            gains[best],
            places=0,
            steps=[0],
            slips=[
                gains[purest],
                *(gain for gain, p in zip(gains, kept, strict=True) if p == max(kept)),
                # Another count in front, another base, and odds for accuracies.
                *(
                    k * (bits - bits_left[best])
                    for k in (1, positives, sum(covers[best]))
                ),
                gains[best] * log(2),
                kept[best] * log2(kept[best] / covers[best][1] * negatives / positives),
            ],
            essence=(bits, *sorted(covers)),
        ),
    )


def vote(rng: StableRandom) -> Problem | None:
    twentieths = [2 * rng.between(1, 4), 2 * rng.between(1, 4), rng.between(2, 9)]
    rates = [Fraction(k, 20) for k in rng.several(twentieths, 3)]
    v, rho = rng.between(2, 12), Fraction(rng.between(1, 6), 10)
    members = rng.pick([4, 5, 10, 20])
    setting, error, working = _majority(*rates)
    b, best = rates[1], min(rates)
    if error == best:
        return None
    floor, rest = rho * v, (1 - rho) * v / members
    return Problem(
        setting,
        [
            Part(
                3,
                "Find the error rate of their majority vote. Does it beat the best of "
                "the three?",
                f"{working}, so the vote is "
                f"**{'better' if error < best else 'worse'}** than the best member, "
                f"at ${tex(best)}$.",
            ),
            Part(
                1,
                "C is replaced by an exact copy of B. What is the vote's error now?",
                f"B and its copy always form a majority, so it is B's, ${tex(b)}$.",
            ),
            Part(
                2,
                f"In a forest for regression, each tree's prediction has variance {v}, "
                f"and any two have correlation ${tex(rho)}$. Find the variance of the "
                f"mean of {members} trees, and its limit as trees are added.",
                rf"It is $\rho v + (1 - \rho) v / M = {tex(floor)} + {tex(rest)} = "
                f"{tex(floor + rest)}$. The second term vanishes as $M$ grows, which "
                f"leaves ${tex(floor)}$.",
            ),
        ],
        given={"rates": rates, "trees": (v, rho, members)},
        found={"errors": [error, b], "variances": [floor + rest, floor]},
        # Rolled last, so that it cannot disturb the paper's numbers.
        numeric=_uneven_vote(rng),
    )


def _majority(a: Fraction, b: Fraction, c: Fraction) -> tuple[str, Fraction, str]:
    """The setting, the vote's error, and the working without its full stop."""
    ways = {
        "A and B only": (a, b, 1 - c),
        "A and C only": (a, 1 - b, c),
        "B and C only": (1 - a, b, c),
        "all three": (a, b, c),
    }
    chances = [x * y * z for x, y, z in ways.values()]
    error = sum(chances, Fraction())
    rows = [
        [name, "$" + r" \cdot ".join(map(tex, factors)) + "$", chance]
        for (name, factors), chance in zip(ways.items(), chances, strict=True)
    ]
    return (
        "Three classifiers, A, B and C, choose between two classes. Their error rates "
        f"are ${tex(a)}$, ${tex(b)}$ and ${tex(c)}$, and their mistakes are "
        "independent.",
        error,
        "The vote is wrong when at least two members are."
        + table(["wrong", "product", "probability"], rows)
        + f"These add up to ${tex(error)}$",
    )


def _uneven_vote(rng: StableRandom) -> NumericPart:
    """More rates than the paper has, since close ones vote much as their mean does."""
    hundredths = [*rng.several([10, 20, 30, 40], 2), rng.between(2, 48)]
    a, b, c = rates = [Fraction(k, 100) for k in rng.several(hundredths, 3)]
    setting, error, working = _majority(*rates)
    mean, pairs, everyone = (a + b + c) / 3, a * b + a * c + b * c, a * b * c
    return NumericPart(
        "What is the error rate of their majority vote?",
        error,
        places=4,
        steps=[],
        finish=f"{working}.",
        slips=[
            *rates,
            mean,
            everyone,
            error - everyone,
            *(pairs + k * everyone for k in (-1, 0, 1)),
            1 - (1 - a * b) * (1 - a * c) * (1 - b * c),
            # The formula for three equal members.
            *(3 * e**2 - 2 * e**3 for e in (mean, *rates)),
        ],
        essence=tuple(sorted(rates)),
        setting=setting,
    )


def boosting(rng: StableRandom) -> Problem | None:
    y, rate = rng.several(range(1, 16), 4), Fraction(1, 2)
    start = Fraction(sum(y), 4)
    residuals = [target - start for target in y]
    sums = [sum(residuals[:k], Fraction()) for k in (1, 2, 3)]
    drops = [s**2 / k + s**2 / (4 - k) for k, s in enumerate(sums, start=1)]
    best = only_best(drops)
    if best is None or start.denominator != 1:
        return None
    k = best + 1
    left, right = sums[best] / k, -sums[best] / (4 - k)
    if not (is_short(left, 0) and is_short(right, 0)):
        return None
    scores = [start + rate * leaf for leaf in [left] * k + [right] * (4 - k)]
    after = [target - score for target, score in zip(y, scores, strict=True)]
    errors = [sum((r**2 for r in rs), Fraction()) / 4 for rs in (residuals, after)]
    rows = [
        [rf"$x \le {i}.5$", s / i, -s / (4 - i), drop]
        for i, (s, drop) in enumerate(zip(sums, drops, strict=True), start=1)
    ]
    return Problem(
        "Boost these examples with stumps, squared error and the learning rate "
        rf"$\alpha = {tex(rate)}$." + table(["$x$", 1, 2, 3, 4], [["$y$", *y]]),
        [
            Part(
                1,
                "Find the best constant to start from, and the residuals.",
                f"The start is the mean, ${sum(y)}/4 = {tex(start)}$. The residuals "
                f"are ${vector(residuals)}$.",
            ),
            Part(
                4,
                "Fit the best stump to the residuals. Give its test and leaf values.",
                "A leaf predicts the mean of its residuals, and so lowers their sum of "
                "squares by its size times the square of that mean."
                + table(["test", "left mean", "right mean", "fall in the sum"], rows)
                + rf"The best test is $x \le {k}.5$, with the leaves ${tex(left)}$ and "
                f"${tex(right)}$.",
            ),
            Part(
                2,
                "Find the predictions after this round, and the mean squared error "
                "before and after it.",
                rf"On the left, ${tex(start)} + {tex(rate)} \cdot {term(left)} = "
                rf"{tex(scores[0])}$. On the right, ${tex(start)} + {tex(rate)} \cdot "
                f"{term(right)} = {tex(scores[-1])}$. The residuals become "
                f"${vector(after)}$, and their mean square falls from "
                f"${result(errors[0])}$ to ${result(errors[1])}$.",
            ),
        ],
        given={"y": y, "rate": rate},
        found={"scores": scores, "error": errors[1]},
        numeric=NumericPart(
            "Start from the best constant. What is the mean squared error on these "
            "examples after one round?",
            errors[1],
            places=2,
            steps=[0, 1, 2],
            slips=[
                # No step, a whole step, half the fall, and a step the wrong way.
                *(errors[0] - share * drops[best] / 4 for share in (0, 1, 0.5, -1.25)),
                # The middle split, a leaf for each example, and a start from zero.
                errors[0] - rate * (2 - rate) * drops[1] / 4,
                (1 - rate) ** 2 * errors[0],
                errors[1] + ((1 - rate) * start) ** 2,
                *(dot(after, after) / divisor for divisor in (1, 3, 8)),
                errors[1] ** 0.5,
                sum(map(abs, after)) / 4,
            ],
            essence=tuple(residuals),
        ),
    )


def alpha_beta(rng: StableRandom) -> Problem | None:
    values = rng.several(range(1, 16), 9)
    tree = [values[:3], values[3:6], values[6:]]
    worth = [min(replies) for replies in tree]
    skipped, working = _search(tree)
    if len(skipped) not in (1, 2, 3):
        return None
    return Problem(
        _game(tree),
        [
            Part(
                2,
                "Find the value of the game, and Max's best move.",
                f"Min takes the least in each row: {worth[0]}, {worth[1]} and "
                f"{worth[2]}. Max takes the greatest of these, **{max(worth)}**, by "
                f"playing **{'ABC'[worth.index(max(worth))]}**.",
            ),
            Part(
                3,
                "Alpha-beta tries moves and replies in the order given. Which values "
                "does it never look at?",
                working,
            ),
        ],
        given={"tree": tree},
        found={"value": max(worth), "skipped": skipped},
        # Rolled last, so that it cannot disturb the paper's numbers.
        numeric=_four_moves(rng),
    )


def _game(tree: list[list[int]]) -> str:
    names = "ABCD"[: len(tree)]
    return (
        f"Max chooses {', '.join(names[:-1])} or {names[-1]}. Min then chooses one of "
        "three replies, and the game ends with this value for Max."
    ) + table(
        ["move", "first reply", "second reply", "third reply"],
        [[name, *replies] for name, replies in zip(names, tree, strict=True)],
    )


def _search(tree: list[list[int]]) -> tuple[list[int], str]:
    """The values that alpha-beta skips, and the working."""
    worth = [min(replies) for replies in tree]
    steps = [f"All of A's replies are needed, and Max is then sure of {worth[0]}."]
    skipped: list[int] = []
    for move in range(1, len(tree)):
        name, sure, replies = "ABCD"[move], max(worth[:move]), tree[move]
        low = next((i for i, value in enumerate(replies) if value < sure), None)
        if low is None:
            steps.append(
                f"No reply to {name} is below {sure}, so all are seen, and Max is now "
                f"sure of {worth[move]}."
            )
        else:
            skipped += replies[low + 1 :]
            rest = "any later reply is skipped" if low < 2 else "that is its last reply"
            steps.append(
                f"{name} fails at the reply worth {replies[low]}, which is below "
                f"{sure}; {rest}."
            )
    listed = ", ".join(map(str, skipped))
    return skipped, f"{' '.join(steps)} It never looks at **{listed}**."


def _four_moves(rng: StableRandom) -> NumericPart:
    """With three, the best move so far is always the first or the latest."""
    values = rng.several(range(1, 31), 12)
    tree = [values[i : i + 3] for i in range(0, 12, 3)]
    worth = [min(replies) for replies in tree]
    skipped, working = _search(tree)

    def against(moves: list[list[int]]) -> int:
        """The sum skipped if each later move is held against one of these alone."""
        pairs = zip(moves, tree[1:], strict=True)
        return sum(sum(_search([*pair])[0]) for pair in pairs)

    return NumericPart(
        "Alpha-beta tries moves and replies in the order given. What is the sum of "
        "the values that it never looks at?",
        sum(skipped),
        places=0,
        steps=[],
        finish=f"{working} Their sum is {sum(skipped)}.",
        slips=[
            0,
            max(worth),
            len(skipped),
            sum(values) - sum(skipped),
            against([tree[0]] * 3),
            against(tree[:-1]),
            # From the other end, and with the players swapped.
            sum(_search([replies[::-1] for replies in tree[::-1]])[0]),
            -sum(_search([[-value for value in replies] for replies in tree])[0]),
        ],
        essence=tuple(values),
        setting=_game(tree),
    )


KINDS = [
    Kind("foil", "FOIL gain", "ensembles/rules", foil),
    Kind("vote", "A majority vote", "ensembles/random-forests", vote),
    Kind("boosting", "A round of boosting", "ensembles/gradient-boosting", boosting),
    Kind("alpha-beta", "Alpha-beta", "ensembles/game-trees", alpha_beta),
]
