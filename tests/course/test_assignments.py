"""An instructor's own assignment: prompts, homework, edited lessons and cut-down hand-outs."""

import json
import re

import nbformat
import pytest

from perceptron_lab.course.catalogue import lesson_files, text_of
from perceptron_lab.course.handouts import PLACEHOLDER, notebooks
from perceptron_lab.exercises.syllabus import Course
from tests.answers import COURSE
from tests.classes import code, grade, notebook, run, write_files

OWN = r'''
from perceptron_lab.exercises import Part, Written, exercise

@exercise(
    lesson=1,
    parts=[Part("it", 2, lambda rng: (int(rng.integers(10**6)),))],
    prompt=r"""
        The **threshold** is a bias that has changed its sides:

        $$\theta = -b.$$
    """,
)
def threshold(b):
    """Return θ."""
    return -b

why_not = Written(
    "why_not",
    lesson=2,
    question=r"""
        Why can no perceptron with $b = 0$ compute NOT?

        - Think about the point $x = 0$ first of all.
        - Then say what is wanted there.
    """,
    rubric=[(1, "At $x = 0$, $z = 0$."), (1, "So the output is 0.")],
    answer="There the net input is $0$, whatever the weights.",
)
POINTS = {"net_input": 1, "threshold": 4, "why_not": 2, "rate_from_zero": 3}
'''


def read(path):
    nbformat.validate(nbformat.read(path, 4))
    return json.loads(path.read_bytes())


def as_colab_saves(data):
    cells = [
        {k: v for k, v in cell.items() if k != "id"} | {"metadata": {}} for cell in data["cells"]
    ]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 0}


@pytest.mark.parametrize("form", [["--homework", "Week 3"], []])
def test_prompts_are_shown_and_are_not_a_students_words(tmp_path, form):
    options = ["--exercises", write_files(tmp_path, {"own.py": OWN}) / "own.py"]
    for command, name in (("release", "blank"), ("solutions", "solved")):
        assert run(command, tmp_path / "in" / name, *options, *form)[0] == 0
    for path in tmp_path.glob("in/*/*"):
        write_files(path.parent, {path.name: as_colab_saves(read(path))})
    paths = sorted(tmp_path.glob("in/blank/*"))
    cells = [text_of(cell) for path in paths for cell in read(path)["cells"]]
    assert any("sides:\n\n$$\\theta = -b.$$" in text for text in cells)
    assert not re.search("return -b|whatever the weights", "".join(cells))
    if form:
        assert len(paths) == 1 and len(cells) == 15 and cells[0].startswith("# Week 3\n")
    said = run("check", *sorted(tmp_path.glob("in/solved/*")))
    assert said[0] == 0 and "threshold: passed (4 of 4" in said[1] and "why_not: 9 words" in said[1]
    graded = grade(tmp_path / "in", tmp_path / "out", *options)
    blank, solved = graded.rows.values()
    assert (blank["status"], blank["total"]) == ("graded", "0") and "failed save" in blank["notes"]
    assert (solved["total"], solved["why_not"], solved["notes"]) == ("5", "pending", "")
    assert graded.student("solved")["questions"]["why_not"]["answer"].startswith("There the net")
    assert "<mi>b</mi><mo>=</mo><mn>0</mn>" in graded.page("solved")


def test_a_homework_of_bundled_questions_needs_no_file(tmp_path):
    assert run("solutions", tmp_path / "in/ann", "--lessons", "1,3", "--homework")[0] == 0
    row = grade(tmp_path / "in", tmp_path / "out").rows["ann"]
    assert (row["total"], row["max_total"], row["rate_from_zero"]) == ("20", "23", "pending")


def edited():
    """Lesson 3 as an instructor leaves it: solved, retitled, and with words of their own."""
    data = notebook(3)
    cells, place = data["cells"], [c["id"] for c in data["cells"]].index("answer-rate_from_zero")
    cells[0]["source"] = "# Week four\n\nBring all of your questions to the lab on Friday."
    cells[place - 1]["source"] = "### Written answer: `rate_from_zero`\n\nWhat does a large η do?"
    mine = {
        "cell_type": "markdown",
        "metadata": {},
        "source": "#### Next\nNow read chapter four of the notes.",
    }
    cells[place + 1 : place + 1] = [
        mine | {"id": "m"},
        code('print("Well done so far to you")') | {"id": "n"},
    ]
    return data


@pytest.mark.parametrize("saved", [dict, as_colab_saves])
def test_edits_survive_each_release_and_are_not_a_students_words(tmp_path, saved):
    source = write_files(tmp_path / "mine", {"03_learning_rule.ipynb": saved(edited())})
    for folder in (tmp_path / "first", tmp_path / "in/blank"):
        assert run("release", folder, "--lessons", "3", "--from", source)[0] == 0
        source = folder  # a hand-out can itself be the copy
    data = read(path := source / "03_learning_rule.ipynb")
    assert path.read_bytes() == (tmp_path / "first" / path.name).read_bytes()
    text = "\n".join(map(text_of, data["cells"]))
    assert all(words in text for words in ("Week four", "chapter four", "large η do? *(3 points"))
    assert not any(e.solution_source in text for e in COURSE.exercises) and "Both runs" not in text
    answered = json.dumps(as_colab_saves(data)).replace(PLACEHOLDER, "It scales.")
    graded = grade(write_files(tmp_path / "in", {"ann/a.ipynb": answered}), tmp_path / "out")
    assert [row["rate_from_zero"] for row in graded.rows.values()] == ["pending", "0"]
    assert graded.student("ann")["questions"]["rate_from_zero"]["answer"] == "It scales."
    assert "failed save" in graded.rows["blank"]["notes"]


@pytest.mark.parametrize(
    "change, words",
    [
        (
            lambda cells: [c for c in cells if c["id"] != "answer-update"],
            "lacks the cells of update",
        ),
        (lambda cells: [*cells, code("def update(x): 1") | {"id": "x"}], "answers update in two"),
        (lambda cells: cells[:1] + cells[2:], "no cell that imports"),
        (lambda cells: [*cells, code("check(mine)") | {"id": "x"}], "has the question mine"),
        (
            lambda cells: [
                each
                for c in cells
                for each in [c, c | {"id": "x", "source": "It scales."}][
                    : 1 + ("answer-rate" in c["id"])
                ]
            ],
            "just under rate_from_zero",
        ),
    ],
)
def test_a_copy_that_would_cost_marks_or_give_an_answer_is_refused(tmp_path, change, words):
    copy = notebook(3) | {"cells": change(notebook(3)["cells"])}
    source = write_files(tmp_path / "mine", {"week.ipynb": copy})
    status, said = run("release", tmp_path / "out", "--lessons", "3", "--from", source)
    assert status == 2 and words in said and not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", COURSE.questions)
def test_a_cut_down_hand_out_has_no_dead_link_and_names_nothing_removed(name):
    question = COURSE.questions[name]
    course = Course({name: question}, {name: 1}, (question.lesson,), is_custom=True)
    ((file, data),) = notebooks(course, solved=False).items()
    assert file == lesson_files()[question.lesson - 1].name
    text = "\n".join([*map(text_of, data["cells"]), *getattr(question, "hints", ())])
    text += json.dumps(
        [o.get("data", {}).get("text/plain") for c in data["cells"] for o in c.get("outputs", ())]
    )
    assert ".ipynb" not in text
    for other in COURSE.questions.keys() - {name}:  # some are also the names of methods
        assert not re.search(rf"(?:your `?|(?:check|hint)\(|: `|○ |for ){other}\b[`.,):]", text)
