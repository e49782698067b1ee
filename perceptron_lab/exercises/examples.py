"""An instructor's exercises and points as one string, which a hand-out gives to `check`."""

import base64
import json
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from .attempt import attempt
from .definition import Exercise
from .judge import Status, judge
from .keys import PRACTICE_SEED, VERIFIER_NAMES, Key, define_here, example_key, make_key
from .syllabus import Course, bundled_course


class Examples(NamedTuple):
    lesson: int
    keys: dict[str, Key]
    problems: dict[str, dict[str, Any]]  # those to work by hand, as they are `handed_out`


def encode_examples(lesson: int, course: Course) -> str:
    data: dict[str, Any] = {}
    for exercise in course.exercises:
        data[exercise.id] = course.points[exercise.id]
        if exercise.id in course.private:
            data[exercise.id] = example_key(exercise, data[exercise.id]).to_json()
            _rehearse(exercise, data[exercise.id])
    problems = {question.id: question.handed_out() for question in course.by_hand}
    return base64.b64encode(zlib.compress(json.dumps([lesson, data, problems]).encode())).decode()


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


def decode_examples(text: str, make_verifier: Callable[[str], Any]) -> Examples:
    """What an examples cell holds. `make_verifier` turns source into a function."""
    lesson, data, *problems = json.loads(zlib.decompress(base64.b64decode(text)))
    bundled = {exercise.id: exercise for exercise in bundled_course().exercises}
    keys = {
        name: Key.from_json(item, make_verifier)
        if isinstance(item, dict)
        else make_key(bundled[name], PRACTICE_SEED, item)
        for name, item in data.items()
    }
    return Examples(lesson, keys, dict(*problems))
