"""Read a notebook that was handed in, and recognise its lessons from what it holds."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...course.catalogue import catalogue, text_of, tidy
from .files import digest

MOST_CELLS = 5_000
MOST_TEXT = 2_000_000  # characters
INLINE_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")  # how Colab keeps a pasted one


@dataclass(frozen=True)
class Cell:
    text: str
    is_code: bool
    is_own: bool  # the student added or changed it
    pictures: str = ""  # a digest of those pasted into it, or drawn by it


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    shown_passed: frozenset[str]  # the exercises that its saved outputs show in green

    def text(self, is_code: bool) -> str:
        return "\n".join(cell.text for cell in self.cells if cell.is_code == is_code)

    def lessons(self, private: Mapping[str, int] = {}) -> tuple[set[int], set[int]]:
        """The lessons that this is, by its titles or by having most of their answers; and those
        that it only checks an answer of. A later lesson may well define its own `predict`.
        """
        code, lessons_of = self.text(is_code=True), {**catalogue().lessons_of, **private}
        checked = set(re.findall(r"^check\((\w+)\)", code, re.M)) & set(lessons_of)
        defined = set(re.findall(r"^(?:def +)?(\w+) *[(=]", code, re.M)) & set(lessons_of)
        counts = Counter(lessons_of[name] for name in checked | defined)
        plain = titled_lessons(self.text(is_code=False)) | {n for n in counts if counts[n] > 2}
        strays = {lessons_of[name] for name in checked}
        plain = plain or strays or set(counts)
        return plain, strays - plain


def titled_lessons(text: str) -> set[int]:
    return {lesson for lesson, title in catalogue().titles.items() if f"# {title}" in text}


def read_notebook(content: bytes) -> Notebook:
    """Raises ValueError, with the cause, for anything that is not a notebook of a sane size."""
    if not content.strip():
        raise ValueError("the file is empty")
    try:
        data: Any = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is cut short, damaged or not a notebook ({error})") from None
    try:
        if "worksheets" in data:
            import nbformat

            data = nbformat.v4.upgrade(nbformat.v3.to_notebook_json(data))
        cells = tuple(map(_cell, data["cells"][: MOST_CELLS + 1]))
        outputs = [output for cell in data["cells"] for output in cell.get("outputs") or ()]
        shown = ["".join(o.get("data", {}).get("text/plain", o.get("text", ""))) for o in outputs]
    except Exception:  # nbformat raises all kinds on malformed input
        raise ValueError("it is JSON, but not a notebook") from None
    if len(cells) > MOST_CELLS or sum(len(cell.text) for cell in cells) > MOST_TEXT:
        raise ValueError(
            f"it is over the limit of {MOST_CELLS:,} cells or {MOST_TEXT:,} characters of text"
        )
    return Notebook(cells, frozenset(re.findall(r"✓ (\w+): passed \(", "\n".join(shown))))


def _cell(cell: dict[str, Any]) -> Cell:
    text, is_code = _as_typed(text_of(cell)), cell.get("cell_type") == "code"
    if catalogue().has(tidy(text)):
        return Cell(tidy(text), is_code, is_own=False)
    bundles = [output.get("data", {}) for output in cell.get("outputs") or ()]
    bundles += (cell.get("attachments") or {}).values()
    pictures = [str(data) for b in bundles for kind, data in b.items() if kind.startswith("image/")]
    if not is_code:
        pictures += INLINE_PICTURE.findall(text)
        text = INLINE_PICTURE.sub("attachment:", text)
    drawn = digest(_as_typed("".join(pictures)).encode()) if pictures else ""
    return Cell(text, is_code, bool(text.strip()), drawn)


def _as_typed(text: str) -> str:
    return text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
