"""A user's names as labels that fit, and that can still be told apart."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from os.path import commonprefix


def shorten(names: Iterable[object], width: int = 28) -> list[str]:
    """Each name on one line, cut to ``width`` unless nothing less sets it apart.

    >>> shorten(["Do you like the price?", "Do you like the food?", "Your age"], 16)
    ['Do you… price?', 'Do you… food?', 'Your age']
    """
    lines = [" ".join(str(name).split()) for name in names]
    alike: dict[str, set[str]] = {}
    for line in lines:
        alike.setdefault(_cut(line, width), set()).add(line)
    labels = {}
    for label, group in alike.items():
        if len(group) == 1:
            labels[group.pop()] = label
            continue
        # Survey questions begin alike, so leave out most of the words that they share.
        shared = commonprefix(list(group))  # noqa: RUF071 (these are not paths)
        start = max(map(shared.rfind, " _")) + 1 or len(shared)
        head = shared[: width // 2].rsplit(" ", 1)[0]
        labels |= {line: _cut(f"{head}… {line[start:]}", width) for line in group}
    uses = Counter(labels.values())
    return [labels[line] if uses[labels[line]] == 1 else line for line in lines]


def wrapped(name: object, width: int) -> str:
    """An axis's name, on up to three lines."""
    return textwrap.fill(str(name), width, max_lines=3, placeholder="…")


def _cut(line: str, width: int) -> str:
    return line if len(line) <= width else line[: width - 1] + "…"
