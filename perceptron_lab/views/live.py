"""A widget that shows markup from Python, and keeps what a learner does in it with the notebook."""

import contextlib
import hashlib
import threading
from collections.abc import Iterator, Sequence
from typing import Any, cast

import ipywidgets
import traitlets

from .canvas import Canvas
from .cells import running_cell

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Live(ipywidgets.VBox):
    """A canvas, with rows of stock controls `above` it and one row `below`."""

    alt: str
    uses_pointer = False
    in_code = ""  # if set, this and the boxes go in the cell's code, and nothing in its metadata
    shortcuts: Sequence[str] = ()
    _ipython_display_ = None  # in ipywidgets 7, it would be used in place of `_repr_mimebundle_`

    def __init__(self, above: Sequence[list[Any]] = (), below: Sequence[Any] = ()) -> None:
        self._lock = threading.RLock()  # JupyterLab runs callbacks beside the cells' own thread
        self._changing = 0
        self.links: list[Any] = []
        self.canvas = Canvas(pointer=self.uses_pointer, shortcuts=self.shortcuts)
        rows = [ipywidgets.HBox(r, _dom_classes=["pl-controls"]) for r in [*above, below] if r]
        rows.insert(len(above), self.canvas)
        super().__init__(rows, _dom_classes=["pl-picture"])
        self.canvas.on_msg(self._on_message)
        self._cell = running_cell()
        name = self._cell.add(self, hashlib.sha256(self.beginning()).hexdigest()[:12])
        place = {"cell": self._cell.id, "name": name, "view": self.model_id}
        self.canvas.place = place | {"in_code": self.in_code}
        with self.changing():
            try:
                if work := self._cell.work.get(name):
                    self.resume(work)
            except (ValueError, TypeError, LookupError, AttributeError, traitlets.TraitError):
                self.reset()  # the cell's metadata is damaged

    def markup(self) -> str:
        raise NotImplementedError

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """A MIME bundle and its metadata, for any reader that cannot show widgets."""
        raise NotImplementedError

    def beginning(self) -> bytes:
        """The same for any widget that starts alike, and may therefore take up its work."""
        raise NotImplementedError

    def work(self) -> str:
        """All that the learner has changed; "" if nothing."""
        raise NotImplementedError

    def resume(self, work: str) -> None:
        """Take up what `work` returned in an earlier run of the cell."""

    def reset(self) -> None:
        """Go back to the start."""

    def receive(self, message: dict[str, Any]) -> None:
        """Act on something that `canvas.js` reports."""

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """Redraw once at the end, however much changes within."""
        with self._lock:
            self._changing += 1
            try:
                yield
            finally:
                self._changing -= 1
            if not self._changing:
                with self.canvas.hold_sync():
                    self.canvas.markup, self.canvas.work = self.markup(), self.work()

    def close(self) -> None:
        """Close every widget in it, so that no callback outlives it."""
        if self.comm is None:
            return
        for widget in [*self.links, *_parts(self)]:
            widget.unobserve_all()
            ipywidgets.Widget.close(widget)
        self.__dict__.pop("_repr_mimebundle_", None)  # ipywidgets blanks it; the still remains

    def _on_message(self, canvas: Any, message: dict[str, Any], buffers: Any) -> None:
        try:
            with self.changing():
                self.receive(message)
        finally:
            canvas.send("ready")

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still, about = self.still()
        if self.comm is None:
            return {"text/plain": repr(self)} | still, about
        if running_cell() is self._cell:
            self.canvas.place = self.canvas.place | {"output": self._cell.n_shown}
            self._cell.n_shown += 1
        widget, for_colab = cast(Any, self.canvas._repr_mimebundle_())
        view = widget[WIDGET_VIEW] | {"model_id": self.model_id}
        return still | {"text/plain": repr(self), WIDGET_VIEW: view}, about | for_colab

    def __repr__(self) -> str:
        return f"<Explorer: {self.alt}>"


def _parts(widget: Any) -> Iterator[Any]:
    yield widget
    for part in [*getattr(widget, "children", ()), widget.layout]:
        yield from _parts(part) if isinstance(part, ipywidgets.DOMWidget) else [part]
    if hasattr(widget, "style"):
        yield widget.style
