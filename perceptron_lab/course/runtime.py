"""Python in WebAssembly, with the lessons' libraries. The web edition and the portable sandbox
share this one pinned download, which is fetched once and then works offline.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs
from tqdm import tqdm

PYODIDE = "pyodide@314.0.8"
PYODIDE_FILES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.js": "d4e1e0f06c29162eadf0c3f323c746884242b257d1faa94760442a4ac929e9a1",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
WHEELS = Path(__file__).with_suffix(".txt")
FOR_PYODIDE = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")


def deno() -> str:
    try:
        from deno import find_deno_bin
    except ImportError:
        raise ValueError(
            'Deno is not installed. In the clone, run: pip install ".[portable]"'
        ) from None
    return str(find_deno_bin())


def cache() -> Path:
    chosen = os.environ.get("PERCEPTRON_LAB_CACHE")
    return Path(chosen or platformdirs.user_cache_path("perceptron-lab")).resolve()


def put_in_cache(draft: Path, folder: Path) -> None:
    try:
        draft.rename(folder)
    except OSError:  # another process may have got there first
        if not folder.exists():
            raise


def runtime() -> Path:
    """A folder that holds `pyodide/` and `wheels/`."""
    pins = [line for line in WHEELS.read_text("ascii").splitlines() if not line.startswith("#")]
    folder = cache() / hashlib.sha256(repr([PYODIDE_FILES, pins]).encode()).hexdigest()[:16]
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as name,
        tqdm(
            desc="fetching Python for WebAssembly, once", total=len(pins) + 1, unit=" parts"
        ) as bar,
    ):
        _fetch_pyodide(work := Path(name))
        bar.update()
        options = ["--no-deps", "--only-binary=:all:", "--require-hashes", *FOR_PYODIDE]
        pip = [sys.executable, "-u", "-m", "pip", "download", "--dest=whole/wheels", *options]
        _call([*pip, f"--requirement={WHEELS}"], work, bar)
        put_in_cache(work / "whole", folder)
    return folder


def _fetch_pyodide(work: Path) -> None:
    (work / "deno.json").write_text('{"nodeModulesDir": "auto"}')
    _call([deno(), "install", f"npm:{PYODIDE}"], work)
    (work / "whole/pyodide").mkdir(parents=True)
    for name, sha256 in PYODIDE_FILES.items():
        copy = shutil.copyfile(work / "node_modules/pyodide" / name, work / "whole/pyodide" / name)
        if hashlib.sha256(copy.read_bytes()).hexdigest() != sha256:
            raise ValueError(f"The {name} that was fetched is not that of {PYODIDE}.")


def _call(command: list[str], work: Path, bar: tqdm | None = None) -> None:
    env = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, "DENO_DIR": str(work / "deno")}
    env |= {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    lines = []
    with subprocess.Popen(
        command, cwd=work, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        for line in process.stdout or ():
            lines.append(line.decode(errors="replace"))
            if bar is not None and line.startswith(b"Collecting"):
                bar.update()
    if process.returncode:
        raise ValueError(
            "Python for WebAssembly could not be fetched. It is needed once, so connect to the "
            f"internet and run this again.\n{''.join(lines[-4:])}"
        )
