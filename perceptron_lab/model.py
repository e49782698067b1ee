"""The perceptron of lesson 1: a weighted sum, then a step.

Every prediction and every training run in the package goes through `net_input` and `step`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._numerics import inputs
from ._numerics.inputs import Floats, Ints  # NumPy arrays of floats, and of whole numbers
from ._numerics.sums import dot  # x @ w, but rounded alike everywhere, which matters at z = 0


def net_input(x: Floats, w: Floats, b: float) -> float | Floats:
    """z = w·x + b. Given a table with a point in each row, it gives a z for each."""
    return dot(x, w) + b


def step(z: float | Floats, tie: str = "negative") -> int | Ints:
    """The output ŷ: 1 above zero and 0 below. At z = 0 it is 0, unless `tie` is "positive"."""
    # z may be a whole array, so this uses 1 * True = 1 and 1 * False = 0, not `1 if z > 0 else 0`.
    if tie == "positive":
        return 1 * (z >= 0)
    return 1 * (z > 0)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Perceptron:
    """Weights and a bias, kept together. A perceptron never changes: training makes new ones.

    `tie` is "negative", "positive" or "mistake", which differs from "negative" only in training.
    """

    weights: Floats
    bias: float
    tie: str

    def __init__(self, weights: ArrayLike, bias: float = 0.0, tie: str = "negative") -> None:
        w, b = inputs.as_weights(weights), inputs.as_number(bias, "bias") + 0.0
        vars(self).update(weights=w, bias=b, tie=inputs.as_choice(tie, "tie", inputs.TIES))

    def net_input(self, X: ArrayLike) -> Any:
        """z: a float for one point, an array for a table of points."""
        z = net_input(inputs.as_inputs(X, len(self.weights)), self.weights, self.bias)
        return z if np.ndim(z) else float(z)

    def predict(self, X: ArrayLike) -> Any:
        """The output ŷ, 0 or 1: an int for one point, an array for a table of points."""
        return step(self.net_input(X), self.tie)

    def accuracy(self, X: ArrayLike, y: ArrayLike) -> float:
        """The share of the points whose label is predicted rightly."""
        points, labels = inputs.as_examples(X, y)
        return float(np.mean(self.predict(points) == labels))

    @property
    def vector(self) -> Floats:
        """The weights with the bias folded in as the last one: (w..., b)."""
        return np.append(self.weights, self.bias)

    def __reduce__(self) -> tuple[Any, ...]:
        return Perceptron, (self.weights.tolist(), self.bias, self.tie)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Perceptron) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self.vector.tobytes(), self.tie))

    def __repr__(self) -> str:
        tie = "" if self.tie == "negative" else f", tie={self.tie!r}"
        return f"Perceptron(weights={inputs.brief(self.weights)}, bias={self.bias:.6g}{tie})"
