"""Whose work is it? Known from the download's layout, or asked of the instructor in owners.csv."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from ...datasets.tables import normal_form
from ...exercises.syllabus import LESSONS
from ..folder import Sheet, as_text
from ..records import Fate, Layout, Remark, Student
from .files import File
from .layouts import Entry, owners, people, person, stem, submissions

COLUMNS = ["path", "student", "checked", "why"]
PLAIN = (Layout.FOLDERS, Layout.FILES)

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
    settled = _settle(
        Sheet(path, COLUMNS), doubts, {p for file in files for p in _paths(file)}, layout
    )

    known = {name: own[0][1] for name, own in claims.items()}
    spellings = {normal_form(name): name for name in known}
    placed = {f.parts: (f, s) for own in claims.values() for _, s in own for f in s.files}
    owned, unowned, late = defaultdict(list), [], set()
    for file in files:
        file, student = placed.get(file.parts, (replace(file, place=file.parts[-1:]), Student("")))
        name = next((settled[path] for path in _paths(file) if path in settled), student.name)
        if name and not file.is_clutter:
            name = name if name in known else spellings.setdefault(normal_form(name), name)
            owned[name].append(file)
            late |= {name} if student.late else set()
        elif file.parts[-1]:
            unowned.append(
                Fate(file.name, None, (Remark.CLUTTER if file.is_clutter else Remark.UNOWNED)())
            )
    students = [
        replace(
            known.get(name) or _newcomer(name, layout), late=name in late, files=tuple(owned[name])
        )
        for name in sorted(owned, key=lambda name: (name.casefold(), name))
    ]
    return Roster(layout, students, unowned)


def _paths(file: File) -> list[str]:
    """Its own, and then those of the folders that it is in."""
    return ["/".join(file.parts[:depth]) for depth in range(len(file.parts), 0, -1)]


def _newcomer(name: str, layout: Layout) -> Student:
    match = layout not in PLAIN and re.fullmatch(r".* \((\w+)\)", name)
    return Student(name, layout, match[1]) if match else Student(name)


def _settle(sheet: Sheet, doubts: list[Doubt], paths: set[str], layout: Layout) -> dict[str, str]:
    """The owner of each path that the instructor has checked."""
    listed, settled = set(), dict[str, str]()
    unsettled = {"/".join(entry.path): (name, why) for entry, name, why in reversed(doubts)}
    for number, row in sheet.rows():
        path, name = (sheet.get(row, column).removeprefix("'") for column in COLUMNS[:2])
        listed.add(path := unicodedata.normalize("NFC", path).replace("\\", "/").strip("/"))
        if path not in paths:
            print(f"{sheet.path}, row {number}: {path} is not in this download.")
        elif normal_form(sheet.get(row, "checked")) not in ("yes", "y", "x", "true"):
            unsettled.setdefault(path, (name, "Its row does not say yes under checked."))
        elif settled.setdefault(path, name) != name:
            raise ValueError(f"{sheet.path}, row {number}, gives {path} a second owner.")
    unsettled = {path: doubt for path, doubt in unsettled.items() if path not in settled}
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
    is_few = len({own[0][1].bare_name for own in claims.values()}) <= 2
    for name, own in claims.items():
        entries, student, several = [entry for entry, _ in own], own[0][1], []
        pairs = combinations((entry for entry in entries if entry.is_work), 2)
        if student.layout in PLAIN and any(_may_be_namesakes(*pair) for pair in pairs):
            yield from (
                (e, name, f"Two submissions are {name}'s. Is that one student?") for e in entries
            )
        elif student.layout in PLAIN or (student.layout is Layout.CANVAS and is_few):
            several = people(entries, student.bare_name)
        if len(claims) == len(entries) == 1 and student.layout in PLAIN and not several:
            folders = [e for e in entries[0].inside if not e.is_file and e.person]
            several = [e for e in folders if any(f.is_work or f.suffix == ".pdf" for f in e.files)]
        for entry in several if len(several) > 1 else ():
            apart = stem(entry.lms[1]["rest"] if entry.lms else entry.path[-1], entry.is_file)
            likely = apart if len(several) > 2 or is_few else name
            yield entry, likely, f"Is this {name}'s, or is {apart} another student?"


def _may_be_namesakes(a: Entry, b: Entry) -> bool:
    """Side by side with the same lesson, or in two sections of the class."""
    if a.path[:-1] == b.path[:-1]:
        return bool(a.lessons & b.lessons)
    return all(any(stem(folder, is_file=False) for folder in e.path[:-1]) for e in (a, b))


def _split(claims: Claims) -> Iterator[Doubt]:
    """Several owners who seem to be one person."""
    layouts = {name: own[0][1].layout for name, own in claims.items()}
    named = {n: person(n) or n for n in claims if layouts[n] in (*PLAIN, Layout.BLACKBOARD)}
    loose = [name for name in named if layouts[name] in PLAIN and claims[name][0][0].is_upload]

    def lessons(name: str) -> frozenset[int]:
        return frozenset().union(*(entry.lessons for entry, _ in claims[name]))

    # Each group is of names that are the same but for case, accents or a version; or that begin
    # alike, while no lesson comes twice among them.
    same, alike = defaultdict(list), defaultdict(list)
    for name, own in claims.items():
        same[named.get(name, name)].append(name)
        if name in loose or layouts[name] is Layout.CANVAS:
            first = person(own[0][1].bare_name).partition(" ")[0]
            for key in {first, re.split(r"\d", first)[0]} - {""}:
                alike[key].append(name)
    groups = [(min(names, key=len), names) for names in same.values() if len(names) > 1]
    for key, names in sorted(alike.items(), key=lambda item: -len(item[0])):
        if 1 < len(names) <= len(LESSONS) and all(map(lessons, names)):
            is_one = not any(lessons(a) & lessons(b) for a, b in combinations(names, 2))
            groups += [(key, names)] * is_one
    for likely, names in groups:
        why = f"Are {' and '.join(names)} one student?"
        yield from ((entry, likely, why) for name in names for entry, _ in claims[name])

    counts = Counter(map(lessons, loose))
    for name in loose:
        words, own_lessons = named[name].split(), lessons(name)
        starts = (" ".join(words[:k]) for k in range(1, len(words)))
        whys = [f"Is this {other}'s?" for start in starts for other in same.get(start, ())]
        if own_lessons and any(
            s and not s & own_lessons and n >= counts[own_lessons] for s, n in counts.items()
        ):
            whys.append("It has just the lessons that another lacks. Is it theirs?")
        yield from ((entry, name, why) for why in whys[:1] for entry, _ in claims[name])
