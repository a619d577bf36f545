"""Tell a table of counts from the totals that ``pandas.crosstab`` puts around it."""

import numpy as np

from mlsteps.arrays import Floats


def has_margins(table: object, counts: Floats) -> bool:
    """Whether each axis of ``table``, which holds ``counts``, ends in its totals."""
    axes = getattr(table, "axes", [])
    last = {str(axis.get_level_values(0)[-1]).casefold() for axis in axes}
    if len(last) != 1 or min(counts.shape) < 3:
        return False
    # The axes of a confusion matrix always end alike, and counts can add up by chance.
    if axes[0].equals(axes[-1]) and not last <= {"all", "sum", "total"}:
        return False
    sides = counts, counts.T
    return all(np.allclose(side[:-1].sum(axis=0), side[-1]) for side in sides)
