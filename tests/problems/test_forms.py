"""Papers and homework, through the command line."""

import json
import re
import shutil
import subprocess

import pytest

from perceptron_lab import practice
from perceptron_lab.course.catalogue import text_of
from perceptron_lab.course.handouts import EXAMPLES_CALL
from perceptron_lab.exercises.examples import decode_examples
from perceptron_lab.exercises.syllabus import load_course
from perceptron_lab.problems.homework import Record
from perceptron_lab.problems.kinds import KINDS
from tests.classes import grade, run, write_files

OWN = """
from perceptron_lab.problems import ByHand, kind, shown

@kind(lesson=1, title="A <threshold> #1")
def threshold(sheet):
    theta = sheet.integer(100, 9999)
    sheet.say(f"A neuron fires above {shown(theta)}.")
    b = sheet.ask("b", -theta, "s3cret", slips={"The sign.": theta})
    sheet.ask("b + 1", b + 1, "s3cret")

first = ByHand("first", threshold)
second = ByHand("second", "trace", labels="+-1")
POINTS = {"first": 4, "second": 6}
"""


@pytest.fixture
def own(tmp_path):
    return write_files(tmp_path, {"own.py": OWN}) / "own.py"


@pytest.fixture
def pages(require):
    pytest.importorskip("typst", reason="needs the paper extra")
    require(shutil.which("pdftotext"), "needs Poppler's pdftotext")
    return lambda path: subprocess.check_output(
        ["pdftotext", "-layout", path, "-"], encoding="utf-8"
    ).split("\f")[:-1]


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_papers_and_keys(tmp_path, pages):
    title = '#panic("x") $ <b> *Exam* ]'
    options = ["--versions", 2, "--title", title, "--page", "Letter", "--tie", "positive"]
    assert (
        run("paper", tmp_path / "a", *options)[0] == run("paper", tmp_path / "a", *options)[0] == 0
    )
    seed = (tmp_path / "a/seed.txt").read_text().strip()
    run("paper", tmp_path / "b", *options, "--seed", seed)
    assert (
        files_in(tmp_path / "a") == files_in(tmp_path / "b") and len(files_in(tmp_path / "a")) == 5
    )
    assert b"612 792" in (tmp_path / "a/paper-1.pdf").read_bytes()
    first, second, key = (
        pages(tmp_path / "a" / f"{n}.pdf") for n in ("paper-1", "paper-2", "key-2")
    )
    assert all("Version 2" in page and title in page for page in second)
    assert all("Key to version 2" in page for page in key)
    assert "".join(first).replace("Version 1", "Version 2") != "".join(second)
    assert "".join(second).count("The classes are") == len(KINDS) and seed not in "".join(second)
    assert "The output is right" in "".join(key) and "The output is right" not in "".join(second)
    before = files_in(tmp_path / "a")
    assert "already there" in run("paper", tmp_path / "a", "--seed", 1)[1]
    assert files_in(tmp_path / "a") == before


@pytest.mark.parametrize("page", ["a4", "letter"])
def test_each_bundled_problem_fits_a_page(tmp_path, pages, monkeypatch, page):
    options = ["--seed", 3, "--page", page, "--labels", "+-1", "--tie", "mistake"]
    run("paper", tmp_path / "assumed", *options)
    monkeypatch.setattr("perceptron_lab.problems.paper.KINDS", {})
    run("paper", tmp_path / "measured", *options)
    for name in ("paper-1.pdf", "key-1.pdf"):
        assert pages(tmp_path / "assumed" / name) == pages(tmp_path / "measured" / name)


def test_a_choice_of_problems(tmp_path, pages, own):
    assert (
        "threshold, trace."
        in run("paper", tmp_path / "a", "--problems", "threshold,Trace", "--exercises", own)[1]
    )
    paper, key = ("".join(pages(tmp_path / "a" / name)) for name in ("paper-1.pdf", "key-1.pdf"))
    assert "s3cret" not in paper and "−" + re.search(r"above (\d+)", paper)[1] in key
    assert ": line, weights, distance." in run("paper", tmp_path / "b", "--lessons", 2)[1]
    for options, words in [("--problems trase", "Choose from"), ("--versions 5000", "1 to 1,000")]:
        status, said = run("paper", tmp_path / "c", *options.split())
        assert status == 2 and words in said


def test_practice_points_to_the_first_slip_and_then_moves_on():
    assert all(f'practice("{name}")' in repr(practice()) for name in KINDS)
    sheet = practice("outputs", seed=1)
    for box, text in enumerate(answers := sheet.sheet.answers):
        sheet.fill(box, text)
    sheet.check()
    assert "All right: 6 of 6" in sheet.canvas.markup
    sheet.fill(4, '"><b>')
    assert (
        "All right" not in sheet.canvas.markup
        and '"><b>' not in sheet.canvas.markup.partition("</b>")[2]
    )
    sheet.fill(2, "99")
    sheet.check()
    assert re.search("first slip.*Point B, <i>z", sheet.canvas.markup)
    sheet.solve()
    assert "The solution" in sheet.canvas.markup
    sheet.another()
    assert "The solution" not in sheet.canvas.markup and not any(sheet.typed)
    assert len({tuple(practice("trace").sheet.answers) for _ in range(3)} | {tuple(answers)}) > 2


def answered(handout, own, student, change=lambda name, typed: typed):
    data = json.loads(handout.read_bytes())
    for cell in data["cells"]:
        if (name := cell["id"].removeprefix("answer-")) in ("first", "second"):
            sheet = load_course(own).questions[name].variant(student)
            record = Record(student, sheet.digest, tuple(change(name, sheet.answers)))
            cell["source"] = cell["source"].replace('answers=""', f'answers="{record}"')
        cell["metadata"] = {}
    return data


def test_homework_is_marked_on_each_students_own_numbers(tmp_path, own, each_sandbox):
    assert run("release", tmp_path / "out", "--homework", "--exercises", own)[0] == 0
    handout = tmp_path / "out/homework.ipynb"

    def slipped(name, typed):
        return [typed[0][1:], f"{int(typed[0][1:]) + 1}"] if name == "first" else ["x", *typed[1:]]

    files = {
        "ann.ipynb": answered(handout, own, "a1"),
        "bob.ipynb": answered(handout, own, "b2", slipped),
        "cy.ipynb": answered(handout, own, "a1"),
        "di.ipynb": handout.read_bytes(),
        "ed.ipynb": json.dumps(answered(handout, own, "a1")).replace("a1|", "e5|"),
    }
    source = write_files(tmp_path / "in", files)
    graded = grade(source, tmp_path / "results", "--exercises", own, *each_sandbox)
    assert graded.totals == {"ann": "10", "bob": "7.75", "cy": "10", "di": "0", "ed": ""}
    assert "Check ann: The student id a1 is also that of cy." in graded.said
    assert "could not be read" in graded.rows["bob"]["notes"] and "ed,second" in graded.marks
    assert "The sign." in graded.page("bob") and "↳" in graded.page("bob")
    assert "1 was told:</b> The sign." in (graded.out / "report.html").read_text("utf-8")

    status, said = run("check", source / "bob.ipynb", *each_sandbox)
    assert status == 1 and "first: complete" in said and "second: not complete. Visit 1, z" in said
    assert run("check", source / "ann.ipynb", *each_sandbox)[0] == 0


def test_a_hand_out_holds_no_answers_and_the_solutions_earn_everything(tmp_path, own):
    run("release", tmp_path / "out", "--exercises", own)
    cells = json.loads((tmp_path / "out/01_model.ipynb").read_bytes())["cells"]
    (held,) = EXAMPLES_CALL.findall("\n".join(map(text_of, cells)))
    held = repr(decode_examples(held, None))
    assert "fires above" in held and not re.search("s3cret|−|The sign", held)
    run("solutions", tmp_path / "in/model", "--exercises", own, "--from", tmp_path / "out")
    assert grade(tmp_path / "in", tmp_path / "results", "--exercises", own).totals == {
        "model": "10"
    }


@pytest.mark.parametrize(
    "right, wrong, words",
    [
        ("sheet.integer(", "__import__('random').randint(", "from the sheet alone"),
        ("b + 1, ", "'yes', ", "refuses its own answer to 'b + 1'"),
    ],
)
def test_a_kind_that_could_not_be_marked_is_refused(tmp_path, right, wrong, words):
    own = write_files(tmp_path, {"own.py": OWN.replace(right, wrong)}) / "own.py"
    status, said = run("release", tmp_path / "out", "--exercises", own)
    assert status == 2 and words in said


def test_a_copied_cell_is_flagged(tmp_path, own):
    run("release", tmp_path / "out", "--homework", "--exercises", own)
    good = answered(tmp_path / "out/homework.ipynb", own, "a1")
    bad = answered(tmp_path / "out/homework.ipynb", own, "a2", lambda _, typed: typed[::-1])
    good["cells"] += [cell for cell in bad["cells"] if cell["id"] == "answer-first"]
    source = write_files(tmp_path / "in", {"a.ipynb": good})
    row = grade(source, tmp_path / "results", "--exercises", own).rows["a"]
    assert row["total"] == "10" and "2 cells hold different answers" in row["notes"]
    assert "here twice" in run("check", source / "a.ipynb")[1]
