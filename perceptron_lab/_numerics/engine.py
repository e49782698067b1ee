"""Apply the learning rule to a data set: with NumPy, or compiled once that is worth the wait."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from .inputs import TIES, Floats, Ints

LOAD_SECONDS = 0.4  # about what importing numba and its cached machine code costs
TRIAL_SECONDS = 0.05  # given to NumPy first, since many runs converge long before their limit

Epochs = tuple[Ints, Ints, Floats]


class Rule(NamedTuple):
    net_input: Callable[..., Any]
    error_at: Callable[..., Any]
    update: Callable[..., Any]


@dataclass(eq=False)
class Engine:
    rule: Rule
    X: Floats
    y: Ints
    rate: float
    tie: str
    fit_bias: bool
    seconds: float = 0.0  # that this run has spent in NumPy

    numpy_seconds: ClassVar[float] = 0.0  # and that all runs have

    def epochs(self, rows: Ints, state: Floats, most: int, left: int) -> Epochs:
        """Visit `rows` again and again from `state`, (w..., b), until an epoch has no mistake,
        for at most `most` of the `left` epochs that the run may still take.

        Returns where in its epoch each mistake came, the number of mistakes so far after each
        epoch, and the state after each epoch.
        """
        epoch_seconds = len(rows) * (1.3 + 0.007 * len(state)) * 1e-6  # on noisy data
        may_last = left * epoch_seconds if self.seconds + epoch_seconds > TRIAL_SECONDS else 0
        if Engine.numpy_seconds + may_last > LOAD_SECONDS and (kernel := compiled(self.rule)):
            Engine.numpy_seconds = np.inf
            return self.by_kernel(kernel, rows, state, most)
        began = time.perf_counter()
        found = self.by_numpy(rows, state, most, deadline=began + TRIAL_SECONDS / 2)
        self.seconds += (spent := time.perf_counter() - began)
        Engine.numpy_seconds += spent
        return found

    def by_numpy(self, rows: Ints, state: Floats, most: int, deadline: float = np.inf) -> Epochs:
        """z is found for a stretch of rows at once, which holds until the next mistake."""
        (net_input, error_at, update), rate, tie = self.rule, self.rate, self.tie
        X, y = self.X.take(rows, axis=0), self.y[rows].tolist()
        w, b, usual = state[:-1].copy(), float(state[-1]), max(2, min(60, 400 // len(state)))
        visits, totals, states = list[int](), [0], list[Floats]()
        while len(states) < most and not (states and time.perf_counter() > deadline):
            first, stretch = 0, usual
            while first < len(y):
                zs = net_input(X[first : first + stretch], w, b).tolist()
                stretch = min(2 * stretch, 4096)
                for visit, z in enumerate(zs, first):
                    if error := error_at(z, y[visit], tie):
                        w, new_b = update(X[visit], error, w, b, rate)
                        b, stretch = new_b if self.fit_bias else b, usual
                        visits.append(visit)
                        break
                first = visit + 1
            totals.append(len(visits))
            states.append(np.concatenate([w, [b]]))
            if totals[-1] == totals[-2]:
                break
        return np.array(visits, np.int32), np.array(totals[1:]), np.array(states)

    def by_kernel(self, kernel: Callable[..., int], rows: Ints, state: Floats, most: int) -> Epochs:
        X = self.X.view()
        X.flags.writeable = False  # gives numba a single type of array to compile for
        visits, totals = np.empty(len(rows) * most, np.int32), np.empty(most, np.int64)
        states = np.empty((most, len(state)))
        settings = self.rate, TIES.index(self.tie), self.fit_bias
        done = kernel(X, self.y, rows, state.copy(), *settings, visits, totals, states)
        return visits[: totals[done - 1]].copy(), totals[:done], states[:done]


@functools.cache
def compiled(rule: Rule) -> Callable[..., int] | None:
    """None without numba, or for an edited rule that it cannot compile into the same results."""
    try:
        from .compiled import compile_rule

        kernel = compile_rule(rule)
        X, rows = np.sin(np.arange(180.0) ** 2).reshape(10, 18), np.arange(10, dtype=np.uint32)
        for tie, data in zip(TIES, (X, 9 * X[:, :2].copy(), X.round()), strict=True):
            trial = Engine(rule, data, (rows % 2).astype(np.int8), 0.5, tie, True)
            start = np.zeros(data.shape[1] + 1)
            pair = trial.by_kernel(kernel, rows, start, 2), trial.by_numpy(rows, start, 2)
            if not all(map(np.array_equal, *pair)):
                return None
    except Exception:  # numba has errors of many kinds, and NumPy will report a real one
        return None
    return kernel
