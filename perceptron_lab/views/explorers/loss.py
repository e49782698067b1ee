"""A boundary beside the landscape of its loss, in which each place is a choice of weights."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ipywidgets
import numpy as np

from ... import geometry
from ..._numerics.inputs import Floats
from ...datasets import Dataset
from ...model import Perceptron
from .. import planar
from ..notation import equation, number, vector
from ..scene import Area, Arrow, Dots, Frame, Line, Mark, Panel, Scene
from .base import Explorer, as_dataset
from .controls import WeightSliders, button

# What one point costs, and the slope of that, as functions of its s·z.
LOSSES: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "mistakes": (lambda m: 1.0 * (m <= 0), lambda m: 0.0 * m),
    "perceptron": (lambda m: np.maximum(-m, 0), lambda m: -1.0 * (m <= 0)),
    "hinge": (lambda m: np.maximum(1 - m, 0), lambda m: -1.0 * (m <= 1)),
    "logistic": (lambda m: np.logaddexp(0, -m), lambda m: -np.exp(-np.logaddexp(0, m))),
}
EXAMPLE = [[2, 1], [1, 2], [-0.5, 1.5], [-1, -1], [1, -2], [-2, 0.5]], [1, 1, 1, 0, 0, 0]
MOST_POINTS = 500
RATE = 0.25
HEIGHTS = np.array([0.001, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7])  # of contours, as shares of the range
GRID = 49


class Loss(Explorer):
    """Move the weights over a loss surface. Greener is lower, and the arrow points downhill."""

    uses_pointer = True

    def __init__(self, data: Any = None, y: Any = None, *, model: Perceptron | None = None) -> None:
        if data is None:
            data, model = EXAMPLE, model or Perceptron([-2.5, 0.75], 0.5)
        self._data = as_dataset(data, y, 2)
        if len(self._data.y) > MOST_POINTS:
            raise ValueError(f"This picture takes at most {MOST_POINTS} points.")
        self._signed = (
            geometry.signed_points(*self._data) if len(self._data.y) else np.empty((0, 3))
        )
        self.weights = WeightSliders(self._data.X, model)
        self.kind = ipywidgets.Dropdown(options=list(LOSSES), description="loss")
        self._frame = planar.data_window(self._data)
        x, y = (
            (s.min * unit, s.max * unit)
            for s, unit in zip(self.weights.sliders[:2], self.weights.units, strict=False)
        )
        self._weight_frame = Frame(x, y, "w₁", "w₂")
        self._surface: tuple[Any, list[Mark]] = None, []
        super().__init__(self.weights.sliders, [self.kind, button("Step downhill", self.descend)])

    @property
    def model(self) -> Perceptron:
        return self.weights.model

    @property
    def data(self) -> Dataset:
        return replace(self._data)

    def loss(self, vectors: Any) -> Any:
        """The total over the points, for one (w₁, w₂, b) or an array of them."""
        return LOSSES[self.kind.value][0](vectors @ self._signed.T).sum(axis=-1)

    @property
    def gradient(self) -> Floats:
        return LOSSES[self.kind.value][1](self._signed @ self.model.vector) @ self._signed + 0.0

    def descend(self) -> None:
        with self.changing():
            for position, value in enumerate(self.model.vector - RATE * self.gradient):
                self.weights.move(position, value)

    def press(self, panel: int, pixel: Any) -> None:
        if panel == 1:
            for position, value in enumerate(self._weight_frame.from_pixels(pixel)):
                self.weights.move(position, value)

    drag = press

    def _terraces(self, b: float) -> list[Mark]:
        """Each point is right on one side of a line, and those sides add up."""
        box, shade = planar.corners(self._weight_frame), 0.75 / max(len(self._signed), 4)
        return [
            Area("low", planar.clip(box, p, q, s * b), "weight", shade)
            for p, q, s in self._signed.tolist()
        ]

    def _contours(self, b: float) -> list[Mark]:
        """These losses are convex, so all that lies below a height is the hull of its rim."""
        frame, marks = self._weight_frame, list[Mark]()
        w = np.stack(np.meshgrid(np.linspace(*frame.x, GRID), np.linspace(*frame.y, GRID)), -1)
        heights = self.loss(np.insert(w, 2, b, axis=-1))
        for level in heights.min() + HEIGHTS * np.ptp(heights):
            rim = [w[heights <= level]]
            for places, over in ((w, heights - level), (w.swapaxes(0, 1), heights.T - level)):
                crosses = over[:-1] * over[1:] < 0
                share = (over[:-1][crosses] / np.diff(-over, axis=0)[crosses])[:, None]
                rim.append(places[:-1][crosses] + share * np.diff(places, axis=0)[crosses])
            outline = (points := np.vstack(rim))[planar.hull_rows(points)]
            marks.append(Area("low", outline, "weight", 0.1))
            marks.append(Line("contour", [*outline, outline[0]], "weight", 0.8, opacity=0.6))
        return marks

    def draw(self) -> Scene:
        model, data, frame, kind = self.model, self._data, self._weight_frame, self.kind.value
        if self._surface[0] != (key := (kind, model.bias)):
            self._surface = (
                key,
                (self._terraces if kind == "mistakes" else self._contours)(model.bias),
            )
        marks, slope = (
            [*self._surface[1], Dots("weights", [model.weights], radius=5)],
            self.gradient,
        )
        total = f"The loss is {number(self.loss(model.vector), 3)}."
        notes = [equation(model), planar.score(model, data, geometric=False)]
        if slope.any():
            marks.append(
                Arrow("downhill", model.weights, model.weights - RATE * slope[:2], "alert")
            )
            notes.append(f"{total} Its slopes along (w₁, w₂, b) are {vector(slope.round(2))}.")
        else:
            notes.append(f"{total} It is flat here, so no way is downhill.")
        key_of_surface = [
            ("area", "weight", "lower loss"),
            ("circle", "ink", "w"),
            ("line", "alert", "a step downhill"),
        ]
        panels = [
            Panel(
                "Input space",
                self._frame,
                planar.classified(model, data, self._frame),
                planar.class_key(data),
            ),
            Panel(f"The loss, at b = {number(model.bias)}", frame, marks, key_of_surface),
        ]
        return Scene("A boundary, and the surface of its loss over the weights", panels, notes)
