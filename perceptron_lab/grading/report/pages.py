"""The HTML pages: feedback for each student, the class report, and the written answers."""

import contextlib
import re
from collections import Counter
from dataclasses import dataclass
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
from ..records import Grade, Score, Standing, Student
from ..score.markers import Inbox
from . import prose
from .marking import MarkingPage
from .sheets import file_entry, sentences
from .spool import Spool

OUTCOMES = ("passed", "part marks", "wrong or error", "not attempted")
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)  # names that Windows refuses

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__ or ""),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
_templates.globals.update(points_text=feedback.points_text, catalogue=catalogue, prose=prose)
_templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False}


@dataclass(frozen=True)
class Row:
    """What is kept of a grade once its page is written."""

    student: Student
    page: str
    status: Standing
    total: float | None
    pending: float
    reason: str
    warnings: str
    concerns: list[str]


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
        self.rows: list[Row] = []
        self.outcomes = {name: Counter[str]() for name in course.automatic}
        self.misconceptions = Counter[tuple[str, str]]()
        self._files, *spools = (self.enter_context(Spool()) for _ in range(3))
        self._marking = MarkingPage(course, *spools)
        (folder / "feedback").mkdir()

    def add(self, grade: Grade) -> str:
        """Write a student's page, and return its place in the folder."""
        name, page = grade.student.name, self.names[grade.student.name]
        self._write(page, "feedback.html", grade=grade)
        reason, warnings = sentences(grade.reasons), sentences(grade.warnings)
        facts = grade.student, page, grade.status, grade.total, grade.pending, reason, warnings
        self.rows.append(Row(*facts, list(map(str, grade.warnings + grade.concerns))))
        for file in grade.files:
            self._files.add(student=name, **file_entry(file))
        for question, score in grade.scores.items():
            if score.answer:
                self._marking.add(grade.student, question, score)
            elif question in self.outcomes and score.points is not None:
                self.outcomes[question][_outcome(score)] += 1
            if score.outcome:
                self.misconceptions.update(
                    (question, w) for w in score.outcome.result.causes.values()
                )
        return page

    def finish(self, facts: dict[str, Any], inbox: Inbox, seed: int) -> None:
        commonest = [(count, *told) for told, count in self.misconceptions.most_common(12)]
        totals = [row.total or 0 for row in self.rows if row.status is Standing.GRADED]
        self._write(
            "report.html",
            "report.html",
            rows=self.rows,
            statuses=Counter(row.status for row in self.rows),
            median=float(np.median(totals)) if totals else None,
            histogram=_histogram(totals, self.course.total) if totals else "",
            outcomes=self.outcomes,
            outcome_names=OUTCOMES,
            commonest=commonest,
            identical=self._marking.identical(),
            files=self._files,
            **facts,
        )
        self._write("written.html", "written.html", **self._marking.values(inbox, seed))

    def _write(self, place: str, template: str, **values: Any) -> None:
        with (self.folder / place).open(
            "w", encoding="utf-8", errors="replace", newline=""
        ) as file:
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
