"""What a picture shows, in the coordinates of its data and with no word on how it is painted."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._numerics.inputs import Floats

# Hues after Okabe and Ito, at strengths that read on a light and on a dark page.
PALETTE = {
    "ink": "#222222",
    "paper": "#ffffff",
    "muted": "#858585",
    "zero": "#d98a00",
    "one": "#2b8cd6",
    "weight": "#00a077",
    "alert": "#d1509b",
}
GREY = 0.32  # the opacity at which a "muted" area stands out from either page
CLASS_COLOURS = ("zero", "one")
CLASS_SHAPES = ("square", "circle")


@dataclass
class Line:
    """A line through `points`, or several if `points` is a stack of such lists."""

    role: str
    points: Any
    colour: str = "ink"
    width: float = 2.0
    dashed: bool = False
    opacity: float = 1.0


@dataclass
class Area:
    role: str
    points: Any
    colour: str
    opacity: float = 0.15


@dataclass
class Dots:
    role: str
    points: Any
    colour: str = "ink"
    shape: str = "circle"  # or "square", "diamond", "ring"
    radius: float = 5.5
    opacity: float = 1.0


@dataclass
class Arrow:
    role: str
    tail: Any
    tip: Any
    colour: str = "weight"
    width: float = 2.5
    label: str = ""


@dataclass
class Label:
    """Text centred at `at`, or starting or ending there, then moved by `offset` pixels."""

    role: str
    at: Any
    text: str
    colour: str = "ink"
    anchor: str = "middle"
    size: float = 12.0
    offset: tuple[float, float] = (0, 0)
    bold: bool = False


Mark = Line | Area | Dots | Arrow | Label


@dataclass(frozen=True)
class Frame:
    """The part of the plane that a panel shows, and its axes. Diagrams have `axes=False`."""

    x: tuple[float, float]
    y: tuple[float, float]
    x_label: str = ""
    y_label: str = ""
    size: tuple[int, int] = (290, 290)
    axes: bool = True
    log: tuple[bool, bool] = (False, False)
    counts: tuple[bool, bool] = (False, False)  # tick whole numbers only

    @property
    def corner(self) -> tuple[int, int]:
        """The pixel at the top left of the plot."""
        return (56, 26) if self.axes else (4, 26)

    @property
    def low(self) -> Floats:
        return np.array([self.x[0], self.y[0]], dtype=float)

    @property
    def high(self) -> Floats:
        return np.array([self.x[1], self.y[1]], dtype=float)

    def _linear(self, points: Any) -> Floats:
        values = np.asarray(points, dtype=float)
        if any(self.log):
            return np.where(self.log, np.log10(np.maximum(values, 1e-300)), values)
        return values

    def to_pixels(self, points: Any) -> Floats:
        low, high = self._linear(self.low), self._linear(self.high)
        (width, height), (left, top) = self.size, self.corner
        pixels = (self._linear(points) - low) / (high - low) * (width, -height)
        return pixels + (left, top + height)

    def from_pixels(self, pixel: Any) -> Floats:
        """The point under a pixel, for linear axes."""
        (width, height), (left, top) = self.size, self.corner
        share = (np.asarray(pixel, dtype=float) - (left, top + height)) / (width, -height)
        return self.low + share * (self.high - self.low)

    def length(self, vector: Any) -> float:
        """In pixels, for linear axes."""
        return float(np.hypot(*(vector / (self.high - self.low) * self.size)))

    def holds(self, point: Any) -> bool:
        return bool(np.all((self.low <= point) & (point <= self.high)))


@dataclass
class Panel:
    """One plot. Each entry of `key` is a shape ("line", "dashed", "area" too), colour and name."""

    title: str
    frame: Frame
    marks: list[Mark] = field(default_factory=list)
    key: list[tuple[str, str, str]] = field(default_factory=list)


@dataclass
class Scene:
    """Panels side by side, with sentences beneath. `alt` describes it for those who cannot see."""

    alt: str
    panels: list[Panel]
    notes: list[str] = field(default_factory=list)

    def marks(self, role: str) -> list[Any]:
        return [mark for panel in self.panels for mark in panel.marks if mark.role == role]
