import csv
import unicodedata

import pytest

from perceptron_lab.grading.collect.files import list_files
from perceptron_lab.grading.collect.owners import roster
from tests.classes import as_bytes, grade, notebook, read_rows, write_files, zipped

ONE, TWO = as_bytes(notebook(1)), as_bytes(notebook(2))
WHEN = "attempt_2026-03-02-09-15-00"


def owners(tmp_path, contents, as_zip=False):
    source = tmp_path / ("download.zip" if as_zip else "download")
    source.write_bytes(zipped(contents)) if as_zip else write_files(source, contents)
    listed = list_files(source, tmp_path, skip=tmp_path / "out")
    found = roster(listed, "download", tmp_path / "out/owners.csv")
    assert sum(len(s.files) for s in found.students) + len(found.unowned) == len(listed)
    return {student.name: len(student.files) for student in found.students}


def settle(out, names={}):  # noqa: B006
    rows = read_rows(out / "owners.csv")
    for row in rows:
        row.update(student=names.get(row["path"], row["student"]), checked="Yes")
    with (out / "owners.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    "contents, expected",
    [
        ({"a/x.ipynb": ONE, "b/deep/y.ipynb": ONE, "b/y.pdf": ""}, {"a": 1, "b": 2}),
        ({"a.ipynb": ONE, "b.c.IPYNB": ONE, "a.pdf": "", "notes.txt": ""}, {"a": 2, "b.c": 1}),
        ({"a.ipynb": ONE, "b.ipynb.json": ONE}, {"a": 1, "b": 1}),
        ({"a_01_model.ipynb": ONE, "02_geometry a.ipynb": TWO, "b.ipynb": ONE}, {"a": 2, "b": 1}),
        ({"week 1/a.ipynb": ONE, "week 1/b.ipynb": ONE, "read me.txt": ""}, {"a": 1, "b": 1}),
        ({f"x/y/{name}/1.ipynb": ONE for name in "abc"}, {"a": 1, "b": 1, "c": 1}),
        ({"cs/g-1/01_model.ipynb": ONE, "cs/g-2/01_model.ipynb": ONE}, {"g-1": 1, "g-2": 1}),
        ({"a/model.ipynb": ONE, "a/model_corrected.ipynb": ONE, "late/a/1.ipynb": ONE}, {"a": 3}),
        ({"a_1_6_AdaL.ipynb": ONE, "a_1_7_AdaL-1.ipynb": ONE}, {"a (1)": 2}),
        ({"01_model_V008123.ipynb": ONE, "cy.py": ""}, {"V008123": 1, "cy": 1}),
        ({"a/first.ipynb": ONE, "a/second.ipynb": TWO}, {"a": 2}),
        ({"a/hw.ipynb": ONE, "a/hw (1).ipynb": ONE, "a/draft.ipynb": ONE}, {"a": 3}),
        ({"submissions/a/lessons/01_model.ipynb": ONE}, {"a": 1}),
        ({"a/01_model.ipynb": ONE, "b/essay.pdf": ""}, {"a": 1, "b": 1}),
        ({"01_model.ipynb": ONE, "02_geometry.ipynb": TWO}, {"download": 2}),
        ({"a.ipynb": ONE, "b.ipynb": ONE, "c/01_model.ipynb": ONE}, {"a": 1, "b": 1, "c": 1}),
        ({"Sam Lee.ipynb": ONE, "Sam Roy.ipynb": ONE}, {"Sam Lee": 1, "Sam Roy": 1}),
        ({"s/1.ipynb": ONE, "s 2/1.ipynb": TWO}, {"s": 1, "s 2": 1}),
        (
            {"a.zip": zipped({"w/1.ipynb": ONE}), "b/w.zip": zipped({"1.ipynb": ONE})},
            {"a": 1, "b": 1},
        ),
        ({"all.zip": zipped({f"{n}/1.ipynb": ONE for n in "abc"})}, {"a": 1, "b": 1, "c": 1}),
        (
            {"a/1.ipynb": ONE, "a/.ipynb_checkpoints/1.ipynb": ONE, "__MACOSX/a/._1.ipynb": ""},
            {"a": 1},
        ),
        (
            {unicodedata.normalize("NFD", "Zoë Ñ/1.ipynb"): ONE, "李 明/1.ipynb": ONE},
            {"Zoë Ñ": 1, "李 明": 1},
        ),
        (
            {
                "lee_sam_11_901_01_model.ipynb": ONE,
                "lee_sam_11_902_01_model-1.ipynb": ONE,
                "lee_sam_LATE_12_903_hw_2027_1.ipynb": ONE,
                "李明_13_904_work.zip": zipped({"1.ipynb": ONE}),
                "team-4-_14_905_2026_10_14_01_model.ipynb": ONE,
                "LATE_anon_aB3x9_906_01_model.ipynb": ONE,
                "anon_Zz9_text.html": "",
                "scan_15_907_hw.pdf": "",
            },
            dict.fromkeys(["lee_sam (12)", "李明 (13)", "team-4- (14)", "scan (15)"], 1)
            | {"lee_sam (11)": 2, "anon (aB3x9)": 1, "anon (Zz9)": 1},
        ),
        (
            {
                "Sam Lee_21_assignsubmission_file_/ann.ipynb": ONE,
                "Sam Lee_21_assignsubmission_file_/bo.ipynb": ONE,
                "Sam Lee_22_assignsubmission_file/1.ipynb": ONE,
                "Sam Lee_22_assignsubmission_onlinetext/onlinetext.html": "",
                "Zoë_23_assignsubmission_file_01_model.ipynb": ONE,
                "Default group_assignsubmission_file/1.ipynb": ONE,
            },
            {"Sam Lee (21)": 2, "Sam Lee (22)": 2, "Zoë (23)": 1, "Default group": 1},
        ),
        (
            {
                f"hw_1_2_s_77_{WHEN}_01_model.ipynb": ONE,
                f"hw_1_2_s_77_{WHEN}.txt": "Name: Ann Lee (s_77)\r\nAssignment: hw_1_2\r\n",
                "hw_1_2_s_77_attempt_2026-03-03-10-00-00_mine.ipynb": ONE,
                f"hw_1_2_s_78_{WHEN}_work.zip": zipped({"1.ipynb": ONE}),
                f"hw_1_2_s_78_{WHEN}.txt": "Name: Bo Roy (s_78)\n",
            },
            {"s_77": 3, "s_78": 2},
        ),
        ({f"Lab_3_{n}_{WHEN}_a.ipynb": ONE for n in ("1001", "1002")}, {"1001": 1, "1002": 1}),
        (
            {
                "31-500 - Ann Lee - Mar 2, 2026 915 AM/01_model.ipynb": ONE,
                "31-500 - Ann Lee - Mar 3, 2026 1102 PM/02_geometry.ipynb": TWO,
                "32-500 - Ann Lee - Mar 2, 2026 916 AM - my - work 2026.ipynb": ONE,
                "33-500 - Jean-Luc Roy - 2 March 2026 917 AM/a.ipynb": ONE,
                "index.html": "",
            },
            {"Ann Lee (31)": 2, "Ann Lee (32)": 1, "Jean-Luc Roy (33)": 1},
        ),
        (
            {"a.ipynb": ONE, "late/cy.ipynb": ONE, "late/di/01_model.ipynb": ONE},
            {"a": 1, "cy": 1, "di": 1},
        ),
        (
            {"sectionA/a/1.ipynb": ONE, "sectionA/b/1.ipynb": ONE, "sectionB/c/1.ipynb": ONE},
            {"a": 1, "b": 1, "c": 1},
        ),
        ({"hw1/a.ipynb": ONE, "hw1/b.ipynb": ONE, "hw2/a.ipynb": TWO}, {"a": 2, "b": 1}),
        (
            {"a_2026_10_x.ipynb": ONE, "b_2026_10_x.ipynb": ONE},
            {"a_2026_10_x": 1, "b_2026_10_x": 1},
        ),
        (
            {"bo_01_model_final.ipynb": ONE, "bo_lesson2.ipynb": TWO, "cy.pdf": ""},
            {"bo": 2, "cy": 1},
        ),
        ({"lab1/01_model.ipynb": ONE, "lab2/01_model.ipynb": ONE}, {"lab1": 1, "lab2": 1}),
        ({"hw_1001.ipynb": ONE, "hw_1002.ipynb": ONE}, {"hw_1001": 1, "hw_1002": 1}),
        ({"C_01_model_cy.ipynb": ONE, "C_02_geometry_completed_cy.ipynb": TWO}, {"C_cy": 2}),
        (
            {"hw1/a/1.ipynb": ONE, "late/cy.pdf": "", "section B/bo/1.pdf": ""},
            {"a": 1, "cy": 1, "bo": 1},
        ),
        ({"a.ipynb": ONE, "a_report.pdf": "", "instructions.pdf": "", "helpers.py": ""}, {"a": 2}),
        (
            {"CS (1)/a_1_7_x.ipynb": ONE, "CS (1)/b_2_8_x.ipynb": ONE, "c_3_9_x.ipynb": ONE},
            {"a (1)": 1, "b (2)": 1, "c (3)": 1},
        ),
        ({"01_model/a.ipynb": ONE, "02_geometry/a.ipynb": TWO}, {"a": 2}),
        ({"fi_16_link.html": "", "a_1_2_x.ipynb": ONE}, {"fi (16)": 1, "a (1)": 1}),
        ({"Sam_21_assignsubmission_file_/1.ipynb": ONE}, {"Sam (21)": 1}),
    ],
)
def test_whose_files_are_whose(tmp_path, contents, expected, as_zip):
    assert owners(tmp_path, contents, as_zip) == expected


@pytest.mark.parametrize(
    "names, proposed",
    [
        (["hw_1_20231_ada", "hw_1_20232_bob", "dee"], {"ada": 1, "bob": 1, "dee": 1}),
        (["cs_101_1001_alice", "cs_101_1002_bob"], {"alice": 1, "bob": 1}),
        (["a_1_7_x", "b_2_8_x", "emailed"], {"a (1)": 1, "b (2)": 1, "emailed": 1}),
        (["dan_01", "dan_02*", "eve_01", "eve_02*"], {"dan": 2, "eve": 2}),
        (["dan1", "dan2*"], {"dan": 2}),
        (["Bo_01_model", "bo_lesson2*"], {"Bo": 2}),
        (["ada", "ada (1)", "bo_draft", "bo_final"], {"ada": 2, "bo_draft": 2}),
        (["ada", "ada_lee"], {"ada": 1, "ada_lee": 1}),
        (["ada/1", "ada (1)/1", "bo/1"], {"ada": 2, "bo": 1}),
        (["section A/sam/1", "section B/sam/1"], {"sam": 2}),
        (["ann_lab", "ann"], {"ann": 2}),
        (["ada", "bo", "01_model"], {"ada": 1, "bo": 1, "download": 1}),
        (["ada", "bo", "extra/cy"], {"ada": 1, "bo": 1, "extra": 1}),
        (["cs/ann", "cs/bo"], {"ann": 1, "bo": 1}),
        (["cs/ann/1", "cs/bo/1*"], {"ann": 1, "bo": 1}),
        (["José_01_model", "Jose_02_geometry*"], {"Jose": 2}),
        (["ed_01_model", "ed02_geometry*"], {"ed": 2}),
        (["ada_lee", "ada_lee_revised"], {"ada_lee": 1, "ada_lee_revised": 1}),
        (["ada_10_14_model", "ada_11_2_geometry*"], {"ada": 2}),
        (
            ["s1_01_model", "s1_02_geometry*", "s2_01_model", "s3_lesson2*"],
            {"s1": 2, "s2": 1, "s3": 1},
        ),
        (["section A/sam/1", "section B/sam/1*"], {"sam": 2}),
        (["mon/a/1", "mon/b/1", "tue/c/1", "tue/d/1"], dict.fromkeys("abcd", 1)),
        (["a/mine", "a/other", "b/1", "c/1"], {"a": 2, "b": 1, "c": 1}),
        ([f"hw1_ada_{WHEN}_a", f"hw2_ada_{WHEN}_a*"], {"hw1_ada": 2}),
    ],
)
def test_a_doubt_is_asked_about(tmp_path, names, proposed):
    contents = {f"{name.strip('*')}.ipynb": TWO if "*" in name else ONE for name in names}
    for _ in range(2):  # running it again settles nothing
        with pytest.raises(ValueError, match="in doubt"):
            owners(tmp_path, contents)
    settle(tmp_path / "out")
    assert owners(tmp_path, contents) == proposed


def test_nothing_is_written_until_it_is_settled_and_then_it_is_remembered(tmp_path):
    files = {"leeann_1_7_x.ipynb": ONE, "roybo_2_8_x.ipynb": ONE, "itocy_3_9_x.ipynb": ONE}
    source = write_files(tmp_path / "in", files | {"=mail.ipynb": TWO, "test.ipynb": ONE})
    out = tmp_path / "out"
    stopped = grade(source, out, "--lessons", "1,2")
    assert stopped.code == 2 and [path.name for path in out.iterdir()] == ["owners.csv"]
    settle(out, {"'=mail.ipynb": "LeeAnn (1)", "test.ipynb": ""})
    totals = {"leeann (1)": "18", "roybo (2)": "8", "itocy (3)": "8"}
    assert grade(source, out, "--lessons", "1,2").totals == totals

    sheet = (out / "owners.csv").read_bytes()
    later = grade(write_files(source, {"di.ipynb": ONE}), out)
    assert later.code == 2 and "doubt (1;" in later.said and later.totals == totals
    assert (out / "owners.csv").read_bytes().startswith(sheet)


def test_a_row_added_by_hand_counts_once_it_is_checked(tmp_path, capsys):
    contents, sheet = {"a/1.ipynb": ONE, "b/1.ipynb": ONE}, "path,student,checked\nb/,a,{}\nz,a,yes"
    write_files(tmp_path, {"out/owners.csv": sheet.format("FALSE")})
    with pytest.raises(ValueError, match="b: Its row does not say yes"):
        owners(tmp_path, contents)
    write_files(tmp_path, {"out/owners.csv": sheet.format("yes")})
    assert owners(tmp_path, contents) == {"a": 2} and "z is not in" in capsys.readouterr().out
