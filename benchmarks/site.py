"""From a cold click to a live explorer: the web edition beside a plain JupyterLite build.

    python -m benchmarks.site [--repeats 5] [--keep FOLDER] [--mbit 20]

The plain build is JupyterLab's page, with stock Pyodide and whole wheels in its lock file, so that
it too needs no install cell and no outside request. Run All is pressed for it as soon as it can be.
Both are served gzipped from loopback, to a browser profile that has never seen them.
"""

import argparse
import hashlib
import io
import json
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from perceptron_lab.course.handouts import notebooks
from perceptron_lab.course.runtime import runtime
from perceptron_lab.course.site import lite, python
from perceptron_lab.course.site.build import write_site
from perceptron_lab.course.site.folder import read_tree, write_tree
from perceptron_lab.exercises.syllabus import Selection, bundled_course
from tests import jupyter
from tests.browser.site import NOTEBOOK, serve

from .timing import table

LESSON = "01_model.ipynb"
EXPLORER = ".pl-canvas:has([aria-label*='truth table'])"
COMPLETER = ["jedi==0.20.2", "parso==0.8.8"]  # the stock kernel does not start without it


def plain_wheels():
    wheels = read_tree(runtime() / "wheels")
    wheels |= {path.name: path.read_bytes() for path in python.kernel_wheels()}
    with tempfile.TemporaryDirectory() as name:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", name]
        subprocess.run([*pip, *COMPLETER], check=True, capture_output=True)
        wheels |= read_tree(Path(name))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in python.learner_files().items():
            archive.writestr(f"perceptron_lab/{name}", data)
        archive.writestr("perceptron_lab-0.dist-info/METADATA", "Name: perceptron-lab\nVersion: 0")
    return wheels | {"perceptron_lab-0-py3-none-any.whl": buffer.getvalue()}


def write_plain(folder):
    wheels, pyodide = plain_wheels(), read_tree(runtime() / "pyodide")
    packages = {}
    for file, data in wheels.items():
        name, version = (part.replace("_", "-") for part in file.split("-")[:2])
        packages[name] = {"name": name, "version": version, "file_name": file, "depends": []}
        packages[name] |= {"install_dir": "site", "package_type": "package", "imports": []}
        packages[name]["sha256"] = hashlib.sha256(data).hexdigest()
    lock = json.loads(pyodide["pyodide-lock.json"]) | {"packages": packages}
    pyodide |= wheels | {"pyodide-lock.json": json.dumps(lock).encode()}
    kernel = {"pyodideUrl": "./static/pyodide/pyodide.mjs", "disablePyPIFallback": True}
    kernel["loadPyodideOptions"] = {"packages": list(packages)}
    config = {"exposeAppInBrowser": True, "litePluginSettings": {f"{lite.KERNEL}:kernel": kernel}}
    contents = {}
    for name, notebook in notebooks(bundled_course(), solved=False).items():
        notebook["metadata"]["kernelspec"] = lite.KERNEL_SPEC
        contents[name] = json.dumps(notebook).encode()
    write_tree(folder, lite.build(contents, config, ["lab"]))
    write_tree(folder / "static/pyodide", pyodide)


def cold_start(browser, host, is_plain):
    """Seconds to the lesson's text and to its explorer; then all that running it fetched."""
    host.sent.clear()
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(180_000)
        began = time.perf_counter()
        page.goto(f"{host.url}{'lab' if is_plain else 'live/notebooks'}/index.html?path={LESSON}")
        page.wait_for_selector(".jp-Notebook h1")
        text = time.perf_counter() - began
        if is_plain:
            page.wait_for_function(f"{NOTEBOOK}?.sessionContext?.session?.kernel")
            page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        page.wait_for_selector(EXPLORER, state="attached")
        live = time.perf_counter() - began
        page.wait_for_function(
            f"[...{NOTEBOOK}.model.cells].findLast(c => c.type === 'code').executionCount >= "
            f"[...{NOTEBOOK}.model.cells].filter(c => c.type === 'code').length"
            if is_plain
            else "document.querySelector('#pl-bar[data-ready]')"
        )
    return text, live, sum(size for _, size in host.sent) / 1e6, len(host.sent)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="build here, or reuse what is here")
    parser.add_argument("--mbit", type=float, help="the link's speed; by default, no limit")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        ours, plain = (Path(options.keep or name) / part for part in ("ours", "plain"))
        if not ours.exists():
            write_site(ours, Selection())
        if not plain.exists():
            write_plain(plain)
        with (
            serve(ours, True, options.mbit) as our_host,
            serve(plain, True, options.mbit) as plain_host,
            jupyter.browser() as browser,
        ):
            rounds = [
                [cold_start(browser, host, host is plain_host) for host in (our_host, plain_host)]
                for _ in range(1 + options.repeats)
            ][1:]  # in the first, the server is still compressing
    rows, times = [], []
    for title, runs in zip(
        ("web edition", "plain JupyterLite"), zip(*rounds, strict=True), strict=True
    ):
        text, live, size, count = map(statistics.median, zip(*runs, strict=True))
        spread = f"{min(run[1] for run in runs):.1f} to {max(run[1] for run in runs):.1f}"
        rows.append([title, f"{text:.1f}", f"{live:.1f} ({spread})", f"{size:.1f}", f"{count:.0f}"])
        times.append(live)
    table(["Cold, lesson 1", "Text, s", "Live explorer, s", "Fetched, MB", "Requests"], rows)
    print(f"\nThe explorer is live {times[1] / times[0]:.2f}x sooner.")


if __name__ == "__main__":
    main()
