"""Call a student's function on some inputs, and report what happened as plain data.

This is the half of judging that runs beside the student's code. It is given no expected answer.
"""

import contextlib
import dis
import functools
import inspect
import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from types import CodeType
from typing import Any

import numpy as np

from .plain import pack, to_plain, unpack
from .stand_ins import STAND_INS
from .watch import Watch

Report = dict[str, Any]

BLANK_BODIES = ("...", "return ...", "raise NotImplementedError", "raise NotImplementedError()")
MOST_PRINTED = 400
PROBES_SHARE = 0.1  # of a part's time, since they earn nothing


def attempt(function: Any, request: dict[str, Any], seconds: float, patience: float = 3) -> Report:
    """Try `function` on each part's cases in `request`, with `seconds` of CPU time for each part.

    Code that sleeps is stopped after `patience` times as long on the clock.

    The report holds one of: "blank", "problem" (a sentence), or "runs". A run has a list of
    outcomes for each part, or names what was "borrowed". There are two runs if the function calls
    an earlier answer: one with the student's own, and one with a stand-in.
    """
    if not callable(function):
        return {"problem": f"{request['id']} is not a function. Define it with def."}
    plain_function = inspect.unwrap(getattr(function, "func", function))
    if _is_blank(getattr(plain_function, "__code__", None), request["stub"]):
        return {"blank": True}
    namespace = getattr(plain_function, "__globals__", None) or getattr(
        type(function).__call__, "__globals__", {}
    )

    def new_watch(share: float) -> Watch:
        return Watch(share * seconds, patience, request["forbids"], namespace)

    runs = [_run(function, namespace, request, new_watch, request["builds_on"])]
    if runs[0]["stand_ins"]:
        runs.insert(0, _run(function, namespace, request, new_watch, ()))
    return {"runs": runs}


def _instructions(code: Any) -> Any:
    if not isinstance(code, CodeType):
        return None
    return [
        (step.opname, _instructions(step.argval) or repr(step.argval))
        for step in dis.get_instructions(code)
        if step.opname != "NOP"
    ]


@functools.cache
def _compiled(source: str) -> list[CodeType]:
    return [c for c in compile(source, "<stub>", "exec").co_consts if isinstance(c, CodeType)]


def _is_blank(code: Any, stub: str) -> bool:
    """Whether the code is the stub's, or does nothing, whatever its comments and docstring."""
    sources = [stub, *(f"def blank(): {body}" for body in BLANK_BODIES)]
    return isinstance(code, CodeType) and any(
        code.co_names == blank.co_names and _instructions(code) == _instructions(blank)
        for source in sources
        for blank in _compiled(source)
    )


def _run(
    function: Any,
    namespace: dict[str, Any],
    request: dict[str, Any],
    new_watch: Callable[[float], Watch],
    helped: Any,
) -> Report:
    report: Report = {"parts": [], "stand_ins": []}

    def stand_in(name: str, *arguments: Any, **keywords: Any) -> Any:
        report["stand_ins"] = sorted({name, *report["stand_ins"]})
        watch.trusted = True
        try:
            return STAND_INS[name](*arguments, **keywords)
        finally:
            watch.trusted = False

    swaps: dict[str, Any] = {name: functools.partial(stand_in, name) for name in helped}
    for name in {"input", "exit", "quit"}:
        if not inspect.isfunction(namespace.get(name)):  # unless it is the student's own
            swaps[name] = functools.partial(_refuse, name)
    with _swapped(namespace, swaps), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for cases in request["cases"]:
            watch = new_watch(1)
            report["parts"].append(_outcomes(function, cases, watch))
            if watch.borrowed:
                return {"borrowed": watch.borrowed, "stand_ins": report["stand_ins"]}
        watch = new_watch(PROBES_SHARE)
        report["probes"] = _outcomes(function, request.get("probes", ()), watch)
    return report


def _outcomes(function: Any, cases: list[list[Any]], watch: Watch) -> list[Report]:
    outcomes = []
    for case in cases:
        with _no_figures():
            outcomes.append(call(function, case, watch))
        if watch.borrowed or watch.stopped_at:
            break
    return outcomes


def _refuse(name: str, *arguments: Any) -> None:
    raise RuntimeError(f"an answer cannot use {name}(): it takes arguments and returns a value")


@contextlib.contextmanager
def _swapped(namespace: dict[str, Any], values: dict[str, Any]) -> Iterator[None]:
    saved = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values.keys() - saved.keys():
            namespace.pop(name, None)
        namespace.update(saved)


@contextlib.contextmanager
def _no_figures() -> Iterator[None]:
    """An answer may plot, but nobody wants a figure for each case."""
    plt = sys.modules.get("matplotlib.pyplot")
    if not plt:
        yield
        return
    earlier = set(plt.get_fignums())

    def close(*arguments: Any, **keywords: Any) -> None:
        for number in set(plt.get_fignums()) - earlier:
            plt.close(number)

    with _swapped(vars(plt), {"show": close, "pause": close}):
        yield
    close()


class _Printed(io.TextIOBase):
    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MOST_PRINTED - len(self.text)]
        return len(text)


def call(function: Callable[..., Any], case: list[Any], watch: Watch | None = None) -> Report:
    """One outcome: a "value" with the arguments "changed", or an "error" or "timeout" and where."""
    arguments, printed = [unpack(argument) for argument in case], _Printed()

    def action() -> Any:
        return to_plain(function(*arguments))

    try:
        with redirect_stdout(printed), redirect_stderr(printed), np.errstate(all="ignore"):
            outcome = {"value": watch.run(action) if watch else action()}
        if changed := [i for i, given in enumerate(case) if not _still(arguments[i], given)]:
            outcome["changed"] = changed
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        outcome = describe(error, watch.namespace if watch else {})
    if watch and watch.stopped_at:
        outcome = {"timeout": True, **_where(*watch.stopped_at)}
    return outcome | ({"printed": printed.text} if printed.text else {})


def _still(argument: Any, packed: Any) -> bool:
    if isinstance(argument, np.ndarray):
        return argument.ravel().tolist() == packed["array"]
    with contextlib.suppress(ValueError):
        return pack(argument) == packed
    return False


def describe(error: BaseException, namespace: dict[str, Any]) -> Report:
    """An exception, and the last of the student's own lines that it passed through."""
    report: Report = {"error": traceback.format_exception_only(error)[-1].strip()[:300]}
    report["kind"] = type(error).__name__
    if isinstance(error, ModuleNotFoundError):
        report["module"] = error.name
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            report |= _where(frame.f_code.co_filename, line)
    return report


def _where(file: str, line: int) -> Report:
    return {"line": line, "code": linecache.getline(file, line).strip()[:200]}
