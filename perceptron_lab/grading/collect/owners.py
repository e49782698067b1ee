"""Whose work is it? Known from the download's layout, or asked of the instructor in owners.csv."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from ...datasets.tables import normal_form
from ..folder import Sheet, as_text
from ..records import Fate, Layout, Remark, Student
from .doubts import PLAIN, Claims, Doubt, doubts
from .files import File
from .layouts import Entry, owners, submissions

COLUMNS = ["path", "student", "checked", "why"]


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
    paths = {path for file in files for path in _paths(file)}
    settled = _settle(Sheet(path, COLUMNS), doubts(claims, layout), paths, layout)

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
            why = Remark.CLUTTER if file.is_clutter else Remark.UNOWNED
            unowned.append(Fate(file.name, None, why()))
    students = [
        replace(
            known.get(name) or newcomer(name, layout), late=name in late, files=tuple(owned[name])
        )
        for name in sorted(owned, key=lambda name: (name.casefold(), name))
    ]
    return Roster(layout, students, unowned)


def _paths(file: File) -> list[str]:
    """Its own, and then those of the folders that it is in."""
    return ["/".join(file.parts[:depth]) for depth in range(len(file.parts), 0, -1)]


def newcomer(name: str, layout: Layout) -> Student:
    """A student whom the instructor has named, as in `Ada Lovelace (123)`."""
    match = layout not in PLAIN and re.fullmatch(r".* \((\w+)\)", name)
    return Student(name, layout, match[1]) if match else Student(name)


def _settle(sheet: Sheet, raised: list[Doubt], paths: set[str], layout: Layout) -> dict[str, str]:
    """The owner of each path that the instructor has checked."""
    listed, settled = set(), dict[str, str]()
    unsettled = {"/".join(entry.path): (name, why) for entry, name, why in reversed(raised)}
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
