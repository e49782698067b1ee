"""Real data that ships with the package. The sources are in data/README.md."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from .._numerics.inputs import Floats, Ints
from .csv_files import read_csv
from .dataset import Dataset

DATA = Path(__file__).parent / "data"


def iris(
    classes: Sequence[str] = ("setosa", "versicolor"),
    features: Sequence[str] | None = ("sepal length", "petal length"),
) -> Dataset:
    """Fifty flowers each of two of setosa, versicolor and virginica, class 0 first.

    The features, in centimetres, are "sepal length", "sepal width", "petal length" and
    "petal width". Pass `features=None` for all four.
    """
    data = read_csv(DATA / "iris.csv", "species", features, classes)
    credit = (
        "Measured by Edgar Anderson; published by R. A. Fisher (1936). "
        "UCI Machine Learning Repository, CC BY 4.0."
    )
    return replace(data, name="Iris", credit=credit, source=None)


def digits(classes: Sequence[int] = (3, 8)) -> Dataset:
    """About 180 handwritten examples each of two digits, class 0 first.

    A point is an 8 x 8 image, row by row, with the ink in each pixel counted from 0 to 16.
    """
    data = read_csv(DATA / "digits.csv", "digit", range(64), classes)
    credit = (
        "E. Alpaydin and C. Kaynak (1998), Optical Recognition of Handwritten Digits. "
        "UCI Machine Learning Repository, CC BY 4.0."
    )
    return replace(data, name="digits", credit=credit, source=None)


def all_digits() -> tuple[Floats, Ints]:
    """All 1,797 images of `digits`, and the digit from 0 to 9 that each shows."""
    table = np.loadtxt(DATA / "digits.csv", delimiter=",", skiprows=1)
    return table[:, :64], table[:, 64].astype(int)
