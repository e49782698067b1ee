"""Points, boundaries and hulls in the plane, as marks for a panel."""

import math
from typing import Any

import numpy as np

from .. import geometry
from .._numerics.inputs import Floats
from ..datasets import Dataset
from ..model import Perceptron
from .notation import axis_names, counted, number
from .scene import CLASS_COLOURS, CLASS_SHAPES, Area, Dots, Frame, Line, Mark

UNEQUAL_BEYOND = 8  # features whose ranges differ by more than this get a scale each
SHORTEST_ARROW = 22  # pixels
TIP_ROOM = 11  # pixels between an arrow's tip and the edge of the plot


def extent(points: Any, padding: float = 0.2) -> tuple[Floats, Floats]:
    """The corners of a box round the points: a square or cube unless their ranges differ widely."""
    points = np.asarray(points, dtype=float)
    if not len(points):
        return np.full(points.shape[1], -2.0), np.full(points.shape[1], 2.0)
    columns = np.ascontiguousarray(points.T)
    low, high = columns.min(axis=1), columns.max(axis=1)
    centre, spans = (low + high) / 2, high - low
    spans[spans < 1e-100] = 0
    spans[spans == 0] = spans.max() or 2
    if spans.max() <= UNEQUAL_BEYOND * spans.min():
        spans[:] = spans.max()
    half = np.maximum(spans, 1e-9 * np.abs(centre)) * (0.5 + padding)
    return centre - half, centre + half


def window(points: Any, x_label: str, y_label: str, padding: float = 0.2) -> Frame:
    (left, bottom), (right, top) = (corner.tolist() for corner in extent(points, padding))
    return Frame((left, right), (bottom, top), x_label, y_label)


def data_window(data: Dataset) -> Frame:
    x_label, y_label = axis_names(data)
    return window(data.X, x_label, y_label, 0.5 if len(data.y) <= 8 else 0.15)


def is_equal(frame: Frame) -> bool:
    width, height = frame.high - frame.low
    return math.isclose(width, height, rel_tol=1e-3)


def rectangle(left: float, right: float, bottom: float, top: float) -> list[tuple[float, float]]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def corners(frame: Frame) -> list[tuple[float, float]]:
    return rectangle(*frame.x, *frame.y)


def clip(polygon: list[tuple[float, float]], w1: float, w2: float, b: float) -> list[Any]:
    """The part of a convex polygon where w·x + b ≥ 0."""
    z = [w1 * x + w2 * y + b for x, y in polygon]
    kept = []
    for i, (x, y) in enumerate(polygon):
        if z[i - 1] < 0 < z[i] or z[i] < 0 < z[i - 1]:
            t, (x0, y0) = z[i - 1] / (z[i - 1] - z[i]), polygon[i - 1]
            kept.append((x0 + t * (x - x0), y0 + t * (y - y0)))
        if z[i] >= 0:
            kept.append((x, y))
    return kept


def crossing(frame: Frame, w1: float, w2: float, b: float) -> list[tuple[float, float]]:
    """The two ends of the line w·x + b = 0 within the frame, or nothing. Never divides by w₂."""
    box = corners(frame)
    above, below = clip(box, w1, w2, b), clip(box, -w1, -w2, -b)
    ends = [point for point in above if point in below]
    return ends if len(ends) == 2 else []


def boundary_line(model: Perceptron, frame: Frame, role: str = "boundary", **style: Any) -> Line:
    return Line(role, crossing(frame, *model.vector.tolist()), **style)


def arrow_within(frame: Frame, tail: Floats, shaft: Floats) -> tuple[Floats, Floats]:
    """An arrow's tail and tip: shortened to fit the frame, and drawn back if that is not enough."""
    inset = TIP_ROOM * (frame.high - frame.low) / frame.size
    low, high = frame.low + inset, frame.high - inset
    room = np.where(shaft > 0, high - tail, tail - low).clip(0)
    over = np.abs(shaft) > room
    share = min(room[over] / np.abs(shaft[over]), default=1)
    shaft = shaft * min(1, max(share, SHORTEST_ARROW / (frame.length(shaft) or 1)))
    tip = np.clip(tail + shaft, low, high)
    return tip - shaft, tip


def regions(model: Perceptron, frame: Frame) -> list[Mark]:
    """Each half-plane, shaded in the colour of the class predicted there."""
    if not model.weights.any():
        output = model.predict([0, 0])
        return [Area(f"region {output}", corners(frame), CLASS_COLOURS[output], 0.14)]
    sides = (-model.vector).tolist(), model.vector.tolist()
    return [
        Area(f"region {label}", clip(corners(frame), *side), CLASS_COLOURS[label], 0.14)
        for label, side in enumerate(sides)
    ]


def margin_band(model: Perceptron, margin: float, frame: Frame) -> Area:
    w1, w2, b = model.vector.tolist()
    reach = margin * math.hypot(w1, w2)
    band = clip(clip(corners(frame), w1, w2, b + reach), -w1, -w2, reach - b)
    return Area("margin", band, "weight", 0.22)


def dot_radius(n_points: int) -> float:
    return 7 if n_points <= 12 else 4.5 if n_points <= 150 else 3.2 if n_points <= 500 else 2.2


def point_marks(X: Floats, y: Any, wrong: Any = None, radius: float | None = None) -> list[Mark]:
    """The two classes, with each point that is `wrong` ringed and brought to the front."""
    radius = radius or dot_radius(len(y))

    def dots(role: str, points: Floats, label: int, scale: float = 1) -> Dots:
        return Dots(role, points, CLASS_COLOURS[label], CLASS_SHAPES[label], scale * radius)

    marks: list[Mark] = [dots(f"class {label}", X[y == label], label) for label in (0, 1)]
    if wrong is not None:
        faint = 0.4 if len(y) > 500 else 1.0  # or a crowd of rings would hide the points
        marks.append(Dots("mistakes", X[wrong], "alert", "ring", 1.6 * radius, faint))
        marks += [dots("ringed", X[wrong & (y == label)], label) for label in (0, 1)]
    spots = X @ [1, 1j]
    shared = X[y == 1][np.isin(spots[y == 1], spots[y == 0])]
    # Where both classes share a spot, one is drawn inside the other.
    return [*marks, dots("twins", shared, 0, 1.15), dots("twins", shared, 1, 0.7)]


def classified(model: Perceptron, data: Dataset, frame: Frame) -> list[Mark]:
    """The shaded sides, the boundary, and the points with mistakes ringed."""
    points = point_marks(data.X, data.y, model.predict(data.X) != data.y)
    return [*regions(model, frame), boundary_line(model, frame), *points]


def class_key(data: Dataset, mistakes: bool = True) -> list[tuple[str, str, str]]:
    key = [
        (CLASS_SHAPES[c], CLASS_COLOURS[c], f"class {c}" if name == str(c) else f"{name} ({c})")
        for c, name in enumerate(data.class_names)
    ]
    return key + [("ring", "alert", "mistake")] * mistakes


def hull_rows(points: Floats) -> Any:
    """The rows at the corners of the convex hull, in order; the two ends if it is flat."""
    if len(points) <= 2:
        return np.arange(len(points))
    low, high = extent(points)
    spots = (points - low) / (high - low) @ [1, 1j]

    def corners(first: int, last: int, rows: Any) -> list[int]:
        """Those from `first` up to `last`: the farthest beyond their edge, and so on each side."""
        beyond = ((spots[rows] - spots[first]) * np.conj(spots[last] - spots[first])).imag
        if not len(outside := rows[beyond > 1e-12]):
            return [first]
        far = rows[np.argmax(beyond)]
        return corners(first, far, outside) + corners(far, last, outside)

    (left, right), rows = np.lexsort(points.T)[[0, -1]], np.arange(len(points))
    return np.array(corners(left, right, rows) + corners(right, left, rows))


def hull_marks(X: Floats, y: Any) -> list[Mark]:
    marks: list[Mark] = []
    for label, colour in enumerate(CLASS_COLOURS):
        hull = X[y == label][hull_rows(X[y == label])]
        marks.append(Area(f"hull {label}", hull, colour, 0.2))
        marks.append(Line("hull edge", np.vstack([hull, hull[:1]]), colour))
    return marks


def score(model: Perceptron, data: Dataset, geometric: bool = True) -> str:
    """How many points are right, how many lie on the boundary, and the margin if there is one."""
    if not len(data.y):
        return "There are no points, so there is nothing to score."
    right = int(np.sum(model.predict(data.X) == data.y))
    text = f"{right:,} of {counted(len(data.y), 'point')} right."
    if geometric and model.weights.any():
        if ties := int(np.sum(model.net_input(data.X) == 0)):
            output = int(model.tie == "positive")
            text += f" {counted(ties, 'point')} on the boundary, where the output is {output}."
        elif right == len(data.y):
            text += f" Margin {number(geometry.margin(model, data.X, data.y), 3)}."
    if data.y.min() == data.y.max():
        text += f" All are of class {data.y[0]}, so there is nothing to separate them from."
    return text


def remarks(model: Perceptron, frame: Frame) -> list[str]:
    """Why the boundary is missing or odd, when it is."""
    output = model.predict((frame.low + frame.high) / 2)
    if not model.weights.any():
        return [f"w = 0, so z = b everywhere. There is no boundary, and every output is {output}."]
    if not crossing(frame, *model.vector.tolist()):
        return [f"The boundary is outside this view. Everything in sight has output {output}."]
    if model.weights[1] == 0:
        place = number(-model.bias / model.weights[0])
        return [f"w₂ = 0, so the boundary is the vertical line x₁ = {place}."]
    return []
