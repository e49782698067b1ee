"""An answer key: the cases that one seed gives an exercise, with right and wrong outputs."""

import functools
import inspect
import textwrap
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..learning import train
from ..model import Perceptron
from ..separability import separability
from .attempt import Report, call
from .definition import Exercise, Observer, Part, Sketch, define
from .plain import numbers, pack

PRACTICE_SEED = 0  # the public cases that `check` uses
MOST_REMEMBERED = 5_000
# What a verifier can use once it has been copied into a released notebook.
VERIFIER_NAMES = {f.__name__: f for f in (Perceptron, separability, train, numbers)} | {"np": np}


def define_here(source: str) -> Callable[..., Any]:
    return define(source, VERIFIER_NAMES)


@dataclass
class KeyPart:
    name: str
    points: float
    pick: int | None
    keeps_arguments: bool
    cases: list[list[Any]]  # packed arguments, smallest first
    expected: list[Any]
    withheld: bool = False  # these are examples whose outputs the student may not see


@dataclass
class Key:
    id: str
    lesson: int
    stub: str
    parameters: list[str]
    returns: list[str]
    hints: list[str]
    forbids: list[str]
    builds_on: list[str]
    messages: dict[str, str]
    parts: list[KeyPart]
    # What some misconceptions together give on a case; None if that is not known.
    mimic: Callable[[tuple[str, ...], tuple[int, int]], Report | None] = field(repr=False)
    verify: Callable[..., str | None] | None = None
    sketch: Callable[..., Sketch] | None = None
    conventions: Sequence[str] = ()
    probes: KeyPart | None = None  # as a part, they come after the others
    observers: Sequence[Observer] = ()

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.parts), 6)

    def request(self) -> dict[str, Any]:
        """What the student's side is told: inputs, and nothing about their answers."""
        told = {name: getattr(self, name) for name in ("id", "stub", "forbids", "builds_on")}
        probes = self.probes.cases if self.probes else []
        return told | {"cases": [part.cases for part in self.parts], "probes": probes}

    def to_json(self) -> dict[str, Any]:
        """An `example_key` as it goes into a released notebook. It holds no solution."""
        verify = self.verify and textwrap.dedent(inspect.getsource(self.verify))
        parts = [vars(part) for part in self.parts]
        # A construction that is wrong for one input can be the answer for another.
        wrong = {
            name: [
                [self.mimic((name,), (k, i)) for i in range(len(part.cases))]
                for k, part in enumerate(self.parts)
            ]
            for name in (() if verify else self.messages)
        }
        left_out = ("mimic", "sketch", "probes", "observers")
        kept = {name: value for name, value in vars(self).items() if name not in left_out}
        return kept | {"parts": parts, "wrong_outcomes": wrong, "verify": verify}

    @classmethod
    def from_json(cls, data: dict[str, Any], make_verifier: Callable[[str], Any]) -> "Key":
        verify = data["verify"] and "from __future__ import annotations\n" + data["verify"]
        data = dict(data)
        wrong = data.pop("wrong_outcomes")

        def mimic(names: tuple[str, ...], place: tuple[int, int]) -> Report | None:
            if len(names) > 1 or names[0] not in wrong:
                return {}
            return (wrong[names[0]][place[0]][place[1] :] or [None])[0]

        changes: dict[str, Any] = {
            "parts": [KeyPart(**part) for part in data["parts"]],
            "mimic": mimic,
            "verify": verify and make_verifier(verify),
        }
        return cls(**data | changes)


def make_key(exercise: Exercise, seed: int, points: float | None = None) -> Key:
    """Draw the cases for `seed`. `points` rescales the parts to a new total."""
    scale = 1 if points is None else points / exercise.points
    parts = []
    for number, part in enumerate(exercise.parts):
        rng = np.random.default_rng([seed, zlib.crc32(exercise.id.encode()), number])
        drawn = _drawn(exercise, part, rng, part.count)
        if not all(isinstance(case, tuple) for case in [*part.edge_cases, *drawn]):
            raise ValueError(f"{exercise.id}: each case must be a tuple of arguments, like (x,).")
        ordered = sorted([*part.edge_cases, *drawn], key=_size)
        cases = list({str(c): c for c in ([pack(a) for a in case] for case in ordered)}.values())
        # A verifier's examples are withheld: for a construction, they would be the solution.
        expected = [None if exercise.verify else _solved(exercise, case) for case in cases]
        parts.append(
            KeyPart(
                part.name, part.points * scale, part.pick, part.keeps_arguments, cases, expected
            )
        )

    cases = [[pack(argument) for argument in case] for case in exercise.probes]
    probes = KeyPart("", 0, None, False, cases, [_solved(exercise, case) for case in cases])

    @functools.lru_cache(maxsize=MOST_REMEMBERED)
    def mimic(names: tuple[str, ...], place: tuple[int, int]) -> Report:
        function = _spoiled(exercise, names)
        return call(function, [*parts, probes][place[0]].cases[place[1]]) if function else {}

    return Key(
        exercise.id,
        exercise.lesson,
        exercise.stub_source,
        list(inspect.signature(exercise.solution).parameters),
        list(exercise.returns),
        list(exercise.hints),
        list(exercise.forbids),
        list(exercise.builds_on),
        {name: wrong.message for name, wrong in exercise.misconceptions.items()},
        parts,
        mimic,
        exercise.verify,
        exercise.sketch,
        [name for name, wrong in exercise.misconceptions.items() if wrong.is_convention],
        probes,
        exercise.observers,
    )


def example_key(exercise: Exercise, points: float) -> Key:
    """All that a student may know of a private exercise: the public cases, less the outputs of
    any part whose inputs are so few that a table of them could pass the grader.
    """
    key, rng = make_key(exercise, PRACTICE_SEED, points), np.random.default_rng(1)
    public = {str(case) for part in key.parts for case in part.cases}
    secret: set[str] = set()
    for part, drawn in zip(exercise.parts, () if exercise.verify else key.parts, strict=False):
        known = [str([*map(pack, case)]) in public for case in _drawn(exercise, part, rng, 200)]
        if not known or np.mean(known) ** part.count > 1e-6:
            secret.update(map(str, drawn.cases))

    parts, kept = [], []
    for whole in key.parts:
        shown = [i for i, case in enumerate(whole.cases) if str(case) not in secret]
        cases = [whole.cases[i] for i in shown] or whole.cases
        expected = [whole.expected[i] for i in shown] or [None] * len(cases)
        parts.append(replace(whole, cases=cases, expected=expected, withheld=not shown))
        kept.append(shown)

    def mimic(names: tuple[str, ...], place: tuple[int, int]) -> Report | None:
        shown = kept[place[0]]
        return key.mimic(names, (place[0], shown[place[1]])) if shown else None

    return replace(key, parts=parts, mimic=mimic, probes=None)


@functools.lru_cache(maxsize=MOST_REMEMBERED)
def _spoiled(exercise: Exercise, names: tuple[str, ...]) -> Callable[..., Any] | None:
    try:
        return exercise.wrong_function(*names)
    except (ValueError, SyntaxError):
        if len(names) == 1:
            raise
        return None  # one undoes the text that another needs


def _drawn(exercise: Exercise, part: Part, rng: np.random.Generator, count: int) -> list[Any]:
    try:
        return [part.cases(rng) for _ in range(count)] if part.cases else []
    except Exception as error:
        raise ValueError(f"{exercise.id}: drawing a case raised {error!r}") from None


def _solved(exercise: Exercise, case: list[Any]) -> Any:
    outcome = call(exercise.solution, case)
    if "error" in outcome:
        raise ValueError(f"The solution of {exercise.id} fails on a case: {outcome['error']}")
    if "{'other': " in str(outcome["value"]):
        raise ValueError(
            f"{exercise.id} must return numbers, text, None, or lists or arrays of them."
        )
    return outcome["value"]


def _size(case: tuple[Any, ...]) -> tuple[int, float]:
    """Fewer numbers first, then smaller ones, so that the first failure is easy to work by hand."""
    count, total = 0, 0.0
    for argument in case:
        if isinstance(argument, np.ndarray | np.number | int | float):
            values = [v for v in np.ravel(argument).tolist() if isinstance(v, int | float)]
            count, total = (
                count + len(values),
                total + sum(abs(v) + 2 * (v % 1 > 0) for v in values),
            )
        else:
            count += len(str(argument))
    return count, total
