import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from perceptron_lab.grading.report.gradescope import REQUIREMENTS, results
from perceptron_lab.grading.run import confinement
from tests.classes import notebook, run, write_files

GREEDY = """H = []
def at_least(k, n):
    while len(H) < 9: H.append(np.ones(10**7))
    return np.ones(n), 0.5 - k
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
@pytest.mark.parametrize("real_setup", [False, pytest.param(True, marks=pytest.mark.installs)])
def test_the_scripts_follow_the_documented_layout(tmp_path, real_setup):
    archive, root = tmp_path / "autograder.zip", tmp_path / "autograder"
    assert run("gradescope", archive, "--lessons", "1-2")[0] == 0
    with zipfile.ZipFile(archive) as contents:
        assert contents.getinfo("run_autograder").external_attr >> 16 & 0o111
        contents.extractall(root / "source")
    (root / "results").mkdir()
    env = os.environ | {"AUTOGRADER_ROOT": str(root)}
    if real_setup:
        subprocess.run(["bash", root / "source/setup.sh"], env=env, check=True)
    else:
        write_files(root, {"venv/bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"'})
        (root / "venv/bin/python").chmod(0o755)
    (root / "source/run_autograder").rename(root / "run_autograder").chmod(0o755)

    write_files(root, {"submission/hw.ipynb": "{"})
    subprocess.run(root / "run_autograder", env=env, check=True)
    told = json.loads((root / "results/results.json").read_text())["output"]
    assert "hw.ipynb is unreadable: it is cut short" in told and "not a mark" in told

    write_files(
        root, {"submission/hw.ipynb": notebook(net_input="def net_input(x, w, b): return w @ x")}
    )
    subprocess.run(root / "run_autograder", env=env, check=True)
    tests = json.loads((root / "results/results.json").read_text())["tests"]
    assert [sum(test[key] for test in tests) for key in ("score", "max_score")] == [7, 18]
    assert tests[0]["status"] == "failed" and "the bias plays no part" in tests[0]["output"]
    assert {(test["visibility"], test["output_format"]) for test in tests} == {("visible", "text")}

    write_files(root, {"submission/hw.ipynb": notebook(at_least=GREEDY)})
    subprocess.run(root / "run_autograder", env=env, check=True)
    tests = json.loads((root / "results/results.json").read_text())["tests"]
    assert sum(test["score"] for test in tests) == 6 and "out of memory" in tests[2]["output"]


def test_the_seed_is_kept_when_the_zip_is_written_again(tmp_path):
    def seed(name):
        assert run("gradescope", tmp_path / name, "--lessons", "1")[0] == 0
        return json.loads(zipfile.Path(tmp_path / name, "settings.json").read_text())["seed"]

    assert seed("a.zip") == seed("a.zip") != seed("b.zip")
    write_files(tmp_path, {"mine.zip": "mine"})
    assert run("gradescope", tmp_path / "mine.zip", "--lessons", "1")[0] == 2
    assert (tmp_path / "mine.zip").read_text() == "mine"


def test_gradescope_gets_the_sandboxes_that_were_tested():
    pins = re.findall(r"\w+==[\d.]+", REQUIREMENTS)
    project = (Path(__file__).parents[3] / "pyproject.toml").read_text()
    assert len(pins) == 2 and all(pin in project for pin in pins)


def test_without_landlock_it_uses_the_portable_sandbox(tmp_path, monkeypatch):
    assert run("gradescope", tmp_path / "a.zip", "--lessons", "1")[0] == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as contents:
        contents.extract("settings.json", tmp_path / "source")
    write_files(tmp_path, {"submission/hw.ipynb": notebook(at_least=GREEDY)})
    monkeypatch.setattr(confinement, "why_unconfined", lambda: "no Landlock")
    found = results(tmp_path, tmp_path / "source")
    assert found["extra_data"] == {"confinement": "deno+pyodide"}
    assert [test["score"] for test in found["tests"]] == [1, 2, 0, 1, 2]
