"""The HTML pages: feedback for each student, the class report, and the written answers."""

import contextlib
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from ...course.catalogue import catalogue
from ...exercises import feedback
from ...exercises.judge import Status
from ...exercises.syllabus import Course
from ...views.charts import bars_panel
from ...views.scene import Scene
from ...views.svg import scene_html
from ..collect.files import digest
from ..records import Grade, Score, Student
from .sheets import file_entry, sentences

OUTCOMES = ("passed", "part marks", "wrong or error", "not attempted")
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)  # names that Windows refuses

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__ or ""),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
_templates.globals.update(points_text=feedback.points_text, catalogue=catalogue)


def page_names(students: list[Student]) -> dict[str, str]:
    """A file name for each student that is safe, and distinct even where case is ignored."""
    stems = {s.name: re.sub(r"[^\w-]+", "_", s.name).strip("_")[:50] or "student" for s in students}
    uses = Counter(stem.casefold() for stem in stems.values())
    return {
        name: f"feedback/{stem}.html"
        if uses[stem.casefold()] == 1 and not RESERVED.fullmatch(stem)
        else f"feedback/{stem}-{digest(name.encode())[:8]}.html"
        for name, stem in stems.items()
    }


class Pages(contextlib.ExitStack):
    """Takes grades one at a time, and keeps only tallies of them in memory."""

    def __init__(self, folder: Path, course: Course, students: list[Student]) -> None:
        super().__init__()
        self.folder, self.course, self.names = folder, course, page_names(students)
        self.rows: list[dict[str, Any]] = []
        self.outcomes = {exercise.id: Counter[str]() for exercise in course.exercises}
        self.misconceptions = Counter[tuple[str, str | None]]()
        self._spools = {
            name: self.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115
            for name in ["(files)", *(question.id for question in course.written)]
        }
        (folder / "feedback").mkdir()

    def add(self, grade: Grade) -> str:
        """Write a student's page, and return its place in the folder."""
        name, page = grade.student.name, self.names[grade.student.name]
        self._write(page, "feedback.html", grade=grade)
        row = {"student": name, "page": page, "status": grade.status, "total": grade.total}
        row |= {"reason": sentences(grade.reasons), "warnings": sentences(grade.warnings)}
        self.rows.append(row | {"concerns": list(map(str, grade.warnings + grade.concerns))})
        for file in grade.files:
            self._spool("(files)", student=name, **file_entry(file))
        for question, score in grade.scores.items():
            if score.answer:
                shown = {key: getattr(score, key) for key in ("answer", "points", "comment")}
                self._spool(question, student=name, **shown)
            elif question in self.outcomes and score.points is not None:
                self.outcomes[question][_outcome(score)] += 1
            if score.outcome:
                self.misconceptions[question, score.outcome.result.misconception] += 1
        return page

    def finish(self, facts: dict[str, Any]) -> None:
        known = {exercise.id: exercise.misconceptions for exercise in self.course.exercises}
        commonest = [
            (count, question, known[question][name].message)
            for (question, name), count in self.misconceptions.most_common()
            if name and name in known[question]
        ]
        totals = [row["total"] for row in self.rows if row["total"] is not None]
        self._write(
            "report.html",
            "report.html",
            rows=self.rows,
            statuses=Counter(row["status"] for row in self.rows),
            median=float(np.median(totals)) if totals else None,
            histogram=_histogram(totals, self.course.total),
            outcomes=self.outcomes,
            outcome_names=OUTCOMES,
            commonest=commonest[:12],
            files=self._spooled("(files)"),
            **facts,
        )
        answers = {question.id: self._spooled(question.id) for question in self.course.written}
        self._write("written.html", "written.html", answers=answers)

    def _spool(self, name: str, /, **entry: Any) -> None:
        print(json.dumps(entry), file=self._spools[name])

    def _spooled(self, name: str) -> Iterator[dict[str, Any]]:
        self._spools[name].seek(0)
        return map(json.loads, self._spools[name])

    def _write(self, place: str, template: str, **values: Any) -> None:
        with (self.folder / place).open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(
                _templates.get_template(template).generate(course=self.course, **values)
            )


def _outcome(score: Score) -> str:
    if score.status is Status.PASSED or (score.points or 0) >= score.max_points > 0:
        return OUTCOMES[0]
    return OUTCOMES[1 if score.points else 3 if score.status is Status.BLANK else 2]


def _histogram(totals: list[float], most: float) -> str:
    width = max(1, int(np.ceil((most + 1) / 16)))
    counts = np.bincount((np.array(totals) // width).astype(int), minlength=int(most // width) + 1)
    middles = [width * k + (width - 1) / 2 for k in range(len(counts))]
    axis = "total points" + f", in bands of {width}" * (width > 1)
    panel = bars_panel("", middles, counts.tolist(), axis, "students")
    return scene_html(Scene("The number of students with each total", [panel]), enlarge=True)
