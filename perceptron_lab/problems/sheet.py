"""How a kind of problem is defined, and judged.

A kind is a function that works the problem on a `Sheet`, asking for each step. Run alone, it gives
the statement and the solution. Run again with a student's answers, `ask` hands back what they
wrote, so the rest of the working follows from their slip, and the slip costs only once.
"""

import hashlib
import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

import numpy as np

from ..views.scene import Panel
from .convention import Convention
from .numerals import parsed, shown


class Verdict(Enum):
    RIGHT = "right"
    FOLLOWS = "right, given an earlier slip"
    WRONG = "wrong"
    UNREADABLE = "not something that can be read"
    EMPTY = "not filled in"


@dataclass(frozen=True)
class Step:
    """One thing to find: a number, a vector or one of `choices`. It has a box for each entry."""

    name: str  # with its row, if it is in a table
    label: str
    value: Any
    why: str
    points: float
    first_box: int
    choices: Sequence[str] = ()
    verdict: Verdict = Verdict.EMPTY
    slip: str = ""  # what went wrong, where that is plain

    @property
    def boxes(self) -> range:
        return range(self.first_box, self.first_box + np.size(self.value))

    @property
    def earned(self) -> float:
        return self.points * (self.verdict in (Verdict.RIGHT, Verdict.FOLLOWS))


@dataclass
class Table:
    header: list[str]
    rows: list[list[str | Step]] = field(default_factory=list)


Block = str | Table | Step | tuple[Panel, ...]


class Sheet:
    """One variant of a problem. A kind draws all its numbers before its first `ask`."""

    def __init__(self, kind: "Kind", convention: Convention, seed: Any) -> None:
        self.kind, self.seed = kind, seed
        self.convention = replace(convention, bias=True) if kind.needs_bias else convention
        self.blocks: list[Block] = []
        self.steps: list[Step] = []
        self.picture: tuple[Panel, ...] = ()  # of the solution
        self.is_dodged = False  # slips have taken away the work, so nothing follows from them
        self._random = random.Random(f"{kind.name} {seed}")
        self._typed: Sequence[str] = ()
        self._key: list[Step] = []
        self._uncarried: Collection[int] = ()

    # Only `random()` is promised to give the same numbers in every Python.
    def integer(self, low: int, high: int) -> int:
        return low + int(self._random.random() * (high - low + 1))

    def integers(self, low: int, high: int, *shape: int) -> Any:
        return np.reshape([self.integer(low, high) for _ in range(np.prod(shape))], shape)

    def choice(self, options: Sequence[Any]) -> Any:
        return options[self.integer(0, len(options) - 1)]

    def shuffled(self, items: Collection[Any]) -> list[Any]:
        return sorted(items, key=lambda _: self._random.random())

    def say(self, text: str) -> None:
        self.blocks.append(text)

    def draw(self, *panels: Panel) -> None:
        self.blocks.append(panels)

    def table(self, *header: str) -> None:
        self.blocks.append(Table(list(header)))

    def row(self, *cells: Any) -> None:
        """Begin a row of the last table. The next steps fill its other columns."""
        table = next(block for block in reversed(self.blocks) if isinstance(block, Table))
        table.rows.append(list(map(shown, cells)))

    def ask(
        self,
        label: str,
        value: Any,
        why: str,
        points: float = 1,
        slips: Mapping[str, Any] = {},
        fault: Callable[[Any], str | None] | None = None,
        choices: Sequence[str] = (),
    ) -> Any:
        """Ask for `value`, which `why` explains. Returns the value to carry on with.

        slips: what to say to somebody who writes each of some wrong values.
        fault: where many answers are right, says what is wrong with one, or returns None.
        """
        table = self.blocks[-1] if self.blocks else None
        row = table.rows[-1] if isinstance(table, Table) and table.rows else []
        in_row = isinstance(table, Table) and 0 < len(row) < len(table.header)
        name = (
            f"{table.header[0]} {row[0]}, {label}" if isinstance(table, Table) and in_row else label
        )
        first_box = self.steps[-1].boxes.stop if self.steps else 0
        step = Step(name.strip(), label, value, why, points, first_box, tuple(map(str, choices)))
        if self._key:
            step, value = self._judged(step, slips, fault)
        self.steps.append(step)
        (row if in_row else self.blocks).append(step)
        return value

    def _judged(self, step: Step, slips: Mapping[str, Any], fault: Any) -> tuple[Step, Any]:
        texts, true = [self._typed[box].strip() for box in step.boxes], self._key[len(self.steps)]
        read = [read_box(text, step.choices) for text in texts]
        if None in read:
            verdict = Verdict.UNREADABLE if all(texts) else Verdict.EMPTY
            return replace(step, verdict=verdict), step.value
        entries, slack = zip(*filter(None, read), strict=True)
        written: Any = np.array(entries) if np.ndim(step.value) else entries[0]

        def matches(value: Any) -> bool:
            if step.choices:
                return written == value
            # A decimal that ends is wanted in full; a third may be rounded.
            ends = np.abs(np.round(value, 3) - value) < 1e-9
            return bool(np.all(np.abs(written - value) <= 1e-9 + np.where(ends, 0, slack)))

        slip = fault(written) if fault else None
        if not slip if fault else matches(step.value):
            slipped = any(earlier.verdict is Verdict.WRONG for earlier in self.steps)
            is_true = not slipped or np.array_equal(step.value, true.value)
            step = replace(step, verdict=Verdict.RIGHT if is_true else Verdict.FOLLOWS)
            return step, written
        if not (fault or step.choices) and matches(true.value):
            return replace(step, verdict=Verdict.RIGHT), true.value
        slip = next((words for words, value in slips.items() if matches(value)), slip or "")
        carried = step.value if len(self.steps) in self._uncarried else written
        return replace(step, verdict=Verdict.WRONG, slip=slip), carried

    @property
    def points(self) -> float:
        return sum(step.points for step in self.steps)

    @property
    def answers(self) -> list[str]:
        """What a full solution has in each box."""
        return [shown(entry) for step in self.steps for entry in np.ravel(step.value).tolist()]

    @property
    def digest(self) -> str:
        """Differs if the variant does, and gives no answer away."""
        given = [cell for cell in self._cells() if isinstance(cell, str)]
        numbers = "".join(c for c in " ".join(given) if c in "0123456789−")
        return hashlib.sha256(numbers.encode()).hexdigest()[:6]

    def _cells(self) -> Iterator[Any]:
        for block in self.blocks:
            yield from sum(block.rows, []) if isinstance(block, Table) else [block]

    def judged(self, typed: Sequence[str]) -> list[Step]:
        """The steps with their verdicts, and with the working as it follows from `typed`."""
        uncarried: set[int] = set()
        while True:
            again = Sheet(self.kind, self.convention, self.seed)
            again._typed, again._key, again._uncarried = typed, self.steps, uncarried
            try:
                with np.errstate(all="raise"):
                    self.kind.work(again)
            except Exception:  # nothing can be worked out from some slips, such as a length of 0
                if not (carried := again._slips() - uncarried):
                    raise
                uncarried.add(max(carried))
                continue
            is_dodged = again.is_dodged or len({*typed} - {""}) == 1
            if not is_dodged or len(again._slips() - uncarried) < 2:
                return again.steps
            uncarried.update(range(len(self.steps)))

    def _slips(self) -> set[int]:
        return {k for k, step in enumerate(self.steps) if step.verdict is Verdict.WRONG}


def read_box(text: str, choices: Sequence[str]) -> tuple[Any, float] | None:
    return ((text, 0) if text in choices else None) if choices else parsed(text)


@dataclass(frozen=True)
class Kind:
    """The function's name is the kind's, and its docstring says what the problem practises.

    trains: the learning rule is stated with the convention.
    needs_bias: there is a bias, whatever the convention.
    """

    work: Callable[[Sheet], None]
    lesson: int
    title: str
    trains: bool = False
    needs_bias: bool = False

    @property
    def name(self) -> str:
        return self.work.__name__

    def variant(self, seed: Any, convention: Convention = Convention()) -> Sheet:  # noqa: B008
        self.work(sheet := Sheet(self, convention, seed))
        if not sheet.steps:
            raise ValueError(f"The kind {self.name} asks for nothing. Call sheet.ask in it.")
        return sheet


def rehearse(kind: Kind, convention: Convention) -> None:
    """Raises ValueError unless a kind repeats itself, and gives its own solution full marks."""
    for seed in range(3):
        try:
            sheet, twin = (kind.variant(seed, convention) for _ in range(2))
            lost = [step.name for step in sheet.judged(sheet.answers) if not step.earned]
        except Exception as error:
            raise ValueError(f"The kind {kind.name} raised {error!r}.") from None
        if (sheet.digest, sheet.answers) != (twin.digest, twin.answers):
            raise ValueError(f"The kind {kind.name} must draw its numbers from the sheet alone.")
        if lost:
            raise ValueError(
                f"The kind {kind.name} refuses its own answer to {lost[0]!r}. Give a number, a "
                "vector, or a text that is one of its choices."
            )


def kind(**definition: Any) -> Callable[[Callable[[Sheet], None]], Kind]:
    """Make the decorated function into a `Kind`, which lists the keywords."""
    return lambda work: Kind(work, **definition)
