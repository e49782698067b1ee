"""A construction is not failed for rounding at z = 0, and a wrong one is not excused by it."""

from fractions import Fraction

import numpy as np
import pytest

from perceptron_lab import train
from perceptron_lab.exercises.keys import make_key
from perceptron_lab.exercises.lessons._rounding import BLAME_ROUNDING, unrounded_updates
from tests.answers import EXERCISES, checked, namespace_of
from tests.exercises.test_definitions import judged

HEADS = {
    "at_least": "k, n",
    "opposite": "w, b",
    "xor_network": "off, on",
    "parity_network": "n",
    "forcing_data": "k",
    "tight_data": "m, R",
}
STAIRS = "np.ones((n, n)), -np.arange(n)"
ALTERNATING = "(-1) ** np.arange(n)"
TURNED = "np.linalg.qr(np.random.default_rng(0).normal(size=(m, m)))[0]"


def result(name, value):
    source = f"from fractions import Fraction as F\ndef {name}({HEADS[name]}): return {value}"
    return checked(name, source)


@pytest.mark.parametrize(
    "name, value",
    [
        ("at_least", "[F(1, n)] * n, -F(k - 1, n)"),
        ("at_least", "[1 / n] * n, -(k - 1) / n"),
        ("at_least", "[1e-30 / n] * n, -1e-30 * (k - 1) / n"),
        ("at_least", "np.ones(n), -k + 1e-12"),
        ("at_least", "np.ones(n), np.nextafter(-k, 0)"),
        ("opposite", "-w / 10, (1 - b) / 10"),
        ("opposite", "-w, -b + 1e-12"),
        ("opposite", "-w, np.nextafter(-b, np.inf)"),
        ("xor_network", "np.ones((2, 2)) / 10, [-2 * off / 10, -(off + on) / 10], [1, -1], 0"),
        ("xor_network", "np.ones((2, 2)), [-2 * off, -off - on], [0.1 + 0.2, -0.3], 0"),
        ("xor_network", "np.ones((2, 2)), [1e-12 - off - on, 1e-12 - 2 * on], [1, -1], 0"),
        ("parity_network", f"np.ones((n, n)) / n, -np.arange(n) / n, {ALTERNATING}, 0"),
        ("parity_network", f"{STAIRS}, [0.1 + 0.2, -0.3, 1, -1, 1, -1][:n], 0"),
        ("parity_network", f"{STAIRS} - 1 + 1e-12, {ALTERNATING}, 1e-12 - 1"),
    ],
)
def test_right_without_rounding_or_right_in_floats_passes(name, value):
    assert (judged := result(name, value)).status == "passed", judged.message


@pytest.mark.parametrize(
    "name, value",
    [
        ("at_least", "[1 / n] * n, -k / n"),
        ("at_least", "[F(1, n)] * n, -F(k, n)"),
        ("at_least", "np.ones(n), 1 - k + 1e-12"),
        ("at_least", "np.full(n, 1e15), 1e15 * (1 - k) + 1"),
        ("opposite", "-w / 10, -b / 10"),
        ("xor_network", "np.ones((2, 2)) / 10, [-(off + on) / 10, -2 * on / 10], [1, -1], 0"),
        ("parity_network", f"{STAIRS} + 1e-12, {ALTERNATING}, 0"),
    ],
)
def test_the_wrong_side_of_a_tie_fails(name, value):
    assert result(name, value).status == "wrong"


def test_opposite_forgives_rounding_on_a_row_that_must_stay_silent():
    w, b = np.array([-1.0, -2.0]), 4.0  # every row fires; the opposite has z = 0 at (1, 1)
    assert EXERCISES["opposite"].verify([[0.1, 0.2], -0.3], w, b) is None
    assert EXERCISES["opposite"].verify([[0.1, 0.2], -0.3 + 1e-12], w, b)


@pytest.mark.parametrize(
    "name, answer, arguments, is_rounding",
    [
        # After (0.1, 0.2, 0.3) is added and (0, 0, 0) taken away, the last point has z = 0.
        ("forcing_data", ([[0.1, 0.2, 0.3], [0, 0, 0], [1, 1, -1]], [1, 0, 1]), (4,), True),
        ("forcing_data", ([[0.1, 0.2, 0.3], [0, 0, 0], [1, 1, -1]], [1, 0, 1]), (3,), False),
        ("forcing_data", ([[0.1, 0.2, 0.31], [0, 0, 0], [1, 1, -0.9]], [1, 0, 1]), (4,), False),
        ("forcing_data", (1e9 * np.eye(3), [1, 1, 1]), (3,), False),
        ("forcing_data", ([[1], [1]], [1, 0]), (2,), False),
        ("tight_data", ([[1, 0], [np.cos(np.pi / 2), 1]], [1, 1]), (2, 1.0), True),
        ("tight_data", ([[1, 0], [np.cos(np.pi / 2), 1], [-1, 0]], [1, 1, -1]), (2, 1.0), True),
        ("tight_data", ([[1, 0], [1e-10, 1]], [1, 1]), (2, 1.0), False),
        ("tight_data", ([[1, 0], [np.cos(np.pi / 2), 0.5]], [1, 1]), (2, 1.0), False),
        ("tight_data", ([[1, 0], [1, 0]], [1, 1]), (2, 1.0), False),
    ],
)
def test_rounding_is_blamed_only_when_it_is_the_one_fault(name, answer, arguments, is_rounding):
    assert (BLAME_ROUNDING in EXERCISES[name].verify(answer, *arguments)) == is_rounding


def test_check_blames_rounding_for_turned_axes():
    judged = result("tight_data", f"R * {TURNED}, np.ones(m)")
    assert judged.status == "wrong" and BLAME_ROUNDING in judged.message


def exact_updates(X, y, most, tie, fit_bias):
    w, b, updates = 0 * X[0], 0, 0
    while updates <= most:
        before = updates
        for x, label in zip(X, y.tolist(), strict=True):
            z, s = x @ w + b, 2 * label - 1
            if s * z <= 0 if tie == "mistake" else (z > 0) != label:
                w, b, updates = w + s * x, b + s * fit_bias, updates + 1
        if updates == before:
            return updates
    return None


@pytest.mark.parametrize("tie, fit_bias", [("negative", True), ("mistake", False)])
def test_unrounded_updates_agrees_with_fractions(tie, fit_bias):
    rng, misled = np.random.default_rng(0), 0
    for _ in range(400):
        X, y = rng.integers(-5, 6, (4, 3)).astype(object) * Fraction(1, 5), rng.integers(0, 2, 4)
        exact, X = exact_updates(X, y, 12, tie, fit_bias), X.astype(float)
        assert unrounded_updates(X, y, 12, tie, fit_bias) == exact
        run = train(X, y, tie=tie, fit_bias=fit_bias, max_epochs=14)
        misled += exact not in (None, run.n_updates)
    assert misled


Z = "(x @ (w / n) + b / n)"
N = "n = 7 * np.linalg.norm(w) or 1"


@pytest.mark.parametrize(
    "name, body",
    [
        ("predict", f"(x, w, b):\n {N}\n return {Z} > 0"),
        ("accuracy", f"(x, y, w, b):\n {N}\n return np.mean(({Z} > 0) == y)"),
        ("update", f"(x, y, w, b, r):\n {N}\n e = y - ({Z} > 0)\n return w + r * e * x, b + r * e"),
        (
            "signed_update",
            f"(x, y, w, b):\n {N}\n s = 2 * y - 1\n s *= s * {Z} <= 0\n return w + s * x, b + s",
        ),
    ],
)
def test_a_function_that_rounds_at_zero_passes_or_is_told_so(name, body):
    verdicts = set()
    for factor in range(1, 50, 4):
        function = namespace_of(f"def {name}{body}".replace("7 *", f"{factor} *"))[name]
        results = [judged(make_key(EXERCISES[name], seed), function) for seed in range(4)]
        assert len({result.points for result in results}) == 1
        verdicts |= {result.misconception or result.status for result in results}
    assert verdicts <= {"rounding", "passed"} and ("rounding" in verdicts or name != "predict")
