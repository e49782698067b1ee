"""A boundary in the plane, to be moved by its sliders or by its arrow."""

from typing import Any

import numpy as np

from ... import datasets, geometry
from ..._numerics.inputs import Floats
from ...model import Perceptron
from .. import planar
from ..notation import equation, number, vector
from ..scene import Arrow, Dots, Line, Mark, Panel, Scene
from .base import as_dataset
from .controls import WeightSliders
from .editing import Grip, PointEditor, nearest

TIP, FOOT = 0, 1


class Boundary(PointEditor):
    """Separate two classes by hand. Drag the arrow's tip to turn the line, its foot to shift it."""

    def __init__(self, data: Any = None, y: Any = None, *, model: Perceptron | None = None) -> None:
        data = datasets.gate("AND") if data is None else as_dataset(data, y, 2)
        self.weights = WeightSliders(data.X, model)
        self._foot: Any = None  # where the learner last left the arrow
        self._handle: tuple[int, Grip] | None = None  # the end of the arrow that is held
        super().__init__(data, self.weights.sliders)

    @property
    def model(self) -> Perceptron:
        return self.weights.model

    def restore(self) -> None:
        super().restore()
        self._foot = self._handle = None

    def _arrow_scale(self) -> Floats:
        """Data units of arrow for each unit of weight, such that it is square to the line."""
        spans = self.frame.high - self.frame.low
        reach = max([s.max for s in self.weights.sliders[:2]] * self.weights.units[:2] * spans)
        return 0.45 * spans**2 / reach

    def _arrow(self) -> tuple[Floats, Floats]:
        """The arrow's tip and foot. The foot keeps to the visible part of the boundary."""
        model, centre = self.model, (self.frame.low + self.frame.high) / 2
        shaft, foot = model.weights * self._arrow_scale(), centre
        if ends := planar.crossing(self.frame, *model.vector.tolist()):
            foot = np.mean(ends, axis=0)
            if self._foot is not None:
                slid = self._foot - shaft * model.net_input(self._foot) / (shaft @ model.weights)
                foot = slid if self.frame.holds(slid) else foot
        # Even a tiny w shows its direction, and can be taken hold of.
        shaft = shaft * max(1, planar.SHORTEST_ARROW / (self.frame.length(shaft) or 1))
        foot, tip = planar.arrow_within(self.frame, foot, shaft)
        return tip, foot

    def press(self, panel: int, pixel: Any) -> None:
        """The arrow is drawn over the points, so it is the first to be taken hold of."""
        ends, self._handle = self._arrow(), None
        end = nearest(self.frame, ends, pixel)
        if end is None or self.tool.value != "Move":
            return super().press(panel, pixel)
        self._handle, self._foot = (end, Grip(self.frame.to_pixels(ends[end]), pixel)), ends[FOOT]

    def drag(self, panel: int, pixel: Any) -> None:
        if self._handle is None:
            return super().drag(panel, pixel)
        end, grip = self._handle
        if (to := grip.pull(pixel)) is None:
            return
        point = self.frame.from_pixels(to)
        if end == TIP:
            for j, weight in enumerate((point - self._foot) / self._arrow_scale()):
                self.weights.move(j, weight)
        else:
            self._foot = point
        self.weights.move(-1, -self.model.weights @ self._foot)

    def draw(self) -> Scene:
        model, data, frame = self.model, self._data, self.frame
        marks, key = planar.classified(model, data, frame), planar.class_key(data)
        notes = [equation(model), planar.score(model, data), *planar.remarks(model, frame)]
        if model.weights.any() and len(data.y) and (gap := geometry.margin(model, *data)) > 0:
            marks.insert(2, planar.margin_band(model, gap, frame))
        if model.weights.any() and self.selected is not None:
            x = data.X[self.selected]
            marks.insert(
                2, Line("distance", [x, geometry.project(model, x)], width=1.5, dashed=True)
            )
            distance = number(geometry.signed_distance(model, x), 3)
            notes.append(f"At {vector(x)}: z = {number(model.net_input(x))}, distance {distance}.")
        if not planar.is_equal(frame):
            notes.append("The axes differ in scale: the arrow shows the side of class 1, not w.")
        tip, foot = self._arrow()
        handles: list[Mark] = [
            Dots("tip", [tip], "weight", radius=10, opacity=0.25),
            Dots("foot", [foot], "weight", "diamond", 6),
            Arrow("normal", foot, tip, label="w" if planar.is_equal(frame) else ""),
        ]
        marks += handles + self.selection_marks()
        panel = Panel("Where z = 0", frame, marks, [*key, ("area", "weight", "margin")])
        alt = "Two classes of points and a boundary, with the arrow w pointing to class 1"
        return Scene(alt, [panel], notes + self.selection_notes())
