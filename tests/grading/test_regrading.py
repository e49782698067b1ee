import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.answers import COURSE
from tests.classes import grade, notebook, read_rows, write_files, zipped

QUESTION = "rate_from_zero"
PROMPT = f"**Your answer to `{QUESTION}`:**"


def with_words(text):
    return notebook(3, **{QUESTION: f"{PROMPT}\n\n{text}"})


@pytest.fixture
def folders(tmp_path):
    files = {"007.ipynb": with_words("It scales."), "=zoë.ipynb": with_words("<b>Nothing</b>")}
    return write_files(
        tmp_path / "in", files | {"blank.ipynb": notebook(3, False)}
    ), tmp_path / "out"


def test_marks_and_overrides_survive_regrades_and_a_spreadsheet(folders):
    source, out = folders
    first = grade(*folders)
    assert (first.rows["007"][QUESTION], first.rows["007"]["status"]) == ("pending", "pending")
    assert (first.rows["blank"][QUESTION], first.rows["blank"]["status"]) == ("0", "graded")
    assert "<b>Nothing</b>" in first.page("=zoë")
    refs = [row["ref"] for row in read_rows(out / "marks.csv")]
    sheet = (
        "Marked on Monday\r\nStudent;Question;Points;out_of;comment;ref;mine\r\n"
        f"7;{QUESTION};2,5;3;Good <i>start;{refs[0]};keep\r\n\r\n"
        f"'=zoë;{QUESTION};;3;;{refs[1]};\r\n"
        "Blank ;UPDATE;1;;oral\r\ngone;update;1\r\n"
    )
    (out / "marks.csv").write_bytes(sheet.encode())

    second = grade(*folders)
    assert "Graded 0 and kept 3" in second.said and "row 7 (gone, update)" in second.said
    assert second.totals == {"007": "14.5", "'=zoë": "12", "blank": "1"}
    assert "Good &lt;i&gt;start" in second.page("007")
    assert (out / "marks.csv").read_bytes().startswith(sheet.partition("Blank")[0].encode())

    write_files(source, {"007.ipynb": with_words("Changed."), "gone.ipynb": with_words("Back.")})
    (source / "blank.ipynb").unlink()
    third = grade(*folders)
    assert "Graded 2 and kept 1" in third.said
    assert third.totals == {"007": "14.5", "'=zoë": "12", "gone": "10"}
    assert "in this order" not in (out / "written.html").read_text(encoding="utf-8")
    assert "changed since you marked it" in third.rows["007"]["notes"]
    kept = (out / "marks.csv").read_text(encoding="utf-8")
    assert all(line in kept for line in sheet.replace("1;;oral", "1;3;oral").splitlines())
    assert not (out / "feedback/blank.html").exists() and "left out: blank" in third.said


@pytest.mark.parametrize(
    "rows, words",
    [
        (f"007,{QUESTION},33", "row 2: it gives 33 out of 3"),
        ("007,total,7,8", "total is out of 15 for these lessons"),
        (f"007,{QUESTION},good", "not 'good'"),
        (f"007,{QUESTION},1\n007,{QUESTION},2", "rows 2 and 3"),
        (f"007,{QUESTION},2,5,a,,c", "more cells than the header"),
        (f"007,{QUESTION},2,3,Good, but short,", "row 2: 'but short' is not a ref"),
    ],
)
def test_a_slip_in_the_marks_is_named_and_nothing_is_lost(folders, rows, words):
    sheet = (
        write_files(
            folders[1], {"marks.csv": "student,question,points,out_of,comment,ref\n" + rows}
        )
        / "marks.csv"
    )
    graded = grade(*folders)
    assert graded.code == 2 and words in graded.said and sheet.read_text().endswith(rows)


def test_the_seed_makes_a_regrade_identical_and_edits_are_kept(tmp_path):
    wrong = notebook(net_input="def net_input(x, w, b): return w @ x + b + (len(x) > 2)")
    source, out = write_files(tmp_path / "in", {"a.ipynb": wrong}), tmp_path / "out"
    first = grade(source, out).results
    for record in out.glob(".records/*"):
        record.unlink()
    (out / "grades.csv").write_text("my own changes")
    assert grade(source, out).results == first
    assert [path.read_text() for path in out.glob("kept/*")] == ["my own changes"]
    seeds = {
        (folder / "seed.txt").read_text() for folder in (out, grade(source, tmp_path / "b").out)
    }
    assert len(seeds) == 2 and first["format_version"] == 1
    (out / "seed.txt").unlink()
    assert "seed.txt is missing" in grade(source, out).said
    (out / "results.json").write_text(json.dumps({"format_version": 2}))
    assert "not written by this version" in grade(source, out).said


def test_names_code_and_output_stay_text(tmp_path):
    attack = "<img src=x onerror=alert(1)>"
    source = f"def net_input(x, w, b):\n    print({attack!r})\n    raise ValueError({attack!r})"
    names = ["@SUM(1)", "a&b'c" * 12 + "1", "A&B'C" * 12 + "2", "con"] + [attack] * (
        os.name == "posix"
    )
    files = {f"{name}/{attack}.ipynb": notebook(net_input=source) for name in names}
    graded = grade(write_files(tmp_path, {"c.zip": zipped(files)}) / "c.zip", tmp_path / "out")
    pages = list(graded.out.rglob("*.html"))
    assert len({page.name.casefold() for page in pages}) == len(names) + 2
    assert not any("<img" in page.read_text(encoding="utf-8") for page in pages)
    assert "&lt;img" in graded.page("con") and "'@SUM(1)" in graded.rows
    assert (graded.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")


def test_the_report_counts_misconceptions(tmp_path):
    exercise = COURSE.questions["predict"]
    files = {f"{n}.ipynb": notebook(predict=exercise.wrong_source("fires_at_zero")) for n in "abc"}
    graded = grade(write_files(tmp_path / "in", files | {"d.ipynb": notebook()}), tmp_path / "out")
    report = (graded.out / "report.html").read_text(encoding="utf-8")
    assert (
        "3 were told:</b> Your function takes ŷ = 1 at z = 0" in report
        and "½ 3" in report
        and "<svg" in report
    )


def descendants(pid):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                found += [int(stat.parent.name), *descendants(int(stat.parent.name))]
        except OSError:
            continue
    return found


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("how", ["interrupt", "kill", "kill a worker"])
def test_an_interrupted_run_resumes_and_leaves_no_process(tmp_path, how):
    slow = "import time\npause = time.sleep(2)\ndef net_input(x, w, b): return pause or w @ x + b"
    source = write_files(
        tmp_path / "in", {"a.ipynb": notebook(), "b.ipynb": notebook(net_input=slow)}
    )
    out = tmp_path / "out"
    command = ["grade", source, "--out", out, "--jobs", "1", "--allow-unconfined"]
    process = subprocess.Popen([sys.executable, "-m", "perceptron_lab", *command])
    wait_for(lambda: list(out.glob(".records/[0-9a-f]*")))
    time.sleep(0.3)
    family = descendants(process.pid)
    if how == "kill a worker":
        os.kill(next(filter(descendants, family)), 9)  # not the resource tracker, which has none
    else:
        process.send_signal(signal.SIGINT if how == "interrupt" else signal.SIGKILL)
    assert process.wait(60) == {"interrupt": 130, "kill": -9, "kill a worker": 2}[how]
    wait_for(lambda: not any(map(alive, family)))
    graded = grade(source, out)
    assert len(family) >= 3 and graded.totals == {"a": "8", "b": "8"}
    assert "kept 1 unchanged" in graded.said


def test_an_override_is_flagged_when_the_work_changes(tmp_path):
    source = write_files(tmp_path / "in", {"a.ipynb": notebook(predict="")})
    out = write_files(tmp_path / "out", {"marks.csv": "student,question,points\na,predict,1"})
    assert "Check a" not in grade(source, out).said
    write_files(source, {"a.ipynb": notebook()})
    assert "Check a: predict has changed" in grade(source, out).said


def test_a_mark_follows_the_lms_id_when_the_name_changes(tmp_path):
    source, out = write_files(tmp_path / "in", {"bo_12_5_x.ipynb": notebook(3)}), tmp_path / "out"
    sheet = grade(source, out).out / "marks.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",,3,", b",2,3,"))
    (source / "bo_12_5_x.ipynb").rename(source / "bob_12_5_x.ipynb")
    graded = grade(source, out)
    assert graded.totals == {"bob (12)": "14"} and "has changed" not in graded.said


def give(out, *points):
    lines = (out / "marks.csv").read_bytes().splitlines(keepends=True)
    for k, value in enumerate(points, 1):
        lines[k] = lines[k].replace(b",,3,", b",%g,3," % value)
    (out / "marks.csv").write_bytes(b"".join(lines))
    return lines


def contents(out):
    return {p: p.read_bytes() for p in out.rglob("*") if p.is_file() and ".records" not in p.parts}


@pytest.mark.parametrize("name", ["blnak", "blank"])
def test_a_row_copied_with_anothers_ref_is_refused(folders, name):
    out = grade(*folders).out
    lines = give(out)
    copy = lines[1].replace(b"007", name.encode()).replace(b",,3,", b",1,3,")
    (out / "marks.csv").write_bytes(b"".join([*lines, copy]))
    graded = grade(*folders)
    assert graded.code == 2 and "row 4" in graded.said and "ref is that of 007" in graded.said


def test_a_failed_run_leaves_the_last_results_whole(folders):
    out = grade(*folders).out
    give(out, 2, 4)
    before = contents(out)
    assert grade(*folders).code == 2 and contents(out) == before


def test_a_file_that_is_open_elsewhere_changes_nothing(folders, monkeypatch):
    def replace(source, target, replace=os.replace):
        if source == out / "report.html":
            raise PermissionError
        replace(source, target)

    out = grade(*folders).out
    give(out, 2, 3)
    before = contents(out)
    monkeypatch.setattr(os, "replace", replace)
    assert "report.html cannot be replaced" in grade(*folders).said and contents(out) == before


@pytest.mark.parametrize("name", ["grades.csv", "report.html", "feedback/007.html"])
def test_no_file_of_the_instructors_is_replaced(folders, name):
    source, out = folders
    mine = write_files(out, {name: "mine"}) / name
    assert "not the grader's" in grade(*folders).said and contents(out) == {mine: b"mine"}
    shutil.rmtree(out)
    write_files(grade(*folders).out, {name: "edited"})
    shutil.rmtree(out / ".records")
    assert "as edited or out of date" in grade(*folders).said
    assert [path.read_text() for path in out.glob("kept/*")] == ["edited"]


def test_a_set_total_says_what_it_overrides(folders):
    out = write_files(folders[1], {"marks.csv": "student,question,points\n007,total,9\n"})
    graded = grade(*folders)
    assert (graded.rows["007"]["status"], graded.totals["007"]) == ("pending", "9")
    assert "Check 007: marks.csv sets the total to 9. The questions add up to 12" in graded.said
    give(out, 0, 2)
    graded = grade(*folders)
    assert graded.rows["007"]["status"] == "graded" and "add up to 14" in graded.said


@pytest.mark.parametrize("where", ["pasted", "colab", "beside"])
def test_a_mark_is_tied_to_the_picture_and_not_to_the_files_name(tmp_path, where):
    def graded(upload, picture):
        text = {"pasted": "![](attachment:a.png)", "colab": f"![](data:image/png;base64,{picture})"}
        data = with_words(text.get(where, ""))
        cell = next(cell for cell in data["cells"] if cell["id"] == f"answer-{QUESTION}")
        cell["attachments"] = {"a.png": {"image/png": picture}} if where == "pasted" else {}
        files = {f"bo_12_{upload}_x.ipynb": data}
        files |= {f"bo_12_{upload + 1}_a.png": picture} if where == "beside" else {}
        return grade(write_files(tmp_path / f"{upload}{picture}", files), tmp_path / "out")

    give(graded(5, "AAAA").out, 2)
    assert "has changed" not in graded(7, "AAAA").said
    assert f"{QUESTION} has changed" in graded(7, "BBBB").said
