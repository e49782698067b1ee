"""Pack Python, its libraries and the learner's part of this package for a quick start in a browser.

The lessons are rehearsed in the same Python, under Deno. What they read goes into `start.bin`, with
bytecode in place of source. Every other file goes into a part that is fetched if it is ever read.
"""

import functools
import gzip
import hashlib
import json
import os
import re
import subprocess
import tempfile
import zipfile
from pathlib import Path

from ...exercises.syllabus import bundled_course
from ..catalogue import text_of
from ..handouts import notebooks
from ..runtime import deno, runtime
from .folder import Files, read_tree, write_tree
from .lite import BROWSER, KERNEL, extension

PACKAGE = Path(__file__).parents[2]
STANDARD = "/lib/python3.14/"
INSTALLED = f"{STANDARD}site-packages/"
NOT_FOR_LEARNERS = re.compile(
    r"(course|grading|notebooks)/|(cli|__main__)\.py|(.*/)?(\.|__pycache__)"
)
UNUSED = re.compile(r".*(/tests/|\.data/|numpy/(f2py|_core/include)/|\.(pyi|pxd|a|map)$)")
PART_BYTES = 500_000
# Slips and look-ups that every learner makes, rehearsed so that they need no further download.
EVERYDAY = """
shell = get_ipython()
shell.run_cell("np.zeros(2) @ np.zeros(3)")
shell.kernel.complete("np.ze", 5)
shell._last_traceback = None
"""


@functools.cache
def python_files() -> Files:
    """The folder from which JupyterLite's kernel loads `python.js`."""
    interpreter, files = _interpreter(), _libraries() | _package()
    first = _rehearse(interpreter, files)
    return interpreter | _packed(first, {p: data for p, data in files.items() if p not in first})


def _interpreter() -> Files:
    """Pyodide with no library or index of its own. Not every server knows that .mjs is a script."""
    pinned = read_tree(runtime() / "pyodide")
    lock = json.loads(pinned["pyodide-lock.json"]) | {"packages": {}}
    return {
        "python.js": (BROWSER / "python.js").read_bytes(),
        "pyodide.js": pinned["pyodide.mjs"],
        "pyodide.asm.js": pinned["pyodide.asm.mjs"],
        "pyodide.asm.wasm": pinned["pyodide.asm.wasm"],
        "pyodide-lock.json": json.dumps(lock).encode(),
        "python_stdlib.zip": b"PK\5\6" + bytes(18),  # an empty archive
    }


def kernel_wheels() -> list[Path]:
    wheels = sorted((extension(KERNEL) / "static/pypi").glob("*.whl"))
    return [wheel for wheel in wheels if not wheel.name.startswith("widgetsnbextension-3")]


def _libraries() -> Files:
    wheels = [*sorted((runtime() / "wheels").glob("*.whl")), *kernel_wheels()]
    places = {runtime() / "pyodide/python_stdlib.zip": STANDARD} | dict.fromkeys(wheels, INSTALLED)
    files: Files = {}
    for path, place in places.items():
        with zipfile.ZipFile(path) as archive:
            names = [n for n in archive.namelist() if not n.endswith("/") and not UNUSED.match(n)]
            files |= {place + name: archive.read(name) for name in names}
    return files


def learner_files() -> Files:
    return {n: data for n, data in read_tree(PACKAGE).items() if not NOT_FOR_LEARNERS.match(n)}


def _package() -> Files:
    return {f"{INSTALLED}{PACKAGE.name}/{name}": data for name, data in learner_files().items()}


def _rehearse(interpreter: Files, files: Files) -> Files:
    """The files that the bundled lessons need. No instructor's exercise takes part."""
    cells = [
        text_of(cell)
        for notebook in notebooks(bundled_course(), solved=True).values()
        for cell in notebook["cells"]
        if cell["cell_type"] == "code"
    ]
    job = {"sizes": {path: len(data) for path, data in files.items()}, "cells": [*cells, EVERYDAY]}
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        write_tree(work, interpreter | {f"root{path}": data for path, data in files.items()})
        script = (BROWSER / "rehearse.js").read_bytes()
        write_tree(work, {"rehearse.js": script, "job.json": json.dumps(job).encode()})
        options = ["--no-prompt", "--no-remote", "--no-config", "--allow-read=.", "--allow-write=."]
        env = os.environ | {"DENO_DIR": str(work / "deno"), "DENO_NO_UPDATE_CHECK": "1"}
        done = subprocess.run(
            [deno(), "run", *options, "rehearse.js"], cwd=work, env=env, capture_output=True
        )
        if done.returncode:
            said = done.stderr.decode(errors="replace")[-2000:]
            raise ValueError(f"The lessons do not run in the browser's Python.\n{said}")
        result = json.loads((work / "result.json").read_bytes())
        # `check` and tracebacks quote our own source, so that is kept beside its bytecode.
        paths = {result["compiled"].get(path, path) for path in result["paths"]} | set(_package())
        return {path: (work / f"root{path}").read_bytes() for path in sorted(paths)}


def _packed(first: Files, rest: Files) -> Files:
    """`start.bin` is gzipped: a line of JSON that places every file, then the first files."""
    groups: list[Files] = [{}]
    for path in sorted(rest):
        if sum(map(len, groups[-1].values())) > PART_BYTES:
            groups.append({})
        groups[-1][path] = rest[path]
    parts, places = {}, {}
    for group in [first, *groups]:
        data, offset = b"".join(group.values()), 0
        # Mostly source, and named as text so that servers compress it.
        name = "start" if group is first else f"{hashlib.sha256(data).hexdigest()[:12]}.txt"
        parts[name] = data
        for path in group:
            places[path], offset = (name, offset), offset + len(group[path])
    index = {"sizes": {path: len(data) for path, data in (first | rest).items()}, "places": places}
    start = json.dumps(index).encode() + b"\n" + parts.pop("start")
    return parts | {"start.bin": gzip.compress(start, mtime=0)}
