"""Find the problems of a paper that its students may have seen.

A seed must keep its numbers, so such a problem cannot be rolled again. Only another
seed avoids it.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from mlsteps.teaching.exams.problem import Kind, Problem

_SEEDS_TRIED = 30


def repeats(seed: int, kinds: Sequence[Kind], folder: Path) -> list[str]:
    """A line for each problem that the practice page, or a seed in ``folder``, has too.

    The last line suggests a seed that repeats nothing, if one is near.
    """
    names = (re.fullmatch(r"exam-(\d+)(-key)?", p.stem) for p in folder.glob("*.html"))
    others = sorted({int(name[1]) for name in names if name} - {seed})
    seen: dict[tuple[str, str], str] = {}
    for kind in kinds:
        places = [(f"also that of seed {n}", kind.problem(n)) for n in others]
        places += [("solved on the practice page", p) for p in kind.practice_problems()]
        seen |= {(kind.name, _text(problem)): place for place, problem in places}

    def repeated_by(seed: int) -> list[str]:
        keys = [(kind.name, _text(kind.problem(seed))) for kind in kinds]
        return [f"The {key[0]} problem is {seen[key]}." for key in keys if key in seen]

    if lines := repeated_by(seed):
        for fresh in range(seed + 1, seed + 1 + _SEEDS_TRIED):
            if not repeated_by(fresh):
                return [*lines, f"For a paper with no repeats, use --seed {fresh}."]
    return lines


def _text(problem: Problem) -> str:
    return problem.setting + "".join(part.question for part in problem.parts)
