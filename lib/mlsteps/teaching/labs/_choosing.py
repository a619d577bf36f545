"""Find, among all that a student handed in, the notebook to grade."""

import re
from dataclasses import replace
from html import unescape
from pathlib import PurePosixPath

from mlsteps.teaching.labs._deliveries import UNREADABLE, Upload, unzipped
from mlsteps.teaching.labs._rebuilding import rebuild
from mlsteps.teaching.labs._submission import (
    OtherLabError,
    SeveralNotebooksError,
    Submission,
    SubmittedCell,
    UngradableError,
    content_of,
    read_submission,
)
from mlsteps.teaching.labs.lab import Lab


def choose(uploads: list[Upload], lab: Lab) -> tuple[Submission, list[str]]:
    """The submission, with any text from a web form on top, and notes on the rest."""
    found: list[Submission] = []
    problems: dict[str, str] = {}
    failure = UngradableError
    for upload in _files(uploads, problems):
        try:
            rebuild(submission := read_submission(upload), lab)
            found.append(submission)
        except UngradableError as error:
            problems[upload.name] = str(error)
            if isinstance(error, OtherLabError):
                failure = OtherLabError
    # Students often leave a blank handout, or a second copy, beside their own.
    works = {tuple(c.source for c in rebuild(s, lab).cells): s for s in reversed(found)}
    found = [s for s in works.values() if rebuild(s, lab).has_writing] or found[:1]
    found = [s for s in found if s.stamp["lab"] in ("", lab.name)] or found
    typed = [text for upload in uploads if upload.is_text and (text := _typed(upload))]
    if not found:
        reasons = [*problems.values()][:3] or ["No notebook was handed in."]
        raise failure(" ".join([*reasons, *(f"They wrote: {t}" for t in typed)]))
    if len(found) > 1:
        names = ", ".join(sorted(PurePosixPath(s.path).name for s in found))
        raise SeveralNotebooksError(
            f"Several notebooks answer this lab: {names}. Keep one."
        )

    (chosen,) = found
    notes = [why for name, why in problems.items() if name.endswith((".ipynb", ".zip"))]
    if others := [name for name in problems if not name.endswith((".ipynb", ".zip"))]:
        notes.append(f"Also handed in, and not read: {', '.join(others[:5])}.")
    if not chosen.path.endswith(".ipynb"):
        name = PurePosixPath(chosen.path).name
        notes.append(f"The renamed file {name} was known by its cells.")
    if (origin := chosen.stamp["lab"]) not in ("", lab.name):
        notes.append(f"The notebook was handed out as lab {origin[:60]}.")
    texts = [SubmittedCell([], "raw", text, "", []) for text in typed]
    return replace(chosen, cells=[*texts, *chosen.cells]), notes


def _files(uploads: list[Upload], problems: dict[str, str]) -> list[Upload]:
    files = []
    for upload in uploads:
        if upload.name.lower().endswith(".zip"):
            try:
                content_of(upload)
                files += unzipped(upload)
            except UngradableError as error:
                problems[upload.name] = str(error)
            except (ValueError, *UNREADABLE) as error:
                problems[upload.name] = f"The file {upload.name} is refused: {error}."
        elif not upload.is_text:
            files.append(upload)
    return files


def _typed(upload: Upload) -> str:
    html = content_of(upload).decode(errors="replace")[:100_000]
    lines = re.sub(r"</p>|<br ?/?>", "\n", html.rpartition("</head>")[2])
    return unescape(re.sub("<[^<>]*>", "", lines)).strip()
