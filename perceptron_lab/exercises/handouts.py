"""Write a course's exercises into the lesson notebooks, blank or solved.

A lesson holds an exercise as up to three cells, with the ids task-, answer- and check-<exercise>.
Ids are used only for writing: what students hand in is read by its text alone.
"""

import base64
import copy
import json
import re
import zlib
from collections.abc import Callable
from typing import Any

from .attempt import attempt
from .course import Course, bundled_course
from .definition import Exercise, Written
from .judge import Status, judge
from .keys import PRACTICE_SEED, VERIFIER_NAMES, Key, define_here, example_key, make_key

Cell = dict[str, Any]

PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"
TASK = re.compile(
    r"### Written answer: `(\w+)`.{0,5000}?\*\([\d.]+ points, marked by your instructor\.\)\*",
    re.DOTALL,
)
EXAMPLES_CALL = re.compile(r'^load_examples\("([\w+/=]+)"\)', re.MULTILINE)


def text_of(cell: Cell) -> str:
    return "".join(cell.get("source", ""))


def _cell(kind: str, name: str, text: str) -> Cell:
    cell: Cell = {"cell_type": kind, "id": name[:64], "metadata": {}, "source": text}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _prompt(question: Written) -> str:
    return f"**Your answer to `{question.id}`:**"


def _cells_for(question: Exercise | Written, points: float, solved: bool) -> list[Cell]:
    name = question.id
    if isinstance(question, Exercise):
        source = question.solution_source if solved else question.stub_source
        return [
            _cell("markdown", f"task-{name}", f"### Exercise: `{name}`"),
            _cell("code", f"answer-{name}", source),
            _cell("code", f"check-{name}", f"check({name})"),
        ]
    task = f"### Written answer: `{name}`\n\n{question.question}"
    task += f" *({points:g} points, marked by your instructor.)*"
    answer = (question.answer if solved else "") or PLACEHOLDER
    return [
        _cell("markdown", f"task-{name}", task),
        _cell("markdown", f"answer-{name}", f"{_prompt(question)}\n\n{answer}"),
    ]


def filled(notebook: dict[str, Any], lesson: int, course: Course, solved: bool) -> dict[str, Any]:
    """A lesson with the cells of the course's exercises written afresh, and the others removed."""
    bundled, course = bundled_course().only([lesson]), course.only([lesson])
    questions, differs = course.questions, course.points != bundled.points
    fresh = {
        cell["id"]: cell
        for name, question in questions.items()
        for cell in _cells_for(question, course.points[name], solved)
    }
    cells = []
    for cell in copy.deepcopy(notebook["cells"]):
        role, _, name = cell["id"].partition("-")
        if cell["id"] == "recap":
            own = [n for n in questions if n in course.private]
            cells += [c for n in own for c in _cells_for(questions[n], course.points[n], solved)]
        if role in ("task", "answer", "check") and name in bundled.questions:
            if name not in questions:
                continue
            if role != "task" or isinstance(questions[name], Written):
                cell["source"] = fresh[cell["id"]]["source"]
        if (solved or differs) and (role == "check" or cell["id"] == "progress"):
            cell |= {"outputs": [], "execution_count": None}
        cells.append(cell)
        if cell["id"] == "imports" and differs:
            cells.append(_examples_cell(lesson, course))
    return notebook | {"cells": cells}


def _examples_cell(lesson: int, course: Course) -> Cell:
    data: dict[str, Any] = {}
    for exercise in course.exercises:
        data[exercise.id] = course.points[exercise.id]
        if exercise.id in course.private:
            data[exercise.id] = example_key(exercise, data[exercise.id]).to_json()
            _rehearse(exercise, data[exercise.id])
    text = base64.b64encode(zlib.compress(json.dumps([lesson, data]).encode())).decode()
    source = (
        "# Run this cell: it tells check about your instructor's exercises and points.\n"
        f'from perceptron_lab.selfcheck import load_examples\n\nload_examples("{text}")'
    )
    return _cell("code", "examples", source) | {"metadata": {"jupyter": {"source_hidden": True}}}


def _rehearse(exercise: Exercise, examples: dict[str, Any]) -> None:
    """Make sure that the solution passes with only what a student's notebook will hold."""
    advice = f"Write it with def, importing inside it all it uses but {', '.join(VERIFIER_NAMES)}."
    solution = define_here(exercise.solution_source)
    try:
        key = Key.from_json(json.loads(json.dumps(examples)), define_here)
        result = judge(key, attempt(solution, key.request(), seconds=1))
    except (NameError, SyntaxError, KeyError) as error:
        raise ValueError(
            f"The verifier of {exercise.id} cannot stand alone: {error}. {advice}"
        ) from None
    if result.status not in (Status.PASSED, Status.UNCHECKED):
        raise ValueError(f"The solution of {exercise.id} does not pass. {result.message} {advice}")


def decode_examples(text: str, make_verifier: Callable[[str], Any]) -> tuple[int, dict[str, Key]]:
    """The lesson and keys in an examples cell. `make_verifier` turns source into a function."""
    lesson, data = json.loads(zlib.decompress(base64.b64decode(text)))
    bundled = {exercise.id: exercise for exercise in bundled_course().exercises}
    return lesson, {
        name: Key.from_json(item, make_verifier)
        if isinstance(item, dict)
        else make_key(bundled[name], PRACTICE_SEED, item)
        for name, item in data.items()
    }
