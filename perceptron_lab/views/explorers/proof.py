"""The convergence proof, drawn on a real run whose assumptions can be broken one at a time."""

import math
from dataclasses import replace
from typing import Any

import ipywidgets
import numpy as np

from ... import datasets, geometry
from ..._numerics.inputs import Ints
from ...datasets import Dataset
from ...learning import train
from ...model import Perceptron
from ...separability import Undecided, Verdict, separability
from .. import planar
from ..notation import counted, number
from ..scene import GREY, Area, Dots, Frame, Label, Line, Mark, Panel, Scene
from .base import Explorer, as_dataset
from .controls import WeightSliders, doubling_slider, slider
from .editing import nearest
from .hulls import flat_window, flattened
from .training import NO_POINTS, ending

KEY = [
    ("dashed", "alert", "R√k"),
    ("line", "weight", "‖w‖"),
    ("line", "one", "w·w*"),
    ("dashed", "zero", "kγ"),
]
MOST_VISITS = 400_000  # to points in one run, so that a slider stays quick
MOST_DRAWN = 400  # points of a curve


def _verdict(data: Dataset) -> Verdict | None:
    """None if there are no points, or floats cannot decide."""
    try:
        return separability(data.X, data.y) if len(data.y) else None
    except Undecided:
        return None


class Proof(Explorer):
    """Watch kγ ≤ w·w* ≤ ‖w‖ ≤ R√k on a run with η = 1. Click a point to flip its label.

    The data may have any number of features; sliders set the start of the first two weights.
    """

    uses_pointer = True

    def __init__(
        self,
        data: Any = None,
        y: Any = None,
        *,
        tie: str = "negative",
        max_epochs: int | None = None,
    ) -> None:
        self._original = data = datasets.gate("AND") if data is None else as_dataset(data, y)
        self._tie, self._given = tie, _verdict(data)
        self._max_epochs = max_epochs or max(20, min(1000, MOST_VISITS // (len(data.y) + 1)))
        self.start = WeightSliders(
            data.X[:, :2], Perceptron(np.zeros(data.X.shape[1])[:2]), "start "
        )
        for control in self.start.sliders:  # far enough out to break the bound
            control.min, control.max = 8 * control.min, 8 * control.max
        self.gap = doubling_slider("gap ×", 1, -3, 1)
        self.shift = slider("shift", 0, -2, 2, 0.25)
        self.flip = ipywidgets.IntSlider(0, 0, len(data.y), description="flip point")
        self.zoom = ipywidgets.Checkbox(False, description="zoom in on the run", indent=False)
        self._alter()
        self._train()
        if self.run and self.verdict and self.verdict.bound:  # a speck beside its bound is no use
            self.zoom.value = self.verdict.bound > 50 * self.run.n_updates
        super().__init__([self.gap, self.shift, self.flip], self.start.sliders, [self.zoom])

    @property
    def model(self) -> Perceptron | None:
        """Where the run ended. The whole run is in `run`, and its R and γ in `verdict`."""
        return self.run.model if self.run else None

    @property
    def data(self) -> Dataset:
        """The data as narrowed, shifted and flipped."""
        return replace(self._data)

    def press(self, panel: int, pixel: Any) -> None:
        if panel == 0 and (row := nearest(self._frame, self._flat.X, pixel)) is not None:
            self.flip.value = 0 if self.flip.value == row + 1 else row + 1

    def changed(self, control: Any) -> None:
        if control in (self.gap, self.shift, self.flip):
            self._alter()
        if control is not self.zoom:
            self._train()

    def _alter(self) -> None:
        X, y = self._original
        separator = self._given.separator if self._given else None
        if separator and separator.weights.any():  # move each class toward the best boundary
            closer = (1 - self.gap.value) * geometry.margin(separator, X, y)
            X = X - np.outer(closer * (2 * y - 1), geometry.unit_normal(separator))
        low, high = planar.extent(self._original.X, padding=0)
        unflipped = replace(self._original, X=X + self.shift.value * (high - low))
        self._data = replace(unflipped, y=y ^ (np.arange(len(y)) == self.flip.value - 1))
        self.verdict = _verdict(self._data)
        # With no separator left, keep measuring against the one from before the flip.
        self._yardstick = self.verdict or (_verdict(unflipped) if self.flip.value else None)
        self._flat, self._best, _ = flattened(self._data, self._yardstick)
        self._frame = flat_window(self._flat, self._data)

    def _train(self) -> None:
        self.run = None
        if len(self._data.y):
            given = self.start.model
            start = Perceptron(
                np.pad(given.weights, (0, self._data.X.shape[1] - len(given.weights))), given.bias
            )
            options: Any = {"start": start, "tie": self._tie, "max_epochs": self._max_epochs}
            self.run = train(self._data.X, self._data.y, **options)

    def draw(self) -> Scene:
        flat, frame = self._flat, self._frame
        marks = planar.point_marks(flat.X, flat.y, np.arange(len(flat.y)) == self.flip.value - 1)
        if self._best:
            marks.insert(0, planar.boundary_line(self._best, frame, "best", colour="one"))
        key = [
            *planar.class_key(flat, False),
            ("line", "one", "boundary of w*"),
            ("ring", "alert", "flipped"),
        ]
        chart, notes = self._chart() if self.run else ([], [NO_POINTS])
        alt = "The data, and the weights of a run squeezed between kγ and R√k until the two meet"
        return Scene(alt, [Panel("The data", frame, marks, key), *chart], notes)

    def _chart(self) -> tuple[list[Panel], list[str]]:
        run, ruler = self.run, self._yardstick
        assert run is not None
        path, R = run.path(), geometry.radius(self._data.X)
        gamma, bound = (ruler.margin or 0, ruler.bound or 0) if ruler else (0, 0)
        if run.cycle:  # go round until past the place where the run would have had to stop
            laps = min(math.ceil(bound), 20_000) // len(run.cycle) + 1
            path = np.vstack([path, np.tile(path[run.cycle.start + 1 :], (laps, 1))])
        k, length = np.arange(len(path)), np.sqrt(np.einsum("ij,ij->i", path, path))
        along = path @ ruler.separator.vector if ruler and ruler.separator else 0 * length
        reach = 0 if self.zoom.value or math.isinf(bound) else bound
        last = 1.08 * max(reach, len(path) - 1, 1)
        top = 1.12 * max(R * math.sqrt(last), length.max())
        frame = Frame((0, last), (min(0, along.min()), top), "updates k", "length")
        frame = replace(frame, counts=(True, False))

        grid = last * np.linspace(0, 1, 60) ** 2
        rows = np.linspace(0, len(path) - 1, min(len(path), MOST_DRAWN)).astype(int)
        marks: list[Mark] = [
            Line("upper", np.column_stack([grid, R * np.sqrt(grid)]), "alert", dashed=True),
            Line("length", np.column_stack([k, length])[rows], "weight"),
            Dots("end", [(k[-1], length[-1])], "weight", radius=3.5),
        ]
        if ruler:
            marks += _lower_envelope(R, gamma, bound, last)
            marks.append(Line("progress", np.column_stack([k, along])[rows], "one"))
        slack = 1e-9 * top
        broken: dict[str, Ints] = {
            "kγ ≤ w·w*": np.flatnonzero(along < k * gamma - slack),
            "‖w‖ ≤ R√k": np.flatnonzero(length > R * np.sqrt(k) + slack),
        }
        return [Panel("The squeeze", frame, marks, KEY)], self._findings(R, broken)

    def _findings(self, R: float, broken: dict[str, Ints]) -> list[str]:
        run, verdict = self.run, self.verdict
        assert run is not None
        separable = "✗ Not separable, so there is no w* and no bound."
        if verdict is None:
            separable = "? The classes come within rounding error, so floats cannot find a w*."
        elif verdict:
            gamma, bound = number(verdict.margin, 3), number(verdict.bound)
            separable = f"✓ Separable: γ = {gamma} and R = {number(R, 3)}, so R²/γ² = {bound}."
        elif self._yardstick:
            separable += " The lines use w* and γ from before the flip."
        start = "✓ The start is zero."
        if offset := math.hypot(*run.start.vector):
            start = f"✗ The start is not zero: its length is {number(offset, 3)}."
            if verdict and verdict.margin and verdict.bound:
                wider = number(verdict.bound + 2 * offset / verdict.margin)
                start += f" The bound widens to R²/γ² + 2‖w₀‖/γ = {wider}."
        chain = " ".join(
            f"✗ {name} fails at k = {ks[0]}." for name, ks in broken.items() if len(ks)
        )
        if not chain and verdict:
            chain = f"✓ kγ ≤ w·w* ≤ ‖w‖ ≤ R√k through all {counted(run.n_updates, 'update')}."
        return [separable, start, chain or "✓ ‖w‖ ≤ R√k still holds.", ending(run)]


def _lower_envelope(R: float, gamma: float, bound: float, last: float) -> list[Mark]:
    grid = min(bound, last) * np.linspace(0, 1, 40) ** 2
    room = np.vstack([np.column_stack([grid, R * np.sqrt(grid)]), [(grid[-1], grid[-1] * gamma)]])
    marks: list[Mark] = [
        Area("room", room, "muted", GREY),
        Line("lower", [(0, 0), (last, last * gamma)], "zero", dashed=True),
    ]
    if bound <= last:
        meeting = (bound, bound * gamma)
        marks.append(Dots("bound", [meeting], "ink", "diamond", 6))
        text = f"R²/γ² = {number(bound)}"
        marks.append(Label("bound", meeting, text, anchor="end", offset=(-6, -16), bold=True))
    return marks
