"""Build JupyterLite around the lessons, and add our bar to its notebook page."""

import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from .folder import Files, read_tree, write_tree

BROWSER = Path(__file__).with_name("browser")
KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = (KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
APPS = ("notebooks", "tree", "edit")
KERNEL_SPEC = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
# The kernel installs whichever of these it is not told that it has. python.js brings its own.
PROVIDED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
# Each costs time at every start, and no lesson uses it.
UNUSED = """jupyter-notebook/console jupyterlab/console jupyterlab/celltags jupyterlab/metadataform
    jupyterlab/mermaid""".split()  # noqa: SIM905
CONFIG = {
    "disabledExtensions": [f"@{name}-extension" for name in UNUSED],
    "appName": "Perceptron Lab",
    "appUrl": "./tree",
    "faviconUrl": "./notebooks/favicon.ico",
    "exposeAppInBrowser": True,
    "litePluginSettings": {
        f"{KERNEL}:kernel": {
            "pyodideUrl": "./python/python.js",
            "disablePyPIFallback": True,
            "loadPyodideOptions": {"packages": PROVIDED},
        }
    },
    "settingsOverrides": {
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        "@jupyter-notebook/application-extension:top": {"visible": "no"},
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5},
    },
}
WORKER = """import "./{kernel}";
import {{ loadPyodide }} from "./python/python.js";
loadPyodide();
"""
ICON = b'<link rel="icon" href="../../icon.svg">'
LESSON_HEAD = b"""<script src="../early.js"></script>
<link rel="stylesheet" href="../lesson.css">
<script type="module" src="../lesson.js"></script>"""


def extension(name: str) -> Path:
    for folder in jupyter_path("labextensions"):
        if Path(folder, name).is_dir():
            return Path(folder, name)
    raise ValueError(f'{name} is not installed. In the clone, run: pip install ".[site]"')


def build(contents: Files, config: Mapping[str, Any], apps: Sequence[str]) -> Files:
    """What `jupyter lite build` makes, with none of the other extensions that are installed."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        options = {
            "apps": apps,
            "no_sourcemaps": True,
            "ignore_sys_prefix": ["federated_extensions", "settings"],
            "federated_extensions": [str(extension(name)) for name in EXTENSIONS],
        }
        settings = {
            "jupyter_lite_config.json": {"LiteBuildConfig": options},
            "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": config},
        }
        write_tree(work, {name: json.dumps(value).encode() for name, value in settings.items()})
        write_tree(work / "files", contents)
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        done = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode:
            said = done.stdout.decode(errors="replace")[-2000:]
            raise ValueError(f"JupyterLite could not be built.\n{said}")
        return read_tree(work / "_output")


def lite_files(notebooks: Mapping[str, dict[str, Any]]) -> Files:
    contents, editions = {}, {}
    for name, notebook in notebooks.items():
        sources = json.dumps([cell["source"] for cell in notebook["cells"]])
        editions[name] = hashlib.sha256(sources.encode()).hexdigest()[:12]
        own = {"kernelspec": KERNEL_SPEC, "perceptron_lab_edition": editions[name]}
        contents[name] = json.dumps(notebook | {"metadata": notebook["metadata"] | own}).encode()
    files = build(contents, CONFIG, APPS)
    for app in APPS:
        head = ICON + LESSON_HEAD * (app == "notebooks") + b"</head>"
        files[f"{app}/index.html"] = files[f"{app}/index.html"].replace(b"</head>", head, 1)
    files["editions.json"] = json.dumps(editions).encode()
    (kernel,) = (name for name in files if "/comlink.worker." in name and name.endswith(".js"))
    files["worker.js"] = WORKER.format(kernel=kernel).encode()
    own_files = ("early.js", "lesson.js", "lesson.css")
    return files | {name: (BROWSER / name).read_bytes() for name in own_files}
