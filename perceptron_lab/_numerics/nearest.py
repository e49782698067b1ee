"""The point of a convex hull that is nearest the origin, estimated in floats."""

import numpy as np

from .inputs import Floats


class _Span:
    """An orthonormal `basis` of some rows. `undo` turns its coordinates into a mixture of them."""

    def __init__(self, n_columns: int) -> None:
        self.basis: Floats = np.empty((0, n_columns))
        self.undo: Floats = np.empty((0, 0))

    def split(self, row: Floats) -> tuple[Floats, Floats]:
        """A row as a mixture of these, and what is left over at right angles to them."""
        along = self.basis @ row
        rest = row - along @ self.basis
        more = self.basis @ rest  # a second pass takes out the first one's rounding
        return self.undo @ (along + more), rest - more @ self.basis

    def add(self, shares: Floats, rest: Floats) -> None:
        k, length = len(shares), np.linalg.norm(rest)
        undo, self.undo = self.undo, np.zeros((k + 1, k + 1))
        self.undo[:k, :k], self.undo[:, k] = undo, np.append(-shares, 1) / length
        self.basis = np.vstack([self.basis, rest / length])

    def remove(self, k: int) -> None:
        """Reflect the direction that only row k needs on to the last of the basis, and drop it."""
        mirror = self.undo[k] / np.linalg.norm(self.undo[k])
        mirror[-1] += np.copysign(1, mirror[-1])
        scaled = mirror[:-1] / abs(mirror[-1])
        undo = np.delete(self.undo, k, axis=0)
        self.undo = undo[:, :-1] - np.outer(undo @ mirror, scaled)
        self.basis = self.basis[:-1] - np.outer(scaled, mirror @ self.basis)


def nearest_point(A: Floats) -> tuple[Floats, Floats]:
    """The weights that mix the rows of A into that point, and its direction.

    The direction is the shortest v with A v ≥ 1, and v is itself a mixture of the rows that it
    holds at 1. Goldfarb and Idnani's method lifts the lowest row to 1 while holding those, and
    lets go of any whose weight falls to zero. If a row cannot be lifted, it and they mix to zero.
    """
    n, d = A.shape
    held, u, v, span = np.empty(0, int), np.empty(0), np.zeros(d), _Span(d)
    row, weight = -1, 0.0
    for _ in range(30 * (d + 10)):
        if row < 0:
            products = A @ v
            products[held] = np.inf
            if products[row := int(np.argmin(products))] >= 1 - 1e-11:
                break
        shares, rest = span.split(A[row])
        is_new = len(held) < d and rest @ rest > 1e-30 * (A[row] @ A[row]) + 1e-100
        lift = max(0, 1 - A[row] @ v) / (rest @ rest) if is_new else np.inf
        reaches = np.full(len(held) + 1, lift)
        np.divide(u, shares, out=reaches[:-1], where=shares > 1e-14)
        if (step := reaches[k := int(np.argmin(reaches))]) > 1e150:
            held, u = np.append(held, row), np.append(np.maximum(-shares, 0), 1)
            break
        u, v, weight = np.maximum(u - step * shares, 0), v + step * rest * is_new, weight + step
        if step == lift:
            span.add(shares, rest)
            held, u, row, weight = np.append(held, row), np.append(u, weight), -1, 0.0
        else:
            span.remove(k)
            held, u = np.delete(held, k), np.delete(u, k)
    weights = np.zeros(n)
    weights[held] = u / u.sum()
    return weights, np.linalg.lstsq(A[held], np.ones(len(held)))[0].astype(float)
