"""Find a written answer by the notebook's text alone, since cell ids do not survive editors."""

import base64
import binascii
import re
from collections.abc import Sequence
from dataclasses import replace

from ...course.handouts import PLACEHOLDER, RELEASED_PLACEHOLDER, TASK
from ..records import Passage, Picture, Prose
from .files import File, digest
from .notebooks import Cell, Notebook
from .pictures import MOST_PICTURES, SUFFIXES, TOO_MANY, picture
from .submission import documents

NEXT_QUESTION = ("### Exercise:", "### Written answer:", "**Your answer to `")
SELF_CHECK = re.compile(r"(?:\s*(?:check|hint|progress)\(\w*\))+")
SENTENCE = re.compile(r"(?!\W*(?:name|student|your answer to)\b).{10}", re.I)
PROSE_IN_CODE = re.compile(
    r"%%(?:latex|markdown)|\b(?:Image|Latex|Markdown|Math)\(|[\"'#] ?(?:\w+,? ){4}|(?:\b\w+,? ){9}"
)


def written_answer(notebook: Notebook, name: str, question: str = "") -> Prose:
    """What was added from a question down to the lesson's next cell, in any kind of cell; or in
    the cell that has its prompt, wherever that was moved to.
    """
    prompt = re.compile(rf"^[^\w\n]*(?:Written answer:|Your answer to)\W*{name}\b[`:*]*", re.M)
    found, reading = list[tuple[str, Cell]](), False
    for cell in notebook.cells:
        text = cell.text.strip()
        if name in text and prompt.search(text):
            reading, text = True, prompt.sub("", TASK.sub("", text)).replace(question, "")
        elif reading and (text.startswith(NEXT_QUESTION) or _is_given(cell, notebook)):
            reading = False
        if reading and cell.is_own and not SELF_CHECK.fullmatch(text):
            found.append((_without_placeholder(text), cell))
    if text := "\n\n".join(dict.fromkeys(text for text, _ in found if text.strip("* \n"))):
        return Prose(text, _passages(found))
    leads = [(_leads(cell, name, notebook), cell) for cell in notebook.cells if cell.is_own]
    passages = _passages([("\n\n".join(lines), cell) for lines, cell in leads if lines])
    return Prose("", passages, tuple(line for lines, _ in leads for line in lines))


def with_documents(prose: Prose, hashes: dict[File, str | None]) -> Prose:
    """Any document that was handed in may be the answer, or a part of it."""
    files = sorted(documents(list(hashes)), key=lambda file: file.place[-1] not in prose.text)
    shown, beside = [file for file in files if file.suffix in SUFFIXES][:MOST_PICTURES], []
    for file in files:
        if file in shown and hashes[file]:
            beside.append(picture(file.place[-1], file.read(), file.suffix == ".svg"))
        else:
            fault = TOO_MANY if file.suffix in SUFFIXES else f"it is a {file.suffix} file"
            fault = fault if hashes[file] else "it is too large, or cannot be read"
            beside.append(Picture(file.place[-1], hashes[file] or str(file.size), fault=fault))
    leads = () if prose.text else (*prose.leads, *(f"The file {file.name}" for file in files))
    return replace(prose, leads=leads, beside=tuple(beside))


def _passages(found: Sequence[tuple[str, Cell]]) -> tuple[Passage, ...]:
    passages, count = list[Passage](), 0
    for text, cell in found:
        pictures, outputs = [], []
        for name, kind, data in cell.shows:
            if not kind.startswith("image/"):
                outputs.append(Passage(data, is_code=kind == "text/plain"))
            elif (count := count + 1) > MOST_PICTURES:
                pictures.append(Picture(name, digest(data.encode()), fault=TOO_MANY))
            else:
                pictures.append(picture(name, _decoded(data, "svg" in kind), "svg" in kind))
        passages += [Passage(text, cell.is_code, tuple(pictures)), *outputs]
    return tuple(dict.fromkeys(p for p in passages if p.text.strip("* \n") or p.pictures))


def _decoded(data: str, is_svg: bool) -> bytes:
    """A notebook has an SVG output as it is, and every other picture in base 64."""
    try:
        return data.encode() if is_svg and "<" in data else base64.b64decode(data.encode())
    except binascii.Error:
        return data.encode()


def _without_placeholder(text: str) -> str:
    for words in (PLACEHOLDER, RELEASED_PLACEHOLDER):
        text = text.replace(words, "").replace(words[1:-1], "")
    return text.strip()


def _added_lines(cell: Cell, notebook: Notebook) -> list[str]:
    lines = [line.rstrip() for line in TASK.sub("", cell.text).splitlines()]
    return [line for line in lines if not notebook.given.has(line)]


def _is_given(cell: Cell, notebook: Notebook) -> bool:
    """Most of it is, that is: somebody may have edited a heading or a line."""
    if cell.is_code:
        return bool(cell.text.strip()) and not cell.is_own and not SELF_CHECK.fullmatch(cell.text)
    return 2 * len("".join(_added_lines(cell, notebook))) < len(cell.text.strip())


def _leads(cell: Cell, name: str, notebook: Notebook) -> list[str]:
    if cell.is_code:
        is_prose = PROSE_IN_CODE.search(cell.text) and not re.search(
            r"^\s*def |^load_", cell.text, re.M
        )
        return [cell.text] if is_prose or name in cell.text else []
    heading = "#" if _is_given(cell, notebook) else NEXT_QUESTION
    lines = [" ".join(_without_placeholder(line).split()) for line in _added_lines(cell, notebook)]
    return [line for line in lines if SENTENCE.match(line) and not line.startswith(heading)]
