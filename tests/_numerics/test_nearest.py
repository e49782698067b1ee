import numpy as np
import pytest
from scipy.optimize import nnls

from perceptron_lab._numerics.nearest import nearest_point


def test_the_distance_is_the_one_that_scipy_finds():
    rng = np.random.default_rng(0)
    for trial in range(200):
        n, d = rng.integers(1, 80), rng.integers(1, 25)
        A = rng.normal(size=(n, d)) + rng.choice([0, 0.3, 2])
        A = A.round() if trial % 2 else A
        u = nnls(np.vstack([A.T, np.ones(n)]), np.eye(d + 1)[-1])[0]
        weights, _ = nearest_point(A)
        assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
        assert weights @ A == pytest.approx(u @ A / u.sum(), abs=1e-8)
