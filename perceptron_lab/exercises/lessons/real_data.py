"""Exercises for lesson 6, real data."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..._numerics.inputs import Floats
from .. import Part, Sketch, exercise
from ._cases import DRAWN, floats, labels, mislabelled, whole
from .slips import real_data as slips

LINE, LABELS = floats([0], [1], [2], [3]), labels(0, 1, 0, 1)
SPACE = floats([1, -2, 0.5], [0, 1, -1], [-1, 0, 2])


def _two_tables(rng: Generator) -> tuple[Floats, Floats]:
    d = int(rng.integers(2, 4))
    while not np.ptp(X := whole(rng, int(rng.integers(3, 6)), d), axis=0).all():
        pass
    return X * 2.0 ** rng.integers(0, 4, d), whole(rng, 2, d)


def _with_a_constant_column(rng: Generator) -> tuple[Floats, Floats]:
    X, new = _two_tables(rng)
    X[:, rng.integers(X.shape[1])] = whole(rng)
    return X, new


@exercise(
    lesson=6,
    parts=[
        Part(
            "ordinary columns",
            2,
            _two_tables,
            [
                (floats([0, 0], [4, 20]), floats([6, 0], [0, 5])),
                (floats([0, 0], [1, 8]), floats([6, 9], [9, 5])),
                (floats([1, -4, 0.5], [1, 0, 2], [-2, 1, -1]), floats([-2, 0.5, 3])),
            ],
            6,
        ),
        Part(
            "a constant column",
            1,
            _with_a_constant_column,
            [
                (floats([3, 0], [3, 4]), floats([5, 6], [3, 0])),
                (floats([1, -2, 0.5], [1, -2, 1], [-5, -2, 0]), floats([-2, 0.5, 3])),
            ],
            6,
        ),
    ],
    hints=[
        "X_train.mean(axis=0) and X_train.std(axis=0) give one number for each column.",
        "np.where(spread == 0, 1, spread) replaces the zeros.",
    ],
    **slips.STANDARDISE,
)
def standardise(X_train: Floats, X_new: Floats) -> Floats:
    """From each column of X_new, subtract its mean in X_train, then divide by its np.std
    in X_train. Where that is 0, divide by 1. Return the result.
    """
    mean, spread = X_train.mean(axis=0), X_train.std(axis=0)
    return (X_new - mean) / np.where(spread == 0, 1, spread)


def _scored_model(rng: Generator) -> tuple[Any, ...]:
    X, y, w, _ = mislabelled(rng)
    return X, y, w, float(rng.choice([0.5, -0.5]) - X[0] @ w)


@exercise(
    lesson=6,
    parts=[
        Part(
            "the share right",
            1,
            _scored_model,
            [
                *((LINE, LABELS, floats(1), b) for b in (0.0, -1.0)),
                (floats([1.25, 0], [0, 2]), labels(0, 1), floats(1, 1), -1.5),
                *((SPACE, labels(1, 0, 0), floats(-1, -0.5, 1.5), b) for b in (-0.5, -3.5)),
            ],
            DRAWN,
        )
    ],
    forbids=["model:Perceptron.accuracy"],
    sketch=lambda got, expected, X, y, w, b: Sketch(X, y, expected=[*w, b]),
    hints=["X @ w + b gives every z at once.", "The mean of True and False values is a share."],
    **slips.ACCURACY,
)
def accuracy(X: Floats, y: Any, w: Floats, b: float) -> float:
    """Return the share of the rows of X, from 0 to 1, whose label (w, b) predicts rightly."""
    return np.mean((X @ w + b > 0) == y)


FOUR = floats([1, -2], [0, 1], [-1.5, 0], [2, 0.5]), labels(1, 0, 0, 1)


def _path_and_data(rng: Generator) -> tuple[Any, ...]:
    X, y, w, _ = mislabelled(rng)
    return whole(rng, int(rng.integers(3, 7)), len(w) + 1) + 0.5 * np.eye(len(w) + 1)[-1], X, y


@exercise(
    lesson=6,
    parts=[
        Part(
            "the best of the run",
            2,
            _path_and_data,
            [
                (floats([0, 0], [1, 0], [1, -2], [-1, 1]), LINE, LABELS),
                (floats([0, -0.5, -0.5], [0, 0.5, 0], [0, -0.5, 0]), *FOUR),
                (floats([-2, 1, 0], [0, -0.5, 0], [2, 0, -0.5]), *FOUR),
                (floats([0, -1, 0.5], [-1, 0.5, 1], [-0.5, -1, 1], [0, -0.5, 0]), *FOUR),
                (
                    floats([1, 1, 1, 0], [1, 1, -1, 0], [0, 0, 0, 1], [-1, 0, 1, 0], [0, 0, 1, -1]),
                    SPACE,
                    labels(0, 0, 1),
                ),
            ],
            6,
        )
    ],
    forbids=["runs"],
    builds_on=["accuracy"],
    hints=[
        "In a row of the path, w is row[:-1] and b is row[-1].",
        "np.argmax gives the first of several equal largest values.",
    ],
    **slips.POCKET,
)
def pocket(path: Floats, X: Floats, y: Any) -> Floats:
    """Each row of `path` is a (w..., b) that a run passed through. Return the row
    that gets the most labels right; the earliest, if several do equally well.
    """
    scores = [np.sum((X @ row[:-1] + row[-1] > 0) == y) for row in path]
    return path[np.argmax(scores)]


def _path_and_lifetimes(rng: Generator) -> tuple[Floats, Any]:
    n = int(rng.integers(2, 6))
    return whole(rng, n, int(rng.integers(2, 5))), rng.integers(1, 9, n)


@exercise(
    lesson=6,
    parts=[
        Part(
            "the weighted mean",
            2,
            _path_and_lifetimes,
            [(floats([4, 0], [0, 4]), np.array([1, 3])), (SPACE, np.array([3, 1, 2]))],
            DRAWN,
        )
    ],
    forbids=["runs"],
    hints=[
        "A row that lasted 3 visits counts 3 times.",
        "Multiply each row by its lifetime, add them up, and divide by the number of visits.",
    ],
    **slips.AVERAGED,
)
def averaged(path: Floats, lifetimes: Any) -> Floats:
    """Row k of `path` is a (w..., b) that was held for lifetimes[k] visits.
    Return the mean (w..., b) over all the visits.
    """
    return lifetimes @ path / lifetimes.sum()
