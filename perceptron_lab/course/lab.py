"""Copy the lessons out for a learner, and open them in JupyterLab."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from .catalogue import lesson_files


def lessons_in(folder: Path) -> list[Path]:
    """The notebooks that have a lesson's name or use this package."""
    names = {lesson.name for lesson in lesson_files()}
    return [
        path
        for path in sorted(folder.glob("[!.]*.ipynb"))
        if path.is_file() and (path.name in names or b"perceptron_lab" in path.read_bytes())
    ]


def lab_command(notebook: Path, options: Sequence[str]) -> list[str]:
    command = [
        *(sys.executable, "-P", "-m", "jupyterlab"),  # -P: a learner's random.py is not Python's
        f"--ServerApp.root_dir={notebook.parent}",
        f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}",
        f"--ServerApp.kernel_websocket_connection_class={__package__}._jupyter.PromptConnection",
    ]
    if os.name == "posix":  # under nohup, Jupyter would choose a login shell, which resets PATH
        shell = shlex.quote(os.environ.get("SHELL") or "sh")
        command.append(f"--ServerApp.terminado_settings=shell_command={shell}")
    return [*command, *options]


def start(folder: Path, options: Sequence[str]) -> int:
    """A folder that has lessons, be they a hand-out or earlier work, is opened as it is."""
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if not (lessons := lessons_in(folder)):
        lessons = [Path(shutil.copyfile(file, folder / file.name)) for file in lesson_files()]
    print(f"Your lessons are in {folder}. Opening {lessons[0].name}.", flush=True)
    command = lab_command(lessons[0], options)
    # So that `perceptron-lab check 01_model.ipynb` works in JupyterLab's terminal.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.chdir(folder)
    if os.name == "posix":  # become the server, so that Ctrl-C and other signals reach only it
        os.execv(command[0], command)
    return subprocess.call(command)
