"""Run jobs in Python for WebAssembly, under Deno. Deno's permissions are the boundary: Python
there can reach all of JavaScript. Each student gets a new process, which serves their notebooks.
"""

import contextlib
import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import zipfile
from pathlib import Path
from typing import IO, Any

from ...course.runtime import cache, deno, put_in_cache, runtime
from .child import OUT_OF_ROOM
from .confinement import PACKAGE, SOLUTIONS
from .sandbox import LARGEST_FILE, MOST_SCRATCH, MOST_SCRATCH_FILES, Sandbox, ends

DRIVER = Path(__file__).with_suffix(".mjs")
LOCKED = ("--no-prompt", "--cached-only", "--no-remote", "--no-npm", "--no-config", "--no-lock")
OWN_MEMORY = 150 * 2**20  # what Deno needs beside Python's


@functools.cache
def image() -> Path:
    """A folder with the libraries, this package less its solutions, and Python's memory as it
    stands once they are imported. It is made once for each version of the package.
    """
    parts = runtime()
    kinds = (".py", ".csv", ".js", ".css", ".mjs")
    own = [
        p
        for p in sorted(PACKAGE.rglob("*"))
        if p.suffix in kinds and not p.is_relative_to(PACKAGE / SOLUTIONS)
    ]
    version = hashlib.sha256(b"".join([parts.name.encode(), *map(Path.read_bytes, own)]))
    if (folder := cache() / f"sandbox-{version.hexdigest()[:16]}").exists():
        return folder
    print("Preparing the portable sandbox, once.", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=cache(), ignore_cleanup_errors=True) as name:
        shutil.copytree(parts / "pyodide", (draft := Path(name, "image")) / "pyodide")
        shutil.copy(DRIVER, draft)
        for wheel in (parts / "wheels").iterdir():
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(
                    draft / "lib", [n for n in archive.namelist() if "/tests/" not in n]
                )
        for path in own:
            (copy := draft / "lib" / path.relative_to(PACKAGE.parent)).parent.mkdir(
                parents=True, exist_ok=True
            )
            shutil.copyfile(path, copy)
        for stage in ("bare", "ready"):
            how = _deno(draft, Path(name), [f"--allow-write={_listed(draft)}"], stage)
            if (done := subprocess.run(**how, capture_output=True)).returncode:
                said = done.stderr.decode(errors="replace")[-1500:]
                raise ValueError(f"The portable sandbox could not be prepared.\n{said}")
        for old in sorted(cache().glob("sandbox-*"), key=os.path.getmtime)[:-2]:
            shutil.rmtree(old, ignore_errors=True)
        put_in_cache(draft, folder)
    return folder


def _listed(*paths: Path) -> str:
    return ",".join(str(path).replace(",", ",,") for path in paths)


def _deno(folder: Path, home: Path, options: list[str], *arguments: str) -> dict[str, Any]:
    """Deno's storage needs no permission, so each process has a new folder for it."""
    own = tempfile.mkdtemp(dir=home)
    env = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    env |= {"DENO_DIR": own, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    options = [*LOCKED, f"--allow-read={_listed(folder, home / 'job')}", *options]
    return {
        "args": [deno(), "run", *options, folder / DRIVER.name, *arguments],
        "env": env,
        "cwd": own,
    }


class _Deno:
    """A process that does a job for each line that it is sent, and answers with an empty line if
    it can do another.
    """

    def __init__(self, home: Path, memory: int) -> None:
        limits = [LARGEST_FILE, MOST_SCRATCH, MOST_SCRATCH_FILES, OUT_OF_ROOM]
        flags = f"--v8-flags=--wasm-max-mem-pages={(memory - OWN_MEMORY) >> 16}"
        how = _deno(image(), home, [flags], "serve", str(home / "job"), json.dumps(limits))
        self.process = subprocess.Popen(
            **how, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.pid, self.home, self.storage, self.is_idle = self.process.pid, home, how["cwd"], False

    def begin(self, sink: IO[bytes]) -> "_Deno":
        self.is_idle, self.listener = (
            False,
            threading.Thread(target=self._listen, args=[sink], daemon=True),
        )
        self.listener.start()
        assert self.process.stdin
        os.write(self.process.stdin.fileno(), b"\n")
        return self

    def _listen(self, sink: IO[bytes]) -> None:
        assert self.process.stdout
        while (line := self.process.stdout.readline(LARGEST_FILE)) not in (b"", b"\n"):
            if sink.tell() <= LARGEST_FILE:
                sink.write(line)
                sink.flush()
        self.is_idle = bool(line)

    def is_done(self, seconds: float) -> bool:
        self.listener.join(seconds)
        return not self.listener.is_alive()

    def end(self) -> int:
        if self.is_idle:
            return 0
        if self.is_done(0):  # it has closed its output, so its exit code is on the way
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(2)
        return self.close()

    def close(self) -> int:
        with self.process:
            code = ends(self.process)
            self.listener.join()
        self.is_idle = False
        shutil.rmtree(self.storage, ignore_errors=True)
        return code


class Portable(Sandbox):
    slowness = 3
    _deno: _Deno | None = None

    def start(self, home: Path, sink: IO[bytes], libraries: list[str]) -> _Deno:
        if not (self._deno and self._deno.is_idle and self._deno.home == home):
            self.forget()
        self._deno = self._deno or _Deno(home, self.memory)
        return self._deno.begin(sink)

    def forget(self) -> None:
        if self._deno:
            self._deno.close()
        self._deno = None

    def __exit__(self, *details: Any) -> None:
        self.forget()
