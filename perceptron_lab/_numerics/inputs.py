"""Turn what a caller passes into clean arrays, or say what to change."""

import numbers
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]

TIES = ("negative", "positive", "mistake")
ORDERS = ("cyclic", "shuffled", "random_mistake")
LARGEST = 1e100  # leaves room to multiply, square and add values without overflow


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Return finite floats. The result may share memory with `values`, so never write to it."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and np.any(values.mask):
        raise ValueError(f"{name} has masked values. Fill them in, or remove their rows.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(_ragged(values, name)) from None
    if array.dtype.kind not in "biuf":
        _require_numbers(array if array.dtype == object else np.array(values, dtype=object), name)
    array = np.asarray(array, dtype=np.float64, order="C")
    flat = array.reshape(-1)
    with np.errstate(over="ignore", invalid="ignore"):
        # One pass finds NaN and huge values. BLAS's threads repay waking only on large arrays.
        squares = flat @ flat if flat.size > 2_000_000 else np.einsum("i,i", flat, flat)
    if not squares <= LARGEST**2 and (bad := ~(np.abs(array) <= LARGEST)).any():
        where = tuple(np.argwhere(bad)[0])
        fix = "Fill in or remove the missing value"
        if not np.isnan(array[where]):
            fix = f"Use finite numbers no larger than {LARGEST:g}"
        found = str(array[where]).replace("nan", "NaN")
        raise ValueError(f"{_place(name, where)} is {found}. {fix}.")
    return array


def _place(name: str, index: tuple[int, ...]) -> str:
    if len(index) == 2:
        return f"{name}, row {index[0]}, column {index[1]} (counting from 0)"
    return name + "".join(f"[{i}]" for i in index)


def _require_numbers(array: NDArray[np.object_], name: str) -> None:
    for where, value in np.ndenumerate(array):
        if isinstance(value, int) and abs(value) > LARGEST:
            raise ValueError(f"{_place(name, where)} is too large. The limit is {LARGEST:g}.")
        if isinstance(value, str | bytes | complex) or not hasattr(value, "__float__"):
            raise ValueError(
                f"{_place(name, where)} is {value!r}, which is not a real number. "
                "Convert it to a number, or leave it out."
            )


def _ragged(rows: Any, name: str) -> str:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    odd = next((i for i, length in enumerate(lengths) if length != lengths[0]), None)
    detail = "" if odd is None else f": row 0 has {lengths[0]} and row {odd} has {lengths[odd]}"
    return f"Every row of {name} must be a list of numbers of the same length{detail}."


def as_number(value: Any, name: str) -> float:
    array = as_floats(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, not {array.size}.")
    return array.item()


def as_count(value: Any, name: str, least: int = 1) -> int:
    if not isinstance(value, numbers.Real) or not (least <= float(value) and value % 1 == 0):
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(float(value))


def as_choice(value: Any, name: str, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def as_weights(weights: ArrayLike) -> Floats:
    """Return a copy that cannot be changed, without any -0.0."""
    w = as_floats(weights, "weights") + 0.0
    if w.ndim != 1 or w.size == 0:
        raise ValueError("weights must be a flat list, one number for each input, like [1, 1].")
    w.flags.writeable = False
    return w


def as_inputs(X: ArrayLike, n_weights: int) -> Floats:
    """Return one point, or a table of them, that a perceptron can take."""
    points = as_floats(X, "X")
    if points.ndim not in (1, 2) or points.shape[-1] != n_weights:
        raise ValueError(
            f"This perceptron has {n_weights} weights, so each point needs {n_weights} features, "
            f"with a row for each point. X has shape {points.shape}."
        )
    return points


def as_points(X: ArrayLike) -> Floats:
    """Return a table with a row for each point and at least one row and column."""
    points = as_floats(X, "X")
    if points.size == 0:
        raise ValueError("X is empty. Give at least one point with at least one feature.")
    if points.ndim != 2:
        raise ValueError(
            f"X must have a row for each point, like [[0, 1], [1, 0]], but its shape is "
            f"{points.shape}. For points with one feature, write [[9], [11]]."
        )
    return points


def as_labels(y: ArrayLike, n_points: int) -> NDArray[np.int8]:
    """Return a new array of 0s and 1s from 0/1, -1/+1 or boolean labels."""
    try:
        labels = np.asarray(y)
    except ValueError:
        raise ValueError("y must be a flat list of labels, like [0, 1, 1].") from None
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise ValueError(f"y must be a flat list of labels, but its shape is {labels.shape}.")
    if len(labels) != n_points:
        raise ValueError(
            f"X has {n_points} points but y has {len(labels)} labels. Give one label for each row."
        )
    if labels.dtype.kind not in "biu":
        if any(isinstance(label, str) for label in labels[:1]):
            raise ValueError(_wrong_classes(labels.astype(str)))
        labels = as_floats(labels, "y")
    ones = labels == 1
    others = n_points - np.count_nonzero(ones)
    if np.count_nonzero(labels == 0) != others and np.count_nonzero(labels == -1) != others:
        raise ValueError(_wrong_classes(labels))
    return ones.view(np.int8)


def _wrong_classes(labels: NDArray[Any]) -> str:
    classes = np.unique(labels).tolist()
    shown = ", ".join(map(repr, classes[:5])) + (", ..." if len(classes) > 5 else "")
    fix = f"pass np.asarray(y) == {classes[-1]!r} to make that class 1 and the rest 0"
    if len(classes) > 2:
        return (
            f"y has {len(classes)} classes ({shown}), but a perceptron tells two apart. "
            f"Keep the rows of two classes, or {fix}."
        )
    return f"Labels must be 0/1, -1/+1 or False/True, but y holds {shown}. You could {fix}."


def as_examples(X: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray[np.int8]]:
    points = as_points(X)
    return points, as_labels(y, len(points))


def brief(values: Floats) -> str:
    """Write a vector for a repr: `[2, 0.3333]`, with the middle of a long one left out."""
    if len(values) > 8:
        return f"{brief(values[:3])[:-1]}, ..., {brief(values[-2:])[1:]}"
    return "[" + ", ".join(f"{value + 0.0:.6g}" for value in values) + "]"
