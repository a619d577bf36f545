"""Problems on a cost threshold, the m-estimate, and a network query."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product

from mlsteps.teaching.exams._writing import fraction, result, table, tex
from mlsteps.teaching.exams.problem import (
    Kind,
    NumericPart,
    Part,
    Problem,
    StableRandom,
)


def costs(rng: StableRandom) -> Problem | None:
    stop = rng.pick([2, 5, 10, 20])
    miss = stop * rng.pick([3, 4, 9, 19])
    prior = Fraction(rng.pick([1, 2, 4, 5, 10]), 100)
    hit, false = Fraction(rng.between(6, 9), 10), Fraction(rng.between(1, 3), 10)
    fraud, honest = prior * hit, (1 - prior) * false
    posterior, threshold = fraud / (fraud + honest), Fraction(stop, stop + miss)
    if abs(posterior - threshold) < 0.02 or posterior.denominator > 50:
        return None
    blocks = posterior > threshold
    return Problem(
        f"The share of payments that are fraud is ${tex(prior)}$. A filter flags a "
        f"fraud with probability ${tex(hit)}$, and an honest payment with probability "
        f"${tex(false)}$. Letting a fraud through costs {miss}, blocking an honest "
        f"payment costs {stop}, and a right decision costs nothing.",
        [
            Part(
                2,
                "Above what probability of fraud should a payment be blocked?",
                f"At probability $q$, blocking is expected to cost ${stop}(1 - q)$, "
                f"and allowing ${miss}q$. They are equal at "
                f"$q = {stop}/({stop} + {miss}) = {tex(threshold)}$.",
            ),
            Part(
                3,
                "Find the probability that a flagged payment is fraud.",
                rf"A payment is a flagged fraud with probability ${tex(prior)} \cdot "
                rf"{tex(hit)} = {tex(fraud)}$, and honest but flagged with probability "
                rf"${tex(1 - prior)} \cdot {tex(false)} = {tex(honest)}$. By Bayes' "
                f"rule the answer is ${tex(fraud)} / {tex(fraud + honest)} = "
                f"{result(posterior)}$.",
            ),
            Part(
                1,
                "Should a flagged payment be blocked?",
                f"**{'Yes' if blocks else 'No'}**: that probability is "
                f"{'above' if blocks else 'below'} ${tex(threshold)}$.",
            ),
        ],
        given={"stop": stop, "miss": miss, "prior": prior, "flags": (hit, false)},
        found={"posterior": posterior, "blocks": blocks},
        numeric=NumericPart(
            "Let $p$ be the probability that a flagged payment is fraud, and $q$ the "
            "probability of fraud above which a payment should be blocked. What is "
            "$p - q$?",
            posterior - threshold,
            places=4,
            steps=[0, 1],
            finish=f"So $p - q = {tex(posterior)} - {tex(threshold)} = "
            f"{tex(posterior - threshold)}$.",
            slips=[
                hit - threshold,
                hit / (hit + false) - threshold,
                prior - threshold,
                fraud - threshold,
                # Bayes' denominator, with a factor or a term left out or wrong.
                *(fraud / d - threshold for d in (fraud + false, honest, false)),
                fraud / (fraud + (1 - prior) * (1 - hit)) - threshold,
                fraud / (fraud + (1 - prior) * (1 - false)) - threshold,
                threshold - posterior,
                posterior - Fraction(1, 2),
                posterior - (1 - threshold),
                posterior - Fraction(stop, miss),
            ],
            essence=(threshold, prior, hit / false),
        ),
    )


def m_estimate(rng: StableRandom) -> Problem | None:
    classes, sizes = ("late", "on time"), rng.several([5, 7, 9, 12], 2)
    snow = rng.several([0, rng.between(1, 3)], 2)
    bus = [rng.between(1, size - 1) for size in sizes]
    steps, scores = [], []
    for name, size, *counts in zip(classes, sizes, snow, bus, strict=True):
        prior = Fraction(size, sum(sizes))
        first, second = (Fraction(count + 1, size + 3) for count in counts)
        scores.append(prior * first * second)
        factors = rf"\tfrac{{{size}}}{{{sum(sizes)}}}" + "".join(
            rf" \cdot \tfrac{{{count} + 1}}{{{size} + 3}}" for count in counts
        )
        steps.append(
            f"*{name.capitalize()}* scores ${factors} = {fraction(scores[-1])}$."
        )
    late, empty = scores[0] / (scores[0] + scores[1]), snow.index(0)
    if abs(late - Fraction(1, 2)) < 0.05 or late.denominator > 60:
        return None

    def late_by(share: Callable[[int, int], float], priors: list[int] = sizes) -> float:
        first, second = (
            prior * share(a, size) * share(b, size)
            for prior, size, a, b in zip(priors, sizes, snow, bus, strict=True)
        )
        return first / (first + second)

    return Problem(
        "Naive Bayes is to predict whether a journey by bus in snow will be late. "
        "*Weather* and *transport* have three values each. These are the counts from "
        "the training set."
        + table(
            ["class", "journeys", "in snow", "by bus"],
            zip(classes, sizes, snow, bus, strict=True),
        ),
        [
            Part(
                2,
                "What probability of *late* do the plain shares give? Why distrust it?",
                f"No journey in snow was {classes[empty]}, so that class scores 0, and "
                f"the probability of *late* is **{empty}**. One empty count in a small "
                "sample overrules all the other evidence.",
            ),
            Part(
                5,
                "Find it again with the m-estimate, for $m = 3$ and $p = 1/3$. Leave "
                "the class priors as plain shares.",
                "Each share becomes $(n_c + mp)/(n + m) = (n_c + 1)/(n + 3)$. "
                f"{' '.join(steps)} Dividing the first by their sum gives "
                f"${result(late)}$.",
            ),
        ],
        given={"sizes": sizes, "snow": snow, "bus": bus},
        found={"late": late},
        numeric=NumericPart(
            "Use the m-estimate, with $m = 3$ and $p = 1/3$, and leave the class "
            "priors as plain shares. What is the probability of *late*?",
            late,
            places=3,
            steps=[],
            finish="Each share becomes $(n_c + mp)/(n + m) = (n_c + 1)/(n + 3)$, and a "
            f"class scores its prior times its two shares. {' '.join(steps)} Dividing "
            f"the first by their sum gives ${result(late)}$.",
            slips=[
                empty,
                scores[0],
                1 - late,
                late_by(lambda c, n: (c + 1) / n),
                late_by(lambda c, n: (c + 1) / (n + 1)),
                late_by(lambda c, n: (c + 1) / (n + 2)),
                late_by(lambda c, n: (c + 1) / (sum(sizes) + 3)),
                late_by(lambda c, n: (c + 1 / 3) / (n + 3)),
                late_by(lambda c, n: (c + 3) / (n + 3)),
                late_by(lambda c, n: c / n or 1 / (n + 3)),
                # No priors, and smoothed ones.
                late_by(lambda c, n: (c + 1) / (n + 3), [1, 1]),
                late_by(lambda c, n: (c + 1) / (n + 3), [n + 1 for n in sizes]),
            ],
            essence=(*sizes, *snow, *bus),
        ),
    )


def network(rng: StableRandom) -> Problem | None:
    flu, pollen = (Fraction(rng.pick([1, 2, 4, 5]), 10) for _ in range(2))
    tenths = sorted(rng.several(range(1, 10), 4), reverse=True)
    cases = list(product(["yes", "no"], repeat=2))
    sneeze = [Fraction(count, 10) for count in tenths]
    chances = list(product([flu, 1 - flu], [pollen, 1 - pollen]))
    joint = [f * p * s for (f, p), s in zip(chances, sneeze, strict=True)]
    evidence = sum(joint, Fraction())
    belief = (joint[0] + joint[1]) / evidence
    explained = joint[0] / (joint[0] + joint[2])
    if belief - explained < 0.05 or max(belief.denominator, explained.denominator) > 60:
        return None
    without_pollen = joint[1] / (joint[1] + joint[3])

    def belief_if(f: float | Fraction, p: float | Fraction) -> float | Fraction:
        sick, well = (p * sneeze[i] + (1 - p) * sneeze[i + 1] for i in (0, 2))
        return f * sick / (f * sick + (1 - f) * well)

    products = [
        [*case, rf"${tex(f)} \cdot {tex(p)} \cdot {tex(s)} = {tex(f * p * s)}$"]
        for case, (f, p), s in zip(cases, chances, sneeze, strict=True)
    ]
    return Problem(
        r"In the network flu $\to$ sneeze $\leftarrow$ pollen, flu has probability "
        f"${tex(flu)}$ and pollen has probability ${tex(pollen)}$."
        + table(
            ["flu", "pollen", "probability of a sneeze"],
            [[*case, s] for case, s in zip(cases, sneeze, strict=True)],
        ),
        [
            Part(
                3,
                "Find the probability of a sneeze.",
                "Multiply the three tables for each case."
                + table(["flu", "pollen", "this case and a sneeze"], products)
                + f"The four add up to ${tex(evidence)}$.",
            ),
            Part(
                2,
                "Find the probability of flu, given a sneeze.",
                f"Take the rows with flu: $({tex(joint[0])} + {tex(joint[1])}) / "
                f"{tex(evidence)} = {result(belief)}$.",
            ),
            Part(
                2,
                "Find it given a sneeze and pollen. Why has it changed?",
                f"Only the rows with pollen remain: ${tex(joint[0])} / ({tex(joint[0])}"
                f" + {tex(joint[2])}) = {result(explained)}$. The pollen explains the "
                "sneeze away. Two independent causes become dependent once their "
                "common effect is seen.",
            ),
        ],
        given={
            "priors": (flu, pollen),
            "sneeze": dict(zip(cases, sneeze, strict=True)),
        },
        found={"chances": [evidence, belief, explained]},
        numeric=NumericPart(
            "What is the probability of flu, given a sneeze?",
            belief,
            places=3,
            steps=[0, 1],
            slips=[
                flu,
                1 - belief,
                evidence,
                belief * evidence,
                belief * evidence / flu,
                joint[0] / evidence,
                (joint[0] + joint[2]) / evidence,
                explained,
                without_pollen,
                # Averaged over pollen as if the sneeze said nothing about it.
                pollen * explained + (1 - pollen) * without_pollen,
                # A prior left out, or the wrong way round.
                belief_if(0.5, pollen),
                belief_if(flu, 0.5),
                belief_if(0.5, 0.5),
                belief_if(flu, 1 - pollen),
            ],
            essence=(flu, pollen, tuple(sneeze)),
        ),
    )


KINDS = [
    Kind("costs", "A cost threshold", "bayesian/bayes-decisions", costs),
    Kind("m-estimate", "The m-estimate", "bayesian/naive-bayes", m_estimate),
    Kind("network", "A network query", "bayesian/belief-networks", network),
]
