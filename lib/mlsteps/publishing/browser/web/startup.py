"""Runs in the browser's Python before the kernel does. python.mjs calls it."""

import gc
import importlib
import io
import marshal
import site
import sys
import zipimport
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, source_hash
from types import CodeType, ModuleType
from typing import Any
from zipfile import ZipFile

_NO_PIP = (
    "The browser already has mlsteps, NumPy, SciPy, pandas, scikit-learn and "
    "matplotlib, and can install nothing else. For other packages, run the course on "
    "your own computer."
)


class Bytecode:
    """Compiling is most of what an import costs, so the browser keeps the results."""

    def __init__(self, pieces: Any) -> None:
        # For each module's path: the hash of its source, and its marshaled code.
        self._known: dict[str, tuple[bytes, bytes]] = {}
        self._new: dict[str, tuple[bytes, bytes]] = {}
        for piece in pieces:
            if (content := piece.to_bytes()).startswith(MAGIC_NUMBER):
                self._known |= marshal.loads(content.removeprefix(MAGIC_NUMBER))
        # The first compiles installed modules, and the second the standard library.
        loader: Any = SourceFileLoader
        importer: Any = zipimport
        loader.source_to_code = lambda _, data, path, *__: self._code(path, data)
        importer._compile_source = self._code

    def _code(self, path: str, source: bytes) -> CodeType:
        digest = source_hash(source)
        code: CodeType
        if path in self._known and self._known[path][0] == digest:
            code = marshal.loads(self._known[path][1])
        else:
            code = compile(source, path, "exec", dont_inherit=True)
            self._new[path] = (digest, marshal.dumps(code))
        return code

    def news(self) -> bytes | None:
        """What has been compiled since we were last asked, if anything."""
        new, self._new = self._new, {}
        return MAGIC_NUMBER + marshal.dumps(new) if new else None


def start(archives: Any, kept_bytecode: Any) -> Callable[[], bytes | None]:
    gc.disable()  # Importing makes millions of objects, and no garbage worth finding.
    bytecode = Bytecode(kept_bytecode)
    for archive in archives:
        ZipFile(io.BytesIO(archive.to_bytes())).extractall(site.getsitepackages()[0])
    importlib.invalidate_caches()
    _replace_the_installer()

    kernel = importlib.import_module("pyodide_kernel")
    kernel.ipython_shell.Completer.use_jedi = False  # Python's own names complete.
    # Each look into the reader's folder is a round trip to the page, so it comes last.
    sys.path.sort(key=lambda folder: folder == "")
    importlib.import_module("tqdm").tqdm.monitor_interval = 0  # It needs a thread.

    # scikit-learn imports scipy.stats, the slowest module of all, for one function.
    # Without that import, SciPy loads it at its first use.
    sys.modules["scipy.stats"] = ModuleType("scipy.stats")
    with kernel.ipython_shell.builtin_trap:  # pandas must see that this is a notebook.
        importlib.import_module("sklearn")
        importlib.import_module("matplotlib.pyplot")
    del sys.modules["scipy.stats"]
    gc.freeze()
    gc.enable()
    return bytecode.news


def _replace_the_installer() -> None:
    """Nothing may leave the site, so ``%pip`` can only say what is here."""

    async def get_transformed_code(_arguments: list[str]) -> str:
        return f"print({_NO_PIP!r})"

    piplite: Any = ModuleType("piplite")
    piplite.cli = piplite.piplite = piplite
    piplite.get_transformed_code = get_transformed_code
    sys.modules |= dict.fromkeys(["piplite", "piplite.cli", "piplite.piplite"], piplite)
