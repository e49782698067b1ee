"""The small picture that goes with feedback on a geometric mistake."""

from typing import Any

import numpy as np

from .._numerics.inputs import as_floats
from ..model import Perceptron
from . import planar
from .scene import CLASS_COLOURS, CLASS_SHAPES, Dots, Mark, Panel


def sketch_panel(
    X: Any,
    y: Any,
    yours: Any,
    expected: Any,
    your_point: Any,
    expected_point: Any,
    on_line: Any,
    hulls: bool,
) -> Panel:
    """Raises ValueError unless every point and boundary lies in the plane."""
    X, y = _in_plane(X), np.asarray(y, dtype=int)
    extras = [
        (_in_plane(np.atleast_2d(points)), colour, shape, name)
        for points, colour, shape, name in (
            (on_line, "ink", "ring", "p and q"),
            (expected_point, "weight", "circle", "expected"),
            (your_point, "alert", "diamond", "where yours leads"),
        )
        if points is not None
    ]
    models = [None if v is None else Perceptron(v[:-1], v[-1]) for v in (yours, expected)]
    seen = [X - 0.2, X + 0.2, *(points for points, *_ in extras)]
    for model in filter(None, models):  # bring each boundary into view
        if (w := _in_plane([model.weights])[0]).any():
            centre = X.mean(axis=0)
            seen.append(_in_plane([centre - model.net_input(centre) * w / (w @ w)]))
    frame = planar.window(np.vstack(seen), "x₁", "x₂", padding=0.4)

    mine, right = models
    marks: list[Mark] = planar.hull_marks(X, y) if hulls else []
    key = [(CLASS_SHAPES[c], CLASS_COLOURS[c], f"class {c}") for c in (0, 1) if c in y]
    if shaded := mine or right:
        marks += planar.regions(shaded, frame)
    if mine:
        marks.append(planar.boundary_line(mine, frame, "yours", colour="alert", width=3))
        key.append(("line", "alert", "yours"))
    if right:
        marks.append(planar.boundary_line(right, frame, "expected", dashed=bool(mine)))
        key.append(("dashed", "ink", "expected") if mine else ("line", "ink", "boundary"))
    wrong = mine.predict(X) != y if mine and not right else None
    marks += planar.point_marks(X, y, wrong)
    key += [("ring", "alert", "mistake")] * bool(np.any(wrong))
    for points, colour, shape, name in extras:
        marks.append(Dots(name, points, colour, shape, 7))
        key.append((shape, colour, name))
    return Panel("The case that fails", frame, marks, key)


def _in_plane(points: Any) -> Any:
    array = as_floats(points, "points")
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError("Only points of the plane can be sketched.")
    return array
