"""Read a chapter's questions, and refuse a file that would make a broken quiz."""

import math
import re
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from mlsteps.constraints import Choice

BANK = Path(__file__).parent
_FORMAT = 1
_QUOTES = "Put single quotes around text that has TeX in it"
#: What double quotes make of \beta, \frac, \theta, \rho, \neq and their like.
_LOST_BACKSLASH = re.compile(
    r"[\b\f]|\text\w*\{|\nu\$"
    r"|(?:\t(?:heta|imes|au|frac|op|ilde|anh)|\rho|\right|\neq|\nabla)(?![a-z])"
)


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    correct: bool


@dataclass(frozen=True)
class MultipleChoice:
    ask: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Numeric:
    """In decimals, so that the ends of the accepted range are written exactly."""

    ask: str
    answer: Decimal
    tolerance: Decimal
    why: str


Question = MultipleChoice | Numeric


def quiz_file(chapter: str | Path) -> Path:
    """A chapter's file in the bank, or the user's own file."""
    if Path(chapter).suffix.lower() == ".toml":
        return Path(chapter)
    Choice(*sorted(f.stem for f in BANK.glob("*.toml"))).check("chapter", chapter)
    return BANK / f"{chapter}.toml"


def read_questions(path: Path) -> list[Question]:
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
        if document.get("format") != _FORMAT:
            raise ValueError(
                f"this version reads files that begin 'format = {_FORMAT}'"
            )
        _require_keys("the file", document, {"format", "question"})
        return [
            _question(f"question {number}", table)
            for number, table in enumerate(document["question"], start=1)
        ]
    except ValueError as error:
        hint = f" {_QUOTES}." * ("Unescaped" in str(error))
        raise ValueError(f"Cannot read the quiz {path.name}: {error}.{hint}") from None


def _question(where: str, table: Any) -> Question:
    keys = set(table) if isinstance(table, dict) else set()
    if {"option", "answer"} <= keys:
        raise ValueError(f"{where} has both options and an 'answer'; keep one")
    if keys == {"ask"}:
        raise ValueError(f"{where} needs either options or an 'answer'")
    if keys & {"answer", "tolerance", "why"} and "option" not in keys:
        return _numeric(where, table)
    return _multiple_choice(where, table)


def _numeric(where: str, table: dict[str, Any]) -> Numeric:
    _require_keys(where, table, {"ask", "answer", "why"}, "tolerance")
    answer = _number(f"the answer of {where}", table["answer"])
    tolerance = _number(f"the tolerance of {where}", table.get("tolerance", 0))
    if tolerance < 0:
        raise ValueError(f"the tolerance of {where} is negative")
    return Numeric(str(table["ask"]), answer, tolerance, str(table["why"]))


def _number(what: str, value: object) -> Decimal:
    # To Python a bool is an int, and TOML has both inf and nan.
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return Decimal(str(value))
    raise ValueError(
        f"{what} must be a number without quotes, such as 0.25, but is {value!r}"
    )


def _multiple_choice(where: str, table: dict[str, Any]) -> MultipleChoice:
    _require_keys(where, table, {"ask", "option"})
    options = []
    for number, option in enumerate(table["option"], start=1):
        _require_keys(f"option {number} of {where}", option, {"text", "why"}, "correct")
        correct = option.get("correct") is True
        options.append(Option(str(option["text"]), str(option["why"]), correct))
    if not 2 <= len(options) <= 26 or sum(option.correct for option in options) != 1:
        raise ValueError(
            f"{where} needs 2 to 26 options, exactly one with 'correct = true'"
        )
    return MultipleChoice(str(table["ask"]), tuple(options))


def _require_keys(where: str, table: object, needed: set[str], *optional: str) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{where} needs a heading in double brackets")
    if unknown := set(table) - needed - set(optional):
        raise ValueError(f"{where} has an unknown key, {min(unknown)!r}")
    if missing := {key for key in needed if table.get(key, "") == ""}:
        raise ValueError(f"{where} has no {min(missing)!r}")
    for key, value in table.items():
        if isinstance(value, str) and _LOST_BACKSLASH.search(value):
            raise ValueError(f"the {key!r} of {where} has lost a backslash. {_QUOTES}")
