"""Points and a plane in three dimensions, projected onto a panel."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._numerics.inputs import Floats
from ..model import Perceptron
from .layout import LETTER
from .notation import number
from .planar import arrow_within, dot_radius, point_marks
from .scene import GREY, Area, Arrow, Frame, Label, Line, Mark

FRAME = Frame((-1.95, 1.95), (-1.85, 1.85), size=(369, 350), axes=False)
CUBE = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
EDGES = np.array([(p, q) for p, q in itertools.combinations(CUBE, 2) if np.sum(p != q) == 1])


class Camera:
    """Looks at the box from `low` to `high`, drawn as a cube, from angles given in degrees."""

    def __init__(self, low: Floats, high: Floats, turn: float, tilt: float) -> None:
        self.centre, self.half = (low + high) / 2, (high - low) / 2
        a, e = math.radians(turn), math.radians(tilt)
        right = [math.cos(a), math.sin(a), 0]
        up = [-math.sin(a) * math.sin(e), math.cos(a) * math.sin(e), math.cos(e)]
        self.screen = np.array([right, up]).T
        self.toward = np.array([math.sin(a) * math.cos(e), -math.cos(a) * math.cos(e), math.sin(e)])

    def in_cube(self, points: Any) -> Floats:
        return (points - self.centre) / self.half

    def section(self, model: Perceptron) -> Floats:
        """The polygon in which the model's plane cuts the cube, in the cube's coordinates."""
        z = EDGES @ (model.weights * self.half) + model.net_input(self.centre)
        cut = (z[:, 0] > 0) != (z[:, 1] > 0)
        t = z[cut, :1] / (z[cut, :1] - z[cut, 1:])
        polygon = EDGES[cut, 0] + t * (EDGES[cut, 1] - EDGES[cut, 0])
        if not len(polygon):
            return polygon
        flat = np.delete(polygon, np.argmax(np.abs(model.weights * self.half)), axis=1)
        flat -= flat.mean(axis=0)
        return polygon[np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))]

    def marks(self, model: Perceptron, X: Floats, y: Any, names: Sequence[str]) -> list[Mark]:
        """The box, then the points behind the plane, the plane, and the points in front of it."""
        points, plane = self.in_cube(X), self.section(model)
        normal = model.weights * self.half
        facing = normal @ self.toward
        in_front = model.net_input(X) * facing >= 0
        wrong, radius = model.predict(X) != y, dot_radius(len(y))
        marks = self._box(names)
        if len(y) <= 30:  # a thread down to the floor shows where a point is
            threads = np.stack([points, points * (1, 1, 0) - (0, 0, 1)], axis=1)
            marks.append(Line("threads", threads @ self.screen, "muted", 1, dashed=True))
        behind, front = (
            point_marks(points[side] @ self.screen, y[side], wrong[side], radius)
            for side in (~in_front, in_front)
        )
        if len(plane):
            tail, shaft = plane.mean(axis=0), 0.75 * normal / math.hypot(*normal)
            ends = arrow_within(FRAME, tail @ self.screen, shaft @ self.screen)
            arrow = Arrow("normal", *ends, label="w")
            (front if facing > 0 else behind).append(arrow)
        outline = np.vstack([plane, plane[:1]]) @ self.screen
        sheet: list[Mark] = [
            Area("plane", plane @ self.screen, "weight", 0.25),
            Line("rim", outline, width=1.3),
        ]
        return [*marks, *behind, *sheet, *front]

    def _box(self, names: Sequence[str]) -> list[Mark]:
        marks: list[Mark] = [
            Area("floor", CUBE[[0, 2, 6, 4]] @ self.screen, "muted", GREY / 2),
            Line("box", EDGES @ self.screen, "muted", 1, opacity=0.5),
        ]
        titles, scales = [], []
        for axis in np.argsort(np.abs(self.toward)).tolist():  # the least foreshortened first
            # Name each axis beside the edge that lies lowest on the page; the upright, leftmost.
            edges = EDGES[EDGES[:, 0, axis] != EDGES[:, 1, axis]]
            edge = edges[np.argmin(edges.mean(axis=1) @ self.screen[:, int(axis < 2)])]
            outward = edge.mean(axis=0)
            place = 1.24 * outward @ self.screen
            titles.append([Label("axis", place, names[axis], size=14, bold=True)])
            ticks = []
            for end in (-0.7, 0.7):
                place = (1.11 * outward + end * np.eye(3)[axis]) @ self.screen
                value = number(
                    round(self.centre[axis] / self.half[axis] + end, 9) * self.half[axis], 3
                )
                ticks.append(Label("tick", place, value, "muted", size=10.5))
            scales.append(ticks)
        return [*marks, *_legible(titles + scales)]


def _legible(groups: list[list[Label]]) -> list[Label]:
    """Each group of labels in turn, unless one of them would run into another label."""
    kept: list[Label] = []
    for group in groups:
        labels = kept + group
        centres = FRAME.to_pixels([label.at for label in labels])
        halves = np.array([(len(each.text) * LETTER, 1) for each in labels])
        halves = halves * [[each.size / 2] for each in labels] + 2.5
        touching = np.abs(centres[:, None] - centres) < halves[:, None] + halves
        if touching.all(axis=2).sum() == len(labels):  # each touches only itself
            kept = labels
    return kept


def plane_remarks(model: Perceptron, camera: Camera) -> list[str]:
    output = model.predict(camera.centre)
    if not model.weights.any():
        return [f"w = 0, so z = b everywhere. There is no plane, and every output is {output}."]
    if not len(camera.section(model)):
        return [f"The plane is outside the box. Everything in it has output {output}."]
    return []
