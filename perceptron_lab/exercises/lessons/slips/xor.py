"""Lesson 5."""

import itertools
from typing import Any

import numpy as np

from ....datasets import gate, parity
from ....separability import separability
from ...definition import Cause
from ...patterns import at_first_failure, if_ties_fired, only_when
from ...plain import numbers, show
from .shared import slip


def _the_point(answer: Any, X: Any, y: Any) -> Cause | None:
    point = numbers(answer, "The witness", 2)
    for label in (0, 1):
        p, q = X[y == label]
        if np.allclose(point, (p + q) / 2):
            return Cause(
                "midpoint",
                f"it is the midpoint of class {label}'s segment, and the crossing is elsewhere.",
            )
        if abs(np.linalg.det([q - p, point - p])) < 1e-6:
            return Cause(
                "one_line",
                f"it is on the line through class {label}, but not at the right place along it.",
            )
    return None


def _has_slopes(X: Any, y: Any) -> bool:
    return all(np.ptp(X[y == label, 0]) for label in (0, 1))


CLASSES, POINT = "X[y == 0], X[y == 1]", "p + t * (q - p)"
HULL_WITNESS: dict[str, Any] = {
    "misconceptions": {
        "centre": slip(
            "Your result is the mean of the four points, which is the crossing only when the "
            "segments halve each other.",
            POINT,
            "X.mean(axis=0)",
        ),
        "wrong_way": slip(
            "Your function goes the right distance from p, but away from q. Check the signs in "
            "your equations.",
            "p + t",
            "p - t",
        ),
        "wrong_unknown": slip(
            "Your function goes along one segment by the share that belongs to the other.",
            "t, _ =",
            "_, t =",
        ),
        "order_assumed": slip(
            "Your function takes the first two rows for one class, whatever y says.",
            CLASSES,
            "X[:2], X[2:]",
        ),
        "xor_order_assumed": slip(
            "Your function takes the first and last rows for one class, whatever y says.",
            CLASSES,
            "X[[0, 3]], X[[1, 2]]",
        ),
        "transposed": slip(
            "Your function solves the equations with the two directions as rows. They belong in "
            "the columns.",
            "np.column_stack",
            "np.array",
        ),
        "shares_returned": slip(
            "Your result is how far along each segment the crossing is, and not the point itself.",
            POINT,
            "t, _",
        ),
    },
    "observers": [
        only_when(
            slope=("neither segment is vertical, so that both have a slope", _has_slopes),
            order=("the first two rows are of one class", lambda X, y: y[0] == y[1]),
        ),
        at_first_failure(_the_point),
    ],
}

REPEATS, GAP = "state in seen:", "epoch - seen[state]"
CYCLE_LENGTH: dict[str, Any] = {
    "misconceptions": {
        "neighbours_only": slip(
            "Your function notices a state only if it is the same as the one just before. A cycle "
            "can take several epochs.",
            REPEATS,
            "seen.get(state) == epoch - 1:",
        ),
        "start_only": slip(
            "Your function notices only a return to the first state. A run can wander before it "
            "starts to cycle.",
            REPEATS,
            "seen.get(state) == 0:",
        ),
        "bias_ignored": slip(
            "Two states count as the same when only their w agree. b must repeat too.",
            "tuple(row)",
            "tuple(row[:-1])",
        ),
        "time_of_repeat": slip(
            "Your result is the row at which the repeat came, and not how many epochs it took to "
            "come round.",
            GAP,
            "epoch",
        ),
        "time_of_first": slip(
            "Your result is the row of the earlier state, and not the distance between the two.",
            GAP,
            "seen[state]",
        ),
        "both_ends": slip(
            "Your result is one too many, as if both ends of the cycle were counted.",
            GAP,
            f"{GAP} + 1",
        ),
        "neither_end": slip(
            "Your result is one too few: the number of rows between the two.", GAP, f"{GAP} - 1"
        ),
        "backwards": slip(
            "Your result is negative: the later row is taken from the earlier.",
            GAP,
            "seen[state] - epoch",
        ),
        "minus_one": slip(
            "Your result is −1 where nothing repeats. The task asks for 0.", "return 0", "return -1"
        ),
        "repeats_counted": slip(
            "Your result is the number of rows that are repeats, and not the distance between two "
            "of them.",
            GAP,
            "len(states) - len(set(map(tuple, states)))",
        ),
        "any_entry": slip(
            "Two states count as the same when any one entry agrees, which is what `in` tests on "
            "an array.",
            f"if {REPEATS}",
            "if state := next((s for s in seen if any(s == row)), None):",
            "seen[state] = ",
            "seen[tuple(row)] = ",
        ),
        "earliest_start": slip(
            "Your function measures from the earliest row that ever comes again. The task wants "
            "the first row that is a repeat.",
            GAP,
            "next(j - i for i, j in zip(*np.nonzero(np.triu((states[:, None] == states).all(2), "
            "1))))",
        ),
        "last_row_skipped": slip(
            "The last row is never looked at.", "enumerate(states)", "enumerate(states[:-1])"
        ),
    },
    "observers": [
        only_when(
            no_cycle=("some row repeats", lambda states: len({*map(tuple, states)}) < len(states)),
            any_cycle=("no row repeats", lambda states: len({*map(tuple, states)}) == len(states)),
        )
    ],
}


def _the_feature(answer: Any, X: Any) -> Cause | None:
    heights, folded = numbers(answer, "The feature", len(X)), np.column_stack([X, np.ones(len(X))])
    fit = np.linalg.lstsq(folded, heights)[0].round(9)
    if not np.allclose(folded @ fit, heights):
        return Cause(
            "by_position",
            "your feature's values go with a row's place in the table, and not with the row's own "
            "x₁ and x₂.",
        )
    terms = [
        f"{show(float(a))}{name}" for a, name in zip(fit, ("·x₁", "·x₂", ""), strict=True) if a
    ]
    return Cause(
        "linear",
        f"your feature equals {' + '.join(terms).replace('+ -', '− ') or 0}. The perceptron could "
        "form that for itself, so it adds nothing.",
    )


PRODUCT = "X[:, 0] * X[:, 1]"
XOR_FEATURE: dict[str, Any] = {
    "misconceptions": {
        "linear": slip(
            "On zeros and ones, your feature equals x₁ + x₂, which the perceptron could form. "
            "Squares do not help: 0² = 0 and 1² = 1.",
            "] * X",
            "] + X",
        ),
        "squares": slip(
            "On zeros and ones, your feature equals x₁ again. Note that 0² = 0 and 1² = 1.",
            PRODUCT,
            "X[:, 0] ** 2",
        ),
        "rows": slip(
            "Your result is the product of the first two rows. A column is X[:, 0].",
            PRODUCT,
            "X[0] * X[1]",
        ),
        "whole_table": slip(
            "Your result is the whole table with a new column. Return only that column.",
            PRODUCT,
            f"np.column_stack([X, {PRODUCT}])",
        ),
    },
    "observers": [at_first_failure(_the_feature)],
}


def _the_layers(answer: Any, X: Any, wanted: Any) -> Cause | None:
    W = numbers(answer[0], "W", None, X.shape[1])
    c, v, b = (
        numbers(answer[1], "c", len(W)),
        numbers(answer[2], "v", len(W)),
        numbers(answer[3], "b"),
    )
    z = X @ W.T + c
    fires = (H := z > 0) @ v + b > 0
    if np.all(fires != wanted):
        return Cause(
            "reversed",
            "its output is the opposite of what is wanted, on every row.",
        )
    for i, j in itertools.combinations(range(len(X)), 2):
        if wanted[i] != wanted[j] and np.all(H[i] == H[j]):
            stuck = [
                f"unit {k} {'always' if h[0] else 'never'} fires"
                for k, h in enumerate(H.T, 1)
                if h.all() or not h.any()
            ]
            return Cause(
                "hidden_layer",
                f"the hidden layer gives {show(X[i].tolist())} and {show(X[j].tolist())} the same "
                "outputs, so no output unit could tell them "
                f"apart{': ' * bool(stuck)}{', and '.join(stuck[:2])}.",
            )
    if not separability(H, wanted):
        return Cause(
            "hidden_layer",
            "the hidden layer's outputs are not separable, so no output unit could work.",
        )
    how = (
        "always fires"
        if fires.all()
        else "cuts them in the wrong place"
        if fires.any()
        else "never fires"
    )
    return Cause(
        "output_unit",
        f"your hidden units would do, but the output unit {how}. Look at v and b.",
    )


def _if_ties_fire(answer: Any, X: Any, wanted: Any) -> bool:
    W, c, v, b = map(np.array, answer)
    return bool(np.all(((X @ W.T + c >= 0) @ v + b >= 0) == wanted))


def _levels(off: float, on: float) -> tuple[Any, Any]:
    X, y = gate("XOR")
    return off + (on - off) * X, y


XOR_NETWORK: dict[str, Any] = {
    "misconceptions": {
        "zero_one_only": slip(
            "Your thresholds are those for inputs of 0 and 1. Work them out from off and on.",
            "[-1.5 * off - 0.5 * on, -0.5 * off - 1.5 * on]",
            "[-0.5, -1.5]",
        ),
        "no_veto": slip(
            "The unit for 'both are on' must hold the output back, so its weight is negative.",
            "[1, -1]",
            "[1, 1]",
        ),
    },
    "observers": [
        only_when(
            off_is_zero=("off is 0", lambda off, on: off == 0),
            wide_gap=("the levels are more than 0.5 apart", lambda off, on: on - off > 0.5),
        ),
        if_ties_fired(lambda answer, off, on: _if_ties_fire(answer, *_levels(off, on))),
        at_first_failure(lambda answer, off, on: _the_layers(answer, *_levels(off, on))),
    ],
}

SIGNS = "(-1.0) ** counts"
PARITY_NETWORK: dict[str, Any] = {
    "misconceptions": {
        "no_alternation": slip(
            "Your output only rises with the count. Parity goes up and down, so v must too.",
            SIGNS,
            "np.ones(n)",
        ),
        "even": slip(
            "Your network fires on even counts. Parity is 1 on odd ones.",
            f"{SIGNS}, -0.5",
            f"-({SIGNS}), 0.5",
        ),
        "all_negative": slip(
            "Every entry of v is −1. Note that -1 ** k is −(1 ** k); write (-1) ** k.",
            SIGNS,
            "-np.ones(n)",
        ),
        "starts_negative": slip(
            "v alternates, but begins at −1, so the output never fires. One input on must give 1.",
            SIGNS,
            f"-({SIGNS})",
        ),
    },
    "observers": [
        only_when(
            two_inputs=("n = 2", lambda n: n == 2), few_inputs=("n is 2 or 3", lambda n: n < 4)
        ),
        if_ties_fired(lambda answer, n: _if_ties_fire(answer, *parity(n))),
        at_first_failure(lambda answer, n: _the_layers(answer, *parity(n))),
    ],
}
