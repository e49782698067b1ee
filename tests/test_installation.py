"""The commands work from a clean environment, away from the checkout."""

import json
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import nbformat
import pytest

from perceptron_lab.views.live import WIDGET_VIEW
from tests import jupyter
from tests.answers import EXERCISES
from tests.classes import read_rows

ROOT = Path(__file__).parent.parent
COLAB = ["ipykernel==6.17.1", "ipython==7.34.0", "ipywidgets==7.7.1"]


def call(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.mark.installs
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_start_check_and_grade(route, tmp_path):
    (home := tmp_path / "mon été").mkdir()
    source = tmp_path / "source"
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).exists():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    if route == "wheel":
        call(sys.executable, "-m", "build", "--outdir", home, source)
        target = next(home.glob("*.whl"))
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
            call("git", *step, cwd=source)
        target = f"git+{source.as_uri()}"
    call(sys.executable, "-m", "venv", home / "env")
    scripts = home / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    call(scripts / "python", "-m", "pip", "install", "--no-compile", target, cwd=home)
    shutil.rmtree(source, ignore_errors=True)
    command = scripts / "perceptron-lab"

    with jupyter.server(home / "leçons", [command, "start"]) as server:
        address = f"{server['url']}api/contents?token={server['token']}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as reply:
            assert len(json.load(reply)["content"]) == 7
    call(command, "solutions", "classe/Zoë Ñ", cwd=home)
    assert "8 of 8 points" in call(command, "check", "classe/Zoë Ñ/01_model.ipynb", cwd=home)
    call(command, "grade", "classe", "--out", "résultats", "--allow-unconfined", cwd=home)
    (row,) = read_rows(home / "résultats/grades.csv")
    assert (row["student"], row["total"]) == ("Zoë Ñ", "72")
    without_numba = "from perceptron_lab import *; print(train(*datasets.noisy(3000)).n_epochs)"
    assert call(scripts / "python", "-c", without_numba, cwd=home).strip() == "1000"


@pytest.mark.installs
def test_the_solved_lessons_run_on_colabs_versions(tmp_path):
    call(sys.executable, "-m", "venv", tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    pip = [scripts / "python", "-m", "pip"]
    call(*pip, "install", "--no-compile", *COLAB)
    call(*pip, "install", "--no-compile", ROOT)
    assert set(COLAB) <= set(call(*pip, "freeze").split())
    call(scripts / "perceptron-lab", "solutions", solved := tmp_path / "solved", cwd=tmp_path)
    paths, outputs = sorted(solved.iterdir()), []
    call(scripts / "jupyter", "execute", "--inplace", *paths, cwd=solved)
    for path in paths:
        outputs += [o for cell in nbformat.read(path, 4).cells for o in cell.get("outputs", ())]
    assert not re.search("Warning|Error", "".join(output.get("text", "") for output in outputs))
    shown = [output.data for output in outputs if "data" in output]
    assert sum(data["text/plain"].startswith("✓") for data in shown) == len(EXERCISES)
    explorers = [data for data in shown if data["text/plain"].startswith("<Explorer")]
    assert explorers and all(WIDGET_VIEW in data for data in explorers)
    assert all("image/png" in data or "by hand" in data["text/plain"] for data in explorers)
