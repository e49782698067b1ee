"""Lesson 2."""

import math
from typing import Any

import numpy as np

from ... import geometry
from ...views.scene import Arrow, Dots, Line, Mark
from ..numerals import factor, shown
from ..sheet import Sheet, kind
from ._shared import LETTERS, ask_z, described, grid, points, small_weights


def _on_the_grid(sheet: Sheet, v: Any) -> Any:
    spots = np.indices((9, 9)).reshape(2, -1).T - 4
    return spots[sheet.convention.z(v, spots) == 0]


def _normal(foot: Any, w: Any) -> Arrow:
    return Arrow("w", foot, foot + 1.5 * w / np.hypot(*w), label="w")


@kind(lesson=2, title="A line from its weights", needs_bias=True)
def line(sheet: Sheet) -> None:
    """Draw the boundary of a perceptron, and find which side is which."""
    c = sheet.convention
    while True:
        v = np.append(small_weights(sheet, 4)[:2], sheet.integer(-6, 6))
        if v[-1] and len(spots := _on_the_grid(sheet, v)) > 1:
            break
    p, q = sorted(spots, key=lambda spot: (spot.all(), abs(spot).sum()))[:2]

    def off_the_line(x: Any) -> str | None:
        z = c.z(v, x)
        return f"There z = {c.working(v, x)} = {shown(z)}, not 0." if abs(z) > 0.021 else None

    def wrong_side(x: Any) -> str | None:
        z = c.z(v, x)
        return None if z > 0 else f"There z = {c.working(v, x)} = {shown(z)}, which is not above 0."

    sheet.say(f"A perceptron has {described(c, v)}. Find two points of its boundary, and draw it.")
    sheet.draw(grid(c))
    why = "Choose one coordinate, and solve z = 0 for the other. At {}, z = {} = 0."
    first = sheet.ask("One point", p, why.format(shown(p), c.working(v, p)), fault=off_the_line)
    q = p if np.allclose(first, q) else q
    sheet.ask(
        "Another point",
        q,
        f"At {shown(q)}, z = {c.working(v, q)} = 0 too.",
        fault=lambda x: (
            "That is the same point." if np.allclose(x, first, atol=0.1) else off_the_line(x)
        ),
    )
    inside = p + np.sign(v[:2])
    why = f"w points to that side. At {shown(inside)}, z = {shown(c.z(v, inside))}."
    sheet.ask(
        f"A point off the line, on the side of class {c.name(1)}", inside, why, fault=wrong_side
    )
    marks: list[Mark] = [Dots("found", [p, q]), _normal(p, v[:2])]
    sheet.picture = (grid(c, "The boundary", v=v, marks=marks),)


@kind(lesson=2, title="Weights from a line", needs_bias=True)
def weights(sheet: Sheet) -> None:
    """Find w and b for a line that has been drawn."""
    c = sheet.convention
    while True:
        p, q, inside = X = points(sheet, 3)
        w = (q - p)[::-1] * [1, -1] // math.gcd(*(q - p))
        if w.all() and abs(w).max() <= 3 and w @ p and abs(w @ (inside - p)) > np.hypot(*w):
            break
    w = w * np.sign(w @ (inside - p))
    sheet.say(
        f"A perceptron's boundary passes through A = {shown(p)} and B = {shown(q)}, and it puts "
        f"C = {shown(inside)} in class {c.name(1)}. Find weights and a bias for it."
    )
    v = np.append(w, -w @ p)
    sheet.draw(grid(c, X=X, v=v, marks=[Dots("given", X)]))

    def fault(u: Any) -> str | None:
        if not u.any():
            return "With w = 0 there is no boundary."
        if abs(u @ (q - p)) > 0.01 * np.hypot(*u) * np.hypot(*(q - p)):
            is_along = abs(u @ w) < 1e-9
            start = (
                "That runs along the line." if is_along else "That is not at right angles to it."
            )
            return f"{start} w·(B − A) must be 0, and is {shown(u @ (q - p))}."
        return None if u @ w > 0 else "That is at right angles to the line, but points away from C."

    why = (
        f"The line runs along B − A = {shown(q - p)}. Swapping those numbers and changing one sign "
        f"gives a right angle. Choose the sign that points toward C: {shown(w)}, or any positive "
        "multiple of it."
    )
    u = sheet.ask("w", w, why, 2, fault=fault)
    u = u if np.any(u) else w
    low, high = sorted([-u @ p, -u @ q])  # the same, unless w is wrong or rounded

    def wrong_bias(b: float) -> str | None:
        if min(abs(b - low), abs(b - high)) < 0.011 * abs(u).max():
            return None
        return f"With your w, z at A would be {shown(u @ p + b)}, not 0."

    why = (
        f"z must be 0 at A, so b = −w·A = −({factor(u[0])}·{factor(p[0])} + "
        f"{factor(u[1])}·{factor(p[1])}) = {shown(-u @ p)}."
    )
    slips = {"That is the threshold, w·A. The bias is minus the threshold.": u @ p}
    sheet.ask("b", -u @ p, why, 1, slips, wrong_bias)
    sheet.picture = (
        grid(c, "w points to C's side", X, v=v, marks=[Dots("given", X), _normal(p, w)]),
    )


@kind(lesson=2, title="Distance and margin")
def distance(sheet: Sheet) -> None:
    """Find signed distances, and the geometric margin."""
    c = sheet.convention
    while True:
        w = np.array(sheet.shuffled([3, 4])) * [sheet.choice([-1, 1]) for _ in range(2)]
        v = np.append(w, [sheet.choice([-4, -3, -2, -1, 1, 2, 3, 4])] * c.bias)
        z = c.z(v, X := points(sheet, 3))
        if z.min() < 0 < z.max() and abs(z).min() > 1 and abs(z).max() < 19 and len({*abs(z)}) == 3:
            break
    y = c.output(z)
    sheet.say(
        f"The perceptron with {described(c, v)} gets these three points right. Find the signed "
        "distance d of each from its boundary, and its geometric margin on them."
    )
    slips: dict[str, Any] = {
        "That is ‖w‖², before the square root.": 25,
        "Square the entries before adding.": 7,
    }
    slips["The bias is no part of this length."] = np.linalg.norm(v)
    length = sheet.ask("‖w‖", 5, f"‖w‖ = √({factor(w[0])}² + {factor(w[1])}²) = 5.", slips=slips)
    sheet.table("Point", "x", "y", "z", "d")
    found = []
    for name, x, label in zip(LETTERS, X, y, strict=False):
        sheet.row(name, x, c.name(label))
        own = ask_z(sheet, v, x, worth=0.5)
        d = own / length
        slips = {"d keeps the sign of z.": -d, "Divide by ‖w‖, not by its square.": d / length}
        why = f"d = z/‖w‖ = {shown(own)}/{factor(length)} = {shown(d)}."
        found.append(sheet.ask("d", d, why, 0.5, slips))
    margin = min(np.abs(found))
    slips = {
        "Distances are compared by size, without their signs.": min(found),
        "The margin is set by the nearest point, not the furthest.": max(np.abs(found)),
    }
    why = f"It is the distance to the nearest point: the least of {shown(np.abs(found))[1:-1]}."
    sheet.ask("The margin", margin, why, slips=slips)
    paths = np.stack([X, geometry.project(c.model(v), X)], axis=1)
    sheet.picture = (grid(c, "The distances", X, y, v, [Line("d", paths, dashed=True)]),)
