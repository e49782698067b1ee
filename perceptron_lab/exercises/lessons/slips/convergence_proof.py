"""Lesson 4."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ....separability import separability
from ...definition import Cause, Trial
from ...patterns import at_first_failure, only_when
from ...plain import numbers, same, show
from .shared import NO_BIAS, TWO_FEATURES, convention, of_signs, of_the_least, slip

LENGTHS, NORM = "np.linalg.norm(points, axis=1)", "np.linalg.norm(v)"
GAMMA_AND_R = {
    "unfolded_radius": slip(
        "Your R leaves out the constant 1. Fold the bias in before you measure the points.",
        "norm(points",
        "norm(X",
    ),
    "geometric_margin": slip(
        "Your γ is the geometric margin, z divided by ‖w‖. The proof's γ divides by ‖(w, b)‖.",
        NORM,
        "np.linalg.norm(w)",
    ),
    "not_unit": slip(
        "Your γ grows when (w, b) is scaled up. Give (w, b) length 1 first.", NORM, "1"
    ),
    "squared_length": slip(
        "Your γ is divided by the square of the length of (w, b).", NORM, "(v @ v)"
    ),
    **of_signs("(points @ v)"),
    **of_the_least("s·z"),
    "no_bias": slip(
        "Your z is w·x alone: the bias plays no part there.", "(points @ v)", "(X @ w)"
    ),
    "bias_first": slip(
        "The 1 and the bias are at opposite ends of their vectors, so they do not meet.",
        "np.append(w, b)",
        "np.append(b, w)",
    ),
    "radius_squared": slip("Your result has R² in place of R.", ".max()", ".max() ** 2"),
    "whole_table": slip(
        "Your R is the length of the whole table at once. Measure each row, with axis=1.",
        ", axis=1)",
        ")",
    ),
    "columns": slip(
        "Your R is the length of the longest column. Measure the rows, with axis=1.",
        "axis=1",
        "axis=0",
    ),
    "largest_entry": slip(
        "Your R is the largest entry, and not the length of the longest point.",
        LENGTHS,
        "np.abs(points)",
    ),
    "one_added": slip(
        "Your R is ‖x‖ + 1. The 1 goes under the root, as one more entry.",
        f"{LENGTHS}.max()",
        "(np.linalg.norm(X, axis=1).max() + 1)",
    ),
    "bias_for_one": slip(
        "Your R has b appended to each point, in place of 1.",
        LENGTHS,
        "np.hypot(np.linalg.norm(X, axis=1), b)",
    ),
    "shortest": slip(
        "Your R is the length of the shortest point. R must cover them all.", ".max()", ".min()"
    ),
    "mean_length": slip(
        "Your R is the mean length. R must cover every point.", ".max()", ".mean()"
    ),
}
# With a point of class 0, labels used as signs give γ = 0 every time, and so could anything else.
# In the second, only the bias puts a point on its own side, so a z without one makes γ negative.
ONE_CLASS = [
    (np.array([[x], [3]]), np.array([1, 1]), np.array([4.0]), b) for x, b in [(2.0, -3), (-0.5, 3)]
]
MARGIN_AND_RADIUS: dict[str, Any] = {
    "probes": ONE_CLASS,
    "misconceptions": GAMMA_AND_R,
    "observers": [only_when(**TWO_FEATURES, **NO_BIAS)],
}

BOUND = "(R / gamma) ** 2"
MISTAKE_BOUND: dict[str, Any] = {
    "probes": ONE_CLASS,
    "misconceptions": {
        "radius_assumed_1": slip(
            "Your result is 1/γ², which is the bound only when no point is longer than 1.",
            "(R / gamma)",
            "(1 / gamma)",
        ),
        "not_squared": slip(
            "Your result is R/γ, which bounds √k and not k. Square it.", BOUND, "R / gamma"
        ),
        "upside_down": slip(
            "Your result is γ²/R², which is upside down: a narrow margin should give a large "
            "bound.",
            "R / gamma",
            "gamma / R",
        ),
        "only_gamma_squared": slip("Your result is R/γ². R is squared too.", BOUND, "R / gamma**2"),
        "only_radius_squared": slip(
            "Your result is R²/γ. γ is squared too.", BOUND, "R**2 / gamma"
        ),
        "gamma_cancels": slip(
            "Your result is R² alone, as R * R / γ * γ is. Are there brackets round γ²?",
            BOUND,
            "R**2",
        ),
        "product": slip(
            "Your result is R² times γ², and should be divided by it.", "R / gamma", "R * gamma"
        ),
        "twice_the_radius": convention(
            "Your result is (2R/γ)², the bound in books that keep the bias apart. With the bias "
            "folded in it is R²/γ².",
            "(R / ",
            "(2 * R / ",
        ),
        **{
            name: each
            for name, each in GAMMA_AND_R.items()
            if name not in ("radius_squared", "signs_swapped")
        },
    },
    "observers": [only_when(**TWO_FEATURES, **NO_BIAS)],
}

FOLDED, LONGEST = "[X, np.ones(len(X))]", f"{LENGTHS}.max()"
NORMALISE: dict[str, Any] = {
    "probes": [(np.array([[-4.0, 1], [2, 2]]),)],
    "misconceptions": {
        "each_row_alone": slip(
            "Every row has length 1. That changes the run: all rows must share one divisor.",
            "axis=1).max()",
            "axis=1, keepdims=True)",
        ),
        "scaled_before_folding": slip(
            "The last column is still 1, so the longest row is longer than 1. Append first, and "
            "then divide.",
            f"points / {LONGEST}",
            "np.column_stack([X / np.linalg.norm(X, axis=1).max(), points[:, -1]])",
        ),
        "unfolded_radius": slip(
            "The divisor is the longest row's length without its 1.", "norm(points", "norm(X"
        ),
        "largest_entry": slip(
            "The divisor is the largest entry, and not the length of the longest row.",
            LENGTHS,
            "np.abs(points)",
        ),
        "greatest_entry": slip(
            "The divisor is the greatest entry, and not the length of the longest row.",
            LENGTHS,
            "points",
        ),
        "whole_table": slip(
            "The divisor is the length of the whole table at once. Measure each row, with axis=1.",
            ", axis=1)",
            ")",
        ),
        "columns": slip(
            "The divisor is the length of the longest column. Measure the rows, with axis=1.",
            "axis=1",
            "axis=0",
        ),
        "squared_length": slip(
            "The divisor is the square of the longest row's length.", ".max()", ".max() ** 2"
        ),
        "not_divided": slip("The 1 is appended, but nothing is divided.", LONGEST, "1"),
        "not_folded": slip("No 1 has been appended.", FOLDED, "[X]"),
        "one_first": convention(
            "The 1 comes first, as it does in some books. Here it comes last.",
            FOLDED,
            "[np.ones(len(X)), X]",
        ),
        "zero_appended": slip("The new column is 0, and should begin as 1.", "np.ones", "np.zeros"),
    },
    "observers": [only_when(**TWO_FEATURES)],
}


def _the_radius(trials: Sequence[Trial]) -> Cause | None:
    longest = [
        float(np.linalg.norm(numbers(t.got[0], "X", None, None), axis=1).max()) for t in trials
    ]
    m, R = np.array([list(trial.arguments.values()) for trial in trials]).T
    for words, lengths in {
        "1": R**0,
        "√R": R**0.5,
        "R²": R**2,
        "R√m": R * m**0.5,
        "R/√m": R / m**0.5,
    }.items():
        if same(lengths.tolist(), longest):
            return Cause("radius", f"Your longest point always has length {words}, and not R.")
    return None


def _the_slack(answer: Any, m: int, R: float) -> Cause | None:
    X = numbers(answer[0], "X", None, None)
    y, lengths = numbers(answer[1], "y", len(X)), np.linalg.norm(X, axis=1)
    if not separability(X, y, fit_bias=False):
        return Cause(
            "inseparable",
            "no line through the origin separates your points, so there is no γ.",
        )
    for (i, p), (j, q) in itertools.combinations(enumerate(X[:50], 1), 2):
        if abs(p @ q) > 1e-6 * R**2:
            return Cause(
                "not_at_right_angles",
                f"points {i} and {j} are not at right angles, so an update at one changes the "
                "other's z. Stage 3 loses nothing only at z = 0.",
            )
    if np.ptp(lengths) > 1e-6:
        return Cause(
            "short_points",
            f"your points differ in length, down to {show(float(lengths.min()))}. Stage 3 loses "
            "nothing only if each has length R.",
        )
    return (
        Cause("count", f"there are {len(X)} points, and each makes one update.")
        if len(X) != m
        else None
    )


TIGHT_DATA: dict[str, Any] = {
    "misconceptions": {
        "radius_ignored": slip(
            "Your points have length 1 whatever R is.", "R * np.eye(m)", "np.eye(m)"
        ),
        "one_direction": slip(
            "Your points all lie in one direction, so the first update gets every one right.",
            "np.eye(m)",
            "np.ones((m, 1))",
        ),
    },
    "observers": [_the_radius, at_first_failure(_the_slack)],
}
