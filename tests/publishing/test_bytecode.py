"""The browser's Python compiles a module once, and again only if it has changed."""

import runpy
import zipimport
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import SimpleNamespace

import pytest

from mlsteps.publishing import browser

STARTUP = runpy.run_path(str(Path(browser.__file__).with_name("web") / "startup.py"))


def visit(pieces, **sources):
    """Compile each source as an import does: what each sets x to, and the new piece."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SourceFileLoader, "source_to_code", None)
        patch.setattr(zipimport, "_compile_source", None)
        kept = [SimpleNamespace(to_bytes=piece.__bytes__) for piece in pieces]
        bytecode, found = STARTUP["Bytecode"](kept), {}
        for name, source in sources.items():
            code = SourceFileLoader(name, name).source_to_code(source, name)
            exec(code, names := {})
            found[name] = names["x"]
    piece = bytecode.news()
    assert bytecode.news() is None
    return found, piece


def test_a_later_visit_compiles_only_what_is_new():
    _, first = visit([], early=b"x = 1")
    _, second = visit([first], early=b"x = 1", late=b"x = 2")
    assert (b"early" in second, b"late" in second) == (False, True)
    assert visit([first, second], early=b"x = 1", late=b"x = 2") == (
        {"early": 1, "late": 2},
        None,
    )


def test_a_new_release_of_a_module_replaces_the_old():
    _, old = visit([], module=b"x = 1")
    found, new = visit([old], module=b"x = 2")
    assert found == {"module": 2}
    assert visit([old, new], module=b"x = 2") == (found, None)


def test_another_pythons_bytecode_is_passed_over():
    _, piece = visit([], module=b"x = 1")
    assert visit([b"????" + piece[4:]], module=b"x = 1") == ({"module": 1}, piece)
