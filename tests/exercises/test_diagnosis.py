"""A wrong answer is told what its results show, and never of a slip that it did not make."""

import itertools
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from perceptron_lab.exercises.keys import make_key
from perceptron_lab.exercises.patterns import only_when
from perceptron_lab.exercises.plain import same
from tests.answers import EXERCISES, checked, namespace_of
from tests.exercises.test_definitions import judged

SAMPLE = re.findall(
    r"^=== (\w+) (\S+)\n((?:(?!=== ).*\n)*)",
    Path(__file__).with_name("diagnosed.txt").read_text("utf-8"),
    re.M,
)
SOLVED = "\n".join(exercise.solution_source for exercise in EXERCISES.values())
LOOP = EXERCISES["train_loop"].solution_source


def test_the_sample():
    told = [str(checked(name, f"{SOLVED}\n{source}").misconception) for name, _, source in SAMPLE]
    assert told == [cause for _, cause, _ in SAMPLE] and len(told) > 100


@pytest.mark.parametrize("name", ["update", "margin_and_radius", "signed_distance"])
def test_two_slips_together_are_named_rightly_or_not_at_all(name):
    exercise, key, named = EXERCISES[name], make_key(EXERCISES[name], 5), []
    other = make_key(exercise, 6)
    for pair in list(itertools.combinations(exercise.misconceptions, 2))[::5]:
        if "in_place" in pair:  # it is no change of result, and is looked for apart
            continue
        try:
            source = exercise.wrong_source(*pair)
        except ValueError:
            continue
        result = judged(key, namespace_of(source)[name])
        slips = tuple(n for n, words in result.causes.items() if words == key.messages.get(n))
        named.append(bool(slips))
        for place in [(0, i) for i in range(len(other.parts[0].cases))] if slips else ():
            theirs, ours = (other.mimic(each, place).get("value") for each in (slips, pair))
            assert same(theirs, ours), (pair, slips)
    assert sum(named) > 0.7 * len(named)


@pytest.mark.parametrize(
    "right, wrong, words",
    [
        (
            "> 0",
            ">= 0",
            "right for another book, but not for this course. Your function takes ŷ = 1",
        ),
        ("label - y_hat", "(s := 2 * label - 1) * (s * (w @ x + b) <= 0)", "as most textbooks do"),
        (
            "b + rate * error",
            "b + rate * max(error, 0)",
            "when point 3 is included: x = [2, 0], of class 0, where z = 1.5. The rule adds -0.5 "
            "times x to w and adds -0.5 to b. Yours adds -0.5 times x to w and leaves b alone.",
        ),
        ("return w, b, True", "return w, b, 'yes'", "the third item is not True or False"),
    ],
)
def test_a_training_loop(right, wrong, words):
    assert words in checked("train_loop", LOOP.replace(right, wrong)).message


@pytest.mark.parametrize(
    "body, words",
    [
        ("3 * (w @ x + b)", "always 3 times the right one"),
        ("w @ x + b + 7", "always 7 too large"),
        ("round(w @ x + b, 1)", "rounded to 1 decimal"),
        ("w @ x + b if len(x) == 2 else 1 / 0", "right when there are two features"),
    ],
)
def test_patterns_that_no_slip_lists(body, words):
    assert words in checked("net_input", f"def net_input(x, w, b): return {body}").message


def test_a_pattern_counts_its_exceptions():
    observer = only_when(small=("n is small", lambda n: n < 3))
    trials = [SimpleNamespace(arguments={"n": n}, is_right=n < 4) for n in range(9)]
    assert observer(trials).words.endswith("and wrong in 5 of the 6 other cases tried.")


def test_a_step_is_described_at_the_case_that_is_shown():
    answer = EXERCISES["signed_update"].solution_source.replace("x) + b)", "x) - 3 * b)")
    message = checked("signed_update", answer).message
    z, x, w, b = re.search(
        r"with z = (\S+)\. .* For x = (.*), y = \d, w = (.*), b = (\S+) I exp", message
    ).groups()
    assert float(z) == sum(p * q for p, q in zip(eval(x), eval(w), strict=True)) + float(b)


def test_a_slip_in_a_mixture_calls_nothing_else_right():
    answer = "def predict(x, w, b): return int(x[:2] @ w[:2] + b >= 0)"
    result = checked("predict", answer)
    assert set(result.causes) == {"fires_at_zero", "two_features"}
    assert result.message.startswith("Your results fit these") and "works" not in result.message
