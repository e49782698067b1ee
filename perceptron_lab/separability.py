"""Can a hyperplane separate the classes? Answer with a certificate, either way.

Fold the bias in and negate the points of class 0. Then take the point of their convex hull that
is nearest the origin. If it is not the origin, it points along the best separator and its length
is the margin γ. If it is the origin, its weights mix each class into one and the same point.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import geometry
from ._numerics.certificates import find_certificate
from ._numerics.inputs import Floats, as_examples, brief
from .model import Perceptron


class Undecided(ValueError):
    """Floating-point numbers can prove neither that the classes separate nor that they do not."""


@dataclass(frozen=True, repr=False, eq=False)
class Verdict:
    """Whether the classes can be separated, and the evidence.

    If they can, `separator` does it, with (w, b) of length 1. `margin` is its γ, `radius` is R and
    `bound` is R²/γ², all with the bias folded in. `best` says that γ is the largest possible;
    it is False only if rounding hid the best separator, and the bound then still holds.

    If they cannot, `witness` is a point in both classes' convex hulls: `witness_weights` has one
    entry for each row of X, and those of either class sum to 1 and mix it into the witness.
    Without a bias the weights sum to 1 over both classes, and the witness lies in both cones.
    """

    separable: bool
    radius: float
    separator: Perceptron | None = None
    margin: float | None = None
    bound: float | None = None
    best: bool = False
    witness: Floats | None = None
    witness_weights: Floats | None = None

    def __bool__(self) -> bool:
        return self.separable

    def __repr__(self) -> str:
        if self.witness is not None:
            return f"Verdict(separable=False, witness={brief(self.witness)})"
        return (
            f"Verdict(separable=True, margin{'=' if self.best else '>='}{self.margin:.6g}, "
            f"radius={self.radius:.6g}, bound={self.bound:.6g})"
        )


def separability(X: ArrayLike, y: ArrayLike, fit_bias: bool = True) -> Verdict:
    """Decide whether some perceptron has every point strictly on its right side.

    Raises `Undecided` where the answer lies beyond the precision of floats.
    """
    points, labels = as_examples(X, y)
    signed = geometry.signed_points(points, labels, fit_bias)
    R = geometry.radius(points, fit_bias)
    found = find_certificate(signed, fit_bias)
    if found.direction is not None:
        v = found.direction
        separator = Perceptron(v[:-1], v[-1]) if fit_bias else Perceptron(v)
        gamma = float(np.min(signed @ v))
        bound = (R / gamma) ** 2 if R < 1e150 * gamma else math.inf
        return Verdict(True, R, separator, gamma, bound, found.best)
    if found.weights is not None:
        weights = found.weights * (2 if fit_bias else 1)
        witness = weights[labels == 1] @ points[labels == 1]
        return Verdict(False, R, witness=witness, witness_weights=weights)
    raise Undecided(
        "Floating-point numbers cannot decide this one: the classes come within rounding error "
        "of touching, or many features depend on one another. Centre the features, round them to "
        "the digits that were measured, or drop those that repeat others."
    )
