"""Exercises for lesson 5, XOR."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from ..._numerics.inputs import Floats
from ...datasets import gate, parity
from .. import Part, Sketch, Written, exercise, numbers
from ..plain import show
from ._cases import DRAWN, floats, labels, non_zero, whole
from ._rounding import wrong_row
from .slips import xor as slips

XOR = gate("XOR")
BITS = XOR.X.astype(int)  # so that an answer may use & and ^


why_xor_fails = Written(
    "why_xor_fails",
    lesson=5,
    question=(
        "A friend says: “XOR only needs more epochs, or a smaller learning rate. My run gave up "
        "after 1,000 epochs, and that proves nothing.” Which part of this is right? Show by "
        "inequalities that no weights exist, and say why no choice of training can get round that."
    ),
    rubric=[
        (1, "Agrees that running out of epochs does not show inseparability."),
        (1, "A valid proof: the four inequalities, or the shared midpoint and linearity of z."),
        (1, "Training only searches among (w, b), so the limit is the model's, not the rule's."),
    ],
    answer=(
        "They are right that giving up proves nothing: separable data with a narrow margin can "
        "need over 1,000 epochs. But for any w and b, z(0,1) + z(1,0) and z(0,0) + z(1,1) both "
        "equal w₁ + w₂ + 2b. XOR needs the first sum to be above 0 and the second to be at most 0, "
        "so no weights exist. Epochs and η only affect which (w, b) training visits, and all of "
        "them are wrong."
    ),
)


def _crossing_segments(rng: Generator, bisecting: bool) -> tuple[Floats, Any]:
    while abs(np.linalg.det(directions := np.array([non_zero(rng, 2), non_zero(rng, 2)]))) < 0.5:
        pass
    reaches = np.ones(4) if bisecting else rng.integers(1, 4, 4)
    X = whole(rng, 2) + (reaches * [1, -1, 1, -1])[:, None] * directions[[0, 0, 1, 1]]
    order = rng.permutation(4)
    return X[order], np.array([0, 0, 1, 1])[order]


def _in_both_hulls(answer: Any, X: Floats, y: Any) -> str | None:
    point = numbers(answer, "The witness", 2)
    for label in (0, 1):
        p, q = X[y == label]
        t = np.clip((point - p) @ (q - p) / ((q - p) @ (q - p)), 0, 1)
        if np.linalg.norm(p + t * (q - p) - point) > 1e-5:
            return f"It is not on the segment between the two points of class {label}."
    return None


@exercise(
    lesson=5,
    parts=[
        Part(
            "parallelograms",
            1,
            lambda rng: _crossing_segments(rng, True),
            [
                (*XOR,),
                (floats([-3, 1], [2, -5], [1, 0], [-2, -4]), labels(1, 1, 0, 0)),
                (floats([-1, 2], [-2, 3], [-1, 6], [0, 5]), labels(0, 1, 0, 1)),
            ],
            6,
        ),
        Part(
            "any crossing",
            2,
            lambda rng: _crossing_segments(rng, False),
            [
                (floats([0, 0], [1, -1], [1, 1], [4, 0]), XOR.y),
                (floats([-3.25, 1], [2.5, -5], [1, 0.5], [-2.5, -4]), labels(1, 1, 0, 0)),
                (floats([-1, 2], [-2, 3], [-1, 6], [1, 5]), labels(0, 1, 0, 1)),
            ],
            6,
        ),
    ],
    verify=_in_both_hulls,
    forbids=["separability", "_numerics.certificates"],
    sketch=lambda got, _, X, y: Sketch(X, y, your_point=got, hulls=True),
    hints=[
        "p, q = X[y == 0] picks out one class. Its segment is p + t (q − p), for t from 0 to 1.",
        "Set p + t (q − p) equal to r + u (s − r): two equations in t and u for np.linalg.solve.",
    ],
    **slips.HULL_WITNESS,
)
def hull_witness(X: Floats, y: Any) -> Floats:
    """X holds four points of the plane, two of each class, in any order. The segment of class 0
    crosses the segment of class 1. Return a point that lies in both classes' hulls.
    """
    (p, q), (r, s) = X[y == 0], X[y == 1]
    t, _ = np.linalg.solve(np.column_stack([q - p, r - s]), r - p)
    return p + t * (q - p)


def _states(rng: Generator) -> tuple[Floats]:
    pool = np.unique(whole(rng, 12, 3, reach=1), axis=0)
    lead, length = int(rng.integers(0, 3)), int(rng.integers(1, 4))
    states = rng.permutation(pool)[: lead + length]
    repeats = np.tile(states[-length:], (2, 1))[: rng.integers(0, 2 * length + 1)]
    return (np.vstack([states, repeats]),)


A, B, C, D = [0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]
HISTORIES: list[Any] = [
    [A, B],
    [A, B, B],
    [A, C, A],
    [B, A, C, A],
    [A, B, C, D, A, A],
    [A, B, B, A],
    [[0, 0, 0, 1], [0, 0, 0, -1], [0, 0, 0, 1.5]],
]


@exercise(
    lesson=5,
    parts=[
        Part(
            "cycles of any length",
            2,
            _states,
            [(floats(*rows),) for rows in HISTORIES],
            DRAWN,
        )
    ],
    hints=[
        "Remember every state that you have seen, and when you saw it.",
        "An array cannot be a key in a dict, but tuple(state) can.",
    ],
    **slips.CYCLE_LENGTH,
)
def cycle_length(states: Floats) -> int:
    """Row e of `states` is (w..., b) after e epochs, each of which had a mistake. Find the first
    row that repeats an earlier one, and return how many epochs apart they are; 0 if none does.
    """
    seen: dict[tuple, int] = {}
    for epoch, row in enumerate(states):
        state = tuple(row)
        if state in seen:
            return epoch - seen[state]
        seen[state] = epoch
    return 0


def _lifts_xor(answer: Any, X: Floats) -> str | None:
    heights = numbers(answer, "The feature", len(X))
    by_corner = [heights[np.all(X == corner, axis=1)] for corner in XOR.X]
    if any(np.ptp(values) > 1e-9 * np.abs(heights).max() for values in by_corner):
        return "Two equal rows get different values. A feature depends on the row alone."
    f00, f01, f10, f11 = (values[0] for values in by_corner)
    if abs(f00 + f11 - f01 - f10) <= 1e-9 * np.abs(heights).max():
        return "The four lifted points still lie in one plane, where their diagonals still cross."
    return None


@exercise(
    lesson=5,
    parts=[
        Part(
            "XOR becomes separable",
            2,
            lambda rng: (rng.permutation(np.vstack([BITS, BITS[rng.integers(4, size=2)]])),),
            [(BITS,), (BITS[[3, 3, 1, 0, 2, 0]],), (BITS[[1, 2, 0, 1, 3]],)],
            4,
        )
    ],
    verify=_lifts_xor,
    hints=[
        "X[:, 0] and X[:, 1] are the two inputs. A weighted sum of them adds nothing new.",
        "Lift one corner of the square and leave the other three on the floor.",
    ],
    **slips.XOR_FEATURE,
)
def xor_feature(X: Floats) -> Floats:
    """Each row of X is (x₁, x₂), zeros and ones, in any order and perhaps repeated.
    Return a third feature, one number for each row, that makes XOR separable.
    """
    return X[:, 0] * X[:, 1]


def _network_computes(answer: Any, X: Floats, wanted: Any) -> str | None:
    W = numbers(answer[0], "W, with a row for each hidden unit,", None, X.shape[1])
    c, v = numbers(answer[1], "c", len(W)), numbers(answer[2], "v", len(W))
    output = v, numbers(answer[3], "b").item()
    if not (wrong := wrong_row(X, wanted, list(zip(W, c, strict=True)), [output])):
        return None
    i, (hidden_z, _) = wrong
    hidden = (hidden_z[:20] > 0).astype(int).tolist()
    return (
        f"At x = {show(X[i].tolist())} the hidden units give {hidden}, "
        f"and the output is {1 - wanted[i]}, not {wanted[i]}."
    )


LEVELS = list(combinations([-1.75, -1.5, 0.0, 1.0, 1.5], 2))


@exercise(
    lesson=5,
    parts=[Part("all four rows", 3, edge_cases=LEVELS)],
    returns=("W", "c", "v", "b"),
    verify=lambda answer, off, on: _network_computes(answer, off + (on - off) * XOR.X, XOR.y),
    hints=[
        "XOR is: at least one input is on, but not both.",
        "x₁ + x₂ is 2·off, off + on or 2·on. Put one hidden unit's threshold in each gap.",
        "Whatever off and on are, the hidden units output 0 or 1.",
    ],
    **slips.XOR_NETWORK,
)
def xor_network(off: float, on: float) -> tuple[Any, Any, Any, float]:
    """Each of two inputs is either `off` or `on`, with off < on. Return (W, c, v, b) such that
    h = step(W @ x + c) and ŷ = step(v @ h + b) give 1 exactly when the inputs differ.
    """
    W = [[1, 1], [1, 1]]
    c = [-1.5 * off - 0.5 * on, -0.5 * off - 1.5 * on]
    return W, c, [1, -1], -0.5


@exercise(
    lesson=5,
    parts=[Part("every row", 3, edge_cases=[(n,) for n in range(2, 7)])],
    returns=("W", "c", "v", "b"),
    verify=lambda answer, n: _network_computes(answer, *parity(n)),
    hints=[
        "Use n hidden units. Let unit k fire when at least k inputs are on, as in lesson 1.",
        "With m inputs on, the first m units fire. What do m terms of 1 − 1 + 1 − ... add to?",
    ],
    **slips.PARITY_NETWORK,
)
def parity_network(n: int) -> tuple[Any, Any, Any, float]:
    """x has n inputs of 0 or 1, with n from 2 to 6. Return (W, c, v, b) such that
    h = step(W @ x + c) and ŷ = step(v @ h + b) give 1 exactly when an odd number are 1.
    """
    counts = np.arange(n)
    return np.ones((n, n)), -counts - 0.5, (-1.0) ** counts, -0.5
