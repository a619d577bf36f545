"""Problems on a confusion matrix, neighbors, two linear models and the best split."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import chain, pairwise, product
from math import exp, log, log2, prod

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


def confusion(rng: StableRandom) -> Problem | None:
    n, positives = rng.pick([100, 200]), rng.pick([10, 20, 25, 40])
    tp, alarms = rng.between(5, positives - 1), rng.pick([10, 16, 20, 25, 40, 50])
    fn, fp = positives - tp, alarms - tp
    tn = n - positives - fp
    if fp <= 0 or fp in (fn, tp):
        return None
    accuracy, baseline = Fraction(tp + tn, n), Fraction(n - positives, n)
    precision, recall = Fraction(tp, alarms), Fraction(tp, positives)
    f1 = Fraction(2 * tp, 2 * tp + fp + fn)
    specificity, sound_f1 = tn / (tn + fp), 2 * tn / (2 * tn + fp + fn)
    counts = [["faulty", tp, fn], ["sound", fp, tn]]
    return Problem(
        f"A model inspects {n} parts. Faulty is the positive class."
        + table(["truth", "predicted faulty", "predicted sound"], counts),
        [
            Part(
                2,
                "Find its accuracy. Does it beat always predicting the larger class?",
                rf"The accuracy is $({tp} + {tn})/{n} = {tex(accuracy)}$. Calling "
                rf"every part sound gets ${n - positives}/{n} = {tex(baseline)}$, so "
                f"the model **{'beats' if accuracy > baseline else 'does not beat'}** "
                "that baseline.",
            ),
            Part(
                3,
                "Find its precision, its recall and its $F_1$.",
                f"Of the {alarms} parts predicted faulty, {tp} are: the precision is "
                f"${tex(precision)}$. Of the {positives} faulty parts it finds {tp}: "
                f"the recall is ${tex(recall)}$. Their harmonic mean is "
                rf"$F_1 = 2 \cdot {tp} / (2 \cdot {tp} + {fp} + {fn}) = {result(f1)}$.",
            ),
        ],
        given={"tp": tp, "fn": fn, "fp": fp, "tn": tn},
        found={"scores": [accuracy, precision, recall, f1]},
        numeric=NumericPart(
            "What is its $F_1$?",
            f1,
            places=3,
            steps=[1],
            slips=[
                accuracy,
                precision,
                recall,
                (precision + recall) / 2,
                (precision * recall) ** 0.5,
                f1 / 2,
                tp / (tp + fp + fn),
                sound_f1,
                (f1 + sound_f1) / 2,
                2 * specificity * recall / (specificity + recall),
            ],
            essence=(tp, *sorted([fn, fp])),
        ),
    )


def neighbors(rng: StableRandom) -> Problem | None:
    query = (rng.between(2, 4), rng.between(2, 4))
    points = rng.several((p for p in product(range(7), repeat=2) if p != query), 6)
    labels = rng.several("AAABBB", 6)
    squares = [(a - query[0]) ** 2 + (b - query[1]) ** 2 for a, b in points]
    first, second, third, fourth, *_ = sorted(range(6), key=squares.__getitem__)
    near, others = labels[first], labels[second]
    alone = Fraction(1, squares[first])
    together = Fraction(1, squares[second]) + Fraction(1, squares[third])
    tied = squares[first] == squares[second] or squares[third] == squares[fourth]
    # The problem is worth setting when the nearest example is outvoted.
    if tied or alone == together or near == others or labels[third] != others:
        return None
    weighted = near if alone > together else others
    for_a = alone if near == "A" else together
    share = for_a / (alone + together)
    manhattan = [abs(a - query[0]) + abs(b - query[1]) for a, b in points]

    def share_by(distances: list[int], k: int, power: float) -> float:
        nearest = sorted(range(6), key=distances.__getitem__)[:k]
        votes = [float(distances[i] ** power) for i in nearest]
        return float(dot(votes, (labels[i] == "A" for i in nearest)) / sum(votes))

    header = ["example", *range(1, 7)]
    rows = [[f"$x_{j + 1}$", *(point[j] for point in points)] for j in range(2)]
    return Problem(
        f"Classify the point ${vector(query)}$ from these six examples, by Euclidean "
        "distance and without rescaling." + table(header, [*rows, ["class", *labels]]),
        [
            Part(
                3,
                "Find the squared distance to each example. What does 1-NN predict?",
                "Add the squares of the two differences."
                + table(header, [["squared distance", *squares]])
                + f"Example {first + 1} is nearest, so 1-NN predicts **{near}**.",
            ),
            Part(
                1,
                "Which examples vote in 3-NN, and what does it predict?",
                f"The nearest three are {first + 1}, {second + 1} and {third + 1}. "
                f"They vote two to one for **{others}**.",
            ),
            Part(
                2,
                "What does 3-NN predict if each vote is divided by its squared "
                "distance?",
                f"{near} gets ${result(alone)}$, and {others} gets "
                f"${fraction(Fraction(1, squares[second]))} + "
                f"{fraction(Fraction(1, squares[third]))} = {result(together)}$. "
                f"The prediction is **{weighted}**.",
            ),
        ],
        given={"X": points, "y": labels, "query": query},
        found={"classes": [near, others, weighted]},
        numeric=NumericPart(
            "Use 3-NN, and divide each vote by its squared distance. What share of "
            "the total vote, from 0 to 1, goes to class A?",
            share,
            places=3,
            steps=[0, 1, 2],
            finish=rf"A's share is ${fraction(for_a)} \div "
            f"{fraction(alone + together)} = {result(share)}$.",
            slips=[
                1 - share,
                for_a,
                # Other weights, other numbers of voters, and another distance.
                *(share_by(squares, 3, power) for power in (-2, -0.5, 0, 1)),
                *(share_by(squares, k, -1) for k in (2, 4, 6)),
                *(share_by(manhattan, 3, power) for power in (-2, -1)),
            ],
            essence=(query, *sorted(zip(points, labels, strict=True))),
        ),
    )


def least_squares(rng: StableRandom) -> Problem | None:
    x, y = sorted(rng.several(range(10), 5)), [rng.between(0, 15) for _ in range(5)]
    if sum(x) % 5 or sum(y) % 5:
        return None
    x_mean, y_mean = sum(x) // 5, sum(y) // 5
    dx, dy = [v - x_mean for v in x], [v - y_mean for v in y]
    products = [u * v for u, v in zip(dx, dy, strict=True)]
    spread, total = sum(u * u for u in dx), sum(v * v for v in dy)
    w = Fraction(sum(products), spread)
    b = y_mean - w * x_mean
    residuals = [v - w * u for u, v in zip(dx, dy, strict=True)]
    rss = sum((r * r for r in residuals), Fraction())
    if not is_short(w, 1) or w in (0, 1) or not 0 < 2 * rss <= total:
        return None
    query = rng.pick([v for v in range(1, 10) if v not in x])
    prediction, r_squared = w * query + b, 1 - rss / total
    header = ["example", *map(str, range(1, 6))]
    deviations = [
        [r"$x - \bar{x}$", *dx],
        [r"$y - \bar{y}$", *dy],
        ["product", *products],
    ]
    return Problem(
        r"Fit the line $\hat{y} = wx + b$ to these examples by least squares."
        + table(header, [["$x$", *x], ["$y$", *y]]),
        [
            Part(
                3,
                "Find the slope and the intercept.",
                rf"The means are $\bar{{x}} = {x_mean}$ and $\bar{{y}} = {y_mean}$."
                + table(header, deviations)
                + f"The products add up to ${sum(products)}$, and the squared "
                f"deviations of $x$ to ${spread}$. So $w = {sum(products)}/{spread} = "
                rf"{tex(w)}$, and $b = {y_mean} - {term(w)} \cdot {x_mean} = "
                f"{tex(b)}$.",
            ),
            Part(
                1,
                f"What does the line predict at $x = {query}$?",
                rf"${tex(w)} \cdot {query} + {term(b)} = {tex(prediction)}$.",
            ),
            Part(
                3,
                "Find the residuals, their sum of squares, and $R^2$.",
                f"Each residual is the target minus the prediction: "
                f"${vector(residuals)}$. Their squares add up to ${tex(rss)}$, and the "
                f"squared deviations of $y$ to ${total}$. So $R^2 = 1 - "
                f"{tex(rss)}/{total} = {result(r_squared)}$.",
            ),
        ],
        given={"x": x, "y": y, "query": query},
        found={"line": [w, b], "prediction": prediction, "fit": [rss, r_squared]},
        numeric=NumericPart(
            f"What does the line predict at $x = {query}$?",
            prediction,
            places=2,
            steps=[0, 1],
            slips=[
                w * query,
                w * query + y_mean,
                w * (query + x_mean) + y_mean,
                w * (query - y_mean) + x_mean,
                b * query + w,
                dot(x, y) / dot(x, x) * query,
                y_mean + (query - x_mean) / w,
                y_mean + Fraction(total, sum(products)) * (query - x_mean),
                y_mean + Fraction(sum(products), total) * (query - x_mean),
                y[0] + Fraction(y[-1] - y[0], x[-1] - x[0]) * (query - x[0]),
            ],
            essence=(*x, *y),
        ),
    )


def logistic_step(rng: StableRandom) -> Problem | None:
    # Every score is a whole multiple of ln 3, so that the probabilities are exact.
    weights = [rng.pick([-1, 1]), rng.between(-1, 1), rng.between(-1, 1)]
    X = rng.several(product(range(-2, 3), repeat=2), 4)
    y, rate = [rng.between(0, 1) for _ in X], rng.pick([1, 2])
    columns = [*zip(*X, strict=True), (1, 1, 1, 1)]
    powers = [weights[0] * x1 + weights[1] * x2 + weights[2] for x1, x2 in X]
    if max(map(abs, powers)) > 2 or len(set(powers)) < 3 or len(set(y)) < 2:
        return None
    odds = [Fraction(3) ** power for power in powers]
    p = [ratio / (1 + ratio) for ratio in odds]
    given_to_truth = [q if label else 1 - q for q, label in zip(p, y, strict=True)]
    likelihood = prod(given_to_truth, start=Fraction(1))
    errors = [q - label for q, label in zip(p, y, strict=True)]
    sums = [
        sum((e * x for e, x in zip(errors, column, strict=True)), Fraction())
        for column in columns
    ]
    gradient = [total / 4 for total in sums]
    if 0 in gradient or likelihood.denominator >= 10_000:
        return None
    multiples = {-1: r"-\ln 3", 0: "", 1: r"\ln 3"}
    after = [
        f"{multiples[w]} {'+' if w and g < 0 else ''} {tex(-rate * g)}".strip()
        for w, g in zip(weights, gradient, strict=True)
    ]
    header = ["example", *map(str, range(1, 5))]

    def slope_from(chances: Iterable[float | Fraction]) -> float:
        return float(dot(chances, columns[0]) - dot(y, columns[0])) / 4

    return Problem(
        rf"A logistic regression has $(w_1, w_2, b) = {vector(weights)} \cdot \ln 3$. "
        "Its loss is the mean log loss on these examples, with no penalty."
        + table(header, [["$x_1$", *columns[0]], ["$x_2$", *columns[1]], ["$y$", *y]]),
        [
            Part(
                2,
                "Find the probability that it gives to class 1 for each example.",
                "The odds are $e^s$, and $p$ is the odds divided by one plus the odds."
                + table(
                    header,
                    [
                        [r"$s / \ln 3$", *powers],
                        ["odds", *(f"${fraction(ratio)}$" for ratio in odds)],
                        ["$p$", *p],
                    ],
                ),
            ),
            Part(
                2,
                "Find the likelihood, and write the loss in terms of it.",
                f"The true classes get ${vector(given_to_truth)}$. The likelihood is "
                f"their product, ${fraction(likelihood)}$, and the loss is "
                rf"$-\tfrac14 \ln {fraction(likelihood)}$.",
            ),
            Part(
                2,
                "Find the gradient of the loss.",
                f"The values of $p - y$ are ${vector(errors)}$. Multiplied by $x_1$, "
                f"by $x_2$ and by 1, they add up to ${vector(sums)}$. Dividing by 4 "
                f"gives the gradient for $(w_1, w_2, b)$, which is "
                f"${vector(gradient)}$.",
            ),
            Part(
                1,
                f"Take one step of gradient descent, with learning rate {rate}.",
                f"Subtract ${rate}$ times the gradient: $w_1 = {after[0]}$, "
                f"$w_2 = {after[1]}$ and $b = {after[2]}$.",
            ),
        ],
        given={"weights": weights, "X": X, "y": y, "rate": rate},
        found={"p": p, "likelihood": likelihood, "gradient": gradient, "after": after},
        numeric=NumericPart(
            "What is the derivative of the loss with respect to $w_1$?",
            gradient[0],
            places=3,
            steps=[0, 2],
            slips=[
                -gradient[0],
                sums[0],
                *gradient[1:],
                gradient[0] * log(3),
                # The squared error's slope, then other numbers in the place of p.
                dot(
                    (e * q * (1 - q) for e, q in zip(errors, p, strict=True)),
                    columns[0],
                )
                / 4,
                slope_from(1 - q for q in p),
                slope_from(power > 0 for power in powers),
                slope_from(power >= 0 for power in powers),
                slope_from(1 / (1 + exp(-power)) for power in powers),
                slope_from(1 / (1 + 3 ** (weights[2] - power)) for power in powers),
            ],
            essence=tuple(sorted(zip(errors, columns[0], strict=True))),
        ),
    )


def best_split(rng: StableRandom) -> Problem | None:
    levels = sorted(rng.several(range(1, 10), 4))
    hours = rng.several(levels * 2, 8)
    tutored = rng.several([True, False] * 4, 8)
    passed = [rng.pick([True, False]) for _ in range(8)]
    tests = {"tutored": tutored} | {
        rf"hours $\le {tex(Fraction(a + b, 2))}$": [h <= a for h in hours]
        for a, b in pairwise(levels)
    }
    parent, rows, gains = _gini(passed), [], []
    for name, holds in tests.items():
        yes = [p for p, h in zip(passed, holds, strict=True) if h]
        no = [p for p, h in zip(passed, holds, strict=True) if not h]
        after = (len(yes) * _gini(yes) + len(no) * _gini(no)) / 8
        gains.append(parent - after)
        numbers = [f"${fraction(v)}$" for v in (_gini(yes), _gini(no), after)]
        counts = [
            f"${vector([side.count(True), side.count(False)])}$" for side in (yes, no)
        ]
        rows.append([name, *counts, *numbers, f"${fraction(gains[-1])}$"])
    best, passes = only_best(gains), sum(passed)
    if best is None or not 3 <= passes <= 5 or gains[best] == parent:
        return None
    columns = ["test", "if true", "if false", "Gini, true", "Gini, false"]
    return Problem(
        "A tree is to predict which students pass."
        + table(
            ["student", *map(str, range(1, 9))],
            [
                ["hours", *hours],
                ["tutored", *map(_yes_or_no, tutored)],
                ["passed", *map(_yes_or_no, passed)],
            ],
        ),
        [
            Part(
                1,
                "Find the Gini index of the root.",
                f"There are {passes} passes and {8 - passes} failures, so it is "
                f"$1 - ({passes}/8)^2 - ({8 - passes}/8)^2 = {fraction(parent)}$.",
            ),
            Part(
                6,
                "Find the Gini gain of the split on *tutored*, and of each threshold "
                "on *hours* midway between two values that occur. Which is best?",
                "Counts are (passed, failed). Weight each branch's Gini index by its "
                "share of the eight students, and subtract the sum from the root's."
                + table([*columns, "weighted", "gain"], rows)
                + f"The best test is **{rows[best][0]}**, with a gain of "
                f"${result(gains[best])}$.",
            ),
        ],
        given={"hours": hours, "tutored": tutored, "passed": passed},
        found={"gain": gains[best], "on_hours": best > 0},
        # Rolled last, so that it cannot disturb the paper's numbers.
        numeric=_best_threshold(rng, levels[:3]),
    )


def _best_threshold(rng: StableRandom, levels: list[int]) -> NumericPart:
    """A larger table, because eight students allow so few gains that one can guess."""
    gains = [Fraction()]
    while max(gains) < Fraction(1, 20):
        counts = [(rng.between(1, 15), rng.between(1, 15)) for _ in levels]
        groups = [[True] * passes + [False] * fails for passes, fails in counts]
        everyone = [*chain(*groups)]
        splits = [([*chain(*groups[:k])], [*chain(*groups[k:])]) for k in (1, 2)]
        parent, n = _gini(everyone), len(everyone)
        gains = [
            parent - (len(yes) * _gini(yes) + len(no) * _gini(no)) / n
            for yes, no in splits
        ]
    rows = [
        [
            rf"hours $\le {tex(Fraction(a + b, 2))}$",
            *(f"${vector([s.count(True), s.count(False)])}$" for s in two),
            *(f"${float(v):.4f}$" for v in (*map(_gini, two), parent - gain, gain)),
        ]
        for (a, b), two, gain in zip(pairwise(levels), splits, gains, strict=True)
    ]
    columns = ["test", "if true", "if false", "Gini, true", "Gini, false"]
    unweighted = max(parent - (_gini(yes) + _gini(no)) / 2 for yes, no in splits)
    return NumericPart(
        "What is the Gini gain of the best threshold on *hours*?",
        max(gains),
        places=4,
        steps=[],
        finish=f"The root's Gini index is $1 - ({sum(everyone)}/{n})^2 - "
        rf"({n - sum(everyone)}/{n})^2 \approx {float(parent):.4f}$. Weight each "
        "branch's Gini index by its share of the students, and subtract the sum from "
        "the root's. Counts are (passed, failed), and the larger gain wins."
        + table([*columns, "weighted", "gain"], rows),
        slips=[
            parent,
            parent - max(gains),
            min(gains),
            max(gains) / 2,
            unweighted,
            # A branch for each value, and the middle value against the rest.
            _gain(groups, _gini),
            _gain([groups[1], groups[0] + groups[2]], _gini),
            *(_gain(two, other) for two in splits for other in (_error, _entropy)),
        ],
        essence=min(tuple(counts), tuple(reversed(counts))),
        setting="A tree is to predict which students pass. These are the counts at "
        "its root."
        + table(
            ["hours", "passed", "failed"],
            [[level, *pair] for level, pair in zip(levels, counts, strict=True)],
        ),
    )


def _gini(outcomes: list[bool]) -> Fraction:
    share = Fraction(sum(outcomes), len(outcomes))
    return 2 * share * (1 - share)


def _error(outcomes: list[bool]) -> float:
    return min(outcomes.count(True), outcomes.count(False)) / len(outcomes)


def _entropy(outcomes: list[bool]) -> float:
    share = _error(outcomes)
    return -share * log2(share) - (1 - share) * log2(1 - share)


def _gain(
    branches: Sequence[list[bool]], impurity: Callable[[list[bool]], float | Fraction]
) -> float:
    everyone = [*chain(*branches)]
    after = dot(map(len, branches), map(impurity, branches)) / len(everyone)
    return float(impurity(everyone) - after)


def _yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"


KINDS = [
    Kind("confusion", "A confusion matrix", "examples/learning-from-data", confusion),
    Kind("neighbors", "Nearest neighbors", "examples/nearest-neighbors", neighbors),
    Kind(
        "least-squares",
        "A least-squares line",
        "examples/linear-regression",
        least_squares,
    ),
    Kind(
        "logistic-step",
        "A step of logistic regression",
        "examples/logistic-regression",
        logistic_step,
    ),
    Kind("best-split", "The best split", "examples/decision-trees", best_split),
]
