"""How the library's reference differs from its docstrings."""

import ast
import doctest
import inspect
import sys
from collections.abc import Iterator

from sphinx.application import Sphinx


def skip_borrowed_members(
    app: Sphinx, what: str, name: str, member: object, skip: bool, options: object
) -> bool | None:
    """The reference leaves out what Python and scikit-learn add to our classes."""
    function = getattr(member, "fget", member)
    home = str(getattr(function, "__module__", ""))
    # What only the author of a new learner needs is listed once, with the base classes.
    in_base = app.env.temp_data.get("autodoc:module") == "mlsteps.base"
    is_hook = name in ("prepare", "encode") and home == "mlsteps.base"
    if (is_hook or name == "takes_raw_tables") and not in_base:
        return True
    is_method = callable(function) or inspect.isdatadescriptor(function)
    return (what == "class" and is_method and not home.startswith("mlsteps")) or None


def complete_examples(
    app: Sphinx, what: str, name: str, member: object, options: object, lines: list[str]
) -> None:
    """A doctest has its file's names for free. A reader who copies it needs imports."""
    examples = doctest.DocTestParser().get_examples("\n".join(lines))
    home = inspect.getmodule(getattr(member, "fget", member))
    if examples and home:
        code = "".join(example.source for example in examples)
        package = ".".join(name.split(".")[:2])
        prompt = " " * examples[0].indent + ">>> "
        imports = sorted(_imports(code, vars(home), package), key=_mlsteps_last)
        lines[examples[0].lineno : examples[0].lineno] = [prompt + s for s in imports]


def _imports(code: str, known: dict[str, object], package: str) -> Iterator[str]:
    parts = list(ast.walk(ast.parse(code)))
    names = [part for part in parts if isinstance(part, ast.Name)]
    bound = {n.id for n in names if isinstance(n.ctx, ast.Store)}
    bound |= {p.asname or p.name for p in parts if isinstance(p, ast.alias)}
    ours = []
    for name in sorted(known.keys() & {n.id for n in names} - bound):
        thing = known[name]
        if getattr(sys.modules[package], name, None) is thing and not inspect.ismodule(
            thing
        ):
            ours.append(name)
        elif inspect.ismodule(thing):
            parent, _, last = thing.__name__.rpartition(".")
            if parent and last == name:
                yield f"from {parent} import {name}"
            else:
                yield f"import {thing.__name__}" + f" as {name}" * (last != name)
        else:
            yield f"from {thing.__module__.partition('._')[0]} import {name}"
    if ours:
        yield f"from {package} import {', '.join(ours)}"


def _mlsteps_last(statement: str) -> tuple[bool, bool]:
    return " mlsteps" in statement, statement.startswith("from")
