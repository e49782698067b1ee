import functools

import pytest

from tests.classes import grade, notebook, write_files

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Perceptron (42),Current Score\r\n"
    "    Points Possible,,,,,10.00,{most},(read only)\r\n"
    '"Lee, Sam",11,0012,sam1,A,9.50,{first},95\r\n'
    '"Lee, Sam",12,0013,sam2,A,,{second},\r\n'
    '"Ito, Aya",13,0014,aya,A,,EX,\r\n'
    '"Roy, Max",14,0015,max,B,,5.00,\r\n'
    '"Poe, Kim",15,0016,kim,B,,,\r\n'
)
MOODLE = (
    "\ufeff{header}\n"
    "Teilnehmer/in21{s}Sam Lee{s}Abgegeben{s}{first}{s}{most}{s}-\n"
    "Teilnehmer/in22{s}Sam Lee{s}Abgegeben{s}{s}{most}{s}-\n"
)
SEVEN = notebook(net_input="")


UPLOAD = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Perceptron (42)\r\n"
    '    Points Possible,,,,,{most}\r\n"Lee, Sam",11,0012,sam1,A,{first}\r\n'
)


def filled(tmp_path, sheet, files, *options):
    book = write_files(tmp_path, {"book.csv": sheet}) / "book.csv"
    source = write_files(tmp_path / "in", files)
    graded = grade(source, tmp_path / "out", "--gradebook", book, *options)
    upload = graded.out / "gradebook-filled.csv"
    return graded, upload.read_bytes().decode() if upload.exists() else None


@pytest.mark.parametrize(
    "most, first, second", [("8.00", 8, 7), ("100", 100, 87.5), ('"1,000.00"', 1000, 875)]
)
def test_canvas(tmp_path, most, first, second):
    files = {
        "leesam_11_901_01_model.ipynb": notebook(),
        "leesam_LATE_12_902_01_model.ipynb": SEVEN,
        "itoaya_13_903_01_model.ipynb": notebook(),
        "roymax_14_904_01_model.ipynb": "{",
        "newcomer_99_905_01_model.ipynb": notebook(),
    }
    original = CANVAS.format(most=most, first="", second="").encode()
    book = write_files(tmp_path, {"book.csv": original}) / "book.csv"
    command = write_files(tmp_path / "in", files), tmp_path / "out", "--gradebook", book
    assert "'Essay (7)', 'Perceptron (42)'" in grade(*command).said
    graded = grade(*command, "--column", "perceptron")
    expected = UPLOAD.format(most=most, first=first) + f'"Lee, Sam",12,0013,sam2,A,{second}\r\n'
    assert (graded.out / "gradebook-filled.csv").read_bytes() == expected.encode()
    assert book.read_bytes() == original
    for words in (
        "by name and id: newcomer (99)",
        "nothing in: Poe, Kim 15",
        "roymax (14) (could not grade)",
    ):
        assert words in graded.said


def test_plain_folders_match_by_id_and_pending_grades_wait(tmp_path):
    files = {"0012/3.ipynb": notebook(3, rate_from_zero=""), "SAM2/3.ipynb": notebook(3)}
    book = write_files(tmp_path, {"b.csv": CANVAS.format(most=15, first="", second="")}) / "b.csv"
    options = "--gradebook", book, "--column", "Perceptron (42)"
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out", *options)
    upload = (graded.out / "gradebook-filled.csv").read_bytes().decode()
    assert upload == UPLOAD.format(most=15, first=12) and "SAM2 (pending)" in graded.said


@pytest.mark.parametrize(
    "header, most, first",
    [
        ("Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)", "10.00", "8.75"),
        ("ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert", "10,00", "8,75"),
    ],
)
def test_moodle(tmp_path, header, most, first):
    sheet = {"header": header, "most": most, "s": ";" if ";" in header else ","}
    book = write_files(tmp_path, {"w.csv": MOODLE.format(first="", **sheet)}) / "w.csv"
    source = write_files(tmp_path / "in", {"Sam Lee_21_assignsubmission_file_/a.ipynb": SEVEN})
    graded = grade(source, tmp_path / "out", "--gradebook", book)
    upload = (graded.out / "gradebook-filled.csv").read_bytes().decode()
    assert upload == MOODLE.format(first=first, **sheet)


def test_another_table_is_refused_before_grading(tmp_path):
    write_files(tmp_path, {"b.csv": "name,age,town\nx,1,y\n", "in/a.ipynb": SEVEN})
    graded = grade(tmp_path / "in", tmp_path / "out", "--gradebook", tmp_path / "b.csv")
    assert graded.code == 2 and "neither a Canvas" in graded.said and not graded.out.exists()


def test_canvas_with_two_name_columns_and_work_not_assigned(tmp_path):
    head = "LastName,FirstName,ID,Section,{}Lab (2)\n    Points Possible,,,,{}4\n"
    sheet = head.format("Notes,", ",") + "Lee,Sam,11,A,shy,\nIto,Aya,13,A,,N/A\n"
    files = {"leesam_11_1_a.ipynb": SEVEN, "itoaya_13_2_a.ipynb": SEVEN}
    graded, upload = filled(tmp_path, sheet, files)
    assert upload == head.format("", "") + "Lee,Sam,11,A,3.5\n" and "not assigned" in graded.said


def test_two_folders_for_one_row_fill_in_neither(tmp_path):
    files = {"0012/a.ipynb": SEVEN, "sam1/a.ipynb": notebook()}
    sheet = CANVAS.format(most=8, first="", second="")
    graded, upload = filled(tmp_path, sheet, files, "--column", "Perceptron")
    assert "Sam" not in upload and "0012 and sam1 (the same row)" in graded.said


GROUPS = (
    "{header}\n"
    "Participant 1,Ann Lee,Submitted,Red/Team_A,{marker}{red},100,-\n"
    "Participant 2,Bo Roy,Submitted,Red/Team_A,{marker}{red},100,-\n"
    "Participant 3,Cy Ito,Submitted,Blue,{marker}{blue},100,-\n"
    "Participant 4,Di Poe,Submitted,Default group,{marker}{rest},100,-\n"
)


@pytest.mark.parametrize(
    "header, marker",
    [
        ("Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)", ""),
        ("Identifiant,Nom complet,Statut,Groupe,Note,Note maximale,Modification", ""),
        ("Identifiant,Nom,Statut,Groupe,Évaluateur,Note,Note maximale,Modification", "Eve,"),
    ],
)
def test_a_moodle_groups_grade_goes_to_its_own_members(tmp_path, header, marker):
    files = {  # each group's id is that of another group's member
        "RedTeam A_3_assignsubmission_file_/a.ipynb": SEVEN,
        "Blue_1_assignsubmission_file_/a.ipynb": notebook(),
        "Default group_assignsubmission_file_/a.ipynb": notebook(predict=""),
    }
    sheet = functools.partial(GROUPS.format, header=header, marker=marker)
    upload = filled(tmp_path, sheet(red="", blue="", rest=""), files)[1]
    assert upload == sheet(red=87.5, blue=100, rest=75)


def test_an_id_alone_does_not_decide_on_moodle(tmp_path):
    sheet = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ann,,8\nParticipant 2,Bo,,8\n"
    graded, upload = filled(tmp_path, sheet, {"Bo_1_assignsubmission_file/a.ipynb": SEVEN})
    assert upload == sheet and "by name and id: Bo (1)" in graded.said


def test_blind_marking_on_moodle(tmp_path):
    sheet = "Identifier,Status,Grade,Maximum Grade\nParticipant 7,Submitted,{},8.00\n"
    files = {"Participant_7_assignsubmission_file/a.ipynb": SEVEN}
    assert filled(tmp_path, sheet.format(""), files)[1] == sheet.format(7)


@pytest.mark.parametrize(
    "sheet, words",
    [
        ('Identifier,Full name,Grade,Scale\nParticipant 1,Ann,,"1\n2\n3"\n', "on a scale"),
        (
            'ID,Name,Raum,Nr,Bewertung,Skala\nTeilnehmer/in1,Ann,,12,,"gut\nschlecht"\n',
            "on a scale",
        ),
        ("Identifier,Full name,Grade,Status\nParticipant 1,Ann,,Submitted\n", "no clear maximum"),
        ("Student,ID,Section,Lab (1)\nAnn,1,A,\n", "no clear maximum"),
        ("Student,ID,Section,Lab (1)\nPoints Possible,,,0.00\nAnn,1,A,\n", "no clear maximum"),
        ("Student,ID,Section,Lab (1)\nPoints Possible,,,1.000\nAnn,1,A,\n", "no clear maximum"),
    ],
)
def test_points_are_never_written_unscaled(tmp_path, sheet, words):
    graded, _ = filled(tmp_path, sheet, {"Ann_1_assignsubmission_file/a.ipynb": SEVEN})
    assert graded.code == 2 and words in graded.said and not graded.out.exists()


@pytest.mark.parametrize("other, expected", [("Team 1.1", ["", "7"]), ("Team: 11", ["", ""])])
def test_groups_with_names_that_are_alike_are_kept_apart(tmp_path, other, expected):
    sheet = "Identifier,Full name,Group,Maximum,Grade,Maximum Grade\n"
    sheet += f"Participant 1,Ann,{other},,,8\nParticipant 2,Bo,Team 11,,,8\n"
    upload = filled(tmp_path, sheet, {"Team 11_9_assignsubmission_file/a.ipynb": SEVEN})[1]
    assert [line.split(",")[4] for line in upload.splitlines()[1:]] == expected


def test_a_date_is_not_a_canvas_id_and_emailed_work_can_be_given_one(tmp_path):
    write_files(tmp_path, {"out/owners.csv": "path,student,checked\nmail.ipynb,Kim Poe (15),yes"})
    files = {"bob_11_14_hw.ipynb": SEVEN, "mail.ipynb": SEVEN}
    sheet = CANVAS.format(most=8, first="", second="")
    graded, upload = filled(tmp_path, sheet, files, "--column", "Perceptron")
    assert upload.splitlines()[2:] == ['"Poe, Kim",15,0016,kim,B,7']
    assert "gradebook-filled.csv" in grade(tmp_path / "in", graded.out).said
    assert [path.read_bytes().decode() for path in graded.out.glob("kept/*")] == [upload]
