"""Which exercises count, and for how many points: the bundled course, or an instructor's own."""

import importlib
import math
import runpy
import traceback
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..problems.homework import ByHand
from ..problems.sheet import Kind
from .definition import Exercise, Written
from .keys import Key, make_key

LESSONS = {
    1: "model",
    2: "geometry",
    3: "learning_rule",
    4: "convergence_proof",
    5: "xor",
    6: "real_data",
    7: "three_more_views",
}

Question = Exercise | Written | ByHand


@dataclass(frozen=True)
class Course:
    questions: dict[str, Question]
    points: dict[str, float]
    lessons: tuple[int, ...] = tuple(LESSONS)
    private: frozenset[str] = frozenset()
    is_custom: bool = False  # it comes from an instructor's file
    chosen: bool = False  # the instructor listed the questions that count

    @property
    def exercises(self) -> list[Exercise]:
        return [q for q in self.questions.values() if isinstance(q, Exercise)]

    @property
    def written(self) -> list[Written]:
        return [q for q in self.questions.values() if isinstance(q, Written)]

    @property
    def by_hand(self) -> list[ByHand]:
        return [q for q in self.questions.values() if isinstance(q, ByHand)]

    @property
    def automatic(self) -> list[str]:
        """The ids of the questions that need no marker."""
        return [name for name, q in self.questions.items() if not isinstance(q, Written)]

    @property
    def lessons_of(self) -> dict[str, int]:
        return {name: question.lesson for name, question in self.questions.items()}

    @property
    def total(self) -> float:
        return round(sum(self.points.values()), 6)

    def keys(self, seed: int) -> dict[str, Key]:
        return {e.id: make_key(e, seed, self.points[e.id]) for e in self.exercises}

    def only(self, lessons: Any) -> "Course":
        """The course cut down to some of its lessons."""
        if unknown := set(lessons) - set(LESSONS):
            raise ValueError(
                f"There is no lesson {min(unknown)}. They run from 1 to {len(LESSONS)}."
            )
        questions = {name: q for name, q in self.questions.items() if q.lesson in lessons}
        points = {name: self.points[name] for name in questions}
        return replace(
            self, questions=questions, points=points, lessons=tuple(sorted(set(lessons)))
        )


def _questions_in(names: dict[str, Any]) -> dict[str, Question]:
    return {q.id: q for q in names.values() if isinstance(q, Question)}


def bundled_course() -> Course:
    questions: dict[str, Question] = {}
    for name in LESSONS.values():
        questions |= _questions_in(vars(importlib.import_module(f".lessons.{name}", __package__)))
    return Course(questions, {name: q.points for name, q in questions.items()})


def _names_in(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise ValueError(f"There is no exercise file at {path}.")
    try:
        return runpy.run_path(str(path))
    except Exception as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)
        ]
        where = f", line {lines[-1]}" if lines else ""
        raise ValueError(f"{path}{where}: {type(error).__name__}: {error}") from None


def own_kinds(path: Path) -> list[Kind]:
    return [value for value in _names_in(path).values() if isinstance(value, Kind)]


def load_course(path: Path | None = None) -> Course:
    """The bundled course, with the exercises of the Python file at `path` added.

    If the file sets `POINTS = {id: points}`, only the questions named there count.
    """
    bundled = bundled_course()
    if path is None:
        return bundled
    names = _names_in(path)
    own = {n: q for n, q in _questions_in(names).items() if bundled.questions.get(n) is not q}
    known = bundled.questions | own
    points = names.get("POINTS", {name: q.points for name, q in known.items()})
    for name, question in own.items():
        if name in bundled.questions:
            raise ValueError(f"{path}: {name} is the name of a bundled exercise. Choose another.")
        if question.lesson not in LESSONS or not name.isidentifier():
            raise ValueError(
                f"{path}: {name} needs a lesson from 1 to {len(LESSONS)} and a Python "
                "name as its id."
            )
    if not isinstance(points, dict) or not points:
        raise ValueError(f'{path}: write POINTS like {{"net_input": 2, "predict": 3}}.')
    for name, value in points.items():
        if name not in known:
            raise ValueError(f"{path}: POINTS names {name!r}, which is not an exercise.")
        if not isinstance(value, int | float) or not 0 <= value < math.inf:
            raise ValueError(f"{path}: the points for {name} must be 0 or more, not {value!r}.")
    chosen = sorted((name for name in known if name in points), key=lambda n: known[n].lesson)
    course = Course(
        {n: known[n] for n in chosen},
        points,
        private=frozenset(own),
        is_custom=True,
        chosen="POINTS" in names,
    )
    return course.only({known[name].lesson for name in chosen})


@dataclass(frozen=True)
class Selection:
    """What an instructor asked for, in a form that can be handed to another process."""

    exercises: Path | None = None
    lessons: tuple[int, ...] | None = None

    def course(self) -> Course:
        course = load_course(self.exercises)
        chosen = course.only(self.lessons) if self.lessons else course
        if empty := set(chosen.lessons) - set(course.lessons):
            raise ValueError(f"{self.exercises} gives no points to lesson {min(empty)}.")
        return chosen
