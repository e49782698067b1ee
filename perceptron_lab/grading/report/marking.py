"""What goes into written.html, the page on which written answers are marked."""

import base64
import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any

from ...exercises.syllabus import Course
from ..collect.files import digest
from ..records import Mark, Score, Student
from ..score.markers import FORMAT, Inbox, state
from ..score.marks import owner_code
from ..score.totals import LONGEST_WRITTEN
from . import prose
from .spool import Spool

SCRIPT = Path(__file__).with_name("templates") / "marking.js"


class MarkingPage:
    """Identical answers are one card. Each card's text, and each picture, is stored once."""

    def __init__(self, course: Course, answers: Spool, pictures: Spool) -> None:
        self.course, self.answers, self.pictures = course, answers, pictures
        self._stored: set[str] = set()
        self._cards = {
            q.id: defaultdict[str, list[tuple[Student, Mark]]](list) for q in course.written
        }

    def add(self, student: Student, question: str, score: Score) -> None:
        work = digest(score.work.encode())[:16]
        if work not in self._cards[question]:
            typed = "\n\n".join(p.text for version in score.versions for p in version.passages)
            html = prose.answer(score.versions)
            self.answers.add(id=f"{question}-{work}", html=html, typed=typed[:LONGEST_WRITTEN])
        self._cards[question][work].append((student, score.mark))
        for picture in (picture for version in score.versions for picture in version.pictures):
            if picture.address and picture.sha256 not in self._stored:
                self._stored.add(picture.sha256)
                self.pictures.add(id=picture.sha256, address=picture.address)

    def identical(self) -> list[tuple[str, list[str]]]:
        return [
            (question, [student.name for student, _ in members])
            for question, cards in self._cards.items()
            for members in sorted(cards.values(), key=len, reverse=True)
            if len(members) > 1
        ]

    def values(self, inbox: Inbox, seed: int) -> dict[str, Any]:
        """For the template. Cards are in the order of their digests, which gives no name away."""

        def member(question: str, student: Student, mark: Mark) -> dict[str, Any]:
            entry = {"name": student.name, "owner": owner_code(student), "state": state(mark)}
            merged = inbox.merged(f"{owner_code(student)} {question}")
            return entry | {"comment": mark.comment, "changed": mark.is_stale, "merged": merged}

        questions = [
            {
                "id": q.id,
                "most": float(f"{self.course.points[q.id]:g}"),
                "question": prose.instructors(q.question),
                "answer": prose.instructors(q.answer),
                "rubric": prose.rubric(q, self.course.points[q.id]),
                "cards": [
                    {"work": work, "members": [member(q.id, *each) for each in members]}
                    for work, members in sorted(self._cards[q.id].items())
                ],
            }
            for q in self.course.written
        ]
        script = SCRIPT.read_text("utf-8")
        folder = digest(f"results {seed}".encode())[:12]
        return {
            "data": {"format": FORMAT, "folder": folder, "questions": questions},
            "answers": self.answers,
            "pictures": self.pictures,
            "script": script,
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        }
