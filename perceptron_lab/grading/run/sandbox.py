"""What every sandbox does: start a job's process, watch it, and take back plain data."""

import contextlib
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import IO, Any, Protocol

import psutil

from .child import OUT_OF_MEMORY, OUT_OF_ROOM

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


class Kind(StrEnum):
    NATIVE = "landlock+seccomp"
    PORTABLE = "deno+pyodide"
    NONE = "none"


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


class Running(Protocol):
    pid: int

    def is_done(self, seconds: float) -> bool:
        """Wait that long at most for the job to finish."""

    def end(self) -> int:
        """Stop the job if need be, and return its exit code."""


def ends(process: subprocess.Popen[bytes]) -> int:
    process.kill()
    return process.wait()


class Sandbox(contextlib.ExitStack):
    """Runs jobs one at a time, each in a fresh interpreter that cannot read the `hidden` paths."""

    slowness = 1  # the limits on time are multiplied by this
    limits: dict[str, int] = {}  # those that a job's process sets on itself

    def __init__(
        self, kind: Kind, work: Path, hidden: Iterable[Path] = (), memory: int = MEMORY
    ) -> None:
        super().__init__()
        self.kind, self.work, self.memory = kind, work.resolve(), memory
        self.hidden = [str(path.resolve()) for path in hidden]
        self._home: Path | None = None

    def start(self, home: Path, sink: IO[bytes], libraries: list[str]) -> Running:
        """Begin the job in home/job. It may use home/scratch, and sends its messages to `sink`."""
        raise NotImplementedError

    def forget(self) -> None:
        """See that nothing which the jobs so far have seen can reach a later one."""

    def run(self, job: dict[str, Any], libraries: list[str]) -> Transcript:
        """`libraries` are modules that the job is likely to import."""
        home, self._home = self._home or Path(tempfile.mkdtemp(dir=self.work)), None
        try:
            (home / "scratch").mkdir(exist_ok=True)
            (home / "job").write_text(json.dumps(job | {"limits": self.limits}), encoding="ascii")
            with (home / "said").open("wb") as sink:
                running = self.start(home, sink, libraries)
                try:
                    stop, seconds = self._watch(running, home)
                finally:
                    code = running.end()
            messages = _messages(home)
        except (OSError, ValueError) as error:
            self.forget()
            raise Breakdown(f"the process that runs notebooks failed ({error})") from None
        with contextlib.suppress(OSError, RecursionError):  # only an empty home is used again
            # Writing over a file makes some file systems wait for the disk, so those go too.
            for path in (home / "job", home / "said", *(home / "scratch").iterdir()):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            self._home = home
        if not messages or (code == -9 and not stop and "done" not in messages[-1]):
            raise Breakdown("the system ended a notebook's process, perhaps for want of memory")
        own_stop = {OUT_OF_MEMORY: Stop.MEMORY, OUT_OF_ROOM: Stop.DISK}.get(code, Stop.CRASHED)
        return Transcript(messages, stop or own_stop, seconds)

    def _watch(self, running: Running, home: Path) -> tuple[Stop | None, float]:
        """Wait until the job ends or breaks a limit. Also returns the time that it took."""
        said, first, cpu, began, asleep, most = 0, None, 0.0, 0.0, 0.0, ANSWER_SECONDS
        deadline = time.monotonic() + WALL_SECONDS * self.slowness
        while not running.is_done(LOOK_SECONDS):
            if time.monotonic() > deadline:
                raise Breakdown("the machine was too busy to run a notebook")
            with contextlib.suppress(psutil.Error):
                own = psutil.Process(running.pid)
                if (
                    sys.platform == "win32"
                ):  # an environment's python.exe only launches the real one
                    own = [own, *own.children()][-1]
                used = sum(own.cpu_times()[:2]) / self.slowness
                first = used if first is None else first
                before, cpu = cpu, used - first
                is_ready = sys.platform == "linux" and own.status() == psutil.STATUS_RUNNING
                if said != (said := (home / "said").stat().st_size):  # it has begun another step
                    last = (_messages(home) or [{}])[-1]
                    most = ANSWER_SECONDS if last.get("is_answer") else STATEMENT_SECONDS
                    began, asleep = cpu, 0.0
                asleep += LOOK_SECONDS * (cpu == before and not is_ready)
                for broken, stop in (
                    (cpu - began > most or cpu > NOTEBOOK_SECONDS, Stop.RAN_ON),
                    (asleep > ASLEEP_SECONDS, Stop.WAITED),
                    (own.memory_info().rss > self.memory, Stop.MEMORY),
                    (own.num_threads() > MOST_THREADS, Stop.THREADS),
                    (said > LARGEST_FILE or _is_full(home), Stop.DISK),
                ):
                    if broken:
                        return stop, cpu + asleep
        return None, cpu


def _messages(home: Path) -> list[dict[str, Any]]:
    messages = []
    with (home / "said").open("rb") as said:
        for line in said.read(LARGEST_FILE).splitlines():
            with contextlib.suppress(ValueError, TypeError, RecursionError):
                messages.append(dict(json.loads(line)))
    return messages


def _is_full(home: Path) -> bool:
    try:
        paths = itertools.islice(home.glob("*/**/*"), MOST_SCRATCH_FILES)
        sizes = [path.lstat().st_size for path in paths]
    except (OSError, RecursionError) as error:
        return not isinstance(error, FileNotFoundError)
    return len(sizes) >= MOST_SCRATCH_FILES or sum(sizes) > MOST_SCRATCH
