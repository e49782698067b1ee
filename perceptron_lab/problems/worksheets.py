"""A problem with boxes to fill in a notebook: for practice, or as homework."""

import json
import random
from dataclasses import replace
from html import escape
from typing import Any

from ..views.explorers.controls import button
from ..views.live import Live
from ..views.scene import PALETTE
from . import form
from .convention import Convention
from .homework import Record
from .numerals import LONGEST
from .sheet import Kind, Step, Verdict


def _card(colour: str, html: str) -> str:
    style = f"border-left:4px solid {PALETTE[colour]};background:{PALETTE[colour]}14"
    style += ";padding:6px 12px;margin:8px 0;max-width:736px;font:14px/1.5 system-ui,sans-serif"
    return f'<div role="status" style="{style}">{html}</div>'


class Worksheet(Live):
    """`typed` has what is in each box."""

    form: form.Form
    typed: list[str]

    def page(self, boxes: list[str]) -> str:
        raise NotImplementedError

    def markup(self) -> str:
        pairs = enumerate(zip(self.form.boxes, self.typed, strict=True))
        return self.page([form.field(k, *box, text) for k, (box, text) in pairs])

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return {"text/html": self.page(list(map(form.written, self.typed)))}, {}

    def fill(self, box: int, text: str) -> None:
        with self.changing():
            self.typed[box] = text[:LONGEST]

    def receive(self, message: dict[str, Any]) -> None:
        if message["type"] == "box" and message["box"] < len(self.typed):
            self.fill(message["box"], message["text"])


class Practice(Worksheet):
    shortcuts = ("Enter",)

    def __init__(self, kind: Kind, convention: Convention, seed: int | None) -> None:
        self.kind, self.convention, self._first_seed = kind, convention, seed
        self.alt = f"A problem to work by hand: {kind.title}"
        self._begin(random.SystemRandom().randrange(10**9) if seed is None else seed)
        actions = {
            "Check": self.check,
            "Show the solution": self.solve,
            "Another problem": self.another,
        }
        super().__init__(below=[button(name, action) for name, action in actions.items()])

    def _begin(self, seed: int) -> None:
        self.sheet = self.kind.variant(seed, self.convention)
        self.form = form.form_of(self.sheet)
        self.typed, self.checked = [""] * len(self.form.boxes), list[Step]()
        self._shown = ""  # the solution, once it has been asked for

    def check(self) -> None:
        with self.changing():
            self.checked = self.sheet.judged(self.typed)

    def solve(self) -> None:
        with self.changing():
            self._shown = form.solution(self.sheet)

    def another(self) -> None:
        with self.changing():
            self._begin(random.SystemRandom().randrange(10**9))

    def fill(self, box: int, text: str) -> None:
        """Verdicts from this box on no longer hold."""
        with self.changing():
            super().fill(box, text)
            self.checked = [step for step in self.checked if step.boxes.stop <= box]

    def receive(self, message: dict[str, Any]) -> None:
        if message["type"] == "key":
            self.check()
        super().receive(message)

    def page(self, boxes: list[str]) -> str:
        steps = [*self.checked, *self.sheet.steps[len(self.checked) :]]
        page = self.form.filled(form.with_verdicts(boxes, steps))
        verdict = self._verdict() if len(self.checked) == len(steps) else ""
        solution = _card("one", f"<b>The solution</b>{self._shown}") if self._shown else ""
        return f"{page}<div>{verdict}{solution}</div>"

    def _verdict(self) -> str:
        verdicts = [step.verdict for step in self.checked]
        slips = [s for s in self.checked if s.verdict in (Verdict.WRONG, Verdict.UNREADABLE)]
        score = f"{sum(step.earned for step in self.checked):g} of {self.sheet.points:g} points"
        if slips:
            lines = [form.what_went_wrong(slips[0])]
            if Verdict.FOLLOWS in verdicts:
                lines.append("Steps marked ↳ follow rightly from a slip, and lose nothing.")
            return _card("alert", f"<b>{score}. The first slip:</b>{form.listing(lines)}")
        if Verdict.EMPTY not in verdicts:
            return _card("weight", f"<b>✓ All right: {score}.</b>")
        start = "Right so far." if Verdict.RIGHT in verdicts else "Fill in the boxes, then check."
        waiting = self.checked[verdicts.index(Verdict.EMPTY)].name
        return _card("muted", form.listing([f"{start} Next: {waiting.rstrip('?')}."]))

    def beginning(self) -> bytes:
        return repr((self.kind.name, self.convention, self._first_seed)).encode()

    def work(self) -> str:
        if self.sheet.seed == self._first_seed and not any(self.typed):
            return ""
        is_checked = len(self.checked) == len(self.sheet.steps)
        return json.dumps([self.sheet.seed, self.typed, is_checked, bool(self._shown)])

    def resume(self, work: str) -> None:
        seed, typed, is_checked, is_solved = json.loads(work)
        if not any(typed) and self._first_seed is None:  # with nothing to keep, a fresh problem
            return
        self._begin(seed)
        self.typed = [str(text) for text, _ in zip(typed, self.form.boxes, strict=True)]
        for is_wanted, action in ((is_checked, self.check), (is_solved, self.solve)):
            if is_wanted:
                action()


class Homework(Worksheet):
    """Its work is a `Record`, which the page also writes into the code of its cell."""

    def __init__(self, name: str, blank: form.Form, student: str, answers: str) -> None:
        self.name, self.form, self._answers = name, blank, answers
        self.alt = f"{name}, to work by hand"
        self.fresh = Record(student, blank.digest, ())
        self.record = Record.read(answers) or self.fresh
        self.typed, self.in_code = self.record.fitted(len(blank.boxes)), str(self.fresh)
        super().__init__()

    def fill(self, box: int, text: str) -> None:
        with self.changing():
            super().fill(box, text)
            self.record = replace(self.fresh, typed=tuple(self.typed))

    def lacking(self) -> str:
        return self.form.lacking(self.typed)

    def page(self, boxes: list[str]) -> str:
        status = self.lacking() or "Every box is filled in. Save the notebook."
        page = self.form.filled(boxes) + _card(
            "muted", f"For {escape(self.fresh.student)}. {escape(status)}"
        )
        line = escape(f'answers="{self.record}"')
        advice = "This editor cannot keep the boxes. Copy this over the answers in the cell above:"
        return f'{page}<p class="pl-by-hand" hidden>{advice}<br><code>{line}</code></p>'

    def beginning(self) -> bytes:
        return repr((self.name, self.fresh, self._answers)).encode()

    def work(self) -> str:
        return str(self.record) if self.record.typed else ""

    def resume(self, work: str) -> None:
        self.record = Record.read(work) or self.record
        self.typed = self.record.fitted(len(self.typed))
