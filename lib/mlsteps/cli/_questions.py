"""The commands that set questions: exam papers, quizzes and banks."""

import argparse
from pathlib import Path

from mlsteps.cli._common import (
    AddCommand,
    count,
    course_here,
    course_if_any,
    positive,
    schedule_here,
    wrote,
)
from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.exams.kinds import KINDS, kinds_in
from mlsteps.teaching.exams.problem import Kind

_MOST_VARIANTS = 100
_TOPICS = f"of {', '.join(KINDS)} (default: those that the course teaches)"


def add_commands(command: AddCommand) -> None:
    add = command("exam", _exam).add_argument
    add("--seed", type=count, required=True, help="the same seed gives the same paper")
    add("--topics", nargs="+", default=[], help=_TOPICS)
    add("--title", default="Machine learning", help="the heading of the paper")
    add("--out", type=Path, default=Path("exams"), help="default: exams")

    add = command("quiz", _quiz).add_argument
    add("format", type=str.lower, choices=["gift", "qti"])
    add("chapters", nargs="*", help="slugs or TOML files (default: the contents)")
    add("--out", type=Path, default=Path("quizzes"), help="default: quizzes")

    add = command("bank", _bank).add_argument
    add("format", type=str.lower, choices=["gift", "qti"])
    add("--seed", type=count, required=True, help="the same seed gives the same bank")
    add("--topics", nargs="+", default=[], help=_TOPICS)
    add(
        "--variants",
        type=_variant_count,
        default=20,
        help=f"questions a topic, at most {_MOST_VARIANTS} (default: 20)",
    )
    add("--out", type=Path, default=Path("banks"), help="default: banks")


def _variant_count(text: str) -> int:
    if positive(text) > _MOST_VARIANTS:
        raise argparse.ArgumentTypeError(
            f"{text} is too many: the most is {_MOST_VARIANTS}"
        )
    return int(text)


def _kinds(topics: list[str]) -> list[Kind]:
    """Those named, or else those of the chapters that are both listed and scheduled."""
    from mlsteps.teaching.exams.paper import choose_kinds

    if topics or not (course := course_if_any()):
        return choose_kinds(topics)
    course.require_listed_pages()
    schedule, pages = schedule_here(), course.contents()
    taught = schedule.chapters if schedule else pages
    if kinds := kinds_in([page for page in pages if page in taught]):
        return kinds
    raise TeachingError("No chapter of this course has a topic. Name some: --topics.")


def _exam(options: argparse.Namespace) -> int:
    """write a printable paper of fresh pencil problems, and its worked key"""
    from mlsteps.teaching.exams.paper import write_exam
    from mlsteps.teaching.exams.repeats import repeats

    kinds = _kinds(options.topics)
    status = wrote(write_exam(options.seed, kinds, options.title, options.out))
    for line in repeats(options.seed, kinds, options.out):
        print(line)
    return status


def _quiz(options: argparse.Namespace) -> int:
    """export the chapters' quizzes for Moodle (gift) or Canvas (qti)"""
    from mlsteps.teaching.quizzes import export_quizzes
    from mlsteps.widgets.quizzes.bank import BANK

    if not (chapters := options.chapters):
        (course := course_here()).require_listed_pages()
        slugs = [notebook.stem for notebook in course.listed_notebooks()]
        chapters = [slug for slug in slugs if (BANK / f"{slug}.toml").is_file()]
    return wrote(export_quizzes(chapters, options.format, options.out))


def _bank(options: argparse.Namespace) -> int:
    """export fresh numeric questions for Moodle (gift) or Canvas (qti)"""
    from mlsteps.teaching.exams.variants import variants
    from mlsteps.teaching.quizzes import export_bank

    topics = {
        kind.name: variants(kind, options.seed, options.variants)
        for kind in _kinds(options.topics)
    }
    paths = export_bank(topics, f"bank-{options.seed}", options.format, options.out)
    for name, questions in topics.items():
        if len(questions) < options.variants:
            print(
                f"{name} has {len(questions)} variants, not {options.variants}: "
                "no more were found that really differ."
            )
    return wrote(paths)
