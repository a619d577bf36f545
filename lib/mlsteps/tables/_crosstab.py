"""Tell a table of counts from the totals that ``pandas.crosstab`` puts around it."""

import numpy as np

from mlsteps.arrays import Floats


def has_margins(table: object, counts: Floats) -> bool:
    """Whether each axis of ``table``, which holds ``counts``, ends in its totals."""
    axes = getattr(table, "axes", [])
    last = {str(axis.get_level_values(0)[-1]) for axis in axes}
    # Counts can add up by chance, the more easily the fewer they are.
    evidence = (last == {"All"}) + (counts.ndim == 2) + (min(counts.shape) > 2)
    if len(last) != 1 or evidence < 2:
        return False
    sides = counts, counts.T
    return all(np.allclose(side[:-1].sum(axis=0), side[-1]) for side in sides)
