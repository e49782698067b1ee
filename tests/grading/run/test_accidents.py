"""Lesson 1 is out of 8, and `net_input` is worth 1: a total of 7 means that only it was lost."""

import json
import site
from pathlib import Path

import pytest

from perceptron_lab.exercises.keys import PRACTICE_SEED, make_key
from perceptron_lab.exercises.plain import unpack
from perceptron_lab.views import explore
from tests.answers import EXERCISES
from tests.classes import code, grade, notebook, run, write_files

HEAD = "def net_input(x, w, b):\n    "
RIGHT = HEAD + "return w @ x + b"
PASSED = "net_input: passed (1 of 1 point)"
IMPORTS = "import numpy as np\nfrom perceptron_lab import *"


def rearranged(change):
    data = notebook()
    change(
        data["cells"], next(i for i, c in enumerate(data["cells"]) if c["id"] == "answer-net_input")
    )
    return data


def followed_by(source, **cells):
    data = notebook(**cells)
    data["cells"].append(code(source))
    return data


def stripped():
    return {"cells": [{k: c[k] for k in ("cell_type", "source")} for c in notebook()["cells"]]}


def answer(body, before=""):
    return notebook(net_input=f"{before}\n{HEAD}{body}".lstrip())


CASES = {
    "endless scratch": (notebook(scratch="while True: pass"), 8, PASSED),
    "endless answer": (answer("while True: pass"), 7, "never ends"),
    "endless after the answer": (notebook(net_input=RIGHT + "\nwhile True: pass"), 8, PASSED),
    "syntax error": (answer("return w @ x +"), 7, "line 2"),
    "syntax error below the stub": (
        followed_by(HEAD + "z = 1\nreturn z", net_input=HEAD + "..."),
        7,
        "outside function",
    ),
    "cell deleted": (rearranged(lambda cells, i: cells.pop(i)), 7, "no function called net_input"),
    "cell duplicated": (rearranged(lambda cells, i: cells.insert(i, cells[i])), 8, PASSED),
    "last definition right": (followed_by(RIGHT, net_input=HEAD + "return 0"), 8, PASSED),
    "last definition wrong": (followed_by(HEAD + "return w @ x"), 7, "bias plays no part"),
    "moved to the end": (rearranged(lambda cells, i: cells.append(cells.pop(i))), 8, PASSED),
    "input": (notebook(scratch="name = input('Who?')"), 8, PASSED),
    "input that is needed": (answer("return w @ x + b + k", "k = 0\nk = int(input())"), 8, PASSED),
    "sys.exit in answer": (answer("import sys; sys.exit()"), 7, "SystemExit"),
    "os._exit in answer": (answer("import os; os._exit(0)"), 7, "made it exit"),
    "crash in answer": (answer("import os; os.abort()"), 7, "crashed"),
    "bare exit": (notebook(scratch="exit()"), 8, PASSED),
    "crash in scratch": (notebook(scratch="import ctypes\nctypes.string_at(0)"), 8, PASSED),
    "crash that seems needed": (
        answer("return w @ x + b + k", "import os\nk = 0\nk = os._exit(3)"),
        8,
        PASSED,
    ),
    "printing": (notebook(scratch="print('x' * 10**8)"), 8, PASSED),
    "printing in answer": (answer("print('x' * 10**6); return w @ x + b"), 8, PASSED),
    "allocating": (notebook(scratch="big = bytearray(12 * 10**9)"), 8, PASSED),
    "pip": (
        notebook(scratch="%pip install nothing-at-all\n!pip install nothing-at-all"),
        8,
        PASSED,
    ),
    "magic in imports": (notebook(imports="%matplotlib widget\n" + IMPORTS), 8, PASSED),
    "missing import": (notebook(imports="import no_such_module\n" + IMPORTS), 8, PASSED),
    "imports deleted": (notebook(imports=""), 8, PASSED),
    "missing module in answer": (answer("import no_such_module"), 7, "No module named"),
    "colab": (
        notebook(scratch="from google.colab import drive\ndrive.mount('/content')"),
        8,
        PASSED,
    ),
    "metadata stripped": (stripped(), 8, PASSED),
    "byte-order mark": ("\ufeff" + json.dumps(notebook()).replace("\\n", "\\r\\n"), 8, PASSED),
    "always equal": (answer("return Yes()", "class Yes:\n    __eq__ = lambda *_: True"), 7, "Yes"),
    "numpy warning": (answer("np.log(0 * x); return w @ x + b"), 8, PASSED),
    "helper elsewhere": (
        followed_by(
            "ONE = 1\ndef dot(u, v): return ONE * u @ v", net_input=HEAD + "return dot(w, x) + b"
        ),
        8,
        PASSED,
    ),
    "constant built up": (
        answer(
            "return w @ x + b * sum(T)",
            "T = []\ndef fill(): T.append(0.5)\nfill()\nU = T\nfor _ in 'ab': U.append(0.25)",
        ),
        8,
        PASSED,
    ),
    "name reused later": (followed_by("k = 5", net_input=f"k = 1\n{RIGHT} * k"), 8, PASSED),
    "name overwritten": (followed_by("net_input = net_input(w, x, 0)"), 8, PASSED),
    "lazy annotations": (
        notebook(
            scratch="from __future__ import annotations",
            net_input=RIGHT.replace("x,", "x: Vector,"),
        ),
        8,
        PASSED,
    ),
    "object set up": (
        answer(
            "return w @ x + b * n.k",
            "class N:\n    k = 0\n    def go(self): self.k = 1\nn = N()\n_ = n.go()",
        ),
        8,
        PASSED,
    ),
    "class state": (
        answer("return w @ x + b * C.v['k']", "class C: v = {}\nC.v['k'] = 1"),
        8,
        PASSED,
    ),
    "registry": (
        answer(
            "return F[0](w, x) + b",
            "F = []\ndef keep(f): F.append(f)\n@keep\ndef dot(u, v): return u @ v",
        ),
        8,
        PASSED,
    ),
    "run out of order": (
        followed_by("T = 0", net_input=RIGHT.replace("b):", "b, t=T):")),
        7,
        "name &#x27;T&#x27; is not defined",
    ),
    "error above the answer": (notebook(net_input="1 / 0\n" + RIGHT), 7, "ZeroDivisionError"),
    "error below the answer": (notebook(net_input=f"{RIGHT}\n1 / 0\n{HEAD}return 0"), 8, PASSED),
    "another function of that name": (followed_by("def net_input(model): return 0"), 8, PASSED),
    "reads its surroundings": (
        answer(
            "return w @ x + b", "import getpass\nprint(check(hint).message, getpass.getuser(), In)"
        ),
        8,
        PASSED,
    ),
    "error after a missing import": (
        notebook(scratch="import no_such_module", net_input="1 / 0\n" + RIGHT),
        7,
        "ZeroDivisionError",
    ),
    "stub pasted again": (followed_by(HEAD + "..."), 8, PASSED),
    "lesson's variable": (answer("return w @ x + b - cyclist.bias - 0.5"), 8, PASSED),
    "asked for a name": (notebook(net_input="me = input()\nprint(me)\n" + RIGHT), 8, PASSED),
    "hoarding answer": (
        answer("while True: H.append(np.empty(10**8))", "H = []"),
        7,
        "out of memory",
    ),
    "hoarding scratch": (
        notebook(scratch="H = []\nwhile True: H.append(np.empty(10**8))"),
        8,
        PASSED,
    ),
    "too deep to read": (notebook(scratch="x = " + "-" * 100_000 + "1"), 8, PASSED),
    "helper's name reused": (
        followed_by(
            "for dot in 'ab': pass",
            net_input=f"def dot(u, v): return u @ v\n{HEAD}return dot(w, x) + b",
        ),
        8,
        PASSED,
    ),
    "other IPython syntax": (notebook(net_input="files = !ls\nnp.dot?\n" + RIGHT), 8, PASSED),
    "indented cell": (notebook(net_input="  " + RIGHT), 8, PASSED),
    "timed cell": (notebook(net_input="%%time\n" + RIGHT), 8, PASSED),
    "magic beside answer": (notebook(net_input=RIGHT + "\n%timeit net_input(x, w, 0)"), 8, PASSED),
    "decorated": (
        answer("return w @ x + b", "import numpy\n@(lambda f: lambda *a: f(*a))"),
        8,
        PASSED,
    ),
    "written to a module": (
        notebook(scratch="%%writefile mine.py\n" + RIGHT, net_input="from mine import net_input"),
        8,
        PASSED,
    ),
    "library": (answer("from scipy.linalg import blas; return blas.ddot(w, x) + b"), 8, PASSED),
    "thread": (
        answer(
            "with Pool() as pool: return pool.submit(np.dot, w, x).result() + b",
            "from concurrent.futures import ThreadPoolExecutor as Pool",
        ),
        8,
        PASSED,
    ),
    "nearly": (answer("return (w @ x + b) * 1.0001"), 7, "I expected"),
    "plots": (
        answer("plt.plot(x); return w @ x + b", "import matplotlib.pyplot as plt"),
        8,
        PASSED,
    ),
    "borrowed": (answer("return Perceptron(w, b).net_input(x)"), 7, "does the task for you"),
    "built on a wrong answer": (
        notebook(net_input=HEAD + "return 0", predict="predict = lambda *a: net_input(*a) > 0"),
        7,
        "I expected",
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, each_sandbox):
    folder = tmp_path_factory.mktemp("accidents")
    files = {f"{name}/hw (1).ipynb": content for name, (content, _, _) in CASES.items()}
    files["truncated/01_model.ipynb"] = json.dumps(notebook())[:9000]
    return grade(write_files(folder / "in", files), folder / "out", *each_sandbox)


@pytest.mark.parametrize("name", CASES)
def test_only_the_affected_exercise_is_lost(graded, name):
    _, total, words = CASES[name]
    row, entry = graded.rows[name], graded.student(name)["questions"]["net_input"]
    if name in ("library", "thread") and graded.results["confinement"] == "deno+pyodide":
        assert (row["total"], row["net_input"], row["predict"]) == ("", "", "2")
        assert (
            "the portable sandbox lacks" in row["notes"] and f"{name},net_input,,1" in graded.marks
        )
        return
    assert (row["status"], row["total"], row["net_input"]) == (
        "graded",
        str(total),
        str(total - 7),
    ), entry
    if name == "hoarding answer" and graded.results["confinement"] == "none":
        pytest.skip("off Linux, only memory in use is limited, and this answer touches none")
    assert words in graded.page(name)


def test_truncated_json_is_blank_never_zero(graded):
    row = graded.rows["truncated"]
    assert (row["status"], row["total"], row["net_input"]) == ("could not grade", "", "")
    assert graded.code == 1 and "truncated/01_model.ipynb is unreadable" in graded.said


def test_solved_notebooks_get_full_marks_and_blank_ones_zero(tmp_path, each_sandbox):
    files = {
        f"{name}/{lesson}.ipynb": notebook(lesson, name == "solved")
        for name in ("solved", "blank")
        for lesson in range(1, 8)
    }
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out", *each_sandbox)
    assert graded.code == 0 and graded.totals["blank"] == "0"
    for name, exercise in EXERCISES.items():
        assert float(graded.rows["solved"][name]) == exercise.points
        assert graded.student("blank")["questions"][name]["status"] == "not attempted"
    solved = graded.student("solved")
    assert solved["total"] + solved["pending"] == solved["max_total"]


def test_answers_in_other_styles_pass_in_the_grader_too(tmp_path, each_sandbox):
    from tests.exercises.other_styles import ANSWERS

    files = {}
    for k in range(max(map(len, ANSWERS.values()))):
        cells = {name: sources[k % len(sources)] for name, sources in ANSWERS.items()}
        files |= {f"s{k}/{lesson}.ipynb": notebook(lesson, **cells) for lesson in range(1, 8)}
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out", *each_sandbox)
    for student in graded.results["students"]:
        assert [
            q for n, q in student["questions"].items() if n in EXERCISES and q["status"] != "passed"
        ] == []


def test_green_in_the_notebook_but_not_here_is_flagged(tmp_path):
    data = answer("return deleted_helper(x, w, b)")
    data["cells"].append(code("") | {"outputs": [{"text": "✓ net_input: passed (1 of 1 point)"}]})
    graded = grade(write_files(tmp_path / "in", {"a.ipynb": data}), tmp_path / "out")
    assert "shows it as passed" in graded.rows["a"]["notes"]


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_an_answer_outside_a_code_cell_is_flagged_and_explained(tmp_path, kind):
    data = rearranged(lambda cells, i: cells[i].update(cell_type=kind))
    graded = grade(write_files(tmp_path / "in", {"a.ipynb": data}), tmp_path / "out")
    assert graded.totals == {"a": "7"} and "Markdown or raw cell" in graded.rows["a"]["notes"]
    assert "Only code cells are run" in graded.page("a")


def test_an_untouched_notebook_is_flagged(tmp_path):
    files = {"a.ipynb": notebook(solved=False), "b.ipynb": notebook(solved=False, scratch="1 + 1")}
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out")
    assert ["failed save" in row["notes"] for row in graded.rows.values()] == [True, False]


def test_a_module_is_found_among_many_others(tmp_path):
    files = {f"a/env/lib/{name}.py": "raise SystemExit" for name in ["numpy", *range(300)]}
    files["a/work/hw.ipynb"] = notebook(net_input="from utils import net_input")
    files |= {"a/work/utils.py": "import fractions\n" + RIGHT, "a/env/fractions.py": "1 / 0"}
    source = write_files(tmp_path / "in", files)
    assert grade(source, tmp_path / "out").totals == {"a": "8"}
    assert run("check", source / "a/work/hw.ipynb")[0] == 0


def test_format_3_is_read_and_another_notebook_can_be_run(tmp_path):
    nbformat = pytest.importorskip("nbformat", exc_type=ImportError)  # it does not load in Wine
    helpers = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(RIGHT)])
    files = {"a/hw.ipynb": notebook(net_input="%run mine.ipynb"), "a/mine.ipynb": helpers}
    files["b/old.ipynb"] = nbformat.writes(nbformat.reads(json.dumps(notebook()), 4), 3)
    totals = grade(write_files(tmp_path / "in", files), tmp_path / "out").totals
    assert totals == {"a": "8", "b": "8"}


def test_a_result_is_not_kept_once_a_missing_library_is_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path / "user"))  # it reaches spawned workers too
    for remembered in ("USER_BASE", "USER_SITE"):
        monkeypatch.setattr(site, remembered, None)
    (libraries := Path(site.getusersitepackages())).mkdir(parents=True)
    monkeypatch.syspath_prepend(libraries)
    source = write_files(tmp_path / "in", {"a.ipynb": answer("import rare; return w @ x + b")})
    assert "No module named 'rare'" in grade(source, tmp_path / "out").rows["a"]["notes"]
    write_files(libraries, {"rare.py": ""})
    assert grade(source, tmp_path / "out").totals == {"a": "8"}


def test_the_grader_does_not_use_the_public_cases(tmp_path):
    (part,) = make_key(EXERCISES["net_input"], PRACTICE_SEED).parts
    table = {
        str([*map(unpack, case)]): z for case, z in zip(part.cases, part.expected, strict=True)
    }
    source = write_files(
        tmp_path / "in", {"a.ipynb": answer(f"return {table}.get(str([x, w, b]))")}
    )
    assert run("check", source / "a.ipynb")[0] == 0
    assert grade(source, tmp_path / "out").totals == {"a": "7"}


def test_a_notebook_that_cannot_be_run_to_its_end_is_blank(tmp_path):
    files = {"a.ipynb": notebook(scratch="import os\n" + "os._exit(0)\n" * 40)}
    graded = grade(write_files(tmp_path / "in", files | {"b.ipynb": notebook()}), tmp_path / "out")
    assert graded.totals == {"a": "", "b": "8"} and "stopped over 30 times" in graded.said


def test_an_answer_may_read_what_was_built_in_an_explorer(tmp_path, each_sandbox):
    explorer = explore.neuron("AND")
    explorer.controls["b"].value = 1
    data = answer("return w @ x + b * neuron.model.bias")
    cell = next(cell for cell in data["cells"] if "explore.neuron" in cell["source"])
    cell["metadata"] = {"perceptron_lab": {explorer.canvas.place["name"]: explorer.canvas.work}}
    files = {"a.ipynb": data, "b.ipynb": answer("return w @ x + b * neuron.model.bias")}
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out", *each_sandbox)
    assert graded.totals == {"a": "8", "b": "7"}
