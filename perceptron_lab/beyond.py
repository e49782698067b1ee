"""Lesson 7's two relatives of the perceptron: one with a kernel, and one for many classes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.inputs import Floats, Ints, as_count, as_examples, as_inputs, as_number, as_points
from .learning import error_at
from .model import step

DIGITS = 9  # of z, so that votes which cancel give 0 on every computer
MOST_POINTS = 5_000  # the kernel is kept for every pair of training points


class KernelPerceptron:
    """Trained as it is made. `counts` has the number of mistakes on each training point."""

    def __init__(self, X: ArrayLike, y: ArrayLike, width: float, max_epochs: int = 20) -> None:
        self.X, self.y = as_examples(X, y)
        self.width = as_number(width, "width")
        if self.width <= 0 or len(self.y) > MOST_POINTS:
            raise ValueError(f"Give a width above 0, and at most {MOST_POINTS:,} points.")
        K = self.kernel(self.X)
        self.counts, z, b = np.zeros(len(K), dtype=int), np.zeros(len(K)), 0
        for _ in range(as_count(max_epochs, "max_epochs")):
            before = self.counts.sum()
            for i, label in enumerate(self.y.tolist()):
                if error := error_at(round(float(z[i]) + b, DIGITS), label):
                    self.counts[i] += 1
                    z, b = z + error * K[i], b + error  # what adding x to w does to every z
            if self.counts.sum() == before:
                break

    def kernel(self, X: ArrayLike) -> Floats:
        """How alike each point is to each training point: 1 at no distance, and less with more."""
        points = np.atleast_2d(as_inputs(X, self.X.shape[1]))
        squares = sum((p[:, None] - q) ** 2 for p, q in zip(points.T, self.X.T, strict=True))
        return np.exp(-squares / (2 * self.width**2))

    def predict(self, X: ArrayLike) -> Any:
        """The output ŷ for each row of X."""
        votes = self.counts * (2 * self.y - 1)
        return step(np.round(self.kernel(X) @ votes + votes.sum(), DIGITS))

    def accuracy(self, X: ArrayLike, y: ArrayLike) -> float:
        points, labels = as_examples(X, y)
        return float(np.mean(self.predict(points) == labels))


def train_many(X: ArrayLike, y: ArrayLike, epochs: int = 10) -> tuple[Floats, Floats]:
    """(W, b), with a row and an entry for each class. The labels are 0, 1, 2 and so on."""
    points, labels = as_points(X), np.asarray(y)
    if labels.shape != (len(points),) or not np.isin(labels, range(len(points) + 10)).all():
        raise ValueError("y must have a label for each row of X: 0, 1, 2 and so on.")
    classes: Ints = labels.astype(int)
    W, b = np.zeros((classes.max() + 1, points.shape[1])), np.zeros(classes.max() + 1)
    for _ in range(as_count(epochs, "epochs")):
        for x, label in zip(points, classes, strict=True):
            if (guess := np.argmax(W @ x + b)) != label:
                W[label], b[label] = W[label] + x, b[label] + 1
                W[guess], b[guess] = W[guess] - x, b[guess] - 1
    return W, b
