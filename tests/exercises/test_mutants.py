"""Wrong answers never pass, and luck plays no part: the fixed cases alone settle the marks.

MUTANT_DRAWS=3000 makes the search for counterexamples longer.
"""

import os
from dataclasses import replace

import numpy as np
import pytest

from perceptron_lab import beyond
from perceptron_lab.exercises import Part
from perceptron_lab.exercises.attempt import attempt
from perceptron_lab.exercises.definition import define
from perceptron_lab.exercises.judge import judge
from perceptron_lab.exercises.keys import make_key
from tests.answers import EXERCISES
from tests.exercises.broad_inputs import DRAWN, LISTED
from tests.exercises.mutants import mutants
from tests.exercises.wrong_answers import wrong_answers

DRAWS = int(os.environ.get("MUTANT_DRAWS", 60))
SEED = 1
NAMES = {"np": np, "beyond": beyond}
each_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)


class Trial:
    """Judges answers on each part's fixed cases, on many of its drawn ones, or on broad inputs."""

    def __init__(self, exercise):
        bare = replace(exercise, misconceptions={}, starter=None, sketch=None)

        def key(part):
            return make_key(replace(bare, parts=[part]), SEED)

        self.parts = exercise.parts
        self.fixed = [key(replace(part, count=0)) for part in self.parts]
        self.drawn = [
            part.cases and key(replace(part, edge_cases=(), count=DRAWS)) for part in self.parts
        ]
        self.broad = key(
            Part("broad", 1, DRAWN.get(exercise.id), LISTED.get(exercise.id, ()), DRAWS)
        )

    def passes_fixed(self, answer):
        return [not complaint(key, answer, seconds=0.2) for key in self.fixed]

    def gaps(self, source):
        """What other inputs find wrong with an answer where the fixed cases find nothing."""
        try:
            answer = define(source, NAMES)
        except SyntaxError:  # a mutant can leave a * where Python allows none
            return
        passed = self.passes_fixed(answer)
        for part, drawn, is_passed in zip(self.parts, self.drawn, passed, strict=True):
            if is_passed and drawn and (found := complaint(drawn, answer)):
                yield f"{source}\nIts marks for {part.name!r} depend on the seed. {found}"
        if all(passed) and (found := complaint(self.broad, answer)):
            yield f"{source}\nIt passes every fixed case. {found}"


def complaint(key, answer, seconds=1 + DRAWS / 50):
    result = judge(key, attempt(answer, key.request(), seconds, patience=50))
    return None if result.status == "passed" else result.message


@each_exercise
def test_the_fixed_cases_catch_whatever_any_case_can(exercise):
    trial = Trial(exercise)
    misconceptions = map(exercise.wrong_source, exercise.misconceptions)
    sources = [*mutants(exercise.solution_source), *wrong_answers(exercise), *misconceptions]
    gaps = [gap for source in sources for gap in trial.gaps(source)]
    assert not gaps, "\n\n".join(gaps)
    assert all(trial.passes_fixed(define(exercise.solution_source, NAMES)))
    for source in wrong_answers(exercise):
        assert not all(trial.passes_fixed(define(source, NAMES))), source


def test_weak_fixed_cases_are_found_out():
    exercise = EXERCISES["net_input"]
    weak = replace(exercise.parts[0], edge_cases=[(np.ones(2), np.ones(2), 1.0)])
    trial = Trial(replace(exercise, parts=[weak]))
    gaps = "".join(gap for m in mutants(exercise.solution_source) for gap in trial.gaps(m))
    assert "depend on the seed" in gaps and "passes every fixed case" in gaps


@pytest.mark.parametrize(
    "right, wrong",
    [
        ("x + 2", "x - 2"),
        ("x + 2", "x + 3"),
        ("x + 2", "x"),
        ("x + 2", "-x + 2"),
        ("x > 0", "x >= 0"),
        (" and ", " or "),
        ("total += x + 2", "pass"),
        ("total += x + 2", "total += x + 2\n            break"),
        ("X.min", "X.max"),
        ("axis=0", "axis=1"),
    ],
)
def test_each_kind_of_mutant_is_made(right, wrong):
    source = """def f(X, total):
    for x in X.min(axis=0):
        if x > 0 and total:
            total += x + 2
    return total"""
    assert source.replace(right, wrong) in mutants(source)
