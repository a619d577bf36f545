"""The commands that unpack, run, build and check the book."""

import argparse
import gc
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from mlsteps.cli._common import AddCommand, count, course_here, fail, port
from mlsteps.publishing.unpacking import UnpackError, unpack

if TYPE_CHECKING:
    from mlsteps.publishing.course import Course


def add_commands(command: AddCommand) -> None:
    add = command("init", _init).add_argument
    add("folder", type=Path, help="new or existing")
    add(
        "--restore",
        nargs="*",
        metavar="FILE",
        help="bring back these files or folders that you deleted (default: all)",
    )
    add = command("build", _build).add_argument
    add(
        "--jobs", type=count, default=0, help="chapters at a time (default: one a core)"
    )
    add(
        "--bundle",
        nargs="?",
        const="",
        metavar="FOLDER",
        help="from now on, put Pyodide in the site: from its makers, or from FOLDER",
    )
    command("serve", _serve).add_argument(
        "--port", type=port, default=8400, help="default: 8400"
    )
    command("lab", _lab)
    command("notebooks", _notebooks)
    command("pdf", _pdf).add_argument(
        "--paper", type=str.lower, choices=["a4", "letter"], default="a4"
    )
    command("preview", _preview).add_argument("chapter", help="such as decision-trees")
    check = command("check", _check)
    check.add_argument("chapters", nargs="*", help="default: the whole book")
    check.add_argument("--seed", type=count, help="instead, rerun with this SEED")


def _init(options: argparse.Namespace) -> int:
    """unpack the course into a folder, keeping any file that you have changed"""
    try:
        result = unpack(options.folder.expanduser(), restore=options.restore)
    except (UnpackError, OSError) as error:
        return fail(str(error))
    for name in result.kept:
        too = ", which this release has changed too" * (name in result.behind)
        print(f"Kept your {name}{too}")
    if result.full_labs:
        print(
            f"Kept {len(result.full_labs)} labs that have solutions, since the "
            "package's have none. For this release's checks and chapter numbers, copy "
            "teaching/labs from a clone of the repository."
        )
    for name in result.edited_labs:
        print(f"{name} has changed since init wrote it. Keep any edits of your own.")
    for name in result.deleted:
        print(f"Did not bring back {name}, which you deleted")
    for name in result.retired:
        print(f"This release no longer has {name}. Delete it, unless you use it.")
    if result.kept or result.deleted:
        print(
            "For the course's own version of a file, rename yours if you have one, and "
            "run init again with --restore and its name."
        )
    print(f"Wrote {len(result.written)} files into {options.folder}.")
    print("In that folder, run `mlsteps lab` or `mlsteps build`.")
    return 0


def _build(options: argparse.Namespace) -> int:
    """run the chapters and build the site into _build/html"""
    from mlsteps.publishing.browser.downloads import MAKERS, fetch_pyodide, has_pyodide
    from mlsteps.publishing.site import build_site

    # Sphinx keeps millions of objects, which Python would search for garbage too often.
    gc.set_threshold(50_000)
    course = course_here()
    if options.bundle is not None:
        fetch_pyodide(course, options.bundle or MAKERS, print)
    has_pyodide(course)  # A damaged bundle should not be found after the long wait.
    print(f"The book is ready. Open {build_site(course, options.jobs).as_uri()}")
    print(
        "To run its notebooks in the browser too, type: mlsteps serve (or make serve)"
    )
    return 0


def _serve(options: argparse.Namespace) -> int:
    """serve the built site on this computer, for its notebooks to run in a browser"""
    from mlsteps.publishing.serving import site_server

    course = course_here()
    if not (course.site / "index.html").is_file():
        return fail("There is no site yet. Build it first: mlsteps build")
    with site_server(course.site, options.port) as server:
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"The book is at {address} until you press Ctrl+C.", flush=True)
        server.serve_forever()
    return 0


def _pdf(options: argparse.Namespace) -> int:
    """build the site, and print it to _build/book.pdf with Chromium"""
    if not (find_spec("playwright") and find_spec("pypdf")):
        return fail(
            "This command needs two more packages: pip install playwright pypdf"
        )
    from mlsteps.publishing.chromium import find_chromium
    from mlsteps.publishing.pdf.printing import print_book
    from mlsteps.publishing.site import build_site

    course = course_here()
    chromium = find_chromium()
    build_site(course)
    print(f"Wrote {print_book(course, chromium, options.paper, print)}")
    return 0


def _preview(options: argparse.Namespace) -> int:
    """run, build and check one chapter, without the rest"""
    from mlsteps.publishing.site import build_preview

    course = course_here()
    notebook = course.notebook(options.chapter)
    print(f"Open {build_preview(course, notebook).as_uri()}")
    return _report_problems(course, [notebook], [])


def _check(options: argparse.Namespace) -> int:
    """run any chapter that has changed, and check its figures, links, form and order"""
    from mlsteps.publishing.checks import (
        contents_problems,
        course_problems,
        run_with_seed,
    )
    from mlsteps.publishing.execution import Outputs

    course = course_here()
    chosen = [course.notebook(chapter) for chapter in options.chapters]
    if options.seed is not None:
        for notebook in chosen or course.notebooks():
            run_with_seed(notebook, options.seed)
            print(f"{notebook.stem} holds with SEED = {options.seed}.", flush=True)
        return 0
    Outputs(course).refresh(chosen or course.listed_notebooks(), print)
    if chosen:
        return _report_problems(course, chosen, [])
    for sentence in contents_problems(course):
        print(f"{sentence} It was not checked.")
    return _report_problems(
        course, course.listed_pages(), list(course_problems(course))
    )


def _lab(options: argparse.Namespace) -> int:
    """open the chapters and labs in JupyterLab (other options are passed on to it)"""
    from mlsteps.publishing.course import CourseError
    from mlsteps.publishing.lab import run_lab

    course = course_here()
    try:
        _notebooks(options)
    except CourseError as error:
        # JupyterLab is where the user would mend it.
        fail(f"The notebooks were not brought up to date. {error}")
    return run_lab(course, options.jupyter_options)


def _notebooks(_options: argparse.Namespace) -> int:
    """write the chapters and labs into notebooks/, keeping any that you have changed"""
    from mlsteps.publishing.edition.folder import update
    from mlsteps.publishing.edition.notebooks import Edition

    course = course_here()
    course.require_listed_pages()
    for name, newer in update(course.readers_folder, Edition(course).files()).items():
        if newer == name:
            advice = "For the newer version, rename it and run this again."
        elif newer:
            advice = f"It has been renumbered, and {newer} is a fresh copy."
        else:
            advice = "It is no longer part of the course."
        print(f"Kept your {name}. {advice}")
    print(f"The notebooks are in {course.readers_folder}", flush=True)
    return 0


def _report_problems(course: "Course", pages: list[Path], problems: list[str]) -> int:
    from mlsteps.publishing.checks import page_problems

    for page in pages:
        problems += [f"{page.name}: {text}" for text in page_problems(course, page)]
    if problems:
        return fail("\n".join(problems))
    print("The content checks pass.")
    return 0
