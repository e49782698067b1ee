"""Coming back to a lesson, on a server that `perceptron-lab start` did not launch."""

import base64
import json
import sys
from pathlib import Path

import pytest

from tests import jupyter
from tests.classes import notebook
from tests.jupyter import Lab, centre, nudge

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
expect.set_options(timeout=20_000)

IMPORTS = "from perceptron_lab import *\nfrom perceptron_lab.views import draw, explore"


@pytest.fixture(scope="module")
def setting(require, tmp_path_factory):
    require(jupyter.chromium(), "the browser tests need Chromium on PATH, or its path in $CHROMIUM")
    with (
        jupyter.server(
            tmp_path_factory.mktemp("plain"), [sys.executable, "-m", "jupyterlab"]
        ) as server,
        jupyter.browser() as browser,
    ):
        yield browser, server


@pytest.fixture
def open_cells(setting, tmp_path):
    """Opens a notebook of these cells, which are left to be run."""
    opened, own_errors = [], set()

    def open_cells(*sources, app="lab"):
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        cells = [blank | {"id": f"c{i}", "source": text} for i, text in enumerate(sources)]
        path = Path(setting[1]["root_dir"], f"{tmp_path.name}.ipynb")
        path.write_text(json.dumps(notebook(1) | {"cells": cells}))
        opened.append(lab := Lab(*setting, path.name, app=app))
        own_errors.update(lab.errors)  # Notebook 7 raises one of its own as it starts
        return lab, path

    yield open_cells
    for lab in opened:
        assert set(lab.errors) <= own_errors
        lab.close()


def run_all(lab):
    lab.run_all()
    expect(lab.page.locator(".pl-picture").first).to_be_visible()


def assert_only_stills(lab, n_images):
    images = lab.page.locator(".jp-OutputArea img")
    expect(images).to_have_count(n_images)
    for image in images.all():
        image.evaluate("image => image.decode()")
    expect(lab.page.locator(".jp-OutputArea .jupyter-widgets")).to_have_count(0)


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_nand_survives_a_rerun_a_reload_and_a_restart(open_cells, app):
    lab, path = open_cells(IMPORTS, "draw.nerve_cell()", "e = explore.neuron('AND')\ne", app=app)
    run_all(lab)
    neuron, nand = lab.picture("truth table"), "Perceptron(weights=[-0.25, -0.5], bias=0.75)"
    neuron.get_by_role("combobox").select_option("NAND")
    nudge(neuron, "w₁", -5)
    nudge(neuron, "b", 4)
    expect(neuron).to_contain_text("4 of 4 points right")

    first = lab.evaluate("e.model_id")
    lab.page.keyboard.press("Shift+Enter")
    assert lab.evaluate("e.model_id") != first and lab.evaluate("e.model") == nand
    expect(neuron).to_contain_text("Does it compute NAND?")

    lab.save()
    lab.load()
    expect(neuron).to_contain_text("4 of 4 points right")
    nudge(neuron, "input row", -1)
    expect(neuron).to_contain_text("For x = (1, 0)")
    with lab.page.expect_response(
        lambda response: response.request.method == "PUT" and "/api/contents/" in response.url
    ):
        lab.page.keyboard.press("Control+s")
    saved = path.read_text(encoding="utf-8")
    assert "widget" not in saved and len(saved) < 80_000
    page = "".join(json.loads(saved)["cells"][2]["outputs"][0]["data"]["text/html"])
    table = base64.b64decode(page.rpartition("base64,")[2].partition('"')[0]).decode()
    assert "For x = (1, 0)" in page and "NAND" in table and table.count("✓") == 4

    lab.restart()
    assert_only_stills(lab, 3)
    lab.load()
    assert_only_stills(lab, 3)
    expect(lab.page.get_by_text("4 of 4 points right")).to_be_visible()
    run_all(lab)
    assert lab.evaluate("e.model") == nand

    neuron.get_by_role("button", name="Reset").click()
    expect(neuron).to_contain_text("Does it compute AND?")
    lab.save()
    assert "perceptron_lab" not in json.loads(path.read_bytes())["cells"][2]["metadata"]


def test_edited_points_and_a_place_in_a_run_survive_unsaved(open_cells):
    lab, _ = open_cells(IMPORTS, "e = explore.boundary()\ne", "t = explore.training()\nt", "e")
    run_all(lab)
    lab.save()
    boundary, training = lab.picture("arrow w"), lab.picture("training run")
    nudge(training, "update", 3)
    expect(training).to_contain_text("Update 4:")
    boundary.scroll_into_view_if_needed()
    lab.page.mouse.click(*centre(boundary.locator("[data-role='class 1']")))
    lab.page.keyboard.press("r")
    expect(boundary).to_contain_text("All are of class 0")
    lab.load()
    expect(boundary).to_contain_text("All are of class 0")
    lab.restart()
    run_all(lab)
    expect(boundary).to_contain_text("All are of class 0")
    training.get_by_role("button", name="Next").click()
    expect(training).to_contain_text("Update 5:")


def test_a_notebook_that_is_not_trusted_keeps_its_sketch_and_its_explorer(open_cells):
    wrong = "def update(x, y, w, b, rate):\n    return w, b\ncheck(update)"
    lab, path = open_cells(IMPORTS, wrong, "explore.gates()")
    run_all(lab)
    lab.save()
    path.write_text(path.read_text("utf-8").replace("return w, b", "return (w, b)"), "utf-8")
    lab.load()
    expect(lab.picture("16 gates").get_by_role("combobox")).to_be_visible()
    assert not lab.page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(1).trusted")
    lab.page.get_by_alt_text("The failing case").evaluate("image => image.decode()")
