"""Write a course's exercises into the lesson notebooks, blank or solved.

A lesson holds an exercise as up to three cells, with the ids task-, answer- and check-<exercise>.
Ids are used only for writing: what students hand in is read by its text alone.
"""

import copy
import json
import re
from pathlib import Path
from typing import Any

from ..exercises.definition import Exercise, Written
from ..exercises.examples import encode_examples
from ..exercises.syllabus import Course, bundled_course
from .catalogue import Cell, lesson_files

PLACEHOLDER = "*Double-click here, and replace this line with your answer.*"
TASK = re.compile(
    r"### Written answer: `(\w+)`.{0,5000}?\*\([\d.]+ points, marked by your instructor\.\)\*",
    re.DOTALL,
)
EXAMPLES_CALL = re.compile(r'^load_examples\("([\w+/=]+)"\)', re.MULTILINE)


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
    text = encode_examples(lesson, course)
    source = (
        "# Run this cell: it tells check about your instructor's exercises and points.\n"
        f'from perceptron_lab.selfcheck import load_examples\n\nload_examples("{text}")'
    )
    return _cell("code", "examples", source) | {"metadata": {"jupyter": {"source_hidden": True}}}


def notebooks(course: Course, solved: bool) -> dict[str, dict[str, Any]]:
    """The course's lessons, by file name."""
    sources = {lesson: lesson_files()[lesson - 1] for lesson in course.lessons}
    return {
        source.name: filled(json.loads(source.read_bytes()), lesson, course, solved)
        for lesson, source in sources.items()
    }


def write_handouts(folder: Path, course: Course, solved: bool) -> int:
    """Write the course's notebooks, unless that would replace a file that differs."""
    handouts = {
        folder / name: json.dumps(notebook, indent=1, ensure_ascii=False).encode()
        for name, notebook in notebooks(course, solved).items()
    }
    for path, content in handouts.items():
        if path.exists() and path.read_bytes() != content:
            raise ValueError(
                f"{path} is already there and may hold work, so nothing was written. "
                "Choose an empty folder, or move that file away."
            )
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in handouts.items():
        path.write_bytes(content)
    print(f"Wrote {', '.join(path.name for path in handouts)} to {folder}.")
    return 0
