"""What a pencil problem is made of, and the random numbers that vary it."""

import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

from mlsteps.teaching.exams._writing import Exact

_T = TypeVar("_T")
_PRACTICE_VERSIONS = 3


class StableRandom:
    """Python promises to keep the stream of ``random()``, but not of ``choice()``."""

    def __init__(self, seed: str) -> None:
        self._uniform = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        """A whole number, with both ends included."""
        return low + int(self._uniform() * (high - low + 1))

    def pick(self, options: Sequence[_T]) -> _T:
        return options[self.between(0, len(options) - 1)]

    def several(self, options: Iterable[_T], n: int) -> list[_T]:
        """Without repeats, in random order."""
        return sorted(options, key=lambda _: self._uniform())[:n]


@dataclass(frozen=True)
class Part:
    """One question and its worked answer, both in Markdown."""

    points: int
    question: str
    working: str


@dataclass(frozen=True)
class NumericPart:
    """A question for a bank, which needs the setting but none of the parts."""

    question: str
    answer: Exact
    #: The decimal places to answer to.
    places: int
    #: The parts, by position, whose working leads to the answer.
    steps: Sequence[int]
    #: What typical mistakes give. A bank leaves out a variant where one would pass.
    slips: Sequence[Exact | float]
    #: Equal for two variants that are the same calculation in another dress.
    essence: Hashable
    #: Any working that the steps lack.
    finish: str = ""
    #: Replaces the problem's setting, where that does not suit.
    setting: str = ""


@dataclass(frozen=True)
class Problem:
    setting: str
    parts: list[Part]
    #: The numbers that the setting gives and that the working finds, for the tests.
    given: dict[str, Any]
    found: dict[str, Any]
    numeric: NumericPart

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    #: The page that teaches it, under ``book/``.
    chapter: str
    attempt: Callable[[StableRandom], Problem | None]

    def problem(self, seed: int | str) -> Problem:
        """Each kind has its own stream, which the choice of topics leaves alone."""
        rng = StableRandom(f"{self.name} {seed}")
        while (problem := self.attempt(rng)) is None:
            pass
        return problem

    def practice_problems(self) -> list[Problem]:
        """Those that the site publishes, with seeds that no exam has."""
        distinct: dict[Hashable, Problem] = {}
        problems = (self.problem(f"practice {i}") for i in count())
        while len(distinct) < _PRACTICE_VERSIONS:
            problem = next(problems)
            distinct.setdefault(problem.numeric.essence, problem)
        return list(distinct.values())


def dot(first: Iterable[Any], second: Iterable[Any]) -> Any:
    return sum(a * b for a, b in zip(first, second, strict=True))


def only_best(scores: Sequence[Any]) -> int | None:
    """The position of the highest score, unless it is shared."""
    best = max(scores)
    return scores.index(best) if scores.count(best) == 1 else None
