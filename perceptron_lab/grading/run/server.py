"""A preloaded, confined interpreter that forks a child for each job.

A child can read all that its parent knew, so the server reads no job itself: it is handed the
job's open file, and the child reads that.
"""

import contextlib
import gc
import importlib
import json
import os
import signal
import socket
import sys

from . import cells, child, confinement


def main() -> None:
    control, (confined, *places) = socket.socket(fileno=os.dup(0)), json.loads(sys.argv[1])
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    child.prepare()
    calls = None
    if confined:
        calls = confinement.system_call_filter()
        confinement.restrict_files(*places)
    child.warm_up()
    while True:
        libraries, descriptors, _, _ = socket.recv_fds(control, 1024, 3)
        if not descriptors:
            os._exit(0)
        for name in json.loads(libraries):
            with contextlib.suppress(ImportError):
                cells.shell() if name == "IPython" else importlib.import_module(name)
        gc.freeze()  # a collection in a child would touch, and so copy, every page
        if not (pid := os.fork()):
            try:
                control.close()
                os.setsid()
                child.serve(open(descriptors[0], "rb"), open(descriptors[1], "wb"), calls)  # noqa: SIM115
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)
        try:
            control.send(b"%d" % pid)
            control.recv(1)  # the grader has heard enough, or has gone
        finally:
            for kill in (os.kill, os.killpg):
                with contextlib.suppress(ProcessLookupError):
                    kill(pid, signal.SIGKILL)
            status = os.waitpid(pid, 0)[1]
        control.send(b"%d" % os.waitstatus_to_exitcode(status))
