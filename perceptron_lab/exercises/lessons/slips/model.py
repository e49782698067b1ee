"""Lesson 1."""

from typing import Any

import numpy as np

from ....datasets.gates import bit_rows
from ...definition import Cause
from ...patterns import at_first_failure, if_ties_fired, only_when
from ...plain import numbers, show
from .shared import NO_BIAS, OFF_TIES, SIDES, TWO_FEATURES, convention, of_ties, of_z, slip

DOT = "np.dot(w, x)"
SKIPS = {
    "first_skipped": slip(
        "The first input plays no part. Counting starts at 0.", DOT, "w[1:] @ x[1:]"
    ),
    "last_skipped": slip("The last input plays no part.", DOT, "w[:-1] @ x[:-1]"),
}
NET_INPUT: dict[str, Any] = {
    "misconceptions": {
        **of_z(),
        "not_summed": slip("The products of w and x have not been added up.", DOT, "w * x"),
        **SKIPS,
        "first_only": slip(
            "Only the first input counts, as if the sum stopped there.", DOT, "w[0] * x[0]"
        ),
        "last_only": slip(
            "Only the last input counts, as if each product replaced the total.",
            DOT,
            "w[-1] * x[-1]",
        ),
        "sums_multiplied": slip(
            "Your function multiplies the sum of w by the sum of x. Each input meets only its own "
            "weight.",
            DOT,
            "w.sum() * x.sum()",
        ),
        "added": slip(
            "Each weight is added to its input, and should multiply it.", DOT, "np.sum(w + x)"
        ),
        "bias_on_inputs": slip(
            "Your result is w·(x + b). The bias is added after the sum.",
            f"{DOT} + b",
            "np.dot(w, x + b)",
        ),
        "bias_multiplies": slip("Your result is w·x times b. The bias is added.", "+ b", "* b"),
        "stepped": slip(
            "Your result is the output ŷ. This exercise wants z, before the step.",
            "return ",
            "return 0 < ",
        ),
    },
    "observers": [only_when(**TWO_FEATURES, **NO_BIAS, **SIDES)],
}

STEP = "1 if z > 0 else 0"
PREDICT: dict[str, Any] = {
    "probes": [(np.ones(2), np.ones(2), z - 2) for z in (0.5, 0.75, 1, 5)],
    "misconceptions": {
        **of_ties("z > 0"),
        "minus_one": convention(
            "Your function gives −1 for class 0, as books with signed labels do. Here that is 0.",
            "else 0",
            "else -1",
        ),
        "sign": convention(
            "Your function gives the sign of z: −1, 0 or 1, as some books do. Here a negative z "
            "gives 0.",
            STEP,
            "np.sign(z)",
        ),
        **of_z(),
        **SKIPS,
        "no_step": slip(
            "Your result is z itself. The step still has to turn that into 0 or 1.", STEP, "z"
        ),
        "relu": slip(
            "Your result is z where that is positive. The step gives 1 there.", STEP, "max(z, 0)"
        ),
        "sigmoid": slip(
            "Your result is the sigmoid of z, a number between 0 and 1. The step gives only 0 or "
            "1.",
            STEP,
            "1 / (1 + np.exp(-z))",
        ),
        "at_one": slip(
            "Your function fires only once z reaches 1. Any z above 0 is enough.", "z > 0", "z >= 1"
        ),
        "above_one": slip(
            "Your function fires only when z is above 1. Any z above 0 is enough.", "z > 0", "z > 1"
        ),
        "any_but_zero": slip("Your function fires for a negative z too.", "z > 0", "z != 0"),
        "half_at_zero": convention(
            "Your function gives ½ at z = 0, as Heaviside's step does. Here z = 0 gives 0.",
            STEP,
            "np.heaviside(z, 0.5)",
        ),
    },
    "observers": [only_when(**OFF_TIES, **TWO_FEATURES, **SIDES)],
}


def _on_the_table(answer: Any, X: Any, wanted: Any) -> Cause | None:
    z = X @ numbers(answer[0], "w", X.shape[1]) + numbers(answer[1], "b")
    if np.all(z[(fires := z > 0) != wanted] == 0):
        return Cause("ties", "each row that it gets wrong has z = 0, which gives 0.")
    if fires.all() or not fires.any():
        return Cause(
            "constant",
            f"the neuron {'always' if fires.any() else 'never'} fires.",
        )
    if np.all(fires != wanted):
        return Cause("reversed", "the neuron fires on just the rows where it should not.")
    if np.min(z[wanted], initial=np.inf) > np.max(z[~wanted], initial=-np.inf):
        how = (
            "high, so it fires too easily"
            if np.all(fires >= wanted)
            else "low, so it misses some rows"
        )
        return Cause("bias_off", f"your weights would do, but the bias is too {how}.")
    return Cause(
        "weights_off",
        "no bias could make your weights work: they rank a row that should stay silent as high as "
        "one that should fire.",
    )


def _counting(answer: Any, k: int, n: int) -> Cause | None:
    rows = bit_rows(n)
    return _on_the_table(answer, rows, rows.sum(axis=1) >= k)


def _counts_if_ties_fire(answer: Any, k: int, n: int) -> bool:
    return bool(
        np.all((bit_rows(n) @ answer[0] + answer[1] >= 0) == (bit_rows(n).sum(axis=1) >= k))
    )


AT_LEAST: dict[str, Any] = {
    "misconceptions": {
        "more_than_k": convention(
            "With exactly k inputs on, its z is 0. That fires in some books, but here it needs k + "
            "1.",
            "0.5 - k",
            "-k",
        ),
        "positive_bias": slip(
            "Your bias has the sign of a threshold. A bias that holds the neuron back is negative.",
            "0.5 - k",
            "k - 0.5",
        ),
        "half_too_low": slip(
            "Your bias is −k − 0.5, so it needs k + 1 inputs on. The half goes the other way.",
            "0.5 - k",
            "-0.5 - k",
        ),
    },
    "observers": [
        only_when(
            only_and=("k = n", lambda k, n: k == n),
            only_or=("k = 1", lambda k, n: k == 1),
            two_inputs=("n = 2", lambda k, n: n == 2),
        ),
        if_ties_fired(_counts_if_ties_fire),
        at_first_failure(_counting),
    ],
}


def _folded(answer: Any, w: Any, theta: float) -> Cause | None:
    v = numbers(answer, "v", len(w) + 1)
    if np.allclose(v[:-1], w):
        return Cause(
            "last_entry",
            f"the weights are right, but the last entry is {show(float(v[-1]))} and not −θ.",
        )
    return Cause("negated", "the weights have changed sign.") if np.allclose(v[:-1], -w) else None


APPEND = "np.append(w, -theta)"
FOLD_THRESHOLD: dict[str, Any] = {
    "misconceptions": {
        "threshold_is_bias": slip(
            "Your last entry is θ. A threshold and a bias have opposite signs: b = −θ.",
            "-theta",
            "theta",
        ),
        "bias_first": convention(
            "Your extra weight comes first, as in books that put the 1 first. Here the 1 is last.",
            "w, -theta",
            "-theta, w",
        ),
        "added_to_each": slip(
            "Your result has θ taken from every weight, and no new entry. On an array, + adds and "
            "does not append: use np.append.",
            APPEND,
            "w - theta",
        ),
        "theta_added_to_each": slip(
            "Your result has θ added to every weight, and no new entry. On an array, + adds and "
            "does not append: use np.append.",
            APPEND,
            "w + theta",
        ),
        "not_appended": slip(
            "Your result is w, with no new entry. np.append returns a new array, and leaves w as "
            "it was.",
            APPEND,
            "w",
        ),
        "one_appended": slip(
            "Your last entry is 1. That is appended to x; its weight is the bias.", "-theta", "1"
        ),
    },
    "observers": [at_first_failure(_folded)],
}


def _reversing(answer: Any, w: Any, b: float) -> Cause | None:
    rows = bit_rows(len(w))
    return _on_the_table(answer, rows, rows @ w + b <= 0)


OPPOSITE: dict[str, Any] = {
    "misconceptions": {
        "forgets_the_tie": slip(
            "Every sign is changed, which nearly works. But −0 is 0, so a row with z = 0 still "
            "outputs 0.",
            "0.5 - b",
            "-b",
        ),
        "bias_kept": slip(
            "The weights are reversed and the bias is not, so the new z is not −z.", "0.5 - b", "b"
        ),
        "nudged_down": slip(
            "Your bias is nudged down, so a row with z = 0 stays silent. That row must now fire.",
            "0.5 - b",
            "-0.5 - b",
        ),
        "weights_kept": slip(
            "The bias is reversed and the weights are not, so the new z is not −z.",
            "-w, 0.5 - b",
            "w, -b",
        ),
    },
    "observers": [
        only_when(ties=("no row has z = 0", lambda w, b: np.all(bit_rows(len(w)) @ w + b))),
        at_first_failure(_reversing),
    ],
}
