"""A training run, one update at a time, in the space of inputs and in the space of weights."""

from dataclasses import replace
from typing import Any

import numpy as np

from ... import datasets
from ..._numerics.inputs import Floats
from ...datasets import Dataset
from ...learning import train
from ...model import Perceptron
from ...runs import Run
from .. import planar
from ..notation import counted, factor, number, vector
from ..scene import CLASS_COLOURS, Area, Arrow, Dots, Frame, Line, Mark, Panel, Scene
from .base import Explorer, as_dataset
from .controls import Player, WeightSliders, doubling_slider

LAPS = 2  # extra times round a cycle
TRAIL = 300  # updates of the path that are drawn
MOST_CONSTRAINTS = 24
NO_POINTS = "There are no points, so there is nothing to learn from."


def ending(run: Run) -> str:
    updates, epochs = counted(run.n_updates, "update"), counted(run.n_epochs, "epoch")
    if run.cycle:
        return (
            f"The run cycles: after update {run.n_updates} it is back where it was after update "
            f"{run.cycle.start}, so the same {counted(len(run.cycle), 'update')} repeat for ever."
        )
    if run.outcome == "converged":
        return f"The run converges after {updates}, in {epochs}."
    return f"The run was stopped after {epochs} and {updates}, still making mistakes."


class Training(Explorer):
    """Play a run, shown first at `update`. Sliders set its start and η; options go to `train`."""

    def __init__(
        self,
        data: Any = None,
        y: Any = None,
        *,
        start: Perceptron | None = None,
        learning_rate: float = 1.0,
        update: int = 1,
        **options: Any,
    ) -> None:
        self._data = datasets.gate("AND") if data is None else as_dataset(data, y, 2)
        self._options = {"max_epochs": 200, "seed": 0, "tie": "negative", **options}
        self._frame, self._has_bias = planar.data_window(self._data), options.get("fit_bias", True)
        X, y = self._data
        self._binding = np.arange(len(y))
        if len(y) > MOST_CONSTRAINTS:  # a point inside its class's hull adds no constraint
            rows = [np.flatnonzero(y == label) for label in (0, 1)]
            self._binding = np.concatenate([r[planar.hull_rows(X[r])] for r in rows])
        first = self._train(start, learning_rate)
        self.start = WeightSliders(X, first.start if first else Perceptron([0, 0]), "start ")
        self.rate = doubling_slider("η", learning_rate, -6, 2)
        self.player = Player(self._last, min(update, self._last))
        sliders = self.start.sliders if self._has_bias else self.start.sliders[:-1]
        super().__init__([*sliders, self.rate], self.player.row)
        self.links.append(self.player.link)

    def _train(self, start: Any, rate: float) -> Run | None:
        self.run: Run | None = None
        self._path, self._last = np.zeros((1, 3)), 0
        if len(self._data.y):
            self.run = run = train(self._data.X, self._data.y, rate, start, **self._options)
            self._path, self._last = run.path(), run.n_updates + LAPS * len(run.cycle or ())
        seen = np.vstack([self._path[:, :2], [0, 0]])
        low, high = seen.min(axis=0), seen.max(axis=0)
        reach = (high - low).max() / 2 or 1
        self._weight_frame = planar.window((low + high) / 2 + [[-reach], [reach]], "w₁", "w₂", 0.22)
        return self.run

    def changed(self, control: Any) -> None:
        if control is not self.player.slider:
            self._train(self.start.model, self.rate.value)
            self.player.resize(self._last)

    def restore(self) -> None:
        self.player.play.playing = False

    def _position(self) -> int:
        """The number of updates made, with later laps of a cycle mapped to the first."""
        k, cycle = self.player.slider.value, self.run and self.run.cycle
        return cycle[(k - 1 - cycle.stop) % len(cycle)] + 1 if cycle and k > cycle.stop else k

    def _model_at(self, k: int) -> Perceptron:
        if self.run is None:
            return self.start.model
        return Perceptron(self._path[k, :-1], self._path[k, -1], self.run.model.tie)

    @property
    def model(self) -> Perceptron:
        """The perceptron after the update that is showing. The whole run is in `run`."""
        return self._model_at(self._position())

    @property
    def data(self) -> Dataset:
        return replace(self._data)

    def draw(self) -> Scene:
        k, model, data, frame = self._position(), self.model, self._data, self._frame
        inputs = Panel("Input space", frame, planar.classified(model, data, frame))
        inputs.key = [*planar.class_key(data), ("dashed", "muted", "line before")]
        inputs.key.append(("ring", "ink", "this update's point"))
        weights = self._weight_space(k, model)
        notes = [f"Start: w = {vector(model.weights)}, b = {number(model.bias)}."]
        if self.run and k:
            row, before = self.run.indices[k - 1], self._model_at(k - 1)
            x, label = data.X[row], int(data.y[row])
            radius = 1.5 * planar.dot_radius(len(data.y)) + 5
            old = planar.boundary_line(before, frame, "before", colour="muted", dashed=True)
            inputs.marks.insert(2, old)
            inputs.marks.append(Dots("offender", [x], "ink", "ring", radius))
            weights.marks += [
                Arrow("w before", (0, 0), before.weights, "muted", 2),
                Arrow("w after", (0, 0), model.weights, label="w"),
                Arrow("change", before.weights, model.weights, CLASS_COLOURS[label]),
            ]
            weights.key[1] = ("line", CLASS_COLOURS[label], "+ ηx" if label else "− ηx")
            notes = self._arithmetic(before, model, x, label)
        else:
            weights.marks.append(Arrow("w after", (0, 0), model.weights, label="w"))
        notes.append(" ".join([planar.score(model, data), *planar.remarks(model, frame)]))
        notes.append(ending(self.run) if self.run else NO_POINTS)
        alt = "A training run: the boundary among the points, and the path of the weights"
        return Scene(alt, [inputs, weights], notes)

    def _arithmetic(self, before: Perceptron, after: Perceptron, x: Floats, y: int) -> list[str]:
        sign, rate, z = "+" if y else "−", number(self.rate.value), before.net_input(x)
        y_hat, change = before.predict(x), after.vector - before.vector
        verdict = f"so ŷ = {y_hat}" if y_hat != y else "which counts as a mistake"
        steps = [f"{sign} {rate}·{vector(x)}", f"{sign} {rate}"]
        usual = self.rate.value * (2 * y - 1) * np.append(x, self._has_bias)
        if not np.allclose(change, usual, atol=1e-9 * np.abs(after.vector).max()):  # an edited rule
            steps = [f"+ {vector(change[:-1])}", f"+ {factor(change[-1])}"]
        sums = f"w ← {vector(before.weights)} {steps[0]} = {vector(after.weights)}"
        if self._has_bias:
            sums += f";  b ← {factor(before.bias)} {steps[1]} = {number(after.bias)}"
        update = f"Update {self.player.slider.value:,}"
        return [f"{update}: x = {vector(x)} has y = {y}, but z = {number(z)}, {verdict}.", sums]

    def _weight_space(self, k: int, model: Perceptron) -> Panel:
        """Each example allows a half-plane of (w₁, w₂), given the bias that the run has now."""
        frame: Frame = self._weight_frame
        X, y = self._data.X[self._binding], self._data.y[self._binding]
        allowed, lines = planar.corners(frame), []
        for (x1, x2), label in zip(X.tolist(), y.tolist(), strict=True):
            sign = 2 * label - 1
            allowed = planar.clip(allowed, sign * x1, sign * x2, sign * model.bias)
            if x1 == x2 == 0 and model.predict([0, 0]) != label:
                allowed = []
            if ends := planar.crossing(frame, x1, x2, model.bias):
                lines.append((label, ends))
        marks: list[Mark] = [Area("solutions", allowed, "weight", 0.25)]
        for label, colour in enumerate(CLASS_COLOURS):
            own = [ends for of, ends in lines if of == label]
            marks.append(Line("constraints", own, colour, 1.2, dashed=not label, opacity=0.6))
        trail = self._path[max(0, k - TRAIL) : k + 1, :2]
        marks += [Line("path", trail, "ink", 1, opacity=0.5), Dots("stops", trail, radius=2)]
        title = f"Weight space, at b = {number(model.bias)}" if self._has_bias else "Weight space"
        key = [
            ("line", "muted", "w before"),
            ("line", "one", "± ηx"),
            ("line", "weight", "w after"),
        ]
        key += [("dashed", "zero", "class 0 constraint"), ("line", "one", "class 1 constraint")]
        key.append(("area", "weight", "all points right"))
        return Panel(title, frame, marks, key)
