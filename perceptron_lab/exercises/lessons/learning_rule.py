"""Exercises for lesson 3, the learning rule."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..._numerics.inputs import Floats
from ...datasets import gate
from ...learning import train
from .. import Part, Sketch, Written, exercise, numbers
from ._cases import DRAWN, floats, labels, point_and_model, separated, whole
from ._rounding import BLAME_ROUNDING, unrounded_updates
from .slips import learning_rule as slips

THE_RULE = ("learning",)
ZERO, RIGHT = floats(0, 0), floats(1, 0)
RATES = (0.25, 0.5, 1.0, 2.0)
X3, W3 = floats(1.5, -2, 3), floats(1.5, 0.25, -2)  # w·x = -4.25
MISTAKES = [
    (ZERO, 0, RIGHT, 1.0, 2.0),
    (RIGHT, 1, RIGHT, -2.0, 1.0),
    (X3, 0, W3, 4.5, 0.25),
    (X3, 1, W3, 4.25, 2.0),
]


def _one_example(rng: Generator, mistake: bool | None = None) -> tuple[Any, ...]:
    x, _, w, b = _off_a_tie(rng)
    y = int(rng.integers(2)) if mistake is None else int((w @ x + b > 0) != mistake)
    return x, y, w, b, float(rng.choice(RATES))


def _update_sketch(got: Any, expected: Any, x: Floats, y: int, *_: Any) -> Sketch:
    return Sketch([x], [y > 0], [*got[0], got[1]], [*expected[0], expected[1]])


@exercise(
    lesson=3,
    parts=[
        Part(
            "the rule",
            2,
            _one_example,
            [
                (RIGHT, 1, ZERO, 0.0, 1.0),
                (RIGHT, 0, RIGHT, 0.0, 0.5),
                (RIGHT, 0, RIGHT, -1.0, 1.0),
                (RIGHT, 1, RIGHT, 1.0, 1.0),
                *MISTAKES,
            ],
            DRAWN,
        ),
        Part(
            "the rule, with the caller's w left alone",
            1,
            lambda rng: _one_example(rng, mistake=True),
            [(RIGHT, 1, ZERO, 0.0, 0.5), (RIGHT, 0, ZERO, 1.0, 1.0), *MISTAKES],
            DRAWN,
            keeps_arguments=True,
        ),
    ],
    returns=("w", "b"),
    forbids=THE_RULE,
    sketch=_update_sketch,
    hints=[
        "Work out ŷ once, before you change anything. Then y − ŷ is −1, 0 or +1.",
        "The bias is the weight of an input that is always 1, so it gets the same rule.",
        "w += ... changes the caller's array. w = w + ... makes a new one.",
    ],
    **slips.UPDATE,
)
def update(x: Floats, y: int, w: Floats, b: float, rate: float) -> tuple[Floats, float]:
    """Show the perceptron one point x with label y (0 or 1), at learning rate η = rate.
    Return the new (w, b), and leave the arrays that you were given unchanged.
    """
    y_hat = 1 if np.dot(w, x) + b > 0 else 0
    error = y - y_hat
    return w + rate * error * x, b + rate * error


FIVE = floats([1, -2, 0], [2, 1, 0.5], [-1, 0, 3], [3, 1, 1], [2, 2, -1]), labels(0, 1, 1, 0, 1)
NARROW = floats([1.5, 0], [2, 0]), labels(0, 1)  # takes 18 epochs
ORIGIN = floats([1, 0], [0, 0]), labels(0, 1)  # its first epoch changes only b


def _separable_run(rng: Generator) -> tuple[Any, ...]:
    while True:
        X, y, _, _ = separated(rng)
        if train(X, y, max_epochs=12).outcome == "converged":
            return X, y, float(rng.choice(RATES)), 50


def _hopeless_run(rng: Generator) -> tuple[Any, ...]:
    X = whole(rng, 3, 2)
    return (
        np.vstack([X, X[:1]]),
        np.array([1, 0, 1, 0]),
        float(rng.choice(RATES)),
        int(rng.integers(1, 6)),
    )


@exercise(
    lesson=3,
    parts=[
        Part(
            "data that it can learn",
            3,
            _separable_run,
            [
                (*gate("OR"), 0.5, 50),
                (*gate("AND"), 1.0, 50),
                (*FIVE, 0.25, 50),
                (*NARROW, 1.0, 50),
                (*ORIGIN, 2.0, 50),
            ],
            count=4,
        ),
        Part(
            "the limit on epochs",
            1,
            _hopeless_run,
            [
                (*gate("XOR"), 0.5, 5),
                *((*gate("AND"), 1.0, limit) for limit in (2, 5, 6)),
                (*FIVE, 0.25, 2),
                (*NARROW, 1.0, 11),
                (*ORIGIN, 2.0, 2),
            ],
            count=4,
        ),
    ],
    returns=("w", "b", "converged"),
    forbids=THE_RULE,
    builds_on=["update"],
    sketch=lambda got, expected, X, y, *_: Sketch(
        X, y, [*got[0], got[1]], [*expected[0], expected[1]]
    ),
    hints=[
        "Use two loops: epochs outside, points inside. Start from w = np.zeros(X.shape[1]).",
        "Count the mistakes in each epoch, starting again from 0 each time.",
        "Return True as soon as an epoch has no mistakes, and False after the outer loop.",
    ],
    **slips.TRAIN_LOOP,
)
def train_loop(X: Floats, y: Any, rate: float, max_epochs: int) -> tuple[Floats, float, bool]:
    """Start from w = 0, b = 0 and visit the rows of X in order, for at most max_epochs epochs.
    Return (w, b, converged), where converged says whether an epoch passed without a mistake.
    """
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        mistakes = 0
        for x, label in zip(X, y, strict=True):
            y_hat = 1 if np.dot(w, x) + b > 0 else 0
            error = label - y_hat
            if error != 0:
                w, b = w + rate * error * x, b + rate * error
                mistakes += 1
        if mistakes == 0:
            return w, b, True
    return w, b, False


rate_from_zero = Written(
    "rate_from_zero",
    lesson=3,
    question=(
        "A friend trains from w = 0, b = 0 with η = 1, finds it slow, and plans to try "
        "η = 100. Explain what will and will not change, in exact arithmetic. Why does your "
        "argument fail if the start is not zero?"
    ),
    rubric=[
        (1, "Every (w, b) along the run is multiplied by 100, since each update is."),
        (1, "Positive scaling keeps the sign of z, so the mistakes and boundaries are the same."),
        (1, "A non-zero start is not scaled with η, so η sets how soon it is outweighed."),
    ],
    answer=(
        "Both runs start at zero. Suppose that so far the second has 100 times the weights and "
        "bias of the first. Then its z is 100 times as large and has the same sign, so both runs "
        "are right or both are wrong, and the second adds 100 times as much. So they make the same "
        "mistakes and draw the same boundaries; only the size of (w, b) differs. A non-zero start "
        "is not multiplied by 100, so the argument has no first step: a larger η then outweighs "
        "the start sooner."
    ),
)


ON_THE_BOUNDARY = [(x, y, w, b) for x, w, b in [(RIGHT, ZERO, 0.0), (X3, W3, 4.25)] for y in (0, 1)]
OFF_THE_BOUNDARY = [
    *((RIGHT, y, RIGHT, b) for y in (0, 1) for b in (0.0, -2.0)),
    *((X3, y, W3, b) for y in (0, 1) for b in (4.0, 4.5)),
]


def _near_a_tie(rng: Generator) -> tuple[Any, ...]:
    x, w, b = point_and_model(rng)
    return x, int(rng.integers(2)), w, float(rng.choice([0.25, -0.25]) - w @ x)


def _off_a_tie(rng: Generator) -> tuple[Any, ...]:
    x, w, b = point_and_model(rng)
    return x, int(rng.integers(2)), w, b + 0.5


@exercise(
    lesson=3,
    parts=[
        Part("both classes", 1, _off_a_tie, OFF_THE_BOUNDARY, DRAWN),
        Part(
            "points on the boundary", 1, _near_a_tie, [*ON_THE_BOUNDARY, *OFF_THE_BOUNDARY], DRAWN
        ),
    ],
    returns=("w", "b"),
    forbids=THE_RULE,
    starter="both_faults",
    sketch=_update_sketch,
    hints=[
        "Try it by hand with y = 0. Can s * z ever be negative?",
        "Try it by hand from w = 0, b = 0. Does anything ever change?",
    ],
    **slips.SIGNED_UPDATE,
)
def signed_update(x: Floats, y: int, w: Floats, b: float) -> tuple[Floats, float]:
    """One step of the tie="mistake" rule with η = 1, for a label y that is 0 or 1:
    update unless x is strictly on its own side. Return the new (w, b).
    """
    s = 2 * y - 1
    if s * (np.dot(w, x) + b) <= 0:
        return w + s * x, b + s
    return w, b


def _takes_k_updates(answer: Any, k: int) -> str | None:
    X = numbers(answer[0], "X", None, None)
    y = numbers(answer[1], "y", len(X))
    run = train(X, y, max_epochs=k + 2)
    if run.outcome != "converged":
        complaint = f"Training on it has not converged after {run.n_updates} updates."
    elif run.n_updates != k:
        complaint = f"The number of updates is {run.n_updates}."
    else:
        return None
    return f"{complaint} {BLAME_ROUNDING}" if unrounded_updates(X, y, k) == k else complaint


@exercise(
    lesson=3,
    parts=[Part("exactly k", 3, edge_cases=[(k,) for k in range(1, 13)])],
    returns=("X", "y"),
    verify=_takes_k_updates,
    hints=[
        "You may use as many features as you like. Could each point have one to itself?",
        "With X = np.eye(k), an update for one point reaches the others only through the bias.",
        "After an update on class 1 the bias is 1. Which label makes the next point a mistake?",
    ],
    **slips.FORCING_DATA,
)
def forcing_data(k: int) -> tuple[Floats, Any]:
    """Return (X, y) on which train(X, y) converges after exactly k updates, for k from 1 to 12.
    Use as many points and features as you like.
    """
    return np.eye(k), 1 - np.arange(k) % 2
