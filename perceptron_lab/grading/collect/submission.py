"""Sort one student's files: notebooks to run, modules that they may import, and the rest."""

import contextlib
import re
from collections.abc import Iterator, Sequence

from ...course.catalogue import titled_lessons
from ...course.handouts import EXAMPLES_CALL
from ...exercises.syllabus import LESSONS, Course
from ..records import Fate, Remark
from .files import File, digest
from .layouts import ARCHIVES, ASSIGNMENT, COPY, LESSON_NAMES, is_boilerplate
from .notebooks import Notebook, read_notebook
from .pictures import SUFFIXES

MOST_NOTEBOOKS = 60
MOST_MODULES = 200
LARGEST_MODULE = 200_000
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".md", ".txt", ".heic", *SUFFIXES)


def file_hashes(files: Sequence[File]) -> dict[File, str | None]:
    """The SHA-256 of each file that could bear on a grade."""
    hashes: dict[File, str | None] = {file: None for file in files if file.parts[-1]}
    for file in hashes:
        if file.may_be_notebook or file.suffix in (".py", *DOCUMENTS):
            with contextlib.suppress(ValueError):
                hashes[file] = digest(file.read())
    return hashes


def read_file(file: File, sha256: str | None, course: Course) -> tuple[Fate, Notebook | None]:
    """What a file is, and its notebook if it is one to run."""
    content, anything = b"", frozenset(LESSONS)
    try:
        content = file.read() if file.may_be_notebook or file.fault else b""
        notebook = read_notebook(content)
    except ValueError as error:
        if ".ipynb" in file.parts[-1].lower() or file.fault:
            titled = frozenset(titled_lessons(content[:20_000].decode(errors="replace")))
            return Fate(file.name, sha256, Remark.UNREADABLE(str(error)), titled or anything), None
        # A lesson's name on a PDF, say, or an archive that we cannot open.
        kind = rf"(?:{ASSIGNMENT})" if file.suffix in (".pdf", ".html") else "lesson"
        patterns = {n: rf"{name}|{kind}[ _-]?0?{n}(?!\d)" for n, name in LESSON_NAMES.items()}
        named = frozenset(n for n, p in patterns.items() if re.search(p, file.place[-1], re.I))
        named |= {n for n, title in LESSONS.items() if file.place[-1].lower() == f"{title}.pdf"}
        may_hold = anything if file.suffix in ARCHIVES and not named else named
        use = Remark.MODULE if file.suffix == ".py" and not named else Remark.OTHER_FILE
        return Fate(file.name, sha256, use(), may_hold), None
    lessons = frozenset(notebook.lessons(course.lessons_of)[0])
    if not course.is_custom and EXAMPLES_CALL.search(notebook.text(is_code=True)):
        return Fate(file.name, sha256, Remark.HANDOUT(), lessons or anything), None
    return Fate(file.name, sha256, (Remark.NOT_SET if lessons else Remark.NO_LESSON)()), notebook


def documents(files: Sequence[File]) -> list[File]:
    """The files that could be a written answer."""
    return [f for f in files if f.suffix in DOCUMENTS and f.place[-1] and not is_boilerplate(f)]


def modules(files: Sequence[File], notebook: File, code: str) -> dict[str, str]:
    """The Python files handed in, by their paths, and any notebook that `code` names. Where there
    are too many, those nearest to `notebook`.
    """

    def distance(file: File) -> tuple[int, int]:
        pairs = enumerate(zip(file.parts, notebook.parts, strict=False))
        return -next((k for k, (ours, its) in pairs if ours != its), 0), len(file.parts)

    found: dict[str, str] = {}
    chosen = [file for file in files if file.suffix == ".py" and file.size <= LARGEST_MODULE]
    run = [file for file in files if file.suffix == ".ipynb" and file.place[-1] in code]
    for file in run + sorted(chosen, key=distance)[:MOST_MODULES]:
        with contextlib.suppress(ValueError):
            found.setdefault(safe_path(file), file.read().decode("utf-8-sig"))
    return dict(_under_their_first_names(found)) | found


def safe_path(file: File) -> str:
    return "/".join(re.sub(r"[^\w. ()-]", "_", part) for part in file.place[-8:])


def _under_their_first_names(found: dict[str, str]) -> Iterator[tuple[str, str]]:
    """An LMS or a browser makes utils-1.py or utils (1).py of a file that it has seen before."""
    for path, text in found.items():
        yield re.sub(rf"(?:-\d+)?{COPY}\.py$", ".py", path), text
