"""Problems on the perceptron, a backward pass, and optimizer steps."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product

from mlsteps.teaching.exams._writing import is_short, matrix, table, term, tex, vector
from mlsteps.teaching.exams.problem import (
    Kind,
    NumericPart,
    Part,
    Problem,
    StableRandom,
    dot,
)


def perceptron(rng: StableRandom) -> Problem | None:
    *points, query = rng.several(product(range(-2, 4), repeat=2), 5)
    labels = rng.several([1, 1, -1, -1], 4)
    w, b, rows, margins, scores = (0, 0), 0, [], [], []
    for i in [*range(4)] * 3:
        x, y = points[i], labels[i]
        margins.append(y * (w[0] * x[0] + w[1] * x[1] + b))
        if updates := margins[-1] <= 0:
            w, b = (w[0] + y * x[0], w[1] + y * x[1]), b + y
        rows.append(
            [i + 1, margins[-1], "yes" if updates else "no", f"${vector(w)}$", b]
        )
        scores.append(w[0] * query[0] + w[1] * query[1] + b)
    wrong = [margin <= 0 for margin in margins]
    score = scores[-1]
    if sum(wrong) not in (3, 4) or not any(wrong[4:8]) or any(wrong[8:]) or not score:
        return None

    def score_by(errs: Callable[[int, int], bool], bias_step: int = 1) -> int:
        """Two passes that update when ``errs`` holds of the label and the score."""
        weights = [0, 0, 0]
        for x, y in [*zip(points, labels, strict=True)] * 2:
            if errs(y, dot(weights, [*x, 1])):
                step = zip(weights, [*x, bias_step], strict=True)
                weights = [weight + y * value for weight, value in step]
        return int(dot(weights, [*query, 1]))

    return Problem(
        r"Train a perceptron from $\mathbf{w} = (0, 0)$ and $b = 0$, with learning "
        r"rate 1. Visit the examples in order, and update whenever the margin "
        r"$y(\mathbf{w} \cdot \mathbf{x} + b)$ is zero or less."
        + table(
            ["example", 1, 2, 3, 4],
            [[r"$\mathbf{x}$", *(f"${vector(x)}$" for x in points)], ["$y$", *labels]],
        ),
        [
            Part(
                4,
                r"Make two passes. Give $\mathbf{w}$ and $b$ after each update.",
                r"An update adds $y\mathbf{x}$ to $\mathbf{w}$, and $y$ to $b$."
                + table(
                    ["example", "margin", "update", r"$\mathbf{w}$", "$b$"], rows[:8]
                )
                + rf"We end with $\mathbf{{w}} = {vector(w)}$ and $b = {b}$.",
            ),
            Part(
                1,
                "Find the four margins now. Would a third pass change anything?",
                f"They are ${vector(margins[8:])}$. All are positive, so it would "
                "change **nothing**.",
            ),
            Part(
                1,
                f"Classify ${vector(query)}$.",
                rf"Its score is ${w[0]} \cdot {term(query[0])} + {term(w[1])} \cdot "
                f"{term(query[1])} + {term(b)} = {score}$, so its class is "
                f"${'+1' if score > 0 else '-1'}$.",
            ),
        ],
        given={"X": points, "y": labels, "query": query},
        found={"w": w, "b": b, "score": score},
        numeric=NumericPart(
            r"After two passes, what is the score $\mathbf{w} \cdot \mathbf{x} + b$ of "
            f"the point ${vector(query)}$?",
            score,
            places=0,
            steps=[0, 2],
            slips=[
                score - b,
                scores[3],
                1 if score > 0 else -1,
                score_by(lambda y, s: True),
                score_by(lambda y, s: s <= 0),
                # A score of zero taken for class +1, and a bias that stays or retreats.
                score_by(lambda y, s: (s >= 0) != (y > 0)),
                *(score_by(lambda y, s: y * s <= 0, step) for step in (0, -1)),
            ],
            essence=(*points, *labels),
        ),
    )


def backward_pass(rng: StableRandom) -> Problem | None:
    def roll(count: int) -> list[int]:
        return [rng.pick([-2, -1, 1, 2, 3]) for _ in range(count)]

    x, first, b, second, (y,) = roll(2), [roll(2), roll(2)], roll(2), roll(2), roll(1)
    z = [x[0] * first[0][j] + x[1] * first[1][j] + b[j] for j in range(2)]
    a = [max(value, 0) for value in z]
    s = a[0] * second[0] + a[1] * second[1]
    error = s - y
    # One unit is on and one off, and neither sits on the corner of the ReLU.
    if z[0] * z[1] >= 0 or max(z) > 5 or not 1 < abs(error) < 6:
        return None
    back = [error * weight for weight in second]
    g = [slope * (value > 0) for slope, value in zip(back, z, strict=True)]
    by_first = [[value * slope for slope in g] for value in x]
    by_second = [error * value for value in a]

    def total_from(inputs: Sequence[int]) -> int:
        """With other inputs to the hidden units."""
        on = [v * (value > 0) for v, value in zip(second, inputs, strict=True)]
        return int(sum(x) * (dot(on, inputs) - y) * sum(on))

    return Problem(
        r"A network computes $\mathbf{z} = \mathbf{x}\mathbf{W} + \mathbf{b}$, then "
        r"$\mathbf{a} = \operatorname{ReLU}(\mathbf{z})$, then $s = \mathbf{a} \cdot "
        r"\mathbf{v}$. Its loss is $L = \tfrac12 (s - y)^2$. The example is the row "
        rf"$\mathbf{{x}} = {vector(x)}$, with $y = {y}$, and"
        "\n\n$$\n"
        rf"\mathbf{{W}} = {matrix(first)}, \quad \mathbf{{b}} = {vector(b)}, \quad "
        rf"\mathbf{{v}} = {vector(second)}."
        "\n$$",
        [
            Part(
                2,
                "Make the forward pass, and find the loss.",
                rf"$\mathbf{{z}} = {vector(z)}$, so $\mathbf{{a}} = {vector(a)}$ and "
                rf"$s = {s}$. The loss is $\tfrac12 ({s} - {term(y)})^2 = "
                f"{tex(Fraction(error**2, 2))}$.",
            ),
            Part(
                2,
                r"Find the gradient of $L$ with respect to $\mathbf{v}$.",
                rf"The slope at the output is $s - y = {error}$. Each weight of "
                r"$\mathbf{v}$ multiplies one activation, so the gradient is "
                rf"${error}\,\mathbf{{a}} = {vector(by_second)}$.",
            ),
            Part(
                4,
                r"Find the gradients with respect to $\mathbf{b}$ and $\mathbf{W}$.",
                rf"The gradient at $\mathbf{{a}}$ is ${error}\,\mathbf{{v}} = "
                rf"{vector(back)}$. Unit {z.index(min(z)) + 1} is off and passes "
                rf"nothing back, so at $\mathbf{{z}}$ it is $\mathbf{{g}} = "
                rf"{vector(g)}$. That is also the gradient for $\mathbf{{b}}$. For "
                r"$\mathbf{W}$ it is"
                "\n\n$$\n"
                rf"\mathbf{{x}}^\top \mathbf{{g}} = {matrix(by_first)}."
                "\n$$",
            ),
        ],
        given={"x": x, "y": y, "weights": [*first[0], *first[1], *b, *second]},
        found={"gradient": [*by_first[0], *by_first[1], *g, *by_second]},
        numeric=NumericPart(
            r"The gradient of $L$ with respect to $\mathbf{W}$ has four entries. What "
            "is their sum?",
            sum(x) * sum(g),
            places=0,
            steps=[0, 1, 2],
            slips=[
                sum(g),
                sum(by_second),
                -sum(x) * sum(g),
                sum(x) * error,
                # No ReLU going back, going forward or either way, and a for its slope.
                sum(x) * sum(back),
                sum(x) * (dot(z, second) - y) * second[z.index(max(z))],
                sum(x) * (dot(z, second) - y) * sum(second),
                sum(x) * dot(back, a),
                # No bias, and W transposed.
                total_from([z[j] - b[j] for j in range(2)]),
                total_from([dot(x, first[j]) + b[j] for j in range(2)]),
            ],
            essence=(*x, y, *first[0], *first[1], *b, *second),
        ),
    )


def optimizers(rng: StableRandom) -> Problem | None:
    curvature, bottom = rng.pick([2, 4, 10]), rng.between(1, 5)
    gap = rng.pick([-20, -12, -8, -4, 4, 8, 12, 20])
    rate = rng.pick([Fraction(1, 2), Fraction(1, 5), Fraction(1, 4)]) / curvature
    momentum, start = rng.pick([Fraction(1, 2), Fraction(4, 5)]), bottom + gap
    # With this rate Adagrad's first two gradients are as 4 to 3, and the root is exact.
    own_rate = abs(gap) // 4
    plain, heavy, scaled = [], [], []
    w = u = q = Fraction(start)
    v = squares = Fraction(0)
    for step in (1, 2, 3):
        g = curvature * (w - bottom)
        w -= rate * g
        plain.append([step, g, w])
        g = curvature * (u - bottom)
        v = momentum * v - rate * g
        u += v
        heavy.append([step, g, v, u])
    for step, root in ((1, 4), (2, 5)):
        g = curvature * (q - bottom)
        squares += g**2
        q -= own_rate * g / (root * curvature * own_rate)
        scaled.append([step, g, squares, root * curvature * own_rate, q])
    if squares > 2500 or not all(is_short(number, 3) for number in (rate, w, u)):
        return None

    def end(step: Fraction, ahead: Fraction | int = 0, steps: int = 3) -> Fraction:
        position, speed = Fraction(start), Fraction()
        for _ in range(steps):
            slope = curvature * (position + ahead * speed - bottom)
            speed = momentum * speed - step * slope
            position += speed
        return position

    loss = f"$L(w) = {curvature // 2 if curvature > 2 else ''}(w - {bottom})^2$"
    return Problem(
        f"Minimize {loss}. Each part starts afresh from $w = {start}$.",
        [
            Part(
                2,
                rf"Take three steps of gradient descent, with $\alpha = {tex(rate)}$.",
                rf"The gradient is $g = {curvature}(w - {bottom})$, and a step "
                r"subtracts $\alpha g$." + table(["step", "$g$", "$w$"], plain),
            ),
            Part(
                3,
                r"Take three steps with momentum, $v \leftarrow \mu v - \alpha g$ and "
                rf"$w \leftarrow w + v$, for the same $\alpha$, $\mu = {tex(momentum)}$"
                " and $v = 0$ at first.",
                "The first step is the same, and later ones keep part of the one "
                "before." + table(["step", "$g$", "$v$", "$w$"], heavy),
            ),
            Part(
                3,
                rf"Take two steps of Adagrad, with $\alpha = {own_rate}$ and "
                r"$\epsilon = 0$.",
                r"Add $g^2$ to $s$, then subtract $\alpha g / \sqrt{s}$ from $w$."
                + table(["step", "$g$", "$s$", r"$\sqrt{s}$", "$w$"], scaled),
            ),
        ],
        given={
            "loss": (curvature, bottom),
            "start": start,
            "settings": (rate, momentum, own_rate),
        },
        found={"ends": [w, u, q]},
        numeric=NumericPart(
            r"A step with momentum is $v \leftarrow \mu v - \alpha g$ and then "
            r"$w \leftarrow w + v$, where $g$ is the gradient. With "
            rf"$\alpha = {tex(rate)}$ and $\mu = {tex(momentum)}$, what is $w$ after "
            "three steps?",
            u,
            places=2,
            steps=[],
            finish=f"The gradient is $g = {curvature}(w - {bottom})$."
            + table(["step", "$g$", "$v$", "$w$"], heavy),
            slips=[
                w,
                v,
                bottom,
                *(end(rate, steps=steps) for steps in (2, 4)),
                # Half the gradient, a moving average of gradients, and Nesterov's rule.
                end(rate / 2),
                end(rate * (1 - momentum)),
                end(rate, ahead=momentum),
            ],
            essence=(bottom, gap, rate * curvature, momentum),
            setting=f"Minimize {loss}, starting from $w = {start}$ and $v = 0$.",
        ),
    )


KINDS = [
    Kind("perceptron", "Perceptron updates", "linear/perceptron", perceptron),
    Kind("backward-pass", "One backward pass", "neural/backpropagation", backward_pass),
    Kind("optimizers", "Optimizer steps", "neural/optimizers", optimizers),
]
