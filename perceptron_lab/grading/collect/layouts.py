"""The named layouts of a download, and whose each of its entries is by its name."""

import contextlib
import functools
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...exercises.syllabus import LESSONS
from ..records import Layout, Student
from .files import File
from .notebooks import read_notebook

# In the order in which they are tried. `rest` is the file's name as the student had it.
LMS_NAMES = [
    (Layout.MOODLE, r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<rest>.*)"),
    (Layout.BLACKBOARD, r"(?P<name>.+)_attempt_\d{4}(?:-\d\d){5}(?:_(?P<rest>.+)|\.txt)"),
    (Layout.BRIGHTSPACE, r"(?P<id>\d+)-\d+ ?- (?P<name>.+?) - [^-]*\d{4}[^-]*(?: - (?P<rest>.+))?"),
    (Layout.CANVAS, r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_(?:\d+_)?(?P<rest>.+)"),
    (
        Layout.CANVAS,  # it keeps _number_ out of a name, so the first two numbers are the ids
        r"(?P<name>[^A-Z]*?)(?P<late>_LATE)?_(?P<id>[1-9]\d*)_"
        r"(?:(?P<upload>[1-9]\d*)_|(?=(?:link|text)\.html$))(?P<rest>.+)",
    ),
]

# Words for the work, which are no part of a student's name.
LESSON_NAMES = {n: f"0?{n}[_ -]{name.replace('_', '[_ -]')}" for n, name in LESSONS.items()}
ASSIGNMENT = "lessons?|hw|homework|assignment|lab|week"
WORK = "|".join(
    [
        *LESSON_NAMES.values(),
        rf"(?:{ASSIGNMENT}|part|untitled|notebooks?)(?:[ _-]?\d\d?)?",
        r"perceptron(?:[ _-](?:lab|lessons))?|copy of",
    ]
)
VERSION = (
    r"old|new|final|draft|backup|fixed|latest|solved|completed?|working|(?:re)?submission|"
    r"answers?|solutions?|(?:v|version|attempt)[ _-]?\d\d?"
)
COPY = r"(?: ?\(\d+\)|[ _-]+copy ?\d*)*"
GATHERING = (
    r"submissions?|downloads?|class|students|late|resubmissions?|(?:section|tutorial)[ _-]?\w{1,3}|"
    rf"(?:{ASSIGNMENT})[ _-]?\d+|{'|'.join(LESSON_NAMES.values())}"
)
BOILERPLATE = (
    r"read ?me|notes?|rubric|index|syllabus|instructions|requirements|licen[cs]e|helpers?|utils?|"
    r"private"
)
ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz")
EXPORTS = (".pdf", ".html", ".py", ".doc", ".docx", *ARCHIVES)  # what comes in place of a notebook


def stem(name: str, is_file: bool = True) -> str:
    """A name without its extension, and without words for the work."""
    if is_file or name.lower().endswith(".zip"):
        name = re.sub(r"(?:\.ipynb)?(?:\.[a-z7]{2,5})?$", "", name, count=1, flags=re.I)
    if re.fullmatch(r"[a-z]+[ _-]\d{3,}", name, re.I):  # hw_1001 is a student's number
        return name
    words = rf"(?:{WORK})(?:[ _-]+(?:{WORK}|{VERSION}))*(?:-\d)?{COPY}(?=[ _-]|$)"
    return re.sub(rf"(?:^|[ _-]+){words}", "", name, flags=re.I).strip(" _-")


def person(name: str, is_file: bool = False) -> str:
    """What is left of a name when versions and copies are alike. It only ever raises a doubt."""
    bare = re.sub(rf"(?:(?:^|[ _-]+)(?:{VERSION}))*{COPY}$", "", stem(name, is_file), flags=re.I)
    return " ".join(words_of(bare))


def words_of(name: str) -> list[str]:
    """Without case or accents."""
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())


def is_boilerplate(file: File) -> bool:
    return bool(re.fullmatch(BOILERPLATE, stem((file.place or file.parts)[-1]), re.I))


@dataclass(frozen=True)
class Entry:
    """A file, folder or zip in the download, with all the files in it."""

    path: tuple[str, ...]
    files: tuple[File, ...]

    @property
    def is_file(self) -> bool:
        return self.files[0].parts == self.path

    @property
    def is_upload(self) -> bool:
        return self.is_file or self.path[-1].lower().endswith(".zip")

    @property
    def is_work(self) -> bool:
        return any(file.is_work for file in self.files)

    @functools.cached_property
    def inside(self) -> list["Entry"]:
        found, depth = defaultdict(list), len(self.path)
        for file in self.files:
            if any(file.parts[depth : depth + 1]):
                found[file.parts[: depth + 1]].append(file)
        return [Entry(path, tuple(files)) for path, files in found.items()]

    @functools.cached_property
    def lms(self) -> tuple[Layout, dict[str, str]] | None:
        for layout, pattern in LMS_NAMES:
            match = re.fullmatch(pattern, self.path[-1])
            if match and (self.is_upload or layout is not Layout.CANVAS):
                return layout, {"id": "", "late": ""} | match.groupdict("")
        return None

    @functools.cached_property
    def lessons(self) -> frozenset[int]:
        if not self.is_file:
            return frozenset().union(*(entry.lessons for entry in self.inside))
        with contextlib.suppress(ValueError):
            if self.files[0].may_be_notebook:
                return frozenset(read_notebook(self.files[0].read()).lessons()[0])
        return frozenset()

    @property
    def person(self) -> str:
        return person(self.lms[1]["rest"] if self.lms else self.path[-1], self.is_file)


def people(entries: Sequence[Entry], owner: str) -> list[Entry]:
    """Among one owner's entries, those that hold the same lesson under different people's names.
    One student has each lesson once, but for versions of it; in a class, many have it.
    """
    work = [entry for entry in entries if entry.is_work]
    if len(work) == 1:
        return people(work[0].inside, owner)
    named = [entry for entry in work if entry.person and person(owner) not in entry.person.split()]
    names = defaultdict(set)
    for entry in named if len({entry.person for entry in named}) > 1 else ():
        for lesson in entry.lessons:
            names[lesson].add(entry.person)
    # model and model_corrected are one person's.
    differ = any(not name.startswith(min(alike)) for alike in names.values() for name in alike)
    return named if differ else []


def submissions(folder: Entry, download: str) -> Iterator[Entry]:
    """The entries that are each one owner's, looking inside the folders that gather them."""
    work = [entry for entry in folder.inside if entry.is_work]
    gathering = {e.path for e in folder.inside if _gathers(e, download, work == [e])}
    wrapped = work and all(entry.path in gathering for entry in work)
    for entry in folder.inside:
        if entry.path in gathering:
            yield from submissions(entry, download)
        elif entry.is_upload or entry.lms or not wrapped:
            yield entry


def _gathers(entry: Entry, download: str, alone: bool) -> bool:
    if entry.is_file or entry.lms:
        return False
    name, work = entry.path[-1].removesuffix(".zip"), [e for e in entry.inside if e.is_work]
    if len({(e.lms[1]["name"], e.lms[1]["id"]) for e in entry.inside if e.lms}) > (not alone):
        return True
    if re.fullmatch(GATHERING, name, re.I) or (alone and name == download):
        return any(e.person for e in work or entry.inside)
    if alone and len(work) == 1:
        return _gathers(work[0], download, alone)
    return alone and sum(1 + (not e.is_file) for e in people(work, name)) > 2


def owners(entries: list[Entry], download: str) -> Iterator[tuple[Entry, Student]]:
    """The owner that each entry's name gives it. One that is nobody's is left out."""
    names = defaultdict(set)
    for layout, match in filter(None, (entry.lms for entry in entries)):
        names[layout, match["id"]].add(match["name"])
    usernames = _usernames([e for e in entries if e.lms and e.lms[0] is Layout.BLACKBOARD])
    work = [entry for entry in entries if entry.is_work]
    plain = {(stem(e.path[-1]) if e.is_upload else e.path[-1]) for e in work if not e.lms}
    for entry in entries:
        layout, match = entry.lms or (Layout.FILES if entry.is_file else Layout.FOLDERS, {})
        # ada_2027_10_hw and bob_2027_10_hw only look like Canvas, which has one name for an id.
        if layout is Layout.CANVAS and len(names[layout, match["id"]]) > 1:
            layout, match = Layout.FILES, {}
        if layout is Layout.BLACKBOARD:
            student = Student(usernames[match["name"]], layout, usernames[match["name"]])
        elif match:
            name = f"{match['name']} ({match['id']})".removesuffix(" ()").strip()
            student = Student(name, layout, match["id"], bool(match["late"]))
        else:
            name = stem(entry.path[-1]) if entry.is_upload else entry.path[-1]
            if entry.is_file and not entry.is_work and not entry.lessons:
                # ada_report.pdf is Ada's, if she has a notebook; else it is all that came.
                starts = [name[: m.start()] for m in re.finditer(r"[ _-]|$", name)]
                file, known = entry.files[0], [start for start in starts if start in plain]
                if not known and (not name or file.suffix not in EXPORTS or is_boilerplate(file)):
                    continue
                name = known[-1] if known else name
            student = Student(name or (download, *entry.path)[-2], layout)
        # An LMS's own name is no part of the student's paths, and Blackboard's receipt has none.
        top = (match["rest"] if match else entry.path[-1],) * entry.is_file
        files = (replace(f, place=(*top, *f.parts[len(entry.path) :])) for f in entry.files)
        yield entry, replace(student, files=tuple(files))


def _usernames(entries: list[Entry]) -> dict[str, str]:
    """Blackboard joins a title to a username with _, which either may hold. Its receipt names the
    user; failing that, the title is the beginning that all the names share.
    """
    heads = [entry.lms[1]["name"] for entry in entries if entry.lms]
    title = os.path.commonprefix(heads).rfind("_") + 1
    usernames = {head: head[title:] for head in heads}
    for entry, head in zip(entries, heads, strict=True):
        with contextlib.suppress(ValueError):
            receipt = entry.files[0].read()[:500] if entry.lms and not entry.lms[1]["rest"] else b""
            named = re.search(r"\((\S+)\)\s*$", receipt.decode(errors="replace"), re.M)
            if named and head.endswith(f"_{named[1]}"):
                usernames[head] = named[1]
    return usernames
