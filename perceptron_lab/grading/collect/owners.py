"""Whose work is it? Known from the download's layout, or asked of the instructor in owners.csv."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from ...datasets.tables import normal_form
from ..folder import Sheet, as_text
from ..records import Fate, Layout, Remark, Student
from .files import File
from .layouts import Entry, owners, people, person, stem, submissions

COLUMNS = ["path", "student", "checked", "why"]
PLAIN = (Layout.FOLDERS, Layout.FILES)
NO_IDS = (*PLAIN, Layout.BLACKBOARD)  # layouts in which a name is all that tells owners apart

Claims = dict[str, list[tuple[Entry, Student]]]
Doubt = tuple[Entry, str, str]  # an entry, the owner that we propose, and why we ask


@dataclass(frozen=True)
class Roster:
    layout: Layout
    students: list[Student]
    unowned: list[Fate]


def roster(files: list[File], download: str, path: Path) -> Roster:
    """Raises ValueError while any doubt is unsettled in the sheet at `path`, having listed it."""
    everything = Entry((), tuple(file for file in files if not file.is_clutter))
    claims: Claims = defaultdict(list)
    for entry, student in owners(list(submissions(everything, download)), download):
        claims[student.name].append((entry, student))
    layouts = Counter(student.layout for own in claims.values() for _, student in own)
    layout = max(Layout, key=lambda layout: (layouts[layout], layout not in PLAIN))
    doubts = [*_merged(claims), *_split(claims), *_misfits(claims, layout)]
    settled = _settle(Sheet(path, COLUMNS), doubts, layout)

    known = {name: own[0][1] for name, own in claims.items()}
    spellings = {normal_form(name): name for name in known}
    placed = {f.parts: (f, s) for own in claims.values() for _, s in own for f in s.files}
    owned, unowned, late = defaultdict(list), [], set()
    for file in files:
        file, student = placed.get(file.parts, (replace(file, place=file.parts[-1:]), Student("")))
        paths = ["/".join(file.parts[:depth]) for depth in range(len(file.parts), 0, -1)]
        name = next((settled[path] for path in paths if path in settled), student.name)
        if name and not file.is_clutter:
            name = name if name in known else spellings.setdefault(normal_form(name), name)
            owned[name].append(file)
            late |= {name} if student.late else set()
        elif file.parts[-1]:
            unowned.append(
                Fate(file.name, None, (Remark.CLUTTER if file.is_clutter else Remark.UNOWNED)())
            )
    students = [
        replace(known.get(name, Student(name)), late=name in late, files=tuple(owned[name]))
        for name in sorted(owned, key=lambda name: (name.casefold(), name))
    ]
    return Roster(layout, students, unowned)


def _settle(sheet: Sheet, doubts: list[Doubt], layout: Layout) -> dict[str, str]:
    """The owner of each path that the instructor has checked."""
    listed, settled = set(), dict[str, str]()
    for number, row in sheet.rows():
        path, name = (sheet.get(row, column).removeprefix("'") for column in COLUMNS[:2])
        listed.add(path)
        is_checked = normal_form(sheet.get(row, "checked")) not in ("", "no", "n", "?")
        if is_checked and settled.setdefault(path, name) != name:
            raise ValueError(f"{sheet.path}, row {number}, gives {path} a second owner.")
    unsettled: dict[str, tuple[str, str]] = {}
    for entry, name, why in doubts:
        if (path := "/".join(entry.path)) not in settled:
            unsettled.setdefault(path, (name, why))
    if not unsettled:
        return settled
    for path, (name, why) in sorted(unsettled.items()):
        if path not in listed:
            sheet.add(path=as_text(path), student=as_text(name), why=why)
    sheet.save(sheet.path)
    examples = [f"\n  {path}: {why}" for path, (_, why) in sorted(unsettled.items())[:5]]
    raise ValueError(
        f"Nothing was graded, because the owners of some files are in doubt ({len(unsettled)}; the "
        f"layout is {layout}).{''.join(examples)}\nOpen {sheet.path}. In each row, correct the "
        "student (empty it for nobody) and type yes under checked. Then run this again."
    )


def _misfits(claims: Claims, layout: Layout) -> Iterator[Doubt]:
    for name, own in claims.items():
        for entry, student in own:
            if student.layout is not layout and not {student.layout, layout} <= set(PLAIN):
                yield entry, name, f"It is not named like the rest ({layout})."
            elif student.layout is Layout.FILES and len(claims) > 1 and not stem(entry.path[-1]):
                yield entry, name, "It has no student's name on it."
            elif layout is Layout.FILES and not entry.is_upload:
                for inner in entry.inside:
                    if inner.is_work and inner.person and person(name) not in inner.person:
                        yield inner, name, "Its name and its folder's could each be the student's."


def _merged(claims: Claims) -> Iterator[Doubt]:
    """One owner who seems to be several people."""
    for name, own in claims.items():
        entries, student = [entry for entry, _ in own], own[0][1]
        work = [entry for entry in entries if entry.is_work]
        if student.layout in PLAIN and any(a.lessons & b.lessons for a, b in combinations(work, 2)):
            for entry in entries:
                yield entry, name, f"{name} has a lesson twice. Is that one student?"
        elif student.layout in (*PLAIN, Layout.CANVAS):  # other names can pass for Canvas's
            several = people(entries, student.bare_name)
            for entry in several:
                apart = stem(entry.lms[1]["rest"] if entry.lms else entry.path[-1], entry.is_file)
                likely = apart if len(several) > 2 or len(claims) <= 2 else name
                yield (
                    entry,
                    likely,
                    f"{name} has a lesson under several names. Is that one student?",
                )


def _split(claims: Claims) -> Iterator[Doubt]:
    """Several owners who seem to be one person: with the same name but for case or a version; or,
    among loose files, sharing a word that is all of one's name, or with different lessons.
    """
    alike, sharing = defaultdict(list), defaultdict(list)
    for name, own in claims.items():
        if own[0][1].layout in NO_IDS:
            alike[person(name) or name].append(name)
            words = {*person(name).split(), re.sub(r"[\W\d_]", "", name.casefold())} - {""}
            for word in sorted(words) if own[0][0].is_upload else ():
                sharing[word].append(name)
    groups = [(min(names, key=len), names) for names in alike.values()]
    for word, names in sorted(sharing.items(), key=lambda item: len(item[1])):
        if len(names) > 1:
            lessons = {frozenset().union(*(e.lessons for e, _ in claims[name])) for name in names}
            if any(a and b and not a & b for a, b in combinations(lessons, 2)):
                groups.append((word, names))
            elif word in map(person, names):
                groups += [("", names)]
    for likely, names in groups:
        for name in names if len(names) > 1 else ():
            other = names[name == names[0]]
            for entry, _ in claims[name]:
                yield entry, likely or name, f"Are {name} and {other} one student?"
