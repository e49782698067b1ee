"""Made-up data with known properties. The same seed gives the same points."""

import numpy as np

from .._numerics.inputs import as_count, as_number
from .dataset import Dataset


def separable(
    n_points: int = 40, n_features: int = 2, margin: float = 0.1, seed: int | None = 0
) -> Dataset:
    """Points in the unit ball, split by a random hyperplane through the origin.

    The best separator's distance to the nearest point is exactly `margin`: two of the points
    face each other across the hyperplane at that distance, and no other comes closer.
    """
    n, d = as_count(n_points, "n_points", least=2), as_count(n_features, "n_features")
    if not 0 < as_number(margin, "margin") < 1:
        raise ValueError(f"margin must lie between 0 and 1, the radius of the data, not {margin}.")
    rng = np.random.default_rng(seed)
    normal = rng.normal(size=d)
    normal /= np.linalg.norm(normal)
    signs = np.append([1, -1], rng.choice([-1, 1], n - 2))
    heights = np.append([margin, margin], margin + (1 - margin) * rng.beta(1, 1.5, n - 2))
    X = np.outer(signs * heights, normal)
    if d > 1:
        along = rng.normal(size=(n, d))
        along -= np.outer(along @ normal, normal)
        lengths = np.sqrt(1 - heights**2) * rng.random(n) ** (1 / (d - 1))
        along *= (lengths / np.linalg.norm(along, axis=1))[:, None]
        along[1] = along[0]
        X += along
    order = rng.permutation(n)
    return Dataset(X[order], signs[order], name=f"margin {margin:g}")


def noisy(
    n_points: int = 100,
    n_features: int = 2,
    noise: float = 0.1,
    margin: float = 0.05,
    seed: int | None = 0,
) -> Dataset:
    """The points of `separable`, with the share `noise` of their labels flipped at random."""
    if not 0 <= as_number(noise, "noise") <= 1:
        raise ValueError(f"noise is the share of labels to flip, from 0 to 1, not {noise}.")
    X, y = separable(n_points, n_features, margin, seed)
    rng = np.random.default_rng(seed).spawn(1)[0]
    y[rng.choice(len(y), round(noise * len(y)), replace=False)] ^= 1
    return Dataset(X, y, name=f"{noise:.0%} label noise")


def exponential(m: int) -> Dataset:
    """m points that take (4ᵐ - 1)/3 updates with `tie="mistake"` and `fit_bias=False`."""
    m = as_count(m, "m")
    signs = (-1) ** np.arange(m)
    X = signs[:, None] * (np.eye(m) - np.tri(m, k=-1)) + 0.0
    return Dataset(X, signs, name="exponential case")
