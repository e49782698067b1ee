"""`perceptron-lab grade` beside nbgrader, then on large classes. Run it on a quiet machine."""

import compileall
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import psutil

from perceptron_lab.course.catalogue import lesson_files
from perceptron_lab.exercises.keys import make_key
from perceptron_lab.exercises.plain import unpack
from perceptron_lab.grading.run.confinement import PACKAGE
from perceptron_lab.grading.run.portable import image
from tests.answers import EXERCISES
from tests.classes import Graded, as_bytes, code, notebook
from tests.exercises.other_styles import ANSWERS

from .rivals import Nbgrader, Notebooks, stripped, whole
from .timing import seconds, table

NAMES = {lesson: path.name for lesson, path in enumerate(lesson_files(), 1)}
FIRST, ALL = range(1, 2), range(1, 8)
# Scratch cells, with the share of notebooks that have each. Every notebook tries two answers.
TRIAL = "from numpy import array\nresult = {name}(*{arguments})\nprint(result)"
SCRATCH = {
    "hint({name})": 0.5,
    "v = np.arange(6).reshape(2, 3)\nv.T @ v, v.sum(axis=0)": 0.5,
    "{name}(undefined)": 0.2,
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([0, 1, 0])\nplt.show()": 0.1,
    "explore.boundary(datasets.gate('OR'))": 0.1,
}


def handed_in(rng: random.Random, lesson: int) -> list[Any]:
    """Two thirds of the answers right, in various styles; the rest with a slip, or blank."""
    answers = {}
    for name, exercise in ((n, e) for n, e in EXERCISES.items() if e.lesson == lesson):
        others = ("Perceptron", *(f"{earlier}(" for earlier in exercise.builds_on))
        standalone = [s for s in ANSWERS[name] if not any(word in s for word in others)]
        right = rng.choice([exercise.solution_source, *standalone])
        wrong = exercise.wrong_source(rng.choice(list(exercise.misconceptions)))
        answers[name] = rng.choices([right, wrong, exercise.stub_source], [6, 2, 1])[0]
    cells = notebook(lesson, **answers)["cells"]
    scratch = [TRIAL, TRIAL, *(cell for cell, share in SCRATCH.items() if rng.random() < share)]
    for k, cell in enumerate(scratch):
        name = rng.choice(list(answers))
        source = cell.format(name=name, arguments=[*map(unpack, rng.choice(cases(name)))])
        place = [cell["id"] for cell in cells].index(f"check-{name}")
        cells.insert(place + 1, code(source) | {"id": f"scratch-{k}"})
    return cells


@cache
def cases(name: str) -> list[Any]:
    return make_key(EXERCISES[name], 0).parts[0].cases


def a_class(size: int, lessons: range) -> Iterator[tuple[str, Notebooks]]:
    rng = random.Random(size)
    for k in range(size):
        yield f"s{k:04}", {NAMES[lesson]: handed_in(rng, lesson) for lesson in lessons}


def download(path: Path, size: int, lessons: range) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for student, notebooks in a_class(size, lessons):
            for name, cells in notebooks.items():
                archive.writestr(f"{student}/{name}", as_bytes({"cells": cells}))
    return path


def grade(source: Path, *options: str, watch_memory: bool = False) -> tuple[Graded, float]:
    """Also returns the peak memory of all the grader's processes together, in MB."""
    out, peak = source.with_suffix(""), 0
    command = [sys.executable, "-m", "perceptron_lab", "grade", source, "--out", out, *options]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        time.sleep(0.2)
    assert not process.wait()
    return Graded(0, "", out), peak / 2**20


def side_by_side(folder: Path, size: int, lessons: range, form: Callable[..., Any]) -> list[str]:
    (folder := folder / f"{len(lessons)}-{form.__name__}").mkdir()
    source, results = download(folder / "class.zip", size, lessons), []
    students = {
        student: {name: form(cells) for name, cells in notebooks.items()}
        for student, notebooks in a_class(size, lessons)
    }
    blank = {NAMES[lesson]: form(notebook(lesson)["cells"]) for lesson in lessons}
    rival = Nbgrader(folder, blank, students)
    ours = seconds(lambda: results.append(grade(source)[0].results["students"]))
    theirs = seconds(lambda: results.append(rival.grade()))
    agreed = sum(
        results[1][s["student"]] == sum(q["status"] == "passed" for q in s["questions"].values())
        for s in results[0]
    )
    title = f"{size} students, {len(lessons)} of 7 lessons, {form.__name__}"
    return [title, f"{ours:.1f}", f"{theirs:.0f}", f"{theirs / ours:.0f}x", f"{agreed} of {size}"]


def scaling(folder: Path, size: int) -> list[str]:
    source, peaks = download(folder / f"{size}.zip", size, ALL), []
    wall = seconds(lambda: peaks.append(grade(source, watch_memory=True)[1]))
    again = seconds(lambda: grade(source))
    return [
        f"{size:,}",
        f"{wall:.1f}",
        f"{1000 * wall / size:.0f}",
        f"{peaks[0]:.0f}",
        f"{again:.1f}",
    ]


def sandboxes(folder: Path, size: int) -> list[str]:
    image()
    sources = {kind: folder / f"{kind}.zip" for kind in ("native", "portable")}
    shutil.copy(download(sources["native"], size, ALL), sources["portable"])
    native, portable = (
        seconds(partial(grade, path, f"--sandbox={kind}")) for kind, path in sources.items()
    )
    ours, theirs = (Graded(0, "", path.with_suffix("")).totals for path in sources.values())
    agreed = sum(ours[name] == theirs[name] for name in ours)
    return [
        f"{size}",
        f"{native:.1f}",
        f"{portable:.0f}",
        f"{portable / native:.1f}x",
        f"{agreed} of {size}",
    ]


if __name__ == "__main__":
    compileall.compile_dir(PACKAGE, quiet=1)  # as pip does, and has done for nbgrader
    with tempfile.TemporaryDirectory() as name:
        rounds = [(100, FIRST, stripped), (100, FIRST, whole), (60, ALL, whole)]
        header = ["", "ours, s", "nbgrader, s", "ratio", "same score"]
        table(header, (side_by_side(Path(name), *each) for each in rounds))
        header = ["Students, all lessons", "s", "ms each", "peak MB", "regrade, s"]
        table(header, (scaling(Path(name), size) for size in (100, 300, 1000)))
        header = ["Students, all lessons", "native, s", "portable, s", "ratio", "same total"]
        table(header, [sandboxes(Path(name), 200)])
