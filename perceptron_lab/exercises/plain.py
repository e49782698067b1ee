"""Values as plain data, so that no object of a student's is ever compared or sent anywhere."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from .._numerics.inputs import LARGEST, Floats
from ..model import Perceptron

MOST_VALUES = 5_000  # in one answer
TOLERANCE = 1e-6


def to_plain(value: Any) -> Any:
    """None, a bool, float or str, or nested lists of those. Anything else becomes a description."""
    room = MOST_VALUES

    def convert(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > 8:
            raise OverflowError
        if item is None or type(item) in (bool, float):
            return item
        if isinstance(item, np.bool_):
            return bool(item)
        if isinstance(item, str):
            return str.__getitem__(item, slice(200))
        if isinstance(item, Perceptron):
            item = item.weights, item.bias
        elif hasattr(item, "__array__") and not isinstance(item, np.generic):
            if (array := np.asarray(item)).size > room:
                raise OverflowError
            return convert(array.tolist(), depth + 1)
        if isinstance(item, Iterable) and not isinstance(item, Mapping | Set):
            return [convert(each, depth + 1) for each in itertools.islice(item, room + 1)]
        if hasattr(item, "__float__") and not isinstance(item, complex):
            return float(item)
        return {"other": f"an object of type {type(item).__name__[:60]}"}

    try:
        return convert(value, 0)
    except OverflowError:
        return {"other": "something far too large"}


def same(expected: Any, actual: Any) -> bool:
    """Equal but for rounding, and for any wrapping of a lone value in a list."""
    while isinstance(expected, list) and len(expected) == 1:
        expected = expected[0]
    while isinstance(actual, list) and len(actual) == 1:
        actual = actual[0]
    if isinstance(expected, list):
        if (
            isinstance(actual, list)
            and list(map(type, actual)) == [list, float]
            and len(expected) > 2
        ):
            actual = [*actual[0], actual[1]]  # (w, b) given for (w..., b)
        fits = isinstance(actual, list) and len(actual) == len(expected)
        return fits and all(map(same, expected, actual))
    if isinstance(expected, bool | float) and isinstance(actual, bool | float):
        close = math.isclose(expected, actual, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
        return close or (math.isnan(expected) and math.isnan(actual))
    return expected == actual


def show(value: Any, longest: int = 600) -> str:
    """A plain value as a student would type it."""
    if isinstance(value, list):
        text = ", ".join(map(show, value[:40]))
        return (
            f"[{text}]" if len(value) <= 40 and len(text) < longest else f"[{text[:longest]} ...]"
        )
    if isinstance(value, dict):
        return str(value.get("other"))
    return f"{value + 0.0:.7g}" if isinstance(value, float) else repr(value)


class Unfit(ValueError):
    """An answer has the wrong form. The message is for the student."""


def _in_words(shape: Sequence[int | None]) -> str:
    sizes = ["" if size is None else f"{size} " for size in shape]
    return f"a list of {'rows of '.join(sizes)}numbers" if shape else "one number"


def form_of(array: Any) -> str:
    return _in_words(array.shape)


def numbers(value: Any, name: str, *shape: int | None) -> Floats:
    """For verifiers: an answer as an array of the given shape, where None is any length."""
    try:
        array = np.array(value)
    except ValueError:
        array = np.array(None)
    if array.dtype.kind in "bif" and array.ndim != len(shape):
        array = array.squeeze()
        array = array.reshape(1) if len(shape) == 1 and not array.ndim else array
    fits = array.ndim == len(shape) and all(
        size in (None, actual) for size, actual in zip(shape, array.shape, strict=True)
    )
    if array.dtype.kind not in "bif" or not fits or not array.size:
        instead = f", and is {form_of(array)}" if array.dtype.kind in "bif" else ""
        raise Unfit(f"{name} should be {_in_words(shape)}{instead}.")
    if not np.all(np.abs(array.astype(float)) <= LARGEST):
        raise Unfit(f"{name} holds a NaN, an infinity or a huge number. Did you divide by 0?")
    return array.astype(float)


def pack(argument: Any) -> Any:
    """An argument as JSON-ready data from which `unpack` rebuilds it with its types."""
    if isinstance(argument, np.ndarray):
        return {
            "array": argument.ravel().tolist(),
            "dtype": argument.dtype.str,
            "shape": argument.shape,
        }
    if isinstance(argument, list | tuple):
        return {type(argument).__name__: [pack(item) for item in argument]}
    if isinstance(argument, np.generic):
        return argument.item()
    if argument is None or isinstance(argument, int | float | str):
        return argument
    raise ValueError(f"A case holds numbers, text, lists, tuples and arrays, not {argument!r}.")


def unpack(packed: Any) -> Any:
    if not isinstance(packed, dict):
        return packed
    if "array" in packed:
        return np.array(packed["array"], packed["dtype"]).reshape(packed["shape"])
    ((kind, items),) = packed.items()
    return (tuple if kind == "tuple" else list)(map(unpack, items))
