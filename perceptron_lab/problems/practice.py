"""`practice`, which a learner calls in a notebook."""

from html import escape
from typing import Any

from .convention import Convention
from .kinds import KINDS, find_kind
from .sheet import Kind


class Menu:
    """The kinds of problem, by lesson."""

    def __init__(self) -> None:
        self.rows = [(k.lesson, f'practice("{n}")', k.work.__doc__ or "") for n, k in KINDS.items()]

    def __repr__(self) -> str:
        return "\n".join(f"Lesson {n}  {call:22} {words}" for n, call, words in self.rows)

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left">{}</td>'.format
        rows = (
            cell(f"Lesson {n}") + cell(f"<code>{escape(call)}</code>") + cell(escape(words))
            for n, call, words in self.rows
        )
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def practice(
    kind: str | Kind | None = None,
    seed: int | None = None,
    labels: str = "0/1",
    tie: str = "negative",
    bias: bool = True,
) -> Any:
    """Show a problem to work by hand, such as practice("trace"). With no kind, list them all.

    seed: makes the first problem the same each time.
    labels: "0/1" or "+-1".  tie: as for `train`.  bias: False leaves it out, where a kind can.
    """
    if kind is None:
        return Menu()
    from .worksheets import Practice

    return Practice(find_kind(kind), Convention(labels, tie, bias), seed)
