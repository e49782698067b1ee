"""Exercises for lesson 4, the convergence proof."""

import math
from typing import Any

import numpy as np

from ..._numerics.inputs import Floats
from ...geometry import radius
from ...learning import train
from ...separability import separability
from .. import Part, Written, exercise, numbers
from ..plain import show
from ._cases import DRAWN, floats, labels, separated, whole
from ._rounding import BLAME_ROUNDING, unrounded_updates
from .slips import convergence_proof as slips

# The longest row has neither the largest entry nor the largest sum.
FIVE = floats([1, 0, 0], [2, -2, 2], [0, 3.25, 0], [-2.5, 0, -2.5], [0, 1, 1])
EXAMPLES = [
    (floats([0], [2]), labels(0, 1), floats(4), -3.0),
    (floats([0], [2]), labels(1, 0), floats(-4), 7.0),
    (floats([3, 3], [-2, -1]), labels(1, 0), floats(2, 1), 0.0),
    (floats([1.5, 0], [-2, 0]), labels(1, 0), floats(2, 1), -1.0),
    (FIVE, labels(1, 1, 0, 1, 0), floats(0.5, -2, -1), 1.25),
]


@exercise(
    lesson=4,
    parts=[
        Part("γ", 2, separated, EXAMPLES, DRAWN, pick=0),
        Part("R", 1, separated, EXAMPLES, DRAWN, pick=1),
    ],
    returns=("gamma", "R"),
    forbids=["geometry:margin", "geometry:radius", "separability"],
    hints=[
        "Fold first: append a 1 to each row of X, and b to w.",
        "Scale (w, b) to length 1. γ is the least of s times its product with a folded point.",
        "np.linalg.norm(points, axis=1) gives the length of each row.",
    ],
    **slips.MARGIN_AND_RADIUS,
)
def margin_and_radius(X: Floats, y: Any, w: Floats, b: float) -> tuple[float, float]:
    """(w, b) separates the rows of X, whose labels y are 0 or 1. Return the proof's (γ, R)
    for this separator, with the bias folded in. ‖(w, b)‖ need not be 1.
    """
    points, v = np.column_stack([X, np.ones(len(X))]), np.append(w, b)
    gamma = np.min((2 * y - 1) * (points @ v)) / np.linalg.norm(v)
    return gamma, np.linalg.norm(points, axis=1).max()


@exercise(
    lesson=4,
    parts=[Part("the bound", 2, separated, EXAMPLES, DRAWN)],
    forbids=["separability"],
    builds_on=["margin_and_radius"],
    hints=["Find γ and R first, with the bias folded in.", "Square kγ ≤ R√k and solve for k."],
    **slips.MISTAKE_BOUND,
)
def mistake_bound(X: Floats, y: Any, w: Floats, b: float) -> float:
    """(w, b) separates the data. Return the bound that it gives on the number of updates
    from a zero start. Do not round it.
    """
    points, v = np.column_stack([X, np.ones(len(X))]), np.append(w, b)
    gamma = np.min((2 * y - 1) * (points @ v)) / np.linalg.norm(v)
    R = np.linalg.norm(points, axis=1).max()
    return (R / gamma) ** 2


why_mistakes_only = Written(
    "why_mistakes_only",
    lesson=4,
    question=(
        "Suppose that the rule added s x at every point, right or wrong. Which of stages 2 "
        "and 3 would still hold? For the other, name the step that fails, give the best bound on "
        "‖w‖ after k updates that is left, and say why stage 4 then puts no limit on k."
    ),
    rubric=[
        (1, "Stage 2 holds: s x·w* ≥ γ for every point, mistaken or not."),
        (1, "Stage 3 fails because the cross term 2 s w·x can be positive."),
        (1, "Only ‖w‖ ≤ kR is left, and kγ ≤ kR is true for every k."),
    ],
    answer=(
        "Stage 2 uses only s x·w* ≥ γ, which is true of every point, so it still holds. Stage 3 "
        "drops the cross term 2 s w·x because it is at most 0 at a mistake. At a correct point it "
        "can be positive, so that step fails. We still have ‖w‖ ≤ kR, and adding "
        "one longest point k times reaches it. Stage 4 then reads kγ ≤ kR, which is true for all k."
    ),
)


@exercise(
    lesson=4,
    parts=[
        Part(
            "one common scale",
            2,
            lambda rng: (whole(rng, int(rng.integers(2, 6)), int(rng.integers(2, 4))),),
            [(floats([0, 0], [2, 2]),), (floats([3, 3], [-2, -1]),), (FIVE,)],
            DRAWN,
        )
    ],
    hints=["Append the 1 first: it is part of each point's length.", "Divide every row by one R."],
    **slips.NORMALISE,
)
def normalise(X: Floats) -> Floats:
    """Append a 1 to each row of X. Then divide all the rows by one number,
    so that the longest has length 1, and return them.
    """
    points = np.column_stack([X, np.ones(len(X))])
    return points / np.linalg.norm(points, axis=1).max()


def _misses_bound(X: Floats, y: Any, m: int) -> str | None:
    bound = separability(X, y, fit_bias=False).bound or math.inf
    return None if math.isclose(bound, m, rel_tol=1e-6) else f"Its bound is {show(bound)}."


def _is_tight(answer: Any, m: int, R: float) -> str | None:
    X = numbers(answer[0], "X", None, None)
    y = numbers(answer[1], "y", len(X))
    if not math.isclose(longest := radius(X, fit_bias=False), R, rel_tol=1e-6):
        return f"Its longest point has length {show(longest)}."
    run = train(X, y, tie="mistake", fit_bias=False, max_epochs=m + 2)
    if run.outcome != "converged":
        complaint = f"Training on it has not converged after {run.n_updates} updates."
    elif run.n_updates != m:
        complaint = f"The number of updates is {run.n_updates}."
    else:
        return _misses_bound(X, y, m)
    if unrounded_updates(X, y, m, tie="mistake", fit_bias=False) != m or _misses_bound(X, y, m):
        return complaint
    return f"{complaint} {BLAME_ROUNDING} Try points along the axes."


@exercise(
    lesson=4,
    parts=[
        Part(
            "updates equal the bound",
            3,
            edge_cases=[(m, 2.0 ** (m % 4 - 1)) for m in range(1, 9)],
        )
    ],
    returns=("X", "y"),
    verify=_is_tight,
    hints=[
        "Stage 3 is an equality only if every update has z = 0 and uses a point of length R.",
        "So each point must be at right angles to the w that it meets. Try m features.",
    ],
    **slips.TIGHT_DATA,
)
def tight_data(m: int, R: float) -> tuple[Floats, Any]:
    """Return (X, y) whose longest point has length R, on which
    train(X, y, tie="mistake", fit_bias=False) makes m updates, and for which R²/γ² is m too.
    Here γ is the best margin, and no 1 is appended. m is at most 8.
    """
    return R * np.eye(m), np.ones(m)
