"""Run a notebook in the sandbox, and judge what its answers did. `check` and `grade` share this."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...course.catalogue import catalogue
from ...exercises import feedback
from ...exercises.judge import Result, judge
from ...exercises.keys import Key
from ..collect.files import File
from ..collect.notebooks import Notebook
from ..collect.submission import modules, safe_path
from ..records import Note, Outcome, Remark
from .sandbox import NOTEBOOK_SECONDS, Breakdown, Sandbox, Stop
from .verdicts import Sat, verdict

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
            result, note = verdict(key, sat, notebook, sandbox.kind)
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError, OverflowError):
            result = judge(key, {"problem": "Your code interfered with the report of its results."})
            note = Remark.INTERFERED(key.id)
        outcomes[key.id] = outcome(result, note)
    return outcomes


def outcome(result: Result, note: Note | None) -> Outcome:
    return Outcome(replace(result, sketch=None), feedback.result_html(result), note)
