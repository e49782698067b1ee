"""Watch a student's function as it runs: stop it if it takes too long, or borrows the answer."""

import dis
import sys
import time
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

# Python 3.11 reports no line to a trace function in `while True: pass`.
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])
MACHINERY = {f"{__package__}.{name}" for name in ("watch", "attempt", "plain")}
# Importing, drawing and compiling are slow without being loops, so little of their time counts.
SLOW = ("importlib._bootstrap:_find_and_load", "matplotlib.", "numba.", "perceptron_lab.views.")
SLOW_SHARE = 0.05
cpu_time = getattr(time, "thread_time", time.process_time)  # WebAssembly has no threads


class Stop(BaseException):
    """Ends the student's code. Should a bare `except:` swallow it, the watch stops that too."""

    def __init__(self, watch: "Watch") -> None:
        self.watch = watch

    def __del__(self) -> None:  # raising from a trace function switches tracing off
        self.watch.resume()


class Watch:
    """A time limit over one or more calls."""

    def __init__(
        self, seconds: float, patience: float, forbids: Sequence[str], namespace: dict[str, Any]
    ) -> None:
        self.namespace = namespace
        self.forbids = (*(f"perceptron_lab.{name}" for name in forbids), __package__ or "")
        self.borrowed: str | None = None
        self.stopped_at: tuple[str, int] | None = None  # the student's file and line
        self.trusted = False  # set while a stand-in or something slow runs
        self._running = False
        self._cpu_end = cpu_time() + seconds
        self._next_look = time.monotonic() + seconds
        self._wall_end = time.monotonic() + patience * seconds

    def run(self, action: Callable[[], Any]) -> Any:
        previous = sys.gettrace()
        self._running = True
        sys.settrace(self._on_call)
        try:
            return action()
        finally:
            self._running = False
            sys.settrace(previous)

    def resume(self) -> None:
        if self._running:
            frame: FrameType | None = sys._getframe()
            while frame:
                if frame.f_globals is self.namespace:
                    frame.f_trace = self._on_line
                if frame.f_code is Watch.run.__code__:
                    break
                frame = frame.f_back
            sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self.trusted:
            return None
        if frame.f_globals is self.namespace:
            if JUMP_TO_ITSELF in frame.f_code.co_code:
                frame.f_trace_opcodes = True
            place = f"{self.namespace.get('__name__')}:"
            return self._borrow(place) if place.startswith(self.forbids) else self._on_line
        module, name = str(frame.f_globals.get("__name__")), frame.f_code.co_qualname
        if module in MACHINERY:
            return None
        if f"{module}:{name}".startswith(self.forbids):
            self._borrow(f"{module}:{name}")
        self._on_line(frame, "line", None)
        return self._pause(frame) if f"{module}:{name}".startswith(SLOW) else None

    def _borrow(self, place: str) -> None:
        self.borrowed = self.borrowed or place
        raise Stop(self)

    def _pause(self, slow: FrameType) -> Any:
        self.trusted, cpu, wall = True, cpu_time(), time.monotonic()
        slow.f_trace_lines = False

        def on_return(frame: FrameType, event: str, argument: Any) -> Any:
            if event == "return":
                self.trusted = False
                self._cpu_end += (1 - SLOW_SHARE) * (cpu_time() - cpu)
                self._wall_end += (1 - SLOW_SHARE) * (time.monotonic() - wall)
            return on_return

        return on_return

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event in ("line", "opcode") and (now := time.monotonic()) >= self._next_look:
            left = min(self._cpu_end - cpu_time(), self._wall_end - now)
            if left <= 0:
                own: FrameType | None = frame
                while own and own.f_globals is not self.namespace:
                    own = own.f_back
                place = own or frame
                self.stopped_at = self.stopped_at or (place.f_code.co_filename, place.f_lineno)
                raise Stop(self)
            self._next_look = now + left
        return self._on_line
