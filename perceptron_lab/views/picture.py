"""Put a scene in a notebook: live SVG while a kernel runs, and a PNG for reading without one."""

import base64
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython import get_ipython

from .scene import Scene
from .svg import scene_html

# cell id -> the execution that last made pictures there, and those pictures
_by_cell: dict[str, tuple[str, list["Picture"]]] = {}


class Canvas(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("canvas.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("canvas.css").read_text(encoding="utf-8")

    markup = traitlets.Unicode().tag(sync=True)
    pointer = traitlets.Bool().tag(sync=True)
    shortcuts = traitlets.List(traitlets.Unicode()).tag(sync=True)


class Picture(ipywidgets.VBox):
    """A scene beneath any rows of controls. `scene` is what is showing now."""

    def __init__(self, scene: Scene, rows: Sequence[Any] = (), **canvas: Any) -> None:
        self.scene = scene
        self.canvas = Canvas(markup=scene_html(scene, enlarge=True), **canvas)
        self.links: list[Any] = []
        boxes = [ipywidgets.HBox(row, _dom_classes=["pl-controls"]) for row in rows]
        super().__init__([*boxes, self.canvas], _dom_classes=["pl-picture"])
        _replace_earlier_pictures(self)

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.canvas.markup = scene_html(scene, enlarge=True)

    def close(self) -> None:
        """Close every widget in the picture, so that no callback outlives it."""
        if self.comm is None:
            return
        for widget in [*self.links, *_parts(self)]:
            widget.unobserve_all()
            ipywidgets.Widget.close(widget)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        bundle, about = {"text/plain": repr(self)}, {}
        if find_spec("matplotlib"):
            from .static import scene_png

            png, width = scene_png(self.scene)
            bundle["image/png"] = base64.b64encode(png).decode()
            about["image/png"] = {"width": width, "alt": self.scene.alt}
        if self.comm is not None:
            bundle = super()._repr_mimebundle_(**kwargs) | bundle
        return bundle, about

    def __repr__(self) -> str:
        return f"<Picture: {self.scene.alt}>"


def _parts(widget: Any) -> Iterator[Any]:
    yield widget
    for part in [*getattr(widget, "children", ()), widget.layout]:
        yield from _parts(part) if isinstance(part, ipywidgets.DOMWidget) else [part]
    if hasattr(widget, "style"):
        yield widget.style


def _replace_earlier_pictures(picture: Picture) -> None:
    """Close the pictures left by an earlier run of this cell: ipywidgets would keep them alive."""
    request = getattr(get_ipython(), "parent_header", {})
    if cell := request.get("metadata", {}).get("cellId"):
        execution, pictures = _by_cell.get(cell, ("", []))
        if execution != request["header"]["msg_id"]:
            while pictures:
                pictures.pop().close()
        _by_cell[cell] = request["header"]["msg_id"], [*pictures, picture]
