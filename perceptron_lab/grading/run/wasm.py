"""Python's side of the portable sandbox, where there are no threads and no matplotlib."""

import dis
import gc
import importlib
import sys
import threading
import time
import types
from collections.abc import Iterator
from typing import Any

from ...exercises import watch
from . import cells, child

OFTEN_IMPORTED = (
    "collections copy dataclasses decimal fractions operator pathlib statistics tempfile"
)
PLOTTING = "matplotlib matplotlib.pyplot matplotlib.colors matplotlib.patches matplotlib.cm"


class _Unseen(types.ModuleType):
    """Takes the place of matplotlib and all that it makes. Nobody would see a figure anyway."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self

    __getitem__ = __setitem__ = __enter__ = __call__

    def __array__(self, *arguments: Any, **keywords: Any) -> Any:
        raise ModuleNotFoundError("A figure's values cannot be read here", name="matplotlib")

    __float__ = __index__ = __add__ = __sub__ = __mul__ = __truediv__ = __lt__ = __gt__ = __array__

    def __exit__(self, *details: Any) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        """As many items as the caller is unpacking, as in `figure, axes = plt.subplots()`."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * count * (operation == dis.opmap["UNPACK_SEQUENCE"]))


def _cpu_time() -> float:
    with open("/dev/clock", "rb", buffering=0) as clock:
        return float(clock.read(32))


def _sleep(seconds: float) -> None:
    with open("/dev/clock", "wb", buffering=0) as clock:
        clock.write(b"%f" % seconds)


def _no_threads(thread: threading.Thread) -> None:
    raise ModuleNotFoundError("There are no threads here", name="threading")


def prepare() -> None:
    """All that is done once, before the memory is saved."""
    child.prepare()
    child.warm_up()
    cells.shell()
    for name in [
        *OFTEN_IMPORTED.split(),
        "perceptron_lab.views.explore",
        "perceptron_lab.views.draw",
    ]:
        importlib.import_module(name)
    sys.modules.update(dict.fromkeys(PLOTTING.split(), _Unseen("matplotlib")))
    watch.cpu_time, time.sleep, threading.Thread.start = _cpu_time, _sleep, _no_threads  # type: ignore
    gc.freeze()


def main() -> None:
    with open("/tmp/job", "rb") as source, open("/dev/said", "wb") as sink:
        child.serve(source, sink)
