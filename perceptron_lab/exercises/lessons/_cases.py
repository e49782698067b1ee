"""Small whole-number inputs. Floats compute with them exactly.

A part's fixed cases catch the wrong answers. Its drawn ones only defeat a table of answers, and
stay off z = 0, where rounding could make the marks depend on the seed.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..._numerics.inputs import Floats

DRAWN = 8  # cases for each part


def floats(*values: Any) -> Floats:
    return np.array(values, dtype=float)


def labels(*values: int) -> Any:
    return np.array(values)


def whole(rng: Generator, *shape: int, reach: int = 3) -> Floats:
    return rng.integers(-reach, reach + 1, shape).astype(float)


def non_zero(rng: Generator, size: int) -> Floats:
    while not (vector := whole(rng, size)).any():
        pass
    return vector


def point_and_model(rng: Generator) -> tuple[Floats, Floats, float]:
    d = int(rng.integers(2, 5))
    return whole(rng, d), non_zero(rng, d), float(whole(rng))


def separated(rng: Generator) -> tuple[Floats, Any, Floats, float]:
    """X, y, w and b, with both classes present and every point strictly on its own side."""
    while True:
        _, w, b = point_and_model(rng)
        X = whole(rng, int(rng.integers(3, 7)), len(w))
        z = X @ w + b
        if z.all() and z.min() < 0 < z.max():
            return X, (z > 0).astype(int), w, b


def mislabelled(rng: Generator) -> tuple[Floats, Any, Floats, float]:
    X, y, w, b = separated(rng)
    y[rng.integers(len(y))] ^= 1
    return X, y, w, b
