import hashlib
import itertools
import random

import numpy as np
import pytest

from perceptron_lab.problems import Convention, kind, shown
from perceptron_lab.problems.form import form_of, solution
from perceptron_lab.problems.kinds import KINDS
from perceptron_lab.problems.kinds.learning_rule import ask_for_trace
from perceptron_lab.problems.numerals import parsed
from perceptron_lab.problems.sheet import Verdict
from tests.problems import by_fractions

TIES = ("negative", "positive", "mistake")
CONVENTIONS = list(
    itertools.starmap(Convention, itertools.product(["0/1", "+-1"], TIES, [True, False]))
)
each_kind = pytest.mark.parametrize("name", KINDS)


def verdicts(sheet, typed):
    return [step.verdict for step in sheet.judged([shown(text) for text in typed])]


@each_kind
def test_the_key_is_what_fractions_give_from_the_statement(name):
    for convention, seed in itertools.product(CONVENTIONS, range(12)):
        sheet = KINDS[name].variant(seed, convention)
        key = [(by_fractions.numbers(text) or [text])[0] for text in sheet.answers]
        label = [step.label for step in sheet.steps if "new point" in step.label]
        assert getattr(by_fractions, name)(by_fractions.Reader(sheet), key, *label) == key
        assert set(verdicts(sheet, sheet.answers)) == {Verdict.RIGHT}


@each_kind
def test_there_are_hundreds_of_variants_of_one_size(name):
    sheets = [KINDS[name].variant(seed) for seed in range(300)]
    assert len({form_of(sheet).html for sheet in sheets}) > 200
    assert len({(sheet.points, len(sheet.answers)) for sheet in sheets}) == 1
    assert "<img" in solution(sheets[0]) or name == "gate"


def test_an_id_keeps_its_numbers_in_every_release():
    """Homework that has been handed in is marked on these."""
    sheets = [k.variant(s, c) for k in KINDS.values() for c in CONVENTIONS[::5] for s in ("a", "b")]
    text = repr([(sheet.digest, sheet.answers) for sheet in sheets])
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "b9a659d72841"


@each_kind
def test_nonsense_is_judged_without_an_error_and_earns_little(name):
    rng, shares = random.Random(0), []
    for seed in range(36):
        sheet = KINDS[name].variant(seed, CONVENTIONS[seed % 12])
        pool = rng.choice([["0"], ["0", "1", "-1", "2"], ["", "x", "999999999", "1/7", "0.000001"]])
        steps = sheet.judged([rng.choice(c or pool) for _, c in form_of(sheet).boxes])
        shares.append(sum(step.earned for step in steps) / sheet.points)
        assert not any(step.earned for step in sheet.judged([""] * len(sheet.answers)))
    assert np.mean(shares) < 0.4


@each_kind
def test_a_slip_costs_only_once(name):
    """Each step in turn is spoiled, and the rest is worked as it then follows."""
    sheet = KINDS[name].variant(3)
    for k, spoiled in enumerate(sheet.steps):
        typed = [*sheet.answers[: spoiled.first_box]] + [""] * (
            len(sheet.answers) - spoiled.first_box
        )
        wrongs = spoiled.choices[::-1] or ["-17"]
        for wrong in wrongs:
            typed[spoiled.first_box : spoiled.boxes.stop] = [wrong] * len(spoiled.boxes)
            if sheet.judged(typed)[k].verdict is Verdict.WRONG:
                break
        else:
            continue  # every choice is right here
        for later in range(k + 1, len(sheet.steps)):
            step = sheet.judged(typed)[later]
            typed[step.first_box : step.boxes.stop] = map(shown, np.ravel(step.value).tolist())
        lost = [step.name for step in sheet.judged(typed) if not step.earned]
        assert lost == [spoiled.name]


@pytest.mark.parametrize("v", ["0 0 0", "0 0 1", "1 1 1"])
def test_a_trace_with_no_updates_earns_little(v):
    shares = []
    for sheet in map(KINDS["trace"].variant, range(20)):
        typed = [text for row in sheet.blocks[1].rows for text in ("1", row[2], *v.split())]
        shares.append(sum(step.earned for step in sheet.judged(typed)) / sheet.points)
    assert np.mean(shares) < 0.3


def test_a_rounded_margin_may_be_carried_on():
    sheet = next(s for s in map(KINDS["bound"].variant, range(99)) if s.answers[-3] == "1/3")
    for most in (sheet.answers[-1], f"{int(sheet.answers[-2]) / 0.33**2:.2f}"):
        typed = [*sheet.answers[:-3], "0.33", sheet.answers[-2], most]
        assert set(verdicts(sheet, typed)) == {Verdict.RIGHT}


def traced(X, y, start, visits, **convention):
    given = kind(lesson=3, title="")(
        lambda sheet: ask_for_trace(sheet, X, y, np.array(start), visits)
    )
    return given.variant(0, Convention(**convention))


@pytest.mark.parametrize(
    "X, y, start, tie, path",
    [
        (
            [(1, 2), (-1, 2), (0, -1)],
            [1, 0, 0],
            (1, -0.8),
            "positive",
            "(2, 1.2) (3, −0.8) (3, 0.2)",
        ),
        ([(-1, -1), (1, 0), (-1, 1.5)], [1, 0, 1], (0, 0), "mistake", "(−1, −1) (−2, 0.5)"),
        ([(1, 0), (-1, 10), (-1, -1)], [0, 1, 1], (0, 0), "mistake", "(−1, 0)"),
    ],
    ids=["Hagan et al.", "MIT 6.86x", "MIT 6.86x, from the second point"],
)
def test_published_traces(X, y, start, tie, path):
    sheet = traced(X, y, start, 9, tie=tie, bias=False)
    assert " ".join(dict.fromkeys(shown(step.value) for step in sheet.steps[2::3])) == path


@pytest.mark.parametrize(
    "X, y, options, updates, end",
    [
        ([(-1, -1), (1, 0), (-1, 10)], [1, 0, 1], {"tie": "mistake", "bias": False}, 6, (-6, 5)),
        ([(1, 0), (-1, 10), (-1, -1)], [0, 1, 1], {"bias": False}, 6, (-6, 5)),
        ([(2, 2), (1, -2), (-2, 2), (-1, 1)], [0, 1, 0, 1], {"tie": "positive"}, 3, (-2, -3, 1)),
        ([(0, 0), (0, 1), (1, 0), (1, 1)], [0, 0, 0, 1], {"tie": "mistake"}, 18, (3, 2, -4)),
    ],
)
def test_published_ends(X, y, options, updates, end):
    steps = traced(X, y, [0] * len(end), 40, **options).steps[2::3]
    assert sum("A mistake" in step.why for step in steps) == updates
    assert tuple(steps[-1].value) == end


def test_a_slip_is_named_and_followed():
    sheet = traced([(1, 2), (2, 0)], [1, 0], (-1, 0, 1), 2)
    assert sheet.answers == ["0", "0", "0", "2", "2", "2", "1", "−2", "2", "1"]
    steps = sheet.judged(["0", "0", "0", "2", "1", "1", "1", "-2", "2", "0"])
    assert [step.verdict.name[0] for step in steps] == list("RRWFRF")
    assert steps[2].slip == "The bias must change too."
    assert (
        "rule for ties"
        in sheet.judged(["0", "1", "-1", "0", "1", "-1", "0", "-1", "0", "1"])[1].slip
    )


@pytest.mark.parametrize("seed", range(8))
def test_other_right_answers_are_accepted(seed):
    def accepted(name, change):
        sheet = KINDS[name].variant(seed)
        return set(verdicts(sheet, change([step.value for step in sheet.steps]))) == {Verdict.RIGHT}

    assert accepted("weights", lambda v: [*v[0] / 3, v[1] / 3])
    assert not accepted("weights", lambda v: [*-v[0], -v[1]])
    assert accepted("line", lambda v: [*(v[0] + v[1]) / 2, *v[0], *(3 * v[2] - 2 * v[1])])
    assert accepted("gate", lambda v: [v[0], *(7 * v[1] + 0.1), *v[2][::-1]])
    assert accepted("witness", lambda v: [v[0], *v[1] / 10, *v[2]])
    assert not accepted("witness", lambda v: [v[0], *v[1], *v[2] + 4])
    assert accepted("proof", lambda v: [*v[6:12], *v[:6], *v[12:]])
    assert not accepted("proof", lambda v: [*v[2:4], *v[:2], *v[4:]])


@pytest.mark.parametrize(
    "text, value",
    [
        ("1/2", 0.5),
        ("0,5", 0.5),
        ("−1", -1),
        (" + 2. ", 2),
        ("-1 1/2", -1.5),
        ("1½", 1.5),
        ("–.25", -0.25),
        ("３/−4", -0.75),
    ],
)
def test_numbers_as_people_write_them(text, value):
    assert parsed(text)[0] == value


@pytest.mark.parametrize("text", ["", "1/0", "one", "1 2", "1e9", "nan", "1,2,3", "9" * 30, "1+1"])
def test_what_is_not_a_number(text):
    assert parsed(text) is None


def test_only_a_decimal_that_never_ends_may_be_rounded():
    def right(value, text):
        sheet = kind(lesson=1, title="")(lambda sheet: sheet.ask("x", value, "")).variant(0)
        return verdicts(sheet, [text]) == [Verdict.RIGHT]

    assert right(2 / 3, "0.67") and right(2 / 3, "0,667") and right(0.125, "1/8")
    assert not (right(2 / 3, "0.7") or right(2 / 3, "0.66") or right(0.125, "0.12"))
