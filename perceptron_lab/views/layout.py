"""Turn a panel into shapes and text measured in pixels: all that a painter has to know."""

import functools
import math
import textwrap
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._numerics.inputs import Floats
from .notation import number
from .scene import Area, Arrow, Dots, Frame, Label, Line, Mark, Panel, Scene

LETTER = 0.58  # the width of an average letter, as a share of the font size
WIDEST = 800  # of a page of panels
FAR = 1e5  # pixels further out than this are far outside any panel


@dataclass
class Stroke:
    """A stack of open lines."""

    paths: Floats
    colour: str
    width: float
    opacity: float = 1.0
    dashed: bool = False


@dataclass
class Fill:
    outline: Floats
    colour: str
    opacity: float = 1.0


@dataclass
class Text:
    x: float
    y: float  # of the middle of the letters
    text: str
    colour: str = "ink"
    anchor: str = "middle"
    size: float = 12.0
    bold: bool = False
    upright: bool = True
    halo: bool = False  # a rim of the page's colour keeps text legible over lines


Shape = Stroke | Fill | Dots | Text


@dataclass
class Sheet:
    """A panel ready to paint: `axes(frame)`, then `inside`, clipped to the plot, then `around`."""

    width: int
    height: int
    inside: list[Shape]
    around: list[Shape]


def lay_out(panel: Panel) -> Sheet:
    frame = panel.frame
    (width, height), (left, top) = frame.size, frame.corner
    inside = [shape for mark in panel.marks for shape in _shapes(mark, frame)]
    title = _shortened(panel.title, width + 8, 13)
    around: list[Shape] = [Text(left + width / 2, 12, title, size=13, bold=True)]
    full_width = left + width + (14 if frame.axes else 4)
    x, y = 8.0, top + height + (52 if frame.axes else 14)
    for sample, colour, name in panel.key:
        name = _shortened(name, 170, 11.5)
        needed = 27 + len(name) * 11.5 * LETTER
        if x + needed > full_width:
            x, y = 8, y + 17
        around.append(_sample(sample, colour, x + 9, y))
        around.append(Text(x + 21, y, name, anchor="start", size=11.5))
        x += needed + 4
    return Sheet(full_width, y + (10 if panel.key else -8), inside, around)


@dataclass
class Page:
    """A whole scene: each panel with the pixel at its top left, and the notes beneath."""

    width: int
    height: int
    panels: list[tuple[Frame, Sheet, int, int]]
    notes: list[Text]


def page_of(scene: Scene) -> Page:
    placed, x, y, width, bottom = [], 0, 0, 480, 0
    for panel in scene.panels:
        sheet = lay_out(panel)
        if x and x + sheet.width > WIDEST:
            x, y = 0, bottom
        placed.append((panel.frame, sheet, x, y))
        x += sheet.width + 10
        width, bottom = max(width, x), max(bottom, y + sheet.height)
    letters = int(width / (12 * LETTER))
    lines = [line for note in scene.notes for line in textwrap.wrap(note, letters)]
    notes = [Text(8, bottom + 12 + 18 * k, line, anchor="start") for k, line in enumerate(lines)]
    return Page(width, bottom + 18 * len(lines) + 8, placed, notes)


def _shortened(text: str, width: float, size: float) -> str:
    room = int(width / (size * 0.52))
    return text if len(text) <= room else text[: room - 1] + "…"


def _sample(sample: str, colour: str, x: float, y: float) -> Shape:
    if sample in ("line", "dashed"):
        return Stroke(np.array([[[x - 8, y], [x + 8, y]]]), colour, 2, dashed=sample == "dashed")
    if sample == "area":
        return Fill(np.array([[-7, -5], [7, -5], [7, 5], [-7, 5]]) + (x, y), colour, 0.3)
    return Dots("key", np.array([[x, y]]), colour, sample, 5)


def _shapes(mark: Mark, frame: Frame) -> list[Shape]:
    if isinstance(mark, Label):
        x, y = frame.to_pixels(mark.at) + mark.offset
        text = Text(x, y, mark.text, mark.colour, mark.anchor, mark.size, mark.bold)
        return [_kept_inside(text, frame)]
    if isinstance(mark, Arrow):
        return _arrow(mark, frame)
    if not len(mark.points):
        return []
    pixels = frame.to_pixels(mark.points)
    if isinstance(mark, Line):
        paths = pixels.reshape(-1, *pixels.shape[-2:])
        return [Stroke(paths, mark.colour, mark.width, mark.opacity, mark.dashed)]
    if isinstance(mark, Area):
        return [Fill(pixels, mark.colour, mark.opacity)]
    return [replace(mark, points=pixels.clip(-FAR, FAR))]


def _arrow(arrow: Arrow, frame: Frame) -> list[Shape]:
    tail, tip = frame.to_pixels([arrow.tail, arrow.tip])
    length = math.dist(tail, tip)
    if length < 0.5:
        return []
    along = (tip - tail) / length
    across = np.array([-along[1], along[0]])
    head = min(length, 5 + 2.4 * arrow.width)
    neck = tip - head * along
    shapes: list[Shape] = [
        Stroke(np.array([[tail, neck + along]]), arrow.colour, arrow.width),
        Fill(
            np.array([tip, neck + 0.45 * head * across, neck - 0.45 * head * across]), arrow.colour
        ),
    ]
    if arrow.label:
        gap = (12 + 3 * len(arrow.label), 17)
        # Ahead of the tip, or else on whichever side of the head has more room.
        places = np.array([tip + along * gap, neck + across * gap, neck - across * gap])
        room = np.minimum(places - frame.corner, np.add(frame.corner, frame.size) - places)
        x, y = places[room.min(axis=1).clip(max=9).argmax()]
        shapes.append(
            _kept_inside(Text(x, y, arrow.label, arrow.colour, size=14, bold=True), frame)
        )
    return shapes


def _kept_inside(text: Text, frame: Frame) -> Text:
    if frame.axes:
        (width, height), (left, top) = frame.size, frame.corner
        length = len(text.text) * text.size * LETTER
        before = length * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
        text.x = min(max(text.x, left + 3 + before), left + width - 3 - length + before)
        text.y = min(max(text.y, top + 9), top + height - 9)
        text.halo = True
    return text


@functools.lru_cache(maxsize=64)
def axes(frame: Frame) -> list[Shape]:
    """The grid, the box, the numbers along it and the names of the axes."""
    if not frame.axes:
        return []
    (width, height), (left, top) = frame.size, frame.corner
    right, bottom = left + width, top + height
    box = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]
    shapes: list[Shape] = [
        Stroke(np.array([box], dtype=float), "muted", 1, 0.8),
        Text(left + width / 2, bottom + 30, _shortened(frame.x_label, width, 12.5), size=12.5),
        Text(
            9, top + height / 2, _shortened(frame.y_label, height, 12.5), size=12.5, upright=False
        ),
    ]
    for axis, limits in enumerate((frame.x, frame.y)):
        for value, name in ticks(*limits, frame.log[axis], frame.counts[axis]):
            x, y = frame.to_pixels([value, value])
            rule: Any = [[x, top], [x, bottom]] if axis == 0 else [[left, y], [right, y]]
            shapes.append(Stroke(np.array([rule]), "muted", 1, 0.55 if value == 0 else 0.16))
            x, y = (x, bottom + 11) if axis == 0 else (left - 5, y)
            shapes.append(
                Text(
                    x,
                    y,
                    name,
                    anchor=("middle", "end")[axis],
                    size=min(11, (70, 56)[axis] / len(name)),
                )
            )
    return shapes


def ticks(low: float, high: float, log: bool, whole: bool) -> list[tuple[float, str]]:
    """A handful of round values between the limits, with their names."""
    if log:
        first, last = math.ceil(math.log10(low)), math.floor(math.log10(high))
        if last - first < 2:
            values = [m * 10.0**p for p in range(first - 1, last + 1) for m in (1, 2, 5)]
            return [(value, number(value)) for value in values if low <= value <= high]
        powers = range(first, last + 1, 1 + (last - first) // 7)
        return [(10.0**p, number(10.0**p) if abs(p) < 5 else f"1e{p}") for p in powers]
    power = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(m * power for m in (1, 2, 5, 10, 20) if (high - low) / (m * power) <= 7)
    step = max(step, 1) if whole else step
    digits = max(4, math.ceil(math.log10(max(abs(low), abs(high)) / step)) + 1)
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(k * step, number(k * step, digits)) for k in multiples]
