"""Find a written answer by the notebook's text alone, since cell ids do not survive editors."""

import re

from ...course.catalogue import catalogue
from ...course.handouts import PLACEHOLDER, TASK
from ..records import Prose
from .notebooks import Cell, Notebook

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
    found, pictures, reading = [], "", False
    for cell in notebook.cells:
        text = cell.text.strip()
        if name in text and prompt.search(text):
            reading, text = True, prompt.sub("", TASK.sub("", text)).replace(question, "")
        elif reading and (text.startswith(NEXT_QUESTION) or _is_the_lessons(cell)):
            reading = False
        if reading and not SELF_CHECK.fullmatch(text):
            found.append(_without_placeholder(text))
            pictures += cell.pictures
    if text := "\n\n".join(dict.fromkeys(text for text in found if text.strip("* \n"))):
        return Prose(text, pictures)
    leads = {cell: _leads(cell, name) for cell in notebook.cells if cell.is_own}
    pictures = "".join(cell.pictures for cell, lines in leads.items() if lines)
    return Prose("", pictures, tuple(line for lines in leads.values() for line in lines))


def _without_placeholder(text: str) -> str:
    return text.replace(PLACEHOLDER, "").replace(PLACEHOLDER[1:-1], "").strip()


def _added_lines(cell: Cell) -> list[str]:
    lines = [line.rstrip() for line in TASK.sub("", cell.text).splitlines()]
    return [line for line in lines if not catalogue().has(line)]


def _is_the_lessons(cell: Cell) -> bool:
    """Most of it is, that is: an instructor may have edited a heading or a line."""
    if cell.is_code:
        return cell.text in catalogue().demonstrations and not SELF_CHECK.fullmatch(cell.text)
    return 2 * len("".join(_added_lines(cell))) < len(cell.text.strip())


def _leads(cell: Cell, name: str) -> list[str]:
    if cell.is_code:
        is_prose = PROSE_IN_CODE.search(cell.text) and not re.search(
            r"^\s*def |^load_", cell.text, re.M
        )
        return [cell.text] if is_prose or name in cell.text else []
    heading = "#" if _is_the_lessons(cell) else NEXT_QUESTION
    lines = [" ".join(_without_placeholder(line).split()) for line in _added_lines(cell)]
    return [line for line in lines if SENTENCE.match(line) and not line.startswith(heading)]
