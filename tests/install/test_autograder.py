"""A real lab's Gradescope zip, set up and run as Gradescope's documentation says."""

import json
import os
import shutil
import subprocess
from contextlib import chdir
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pytest
from nbformat.v4 import new_code_cell

from mlsteps.cli import main
from mlsteps.teaching.labs.lab import as_file, find_lab

pytestmark = pytest.mark.install


@pytest.mark.skipif(os.geteuid() != 0, reason="Gradescope's scripts run as root")
def test_the_scripts_grade_a_lab_where_no_sandbox_works(course):
    # Not pytest's own folder, which is closed to the second account.
    with TemporaryDirectory() as folder, chdir(course.root):
        root = Path(folder)
        root.chmod(0o755)
        assert main(["gradescope", "2", "--seed=3", "--out", str(root / "zip")]) == 0
        with ZipFile(root / "zip/02-trees.zip") as archive:
            archive.extractall(root / "source")
        shutil.rmtree(root / "zip")
        (root / "bin").mkdir()
        (root / "bin/bwrap").symlink_to("/bin/false")
        env = os.environ | {
            "AUTOGRADER": folder,
            "PATH": f"{root}/bin:/usr/bin:/bin:/sbin:/usr/sbin",
        }
        env.pop("PYTHONPATH", None)
        subprocess.run(["bash", root / "source/setup.sh"], env=env, check=True)

        notebook = deepcopy(find_lab(course.root, "2").solution)
        notebook.cells[3].source = "def column_gains(X, y): return 0"
        for attempt in ("source/02-trees.ipynb'", "results/forged', 'w'"):
            notebook.cells.append(new_code_cell(f"open('{root}/{attempt})"))
        (root / "submission").mkdir()
        (root / "submission/02-trees.ipynb").write_bytes(as_file(notebook))
        command = ["bash", root / "source/run_autograder"]
        notes = subprocess.check_output(command, env=env, text=True)
        results = json.loads((root / "results/results.json").read_text())
    *tests, own_errors = results["tests"]
    assert own_errors["visibility"] == "visible"
    assert own_errors["output"].count("PermissionError") == 2
    assert [test["score"] for test in tests] == [0, 0, 2, 3, 2, 3, 0, 0]
    assert [test["visibility"] for test in tests] == ["visible", "after_published"] * 4
    assert "PermissionError: added cell 1 after masking-answer, added cell 2" in notes
    assert results["stdout_visibility"] == "hidden"
