"""The grader's side of the sandbox: start a job's process, watch it, and take back plain data."""

import contextlib
import itertools
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import psutil

from . import confinement
from .child import OUT_OF_MEMORY

CAN_FORK = sys.platform == "linux"
MEMORY = 2 * 2**30
LARGEST_FILE = 16 * 2**20  # what a job sends back is a file too
MOST_THREADS = 64
MOST_SCRATCH = 64 * 2**20
MOST_SCRATCH_FILES = 500
# Seconds of CPU time, so that a busy machine changes nothing.
STATEMENT_SECONDS = 6.0
ANSWER_SECONDS = 30.0  # for one call that never returns; a loop is stopped far sooner
NOTEBOOK_SECONDS = 180
ASLEEP_SECONDS = 15.0
WALL_SECONDS = 900.0  # past this, the machine is at fault and not the student
LOOK_SECONDS = 0.05
KEPT_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_", "SYSTEMROOT", "PYTHONHOME", "PATH")


class Breakdown(Exception):
    """A notebook could not be run to its end, so its grade would be a guess."""


class Stop(StrEnum):
    RAN_ON = "ran on until it was stopped"
    WAITED = "waited until it was stopped"
    MEMORY = "ran out of memory"
    THREADS = "started too many threads"
    DISK = "wrote too much to disk"
    CRASHED = "crashed Python or made it exit"


@dataclass(frozen=True)
class Transcript:
    messages: list[dict[str, Any]]
    stop: Stop  # what ended it, if its messages break off
    seconds: float


class _Fork:
    """A child of the server, handled as `subprocess` handles one of ours."""

    def __init__(self, control: socket.socket, files: list[int], libraries: list[str]) -> None:
        self.control, (self.alive, theirs) = control, os.pipe()
        socket.send_fds(control, [json.dumps(libraries).encode()], [*files, theirs])
        os.close(theirs)
        self.pid, self.returncode = int(control.recv(64)), 0

    def wait(self, timeout: float | None = None) -> int:
        if timeout and not select.select([self.alive], [], [], timeout)[0]:
            raise subprocess.TimeoutExpired("", timeout)
        return self.returncode

    def kill(self) -> None:
        os.close(self.alive)
        self.control.send(b"e")
        self.returncode = int(self.control.recv(64))


class Sandbox(contextlib.ExitStack):
    """Runs jobs one at a time, each in a fresh process that cannot read the `hidden` paths."""

    def __init__(
        self, confined: bool, work: Path, hidden: Iterable[Path] = (), memory: int = MEMORY
    ) -> None:
        super().__init__()
        self.confined, self.work = confined, work
        self.hidden = [str(path.resolve()) for path in hidden]
        self.limits = {"CPU": 2 * NOTEBOOK_SECONDS, "FSIZE": LARGEST_FILE, "NOFILE": 64, "CORE": 0}
        self.limits |= {"AS": MEMORY, "DATA": memory} if sys.platform == "linux" else {}
        self._homes: dict[bool, tuple[Path, socket.socket]] = {}

    def run(self, job: dict[str, Any], libraries: list[str]) -> Transcript:
        """`libraries` are slow to import, so a server loads them once for all its children. They
        make it slow to fork, too, so jobs that need none have a server of their own.
        """
        try:
            home, control = self._homes.pop(bool(libraries), None) or self._start()
            (home / "job").write_text(json.dumps(job | {"limits": self.limits}), encoding="ascii")
            with (home / "job").open("rb") as source, (home / "said").open("wb") as sink:
                process: Any = (
                    _Fork(control, [source.fileno(), sink.fileno()], libraries)
                    if CAN_FORK
                    else _launch(home, "child", stdin=source, stdout=sink)
                )
            try:
                stop, seconds = _watch(process, home)
            finally:
                process.kill()
            code, messages = process.wait(), _messages(home)
        except (OSError, ValueError) as error:
            raise Breakdown(f"the process that runs notebooks failed ({error})") from None
        with contextlib.suppress(OSError, RecursionError):  # only an empty home is used again
            for path in (home / "scratch").iterdir():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            self._homes[bool(libraries)] = home, control
        if not messages or (code == -9 and not stop and "done" not in messages[-1]):
            raise Breakdown("the system ended a notebook's process, perhaps for want of memory")
        stop = stop or (Stop.MEMORY if code == OUT_OF_MEMORY else Stop.CRASHED)
        return Transcript(messages, stop, seconds)

    def _start(self) -> tuple[Path, Any]:
        home = Path(tempfile.mkdtemp(dir=self.work))
        (home / "scratch").mkdir()
        if not CAN_FORK:
            return home, None
        settings = self.confined, confinement.library_folders(), self.hidden
        control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.enter_context(_launch(home, "server", json.dumps(settings), stdin=theirs))
        return home, self.enter_context(control)  # the server ends when this is closed


def _launch(home: Path, module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Start an interpreter that inherits none of our secrets."""
    scratch = str(home / "scratch")
    env = {name: value for name, value in os.environ.items() if name.startswith(KEPT_VARIABLES)}
    env |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), scratch)
    env |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    known, own = confinement.library_folders(), str(confinement.PACKAGE.parent)
    libraries = [folder for folder in sys.path if folder in known]
    env["PYTHONPATH"] = os.pathsep.join(libraries if own in libraries else [own, *libraries])
    env |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg", "USER": "student"}
    code = f"from {__package__}.{module} import main; main()"
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL) | options
    command = [sys.executable, "-P", "-B", "-c", code, *arguments]
    return subprocess.Popen(command, env=env, cwd=scratch, **options)


def _messages(home: Path) -> list[dict[str, Any]]:
    messages = []
    with (home / "said").open("rb") as said:
        for line in said.read(LARGEST_FILE).splitlines():
            with contextlib.suppress(ValueError, TypeError, RecursionError):
                messages.append(dict(json.loads(line)))
    return messages


def _watch(process: Any, home: Path) -> tuple[Stop | None, float]:
    """Wait until the process ends or breaks a limit. Also returns the CPU time that it took."""
    said, cpu, began, asleep, most = 0, 0.0, 0.0, 0.0, ANSWER_SECONDS
    deadline = time.monotonic() + WALL_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(LOOK_SECONDS)
            return None, cpu
        with contextlib.suppress(psutil.Error):
            own = psutil.Process(process.pid)
            own = own if CAN_FORK else [own, *own.children()][-1]  # Windows starts a launcher
            before, cpu = cpu, sum(own.cpu_times()[:2])
            waits = cpu == before and not (CAN_FORK and own.status() == psutil.STATUS_RUNNING)
            if said != (said := (home / "said").stat().st_size):  # it has begun another step
                last = (_messages(home) or [{}])[-1]
                most = ANSWER_SECONDS if last.get("is_answer") else STATEMENT_SECONDS
                began, asleep = cpu, 0.0
            asleep += LOOK_SECONDS * waits
            for broken, stop in (
                (cpu - began > most or cpu > NOTEBOOK_SECONDS, Stop.RAN_ON),
                (asleep > ASLEEP_SECONDS, Stop.WAITED),
                (own.num_threads() > MOST_THREADS, Stop.THREADS),
                (_is_full(home / "scratch"), Stop.DISK),
            ):
                if broken:
                    return stop, cpu + asleep
    raise Breakdown("the machine was too busy to run a notebook")


def _is_full(scratch: Path) -> bool:
    try:
        paths = itertools.islice(scratch.rglob("*"), MOST_SCRATCH_FILES)
        sizes = [path.lstat().st_size for path in paths]
    except (OSError, RecursionError) as error:
        return not isinstance(error, FileNotFoundError)
    return len(sizes) >= MOST_SCRATCH_FILES or sum(sizes) > MOST_SCRATCH
