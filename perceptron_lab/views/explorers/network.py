"""Three step units in two layers: the input space beside the space of the hidden outputs."""

from dataclasses import replace
from typing import Any

import numpy as np

from ... import datasets
from ...datasets import Dataset
from ...model import Perceptron
from .. import planar
from ..notation import counted, equation
from ..scene import CLASS_COLOURS, CLASS_SHAPES, Area, Dots, Label, Mark, Panel, Scene
from .base import Explorer, as_dataset
from .controls import WeightSliders

CODES = datasets.gate("AND").X  # the four values that (h₁, h₂) can take
HIDDEN_FRAME = planar.window(CODES, "h₁", "h₂", 0.5)


class Network(Explorer):
    """Two hidden units and an output unit, set by hand.

    `hidden` is the first layer's two perceptrons, `model` the output unit, and `predict` runs both.
    """

    def __init__(
        self, data: Any = None, y: Any = None, *, units: list[Perceptron] | None = None
    ) -> None:
        self._data = datasets.gate("XOR") if data is None else as_dataset(data, y, 2)
        self._frame = planar.data_window(self._data)
        if units is None:  # two parallel cuts, a quarter of the way in from opposite corners
            low, high = planar.extent(self._data.X, padding=0)
            w = 1 / (high - low)
            units = [Perceptron(w, float(-w @ (low + t * (high - low)))) for t in (0.25, 0.75)]
            units.append(Perceptron([1, 1], -0.5))
        if len(units) != 3:
            raise ValueError("units must be three perceptrons: two hidden ones, then the output.")
        inputs, prefixes = (self._data.X, self._data.X, CODES), ("h₁: ", "h₂: ", "ŷ: ")
        self.units = [WeightSliders(*parts) for parts in zip(inputs, units, prefixes, strict=True)]
        super().__init__(*(list(unit.sliders) for unit in self.units), [])

    @property
    def hidden(self) -> list[Perceptron]:
        return [unit.model for unit in self.units[:2]]

    @property
    def model(self) -> Perceptron:
        return self.units[2].model

    @property
    def data(self) -> Dataset:
        return replace(self._data)

    def predict(self, X: Any) -> Any:
        return self.model.predict(np.transpose([unit.predict(X) for unit in self.hidden]))

    def draw(self) -> Scene:
        (X, y), hidden, output, frame = self._data, self.hidden, self.model, self._frame
        outputs = output.predict(CODES)
        codes = 2 * hidden[0].predict(X) + hidden[1].predict(X)
        wrong = outputs[codes] != y
        marks: list[Mark] = []
        for code, result in zip(CODES, outputs, strict=True):
            cell = planar.corners(frame)
            for unit, fires in zip(hidden, code, strict=True):
                if unit.weights.any():
                    cell = planar.clip(cell, *((2 * fires - 1) * unit.vector).tolist())
                elif unit.predict([0, 0]) != fires:
                    cell = []
            marks.append(Area(f"region {result}", cell, CLASS_COLOURS[result], 0.14))
        marks.append(planar.boundary_line(hidden[0], frame, "h1"))
        marks.append(planar.boundary_line(hidden[1], frame, "h2", dashed=True))
        key = [*planar.class_key(self._data), ("line", "ink", "h₁"), ("dashed", "ink", "h₂")]
        panels = [
            Panel("Input space", frame, marks + planar.point_marks(X, y, wrong), key),
            Panel("Hidden space", HIDDEN_FRAME, self._hidden_space(codes, outputs)),
        ]
        tally = f"{len(y) - wrong.sum():,} of {counted(len(y), 'point')} right."
        notes = [
            f"Output unit: {equation(output, 'h')}",
            tally if len(y) else "There are no points.",
        ]
        if set(codes[y == 0].tolist()) & set(codes[y == 1].tolist()):
            notes.append("Points of both classes share a corner, so no output unit can part them.")
        for name, unit in zip(("h₁", "h₂"), hidden, strict=True):
            notes += [f"{name}: {remark}" for remark in planar.remarks(unit, frame)]
        alt = (
            "Two hidden units cut the input space; the output unit cuts the space of their outputs"
        )
        return Scene(alt, panels, notes)

    def _hidden_space(self, codes: Any, outputs: Any) -> list[Mark]:
        marks = planar.regions(self.model, HIDDEN_FRAME)
        marks.append(planar.boundary_line(self.model, HIDDEN_FRAME, colour="weight"))
        for code, corner in enumerate(CODES):
            counts = np.bincount(self._data.y[codes == code], minlength=2).tolist()
            for label in np.flatnonzero(counts).tolist():
                at = corner + (0.1 * (2 * label - 1) * all(counts), 0)
                shape = CLASS_SHAPES[label]
                marks.append(Dots(f"hidden {label}", [at], CLASS_COLOURS[label], shape, 7))
                text, side = counted(counts[label], "point"), 1 - 2 * label * all(counts)
                marks.append(Label("count", at, text, offset=(0, 22 * side)))
                if outputs[code] != label:
                    marks.append(Dots("hidden mistakes", [at], "alert", "ring", 11.5))
        return marks
