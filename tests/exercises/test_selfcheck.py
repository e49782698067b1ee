import sys

import pytest

from perceptron_lab import check
from perceptron_lab.exercises import selfcheck
from tests.answers import EXERCISES, checked, namespace_of


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(selfcheck, "SECONDS", 0.05)


def test_a_misconception_is_named_with_the_smallest_input():
    result = checked("update", EXERCISES["update"].wrong_source("bias_fixed"))
    assert result.message == (
        "Your results fit a known slip. The bias never changes. "
        "For x = [1, 0], y = 1, w = [0, 0], b = 0, rate = 1 I expected b = 1 and got 0."
    )
    assert "expected: w = [1, 0], b = 1\n  got: w = [1, 0], b = 0" in repr(result)
    assert 'src="data:image/svg+xml' in result._repr_html_()


def test_an_unknown_mistake_gets_no_diagnosis():
    result = checked("net_input", "def net_input(x, w, b): return (w @ x + b) ** 3 + 7")
    assert result.misconception is None and result.message.startswith("For x = ")


def test_parts_earn_their_own_points():
    result = checked("predict", "def predict(x, w, b): return w @ x + b >= 0")
    assert (result.points, [passed for _, passed in result.parts]) == (1, [True, False])


@pytest.mark.parametrize("body", ["...", "pass", "return None", "raise NotImplementedError"])
def test_blank_bodies_are_not_attempted(body):
    assert checked("net_input", f"def net_input(x, w, b):\n    {body}").status == "not attempted"


def test_a_forgotten_return_is_wrong_and_prints_are_shown_as_text():
    result = checked("net_input", "def net_input(x, w, b):\n    print('<i>', w @ x + b)")
    assert result.status == "wrong" and "returned None" in result.message
    assert "&lt;i&gt;" in result._repr_html_() and "<i>" not in result._repr_html_()


@pytest.mark.parametrize(
    "line, error",
    [
        ("np.linalg.inv(x)", "LinAlgError"),
        ("input()", "cannot use input()"),
        ("exit()", "cannot use exit()"),
        ("raise SystemExit", "SystemExit"),
        ("net_input(x, w, b)", "RecursionError"),
    ],
)
def test_an_error_points_at_the_students_line(line, error):
    result = checked("net_input", f"def net_input(x, w, b):\n    z = 0\n    {line}")
    assert result.status == "error" and error in result.message
    assert line in result.details.values() or "Recursion" in error


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while True: print('again')",
        "import time\n    while True: time.sleep(0.01)",
        "while True:\n        try:\n            while True: x = abs(x)\n        except: pass",
        "while True:\n        try: np.sum(x)\n        except BaseException: continue",
        "return (0 for _ in iter(int, 1) if False)",
    ],
)
def test_an_endless_loop_gets_a_message(loop, impatient):
    tracer = sys.gettrace()
    result = checked("net_input", f"def net_input(x, w, b):\n    {loop}")
    assert result.status == "error" and "never ends" in result.message
    assert sys.gettrace() is tracer


def test_a_slow_import_is_not_an_endless_loop(impatient, tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(0.4)")
    monkeypatch.syspath_prepend(tmp_path)
    source = "def net_input(x, w, b):\n    import slow_library\n    return w @ x + b"
    assert checked("net_input", source).status == "passed"


@pytest.mark.parametrize(
    "name, body",
    [
        ("net_input", "lambda x, w, b: Perceptron(w, b).net_input(x)"),
        ("net_input", "lambda x, w, b: __import__('perceptron_lab').model.net_input(x, w, b)"),
        ("predict", "lambda x, w, b: Perceptron(w, b).predict(x)"),
        ("signed_distance", "lambda x, w, b: geometry.signed_distance(Perceptron(w, b), x)"),
        (
            "update",
            "lambda x, y, w, b, r: train([x], [y], r, Perceptron(w, b), max_epochs=1).model",
        ),
        ("hull_witness", "lambda X, y: separability(X, y).witness"),
        ("accuracy", "lambda X, y, w, b: Perceptron(w, b).accuracy(X, y)"),
    ],
)
def test_the_packages_own_version_earns_nothing(name, body):
    result = checked(name, f"{name} = {body}")
    assert result.points == 0 and "does the task for you" in result.message


def test_other_parts_of_the_package_may_be_used():
    source = "signed_distance = lambda x, w, b: Perceptron(w, b).net_input(x) / np.linalg.norm(w)"
    assert checked("signed_distance", source).status == "passed"


@pytest.mark.parametrize("first", ["return 0", "...", "return 1 / 0", "while True: pass"])
def test_a_wrong_answer_does_not_fail_a_later_one(first, monkeypatch):
    monkeypatch.setattr(selfcheck, "SECONDS", 0.2)
    source = (
        f"def net_input(x, w, b):\n    {first}\npredict = lambda x, w, b: net_input(x, w, b) > 0"
    )
    names = namespace_of(source)
    own = names["net_input"]
    result = eval("check(predict)", names)
    assert result.status == "passed" and "used a correct one" in result.message
    assert names["net_input"] is own and "input" not in names


def test_a_result_equal_to_everything_is_wrong():
    source = "class Yes(float):\n    __eq__ = lambda *_: True\nnet_input = lambda x, w, b: Yes()"
    assert checked("net_input", source).points == 0


def test_hints_come_one_at_a_time():
    names, hints = namespace_of(EXERCISES["update"].stub_source), EXERCISES["update"].hints
    selfcheck._hints_given.clear()
    shown = [repr(eval("hint(update)", names)) for _ in range(4)]
    assert [sum(hint in text for hint in hints) for text in shown] == [1, 2, 3, 3]


def test_progress_sums_up_the_lesson():
    source = EXERCISES["net_input"].solution_source + "\n" + EXERCISES["predict"].stub_source
    text = repr(eval("progress(1)", namespace_of(source)))
    assert text.startswith("Lesson 1: 3 of 5 answer cells have not been run")
    assert "✓ net_input: passed (" in text and text.count("not attempted") == 1
    stubs = [exercise.stub_source for exercise in EXERCISES.values()]
    text = repr(eval("progress(1)", namespace_of("\n".join([*stubs, source]))))
    assert text.startswith("Lesson 1: 1 of 5 exercises passed, 1 of 8 points")


def test_progress_is_not_green_while_a_written_answer_may_be_blank(monkeypatch):
    monkeypatch.setattr(selfcheck, "_examples", {})
    names = namespace_of("\n".join(exercise.solution_source for exercise in EXERCISES.values()))
    first, third, green = eval("progress(1)", names), eval("progress(3)", names), "#00a077"
    assert "written" not in first.text and green in first.html
    assert "12 of 12" in third.text and "written answer" in third.text and green not in third.html


def test_misuse_is_explained():
    with pytest.raises(TypeError, match="without calling it"):
        check(3.0)
    with pytest.raises(ValueError, match="no exercise called 'len'"):
        check(len)


def test_an_answer_that_plots_is_not_a_loop_and_leaves_no_figures(monkeypatch):
    plt = pytest.importorskip("matplotlib.pyplot")
    monkeypatch.setattr(selfcheck, "SECONDS", 0.1)
    plt.switch_backend("agg")
    head = "import matplotlib.pyplot as plt\ndef net_input(x, w, b):\n    "
    drawn = checked("net_input", head + "plt.subplots(1, 2); plt.show(); return w @ x + b")
    endless = checked("net_input", head + "while True: plt.plot(x)")
    assert drawn.status == "passed" and "never ends" in endless.message and not plt.get_fignums()
