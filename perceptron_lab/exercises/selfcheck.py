"""What a student calls in a lesson: `check`, `hint` and `progress`."""

import functools
import sys
from collections import Counter
from dataclasses import dataclass
from html import escape
from typing import Any

from ..problems.homework import Record, blank_form, normal_id
from . import feedback
from .attempt import attempt
from .definition import Exercise
from .examples import Examples, decode_examples
from .judge import Result, Status, judge
from .keys import PRACTICE_SEED, Key, define_here, make_key
from .syllabus import bundled_course

SECONDS = 1.0  # of CPU time for each part of an exercise; the grader allows more

_hints_given: Counter[str] = Counter()
_examples: dict[int, Examples] = {}  # an instructor's choice of exercises, by lesson


@dataclass(repr=False)
class Message:
    """Shown as HTML in a notebook and as plain text elsewhere."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


class Checked(Result):
    """A result that shows itself."""

    def __repr__(self) -> str:
        return feedback.result_text(self)

    def _repr_html_(self) -> str:
        return feedback.result_html(self, for_notebook=True)


def load_examples(text: str) -> None:
    """Learn an instructor's exercises and points. `perceptron-lab release` writes this call."""
    examples = decode_examples(text, define_here)
    _examples[examples.lesson] = examples


def by_hand(name: str, student_id: Any, answers: str = "") -> Any:
    """Show a hand-out's problem, with this student's numbers. The boxes write the `answers`."""
    from ..problems.worksheets import Homework

    known = {name: p for examples in _examples.values() for name, p in examples.problems.items()}
    if name not in known:
        raise ValueError(f"There is no problem {name!r}. Run the cells at the top of the notebook.")
    if not (student := normal_id(student_id)):
        advice = "Type it into the cell that sets student_id. Run that cell, and then this one."
        return _listing("#2b8cd6", "Your numbers depend on your student id.", [advice])
    if (record := Record.read(answers)) and record.student != student:
        advice = "Put that id back. Or, to begin again with new numbers, empty the quotes after"
        title = f"These answers are for the id {record.student}, whose numbers differ."
        return _listing("#d98a00", title, [f"{advice} answers= in the cell above, and run it."])
    return Homework(name, blank_form(name, known[name], student), student, answers)


def _completeness(name: str, homework: Any) -> str:
    """All that a student is told of a problem before it is marked."""
    if not hasattr(homework, "lacking"):
        return f"○ {name}: not complete. Run this problem's cell, and do as it says."
    return feedback.completeness(name, homework.lacking())


@functools.cache
def _bundled() -> dict[str, Exercise]:
    return {exercise.id: exercise for exercise in bundled_course().exercises}


@functools.cache
def _bundled_key(name: str) -> Key:
    return make_key(_bundled()[name], PRACTICE_SEED)


def _key(function: Any, namespace: dict[str, Any]) -> Key:
    """Find the exercise as the grader does: by the name that the answer has in the notebook."""
    own_name = function if isinstance(function, str) else getattr(function, "__name__", "")
    aliases = [name for name, value in namespace.items() if value is function]
    for name in sorted([own_name, *aliases], key=lambda name: name not in aliases):
        for examples in _examples.values():
            if name in examples.keys:
                return examples.keys[name]
        if name in _bundled():
            return _bundled_key(name)
    if not callable(function) and not isinstance(function, str):
        raise TypeError("Pass the function itself, without calling it, as in check(net_input).")
    raise ValueError(
        f"There is no exercise called {own_name!r}. Keep the name that the lesson gave the "
        "function, and run the cells at the top of the notebook first."
    )


def _judged(key: Key, function: Any) -> Result:
    report = {"missing": True} if function is None else attempt(function, key.request(), SECONDS)
    return judge(key, report)


def check(function: Any) -> Checked | Message:
    """Judge an answer, and say what is wrong with it. The result has `status` and `points`."""
    namespace = sys._getframe(1).f_globals
    for name in (name for examples in _examples.values() for name in examples.problems):
        if namespace.get(name) is function:
            return _listing("#2b8cd6", _completeness(name, function), [])
    key = _key(function, namespace)
    answer = namespace.get(function) if isinstance(function, str) else function
    result = Checked(**vars(_judged(key, answer)))
    if answer is not None and result.status is Status.BLANK:
        result.message = f"Write your answer in {key.id}, then run both cells."
    return result


def hint(function: Any) -> Message:
    """Reveal one more hint for an exercise each time that it is called."""
    key = _key(function, sys._getframe(1).f_globals)
    _hints_given[key.id] += 1
    shown = key.hints[: _hints_given[key.id]]
    title = f"{key.id}: hint {len(shown)} of {len(key.hints)}"
    title += ". Run this again for the next." * (len(shown) < len(key.hints))
    return _listing("#2b8cd6", title, [f"{n}. {text}" for n, text in enumerate(shown, 1)])


def progress(lesson: int) -> Message:
    """Check every exercise of a lesson as it stands now, and sum up."""
    namespace = sys._getframe(1).f_globals
    bundled = [_bundled_key(name) for name, e in _bundled().items() if e.lesson == lesson]
    if not bundled:
        raise ValueError(f"There is no lesson {lesson!r}. Give its number, as in progress(1).")
    keys = _examples[lesson].keys.values() if lesson in _examples else bundled
    results = [_judged(key, namespace.get(key.id)) for key in keys]
    unrun = [key.id for key in keys if key.id not in namespace]
    title = f"Lesson {lesson}: {feedback.total_text(results)}"
    lines = [
        f"○ {r.id}: its cell has not been run" if r.id in unrun else feedback.headline(r)
        for r in results
    ]
    if unrun:
        title = f"Lesson {lesson}: {len(unrun)} of {len(results)} answer cells have not been run"
        lines.append("Python forgets your answers when it restarts. Choose Run > Run All Cells.")
    problems = _examples[lesson].problems if lesson in _examples else ()
    reminders = [_completeness(name, namespace.get(name)) for name in problems]
    reminders += _written_reminders(lesson)
    status = Status.UNCHECKED if reminders else Status.PASSED
    status = status if all(r.status is Status.PASSED for r in results) else Status.BLANK
    return _listing(feedback.BADGES[status][1], title, lines + reminders)


def _written_reminders(lesson: int) -> list[str]:
    """The kernel is sent no Markdown, so it cannot tell whether an answer has been written."""
    advice = "is not counted here. Make sure that you have written it."
    if lesson in _examples:  # a hand-out does not tell `check` which written questions it sets
        return [f"✎ Any written answer in this notebook {advice}"]
    written = bundled_course().only([lesson]).written
    return [f"✎ {question.id}: this written answer {advice}" for question in written]


def _listing(colour: str, title: str, lines: list[str]) -> Message:
    body = "".join(f"<div>{escape(line)}</div>" for line in lines)
    return Message("\n  ".join([title, *lines]), feedback.card(colour, title, body))
