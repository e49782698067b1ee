"""Write a course's exercises into the lesson notebooks, blank or solved.

A lesson holds an exercise as up to three cells, with the ids task-, answer- and check-<exercise>.
Ids are used only for writing: what students hand in is read by its text alone.
"""

import copy
import inspect
import json
import re
from pathlib import Path
from typing import Any

from ..exercises.definition import Exercise, Written
from ..exercises.examples import encode_examples
from ..exercises.syllabus import Course, bundled_course
from ..problems.homework import CALL, ByHand, Record
from .catalogue import Cell, catalogue, lesson_files, text_of
from .copies import edited_copies

PLACEHOLDER = (
    "*Click here and press Enter. Replace this line with your answer, then press Shift+Enter.*"
)
RELEASED_PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"
WORTH = re.compile(r"\s?\s?\*\([\d.]+ points?, marked by your instructor\.\)\*")
TASK = re.compile(rf"### Written answer: `(\w+)`.{{0,5000}}?{WORTH.pattern}", re.DOTALL)
INVITATION = re.compile(r" ?You may call your `(\w+)`\.")
NOTEBOOK_LINK = re.compile(r"\[([^\]]*)\]\((?:\./)?([\w.-]+\.ipynb)(?:#[^)]*)?\)")
EXAMPLES_CALL = re.compile(r'^load_examples\("([\w+/=]+)"\)', re.MULTILINE)
HOMEWORK = """\
# {title}

There {count}, for {total:g} points in all. Run the next cell first, with **Shift+Enter**.

In a coding exercise, replace the three dots with your code, run the cell, and then run the \
`check` below it. For a hint, call `hint` as you call `check`. Before you hand in, choose \
*Restart Kernel and Run All Cells*, and save."""
IMPORTS = """\
import numpy as np

from perceptron_lab import Perceptron, check, datasets, hint, separability, train"""

ASK_FOR_ID = (
    "**Your student id.** The problems to work by hand have numbers of your own, which "
    "depend on it. "
    "Type it between the quotes below, and run that cell."
)
SOLVER = "solutions"

Notebook = dict[str, Any]


def _cell(kind: str, name: str, text: str) -> Cell:
    cell: Cell = {"cell_type": kind, "id": name[:64], "metadata": {}, "source": text}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _prompt(question: Written) -> str:
    return f"**Your answer to `{question.id}`:**"


def _with_points(task: str, points: float) -> str:
    task = WORTH.sub("", task).rstrip()
    gap = "\n\n" if task.count("\n") > 2 else " "  # it may end in a list or a formula
    return f"{task}{gap}*({points:g} point{'s' * (points != 1)}, marked by your instructor.)*"


def _cells_for(name: str, course: Course, solved: bool) -> list[Cell]:
    question = course.questions[name]
    if isinstance(question, Exercise):
        task = f"### Exercise: `{name}`\n\n{inspect.cleandoc(question.prompt)}"
        source = question.solution_source if solved else question.stub_source
        return [
            _cell("markdown", f"task-{name}", task.rstrip()),
            _cell("code", f"answer-{name}", source),
            _cell("code", f"check-{name}", f"check({name})"),
        ]
    if isinstance(question, ByHand):
        task = (
            f"### Exercise: `{name}`\n\nWork this one by hand. Run the next cell, and fill in its "
            "boxes. A slip costs only once, so do every step. `check` says only whether "
            "it is complete."
        )
        sheet = question.variant(SOLVER)
        record = Record(SOLVER, sheet.digest, tuple(sheet.answers)) if solved else ""
        return [
            _cell("markdown", f"task-{name}", task),
            _cell("code", f"answer-{name}", CALL.format(name=name, record=record)),
            _cell("code", f"check-{name}", f"check({name})"),
        ]
    task = f"### Written answer: `{name}`\n\n{inspect.cleandoc(question.question)}"
    answer = inspect.cleandoc(question.answer if solved else "") or PLACEHOLDER
    return [
        _cell("markdown", f"task-{name}", _with_points(task, course.points[name])),
        _cell("markdown", f"answer-{name}", f"{_prompt(question)}\n\n{answer}"),
    ]


def _id_cells(course: Course, solved: bool) -> list[Cell]:
    source = f'from perceptron_lab.selfcheck import by_hand\n\nstudent_id = "{SOLVER * solved}"'
    cells = [_cell("markdown", "ask-for-id", ASK_FOR_ID), _cell("code", "student-id", source)]
    return cells if course.by_hand else []


def _differs(course: Course, lesson: int) -> bool:
    return course.only([lesson]).points != bundled_course().only([lesson]).points


def filled(notebook: Notebook, lesson: int, course: Course, solved: bool) -> Notebook:
    """A lesson with the cells of the course's exercises written afresh, and the others removed."""
    known, everything, course = bundled_course().questions, course.questions, course.only([lesson])
    questions, differs = course.questions, _differs(course, lesson)
    fresh = {cell["id"]: cell for name in questions for cell in _cells_for(name, course, solved)}
    cells = []
    for cell in copy.deepcopy(notebook["cells"]):
        role, _, name = cell["id"].partition("-")
        if role in ("task", "answer", "check") and (name in known or name in course.private):
            if name not in questions or name in course.private:
                continue
            if role != "task":
                cell["source"] = fresh[cell["id"]]["source"]
            elif isinstance(questions[name], Written):
                cell["source"] = _with_points(text_of(cell), course.points[name])
            else:
                cell["source"] = INVITATION.sub(
                    lambda m: m[0] * (m[1] in everything), text_of(cell)
                )
        if (solved or differs) and (role == "check" or cell["id"] == "progress"):
            cell |= {"outputs": [], "execution_count": None}
        cells.append(cell)
    places = {cell["id"]: k for k, cell in enumerate(cells)}
    end, top = places.get("recap", len(cells)), places["imports"] + 1
    own = [cell for cell in fresh.values() if cell["id"].partition("-")[2] in course.private]
    own = _id_cells(course, solved) + own
    examples = [_examples_cell(lesson, course)] if differs else []
    return notebook | {"cells": [*cells[:top], *examples, *cells[top:end], *own, *cells[end:]]}


def homework(title: str, course: Course, solved: bool) -> Notebook:
    """The course's questions in one notebook, with no lesson round them."""
    count = "is one question" if len(course.points) == 1 else f"are {len(course.points)} questions"
    cells = [
        _cell("markdown", "title", HOMEWORK.format(title=title, count=count, total=course.total)),
        _cell("code", "imports", IMPORTS),
    ]
    for lesson in course.lessons:
        cells += [_examples_cell(lesson, course.only([lesson]))] if _differs(course, lesson) else []
    cells += _id_cells(course, solved)
    for name, question in course.questions.items():
        task, *rest = _cells_for(name, course, solved)
        if not isinstance(question, Written):
            points = course.points[name]
            task["source"] += f"\n\n*({points:g} point{'s' * (points != 1)}.)*"
        if name not in course.private:
            heading, _, words = task["source"].partition("\n\n")
            task["source"] = f"{heading}\n\nThis goes with lesson {question.lesson}. {words}"
        cells += [task, *rest]
    return json.loads(lesson_files()[0].read_bytes()) | {"cells": cells}


def _examples_cell(lesson: int, course: Course) -> Cell:
    text = encode_examples(lesson, course)
    source = (
        "# Run this cell: it tells check about your instructor's exercises and points.\n"
        f'from perceptron_lab.selfcheck import load_examples\n\nload_examples("{text}")'
    )
    hidden = {"jupyter": {"source_hidden": True}}
    return _cell("code", f"examples-{lesson}", source) | {"metadata": hidden}


def notebooks(
    course: Course, solved: bool, copies: Path | None = None, title: str | None = None
) -> dict[str, Notebook]:
    """By file name: the course's lessons, or edited `copies` of them; or a homework of `title`."""
    files = {n: lesson_files()[n - 1] for n in course.lessons}
    sources = {n: (file.name, json.loads(file.read_bytes())) for n, file in files.items()}
    sources |= edited_copies(copies, course) if copies else {}

    def made(solved: bool) -> dict[str, Notebook]:
        if title:
            return {"homework.ipynb": homework(title, course, solved)}
        found = {name: filled(data, n, course, solved) for n, (name, data) in sources.items()}
        for cell in (cell for notebook in found.values() for cell in _prose(notebook)):
            cell["source"] = NOTEBOOK_LINK.sub(lambda m: m[m[2] not in found], text_of(cell))
        return found

    blank = made(False)
    wanted = made(True) if solved else blank
    for lessons, name in zip([list(files)] if title else [[n] for n in files], blank, strict=True):
        _prose(wanted[name])[0]["source"] += catalogue().stamp(blank[name]["cells"], lessons)
    return wanted


def _prose(notebook: Notebook) -> list[Cell]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]


def write_handouts(folder: Path, by_name: dict[str, Notebook]) -> int:
    texts = {name: json.dumps(data, indent=1, ensure_ascii=False) for name, data in by_name.items()}
    write_new(folder, {name: text.encode() for name, text in texts.items()})
    print(f"Wrote {', '.join(by_name)} to {folder}.")
    return 0


def write_new(folder: Path, files: dict[str, bytes]) -> None:
    """Write them all, unless that would replace a file that differs."""
    for name, content in files.items():
        if (path := folder / name).exists() and path.read_bytes() != content:
            raise ValueError(
                f"{path} is already there and may hold work, so nothing was written. "
                "Choose an empty folder, or move that file away."
            )
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
