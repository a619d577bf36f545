"""A problem on the first principal axis of five points."""

from fractions import Fraction

from mlsteps.teaching.exams._writing import matrix, result, table, term, tex, vector
from mlsteps.teaching.exams.problem import (
    Kind,
    NumericPart,
    Part,
    Problem,
    StableRandom,
)

_AXES = [(1, 1), (1, -1), (2, 1), (2, -1), (1, 2), (1, -2), (3, 1), (1, -3)]


def principal_axis(rng: StableRandom) -> Problem | None:
    a, b = rng.pick(_AXES)
    mean = rng.between(5, 9), rng.between(5, 9)
    centered = [(rng.between(-4, 4), rng.between(-4, 4)) for _ in range(4)]
    centered.append((-sum(u for u, _ in centered), -sum(v for _, v in centered)))
    if max(map(abs, centered[-1])) > 4:
        return None
    uu, uv, vv = (
        sum(x[i] * x[j] for x in centered) for i, j in [(0, 0), (0, 1), (1, 1)]
    )
    # Keep a covariance matrix of whole numbers that only stretches the chosen axis.
    if (uu * a + uv * b) * b != (uv * a + vv * b) * a or uu % 4 or uv % 4 or vv % 4:
        return None
    p, c, q = uu // 4, uv // 4, vv // 4
    first = Fraction(p * a + c * b, a)
    second = p + q - first
    if not first > second > 0:
        return None
    u, v = centered[0]
    along, length = a * u + b * v, a**2 + b**2
    # The point to rebuild lies on neither axis.
    if len(set(centered)) < 5 or not along or a * v == b * u:
        return None
    points = [(mean[0] + u, mean[1] + v) for u, v in centered]
    share, step = first / (p + q), Fraction(along, length)
    rebuilt = mean[0] + step * a, mean[1] + step * b

    def along_axis(i: int, j: int) -> Fraction:
        return mean[0] + Fraction(i * u + j * v, i**2 + j**2) * i

    root = rf"\sqrt{{{length}}}"
    return Problem(
        "Find the principal components of these five points, without standardizing. "
        "Divide by $n - 1$ for a variance or a covariance."
        + table(
            ["point", *"ABCDE"],
            [[f"$x_{j + 1}$", *(x[j] for x in points)] for j in range(2)],
        ),
        [
            Part(
                2,
                "Center the points, and find their covariance matrix.",
                f"The mean is ${vector(mean)}$, so the centered points are "
                f"{', '.join(f'${vector(x)}$' for x in centered)}. The sums of squares "
                f"are ${uu}$ and ${vv}$, and the products add up to ${uv}$. Dividing "
                "by 4,\n\n$$\n"
                rf"\mathbf{{\Sigma}} = {matrix([[p, c], [c, q]])}."
                "\n$$",
            ),
            Part(
                2,
                "Find its eigenvalues, and the share of the variance that the first "
                "component explains.",
                rf"The characteristic equation is $({p} - \lambda)({q} - \lambda) - "
                rf"{term(c)}^2 = \lambda^2 - {p + q}\lambda + {p * q - c**2} = 0$, "
                f"with roots ${tex(first)}$ and ${tex(second)}$. The share is "
                rf"$\lambda_1 / (\lambda_1 + \lambda_2) = {result(share)}$.",
            ),
            Part(
                2,
                "Find the first principal axis, as a vector of length 1.",
                rf"With $\lambda = {tex(first)}$, the first row of "
                r"$\mathbf{\Sigma} - \lambda \mathbf{I}$ is "
                f"${vector([p - first, c])}$. Its dot product with the axis must be 0, "
                rf"so $\mathbf{{v}}_1 = {vector([a, b])} / {root}$. The opposite "
                "vector is equally right.",
            ),
            Part(
                2,
                "Reconstruct point A from its first score, in the original units.",
                rf"Its score is ${vector([u, v])} \cdot \mathbf{{v}}_1 = {along} / "
                rf"{root}$. Times $\mathbf{{v}}_1$, that is ${tex(step)} \cdot "
                f"{vector([a, b])}$, whichever sign the axis has. Adding the mean "
                f"gives ${vector(rebuilt)}$.",
            ),
        ],
        given={"X": points},
        found={
            "variances": [first, second],
            "share": share,
            "axis": (a, b),
            "rebuilt": rebuilt,
        },
        numeric=NumericPart(
            "Reconstruct point A from its first score, in the original units. "
            "What is $x_1$ in the reconstruction?",
            rebuilt[0],
            places=2,
            steps=[0, 1, 2, 3],
            slips=[
                step * a,
                mean[0] + along * a,
                mean[0] + along * a / length**0.5,
                mean[0] + along / length**0.5,
                rebuilt[1],
                # The second axis, the first with its entries swapped or a sign lost,
                # and the diagonal that standardizing gives.
                along_axis(-b, a),
                along_axis(b, a),
                along_axis(a, -b),
                along_axis(1, 1 if c > 0 else -1),
                Fraction(a * points[0][0] + b * points[0][1], length) * a,
                points[0][0],
            ],
            essence=(centered[0], *sorted(centered[1:])),
        ),
    )


KINDS = [
    Kind(
        "principal-axis",
        "A principal axis",
        "unsupervised/principal-components",
        principal_axis,
    )
]
