"""Practice and homework in real JupyterLab and Notebook."""

import json
import shutil
from pathlib import Path

import pytest

from perceptron_lab.exercises.syllabus import load_course
from perceptron_lab.problems import Convention
from perceptron_lab.problems.kinds import KINDS
from tests.browser.test_saving import expect, open_cells, run_all, setting  # noqa: F401
from tests.classes import grade, run, write_files
from tests.jupyter import Lab
from tests.problems.test_forms import OWN


def fill(sheet, answers):
    sheet.locator("[data-box]").first.click()
    for text in answers:
        sheet.page.keyboard.type(text.replace("−", "-"))
        sheet.page.keyboard.press("Tab")


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_practice_by_keyboard_survives_a_restart(open_cells, app):  # noqa: F811
    source = "from perceptron_lab import practice\npractice('trace', seed=1, tie='mistake')"
    lab, path = open_cells(source, app=app)
    run_all(lab)
    sheet = lab.page.locator(".pl-picture")
    answers = KINDS["trace"].variant(1, Convention(tie="mistake")).answers
    fill(sheet, [*answers[:-1], "1/2"])
    lab.page.keyboard.press("Enter")
    expect(sheet).to_contain_text("11 of 12 points. The first slip:Visit 6")
    lab.save()
    assert "widget" not in path.read_text("utf-8") and "1/2" in path.read_text("utf-8")
    lab.restart()
    run_all(lab)
    last = sheet.locator("[data-box]").last
    expect(last).to_have_value("1/2")
    last.fill(answers[-1])
    last.press("Enter")
    expect(sheet).to_contain_text("All right")
    sheet.get_by_role("button", name="Another problem").click()
    expect(last).to_have_value("")


def test_homework_is_kept_in_the_saved_notebook_and_graded(setting, tmp_path):  # noqa: F811
    own = write_files(tmp_path, {"own.py": OWN}) / "own.py"
    run("release", tmp_path / "out", "--homework", "--exercises", own)
    path = Path(setting[1]["root_dir"], "homework.ipynb")
    blank = (tmp_path / "out/homework.ipynb").read_text("utf-8")
    path.write_text(blank.replace('student_id = \\"\\"', 'student_id = \\" Ab 7\\"'), "utf-8")
    lab = Lab(*setting, path.name)
    lab.command("notebook:run-all-cells")
    for k, question in enumerate(load_course(own).by_hand):
        fill(lab.page.locator(".pl-picture").nth(k), answers := question.variant("ab7").answers)
        lab.save()  # at once, whatever the kernel has heard
        assert "|".join(answers).replace("−", "-") in path.read_text("utf-8")
    expect(lab.page.get_by_text("Every box is filled in")).to_have_count(2)
    expect(lab.page.get_by_text("cannot keep the boxes").first).to_be_hidden()
    lab.restart()
    lab.command("notebook:run-all-cells")
    expect(lab.page.get_by_text("complete. It is marked once")).to_have_count(2)
    lab.save()
    lab.close()
    assert lab.errors == [] and "points)" not in json.dumps(
        [c.get("outputs") for c in json.loads(path.read_bytes())["cells"]]
    )
    (tmp_path / "in").mkdir()
    shutil.copy(path, tmp_path / "in/ann.ipynb")
    assert grade(tmp_path / "in", tmp_path / "results", "--exercises", own).totals == {"ann": "10"}
