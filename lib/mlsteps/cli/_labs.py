"""The teacher's commands for labs, from handing them out to the term's sum."""

import argparse
import getpass
import signal
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path

from mlsteps.cli._common import (
    AddCommand,
    count,
    course_here,
    fail,
    percent,
    positive,
    schedule_here,
    wrote,
)

_say = partial(print, flush=True)
#: Where there is no schedule to say so.
_BEST_LABS = 10
_LAB = "such as 01-neighbors, or 1"
_RESULTS = "the folder that `mlsteps grade` wrote"
_SEED = "of the hidden checks (default: the course's private one, in .mlsteps-seed)"


def add_commands(command: AddCommand) -> None:
    add = command("handout", _handout).add_argument
    add("labs", nargs="*", metavar="LAB", help="default: all that the contents allow")
    add("--out", type=Path, default=Path("handouts"), help="default: handouts")
    add("--solutions", action="store_true", help="write the solutions instead")

    add = command("grade", _grade).add_argument
    add("lab", metavar="LAB", help=_LAB)
    add(
        "source",
        metavar="SOURCE",
        type=Path,
        help="a zip from Moodle or Canvas, or a folder",
    )
    add("--out", type=Path, help="default: SOURCE-graded")
    add("--roster", type=Path, help="the sheet of grades, for names and lateness")
    add("--late-penalty", type=percent, metavar="PERCENT", help="off a late total")
    add(
        "--checks-only",
        action=argparse.BooleanOptionalAction,
        help="leave the experiments and written answers out of the total",
    )
    add("--timeout", type=positive, help="seconds a cell (default: 30)")
    add("--memory", type=positive, help="MB a student (default: 2000)")
    add("--jobs", type=count, default=0, help="students at once (default: one a core)")
    add("--seed", type=count, help=_SEED)
    add(
        "--no-sandbox",
        action="store_true",
        help="let students' code do all that you can",
    )

    add = command("mark", _mark).add_argument
    add("results", metavar="RESULTS", type=Path, help=_RESULTS)
    add("--marker", help="your name, for the log (default: your account's)")
    add(
        "--merge",
        type=Path,
        action="extend",
        nargs="+",
        metavar="COPY",
        help="instead, take in the marks of assistants",
    )
    add("--no-browser", action="store_true", help="only print the address")

    add = command("return", _return).add_argument
    add("results", metavar="RESULTS", type=Path, help=_RESULTS)
    add(
        "sheet",
        metavar="SHEET",
        type=Path,
        help="Moodle's worksheet or Canvas's gradebook",
    )
    add("--column", help="the heading of the grades, if it cannot be told")
    add(
        "--replace",
        action="store_true",
        help="also change grades that were entered there",
    )

    add = command("term", _term).add_argument
    add(
        "results",
        metavar="RESULTS",
        nargs="+",
        type=Path,
        help="one folder for each lab",
    )
    add("--best", type=positive, help="how many labs count (default: as scheduled)")
    add(
        "--weight",
        type=percent,
        default=30,
        help="their share of the course (default: 30)",
    )
    add("--out", type=Path, default=Path("term.csv"), help="default: term.csv")

    add = command("gradescope", _gradescope).add_argument
    add("lab", metavar="LAB", help=_LAB)
    add("--out", type=Path, default=Path("autograders"), help="default: autograders")
    add(
        "--install",
        nargs="+",
        default=[],
        metavar="PACKAGE",
        help="what else your lab imports, as pip names it",
    )
    add("--seed", type=count, help=_SEED)


def _handout(options: argparse.Namespace) -> int:
    """write the students' versions of the labs, or their solutions"""
    from mlsteps.teaching.labs.lab import all_labs, find_lab, lab_sources, write_labs

    course = course_here()
    chosen = [find_lab(course.root, name) for name in options.labs]
    offered = [path.stem for path in course.labs()]
    if not chosen and len(offered) < len(lab_sources(course.root)):
        course.require_listed_pages()
    labs = chosen or [lab for lab in all_labs(course.root) if lab.name in offered]
    if options.solutions and not chosen and any(lab.has_answers for lab in labs):
        for lab in (lab for lab in labs if not lab.has_answers):
            _say(f"Left out {lab.name}, since this copy has no solution for it.")
        labs = [lab for lab in labs if lab.has_answers]
    if not labs:
        return fail("There is no lab for the chapters that _toc.yml lists.")
    return wrote(write_labs(labs, options.out, solutions=options.solutions))


def _grade(options: argparse.Namespace) -> int:
    """run a class's notebooks in a sandbox, and mark them by the lab's checks"""
    from mlsteps.teaching.labs.edits import take_in_edits, was_written
    from mlsteps.teaching.labs.gradebook import Gradebook
    from mlsteps.teaching.labs.grading import Grader, grade_class, results_folder
    from mlsteps.teaching.labs.lab import FOLDER, find_lab
    from mlsteps.teaching.labs.results import write_results
    from mlsteps.teaching.labs.roster import read_sheet, report_lateness, take_in_roster
    from mlsteps.teaching.labs.running import Limits
    from mlsteps.teaching.labs.sandbox import Sandbox, find_sandbox
    from mlsteps.teaching.labs.seed import private_seed

    root = course_here().root
    lab = find_lab(root, options.lab)
    lab.require_answers()
    book = Gradebook(results_folder(options.source, options.out))
    roster = options.roster and read_sheet(options.roster)
    secrets = (
        root / FOLDER,
        root / ".git",
        root / ".mlsteps-seed",
        options.source,
        book.results,
    )
    sandbox = Sandbox("none") if options.no_sandbox else find_sandbox(*secrets)
    given = {
        "seconds": options.timeout,
        "megabytes": options.memory,
        "seed": options.seed,
    }
    chosen = book.options() | {k: v for k, v in given.items() if v is not None}
    limits = Limits(**{name: n for name, n in chosen.items() if name != "seed"})
    seed = chosen["seed"] if "seed" in chosen else private_seed(root)
    grader = Grader(lab, sandbox, limits, seed)
    if book.exists and was_written(book):
        take_in_edits(book, _say)  # They are about the answers as they stand now.
    grade_class(grader, options.source, book, chosen, _say, options.jobs)
    for name in ("late_penalty", "checks_only"):
        if (value := getattr(options, name)) is not None:
            book.enter("settings", "", name.replace("_", " "), value)
    if roster:
        take_in_roster(book, roster)
    report_lateness(book, _say)
    rows = write_results(book, _say)
    if missing := sum(row["mark"] == row["total"] == "" for row in rows):
        _say(f"{missing} could not be graded. The notes column says why.")
    return _sum_up(book.results, sum(row["unread"] or 0 for row in rows))


def _sum_up(results: Path, unread: int) -> int:
    _say(f"The marks are in {results / 'marks.csv'}, with the feedback beside them.")
    if unread:
        _say(f'{unread} answers are yet to be read: mlsteps mark "{results}"')
    return 0


def _mark(options: argparse.Namespace) -> int:
    """read and mark the class's experiments and written answers, in the browser"""
    from mlsteps.teaching.labs.edits import take_in_edits
    from mlsteps.teaching.labs.gradebook import Gradebook
    from mlsteps.teaching.labs.marking_page import MarkingBackend, marking_server
    from mlsteps.teaching.labs.merging import merge
    from mlsteps.teaching.labs.results import write_results

    book = Gradebook(options.results)
    take_in_edits(book, _say)
    if options.merge:
        for copy in options.merge:
            merge(book, Gradebook(copy), _say)
    else:
        server, address = marking_server(
            MarkingBackend(book, options.marker or getpass.getuser(), _say)
        )
        _say(f"Mark at {address}\nEach mark is saved at once. Press Ctrl+C to finish.")
        # However it was started or is stopped, the marks are then written out.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with server, suppress(KeyboardInterrupt):
            if not options.no_browser:
                webbrowser.open(address)
            server.serve_forever()
    rows = write_results(book, _say)
    return _sum_up(book.results, sum(row["unread"] or 0 for row in rows))


def _return(options: argparse.Namespace) -> int:
    """fill in Moodle's or Canvas's sheet of grades, and pack the feedback for it"""
    from mlsteps.teaching.labs.edits import take_in_edits
    from mlsteps.teaching.labs.gradebook import Gradebook
    from mlsteps.teaching.labs.results import write_results
    from mlsteps.teaching.labs.returning import fill
    from mlsteps.teaching.labs.roster import read_sheet, report_lateness, take_in_roster

    book, sheet = Gradebook(options.results), read_sheet(options.sheet)
    take_in_edits(book, _say)
    take_in_roster(book, sheet)
    report_lateness(book, _say)
    files = fill(book, sheet, _say, options.column, options.replace)
    write_results(book, _say, files)
    if sheet.system == "moodle":
        _say("Moodle skips the worksheet's grades if the zip is uploaded before it.")
    return wrote([book.results / name for name in files])


def _term(options: argparse.Namespace) -> int:
    """sum a term's labs, counting each student's best ones"""
    from mlsteps.teaching.files import write_all_or_none
    from mlsteps.teaching.labs.gradebook import Gradebook
    from mlsteps.teaching.labs.results import write_results
    from mlsteps.teaching.labs.term import term_marks

    folders: list[Path] = []
    for given in options.results:
        # Windows' shells leave week-*-graded for the program to expand.
        matches = sorted(given.parent.glob(given.name)) if "*" in given.name else []
        folders += matches or [given]
    for folder in folders:
        if (book := Gradebook(folder)).exists:
            write_results(book, _say)
    sheets = [folder / "marks.csv" for folder in folders]
    best = options.best or _BEST_LABS
    if not options.best and (schedule := schedule_here()):
        best = schedule.best_labs or len(sheets)
    table = term_marks(sheets, best, options.weight)
    _say(f"Each student's best {min(best, len(sheets))} of {len(sheets)} labs count.")
    return wrote(write_all_or_none({options.out: table}))


def _gradescope(options: argparse.Namespace) -> int:
    """pack a lab as an autograder for Gradescope"""
    from mlsteps.publishing.wheel import WHEEL, wheel_of
    from mlsteps.teaching.files import write_all_or_none
    from mlsteps.teaching.labs.autograder import autograder
    from mlsteps.teaching.labs.lab import find_lab
    from mlsteps.teaching.labs.seed import private_seed

    root = course_here().root
    lab = find_lab(root, options.lab)
    lab.require_answers()
    seed = private_seed(root) if options.seed is None else options.seed
    content = autograder(lab, seed, Path(WHEEL).name, wheel_of({}), options.install)
    return wrote(write_all_or_none({options.out / f"{lab.name}.zip": content}))
