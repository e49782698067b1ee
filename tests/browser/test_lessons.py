"""Every lesson in real JupyterLab."""

import re
from itertools import pairwise

import pytest

from perceptron_lab.course.catalogue import lesson_files
from tests import jupyter
from tests.jupyter import Lab, centre, nudge

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def setting(require, tmp_path_factory):
    require(jupyter.chromium(), "the browser tests need Chromium on PATH, or its path in $CHROMIUM")
    with (
        jupyter.server(tmp_path_factory.mktemp("mes leçons")) as server,
        jupyter.browser() as browser,
    ):
        yield browser, server


@pytest.fixture
def open_lesson(setting):
    opened = []

    def open_lesson(number, **window):
        opened.append(lab := Lab(*setting, lesson_files()[number - 1].name, **window))
        expect(lab.page.locator(".jp-RenderedImage img").first).to_have_attribute(
            "src", re.compile("png")
        )
        lab.run_all()
        return lab

    yield open_lesson
    for lab in opened:
        failures = "[data-mime-type$='stderr'], mjx-merror, .jp-LogConsoleStatusItem"
        said = "".join(lab.page.locator(failures).filter(visible=True).all_inner_texts())
        assert re.sub(r"training: epoch [\d,]+ of at most [\d,]+", "", said).strip() == ""
        assert lab.errors == []
        assert {
            url for url in lab.requests if not url.startswith((setting[1]["url"], "blob:"))
        } == set()
        lab.close()


def test_start_opens_lesson_one_on_loopback_with_a_token(setting):
    server = setting[1]
    assert server["hostname"] in ("localhost", "127.0.0.1") and len(server["token"]) >= 32
    assert "tree/01_model.ipynb" in server["opened"]
    assert f"{server['url']}lab/tree/01_model.ipynb?token=" in server["printed"]


def test_check_works_in_the_terminal(setting):
    lab = Lab(*setting, "01_model.ipynb")
    lab.page.get_by_role("menuitem", name="File").click()
    lab.page.get_by_text("New", exact=True).click()
    lab.page.locator(".lm-Menu-itemLabel", has_text="Terminal").first.click()
    lab.page.locator(".xterm-screen").click()
    lab.page.wait_for_function(
        "jupyterapp.shell.currentWidget.content.session.connectionStatus === 'connected'"
    )
    lab.page.evaluate(
        "window.said = ''; jupyterapp.shell.currentWidget.content.session.messageReceived"
        ".connect((_, message) => { said += message.content.join('') })"
    )
    lab.page.keyboard.type("perceptron-lab check 01_model.ipynb; echo exit $?\n")
    lab.page.wait_for_function(r"/exit \d/.test(said)", timeout=60_000)
    assert "0 of 5 exercises passed" in lab.page.evaluate("said")
    lab.page.close()


def test_model(open_lesson):
    lab = open_lesson(1)
    neuron = lab.picture("truth table")
    nudge(neuron, "w₂", 6)
    nudge(neuron, "b", -5)
    expect(neuron).to_contain_text("4 of 4 points right")
    assert lab.evaluate("neuron.model") == "Perceptron(weights=[1, 1], bias=-1.5)"
    lab.page.mouse.click(*centre(neuron.locator("text", has_text="✓").first))
    expect(neuron).to_contain_text("For x = (0, 0)")
    neuron.get_by_role("button", name="Reset").press("Enter")
    expect(neuron).to_contain_text("3 of 4 points right")

    explanation = lab.page.get_by_text("The bias is the neuron's opinion").filter(visible=True)
    expect(explanation).to_have_count(0)
    lab.page.locator("summary", has_text="The bias alone").click()
    expect(explanation).to_have_count(1)

    count = "len(__import__('ipywidgets').widgets.widget._instances)"
    before = lab.evaluate(count)
    lab.run_all()
    assert lab.evaluate(count) == before


def test_geometry(open_lesson):
    lab = open_lesson(2)
    boundary = lab.picture("arrow w")
    nudge(boundary, "b", -1)
    expect(boundary).to_contain_text("z = 1·x₁ + 2·x₂ − 1.75")
    x, y = centre(boundary.locator("[data-role=foot]"))
    lab.drag(centre(boundary.locator("[data-role=tip]")), (x + 85, y))
    expect(boundary).to_contain_text("vertical line x₁ = 0.5")
    expect(boundary.locator(".widget-readout").nth(1)).to_have_text("0.00")
    lab.drag(point := centre(boundary.locator("[data-role='class 1']")), (x - 40, point[1]))
    expect(boundary).to_contain_text("2 of 4 points right")
    lab.page.keyboard.press("r")
    expect(boundary).to_contain_text("All are of class 0")
    assert (
        lab.evaluate("flowers.model.weights.tolist(), len(flowers.data.y)") == "([1.0, -0.5], 100)"
    )

    plane = lab.picture("cut by a plane")
    x, y = centre(plane.locator("[data-panel]"))
    lab.drag((x, y), (x - 65, y))
    expect(plane.locator(".widget-readout").nth(4)).to_have_text("55")


def test_learning_rule(open_lesson):
    training = open_lesson(3).picture("training run")
    training.get_by_role("button", name="Next").click()
    expect(training).to_contain_text("w ← (2, 0) − 1·(1, 0) = (1, 0)")
    nudge(training, "η", 1)
    expect(training).to_contain_text("w ← (4, 0) − 2·(1, 0) = (2, 0)")
    training.get_by_role("button", name="Play or pause").click()
    expect(training).to_contain_text("4 of 4 points right")
    training.get_by_role("button", name="Reset").click()
    expect(training).to_contain_text("Update 5:")


def test_convergence_proof(open_lesson):
    lab = open_lesson(4)
    proof = lab.picture("squeezed")
    nudge(proof, "shift", -2)
    expect(proof).to_contain_text("R²/γ² = 13.5")
    box = proof.locator("[data-role='class 0']").bounding_box()
    lab.page.mouse.click(box["x"] + 7, box["y"] + box["height"] - 7)
    expect(proof).to_contain_text("Not separable")


def test_xor(open_lesson):
    lab = open_lesson(5)
    hulls = lab.picture("convex hull")
    box = hulls.locator("[data-role='class 0']").bounding_box()
    lab.drag(
        (box["x"] + box["width"] - 8, box["y"] + 8), (box["x"] + 50, box["y"] + box["height"] - 50)
    )
    expect(hulls).to_contain_text("The hulls do not meet")
    for words, slider in (("lifted", "w₃"), ("hidden units", "ŷ: w₂")):
        picture = lab.picture(words)
        expect(picture).to_contain_text("3 of 4 points right")
        nudge(picture, slider, -8)
        expect(picture).to_contain_text("4 of 4 points right")


def test_real_data(open_lesson):
    lab = open_lesson(6)
    boundary = lab.picture("arrow w")
    nudge(boundary, "w₂", 16)
    expect(boundary).to_contain_text("vertical line")
    pixels = lab.picture("weights as an image")
    pixels.get_by_role("button", name="Next").click()
    expect(pixels).to_contain_text("Update 2:")


def test_three_more_views(open_lesson):
    lab = open_lesson(7)
    loss = lab.picture("surface of its loss")
    expect(loss).to_contain_text("The loss is 4. It is flat here")
    loss.get_by_role("combobox").select_option("perceptron")
    for _ in range(4):
        loss.get_by_role("button", name="Step downhill").click()
    expect(loss).to_contain_text("6 of 6 points right")

    lab.page.locator("em", has_text="Click here and press Enter").click()  # and do as it says
    lab.page.keyboard.press("Enter")
    lab.page.keyboard.type("My words")
    lab.page.keyboard.press("Shift+Enter")
    expect(lab.page.locator(".jp-RenderedMarkdown", has_text="My words")).to_be_visible()


def test_keys_stay_in_the_picture_until_escape_or_tab(open_lesson):
    lab = open_lesson(1)
    neuron = lab.picture("truth table")
    cells = lab.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    own, after = next(pair for pair in pairwise(cells) if "explore.neuron" in pair[0]["source"])
    neuron.locator("[data-panel]").first.click()
    for key in ("r", "d", "d", "Escape"):
        lab.page.keyboard.press(key)
    expect(neuron).to_be_visible()
    assert lab.cell_id() == own["id"]
    neuron.get_by_role("slider", name="input row").press("Tab")
    assert lab.cell_id() is None
    neuron.get_by_role("button", name="Reset").press("Tab")
    assert lab.cell_id() == after["id"]


def test_showing_an_explorer_keeps_the_values_that_it_was_given(open_lesson):
    lab = open_lesson(1)
    code = (
        "start = Perceptron([0.3, 1.7e-6], -0.9)\n"
        "e = explore.training([[0, 0], [1, 9e5]], [0, 1], start=start, learning_rate=0.1)\ne"
    )
    cell = {"cell_type": "code", "source": code}
    lab.page.evaluate("c => { jupyterapp.shell.currentWidget.model.sharedModel.addCell(c) }", cell)
    lab.run_all()
    training = lab.picture("training run")
    nudge(training, "η", 1)
    expect(training.locator(".widget-readout").nth(3)).to_have_text("0.125")
    nudge(training, "η", -1)
    lab.page.wait_for_timeout(500)
    assert lab.evaluate("e.run.start == start, e.run.learning_rate") == "(True, 0.1)"


def test_pictures_fit_half_a_window_and_follow_the_theme(open_lesson):
    lab = open_lesson(5, width=640)
    overflow = "all => all.map(e => e.scrollWidth - e.clientWidth)"
    assert (
        max(lab.page.locator(".pl-picture, .pl-controls, .pl-canvas").evaluate_all(overflow)) <= 1
    )
    label = lab.picture("arrow w").locator("text").first
    lab.theme("Dark")
    expect(label).to_have_css("fill", re.compile(r"rgba?\(255, 255, 255"))
    lab.theme("Light")
    expect(label).to_have_css("fill", re.compile(r"rgba?\(0, 0, 0"))
