"""One definition gives an exercise's stub, its solution, and all that is needed to judge it."""

import ast
import functools
import importlib.util
import inspect
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

Arguments = tuple[Any, ...]
START = ""  # as the text to replace, the place before a solution's first statement


@dataclass(frozen=True)
class Part:
    """A group of cases that earns its points only if every one of them passes.

    cases: draws the arguments of one call from a random generator; it is called `count` times.
    edge_cases: arguments that are tried whatever the seed.
    pick: judge only this item of a returned tuple.
    keeps_arguments: also require that the answer leaves its arguments unchanged.
    """

    name: str
    points: float
    cases: Callable[[np.random.Generator], Arguments] | None = None
    edge_cases: Sequence[Arguments] = ()
    count: int = 20
    pick: int | None = None
    keeps_arguments: bool = False


@dataclass(frozen=True)
class Misconception:
    """A wrong solution, and what to tell a student whose outputs match it.

    `wrong` is a function, or replacements of text {right: wrong} that spoil the solution.
    Those of the second kind are also tried together. A convention is right in some other book.
    """

    message: str
    wrong: Callable[..., Any] | Mapping[str, str]
    is_convention: bool = False


class Cause(NamedTuple):
    """Something that a wrong answer's results show."""

    name: str
    words: str


@dataclass(frozen=True, eq=False)
class Trial:
    """What an answer did with one case. `error` is "timeout", or what it raised."""

    place: tuple[int, int]  # which part, and which of its cases
    arguments: dict[str, Any]
    expected: Any
    got: Any
    error: str
    is_right: bool
    changed: bool = False  # it changed an argument, in a part that minds
    is_probe: bool = False
    is_shown: bool = False  # it is the failure that the feedback ends with


Observer = Callable[[Sequence[Trial]], Cause | None]


@dataclass
class Sketch:
    """What to draw for a geometric mistake. Boundaries are (w₁, w₂, b); all points are 2-D."""

    X: Any
    y: Any
    yours: Any = None
    expected: Any = None
    your_point: Any = None
    expected_point: Any = None
    on_line: Any = None  # points that the boundary should pass through
    hulls: bool = False


@dataclass(frozen=True)
class Written:
    """A question answered in words, which an instructor marks against the rubric."""

    id: str
    lesson: int
    question: str
    rubric: Sequence[tuple[float, str]]
    answer: str = ""

    @property
    def points(self) -> float:
        return sum(points for points, _ in self.rubric)


@dataclass(frozen=True, eq=False)
class Exercise:
    """The solution's name is the exercise's id, and its signature and docstring are the stub.

    prompt: Markdown, with formulas, that stands above the stub in a hand-out.
    verify: judges by property instead of comparing with the solution. Called with the answer and
        the arguments, it returns a complaint, or None if the answer is good.
    returns: names for the items of a returned tuple.
    forbids: parts of the package that would do the task, as "module" or "module:function".
    builds_on: earlier exercises that an answer may call; a right one stands in for a wrong one.
    starter: the misconception whose code the student is given to repair.
    sketch: called with the answer, the expected value and the arguments; returns a Sketch.
    probes: more cases, which earn nothing, chosen to show where a wrong answer goes astray.
    observers: each is given the trials of an answer that no misconception explains.
    """

    solution: Callable[..., Any]
    lesson: int
    parts: Sequence[Part]
    hints: Sequence[str] = ()
    misconceptions: Mapping[str, Misconception] = field(default_factory=dict)
    verify: Callable[..., str | None] | None = None
    returns: Sequence[str] = ()
    forbids: Sequence[str] = ()
    builds_on: Sequence[str] = ()
    starter: str | None = None
    sketch: Callable[..., Sketch] | None = None
    prompt: str = ""
    probes: Sequence[Arguments] = ()
    observers: Sequence[Observer] = ()

    def __post_init__(self) -> None:
        if not self.solution.__doc__:
            raise ValueError(f"{self.id} needs a docstring: it tells the student what to write.")
        if not self.parts or not all(part.cases or part.edge_cases for part in self.parts):
            raise ValueError(f"{self.id} needs at least one Part, and every Part needs cases.")
        for place in self.forbids:
            if not _is_in_package(place):
                raise ValueError(
                    f"{self.id} forbids {place!r}, which is not in the package. Write a module, "
                    'as "learning", or a module and its function, as "geometry:radius".'
                )

    @property
    def id(self) -> str:
        return self.solution.__name__

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)

    @functools.cached_property
    def _head(self) -> str:
        parameters = inspect.signature(self.solution).parameters.values()
        bare = ", ".join(str(p.replace(annotation=p.empty)) for p in parameters)
        text = inspect.cleandoc(self.solution.__doc__ or "").replace('"""', "'''")
        text += "\n" * ("\n" in text or text.endswith(('"', "\\")))
        docstring = "r" * ("\\" in text) + f'"""{text}"""'
        return f"def {self.id}({bare}):\n{textwrap.indent(docstring, '    ')}\n"

    @functools.cached_property
    def solution_source(self) -> str:
        return self._head + _body(self.solution)

    @functools.cached_property
    def stub_source(self) -> str:
        return self.wrong_source(self.starter) if self.starter else self._head + "    ..."

    def wrong_source(self, *names: str) -> str:
        """Raises ValueError unless these misconceptions can all be made at once."""
        body = self.solution_source.removeprefix(self._head)
        for name in names:
            if callable(wrong := self.misconceptions[name].wrong):
                if len(names) > 1:
                    raise ValueError(f"{self.id}, {name}: a function mixes with nothing.")
                return self._head + _body(wrong)
            for right, spoiled in wrong.items():
                if right not in body:
                    raise ValueError(f"{self.id}, {name}: the solution does not contain {right!r}.")
                body = f"    {spoiled}\n{body}" if right == START else body.replace(right, spoiled)
        return self._head + body

    def wrong_function(self, *names: str) -> Callable[..., Any]:
        wrong = self.misconceptions[names[0]].wrong
        if callable(wrong) and len(names) == 1:
            return wrong
        return define(self.wrong_source(*names), self.solution.__globals__)


def exercise(**definition: Any) -> Callable[[Callable[..., Any]], Exercise]:
    """Make the decorated solution into an `Exercise`, which lists the keywords."""
    return lambda solution: Exercise(solution, **definition)


def define(source: str, names: Mapping[str, Any]) -> Callable[..., Any]:
    """The function that `source` defines, with `names` as its globals."""
    defined: dict[str, Any] = {}
    exec(source, scope := dict(names), defined)
    scope.update(defined)
    return defined.popitem()[1]


def _is_in_package(place: str) -> bool:
    module, _, name = f"perceptron_lab.{place}".partition(":")
    try:
        if not name:  # a whole module need not be loaded, and some are slow
            return bool(importlib.util.find_spec(module))
        found = functools.reduce(
            getattr, re.findall(r"[^.]+", name), importlib.import_module(module)
        )
    except (ImportError, AttributeError):
        return False
    return getattr(found, "__module__", module) == module


def _body(function: Callable[..., Any]) -> str:
    """The source of a function below its docstring."""
    source = textwrap.dedent(inspect.getsource(function))
    definition: Any = ast.parse(source).body[0]
    if not isinstance(definition, ast.FunctionDef):
        raise ValueError("Write solutions and misconceptions with def, not lambda.")
    first = definition.body[0]
    start = first.end_lineno if ast.get_docstring(definition) else first.lineno - 1
    return re.sub(r"^\n+", "", "\n".join(source.splitlines()[start:]))
