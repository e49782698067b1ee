"""Neither a hand-out nor a feedback page gives away an answer or a hidden input."""

import base64
import json
import re
import zlib

import pytest

from perceptron_lab.course.catalogue import text_of
from perceptron_lab.course.handouts import EXAMPLES_CALL
from tests.classes import grade, run, write_files

HEAD = "import numpy as np\nfrom perceptron_lab.exercises import *\n"
TASK = '''
OFF = Misconception("Off.", {{"7001": "-1"}})
@exercise(lesson=1, parts=[{parts}], misconceptions={{"off": OFF}})
def task({arguments}):
    """A task."""
    return 7001 + sum([{arguments}])
POINTS = {{"task": 4}}
'''
MANY = 'Part("many", 1, lambda rng: (int(rng.integers(10**8, 10**9)),))'


def release(folder, source):
    private = write_files(folder, {"private.py": HEAD + source}) / "private.py"
    code, said = run("release", folder / "exam", "--exercises", private, "--lessons", "1")
    assert code == 0, said
    data = json.loads((folder / "exam/01_model.ipynb").read_bytes())
    packed = EXAMPLES_CALL.search("\n".join(map(text_of, data["cells"])))[1]
    return data, zlib.decompress(base64.b64decode(packed)).decode()


def hand_in(folder, data, source, *options):
    next(cell for cell in data["cells"] if cell["id"] == "answer-task")["source"] = source
    write_files(folder, {"in/a.ipynb": data})
    graded = grade(folder / "in", folder / "out", "--exercises", folder / "private.py", *options)
    return graded, run("check", folder / "in/a.ipynb")


@pytest.mark.parametrize(
    "parts, arguments",
    [
        ('Part("few", 1, edge_cases=[(1,), (2,)])', "n"),
        ('Part("few", 1, lambda rng: (int(rng.integers(1, 7)),))', "n"),
        ('Part("few", 1, lambda rng: ())', ""),
    ],
)
def test_the_outputs_of_a_few_inputs_are_withheld(tmp_path, parts, arguments):
    data, examples = release(tmp_path, TASK.format(parts=parts, arguments=arguments))
    assert not re.search(r"\b700\d", examples)
    for constant, total in ((7001, "4"), (5, "0")):
        answer = f"def task({arguments}): return {constant} + sum([{arguments}])"
        graded, (code, said) = hand_in(tmp_path, data, answer)
        assert code == 0 and "not fully checked" in said and "only the grader can judge" in said
        assert graded.totals == {"a": total} and not re.search(r"\b700\d", graded.page("a"))
    assert "raised NameError" in hand_in(tmp_path, data, "def task(*a): return m")[1][1]


def test_only_the_part_with_few_inputs_is_withheld(tmp_path):
    parts = f'Part("few", 1, edge_cases=[(5,)]), {MANY[:-1]}, [(5,)])'
    data, examples = release(tmp_path, TASK.format(parts=parts, arguments="n"))
    assert not re.search(r"\b7006", examples)
    graded, (code, said) = hand_in(tmp_path, data, "def task(n): return n - 1")
    assert code == 1 and "Off. For n = " in said and "Off. For n = " in graded.page("a")


def test_a_construction_ships_no_output(tmp_path):
    source = TASK.format(parts=MANY, arguments="n").replace("lesson=1", "lesson=1, verify=is_large")
    verifier = "def is_large(answer, n): return None if answer > n else 'Too small.'\n"
    key = json.loads(release(tmp_path, verifier + source)[1])[1]["task"]
    assert key["wrong_outcomes"] == {} and set(key["parts"][0]["expected"]) == {None}


@pytest.mark.parametrize("leak", ["print(*seen)", "raise ValueError(seen)", "return seen"])
def test_hidden_inputs_never_reach_the_feedback(tmp_path, leak, each_sandbox):
    data, examples = release(tmp_path, TASK.format(parts=MANY, arguments="n"))
    public = set(re.findall(r"\d{9}", examples))
    answer = (
        f"seen = []\ndef task(n):\n    seen.append(n)\n    if str(n) in {public}: return n + 7001"
    )
    graded, (code, _) = hand_in(
        tmp_path, data, f"{answer}\n    if len(seen) > 2: {leak}", *each_sandbox
    )
    page = graded.page("a")
    assert code == 0 and graded.totals == {"a": "0"} and "which stay private" in page
    assert not re.search(r"\d{6}", re.sub(r"#\w+|<style>.*</style>", "", page, flags=re.S))


@pytest.mark.parametrize("place", ["geometry.radius", "geometry:radios", "datasets:gate"])
def test_forbidding_what_is_not_there_is_refused(tmp_path, place):
    source = TASK.format(parts=MANY, arguments="n").replace("=1,", f"=1, forbids=[{place!r}],")
    write_files(tmp_path, {"private.py": HEAD + source})
    code, said = run("release", tmp_path / "exam", "--exercises", tmp_path / "private.py")
    assert code == 2 and f"forbids {place!r}" in said


def test_a_docstring_may_hold_mathematics(tmp_path):
    source = TASK.format(parts=MANY, arguments="n")
    data, _ = release(tmp_path, source.replace('"""A task."""', "r'Find $\\xi$, the \"slack\"'"))
    names = {}
    exec(next(text_of(cell) for cell in data["cells"] if cell["id"] == "answer-task"), names)
    assert names["task"].__doc__.strip() == 'Find $\\xi$, the "slack"'
