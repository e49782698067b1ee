"""The explorers under a learner's hands, in real JupyterLab, in half of a laptop's screen."""

import re

import nbformat
import pytest

from perceptron_lab.course.lab import lesson_files
from perceptron_lab.views import explore
from tests import jupyter
from tests.jupyter import Lab, centre

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
expect.set_options(timeout=20_000)

HALF = {"width": 768, "height": 730}
ARGUMENTS = {"boundary": "datasets.iris()", "training": "update=5"}


@pytest.fixture(scope="module")
def lab(require, tmp_path_factory):
    """One notebook with a cell for each explorer, then the lessons' displayed formulas."""
    require(jupyter.chromium(), "the browser tests need Chromium on PATH, or its path in $CHROMIUM")
    code = ["from perceptron_lab import datasets\nfrom perceptron_lab.views import explore"]
    code += [f"({name} := explore.{name}({ARGUMENTS.get(name, '')}))" for name in explore.__all__]
    cells = [nbformat.v4.new_code_cell(source) for source in code]
    for lesson in lesson_files():
        cells += [
            nbformat.v4.new_markdown_cell(cell.source)
            for cell in nbformat.read(lesson, 4).cells
            if cell.cell_type == "markdown" and "$$" in cell.source
        ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    folder = tmp_path_factory.mktemp("explorers")
    with jupyter.server(folder) as server, jupyter.browser() as browser:
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "all.ipynb")
        lab = Lab(browser, server, "all.ipynb", **HALF)
        lab.command("notebook:run-all-cells")
        expect(lab.page.locator(".pl-canvas [role=img]")).to_have_count(len(explore.__all__))
        yield lab
        assert lab.errors == []
        lab.close()


def shown(lab, name):
    picture = lab.page.locator(".pl-picture").nth(explore.__all__.index(name))
    picture.get_by_role("button", name="Reset").click()
    lab.evaluate(f"{name}.reset()")
    picture.evaluate("e => e.scrollIntoView({block: 'center'})")
    return picture


def slider(picture, label):
    handle = picture.page.get_by_role("slider", name=label, exact=True)
    return picture.locator(".widget-slider").filter(has=handle)


def retype(readout, text, finish="Enter"):
    readout.click()
    readout.press("ControlOrMeta+a")
    readout.press("Backspace")
    readout.press_sequentially(text)
    readout.press(finish)


@pytest.mark.parametrize("name, label", [("proof", "gap ×"), ("training", "η")])
def test_typing_into_a_doubling_slider(lab, name, label):
    picture = shown(lab, name)
    readout = slider(picture, label).locator(".widget-readout")
    for text, finish, value in [("0.5", "Enter", "0.5"), ("", "Tab", "0.5"), (".3", "Tab", "0.25")]:
        before = picture.locator(".pl-notes").inner_text()
        retype(readout, text, finish)
        if text:
            expect(picture.locator(".pl-notes")).not_to_have_text(before, use_inner_text=True)
        expect(readout).to_have_text(value)
        assert lab.evaluate(f"{name}.controls[{label!r}].value") == value


def test_editing_a_negative_number(lab):
    picture = shown(lab, "plane")
    readout = slider(picture, "b").locator(".widget-readout")
    retype(readout, "-1")
    expect(readout).to_have_text("−1.00")
    for key in ["End", *["Backspace"] * 4, "2", "Enter"]:
        readout.press(key)
    expect(picture).to_contain_text("x₃ − 2")
    expect(readout).to_have_text("−2.00")


def test_the_tip_turns_the_line_and_leaves_the_flowers(lab):
    picture = shown(lab, "boundary")
    x, y = centre(picture.locator("[data-role=tip]"))
    lab.drag((x + 4, y + 4), (x - 30, y - 70))
    expect(picture).not_to_contain_text("z = 1·x₁ − 0.5·x₂")
    assert lab.evaluate("bool((boundary.data.X == datasets.iris().X).all())") == "True"


def test_sweeping_a_start_slider_keeps_the_update(lab):
    picture = shown(lab, "training")
    for label in ("start w₁", "start w₂"):  # with these, some biases need no update at all
        retype(slider(picture, label).locator(".widget-readout"), "1")
    x, y = centre(slider(picture, "start b").get_by_role("slider"))
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    for to in (x - 25, x + 25, x - 25, x + 25):
        lab.page.mouse.move(to, y, steps=50)
    lab.page.mouse.up()
    lab.page.wait_for_timeout(1000)
    expect(slider(picture, "update").locator(".widget-readout")).to_have_text("5")
    expect(picture).to_contain_text("Update 5:")


@pytest.mark.parametrize("name", explore.__all__)
def test_controls_and_result_are_in_view_together(lab, name):
    picture = shown(lab, name)
    room = lab.page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    assert picture.bounding_box()["height"] <= room
    assert picture.evaluate("e => e.scrollWidth - e.clientWidth") <= 1


def test_long_formulas_fit(lab):
    lab.page.set_viewport_size(HALF | {"width": 560})
    lab.page.wait_for_function("document.querySelector('.jp-Notebook').clientWidth < 560")
    formulas = lab.page.locator("mjx-container[display]").evaluate_all(
        "all => all.map(e => [e.firstChild.offsetWidth - e.clientWidth, e.textContent])"
    )
    lab.page.set_viewport_size(HALF)
    assert len(formulas) > 15 and [each for each in formulas if each[0] > 0] == []
    assert lab.page.locator("mjx-merror").count() == 0


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_the_chosen_tool_stands_out(lab, theme):
    lab.theme(theme)
    tools = shown(lab, "hulls").locator(".widget-toggle-button")
    colours = tools.evaluate_all("all => all.map(e => getComputedStyle(e).backgroundColor)")
    chosen, other = (map(int, re.findall(r"\d+", colour)) for colour in colours[:2])
    assert max(abs(a - b) for a, b in zip(chosen, other, strict=True)) > 80
