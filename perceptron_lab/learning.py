"""The learning rule of lesson 3. It visits one point after another:

    z = net_input(x, w, b)
    error = error_at(z, y, tie)
    if error != 0:
        w, b = update(x, error, w, b, rate)

`train` repeats that until an epoch has no mistake. Change `error_at` or `update` and restart the
kernel: training, the steps of a run and the pictures all follow. Labels are always 0 or 1 here.
The package also calls them to replay a run, so a `print` in them shows more than the training did.
"""

import numpy as np
from numpy.typing import ArrayLike

from ._numerics import epochs, inputs
from ._numerics.engine import Rule
from ._numerics.inputs import Floats  # a NumPy array of floats
from .model import Perceptron, net_input, step
from .runs import Run


def error_at(z: float, y: int, tie: str = "negative") -> int:
    """y − ŷ: +1 or −1 at a mistake, and 0 where the output is right."""
    y_hat = step(z, tie)
    if z == 0 and tie == "mistake":  # a point on the boundary counts as wrong, whatever its label
        y_hat = 1 - y
    return int(y - y_hat)


def update(x: Floats, error: int, w: Floats, b: float, rate: float) -> tuple[Floats, float]:
    """The rule: w ← w + η (y − ŷ) x and b ← b + η (y − ŷ), where η is the learning rate."""
    w = w + rate * error * x
    b = b + rate * error
    return w, b


def train(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float = 1.0,
    start: Perceptron | str | None = None,
    tie: str = "negative",
    fit_bias: bool = True,
    max_epochs: int = 1000,
    order: str = "cyclic",
    seed: int | None = None,
) -> Run:
    """Train a perceptron on the points X with labels y, and return the whole run.

    learning_rate: η, above zero.
    start: None for zeros, "random" for small random values, or a Perceptron to take w and b from.
    tie: at z = 0, output 0 ("negative"), output 1 ("positive"), or always update ("mistake").
    fit_bias: if False, the bias keeps its starting value (0, unless `start` is a Perceptron).
    order: an epoch visits each row in turn ("cyclic"), each row in a new order ("shuffled"), or
        as many rows drawn at random, which makes each update fall on a mistake chosen
        uniformly among the current ones ("random_mistake").
    seed: makes a random start or order repeatable.

    The outcome is "converged" after an epoch without a mistake, "cycling" when a cyclic run ends
    an epoch in a state that it has begun one in, and "out_of_budget" after `max_epochs`.
    """
    points, labels = inputs.as_examples(X, y)
    plan = epochs.Plan(learning_rate, tie, fit_bias, max_epochs, order, seed)
    first = _starting_vector(start, points.shape[1], plan)
    rule = Rule(net_input, error_at, update)  # `epochs` has the loop at the top of this file
    return Run(epochs.run(rule, points, labels, first, plan))


def _starting_vector(start: Perceptron | str | None, n_features: int, plan: epochs.Plan) -> Floats:
    """(w..., b) before the first update."""
    if start is None:
        return np.zeros(n_features + 1)
    if isinstance(start, str) and start == "random":
        small = plan.rng.normal(0, 0.01, n_features + 1)
        return small if plan.fit_bias else np.append(small[:-1], 0.0)
    if not isinstance(start, Perceptron):
        raise ValueError(
            f'start must be None, "random" or a Perceptron(weights, bias), not {start!r}.'
        )
    if len(start.weights) != n_features:
        raise ValueError(f"start has {len(start.weights)} weights but X has {n_features} features.")
    return start.vector
