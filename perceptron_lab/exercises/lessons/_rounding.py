"""Judging at z = 0, where floats can leave 5e-17 and so turn an output of 0 into 1."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..._numerics.inputs import Floats
from ..._numerics.sums import rounding_bound
from ...model import net_input
from ..plain import TOLERANCE

Unit = tuple[Floats, float]  # w and b
BLAME_ROUNDING = (
    "This case fails only because rounding moves z off 0: without rounding it would be right. "
    "Use numbers that floats hold exactly, such as whole numbers and halves."
)


def _unrounded(z: Any, size: Floats, n_terms: int) -> Floats:
    """z, with 0 wherever rounding alone could have left it in a sum of terms of total `size`."""
    return np.where(np.abs(z) <= np.minimum(rounding_bound(size, n_terms), TOLERANCE), 0.0, z)


def _unrounded_net_inputs(X: Floats, w: Floats, b: float) -> Floats:
    return _unrounded(net_input(X, w, b), np.abs(X) @ np.abs(w) + abs(b), len(w))


def wrong_row(X: Any, wanted: Any, *layers: Sequence[Unit]) -> tuple[int, list[Floats]] | None:
    """The first row of X that the layers get wrong, with each layer's z there.

    None if every row is right without rounding, or if every row is right as floats compute it.
    """

    def first_wrong(z_of: Callable[..., Any]) -> tuple[int, list[Floats]] | None:
        inputs, zs = X, []
        for layer in layers:
            zs.append(np.transpose([z_of(inputs, w, b) for w, b in layer]))
            inputs = (zs[-1] > 0) * 1.0
        wrong = np.flatnonzero(inputs[:, 0] != wanted)
        return (wrong[0], [z[wrong[0]] for z in zs]) if wrong.size else None

    return first_wrong(net_input) and first_wrong(_unrounded_net_inputs)


def unrounded_updates(
    X: Floats, y: Any, most: int, tie: str = "negative", fit_bias: bool = True
) -> int | None:
    """The updates that `train` would make without rounding; None if there are more than `most`."""
    s, lengths = np.where(y > 0, 1, -1), np.linalg.norm(X, axis=1)
    w, b, travelled, i = np.zeros(X.shape[1]), 0, 0.0, -1
    for updates in range(most + 1):
        z = _unrounded(X @ w + b, lengths * travelled + abs(b), len(w) + updates)
        mistakes = np.flatnonzero(s * z <= 0 if tie == "mistake" else (z > 0) != (s > 0))
        if not mistakes.size:
            return updates
        i = min(mistakes[mistakes > i], default=mistakes[0])
        w, b, travelled = w + s[i] * X[i], b + s[i] * fit_bias, travelled + lengths[i]
    return None
