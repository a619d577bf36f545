"""``%%solution``: a cell whose code is shown, and run, only when the reader asks."""

import ast
import traceback
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import Markdown, display

from mlsteps.widgets._dormant import LiveBox, display_live

#: Stands between the cells of a solution that has several.
CELL_BREAK = "\n\n# %%\n"


def solution(_line: str, cell: str) -> None:
    """Show a button that runs this cell. Delete this line to run the cell at once."""
    button = ipywidgets.Button(
        description="Show and run the solution's code", layout={"width": "auto"}
    )
    output = ipywidgets.Output()
    shell: Any = get_ipython()

    def reveal(_button: object) -> None:
        button.disabled = True
        output.clear_output()
        # A copy, so that the answer does not replace the reader's own functions.
        names = dict(shell.user_ns)
        with output:
            try:
                for code in cell.split(CELL_BREAK):
                    display(Markdown(f"`````python\n{code.strip()}\n`````"))
                    _run(code, shell.compile.cache(code), names)
            except Exception:
                traceback.print_exc()
        button.description, button.disabled = "Run it again", False

    button.on_click(reveal)
    box = LiveBox([ipywidgets.HBox([button]), output], "solution")
    display_live(box, "<p>Run this cell to get the solution's code.</p>")


def _run(code: str, file: str, names: dict[str, Any]) -> None:
    """As a notebook would: the value of the last line is shown."""
    module = ast.parse(code, file)
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr):
        exec(compile(module, file, "exec"), names)
        return
    module.body.pop()
    exec(compile(module, file, "exec"), names)
    value = eval(compile(ast.Expression(last.value), file, "eval"), names)
    if value is not None:
        display(value)
