"""`train` beside scikit-learn, and `separability` beside `linprog`."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron

from perceptron_lab import datasets, geometry, separability, train

from .timing import medians, ms, seconds, table

SIZES = [(100, 2, 100), (10_000, 2, 20), (1_000_000, 2, 5), (5_000, 13, 20), (30_000, 37, 10)]
SIZES += [(100_000, 100, 5), (12_000, 784, 5)]
NEW_PROCESS = "import sys, numpy; X, y = numpy.load(sys.argv[1]), numpy.load(sys.argv[2]); "
OURS = "import perceptron_lab as p; p.train(X, y, tie='mistake', max_epochs={})"
THEIRS = "from sklearn.linear_model import Perceptron as P; "
THEIRS += "P(shuffle=False, tol=None, max_iter={}).fit(X, y)"


def against_scikit_learn(n: int, d: int, epochs: int) -> list[str]:
    cells = [f"{n:,} x {d}"]
    for noise in (0, 0.1):
        X, y = datasets.noisy(n, d, noise, margin=0.01, seed=n + d)
        ours = partial(train, X, y, tie="mistake", max_epochs=epochs)
        run = ours()
        theirs = Perceptron(shuffle=False, tol=None, max_iter=run.n_epochs).fit(X, y)
        assert np.array_equal(run.model.vector, np.append(theirs.coef_, theirs.intercept_))
        mine, other = medians(ours, partial(theirs.fit, X, y), repeats=15)
        cells += [str(run.n_epochs), f"{ms(mine)} / {ms(other)}", f"{other / mine:.1f}x"]
    return cells


def from_a_new_process(n: int, d: int, epochs: int) -> list[str]:
    """The whole process, with its imports. The first run of ours fills an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        files, env = (
            [f"{folder}/X.npy", f"{folder}/y.npy"],
            os.environ | {"NUMBA_CACHE_DIR": folder},
        )
        for file, values in zip(files, datasets.noisy(n, d, seed=n + d), strict=True):
            np.save(file, values)
        ours, theirs, plain = (
            partial(
                subprocess.check_call,
                [sys.executable, "-c", NEW_PROCESS + code.format(epochs), *files],
                env=env,
            )
            for code in (OURS, THEIRS, "sys.modules['numba'] = None; " + OURS)
        )
        once = [ms(seconds(ours)), ms(seconds(plain))]
        mine, other = medians(ours, theirs, repeats=3)
    return [
        f"{n:,} x {d}, {epochs} epochs",
        f"{ms(mine)} / {ms(other)}",
        f"{other / mine:.1f}x",
        *once,
    ]


def against_linprog(noise: float, scales: np.ndarray, name: str) -> list[str]:
    X, y = datasets.noisy(10_000, 20, noise, margin=0.01, seed=7)
    A = geometry.signed_points(X * scales, y)
    feasibility = partial(linprog, np.zeros(21), -A, -np.ones(len(A)), bounds=(None, None))
    mine, other = medians(partial(separability, X * scales, y), feasibility, repeats=3)
    return [name, f"{ms(mine)} / {ms(other)}", f"{other / mine:.1f}x"]


if __name__ == "__main__":
    train(*datasets.noisy(100_000), max_epochs=50)  # big enough to load numba
    columns = ["epochs", "ms, ours / theirs", "ratio"]
    header = [
        "Points x features",
        *(
            f"{kind}: {columns[0]}" if c == "epochs" else c
            for kind in ("Clean", "Noisy")
            for c in columns
        ),
    ]
    table(header, (against_scikit_learn(*size) for size in SIZES))
    header = ["From a new process", "ms, ours / theirs", "ratio", "nothing cached", "without numba"]
    shapes = [*SIZES, (400_000, 5, 8), (300, 4, 1000), (2_000, 3, 30), (40, 20_000, 50)]
    table(header, (from_a_new_process(*shape) for shape in shapes))
    even, uneven = np.ones(20), np.logspace(-6, 6, 20)
    cases = [(0, even, "separable"), (0.1, even, "inseparable")]
    cases += [(0, uneven, "separable, scales 1e-6 to 1e6"), (0.1, uneven, "inseparable, the same")]
    table(
        ["10,000 x 20", "ms, ours / linprog", "ratio"], (against_linprog(*case) for case in cases)
    )
