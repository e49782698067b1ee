"""A neuron whose numbers follow the sliders, beside its truth table."""

from typing import Any

import ipywidgets
import numpy as np

from ... import datasets
from ...datasets import Dataset
from ...model import Perceptron
from ..notation import factor, indexed, number, vector
from ..planar import score
from ..scene import CLASS_COLOURS, GREY, Area, Arrow, Dots, Frame, Label, Line, Mark, Panel, Scene
from .base import Explorer, as_dataset
from .controls import WeightSliders

DIAGRAM = Frame((0, 390), (0, 240), size=(390, 240), axes=False)
TABLE = Frame((0, 290), (0, 240), size=(290, 240), axes=False)
PAGE = 8  # rows of the table shown at once
MOST_INPUTS = 4


class Neuron(Explorer):
    """Set the weights and bias by hand until every row of a truth table matches.

    `data` is the name of a gate, or your own examples with up to four features.
    """

    uses_pointer = True

    def __init__(
        self, data: Any = "AND", y: Any = None, *, model: Perceptron | None = None
    ) -> None:
        if isinstance(data, str):
            first = datasets.gate(data)
            names = ["NOT"] if first.name == "NOT" else ["AND", "OR", "NAND", "NOR", "XOR"]
            self._tables = {name: datasets.gate(name) for name in [*names, first.name]}
        else:
            first = as_dataset(data, y)
            self._tables = {first.name: first}
        if first.X.shape[1] > MOST_INPUTS:
            raise ValueError(f"The diagram has room for {MOST_INPUTS} features. Choose fewer.")
        self.weights = WeightSliders(first.X, model)
        self.gate = ipywidgets.Dropdown(options=self._tables.keys(), value=first.name)
        self.gate.description = "target"
        last = max(1, len(first.y))
        self.row = ipywidgets.IntSlider(min(last, 4), 1, last, description="input row")
        super().__init__(self.weights.sliders, [self.gate, self.row])

    @property
    def model(self) -> Perceptron:
        return self.weights.model

    @property
    def data(self) -> Dataset:
        return as_dataset(self._tables[self.gate.value], None)

    def press(self, panel: int, pixel: Any) -> None:
        rows, heights = _page(len(self.data.y), self.row.value - 1)
        if panel == 1 and len(rows):
            self.row.value = 1 + rows[np.abs(heights - TABLE.from_pixels(pixel)[1]).argmin()]

    def draw(self) -> Scene:
        model, data, row = self.model, self.data, self.row.value - 1
        x = data.X[row] if len(data.y) else np.zeros(len(model.weights))
        z = model.net_input(x)
        terms = " + ".join(
            f"{factor(w)}·{factor(v)}" for w, v in zip(model.weights, x, strict=True)
        )
        side = "above 0" if z > 0 else "below 0" if z < 0 else "exactly 0"
        notes = [
            f"For x = {vector(x)}: z = {terms} + {factor(model.bias)} = {number(z)}, "
            f"which is {side}, so ŷ = {model.predict(x)}.",
            score(model, data, geometric=False),
        ]
        if not model.weights.any():
            notes.append("Every weight is 0, so the inputs make no difference: z = b in each row.")
        panels = [
            Panel("The neuron", DIAGRAM, _diagram(model, x)),
            Panel(f"Does it compute {data.name}?", TABLE, _table(model, data, row)),
        ]
        return Scene(
            "A neuron's inputs, weights, sum and output, and its truth table", panels, notes
        )


def _diagram(model: Perceptron, x: Any) -> list[Mark]:
    hub, output = np.array([205.0, 120.0]), model.predict(x)
    sources = [(indexed("x", j), v, indexed("w", j)) for j, v in enumerate(x)] + [("", 1.0, "b")]
    strongest = max(4, np.abs(model.vector).max())
    heights = np.linspace(210, 30, len(sources))
    marks: list[Mark] = []
    for (name, value, symbol), weight, height in zip(sources, model.vector, heights, strict=True):
        node = np.array([44.0, height])
        elbow = np.array([140.0, height])
        end = hub + 30 * (elbow - hub) / np.hypot(*(elbow - hub))
        colour = "muted" if weight == 0 else CLASS_COLOURS[int(weight > 0)]
        width, opacity = 1.2 + 7 * abs(weight) / strongest, 1.0 if value else 0.4
        marks += [
            Line("edge", [node + (18, 0), elbow, end], colour, width, weight < 0, opacity),
            Label("weight", node + (23, 15), f"{symbol} = {number(weight, 3)}", "ink", "start", 13),
            Label("name", node - (32, 0), name, size=14),
            *_node("input", node, 18, number(value, 3), "muted", 0.3 if value else 0.05),
        ]
    stair = [(272, 106), (288, 106), (288, 134), (304, 134)]
    return [
        *marks,
        *_node("sum", hub, 30, number(model.net_input(x), 3), "weight", 0.2),
        Label("name", hub + (4, 45), "sum z", size=13),
        Arrow("flow", (236, 120), (264, 120), "muted", 2),
        Area("step box", [(265, 97), (311, 97), (311, 143), (265, 143)], "muted"),
        Line("step", stair, width=1.8),
        Dots("on step", [(297, 134) if output else (279, 106)], CLASS_COLOURS[output], radius=5),
        Label("name", (288, 165), "step", size=13),
        Arrow("flow", (312, 120), (338, 120), "muted", 2),
        *_node("output", np.array([361, 120]), 22, str(output), CLASS_COLOURS[output], 0.45),
        Label("name", (361, 165), "output ŷ", size=13),
    ]


def _node(role: str, at: Any, radius: float, text: str, colour: str, fill: float) -> list[Mark]:
    return [
        Dots("node", [at], colour, radius=radius, opacity=fill),
        Dots("node", [at], colour, "ring", radius),
        Label(role, at, text, size=min(16, 2.6 * radius / len(text)), bold=True),
    ]


def _page(n_rows: int, row: int) -> tuple[range, Any]:
    """The rows of the table that are showing, and their heights."""
    rows = range(n_rows)[row // PAGE * PAGE :][:PAGE]
    return rows, 205 - min(42, 200 / max(1, len(rows))) * (np.arange(len(rows)) + 0.5)


def _table(model: Perceptron, data: Dataset, chosen: int) -> list[Mark]:
    header = [indexed("x", j) for j in range(data.X.shape[1])] + ["z", "ŷ", "y", "match"]
    columns = (np.arange(len(header)) + 0.5) * 284 / len(header)
    size = 14 if len(header) <= 6 else 11
    marks: list[Mark] = [Line("rule", [(0, 207), (290, 207)], "muted", 1)]
    for x, name in zip(columns, header, strict=True):
        marks.append(Label("header", (x, 221), name, size=size, bold=True))
    rows, heights = _page(len(data.y), chosen)
    z, outputs = model.net_input(data.X[rows]), model.predict(data.X[rows])
    for k, (row, y) in enumerate(zip(rows, heights, strict=True)):
        if row == chosen:
            band = [(0, y - 12), (290, y - 12), (290, y + 12), (0, y + 12)]
            marks.append(Area("chosen row", band, "muted", GREY))
        for x, value in zip(columns, [*data.X[row], z[k], outputs[k], data.y[row]], strict=False):
            text = number(value, 3)
            marks.append(Label("cell", (x, y), text, size=min(size, 2.9 * columns[0] / len(text))))
        sign, colour = ("✓", "weight") if outputs[k] == data.y[row] else ("✗", "alert")
        marks.append(Label("match", (columns[-1], y), sign, colour, size=17, bold=True))
    return marks
