import zipfile

import pytest

from perceptron_lab.grading.collect import files
from perceptron_lab.grading.collect.notebooks import read_notebook
from tests.classes import as_bytes, code, grade, notebook, write_files, zipped

ONE, TWO = as_bytes(notebook(1)), as_bytes(notebook(2))


def test_lessons_are_recognised_by_content():
    def lessons(data):
        return read_notebook(as_bytes(data)).lessons()[0]

    assert lessons(notebook(3, scratch="def predict(x, w, b): return 0")) == {3}
    assert lessons({"cells": notebook(1)["cells"] + notebook(4)["cells"]}) == {1, 4}
    assert lessons({"cells": [code("def signed_distance(x, w, b): ...")]}) == {2}
    assert lessons({"cells": [code("print('shopping list')")]}) == set()


def test_versions_missing_lessons_and_damage(tmp_path):
    blank = notebook(1, solved=False)
    contents = {
        "two/hw.ipynb": ONE,
        "two/hw (1).ipynb": blank,
        "two/2.ipynb": TWO,
        "missing/1.ipynb": ONE,
        "missing/scan.pdf": "",
        "damaged/01_model.ipynb": blank,
        "damaged/real.ipynb": ONE[:5000],
        "damaged/2.ipynb": TWO,
        "spare/1.ipynb": ONE,
        "spare/2.ipynb": TWO,
        "spare/empty.ipynb": "",
        "pdf/work.pdf": "",
        "badzip/work.zip": "PK",
        "module/1.ipynb": notebook(net_input="from mine import net_input"),
        "module/mine.py": "def net_input(x, w, b): return w @ x + b",
        "../../escape/1.ipynb": ONE,
        "export/1.ipynb": ONE,
        "export/hw2.pdf": "",
        "package/1.ipynb": notebook(net_input="from lib.mine import net_input"),
        "package/lib/mine.py": "def net_input(x, w, b): return w @ x + b",
        "run/1.ipynb": notebook(net_input="%run mine.py"),
        "run/mine-1.py": "def net_input(x, w, b): return w @ x + b",
    }
    (source := tmp_path / "deep/er/class.zip").parent.mkdir(parents=True)
    source.write_bytes(zipped(contents))
    graded = grade(source, tmp_path / "out", "--lessons", "1,2")
    assert graded.totals == {
        "two": "18",
        "missing": "8",
        "spare": "18",
        "module": "8",
        "escape": "8",
        "package": "8",
        "run": "8",
    } | dict.fromkeys(["damaged", "pdf", "badzip", "export"], "")
    assert (graded.rows["damaged"]["predict"], graded.rows["damaged"]["signed_distance"]) == (
        "",
        "2",
    )
    assert "the best counts: two/hw.ipynb" in graded.rows["two"]["notes"]
    assert "Lesson 2 was not handed in" in graded.rows["missing"]["notes"]
    assert sum(len(s["files"]) for s in graded.results["students"]) == len(contents)
    assert not list(tmp_path.rglob("escape"))
    chosen = grade(source, tmp_path / "out", "--lessons", "2")
    assert (chosen.totals["damaged"], chosen.rows["two"]["max_total"]) == ("10", "10")


def test_a_link_to_another_students_work_is_not_followed(tmp_path):
    source = write_files(tmp_path / "in", {"a/1.ipynb": ONE, "b/note.pdf": ""})
    (source / "b/1.ipynb").symlink_to(source / "a/1.ipynb")
    assert grade(source, source / "results").totals == {"a": "8", "b": ""}
    assert grade(source, source / "results").totals == {"a": "8", "b": ""}


def test_limits_are_refused_from_the_sizes_alone(tmp_path):
    source = write_files(tmp_path / "in", {"a/1.ipynb": ONE, "b/1.ipynb": "", "c/w.zip": ""})
    with (source / "b/1.ipynb").open("wb") as file:
        file.truncate(files.LARGEST_NOTEBOOK + 1)
    with zipfile.ZipFile(source / "c/w.zip", "w") as archive:
        archive.writestr("1.ipynb", ONE)
        archive.infolist()[0].file_size = 5 * 2**30
    graded = grade(source, tmp_path / "out")
    assert graded.totals == {"a": "8", "b": "", "c": ""}
    assert "limit of 50 MB" in graded.said and "limit of 4 GB" in graded.said
    refused = grade(source / "c/w.zip", tmp_path / "other")
    assert refused.code == 2 and "limit of 4 GB" in refused.said and not refused.out.exists()


@pytest.mark.parametrize(
    "name, words", [("no.zip", "nothing at"), ("cut.zip", "whole zip"), ("empty", "no notebooks")]
)
def test_a_bad_download_is_explained(tmp_path, name, words):
    write_files(tmp_path, {"cut.zip": zipped({"a.ipynb": ONE})[:-40], "empty/.keep": ""})
    graded = grade(tmp_path / name, tmp_path / "out")
    assert graded.code == 2 and words in graded.said


def test_too_many_files_are_put_down_to_whoever_has_them(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 50)
    contents = {"class/ada/1.ipynb": ONE} | {f"class/bob/{k}": "" for k in range(51)}
    source = write_files(tmp_path, {"class.zip": zipped(contents)}) / "class.zip"
    assert "The largest share is in class/bob." in grade(source, tmp_path / "out").said
