"""One process for one notebook: run its cells, and try each answer where it is checked and again
at the end. It reads a job as JSON, and writes a line of JSON before each step and for each result.
"""

import ast
import contextlib
import importlib
import inspect
import io
import json
import math
import os
import random
import sys
import types
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

import perceptron_lab
from perceptron_lab import views

from ...exercises.attempt import Report, attempt
from ...exercises.plain import numbers
from .cells import Cell, cells_to_run, names_in, nothing, run_cells, shell

OUT_OF_MEMORY, OUT_OF_ROOM = 77, 78  # exit codes


class _Unloaded(types.ModuleType):
    """Every lesson imports the pictures, which are slow to load, and few students draw one."""

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module(self.__name__), name)


def prepare() -> None:
    """Make `__main__` a notebook, as it stands after the first cell of any lesson."""
    quiet = dict.fromkeys(
        ("check", "hint", "progress", "practice", "by_hand", "load_examples"), nothing
    )
    sys.modules["perceptron_lab.selfcheck"] = types.ModuleType("perceptron_lab.selfcheck")
    for module in (perceptron_lab, sys.modules["perceptron_lab.selfcheck"]):
        vars(module).update(quiet)
    pictures = {name: _Unloaded(f"{views.__name__}.{name}") for name in ("draw", "explore")}
    vars(views).update(pictures)
    sys.modules["__main__"] = types.ModuleType("__main__")
    names = vars(sys.modules["__main__"])
    names.update({name: getattr(perceptron_lab, name) for name in perceptron_lab.__all__})
    names.update(dict.fromkeys(("display", "exit", "quit"), nothing))
    names.update(pictures, np=np, numbers=numbers, get_ipython=shell, In=[""], Out={})


def warm_up() -> None:
    """Pay once, for all later jobs, for what Python and NumPy set up on first use."""
    source = "def warm(x): return np.sum(x @ x), np.append(x, 1).tolist(), np.linalg.norm(x)"
    job = job_of(source, "warm", [[{"array": [1.0], "dtype": "f8", "shape": [1]}]] * 20)
    Sitting(json.loads(json.dumps(job | {"stopped": {}, "seconds": 60})), io.BytesIO()).run()
    del sys.modules["__main__"].warm
    importlib.import_module("numpy.random")


def job_of(source: str, name: str, cases: list[list[Any]]) -> dict[str, Any]:
    """A job that only defines one function and calls it."""
    request = {"id": name, "stub": "", "forbids": [], "builds_on": [], "cases": [cases]}
    return {"cells": [(1, source, None)], "requests": [request], "files": {}, "folder": ""}


def serve(source: BinaryIO, sink: BinaryIO, calls: Any = None) -> None:
    """Do one job. `calls` is the system-call filter to load before any of the student's code."""
    job = json.load(source)
    for name, text in job["files"].items():
        with contextlib.suppress(OSError):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
    # An LMS may have parted a module from its notebook, so the other folders are searched last.
    sys.path += dict.fromkeys(os.path.abspath(os.path.dirname(name)) for name in job["files"])
    with contextlib.suppress(OSError):
        os.chdir(job["folder"])
    sys.path.insert(0, "")
    _set_limits(job["limits"])
    if calls:
        calls.load()
    random.seed(0)
    np.random.seed(0)
    Sitting(job, sink).run()


def _set_limits(limits: dict[str, int]) -> None:
    if limits and sys.platform != "win32":
        import resource

        for name, value in limits.items():
            kind = getattr(resource, f"RLIMIT_{name}")
            with contextlib.suppress(ValueError):  # it is lower already, or the system has none
                resource.setrlimit(kind, (value, value))


class Sitting:
    def __init__(self, job: dict[str, Any], sink: BinaryIO) -> None:
        self.job, self.sink, self.names = job, sink, vars(sys.modules["__main__"])
        self.tried: dict[str, tuple[Any, Any]] = {}  # each answer as checked, and its needs

    def send(self, **message: Any) -> None:
        line = json.dumps(message).encode()
        if b'"kind": "MemoryError"' in line:  # what was taken may still be held, so begin again
            os._exit(OUT_OF_MEMORY)
        self.sink.write(line + b"\n")
        self.sink.flush()

    def may_start(self, step: str, is_answer: bool = False) -> bool:
        """False for a step that ended an earlier process."""
        self.send(step=step, is_answer=is_answer)
        return step not in self.job["stopped"]

    def run(self) -> None:
        cells = cells_to_run([Cell(*cell) for cell in self.job["cells"]], self.may_start)
        requests = {request["id"]: request for request in self.job["requests"]}
        checks = {_checked(node): node for cell in cells for node, _ in cell.statements}
        for cell, event in run_cells(cells, self.names, self.may_start):
            if isinstance(event, dict):
                self.send(failure=event | {"cell": cell.number})
            elif (name := _checked(event)) in requests and checks[name] is event:
                self.try_answer(requests[name], "as checked")
        for request in requests.values():
            self.try_answer(request, "at the end")
        self.send(done=True)

    def try_answer(self, request: dict[str, Any], moment: str) -> None:
        name = request["id"]
        function, before = self.names.get(name), self.tried.get(name, (None, None))
        self.tried[name] = function, (needs := self._needs(function))
        if needs and function is before[0] and needs == before[1]:
            return
        if not self.may_start(step := f"{name} {moment}", is_answer=True):
            report: Report = {"problem": f"Your code {self.job['stopped'][step]}."}
        elif name not in self.names:
            report = {"missing": True}
        else:
            report = attempt(function, request, self.job["seconds"], patience=math.inf)
        is_new = function is not before[0] and "blank" not in report and _fits(function, request)
        self.send(answer=name, report=report, is_new=is_new)

    def _needs(self, function: Any) -> Any:
        """All that a function takes from the notebook, if that is no more than NumPy and math."""
        if type(function) is not types.FunctionType or function.__closure__:
            return None
        used = [function.__globals__.get(name) for name in names_in(function.__code__)]
        used += [function.__defaults__, function.__kwdefaults__]
        return all(each is None or each is np or each is math for each in used) and used


def _fits(function: Any, request: dict[str, Any]) -> bool:
    """Whether this could be meant as the answer, and is not something else under its name."""
    try:
        inspect.signature(function).bind(*request["cases"][0][0])
    except (TypeError, ValueError):
        return False
    return True


def _checked(node: ast.stmt) -> str:
    match node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Name(name) | ast.Constant(str(name))])):
            return name
    return ""


def main() -> None:
    """The entry point where there is no fork: a new interpreter for each job."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):
        os.dup2(nowhere, descriptor)
    prepare()
    serve(source, sink)
    os._exit(0)
