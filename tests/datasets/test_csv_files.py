import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

from perceptron_lab import datasets, separability
from perceptron_lab.datasets import tables

CLEAN = "length,width,species\n1.5,20,cat\n-0.25,1200,dog\n3,4,cat\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, label="species", **options):
        path = tmp_path / "mes données.csv"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return datasets.read_csv(path, label=label, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        SEMICOLONS.replace("1200", "1.200"),
        SEMICOLONS.replace("1200", "1\u202f200,0"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        "# " + CLEAN.replace(",", " ").replace(" cat", "\tcat"),
        "Id,length,width,species\n7,1.5,20,cat\n9,-0.25,1200,dog\n8,3,4,cat",
        "Id,length,width,species,\n1,1.5,20,cat,\n2,-0.25,1200,dog,\n3,3,4,cat,",
        "name,length,width,species\nTom,1.5,20,cat\nRex,-0.25,1200,dog\nKit,3,4,cat",
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "1.2E+03").replace("-", "−"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Pets, measured in May\n\n" + CLEAN,
        "Species\n" + CLEAN,
        "Size, shape, species\n" + CLEAN,
        "sep=;\nMy pets;;\n;;\n" + SEMICOLONS,
        CLEAN.replace("\n", ",,\n\n , ,\n"),
        CLEAN.replace(",", " , ").replace("species", " SPECIES").replace("4 , cat", "4,Cat "),
        CLEAN.replace(",cat", ', "cat"'),
        ",length,width,species\n0,1.5,20,cat\n1,-0.25,1200,dog\n2,3,4,cat",
    ],
)
@pytest.mark.parametrize("label", ["species", -1])
def test_files_as_people_save_them(read, text, label):
    data = read(text, label)
    assert data.X.tolist() == [[1.5, 20], [-0.25, 1200], [3, 4]] and data.y.tolist() == [0, 1, 0]
    assert (data.feature_names, data.class_names) == (("length", "width"), ("cat", "dog"))


def test_choosing_features_and_classes(read):
    data = read(CLEAN + "?,5,eel\n", features=["Width ", "length"], classes=["DOG", "cat"])
    assert data.X.tolist() == [[20, 1.5], [1200, -0.25], [4, 3]] and data.y.tolist() == [1, 0, 1]


def test_numeric_labels_are_ordered_by_value(read):
    assert read("x,species\n1,10\n2,9\n3,10.0\n").y.tolist() == [1, 0, 1]
    assert read("x,species\n1,+1\n2,-1\n3,1\n").y.tolist() == [1, 0, 1]


def test_plus_is_class_one(read):
    assert read("x,species\n1,+\n2,-\n").y.tolist() == [1, 0]


def test_an_ambiguous_number_needs_an_answer(read):
    text = "x;species\n1,234;cat\n5;dog\n"
    with pytest.raises(ValueError, match="row 2, column 'x'.*1234 or 1.234"):
        read(text)
    assert [read(text, decimal=mark).X[0, 0] for mark in ",."] == [1.234, 1234]


@pytest.mark.parametrize(
    "text, message",
    [
        ("Title\n\n" + CLEAN.replace("1200", ""), r"1 in column 'width' \(row 5\)"),
        (CLEAN.replace("1200", "NaN"), '1 of 3 rows are missing a value.*missing="drop"'),
        (CLEAN.replace("1200", "1_200"), "'1_200' is not a number"),
        (CLEAN.replace("1200", "1e999"), "row 3, column 'width'"),
        (CLEAN.replace("1200", "12 cm"), "'12 cm' is not a number"),
        (CLEAN + "1,1, \n", r"1 in column 'species' \(row 5\)"),
        (CLEAN.replace("dog", '"dog'), "row 3: a quote is left open"),
        (CLEAN + "1,1,N/A\n", r"1 in column 'species' \(row 5\)"),
        ("a b species\n1 2 cat\n3 dog\n5 6 dog\n", "row 3, has 2 values"),
        (CLEAN.replace("\n", "\ncm,cm,\n", 1), r"1 in column 'species' \(row 2\)"),
        ("1.5\n2.5\n", "one column.*Separate the values"),
        (CLEAN.partition("\n")[2], "no header, and begins '1.5', '20', 'cat'.*-1 for the last"),
        (CLEAN.replace("1.5", "1,5"), "row 2, has 4 values"),
        (SEMICOLONS.replace("1,5", "1.5"), "decimal comma, but .* decimal point"),
        (CLEAN.replace("length", ""), "column 0 has values but no name"),
        (CLEAN.replace("length", "Species"), "2 columns called"),
        (CLEAN.replace("species", "kind"), "no column 'species'.*'kind'"),
        (CLEAN + "1,1,eel\n", "3 classes: 'cat', 'dog', 'eel'"),
        (CLEAN.replace("dog", "cat"), "only one class"),
        ("length,species\n", "no rows"),
        ("\n\n", "empty"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "LARGEST_FILE", 10)
    with pytest.raises(ValueError, match="over the limit"):
        read(CLEAN)


def test_an_id_is_left_out_visibly_unless_it_is_asked_for(read):
    text = "Id,height,kind\n1,2,ash\n2,5,ash\n3,8,ash\n4,3,elm\n5,6,elm\n6,7,elm\n"
    data = read(text, "kind")
    assert not separability(*data) and "features: height\n  left out: Id (identifies" in repr(data)
    assert read(text, "kind", features=["id", 1]).X[-1].tolist() == [6, 7]
    assert read(text.partition("\n")[2], -1).X.tolist() == data.X.tolist()


def test_measurements_that_look_like_ids_are_kept(read):
    for head in ("hours", "ID"):  # an inner diameter has fractions
        rows = "".join(f"{k}{'.5' * (head == 'ID')},{k % 3},{k % 2}\n" for k in range(1, 9))
        assert read(f"{head},sleep,passed\n{rows}", -1).feature_names == (head, "sleep")
    prices = "".join(f"{250_000 + 1500 * k},{k % 3},{k % 2}\n" for k in range(9))
    assert read(prices, -1).X.shape == (9, 2)


@pytest.mark.parametrize("first", ["1.5,2.5,0", "1,1,0", "0,1,1", "NA,?,0", "1.5,,0"])
@pytest.mark.parametrize("title", ["", "My data\n\n"])
def test_a_first_row_of_data_is_data(read, first, title):
    text = f"{title}{first}\n2.5,1.5,0\n6.5,7.5,1\n7.5,6.5,1\n"
    data = read(text, 2, missing="drop")
    assert len(data.y) + len(data.source.skipped) == 4
    for label in (1, "1", "0"):
        with pytest.raises(ValueError, match="classes|no header"):
            read(text, label)


def test_a_name_that_is_a_number_keeps_its_meaning(read):
    assert read("a,b,0\n5,7,yes\n6,9,no\n", 0).y.tolist() == [1, 0]
    assert read("0,1,2\n5.5,7,1\n6,9,0\n", 2).X.tolist() == [[5.5, 7], [6, 9]]
    assert read("2019,2020,kind\n5,7,a\n6,9,b\n", "kind").feature_names == ("2019", "2020")


def test_gaps_are_counted_and_can_be_dropped(read, capsys):
    text = "kind,a,b\nwren,NA,NA\nwren,1,2\nowl,3,4\nowl,5,?\n,1,1\n"
    where = "3 of 5 rows are missing a value: 1 in column 'kind' (row 6); 1 in column 'a' (row 2); "
    with pytest.raises(ValueError, match='missing="drop"') as caught:
        read(text, "kind")
    data = read(text, "kind", missing="drop")
    assert where + "2 in column 'b' (rows 2, 5)." in str(caught.value)
    assert data.X.tolist() == [[1, 2], [3, 4]] and data.source.skipped == (2, 5, 6)
    assert where in capsys.readouterr().out


# The forms in which well-known files are published, with made-up values.
FORMS = {
    "iris.data": ("", "{a},{b},Iris-{kind}\n", -1),
    "Iris.csv": ("Id,SepalLengthCm,PetalWidthCm,Species\n", "{k},{a},{b},Iris-{kind}\n", "species"),
    "wdbc.data": ("", "{serial},{kind},{a},{b}\n", 1),
    "data.csv": (
        '"id","diagnosis","radius","texture",\n',
        "{serial},{kind},{a},{b}\n",
        "diagnosis",
    ),
    "glass.data": ("", "{k},{a},{b},{y}\n", -1),
    "glass.csv": ("RI,Na,Type\n", "{a},{b},{y}\n", -1),
    "banknote.txt": ("", "{a},{b},{y}\r\n", -1),
    "wine.data": ("", "{y},{a},{b}\n", 0),
    "seeds.txt": ("", "{a}\t{tab}{b}\t{y}\n", -1),
    "train.dat": ("", "{a} {b}\t{sign}\n", -1),
    "yeast.data": ("", "GENE{k}_YEAST  {a}  {b}  {kind}\n", -1),
    "penguins.csv": ("species,island,bill,depth,sex\n", "{kind},Long Island,{a},{b},NA\n", 0),
    "savetxt": ("# a b y\n", "{a:e} {b:e} {y:e}\n", "y"),
    "pandas.csv": (",0,1,y\n", "{k},{a},{b},{y}\n", -1),
    "R.txt": ('"a" "b" "kind"\n', '"{k}" {a} {b} "{kind}"\n', "kind"),
    "titanic.csv": ("Survived,a,b,Ticket,patient\n", "{y},{a},{b},{ticket},{k}\n", 0),
    "excel.csv": ("", "{comma};{b:.0f};{kind}\n", -1),
}


@pytest.mark.parametrize("head, row, label", FORMS.values(), ids=FORMS)
def test_the_files_that_learners_download(read, head, row, label):
    rng = np.random.default_rng(0)
    X, y = (
        np.column_stack([rng.normal(size=40).round(2), rng.integers(9, size=40)]),
        np.arange(40) % 2,
    )
    for k, (a, b) in enumerate(X.tolist()):
        head += row.format(
            **{"a": a, "b": b, "k": k + 1, "y": y[k], "sign": 2 * y[k] - 1, "kind": "BM"[y[k]]},
            serial=rng.integers(10**5, 10**8),
            ticket=f"{'PC ' * (k % 4 == 0)}{17 * k}",
            tab="\t" * (k == 7),
            comma=str(a).replace(".", ","),
        )
    data = read(head + "\n", label)
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), y.tolist())


@pytest.mark.parametrize(
    "name, words", [("pet.csv", "Did you mean 'pets.csv'?"), ("pets.csv", "'4x'")]
)
def test_a_notebook_shows_the_sentence_alone(tmp_path, capsys, name, words):
    (tmp_path / "pets.csv").write_text("a,kind\n3,cat\n4x,dog\n")
    shell = InteractiveShell(user_ns={"read_csv": datasets.read_csv})
    shell.run_cell(f"read_csv({str(tmp_path / name)!r})")
    (line,) = capsys.readouterr().out.splitlines()
    assert words in line


def test_truths_are_numbers_and_what_is_left_out_is_said(read, capsys):
    text = "sunny,town,rode\nTrue,Ayr,1e0\nfalse,Ely,0e0\nTRUE,Ayr,2\n"
    data = read(text, classes=[0, 1], label="rode")
    assert data.X.tolist() == [[1], [0]] and "rows of other classes: 1" in repr(data)
    assert "left out town (text)" in capsys.readouterr().out


def test_a_likelier_label_is_suggested(read):
    with pytest.raises(ValueError, match="give it with label='kind'"):
        read("kind,size\n" + "".join(f"{k % 2},{k}.5\n" for k in range(20)), -1)
