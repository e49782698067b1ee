"""Lesson 6."""

import numpy as np

from ...separability import separability
from ..numerals import shown
from ..sheet import Sheet, kind
from ._shared import LETTERS, grid, small_weights
from .learning_rule import examples, list_examples, run_of, vectors


@kind(lesson=6, title="The pocket and the average")
def pocket(sheet: Sheet) -> None:
    """Choose the best weights of a run, and average them over its visits."""
    c = sheet.convention
    while True:
        X, y = examples(sheet, 5)
        run = run_of(sheet, X, y, 2, small_weights(sheet, 2))
        if run.n_epochs < 2 or run.n_updates not in (3, 4):
            continue
        held = [shown(visit.after.vector[: 2 + c.bias]) for visit in run.table()]
        path = [v for v in vectors(sheet, run) if shown(v) in held]
        scores = [int(np.sum(c.output(c.z(v, X)) == y)) for v in path]
        if (
            len({*held}) == len(path) == 4
            and scores[-1] < max(scores)
            and all(v[:2].any() for v in path)
            and run.averaged().weights.any()
            and not separability(X, y, c.bias)
        ):
            break
    times = np.array([held.count(shown(v)) for v in path])
    sheet.say("A run made ten visits to these points, which cannot be separated.")
    list_examples(sheet, X, y)
    sheet.say(
        "It held four models in turn, each for some of those visits. Score each on the five points."
    )
    sheet.table("Model", c.weights, "Visits", "Points right")
    found = []
    for number, (v, visits, score) in enumerate(zip(path, times, scores, strict=True), 1):
        sheet.row(number, v, visits)
        right = [
            name for name, x, k in zip(LETTERS, X, y, strict=False) if c.output(c.z(v, x)) == k
        ]
        why = f"z = {shown(c.z(v, X))[1:-1]}, which is right at {', '.join(right) or 'no point'}."
        slips = {
            "That is the other rule for ties.": np.sum(
                (c.output(c.z(v, X)) ^ (c.z(v, X) == 0)) == y
            ),
            "That is the number that are wrong.": 5 - score,
        }
        found.append(sheet.ask("Points right", score, why, slips=slips))
    best = str(np.argmax(found) + 1)
    slips = {"The pocket goes by the score, not by which came last.": "4"}
    why = (
        f"Model {best} is the first to get {shown(max(found))} right, and no later one does better."
    )
    sheet.ask(
        "The model in the pocket (the earliest, if several tie)",
        best,
        why,
        1,
        slips,
        choices="1234",
    )
    mean = times @ path / 10
    slips = {
        "Each model counts once for every visit that it lasted.": np.mean(path, axis=0),
        "Divide by the 10 visits.": 10 * mean,
    }
    terms = " + ".join(f"{n}·{shown(v)}" for n, v in zip(times, path, strict=True))
    sheet.ask(f"The averaged {c.weights}", mean, f"({terms})/10 = {shown(mean)}.", 2, slips)
    models = {"The pocket": path[np.argmax(scores)], "The average": mean}
    sheet.picture = tuple(
        grid(c, title, X, y, v, limits=(-3.5, 3.5)) for title, v in models.items()
    )
