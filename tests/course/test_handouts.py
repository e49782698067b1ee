import ast
import re
import subprocess
import sys

import nbformat
import pytest

from perceptron_lab.course.catalogue import catalogue, lesson_files
from perceptron_lab.course.handouts import filled
from tests.answers import COURSE, EXERCISES
from tests.classes import run

each_lesson = pytest.mark.parametrize("lesson", range(1, 8))


def stored(lesson):
    return nbformat.read(lesson_files()[lesson - 1], 4)


@each_lesson
def test_exercise_cells_are_not_stale(lesson):
    cells = stored(lesson).cells
    assert filled(stored(lesson), lesson, COURSE, solved=False)["cells"] == cells, "make notebooks"
    ids = [cell.id.removeprefix("answer-") for cell in cells if cell.id.startswith("answer-")]
    assert ids == list(COURSE.only([lesson]).questions)


@each_lesson
def test_lessons_are_stored_executed_small_and_with_pictures(lesson):
    data, path = stored(lesson), lesson_files()[lesson - 1]
    nbformat.validate(data)
    code = [cell for cell in data.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widget" not in re.sub(r'"image/png": ".*', "", path.read_text(encoding="utf-8"))
    assert path.stat().st_size < 400_000
    for cell in code:
        assert len(cell.source.splitlines()) < 12, cell.source
        if re.search(r"\b(explore|draw)\.", cell.source):
            assert "image/png" in cell.outputs[-1].data
    assert sum("Predict first" in cell.source for cell in data.cells) >= 3


def test_no_lesson_cell_uses_or_overwrites_an_answer():
    for source in catalogue().demonstrations:
        names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
        assert not names & set(EXERCISES)


def test_nbval_runs_the_solved_notebooks(tmp_path):
    assert run("solutions", tmp_path)[0] == 0
    for lesson, path in enumerate(sorted(tmp_path.iterdir()), 1):
        data = nbformat.read(path, 4)
        names = ", ".join(e.id for e in COURSE.only([lesson]).exercises)
        claim = f"assert {{check(answer).status for answer in [{names}]}} == {{'passed'}}"
        data.cells.append(nbformat.v4.new_code_cell(claim))
        nbformat.write(data, path)
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
