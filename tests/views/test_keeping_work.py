"""What a kernel keeps when a cell runs again. The browser's part is in browser/test_saving.py."""

import base64
import gc
import itertools
import re
import weakref
from types import SimpleNamespace
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient

from perceptron_lab import datasets
from perceptron_lab.views import cells, draw, explore, picture


@pytest.fixture
def run_cell(monkeypatch):
    requests = itertools.count()

    def run_cell(cell_id, saved=None):
        request = {
            "header": {"msg_id": str(next(requests))},
            "metadata": {"cellId": cell_id, "perceptron_lab": saved},
            "content": {"code": "explore"},
        }
        shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: request))
        monkeypatch.setattr(cells, "get_ipython", lambda: shell)

    monkeypatch.setattr(cells, "_cells", {})
    return run_cell


def another_value(control):
    if hasattr(control, "index"):
        control.index = (control.index + 1) % len(control.options)
    elif hasattr(control, "step"):
        control.value += control.step * (1 if control.value < control.max else -1)
    else:
        control.value = not control.value


@pytest.mark.parametrize("name", explore.__all__)
def test_work_returns_in_the_same_kernel_and_in_a_new_one(name, run_cell):
    run_cell("a")
    first = (make := getattr(explore, name))()
    start = first.canvas.markup
    with first.changing():
        for control in first.controls.values():
            another_value(control)
        if first.shortcuts:
            first.key("1")
            first.selected = None
    left, saved = first.canvas.markup, {first.canvas.place["name"]: first.canvas.work}
    run_cell("a")
    assert make().canvas.markup == left != start
    assert set(first._repr_mimebundle_()[0]) == {"text/plain", "image/png"}
    cells._cells.clear()
    run_cell("a", saved)
    again = make()
    assert again.canvas.markup == left
    again.reset()
    run_cell("a", saved)  # the kernel knows of the reset before the notebook does
    assert make().canvas.markup == start


def test_work_stays_with_its_own_cell_data_and_explorer(run_cell):
    run_cell("a")
    explore.neuron()
    explore.neuron().controls["b"].value = 3
    run_cell("b")
    assert [explore.neuron().model.bias == 3 for _ in range(2)] == [False, False]
    run_cell("a")
    other = datasets.gate("AND").X, [1, 0, 0, 0]
    assert [explore.neuron(*other).model.bias == 3 for _ in range(2)] == [False, False]
    run_cell("a")
    assert [explore.neuron().model.bias == 3 for _ in range(2)] == [False, True]


@pytest.mark.parametrize(
    "damaged",
    [
        "{",
        7,
        '{"controls": []}',
        '{"controls": {"b": "high"}, "edits": null}',
        '{"controls": {"b": 3}, "edits": [[[0, 0]], [0, 1]]}',
    ],
)
def test_damaged_work_gives_the_start(damaged, run_cell):
    run_cell("a")
    first = explore.boundary()
    run_cell("b", {first.canvas.place["name"]: damaged})
    assert explore.boundary().canvas.markup == first.canvas.markup


def test_running_a_cell_again_frees_its_old_explorers_and_no_others(run_cell):
    made = []
    for cell_id in "abb":
        run_cell(cell_id)
        made.append(weakref.ref(explore.training()))
    gc.collect()
    assert made[1]() is None and made[0]().comm and made[2]().comm


def test_widgets_do_not_pile_up_where_cells_have_no_ids():
    source = (
        "from ipywidgets.widgets.widget import _instances\n"
        "from perceptron_lab.views import explore\n"
        "explore.training()\nprint(len(_instances))"
    )
    runs = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for _ in range(5)])
    NotebookClient(runs).execute()
    assert len({cell.outputs[-1].text for cell in runs.cells}) == 1


def test_a_figure_is_a_plain_image_with_or_without_matplotlib(monkeypatch):
    figure = draw.nerve_cell()
    assert set(figure._repr_mimebundle_()[0]) == {"text/plain", "image/png"}
    monkeypatch.setattr(picture, "HAS_MATPLOTLIB", False)
    page = figure._repr_mimebundle_()[0]["text/html"]
    image = ElementTree.fromstring(base64.b64decode(re.search('base64,([^"]+)', page)[1]))
    assert image.tag == "{http://www.w3.org/2000/svg}svg" and "<svg" not in page
