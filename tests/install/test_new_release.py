"""The guide's own commands take a release into a clone that a teacher has changed."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from mlsteps.publishing.checks import text_problems
from mlsteps.publishing.course import Course

pytestmark = pytest.mark.install


def edit(path, opening=None, added=None):
    notebook = nbformat.read(path, 4)
    if opening:
        notebook.cells[0].source = notebook.cells[0].source.replace("You need", opening)
    if added:
        notebook.cells.append(new_markdown_cell(added))
    nbformat.write(notebook, path)


def test_a_pull_keeps_edits_and_deletions_and_every_notebook_opens(course, tmp_path):
    tools, ours, theirs = tmp_path / "tools", tmp_path / "ours", tmp_path / "theirs"
    # Apart from this environment, where nbdime would add itself to JupyterLab.
    packages = ["nbdime", "colorama", "gitpython", "gitdb", "smmap"]
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", tools]
    subprocess.run([*pip, *packages], check=True)
    env = os.environ | {
        "PATH": f"{tools / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(tools),
    }
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.invalid"}

    def run(folder, *commands):
        return [
            subprocess.run(shlex.split(line), cwd=folder, env=env).returncode
            for line in commands
        ]

    shutil.copytree(course.root / "book/examples", ours / "book")
    for name in (
        ".gitattributes",
        ".gitignore",
        "lib/mlsteps/arrays.py",
        "teaching/labs/02-trees.ipynb",
    ):
        (ours / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(course.root / name, ours / name)
    start = (
        "git init -b main",
        "git add .",
        "git commit -m first",
        "git clone . ../theirs",
    )
    assert not any(run(ours, *start))
    both, clash = "book/decision-trees.ipynb", "book/nearest-neighbors.ipynb"
    gone = "book/learning-from-data.ipynb"
    edit(ours / both, opening="You will need")
    edit(ours / clash, opening="You will need", added="Second printing.")
    edit(ours / gone, added="Second printing.")
    assert run(ours, "git commit -am second") == [0]
    edit(theirs / both, added="My note.")
    edit(theirs / clash, opening="You must have", added="My note.")
    (theirs / gone).unlink()
    private = ["week-3.zip", "sheet.csv", "emailed/a.ipynb", "class/a.ipynb"]
    for name in private:
        (theirs / name).parent.mkdir(exist_ok=True)
        (theirs / name).write_text("A student's.")

    guide = (course.root / "book/teach/own-copy.md").read_text("utf-8")
    section = guide.partition("## Take a new release")[2].partition("\n## ")[0]
    commands = re.findall(
        r"(?m)^(?:nbdime|git) .*", section.replace("ADDRESS", "../ours")
    )
    assert run(theirs, *commands) == [0, 0, 0, 1]
    assert run(theirs, f"git rm {gone}", "git commit -am merged") == [0, 0]
    for name in private:
        assert run(theirs, f"git ls-files --error-unmatch {name}") == [1]

    for name in (both, clash):
        nbformat.validate(nbformat.read(theirs / name, 4))
    merged, disputed = ((theirs / name).read_text("utf-8") for name in (both, clash))
    assert all(text in merged for text in ("You will need", "My note."))
    kept = ("You will need", "You must have", "Second printing.", "My note.")
    assert all(text in disputed for text in kept)
    assert not (theirs / gone).exists()
    for name, is_marked in ((both, False), (clash, True)):
        problems = text_problems(Course(theirs), theirs / name)
        assert any("A merge has left" in problem for problem in problems) == is_marked
