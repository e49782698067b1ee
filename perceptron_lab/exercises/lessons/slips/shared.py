"""Slips and conditions that several exercises have in common."""

from typing import Any

import numpy as np

from ...definition import START, Misconception

Slips = dict[str, Misconception]


def slip(message: str, *texts: str) -> Misconception:
    """`texts` are pairs: a piece of the solution, and what takes its place."""
    return Misconception(message, dict(zip(texts[::2], texts[1::2], strict=True)))


def convention(message: str, *texts: str) -> Misconception:
    return Misconception(message, slip(message, *texts).wrong, is_convention=True)


def of_z(dot: str = "np.dot(w, x)", plus: str = " + b", x: str = "x") -> Slips:
    return {
        "no_bias": slip("Your z is w·x alone: the bias plays no part.", dot + plus, dot + " + 0"),
        "bias_subtracted": convention(
            "Your z is w·x − b, as in books where b is a threshold. Here the bias is added.",
            dot + plus,
            dot + " - 1" + plus.replace("+", "*"),
        ),
        "bias_for_each_input": slip(
            "Your z has the bias once for each input. It belongs once, after the sum.",
            dot + plus,
            dot + " + len(w)" + plus.replace("+", "*"),
        ),
        "two_features": slip(
            "Your z uses only two features, and ignores the third and any after it.",
            dot,
            f"np.dot({x}[..., :2], w[:2])",
        ),
    }


def of_ties(test: str = "> 0") -> Slips:
    return {
        "fires_at_zero": convention(
            "Your function takes ŷ = 1 at z = 0, as Hagan's and Raschka's books do. Here z = 0 "
            "gives 0.",
            test,
            test.replace(">", ">="),
        ),
        "half_threshold": slip(
            "Your function takes ŷ = 1 only above z = 0.5. That cut suits a probability; z is cut "
            "at 0.",
            test,
            test.replace("> 0", "> 0.5"),
        ),
    }


def of_signs(product: str) -> Slips:
    """`product` is what the signs multiply."""
    signed = f"(2 * y - 1) * {product}"
    return {
        "zero_one_labels": slip(
            "Every point of class 0 counts as 0, as it would if multiplied by its label. s = 2y − "
            "1 gives signs of −1 and +1.",
            signed,
            f"y * {product}",
        ),
        "labels_ignored": slip(
            "The labels play no part, so a well-placed point of class 0 counts as negative.",
            signed,
            f"1 * {product}",
        ),
        "signs_swapped": slip(
            "Class 0 counts as +1 and class 1 as −1. It is the other way round: s = 2y − 1.",
            signed,
            f"(1 - 2 * y) * {product}",
        ),
    }


def of_length(norm: str = "np.linalg.norm(w)") -> Slips:
    return {
        "unscaled": slip(
            "Your result is in units of z, which double when w and b do. Divide by ‖w‖.", norm, "1"
        ),
        "squared_length": slip(
            "Your result is z divided by ‖w‖², and not by ‖w‖.", norm, "np.dot(w, w)"
        ),
        "bias_in_length": slip(
            "Your result is divided by the length of (w, b). Distances among the points use ‖w‖ "
            "alone.",
            norm,
            "np.linalg.norm([*w, b])",
        ),
        "sum_of_sizes": slip(
            "Your result is divided by |w₁| + |w₂| + ..., and ‖w‖ is the root of the sum of "
            "squares.",
            norm,
            "np.abs(w).sum()",
        ),
        "root_of_sum": slip(
            "Your result is divided by √(w₁ + w₂ + ...). Each weight is squared first.",
            norm,
            "np.sqrt(w.sum())",
        ),
        "length_of_two": slip(
            "Your ‖w‖ has only the first two weights in it.", norm, "np.linalg.norm(w[:2])"
        ),
    }


def of_the_least(what: str) -> Slips:
    return {
        "greatest": slip(
            f"Your result is the greatest {what}, and not the least.", "np.min(", "np.max("
        ),
        "mean": slip(f"Your result is the mean {what}, and not the least.", "np.min(", "np.mean("),
        "never_positive": slip(
            f"The least {what} is never above 0, as when a running least starts from 0.",
            "np.min(",
            "(lambda v: np.min(v, initial=0))(",
        ),
        "first_only": slip(
            f"Only the first point's {what} counts.", "np.min(", "(lambda v: v[0])("
        ),
        "last_only": slip(f"Only the last point's {what} counts.", "np.min(", "(lambda v: v[-1])("),
    }


def at_start(message: str, statement: str) -> Misconception:
    """A slip in how the arguments are taken."""
    return Misconception(message, {START: statement})


def _width(arguments: dict[str, Any]) -> int:
    return np.shape(
        next(arguments[n] for n in ("x", "X", "X_train", "w", "path") if n in arguments)
    )[-1]


TWO_FEATURES = {"two_features": ("there are two features", lambda **given: _width(given) == 2)}
NO_BIAS = {"needs_no_bias": ("b = 0", lambda b, **_: b == 0)}
OFF_TIES = {
    "ties": (
        "no z is exactly 0",
        lambda w, b, **given: np.all(given.get("x", given.get("X")) @ w + b),
    )
}
SIDES = {
    "positive_side": ("z is above 0", lambda x, w, b, **_: x @ w + b > 0),
    "negative_side": ("z is not above 0", lambda x, w, b, **_: x @ w + b <= 0),
}
