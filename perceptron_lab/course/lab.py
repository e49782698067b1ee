"""Copy the lessons out for a learner, and open them in JupyterLab."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from .catalogue import lesson_files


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


def lab_command(folder: Path, options: Sequence[str]) -> list[str]:
    return [
        *(sys.executable, "-m", "jupyterlab"),
        str(folder.resolve() / lesson_files()[0].name),
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--ServerApp.kernel_websocket_connection_class={__package__}._jupyter.PromptConnection",
        "--ContentsManager.pre_save_hook=perceptron_lab.course._jupyter.keep_stills",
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
