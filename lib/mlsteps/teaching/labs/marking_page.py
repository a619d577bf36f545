"""Serve the page on which a person marks one answer at a time, for the whole class."""

import json
import secrets
from collections import Counter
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
from mlsteps.teaching.labs._totals import Result, results_in
from mlsteps.teaching.labs._typesetting import typeset
from mlsteps.teaching.labs.gradebook import Gradebook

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


class Desk:
    """What the page asks for, and what it sends."""

    def __init__(self, book: Gradebook, marker: str) -> None:
        self.book, self.marker, self.scheme = book, marker, book.scheme()
        self.readings = {reading.id: reading for reading in self.scheme.readings}
        if not self.readings:
            raise TeachingError(
                f"Lab {self.scheme.lab} has nothing for a person to read."
            )
        results = sorted(results_in(book), key=lambda result: result.name.casefold())
        graded = [r.record for r in results if r.record.marks.scores is not None]
        self.records = {record.student.key: record for record in graded}
        if not self.records:
            raise TeachingError(f"Nobody in {book.results} has been graded.")

    def overview(self) -> dict[str, Any]:
        entries = self.book.entries()
        results = [Result(self.scheme, r, entries) for r in self.records.values()]
        readings = []
        for reading in self.readings.values():
            model = [b for b in self.scheme.model if b.part == reading.id]
            verdicts = [result.verdict(reading) for result in results]
            used = Counter(line for v in verdicts for line in v.comment.splitlines())
            readings.append({
                "id": reading.id,
                "points": reading.points,
                "rubric": reading.rubric,
                "prompt": typeset("\n\n".join(reading.prompts.values())),
                "model": _html([b for b in model if b.kind not in ASKING]),
                "done": [v.points is not None and not v.is_stale for v in verdicts],
                "comments": [line for line in used if line.strip()],
            })  # fmt: skip
        students = [{"key": r.record.student.key, "name": r.name} for r in results]
        return {"lab": self.scheme.lab, "students": students, "readings": readings}

    def answer(self, student: str, reading: str) -> dict[str, Any]:
        result = Result(self.scheme, self.records[student], self.book.entries())
        asked, order = self.readings[reading], list(self.readings.values())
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
            "ticks": result.entered(f"read:{reading}", {}).get("ticks", []),
        }

    def save(
        self, student: str, reading: str, points: float | None, comment: str, ticks: Any
    ) -> dict[str, Any]:
        asked = self.readings[reading]
        if points is not None and not 0 <= points <= asked.points:
            raise ValueError(f"The points must lie between 0 and {asked.points:g}.")
        if len(comment) > MAX_COMMENT:
            raise ValueError(f"A comment may have {MAX_COMMENT:,} characters at most.")
        seen = Result(self.scheme, self.records[student], {}).seen(asked)
        value = {"points": points, "comment": str(comment), "ticks": [*map(int, ticks)]}
        self.book.enter(self.marker, student, f"read:{reading}", value | {"seen": seen})
        return {}


def _html(blocks: list[Block]) -> str:
    macros: Any = TEMPLATES.get_template("transcript.html").module
    return str(macros.transcript(blocks)).strip()


def marking_server(desk: Desk) -> tuple[ThreadingHTTPServer, str]:
    """The server, and its address. The token follows a #, and so is never logged."""
    token = secrets.token_urlsafe(24)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(_Handler, desk, token, Lock())
    )
    return server, f"http://127.0.0.1:{server.server_port}/#{token}"


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, desk: Desk, token: str, turn: Lock, *request: Any) -> None:
        self.desk, self.token, self.turn = desk, token, turn
        super().__init__(*request)

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if address.path in _FILES:
            name, kind = _FILES[address.path]
            self._reply(HTTPStatus.OK, (_PAGES / name).read_bytes(), kind)
        else:
            action = (
                self.desk.answer if address.path == "/answer" else self.desk.overview
            )
            self._act(lambda: action(**dict(parse_qsl(address.query))))

    def do_POST(self) -> None:
        def save() -> object:
            size = min(int(self.headers["Content-Length"]), 20 * MAX_COMMENT)
            return self.desk.save(**json.loads(self.rfile.read(max(size, 0))))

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
