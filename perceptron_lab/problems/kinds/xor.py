"""Lesson 5."""

import itertools
from typing import Any

import numpy as np

from ..._numerics.nearest import nearest_point
from ...separability import separability
from ...views import planar
from ...views.scene import Dots
from ..numerals import shown
from ..sheet import Sheet, kind
from ._shared import (
    LETTERS,
    ask_output,
    ask_z,
    corners,
    described,
    first_wrong,
    grid,
    points,
    small_weights,
)


def _distance(point: Any, hull: Any) -> float:
    return float(np.linalg.norm(nearest_point(hull - point)[0] @ (hull - point)))


@kind(lesson=5, title="A separator or a witness", needs_bias=True)
def witness(sheet: Sheet) -> None:
    """Separate one data set, and find a point in both hulls of another."""
    c, y = sheet.convention, np.array(sheet.shuffled([0, 0, 1, 1, sheet.integer(0, 1)]))
    while True:
        v = np.append(small_weights(sheet, 2)[:2], sheet.integer(-3, 2) + 0.5)
        easy = points(sheet, 5)
        fits = np.all(c.output(c.z(v, easy)) == y)
        if fits and not any(separability(easy[:, [axis]], y) for axis in (0, 1)):
            break
    while True:  # two segments that cross on the grid, or halfway between its lines
        hard = points(sheet, 5)
        pairs = itertools.product(*(itertools.combinations(hard[y == k], 2) for k in (0, 1)))
        crossings = [x for (a, b), (p, q) in pairs if (x := _crossing(a, b, p, q)) is not None]
        if crossings and not np.any(2 * (shared := crossings[0]) % 1):
            break
    names = sheet.shuffled("PQ")
    data = dict(sorted(zip(names, (easy, hard), strict=True), key=lambda pair: pair[0]))
    sheet.say("Just one of the data sets P and Q is linearly separable.")
    sheet.table("Point", *LETTERS[:5])
    for name, X in data.items():
        sheet.row(f"x in {name}", *X)
    sheet.row("y", *map(c.name, y))
    sheet.draw(*(grid(c, name, X, y) for name, X in data.items()))
    why = f"The classes' convex hulls are apart in {names[0]}, and meet in {names[1]}."
    sheet.ask("The separable one", names[0], why, choices="PQ")
    why = f"One answer is {described(c, v)}. Point by point, z = {shown(c.z(v, easy))[1:-1]}."
    sheet.ask(
        "A separator (w₁, w₂, b) for it",
        v,
        why,
        2,
        fault=lambda v: first_wrong(c, v, easy, y, LETTERS),
    )

    def fault(point: Any) -> str | None:
        outside = [c.name(k) for k in (0, 1) if _distance(point, hard[y == k]) > 0.01]
        return (
            f"In {names[1]}, that is outside the hull of class {outside[0]}." if outside else None
        )

    why = (
        f"In {names[1]}, a segment between points of one class crosses one of the other class "
        f"at {shown(shared)}."
    )
    sheet.ask("For the other, a point in both classes' hulls", shared, why, 2, fault=fault)
    marks = [*planar.hull_marks(hard * 1.0, y), Dots("witness", [shared], "ink", "diamond", 6)]
    sheet.picture = (
        grid(c, f"{names[0]}: a separator", easy, y, v),
        grid(c, f"{names[1]}: a witness", hard, y, marks=marks),
    )


def _crossing(a: Any, b: Any, p: Any, q: Any) -> Any:
    """Where two segments cross, away from their ends; or None."""

    def cross(u: Any, v: Any) -> int:
        return int(u[0] * v[1] - u[1] * v[0])

    whole = cross(b - a, q - p)
    along = [cross(p - a, other) for other in (q - p, b - a)]
    return (
        a + (b - a) * along[0] / whole if whole and all(0 < t / whole < 1 for t in along) else None
    )


@kind(lesson=5, title="A network's truth table", needs_bias=True)
def network(sheet: Sheet) -> None:
    """Work through two layers, and say whether one perceptron could do the same."""
    c, X, wants_xor = sheet.convention, corners(2), sheet.integer(0, 1)

    def is_xor(y: Any) -> bool:
        return bool(y[0] == y[3] != y[1] == y[2])

    while True:
        *hidden, last = (
            small_weights(sheet, 2) + [0, 0, sheet.choice([-0.5, 0.5])] for _ in range(3)
        )
        H = np.column_stack([c.output(c.z(unit, X)) for unit in hidden])
        y = c.output(c.z(last, H if c.labels == "0/1" else 2 * H - 1))
        if (
            len({*map(tuple, H)}) > 2
            and all(0 != np.ptp(y ^ h) for h in [0, *H.T])
            and is_xor(y) == wants_xor
        ):
            break
    sheet.say(
        f"The hidden unit h₁ has {described(c, hidden[0])}, and h₂ has "
        f"{described(c, hidden[1])}. The "
        f"output unit takes (h₁, h₂) as its input, and has {described(c, last)}. Fill in the table."
    )
    sheet.table("Input", "h₁", "h₂", "z of the output unit", "ŷ")
    outputs = []
    for x in X:
        sheet.row(x)
        h = []
        for name, unit in zip(("h₁", "h₂"), hidden, strict=True):
            z = c.z(unit, x)
            why = f"Its z = {c.working(unit, x)} = {shown(z)}, so {name} = {c.name(c.output(z))}."
            slips = {"That is its z. A hidden unit passes on its output.": z}
            h.append(sheet.ask(name, c.label(c.output(z)), why, 0.5, slips))
        outputs.append(ask_output(sheet, ask_z(sheet, last, h, worth=0.5), worth=0.5))
    why = (
        "That column is XOR or its opposite, which no line separates."
        if is_xor(outputs)
        else "Only XOR and its opposite are not separable, and that column is neither."
    )
    sheet.ask(
        "Could one perceptron give that last column?",
        "no" if is_xor(outputs) else "yes",
        why,
        choices=("yes", "no"),
    )
    panel = grid(c, "The hidden units' boundaries", X, y, limits=(-1.5, 2.5), names=())
    panel.marks[1:1] = [
        planar.boundary_line(c.model(unit), panel.frame, dashed=bool(k))
        for k, unit in enumerate(hidden)
    ]
    panel.key += [("line", "ink", "h₁"), ("dashed", "ink", "h₂")]
    sheet.picture = (panel,)
