"""marks.csv: the instructor's points, comments and overrides. Grading only ever adds to it."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from ...datasets.tables import normal_form
from ...exercises.syllabus import Course
from ..collect.files import digest
from ..folder import Sheet, as_text
from ..records import Student

COLUMNS = ["student", "question", "points", "out_of", "comment", "ref"]
TOTAL = "total"


@dataclass(frozen=True)
class Mark:
    points: float | None = None
    comment: str = ""
    is_stale: bool = False  # the work has changed since the points were given


def _code(text: str) -> str:
    return "x" + digest(text.encode())[:8]  # the letter keeps it from looking like a number


def _owner_code(student: Student) -> str:
    return _code(student.lms + student.lms_id or student.name)


class Marks:
    """The sheet as it stands. `strays` describes the marks that fit no student or question."""

    def __init__(self, path: Path, students: list[Student], course: Course) -> None:
        self.sheet, self.course = Sheet(path, COLUMNS), course
        self.strays: list[str] = []
        self._marks: dict[tuple[str, str], tuple[Mark, int, list[str]]] = {}
        self._first_new = len(self.sheet.table.records)
        self._by_code = {_owner_code(student): student for student in students}
        self._by_name = {as_text(student.name): [student] for student in students}
        self._by_alias = defaultdict(list)
        for student in students:
            for alias in {student.name, student.bare_name, student.lms_id} - {""}:
                self._by_alias[normal_form(alias)].append(student)
        questions = {normal_form(name): name for name in [*course.questions, TOTAL]}
        for number, row in self.sheet.rows():
            who, what, points, _, comment, ref = (self.sheet.get(row, name) for name in COLUMNS)
            mark, question = Mark(self._points(points, number), comment), normal_form(what)
            owner = self._student(who, ref, number, is_used=mark != Mark())
            if owner and question in questions:
                self._add(owner.name, questions[question], mark, number, row)
            elif mark != Mark():
                self.strays.append(f"row {number} ({who}, {what})")

    def _refuse(self, row: int, why: str) -> ValueError:
        return ValueError(f"{self.sheet.path}, row {row}: {why}")

    def _student(self, who: str, ref: str, row: int, is_used: bool) -> Student | None:
        """The name says whose a row is. Its ref must agree, and never decides alone."""
        if ref and not re.fullmatch(r"x[0-9a-f]{8}-x[0-9a-f]{8}", ref):
            raise self._refuse(
                row, f"{ref!r} is not a ref. Put quotes round a comment with a comma."
            )
        named = self._by_name.get(who) or self._by_alias.get(normal_form(who.lstrip("'")), [])
        if owner := self._by_code.get(ref.partition("-")[0]):
            # A spreadsheet turns 007 into 7, and an LMS's name for an id can change.
            as_number = owner.name.lstrip("0") == who
            if owner in named or as_number or (owner.lms and who.endswith(f" ({owner.lms_id})")):
                return owner
            if is_used:
                why = f"the student is {who!r}, but the ref is that of {owner.name}'s work."
                raise self._refuse(row, f"{why} Correct the name, or empty the ref.")
        if len(named) > 1 and is_used:
            raise self._refuse(row, f"{who!r} could be {' or '.join(s.name for s in named)}.")
        return named[0] if len(named) == 1 else None

    def _points(self, text: str, row: int) -> float | None:
        if text and not re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text):
            raise self._refuse(row, f"expected a number, 0 or more, not {text!r}.")
        return float(text.replace(",", ".")) if text else None

    def _add(self, student: str, question: str, mark: Mark, number: int, row: list[str]) -> None:
        first, *place = self._marks.get((student, question), (Mark(), number, row))
        if None not in (first.points, mark.points) and first.points != mark.points:
            why = f"rows {place[0]} and {number} give {student} different points for {question}."
            raise self._refuse(number, f"{why} Delete one.")
        comment = " ".join(dict.fromkeys(filter(None, (first.comment, mark.comment))))
        if mark.points is None and (student, question) in self._marks:
            mark, number, row = self._marks[student, question]
        self._marks[student, question] = replace(mark, comment=comment), number, row

    def offer(self, student: Student, question: str) -> None:
        """See that a written answer has a row."""
        if (student.name, question) not in self._marks:
            row = self.sheet.add(student=as_text(student.name), question=question)
            self._marks[student.name, question] = Mark(), 0, row

    def get(self, student: Student, question: str, work: str, shown: str) -> Mark:
        """The mark, tied from now on to `work`. One that was tied to it as `shown` still holds."""
        mark, number, row = self._marks.get((student.name, question), (Mark(), 0, []))
        if not row:
            return mark
        most, ref = (
            f"{self.course.points.get(question, self.course.total):g}",
            self.sheet.get(row, "ref"),
        )
        if mark.points is None or not self.sheet.get(row, "out_of"):
            self.sheet.put(row, out_of=most)
        if mark.points is None or not ref or ref.endswith(_code(shown)):
            self.sheet.put(row, ref=(ref := f"{_owner_code(student)}-{_code(work)}"))
        out_of = self._points(self.sheet.get(row, "out_of"), number)
        if mark.points is not None and out_of != float(most):
            why = f"it is out of {out_of:g}, and {question} is out of {most} for these lessons."
            raise self._refuse(number, f"{why} Correct the row, or --lessons.")
        if (mark.points or 0) > float(most):
            raise self._refuse(number, f"it gives {mark.points:g} out of {most}.")
        return replace(mark, is_stale=not ref.endswith(_code(work)))

    def save(self, path: Path) -> None:
        order, records = list(self.course.questions), self.sheet.table.records
        new = records[self._first_new :]
        new.sort(key=lambda row: order.index(self.sheet.get(row, "question")))
        records[self._first_new :] = new
        self.sheet.save(path)
