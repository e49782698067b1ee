"""Lesson 3."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....learning import train
from ....separability import separability
from ...definition import Cause, Trial
from ...patterns import at_first_failure, first_failure, only_when
from ...plain import numbers, same, show
from .shared import OFF_TIES, TWO_FEATURES, Slips, at_start, convention, of_ties, of_z, slip

W_STEP, B_STEP, Z = "w + rate * error * x", "b + rate * error", "(np.dot(w, x) + b)"


def _of_the_rule(y: str) -> Slips:
    """`y` is the solution's name for the label."""
    error, s = f"{y} - y_hat", f"(2 * {y} - 1)"
    return {
        **of_ties("> 0"),
        "ties_are_mistakes": convention(
            "Your function updates whenever s·z ≤ 0, as most textbooks do, so it updates class 0 "
            "at z = 0. Here ŷ is 0 there, which is right.",
            error,
            f"{s} * ({s} * {Z} <= 0)",
        ),
        "double_step": convention(
            "The steps are twice as long, as in books where y and ŷ are ±1. Here y − ŷ is 1 or −1.",
            "rate * error",
            "rate * error * 2",
        ),
        "bias_fixed": slip("The bias never changes.", B_STEP, "b + 0 * error"),
        "weights_fixed": slip("w never changes.", W_STEP, "w + 0 * error"),
        "reversed": slip(
            "Each update goes the wrong way, as with ŷ − y. It is y − ŷ.",
            f"= {error}",
            f"= -1 * ({error})",
        ),
        "bias_reversed": slip(
            "The bias moves the wrong way, as a threshold would.", B_STEP, "b - rate * error"
        ),
        "rate_missing": at_start(
            "The learning rate has no effect: every step is as for η = 1.", "rate = 1"
        ),
        "rate_missing_on_bias": slip(
            "The bias moves by 1, whatever η is. It needs the learning rate too.",
            "b + rate * ",
            "b + ",
        ),
        "rate_missing_on_weights": slip(
            "w moves by x, whatever η is. It needs the learning rate too.", "w + rate * ", "w + "
        ),
        "always_updates": slip("Your function updates even when the output is right.", error, s),
        "class_0_never_updates": slip(
            "A mistake on class 0 changes nothing. There y − ŷ is −1, so x is subtracted.",
            error,
            f"{y} * ({y} != y_hat)",
        ),
        "class_1_never_updates": slip(
            "A mistake on class 1 changes nothing.", error, f"min({y} - y_hat, 0)"
        ),
        "always_adds": slip(
            "Your function adds at every mistake. For class 0 it must subtract.",
            error,
            f"abs({y} - y_hat)",
        ),
        "strict_signs": slip(
            "Your function updates only when s·z < 0, so nothing happens at z = 0, and from a zero "
            "start nothing ever does.",
            error,
            f"{s} * ({s} * {Z} < 0)",
        ),
        "z_for_output": slip(
            "Your error is y − z, which is Adaline's rule. The perceptron's uses the output ŷ, 0 "
            "or 1.",
            error,
            f"{y} - {Z}",
        ),
        "signed_output": slip(
            "Your ŷ is −1 or 1, while y is 0 or 1, so y − ŷ is never 0 for class 0.",
            "else 0",
            "else -1",
        ),
        "sign_output": slip(
            "Your ŷ is the sign of z, −1, 0 or 1, while y is 0 or 1.", error, f"{y} - np.sign{Z}"
        ),
        "x_missing": slip(
            "Every weight moves by the same amount. Each should move in proportion to its own "
            "input.",
            "error * x",
            "error",
        ),
        "recomputed": slip(
            "The bias is updated only if the point is still wrong with the new w. One ŷ serves for "
            "both.",
            B_STEP,
            f"b + rate * ({y} - (np.dot({W_STEP}, x) + b > 0))",
        ),
        **of_z(),
    }


def _changes(w: Any, b: float, x: Any, due: Any, got: Any) -> str:
    """What the rule does to (w, b) at a point, and what an answer did."""

    def said(after: Any) -> str:
        step, rise = numbers(after[0], "w", len(w)) - w, float(numbers(after[1], "b") - b)
        times = float(step @ x / (x @ x or 1))
        how = (
            f"{show(times)} times x"
            if np.allclose(times * x, step)
            else f"{show(step.tolist())}, which is no multiple of x,"
        )
        if not (step.any() or rise):
            return "changes nothing"
        moved = [f"adds {how} to w" if step.any() else "leaves w alone"]
        return " and ".join([*moved, f"adds {show(rise)} to b" if rise else "leaves b alone"])

    return f"The rule {said(due)}. Yours {said(got)}."


def _one_update(trials: Sequence[Trial]) -> Cause | None:
    trial = first_failure(trials)
    x, y, w, b, *_ = trial.arguments.values()
    z, changes = float(w @ x + b), _changes(w, b, x, trial.expected, trial.got)
    return Cause("other_step", f"The point below is of class {y}, with z = {show(z)}. {changes}")


def _is_mistake(x: Any, y: int, w: Any, b: float, **_: Any) -> bool:
    return bool((w @ x + b > 0) != y)


CONDITIONS: dict[str, Any] = {
    **TWO_FEATURES,
    **OFF_TIES,
    "only_mistakes": ("the point is a mistake", _is_mistake),
    "class_1": ("the point is of class 1", lambda y, **_: y == 1),
    "class_0": ("the point is of class 0", lambda y, **_: y == 0),
}
# Points that tell slips in z apart: the sign of the bias, its size, and the third feature.
IN_Z = [
    (np.array([1.0, 0, x]), np.array([1.0, 1, 1]), b)
    for x, b in [(0, 2), (0, -0.5), (-3, 1), (0, -0.25)]
]
UPDATE: dict[str, Any] = {
    "probes": [(x, 0, w, b, 0.5) for x, w, b in IN_Z],
    "misconceptions": {
        **_of_the_rule("y"),
        "two_weights": slip(
            "Only two weights move. The third and any after it are left unchanged.",
            "error * x",
            "error * x * (np.arange(len(x)) < 2)",
        ),
        "in_place": slip(
            "Your function changes the w that it was given. w += ... does so, and w = w + ... does "
            "not.",
            f"return {W_STEP},",
            "w += rate * error * x\n    return w,",
        ),
    },
    "observers": [only_when(**CONDITIONS), _one_update],
}

# A run, one visit at a time: a tie on class 1, a right point, a mistake on class 0, a tie on
# class 0, and a mistake on class 1.
VISITS = np.array([[1, 2], [2, 1], [2, 0], [4, 2], [0, -0.5]]), np.array([1, 1, 0, 0, 1])
PROBES = [(VISITS[0][:n], VISITS[1][:n], 0.5, 1) for n in range(1, 6)] + [
    (*VISITS, 0.5, n) for n in (2, 3)
]


def _where_it_leaves_the_rule(trials: Sequence[Trial]) -> Cause | None:
    if _ignores_the_limit(trials):
        return Cause(
            "no_limit",
            "Your function does not stop at max_epochs: it runs until it converges, or for ever.",
        )
    returned = [trial for trial in trials if not trial.error]
    strayed = [trial for trial in returned if not same(trial.expected[:2], trial.got[:2])]
    if not strayed:
        return _the_flag(returned)
    probes = sorted((trial for trial in returned if trial.is_probe), key=lambda trial: trial.place)
    first = next((k for k, trial in enumerate(probes) if trial in strayed), None)
    if first is None or len(probes) < len(PROBES):
        return _another_run(returned)
    if first >= len(VISITS[1]):
        return Cause(
            "later_epoch",
            f"On a small trial it follows the rule through epoch {first - 4}, and leaves it in the "
            "next. What carries over from one epoch to the next?",
        )
    w, b = map(np.array, probes[first - 1].expected[:2] if first else ([0.0, 0.0], 0.0))
    x, y, trial = VISITS[0][first], VISITS[1][first], probes[first]
    return Cause(
        "other_step",
        "On a small trial with η = 0.5 and one epoch, it first differs from the rule when point "
        f"{first + 1} is included: x = {show(x.tolist())}, of class {y}, where z = "
        f"{show(float(w @ x + b))}. " + _changes(w, float(b), x, trial.expected, trial.got),
    )


def _the_flag(trials: list[Trial]) -> Cause | None:
    said = {bool(trial.got[2]) for trial in trials if not trial.is_right}
    if not all(trial.got[2] in (0, 1) for trial in trials):
        return Cause(
            "flag", "Your w and b are always right, but the third item is not True or False."
        )
    when = (
        "says True after an epoch that had a mistake"
        if said == {True}
        else "says False although the last epoch had no mistake"
    )
    return (
        Cause("flag", f"Your w and b are always right, but `converged` {when}.")
        if len(said) == 1
        else None
    )


def _ignores_the_limit(trials: Sequence[Trial]) -> bool:
    cut = [trial for trial in trials if not trial.expected[2]]
    goes_on = all(trial.error == "timeout" or trial.got[2] for trial in cut)
    is_right = all(trial.is_right for trial in trials if trial.expected[2])
    return is_right and goes_on and any(trial.error == "timeout" for trial in cut)


def _another_run(trials: list[Trial]) -> Cause | None:
    ended = [trial for trial in trials if trial.got[2]]
    fits = (np.all((t.arguments["X"] @ t.got[0] + t.got[1] > 0) == t.arguments["y"]) for t in ended)
    if len(ended) < 4 or not all(fits):
        return None
    words = (
        "Your function does learn, but by another run than the task's. Check the start and the "
        "order."
    )
    return Cause("another_run", words)


CLEAN, COUNT = "mistakes == 0", "mistakes += 1"
LOOP = "range(max_epochs)"
FITS = "bool(np.all((X @ w + b > 0) == y))"
TRAIN_LOOP: dict[str, Any] = {
    "probes": PROBES,
    "misconceptions": {
        "cap_is_convergence": slip(
            "Your function reports convergence when the epochs run out. Only an epoch with no "
            "mistake shows that.",
            "b, False",
            "b, True",
        ),
        "count_never_reset": slip(
            "A clean epoch goes unnoticed. Does the count of mistakes start from 0 in each epoch?",
            CLEAN,
            "False",
        ),
        "fit_is_convergence": slip(
            "Your function reports convergence when the last weights fit the data. The task asks "
            "whether a whole epoch passed with no mistake.",
            "b, False",
            f"b, {FITS}",
        ),
        "last_epoch_doubted": slip(
            "When the clean epoch is the very last one allowed, it says False.",
            "b, True",
            "b, _ < max_epochs - 1",
        ),
        "unchanged_is_convergence": slip(
            "Your function stops when an epoch ends with the weights that it began with. Updates "
            "can cancel out, so count the mistakes.",
            "mistakes = 0\n",
            "mistakes, old = 0, [*w, b]\n",
            CLEAN,
            "old == [*w, b]",
        ),
        "errors_cancel": slip(
            "An epoch counts as clean when its mistakes on the two classes are equal in number, as "
            "if +1 and −1 were added up.",
            COUNT,
            "mistakes += error",
        ),
        "bias_updates_missed": slip(
            "An update that changes only b is not counted as a mistake.",
            COUNT,
            "mistakes += x.any()",
        ),
        "counted_afterwards": slip(
            "A mistake counts only if the point is still wrong after its update.",
            COUNT,
            "mistakes += (w @ x + b > 0) != label",
        ),
        "last_point_decides": slip(
            "An epoch counts as clean whenever its last point is right.", CLEAN, "error == 0"
        ),
        "stops_within_epoch": slip(
            "Your function stops, and reports convergence, as soon as an epoch's first point is "
            "right.",
            f"{COUNT}\n",
            f"{COUNT}\n            if not mistakes: return w, b, True\n",
        ),
        "one_update_an_epoch": slip(
            "After each mistake it begins a new epoch, and skips the remaining points.",
            f"{COUNT}\n",
            f"{COUNT}; break\n",
        ),
        "one_epoch": slip(
            "Your result is that of one epoch, whatever max_epochs is. Do w and b carry on into a "
            "second?",
            LOOP,
            "range(1)",
        ),
        "epoch_short": slip(
            "Your function runs one epoch fewer than max_epochs.", LOOP, "range(max_epochs - 1)"
        ),
        "epoch_over": slip(
            "Your function runs one epoch more than max_epochs.", LOOP, "range(max_epochs + 1)"
        ),
        "nothing_kept": slip(
            "w and b stay at 0. Is the result of each update kept?",
            "w, b = w + rate",
            "_, _ = w + rate",
        ),
        "batch": convention(
            "Your function judges all the points with the weights from the start of the epoch, "
            "which is the batch rule of some books. Here each update is made at once.",
            "mistakes = 0\n",
            "mistakes, u, c = 0, w, b\n",
            "np.dot(w, x) + b >",
            "np.dot(u, x) + c >",
        ),
        "starts_at_one": slip(
            "Your function starts from weights of 1, and not 0.", "np.zeros", "np.ones"
        ),
        "last_row_skipped": at_start("The last row is never visited.", "X, y = X[:-1], y[:-1]"),
        "first_row_skipped": at_start("The first row is never visited.", "X, y = X[1:], y[1:]"),
        "integer_weights": slip(
            "Fractions are cut off w, as they are in an array of integers. np.zeros holds floats.",
            "X.shape[1])",
            "X.shape[1], dtype=int)",
            "w, b = w +",
            "w[:], b = w +",
        ),
        "normalised": slip(
            "w is rescaled to length 1 after each update. That changes how much the next one "
            "counts.",
            COUNT,
            "mistakes, w = 1, w / (np.linalg.norm(w) or 1)",
        ),
        **{
            name: each
            for name, each in _of_the_rule("label").items()
            if name not in ("class_1_never_updates", "weights_fixed", "recomputed")
        },
    },
    "observers": [
        only_when(
            **TWO_FEATURES,
            square=("X has as many rows as columns", lambda X, **_: len(X) == len(X.T)),
        ),
        _where_it_leaves_the_rule,
    ],
}

SIGN = "2 * y - 1"
SIGNED_UPDATE: dict[str, Any] = {
    "probes": [(x, 0, w, b) for x, w, b in IN_Z],
    "misconceptions": {
        "both_faults": slip(
            "Both faults still show. Start with class 0, which never causes an update.",
            SIGN,
            "y",
            "<= 0",
            "< 0",
        ),
        "zero_one_labels": slip(
            "Class 0 never changes anything, as if its s were 0. It has to be −1.", SIGN, "y"
        ),
        "strict": slip(
            "Your function does nothing at z = 0, so from w = 0, b = 0 nothing is ever learned.",
            "<= 0",
            "< 0",
        ),
        "signs_swapped": slip(
            "Class 0 counts as +1 and class 1 as −1. It is the other way round.", SIGN, "1 - 2 * y"
        ),
        "hinge": slip(
            "Your function also updates right points with s·z below 1. That is a rule for a "
            "margin; this one stops at 0.",
            "<= 0",
            "< 1",
        ),
        "updates_when_right": slip(
            "Your function updates the points that are on their own side, and leaves the mistakes.",
            "<= 0",
            ">= 0",
        ),
        "updates_when_strictly_right": slip(
            "Your function updates only the points that are strictly on their own side.",
            "<= 0",
            "> 0",
        ),
        "own_ties": convention(
            "Class 0 is left alone at z = 0, as in this course's usual rule. This one updates "
            "there.",
            "<= 0",
            "< 1e-9 * y",
        ),
        "bias_unsigned": slip(
            "Your test is of s·(w·x) + b. The sign multiplies the whole of z, the bias too.",
            "s * (np",
            "(s * np",
        ),
        "bias_fixed": slip("The bias never changes.", "b + s", "b"),
        "bias_reversed": slip("The bias moves the wrong way.", "b + s", "b - s"),
        "label_on_bias": slip(
            "The bias moves by y, so class 0 never lowers it. It moves by s.", "b + s", "b + y"
        ),
        "label_on_weights": slip(
            "w moves by y·x, so class 0 never changes it. It moves by s·x.", "w + s", "w + y"
        ),
        "weights_reversed": slip("w moves the wrong way.", "w + s", "w - s"),
        **of_z(),
    },
    "observers": [only_when(**CONDITIONS), _one_update],
}


def _the_run(answer: Any, k: int) -> Cause | None:
    X = numbers(answer[0], "X", None, None)
    run = train(X, y := numbers(answer[1], "y", len(X)), max_epochs=k + 2)
    if run.outcome != "converged" and not separability(X, y):
        return Cause("inseparable", "no line separates your data, so the run never ends.")
    first, *later = run.updates_per_epoch
    if run.n_updates > k and first <= k:
        return Cause(
            "later_epochs",
            "the first epoch leaves some points wrong, so later ones add updates.",
        )
    spared = next((visit for visit in run.table()[: len(X)] if visit.before == visit.after), None)
    if run.n_updates < k and spared:
        return Cause(
            "no_mistake",
            f"point {spared.index + 1}, of class {spared.y}, causes no update: when its turn "
            f"comes, b = {show(spared.before.bias)} and z = {show(spared.z)}, so it is already "
            "right.",
        )
    return (
        Cause("count", f"each of your {len(X)} points causes one update.")
        if first == len(X) and not any(later)
        else None
    )


ALTERNATE = "1 - np.arange(k) % 2"
FORCING_DATA: dict[str, Any] = {
    "misconceptions": {
        "bias_forgotten": slip(
            "After the first update the bias is 1, and that alone gets the other points right.",
            ALTERNATE,
            "np.ones(k)",
        ),
        "starts_with_class_0": slip(
            "At the start z = 0 and the output is 0, so a first point of class 0 is no mistake.",
            ALTERNATE,
            "np.arange(k) % 2",
        ),
    },
    "observers": [at_first_failure(_the_run)],
}
