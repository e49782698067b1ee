"""grades.csv and results.json, written a student at a time."""

import contextlib
import csv
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ...exercises.syllabus import Course
from ..folder import FORMAT_VERSION, as_text
from ..records import Fate, Grade, Score, Standing


def sentences(notes: Iterable[Any]) -> str:
    return " ".join(map(str, notes))


def file_entry(file: Fate) -> dict[str, Any]:
    return {"path": file.path, "sha256": file.sha256, "use": str(file.use)}


@contextlib.contextmanager
def sheets(
    folder: Path, course: Course, facts: dict[str, Any]
) -> Iterator[Callable[[Grade, str], None]]:
    with (
        # Excel needs the mark to read UTF-8.
        (folder / "grades.csv").open("w", encoding="utf-8-sig", newline="") as table,
        (folder / "results.json").open("w", encoding="ascii", newline="") as results,
    ):
        writer = csv.writer(table)
        writer.writerow(["student", "status", "total", "max_total", *course.questions, "notes"])
        head = json.dumps({"format_version": FORMAT_VERSION, **facts}, indent=1)
        results.write(head.removesuffix("\n}") + ',\n "students": [\n')
        separators = iter([""])

        def add(grade: Grade, page: str) -> None:
            writer.writerow(_row(grade))
            results.write(next(separators, ",\n") + json.dumps(_entry(grade, page)))

        yield add
        results.write("\n]}\n")


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def _row(grade: Grade) -> list[str]:
    scores = grade.scores.values()
    points = [s.status if s.status is Standing.PENDING else _number(s.points) for s in scores]
    adjusted = [f"{grade.earned:g} adjusted by {grade.adjustment}."] * bool(grade.adjustment)
    notes = as_text(sentences([*grade.reasons, *grade.warnings, *grade.concerns, *adjusted]))
    totals = _number(grade.total), _number(grade.max_total)
    return [as_text(grade.student.name), grade.status, *totals, *points, notes]


def _entry(grade: Grade, page: str) -> dict[str, Any]:
    student = grade.student
    entry: dict[str, Any] = {"student": student.name, "feedback": page}
    entry |= {name: getattr(student, name) for name in ("lms", "lms_id", "late")}
    for name in ("sha256", "max_total", "status", "total", "pending", "comment"):
        entry[name] = getattr(grade, name)
    return entry | {
        "files": list(map(file_entry, grade.files)),
        "reason": sentences(grade.reasons),
        "total_overridden": grade.override is not None,
        "adjustment": str(grade.adjustment or ""),
        "warnings": list(map(str, grade.warnings)),
        "concerns": list(map(str, grade.concerns)),
        "questions": {name: _question(score) for name, score in grade.scores.items()},
    }


def _question(score: Score) -> dict[str, Any]:
    entry: dict[str, Any] = {"misconception": None, "message": str(score.reason or "")}
    if score.outcome:
        entry = {k: v for k, v in vars(score.outcome.result).items() if k not in ("id", "sketch")}
    entry |= {name: getattr(score, name) for name in ("status", "points", "max_points", "comment")}
    return entry | {n: getattr(score, n) for n in ("answer", "by_instructor") if getattr(score, n)}
