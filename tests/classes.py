"""Make submissions, and grade them through the command line."""

import contextlib
import csv
import functools
import io
import json
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

from perceptron_lab.cli import main
from perceptron_lab.course.catalogue import lesson_files, text_of
from perceptron_lab.course.handouts import filled
from perceptron_lab.grading.run.confinement import why_unconfined
from tests.answers import COURSE

UNCONFINED = functools.cache(why_unconfined)


def code(source):
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def notebook(lesson=1, solved=True, scratch=None, **cells):
    """A lesson's notebook. Keywords replace an exercise's answer; `scratch` is an early cell."""
    data = filled(json.loads(lesson_files()[lesson - 1].read_bytes()), lesson, COURSE, solved)
    for cell in data["cells"]:
        cell["source"] = cells.get(cell["id"].removeprefix("answer-"), text_of(cell))
    if scratch:
        data["cells"].insert(2, code(scratch) | {"id": "scratch"})
    return data


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@dataclass
class Graded:
    code: int
    said: str
    out: Path

    @property
    def rows(self):
        return {row["student"]: row for row in read_rows(self.out / "grades.csv")}

    @property
    def totals(self):
        return {name: row["total"] for name, row in self.rows.items()}

    @property
    def results(self):
        return json.loads((self.out / "results.json").read_bytes())

    @property
    def marks(self):
        return (self.out / "marks.csv").read_text(encoding="utf-8")

    def student(self, name):
        return next(entry for entry in self.results["students"] if entry["student"] == name)

    def page(self, name):
        return (self.out / self.student(name)["feedback"]).read_text(encoding="utf-8")


def run(*arguments):
    said = io.StringIO()
    if os.environ.get("PERCEPTRON_LAB_NO_DENO") and arguments[0] in ("grade", "check"):
        arguments = (*arguments, "--allow-unconfined")  # Deno does not start under Wine
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        return main([str(argument) for argument in arguments]), said.getvalue()


def grade(source, out, *options):
    return Graded(*run("grade", source, "--out", out, *options), out)
