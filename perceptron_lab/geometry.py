"""The perceptron as a hyperplane: distances, margins and the bias as one more dimension."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.inputs import Floats, as_examples, as_floats, as_points
from .model import Perceptron


def _length(model: Perceptron) -> float:
    if not isinstance(model, Perceptron):
        raise ValueError("Give a Perceptron first, such as Perceptron([1, 1], -1.5) or run.model.")
    if not model.weights.any():
        raise ValueError("Every weight is 0, so z is the same everywhere and there is no boundary.")
    return math.hypot(*model.weights)


def unit_normal(model: Perceptron) -> Floats:
    """w / ‖w‖: the direction at right angles to the boundary that points to class 1."""
    length = _length(model)
    return model.weights / length


def signed_distance(model: Perceptron, X: ArrayLike) -> Any:
    """z / ‖w‖: how far one point or many lie from the boundary, positive on the side of class 1."""
    length = _length(model)
    return model.net_input(X) / length


def project(model: Perceptron, X: ArrayLike) -> Floats:
    """The point of the boundary nearest to each point."""
    return as_floats(X, "X") - np.multiply.outer(signed_distance(model, X), unit_normal(model))


def margin(model: Perceptron, X: ArrayLike, y: ArrayLike) -> float:
    """The geometric margin: the least distance to the boundary, negative for a misplaced point."""
    points, labels = as_examples(X, y)
    return float(np.min((2 * labels - 1) * signed_distance(model, points))) + 0.0


def fold_bias(X: ArrayLike) -> Floats:
    """Append a constant 1 to each point, so that the bias becomes an ordinary weight."""
    points = as_points(X)
    return np.column_stack([points, np.ones(len(points))])


def signed_points(X: ArrayLike, y: ArrayLike, fit_bias: bool = True) -> Floats:
    """Fold in the bias and negate class 0. A separator has a positive product with every row."""
    points, labels = as_examples(X, y)
    return (fold_bias(points) if fit_bias else points) * (2.0 * labels - 1)[:, None]


def radius(X: ArrayLike, fit_bias: bool = True) -> float:
    """R: the length of the longest point, after folding in the bias."""
    points = fold_bias(X) if fit_bias else as_points(X)
    unit = np.abs(points).max() or 1.0
    if 1e-100 < unit:  # squares of smaller numbers would vanish
        unit = 1.0
    return float(np.linalg.norm(points / unit, axis=1).max() * unit)


def angle(u: ArrayLike, v: ArrayLike) -> float:
    """The angle between two vectors, in degrees."""
    a, b = as_floats(u, "u"), as_floats(v, "v")
    if a.ndim != 1 or a.shape != b.shape or not (a.any() and b.any()):
        raise ValueError("An angle needs two vectors of the same length, neither of them zero.")
    a, b = a / math.hypot(*a), b / math.hypot(*b)
    return math.degrees(2 * math.atan2(math.hypot(*(a - b)), math.hypot(*(a + b))))
