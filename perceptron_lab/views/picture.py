"""A scene as a plain image in a notebook."""

import base64
from importlib.util import find_spec
from typing import Any

from .scene import Scene
from .svg import still_html


class Picture:
    """Shows `scene` as a PNG, or as SVG images where there is no matplotlib."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if not find_spec("matplotlib"):
            return {"text/plain": repr(self), "text/html": still_html(self.scene)}, {}
        from .static import scene_png

        png, width = scene_png(self.scene)
        bundle = {"text/plain": repr(self), "image/png": base64.b64encode(png).decode()}
        return bundle, {"image/png": {"width": width, "alt": self.scene.alt}}

    def __repr__(self) -> str:
        return f"<Picture: {self.scene.alt}>"
