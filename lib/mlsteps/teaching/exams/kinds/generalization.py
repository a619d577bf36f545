"""Problems on pessimistic pruning, ridge and the lasso, and comparing two models."""

from fractions import Fraction
from itertools import product

from mlsteps.teaching.exams._writing import is_short, result, table, tex, vector
from mlsteps.teaching.exams.problem import (
    Kind,
    NumericPart,
    Part,
    Problem,
    StableRandom,
)


def pruning(rng: StableRandom) -> Problem | None:
    penalty = rng.pick([Fraction(1, 2), Fraction(1), Fraction(2)])
    children = {
        name: [(rng.between(0, 9), rng.between(0, 9)) for _ in range(size)]
        for name, size in zip("AB", rng.several([2, 3], 2), strict=True)
    }
    leaves = [*children["A"], *children["B"]]
    if any(yes == no for yes, no in leaves):
        return None
    steps, cut, costs, choices = [], [], [], []
    for name, below in children.items():
        counts, errors = _pooled(below), [min(leaf) for leaf in below]
        as_leaf, as_split = min(counts) + penalty, sum(errors) + penalty * len(below)
        if as_leaf == as_split or min(counts) == sum(errors):
            return None
        cut.append(as_leaf < as_split)
        costs.append(min(as_leaf, as_split))
        choices.append((as_leaf, as_split))
        steps.append(
            f"As a leaf, {name} has the counts ${vector(counts)}$ and costs "
            f"${min(counts)} + {tex(penalty)} = {tex(as_leaf)}$. Its leaves cost "
            rf"${' + '.join(map(str, errors))} + {len(below)} \cdot {tex(penalty)} = "
            f"{tex(as_split)}$. So we **{'cut' if cut[-1] else 'keep'}** that split."
        )
    root, subtree = _pooled(leaves), costs[0] + costs[1]
    root_cost, n = min(root) + penalty, sum(root)
    if root_cost == subtree or cut[0] == cut[1] or n % 5:
        return None
    cost, change = min(root_cost, subtree), (root_cost - subtree) / n
    kept = sum(1 if c else len(b) for c, b in zip(cut, children.values(), strict=True))
    rows = [
        [f"{name}{number}", name, *leaf]
        for name, below in children.items()
        for number, leaf in enumerate(below, start=1)
    ]
    return Problem(
        "The root of a tree has two children, A and B, whose own children are leaves. "
        "Prune it pessimistically: a leaf costs its training errors plus "
        rf"$\Omega = {tex(penalty)}$."
        + table(["leaf", "parent", "class yes", "class no"], rows),
        [
            Part(
                4,
                "Find what A and B each cost as a leaf, and as a split. Which of the "
                "two splits are cut?",
                "\n\n".join(steps),
            ),
            Part(
                2,
                "After that, find the same two costs for the root. Is its split cut?",
                f"As a leaf, the root has the counts ${vector(root)}$ and costs "
                f"${min(root)} + {tex(penalty)} = {tex(root_cost)}$. Its children, as "
                f"pruned, cost ${tex(costs[0])} + {tex(costs[1])} = {tex(subtree)}$. "
                f"So we **{'cut' if root_cost < subtree else 'keep'}** it.",
            ),
            Part(
                1,
                "Find the pessimistic estimate of the pruned tree's error rate.",
                f"Divide its cost by the {n} examples: "
                f"${tex(cost)} / {n} = {result(cost / n)}$.",
            ),
        ],
        given={"children": children, "penalty": penalty},
        found={"error": cost / n},
        # Not the final rate, which is often right without a look at the root, and
        # otherwise without a look at A and B.
        numeric=NumericPart(
            "Work from the bottom up. Once the splits at A and B are decided, by how "
            "much would cutting the root's split change the tree's pessimistic error "
            "rate, its cost for each example? A fall is negative.",
            change,
            places=4,
            steps=[0, 1],
            finish=f"There are {n} examples, so the rate would change by "
            f"$({tex(root_cost)} - {tex(subtree)}) / {n}$.",
            slips=[
                -change,
                root_cost / n,
                subtree / n,
                *(
                    (root_cost - a - b) / n
                    for a, b in product(*choices)
                    if a + b > subtree
                ),
                # No penalties, in the last step or in any.
                change + (kept - 1) * penalty / n,
                Fraction(min(root) - sum(map(min, leaves)), n),
            ],
            essence=(penalty, *sorted(tuple(sorted(c)) for c in children.values())),
        ),
    )


def _pooled(leaves: list[tuple[int, int]]) -> tuple[int, int]:
    return sum(yes for yes, _ in leaves), sum(no for _, no in leaves)


def _soften(weights: list[Fraction], threshold: Fraction) -> list[Fraction]:
    return [w - max(-threshold, min(w, threshold)) for w in weights]


def shrinkage(rng: StableRandom) -> Problem | None:
    n, ridge_strength = rng.pick([10, 20, 40, 60]), rng.pick([5, 10, 15, 20, 40, 60])
    sizes = [Fraction(size, 2) for size in rng.several(range(1, 17), 4)]
    z = [size * rng.pick([-1, 1]) for size in sizes]
    threshold, factor = Fraction(rng.between(2, 8), 2), Fraction(n, n + ridge_strength)
    kept = [v for v in z if abs(v) > threshold]
    # Worth setting when a weight is dropped, and weights of both signs are kept.
    if not (2 <= len(kept) <= 3 and min(kept) < 0 < max(kept)):
        return None
    if threshold in sizes or not is_short(factor, 2):
        return None
    ridge = [factor * v for v in z]
    lasso = _soften(z, threshold)
    query = [rng.pick([-2, -1, 1, 2, 3]) for _ in z]

    def predict(weights: list[Fraction]) -> Fraction:
        return sum((w * x for w, x in zip(weights, query, strict=True)), Fraction())

    return Problem(
        f"A table of {n} examples has a centered target, and four standardized columns "
        rf"that are uncorrelated: $\mathbf{{X}}^\top \mathbf{{X}} = {n}\,\mathbf{{I}}$."
        " These are the least-squares weights."
        + table(["column", "1", "2", "3", "4"], [["weight", *z]]),
        [
            Part(
                2,
                r"Find the weights of ridge regression, which minimizes $\text{RSS} + "
                rf"\lambda \sum_j w_j^2$, with $\lambda = {ridge_strength}$.",
                "The columns are uncorrelated, so each weight is found alone. Ridge "
                rf"multiplies it by $n/(n + \lambda) = {n}/{n + ridge_strength} = "
                f"{tex(factor)}$, which gives ${vector(ridge)}$.",
            ),
            Part(
                3,
                r"Find the weights of the lasso, which minimizes $\text{RSS}/(2n) + "
                rf"\lambda \sum_j \lvert w_j \rvert$, with $\lambda = "
                f"{tex(threshold)}$.",
                "Soft thresholding moves each least-squares weight toward zero by "
                f"${tex(threshold)}$, and stops at zero. That gives ${vector(lasso)}$.",
            ),
            Part(
                1,
                r"For each method, what is the smallest $\lambda$ that makes every "
                "weight zero?",
                "For the lasso it is the size of the largest least-squares weight, "
                f"${tex(max(sizes))}$. For ridge there is **none**, since its factor "
                "is always positive.",
            ),
        ],
        given={"n": n, "z": z, "strengths": [ridge_strength, threshold]},
        found={"ridge": ridge, "lasso": lasso, "all_zero": max(sizes)},
        numeric=NumericPart(
            r"The lasso minimizes $\text{RSS}/(2n) + \lambda \sum_j \lvert w_j "
            rf"\rvert$. With $\lambda = {tex(threshold)}$, what does it predict for "
            f"the standardized example ${vector(query)}$?",
            predict(lasso),
            places=2,
            steps=[1],
            finish="The intercept is 0, so the prediction is the dot product "
            rf"${vector(lasso)} \cdot {vector(query)} = {tex(predict(lasso))}$.",
            slips=[
                predict(z),
                predict([v if v in kept else Fraction() for v in z]),
                predict([v - threshold for v in z]),
                predict([v - threshold * v / abs(v) for v in z]),
                predict([max(v - threshold, Fraction()) for v in z]),
                predict([abs(v) for v in lasso]),
                predict([v / (1 + threshold) for v in z]),
                predict([v * n / (n + threshold) for v in z]),
                *(predict(_soften(z, threshold / k)) for k in (2, n, 2 * n)),
                predict(_soften(z, 2 * threshold)),
            ],
            essence=(threshold, *sorted(zip(z, query, strict=True))),
        ),
    )


def comparing(rng: StableRandom) -> Problem | None:
    n, root = rng.pick([200, 250, 400, 500]), rng.pick([5, 6, 8, 10])
    a = rng.between(root**2 // 4, 3 * root**2 // 4)
    b, both = root**2 - a, rng.between(5, 40)
    z = Fraction(a - b, root)
    # Near 1.96, the exact test and the approximate one can disagree.
    if not (0.5 < abs(z) < 1.7 or 2.3 < abs(z) < 4):
        return None
    significant = abs(z) > 1.96
    errors = Fraction(a + both, n), Fraction(b + both, n)
    return Problem(
        f"Two models, A and B, are tested on the same {n} examples."
        + table(
            ["", "B right", "B wrong"],
            [["A right", n - a - b - both, b], ["A wrong", a, both]],
        ),
        [
            Part(
                1,
                "Find each model's error rate.",
                f"A's is $({a} + {both})/{n} = {tex(errors[0])}$, and B's is "
                f"$({b} + {both})/{n} = {tex(errors[1])}$.",
            ),
            Part(
                3,
                "Find McNemar's $z$, without a continuity correction. Is the "
                r"difference significant at the 5% level, where $\lvert z \rvert$ must "
                "pass 1.96?",
                f"Only the disagreements count: A alone is wrong on $a = {a}$, and B "
                rf"alone on $b = {b}$. So $z = (a - b)/\sqrt{{a + b}} = {a - b}/{root} "
                f"= {result(z)}$, and either sign is fine. The difference is "
                + (
                    f"**significant**, in favor of {'B' if z > 0 else 'A'}."
                    if significant
                    else "**not significant**, which does not show the models equal."
                ),
            ),
            Part(
                2,
                "What would $z$ be on a test set four times as large, with every count "
                "in proportion?",
                "The difference grows four times and the square root only twice, so "
                f"$z$ doubles, to ${result(2 * z)}$.",
            ),
        ],
        given={"a": a, "b": b, "n": n},
        found={"z": z, "significant": significant},
        numeric=NumericPart(
            r"What is $\lvert z \rvert$ in McNemar's test, without a continuity "
            "correction?",
            abs(z),
            places=2,
            steps=[1],
            slips=[
                z**2,
                abs(z) / root,
                abs(z) - Fraction(1, root),
                abs(a - b) / (a + b + 2 * both) ** 0.5,
                abs(a - b) / n**0.5,
                (abs(z) - Fraction(1, root)) ** 2,
                # The test for two separate test sets.
                abs(a - b) / (n * sum(e * (1 - e) for e in errors)) ** 0.5,
            ],
            essence=tuple(sorted([a, b])),
        ),
    )


KINDS = [
    Kind("pruning", "Pessimistic pruning", "generalization/pruning", pruning),
    Kind(
        "shrinkage",
        "Ridge and soft thresholding",
        "generalization/regularization",
        shrinkage,
    ),
    Kind(
        "comparing",
        "Comparing two models",
        "generalization/comparing-models",
        comparing,
    ),
]
