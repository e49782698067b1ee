"""Run a notebook's code as *Restart and Run All* would, going on past cells that fail.

All of the student's own and changed cells run, in order. A lesson's unchanged demonstration is
skipped unless they use one of its variables.
"""

import ast
import codeop
import dis
import functools
import inspect
import json
import linecache
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from ... import views
from ...exercises.attempt import Report, describe
from ...exercises.judge import Result, Status

# What a student's own machine may not have raised: it has their files, libraries and keyboard.
SURROUNDINGS = (ImportError, OSError, EOFError)
CHECKED = Result("", Status.PASSED, 0, 0)
LOADS = {"LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME"}
BY_NAME = {"get_ipython", "eval", "exec", "globals", "locals", "vars"}  # may read any variable


def nothing(*arguments: Any, **keywords: Any) -> Any:
    """Takes the place of `check`, `display` and others, which have nothing to show here."""
    return CHECKED


@functools.cache
def shell() -> Any:
    """IPython, for cells that are not plain Python. Timing, windows and programs do nothing."""
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.core.profiledir import ProfileDir
    from traitlets.config import Config

    notebook = sys.modules["__main__"]
    before, config = (
        dict(vars(notebook)),
        Config(HistoryManager={"enabled": False, "hist_file": ":memory:"}),
    )
    ipython: Any = InteractiveShell.instance(
        user_module=notebook, config=config, profile_dir=ProfileDir()
    )
    vars(notebook).update(before)
    ipython.system = ipython.enable_gui = nothing
    ipython.enable_matplotlib = lambda gui=None: (None, "agg")
    for magic in ("timeit", "pinfo", "pinfo2", "pip", "conda"):
        ipython.register_magic_function(nothing, "line_cell", magic)
    return ipython


def _within(code: CodeType) -> list[CodeType]:
    return [x for c in code.co_consts if isinstance(c, CodeType) for x in (c, *_within(c))]


def names_in(code: CodeType) -> set[str]:
    return {name for each in (code, *_within(code)) for name in each.co_names}


def _operands(code: CodeType, kinds: set[str]) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname in kinds}


@dataclass
class Cell:
    number: int
    source: str
    variables: list[str] | None  # those that it sets, if it is a lesson's demonstration
    work: str = "{}"  # what the student built in its explorers
    statements: list[tuple[ast.stmt, CodeType]] = field(default_factory=list)
    error: Report | None = None  # why there are no more statements

    def read(self, compiler: codeop.Compile) -> None:
        file = f"<ipython-input-{self.number}-0>"  # numba caches only functions from such names
        try:
            try:
                body = ast.parse(self.source).body
            except SyntaxError:
                self.source = shell().transform_cell(self.source)
                body = ast.parse(self.source).body
            linecache.cache[file] = (0, None, self.source.splitlines(keepends=True), file)
            for node in body:
                tree: Any = ast.Module([node], []), file, "exec"
                if node is body[-1] and isinstance(node, ast.Expr):
                    if self.variables is not None:
                        break  # a demonstration's last line is only shown
                    tree = ast.Expression(node.value), file, "eval"
                self.statements.append((node, compiler(*tree)))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line, lines = getattr(error, "lineno", None) or 1, self.source.split("\n")
            place = {"line": line, "code": "".join(lines[line - 1 : line]).strip()}
            self.error = describe(error, {}) | place | {"kind": "SyntaxError"}

    def reads(self, variables: set[str]) -> tuple[set[str], set[str]]:
        """The variables that it may need from the cells above; and, in its functions, from any."""
        above, anywhere, assigned = set[str](), set[str](), set[str]()
        for node, code in self.statements:
            if not BY_NAME.isdisjoint(names := names_in(code)):
                anywhere.update(re.findall(r"\w+", self.source))
            elif not variables.isdisjoint(names):
                loads, stores = (_operands(code, kinds) for kinds in (LOADS, {"STORE_NAME"}))
                above |= loads - assigned
                assigned |= stores if isinstance(node, ast.Assign) else set()
                anywhere = anywhere.union(*(_operands(inner, LOADS) for inner in _within(code)))
        return above, anywhere


def cells_to_run(cells: list[Cell], may_start: Callable[[str], bool]) -> list[Cell]:
    compiler, variables = codeop.Compile(), {name for c in cells for name in c.variables or ()}
    compiler.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for cell in cells:
        if cell.variables is None and may_start(f"cell {cell.number}"):
            cell.read(compiler)
    reads = [cell.reads(variables) for cell in cells]
    anywhere, needed = set[str]().union(*(names for _, names in reads)), set[str]()
    for cell, (above, _) in zip(cells[::-1], reads[::-1], strict=True):
        if (anywhere | needed).intersection(cell.variables or ()):
            cell.read(compiler)
            needed, above = (
                needed.difference(cell.variables or ()),
                set().union(*cell.reads(variables)),
            )
        needed |= above
    return cells


def run_cells(
    cells: list[Cell], namespace: dict[str, Any], may_start: Callable[[str], bool]
) -> Iterator[tuple[Cell, ast.stmt | Report]]:
    """Yields each statement once it has run, and each error.

    An error ends its cell, as in a kernel. But the student's kernel may not have met one that comes
    of running here. So the rest of that cell still runs, and so does that of any later cell which
    then lacks a name.
    """
    excused: tuple[type[BaseException], ...] = SURROUNDINGS
    for cell in cells:
        astray, views.stored_work = False, json.loads(cell.work)
        for node, code in cell.statements:
            if not may_start(f"cell {cell.number}, line {node.lineno}, at {node.col_offset}"):
                astray, excused = True, (*SURROUNDINGS, NameError)
                continue
            try:
                value = eval(code, namespace)
                if code.co_flags & inspect.CO_COROUTINE:
                    list(value.__await__())
                elif value is not None:
                    namespace["_"] = value
                yield cell, node
            except BaseException as error:
                astray |= isinstance(error.__cause__ or error, excused)
                yield cell, describe(error, namespace)
                if not astray:
                    break
                excused = (*SURROUNDINGS, NameError)
        if cell.error:
            yield cell, cell.error
