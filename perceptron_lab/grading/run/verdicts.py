"""Judge an answer from what its notebook did, and find what else may explain a failure."""

import re
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from ...course.catalogue import catalogue
from ...exercises.attempt import Report
from ...exercises.judge import BORROWED, Result, Status, judge
from ...exercises.keys import Key
from ..collect.notebooks import Notebook
from ..records import Note, Remark
from .sandbox import Kind, Stop

WELL_KNOWN = ("pandas", "sklearn", "sympy", "numba", "seaborn", "torch", "mpmath")
HINDRANCES = ("ModuleNotFoundError", "PermissionError", "FileNotFoundError", "EOFError")


@dataclass(frozen=True)
class Sat:
    """What a notebook did. The student's code could have written any of the messages."""

    messages: list[dict[str, Any]]
    stopped: dict[str, Stop]

    def reports(self, name: str) -> list[Report]:
        """Those on the last function to have this name."""
        tries = [message for message in self.messages if message.get("answer") == name][-2:]
        return [message["report"] for message in (tries[-1:] if tries[-1]["is_new"] else tries)]


def verdict(key: Key, sat: Sat, notebook: Notebook, kind: Kind) -> tuple[Result, Note | None]:
    tries = [(judge(key, report), report) for report in sat.reports(key.id)]
    result, report = max(tries, key=lambda each: (each[0].points, "runs" in each[1]))
    if result.status in (Status.PASSED, Status.UNCHECKED):
        return result, None
    defines = re.compile(rf"\bdef\s+{key.id}\s*\(|^{key.id}\s*=|\bimport\b.*\b{key.id}\b", re.M)
    code = [cell.text for cell in notebook.cells if cell.is_code]
    failures = [message["failure"] for message in sat.messages if "failure" in message]
    in_its_cell = [failure for failure in failures if defines.search(code[failure["cell"] - 1])]
    if in_its_cell and result.status is Status.BLANK:
        problem = f"The cell that defines {key.id} raised {in_its_cell[-1]['error']}"
        result = judge(key, in_its_cell[-1] | {"problem": problem})
    elif failures and (in_its_cell or result.status is Status.ERROR):
        cell, error = map((in_its_cell or failures)[0].get, ("cell", "error"))
        result.details["earlier"] = f"Code cell {cell} raised {error}"[:400]
    if result.status is Status.BLANK and defines.search(notebook.text(is_code=False)):
        result.misconception = "not_in_a_code_cell"
        result.message = f"Your {key.id} is in a Markdown or raw cell. Only code cells are run."
        return result, Remark.NOT_CODE(key.id)
    if result.misconception == BORROWED:
        return result, Remark.BORROWED(key.id)

    errors = [o for run in report.get("runs", ()) for part in run["parts"] for o in part]
    is_attempted = any(cell.is_own and defines.search(cell.text) for cell in notebook.cells)
    if kind is Kind.PORTABLE and is_attempted and (name := _lacking(result, errors, failures)):
        message = f"This may need {name}, which the grader lacks, so it is left to your instructor."
        return Result(key.id, Status.UNCHECKED, 0, key.points, message), Remark.LACKS(key.id, name)
    errors += in_its_cell or (failures if result.status is Status.ERROR else [])
    causes = [str(error["error"])[:200] for error in errors if error.get("kind") in HINDRANCES]
    if is_attempted:
        causes += [
            f"{at} {how}" for at, how in sat.stopped.items() if at.split()[0] in (key.id, "cell")
        ]
    if causes:
        return result, Remark.HINDERED(key.id, causes[0])
    if key.id in notebook.shown_passed:
        return result, Remark.SURPRISE(key.id)
    if key.id not in catalogue().lessons_of and key.id not in "".join(code):
        return result, Remark.ABSENT(key.id)
    return result, None


def _lacking(result: Result, errors: list[Report], failures: list[Report]) -> str | None:
    """A real library whose absence may be why an answer fails. A wrong value can come of one only
    if some statement then lacked a name.
    """
    if result.status is not Status.WRONG or any(f["kind"] == "NameError" for f in failures):
        errors = errors + failures
    names = [str(error.get("module", "")).partition(".")[0] for error in errors]
    names = [name for name in names if name.isidentifier() and name != "perceptron_lab"]
    return next((n for n in names if (n in WELL_KNOWN or find_spec(n))), None)
