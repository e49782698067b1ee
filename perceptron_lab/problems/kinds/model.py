"""Lesson 1."""

import itertools
from typing import Any

import numpy as np

from ...separability import separability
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


@kind(lesson=1, title="Outputs")
def outputs(sheet: Sheet) -> None:
    """Work out z and ŷ for four points, one of them a tie."""
    c = sheet.convention
    while True:
        v, X = small_weights(sheet, 3), points(sheet, 4)
        if sorted(np.sign(z := c.z(v, X))) in ([-1, -1, 0, 1], [-1, 0, 1, 1]) and abs(z).max() < 13:
            break
    sheet.say(f"A perceptron has {described(c, v)}. Find its net input and output for each point.")
    sheet.table("Point", "x", "z", "ŷ")
    for name, x in zip(LETTERS, X, strict=False):
        sheet.row(name, x)
        ask_output(sheet, ask_z(sheet, v, x), worth=0.5)
    sheet.picture = (grid(c, "The points, by their outputs", X, c.output(z), v),)


def clashes(X: Any, y: Any) -> list[Any]:
    """Two rows of class 1, then two of class 0 that have the same sum."""
    ones, zeros = (list(itertools.combinations(np.flatnonzero(y == k), 2)) for k in (1, 0))
    return [(*a, *b) for a in ones for b in zeros if np.all(X[a[0]] + X[a[1]] == X[b[0]] + X[b[1]])]


@kind(lesson=1, title="Weights for a truth table", needs_bias=True)
def gate(sheet: Sheet) -> None:
    """Find weights for one truth table, and show why there are none for another."""
    c, X = sheet.convention, corners(3)
    while True:
        v = np.append(small_weights(sheet, 2, 3)[:3], sheet.integer(-4, 3) + 0.5)
        easy = c.output(c.z(v, X))
        if 3 <= easy.sum() <= 5 and all(
            np.diff(easy.reshape(2, 2, 2), axis=k).any() for k in range(3)
        ):
            break
    while separability(X, hard := np.array(sheet.shuffled(easy.tolist()))):
        pass
    names = sheet.shuffled("PQ")
    sheet.say("One perceptron can compute just one of the two gates P and Q.")
    sheet.table("Row", *map(str, range(1, 9)))
    sheet.row("x", *("".join(map(str, x)) for x in X))
    for name, y in sorted(zip(names, (easy, hard), strict=True), key=lambda pair: pair[0]):
        sheet.row(name, *map(c.name, y))
    why = f"The weights below compute {names[0]}, and the four rows rule out {names[1]}."
    sheet.ask("The gate that it can compute", names[0], why, choices="PQ")
    rows = [f"row {k}" for k in range(1, 9)]
    why = f"One answer is {described(c, v)}. Row by row, z = {shown(c.z(v, X))[1:-1]}."
    sheet.ask("Its (w₁, w₂, w₃, b)", v, why, 3, fault=lambda v: first_wrong(c, v, X, easy, rows))

    def fault(numbers: Any) -> str | None:
        if not set(numbers) <= set(range(1, 9)) or len(set(numbers)) < 4:
            return "Give four different rows, by their numbers from 1 to 8."
        ones, zeros = ([int(n) - 1 for n in numbers if hard[int(n) - 1] == k] for k in (1, 0))
        if len(ones) != 2:
            return (
                f"In {names[1]}, {len(ones)} of those rows are of class {c.name(1)}. Two must be."
            )
        sums = [shown(X[pair].sum(axis=0)) for pair in (ones, zeros)]
        return None if sums[0] == sums[1] else f"The two pairs add up to {' and '.join(sums)}."

    sheet.say(
        "For the other gate, find two rows of each class such that the two pairs' inputs have the "
        "same sum. Their net inputs then have the same sum too, which no perceptron can allow."
    )
    a, b, p, q = found = np.add(clashes(X, hard)[0], 1)
    why = (
        f"In {names[1]}, rows {a} and {b} are of class {c.name(1)}, and rows {p} and {q} are not. "
        f"Each pair adds up to {shown(X[a - 1] + X[b - 1])}, so whatever the weights, "
        "each pair's z "
        "add up to the same number. But the first pair's must add up to more."
    )
    sheet.ask("The four rows", found, why, 2, fault=fault)
