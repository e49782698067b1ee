"""The evidence on separability: a separator, or two hulls and a point that they share."""

import functools
from dataclasses import replace
from typing import Any

import ipywidgets
import numpy as np

from ... import datasets, geometry
from ..._numerics.inputs import Floats
from ...datasets import Dataset
from ...model import Perceptron
from ...separability import Undecided, Verdict, separability
from .. import planar
from ..notation import equation, vector
from ..scene import GREY, Area, Dots, Frame, Label, Line, Mark, Panel, Scene
from .base import Explorer, as_dataset
from .editing import PointEditor

GRID = Frame((0, 4), (0, 4), size=(340, 340), axes=False)
SHORT_NAMES = str.maketrans({"1": "₁", "2": "₂"})


def flattened(
    data: Dataset, verdict: Verdict | None
) -> tuple[Dataset, Perceptron | None, Floats | None]:
    """The data, separator and witness in two dimensions, seen so that a separator is edge-on."""
    separator, witness = (
        (verdict.separator, verdict.witness) if verdict is not None else (None, None)
    )
    X, n_features = data.X, data.X.shape[1]
    if n_features == 2:
        return data, separator, witness
    view, names = np.eye(n_features, 2), [data.feature_names[0], "unused"]
    if n_features > 2 and len(X):
        centred, names = X - X.mean(axis=0), ["widest direction", "next widest"]
        if separator and separator.weights.any():
            normal = geometry.unit_normal(separator)
            centred -= np.outer(centred @ normal, normal)
            widest = np.linalg.eigh(centred.T @ centred)[1][:, -1]
            view, names = (
                np.column_stack([normal, widest]),
                ["along w", "widest direction across w"],
            )
            view[:, 1] -= normal * (widest @ normal)
        else:
            view = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    return (
        replace(data, X=X @ view, feature_names=tuple(names)),
        separator and Perceptron(separator.weights @ view, separator.bias),
        None if witness is None else witness @ view,
    )


def flat_window(flat: Dataset, data: Dataset) -> Frame:
    frame, (across, up) = planar.data_window(flat), flat.feature_names
    return frame if flat is data else replace(frame, x_label=across, y_label=up)


def evidence(data: Dataset, frame: Frame | None = None) -> tuple[Verdict | None, Panel, list[str]]:
    """Decide separability, and draw and describe the certificate."""
    verdict, notes = None, ["There are no points, so there is nothing to separate."]
    try:
        verdict = separability(data.X, data.y) if len(data.y) else None
    except Undecided as doubt:
        notes = [str(doubt)]
    flat, separator, witness = flattened(data, verdict)
    frame = frame or flat_window(flat, data)
    marks, key = planar.hull_marks(*flat), planar.class_key(flat, mistakes=False)
    title = "No verdict"
    if verdict and verdict.separator and separator:
        title, notes = (
            "Separable",
            [f"The hulls do not meet. {_equation(verdict, data)} separates."],
        )
        marks.append(planar.boundary_line(separator, frame))
        if data.y.min() == data.y.max():
            notes = [f"Every point is of class {data.y[0]}, so a constant output gets them right."]
    marks += planar.point_marks(*flat)
    if verdict is not None and verdict.witness is not None:
        title, key = "Not separable", [*key, ("diamond", "alert", "witness")]
        marks.append(Dots("witness", [witness], "alert", "diamond", 9))
        notes = [
            f"Both hulls hold {vector(verdict.witness)}, which cannot be on both sides at once."
        ]
    if data.X.shape[1] > 2:
        notes.append(f"This is a flat shadow of all {data.X.shape[1]} features.")
    return verdict, Panel(title, frame, marks, key), notes


def _equation(verdict: Verdict, data: Dataset) -> str:
    """The separator, scaled so that the nearest points have z = ±1, in enough digits to work."""
    assert verdict.separator and verdict.margin
    v = verdict.separator.vector / verdict.margin
    if verdict.radius < 1e3:
        v = np.where(np.abs(v) < 1e-11, 0, v)
    signed = geometry.signed_points(*data)
    for digits in range(4, 18):
        if np.all(signed @ [float(f"{value:.{digits}g}") for value in v] > 0.9):
            break
    return equation(Perceptron(v[:-1], v[-1]), digits=digits)


class _ShowsVerdict(Explorer):
    verdict: Verdict | None

    @property
    def model(self) -> Perceptron | None:
        """The best separator, or None if there is none. The full answer is in `verdict`."""
        return self.verdict.separator if self.verdict else None

    def _scene(self, data: Dataset, frame: Frame | None = None) -> Scene:
        self.verdict, panel, notes = evidence(data, frame)
        alt = "The convex hull of each class, with a separating line or a point in both hulls"
        return Scene(alt, [panel], notes)


class Hulls(_ShowsVerdict, PointEditor):
    """Move points about and watch the verdict change as the two hulls meet and part."""

    def draw(self) -> Scene:
        scene = self._scene(self._data, self.frame)
        scene.panels[0].marks += self.selection_marks()
        scene.notes += self.selection_notes()
        return scene


class HullShadows(_ShowsVerdict):
    """The verdict on data that does not have two features, drawn flat."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self.count = ipywidgets.IntSlider(len(data.y), 0, len(data.y), description="rows used")
        super().__init__([self.count])

    @property
    def data(self) -> Dataset:
        rows = slice(self.count.value)
        return replace(self._data, X=self._data.X[rows], y=self._data.y[rows])

    def draw(self) -> Scene:
        return self._scene(self.data)


def hulls(data: Any = None, y: Any = None) -> Explorer:
    """The separator, or both hulls and the witness, for data with any number of features."""
    data = datasets.gate("XOR") if data is None else as_dataset(data, y)
    return Hulls(data) if data.X.shape[1] == 2 else HullShadows(data)


class Gates(_ShowsVerdict):
    """All 16 gates of two inputs. Click one, or choose it, to see its evidence."""

    uses_pointer = True

    def __init__(self, gate: str = "AND") -> None:
        name = datasets.gate(gate).name
        if name not in datasets.GATES:
            raise ValueError(f"{name} has one input. Choose one of {', '.join(datasets.GATES)}.")
        self.gate = ipywidgets.Dropdown(
            options=list(datasets.GATES), value=name, description="gate"
        )
        super().__init__([self.gate])

    @property
    def data(self) -> Dataset:
        return datasets.gate(self.gate.value)

    def press(self, panel: int, pixel: Any) -> None:
        if panel == 0:
            x, y = np.clip(GRID.from_pixels(pixel), 0, 3.99).astype(int).tolist()
            self.gate.index = 4 * (3 - y) + x

    def draw(self) -> Scene:
        scene, (grid, n_separable) = self._scene(self.data), _gate_grid()
        box = _corner(self.gate.index) + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        marks: list[Mark] = [Area("chosen", box, "muted", GREY), *grid]
        scene.panels[0].title = f"{self.gate.value}: {scene.panels[0].title.lower()}"
        panels = [Panel(f"{n_separable} of the 16 gates are separable", GRID, marks), *scene.panels]
        return Scene(
            "The 16 gates, each with its separating line if it has one", panels, scene.notes
        )


def _corner(index: int) -> Floats:
    return np.array([index % 4, 3 - index // 4], dtype=float)


@functools.cache
def _gate_grid() -> tuple[list[Mark], int]:
    square = Frame((-0.3, 1.3), (-0.3, 1.3))
    points, labels, lines, names, n_separable = [], [], [], [], 0
    for index, name in enumerate(datasets.GATES):
        data, origin = datasets.gate(name), _corner(index) + (0.3, 0.16)
        verdict = separability(*data)
        n_separable += verdict.separable
        points.append(origin + 0.4 * data.X)
        labels.append(data.y)
        if verdict.separator and (ends := planar.crossing(square, *verdict.separator.vector)):
            lines.append(origin + 0.4 * np.array(ends))
        text = name.translate(SHORT_NAMES)
        if "X₁" in text or "X₂" in text:
            text = text.lower()
        colour, size = ("ink", 10.5) if verdict else ("alert", 13)
        names.append(Label("gate", origin + (0.2, 0.67), text, colour, size=size, bold=not verdict))
    dots = planar.point_marks(np.vstack(points), np.concatenate(labels), radius=5)
    return [Line("separators", lines, width=1.5), *dots, *names], n_separable
