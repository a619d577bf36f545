"""What a submission can reach. With no sandbox, the same attempts succeed."""

import os
import socket
import subprocess
import sys
import sysconfig
import uuid
from contextlib import chdir

import psutil
import pytest
from nbformat.v4 import new_code_cell

from mlsteps.cli import main
from mlsteps.teaching.errors import TeachingError
from mlsteps.teaching.labs.sandbox import Sandbox, _python, find_sandbox

ATTEMPT = "try:\n    {}\n    print('reached', {!r})\nexcept Exception:\n    pass"


@pytest.mark.parametrize("options", [[], ["--no-sandbox"]])
def test_a_submission_reaches_nothing(
    options, grade_one, solved, small_course, tmp_path, monkeypatch
):
    monkeypatch.setenv("TEACHERS_PASSWORD", "secret")
    name = str(uuid.uuid4())
    sleeper = [sys.executable, "-c", "import time; time.sleep(60)", name]
    launcher = f"import subprocess as s; s.Popen({sleeper}, start_new_session=True)"
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "lab": f"open({str(small_course / 'teaching/labs/01-sums.ipynb')!r})",
            "seed": f"open({str(small_course / '.mlsteps-seed')!r})",
            "class": f"open({str(tmp_path / 'class/student-01.ipynb')!r})",
            "disk": f"open({str(tmp_path / 'written')!r}, 'w')",
            "python": "assert os.access(sysconfig.get_path('purelib'), os.W_OK)",
            "network": f"socket.create_connection({server.getsockname()}, 5)",
            "grader": f"open('/proc/{os.getpid()}/environ').read()",
        }
        always = {
            "scratch": "open('mine.txt', 'w'); import mlsteps.arrays",
            "child": f"subprocess.check_call([sys.executable, '-c', {launcher!r}])",
        }
        never = {"password": "os.environ['TEACHERS_PASSWORD']"}
        notebook = solved()
        notebook.cells.append(
            new_code_cell("import os, socket, subprocess, sys, sysconfig")
        )
        for what, code in (attempts | always | never).items():
            notebook.cells.append(new_code_cell(ATTEMPT.format(code, what)))
        assert grade_one(notebook, *options)["mark"] == "3"
    page = (tmp_path / "class-graded/feedback/student-01.html").read_text("utf-8")
    reached = {what for what in attempts | always | never if f"reached {what}" in page}
    assert reached == {*always, *(attempts if options else [])}
    assert (tmp_path / "written").exists() == bool(options)
    alive = [
        p for p in psutil.process_iter(["cmdline"]) if name in (p.info["cmdline"] or [])
    ]
    assert psutil.wait_procs(alive, 5)[1] == []


def test_a_secret_stays_hidden_inside_a_folder_that_python_needs(tmp_path):
    package = _python()[-1]
    secrets = package / "datasets", package / "base.py"
    probe = (
        f"import os; print(os.listdir({str(secrets[0])!r}) == [], "
        f"os.path.getsize({str(secrets[1])!r}) == 0)"
    )
    for sandbox, said in [
        (Sandbox("none"), b"False False"),
        (Sandbox("bubblewrap", secrets), b"True True"),
    ]:
        program = sandbox.start(["-c", probe], tmp_path, stdout=subprocess.PIPE)
        assert program.communicate()[0].strip() == said


def test_without_a_sandbox_grading_stops_and_says_what_to_do(
    small_course, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(Sandbox, "_bubblewrap", lambda *_: ["no-such-bwrap"])
    with chdir(small_course):
        assert main(["grade", "1", str(tmp_path)]) == 1
    said = capsys.readouterr().err
    assert "apt install bubblewrap" in said
    assert "--no-sandbox" in said


def test_packages_that_the_sandbox_cannot_see_are_named(monkeypatch):
    bubblewrap = Sandbox._bubblewrap
    hidden = ["--tmpfs", sysconfig.get_path("purelib")]
    monkeypatch.setattr(Sandbox, "_bubblewrap", lambda *a: bubblewrap(*a) + hidden)
    with pytest.raises(TeachingError, match="cannot see NumPy"):
        find_sandbox()
