"""What every explorer shares: controls that redraw one scene, and a way back to the start."""

import json
import os
from typing import Any

import ipywidgets

from ...datasets import Dataset
from ...model import Perceptron
from ..live import Live
from ..picture import Picture
from ..scene import Scene
from ..svg import scene_html
from .controls import button, enter


class Explorer(Live):
    """A picture that follows its controls. Read `model` and `data` to carry on from it in code."""

    def __init__(self, *rows: list[Any]) -> None:
        self.controls = {
            control.description: control
            for row in rows
            for control in row
            if isinstance(control, ipywidgets.ValueWidget) and control.description
        }
        self._initial = [(control, control.value) for control in self.controls.values()]
        rows[-1].append(button("Reset", self.reset))
        for control in self.controls.values():
            control.observe(self._on_change, "value")
        super().__init__(rows)

    @property
    def model(self) -> Perceptron | None:
        raise NotImplementedError

    @property
    def data(self) -> Dataset:
        raise NotImplementedError

    def draw(self) -> Scene:
        """The scene for the controls as they stand."""
        raise NotImplementedError

    def changed(self, control: Any) -> None:
        """Called when a control has a new value, before the redraw."""

    def restore(self) -> None:
        """Called on a reset, to put back whatever no control holds."""

    def edits(self) -> Any:
        """Whatever of the learner's work no control holds, as plain data; None if there is none."""

    def apply_edits(self, edits: Any) -> None:
        """Take up what `edits` returned in an earlier run of the cell."""

    def press(self, panel: int, pixel: Any) -> None:
        """The pointer went down at a pixel of a panel."""

    def drag(self, panel: int, pixel: Any) -> None:
        """The pointer moved while down."""

    def key(self, key: str) -> None:
        """One of `shortcuts` was typed with the picture in focus."""

    def reset(self) -> None:
        with self.changing():
            for control, value in self._initial:
                control.value = value
            self.restore()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture as it stands, as SVG, PNG or PDF."""
        Picture(self.scene).save(path)

    def markup(self) -> str:
        self.scene = self.draw()
        self.alt = self.scene.alt
        return scene_html(self.scene, enlarge=True)

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return Picture(self.scene)._repr_mimebundle_()

    def beginning(self) -> bytes:
        values = json.dumps([type(self).__name__, [value for _, value in self._initial]])
        X, y = self.data
        return values.encode() + X.astype("<f8").tobytes() + y.astype("u1").tobytes()

    def work(self) -> str:
        edits = self.edits()
        if edits is None and all(control.value == value for control, value in self._initial):
            return ""
        values = {name: control.value for name, control in self.controls.items()}
        return json.dumps({"controls": values, "edits": edits}, ensure_ascii=False)

    def resume(self, work: str) -> None:
        saved = json.loads(work)
        for name, control in self.controls.items():
            control.value = saved["controls"].get(name, control.value)
        if saved["edits"] is not None:
            self.apply_edits(saved["edits"])

    def receive(self, message: dict[str, Any]) -> None:
        if message["type"] == "key":
            self.key(message["key"])
        elif message["type"] == "text":
            enter(self.controls[message["label"]], message["text"])
        elif message["type"] == "down":
            self.press(message["panel"], message["pixel"])
        else:
            self.drag(message["panel"], message["pixel"])

    def _on_change(self, change: Any) -> None:
        with self.changing():
            self.changed(change.owner)


def as_dataset(data: Any, y: Any, n_features: int | None = None) -> Dataset:
    """Accept a Dataset, a pair (X, y), or X and y; return a copy for an explorer to keep."""
    if isinstance(data, Dataset) and y is None:
        data = Dataset(**vars(data))
    elif y is None and not (isinstance(data, tuple) and len(data) == 2):
        raise ValueError("Give a data set, or the points and their labels as X, y.")
    else:
        X, y = data if y is None else (data, y)
        data = Dataset(X, y, [str(name) for name in getattr(X, "columns", ())])
    if n_features and not len(data.y):
        return Dataset(data.X.reshape(0, n_features), [])
    if n_features and data.X.shape[1] != n_features:
        raise ValueError(
            f"This picture needs {n_features} features, but the data has {data.X.shape[1]}. "
            f"Choose columns, as in X[:, :{n_features}], or use explore.hulls, which takes any."
        )
    return data
