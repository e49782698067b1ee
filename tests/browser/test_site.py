"""The web edition, built by the command, served under a sub-path and used in Chromium."""

import gzip
import json
import os
import re
import sys
from pathlib import Path

import pytest

pytest.importorskip("jupyterlite_core", reason="needs the site extra")

from perceptron_lab.course.catalogue import lesson_files, text_of
from perceptron_lab.course.runtime import cache
from perceptron_lab.course.site.folder import read_tree
from tests import jupyter
from tests.answers import COURSE
from tests.browser.site import NOTEBOOK, Learner, serve
from tests.classes import grade, notebook, run

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
expect.set_options(timeout=20_000)

LESSONS = [path.name for path in lesson_files()]
PRIVATE = '''
from perceptron_lab.exercises import Part, Written, exercise

@exercise(lesson=1, parts=[Part("any", 1, lambda rng: (rng.normal(size=rng.integers(1, 9)),))])
def fan_in(w):
    """Count the inputs."""
    s3cret = len(w)
    return s3cret

why = Written("why", lesson=1, question="Why?", rubric=[(1, "s3cret")], answer="s3cret")
'''


def build(folder, *options):
    code, said = run("site", folder, *options)
    assert code == 0, said
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(tmp_path_factory.mktemp("mon cours"))


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    """Lesson 1 alone, with an instructor's own questions."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "mine.py").write_text(PRIVATE)
    return build(folder / "site", "--lessons", "1", "--exercises", folder / "mine.py")


@pytest.fixture(scope="module")
def browser(require):
    require(jupyter.chromium(), "the browser tests need Chromium on PATH, or its path in $CHROMIUM")
    with jupyter.browser() as browser:
        yield browser


@pytest.fixture
def learner(browser, site):
    with serve(site) as host:
        yield (learner := Learner(browser, host))
        learner.context.close()
    assert (learner.errors, learner.outside_requests(), host.missing) == ([], [], [])


def failures(learner):
    outputs = [o for cell in learner.cells().values() for o in cell.get("outputs", ())]
    warnings = ["".join(o["text"]) for o in outputs if o.get("name") == "stderr"]
    warnings = [text for text in warnings if text.strip()]  # a slow run wipes its progress line
    return warnings + [o for o in outputs if o["output_type"] == "error"]


def shown(cell):
    return "".join("".join(o["data"]["text/plain"]) for o in cell["outputs"])


@pytest.mark.parametrize("lesson", range(1, 8))
def test_a_lesson_runs_blank_and_solved(learner, lesson):
    page = learner.page
    page.goto(learner.host.url)
    page.get_by_role("link", name="Open live").nth(lesson - 1).click()
    learner.wait()
    cells, total = learner.cells(), len(COURSE.only([lesson]).exercises)
    assert failures(learner) == [] and f"0 of {total} exercises passed" in shown(cells["progress"])
    explorers = [
        name for name, cell in cells.items() if re.search(r"explore\.\w+\(", text_of(cell))
    ]
    explorers = [name for name in explorers if cells[name].get("outputs")]
    assert explorers
    for name in explorers:
        expect(learner.cell(name).locator(".pl-canvas svg").first).to_be_visible()

    for name in (name for name, cell in cells.items() if text_of(cell).startswith("practice(")):
        problem = learner.cell(name)
        problem.locator("input[data-box], select[data-box]").first.press("Enter")
        expect(problem).to_contain_text("Fill in the boxes")

    solved = {cell["id"]: cell["source"] for cell in notebook(lesson)["cells"]}
    page.evaluate(
        f"""async solved => {{
          for (const cell of {NOTEBOOK}.model.cells) cell.sharedModel.setSource(solved[cell.id]);
          await jupyterapp.commands.execute("notebook:run-all-cells");
        }}""",
        solved,
    )
    assert failures(learner) == []
    assert f"{total} of {total} exercises passed" in shown(learner.cells()["progress"])
    later_parts = [name for name, _ in learner.host.sent if re.match(r"live/python/.*txt", name)]
    assert later_parts == []


def hand_in(learner, folder):
    with learner.page.expect_download() as download:
        learner.page.get_by_role("button", name="Download to hand in").click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def add(learner, name, content):
    with learner.page.expect_file_chooser() as chooser:
        learner.page.get_by_role("button", name="Add a file").click()
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})


ANSWER = "def net_input(x, w, b): return x @ w + b  # all my own work"


def test_work_is_checked_kept_and_graded(learner, own_site, tmp_path):
    page = learner.page
    learner.open(LESSONS[0])
    name = next(n for n, cell in learner.cells().items() if "explore.neuron(" in text_of(cell))
    neuron = learner.cell(name)
    for slider, keys in (("w₂", ["ArrowRight"] * 6), ("b", ["ArrowLeft"] * 5)):
        for key in keys:
            neuron.get_by_role("slider", name=slider, exact=True).press(key)
    expect(neuron.locator(".pl-canvas")).to_contain_text("4 of 4 points right")

    learner.run("answer-net_input", "def net_input(x, w, b):\n    while True: pass")
    expect(learner.run("check-net_input")).to_contain_text("never ends")
    learner.run("answer-net_input", ANSWER)
    expect(learner.run("check-net_input")).to_contain_text("passed")
    expect(page.locator("#pl-status")).to_have_text("Saved.")

    learner.host.folder = own_site  # the instructor publishes again
    learner.forget_downloads()
    page.reload()
    learner.wait()
    assert text_of(learner.cells()["answer-net_input"]) == ANSWER
    assert ": passed" in shown(learner.cells()["check-net_input"])
    expect(learner.cell(name).locator(".pl-canvas")).to_contain_text("4 of 4 points right")

    handed_in = hand_in(learner, tmp_path / "class/ada")
    graded = grade(tmp_path / "class", tmp_path / "results", "--lessons", "1")
    assert graded.code == 0, graded.said
    assert graded.student("ada")["questions"]["net_input"]["points"] == COURSE.points["net_input"]

    with page.expect_event("load"):
        page.get_by_role("button", name="Open the new one, and keep mine").click()
    learner.wait()
    assert text_of(learner.cells()["answer-net_input"]) != ANSWER
    assert ANSWER in learner.stored("01_model (earlier 1).ipynb")
    learner.run("answer-fan_in", "def fan_in(w): return len(w)")
    expect(learner.run("check-fan_in")).to_contain_text("passed")

    with page.expect_event("load"):  # as on another device
        add(learner, "01_model (1).ipynb", handed_in.read_bytes())
    page.wait_for_selector("#pl-add:enabled")
    assert text_of(learner.cells()["answer-net_input"]) == ANSWER
    assert "return len(w)" in learner.stored("01_model (earlier 2).ipynb")


def test_saves_that_overlap_raise_no_conflict(learner):
    learner.open(LESSONS[0])
    outcome = learner.page.evaluate(
        f"""async () => {{
          const pause = ms => new Promise(done => setTimeout(done, ms, "stuck"));
          const {{ contents }} = jupyterapp.serviceManager, write = contents.save.bind(contents);
          contents.save = (...given) => write(...given).finally(() => pause(1000));
          const both = [0, 500].map(ms => pause(ms).then(() => {NOTEBOOK}.context.save()));
          return Promise.race([Promise.all(both).then(() => "saved"), pause(20000)]);
        }}"""
    )
    assert outcome == "saved"


def test_a_lesson_that_was_only_looked_at_follows_the_published_one(learner, own_site):
    learner.open(LESSONS[0])
    learner.host.folder = own_site
    learner.forget_downloads()
    learner.page.reload()
    learner.page.wait_for_selector("#pl-add:enabled")
    assert "answer-fan_in" in learner.cells()


def test_the_menus_and_the_next_lesson_are_in_reach(learner):
    learner.open(LESSONS[0])
    learner.page.get_by_role("menuitem", name="Kernel").click(timeout=10_000)
    learner.page.keyboard.press("Escape")
    with learner.context.expect_page() as opened:
        learner.page.locator(f".jp-Cell a[href*='{LESSONS[1]}']").first.click()
    expect(opened.value.locator(".jp-Notebook h1")).to_contain_text("Geometry", timeout=60_000)


def test_own_data_and_the_rest_of_python(learner):
    page = learner.page
    learner.open(LESSONS[0])
    table = "größe;kind\n1,5;pêche\n2,5;pêche\n7,5;melon\n"
    add(learner, "<b>fruit 50%.csv", table.encode())
    expect(page.get_by_role("alert").first).to_contain_text('read_csv("<b>fruit 50_.csv")')
    code = 'print(datasets.read_csv("<b>fruit 50_.csv", label="kind").X.sum() * 2)'
    expect(learner.run("progress", code)).to_contain_text("23.0")
    add(learner, "broken.ipynb", b"{")
    expect(page.get_by_role("alert").first).to_contain_text("broken.ipynb is not a notebook")

    code = "import statistics; print(statistics.median([1, 40, 99]) + np.fft.fft([1, 1])[0].real)"
    expect(learner.run("progress", code)).to_contain_text("42.0")
    expect(learner.run("progress", "np.stack([])")).to_contain_text("need at least one array")
    expect(learner.run("progress", "%pip install pandas")).to_contain_text("PiplitePyPIDisabled")
    completed = page.evaluate(
        f"{NOTEBOOK}.sessionContext.session.kernel.requestComplete("
        "{code: 'datasets.rea', cursor_pos: 12}).then(reply => reply.content.matches)"
    )
    assert any(match.endswith("read_csv") for match in completed)

    learner.run("progress", "print(6 * 8)")
    page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    code = 'print(len(open("<b>fruit 50_.csv", "rb").read()) * 100)'
    expect(learner.run("progress", code)).to_contain_text(
        f"{len(table.encode())}00", timeout=90_000
    )


def test_every_lesson_can_be_read_on_a_phone_with_no_script(browser, site):
    with serve(site) as host:
        reader = Learner(browser, host, viewport={"width": 360, "height": 740})
        page = reader.page
        for n, path in enumerate(lesson_files()):
            page.goto(host.url)
            page.get_by_role("link", name="Read:").nth(n).click()
            cells = json.loads(path.read_bytes())["cells"]
            expect(page.locator("h1")).to_have_text(text_of(cells[0]).split("\n")[0][5:])
            outputs = [o.get("data", ()) for cell in cells for o in cell.get("outputs", ())]
            expect(page.locator(".picture img")).to_have_count(
                sum("image/png" in o for o in outputs)
            )
            page.evaluate(
                "Promise.all([...document.images].map(i => (i.loading = 'eager', i.decode())))"
            )
            prose = page.locator("main > :not(pre, .output)").all_inner_texts()
            assert page.locator("math").count() and not re.search(r"[$\\]", "".join(prose))
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            assert not page.locator("script").count()
        reader.context.close()
    assert (reader.outside_requests(), host.missing) == ([], [])


def everything_in(site):
    files = read_tree(site)
    return files | {"start.bin": gzip.decompress(files["live/python/start.bin"])}


def test_only_what_was_chosen_is_published(own_site):
    files = everything_in(own_site)
    assert {name for name in files if re.search(r"/?0\d_\w+\.(html|ipynb)", name)} == {
        "01_model.html",
        "live/files/01_model.ipynb",
    }
    assert b"fan_in" in files["01_model.html"] and b"02_geometry" not in files["01_model.html"]
    assert [name for name, data in files.items() if b"s3cret" in data] == []
    paths = json.loads(files["start.bin"].partition(b"\n")[0])["sizes"]
    ours = {p.split("/perceptron_lab/")[1].split("/")[0] for p in paths if "/perceptron_lab/" in p}
    assert "views" in ours and not ours & {"grading", "course", "cli.py", "notebooks"}


def test_the_site_names_nothing_on_the_machine_that_built_it(site):
    places = [sys.prefix, site, cache(), Path(__file__).parents[2]]
    places += [os.environ.get(name) for name in ("PIP_INDEX_URL", "NPM_CONFIG_REGISTRY")]
    words = [str(place).encode() for place in places if place and len(str(place)) > 7]
    files = everything_in(site)
    assert [(name, word) for name, data in files.items() for word in words if word in data] == []
