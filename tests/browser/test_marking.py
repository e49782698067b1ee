"""written.html in a real browser, from the hand-out to the files that are uploaded."""

import shutil
import subprocess

import pytest

from perceptron_lab.course.handouts import PLACEHOLDER
from tests import jupyter
from tests.classes import code, grade, read_rows, run, write_files, zipped
from tests.course.test_assignments import OWN
from tests.grading.report.test_gradebook import CANVAS
from tests.grading.report.test_returns import returned
from tests.grading.test_regrading import QUESTION, with_words
from tests.photographs import encoded, photograph

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


@pytest.fixture(scope="module")
def browser(require):
    require(jupyter.chromium(), "the browser tests need Chromium on PATH, or its path in $CHROMIUM")
    with jupyter.browser() as browser:
        yield browser


class Marker:
    """Somebody with a computer of their own, and no network."""

    def __init__(self, browser, path):
        self.context, self.troubles = browser.new_context(offline=True), []
        self.open(path)

    def open(self, path):
        self.page = self.context.new_page()
        self.page.on("pageerror", self.troubles.append)
        self.page.on("console", lambda message: self.troubles.append(message.text))
        self.page.on(
            "request",
            lambda r: (
                r.url.startswith("data:") or r.url == path.as_uri() or self.troubles.append(r.url)
            ),
        )
        self.page.goto(path.as_uri())

    def shown(self, place):
        return self.page.inner_text(f"#{place}")

    def find(self, words):
        for _ in range(20):
            if words in self.shown("answer"):
                return
            self.page.keyboard.press("ArrowRight")
        raise AssertionError(f"no answer has {words!r}")

    def mark(self, words, keys):
        self.find(words)
        self.page.keyboard.type(keys)

    def save(self, folder, name=None):
        with self.page.expect_download() as download:
            self.page.keyboard.type("s" + (f"{name}\n" if name else ""))
        download.value.save_as(folder / download.value.suggested_filename)

    def close_tab(self):
        """Returns whether the page warned."""
        warned = []
        self.page.on("dialog", lambda dialog: (warned.append(dialog.type), dialog.accept()))
        with self.page.expect_event("close"):
            self.page.close(run_before_unload=True)
        return bool(warned)


def through_libreoffice(path):
    def convert(source, *options):
        profile = f"-env:UserInstallation={(path.parent.parent / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", *options, "--outdir", path.parent, source]
        subprocess.run(command, check=True, capture_output=True)
        source.unlink()

    form = "44,34,76"  # commas, double quotes, UTF-8; and on the way in, percentages are numbers
    convert(path, f"--infilter=CSV:{form},1,,0,false,true", "--convert-to", "ods")
    convert(path.with_suffix(".ods"), "--convert-to", f"csv:Text - txt - csv (StarCalc):{form}")


def test_from_release_through_two_assistants_to_the_upload(browser, require, tmp_path):
    require(shutil.which("soffice"), "needs LibreOffice")
    write_files(tmp_path, {"own.py": OWN, "book.csv": CANVAS.format(most=100, first="", second="")})
    options = ["--exercises", tmp_path / "own.py"]
    assert run("release", tmp_path / "handout", "--homework", *options)[0] == 0

    def handed_in(first, second):
        text = (tmp_path / "handout/homework.ipynb").read_text("utf-8")
        text = text.replace(PLACEHOLDER, first, 1).replace(PLACEHOLDER, second)
        return text.replace('Return θ.\\"\\"\\"\\n    ...', 'Return θ.\\"\\"\\"\\n    return -b')

    files = {
        "leesam_11_901_homework.ipynb": handed_in("At zero it is silent.", "It scales."),
        "leesam_LATE_12_902_homework.ipynb": handed_in("At zero it  is silent.", "It is quicker."),
        "roymax_14_904_homework.ipynb": handed_in("It can, really.", "Nothing changes."),
    }
    source, out = write_files(tmp_path, {"in.zip": zipped(files)}) / "in.zip", tmp_path / "out"
    options += ["--gradebook", tmp_path / "book.csv", "--column", "Perceptron"]
    assert "Pending: 3" in grade(source, out, *options).said
    sent = shutil.copy(out / "written.html", tmp_path / "emailed.html")

    kim = Marker(browser, sent)
    kim.find("silent")
    assert "2 students" in kim.shown("work") and "leesam" not in kim.page.inner_text("body")
    assert kim.page.locator("#reference math").count() == 3
    kim.page.keyboard.type("n")
    assert "leesam (11); leesam (12)" in kim.shown("whose")
    kim.page.keyboard.type("a\n")
    kim.mark("really", "1-c-1 for “$x = 0$”, alas\n")
    assert kim.shown("points").startswith("0.5 of 2") and "2 unsaved" in kim.shown("save")
    assert kim.close_tab()
    kim.open(sent)
    assert kim.shown("progress") == "2 of 2 marked" and "2 unsaved" in kim.shown("save")
    kim.page.select_option("#questions", QUESTION)
    kim.mark("scales", "12\n")
    kim.save(out, "Kim")
    assert not kim.close_tab()

    sam, seen = Marker(browser, sent), 0
    sam.page.select_option("#questions", QUESTION)
    for share in ("1 of 2", "2 of 2", "all"):
        sam.page.select_option("#shares", share)
        seen += int(sam.shown("progress").split()[2])
    assert seen == 6
    sam.mark("scales", "1cSay why.\n\n")
    sam.mark("quicker", "0q\n")
    sam.mark("Nothing", "2q\n")
    sam.save(out, "Sam")

    graded = grade(source, out, *options)
    assert "disagree: Kim gave 2 (yyn); Sam gave 1 of 3 (ynn): Say why." in graded.said
    assert len(returned(out)) == 2
    assert "leesam (11); leesam (12)" in (out / "report.html").read_text("utf-8")
    with (out / "marks.csv").open("a", encoding="utf-8") as sheet:
        sheet.write("leesam (12),total,-10%,,Late.\nroymax (14),total,+1\nKim Poe,total,0\n")
    before = grade(source, out, *options).results["students"]
    through_libreoffice(out / "marks.csv")
    assert grade(source, out, *options).results["students"] == before

    kim.open(out / "written.html")
    assert "Sam gave 1" in kim.shown("flags") and kim.shown("progress") == "2 of 3 marked"
    kim.page.keyboard.type("m")
    kim.save(out)
    graded = grade(source, out, *options)
    upload = {row["ID"]: row["Perceptron (42)"] for row in read_rows(out / "gradebook-filled.csv")}
    assert upload == {"": "100", "11": "80", "12": "54", "14": "65", "15": "0"}
    assert returned(out)["roymax_14_904_feedback.html"] == "roymax (14)" and len(returned(out)) == 3
    assert "-1 for “<math" in graded.page("roymax (14)")
    assert kim.troubles == sam.troubles == []

    phone = browser.new_page(viewport={"width": 360, "height": 700})
    for page in (out / "report.html", *out.glob("feedback/*")):
        phone.goto(page.as_uri())
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_comment_to_one_student_stays_with_them(browser, tmp_path):
    source = write_files(
        tmp_path / "in", dict.fromkeys(["a.ipynb", "b.ipynb"], with_words("Same."))
    )
    sheet = f"student,question,points,out_of,comment\na,{QUESTION},3,3,Get well soon."
    out = grade(source, write_files(tmp_path / "out", {"marks.csv": sheet})).out
    marker = Marker(browser, out / "written.html")
    marker.page.keyboard.type("mcTo both.")
    marker.page.click("#rubric button", delay=300)
    marker.save(out, "Kim")
    grade(source, out)
    rows = [(row["points"], row["comment"]) for row in read_rows(out / "marks.csv")]
    assert rows == [("1", "Get well soon.\n\nTo both."), ("1", "To both.")]


def answered(text, attachments=None, after=None):
    data = with_words(text)
    place = [cell["id"] for cell in data["cells"]].index(f"answer-{QUESTION}")
    data["cells"][place]["attachments"] = attachments or {}
    data["cells"][place + 1 : place + 1] = [after] if after else []
    return data


def test_every_kind_of_picture_is_shown_upright_and_small(browser, tmp_path):
    small = encoded(photograph("w", (60, 40), "PNG"))
    drawn = code("plot()  # drawn") | {"outputs": [{"data": {"image/png": small + "\n"}}]}
    files = {
        "a/a.ipynb": answered(
            "pasted ![](attachment:a%20b.png)", {"a b.png": {"image/png": small}}
        ),
        "b/a.ipynb": answered(f"colab ![](data:image/png;base64,{small})"),
        "c/a.ipynb": answered("", after=drawn),
        "d/a.ipynb": answered("beside"),
        "d/IMG.JPG": photograph("w", (3000, 2000), turned=True),
        "e/a.ipynb": answered("beside"),
        "e/IMG.JPG": photograph("v", (2400, 1600)),
        "f/a.ipynb": answered("damaged ![](a.png)"),
        "f/a.png": "not a picture",
    }
    out = grade(write_files(tmp_path / "in", files), tmp_path / "out").out
    marker = Marker(browser, out / "written.html")
    assert marker.shown("progress") == "0 of 6 marked"
    for words in ("colab", "pasted", "drawn", "beside"):
        marker.find(words)
        ratio, size = marker.page.locator("#answer img[src]").evaluate(
            "i => i.decode().then(() => [i.naturalWidth / i.naturalHeight, i.src.length])"
        )
        assert ratio == pytest.approx(1.5, abs=0.01) and size < 201_000
        marker.page.keyboard.press("ArrowRight")
    marker.find("Not shown, since it is damaged")


def test_an_answer_runs_nothing_and_fetches_nothing(browser, tmp_path):
    write_files(tmp_path, {"secret.png": photograph("s", (90, 90), "PNG")})
    url, act = (tmp_path / "secret.png").as_uri(), "console.log(1)"
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{act}"><image href="{url}"/></svg>'
    text = rf"""</script><script>{act}</script><!-- <img src=x onerror={act}> --> {svg}

<img src="{url}" srcset="{url}"><link rel=stylesheet href="{url}"><style>@import "{url}";</style>
<iframe src="{url}"></iframe><p id="data" style="background:url({url})">still here</p>

![](../../secret.png) [link](javascript:{act})
$\href{{javascript:{act}}}{{x}}\text{{<img src=x>}}$"""
    outputs = [{"data": {kind: svg}} for kind in ("image/svg+xml", "text/markdown", "text/latex")]
    files = {"a.ipynb": answered(text, after=code("show()") | {"outputs": outputs})}
    graded = grade(write_files(tmp_path / "in", files), tmp_path / "out")
    for path in (graded.out / "written.html", graded.out / "feedback/a.html"):
        marker = Marker(browser, path)
        expect(marker.page.get_by_text("still here")).to_be_visible()
        # The page's policy would report anything that it had to stop, so this tests both guards.
        assert marker.troubles == [] and not marker.page.locator("a[href], iframe").count()
        assert marker.page.get_attribute("img[src]", "src").startswith("data:image/svg")
