"""Find the best of many models without trying each of them on every point."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .inputs import Floats, Ints

POINTS_AT_ONCE = 255  # so that a count of errors fits in a byte
TILE = 256  # models
SINGLE_EPSILON = float(np.finfo(np.float32).eps)


def earliest_best(
    blocks: Iterable[Floats], n_wrong: Callable[[Floats], int], X: Floats, y: Ints
) -> Floats:
    """The first (w..., b) with the least `n_wrong`.

    Single precision counts the errors that no rounding could excuse, on the hardest points first,
    and a model is dropped as soon as it has too many. `n_wrong` decides among those that are left.
    """
    sizes = np.append(np.abs(X).max(axis=0), 1.0)
    sizes[sizes == 0] = 1.0
    points = (np.column_stack([X, np.ones(len(X))]) / sizes).astype(np.float32)
    points *= (2 * y - 1)[:, None]
    slack = np.float32(-4 * (len(sizes) + 2) * SINGLE_EPSILON)
    best, fewest = np.empty(0), len(X) + 1
    for number, vectors in enumerate(blocks):
        scaled = vectors * sizes
        scaled /= np.maximum(np.abs(scaled).sum(axis=1, keepdims=True), 1e-300)
        models = scaled.astype(np.float32)
        if not number:  # a sample shows which points are hard, and gives a score to beat
            every = 1 + len(models) // 100
            is_wrong = models[::every] @ points.T <= 0
            points = points[np.argsort(~is_wrong.sum(axis=0, dtype=np.uint8), kind="stable")]
            fewest = n_wrong(vectors[every * np.count_nonzero(is_wrong, axis=1).argmin()]) + 1
        left, errors = np.arange(len(models)), np.zeros(len(models), int)
        for start in range(0, len(points), POINTS_AT_ONCE):
            if len(left):
                errors += _errors(points[start : start + POINTS_AT_ONCE], models, left, slack)
                left, errors = left[errors < fewest], errors[errors < fewest]
        winner = -1  # of this block's models; an earlier block's takes a draw
        for least, k in sorted(zip(errors.tolist(), left.tolist(), strict=True)):
            if (least, k) < (fewest, winner):
                fewest, winner = min((fewest, winner), (n_wrong(vectors[k]), k))
        best = best if winner < 0 else vectors[winner]
    return best


def _errors(points: Any, models: Any, chosen: Ints, slack: Any) -> Ints:
    """In tiles, each too small for BLAS to wake its threads, which would take longer."""
    places = np.append(chosen, np.zeros(-len(chosen) % TILE, int)).reshape(-1, TILE)
    tiles = models.take(places, axis=0).transpose(0, 2, 1).copy()
    counts = [
        (points @ tiles[k : k + 8] < slack).view(np.uint8).sum(axis=1, dtype=np.uint8)
        for k in range(0, len(tiles), 8)
    ]
    return np.concatenate(counts).ravel()[: len(chosen)]
