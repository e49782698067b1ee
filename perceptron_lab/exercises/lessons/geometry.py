"""Exercises for lesson 2, geometry."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..._numerics.inputs import Floats
from .. import Part, Sketch, exercise, numbers
from ..plain import show
from ._cases import DRAWN, floats, labels, mislabelled, non_zero, point_and_model, separated, whole
from .slips import geometry as slips

THREE_FOUR = floats(3, 4)
SHORT_W = (floats(1.5, -2, 3, 1), floats(0.25, 0.5, -0.5, -0.25), 0.5)  # x, w and b, with ‖w‖ < 1


def _passes_through(answer: Any, p: Floats, q: Floats, inside: Floats) -> str | None:
    w, b = numbers(answer[0], "w", 2), numbers(answer[1], "b").item()
    if not w.any():
        return "With w = 0 there is no boundary."
    slack = 1e-5 * np.abs(w).max()
    for name, point in (("p", p), ("q", q)):
        if abs(z := float(w @ point + b)) > slack:
            return f"At {name} it has z = {show(z)}, so the boundary misses {name}."
    return None if w @ inside + b > 0 else "The line is right, but `inside` gets output 0."


def _three_points(rng: Generator, direction: Floats) -> tuple[Floats, Floats, Floats]:
    p = whole(rng, 2)
    while (inside := whole(rng, 2)) @ (normal := direction[::-1] * (1, -1)) == p @ normal:
        pass
    return p, p + direction, inside


@exercise(
    lesson=2,
    parts=[
        Part(
            "slanted lines",
            2,
            lambda rng: _three_points(rng, rng.choice([-3.0, -2, -1, 1, 2, 3], 2)),
            [
                *((floats(1, 0), floats(0, 1), floats(v, v)) for v in (0, 1)),
                *((floats(-1, 2), floats(-3, 6), floats(1, v)) for v in (-3, -1)),
                (floats(0, 1), floats(-1, -1), floats(-1, 0)),
                *((floats(2.5, -1.5), floats(1.75, -1.25), floats(v, -1.5)) for v in (2.25, 2.75)),
            ],
            DRAWN,
        ),
        Part(
            "vertical and horizontal lines",
            1,
            lambda rng: _three_points(rng, rng.permutation([0.0, rng.choice([-2, 1, 3])])),
            [
                *((floats(1, 0), floats(1, 1), floats(v, 0)) for v in (0, 2)),
                *((floats(-2, 3), floats(-2, -1), floats(v, 1)) for v in (-3, -1)),
                *((floats(-1, -2), floats(-3, -2), floats(3, v)) for v in (-3, -1)),
                (floats(2, 0), floats(3, 0), floats(0, -1)),
            ],
            DRAWN,
        ),
    ],
    returns=("w", "b"),
    verify=_passes_through,
    sketch=lambda got, _, p, q, inside: Sketch([inside], [1], [*got[0], got[1]], on_line=[p, q]),
    hints=[
        "w is at right angles to q − p. A quarter turn takes (u, v) to (−v, u).",
        "p is on the boundary, so w·p + b = 0. That gives b.",
        "Now try `inside`. If its z is negative, change the sign of both w and b.",
    ],
    **slips.BOUNDARY_THROUGH,
)
def boundary_through(p: Floats, q: Floats, inside: Floats) -> tuple[Floats, float]:
    """Return (w, b) whose boundary passes through the points p and q of the plane,
    and which gives output 1 at the point `inside`.
    """
    w = np.array([p[1] - q[1], q[0] - p[0]])
    if np.dot(w, inside - p) < 0:
        w = -w
    return w, -np.dot(w, p)


def _distance_sketch(got: Any, expected: float, x: Floats, w: Floats, b: float) -> Sketch:
    """Where you would end up by walking each distance from x toward the boundary."""
    yours, foot = (x - d * w / np.linalg.norm(w) for d in (numbers(got, ""), expected))
    return Sketch([x], [expected > 0], None, [*w, b], yours, foot)


@exercise(
    lesson=2,
    parts=[
        Part(
            "either side",
            2,
            point_and_model,
            [(floats(0, 0), THREE_FOUR, -5.0), (floats(1, 1), THREE_FOUR, 3.0), SHORT_W],
            DRAWN,
        )
    ],
    forbids=["geometry:signed_distance", "geometry:margin"],
    sketch=_distance_sketch,
    hints=["z grows by ‖w‖ for each unit that you walk along w.", "np.linalg.norm(w) is ‖w‖."],
    **slips.SIGNED_DISTANCE,
)
def signed_distance(x: Floats, w: Floats, b: float) -> float:
    """Return the distance from x to the boundary: positive on the side of class 1,
    negative on the other. x may have any number of features. ‖w‖ is not 0, and need not be 1.
    """
    return (np.dot(w, x) + b) / np.linalg.norm(w)


def _foot_case(rng: Generator) -> tuple[Floats, Floats, float]:
    return point_and_model(rng) if rng.random() < 0.5 else (whole(rng, 2), non_zero(rng, 2), 1.0)


@exercise(
    lesson=2,
    parts=[
        Part(
            "either side",
            2,
            _foot_case,
            [
                (floats(0, 0), floats(1, 1), -2.0),
                (floats(2, 1), floats(2, 0), -2.0),
                SHORT_W,
                (floats(0, 1), floats(2, 3), 0.0),
            ],
            DRAWN,
        )
    ],
    forbids=["geometry:project"],
    builds_on=["signed_distance"],
    sketch=lambda got, expected, x, w, b: Sketch(
        [x], [w @ x + b > 0], expected=[*w, b], your_point=got, expected_point=expected
    ),
    hints=[
        "The shortest way to the boundary runs along w or against it.",
        "Go back from x by its signed distance, in the direction w / ‖w‖.",
    ],
    **slips.NEAREST_ON_BOUNDARY,
)
def nearest_on_boundary(x: Floats, w: Floats, b: float) -> Floats:
    """Return the point of the boundary that is nearest to x, in any number of dimensions."""
    z = np.dot(w, x) + b
    return x - z * w / np.dot(w, w)


PAIR = floats([0, 0], [2, 1])
FIVE = floats([2, 0, 1], [-1, 2, 0], [0, -3, -1], [1, 1.5, -2], [3, -2, 0])
W3 = floats(1, -0.5, 2)  # w·x = 4, -2, -0.5, -3.75 and 4 on those five


@exercise(
    lesson=2,
    parts=[
        Part(
            "separated points",
            2,
            separated,
            [
                (PAIR, labels(0, 1), THREE_FOUR, -2.0),
                (PAIR, labels(1, 0), -THREE_FOUR, 8.0),
                (FIVE, labels(1, 0, 0, 0, 1), W3, -3.5),
                (4 * FIVE, labels(1, 0, 0, 0, 1), W3, -2.5),
            ],
            DRAWN,
        ),
        Part(
            "a point on the wrong side",
            1,
            mislabelled,
            [
                (PAIR, labels(1, 1), THREE_FOUR, -5.0),
                (PAIR, labels(1, 0), THREE_FOUR, -2.0),
                (PAIR, labels(0, 0), THREE_FOUR, -2.0),
                (PAIR, labels(1, 1), THREE_FOUR, 0.0),
                (FIVE, labels(1, 1, 0, 1, 0), W3, -1.5),
                (FIVE, labels(0, 0, 1, 0, 1), W3, -1.5),
            ],
            DRAWN,
        ),
    ],
    forbids=["geometry:margin"],
    builds_on=["signed_distance"],
    sketch=lambda got, expected, X, y, w, b: Sketch(X, y, expected=[*w, b]),
    hints=[
        "Find each point's signed distance. For class 0, the right side is the negative one.",
        "2 * y - 1 turns labels 0 and 1 into −1 and +1. Multiply, then take the least.",
    ],
    **slips.GEOMETRIC_MARGIN,
)
def geometric_margin(X: Floats, y: Any, w: Floats, b: float) -> float:
    """X has a row for each point, and y holds their labels, 0 or 1. Count a point's distance
    to the boundary as negative if it is on the wrong side. Return the least distance.
    """
    distances = (X @ w + b) / np.linalg.norm(w)
    return np.min((2 * y - 1) * distances)
