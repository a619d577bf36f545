"""Serve the page on which a person marks one answer at a time, for the whole class."""

import json
import secrets
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs._feedback import TEMPLATES
from mlsteps.teaching.labs._marking import ASKING, Block
from mlsteps.teaching.labs._spreadsheet import number_in
from mlsteps.teaching.labs._totals import Result, results_in
from mlsteps.teaching.labs._typesetting import typeset
from mlsteps.teaching.labs.edits import take_in_edits
from mlsteps.teaching.labs.gradebook import Gradebook
from mlsteps.teaching.labs.lab import Reading

MAX_COMMENT = 10_000
_PAGES = Path(__file__).with_name("pages")
_FILES = {
    "/": ("marking.html", "text/html"),
    "/marking.js": ("marking.js", "text/javascript"),
    "/marking.css": ("marking.css", "text/css"),
    "/transcript.css": ("transcript.css", "text/css"),
}
_POLICY = (
    "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'"
)


class MarkingBackend:
    """What the page asks for, and what it sends."""

    def __init__(
        self, book: Gradebook, marker: str, report: Callable[[str], None] = print
    ) -> None:
        self.book, self.marker, self.report = book, marker, report
        if not (scheme := book.scheme()).readings:
            raise TeachingError(f"Lab {scheme.lab} has nothing for a person to read.")
        if not self.graded():
            raise TeachingError(f"Nobody in {book.results} has been graded.")

    def graded(self) -> list[Result]:
        """Nothing is kept, since `grade` and a spreadsheet may be at work meanwhile."""
        take_in_edits(self.book, self.report)
        results = sorted(
            results_in(self.book),
            key=lambda r: (r.name.casefold(), r.record.student.id),
        )
        return [result for result in results if result.record.marks.scores is not None]

    def _find(self, student: str, reading: str) -> tuple[Result, Reading]:
        take_in_edits(self.book, self.report)
        scheme, record = self.book.scheme(), self.book.record(student)
        asked = [each for each in scheme.readings if each.id == reading]
        if not (record and asked):
            raise ValueError("The class or the lab has changed. Reload this page.")
        return Result(scheme, record, self.book.entries()), asked[0]

    def overview(self) -> dict[str, Any]:
        scheme, results = self.book.scheme(), self.graded()
        readings = []
        for reading in scheme.readings:
            model = [b for b in scheme.model if b.part == reading.id]
            verdicts = [result.verdict(reading) for result in results]
            used = [text for v in verdicts for text in _paragraphs(v.comment)]
            readings.append({
                "id": reading.id,
                "points": reading.points,
                "rubric": reading.rubric,
                "prompt": typeset("\n\n".join(reading.prompts.values())),
                "model": _html([b for b in model if b.kind not in ASKING]),
                "done": [v.points is not None and not v.is_stale for v in verdicts],
                "comments": [*dict.fromkeys(used)],
            })  # fmt: skip
        n_called = Counter(result.name for result in results)
        students = []
        for result in results:
            student, name = result.record.student, result.name
            if n_called[name] > 1:
                name = f"{name} ({student.id or result.record.marks.file})"
            students.append({"key": student.key, "name": name})
        return {"lab": scheme.lab, "students": students, "readings": readings}

    def answer(self, student: str, reading: str) -> dict[str, Any]:
        result, asked = self._find(student, reading)
        order = result.scheme.readings
        # A written answer is about the experiment before it.
        before = order[: order.index(asked)][-1:] if asked.is_prose else []
        figures = [b for r in before if not r.is_prose for b in result.answer(r)]
        # With nothing in its place, any of the student's writing may be the answer.
        elsewhere = [b for b in result.writing if not (b.part and result.answer(asked))]
        verdict = result.verdict(asked)
        return {
            "answer": _html(result.answer(asked)),
            "context": _html(
                [Block("code", "", "", b.printed, b.pictures) for b in figures]
            ),
            "elsewhere": _html(elsewhere),
            "points": verdict.points,
            "comment": verdict.comment,
            "stale": verdict.is_stale,
            "overruled": result.entered("total") is not None,
            "seen": result.seen(asked),
            "ticks": result.entered(f"read:{reading}", {}).get("ticks", []),
        }

    def save(
        self,
        student: str,
        reading: str,
        points: str | None = None,
        comment: str | None = None,
        ticks: Iterable[int] = (),
        seen: dict[str, str] | None = None,
        replaces: str | None = None,
    ) -> dict[str, Any]:
        """What is None was not touched here, and may have been entered elsewhere.

        ``replaces`` is the comment as the page knew it. The reply has the comment as
        stored, and the points before and after.
        """
        result, asked = self._find(student, reading)
        before = number = result.verdict(asked).points
        if len(comment or "") > MAX_COMMENT:
            raise ValueError(f"A comment may have {MAX_COMMENT:,} characters at most.")
        if points is not None:
            number = number_in(typed := str(points).strip())
            if typed and not (number is not None and 0 <= number <= asked.points):
                raise ValueError(
                    f"The points must be a number between 0 and {asked.points:g}."
                )
            mark = {"points": number, "ticks": [*map(int, ticks)]}
            # The answer that was on the page, though `grade` may have replaced it.
            seen = dict(seen or result.seen(asked))
            self.book.enter(
                self.marker, student, f"read:{reading}", mark | {"seen": seen}
            )
        if comment is not None:
            if replaces is not None:
                comment = _merged(comment, result.verdict(asked).comment, replaces)
            self.book.enter(self.marker, student, f"comment:{reading}", str(comment))
        return {"merged": comment, "before": before, "after": number}


def _merged(ours: str, theirs: str, base: str) -> str:
    """A three-way merge by paragraphs, with their new ones on top."""
    before, stored = _paragraphs(base), _paragraphs(theirs)
    added = [text for text in stored if text not in before + _paragraphs(ours)]
    removed = set(before) - set(stored)
    own = [part for part in ours.split("\n\n") if part.strip() not in removed]
    return "\n\n".join(added + own)


def _paragraphs(comment: str) -> list[str]:
    return [text for part in comment.split("\n\n") if (text := part.strip())]


def _html(blocks: list[Block]) -> str:
    macros: Any = TEMPLATES.get_template("transcript.html").module
    return str(macros.transcript(blocks)).strip()


def marking_server(backend: MarkingBackend) -> tuple[ThreadingHTTPServer, str]:
    """The server, and its address. The token follows a #, and so is never logged."""
    token = secrets.token_urlsafe(24)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(_Handler, backend, token, Lock())
    )
    return server, f"http://127.0.0.1:{server.server_port}/#{token}"


class _Handler(BaseHTTPRequestHandler):
    def __init__(
        self, backend: MarkingBackend, token: str, turn: Lock, *request: Any
    ) -> None:
        self.backend, self.token, self.turn = backend, token, turn
        super().__init__(*request)

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if address.path in _FILES:
            name, kind = _FILES[address.path]
            self._reply(HTTPStatus.OK, (_PAGES / name).read_bytes(), kind)
        else:
            action = (
                self.backend.answer
                if address.path == "/answer"
                else self.backend.overview
            )
            self._act(lambda: action(**dict(parse_qsl(address.query))))

    def do_POST(self) -> None:
        def save() -> object:
            size = min(int(self.headers["Content-Length"]), 20 * MAX_COMMENT)
            return self.backend.save(**json.loads(self.rfile.read(max(size, 0))))

        self._act(save)

    def _act(self, action: Any) -> None:
        # Another site cannot know the token, nor send this header without our consent.
        if not secrets.compare_digest(
            self.headers.get("Token", "").encode(), self.token.encode()
        ):
            status, reply = (
                HTTPStatus.FORBIDDEN,
                {"error": "Open the address that `mlsteps mark` printed."},
            )
        else:
            try:
                with self.turn:
                    status, reply = HTTPStatus.OK, action()
            except (KeyError, TypeError, ValueError, OSError, TeachingError) as error:
                status, reply = HTTPStatus.BAD_REQUEST, {"error": str(error)}
        self._reply(status, json.dumps(reply).encode(), "application/json")

    def _reply(self, status: HTTPStatus, content: bytes, kind: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Security-Policy", _POLICY)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """The marker has no use for a line about every request."""
