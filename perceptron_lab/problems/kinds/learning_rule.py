"""Lesson 3."""

import re
from typing import Any

import numpy as np

from ...learning import train
from ...runs import Run
from ...views import planar
from ..numerals import factor, shown
from ..sheet import Sheet, kind
from ._shared import LETTERS, ask_output, ask_z, described, grid, points, small_weights


def run_of(sheet: Sheet, X: Any, y: Any, epochs: int, start: Any = None, rate: float = 1) -> Run:
    c = sheet.convention
    first = None if start is None else c.model(start)
    return train(X, y, rate, first, c.tie, c.bias, epochs)


def vectors(sheet: Sheet, run: Run) -> Any:
    return run.path()[:, : None if sheet.convention.bias else -1]


def examples(sheet: Sheet, count: int, reach: int = 2) -> tuple[Any, Any]:
    """Points with labels, of both classes."""
    labels = [0, 1, *(sheet.integer(0, 1) for _ in range(count - 2))]
    return points(sheet, count, reach), np.array(sheet.shuffled(labels))


def list_examples(sheet: Sheet, X: Any, y: Any) -> None:
    sheet.table("Point", *LETTERS[: len(y)])
    sheet.row("x", *X)
    sheet.row("y", *map(sheet.convention.name, y))


def ask_for_trace(sheet: Sheet, X: Any, y: Any, v: Any, visits: int) -> None:
    """A row for each visit, from the start v, with η = 1."""
    c, old, changes = sheet.convention, v, 0
    second = "Mistake?" if c.tie == "mistake" else "ŷ"
    sheet.table("Visit", "x", "y", "z", second, f"{c.weights} after")
    for visit in range(visits):
        x, label = X[visit % len(y)], y[visit % len(y)]
        sheet.row(f"{visit + 1}", x, c.name(label))
        z = ask_z(sheet, v, x, worth=0.5, old=old)
        if c.tie == "mistake":
            due = "yes" if c.error(z, label) else "no"
            side = f"so ŷ = {c.name(c.output(z))}, and y = {c.name(label)}"
            why = f"z = {shown(z)}, {side if z else 'which always counts as a mistake'}."
            said = sheet.ask(second, due, why, 0.5, choices=("yes", "no"))
            error = (2 * label - 1) * (said == "yes")
        else:
            error = label - ask_output(sheet, z, worth=0.5)
        new, sign = c.updated(v, x, error), 2 * label - 1
        step = shown(c.updated(np.zeros(len(v)), x, 1))
        why = f"The output is right, so they stay at {shown(v)}."
        slips = {"There is no update where the output is right.": c.updated(v, x, sign)}
        if error:
            why = (
                f"A mistake on class {c.name(label)}, so {shown(v)} {'−+'[label]} {step} = "
                f"{shown(new)}."
            )
            slips = {
                "This visit is a mistake, so it needs an update.": v,
                "That update goes the wrong way.": c.updated(v, x, -error),
                "That is twice the update: x is added or subtracted once.": c.updated(
                    v, x, 2 * error
                ),
                "The bias must change too.": np.append(new[:2], v[2:]),
                "The bias has gone the wrong way.": np.append(new[:2], v[2:] - error),
            }
        old, v = v, sheet.ask(c.weights, new, why, 1, slips)
        changes += not np.array_equal(old, v)
    sheet.is_dodged = changes < 2


@kind(lesson=3, title="The trace of a run", trains=True)
def trace(sheet: Sheet) -> None:
    """Carry out the learning rule for two epochs."""
    c = sheet.convention
    while True:
        (X, y), start = examples(sheet, 3), small_weights(sheet, 2)
        path = vectors(sheet, run := run_of(sheet, X, y, 2, start))
        is_mixed = 3 <= run.n_updates <= 5 and len({*y[run.indices]}) == 2 and run.n_epochs == 2
        if (
            is_mixed
            and path[:, :2].any(axis=1).all()
            and abs(path).max() <= 5
            and not any(c.error(c.z(path[-1], x), label) for x, label in zip(X, y, strict=True))
        ):
            break
    sheet.say(f"Start from {described(c, start)}, with η = 1. Run two epochs on three points.")
    ask_for_trace(sheet, X, y, start, 6)
    panel = grid(
        c,
        "The start, dashed, and the end",
        X,
        y,
        path[-1],
        limits=(-3.5, 3.5),
        names=("1, 4", "2, 5", "3, 6"),
    )
    panel.marks.insert(2, planar.boundary_line(run.start, panel.frame, "start", dashed=True))
    sheet.picture = (panel,)


@kind(lesson=3, title="Weights from the mistakes", trains=True)
def counts(sheet: Sheet) -> None:
    """Find the final weights from the number of mistakes on each point."""
    c = sheet.convention
    while True:
        X, y = examples(sheet, 4)
        run = run_of(sheet, X, y, 6)
        times = np.bincount(run.indices, minlength=4)
        if (
            run.outcome == "converged"
            and 4 <= times.sum() <= 8
            and np.count_nonzero(times) == 3
            and run.model.weights.all()
            and len({*y[run.indices]}) == 2
        ):
            break
    new = next(x for x in points(sheet, 5) if x.tolist() not in X.tolist())
    sheet.say(
        "A run began with every weight at 0, and used η = 1. The table has the number of mistakes "
        "that it made on each point. Find where it ended, without tracing it."
    )
    list_examples(sheet, X, y)
    sheet.row("Mistakes", *times)
    signed = times * (2 * y - 1)
    terms = " ".join(f"{'−+'[k]} {n}·{shown(x)}" for n, k, x in zip(times, y, X, strict=True) if n)
    slips = {
        f"A mistake on class {c.name(0)} subtracts x.": times @ X,
        "Each point counts once for every mistake on it.": np.sign(signed) @ X,
        "The signs are the wrong way round.": -signed @ X,
    }
    why = (
        f"Each mistake added or subtracted its point: w = {re.sub('^[+] |(?<=^−) ', '', terms)} = "
        f"{shown(signed @ X)}."
    )
    v = sheet.ask("w", signed @ X, why, 2, slips)
    if c.bias:
        why = (
            f"Each added or subtracted 1: b = {' + '.join(map(factor, signed))} = "
            f"{shown(signed.sum())}."
        )
        slips = {f"A mistake on class {c.name(0)} subtracts 1.": times.sum()}
        v = np.append(v, sheet.ask("b", signed.sum(), why, slips=slips))
    ask_output(sheet, ask_z(sheet, v, new, f"z at the new point {shown(new)}", 0.5), "ŷ there", 0.5)
    sheet.picture = (grid(c, "Where the run ended", X, y, vectors(sheet, run)[-1]),)


@kind(lesson=3, title="Order, start and η", trains=True)
def effects(sheet: Sheet) -> None:
    """See what changes when a run has another order, start or learning rate."""
    c = sheet.convention
    while True:
        (X, y), start = examples(sheet, 3), small_weights(sheet, 2)
        orders = [X, X[::-1], X], [y, y[::-1], y], [None, None, start]
        runs = [
            run_of(sheet, points, labels, 1, v) for points, labels, v in zip(*orders, strict=True)
        ]
        ends = [vectors(sheet, run)[-1] for run in runs]
        if (
            all(run.n_updates == 2 and run.model.weights.any() for run in runs)
            and len({*map(shown, [*ends, ends[0] + start])}) == 4
        ):
            break
    rate = sheet.choice([0.5, 2, 3, 4, 10])
    sheet.say(
        f"Find {c.weights} after one epoch on these points. Two of the five need no new trace."
    )
    list_examples(sheet, X, y)
    sheet.table("Run", "Order", "Start", "η", f"{c.weights} after")

    def traced(number: int, order: str, run: Run, slips: dict[str, Any]) -> Any:
        path = vectors(sheet, run)
        sheet.row(number, ", ".join(order), path[0], 1)
        names = " and ".join(order[k] for k in run.indices)
        why = f"The mistakes are at {names}: {' → '.join(map(shown, path))}."
        return sheet.ask(c.weights, path[-1], why, 2, slips)

    def scaled(number: int, first: Any, end: Any) -> None:
        sheet.row(number, "A, B, C", rate * first, rate)
        why = (
            f"The start and every step are {shown(rate)} times those of run {number - 1}, which "
            "changes no sign of z. So the mistakes are the same: "
            f"{shown(rate)}·{shown(end)} = {shown(rate * end)}."
        )
        sheet.ask(
            c.weights,
            rate * end,
            why,
            slips={"The mistakes stay, but the weights are scaled.": end},
        )

    scaled(2, 0 * start, traced(1, "ABC", runs[0], {}))
    traced(3, "CBA", runs[1], {"That is run 1. Another order makes other mistakes.": ends[0]})
    slips = {
        "That is run 1 added to the start. Another start makes other mistakes.": ends[0] + start
    }
    scaled(5, start, traced(4, "ABC", runs[2], slips))
    titles = "Runs 1 and 2", "Run 3"
    sheet.picture = tuple(
        grid(c, title, X, y, end, limits=(-3.5, 3.5))
        for title, end in zip(titles, ends, strict=False)
    )
