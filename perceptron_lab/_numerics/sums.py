"""One agreed order for adding up w·x.

Floating-point sums depend on their order, and for a point on the boundary the last bit decides
the class. Training and prediction therefore both add from left to right.
"""

from typing import Any

import numpy as np

from .inputs import Floats

EPSILON = float(np.finfo(float).eps)
TINY = float(np.finfo(float).tiny)
AT_ONCE = 65_536  # products, which then stay in the processor's cache


def dot(x: Floats, w: Floats) -> float | Floats:
    """x @ w, for one point or for each row of a table."""
    if x.ndim == 1 or len(x) < 64:
        return np.add.accumulate((x * w).T)[-1]
    if len(x) > max(128, AT_ONCE // len(w)):
        size = max(64, AT_ONCE // len(w) // 2)
        return np.concatenate([dot(rows, w) for rows in np.array_split(x, len(x) // size)])
    # NumPy adds whole rows one after another, and reorders only a sum along a row.
    return np.add.reduce(np.multiply(x.T, w[:, None], order="C"))


def rounding_bound(size: Any, n_terms: int) -> Any:
    """How far two sums of the same terms can differ, when their magnitudes add up to `size`."""
    return 2 * (n_terms + 1) * EPSILON * size + TINY
