"""What each box of a tree drawing says, and where it goes. Lengths are in points."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeAlias

from mlsteps.plots._diagram import TITLE_SIZE
from mlsteps.plots._names import shorten
from mlsteps.plots._style import text_width
from mlsteps.trees import Node, Tree, format_weight

BOX_HEIGHT, LINE_HEIGHT = 35, 12
#: The least distance between neighbors, and the drop from a box to its crossbar.
GAP, STEM = 8, 8

#: The branches that lead from the root to a node. Unlike a node's position in the
#: list, it is the same in a tree and in any larger tree that contains it.
Path: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Box:
    """The words for one node. A ``folded`` box stands for a whole subtree."""

    position: int
    node: Node
    answer: str
    title: str
    detail: str
    folded: bool


@dataclass(frozen=True)
class Layout:
    """Box centers run from 0 to ``width``; the tops of the rows run down from 0."""

    centers: dict[Path, float]
    box_widths: dict[Path, float]
    tops: list[float]
    width: float
    height: float


def label_nodes(tree: Tree, max_depth: int) -> dict[Path, Box]:
    boxes: dict[Path, Box] = {}
    stack: list[tuple[Path, int, str]] = [((), 0, "")]
    names = shorten(tree.schema.names)
    classes = shorten(() if tree.classes is None else tree.classes)
    while stack:
        path, position, answer = stack.pop()
        node = tree.nodes[position]
        folded = not node.is_leaf and len(path) == max_depth
        if node.split is None:
            title = classes[node.value.argmax()] if classes else node.label(None)
        elif folded:
            title = f"{len(tree.leaves(position))} leaves"
        else:
            title = names[node.split.feature]
            answers = node.split.answers(tree.schema.columns[node.split.feature])
            for branch, words in enumerate(_in_brief(answers)):
                stack.append(((*path, branch), node.children[branch], words))
        boxes[path] = Box(position, node, answer, title, _detail(node), folded)
    return boxes


def arrange(drawings: Sequence[dict[Path, Box]]) -> Layout:
    """Find a place for each path, with room for what any drawing puts there."""
    widths: dict[Path, float] = defaultdict(float)
    slots: dict[Path, float] = defaultdict(float)
    lines: dict[int, int] = defaultdict(int)
    for boxes in drawings:
        for path, box in boxes.items():
            title = text_width(box.title, TITLE_SIZE, bold=box.node.is_leaf)
            widths[path] = max(
                widths[path], title + 10, text_width(box.detail) + 10, 30
            )
            answer = box.answer.splitlines()
            slots[path] = max(slots[path], widths[path], *map(text_width, answer))
            lines[len(path)] = max(lines[len(path)], len(answer))

    centers = _pack(slots)
    left = min(centers[path] - slots[path] / 2 for path in slots)
    right = max(centers[path] + slots[path] / 2 for path in slots)
    drops = [
        BOX_HEIGHT + STEM + 10 + LINE_HEIGHT * lines[d] for d in range(1, len(lines))
    ]
    tops = [-float(top) for top in accumulate(drops, initial=0)]
    centers = {path: x - left for path, x in centers.items()}
    return Layout(centers, widths, tops, right - left, BOX_HEIGHT - tops[-1])


def _pack(widths: dict[Path, float]) -> dict[Path, float]:
    """Push sibling subtrees together until some row touches, and center the parent.

    An outline holds a subtree's left and right edge in each row, relative to its root.
    """
    outlines: dict[Path, list[tuple[float, float]]] = {}
    offsets: dict[Path, float] = {(): 0.0}
    for path in sorted(widths, key=len, reverse=True):
        below: list[tuple[float, float]] = []
        shifts: list[float] = []
        while outline := outlines.pop((*path, len(shifts)), None):
            rows = list(zip(below, outline, strict=False))
            shift = max((old[1] + GAP - new[0] for old, new in rows), default=0.0)
            shifts.append(shift)
            shared = [(old[0], new[1] + shift) for old, new in rows]
            deeper = [(a + shift, b + shift) for a, b in outline[len(rows) :]]
            below = shared + below[len(rows) :] + deeper
        middle = shifts[-1] / 2 if shifts else 0.0
        offsets |= {(*path, b): shift - middle for b, shift in enumerate(shifts)}
        outlines[path] = [(-widths[path] / 2, widths[path] / 2)]
        outlines[path] += [(a - middle, b - middle) for a, b in below]

    centers: dict[Path, float] = {}
    for path in sorted(widths, key=len):
        centers[path] = centers.get(path[:-1], 0.0) + offsets[path]
    return centers


def _in_brief(answers: list[tuple[str, str]]) -> list[str]:
    short = shorten(value for _, value in answers)
    return [
        textwrap.fill(value[1:-1], 20, max_lines=3, placeholder=" …")
        if relation == "in"
        else {"=": "", "<=": "≤ ", ">": "> "}[relation] + short[branch]
        for branch, (relation, value) in enumerate(answers)
    ]


def _detail(node: Node) -> str:
    if 2 <= len(node.counts) <= 4:
        return f"[{', '.join(map(format_weight, node.counts))}]"
    return f"n = {format_weight(node.weight)}"
