"""The package's public functions, called as the exercises are, to stand in for a wrong answer."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import geometry
from ..learning import error_at, update
from ..model import Perceptron, net_input


def _update(x: Any, y: Any, w: Any, b: Any, rate: float) -> Any:
    x, w = np.asarray(x, dtype=float), np.asarray(w, dtype=float)
    return update(x, error_at(float(net_input(x, w, b)), y), w, b, rate)


def _margin_and_radius(X: Any, y: Any, w: Any, b: Any) -> Any:
    folded = Perceptron(np.append(w, b))
    return geometry.margin(folded, geometry.fold_bias(X), y), geometry.radius(X)


STAND_INS: dict[str, Callable[..., Any]] = {
    "net_input": lambda x, w, b: Perceptron(w, b).net_input(x),
    "signed_distance": lambda x, w, b: geometry.signed_distance(Perceptron(w, b), x),
    "update": _update,
    "margin_and_radius": _margin_and_radius,
    "accuracy": lambda X, y, w, b: Perceptron(w, b).accuracy(X, y),
}
