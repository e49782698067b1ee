"""What every explorer shares: controls that redraw one scene, and a way back to the start."""

import contextlib
import hashlib
import json
import threading
from collections.abc import Iterator, Sequence
from typing import Any, cast

import ipywidgets
import traitlets

from ...datasets import Dataset
from ...model import Perceptron
from ..canvas import Canvas
from ..cells import running_cell
from ..picture import Picture
from ..scene import Scene
from ..svg import scene_html
from .controls import button, enter

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Explorer(ipywidgets.VBox):
    """A picture that follows its controls. Read `model` and `data` to carry on from it in code."""

    uses_pointer = False
    shortcuts: Sequence[str] = ()
    _ipython_display_ = None  # in ipywidgets 7, it would be used in place of `_repr_mimebundle_`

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
        self.links: list[Any] = []
        self.canvas = Canvas(pointer=self.uses_pointer, shortcuts=self.shortcuts)
        boxes = [ipywidgets.HBox(row, _dom_classes=["pl-controls"]) for row in rows]
        super().__init__([*boxes, self.canvas], _dom_classes=["pl-picture"])
        for control in self.controls.values():
            control.observe(self._on_change, "value")
        self.canvas.on_msg(self._on_message)
        self._cell = running_cell()
        name = self._cell.add(self, self._fingerprint())
        self.canvas.place = {"cell": self._cell.id, "name": name, "view": self.model_id}
        self._resume(self._cell.work.get(name, ""))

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
                self.scene = self.draw()
                with self.canvas.hold_sync():
                    self.canvas.markup = scene_html(self.scene, enlarge=True)
                    self.canvas.work = self._work()

    def close(self) -> None:
        """Close every widget in the explorer, so that no callback outlives it."""
        if self.comm is None:
            return
        for widget in [*self.links, *_parts(self)]:
            widget.unobserve_all()
            ipywidgets.Widget.close(widget)
        self.__dict__.pop("_repr_mimebundle_", None)  # ipywidgets blanks it; the still remains

    def _fingerprint(self) -> str:
        """The same for any explorer of this kind that starts on this data, with these values."""
        start = json.dumps([type(self).__name__, [value for _, value in self._initial]])
        X, y = self.data
        points = X.astype("<f8").tobytes() + y.astype("u1").tobytes()
        return hashlib.sha256(start.encode() + points).hexdigest()[:12]

    def _work(self) -> str:
        edits = self.edits()
        if edits is None and all(control.value == value for control, value in self._initial):
            return ""
        values = {name: control.value for name, control in self.controls.items()}
        return json.dumps({"controls": values, "edits": edits}, ensure_ascii=False)

    def _resume(self, work: str) -> None:
        """Draw the first scene, with any work that an earlier run of the cell was left with."""
        with self.changing():
            if not work:
                return
            try:
                saved = json.loads(work)
                for name, control in self.controls.items():
                    control.value = saved["controls"].get(name, control.value)
                if saved["edits"] is not None:
                    self.apply_edits(saved["edits"])
            except (ValueError, TypeError, LookupError, AttributeError, traitlets.TraitError):
                self.reset()  # the cell's metadata is damaged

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

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The widget, and a still for any reader that cannot show widgets."""
        still, about = Picture(self.scene)._repr_mimebundle_()
        if self.comm is None:
            return still, about
        if running_cell() is self._cell:
            self.canvas.place = self.canvas.place | {"output": self._cell.n_shown}
            self._cell.n_shown += 1
        widget, for_colab = cast(Any, self.canvas._repr_mimebundle_())
        view = widget[WIDGET_VIEW] | {"model_id": self.model_id}
        return still | {"text/plain": repr(self), WIDGET_VIEW: view}, about | for_colab

    def __repr__(self) -> str:
        return f"<Explorer: {self.scene.alt}>"


def _parts(widget: Any) -> Iterator[Any]:
    yield widget
    for part in [*getattr(widget, "children", ()), widget.layout]:
        yield from _parts(part) if isinstance(part, ipywidgets.DOMWidget) else [part]
    if hasattr(widget, "style"):
        yield widget.style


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
