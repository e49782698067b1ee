"""Where the names in a download may mislead: a misfit, two people as one, or one as two."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from ...exercises.syllabus import LESSONS
from ..records import Layout, Student
from .layouts import Entry, people, person, stem

PLAIN = (Layout.FOLDERS, Layout.FILES)

Claims = dict[str, list[tuple[Entry, Student]]]
Doubt = tuple[Entry, str, str]  # an entry, the owner that we propose, and why we ask


def doubts(claims: Claims, layout: Layout) -> list[Doubt]:
    """`claims` has each owner's entries. An entry's first doubt is the one to show."""
    return [*_merged(claims), *_split(claims), *_misfits(claims, layout)]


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
