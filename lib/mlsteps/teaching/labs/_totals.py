"""One student's result: the checks' marks together with what people have entered."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mlsteps.teaching.labs._marking import ASKING, Block
from mlsteps.teaching.labs.gradebook import Entries, Gradebook, Record, Scheme, digest
from mlsteps.teaching.labs.lab import Reading


@dataclass(frozen=True)
class Verdict:
    """A person's mark for one answer. It ``is_stale`` if that has since changed."""

    points: float | None = None
    comment: str = ""
    is_stale: bool = False


@dataclass(frozen=True)
class Result:
    scheme: Scheme
    record: Record
    entries: Entries

    def entered(self, field: str, default: Any = None) -> Any:
        value = self.entries.get((self.record.student.key, field))
        return default if value is None else value

    @property
    def name(self) -> str:
        return str(self.entered("name", self.record.student.name))

    @property
    def readings(self) -> list[Reading]:
        return [] if self.entries.get(("", "checks only")) else self.scheme.readings

    def answer(self, reading: Reading) -> list[Block]:
        blocks = self.record.marks.blocks
        return [b for b in blocks if b.part == reading.id and b.kind not in ASKING]

    @property
    def writing(self) -> list[Block]:
        """All that could be an answer for a person to read, wherever it stands."""
        parts = {reading.id for reading in self.scheme.readings}
        blocks = self.record.marks.blocks
        last_check = max(
            (i for i, b in enumerate(blocks) if b.kind == "check"), default=-1
        )
        return [
            block
            for place, block in enumerate(blocks)
            if block.kind in ("markdown", "raw")
            or (block.kind == "code" and block.part in parts)
            or (block.kind == "code" and block.text and place > last_check)
        ]

    def seen(self, reading: Reading) -> dict[str, str]:
        """Digests of what a marker has before them, to keep with their mark."""
        blocks = self.answer(reading)
        return {
            "answer": digest([(block.kind, block.text) for block in blocks]),
            "output": digest([(b.printed, b.pictures, b.error) for b in blocks]),
            "work": self.handed_in,
        }

    def verdict(self, reading: Reading) -> Verdict:
        entry, now = self.entered(f"read:{reading.id}", {}), self.seen(reading)
        changed = {
            name for name in now if entry.get("seen", now).get(name) != now[name]
        }
        # An experiment runs on the functions above it. But if no cell has changed, a
        # new output is only that of a timing or of a random draw.
        is_stale = "answer" in changed or changed == {"output", "work"}
        points, comment = entry.get("points"), self.entered(f"comment:{reading.id}", "")
        # Only a student who wrote nothing that could be this answer gets 0 unread.
        if points is None and not self.writing and self.record.marks.scores is not None:
            points = 0.0
        return Verdict(points, comment, is_stale and entry.get("points") is not None)

    @property
    def handed_in(self) -> str:
        """A digest of the work, to keep with a mark or total that was typed for it."""
        cells = self.record.submission.cells if self.record.submission else []
        return digest([cell.source for cell in cells])

    @property
    def outdated(self) -> list[str]:
        """Which of the mark and the total were typed before the work last changed."""
        typed = [name for name in ("mark", "total") if self.entered(name) is not None]
        return [
            n for n in typed if self.entered(f"seen:{n}") not in (None, self.handed_in)
        ]

    @property
    def unread(self) -> int:
        verdicts = map(self.verdict, self.readings)
        return sum(v.points is None or v.is_stale for v in verdicts)

    @property
    def mark(self) -> float | None:
        """From the checks, unless the teacher has typed over it."""
        marks = self.record.marks
        # One from an old marks.csv stands until there is work to grade.
        found = self.entered("old mark") if marks.scores is None else marks.total
        mark: float | None = self.entered("mark", found)
        return mark

    @property
    def is_late(self) -> bool | None:
        told = self.entered("late in sheet", self.record.student.late)
        is_late: bool | None = self.entered("late", told)
        return is_late

    @property
    def before_penalty(self) -> float:
        read = sum(self.verdict(reading).points or 0 for reading in self.readings)
        return (self.mark or 0) + read

    @property
    def penalty(self) -> float:
        percent = float(self.entries.get(("", "late penalty"), 0))
        return round(self.before_penalty * percent / 100, 2) if self.is_late else 0

    @property
    def total(self) -> float | None:
        """None until it is final."""
        if self.entered("total") is not None:
            # A typed total keeps its share, if the lab has gained or lost points since.
            share = self.out_of / (self.entered("total out of") or self.out_of or 1)
            return round(float(self.entered("total")) * share, 6)
        if self.mark is None or self.unread:
            return None
        return round(self.before_penalty - self.penalty, 6)

    @property
    def out_of(self) -> float:
        read = sum(reading.points for reading in self.readings)
        return sum(self.scheme.points.values()) + read


def results_in(book: Gradebook) -> Iterator[Result]:
    scheme, entries = book.scheme(), book.entries()
    return (Result(scheme, record, entries) for record in book.records())
