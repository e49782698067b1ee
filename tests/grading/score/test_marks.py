"""Markers' files, adjustments, and grades for those who handed nothing in."""

import itertools
import json
import re

import pytest

from tests.classes import grade, notebook, read_rows, write_files
from tests.grading.report.test_gradebook import CANVAS, MOODLE
from tests.grading.test_regrading import QUESTION, contents, with_words

_clock = itertools.count(1)


@pytest.fixture
def folders(tmp_path):
    files = {"ann.ipynb": with_words("It scales."), "bob.ipynb": with_words("No idea.")}
    return write_files(tmp_path / "in", files), grade(tmp_path / "in", tmp_path / "out").out


def entry(out, name, lines, comment="", **changes):
    """What written.html, as it now stands, would save for a student."""
    page = (out / "written.html").read_text("utf-8")
    (question,) = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["questions"]
    card = next(c for c in question["cards"] if name in [m["name"] for m in c["members"]])
    return {
        "question": QUESTION,
        "work": card["work"],
        "out_of": 3,
        "owners": [member["owner"] for member in card["members"]],
        "points": lines.count("y"),
        "lines": lines,
        "comment": comment,
        "time": next(_clock),
        "replaces": [member["state"] for member in card["members"]],
        "withdraws": [],
    } | changes


def drop(out, marker, *entries, file=None, source=None):
    data = {"format": "perceptron-lab marks 1", "marker": marker, "source": source or marker}
    write_files(out, {file or f"marks-{marker}.json": data | {"marks": entries}})


def edit(out, old, new):
    text = (out / "marks.csv").read_text("utf-8")
    assert old in text
    (out / "marks.csv").write_text(text.replace(old, new), "utf-8")


def test_files_are_merged_once_and_never_undo_an_edit_by_hand(folders):
    out = folders[1]
    ann = entry(out, "ann", "yny", "=1+1, *say* why")
    drop(out, "Kim", ann)
    drop(out, "Sam", entry(out, "bob", "nnn"), file="from sam.JSON")
    write_files(out, {"mine.json": "{"})
    graded = grade(*folders)
    assert graded.totals == {"ann": "14", "bob": "12"} and "Merged 2 marks" in graded.said
    row = read_rows(out / "marks.csv")[0]
    assert [row[c] for c in ("comment", "lines_earned", "marked_by")] == [
        "'=1+1, *say* why",
        "yny",
        "Kim",
    ]
    page = graded.page("ann")
    assert "<p>=1+1, <em>say</em> why" in page and "A friend trains" in page
    assert re.findall("[✓✗] (earned|missed)", page) == ["earned", "missed", "earned"]

    edit(out, f"ann,{QUESTION},2", f"ann,{QUESTION},2.5")
    drop(out, "Kim", ann, file="marks-Kim (1).json")
    graded = grade(*folders)
    assert graded.totals["ann"] == "14.5" and "+0.5" in graded.page("ann")
    assert not re.search("Merged|disagree|kept.*edited", graded.said)


@pytest.mark.parametrize("together", [True, False])
def test_a_marker_can_change_their_mind(folders, together):
    out = folders[1]
    first = entry(out, "ann", "ynn")
    second = entry(out, "ann", "yyy", replaces=[*first["replaces"], [1, "ynn", "Kim", ""]])
    drop(out, "Kim", first, file="marks-z.json")
    assert together or grade(*folders).totals["ann"] == "13"
    drop(out, "Kim", second, file="marks-a.json")
    assert grade(*folders).totals["ann"] == "15"


@pytest.mark.parametrize("other", ["ynn", "nyy"])
@pytest.mark.parametrize("settled_by", ["hand", "page"])
def test_a_disagreement_is_named_and_stays_pending(folders, other, settled_by):
    out = folders[1]
    drop(out, "Kim", entry(out, "ann", "yyn"), entry(out, "bob", "yyn", "One."))
    both = entry(out, "ann", other, "Thin."), entry(out, "bob", "yyn", "Two.")
    drop(out, "Kim", *both, file="marks-2.json", source="namesake")
    note = f"Kim gave {other.count('y')} of 3 ({other}): Thin."
    for _ in range(2):
        graded = grade(*folders)
        assert [row["status"] for row in graded.rows.values()] == ["pending", "graded"]
        assert f"ann: The marks for {QUESTION} disagree: Kim gave 2 (yyn); {note}" in graded.said
    assert graded.student("bob")["questions"][QUESTION]["comment"] == "One.\n\nTwo."
    assert (
        "Thin" not in graded.page("ann")
        and "earned" not in graded.page("ann").partition("<body")[2]
    )
    if settled_by == "hand":
        edit(out, note, "")
    else:
        drop(out, "Lee", entry(out, "ann", "yyn"))
    graded = grade(*folders)
    assert (graded.rows["ann"]["status"], graded.totals["ann"]) == ("graded", "14")


def test_markers_on_an_old_page_come_to_agree_and_then_part(folders):
    out = folders[1]
    blank = entry(out, "ann", "yyy")

    def says(marker, lines, comment="", **changes):
        changes = {"points": lines.count("y"), "lines": lines, "time": next(_clock)} | changes
        drop(out, marker, blank | changes | {"comment": comment})
        return grade(*folders).rows["ann"]["status"]

    assert [says("Kim", "yyy"), says("Lee", "ynn"), says("Lee", "yyy")] == [
        "graded",
        "pending",
        "graded",
    ]
    assert says("Sam", "", "Neat.", points=None) == "graded" and "Neat." in grade(*folders).page(
        "ann"
    )
    assert says("Kim", "nnn", replaces=[[3, "yyy", "Kim", ""]]) == "pending"


def test_a_file_does_not_replace_a_mark_that_its_marker_never_saw(folders):
    drop(folders[1], "Kim", entry(folders[1], "ann", "yyy"))
    edit(folders[1], f"ann,{QUESTION},", f"ann,{QUESTION},1")
    graded = grade(*folders)
    assert (
        "marks.csv gave 1; Kim gave 3" in graded.said and graded.rows["ann"]["status"] == "pending"
    )


def test_a_mark_for_an_earlier_answer_does_not_count_and_a_changed_one_can_be_confirmed(folders):
    source, out = folders
    old = entry(out, "ann", "yyy")
    drop(out, "Kim", entry(out, "bob", "ynn"))
    grade(*folders)
    drop(out, "Sam", old)
    write_files(source, {"ann.ipynb": with_words("New."), "bob.ipynb": with_words("Newer.")})
    graded = grade(*folders)
    assert graded.totals == {"ann": "12", "bob": "13"} and "to an earlier version" in graded.said
    assert f"bob: {QUESTION} has changed" in graded.said
    drop(out, "Kim", entry(out, "bob", "ynn"))
    assert "has changed" not in grade(*folders).said


def test_marks_wait_for_a_student_who_is_not_in_the_download(folders):
    source, out = folders
    drop(out, "Kim", entry(out, "bob", "yyy"))
    (source / "bob.ipynb").rename(out.parent / "bob.ipynb")
    assert "not being graded: marks-Kim.json" in grade(*folders).said
    (out.parent / "bob.ipynb").rename(source / "bob.ipynb")
    assert grade(*folders).totals["bob"] == "15"


@pytest.mark.parametrize("fault", [{"points": 4}, {"points": "2"}, {"owners": None}, "cut"])
def test_a_damaged_file_is_named_and_nothing_changes(folders, fault):
    out = folders[1]
    drop(out, "Kim", entry(out, "ann", "yyy", **({} if fault == "cut" else fault)))
    if fault == "cut":
        write_files(out, {"marks-Kim.json": (out / "marks-Kim.json").read_bytes()[:-9]})
    before, graded = contents(out), grade(*folders)
    assert graded.code == 2 and "marks-Kim.json is not a whole file" in graded.said
    assert contents(out) == before


@pytest.mark.parametrize(
    "typed, totals",
    [
        ("-10%", ["10.8", "13.5"]),
        ("-10.00%", ["10.8", "13.5"]),
        ('"−2,5"', ["9.5", "12.5"]),
        ("-13", ["0", "2"]),
        ("+2", ["14", "15"]),
    ],
)
def test_an_adjustment_follows_the_marks_beneath_it(folders, typed, totals):
    out = folders[1]
    write_files(out, {"marks.csv": (out / "marks.csv").read_text("utf-8") + f"ann,total,{typed}\n"})
    assert grade(*folders).totals == {"ann": totals[0], "bob": "12"}
    edit(out, f"ann,{QUESTION},", f"ann,{QUESTION},3")
    graded = grade(*folders)
    assert graded.totals["ann"] == totals[1] and "Check" not in graded.said
    assert "Your answers earned 15" in graded.page("ann") and ",+2" not in graded.marks


def test_only_a_total_takes_an_adjustment(folders):
    edit(folders[1], f"ann,{QUESTION},", f"ann,{QUESTION},-1")
    assert "Only a total takes an adjustment" in grade(*folders).said


@pytest.mark.parametrize("name", ["Kim Poe", "kim", "poekim (15)"])
def test_a_student_with_no_submission_can_be_given_a_grade(tmp_path, name):
    source = write_files(tmp_path / "in", {"leesam_11_901_a.ipynb": notebook()})
    write_files(tmp_path, {"book.csv": CANVAS.format(most=8, first="", second="")})
    out = write_files(tmp_path / "out", {"marks.csv": f"student,question,points\n{name},total,6"})
    for _ in range(2):
        graded = grade(source, out, "--gradebook", tmp_path / "book.csv", "--column", "Perceptron")
        assert graded.code == 0 and graded.totals == {"leesam (11)": "8", name: "6"}
    assert f"{name}: Nothing was handed in under this name" in graded.said
    assert '"Poe, Kim",15,0016,kim,B,6' in (out / "gradebook-filled.csv").read_text("utf-8")


def test_a_name_that_may_be_a_submitters_is_refused(tmp_path):
    source = write_files(tmp_path / "in", {"Sam Lee_21_assignsubmission_file/a.ipynb": notebook()})
    header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)"
    write_files(tmp_path, {"book.csv": MOODLE.format(header=header, s=",", first="", most=8)})
    out = write_files(tmp_path / "out", {"marks.csv": "student,question,points\nLee Sam,total,6"})
    graded = grade(source, out, "--gradebook", tmp_path / "book.csv")
    assert graded.code == 2 and "is 'Lee Sam' Sam Lee (21)?" in graded.said
    edit(out, "Lee Sam", "Sam Lee (22)")
    grade(source, out, "--gradebook", tmp_path / "book.csv")
    assert [row["Grade"] for row in read_rows(out / "gradebook-filled.csv")] == ["8", "6"]


def test_a_grade_for_no_submission_does_not_outlive_late_work(folders):
    source, out = folders
    write_files(out, {"marks.csv": "student,question,points\ncy,total,0"})
    assert grade(*folders).totals["cy"] == "0"
    write_files(source, {"cy.ipynb": notebook(3)})
    assert "a total for no submission, and now there is one" in grade(*folders).said
