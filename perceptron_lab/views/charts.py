"""Panels of curves, bars and pixels."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .layout import LETTER
from .notation import number
from .planar import rectangle
from .scene import GREY, Area, Dots, Frame, Label, Line, Mark, Panel

SERIES = [("one", "circle"), ("zero", "square"), ("weight", "diamond"), ("alert", "circle")]
WIDE = (440, 230)
MOST_ACROSS = 8  # images in a row


def _limits(values: Any, log: bool) -> tuple[float, float]:
    low, high = float(np.min(values)), float(np.max(values))
    if log:
        if low <= 0:
            raise ValueError("A logarithmic axis needs values above 0.")
        return low / 1.5, high * 1.5
    pad = 0.05 * ((high - low) or abs(high) or 1)
    return low - pad, high + pad


def curves_panel(
    title: str,
    x: Any,
    series: Mapping[str, Any],
    x_label: str,
    y_label: str,
    log: tuple[bool, bool] = (False, False),
) -> Panel:
    """A line for each series, told apart by dashes and markers as well as by colour."""
    x, marks, key = np.asarray(x, dtype=float), list[Mark](), []
    for i, (name, values) in enumerate(series.items()):
        (colour, shape), points = SERIES[i % len(SERIES)], np.column_stack([x, values])
        dashed = i % 2 == 1
        marks.append(Line(name, points, colour, dashed=dashed))
        if len(x) <= 30:
            marks.append(Dots(name, points, colour, shape, 4.5))
        key.append((shape if len(x) <= 30 else "dashed" if dashed else "line", colour, name))
    limits = _limits(x, log[0]), _limits(list(series.values()), log[1])
    whole = bool(np.all(x % 1 == 0)), False
    frame = Frame(*limits, x_label, y_label, WIDE, log=log, counts=whole)
    return Panel(title, frame, marks, key if len(key) > 1 else [])


def bars_panel(
    title: str, x: Sequence[float], heights: Sequence[float], x_label: str, y_label: str
) -> Panel:
    """Bars at evenly spaced x, with their counts on top while there is room."""
    width = x[1] - x[0] if len(x) > 1 else 1
    half, marks = width * (0.4 if len(x) <= 60 else 0.5), list[Mark]()
    outline = []
    for place, height in zip(x, heights, strict=True):
        outline.append((place - half, 0.0))
        outline += [(place - half, height), (place + half, height), (place + half, 0)]
        if len(x) <= 20:
            marks.append(Label("count", (place, height), number(height), offset=(0, -10)))
    limits = (x[0] - 0.6 * width, x[-1] + 0.6 * width), (0, 1.18 * max(*heights, 1))
    frame = Frame(*limits, x_label, y_label, (440, 180), counts=(True, True))
    return Panel(title, frame, [Area("bars", outline, "one", 0.8), *marks])


def _image(values: Any, signed: bool, left: float = 0, top: float = 0) -> list[Mark]:
    """A square image given row by row, one unit wide."""
    n, strongest = math.isqrt(len(values)), np.abs(values).max() or 1
    marks: list[Mark] = [Area("page", rectangle(left, left + 1, top - 1, top), "muted", GREY / 2)]
    for i in np.flatnonzero(values).tolist():
        row, column = divmod(i, n)
        colour = ("one" if values[i] > 0 else "zero") if signed else "ink"
        x, y = left + column / n, top - row / n
        cell = rectangle(x, x + 1 / n, y - 1 / n, y)
        marks.append(Area("pixel", cell, colour, abs(values[i]) / strongest))
    return marks


def image_panel(title: str, values: Any, signed: bool = False, side: int = 84) -> Panel:
    """A square image. Signed values take the colour of the class they favour."""
    frame = Frame((0, 1), (-1, 0), size=(side, side), axes=False)
    return Panel(title, frame, _image(values, signed))


def gallery_panel(title: str, images: Any, names: Sequence[str]) -> Panel:
    """Square images, each above its name, in rows that are as nearly equal as they can be."""
    rows = np.array_split(np.arange(len(images)), math.ceil(len(images) / MOST_ACROSS) or 1)
    across, down, side = 1.125, 1.375, 64  # from one image to the next; pixels to an image
    width, height = max(4, len(rows[0])) * across, len(rows) * down
    marks: list[Mark] = []
    for r, row in enumerate(rows):
        for c, i in enumerate(row):
            x, top = width / 2 + (c - (len(row) - 1) / 2) * across, -r * down
            size = min(13, side / LETTER / (len(names[i]) or 1))
            marks += _image(images[i], False, x - 0.5, top)
            marks.append(Label("name", (x, top - 1.17), names[i], size=size))
    pixels = round(width * side), round(height * side)
    return Panel(title, Frame((0, width), (-height, 0), size=pixels, axes=False), marks)


def confusion_panel(table: Any) -> Panel:
    """Right answers in green, and the others in pink, stronger for more of them."""
    n, marks = len(table), list[Mark]()
    if table.shape != (n, n):
        raise ValueError("A confusion table has as many columns as rows.")
    worst = (table - np.diag(np.diag(table))).max() or 1
    for (row, column), count in np.ndenumerate(table):
        cell = rectangle(column, column + 1, -row - 1, -row)
        colour = ("weight", 0.3) if row == column else ("alert", 0.7 * count / worst)
        marks += [Area("cell", cell, *colour), Line("edge", cell, "muted", 0.5, opacity=0.4)]
        marks += [Label("count", (column + 0.5, -row - 0.5), number(count))] * bool(count)
    for k in range(n):
        marks += [
            Label("class", at, str(k), bold=True) for at in ((-0.4, -k - 0.5), (k + 0.5, 0.4))
        ]
    frame = Frame((-0.8, n + 0.05), (-n - 0.05, 0.8), size=(360, 330), axes=False)
    return Panel("True class (rows) and guess (columns)", frame, marks)
