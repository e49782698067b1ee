"""Inputs that each docstring allows, more varied than the exercise's own and independent of them.

They have fractions, more features and more rows. All are multiples of ¼, so sums stay exact.
"""

import numpy as np


def values(rng, *shape):
    """Few different values or many, so that ties are common and so are large numbers."""
    reach, unit = [(1, 1.0), (3, 1.0), (6, 0.25), (40, 0.25)][rng.integers(4)]
    return rng.integers(-reach, reach + 1, shape) * unit


def size(rng, least=1, most=6):
    return int(rng.integers(least, most + 1))


def model(rng):
    while not (w := values(rng, size(rng))).any():
        pass
    return w, float(values(rng))


def point(rng):
    w, b = model(rng)
    return values(rng, len(w)), w, b


def example(rng):
    x, w, b = point(rng)
    return x, size(rng, 0, 1), w, b


def labelled(rng):
    w, b = model(rng)
    X = values(rng, size(rng, most=9), len(w))
    return X, rng.integers(0, 2, len(X)), w, b


def separated(rng):
    while True:
        X, _, w, b = labelled(rng)
        if (z := X @ w + b).all():
            return X, (z > 0).astype(int), w, b


def rate(rng):
    return 2.0 ** size(rng, -3, 2)


def run(rng):
    X, y, _, _ = separated(rng) if rng.random() < 0.5 else labelled(rng)
    return X, y, rate(rng), size(rng, most=8)


def triangle(rng):
    while abs(np.linalg.det((corners := values(rng, 3, 2))[1:] - corners[0])) < 0.01:
        pass
    return tuple(corners)


def crossing(rng):
    centre, p, q = triangle(rng)
    arms = np.array([p - centre, centre - p, q - centre, centre - q])
    order = rng.permutation(4)
    return (centre + rng.integers(1, 5, (4, 1)) * arms)[order], order // 2


def states(rng):
    pool = values(rng, 8, size(rng, 2, 5)) + 0.0
    return (pool[rng.integers(8, size=size(rng, most=9))],)


def bits(rng):
    corners = rng.permutation([0, 1, 2, 3, *rng.integers(4, size=size(rng, 0, 5))])
    return (np.column_stack([corners // 2, corners % 2]),)


def levels(rng):
    off = float(values(rng))
    return off, off + abs(float(values(rng))) + 0.25


def tables(rng):
    d = size(rng)
    return values(rng, size(rng), d), values(rng, size(rng), d)


def path_and_data(rng):
    X, y, w, _ = labelled(rng)
    return values(rng, size(rng, most=9), len(w) + 1), X, y


def path_and_lifetimes(rng):
    n = size(rng, most=9)
    return values(rng, n, size(rng, 2)), rng.integers(1, 30, n)


def kernel_run(rng):
    X, y, _, _ = labelled(rng)
    return X @ X.T, y, size(rng, most=9)


def contest(rng):
    n, d = size(rng, 2), size(rng)
    return values(rng, d), int(rng.integers(n)), values(rng, n, d), values(rng, n)


def three_sets(rng):
    sets = [(values(rng, 8, 2), rng.integers(2, size=8)) for _ in range(3)]
    return *sets, rng.permutation([0.25, 1, 2, 4])[: size(rng, most=4)].tolist()


DRAWN = {
    "net_input": point,
    "predict": point,
    "fold_threshold": model,
    "opposite": lambda rng: (np.round(values(rng, size(rng))), float(size(rng, -9, 9))),
    "boundary_through": triangle,
    "signed_distance": point,
    "nearest_on_boundary": point,
    "geometric_margin": labelled,
    "update": lambda rng: (*example(rng), rate(rng)),
    "train_loop": run,
    "signed_update": example,
    "margin_and_radius": separated,
    "mistake_bound": separated,
    "normalise": lambda rng: labelled(rng)[:1],
    "hull_witness": crossing,
    "cycle_length": states,
    "xor_feature": bits,
    "xor_network": levels,
    "standardise": tables,
    "accuracy": labelled,
    "pocket": path_and_data,
    "averaged": path_and_lifetimes,
    "loss_gradient": lambda rng: (*labelled(rng), abs(float(values(rng)))),
    "kernel_counts": kernel_run,
    "many_class_update": contest,
    "honest_experiment": three_sets,
}
LISTED = {
    "at_least": [(k, n) for n in range(2, 10) for k in range(1, n + 1)],
    "forcing_data": [(k,) for k in range(1, 13)],
    "tight_data": [(m, R) for m in range(1, 9) for R in (0.25, 0.5, 1.0, 2.0, 3.0, 4.0)],
    "parity_network": [(n,) for n in range(2, 7)],
}
