"""Copy the lessons out: for a learner to open in JupyterLab, or for an instructor to hand out."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from .course.catalogue import lesson_files
from .exercises.course import Course
from .exercises.handouts import filled


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the lessons that `folder` lacks, and return the new files."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for lesson in lesson_files():
        target = folder / lesson.name
        try:
            with target.open("xb") as copy, lesson.open("rb") as original:
                shutil.copyfileobj(original, copy)
        except FileExistsError:
            continue
        copied.append(target)
    return copied


def write_handouts(folder: Path, course: Course, solved: bool) -> int:
    """Write the course's notebooks, unless that would replace a file that differs."""
    handouts = {}
    for lesson in course.lessons:
        source = lesson_files()[lesson - 1]
        notebook = filled(json.loads(source.read_bytes()), lesson, course, solved)
        handouts[folder / source.name] = json.dumps(notebook, indent=1, ensure_ascii=False).encode()
    for path, content in handouts.items():
        if path.exists() and path.read_bytes() != content:
            raise ValueError(
                f"{path} is already there and may hold work, so nothing was written. "
                "Choose an empty folder, or move that file away."
            )
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in handouts.items():
        path.write_bytes(content)
    print(f"Wrote {', '.join(path.name for path in handouts)} to {folder}.")
    return 0


def lab_command(folder: Path, options: Sequence[str]) -> list[str]:
    return [
        *(sys.executable, "-m", "jupyterlab"),
        str(folder.resolve() / lesson_files()[0].name),
        f"--ServerApp.root_dir={folder.resolve()}",
        "--ServerApp.kernel_websocket_connection_class=perceptron_lab._jupyter.PromptConnection",
        "--ContentsManager.pre_save_hook=perceptron_lab._jupyter.keep_stills",
        *options,
    ]


def start(folder: Path, options: Sequence[str]) -> int:
    copied = copy_lessons(folder)
    kept = len(lesson_files()) - len(copied)
    print(f"Your lessons are in {folder.resolve()} ({len(copied)} new, {kept} kept).", flush=True)
    command = lab_command(folder, options)
    # So that `perceptron-lab check` works in JupyterLab's terminal, activated environment or not.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if os.name == "posix":  # become the server, so that Ctrl-C and other signals reach only it
        os.execv(command[0], command)
    return subprocess.call(command)
