"""Search for a separator or a witness in floats, and return one only when it has been proved."""

import math
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

import numpy as np

from . import exact
from .inputs import Floats
from .nearest import nearest_point
from .sums import rounding_bound

OPTIMALITY_GAP = 1e-9  # a margin this close to the distance of a hull point counts as the best


@dataclass(frozen=True)
class Certificate:
    """A unit vector that separates, or weights that mix the rows into zero, or neither."""

    direction: Floats | None = None
    best: bool = False
    weights: Floats | None = None


def find_certificate(A: Floats, has_bias: bool) -> Certificate:
    """Decide whether some v has A v > 0. With `has_bias`, the last column of A holds the signs."""
    weights, v = nearest_point(A / (np.abs(A).max() or 1.0))
    direction = _separating(A, v)
    if direction is not None and (A @ direction).min() >= (1 - OPTIMALITY_GAP) * math.hypot(
        *(weights @ A)
    ):
        return Certificate(direction, best=True)

    if direction is None:
        if mixture := _mixing_to_zero(A, weights):
            return mixture
        # Shifting and rescaling features changes the margin but not the verdict.
        B, back = _standardised(A, has_bias)
        weights, v = nearest_point(B)
        direction = _separating(A, back @ v)
        if direction is None and (
            mixture := _mixing_to_zero(A, weights)
            or _despite_redundancy(A, weights, sample=12 * A.shape[1])
            or _with_every_row(A, B)
            or _despite_redundancy(A, weights, sample=len(A))
        ):
            return mixture

    proved = _exact_certificate(A, weights, as_typed=False)
    if proved.direction is not None or proved.weights is not None:
        return proved
    if direction is not None:
        return Certificate(direction)
    # (0.2, 0.2) lies between (0.1, 0.3) and (0.3, 0.1), although their binary roundings miss.
    return Certificate(weights=_exact_certificate(A, weights, as_typed=True).weights)


def _standardised(A: Floats, has_bias: bool) -> tuple[Floats, Floats]:
    """Return B ≈ A T, whose columns are centred and of one size, and T."""
    back = np.eye(A.shape[1])
    if has_bias:
        back[-1, :-1] = -np.median(A[:, :-1] * A[:, -1:], axis=0)
    B = A @ back
    size = np.abs(B).max(axis=0)
    size[size < 1e-290] = 1.0
    return B / size, back / size


def _separating(A: Floats, v: Floats) -> Floats | None:
    """v at unit length, if every product with a row is positive by more than its rounding."""
    length = math.hypot(*v)
    if not 0 < length < math.inf:
        return None
    v = v / length
    return v if np.all(A @ v > rounding_bound(np.abs(A) @ np.abs(v), len(v))) else None


def _mixing_to_zero(A: Floats, weights: Floats) -> Certificate | None:
    """Prove that weights very near these, and all positive, mix their rows into exactly zero."""
    support = np.flatnonzero(weights)
    corners = A[support][:, A[support].any(axis=0)]
    M = np.vstack([_of_one_size(corners).T, np.ones(len(support))])
    if len(support) < len(M):
        return None
    inverse, target = np.linalg.pinv(M), np.eye(len(M))[-1]
    u = weights[support] + inverse @ (target - M @ weights[support])
    # If ‖I - M·inverse‖ = α < 1, then M (u + inverse·z) = target for some z no larger than
    # ‖target - M u‖ / (1 - α). Both norms are bounded with their own rounding counted in.
    defect = np.abs(np.eye(len(M)) - M @ inverse)
    alpha = (defect + rounding_bound(np.abs(M) @ np.abs(inverse), len(u))).sum(axis=1).max()
    miss = (np.abs(target - M @ u) + rounding_bound(np.abs(M) @ np.abs(u), len(u))).max()
    if not (alpha < 0.5 and miss < 1e-10 and np.all(u > 4 * miss * np.abs(inverse).sum(axis=1))):
        return None
    proved = np.zeros(len(A))
    proved[support] = u
    return Certificate(weights=proved)


def _with_every_row(A: Floats, scaled: Floats) -> Certificate | None:
    """In many dimensions, the last rows to join a mixture get too little weight to prove it. So
    give every row a share first, and find the mixture that cancels those.
    """
    for share in (1e-3, 1e-6):
        weights = nearest_point(scaled + share * scaled.mean(axis=0))[0] + share / len(A)
        if mixture := _mixing_to_zero(A, weights / weights.sum()):
            return mixture
    return None


def _of_one_size(A: Floats) -> Floats:
    """Each column times a power of two, which rounds nothing and changes no mixture's being 0."""
    return np.ldexp(A, -np.frexp(np.abs(A).max(axis=0))[1])


def _despite_redundancy(A: Floats, guess: Floats, sample: int) -> Certificate | None:
    """Look for a witness when some features repeat others, as totals and one-hot columns do.

    Taking a multiple of one column from another changes no mixture that is zero. So each
    redundant column is replaced by its exact remainder: nothing, or its rounding errors.
    """
    n, d = A.shape
    rows = np.union1d(np.flatnonzero(guess), np.arange(0, n, max(1, n // sample)))
    B = A[rows]
    sizes = 2.0 ** np.frexp(np.abs(B).max(axis=0))[1]
    if len(rows) < d:
        return None
    # Each column's distance from the span of those before it. The bias, which is last, goes first.
    distances = np.abs(np.diag(np.linalg.qr((B / sizes)[:, ::-1], mode="r")))[::-1]
    kept = np.flatnonzero(distances > 1e-11 * distances.max())
    redundant, rank = np.setdiff1d(np.arange(d), kept), len(kept)
    if rank in (0, d):
        return None
    recipes = np.linalg.lstsq((B / sizes)[:, kept], (B / sizes)[:, redundant])[0].round(9)
    for column, recipe in zip(redundant, recipes.T, strict=True):
        used, factors = kept[recipe != 0], (recipe * sizes[column] / sizes[kept])[recipe != 0]
        if len(used) * len(rows) * (d - rank) > 500_000:
            return None
        terms = [Fraction(1), *map(Fraction, -factors)]
        values = B[:, [column, *used]].tolist()
        B[:, column] = [float(sum(map(mul, terms, map(Fraction, row)))) for row in values]
    B = _of_one_size(B)
    found = _mixing_to_zero(B, nearest_point(B)[0]) or _with_every_row(B, B)
    if found is None:
        return None
    weights = np.zeros(n)
    weights[rows] = found.weights
    return Certificate(weights=weights)


def _exact_certificate(A: Floats, guess: Floats, as_typed: bool) -> Certificate:
    start = np.flatnonzero(guess > 1e-14).tolist()
    solved = exact.nearest_point(A, start, as_typed)
    if solved is None:
        return Certificate()
    mixture, point = solved
    if largest := max(map(abs, point)):
        v = np.array([float(Fraction(value, largest)) for value in point])
        return Certificate(_separating(A, v), best=True)
    weights = np.zeros(len(A))
    weights[list(mixture)] = [float(weight) for weight in mixture.values()]
    return Certificate(weights=weights)
