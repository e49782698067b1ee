"""What every explorer shares: controls that redraw one scene, and a way back to the start."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import ipywidgets

from ...datasets import Dataset
from ...model import Perceptron
from ..picture import Picture
from ..scene import Scene
from .controls import button, enter


class Explorer(Picture):
    """A picture that follows its controls. Read `model` and `data` to carry on from it in code."""

    uses_pointer = False
    shortcuts: Sequence[str] = ()

    def __init__(self, *rows: list[Any]) -> None:
        self._lock = threading.RLock()  # JupyterLab runs callbacks beside the cells' own thread
        self._changing = 0
        self.controls = {
            control.description: control
            for row in rows
            for control in row
            if isinstance(control, ipywidgets.ValueWidget) and control.description
        }
        self._initial = [(control, control.value) for control in self.controls.values()]
        rows[-1].append(button("Reset", self.reset))
        super().__init__(self.draw(), rows, pointer=self.uses_pointer, shortcuts=self.shortcuts)
        for control in self.controls.values():
            control.observe(self._on_change, "value")
        self.canvas.on_msg(self._on_message)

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

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """Redraw once at the end, however many controls change within."""
        with self._lock:
            self._changing += 1
            try:
                yield
            finally:
                self._changing -= 1
            if not self._changing:
                self.show(self.draw())

    def _on_change(self, change: Any) -> None:
        with self.changing():
            self.changed(change.owner)

    def _on_message(self, canvas: Any, message: dict[str, Any], buffers: Any) -> None:
        try:
            with self.changing():
                if message["type"] == "key":
                    self.key(message["key"])
                elif message["type"] == "text":
                    enter(self.controls[message["label"]], message["text"])
                elif message["type"] == "down":
                    self.press(message["panel"], message["pixel"])
                else:
                    self.drag(message["panel"], message["pixel"])
        finally:
            canvas.send("ready")

    def __repr__(self) -> str:
        return f"<Explorer: {self.scene.alt}>"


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
