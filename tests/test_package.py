"""The package as a whole: which way its imports run, what it needs, and that it can be edited."""

import ast
import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec, resolve_name
from pathlib import Path

import pytest

import perceptron_lab

PACKAGE = Path(perceptron_lab.__file__).parent
LAYERS = """_numerics model runs learning geometry separability beyond datasets views
    problems exercises selfcheck course grading cli __main__""".split()  # noqa: SIM905


def imported_parts(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("perceptron_lab."))


def test_imports_run_one_way():
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = LAYERS.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))
        assert set(imported_parts(path)) <= set(LAYERS[: own + 1]), path


def python(code, cwd=PACKAGE.parent, **variables):
    env = os.environ | variables
    done = subprocess.run([sys.executable, "-c", code], cwd=cwd, env=env, capture_output=True)
    assert not done.returncode, done.stderr.decode()
    return done.stdout.decode()


def test_the_exercises_load_no_widgets():
    code = "import sys, perceptron_lab.exercises.syllabus as s; s.bundled_course()"
    assert "ipywidgets" not in python(f"{code}; print(*sys.modules)").split()


def test_importing_loads_only_numpy():
    code = (
        "import sys; old = set(sys.modules); import perceptron_lab; print(*set(sys.modules) - old)"
    )
    loaded = {name.partition(".")[0] for name in python(code).split()}
    assert {name for name in loaded - sys.stdlib_module_names if name[0] != "_"} == {
        "numpy",
        "perceptron_lab",
    }


def test_every_lesson_runs_solved_without_scipy_matplotlib_or_numba():
    code = """
import sys
sys.modules.update(dict.fromkeys(["scipy", "matplotlib", "PIL", "numba", "tqdm"]))
from IPython.core.interactiveshell import InteractiveShell
from tests.classes import notebook
shell = InteractiveShell.instance()
for lesson in range(1, 8):
    for cell in notebook(lesson)["cells"]:
        if cell["cell_type"] == "code":
            shell.run_cell(cell["source"]).raise_error()
"""
    said = python(code, PYTHONUTF8="1")
    assert said.count(": passed (") == 2 * 30 and "Error" not in said


RUNS = """
import json, numpy as np
from perceptron_lab import datasets, learning, model, train
from perceptron_lab._numerics import engine
from perceptron_lab.views import explore
data = datasets.gate("OR")
plain = train(*data, max_epochs=9)
explorer = explore.training(data, update=1)
shown = explorer.model.vector.tolist()
change, _, total = explorer.scene.notes[1].replace("−", "-").split("b ← 0")[1].partition(" = ")
assert eval(change) == float(total) == shown[-1]
engine.Engine.numpy_seconds = np.inf
quick = train(*data, max_epochs=9)
assert plain.path().tolist() == quick.path().tolist() and plain.steps[-1].after == quick.model
assert shown == plain.steps[0].after.vector.tolist()
rule = engine.Rule(model.net_input, learning.error_at, learning.update)
print(json.dumps([shown, bool(engine.compiled(rule))]))
"""


@pytest.mark.skipif(not find_spec("numba"), reason="needs numba")
def test_an_edit_to_the_rule_changes_everything_with_no_stale_cache(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name)
    edits = [
        ("learning.py", "b + rate * error", "b + rate * error", [0, 1, 1], True),
        ("learning.py", "b + rate * error", "b + rate * error / 2", [0, 1, 0.5], True),
        ("learning.py", "int(y - y_hat)", "int(2 * (y - y_hat))", [0, 2, 2], True),
        ("learning.py", "return w, b", "return w / (1 + np.sum(w * w)), b", [0, 0.5, 1], False),
        ("model.py", "(z > 0)", "(z > -1)", [0, 0, -1], True),
        ("model.py", "dot(x, w) + b", "1 + dot(x, w) + b", [0, 0, -1], False),
    ]
    for name, old, new, first_step, is_compiled in edits:
        source = (package / name).read_text("utf-8")
        (package / name).write_text(source.replace(old, new), "utf-8")
        said = python(RUNS, tmp_path, PYTHONDONTWRITEBYTECODE="1", NUMBA_CACHE_DIR=str(tmp_path))
        assert old in source and json.loads(said) == [first_step, is_compiled], new
        (package / name).write_text(source, "utf-8")
