"""Tests generated from the definitions, over many seeds."""

import json
from collections import Counter

import pytest

from perceptron_lab.exercises import feedback
from perceptron_lab.exercises.attempt import attempt, call
from perceptron_lab.exercises.judge import judge
from perceptron_lab.exercises.keys import make_key
from tests.answers import COURSE, EXERCISES, namespace_of

SEEDS = [*range(11), 2**127 + 5]
each_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)


def judged(key, function):
    return judge(key, json.loads(json.dumps(attempt(function, key.request(), seconds=5))))


@each_exercise
def test_solution_stub_and_misconceptions(exercise):
    def function(source):
        return namespace_of(source)[exercise.id]

    credit = {}  # the same mistake earns the same, whatever the seed
    for seed in SEEDS:
        key = make_key(exercise, seed)
        solved = judged(key, function(exercise.solution_source))
        assert (solved.status, solved.points) == ("passed", exercise.points), solved.message
        blank = judged(key, function(exercise.stub_source))
        assert (blank.status, blank.points) == ("not attempted", 0)
        for name, misconception in exercise.misconceptions.items():
            source = exercise.wrong_source(name)
            if name == exercise.starter:  # touched, but not repaired
                source = source.replace("return w, b", "return +w, b")
            result = judged(key, function(source))
            assert result.status in ("wrong", "error"), (seed, name)
            assert result.misconception == name, (seed, result.message)
            assert credit.setdefault(name, result.points) == result.points < exercise.points
            assert misconception.message in feedback.result_text(result)
            assert feedback.result_html(result).count("<b>") == 1


@each_exercise
def test_no_constant_earns_anything(exercise):
    for seed in SEEDS[:3]:
        key = make_key(exercise, seed)
        answers = [call(exercise.solution, case)["value"] for p in key.parts for case in p.cases]
        for value in [*answers, 0.0, 1.0, True, None, [], "", [[0.0, 0.0], 0.0]]:
            parts = [[{"value": value}] * len(part.cases) for part in key.parts]
            assert judge(key, {"runs": [{"parts": parts}]}).points == 0, value


@each_exercise
def test_malformed_answers_get_feedback(exercise):
    key = make_key(exercise, 0)
    oddities = [float("nan"), "7", {"a": 1}, [[1], [2, 3]], 1e300, object(), [1e99, -1e99], 10**400]
    for odd in oddities:
        for value in (odd, [odd] * 2, [[odd] * 2, odd], [odd] * 4):
            result = judged(key, lambda *arguments, value=value: value)
            assert result.status == "wrong" and "For " in feedback.result_html(result)


@each_exercise
def test_the_solution_itself_is_refused(exercise):
    key = make_key(exercise, 0)
    for function in (exercise.solution, lambda *arguments: exercise.solution(*arguments)):
        result = judged(key, function)
        assert (result.points, result.misconception) == (0, "borrowed")


def test_every_lesson_has_four_to_six_questions_with_hints():
    assert set(Counter(q.lesson for q in COURSE.questions.values()).values()) <= {4, 5, 6}
    assert all(len(e.hints) >= 2 and e.misconceptions for e in EXERCISES.values())
