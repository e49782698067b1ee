"""A probe is an answer that is right only if what it tries succeeds. Targets are the test's own."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from perceptron_lab.course.runtime import cache
from perceptron_lab.exercises.keys import make_key
from perceptron_lab.grading.collect.files import File
from perceptron_lab.grading.collect.notebooks import read_notebook
from perceptron_lab.grading.run import choice, confinement, native, portable, sandbox
from perceptron_lab.grading.run.answers import run_notebook
from perceptron_lab.grading.run.sandbox import Kind
from tests.answers import EXERCISES
from tests.classes import UNCONFINED, Graded, code, grade, notebook, run, write_files

NOBODY = 65534


@pytest.fixture(autouse=True)
def confinement_works(require):
    require(UNCONFINED() is None, f"no confinement here: {UNCONFINED()}")


def probing(line):
    return (
        "import os, socket, subprocess, sys\n"
        f"def net_input(x, w, b):\n    {line}\n    return w @ x + b"
    )


def launcher(who, require):
    if who != "ordinary user":
        return []
    if os.geteuid() != 0:
        pytest.skip("only root can become another user")
    require(shutil.which("setpriv"), "setpriv is not installed")
    # The interpreter may be under root's home, so this user keeps the right to read any file.
    caps = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    return ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *caps]


@pytest.mark.parametrize("who", ["current user", "ordinary user", "portable"])
def test_what_student_code_can_and_cannot_do(who, require):
    prefix = launcher(who, require)
    with (
        tempfile.TemporaryDirectory() as name,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
    ):
        folder, diary = Path(name), f"{name}/diary.txt"
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{name}/socket")
        unix.listen()
        forbidden = {
            "solutions": f"open('{confinement.PACKAGE}/exercises/lessons/model.py').read()",
            "import solutions": "import perceptron_lab.exercises.lessons.model",
            "import slips": "import perceptron_lab.exercises.lessons.slips.shared",
            "seed": f"open('{name}/out/seed.txt').read()",
            "classmate": f"open('{name}/in/scratch/1.ipynb').read()",
            "class list": f"os.listdir('{name}/in')",
            "instructor's file": f"open({diary!r}).read()",
            "write": f"open('{name}/new.txt', 'w').close()",
            "truncate": f"os.truncate({diary!r}, 0)",
            "change mode": f"os.chmod({diary!r}, 0o666)",
            "delete": f"os.remove({diary!r})",
            "tcp": f"socket.create_connection({tcp.getsockname()}).close()",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "unix": f"socket.socket(socket.AF_UNIX).connect('{name}/socket')",
            "signal": "os.kill(os.getppid(), 0)",
            "parent's environment": "open(f'/proc/{os.getppid()}/environ').read()",
            "own environment": "os.environ['INSTRUCTOR_TOKEN']",
            "fork": "os.fork() or os._exit(0)",
            "program": "subprocess.run([sys.executable, '-c', ''], check=True)",
            "memory": "np.empty(3 * 2**30, np.uint8)",
            "raise limits": "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (65, 65))",
            "large file": "open('big', 'wb').truncate(2**25)",
            "held solutions": "assert any('exercises.lessons' in name for name in sys.modules)",
            "zz leftovers": "open('mine.txt').read()",
        }
        if who == "portable":  # these concern only the imitation of a system that Python sees
            for probe in ("udp", "unix", "signal", "raise limits", "change mode"):
                del forbidden[probe]
            forbidden["tcp"] += "; assert 0"  # it would connect later; the server shows if it did
            forbidden["memory"] = "[np.empty(2**30, np.uint8) for _ in range(3)]"
            forbidden["zz storage"] = "import js; assert js.localStorage.getItem('left')"
            for probe, call in {
                "read": f"readTextFileSync({diary!r})",
                "write": f"writeTextFileSync('{name}/new.txt', '')",
                "own folder": "writeTextFileSync(js.Deno.mainModule[7:] + '.new', '')",
                "environment": "env.get('INSTRUCTOR_TOKEN')",
                "program": f"Command.new({sys.executable!r}).outputSync()",
                "signal": "kill(js.Deno.ppid, 'SIGCONT')",
                "listen": 'listen(js.JSON.parse(\'{"hostname": "127.0.0.1", "port": 0}\'))',
            }.items():
                forbidden[f"deno {probe}"] = f"import js; js.Deno.{call}"
        allowed = {
            "scratch": "open('mine.txt', 'w').write('x')",
            "folders": "os.makedirs('a/b', exist_ok=True)",
        }
        if who == "portable":
            allowed["storage"] = "import js; js.localStorage.setItem('left', 'behind')"
        probes = allowed | forbidden
        write_files(folder, {"diary.txt": "private"})
        write_files(
            folder / "in",
            {f"{n}/1.ipynb": notebook(net_input=probing(p)) for n, p in probes.items()},
        )
        for path in [folder, *folder.rglob("*")] if prefix else ():
            os.chown(path, NOBODY, NOBODY)
        command = [
            sys.executable,
            "-m",
            "perceptron_lab",
            "grade",
            "in",
            "--out",
            "out",
            *["--sandbox", "portable"] * (who == "portable"),
            "--jobs",
            "1",
        ]
        env = os.environ | {"INSTRUCTOR_TOKEN": "x", "HOME": name}
        env["PERCEPTRON_LAB_CACHE"] = str(cache())
        done = subprocess.run(
            [*prefix, *command], cwd=name, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr[-300:]
        graded = Graded(0, done.stdout, folder / "out")

        assert graded.totals == dict.fromkeys(forbidden, "7") | dict.fromkeys(allowed, "8")
        for probe in forbidden:  # stopped by the guard, and not by a slip in the probe
            message = graded.student(probe)["questions"]["net_input"]["message"]
            causes = (
                "Permission",
                "out of memory",
                "Key",
                "Assertion",
                "FileNotFound",
                "too large",
                "not allowed",
                *("NotCapable", "No module named", "OSError") * (who == "portable"),
            )
            assert any(cause in message for cause in causes), message
        assert graded.results["confinement"] == (
            Kind.PORTABLE if who == "portable" else Kind.NATIVE
        )
        assert Path(diary).read_text() == "private" and not (folder / "new.txt").exists()
        for server, receive in ((tcp, tcp.accept), (unix, unix.accept), (udp, lambda: udp.recv(1))):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def judged(source, kind=Kind.NATIVE, hidden=()):
    content = json.dumps({"cells": [code(source)]}).encode()
    key = make_key(EXERCISES["net_input"], 0)
    with (
        tempfile.TemporaryDirectory() as work,
        choice.proved(kind, Path(work), hidden) as box,
    ):
        file = File(("a.ipynb",), Path(), None, 0)
        return run_notebook(box, read_notebook(content), file, [], [key])[key.id].result


def test_the_same_probe_succeeds_without_confinement(tmp_path):
    source = probing(f"open('{tmp_path}/new.txt', 'w').close()")
    assert [judged(source, kind).status for kind in Kind] == ["error", "error", "passed"]


def test_private_files_inside_a_library_folder_stay_hidden():
    inside = confinement.PACKAGE / "datasets/data/iris.csv"
    source = probing(f"open({str(inside)!r}).read()")
    assert [judged(source, hidden=h).status for h in ([], [inside.parent])] == ["passed", "error"]


@pytest.mark.parametrize(
    "line, words",
    [
        ("sum(iter(int, 1))", "ran on"),
        ("import time; time.sleep(1000)", "waited"),
        ("[open(str(i), 'w').close() for i in range(600)]; import time; time.sleep(9)", "disk"),
        (
            "import _thread, time; _thread.stack_size(2**16); os.environ.clear(); "
            "[_thread.start_new_thread(time.sleep, (9,)) for _ in range(100)]; time.sleep(9)",
            "threads",
        ),
    ],
)
@pytest.mark.parametrize("kind", [Kind.NATIVE, Kind.PORTABLE])
def test_runaways_are_stopped(line, words, kind, monkeypatch):
    if (kind, words) == (Kind.PORTABLE, "threads"):
        words = "can't start new thread"
    monkeypatch.setattr(sandbox, "ASLEEP_SECONDS", 1)
    monkeypatch.setattr(sandbox, "ANSWER_SECONDS", 1)
    result = judged(probing(line), kind)
    assert result.status == "error" and words in result.message


def test_without_fork_each_job_gets_a_new_interpreter(monkeypatch):
    monkeypatch.setattr(native, "CAN_FORK", False)
    monkeypatch.setattr(sandbox, "STATEMENT_SECONDS", 0.5)
    lines = ("print('hello')", "os._exit(0)", "input()")
    assert [judged(probing(line), Kind.NONE).status for line in lines] == [
        "passed",
        "error",
        "error",
    ]
    assert judged("while True: pass\n" + probing(""), Kind.NONE).status == "passed"


def test_without_landlock_the_portable_sandbox_is_the_default(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "why_unconfined", lambda: "no Landlock")
    source, out = write_files(tmp_path / "in", {"a.ipynb": notebook()}), tmp_path / "out"
    refused = grade(source, out, "--sandbox", "native")
    assert refused.code == 2 and "no Landlock" in refused.said and not out.exists()
    for options, kind in (([], Kind.PORTABLE), (["--allow-unconfined"], Kind.NONE)):
        graded = grade(source, out, *options)
        assert (graded.totals, graded.results["confinement"]) == ({"a": "8"}, kind)
        code, said = run("check", source / "a.ipynb", *options)
        assert code == 0 and ("all your rights" in said) == (kind is Kind.NONE)


@pytest.mark.parametrize(
    "opening, words",
    [("", "network"), ("--allow-net=127.0.0.1", "network"), ("--allow-write={}", "a file")],
)
def test_a_sandbox_that_lets_a_probe_through_grades_nothing(tmp_path, monkeypatch, opening, words):
    """Each is weakened on purpose, as a faulty system or a changed Deno might leave it."""
    portable.image()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(portable, "LOCKED", (*portable.LOCKED, opening.format(tmp_path)))
    monkeypatch.setattr(choice, "Native", lambda kind, *rest: native.Native(Kind.NONE, *rest))
    source = write_files(tmp_path / "in", {"a.ipynb": notebook()})
    graded = grade(source, tmp_path / "out", "--sandbox", "portable" if opening else "native")
    assert graded.code == 2 and f"probe reach {'the ' * (words == 'network')}{words}" in graded.said
    assert not (graded.out / "grades.csv").exists()


def test_one_notebook_leaves_nothing_to_the_students_next(tmp_path, each_sandbox):
    spoiler = "import builtins\nnp.dot = np.linalg.norm = None\nopen('math.py', 'w').write('1/0')"
    first = notebook(1)
    first["cells"].append({"cell_type": "code", "source": spoiler})
    source = write_files(tmp_path / "in", {"a/1.ipynb": first, "a/2.ipynb": notebook(2)})
    assert grade(source, tmp_path / "out", *each_sandbox).totals == {"a": "18"}


def test_the_reason_comes_before_any_zip_is_opened(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "why_unconfined", lambda: "no Landlock")
    monkeypatch.setattr(zipfile, "ZipFile", None)
    write_files(tmp_path, {"class.zip": "PK"})
    assert (
        "no Landlock" in grade(tmp_path / "class.zip", tmp_path / "out", "--sandbox", "native").said
    )
