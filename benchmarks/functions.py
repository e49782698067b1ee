"""Every public function at two sizes; then every exercise, command and lesson."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from nbclient import NotebookClient

from perceptron_lab import Perceptron, datasets, geometry, separability, train
from perceptron_lab.course.lab import lesson_files
from perceptron_lab.views import draw
from tests import jupyter
from tests.answers import EXERCISES, namespace_of

from .timing import medians, ms, seconds, table


def functions(n: int, folder: Path) -> dict[str, Callable[[], Any]]:
    data, flat = datasets.noisy(n, 10, seed=1), datasets.noisy(n, seed=1)
    X, y = data
    model, run = Perceptron(np.arange(10), 1), train(X, y, max_epochs=5)
    file, header = folder / f"{n}.csv", ",".join([*data.feature_names, "label"])
    np.savetxt(file, np.column_stack([X, y]), "%.5g", ",", header=header, comments="")
    measures = (geometry.signed_distance, geometry.project)
    return {
        "`predict`, `net_input`, `accuracy`": lambda: (
            model.predict(X),
            model.net_input(X),
            model.accuracy(X, y),
        ),
        "`signed_distance`, `project`, `margin`": lambda: (
            [f(model, X) for f in measures],
            geometry.margin(model, X, y),
        ),
        "`radius`, `signed_points`": lambda: (geometry.radius(X), geometry.signed_points(X, y)),
        "`train`, 5 epochs": partial(train, X, y, max_epochs=5),
        "`train`, shuffled": partial(train, X, y, max_epochs=5, order="shuffled"),
        "`train`, random mistakes": partial(train, X, y, max_epochs=5, order="random_mistake"),
        "`train`, from lists": partial(train, X.tolist(), y.tolist(), max_epochs=5),
        "`run.steps`, all": lambda: list(run.steps),
        "`run.path`, `run.averaged`": lambda: (run.path(), run.averaged()),
        "`run.pocket`": run.pocket,
        "`separability`": partial(separability, X, y),
        "`noisy`, `separable`, `split`": lambda: datasets.noisy(n, 10).split(),
        "`read_csv`": partial(datasets.read_csv, file, "label"),
        "`draw.boundaries`, with its PNG": lambda: draw.boundaries(
            Perceptron([1, 1]), flat
        )._repr_mimebundle_(),
    }


def check_times(name: str) -> list[float]:
    """The first check of a right answer, which draws the cases, and of a wrong one."""
    exercise = EXERCISES[name]
    sources = exercise.solution_source, exercise.wrong_source(list(exercise.misconceptions)[-1])
    return [
        seconds(partial(eval, f"check({name})._repr_html_()", namespace_of(s))) for s in sources
    ]


def command(*words: Any) -> None:
    subprocess.run(
        [sys.executable, "-m", "perceptron_lab", *words], check=True, capture_output=True
    )


def start(folder: Path) -> None:
    with jupyter.server(folder):
        pass


if __name__ == "__main__":
    train(*datasets.noisy(100_000), max_epochs=50)  # big enough to load numba
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large = functions(1_000, folder), functions(10_000, folder)
        rows = ([key, *map(ms, medians(small[key], large[key], repeats=5))] for key in small)
        table(["ms, with 10 features", "1,000 points", "10,000 points"], rows)
        table(
            ["`check`, ms", "right", "wrong"],
            ([f"`{e}`", *map(ms, check_times(e))] for e in EXERCISES),
        )
        solved = folder / "solved"
        commands = {
            "`start`, up and down again": partial(start, folder / "lessons"),
            "`release`": partial(command, "release", folder / "blank"),
            "`solutions`": partial(command, "solutions", solved),
            "`check`, one lesson": partial(command, "check", solved / lesson_files()[0].name),
            "`check`, all lessons": partial(command, "check", solved),
            "`gradescope`": partial(command, "gradescope", folder / "a.zip", "--lessons", "1-7"),
            "`paper`, 200 versions of every kind, with keys": partial(
                command, "paper", folder / "papers", "--versions", "200"
            ),
        }
        commands |= {
            f"`{path.stem}`, with a new kernel": partial(
                lambda p: NotebookClient(nbformat.read(p, 4)).execute(), path
            )
            for path in lesson_files()
        }
        table(
            ["Command or lesson", "s"],
            ([key, f"{seconds(go):.1f}"] for key, go in commands.items()),
        )
