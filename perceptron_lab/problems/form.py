"""A problem as HTML: its statement with gaps for the boxes, the verdicts, and the solution."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from ..views.scene import PALETTE, Panel, Scene
from ..views.svg import still_html
from .numerals import LONGEST, shown
from .sheet import Block, Sheet, Step, Table, Verdict, read_box

GAP = "\ue000"  # a character for private use, which stands for a box
VARIABLE = re.compile(r"(?<![A-Za-z'’])(?:k[γR]|ηx|[wxyŷzbsdhkRγη])(?![A-Za-z'’])")
UNBROKEN = re.compile(r"(?<=\d,) (?=−?\d)| (?=[≠>≥] )|(?<=[≠>≥=]) ")  # spaces within a formula
CELL = (
    "padding:3px 10px;border:1px solid #8886;text-align:center;white-space:nowrap;background:none"
)
SIGNS = {
    Verdict.RIGHT: ("✓", PALETTE["weight"]),
    Verdict.FOLLOWS: ("↳", PALETTE["one"]),
    Verdict.WRONG: ("✗", PALETTE["alert"]),
    Verdict.UNREADABLE: ("?", PALETTE["zero"]),
    Verdict.EMPTY: ("", PALETTE["muted"]),
}


@dataclass(frozen=True)
class Form:
    """All that a student is shown. It holds no answer. A box is its name, and any choices."""

    html: str
    boxes: Sequence[tuple[str, Sequence[str]]]
    digest: str

    def filled(self, contents: Sequence[str]) -> str:
        pieces = zip(self.html.split(GAP), [*contents, ""], strict=True)
        page = "".join(itertools.chain(*pieces))
        return f'<div style="font:14px/1.5 system-ui,sans-serif;max-width:760px">{page}</div>'

    def lacking(self, typed: Sequence[str]) -> str:
        """What keeps an answer from being complete; "" if nothing does."""
        boxes = [(name, text.strip(), c) for (name, c), text in zip(self.boxes, typed, strict=True)]
        for name, text, choices in boxes:
            if text and not read_box(text, choices):
                return f"{name}: I cannot read “{text}”. Write a number such as −2, 0.5 or 1/3."
        empty = [name for name, text, _ in boxes if not text]
        return f"{len(empty)} of {len(boxes)} boxes are empty, from {empty[0]}." if empty else ""


def styled(text: str) -> Iterator[tuple[str, bool]]:
    """A text in pieces, with whether each is a variable, to be set in italics."""
    text = UNBROKEN.sub("\u00a0", text)
    pieces = re.split(f"({VARIABLE.pattern})", text)
    return ((piece, k % 2 == 1) for k, piece in enumerate(pieces) if piece)


def _text(text: str) -> str:
    parts = ((escape(piece.replace(GAP, "")), is_variable) for piece, is_variable in styled(text))
    return "".join(f"<i>{part}</i>" if is_variable else part for part, is_variable in parts)


def _gaps(step: Step) -> str:
    return GAP if len(step.boxes) == 1 else f"( {' , '.join(GAP * len(step.boxes))} )"


def _figure(panels: Sequence[Panel], alt: str) -> str:
    return (
        f'<div style="margin:8px 0">{still_html(Scene(alt, list(panels)))}</div>' if panels else ""
    )


def _block(block: Block) -> str:
    if isinstance(block, str):
        return f'<p style="margin:8px 0">{_text(block)}</p>'
    if isinstance(block, Step):
        gaps = f'<span style="white-space:nowrap;margin-left:8px">{_gaps(block)}</span>'
        return f'<p style="margin:6px 0">{_text(block.label)}{gaps}</p>'
    if not isinstance(block, Table):
        return _figure(block, "A grid with what the problem gives")
    head = "".join(f'<th style="{CELL};background:#8882">{_text(n)}</th>' for n in block.header)
    cells = ([_gaps(c) if isinstance(c, Step) else _text(c) for c in row] for row in block.rows)
    rows = ("".join(f'<td style="{CELL}">{cell}</td>' for cell in row) for row in cells)
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in (head, *rows))
    table = f'<table style="border-collapse:collapse;margin:0;font:inherit">{body}</table>'
    return f'<div style="overflow-x:auto;margin:8px 0">{table}</div>'


def form_of(sheet: Sheet) -> Form:
    stated = _text(sheet.convention.stated(sheet.kind.trains))
    html = f'<b>{_text(sheet.kind.title)}</b><div style="opacity:.75;font-size:13px">{stated}</div>'
    boxes = [
        (step.name + f", entry {k}" * (len(step.boxes) > 1), step.choices)
        for step in sheet.steps
        for k, _ in enumerate(step.boxes, 1)
    ]
    return Form(html + "".join(map(_block, sheet.blocks)), boxes, sheet.digest)


def field(number: int, name: str, choices: Sequence[str], text: str) -> str:
    about = f'data-box="{number}" data-text="{escape(text)}" aria-label="{escape(name)}"'
    if not choices:
        return f'<input {about} maxlength="{LONGEST}" autocomplete="off" spellcheck="false">'
    options = "".join(f"<option>{escape(choice)}</option>" for choice in ("", *choices))
    return f"<select {about}>{options}</select>"


def written(text: str) -> str:
    """A box that can no longer be typed in."""
    style = "display:inline-block;min-width:2em;border-bottom:1px solid #888;text-align:center"
    return f'<span style="{style}">{escape(text) or "&nbsp;"}</span>'


def with_verdicts(boxes: Sequence[str], steps: Sequence[Step]) -> list[str]:
    """Each box with room for a sign beside it. The last box of a step has the sign."""
    signs = {step.boxes[-1]: step.verdict for step in steps}

    def signed(number: int, box: str) -> str:
        if number not in signs:
            return box
        sign, colour = SIGNS[signs[number]]
        style = f"display:inline-block;width:1.1em;color:{colour};font-weight:700"
        return f'{box}<span style="{style}" title="{signs[number].value}">{sign}</span>'

    return list(itertools.starmap(signed, enumerate(boxes)))


def what_went_wrong(step: Step) -> str:
    if step.verdict is Verdict.UNREADABLE:
        return f"{step.name}: that cannot be read as a number, such as −2, 0.5 or 1/3."
    slip = "This was not filled in." if step.verdict is Verdict.EMPTY else step.slip
    return " ".join(filter(None, [f"{step.name}:", slip, step.why]))


def listing(lines: Sequence[str], each: Callable[[str], str] = _text) -> str:
    return "".join(f'<div style="margin:3px 0">{each(line)}</div>' for line in lines)


def worked(step: Step) -> tuple[str, str]:
    """A heading, which has the answer unless the working ends with it; and the working."""
    name, value = step.name + ":" * (not step.name.endswith("?")), shown(step.value)
    return name + f" {value}." * (not step.why.endswith(f" {value}.")), step.why


def solution(sheet: Sheet) -> str:
    """The working for each step, and its picture."""
    lines = [f"<b>{_text(head)}</b> {_text(why)}" for head, why in map(worked, sheet.steps)]
    return listing(lines, str) + _figure(sheet.picture, f"The solution of {sheet.kind.title}")
