"""feedback.zip, read as Canvas and Moodle read it; and what the console says of a large class."""

import re
import zipfile

import pytest

from tests.classes import grade, notebook, write_files
from tests.grading.report.test_gradebook import CANVAS, filled

HEADER = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"


def returned(out):
    """Whose page each file is."""
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    return {name: re.search("<h1>Feedback for (.*)</h1>", page)[1] for name, page in pages.items()}


def worksheet(*people):
    return HEADER + "".join(f"Participant {n},{name},Done,{g},,100,-\n" for n, name, g in people)


def test_canvas_gets_a_user_and_an_upload_of_theirs(tmp_path):
    files = {
        "o_neil2_LATE_11_901_hw_3_4.ipynb": notebook(3, False),
        "o_neil2_LATE_11_900_notes.pdf": "",
        "roybo_12_902_hw.ipynb": notebook(3),
        "itoaya_13_text.html": "",
        "emailed.ipynb": notebook(3, False),
    }
    out = write_files(
        tmp_path / "out", {"owners.csv": "path,student,checked\nemailed.ipynb,itoaya (13),yes"}
    )
    graded = grade(write_files(tmp_path / "in", files), out, "--lessons", "3")
    ((name, owner),) = returned(out).items()
    assert [part for part in name.split("_") if part.isdigit()] == ["11", "901"]
    assert owner == "o_neil2 (11)" and "send them from feedback/: itoaya (13)." in graded.said


def test_moodle_gets_a_participant_and_a_name_without_underscores(tmp_path):
    files = {
        "Ann 2 Lee_1_assignsubmission_file_/a.ipynb": notebook(),
        "Zoë Roy_2_assignsubmission_file_a.ipynb": notebook(),
        "Stranger_3_assignsubmission_file_/a.ipynb": notebook(),
    }
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out")
    assert "pass Moodle's grading worksheet" in graded.said
    assert not (graded.out / "feedback.zip").exists()
    filled(tmp_path, worksheet((1, "Ann_2_Lee", ""), (2, "Zoë Roy", ""), (3, "Cy Ito", "")), {})
    assert {name.split("_", 4)[1]: owner for name, owner in returned(graded.out).items()} == {
        "1": "Ann 2 Lee (1)",
        "2": "Zoë Roy (2)",
    }
    assert all(
        name.split("_", 4)[2:4] == ["assignsubmission", "file"] for name in returned(graded.out)
    )


@pytest.mark.parametrize("green_hands_in", [True, False])
@pytest.mark.parametrize("ids", [(71, 72, 73), (3, 1, 2), (1, 3, 4), (4, 72, 1)])
def test_no_version_of_moodle_gives_a_groups_page_to_an_outsider(tmp_path, ids, green_hands_in):
    people = [(1, "Ann", "Red"), (2, "Bo", "Red"), (3, "Cy", "Blue"), (4, "Di", "Green")]
    groups = dict(zip(ids, ["Red", "Blue", "Green"], strict=True))
    names = [f"{name}_{n}_assignsubmission_file/a.ipynb" for n, name in groups.items()]
    files = dict.fromkeys(names[: 2 + green_hands_in], notebook())
    pages = returned(filled(tmp_path, worksheet(*people), files)[0].out)
    for reading in (groups, {n: group for n, _, group in people}):
        sent = {(reading.get(int(name.split("_")[1])), o.split()[0]) for name, o in pages.items()}
        assert all(reader in (None, owner) for reader, owner in sent)
        if ids[0] == 71 and (green_hands_in or reading is groups):
            assert len({reader for reader, _ in sent} - {None}) == len(files)


def test_an_old_zip_is_not_left_to_be_uploaded(tmp_path):
    source = write_files(tmp_path / "in", {"ann.ipynb": notebook(3, False)})
    assert returned(grade(source, tmp_path / "out").out) == {"ann.html": "ann"}
    graded = grade(write_files(source, {"ann.ipynb": notebook(3)}), tmp_path / "out")
    assert not (graded.out / "feedback.zip").exists()


def test_the_console_counts_and_the_report_names(tmp_path):
    files = {f"person{chr(97 + k)}_{100 + k}_9_a.ipynb": "{" for k in range(20)}
    files["leesam_11_901_a.ipynb"] = notebook(3)
    sheet = CANVAS.format(most=8, first="", second="")
    graded, _ = filled(tmp_path, sheet, files, "--column", "Perceptron")
    assert "and 15 more" in graded.said and "Could not grade 15 more" in graded.said
    report = (graded.out / "report.html").read_text("utf-8")
    assert "persont" not in graded.said and "persont (119)" in report
    assert "No total is final yet" in report and "median" not in report
