"""Examine students on all cores, saving each record as it is made so that a run can resume."""

import concurrent.futures as futures
import contextlib
import functools
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from ..._numerics.engine import Engine
from ...exercises.syllabus import Selection
from ..collect.files import close_archives, digest
from ..folder import Folder
from ..records import Student
from .choice import proved
from .confinement import PACKAGE, library_folders
from .examiner import Examiner
from .native import CAN_FORK
from .sandbox import Kind


@dataclass(frozen=True)
class Settings:
    selection: Selection
    seed: int
    kind: Kind
    hidden: tuple[Path, ...]
    work: Path
    folder: Folder

    def stamp(self) -> str:
        """Changes with anything but the submission that could change a result."""
        sources = [*sorted(PACKAGE.rglob("*.py")), *filter(None, [self.selection.exercises])]
        installed = [sorted(set(os.listdir(f)) - {"__pycache__"}) for f in library_folders()]
        facts = [self.seed, self.kind, self.selection.lessons, sys.version, installed]
        return digest(repr(facts).encode() + b"".join(path.read_bytes() for path in sources))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def examine_class(students: list[Student], settings: Settings, jobs: int) -> Iterator[bool]:
    """Leave a record of every student in the folder. Yields, for each, whether it is a new one."""
    close_archives()  # forked workers must not share a position in a file
    context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
    others, size = set(multiprocessing.active_children()), min(jobs, len(students))
    arguments = settings, settings.stamp(), context.Value("i") if size == cores() else None
    with futures.ProcessPoolExecutor(size, context, _start, arguments) as pool:
        try:
            yield from pool.map(_examine, students)
        except futures.BrokenExecutor:
            raise ValueError("One of the grader's processes was ended. Run this again.") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                _kill_children(worker.pid or 0)
                worker.kill()
            raise


_given: tuple[Settings, str]


def _start(settings: Settings, stamp: str, next_core: Any) -> None:
    global _given
    _given = settings, stamp
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides when to stop
    Engine.numpy_seconds = -math.inf  # judging trains on little data, and never repays numba
    if next_core and CAN_FORK:  # a worker and its children take turns, soonest on one core
        with next_core.get_lock():
            os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[next_core.value]])
            next_core.value += 1
    threading.Thread(target=_leave_with_the_grader, daemon=True).start()


def _leave_with_the_grader() -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        _kill_children(os.getpid())
        os._exit(0)


def _kill_children(pid: int) -> None:
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True)[::-1]:
            with contextlib.suppress(psutil.Error):
                child.kill()


@functools.cache
def _examiner(settings: Settings) -> Examiner:
    sandbox = proved(settings.kind, settings.work, settings.hidden)
    return Examiner(settings.selection.course(), settings.seed, sandbox)


def _examine(student: Student) -> bool:
    settings, stamp = _given
    earlier_stamp, earlier = settings.folder.recall(student.name)
    examined = _examiner(settings).examine(student, earlier if earlier_stamp == stamp else None)
    if examined is not earlier:
        settings.folder.remember(student.name, stamp, examined)
    return examined is not earlier
