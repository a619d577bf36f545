"""Draw a decision tree."""

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from sklearn.utils.validation import check_is_fitted

from mlsteps.constraints import Integer, constrained
from mlsteps.plots._diagram import MARGIN
from mlsteps.plots._tree_layout import Layout, arrange, label_nodes
from mlsteps.plots._tree_parts import Legend, draw_box, draw_branch
from mlsteps.trees import DecisionTreeClassifier, DecisionTreeRegressor, Tree

Drawable: TypeAlias = Tree | DecisionTreeClassifier | DecisionTreeRegressor

#: In points: the largest figure we open ourselves.
LARGEST = 14 * 72, 10 * 72
#: Text is no longer legible when shrunk below this fraction of its size.
SMALLEST_SCALE = 0.6


@constrained(max_depth=Integer(at_least=0) | None)
def draw_tree(
    model_or_tree: Drawable,
    ax: Axes | None = None,
    *,
    max_depth: int | None = None,
    highlight: Collection[int] = (),
    faded: Collection[int] = (),
    room_for: Sequence[Drawable] = (),
    legend: bool = True,
) -> Axes:
    """Draw a fitted tree, with each node's class counts as numbers and as a bar.

    Without ``ax``, a figure of the right size is opened. Levels that would make the
    text too small to read, or that lie below ``max_depth``, are folded into dashed
    boxes that say how many leaves they hide.

    ``highlight`` lists positions in ``Tree.nodes`` to outline, and ``faded`` those to
    draw faintly. To keep nodes still while a tree grows or is pruned, pass all its
    stages as ``room_for``.

    >>> from mlsteps.trees import DecisionTreeClassifier
    >>> model = DecisionTreeClassifier().fit([[1], [2]], ["no", "yes"])
    >>> [text.get_text() for text in draw_tree(model, legend=False).texts]
    ['x0', '[1, 1]', '≤ 1.5', 'no', '[1, 0]', '> 1.5', 'yes', '[0, 1]']
    """
    stages = [_tree_of(stage) for stage in (model_or_tree, *room_for)]
    tree, key = stages[0], Legend(stages[0].classes if legend else None)
    room = LARGEST if ax is None else _size_in_points(ax)
    depth, layout = _deepest_legible(stages, key, room, max_depth)
    width, height = _extent(layout, key)
    if ax is None:
        # Give up a little text size to stay within a page's 7 inches.
        scale = min(1, max(7 * 72 / width, 0.85), room[0] / width, room[1] / height)
        figure = plt.figure(
            figsize=(scale * width / 72, scale * height / 72), layout="none"
        )
        ax = figure.add_axes((0, 0, 1, 1))
    else:
        width = max(width, room[0])  # A small tree is not blown up to fill the axes.

    left = (layout.width - width) / 2
    ax.set(xlim=(left, left + width), ylim=(MARGIN - height, MARGIN))
    ax.set_aspect("equal", anchor="N")
    ax.set_axis_off()
    means = [stage.nodes[i].value[0] for stage in stages for i, _ in stage.walk()]
    span = (min(means), max(means)) if tree.classes is None else None
    boxes = label_nodes(tree, depth)
    for path, box in sorted(boxes.items()):
        marked = box.position in highlight
        earlier = set(ax.get_children()) if box.position in faded else None
        if path:
            joins_marked = marked and boxes[path[:-1]].position in highlight
            draw_branch(ax, layout, path, box.answer, joins_marked)
        draw_box(ax, layout, path, box, span, marked)
        if earlier is not None:
            for artist in set(ax.get_children()) - earlier:
                artist.set_alpha(0.3)
    key.draw(ax, layout)
    return ax


def _deepest_legible(
    stages: list[Tree], key: Legend, room: tuple[float, float], max_depth: int | None
) -> tuple[int, Layout]:
    deepest = max(stage.depth for stage in stages)
    deepest = deepest if max_depth is None else min(deepest, max_depth)
    found = None
    for depth in range(min(1, deepest), deepest + 1):
        # Even the narrowest boxes would not fit: do not measure thousands of labels.
        crowd = max(sum(d == depth for _, d in stage.walk()) for stage in stages)
        if 30 * crowd * SMALLEST_SCALE > room[0]:
            break
        layout = arrange([label_nodes(stage, depth) for stage in stages])
        width, height = _extent(layout, key)
        if min(room[0] / width, room[1] / height) < SMALLEST_SCALE:
            break
        found = depth, layout
    if found is None:
        raise ValueError(
            "Not even the top of this tree can be drawn legibly in "
            f"{room[0] / 72:.1f} by {room[1] / 72:.1f} inches. Pass larger axes, or "
            "print the tree instead."
        )
    return found


def _extent(layout: Layout, key: Legend) -> tuple[float, float]:
    width, height = key.size(layout)
    return max(layout.width, width) + 2 * MARGIN, layout.height + height + 2 * MARGIN


def _size_in_points(ax: Axes) -> tuple[float, float]:
    whole = ax.figure.bbox
    part = ax.get_position(original=True)
    per_pixel = 72 / ax.figure.dpi
    if ax.figure.get_constrained_layout():
        per_pixel *= 1.15  # The layout will hand most of the default margins back.
    return part.width * whole.width * per_pixel, part.height * whole.height * per_pixel


def _tree_of(model: Any) -> Tree:
    if isinstance(model, DecisionTreeClassifier | DecisionTreeRegressor):
        check_is_fitted(model)
    tree = getattr(model, "tree_", model)
    if not isinstance(tree, Tree):
        kind = type(model)
        hint = " Pass its last step, pipeline[-1]." if hasattr(model, "steps") else ""
        raise TypeError(
            "draw_tree draws the trees of mlsteps.trees; got a "
            f"{kind.__module__}.{kind.__name__}.{hint}"
        )
    return tree
