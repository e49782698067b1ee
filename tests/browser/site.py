"""Serve a built site as a static host does, and drive its live lessons in Chromium."""

import contextlib
import functools
import gzip
import http.server
import json
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

PREFIX = "/ada/my%20course/"
CHUNK = 65536
NOTEBOOK = "jupyterapp.shell.currentWidget"


@dataclass
class Host:
    folder: Path
    url: str = ""
    sent: list = field(default_factory=list)  # each file's name, and the bytes that it took
    missing: list = field(default_factory=list)


@functools.cache
def _gzipped(data):
    return min(data, gzip.compress(data, 6), key=len)


@contextlib.contextmanager
def serve(folder, compress=False, mbit=None):
    """Yields a host whose `folder` can be changed, to publish another site at the same address."""
    host, link = Host(folder), threading.Lock()

    class Handler(http.server.SimpleHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            address = urlsplit(self.path).path
            name = unquote(address.removeprefix(PREFIX)) + "index.html" * address.endswith("/")
            if address.startswith(PREFIX) and (host.folder / name).is_dir():
                self.send_response(301)
                self.send_header("Location", self.path.replace(address, f"{address}/", 1))
                self.send_header("Content-Length", "0")
                return self.end_headers()
            if not address.startswith(PREFIX) or not (host.folder / name).is_file():
                host.missing.append(address)
                return self.send_error(404)
            data = (host.folder / name).read_bytes()
            body = _gzipped(data) if compress else data
            host.sent.append((name, len(body)))
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(name))
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=600")  # as GitHub Pages does
            if len(body) < len(data):
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            with contextlib.suppress(ConnectionError):
                for start in range(0, len(body), CHUNK):
                    chunk = body[start : start + CHUNK]
                    if mbit:
                        with link:  # one link for all connections
                            time.sleep(8e-6 * len(chunk) / mbit)
                    self.wfile.write(chunk)

        def log_message(self, *details):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        host.url = f"http://127.0.0.1:{server.server_port}{PREFIX}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            server.shutdown()


class Learner:
    """A browser profile of its own, with one tab."""

    def __init__(self, browser, host, **options):
        self.host, self.requests, self.errors = host, [], []
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(60_000)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, notebook):
        self.page.goto(f"{self.host.url}live/notebooks/index.html?path={notebook}")
        self.wait()

    def wait(self):
        self.page.wait_for_selector("#pl-bar[data-ready]")

    def cells(self):
        """The open notebook's cells, by id."""
        cells = self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
        return {cell["id"]: cell for cell in cells}

    def cell(self, name):
        """A cell's element, scrolled into view."""
        index = list(self.cells()).index(name)
        self.page.evaluate(f"i => {NOTEBOOK}.content.scrollToItem(i, 'start')", index)
        return self.page.locator(f".jp-Cell[data-windowed-list-index='{index}']")

    def run(self, name, source=None):
        """Click in a cell, type over it, and press Ctrl-Enter."""
        cell = self.cell(name)
        cell.locator(".cm-content").first.click()
        if source is not None:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Control+Enter")
        return cell

    def stored(self, path):
        """A saved file's content, as JSON."""
        get = "p => jupyterapp.serviceManager.contents.get(p, {content: true})"
        return json.dumps(self.page.evaluate(get, path)["content"])

    def forget_downloads(self):
        """As if ten minutes had passed, after which a host's files are asked for again."""
        self.context.new_cdp_session(self.page).send("Network.clearBrowserCache")

    def outside_requests(self):
        here = (self.host.url.removesuffix(PREFIX) + "/", "blob:", "data:")
        return [url for url in self.requests if not url.startswith(here)]
