"""Grade a class with nbgrader, which is installed in an environment of its own."""

import csv
import os
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

ROOT = Path(__file__).parent.parent
ENVIRONMENT = ROOT / ".venv/rivals/nbgrader"
CORES = 2
SET_UP = """
import itertools, numpy as np
rng = np.random.default_rng(0)
cases = [(*rng.integers(-3, 4, (2, 3)) * 1.0, float(rng.integers(-3, 4))) for _ in range(40)]
cases += [(np.array([1.0, 0]), np.ones(2), b) for b in (-1.0, -0.75)]
rows = lambda n: np.array(list(itertools.product((0, 1), repeat=n)))
fires = lambda answer, n: rows(n) @ np.ravel(answer[0]) + np.ravel(answer[1])[0] > 0
"""
TESTS = {  # +w is a copy, which an answer is free to change
    "net_input": "for x, w, b in cases: assert np.allclose(net_input(+x, +w, b), w @ x + b)",
    "predict": "for x, w, b in cases: assert np.all(predict(+x, +w, b) == int(w @ x + b > 0))",
    "at_least": "for k, n in [(1, 2), (2, 2), (2, 3), (4, 7)]:"
    " assert all(fires(at_least(k, n), n) == (rows(n).sum(1) >= k))",
    "fold_threshold": "for x, w, t in cases:"
    " assert (np.ravel(fold_threshold(+w, t + 0.1)) @ [*x, 1] > 0) == (w @ x > t + 0.1)",
    "opposite": "for x, w, b in cases[:-1]:"
    " assert all(fires(opposite(+w, b), len(w)) != fires((w, b), len(w)))",
}
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}

Notebooks = dict[str, list[Any]]  # name -> cells


def environment() -> Path:
    scripts = ENVIRONMENT / "bin"
    if not (scripts / "nbgrader").exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        _call(scripts / "python", "-m", "pip", "install", "nbgrader", "-e", f"{ROOT}[fast]")
    return scripts


def _call(*command: Any, cwd: Path | None = None) -> None:
    env = os.environ | {"PATH": f"{command[0].parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError((done.stdout + done.stderr)[-2000:])


def whole(cells: list[Any]) -> list[Any]:
    """A lesson as it was handed in, with each `check` made into one of nbgrader's tests."""
    return _marked(cells, lambda name: f"assert check({name}).status == 'passed'")


def stripped(cells: list[Any]) -> list[Any]:
    """Lesson 1's answers and scratch cells with plain asserts: no prose, package or figure."""
    kept = [c for c in cells if c["id"].startswith(("answer-", "check-", "scratch-"))]
    kept = [c for c in kept if not re.search(r"hint\(|explore\.|Perceptron", c["source"])]
    return [new_code_cell(SET_UP), *_marked(kept, TESTS.__getitem__)]


def _marked(cells: list[Any], test_of: Callable[[str], str]) -> list[Any]:
    marked = []
    for cell in map(nbformat.from_dict, cells):
        role, _, name = cell.id.partition("-")
        if cell.cell_type == "code" and role in ("answer", "check"):
            is_test = role == "check"
            cell.source = test_of(name) if is_test else cell.source
            cell.metadata.nbgrader = {"schema_version": 3, "task": False, "grade_id": cell.id}
            cell.metadata.nbgrader.update(solution=not is_test, grade=is_test, locked=is_test)
            cell.metadata.nbgrader.update({"points": 1} if is_test else {})
        marked += [cell] * (cell.id != "progress")
    return marked


def _write(folder: Path, notebooks: Notebooks) -> None:
    folder.mkdir(parents=True)
    for name, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells, metadata=KERNEL), folder / name)


class Nbgrader:
    """`autograde` uses one core, so the class is split between two courses that run at once."""

    def __init__(self, folder: Path, source: Notebooks, students: dict[str, Notebooks]) -> None:
        self.tool = environment() / "nbgrader"
        self.courses = [folder / f"course{i}" for i in range(CORES)]
        for i, course in enumerate(self.courses):
            _write(course / "source/hw", source)
            _call(self.tool, "generate_assignment", "hw", cwd=course)
            for student in list(students)[i::CORES]:
                _write(course / "submitted" / student / "hw", students[student])

    def grade(self) -> dict[str, float]:
        """The number of exercises that each student passed."""

        def one(course: Path) -> list[dict[str, str]]:
            _call(self.tool, "autograde", "hw", cwd=course)
            _call(self.tool, "export", cwd=course)
            return list(csv.DictReader((course / "grades.csv").read_text().splitlines()))

        with ThreadPoolExecutor(CORES) as pool:
            rows = [row for rows in pool.map(one, self.courses) for row in rows]
        return {row["student_id"]: float(row["score"]) for row in rows}
