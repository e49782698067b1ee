"""Drive real JupyterLab or Notebook 7 in Chromium."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


def chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def server(folder, command=(sys.executable, "-m", "perceptron_lab", "start")):
    """Yields the running server's details, as Jupyter records them. It has no terminal."""
    with tempfile.TemporaryDirectory() as private, tempfile.TemporaryFile() as log:
        home = Path(private)
        for name, values in SETTINGS.items():
            file = home / "settings/@jupyterlab" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        env = os.environ | {
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        options = ["--no-browser", "--allow-root", "--LabApp.expose_app_in_browser=True"]
        options.append("--JupyterNotebookApp.expose_app_in_browser=True")
        options.append("--LabApp.extension_manager=readonly")
        process = subprocess.Popen(
            [*command, str(folder), *options], env=env, stdout=log, stderr=log, cwd=home
        )
        try:
            deadline = time.monotonic() + 120
            while not list(home.glob("runtime/jpserver-*-open.html")):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(log.read().decode())
                time.sleep(0.1)
            time.sleep(0.5)
            details = json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())
            opened = "".join(page.read_text() for page in home.glob("runtime/*-open.html"))
            log.seek(0)
            yield details | {"opened": opened, "printed": log.read().decode()}
        finally:
            process.terminate()
            process.wait(60)


@contextlib.contextmanager
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        instance = playwright.chromium.launch(executable_path=chromium())
        yield instance
        instance.close()


class Lab:
    """One notebook, open in a tab of its own."""

    def __init__(self, browser, details, notebook, width=1200, height=900, scale=1, app="lab"):
        size = {"width": width, "height": height}
        self.page = browser.new_page(viewport=size, device_scale_factor=scale)
        self.errors, self.requests = [], []
        self.page.on("pageerror", self._note)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("dialog", lambda dialog: dialog.accept())  # "Leave without saving?"
        route = f"lab/workspaces/w{time.monotonic_ns()}/tree" if app == "lab" else "notebooks"
        self.address = f"{details['url']}{route}/{notebook}?token={details['token']}"
        self.load()

    def _note(self, error):
        # A restart cancels whatever JupyterLab itself, or its debugger, has just asked of the
        # kernel, and it reports that as an error. Our scripts make no such request.
        if not re.match(r"Canceled future for \w+_request ", str(error)):
            self.errors.append(str(error))

    def load(self):
        self.page.goto(self.address)
        self.wait_for_kernel()
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'",
            timeout=90_000,
        )

    def restart(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def save(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")

    def cell_id(self):
        """The id of the cell that has the focus itself, and not in one of its controls."""
        return self.page.evaluate(
            "jupyterapp.shell.currentWidget.content.widgets"
            ".find(cell => cell.node === document.activeElement)?.model.id"
        )

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(
            "document.querySelectorAll('.pl-canvas:has(*)').length ==="
            " jupyterapp.shell.currentWidget.model.toJSON().cells.flatMap(c => c.outputs ?? [])"
            ".filter(o => /^<Explorer/.test(o.data?.['text/plain'])).length"
        )

    def evaluate(self, expression):
        """The repr of a Python expression in the notebook's kernel."""
        return self.page.evaluate(
            """async (e) => {
              const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
              const reply = await kernel.requestExecute({code: "", user_expressions: {e}}).done;
              const result = reply.content.user_expressions.e;
              return result.data?.["text/plain"] ?? result.evalue;
            }""",
            expression,
        )

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_selector(
            f"body[data-jp-theme-name='JupyterLab {name}']", state="attached"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def picture(self, words):
        """The first picture whose text alternative holds `words`, scrolled into view."""
        picture = self.page.locator(f".pl-picture:has([aria-label*='{words}'])").first
        picture.evaluate("e => e.scrollIntoView({block: 'center'})")
        return picture

    def drag(self, start, end, steps=8):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()

    def close(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.close()


def nudge(picture, slider, presses):
    handle = picture.get_by_role("slider", name=slider, exact=True)
    for _ in range(abs(presses)):
        handle.press("ArrowRight" if presses > 0 else "ArrowLeft")


def centre(locator):
    box = locator.evaluate("e => e.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
