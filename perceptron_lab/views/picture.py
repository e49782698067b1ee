"""A scene as a plain image in a notebook."""

import base64
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .scene import Scene
from .svg import scene_svg, still_html

HAS_MATPLOTLIB = bool(find_spec("matplotlib"))


class Picture:
    """Shows `scene` as a PNG, or as SVG images where there is no matplotlib."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture as SVG, PNG or PDF, as the file's name says."""
        file = Path(path).expanduser()
        if (kind := file.suffix.lower()[1:]) == "svg":
            content = scene_svg(self.scene).encode()
        elif kind not in ("png", "pdf"):
            raise ValueError(f"End the name in .svg, .png or .pdf, and not as {file.name!r} does.")
        elif not HAS_MATPLOTLIB:
            raise ValueError("PNG and PDF need matplotlib, which is not here. Save it as .svg.")
        else:
            from .static import scene_file

            content = scene_file(self.scene, kind)
        file.write_bytes(content)

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if not HAS_MATPLOTLIB:
            return {"text/plain": repr(self), "text/html": still_html(self.scene)}, {}
        from .static import scene_png

        png, width = scene_png(self.scene)
        bundle = {"text/plain": repr(self), "image/png": base64.b64encode(png).decode()}
        return bundle, {"image/png": {"width": width, "alt": self.scene.alt}}

    def __repr__(self) -> str:
        return f"<Picture: {self.scene.alt}>"
