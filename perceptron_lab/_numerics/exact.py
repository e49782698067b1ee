"""Wolfe's nearest-point algorithm in whole numbers, for the cases that rounding leaves open."""

import functools
import math
from fractions import Fraction
from typing import Any

import numpy as np

from .inputs import Floats

WORK_LIMIT = 4e9  # in multiplications of machine words: several seconds

Mixture = dict[int, Fraction]


def nearest_point(A: Floats, start: list[int], as_typed: bool) -> tuple[Mixture, list[int]] | None:
    """The hull point of A's rows nearest the origin: its weights, and a positive multiple of it.

    The search begins at the rows `start`. With `as_typed`, each float stands for its shortest
    decimal. Returns None if the search would pass the work limit.
    """

    @functools.cache
    def row(i: int) -> list[Fraction]:
        return [Fraction(repr(value) if as_typed else value) for value in A[i].tolist()]

    mixture = dict.fromkeys(start, Fraction(1, len(start)))
    work = 0.0
    while True:
        corners = _whole([row(i) for i in mixture])
        words = 1 + len(corners) * int(np.abs(corners).max()).bit_length() / 30
        work += len(corners) ** 3 * (50 + words**2) / 3
        if work > WORK_LIMIT:
            return None
        target = _affine_minimum(corners)
        if min(target) <= 0:
            mixture = _walk(mixture, target)
            continue
        mixture = dict(zip(mixture, target, strict=True))
        point = (_whole([target])[0] @ corners).tolist()
        if not any(point):
            return mixture, point
        # Only rows whose float product is near the least can be the exact least.
        largest = max(map(abs, point))
        v = np.array([float(Fraction(value, largest)) for value in point])
        products, slack = A @ v, 1e-12 * (np.abs(A) @ np.abs(v)) + 1e-200
        suspects = np.flatnonzero(products - slack <= (products + slack).min()).tolist()
        work += 2000 * len(suspects) * len(point) + 5 * A.size
        if work > WORK_LIMIT:
            return None
        rows = [next(iter(mixture)), *suspects]
        exact = _whole([row(i) for i in rows]) @ np.array(point, dtype=object)
        if not (lowest := int(np.argmin(exact))):
            return mixture, point
        mixture[rows[lowest]] = Fraction(0)


def _whole(rows: list[list[Fraction]]) -> Any:
    """Multiply a table of fractions by the one number that makes them all whole."""
    scale = math.lcm(*{value.denominator for row in rows for value in row})
    whole = [[value.numerator * (scale // value.denominator) for value in row] for row in rows]
    return np.array(whole, dtype=object)


def _affine_minimum(corners: Any) -> list[Fraction]:
    """Weights, summing to 1, of the point nearest the origin in the flat through the corners.

    Solves (corners cornersᵀ + 1) u = 1 by Bareiss's fraction-free elimination. A corner that
    lies in the flat of the earlier ones gets no weight.
    """
    k = len(corners)
    M = np.column_stack([corners @ corners.T + 1, np.ones(k, dtype=object)])
    pivots, divisor = [], 1
    for j in range(k):
        if M[j, j]:
            below = M[j + 1 :, j + 1 :]
            below[:] = (below * M[j, j] - np.outer(M[j + 1 :, j], M[j, j + 1 :])) // divisor
            divisor = M[j, j]
            pivots.append(j)
    u = np.zeros(k, dtype=object)
    for j in reversed(pivots):
        u[j] = (M[j, k] * divisor - M[j, :k] @ u) // M[j, j]
    total = u.sum()
    return [Fraction(value, total) for value in u]


def _walk(mixture: Mixture, target: list[Fraction]) -> Mixture:
    """Move from `mixture` toward `target` until a weight reaches zero, and drop that row."""
    pairs = list(zip(mixture.values(), target, strict=True))
    share = min(now / (now - then) if now else now for now, then in pairs if then <= 0)
    moved = {i: now + share * (then - now) for i, (now, then) in zip(mixture, pairs, strict=True)}
    return {i: weight for i, weight in moved.items() if weight > 0}
