"""The choices on which books differ, and the model and rule under each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._numerics.inputs import TIES, Floats, as_choice
from ..learning import error_at, update
from ..model import Perceptron, net_input, step
from .numerals import factor, shown

LABELS = {"0/1": "0/1", "01": "0/1", "±1": "±1", "+-1": "±1", "+/-1": "±1", "-1/+1": "±1"}


@dataclass(frozen=True)
class Convention:
    """Its methods take labels as 0 and 1, and weights as v: (w..., b), or w if there is no b."""

    labels: str = "0/1"
    tie: str = "negative"
    bias: bool = True

    def __post_init__(self) -> None:
        if self.labels not in LABELS or not isinstance(self.bias, bool):
            raise ValueError('labels must be "0/1" or "+-1", and bias must be True or False.')
        as_choice(self.tie, "tie", TIES)
        vars(self).update(labels=LABELS[self.labels])

    def label(self, y: Any) -> int:
        """As a number, in this convention."""
        return int(y) if self.labels == "0/1" else 2 * int(y) - 1

    def name(self, y: Any) -> str:
        return "+1" if y and self.labels == "±1" else shown(self.label(y))

    @property
    def weights(self) -> str:
        """What v is called, for two inputs."""
        return "(w₁, w₂, b)" if self.bias else "(w₁, w₂)"

    def _split(self, v: Any) -> tuple[Floats, float]:
        v = np.asarray(v, dtype=float)
        return (v[:-1], v[-1]) if self.bias else (v, 0.0)

    def model(self, v: Any) -> Perceptron:
        return Perceptron(*self._split(v), self.tie)

    def z(self, v: Any, x: Any) -> Any:
        """Typed thirds and tenths are not stored exactly, so what is left of a 0 is dropped."""
        z = net_input(np.asarray(x, dtype=float), *self._split(v))
        return z * (abs(z) > 1e-12 * np.abs(v).max()) + 0.0

    def output(self, z: Any) -> Any:
        return step(z, self.tie)

    def error(self, z: float, y: int) -> int:
        return error_at(z, y, self.tie)

    def updated(self, v: Any, x: Any, error: int, rate: float = 1) -> Floats:
        w, b = update(np.asarray(x, dtype=float), error, *self._split(v), rate)
        return np.append(w, b) if self.bias else w

    def working(self, v: Any, x: Any) -> str:
        """Such as 2·1 + (−1)·3 + 1."""
        terms = [f"{factor(w)}·{factor(entry)}" for w, entry in zip(v, x, strict=False)]
        return " + ".join(terms + [factor(v[-1])] * self.bias)

    def stated(self, with_rule: bool) -> str:
        low, high = self.name(0), self.name(1)
        text = f"The classes are {low} and {high}. "
        text += "With z = w·x + b, " if self.bias else "There is no bias. With z = w·x, "
        text += (
            f"the output ŷ is {high} if z {'≥' if self.tie == 'positive' else '>'} 0, and "
            f"{low} otherwise."
        )
        if not with_rule:
            return text
        when = "ŷ ≠ y or z = 0" if self.tie == "mistake" else "ŷ ≠ y"
        text += f" A mistake is a visit at which {when}. It adds ηx to w"
        text += " and η to b" * self.bias
        return f"{text} if y = {high}, and subtracts the same if y = {low}."
