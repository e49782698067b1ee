"""marks.csv: the instructor's points, comments and overrides. Grading only ever adds to it."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ...datasets.tables import normal_form
from ...exercises.syllabus import Course
from ..collect.files import digest
from ..collect.layouts import words_of
from ..collect.owners import Roster, newcomer
from ..folder import Sheet, as_text, from_text
from ..records import Adjustment, Mark, Notice, Student
from .markers import Inbox, joined, merged

COLUMNS = ["student", "question", "points", "out_of", "comment", "ref"]
FROM_THE_PAGE = ["lines_earned", "marked_by", "disagreement"]
TOTAL = "total"
NO_WORK = "no submission"
NUMBER = r"\d+(?:[.,]\d*)?|[.,]\d+"


def _code(text: str) -> str:
    return "x" + digest(text.encode())[:8]  # the letter keeps it from looking like a number


def owner_code(student: Student) -> str:
    return _code(student.lms + student.lms_id or student.name)


class Marks:
    """The sheet as it stands. `students` has the class, and then those with only a total here."""

    def __init__(self, folder: Path, roster: Roster, course: Course) -> None:
        self.sheet, self.course = Sheet(folder / "marks.csv", COLUMNS, FROM_THE_PAGE), course
        self.inbox, self.students, self._strays = Inbox(folder), list[Student](), list[str]()
        self._marks: dict[tuple[str, str], tuple[Mark, int, list[str]]] = {}
        self._first_new = len(self.sheet.table.records)
        self._by_code, self._by_name = dict[str, Student](), dict[str, list[Student]]()
        self._by_alias = defaultdict[str, list[Student]](list)
        for student in roster.students:
            self._enrol(student)
        questions = {normal_form(name): name for name in [*course.questions, TOTAL]}
        rows = [(normal_form(self.sheet.get(r, "question")), n, r) for n, r in self.sheet.rows()]
        for question, number, row in sorted(rows, key=lambda each: each[0] != TOTAL):
            who, what, _, _, _, ref = (self.sheet.get(row, name) for name in COLUMNS)
            mark = self._read(row, number, question == TOTAL)
            owner = self._student(who, ref, number, is_used=mark != Mark())
            is_set = who and question == TOTAL and mark.points is not None
            if not owner and is_set and (not ref or ref.endswith(_code(NO_WORK))):
                self._enrol(owner := self._absentee(from_text(who), roster, number))
            elif owner and owner.files and is_set and ref.endswith(_code(NO_WORK)):
                why = f"it gives {who} a total for no submission, and now there is one."
                raise self._refuse(number, f"{why} Delete the row, or empty its ref to keep it.")
            if owner and question in questions:
                self._add(owner.name, questions[question], mark, number, row)
            elif mark != Mark():
                self._strays.append(f"row {number} ({who}, {what})")

    def _enrol(self, student: Student) -> None:
        self.students.append(student)
        self._by_code[owner_code(student)] = student
        self._by_name[as_text(student.name)] = [student]
        for alias in {student.name, student.bare_name, student.lms_id} - {""}:
            self._by_alias[normal_form(alias)].append(student)

    def _absentee(self, name: str, roster: Roster, row: int) -> Student:
        """Canvas makes lovelaceada of Ada Lovelace, so a name with the same letters is in doubt."""
        letters = sorted("".join(words_of(name)))
        for student in roster.students:
            if student.lms_id and sorted("".join(words_of(student.bare_name))) == letters:
                why = f"is {name!r} {student.name}? Write that; or add the id of the other."
                raise self._refuse(row, why)
        return newcomer(name, roster.layout)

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
        if not named and (with_id := re.fullmatch(r".* \((\w+)\)", who)):
            named = [s for s in self._by_alias.get(normal_form(with_id[1]), []) if s.lms_id]
            if named and is_used:
                raise self._refuse(
                    row, f"the student is {who!r}, but that id is {named[0].name}'s."
                )
        if len(named) > 1 and is_used:
            raise self._refuse(row, f"{who!r} could be {' or '.join(s.name for s in named)}.")
        return named[0] if len(named) == 1 else None

    def _points(self, text: str, row: int) -> float | None:
        if text and not re.fullmatch(NUMBER, text):
            advice = " Only a total takes an adjustment, such as -2 or -10%." * (text[0] in "+-−")
            raise self._refuse(row, f"expected a number, 0 or more, not {text!r}.{advice}")
        return float(text.replace(",", ".")) if text else None

    def _read(self, row: list[str], number: int, is_total: bool) -> Mark:
        points, comment, lines, by, disagreement = (
            from_text(self.sheet.get(row, name)).replace("\r\n", "\n")
            for name in ("points", "comment", *FROM_THE_PAGE)
        )
        if not re.fullmatch("[yn]*", lines := "".join(lines.lower().split())):
            raise self._refuse(number, f"lines_earned takes y or n for each line, not {lines!r}.")
        if is_total and (signed := re.fullmatch(rf"([-−–+])\s*({NUMBER})\s*(%?)", points)):
            amount = self._points(signed[2], number) or 0
            if signed[1] == "+":  # a spreadsheet would save it as a plain total
                self.sheet.put(row, points=as_text(points))
            change = Adjustment(amount if signed[1] == "+" else -amount, bool(signed[3]))
            return Mark(comment=comment, adjustment=change)
        return Mark(self._points(points, number), comment, lines, by, disagreement)

    def _add(self, student: str, question: str, mark: Mark, number: int, row: list[str]) -> None:
        first, *place = self._marks.get((student, question), (Mark(), number, row))
        old, new = ((each.points, each.adjustment) for each in (first, mark))
        if (None, None) not in (old, new) and old != new:
            why = f"rows {place[0]} and {number} give {student} different points for {question}."
            raise self._refuse(number, f"{why} Delete one.")
        comment = joined(first.comment, mark.comment) if first.comment else mark.comment
        if new == (None, None) and (student, question) in self._marks:
            mark, number, row = self._marks[student, question]
        self._marks[student, question] = replace(mark, comment=comment), number, row

    def offer(self, student: Student, question: str) -> None:
        """See that a written answer has a row."""
        if (student.name, question) not in self._marks:
            row = self.sheet.add(student=as_text(student.name), question=question)
            self._marks[student.name, question] = Mark(), 0, row

    def get(self, student: Student, question: str, work: str, shown: str) -> Mark:
        """The mark, tied from now on to `work`. One that was tied to it as `shown` still holds."""
        if news := self.inbox.take(f"{owner_code(student)} {question}"):
            self.offer(student, question)
        mark, number, row = self._marks.get((student.name, question), (Mark(), 0, []))
        if not row:
            return mark
        most = f"{self.course.points.get(question, self.course.total):g}"
        ref, is_tied = self.sheet.get(row, "ref"), mark.points is not None
        for given in news:
            mark, is_theirs = merged(mark, given, digest(work.encode()), float(most))
            is_tied &= not is_theirs
            self._write(row, mark)
        if not is_tied or not self.sheet.get(row, "out_of"):
            self.sheet.put(row, out_of=most)
        if not is_tied or not ref or ref.endswith(_code(shown)):
            self.sheet.put(row, ref=(ref := f"{owner_code(student)}-{_code(work)}"))
        out_of = self._points(self.sheet.get(row, "out_of"), number)
        if mark.points is not None and out_of != float(most):
            why = f"it is out of {out_of:g}, and {question} is out of {most} for these lessons."
            raise self._refuse(number, f"{why} Correct the row, or --lessons.")
        if (mark.points or 0) > float(most):
            raise self._refuse(number, f"it gives {mark.points:g} out of {most}.")
        return replace(mark, is_stale=not ref.endswith(_code(work)))

    def _write(self, row: list[str], mark: Mark) -> None:
        points = "" if mark.points is None else f"{mark.points:g}"
        texts = map(as_text, (mark.comment, mark.lines, mark.by, mark.disagreement))
        points = points.replace(".", "," if self.sheet.table.delimiter == ";" else ".")
        self.sheet.put(
            row, points=points, **dict(zip(["comment", *FROM_THE_PAGE], texts, strict=True))
        )

    def save(self, folder: Path) -> list[Notice]:
        order, records = list(self.course.questions), self.sheet.table.records
        new = records[self._first_new :]
        new.sort(key=lambda row: order.index(self.sheet.get(row, "question")))
        records[self._first_new :] = new
        self.sheet.save(folder / self.sheet.path.name)
        strays = "These rows of marks.csv fit no student or question being graded, and do not count"
        return self.inbox.save(folder) + [Notice(strays, tuple(self._strays))] * bool(self._strays)
