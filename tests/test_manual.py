"""Run the manual's examples: `pycon` blocks as doctests, `python` as files, `sh` as commands."""

import base64
import doctest
import json
import re
import shlex
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from perceptron_lab.course.catalogue import text_of
from perceptron_lab.course.handouts import EXAMPLES_CALL
from tests.classes import grade, notebook, read_rows, run, write_files, zipped

ROOT = Path(__file__).parent.parent
PAGES = {page.stem: page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def follow(page, folder):
    """Do as a page says in `folder`, given the files that it supposes. Returns all that is said."""
    class_zip = zipped({f"ada/{lesson}.ipynb": notebook(lesson) for lesson in (1, 3)})
    gradebook = "Student,ID,SIS Login ID,Perceptron (1)\nPoints Possible,,,10\nAda,1,ada,\n"
    given = {"submissions.zip": class_zip, "01_model.ipynb": notebook(), "gradebook.csv": gradebook}
    write_files(folder, given)
    transcript = ""
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", PAGES[page].read_text("utf-8"), re.S):
        if kind == "python":
            write_files(folder, {text.split()[1]: text})
        for words in map(shlex.split, text.splitlines() if kind == "sh" else ()):
            code, said = run(*words[1:])
            assert (words[0], code) == ("perceptron-lab", 0), said
            transcript += said
    return transcript


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["api", "teaching"])
def test_examples_in_python(page):
    failed, tried = doctest.testfile(str(PAGES[page]), module_relative=False, encoding="utf-8")
    assert tried and not failed


@pytest.mark.parametrize(
    "page, words",
    [
        ("README", "Graded 1"),
        ("learners", "8 of 8 points"),
        ("authors", "normal_to: passed"),
        ("problems", "out of 10 points"),
    ],
)
def test_commands(page, words, tmp_path):
    if page == "problems":
        pytest.importorskip("typst", reason="needs the paper extra")
    assert words in follow(page, tmp_path)


def in_a_kernel(path, answer):
    """Run a handout's code with one stub answered, and return what `check` says of it."""
    cells = [text_of(c) for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == "code"]
    code = "\n".join(
        [*cells, answer, f"print(check({answer[4 : answer.index('(')]}), progress({path.name[1]}))"]
    )
    return subprocess.check_output(
        [sys.executable, "-X", "utf8", "-"], input=code, encoding="utf-8"
    )


def test_the_instructors_guide(tmp_path):
    follow("instructors", tmp_path)
    marks = re.search(r"```text\n(.*?)```", PAGES["marking"].read_text("utf-8"), re.S)[1]
    write_files(tmp_path, {"results/marks.csv": marks})
    assert grade("submissions.zip", tmp_path / "results").totals == {"ada": "20.25", "Bo Roy": "0"}

    (row,) = read_rows(tmp_path / "trial-results/grades.csv")
    assert (row["total"], row["max_total"], row["count_firing"]) == ("10", "10", "8")
    (exam,) = (tmp_path / "exam").iterdir()
    code = "\n".join(map(text_of, json.loads(exam.read_bytes())["cells"]))
    examples = zlib.decompress(base64.b64decode(EXAMPLES_CALL.search(code)[1])).decode()
    assert "np.sum" not in code + examples and "def at_least" not in code
    forgetful = grade("trial", tmp_path / "trial-results")
    assert forgetful.totals == {"model": ""} and "pass --exercises" in forgetful.said
    (tmp_path / "private.py").unlink()
    said = in_a_kernel(exam, "def count_firing(X, w, b): return sum(X @ w + b >= 0)")
    assert "At z = 0 the neuron is silent" in said and "0 of 10 points" in said


def test_a_private_verifier_works_in_the_notebook_and_on_the_command_line(tmp_path):
    follow("authors", tmp_path)
    handout = tmp_path / "my-handout/02_geometry.ipynb"
    assert "normal_to: passed" in in_a_kernel(handout, "def normal_to(u): return u[1], -u[0]")
    data = json.loads(handout.read_bytes())
    next(c for c in data["cells"] if c["id"] == "answer-normal_to")["source"] = "normal_to = len"
    said = run("check", write_files(tmp_path, {"mine.ipynb": data}) / "mine.ipynb")[1]
    assert "w should be a list of 2 numbers" in said and "why_bias: not attempted" in said


@pytest.mark.parametrize(
    "right, wrong, words",
    [
        ("1e-9", "SMALL", "cannot stand alone"),
        ("[-u[1], u[0]]", "[-u[1], u[1]]", "does not pass"),
        ("import numpy", "import numpyy", "line 2: ModuleNotFoundError"),
        (
            "why_bias = ",
            "POINTS = {'normal': 1}\nwhy_bias = ",
            "'normal', which is not an exercise",
        ),
    ],
)
def test_a_faulty_private_file_is_explained(tmp_path, right, wrong, words):
    source = re.search(r"```python\n(.*?)```", PAGES["authors"].read_text("utf-8"), re.S)[1]
    write_files(tmp_path, {"mine.py": source.replace(right, wrong)})
    code, said = run("release", "out", "--exercises", "mine.py")
    assert code == 2 and words in said and not (tmp_path / "out").exists()


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https://)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
