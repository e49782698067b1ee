"""`perceptron-lab grade`: collect, run, score and report."""

import contextlib
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..exercises.syllabus import Course, Selection
from .collect.files import close_archives, list_files
from .collect.owners import Roster, roster
from .folder import Folder
from .records import Examined, Notice, Standing
from .report.gradebook import Gradebook, read_gradebook
from .report.pages import Pages, Row
from .report.returns import write_returns
from .report.sheets import file_entry, sheets
from .run.choice import choose
from .run.workers import Settings, cores, examine_class
from .score.lessons import agreed_lessons, attempts, listed
from .score.marks import Marks
from .score.totals import marked_grade, shared_ids, unmarked_grade

MOST_NAMED = 5  # in a list on the console; the report has them all


class _Progress(tqdm):
    monitor_interval = 0  # no thread of its own, since workers are forked


def grade(
    submissions: Path,
    out: Path,
    selection: Selection,
    *,
    sandbox: str | None = None,
    allow_unconfined: bool = False,
    jobs: int | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
) -> int:
    """Grade a download into the folder `out`. Returns 1 if anybody could not be graded, else 0."""
    if jobs is not None and jobs < 1:
        raise ValueError("--jobs must be 1 or more.")
    if column and not gradebook:
        raise ValueError("--column needs --gradebook.")
    if submissions.resolve() == out.resolve():
        raise ValueError("--out must not be the folder of submissions itself.")
    kind = choose(sandbox, allow_unconfined)
    course, folder = selection.course(), Folder(out)
    book = read_gradebook(gradebook, column) if gradebook else None
    with (
        tempfile.TemporaryDirectory(prefix="perceptron-lab-", ignore_cleanup_errors=True) as work,
        contextlib.ExitStack() as stack,
    ):
        stack.callback(close_archives)
        download = submissions.resolve().name if submissions.is_dir() else submissions.stem
        found = roster(list_files(submissions, Path(work), skip=out), download, out / "owners.csv")
        if not (students := found.students):
            raise ValueError(f"There are no notebooks in {submissions}.")
        Marks(out, found, course)  # a slip there should not wait for the end
        seed = folder.seed()
        if course.private:  # nor should one in the instructor's file
            course.keys(seed)
        hidden = filter(None, (submissions, out, selection.exercises, gradebook))
        settings = Settings(selection, seed, kind, tuple(hidden), Path(work), folder)
        made: Any = examine_class(students, settings, jobs or cores())
        stack.callback(made.close)
        fresh = sum(_Progress(made, "grading", len(students), unit=" students", leave=False))

    course, source, warnings = _what_was_set(course, selection, folder, found)
    facts = {
        "lessons": course.lessons,
        "max_total": course.total,
        "layout": found.layout,
        "confinement": kind,
        "other_files": list(map(file_entry, found.unowned)),
    }
    rows = _write(folder, found, course, book, facts, warnings)
    print(f"Graded {fresh} and kept {len(students) - fresh} unchanged.", end=" ")
    print(f"Layout: {found.layout}. Confinement: {facts['confinement']}.")
    print(f"Lessons {listed(course.lessons)} ({source}), out of {course.total:g} points.")
    return _sum_up(rows, warnings, out)


def _what_was_set(
    course: Course, selection: Selection, folder: Folder, found: Roster
) -> tuple[Course, str, list[Notice]]:
    """The course cut down to the lessons that count; how those are known; and any warnings."""
    counts, size = attempts(folder.recall(student.name)[1] for student in found.students)
    lessons, source = (
        folder.earlier.get("lessons", []),
        "as last graded here; --lessons changes them",
    )
    if selection.lessons or course.chosen:
        lessons, source = course.lessons, "as you chose"
    elif not counts:  # no notebook could be run, so every grade is blank whatever was set
        lessons, source = lessons or course.lessons, "no notebook shows which were set"
    elif not lessons or not set(lessons) <= set(course.lessons):
        lessons, source = agreed_lessons(counts, size), "those that the class attempted"
    course = course.only(lessons)
    others = sorted(set(counts) - set(lessons))
    warnings = [
        Notice(f"{counts[n]} of {size} attempted lesson {n}, which does not count") for n in others
    ]
    if (before := folder.earlier.get("max_total", course.total)) != course.total:
        warnings.append(Notice(f"Take care: the last run here was out of {before:g} points"))
    return course, source, warnings


def _write(
    folder: Folder,
    found: Roster,
    course: Course,
    book: Gradebook | None,
    facts: dict[str, Any],
    notices: list[Notice],
) -> list[Row]:
    """Write every output or none, add to `notices`, and return a summary of each student."""
    marks, kept = Marks(folder.path, found, course), list[str]()
    shared = shared_ids((s, folder.recall(s.name)[1]) for s in found.students if course.by_hand)
    with folder.draft(kept) as draft, Pages(draft, course, marks.students) as pages:
        with sheets(draft, course, facts) as add_to_sheets:
            for student in marks.students:
                examined = folder.recall(student.name)[1] if student.files else Examined("", ())
                grade = unmarked_grade(student, examined, course)
                grade = marked_grade(replace(grade, warnings=(*shared[student.name],)), marks)
                add_to_sheets(grade, pages.add(grade))
                if book:
                    book.add(grade)
        notices += marks.save(draft)
        names = {page.casefold() for page in pages.names.values()}
        if gone := sorted(Path(p).stem for p in folder.pages() if p.casefold() not in names):
            advice = "Grade late work together with the rest. Not in this download, so now left out"
            notices.append(Notice(advice, tuple(gone)))
        if book:
            notices += book.save(draft / "gradebook-filled.csv", course.total)
        notices += write_returns(draft, pages.rows, found.layout, book)
        pages.finish(facts | {"notices": notices}, marks.inbox, folder.seed())
    if kept:
        advice = f"Change grades only in marks.csv. Moved to {folder.path / 'kept'}"
        notices.append(Notice(f"{advice}, as edited or out of date", tuple(kept)))
    return pages.rows


def _sum_up(rows: list[Row], notices: list[Notice], out: Path) -> int:
    for notice in notices:
        names, more = notice.names[:MOST_NAMED], len(notice.names) - MOST_NAMED
        listing = f": {'; '.join(names)}" * bool(names) + f"; and {more} more" * (more > 0)
        print(f"{notice.text}{listing}.")
    for heading, lines in (
        ("Could not grade", [f"{r.student.name}: {r.reason}" for r in rows if r.reason]),
        ("Check", [f"{r.student.name}: {r.warnings}" for r in rows if r.warnings]),
    ):
        for line in lines[:MOST_NAMED]:
            print(heading, line)
        if len(lines) > MOST_NAMED:
            print(f"{heading} {len(lines) - MOST_NAMED} more, who are named in the report.")
    statuses = Counter(row.status for row in rows)
    if pending := statuses[Standing.PENDING]:
        print(
            f"Pending: {pending}. Mark them in {out / 'written.html'}, put the file that it saves "
            "beside it, and run this again."
        )
    flagged = sum(bool(row.reason or row.concerns) for row in rows)
    print(
        f"Grades are in {out / 'grades.csv'}. Needing a look: {flagged}; see {out / 'report.html'}."
    )
    return 1 if statuses[Standing.UNGRADED] else 0
