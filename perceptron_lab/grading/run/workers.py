"""Examine students on all cores, saving each record as it is made so that a run can resume."""

import concurrent.futures as futures
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...exercises.syllabus import Selection
from ..collect.files import close_archives, digest
from ..folder import Folder
from ..records import Student
from .confinement import PACKAGE, library_folders
from .examiner import Examiner
from .sandbox import CAN_FORK, Sandbox


@dataclass(frozen=True)
class Settings:
    selection: Selection
    seed: int
    confined: bool
    hidden: tuple[Path, ...]
    work: Path
    folder: Folder

    def stamp(self) -> str:
        """Changes with anything but the submission that could change a result."""
        sources = [*sorted(PACKAGE.rglob("*.py")), *filter(None, [self.selection.exercises])]
        installed = [sorted(set(os.listdir(f)) - {"__pycache__"}) for f in library_folders()]
        facts = [self.seed, self.confined, self.selection.lessons, sys.version, installed]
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
        except BaseException:  # a sandbox ends with its worker
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


_worker: tuple[Examiner, Folder, str]


def _start(settings: Settings, stamp: str, next_core: Any) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides when to stop
    if next_core and CAN_FORK:  # a worker and its children take turns, soonest on one core
        with next_core.get_lock():
            os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[next_core.value]])
            next_core.value += 1
    sandbox = Sandbox(settings.confined, settings.work, settings.hidden)
    _worker = Examiner(settings.selection.course(), settings.seed, sandbox), settings.folder, stamp
    threading.Thread(target=_leave_with_the_grader, daemon=True).start()


def _leave_with_the_grader() -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        os._exit(0)


def _examine(student: Student) -> bool:
    examiner, folder, stamp = _worker
    earlier_stamp, earlier = folder.recall(student.name)
    examined = examiner.examine(student, earlier if earlier_stamp == stamp else None)
    if examined is not earlier:
        folder.remember(student.name, stamp, examined)
    return examined is not earlier
