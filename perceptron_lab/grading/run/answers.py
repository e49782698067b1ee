"""Run a notebook in the sandbox, and judge what its answers did. `check` and `grade` share this."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

from ...course.catalogue import catalogue
from ...exercises import feedback
from ...exercises.attempt import Report
from ...exercises.judge import BORROWED, Result, Status, judge
from ...exercises.keys import Key
from ..collect.files import File
from ..collect.notebooks import Notebook
from ..collect.submission import modules, safe_path
from ..records import Note, Outcome, Remark
from .sandbox import NOTEBOOK_SECONDS, Breakdown, Kind, Sandbox, Stop

SECONDS = 2.0  # of CPU time for each part of an exercise: twice what `check` allows
MOST_STOPS = 30
SLOW_LIBRARIES = {
    "IPython": r"(?m)^\s*[%!]",
    "matplotlib.pyplot": r"matplotlib\W+(?:import )?pyplot",
    "perceptron_lab.views.explore": r"\bexplore\.",
    "perceptron_lab.views.draw": r"\bdraw\.",
    "scipy.optimize": r"\bscipy\b",
    "pandas": r"\bpandas\b",
}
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


def sit(sandbox: Sandbox, job: dict[str, Any], libraries: list[str]) -> Sat:
    """Run a job to its end, starting again without each step that ends its process."""
    stopped, seconds = dict[str, Stop](), 0.0
    while len(stopped) <= MOST_STOPS and seconds <= NOTEBOOK_SECONDS:
        run = sandbox.run(
            job | {"stopped": stopped, "seconds": SECONDS * sandbox.slowness}, libraries
        )
        steps = [str(message["step"])[:100] for message in run.messages if "step" in message]
        if "done" in run.messages[-1]:
            return Sat(run.messages, stopped)
        if not steps or steps[-1] in stopped:
            raise Breakdown(f"the notebook's code {run.stop}, even without the step that did so")
        stopped[steps[-1]], seconds = run.stop, seconds + run.seconds
    raise Breakdown(
        f"the notebook ran for over {NOTEBOOK_SECONDS} s, or was stopped over {MOST_STOPS} times"
    )


def run_notebook(
    sandbox: Sandbox, notebook: Notebook, file: File, beside: Sequence[File], keys: Sequence[Key]
) -> dict[str, Outcome]:
    code = [cell for cell in notebook.cells if cell.is_code]
    own = "\n".join(cell.text for cell in code if cell.is_own)
    job = {
        "cells": [
            (n, c.text, catalogue().demonstrations.get(c.text)) for n, c in enumerate(code, 1)
        ],
        "requests": [key.request() for key in keys],
        "files": modules(beside, file, own),
        "folder": posixpath.dirname(safe_path(file)),
    }
    sat = sit(sandbox, job, [name for name, use in SLOW_LIBRARIES.items() if re.search(use, own)])
    outcomes = {}
    for key in keys:
        try:
            result, note = _judged(key, sat, notebook, sandbox.kind)
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError, OverflowError):
            result = judge(key, {"problem": "Your code interfered with the report of its results."})
            note = Remark.INTERFERED(key.id)
        outcomes[key.id] = outcome(result, note)
    return outcomes


def outcome(result: Result, note: Note | None) -> Outcome:
    return Outcome(replace(result, sketch=None), feedback.result_html(result), note)


def _judged(key: Key, sat: Sat, notebook: Notebook, kind: Kind) -> tuple[Result, Note | None]:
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
        failure = (in_its_cell or failures)[0]
        result.details["earlier"] = f"Code cell {int(failure['cell'])} raised {failure['error']}"[
            :400
        ]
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
