"""Lesson 2."""

from typing import Any

import numpy as np

from ...definition import Cause
from ...patterns import at_first_failure, only_when
from ...plain import numbers
from .shared import (
    NO_BIAS,
    SIDES,
    TWO_FEATURES,
    at_start,
    of_length,
    of_signs,
    of_the_least,
    of_z,
    slip,
)


def _the_line(answer: Any, p: Any, q: Any, inside: Any) -> Cause | None:
    w, b = numbers(answer[0], "w", 2), numbers(answer[1], "b")
    if not w.any():
        return None
    along, size = q - p, 1e-6 * np.hypot(*w)
    if abs(w[0] * along[1] - w[1] * along[0]) < size:
        return Cause(
            "along_the_line",
            "your w runs along the line, and not at right angles to it.",
        )
    if abs(w @ along) > size:
        return Cause(
            "not_normal",
            "your w is not at right angles to q − p. A quarter turn swaps the two entries and "
            "changes one sign.",
        )
    if abs(w @ p + b) < size:
        return Cause("side", "your line is right, but w points away from `inside`.")
    how = (
        "has the wrong sign for it. If w changes sign, so must b"
        if abs(w @ p - b) < size
        else "puts it elsewhere: b = −w·p"
    )
    return Cause("bias_off", f"your w gives the right direction, but b {how}.")


NORMAL = "[p[1] - q[1], q[0] - p[0]]"
BOUNDARY_THROUGH: dict[str, Any] = {
    "misconceptions": {
        "along_the_line": slip(
            "Your w runs along the line. It has to be at right angles to it.", NORMAL, "q - p"
        ),
        "side_ignored": slip(
            "Your w is the same wherever `inside` is, so class 1 is on the right side only by "
            "luck.",
            "np.dot(w, inside - p) < 0",
            "False",
        ),
        "bias_sign": slip(
            "Your bias is w·p. From w·p + b = 0 it is −w·p.", "-np.dot(w, p)", "w @ p"
        ),
    },
    "observers": [
        only_when(
            slope=(
                "the line is not vertical, and so has a slope",
                lambda p, q, inside: p[0] != q[0],
            ),
            level=("the line is not horizontal", lambda p, q, inside: p[1] != q[1]),
            slanted=("the line is slanted", lambda p, q, inside: np.all(p != q)),
        ),
        at_first_failure(_the_line),
    ],
}

SIGNED_DISTANCE: dict[str, Any] = {
    "misconceptions": {
        **of_length(),
        "unsigned": slip(
            "Your result is never negative. The sign says which side x is on.",
            "return (",
            "return abs(",
        ),
        **of_z(),
        "length_of_x": slip(
            "Your result is z divided by ‖x‖, and not by ‖w‖.",
            "np.linalg.norm(w)",
            "np.linalg.norm(x)",
        ),
        "only_bias_divided": slip(
            "Your result is w·x + b/‖w‖. All of z is divided, so it needs brackets.",
            " + b) / np.linalg.norm(w)",
            " + b / np.linalg.norm(w))",
        ),
        "bias_not_divided": slip(
            "Your result is w·x/‖w‖ + b. The bias should be divided too.",
            " + b) / np.linalg.norm(w)",
            " / np.linalg.norm(w) + b)",
        ),
        "times_length": slip(
            "Your result is z times ‖w‖, and should be divided by it.", ") / np", ") * np"
        ),
    },
    "observers": [only_when(**TWO_FEATURES, **NO_BIAS, **SIDES)],
}

STEP = "z * w / np.dot(w, w)"
NEAREST_ON_BOUNDARY: dict[str, Any] = {
    "misconceptions": {
        "wrong_way": slip(
            "Your function steps away from the boundary. w points toward larger z.", "x - ", "x + "
        ),
        "long_stride": slip(
            "The step is ‖w‖ times too long: the distance times w. The direction of length 1 is "
            "w/‖w‖.",
            "np.dot(w, w)",
            "np.linalg.norm(w)",
        ),
        "unscaled": slip(
            "The step is z times w, which is ‖w‖² times too long. The distance is z/‖w‖, and the "
            "direction w/‖w‖.",
            "np.dot(w, w)",
            "1",
        ),
        "short_stride": slip(
            "The step is ‖w‖ times too short.", "np.dot(w, w)", "np.linalg.norm(w) ** 3"
        ),
        "unsigned": slip(
            "Your function always steps against w, but from the side of class 0 the boundary lies "
            "along w.",
            "z * w",
            "abs(z) * w",
        ),
        **of_z(),
        "no_direction": slip(
            "Your function takes the distance from every coordinate. The step needs a direction, "
            "w/‖w‖.",
            STEP,
            "z / np.linalg.norm(w)",
        ),
        "step_only": slip(
            "Your result is the step from the boundary to x, and not the point where that begins.",
            "x - ",
            "",
        ),
        "from_the_origin": at_start(
            "Your result is the point of the boundary nearest the origin, wherever x is.",
            "x = 0 * x",
        ),
        "along_x": slip(
            "Your function steps along x, and the shortest way is along w.",
            STEP,
            "z / np.linalg.norm(w) * x / np.linalg.norm(x)",
        ),
    },
    "observers": [only_when(**TWO_FEATURES, **NO_BIAS, **SIDES)],
}


def _is_separated(X: Any, y: Any, w: Any, b: float) -> bool:
    return bool(np.all((2 * y - 1) * (X @ w + b) >= 0))


SIGNED = "(2 * y - 1) * distances"
GEOMETRIC_MARGIN: dict[str, Any] = {
    "misconceptions": {
        **of_signs("distances"),
        "absolute": slip(
            "Your result is the least distance without its sign, so a point on the wrong side "
            "looks safe.",
            SIGNED,
            "np.abs(distances)",
        ),
        **of_length(),
        **of_the_least("distance"),
        "nearest": slip(
            "Your result belongs to the point nearest the line. A wrong point further off has a "
            "lesser, more negative, distance.",
            "np.min(",
            "(lambda v: min(v, key=abs))(",
        ),
        "first_wrong": slip(
            "Your result belongs to the first point on the wrong side, which need not be the "
            "worst.",
            "np.min(",
            "(lambda v: [*v[v < 0], v.min()][0])(",
        ),
        "whole_band": slip(
            "Your result is twice the margin. Some books mean the width of the whole band; here it "
            "is one side.",
            "return ",
            "return 2 * ",
        ),
        **of_z("X @ w", x="X"),
    },
    "observers": [
        only_when(**TWO_FEATURES, wrong_side=("every point is on its own side", _is_separated))
    ],
}
