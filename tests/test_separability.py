import itertools

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

from perceptron_lab import Undecided, datasets, geometry, separability
from perceptron_lab._numerics import exact

XOR = datasets.gate("XOR")


def verified(X, y, fit_bias=True):
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    verdict = separability(X, y, fit_bias)
    if verdict.separable:
        products = (2 * y - 1) * verdict.separator.net_input(X)
        assert products.min() > 0 and verdict.separator.accuracy(X, y) == 1
        assert np.linalg.norm(verdict.separator.vector) == pytest.approx(1)
        return verdict
    weights, size = verdict.witness_weights, np.abs(X).max(axis=0)
    assert weights.min() >= 0
    for label in (0, 1):
        assert np.all(abs(weights[y == label] @ X[y == label] - verdict.witness) <= 1e-9 * size)
        assert not fit_bias or weights[y == label].sum() == pytest.approx(1)
    return verdict


@pytest.mark.parametrize(
    "data, direction, bound",
    [
        (datasets.gate("AND"), [2, 2, -3], 51),
        (datasets.gate("OR"), [2, 2, -1], 27),
        ((np.column_stack([XOR.X, XOR.X.prod(axis=1)]), XOR.y), [2, 2, -4, -1], 100),
    ],
)
def test_reference_margins(data, direction, bound):
    verdict = verified(*data)
    assert verdict.separator.vector / verdict.margin == pytest.approx(direction)
    assert verdict.bound == pytest.approx(bound) and verdict.best


def test_iris():
    verdict = verified(*datasets.iris())
    assert verdict.margin == pytest.approx(0.431685, abs=1e-6)
    assert (verdict.radius**2, verdict.bound) == pytest.approx((72.62, 389.69), abs=0.005)
    assert not verified(*datasets.iris(("versicolor", "virginica"), features=None))


def test_xor_witness():
    assert repr(verified(*XOR)) == "Verdict(separable=False, witness=[0.5, 0.5])"


@pytest.mark.parametrize("n_bits, count", [(1, 4), (2, 14), (3, 104)])
def test_count_of_separable_boolean_functions(n_bits, count):
    tables = itertools.product((0, 1), repeat=2**n_bits)
    assert sum(verified(*datasets.boolean_function(t)).separable for t in tables) == count


@pytest.mark.parametrize("n, count", [(3, 8), (4, 14), (5, 22), (6, 32)])
def test_covers_count(n, count):
    X = np.random.default_rng(n).normal(size=(n, 2))
    assert sum(verified(X, y).separable for y in itertools.product((0, 1), repeat=n)) == count


@pytest.mark.parametrize("fit_bias", [True, False])
def test_agrees_with_linear_programming_at_any_scale(fit_bias):
    rng = np.random.default_rng(3)
    verdicts = []
    for trial in range(150):
        n, d = rng.integers(2, 16), rng.integers(1, 7)
        X = rng.integers(-2, 3, (n, d)) if trial % 2 else rng.normal(size=(n, d))
        y = rng.integers(0, 2, n)
        A = geometry.signed_points(X, y, fit_bias)
        truth = linprog(np.zeros(A.shape[1]), -A, -np.ones(n), bounds=(None, None)).status == 0
        assert verified(X, y, fit_bias).separable == truth
        assert verified(X * 2.0 ** rng.integers(-60, 60, d), y, fit_bias).separable == truth
        verdicts.append(truth)
    assert 30 < sum(verdicts) < 120


def test_margin_is_the_best_by_an_independent_solver_and_by_exact_arithmetic():
    for seed in range(15):
        X, y = datasets.separable(200, 4, 0.1, seed)
        A = geometry.signed_points(X + 0.3, y)
        constraint = {"type": "ineq", "fun": lambda v, A=A: A @ v - 1}
        best = minimize(lambda v: v @ v, np.zeros(5), constraints=constraint, tol=1e-12).x
        assert verified(X + 0.3, y).margin == pytest.approx(1 / np.linalg.norm(best), rel=1e-5)
        mixture, _ = exact.nearest_point(A, [0], as_typed=False)
        nearest = sum(float(weight) * A[i] for i, weight in mixture.items())
        assert np.linalg.norm(nearest) == pytest.approx(1 / np.linalg.norm(best), rel=1e-5)


def test_a_narrow_gap_far_from_the_origin():
    verdict = verified([[1e9], [1e9 + 1]], [0, 1])
    assert verdict.best and verdict.margin == pytest.approx(0.5e-9, rel=1e-5)
    assert not verified([[1e9], [1e9 + 1], [1e9 + 2]], [0, 1, 0])


@pytest.mark.parametrize("noise", [0, 0.05])
def test_large_badly_scaled_data(noise):
    X, y = datasets.noisy(3000, 12, noise)
    assert verified(X * np.logspace(-9, 9, 12), y).separable == (noise == 0)


def test_degenerate_data():
    assert verified([[1, 2], [3, 4]], [1, 1]) and verified([[0, 0]], [0])
    assert not verified([[1, 2], [1, 2]], [0, 1])
    assert not verified([[0, 0]], [1], fit_bias=False)
    assert not verified([[0.1, 0.3], [0.2, 0.2], [0.3, 0.1]], [1, 0, 1])
    X, y = datasets.noisy(300, 5)
    assert not verified(np.column_stack([X, X, np.ones(300)]), y)


@pytest.mark.parametrize("kind", ["constant", "copy", "one-hot", "total", "converted"])
def test_wide_data_with_a_redundant_column(kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(800, 90)).round(2)
    extra = {
        "constant": np.full(800, 3.0),
        "copy": X[:, 5],
        "one-hot": np.eye(3)[rng.integers(3, size=800)],
        "total": X[:, 0] + X[:, 1],
        "converted": 1.8 * X[:, 0] + 32,
    }[kind]
    assert not verified(np.column_stack([X, extra]), rng.integers(2, size=800))
    assert verified(np.column_stack([X, extra]), X[:, 3] > 0.005)


def test_says_so_when_floats_cannot_decide():
    with pytest.raises(Undecided, match="rounding"):
        separability([[1.0], [np.nextafter(1.0, 2)]], [0, 1])


@pytest.mark.parametrize("n, d", [(2500, 500), (900, 300), (300, 400)])
def test_ordinary_wide_data_gets_a_verdict(n, d):
    assert verified(*datasets.noisy(n, d, noise=0.1, seed=0)).separable == (n < 4 * d)
