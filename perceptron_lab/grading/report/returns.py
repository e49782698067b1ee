"""feedback.zip: finished pages, named so that the LMS gives each to its owner and nobody else."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path

from ..collect.layouts import Entry
from ..records import Layout, Notice, Standing, Student
from .gradebook import Gradebook, Moodle
from .pages import Row

NEEDS_WORKSHEET = (
    "For feedback.zip, pass Moodle's grading worksheet with --gradebook. Only that tells a group's "
    "number from a student's"
)
# Canvas gives a returned file the name of the student's own, and Jupyter quotes how it begins.
RENAME = b"<!-- Rename to .html to read it -->\n"


def write_returns(
    folder: Path, rows: list[Row], layout: Layout, book: Gradebook | None
) -> list[Notice]:
    rows = [row for row in rows if row.student.files]
    if not (final := [row for row in rows if row.status is Standing.GRADED]):
        return []
    if layout is Layout.MOODLE:
        if not isinstance(book, Moodle):
            return [Notice(NEEDS_WORKSHEET)]
        names = _moodle_names([row.student for row in rows], book)
    elif layout is Layout.CANVAS:
        names = {row.student.name: _canvas_names(row.student) for row in final}
    else:
        names = {row.student.name: [Path(row.page).name] for row in final}
    with zipfile.ZipFile(folder / "feedback.zip", "w") as archive:
        for row in final:
            page = RENAME * (layout is Layout.CANVAS) + (folder / row.page).read_bytes()
            for name in names[row.student.name]:
                archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED, 1)
    left = tuple(row.student.name for row in final if not names[row.student.name])
    line = f"feedback.zip has the pages of {len(final) - len(left)} of {len(rows)}"
    line += f", named for {layout}" * (layout in (Layout.CANVAS, Layout.MOODLE))
    line += f". Without a final grade yet: {len(rows) - len(final)}" * (len(final) < len(rows))
    by_hand = Notice(f"{layout} cannot be told whose these are, so send them from feedback/", left)
    return [Notice(line), by_hand][: 1 + bool(left)]


def _plain(name: str) -> str:
    """Both systems split a file's name at its underscores."""
    return " ".join(re.findall(r"[^\W_]+", name)) or "student"


def _canvas_names(student: Student) -> list[str]:
    """Canvas takes the first two numbers in a name for a user, and for a file of theirs."""
    for file in sorted(student.files, key=lambda file: not file.is_work):
        for depth in range(1, len(file.parts) + 1):
            _, named = Entry(file.parts[:depth], (file,)).lms or (None, {})
            if named.get("upload") and named["id"] == student.lms_id:
                name = _plain(re.sub(r"\d", "", student.bare_name))
                return [f"{name}_{student.lms_id}_{named['upload']}_feedback.html"]
    return []


def _moodle_names(students: list[Student], book: Moodle) -> dict[str, list[str]]:
    """In a group assignment, some versions of Moodle take the number in a name for a participant's,
    and others for a group's. A number is used only if it reaches no outsider either way.
    """
    own = {s.name: book.rows_of(s) if s.layout is Layout.MOODLE else [] for s in students}
    groups = [s for s in students if own[s.name] and not book.own_row(s)]
    reached = defaultdict(set, {number: set(rows) for number, rows in book.by_id.items()})
    for group in groups:
        reached[group.lms_id].update(own[group.name])
    # A group that handed nothing in has a number that we cannot know.
    knows_all = not groups or len({k for s in groups for k in own[s.name]}) == len(book.rows)
    names = {}
    for student in students:
        rows = own[student.name]
        labels = {re.sub(r"\D", "", book.rows[k][0]): book.rows[k][1] for k in rows if knows_all}
        labels |= {student.lms_id: student.bare_name} if rows and student.lms_id else {}
        names[student.name] = [
            f"{_plain(label)}_{number}_assignsubmission_file_feedback.html"
            for number, label in labels.items()
            if reached[number] <= set(rows) and all(len(book.claims[k]) == 1 for k in rows)
        ]
    return names
