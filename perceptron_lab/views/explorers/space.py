"""A plane among points in three dimensions, and the lift that takes flat data there."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ... import datasets
from ...datasets import Dataset
from ...model import Perceptron
from .. import planar, spatial
from ..notation import axis_names, equation
from ..scene import Area, Line, Mark, Panel, Scene
from .base import Explorer, as_dataset
from .controls import WeightSliders, slide, slider


class Plane(Explorer):
    """Separate points with three features by hand. Drag the picture to turn it."""

    uses_pointer = True
    names = ("x₁", "x₂", "x₃")

    def __init__(self, data: Any = None, y: Any = None, *, model: Perceptron | None = None) -> None:
        majority = datasets.boolean_function([0, 0, 0, 1, 0, 1, 1, 1], "majority")
        self._set_up(majority if data is None else as_dataset(data, y, 3), model)

    def _set_up(self, data: Dataset, model: Perceptron | None, *extra: Any) -> None:
        self._data, self._box = data, planar.extent(data.X, padding=0.5 / 0.7 - 0.5)
        self.weights = WeightSliders(data.X, model)
        self.turn, self.tilt = slider("turn", 25, -180, 180, 5), slider("tilt", 20, -90, 90, 5)
        self._grab = np.zeros(2)
        Explorer.__init__(self, self.weights.sliders, [*extra, self.turn, self.tilt])

    @property
    def model(self) -> Perceptron:
        return self.weights.model

    @property
    def data(self) -> Dataset:
        return replace(self._data)

    def press(self, panel: int, pixel: Any) -> None:
        self._grab = np.array([self.turn.value, self.tilt.value]) - np.multiply(pixel, (-0.6, 0.6))

    def drag(self, panel: int, pixel: Any) -> None:
        turn, tilt = self._grab + np.multiply(pixel, (-0.6, 0.6))
        slide(self.turn, (turn + 180) % 360 - 180)
        slide(self.tilt, tilt)

    def draw(self) -> Scene:
        model, data = self.model, self.data
        camera = spatial.Camera(*self._box, self.turn.value, self.tilt.value)
        marks = camera.marks(model, data.X, data.y, self.names)
        panel = Panel("Where z = 0 (drag to turn)", spatial.FRAME, marks, planar.class_key(data))
        notes = [equation(model), planar.score(model, data), *spatial.plane_remarks(model, camera)]
        if named := [name for name in axis_names(data) if ":" in name]:
            notes.append("; ".join(named))
        return Scene("Two classes of points in a box, cut by a plane", [panel], notes)


class Lift(Plane):
    """Raise each point of flat data to the height x₁x₂, and cut the result with a plane."""

    def __init__(self, data: Any = None, y: Any = None, *, model: Perceptron | None = None) -> None:
        self._flat = datasets.gate("XOR") if data is None else as_dataset(data, y, 2)
        X, names = self._flat.X, (*self._flat.feature_names, "x3")
        lifted = replace(self._flat, X=np.column_stack([X, X.prod(axis=1)]), feature_names=names)
        self.lift, self._frame = slider("lift", 1, 0, 1, 1 / 16), planar.data_window(self._flat)
        self._set_up(lifted, model, self.lift)

    @property
    def data(self) -> Dataset:
        """The points with their third feature, lift·x₁x₂."""
        return replace(self._data, X=self._data.X * (1, 1, self.lift.value))

    def draw(self) -> Scene:
        scene, model, data = super().draw(), self.model, self.data
        height = "x₁x₂" if self.lift.value == 1 else f"{self.lift.value:g}·x₁x₂"
        marks = self._from_above(model) + planar.point_marks(
            data.X[:, :2], data.y, model.predict(data.X) != data.y
        )
        panels = [*scene.panels, Panel("The same rule, in the original plane", self._frame, marks)]
        notes = [f"{scene.notes[0]}, where x₃ = {height}", *scene.notes[1:]]
        return Scene("Points lifted into three dimensions and cut by a plane", panels, notes)

    def _from_above(self, model: Perceptron) -> list[Mark]:
        """Where the output is 1. With x₁ fixed, z is linear in x₂, so it changes sign once."""
        w1, w2, w3, b = model.vector * (1, 1, self.lift.value, 1)
        (left, right), (bottom, top) = self._frame.x, self._frame.y
        # z along the bottom and top edges is linear in x₁. Between the places where either is 0,
        # the boundary is one smooth curve or is absent.
        roots = [-(w2 * x2 + b) / (w1 + w3 * x2) for x2 in (bottom, top) if w1 + w3 * x2]
        cuts = sorted({left, right, *(root for root in roots if left < root < right)})
        marks: list[Mark] = []
        if len(roots) == 2 and math.isclose(*roots):  # z is 0 all the way up
            marks.append(Line("curve", [(roots[0], bottom), (roots[0], top)]))
        for start, end in zip(cuts, cuts[1:], strict=False):
            x1 = start + (end - start) * np.linspace(1e-6, 1 - 1e-6, 40)
            z_low, z_high = (w1 * x1 + (w2 + w3 * x1) * x2 + b for x2 in (bottom, top))
            sides = [z[20] > 0 or (z[20] == 0 and model.tie == "positive") for z in (z_low, z_high)]
            curve = np.column_stack([x1, np.full(40, top)])
            if sides[0] != sides[1]:
                curve[:, 1] = bottom + (top - bottom) * z_low / (z_low - z_high)
                marks.append(Line("curve", curve))
            for side, edge in zip(sides, (bottom, top), strict=True):
                outline = np.vstack([curve, [(end, edge), (start, edge)]])
                marks.append(Area(f"region {int(side)}", outline, ("zero", "one")[int(side)], 0.14))
        return marks
