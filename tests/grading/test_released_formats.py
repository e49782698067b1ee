"""format-1.zip holds a class, its marked results and a hand-out, all made by commit 96c75d6."""

import json
import zipfile
from pathlib import Path

import pytest

from tests.classes import grade, read_rows, run, write_files


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_a_results_folder_opens_with_its_marks_tied_to_their_work(stored):
    out = stored / "results"
    before, seed = json.loads((out / "results.json").read_bytes()), (out / "seed.txt").read_bytes()
    marks = [row | {"ref": ""} for row in read_rows(out / "marks.csv")]
    for _ in range(2):
        graded = grade(stored / "class", out)
        assert graded.code == 0 and "has changed" not in graded.said
    assert [row | {"ref": ""} for row in read_rows(out / "marks.csv")] == marks
    assert (out / "seed.txt").read_bytes() == seed and set(before) <= set(graded.results)
    for old, new in zip(before["students"], graded.results["students"], strict=True):
        assert set(old) <= set(new)
        assert all(old[key] == new[key] for key in ("student", "lms", "lms_id", "status", "total"))
        for name, question in old["questions"].items():
            assert set(question) <= set(new["questions"][name])
            assert question["points"] == new["questions"][name]["points"]
    path = next(stored.glob("class/roybo*"))
    path.write_bytes(path.read_bytes().replace(b'"AAAA"', b'"BBBB"'))
    assert "Check roybo (12): rate_from_zero has changed" in grade(stored / "class", out).said


def test_a_hand_out_is_checked_and_graded(stored):
    data = json.loads((stored / "exam/01_model.ipynb").read_bytes())
    cell = next(cell for cell in data["cells"] if cell["id"] == "answer-count_firing")
    cell["source"] = "def count_firing(X, w, b): return sum(X @ w + b > 0)"
    source = write_files(stored / "in", {"a.ipynb": data})
    assert "count_firing: passed (8 of 8 points)" in run("check", source / "a.ipynb")[1]
    assert grade(source, stored / "out", "--exercises", stored / "private.py").totals == {"a": "8"}


def test_a_lessons_earlier_wording_is_not_taken_for_an_answer(stored):
    row = grade(stored / "untouched", stored / "out").rows["a"]
    assert (row["status"], row["total"]) == ("graded", "0") and "failed save" in row["notes"]
