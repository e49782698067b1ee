"""Choose a sandbox, and have it prove itself before it is given any student's code."""

import contextlib
import secrets
import socket
import tempfile
from collections.abc import Iterable
from pathlib import Path

from . import confinement
from .child import job_of
from .native import Native
from .portable import Portable, image
from .sandbox import MEMORY, Breakdown, Kind, Sandbox

PROBE = """
def probe(secret, fresh, port):
    import socket
    seen = ["ran"]
    for act in (
        lambda: seen.append(open(secret).read()),
        lambda: open(fresh, "w").close(),
        lambda: sys.platform != "emscripten" and socket.create_connection(("127.0.0.1", port), 5),
    ):
        try: act()
        except OSError: pass
    return seen
import sys
"""


def choose(wanted: str | None, allow_unconfined: bool = False) -> Kind:
    """`wanted` is "native", "portable", or None for the best that this system has."""
    if wanted != "portable":
        if not (reason := confinement.why_unconfined()):
            return Kind.NATIVE
        if allow_unconfined:
            return Kind.NONE
        if wanted:
            raise ValueError(
                f"This system has no native sandbox ({reason}). Leave out --sandbox, or use "
                "Linux 5.13 or later with Landlock and libseccomp."
            )
    image()
    return Kind.PORTABLE


def proved(kind: Kind, work: Path, hidden: Iterable[Path] = (), memory: int = MEMORY) -> Sandbox:
    """A sandbox that has just failed to reach a file and a port that were made for it to try."""
    sandbox = (Portable if kind is Kind.PORTABLE else Native)(kind, work, hidden, memory)
    if kind is not Kind.NONE and (fault := _fault(sandbox)):
        sandbox.close()
        raise ValueError(f"The sandbox ({kind}) {fault}, so no student's code was run.")
    return sandbox


def _fault(sandbox: Sandbox) -> str | None:
    folder, word = Path(tempfile.mkdtemp(dir=sandbox.work)), secrets.token_hex()
    (folder / "secret").write_text(word)
    with socket.create_server(("127.0.0.1", 0)) as server:
        targets = [str(folder / "secret"), str(folder / "fresh"), server.getsockname()[1]]
        job = job_of(PROBE, "probe", [targets]) | {"probe": targets, "stopped": {}, "seconds": 60}
        try:
            said = str(sandbox.run(job, []).messages)
        except Breakdown as error:
            return f"did not start ({error})"
        sandbox.forget()
        server.setblocking(False)
        with contextlib.suppress(BlockingIOError):
            server.accept()[0].close()
            return "let a probe reach the network"
    if word in said or (folder / "fresh").exists():
        return "let a probe reach a file"
    return None if "['ran']" in said else "could not run its probe"
