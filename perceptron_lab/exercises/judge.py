"""Compare what a student's function did with the key. `check` and the grader share this."""

import contextlib
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np

from .attempt import Report
from .definition import Sketch
from .keys import Key, KeyPart
from .plain import Unfit, same, show, to_plain, unpack

# What Python's own message leaves unsaid, by a phrase in that message.
TIPS = {
    "bitwise_xor": "In Python, a power is written ** and not ^.",
    "has no attribute 'append'": "That is a NumPy array; np.append(a, value) returns a longer one.",
    "NameError": "That name is misspelt, or no cell that was run defines it.",
    "truth value of an array": "The condition holds a whole array; `if` needs one True or False.",
}


BORROWED = "borrowed"  # the misconception of an answer that has the package do its task
ROUNDING = "rounding"
ROUNDING_MESSAGE = (
    "Your answer is right but for some inputs where z is exactly 0, and right on the simplest of "
    "those. That is what rounding does: dividing before you compare can turn 0 into 1e-16."
)
OTHER_SIDE_OF_ZERO = ("fires_at_zero", "strict")  # misconceptions that differ only at z = 0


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
            _explain(result, key, number, run["parts"], *failure)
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
        cause = graded.misconception if graded.misconception in key.messages else None
        message = "It fails on some of the grader's cases, which stay private."
        message = f"{key.messages.get(cause or '', '')} {message}".strip()
        example = Result(key.id, Status.WRONG, 0, key.points, message, cause)
    return replace(example, points=graded.points, parts=graded.parts)


def _picked(key: Key, part: KeyPart, value: Any) -> Any:
    whole = isinstance(value, list) and len(value) == len(key.returns)
    return value[part.pick] if part.pick is not None and whole else value


def _first_failure(key: Key, part: KeyPart, outcomes: list[Report]) -> tuple[int, str] | None:
    """The smallest case that fails, and the rest of a sentence that begins "For <input>"."""
    for i, (case, expected) in enumerate(zip(part.cases, part.expected, strict=True)):
        outcome = outcomes[i]
        if "timeout" in outcome:
            return i, "your function ran on until I stopped it. Is there a loop that never ends?"
        if "error" in outcome:
            error = str(outcome["error"])[:300].rstrip(".")
            tips = [tip for phrase, tip in TIPS.items() if phrase in error]
            return i, " ".join([f"your function raised {error}.", *tips])
        if complaint := _complaint(key, part, case, expected, value := outcome["value"]):
            if value is None and outcome.get("printed"):
                complaint += " Printing a result does not return it."
            pair = len(key.returns) == 2 and isinstance(value, list) and len(value) == 2
            if pair and not _complaint(key, part, case, expected, value[::-1]):
                complaint += f" Is the order ({', '.join(key.returns)})?"
            return i, complaint
        if part.keeps_arguments and outcome.get("changed"):
            name = key.parameters[outcome["changed"][0]]
            return i, f"the result is right, but the caller's {name} was changed too."
    return None


def _complaint(key: Key, part: KeyPart, case: list[Any], expected: Any, value: Any) -> str | None:
    if value is None and (key.verify or expected is not None):
        return "your function returned None. Does every path through it end in a return?"
    if key.returns and not (isinstance(value, list) and len(value) == len(key.returns)):
        return f"I expected ({', '.join(key.returns)}) and got {show(value)}."
    if part.withheld:
        return None
    if key.verify:
        try:
            with np.errstate(all="ignore"):
                complaint = key.verify(value, *map(unpack, case))
        except Unfit as unfit:
            complaint = str(unfit)
        except (ValueError, TypeError, LookupError, ArithmeticError) as error:
            complaint = f"I could not use it: {error}"
        return complaint and f"your answer does not work. {complaint}"
    if not key.returns:
        return (
            None if same(expected, value) else f"I expected {show(expected)} and got {show(value)}."
        )
    for i, name in enumerate(key.returns):
        if part.pick in (None, i) and not same(expected[i], value[i]):
            return f"I expected {name} = {show(expected[i])} and got {show(value[i])}."
    return None


def _explain(
    result: Result, key: Key, number: int, outcomes: list[list[Report]], i: int, complaint: str
) -> None:
    part, outcome = key.parts[number], outcomes[number][i]
    arguments = [unpack(argument) for argument in part.cases[i]]
    pairs = zip(key.parameters, arguments, strict=False)
    given = ", ".join(f"{name} = {show(to_plain(value))}" for name, value in pairs)
    result.status = Status.WRONG if "value" in outcome else Status.ERROR
    result.misconception = _matching_misconception(key, number, outcomes)
    diagnosis = key.messages.get(result.misconception or "", "")
    if not diagnosis and _only_rounding(key, outcomes):
        result.misconception, diagnosis = ROUNDING, ROUNDING_MESSAGE
    result.message = f"{diagnosis} For {given or 'the call'} {complaint}".strip()
    result.details = _place(outcome)
    if "value" in outcome:
        if not (key.verify or part.withheld):
            result.details["expected"] = _named(key, part.expected[i])
        result.details["got"] = _named(key, outcome["value"])
        if (
            key.sketch and not part.withheld
        ):  # an answer too malformed to draw simply gets no picture
            with contextlib.suppress(ValueError, TypeError, LookupError):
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


def _only_rounding(key: Key, outcomes: list[list[Report]]) -> bool:
    """Whether each wrong output is that for the other side of a tie, and none is on a case made
    of zeros and ones, which nothing rounds.
    """
    flipped = [wrong for name, wrong in key.wrong_outcomes().items() if name in OTHER_SIDE_OF_ZERO]
    for part, theirs, ours in zip(key.parts, flipped[0] if flipped else (), outcomes, strict=False):
        for case, expected, other, own in zip(
            part.cases, part.expected, theirs, ours, strict=False
        ):
            is_plain = all(np.isin(unpack(argument), (-1, 0, 1)).all() for argument in case)
            allowed = [expected] if is_plain else [expected, other.get("value")]
            if own.get("changed") or not any(same(value, own.get("value")) for value in allowed):
                return False
    return bool(flipped)


def _matching_misconception(key: Key, number: int, outcomes: list[list[Report]]) -> str | None:
    """One that behaves like the answer throughout the failed part; the closest, if several do."""

    def alike(part: KeyPart, theirs: Report, ours: Report) -> bool:
        if "value" not in theirs or "value" not in ours:
            return False
        if part.keeps_arguments and theirs.get("changed") != ours.get("changed"):
            return False
        return same(_picked(key, part, theirs["value"]), _picked(key, part, ours["value"]))

    def likeness(k: int, wrong: list[list[Report]]) -> list[bool]:
        return [alike(key.parts[k], *pair) for pair in zip(wrong[k], outcomes[k], strict=False)]

    everything = key.wrong_outcomes()
    matches = [name for name, wrong in everything.items() if set(likeness(number, wrong)) == {True}]
    return max(
        matches,
        key=lambda name: sum(sum(likeness(k, everything[name])) for k in range(len(key.parts))),
        default=None,
    )
