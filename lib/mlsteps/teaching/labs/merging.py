"""Take in the marks from an assistant's copy of the results folder."""

from collections.abc import Callable
from textwrap import shorten

from mlsteps.teaching.labs._totals import results_in
from mlsteps.teaching.labs.edits import take_in_edits
from mlsteps.teaching.labs.gradebook import Entry, Gradebook


def merge(book: Gradebook, copy: Gradebook, report: Callable[[str], None]) -> None:
    take_in_edits(copy, report)
    n_new, disputes = book.merge(copy)
    report(
        f"Took in {n_new} {'entry' if n_new == 1 else 'entries'} from {copy.results}."
    )
    names = {result.record.student.key: result.name for result in results_in(book)}
    for earlier, later in disputes:
        old, new, field = _shown(earlier), _shown(later), later["field"]
        if old != new and not field.startswith("seen:"):
            report(
                f"Both of you entered {field} of {names.get(later['student'], 'all')}. "
                f"The later {new} ({later['marker']}) counts, and not {old} "
                f"({earlier['marker']})."
            )


def _shown(entry: Entry) -> str:
    value = entry["value"]
    value = value["points"] if isinstance(value, dict) else value
    if value in (None, ""):
        return "blank"
    return f"{value:g}" if isinstance(value, float) else repr(shorten(str(value), 200))
