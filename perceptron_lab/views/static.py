"""Paint a scene with matplotlib, for readers who have no running kernel."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text as TextArtist
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from PIL import Image

from .layout import Fill, Shape, Stroke, Text, axes, page_of
from .scene import PALETTE, Scene

SHARPNESS = 1.5  # image pixels for each pixel of the page
ALIGNMENTS: Any = {"start": "left", "middle": "center", "end": "right"}
MARKERS = {"circle": ("o", 2), "ring": ("o", 2), "square": ("s", 1.8), "diamond": ("D", 1.42)}


def _figure(scene: Scene, sharpness: float) -> Figure:
    page = page_of(scene)
    size = page.width / 72, page.height / 72
    figure = Figure(size, 72 * sharpness, facecolor=PALETTE["paper"])
    whole = Affine2D().translate(0, -page.height).scale(1 / 72, -1 / 72) + figure.dpi_scale_trans
    for frame, sheet, x, y in page.panels:
        transform = Affine2D().translate(x, y) + whole
        plot = TransformedBbox(Bbox.from_bounds(*frame.corner, *frame.size), transform)
        for shapes, clip in ((axes(frame), None), (sheet.inside, plot), (sheet.around, None)):
            for shape in shapes:
                _add(figure, shape, transform, clip)
    for note in page.notes:
        _add(figure, note, whole, None)
    return figure


@contextlib.contextmanager
def _any_script() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        yield


def scene_png(scene: Scene) -> tuple[bytes, int]:
    """The scene as a small PNG file, and the width at which to show it."""
    canvas = FigureCanvasAgg(figure := _figure(scene, SHARPNESS))
    with _any_script():
        canvas.draw()
    return _small_png(np.asarray(canvas.buffer_rgba())), round(72 * figure.get_figwidth())


def scene_file(scene: Scene, kind: str) -> bytes:
    """A "png" that is sharp enough for a slide, or a "pdf"."""
    with _any_script():
        _figure(scene, 3).savefig(file := io.BytesIO(), format=kind)
    return file.getvalue()


def _small_png(pixels: Any) -> bytes:
    """Keep the 128 commonest colours exactly. Pillow's own palettes shift the pale fills' hues."""
    packed = pixels.view("<u4")[:, :, 0] & 0xFFFFFF
    drawn = packed != 0xFFFFFF
    colours, places, counts = np.unique(packed[drawn], return_inverse=True, return_counts=True)
    rgb = colours.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(float)
    palette = np.vstack([[255, 255, 255], rgb[np.argsort(-counts, kind="stable")[:127]]])
    nearest = np.argmin((palette**2).sum(axis=1) - 2 * rgb @ palette.T, axis=1)
    indices = np.zeros(packed.shape, np.uint8)
    indices[drawn] = nearest[places]
    image, file = Image.fromarray(indices), io.BytesIO()
    image.putpalette(palette.astype(np.uint8).tobytes())
    image.save(file, "png")
    return file.getvalue()


def _add(figure: Figure, shape: Shape, transform: Any, clip: Any) -> None:
    artist = _artist(shape)
    artist.set(transform=transform, zorder=1)
    figure.add_artist(artist)
    if clip is not None:
        artist.set_clip_box(clip)


def _artist(shape: Shape) -> Any:
    colour = PALETTE[shape.colour]
    if isinstance(shape, Stroke):
        dashes: Any = (0, (5 / shape.width, 4 / shape.width)) if shape.dashed else "solid"
        style: Any = {"colors": colour, "linewidths": shape.width, "linestyles": [dashes]}
        return LineCollection(list(shape.paths), alpha=shape.opacity, **style)
    if isinstance(shape, Fill):
        return Polygon(shape.outline, facecolor=colour, alpha=shape.opacity, linewidth=0)
    if isinstance(shape, Text):
        return TextArtist(
            shape.x,
            shape.y,
            shape.text,
            color=colour,
            fontfamily="DejaVu Sans",
            fontsize=0.92 * shape.size,  # DejaVu runs wider than browsers' own fonts
            fontweight="bold" if shape.bold else "normal",
            horizontalalignment=ALIGNMENTS[shape.anchor],
            verticalalignment="center_baseline" if shape.upright else "center",
            rotation=0 if shape.upright else 90,
            parse_math=False,
            usetex=False,
        )
    marker, size = MARKERS[shape.shape]
    ring = shape.shape == "ring"
    return Line2D(
        shape.points[:, 0],
        shape.points[:, 1],
        linestyle="none",
        marker=marker,
        markersize=size * shape.radius,
        markerfacecolor="none" if ring else colour,
        markeredgecolor=colour if ring else PALETTE["paper"],
        markeredgewidth=(1.8 if shape.radius > 8 else 1.1) if ring else 0.6,
        alpha=shape.opacity,
    )
