"""The grader and `perceptron-lab check` must give the points that a real kernel gives.

The reference is Restart and Run All on the whole lesson, going on past errors. An answer earns the
better of what its check cell shows and what `check` gives at the very end. If its name is bound to
another function after the check cell, the last definition alone counts.
"""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from perceptron_lab.course.catalogue import lesson_files
from tests.answers import EXERCISES
from tests.classes import code, grade, notebook, run, write_files

DIRECTIVE = re.compile(r"^#(---|markdown|top|below|end|replace|file)(?: (\S+))?$\n?", re.MULTILINE)

BEYOND_NUMPY = r"(?:import|from) (?:scipy|pandas|sklearn|sympy|numba|tqdm|matplotlib)"
# The shell's `meta` is out of an answer's way, and outlives %reset.
REMEMBER = "get_ipython().meta[{name!r}] = globals().get({name!r})"
REDEFINED = (
    "callable(globals().get({name!r})) and globals()[{name!r}] is not get_ipython().meta[{name!r}]"
)
CHECK_AGAIN = "__import__('perceptron_lab').check({name!r})"


@dataclass
class Answer:
    label: str
    exercise: str
    right: bool
    pieces: list[tuple[str, str | None, str]]  # a directive, its argument, and the text under it
    claims: set[str]  # the exercises, names and files that no other answer in its notebook may have
    needs: list[str]
    alone: bool

    @property
    def lesson(self):
        return EXERCISES[self.exercise].lesson

    @property
    def missing(self):
        return [package for package in self.needs if not find_spec(package)]

    def clashes_with(self, other):
        return (
            self.lesson != other.lesson or self.alone or other.alone or self.claims & other.claims
        )


def parse(block):
    header, _, body = block.partition("\n")
    label, exercise, mark, *words = header.split()
    options = {key: value.split(",") for key, _, value in (word.partition("=") for word in words)}
    assert mark in ("right", "wrong") and set(options) <= {"uses", "needs", "alone"}, header
    parts = ["replace", f"answer-{exercise}", *DIRECTIVE.split(body)]
    pieces = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
    claims = {exercise, *options.get("uses", []), *(name for _, name, _ in pieces if name)}
    claims |= EXERCISES.keys() & re.findall(r"(?<![.\w])\w+", body)
    needs = options.get("needs", [])
    return Answer(label, exercise, mark == "right", pieces, claims, needs, "alone" in options)


def read_answers():
    text = Path(__file__).with_name("styles.txt").read_text(encoding="utf-8")
    return [parse(block) for block in re.split(r"^=== ", text, flags=re.MULTILINE)[1:]]


ANSWERS = read_answers()


def packed(answers):
    """Groups that can share a notebook. The answers that are hardest to place go first."""
    groups = []
    for answer in sorted(answers, key=lambda a: -sum(bool(a.clashes_with(b)) for b in answers)):
        for group in groups:
            if not any(map(answer.clashes_with, group)):
                group.append(answer)
                break
        else:
            groups.append([answer])
    return groups


def position(cells, cell_id):
    return [cell["id"] for cell in cells].index(cell_id)


def submission(group):
    """The notebook that holds these answers, and the files beside it."""
    data, files = notebook(group[0].lesson), {}
    cells = data["cells"]
    for answer in group:
        above, check = f"answer-{answer.exercise}", f"check-{answer.exercise}"
        follows = {"above": above, "top": "imports", "below": check, "end": cells[-1]["id"]}
        for number, (directive, name, text) in enumerate(answer.pieces):
            if directive == "file":
                files[name] = text
            elif directive == "replace":
                cells[position(cells, name)]["source"] = text.rstrip("\n")
            else:
                cell = code(text.rstrip("\n"))
                if directive == "markdown":
                    cell = {"cell_type": "markdown", "metadata": {}, "source": cell["source"]}
                cell["id"] = f"{answer.label}-{number}"
                place = directive if directive in follows else "above"
                cells.insert(position(cells, follows[place]) + 1, cell)
                follows[place] = cell["id"]
    return data, files


def points_in(text, name):
    """The points in the last headline for this exercise, or None if there is none."""
    found = re.findall(rf"^\S {name}: [a-z ]+ \(([\d.]+) of [\d.]+ points?\)", text, re.MULTILINE)
    return float(found[-1]) if found else None


def kernel_points(group, folder):
    """Run the notebook in a folder of its own, so that nothing it writes is handed in."""
    data, files = submission(group)
    cells, names = data["cells"], [answer.exercise for answer in group]
    for name in names:
        remember = code(REMEMBER.format(name=name)) | {"id": f"remember-{name}"}
        cells.insert(position(cells, f"check-{name}") + 1, remember)
        cells.append(code(REDEFINED.format(name=name)) | {"id": f"redefined-{name}"})
        cells.append(code(CHECK_AGAIN.format(name=name)) | {"id": f"again-{name}"})

    work, private = folder / "work", folder / "private"
    work.mkdir(parents=True)
    private.mkdir()
    write_files(work, files)
    client = NotebookClient(
        nbformat.reads(json.dumps(data), as_version=4),
        allow_errors=True,
        timeout=300,
        resources={"metadata": {"path": str(work)}},
    )
    ran = client.execute(env=os.environ | {"IPYTHONDIR": str(private), "TMPDIR": str(private)})
    shown = {
        cell.id: output.data["text/plain"]
        for cell in ran.cells
        for output in cell.get("outputs", [])
        if output.output_type == "execute_result"
    }

    points = {}
    for name in names:
        in_place = points_in(shown.get(f"check-{name}", ""), name) or 0.0
        at_end = points_in(shown[f"again-{name}"], name)
        redefined = {"True": True, "False": False}[shown[f"redefined-{name}"]]
        points[name] = at_end if redefined else max(in_place, at_end)
    return points


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """For each label, the points from the kernel, from `grade` and from the `check` command."""
    root = tmp_path_factory.mktemp("styles")
    groups = packed([answer for answer in ANSWERS if not answer.missing])
    students = {f"s{number}": group for number, group in enumerate(groups)}
    with ThreadPoolExecutor(2) as pool:
        kernels = list(pool.map(kernel_points, groups, [root / "kernel" / s for s in students]))

    paths = {}
    for student, group in students.items():
        data, files = submission(group)
        name = lesson_files()[group[0].lesson - 1].name
        paths[student] = write_files(root / "in" / student, files | {name: data}) / name
    graded = grade(root / "in", root / "out", "--lessons", "1-7")
    assert (graded.out / "results.json").exists(), graded.said

    portable = grade(root / "in", root / "portable", "--lessons", "1-7", "--sandbox", "portable")
    verdicts = {}
    for (student, group), kernel in zip(students.items(), kernels, strict=True):
        questions = graded.student(student)["questions"]
        _, said = run("check", paths[student])
        for answer in group:
            points = questions.get(answer.exercise, {}).get("points")
            verdicts[answer.label] = {
                "kernel": kernel[answer.exercise],
                "grade": None if points is None else round(points, 2),
                "portable": portable.student(student)["questions"][answer.exercise]["points"],
                "check": points_in(said, answer.exercise),
                "notebook": paths[student],
            }
    return verdicts


def test_every_exercise_has_right_and_wrong_answers_with_labels_of_their_own():
    assert len({answer.label for answer in ANSWERS}) == len(ANSWERS)
    marks = {(answer.exercise, answer.right) for answer in ANSWERS}
    assert marks == {(name, right) for name in EXERCISES for right in (True, False)}


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer.label)
def test_the_points_are_those_of_a_kernel(answer, verdicts):
    if answer.missing:
        pytest.skip(f"needs {', '.join(answer.missing)}")
    got = verdicts[answer.label]
    report = ", ".join(f"{source} {value}" for source, value in got.items())
    full = got["kernel"] == EXERCISES[answer.exercise].points
    assert full == answer.right, f"marked {'right' if answer.right else 'wrong'}, but {report}"
    assert got["grade"] == got["check"] == got["kernel"], report
    may_be_blank = re.search(BEYOND_NUMPY, got["notebook"].read_text())
    assert got["portable"] == got["kernel"] or (got["portable"] is None and may_be_blank), report
