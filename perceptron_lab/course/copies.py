"""An instructor's edited copies of the lessons, made fit for hand-outs to be written from."""

import itertools
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..exercises.definition import Written
from ..exercises.syllabus import Course, bundled_course
from ..views import METADATA_KEY
from .catalogue import STAMP, Cell, catalogue, lesson_files, text_of, tidy, titled_lessons

# Some editors replace cell ids, so a cell's part in the lesson is also known by its text.
ROLES = {
    "markdown": [
        ("task-", r"\A\W*(?:Exercise|Written answer): `(\w+)`"),
        ("answer-", r"\A\W*Your answer to `(\w+)`"),
        ("examples", r"\A\W*Your student id\.()"),
        ("recap", r"\A\W*What you have learned()"),
    ],
    "code": [
        ("examples", r"^(?:load_examples\(|student_id =)()"),
        ("answer-", r"^(\w+) = by_hand\("),
        ("answer-", r"^def (\w+)\("),
        ("check-", r"\Acheck\((\w+)\)"),
        ("progress", r"\Aprogress\(()"),
        ("imports", r"^from perceptron_lab import ()"),
    ],
}
QUESTION = re.compile(r"^(?:check\(|### Written answer: `|\W*Your answer to `)(\w+)[)`]", re.M)


def edited_copies(folder: Path, course: Course) -> dict[int, tuple[str, dict[str, Any]]]:
    """The file name and content of each of the course's lessons that has a copy in `folder`."""
    import nbformat

    found: dict[int, tuple[str, dict[str, Any]]] = {}
    numbers = {file.name: n for n, file in enumerate(lesson_files(), 1)}
    for path in [folder] if folder.is_file() else sorted(folder.glob("[!.]*.ipynb")):
        try:
            notebook = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
            text = "\n".join(map(text_of, notebook["cells"]))
        except Exception as error:  # nbformat raises all kinds on malformed input
            raise ValueError(f"{path} is not a notebook that can be read: {error}") from None
        lessons = (
            catalogue().stamped(text)[1] or titled_lessons(text) or {numbers.get(path.name, 0)}
        )
        if lessons == {0}:
            print(f"{path.name} is left out: it has neither a lesson's title nor its file name.")
        for lesson in lessons.intersection(course.lessons):
            if lesson in found or len(lessons) > 1:
                raise ValueError(
                    f"{path} is not the only copy of lesson {lesson}, or holds another too."
                )
            cells = _cleaned(path, notebook["cells"], course.only([lesson]))
            metadata = {k: v for k, v in notebook["metadata"].items() if k != "widgets"}
            changes = {"cells": cells, "metadata": metadata, "nbformat_minor": 5}
            found[lesson] = path.name, dict(notebook) | changes
    if not found:
        raise ValueError(f"There is no copy of any of these lessons in {folder}.")
    return found


def _role(cell: Cell, names: Collection[str]) -> str | None:
    role, _, name = cell.get("id", "").partition("-")
    if role in ("task", "answer", "check") and name in names:
        return cell["id"]
    for role, pattern in ROLES.get(cell["cell_type"], ()):
        for name in re.findall(pattern, text_of(cell), re.M):
            if not name or name in names:
                return role + name
    return "recap" if cell.get("id") == "recap" else None


def _cleaned(path: Path, cells: list[Cell], course: Course) -> list[Cell]:
    """With the ids that a lesson has, and without what trying the exercises has left in them."""
    names, by_id = {*bundled_course().questions, *course.private}, dict[str, Cell]()
    for name in QUESTION.findall("\n".join(map(text_of, cells))):
        if name not in names:
            raise ValueError(
                f"{path} has the question {name}, and perhaps its answer, but your exercise file "
                "does not. Pass that with --exercises, or delete the question's cells."
            )
    for number, cell in enumerate(cells):
        role = _role(cell, names) or ""
        if role.startswith("answer-") and role in by_id:
            raise ValueError(
                f"{path} answers {role[7:]} in two cells, and one might be handed out. Delete one."
            )
        if role == "examples" or (role.startswith("check-") and role in by_id):
            continue
        cell = dict(cell, id=role if role and role not in by_id else f"cell-{number}")
        cell["source"] = STAMP.sub("", text_of(cell))
        cell["metadata"] = {k: v for k, v in cell.get("metadata", {}).items() if k != METADATA_KEY}
        if role.startswith(("answer-", "check-", "progress")):
            cell.pop("attachments", None)
            cell |= {"outputs": [], "execution_count": None} if "outputs" in cell else {}
        by_id[cell["id"]] = cell
    if "imports" not in by_id:
        raise ValueError(f"{path} has no cell that imports from perceptron_lab. Put it back.")
    for name, question in course.questions.items():
        needed = ["answer", "task"] if isinstance(question, Written) else ["answer"]
        is_expected = name not in course.private or f"task-{name}" in by_id
        if is_expected and any(f"{role}-{name}" not in by_id for role in needed):
            raise ValueError(
                f"{path} lacks the cells of {name}, which would still be graded. Put them back, "
                "or delete them all and leave it out of POINTS in your exercise file."
            )
    for answer, below in itertools.pairwise(by_id.values()):
        is_written = answer["id"].startswith("answer-") and answer["cell_type"] == "markdown"
        text = tidy(below["source"]).strip()
        if is_written and not (text.startswith("#") or catalogue().has(text)):
            raise ValueError(
                f"{path} has a cell just under {answer['id'][7:]} that may be its answer. "
                "Delete it, or begin it with a heading."
            )
    return list(by_id.values())
