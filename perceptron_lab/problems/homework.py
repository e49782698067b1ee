"""A problem that is set for credit: what a hand-out holds of it, and how answers are kept."""

import hashlib
import re
import unicodedata
from dataclasses import asdict, dataclass
from typing import Any

from .convention import Convention
from .form import Form, form_of
from .kinds import KINDS, find_kind
from .sheet import Kind, Sheet, rehearse

OWN_VARIANTS = 500  # a hand-out has an instructor's own kind as this many blank forms
MOST_COPIES = 5
UNSAFE = re.compile(r'[|"\\\x00-\x1f\x7f-\x9f\u2028\u2029]')  # in a line of code
CALL = '{name} = by_hand("{name}", student_id, answers="{record}")\n{name}'


def normal_id(typed: Any) -> str:
    return UNSAFE.sub("", "".join(unicodedata.normalize("NFKC", str(typed)).casefold().split()))[
        :80
    ]


@dataclass(frozen=True)
class Record:
    """A student's answers, as the code of their cell holds them, with the variant that they saw."""

    student: str
    digest: str
    typed: tuple[str, ...]

    def __str__(self) -> str:
        return "|".join(UNSAFE.sub("?", part) for part in (self.student, self.digest, *self.typed))

    @staticmethod
    def read(text: str) -> "Record | None":
        student, *rest = text.split("|")
        return Record(normal_id(student), rest[0], tuple(rest[1:])) if any(rest[1:]) else None

    @staticmethod
    def find(code: str, name: str) -> "list[Record]":
        """Those for this problem in a notebook's code. A copied cell can make several."""
        call = rf"""by_hand\(\s*["']{name}["'][^()]{{0,200}}?answers\s*=\s*["']([^"\n]*)["']"""
        return list(dict.fromkeys(filter(None, map(Record.read, re.findall(call, code)))))[
            -MOST_COPIES:
        ]

    def fitted(self, count: int) -> list[str]:
        return [*self.typed, *[""] * count][:count]


class ByHand:
    """One of an assignment's questions. Its `points` are the kind's own, unless POINTS says."""

    def __init__(self, id: str, kind: str | Kind, **convention: Any) -> None:
        self.id, self.kind, self.convention = id, find_kind(kind), Convention(**convention)
        self._is_own = KINDS.get(self.kind.name) is not self.kind
        if self._is_own:
            rehearse(self.kind, self.convention)
        self.lesson, self.points = self.kind.lesson, self._variant(0).points

    def _variant(self, seed: Any) -> Sheet:
        return self.kind.variant(f"{self.id} {seed}", self.convention)

    def variant(self, student: str) -> Sheet:
        return self._variant(_place(self.id, student) if self._is_own else student)

    def handed_out(self) -> dict[str, Any]:
        """The source of an instructor's own kind would give its answers, so that stays behind."""
        if not self._is_own:
            return {"kind": self.kind.name, "convention": asdict(self.convention)}
        return {"forms": [asdict(form_of(self._variant(k))) for k in range(OWN_VARIANTS)]}


def _place(name: str, student: str) -> int:
    return int(hashlib.sha256(f"{name} {student}".encode()).hexdigest(), 16) % OWN_VARIANTS


def blank_form(name: str, handed_out: dict[str, Any], student: str) -> Form:
    if "forms" in handed_out:
        return Form(**handed_out["forms"][_place(name, student)])
    return form_of(ByHand(name, handed_out["kind"], **handed_out["convention"]).variant(student))
