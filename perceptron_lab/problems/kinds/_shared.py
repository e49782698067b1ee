"""Steps and pictures that several kinds have in common."""

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...views import planar
from ...views.scene import CLASS_COLOURS, CLASS_SHAPES, Frame, Label, Line, Mark, Panel
from ..convention import Convention
from ..numerals import shown
from ..sheet import Sheet

LETTERS = "ABCDEFGH"


def points(sheet: Sheet, count: int, reach: int = 3) -> Any:
    """Different points of the grid, none of them the origin."""
    found: dict[tuple[int, int], None] = {}
    while len(found) < count:
        if any(point := (sheet.integer(-reach, reach), sheet.integer(-reach, reach))):
            found[point] = None
    return np.array(list(found))


def small_weights(sheet: Sheet, reach: int, count: int = 2) -> Any:
    """v, with no entry 0."""
    options = [k for k in range(-reach, reach + 1) if k]
    return np.array([sheet.choice(options) for _ in range(count + sheet.convention.bias)])


def corners(n: int) -> Any:
    return np.array(list(itertools.product([0, 1], repeat=n)))


def described(c: Convention, v: Any) -> str:
    return f"w = {shown(v[:-1])} and b = {shown(v[-1])}" if c.bias else f"w = {shown(v)}"


def ask_z(
    sheet: Sheet, v: Any, x: Any, label: str = "z", worth: float = 1, old: Any = None
) -> float:
    c, z = sheet.convention, sheet.convention.z(v, x)
    slips = {
        "The bias has been left out.": z - v[-1] * c.bias,
        "The bias has been subtracted, and should be added.": z - 2 * v[-1] * c.bias,
        "That uses the weights from before the last update.": c.z(v if old is None else old, x),
        **{
            f"The sign of w{index}·x{index} has gone astray.": z - 2 * w * entry
            for index, w, entry in zip("₁₂₃", v, x, strict=False)
        },
    }
    return sheet.ask(label, z, f"z = {c.working(v, x)} = {shown(z)}.", worth, slips)


def ask_output(sheet: Sheet, z: float, label: str = "ŷ", worth: float = 1) -> int:
    """Returns the output to carry on with, as 0 or 1."""
    c, output = sheet.convention, sheet.convention.output(z)
    side = "exactly 0" if z == 0 else "above 0" if z > 0 else "below 0"
    slips = {"That is the other rule for ties.": c.label(1 - output)} if z == 0 else {}
    slips[f"The classes here are {c.name(0)} and {c.name(1)}."] = -1 - c.label(0)
    why = f"z = {shown(z)} is {side}, so ŷ = {c.name(output)}."
    return int(sheet.ask(label, c.label(output), why, worth, slips) > 0)


def first_wrong(c: Convention, v: Any, X: Any, y: Any, names: Iterable[str]) -> str | None:
    for name, x, wanted in zip(names, X, y, strict=False):
        if (output := c.output(z := c.z(v, x))) != wanted:
            found = f"z = {c.working(v, x)} = {shown(z)}, so ŷ = {c.name(output)}"
            return f"At {name}, {found}, and y = {c.name(wanted)}."
    return None


def grid(
    c: Convention,
    title: str = "",
    X: Any = (),
    y: Any = (),
    v: Any = None,
    marks: Iterable[Mark] = (),
    limits: tuple[float, float] = (-4.5, 4.5),
    names: Iterable[str] = LETTERS,
) -> Panel:
    """Squared paper, with any named points, and the boundary of v."""
    frame, (low, high) = Frame(limits, limits, "x₁", "x₂", (230, 230)), limits
    rules = np.array([[[k, low], [k, high]] for k in range(int(low), int(high) + 1)])
    drawn: list[Mark] = [Line("grid", [*rules, *rules[..., ::-1]], "muted", 0.7, opacity=0.45)]
    key = []
    if v is not None:
        shade = planar.regions(c.model(v), frame)[-1]
        drawn += [shade, planar.boundary_line(c.model(v), frame)]
        key.append(("area", CLASS_COLOURS[1], f"ŷ = {c.name(1)}"))
    drawn += marks
    if len(y):
        drawn += planar.point_marks(np.asarray(X, dtype=float), np.asarray(y), radius=5.5)
        key += [(CLASS_SHAPES[k], CLASS_COLOURS[k], f"class {c.name(k)}") for k in (0, 1)]
    for x, name in zip(X, names, strict=False):
        away = np.ones(2) if v is None else v[:2] * (1 if c.z(v, x) > 0 else -1)
        across, up = away / np.hypot(*away) * (11 + 3 * len(name), 15)
        drawn.append(Label("name", x, name, offset=(across, -up)))
    return Panel(title, frame, drawn, key)
