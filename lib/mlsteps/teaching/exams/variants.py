"""Many variants of a kind's numeric question, for a graded quiz."""

from decimal import ROUND_HALF_UP, Decimal

from mlsteps.teaching.exams.problem import Kind, NumericPart, Problem
from mlsteps.widgets.quizzes.bank import Numeric

# By decimal places. Each allows for working that is rounded as the question says.
_TOLERANCES = {
    0: Decimal(0),
    2: Decimal("0.02"),
    3: Decimal("0.005"),
    4: Decimal("0.0005"),
}
# A kind has run dry when so many rolls in a row bring nothing new.
_PATIENCE = 1000


def variants(kind: Kind, seed: int, count: int) -> list[Numeric]:
    """Fewer than ``count`` if the kind runs dry. A larger count only adds to them."""
    seen = {problem.numeric.essence for problem in kind.practice_problems()}
    questions: list[Numeric] = []
    roll = last_new = 0
    while len(questions) < count and roll - last_new < _PATIENCE:
        roll += 1
        # Not the bare seed, whose paper may be handed out with its key.
        problem = kind.problem(f"bank {seed} {roll}")
        if problem.numeric.essence in seen or not _rejects_slips(problem.numeric):
            continue
        question = _question(problem)
        if not _invites_a_guess(question, questions):
            seen.add(problem.numeric.essence)
            questions.append(question)
            last_new = roll
    return questions


def _invites_a_guess(question: Numeric, earlier: list[Numeric]) -> bool:
    """No number may pass more than one variant in ten, wherever the bank ends."""
    answers = sorted(q.answer for q in [*earlier, question])
    most = max(1, len(answers) // 10)
    # A guess midway between two answers passes both, and all that lie between them.
    return any(
        high - low <= 2 * question.tolerance
        for low, high in zip(answers, answers[most:], strict=False)
    )


def _rejects_slips(part: NumericPart) -> bool:
    # A student who slips also rounds: the working, and at last to a whole number.
    margin = 2 * float(_TOLERANCES[part.places]) if part.places else 0.5
    return all(abs(float(slip - part.answer)) > margin for slip in part.slips)


def _question(problem: Problem) -> Numeric:
    part = problem.numeric
    exact = Decimal(part.answer.numerator) / part.answer.denominator
    answer = exact.quantize(Decimal(10) ** -part.places, ROUND_HALF_UP)
    digits = "four" if part.places == 4 else "three"
    precision = (
        f"Give your answer to {part.places} decimal places. If you round in your "
        f"working, keep at least {digits} places and {digits} significant figures."
        if part.places
        else "Give your answer as a whole number."
    )
    steps = [problem.parts[position] for position in part.steps]
    return Numeric(
        _paragraphs(part.setting or problem.setting, f"{part.question} {precision}"),
        answer,
        _TOLERANCES[part.places],
        _paragraphs(
            *(f"**{step.question}** {step.working}" for step in steps),
            part.finish,
            f"The answer is ${answer}$.",
        ),
    )


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text.strip() for text in texts if text)
