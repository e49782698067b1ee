"""The lessons as shipped, so that what a student has added can be told from what was there."""

import ast
import functools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Cell = dict[str, Any]


@dataclass(frozen=True)
class Catalogue:
    titles: dict[int, str]  # as in "3. The learning rule"
    lessons_of: dict[str, int]  # each question's lesson
    cells: frozenset[str]  # the text of every cell
    prose: frozenset[str]  # every line of Markdown, but for those that await an answer
    demonstrations: dict[str, list[str]]  # the code that is not an exercise's, and its variables


def lesson_files() -> list[Path]:
    """The lessons as shipped: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).parents[1]
    folder = package / "notebooks"
    return sorted((folder if folder.is_dir() else package.parent / "notebooks").glob("0*.ipynb"))


def text_of(cell: Cell) -> str:
    return "".join(cell.get("source", ""))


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
        frozenset(text for _, _, text in cells),
        frozenset(
            line
            for _, cell, text in cells
            if cell["cell_type"] == "markdown" and _role(cell) != "answer"
            for line in text.split("\n")
        ),
        {
            text: _variables(text)
            for _, cell, text in cells
            if cell["cell_type"] == "code" and _role(cell) not in ("imports", "answer", "check")
        },
    )


def _role(cell: Cell) -> str:
    return cell["id"].partition("-")[0]


def _variables(source: str) -> list[str]:
    code = compile(source, "<lesson>", "exec")
    nodes = list(ast.walk(ast.parse(source)))
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    return sorted(bound.intersection(code.co_names))
