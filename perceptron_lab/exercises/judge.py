"""Compare what a student's function did with the key. `check` and the grader share this."""

import contextlib
import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from .attempt import Report
from .definition import Cause, Sketch, Trial
from .diagnosis import diagnose, observe, preface
from .keys import Key, KeyPart
from .plain import Unfit, same, show, to_plain, unpack

# What Python's own message leaves unsaid, by a phrase in that message.
TIPS = {
    "bitwise_xor|for \\^": "In Python, a power is written ** and not ^.",
    "has no attribute 'append'": "That is a NumPy array; np.append(a, value) returns a longer one.",
    "has no attribute 'index'": "That is a NumPy array; np.argmax finds the place of its largest.",
    "NameError": "That name is misspelt, or no cell that was run defines it.",
    "UnboundLocalError": "On this input, that variable is read before anything has set it.",
    "truth value of an array": "The condition holds a whole array; `if` needs one True or False. "
    "np.array_equal compares two arrays.",
    "unhashable type": "An array or a list cannot be a key, or be in a set, but tuple(it) can.",
    "zero-dimensional arrays|same number of dimensions": "The pieces to be joined differ in their "
    "number of dimensions. np.append adds a number to a vector, and np.column_stack a column.",
    "axis 1 is out of bounds": "That array has only one dimension. Has a table been flattened?",
    "not aligned|mismatch in its core": "The sides of a dot product differ in length. X has a "
    "row for each point, and w has an entry for each column of X.",
    "be broadcast together": "Two arrays of different shapes are combined entry by entry. Print "
    "the .shape of each.",
    "multiply sequence": "A Python list cannot be scaled; np.array(it) can.",
    "Cannot cast ufunc": "An array of integers cannot hold fractions. np.zeros makes floats.",
    "converted to Python scalars": "A whole array is used where one number is needed.",
    "interpreted as an integer|must be integers|only integers": "An index or a count is a float.",
    "Singular matrix": "The two equations are the same line, or parallel ones.",
    "ZeroDivisionError": "Something that it divides by is 0 on this input.",
    "not callable": "A number or an array is called. Is a * missing, or a name reused?",
}
BORROWED = "borrowed"  # the misconception of an answer that has the package do its task


class Status(StrEnum):
    BLANK = "not attempted"
    WRONG = "wrong"
    ERROR = "error"
    PASSED = "passed"
    UNCHECKED = "not fully checked"  # nothing failed, but it could not be wholly judged

    __repr__ = str.__repr__


@dataclass
class Result:
    """The verdict on one exercise."""

    id: str
    status: Status
    points: float
    max_points: float
    message: str = ""
    misconception: str | None = None
    parts: list[tuple[str, bool | None]] = field(default_factory=list)  # None if not checked
    details: dict[str, str] = field(default_factory=dict)  # such as the input, expected and got
    sketch: Sketch | None = None
    causes: dict[str, str] = field(default_factory=dict)  # the words for each misconception

    def blame(self, causes: list[Cause]) -> None:
        self.causes = dict(causes)
        self.misconception = "+".join(self.causes) or None


def judge(key: Key, report: Report) -> Result:
    """Besides what `attempt` reports, a runner may report a function as "missing"."""

    def nothing(status: Status, message: str) -> Result:
        return Result(key.id, status, 0, key.points, message, details=_place(report))

    if "missing" in report:
        return nothing(Status.BLANK, f"There is no function called {key.id} in the notebook.")
    if "blank" in report:
        return nothing(Status.BLANK, f"{key.id} is as it was handed out, or does nothing.")
    if "problem" in report:
        return nothing(Status.ERROR, str(report["problem"])[:1000])
    results = [_judge_run(key, run) for run in report["runs"][:2]]
    best = max(results, key=lambda result: result.points)
    if best is not results[0]:
        names = " and ".join(
            name for name in key.builds_on if name in report["runs"][1]["stand_ins"]
        )
        best.message += f" Your {names} was wrong or had not been run, so I used a correct one."
    return best


def _judge_run(key: Key, run: Report) -> Result:
    if "borrowed" in run:
        name = str(run["borrowed"])[:100].removeprefix("perceptron_lab.")
        what = "own solution" if name.startswith("exercises") else name.rpartition(":")[2]
        message = (
            f"This calls the package's {what}, which does the task for you, so it earns nothing. "
            "Work the answer out with Python and NumPy."
        )
        return Result(key.id, Status.WRONG, 0, key.points, message, BORROWED)
    failures = [
        _first_failure(key, part, outcomes)
        for part, outcomes in zip(key.parts, run["parts"], strict=True)
    ]
    passed = [
        None if part.withheld and not failure else not failure
        for part, failure in zip(key.parts, failures, strict=True)
    ]
    earned = sum(part.points for part, right in zip(key.parts, passed, strict=True) if right)
    result = Result(key.id, Status.PASSED, round(earned, 6), key.points)
    result.parts = [(part.name, right) for part, right in zip(key.parts, passed, strict=True)]
    for number, failure in enumerate(failures):
        if failure:
            _explain(result, key, run, number, failure)
            return result
    result.message = f"Right on all {sum(len(part.cases) for part in key.parts)} cases."
    if withheld := [part.name for part in key.parts if part.withheld]:
        result.status = Status.UNCHECKED
        result.message = (
            f"I found nothing wrong, but only the grader can judge “{'” and “'.join(withheld)}”: "
            "there are so few inputs that examples would give the answer away."
        )
    return result


def concealed(key: Key, graded: Result, example: Result) -> Result:
    """The points of `graded`, from hidden cases, in words that rest on the examples alone."""
    if graded.status is Status.PASSED:
        return Result(key.id, graded.status, graded.points, key.points, "Right on every case.")
    if graded.status is Status.UNCHECKED:
        return graded
    if example.status in (Status.PASSED, Status.UNCHECKED):
        causes = [Cause(name, key.messages[name]) for name in graded.causes if name in key.messages]
        words = [
            *dict(causes).values(),
            "It fails on some of the grader's cases, which stay private.",
        ]
        (example := Result(key.id, Status.WRONG, 0, key.points, " ".join(words))).blame(causes)
    return replace(example, points=graded.points, parts=graded.parts)


class Complaint(NamedTuple):
    """The rest of a sentence that begins "For <input>", and any cause that is plain from it."""

    words: str
    cause: Cause | None = None


def _first_failure(key: Key, part: KeyPart, outcomes: list[Report]) -> tuple[int, Complaint] | None:
    """The smallest case that fails."""
    for i, (case, expected) in enumerate(zip(part.cases, part.expected, strict=True)):
        outcome = outcomes[i]
        if "timeout" in outcome:
            words = "your function ran on until I stopped it. Is there a loop that never ends?"
            return i, Complaint(words)
        if "error" in outcome:
            error = str(outcome["error"])[:300].rstrip(".")
            tip = next((tip for phrase, tip in TIPS.items() if re.search(phrase, error)), "")
            cause = Cause(str(outcome.get("kind"))[:40], tip) if tip else None
            return i, Complaint(f"your function raised {error}. {tip}".strip(), cause)
        if complaint := _complaint(key, part, case, expected, value := outcome["value"]):
            pair = len(key.returns) == 2 and isinstance(value, list) and len(value) == 2
            if value is None and outcome.get("printed"):
                cause = Cause("printed", "Printing a result does not return it.")
            elif pair and not _complaint(key, part, case, expected, value[::-1]):
                cause = Cause("swapped", f"The order should be ({', '.join(key.returns)}).")
            else:
                return i, complaint
            return i, Complaint(f"{complaint.words} {cause.words}", cause)
        if part.keeps_arguments and outcome.get("changed"):
            name = key.parameters[outcome["changed"][0]]
            return i, Complaint(f"the result is right, but the caller's {name} was changed too.")
    return None


def _complaint(
    key: Key, part: KeyPart, case: list[Any], expected: Any, value: Any
) -> Complaint | None:
    if value is None and (key.verify or expected is not None):
        cause = Cause("no_return", "Does every path through it end in a return?")
        return Complaint(f"your function returned None. {cause.words}", cause)
    if key.returns and not (isinstance(value, list) and len(value) == len(key.returns)):
        cause = Cause("wrong_form", f"Your function does not return {len(key.returns)} things.")
        return Complaint(f"I expected ({', '.join(key.returns)}) and got {show(value)}.", cause)
    if part.withheld:
        return None
    if key.verify:
        try:
            with np.errstate(all="ignore"):
                words = key.verify(value, *map(unpack, case))
        except Unfit as unfit:
            return Complaint(f"your answer does not work. {unfit}", Cause("wrong_form", str(unfit)))
        except (ValueError, TypeError, LookupError, ArithmeticError) as error:
            words = f"I could not use it: {error}"
        return Complaint(f"your answer does not work. {words}") if words else None
    if not key.returns and not same(expected, value):
        return Complaint(f"I expected {show(expected)} and got {show(value)}.")
    for i, name in enumerate(key.returns):
        if part.pick in (None, i) and not same(expected[i], value[i]):
            return Complaint(f"I expected {name} = {show(expected[i])} and got {show(value[i])}.")
    return None


def _trials(key: Key, run: Report, shown: tuple[int, int]) -> list[Trial]:
    """One for each different case that was tried: the probes, and then the parts in turn."""
    parts = [*enumerate(zip(key.parts, run["parts"], strict=True))]
    parts[:0] = [(len(parts), (key.probes, run.get("probes", [])))] if key.probes else []
    trials: dict[str, Trial] = {}
    for k, (part, outcomes) in parts:
        whole = replace(part, pick=None)
        tried = zip(part.cases, part.expected, outcomes, strict=False)
        for i, (case, expected, outcome) in enumerate(tried):
            got = outcome.get("value")
            error = "" if "value" in outcome else str(outcome.get("error", "timeout"))
            changed = part.keeps_arguments and bool(outcome.get("changed"))
            if not part.withheld and (changed or (k, i) == shown or str(case) not in trials):
                arguments = dict(zip(key.parameters, map(unpack, case), strict=False))
                is_right = not (error or _complaint(key, whole, case, expected, got))
                facts = arguments, expected, got, error, is_right, changed, part is key.probes
                trials[str(case)] = Trial((k, i), *facts, is_shown=(k, i) == shown)
    return list(trials.values())


def _explain(
    result: Result, key: Key, run: Report, number: int, failure: tuple[int, Complaint]
) -> None:
    i, (complaint, plain) = failure
    part, outcome = key.parts[number], run["parts"][number][i]
    trials = _trials(key, run, (number, i))
    arguments = [unpack(argument) for argument in part.cases[i]]
    pairs = zip(key.parameters, arguments, strict=False)
    given = ", ".join(f"{name} = {show(to_plain(value), 200)}" for name, value in pairs)
    result.status = Status.WRONG if "value" in outcome else Status.ERROR
    causes = diagnose(key, trials) or [*observe(key, trials), *filter(None, [plain])][:2]
    result.blame(causes)
    said = [preface(key, causes), *(words for _, words in causes if words not in complaint)]
    result.message = " ".join([*filter(None, said), f"For {given or 'the call'} {complaint}"])
    result.details = _place(outcome)
    if "value" in outcome:
        if not (key.verify or part.withheld):
            result.details["expected"] = _named(key, part.expected[i])
        result.details["got"] = _named(key, outcome["value"])
        if key.sketch and not part.withheld:
            with contextlib.suppress(ValueError, TypeError, LookupError):  # too malformed to draw
                result.sketch = key.sketch(outcome["value"], part.expected[i], *arguments)
    if printed := outcome.get("printed"):
        result.details["printed"] = str(printed)[:1000].rstrip()


def _named(key: Key, value: Any) -> str:
    if key.returns and isinstance(value, list) and len(value) == len(key.returns):
        return ", ".join(f"{n} = {show(v)}" for n, v in zip(key.returns, value, strict=True))
    return show(value)


def _place(outcome: Report) -> dict[str, str]:
    if "line" not in outcome:
        return {}
    return {f"line {int(outcome['line'])}": str(outcome["code"])[:200]}
