"""Stock ipywidgets, set up the way that the explorers want them."""

import math
from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np

from ..._numerics.inputs import Floats
from ...model import Perceptron
from ..notation import indexed, number
from ..planar import extent


def slider(name: str, value: float, low: float, high: float, step: float) -> Any:
    digits = ".2f" if step < 1 and high < 1e4 else ".0f"
    return ipywidgets.FloatSlider(
        value, min=low, max=high, step=step, description=name, readout_format=digits
    )


def doubling_slider(name: str, value: float, least: int, most: int) -> Any:
    """Offers `value`, and the powers of two from 2**least to 2**most, which floats hold exactly."""
    values = sorted({float(value), *(2.0**power for power in range(least, most + 1))})
    options = [(number(each), each) for each in values]
    return ipywidgets.SelectionSlider(options=options, value=value, description=name)


def slide(control: Any, value: float) -> None:
    """Move a slider to its stop nearest `value`."""
    if isinstance(control, ipywidgets.SelectionSlider):
        stops = np.array([stop for _, stop in control.options])
        control.index = int(np.abs(stops - min(value, stops[-1])).argmin())
    else:
        control.value = control.step * round(
            min(max(value, control.min), control.max) / control.step
        )


def enter(control: Any, text: str) -> None:
    """Move a slider to the number typed over its readout. Other text changes nothing."""
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        return
    if math.isfinite(value):
        slide(control, value)


def button(name: str, action: Callable[[], None]) -> Any:
    widget = ipywidgets.Button(description=name)
    widget.on_click(lambda _: action())
    return widget


def _power_of_two(values: Any) -> Any:
    return 2.0 ** np.round(np.log2(values))


class WeightSliders:
    """A slider for each weight and for the bias, with ranges that suit the points X.

    Steps are powers of two, so that a point which looks to be on the boundary really is. The
    weight of a very large or small feature is shown in `units` of a power of ten.
    """

    def __init__(self, X: Floats, model: Perceptron | None, prefix: str = "") -> None:
        low, high = extent(X, padding=0)
        spans = high - low
        scales = np.where((0.35 < spans) & (spans < 23), 1, 10.0 ** -np.round(np.log10(spans)))
        self.units = np.append(scales, 1)
        step = 1 / 4 if len(X) <= 16 and np.all(X % 1 == 0) else 1 / 32
        if model is None:  # a boundary through the middle of the data, for the learner to mend
            w = np.resize([1, -0.5, 0.5], X.shape[1]) * scales
            model = Perceptron(w, -step * round(w @ (low + high) / 2 / step))
        if not isinstance(model, Perceptron) or len(model.weights) != X.shape[1]:
            raise ValueError(f"Give a Perceptron with {X.shape[1]} weights, not {model!r}.")
        self._given, values = model, model.vector / self.units
        if np.any(np.round(values / step, 9) % 1):
            step = 1 / 128
        reach = np.maximum(4, _power_of_two(1.5 * np.abs(values) + 1e-300))
        sweep = reach[:-1] * scales @ np.maximum(-low, high) / 2
        reach[-1] = _power_of_two(max(8, sweep, reach[-1]))
        names = [indexed("w", j) for j in range(len(scales))] + ["b"]
        self.sliders = [
            slider(prefix + name + f" (×{number(unit)})" * bool(unit != 1), 0, -far, far, step)
            for name, unit, far in zip(names, self.units, reach, strict=True)
        ]
        for position, value in enumerate(model.vector):
            self.move(position, value)
        self._first = np.array([control.value for control in self.sliders])

    @property
    def model(self) -> Perceptron:
        """A slider can only rest on a step. Where it began, it stands for the exact value given."""
        values = np.array([control.value for control in self.sliders])
        unmoved = np.abs(values - self._first) < self.sliders[0].step / 4
        vector = np.where(unmoved, self._given.vector, values * self.units)
        return Perceptron(vector[:-1], vector[-1], self._given.tie)

    def move(self, position: int, value: float) -> None:
        """Set one slider to its step nearest `value`."""
        slide(self.sliders[position], value / self.units[position])


class Player:
    """Play, pause, step and scrub through the numbers from 0 to some last one."""

    def __init__(self, last: int, value: int) -> None:
        self.slider = ipywidgets.IntSlider(value, 0, last, description="update")
        self.play = ipywidgets.Play(value=value, max=last, interval=700, show_repeat=False)
        self.link = ipywidgets.jslink((self.play, "value"), (self.slider, "value"))
        back, forward = button("Back", lambda: self.step(-1)), button("Next", lambda: self.step(1))
        self.row = [self.play, back, forward, self.slider]
        self._wanted = value
        self.slider.observe(self._remember, "value")
        self.resize(last)

    def _remember(self, change: Any) -> None:
        self._wanted = change.new

    def step(self, by: int) -> None:
        self.slider.value += by

    def resize(self, last: int) -> None:
        """Change the last number. A place cut off by a short run comes back with a longer one."""
        wanted = self._wanted
        self.slider.max = self.play.max = last
        self.slider.value = min(wanted, last)
        self._wanted = wanted
        self.play.interval = max(80, min(900, 20_000 // (last + 1)))
        self.play.step = 1 + last // 500
