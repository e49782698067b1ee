"""The lessons as shipped, so that what a student has added can be told from what was there."""

import ast
import functools
import json
import re
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

Cell = dict[str, Any]

RELEASED = Path(__file__).with_name("released.txt")
STAMP_WORDS = "Keep this line. It tells the grader what was handed out: lessons"
STAMP = re.compile(rf"\s{{0,4}}<!-- {STAMP_WORDS} ([\d,]+);([0-9a-f ]*)-->")


@dataclass(frozen=True)
class Catalogue:
    titles: dict[int, str]  # as in "3. The learning rule"
    lessons_of: dict[str, int]  # each question's lesson
    texts: frozenset[str]  # the `fingerprints` of these lessons, and of every released version
    demonstrations: dict[str, list[str]]  # the code that is not an exercise's, and its variables

    def has(self, text: str) -> bool:
        """Whether this is a cell of a lesson, or a line of its prose."""
        return _fingerprint(text) in self.texts

    def stamp(self, cells: list[Cell], lessons: list[int]) -> str:
        """A hidden line that adds a hand-out's own wording to the catalogue; "" if it has none."""
        own = " ".join(sorted(fingerprints([cells]) - self.texts))
        return own and f"\n\n<!-- {STAMP_WORDS} {','.join(map(str, lessons))}; {own} -->"

    def stamped(self, text: str) -> tuple["Catalogue", set[int]]:
        """With the wording of any stamps in `text`; and the lessons that they name."""
        stamps = STAMP.findall(text) if STAMP_WORDS in text else []
        own = {fingerprint for _, fingerprints in stamps for fingerprint in fingerprints.split()}
        named = {n for n in self.titles for lessons, _ in stamps if str(n) in lessons.split(",")}
        return replace(self, texts=self.texts | own) if own else self, named


def lesson_files() -> list[Path]:
    """The lessons as shipped: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).parents[1]
    folder = package / "notebooks"
    return sorted((folder if folder.is_dir() else package.parent / "notebooks").glob("0*.ipynb"))


def titled_lessons(text: str) -> set[int]:
    return {lesson for lesson, title in catalogue().titles.items() if f"# {title}" in text}


def text_of(cell: Cell) -> str:
    source = cell.get("source", "")
    return source if isinstance(source, str) else "".join(source)


def tidy(text: str) -> str:
    """Text without what editors change unasked: line ends, and spaces before them."""
    return "\n".join(line.rstrip() for line in text.rstrip().splitlines())


@functools.cache
def catalogue() -> Catalogue:
    lessons = [json.loads(path.read_bytes())["cells"] for path in lesson_files()]
    cells = [(n, cell, tidy(text_of(cell))) for n, own in enumerate(lessons, 1) for cell in own]
    return Catalogue(
        {n: text.split("\n")[0][2:] for n, cell, text in cells if _role(cell) == "title"},
        {cell["id"].partition("-")[2]: n for n, cell, _ in cells if _role(cell) == "answer"},
        frozenset([*fingerprints(lessons), *RELEASED.read_text("ascii").split()]),
        {
            text: _variables(text)
            for _, cell, text in cells
            if cell["cell_type"] == "code" and _role(cell) not in ("imports", "answer", "check")
        },
    )


def fingerprints(lessons: list[list[Cell]]) -> set[str]:
    """One for each cell, and for each line of Markdown but those that await an answer."""
    texts = []
    for cell in (cell for cells in lessons for cell in cells):
        texts.append(text := tidy(text_of(cell)))
        texts += text.split("\n") * (cell["cell_type"] == "markdown" and _role(cell) != "answer")
    return set(map(_fingerprint, texts))


def _fingerprint(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _role(cell: Cell) -> str:
    return cell["id"].partition("-")[0]


def _variables(source: str) -> list[str]:
    code = compile(source, "<lesson>", "exec")
    nodes = list(ast.walk(ast.parse(source)))
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    return sorted(bound.intersection(code.co_names))
