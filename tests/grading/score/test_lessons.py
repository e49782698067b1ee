from tests.answers import EXERCISES
from tests.classes import grade, notebook, write_files


def test_a_pasted_cell_moves_nobody_elses_grade(tmp_path):
    pasted = EXERCISES["net_input"].solution_source + "\ncheck(net_input)"
    files = {"a.ipynb": notebook(3), "b.ipynb": notebook(3, scratch=pasted)}
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out")
    assert graded.results["lessons"] == [3] and graded.totals == {"a": "12", "b": "12"}


def test_a_lesson_that_nobody_attempted_does_not_count(tmp_path):
    source = write_files(
        tmp_path / "in", {"a/1.ipynb": notebook(), "a/2.ipynb": notebook(2, False)}
    )
    assert grade(source, tmp_path / "out").results["max_total"] == 8
    assert "was out of 8 points" in grade(source, tmp_path / "out", "--lessons", "1,2").said


def test_one_keen_student_does_not_set_a_lesson(tmp_path):
    files = {f"{name}/1.ipynb": notebook() for name in "abcd"} | {"a/2.ipynb": notebook(2)}
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out")
    assert set(graded.totals.values()) == {"8"}
    assert "1 of 4 attempted lesson 2, which does not count" in graded.said


def test_a_divided_class_is_asked_about_once(tmp_path):
    files = {f"{name}/1.ipynb": notebook() for name in "abcd"}
    source = write_files(tmp_path / "in", files | {f"{n}/2.ipynb": notebook(2) for n in "ab"})
    stopped = grade(source, tmp_path / "out")
    assert stopped.code == 2 and stopped.said.endswith("--lessons 1\n  --lessons 1,2\n")
    assert not (stopped.out / "grades.csv").exists()
    chosen = grade(source, tmp_path / "out", "--lessons", "1,2").totals
    assert (
        chosen
        == grade(source, tmp_path / "out").totals
        == {"a": "18", "b": "18", "c": "8", "d": "8"}
    )
