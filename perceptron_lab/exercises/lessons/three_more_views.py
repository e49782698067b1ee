"""Exercises for lesson 7, three more views."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ... import beyond, datasets
from ..._numerics.inputs import Floats
from .. import Part, Written, exercise
from ._cases import DRAWN, floats, labels, mislabelled, whole
from .slips import three_more_views as slips

FIVE = floats([2, 0, 1], [-1, 2, 0], [0, -3, -1], [1, 1.5, -2], [3, -2, 0]), labels(1, 1, 0, 1, 0)
W3 = floats(1, -0.5, 2)  # w·x = 4, -2, -0.5, -3.75 and 4 on those five


def _off_the_corner(rng: Generator) -> tuple[Any, ...]:
    X, y, w, b = mislabelled(rng)
    return X, y, w, b + 0.25, float(rng.integers(3))


@exercise(
    lesson=7,
    parts=[
        Part(
            "the loss and its slopes",
            3,
            _off_the_corner,
            [
                *(
                    (floats([1, 2]), labels(y), floats(1, -1), 0.5, m)
                    for y in (0, 1)
                    for m in (0, 1.0)
                ),
                *(
                    (*FIVE, W3, b, m)
                    for b, m in [(0.5, 0.0), (-3.0, 1.0), (0.25, 2.0), (-3.5, 0.0)]
                ),
                (FIVE[0][:3], FIVE[1][:3], W3, 0.75, 1.5),
            ],
            DRAWN,
        )
    ],
    returns=("loss", "dw", "db"),
    forbids=["views.explorers.loss"],
    hints=[
        "Find s·z for every point. Which points cost anything?",
        "For such a point the cost is margin − s (w·x + b). How does that change as b rises by 1?",
        "The slope of a sum is the sum of the slopes.",
    ],
    **slips.LOSS_GRADIENT,
)
def loss_gradient(X: Floats, y: Any, w: Floats, b: float, margin: float) -> tuple[Any, Any, Any]:
    """The loss is the sum over the rows of X of max(0, margin − s·z), for labels y of 0 or 1.
    Return (loss, dw, db): the loss, and its slopes along each weight and along the bias.
    A point with s·z exactly equal to the margin counts toward the slopes.
    """
    s = 2 * y - 1
    costs = margin - s * (X @ w + b)
    counted = s * (costs >= 0)
    return np.sum(np.maximum(costs, 0)), -counted @ X, -np.sum(counted)


def _squared(X: Any) -> Floats:
    return (1 + X @ X.T) ** 2


def _kernel_run(rng: Generator) -> tuple[Any, ...]:
    n = int(rng.integers(3, 6))
    return (
        _squared(whole(rng, n, 2, reach=2)),
        rng.permutation(np.arange(n) % 2),
        int(rng.integers(1, 5)),
    )


XOR, AND = datasets.gate("XOR"), datasets.gate("AND")


@exercise(
    lesson=7,
    parts=[
        Part(
            "the counts",
            3,
            _kernel_run,
            [
                (np.eye(2), labels(1, 0), 1),
                (np.eye(3) / 4, labels(0, 1, 1), 2),
                *((_squared(XOR.X), XOR.y, epochs) for epochs in (1, 3, 12)),
                *((AND.X @ AND.X.T, AND.y, epochs) for epochs in (2, 6)),
                (FIVE[0] @ FIVE[0].T / 8, FIVE[1], 4),
                (floats([4, -6], [-6, 9]), labels(1, 1), 3),
            ],
            4,
        )
    ],
    forbids=["learning", "beyond"],
    hints=[
        "Keep an array of counts, all 0 at first. There is no w.",
        "counts * s has each point's votes. Their sum is the bias, and K[j] weighs them for point "
        "j.",
    ],
    **slips.KERNEL_COUNTS,
)
def kernel_counts(K: Floats, y: Any, epochs: int) -> Any:
    """K[i, j] is the kernel of points i and j, whose labels y are 0 or 1. Visit the points in
    order, for `epochs` epochs. Return α, the number of mistakes that were made on each point.
    """
    s = 2 * y - 1
    counts = np.zeros(len(y))
    for _ in range(epochs):
        for j in range(len(y)):
            z = np.dot(counts * s, K[j] + 1)
            if (z > 0) != y[j]:
                counts[j] += 1
    return counts


def _many_classes(rng: Generator) -> tuple[Any, ...]:
    n, d = int(rng.integers(3, 5)), int(rng.integers(2, 4))
    return whole(rng, d), int(rng.integers(n)), whole(rng, n, d), whole(rng, n) + np.arange(n) / 8


ROWS = floats([1, 0], [0, 1], [-1, -1])


@exercise(
    lesson=7,
    parts=[
        Part(
            "the rule",
            2,
            _many_classes,
            [
                *((floats(1, 2), y, ROWS, floats(0, 0, 0)) for y in range(3)),
                *((floats(1, 1), y, ROWS, floats(0, 0, 0)) for y in range(3)),
                (floats(-1.5, 2), 1, ROWS, floats(4, 0.5, 1)),
                (floats(0.5, -2, 3), 3, FIVE[0][:4], floats(-6, 1, 0.5, 2)),
                (floats(1, 2), 0, -ROWS[:2], floats(-3, 0)),
                (floats(0.25, 0.5), 0, ROWS, floats(0, 0, 0.875)),
                (floats(1, 2), 0, ROWS / 4, floats(0, 0, 0)),
                (floats(1, 1), 0, ROWS, floats(0.25, 0.5, 0)),
            ],
            DRAWN,
            keeps_arguments=True,
        )
    ],
    returns=("W", "b"),
    forbids=["beyond"],
    hints=[
        "W @ x + b has every class's z, and np.argmax finds the first of the largest.",
        "W.copy() is an array that you may change. W[c] is the row of class c.",
    ],
    **slips.MANY_CLASS_UPDATE,
)
def many_class_update(x: Floats, y: int, W: Floats, b: Floats) -> tuple[Floats, Floats]:
    """W has a row, and b an entry, for each class; y is the class of x.
    Return the new (W, b), with η = 1. Of equal net inputs the first wins.
    Leave the arrays that you were given unchanged.
    """
    guess = np.argmax(W @ x + b)
    change = np.zeros(len(b))
    change[y] += 1
    change[guess] -= 1
    return W + np.outer(change, x), b + change


FLOWERS = datasets.iris(["versicolor", "virginica"], ["sepal length", "sepal width"])
CENTRE = floats(6, 3)
WIDTHS = [0.05, 0.2, 0.8, 3.2]


def _three_sets(order: Any, widths: list[float] = WIDTHS) -> tuple[Any, ...]:
    return *(
        (FLOWERS.X[rows] - CENTRE, FLOWERS.y[rows]) for rows in np.split(order[:50], [10, 30])
    ), widths


@exercise(
    lesson=7,
    parts=[
        Part(
            "on the overlapping irises",
            3,
            lambda rng: _three_sets(rng.permutation(100)),
            [
                *(_three_sets(np.arange(100) * stride % 100) for stride in (37, 71, 73)),
                _three_sets(np.arange(100) * 43 % 100, [3.2, 0.8, 0.4, 0.02]),
                _three_sets(np.arange(100) * 37 % 100, [0.002, 0.003, 0.001]),  # these tie
            ],
            1,
        )
    ],
    returns=("width", "on_training", "on_validation", "on_test"),
    hints=[
        "Each set is a pair, so beyond.KernelPerceptron(*training, width) trains a model.",
        "Only one of the three sets may have a say in the choice.",
    ],
    **slips.HONEST_EXPERIMENT,
)
def honest_experiment(training: Any, validation: Any, test: Any, widths: Any) -> tuple[Any, ...]:
    """Each set is a pair (X, y). Train a beyond.KernelPerceptron on `training` for each width,
    and choose among them honestly; the earliest, if several do equally well.
    Return the chosen width, and that model's accuracy on each of the three sets.
    """
    X, y = training
    models = [beyond.KernelPerceptron(X, y, width) for width in widths]
    best = models[np.argmax([model.accuracy(*validation) for model in models])]
    return best.width, best.accuracy(*training), best.accuracy(*validation), best.accuracy(*test)


why_three_sets = Written(
    "why_three_sets",
    lesson=7,
    question=(
        "Score the widths 0.1, 0.3 and 1 on the training and validation sets above. Say, with "
        "your figures, what has gone wrong at the narrowest. Your experiment gave three accuracies "
        "for the width that it chose. Which one would you publish, and why not the other two?"
    ),
    rubric=[
        (
            1,
            "Shows overfitting at 0.1 with figures: high on training, far lower on validation.",
        ),
        (1, "Publishes the test accuracy, since the others helped to fit or to choose the model."),
    ],
    answer=(
        "Width 0.1 gets 90% on the training set but only 64% on the validation set: it has "
        "memorised its flowers. Width 0.3 gets 95% and 86%. Width 1 gets 86% and 93%, so it is "
        "chosen. I would publish its 87% on the test set. The training score is of flowers that it "
        "was fitted to, and the 93% is the best of three tries on 28 flowers, so it holds the luck "
        "for which it was chosen."
    ),
)
