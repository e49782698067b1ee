"""An explorer whose points can be dragged, added, relabelled and removed."""

import math
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets
import numpy as np

from ..._numerics.inputs import Floats
from ...datasets import Dataset
from ..planar import data_window, dot_radius
from ..scene import Dots, Frame, Mark
from .base import Explorer

TOOLS = ("Move", "Add 0", "Add 1", "Relabel", "Remove")
NUDGES = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
HELP = "Keys: N next point, arrows move it, R relabels, Delete removes, 0 or 1 adds."
REACH = 14  # pixels
SLIP = 4  # pixels that the pointer may wander during a click


def nearest(frame: Frame, points: Any, pixel: Any) -> int | None:
    """The point under the pointer, if there is one."""
    if not len(points):
        return None
    distances = np.hypot(*(frame.to_pixels(points) - pixel).T)
    return int(distances.argmin()) if distances.min() <= REACH else None


@dataclass
class Grip:
    """A hold on something at the pixel `held`, taken with the pointer at `pressed`."""

    held: Floats
    pressed: Any
    dragging: bool = False

    def pull(self, pixel: Any) -> Floats | None:
        """The pixel to which the thing is carried, or None while this may still be a click."""
        self.dragging |= math.dist(pixel, self.pressed) > SLIP
        return self.held + np.subtract(pixel, self.pressed) if self.dragging else None


class PointEditor(Explorer):
    uses_pointer = True
    shortcuts = (*NUDGES, "n", "p", "r", "0", "1", "Delete", "Backspace")

    def __init__(self, data: Dataset, *rows: list[Any]) -> None:
        self._data = self._original = data
        self.frame = data_window(data)
        self.selected: int | None = None
        self._grip: Grip | None = None  # on the selected point
        # Moved points land on a round decimal grid about a pixel or two wide.
        self._decimals = [
            1 - math.floor(math.log10(s / 3)) for s in self.frame.high - self.frame.low
        ]
        self.tool = ipywidgets.ToggleButtons(
            options=TOOLS, description="points", tooltip=HELP, style={"button_width": "auto"}
        )
        super().__init__(*rows, [self.tool])

    @property
    def data(self) -> Dataset:
        return replace(self._data)

    def restore(self) -> None:
        self._data, self.selected, self._grip = self._original, None, None

    def edits(self) -> Any:
        return None if self._data is self._original else [part.tolist() for part in self._data]

    def apply_edits(self, edits: Any) -> None:
        X, y = edits
        self._data = replace(self._original, X=np.reshape(X, (-1, 2)), y=y)

    def selection_marks(self) -> list[Mark]:
        if self.selected is None:
            return []
        radius = 1.5 * dot_radius(len(self._data.y)) + 4.5
        return [Dots("selected", self._data.X[[self.selected]], "ink", "ring", radius, 0.6)]

    def selection_notes(self) -> list[str]:
        return [] if self.selected is None else [HELP]

    def press(self, panel: int, pixel: Any) -> None:
        tool, point = self.tool.value, self.frame.from_pixels(pixel)
        self.selected = nearest(self.frame, self._data.X, pixel)
        if tool.startswith("Add") and self.frame.holds(point):
            self._add(point, int(tool[-1]))
        elif tool in ("Relabel", "Remove"):
            self.key("r" if tool == "Relabel" else "Delete")
        self._grip = None
        if tool != "Relabel" and self.selected is not None:
            self._grip = Grip(self.frame.to_pixels(self._data.X[self.selected]), pixel)

    def drag(self, panel: int, pixel: Any) -> None:
        if self._grip and self.selected is not None and (to := self._grip.pull(pixel)) is not None:
            self._move(self.selected, self.frame.from_pixels(to))

    def key(self, key: str) -> None:
        (X, y), i, self._grip = self._data, self.selected, None
        if key in ("0", "1"):
            self._add((self.frame.low + self.frame.high) / 2, int(key))
        elif not len(y):
            return
        elif key in ("n", "p") or (i is None and key in NUDGES):
            self.selected = 0 if i is None else (i + (1 if key == "n" else -1)) % len(y)
        elif i is None:
            return
        elif key in NUDGES:
            self._move(i, X[i] + np.multiply(NUDGES[key], (self.frame.high - self.frame.low) / 40))
        elif key == "r":
            self._data = replace(self._data, y=y ^ (np.arange(len(y)) == i))
        else:
            self._data = replace(self._data, X=np.delete(X, i, axis=0), y=np.delete(y, i))
            self.selected = None

    def _placed(self, point: Any) -> list[float]:
        inside = np.clip(point, self.frame.low, self.frame.high).tolist()
        return [round(value, places) for value, places in zip(inside, self._decimals, strict=True)]

    def _add(self, point: Any, label: int) -> None:
        X, y = self._data
        self._data = replace(
            self._data, X=np.vstack([X, self._placed(point)]), y=np.append(y, label)
        )
        self.selected = len(y)

    def _move(self, row: int, point: Any) -> None:
        X = self._data.X.copy()
        X[row] = self._placed(point)
        self._data = replace(self._data, X=X)
