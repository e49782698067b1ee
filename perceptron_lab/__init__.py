"""The perceptron: its model, its learning rule, and what it can and cannot separate."""

from typing import Any

from . import beyond, datasets, geometry
from .learning import train
from .model import Perceptron
from .runs import Run, Step
from .separability import Undecided, Verdict, separability

__all__ = [
    "Perceptron",
    "Run",
    "Step",
    "Undecided",
    "Verdict",
    "beyond",
    "check",
    "datasets",
    "geometry",
    "hint",
    "practice",
    "progress",
    "separability",
    "train",
]


def __getattr__(name: str) -> Any:
    """Load the exercises on first use, so that importing the package loads no solution."""
    if name == "practice":
        from .problems.practice import practice

        return practice
    if name not in ("check", "hint", "progress"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .exercises import selfcheck

    return getattr(selfcheck, name)
