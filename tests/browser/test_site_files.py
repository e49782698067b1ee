"""The parts of the web edition that need no browser: its folder, and what its pages let through."""

import json

import pytest

pytest.importorskip("jupyterlite_core", reason="needs the site extra")

from perceptron_lab.course.site.folder import RECORD, publish, read_tree, write_tree
from tests.classes import run


def contents(folder):
    return {name: data for name, data in read_tree(folder).items() if name != RECORD}


def test_publishing_again_removes_only_its_own_files(tmp_path):
    publish(tmp_path, {"index.html": b"1", "old/a": b"a", "gone/b": b"b", "edited": b"e"})
    theirs = {"CNAME": b"example", "old/notes": b"mine", "edited": b"by hand"}
    write_tree(tmp_path, theirs)
    publish(tmp_path, {"index.html": b"2"})
    assert contents(tmp_path) == theirs | {"index.html": b"2"}
    assert not (tmp_path / "gone").exists()


@pytest.mark.parametrize("name", ["index.html", "new.html", "live", "b/inside"])
def test_nothing_is_written_if_a_file_is_in_the_way(tmp_path, name):
    publish(tmp_path, {"a": b"1", "index.html": b"1"})
    write_tree(tmp_path, {name: b"mine"})
    before = read_tree(tmp_path)
    with pytest.raises(ValueError, match="nothing was written"):
        publish(tmp_path, dict.fromkeys(["a", "b", "index.html", "new.html", "live/x"], b"2"))
    assert read_tree(tmp_path) == before


def test_a_record_cannot_reach_outside_its_folder(tmp_path):
    publish(site := tmp_path / "site", {"a": b"1"})
    (outside := tmp_path / "a").write_bytes(b"1")
    hashes = json.loads((site / RECORD).read_bytes())["a"]
    (site / RECORD).write_text(json.dumps({"../a": hashes, str(outside): hashes}))
    publish(site, {})
    assert outside.exists()


def test_an_interrupted_run_can_be_repeated(tmp_path, monkeypatch):
    publish(tmp_path, {"a": b"1", "b": b"1"})

    def full_disk(folder, files):
        if b"too much" in files.values():
            raise OSError("no space")
        write_tree(folder, files)

    monkeypatch.setattr("perceptron_lab.course.site.folder.write_tree", full_disk)
    with pytest.raises(OSError):
        publish(tmp_path, {"a": b"2", "b": b"too much"})
    publish(tmp_path, {"a": b"3", "b": b"3"})
    assert contents(tmp_path) == {"a": b"3", "b": b"3"}


def test_an_exercise_file_inside_the_folder_is_refused(tmp_path):
    (tmp_path / "mine.py").write_text("POINTS = {'net_input': 1}")
    status, said = run("site", tmp_path, "--exercises", tmp_path / "mine.py")
    assert status == 2 and "would be published" in said and list(contents(tmp_path)) == ["mine.py"]
