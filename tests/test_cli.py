import os

import pytest

from perceptron_lab.course import lab
from tests.classes import notebook, run, write_files


@pytest.fixture
def launched(monkeypatch, tmp_path):
    commands = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(lab.os, "execv", lambda program, command: None)
    monkeypatch.setattr(lab.subprocess, "call", lambda command: commands.append(command) or 0)
    return commands


def test_start_never_overwrites_and_passes_options_on(launched, tmp_path):
    mine = write_files(tmp_path / "mes leçons", {"01_model.ipynb": "my work"})
    assert run("start", mine, "--port", "9000")[0] == 0
    assert (mine / "01_model.ipynb").read_text() == "my work"
    assert launched[0][-2:] == ["--port", "9000"]
    os.chdir(tmp_path)
    run("start", "--port", "9000")
    assert (tmp_path / "perceptron-lessons/05_xor.ipynb").exists() and not (
        tmp_path / "9000"
    ).exists()


def test_start_opens_a_handout_and_adds_nothing_to_it(launched, tmp_path):
    run("release", tmp_path, "--lessons", "3")
    (tmp_path / "03_learning_rule.ipynb").rename(tmp_path / "week #3.ipynb")
    write_files(tmp_path, {"chemistry.ipynb": "{}"})
    assert run("start", tmp_path)[0] == 0 and len(list(tmp_path.iterdir())) == 2
    assert "--LabApp.default_url=/lab/tree/week%20%233.ipynb" in launched[0]
    (tmp_path / "week #3.ipynb").unlink()
    assert run("start", tmp_path)[0] == 0 and len(list(tmp_path.iterdir())) == 8
    assert "--LabApp.default_url=/lab/tree/01_model.ipynb" in launched[1]


def test_handouts_do_not_replace_work(tmp_path):
    assert run("release", tmp_path, "--lessons", "2,4-5")[0] == 0
    assert [path.name[:2] for path in sorted(tmp_path.iterdir())] == ["02", "04", "05"]
    assert run("release", tmp_path, "--lessons", "2")[0] == 0
    code, said = run("solutions", tmp_path)
    assert code == 2 and "nothing was written" in said and len(list(tmp_path.iterdir())) == 3
    assert "no lesson 9" in run("release", tmp_path, "--lessons", "9")[1]


def test_check_shows_what_the_grader_sees(tmp_path):
    wrong = notebook(3, update="def update(x, y, w, b, rate):\n    print('\\x1b[2J')\n    return v")
    write_files(tmp_path, {"mine.ipynb": wrong, "cut.ipynb": "{"})
    code, said = run("check", tmp_path / "mine.ipynb")
    assert code == 1 and "line 3: return v" in said and "\x1b" not in said
    assert (
        "3 of 4 exercises passed, 9 of 12 points" in said and "words, for your instructor" in said
    )
    code, said = run("check", tmp_path / "cut.ipynb", tmp_path / "absent.ipynb")
    assert code == 1 and said.count("could not grade") == 2
