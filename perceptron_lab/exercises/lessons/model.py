"""Exercises for lesson 1, the model."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..._numerics.inputs import Floats
from ...datasets.gates import bit_rows
from .. import Part, Sketch, exercise, numbers
from ..plain import show
from ._cases import DRAWN, floats, non_zero, point_and_model, whole
from ._rounding import wrong_row
from .slips import model as slips

THE_MODEL = ("model:Perceptron.net_input", "model:net_input", "model:step")
FOUR_INPUTS = floats(1.5, -2, 3, -1), floats(-0.25, 1.5, 2, -3)  # w·x = 5.625


@exercise(
    lesson=1,
    parts=[
        Part(
            "the weighted sum",
            1,
            point_and_model,
            [
                (floats(1, 2), floats(2, -1), 0.5),
                (floats(-3, 1), floats(2, 1), 1.0),
                (*FOUR_INPUTS, -7.0),
            ],
            DRAWN,
        )
    ],
    forbids=THE_MODEL,
    hints=[
        "Multiply each input by its own weight, and add up the products.",
        "np.dot(w, x), or w @ x, does both at once. The bias is added once, at the end.",
    ],
    **slips.NET_INPUT,
)
def net_input(x: Floats, w: Floats, b: float) -> float:
    """Return z for one point. x and w are arrays of the same length; b is a number."""
    return np.dot(w, x) + b


def _on_the_boundary(rng: Generator) -> tuple[Floats, Floats, float]:
    x, w, _ = point_and_model(rng)
    return x, w, float(rng.choice([0.25, -0.25]) - w @ x)


def _off_the_boundary(rng: Generator) -> tuple[Floats, Floats, float]:
    x, w, b = point_and_model(rng)
    return x, w, b if w @ x + b else b + 1


@exercise(
    lesson=1,
    parts=[
        Part(
            "clear cases",
            1,
            _off_the_boundary,
            [
                (floats(1, 0), floats(1, 1), -2.0),
                (floats(1, 1), floats(1, 1), 0.0),
                (floats(-1, 2), floats(2, -1), 3.0),
                (floats(-1, 2), floats(2, -1), 5.0),
                *((*FOUR_INPUTS, b) for b in (-4.5, -6.5)),
            ],
            DRAWN,
        ),
        Part(
            "on and beside z = 0",
            1,
            _on_the_boundary,
            [
                *((floats(1, 0), floats(1, 1), b) for b in (-1.0, -0.75, -1.25)),
                (floats(-1, 2), floats(2, -1), 4.0),
                *((*FOUR_INPUTS, z - 5.625) for z in (0, 0.0625)),
            ],
            DRAWN,
        ),
    ],
    forbids=THE_MODEL,
    builds_on=["net_input"],
    sketch=lambda got, expected, x, w, b: Sketch([x], [expected], expected=[*w, b]),
    hints=[
        "Find z first.",
        "Compare z with 0. What should z = 0 give?",
    ],
    **slips.PREDICT,
)
def predict(x: Floats, w: Floats, b: float) -> int:
    """Return the output ŷ, 0 or 1, for one point."""
    z = np.dot(w, x) + b
    return 1 if z > 0 else 0


def _computes(answer: Any, X: Any, wanted: Any) -> str | None:
    neuron = numbers(answer[0], "w", X.shape[1]), numbers(answer[1], "b").item()
    if not (wrong := wrong_row(X, wanted, [neuron])):
        return None
    i, (z,) = wrong
    outputs = f"outputs {int(z.item() > 0)}, not {int(wanted[i])}"
    return f"At x = {X[i].tolist()} it has z = {show(z.item())} and {outputs}."


def _at_least(k: int, n: int) -> tuple[Any, Any]:
    rows = bit_rows(n)
    return rows, rows.sum(axis=1) >= k


K_OF_N = [(k, n) for n in range(2, 7) for k in range(1, n + 1)]


@exercise(
    lesson=1,
    parts=[Part("every row of the truth table", 2, edge_cases=K_OF_N)],
    returns=("w", "b"),
    verify=lambda answer, k, n: _computes(answer, *_at_least(k, n)),
    sketch=lambda got, _, k, n: Sketch(*_at_least(k, n), yours=[*got[0], got[1]]),
    hints=[
        "With every weight equal to 1, w·x counts the inputs that are on.",
        "z must be above 0 when that count is k, and not above 0 when it is k − 1.",
    ],
    **slips.AT_LEAST,
)
def at_least(k: int, n: int) -> tuple[Floats, float]:
    """Return (w, b) for a neuron with n inputs, each 0 or 1,
    that outputs 1 exactly when at least k of them are 1.
    """
    return np.ones(n), 0.5 - k


def _fires_alike(answer: Any, w: Floats, theta: float) -> str | None:
    v = numbers(answer, "The vector", len(w) + 1)
    wanted = np.append(w, -theta)
    if v.any() and np.allclose(v / np.abs(v).max(), wanted / np.abs(wanted).max(), atol=1e-6):
        return None
    return (
        f"v fires when {show(v[:-1].tolist())}·x > {show(float(-v[-1]))}, "
        f"but the neuron fires when {show(w.tolist())}·x > {show(theta)}."
    )


@exercise(
    lesson=1,
    parts=[
        Part(
            "the same neuron",
            1,
            lambda rng: (non_zero(rng, int(rng.integers(2, 5))), float(whole(rng))),
            [(floats(1, 1), 1.5), (floats(1, 2), 0.0), (floats(-1, 0.5, 2), -3.0)],
            DRAWN,
        )
    ],
    verify=_fires_alike,
    hints=[
        "Move theta to the other side of w·x > theta. What plays the part of b?",
        "The constant 1 comes last, so its weight does too. np.append(w, ...) adds an entry.",
    ],
    **slips.FOLD_THRESHOLD,
)
def fold_threshold(w: Floats, theta: float) -> Floats:
    """A neuron fires when w·x > theta. Return one vector v such that
    it fires exactly when v·(x, 1) > 0, where (x, 1) is x with a 1 appended.
    """
    return np.append(w, -theta)


def _opposite_table(w: Floats, b: float) -> tuple[Any, Any]:
    rows = bit_rows(len(w))
    return rows, rows @ w + b <= 0


def _gate_with_a_tie(rng: Generator) -> tuple[Floats, float]:
    w = non_zero(rng, int(rng.integers(2, 5)))
    return w, float(0 - w @ rng.integers(0, 2, len(w)))


@exercise(
    lesson=1,
    parts=[
        Part(
            "no row has z = 0",
            1,
            lambda rng: (2 * non_zero(rng, 3), float(rng.choice([-3, -1, 1, 3]))),
            [(floats(2, 2), -3.0), (floats(2, 2), -1.0), (floats(-2, 4, -6), 3.0)],
            DRAWN,
        ),
        Part(
            "some row has z = 0",
            1,
            _gate_with_a_tie,
            [(floats(1, 1), -1.0), (floats(1, 1), 0.0), (floats(-1, 3, -2), 2.0)],
            DRAWN,
        ),
    ],
    returns=("w", "b"),
    verify=lambda answer, w, b: _computes(answer, *_opposite_table(w, b)),
    sketch=lambda got, _, w, b: Sketch(*_opposite_table(w, b), yours=[*got[0], got[1]]),
    hints=[
        "Changing every sign turns z into −z. On which rows does that fail to change the output?",
        "z is a whole number. So a shift of less than 1 moves only the rows where z = 0 across.",
    ],
    **slips.OPPOSITE,
)
def opposite(w: Floats, b: float) -> tuple[Floats, float]:
    """The weights w and bias b are whole numbers, and each input is 0 or 1.
    Return a new (w, b) whose output is the opposite on every row. Yours need not be whole.
    """
    return -w, 0.5 - b
