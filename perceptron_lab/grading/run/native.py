"""Run jobs in this machine's own Python: forked and confined on Linux, and unconfined elsewhere."""

import json
import os
import select
import socket
import subprocess
import sys
from pathlib import Path
from typing import IO, Any

from . import confinement
from .sandbox import LARGEST_FILE, MEMORY, NOTEBOOK_SECONDS, Kind, Sandbox, ends

CAN_FORK = sys.platform == "linux"
KEPT_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_", "SYSTEMROOT", "PYTHONHOME", "PATH")


class _Fork:
    """A child of the server."""

    def __init__(self, control: socket.socket, files: list[int], libraries: list[str]) -> None:
        self.control, (self.alive, theirs) = control, os.pipe()
        socket.send_fds(control, [json.dumps(libraries).encode()], [*files, theirs])
        os.close(theirs)
        self.pid = int(control.recv(64))

    def is_done(self, seconds: float) -> bool:
        return bool(select.select([self.alive], [], [], seconds)[0])

    def end(self) -> int:
        os.close(self.alive)
        self.control.send(b"e")
        return int(self.control.recv(64))


class _Spawn:
    def __init__(self, home: Path, source: IO[bytes], sink: IO[bytes]) -> None:
        self.process = _launch(home, "child", stdin=source, stdout=sink)
        self.pid = self.process.pid

    def is_done(self, seconds: float) -> bool:
        try:
            return self.process.wait(seconds) is not None
        except subprocess.TimeoutExpired:
            return False

    def end(self) -> int:
        return ends(self.process)


class Native(Sandbox):
    """A server imports slow `libraries` once for all its children. They make it slow to fork,
    too, so jobs that need none have a server of their own.
    """

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.limits = {"CPU": 2 * NOTEBOOK_SECONDS, "FSIZE": LARGEST_FILE, "NOFILE": 64, "CORE": 0}
        self.limits |= {"AS": MEMORY, "DATA": self.memory} if sys.platform == "linux" else {}
        self._servers: dict[tuple[Path, bool], socket.socket] = {}

    def start(self, home: Path, sink: IO[bytes], libraries: list[str]) -> _Fork | _Spawn:
        with (home / "job").open("rb") as source:
            if not CAN_FORK:
                return _Spawn(home, source, sink)
            if (which := (home, bool(libraries))) not in self._servers:
                settings = self.kind is Kind.NATIVE, confinement.library_folders(), self.hidden
                control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
                with theirs:
                    self.enter_context(_launch(home, "server", json.dumps(settings), stdin=theirs))
                self._servers[which] = self.enter_context(control)  # closing it ends the server
            return _Fork(self._servers[which], [source.fileno(), sink.fileno()], libraries)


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
