"""Assemble ``run/``: JupyterLite, the readers' notebooks, and their Python."""

import base64
import hashlib
import json
import posixpath
import shutil
import subprocess
import sys
from collections.abc import Mapping
from importlib.metadata import distribution, version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from jupyter_client.jsonutil import json_default
from jupyter_server.services.contents.filemanager import FileContentsManager

from mlsteps.publishing._mirror import mirror
from mlsteps.publishing.browser import downloads
from mlsteps.publishing.course import Course, CourseError
from mlsteps.publishing.lab import READERS_SETTINGS
from mlsteps.publishing.wheel import library_files
from mlsteps.teaching.files import zipped

#: The page that every "Run in your browser" leads to, from the root of the site.
PAGE = "run/lab/index.html"

_WEB = Path(__file__).with_name("web")
_HEAD = (
    '<link rel="icon" href="../../_static/favicon.svg">'
    '<link rel="stylesheet" href="../course.css">'
    '<script defer src="../bar.js"></script>'
    '<script defer src="../merge.js"></script>'
    '<script defer src="../copies.js"></script>'
    '<script defer src="../course.js"></script>'
)
_KERNEL_PARTS = ("ipykernel-", "pyodide_kernel-")
_CONFIG = {
    "exposeAppInBrowser": True,
    "contentsAllJsonFile": "all.json",
    # A "shareable" link would not carry the reader's work.
    "disabledExtensions": ["@jupyterlite/application-extension:share-file"],
    # The address decides what is open. Restoring tabs would start a Python for each.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "contentsStorageDrivers": ["asyncStorage"],
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {
            "pyodideUrl": "./python.mjs",
            "disablePyPIFallback": True,
            # Named here, these are left to python.mjs, and the kernel seeks none.
            "loadPyodideOptions": {
                "packages": [
                    *("micropip", "piplite", "ipykernel", "comm"),
                    *("pyodide-kernel", "jedi", "ipython"),
                ]
            },
        }
    },
}
_SETTINGS = {
    # It would ask the site's host about whatever looks like a path in an output.
    "@jupyterlab/apputils-extension:sanitizer": {"autolink": False},
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2},
    "@jupyterlab/notebook-extension:tracker": {
        "autoStartDefaultKernel": True,
        "kernelShutdown": True,
    },
}


def write_run(
    course: Course, folder: Path, notebooks: Mapping[str, bytes], *, bundle: bool
) -> None:
    """Raises ConnectionError if the pure wheels can be neither found nor fetched."""
    paths = downloads.pure_wheels(course)
    (kernel,) = (path for path in paths if path.name.startswith("jupyterlite"))
    wheels = {path.name: path.read_bytes() for path in paths if path != kernel}
    wheels |= _python_side(kernel)
    wheels["mlsteps.zip"] = zipped(library_files("cli", "publishing", "exams", "labs"))
    # Named by content, so that no browser mixes two releases of the site.
    archives = {f"python/{_hash(b)[:12]}-{name}": b for name, b in wheels.items()}
    files = {path.name: path.read_bytes() for path in _WEB.iterdir() if path.is_file()}
    files |= archives | {f"files/{name}": text for name, text in notebooks.items()}
    files["python.json"] = _json(_python(archives, bundle))
    files["notebooks.json"] = _json(_catalog(notebooks))
    for name in downloads.PYODIDE if bundle else []:
        content = (downloads.pyodide_folder(course) / name).read_bytes()
        files[f"pyodide/{name}"] = content

    _build_jupyterlite(folder, kernel, _settings(course))
    mirror(folder, files, ["files", "python", "pyodide"])
    mirror(folder, _listings(folder / "files"), ["api/contents"])


def write_apology(folder: Path) -> None:
    """The links still lead somewhere when the build could not fetch the wheels."""
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "lab").mkdir(parents=True)
    shutil.copy(_WEB.with_name("unavailable.html"), folder / "lab" / "index.html")


def _python(archives: Mapping[str, bytes], bundle: bool) -> dict[str, Any]:
    """What python.mjs loads. Addresses are relative to it."""
    home = "pyodide/" if bundle else downloads.MAKERS
    pins = {home + name: pin for name, pin in downloads.PINS["pyodide"].items()}
    for url, content in archives.items():
        pins[url] = {"bytes": len(content), "sha256": _hash(content)}
    listed = [
        {"url": url, "bytes": pin["bytes"], "integrity": _integrity(pin["sha256"])}
        for url, pin in pins.items()
    ]
    return {"pyodide": home, "info": downloads.PINS["info"], "archives": listed}


def _integrity(sha256: str) -> str:
    return f"sha256-{base64.b64encode(bytes.fromhex(sha256)).decode()}"


def _catalog(notebooks: Mapping[str, bytes]) -> list[dict[str, Any]]:
    return [
        json.loads(content)["metadata"]["mlsteps"]["edition"]
        | {"version": _hash(content)[:12]}
        for content in notebooks.values()
    ]


def _settings(course: Course) -> dict[str, Any]:
    shared = json.loads(READERS_SETTINGS.read_bytes())
    overrides = {
        plugin: shared.get(plugin, {}) | _SETTINGS.get(plugin, {})
        for plugin in sorted(shared | _SETTINGS)
    }
    title = course.settings().get("title", "The course")
    return _CONFIG | {"appName": title, "settingsOverrides": overrides}


def _listings(files: Path) -> dict[str, bytes]:
    """What a Jupyter server would answer about each folder, which JupyterLite reads."""
    server = FileContentsManager(root_dir=str(files))
    folders = ["", *(path.name for path in files.iterdir() if path.is_dir())]
    return {
        posixpath.join("api/contents", name, "all.json"): _json(server.get(name))
        for name in folders
    }


def _build_jupyterlite(folder: Path, kernel: Path, settings: dict[str, Any]) -> None:
    """It takes many seconds, so it is built without the notebooks, and then kept."""
    versions = [version("jupyterlite-core"), version("jupyterlab-widgets"), kernel.name]
    recipe, stamp = _hash(_json([settings, versions, _HEAD])), folder / "recipe.txt"
    if stamp.is_file() and stamp.read_text() == recipe:
        return
    shutil.rmtree(folder, ignore_errors=True)
    options = {
        "apps": ["lab"],
        "output_dir": str(folder.resolve()),
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        # Otherwise every extension in this environment is copied, nbgrader's too.
        "ignore_sys_prefix": True,
        "federated_extensions": [str(kernel), str(_widgets_extension())],
    }
    inputs = {
        "jupyter_lite_config.json": _json({"LiteBuildConfig": options}),
        "jupyter-lite.json": _json({"jupyter-config-data": settings}),
    }
    with TemporaryDirectory() as scratch:
        mirror(Path(scratch), inputs)
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"],
            cwd=scratch,
            capture_output=True,
            encoding="utf-8",
        )
    if done.returncode != 0:
        raise CourseError(f"JupyterLite could not be built.\n{done.stderr[-3000:]}")
    page = folder / "lab" / "index.html"
    html = page.read_text("utf-8").replace("</head>", f"{_HEAD}</head>")
    page.write_text(html.replace("<html>", '<html lang="en">'), "utf-8")
    stamp.write_text(recipe)


def _widgets_extension() -> Path:
    files = distribution("jupyterlab-widgets").files or []
    marker = next(f for f in files if f.name == "install.json" and "share" in f.parts)
    return Path(str(marker.locate())).resolve().parent


def _python_side(kernel: Path) -> dict[str, bytes]:
    """The kernel's wheel holds a JupyterLab extension, and that holds these wheels."""
    with ZipFile(kernel) as wheel:
        return {
            name: wheel.read(path)
            for path in sorted(wheel.namelist())
            if (name := posixpath.basename(path)).startswith(_KERNEL_PARTS)
        }


def _json(value: object) -> bytes:
    return json.dumps(value, indent=1, default=json_default).encode()


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
