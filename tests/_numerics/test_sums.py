import numpy as np
import pytest

from perceptron_lab._numerics.sums import dot


@pytest.mark.parametrize(
    "n, d", [(0, 2), (1, 40), (63, 9), (64, 1), (65, 300), (129, 3000), (40_000, 9)]
)
def test_every_row_is_added_from_left_to_right(n, d):
    rng = np.random.default_rng(n)
    X, w = rng.normal(size=(n, d)), rng.normal(size=d)
    totals = np.zeros(n)
    for j in range(d):
        totals += X[:, j] * w[j]
    assert dot(X, w).tolist() == totals.tolist()
    assert [dot(x, w) for x in X[:5]] == totals[:5].tolist()
