import pytest

from perceptron_lab.course.catalogue import text_of
from perceptron_lab.course.handouts import PLACEHOLDER
from perceptron_lab.grading.collect.notebooks import read_notebook
from perceptron_lab.grading.collect.written import written_answer
from perceptron_lab.grading.records import Prose
from tests.answers import COURSE
from tests.classes import as_bytes, code, grade, notebook, write_files
from tests.grading.test_regrading import QUESTION, with_words

each_question = pytest.mark.parametrize("question", COURSE.written, ids=lambda q: q.id)


def found(question, change):
    cells = notebook(question.lesson, solved=False)["cells"]
    place = [cell["id"] for cell in cells].index(f"answer-{question.id}")
    cells = [{"cell_type": cell["cell_type"], "source": text_of(cell)} for cell in cells]
    change(cells, place)
    return written_answer(read_notebook(as_bytes({"cells": cells})), question.id, question.question)


def typed(cells, i):
    cells[i]["source"] = cells[i]["source"].replace(PLACEHOLDER, "# Mine")


@each_question
def test_written_answers_are_found_by_text_alone(question):
    for change in (
        typed,
        lambda cells, i: cells[i].update(source="# Mine"),
        lambda cells, i: cells.insert(i + 1, {"source": "# Mine"}),
        lambda cells, i: cells[i - 1].update(source=cells[i - 1]["source"] + "\n\n# Mine"),
        lambda cells, i: (typed(cells, i), cells.append(cells.pop(i))),
        lambda cells, i: (typed(cells, i), cells.pop(i - 1)),
    ):
        assert found(question, change).text == "# Mine"


@each_question
def test_blank_stays_blank(question):
    def renamed(cells, i):
        rest = cells[i + 1]["source"].partition("\n")[2]
        cells[i + 1]["source"] = f"## A heading of the instructor's own choosing\n{rest}"

    for change in (lambda cells, i: None, lambda cells, i: cells.pop(i), renamed):
        assert found(question, change) == Prose()


@pytest.mark.parametrize(
    "source",
    [
        'print("It only scales the weights.")',
        "%%latex\n$w' = 100 w$",
        'Image("proof.png")',
        "The weights are larger, but the run makes the same mistakes as before.",
    ],
)
def test_an_answer_in_a_code_cell_is_shown(source):
    question = COURSE.questions[QUESTION]
    assert found(question, lambda cells, i: cells.insert(i + 1, code(source))).text == source
    assert found(question, lambda cells, i: cells.__setitem__(i, code(source))).text == source
    assert found(question, lambda cells, i: cells.append(code(source))).leads == (source,)


def test_a_written_answer_in_an_odd_place_is_pending_not_zero(tmp_path):
    blank, stray = with_words(""), with_words("")
    words = "I think that the learning rate only changes the scale."
    stray["cells"].append({"cell_type": "markdown", "source": words})
    untouched = notebook(3, solved=False)  # but reformatted, signed, and with scratch work
    for cell in untouched["cells"]:
        cell["source"] = cell["source"].replace("\n", " \r\n")
    place = [cell["id"] for cell in untouched["cells"]].index(f"answer-{QUESTION}") + 1
    untouched["cells"].insert(place, {"cell_type": "code", "source": "progress(3)"})
    untouched["cells"].insert(0, {"cell_type": "markdown", "source": "Name: A B, section C"})
    files = {"a/3.ipynb": stray, "b/3.ipynb": blank, "b/scan.pdf": "", "c/3.ipynb": untouched}
    files["c/requirements.txt"] = "numpy"
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out")
    assert [row[QUESTION] for row in graded.rows.values()] == ["pending", "pending", "0"]
    assert words in (graded.out / "written.html").read_text(encoding="utf-8")
