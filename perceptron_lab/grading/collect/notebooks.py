"""Read a notebook that was handed in, and recognise its lessons from what it holds."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...course.catalogue import STAMP, Catalogue, catalogue, text_of, tidy, titled_lessons
from ...views import METADATA_KEY

MOST_CELLS = 5_000
MOST_TEXT = 2_000_000  # characters
INLINE_PICTURE = re.compile(
    r"data:(image/[\w+]+);base64,([\w+/=]+)"
)  # how Colab keeps a pasted one
ANSWERED = re.compile(r"^\W{0,4}Your answer to `(\w+)`", re.M)


@dataclass(frozen=True)
class Cell:
    text: str
    is_code: bool
    is_own: bool  # the student added or changed it
    work: str = "{}"  # what was built in its explorers, as JSON
    shows: tuple[tuple[str, str, str], ...] = ()  # each picture or output: name, MIME type, data


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    shown_passed: frozenset[str]  # the exercises that its saved outputs show in green
    given: Catalogue  # what the student did not write
    stamped: frozenset[int]  # the lessons that its hand-out was made from

    def text(self, is_code: bool) -> str:
        return "\n".join(cell.text for cell in self.cells if cell.is_code == is_code)

    def lessons(self, private: Mapping[str, int] = {}) -> tuple[set[int], set[int]]:
        """The lessons that this is, by its titles or by having most of their answers; and those
        that it only checks an answer of. A later lesson may well define its own `predict`.
        """
        code, lessons_of = self.text(is_code=True), {**catalogue().lessons_of, **private}
        checked = set(re.findall(r"^check\((\w+)\)", code, re.M)) & set(lessons_of)
        checked |= set(ANSWERED.findall(self.text(is_code=False))) & set(lessons_of)
        defined = set(re.findall(r"^(?:def +)?(\w+) *[(=]", code, re.M)) & set(lessons_of)
        counts = Counter(lessons_of[name] for name in checked | defined)
        plain = titled_lessons(self.text(is_code=False)) | {n for n in counts if counts[n] > 2}
        plain |= self.stamped
        strays = {lessons_of[name] for name in checked}
        plain = plain or strays or set(counts)
        return plain, strays - plain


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
        given, stamped = catalogue().stamped("".join(map(text_of, data["cells"])))
        cells = tuple(_cell(cell, given) for cell in data["cells"][: MOST_CELLS + 1])
        outputs = [output for cell in data["cells"] for output in cell.get("outputs") or ()]
        shown = ["".join(o.get("data", {}).get("text/plain", o.get("text", ""))) for o in outputs]
    except Exception:  # nbformat raises all kinds on malformed input
        raise ValueError("it is JSON, but not a notebook") from None
    if len(cells) > MOST_CELLS or sum(len(cell.text) for cell in cells) > MOST_TEXT:
        raise ValueError(
            f"it is over the limit of {MOST_CELLS:,} cells or {MOST_TEXT:,} characters of text"
        )
    passed = re.findall(r"✓ (\w+): passed \(", "\n".join(shown))
    return Notebook(cells, frozenset(passed), given, frozenset(stamped))


def _cell(cell: dict[str, Any], given: Catalogue) -> Cell:
    text, is_code = _as_typed(text_of(cell)), cell.get("cell_type") == "code"
    text = STAMP.sub("", text) if "<!--" in text else text
    built = (cell.get("metadata") or {}).get(METADATA_KEY)
    work = json.dumps(built) if isinstance(built, dict) else "{}"
    if given.has(tidy(text)):
        return Cell(tidy(text), is_code, is_own=False, work=work)
    outputs = cell.get("outputs") or ()
    bundles = [("", output.get("data", {"text/plain": output.get("text")})) for output in outputs]
    bundles += [(f"attachment:{name}", b) for name, b in (cell.get("attachments") or {}).items()]
    shows = [(name, *best) for name, bundle in bundles if (best := _best_form(bundle))]
    if not is_code:
        shows += [("attachment:", kind, data) for kind, data in INLINE_PICTURE.findall(text)]
        text = INLINE_PICTURE.sub("attachment:", text)
    return Cell(text, is_code, bool(text.strip()), work, tuple(shows))


def _best_form(bundle: dict[str, Any]) -> tuple[str, str] | None:
    kinds = [*(k for k in bundle if k.startswith("image/")), "text/markdown", "text/latex"]
    kind = next((kind for kind in [*kinds, "text/plain"] if bundle.get(kind)), None)
    return (kind, _as_typed("".join(bundle[kind]))) if kind else None


def _as_typed(text: str) -> str:
    return text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
