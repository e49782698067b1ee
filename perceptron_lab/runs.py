"""What `train` returns: the run as a whole, its steps and visits, the pocket and the average."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._numerics.contest import earliest_best
from ._numerics.history import History
from ._numerics.inputs import Floats, Ints, brief
from .model import Perceptron


@dataclass(frozen=True, repr=False)
class Step:
    """One visit: row `index` of the data, x with label y, turned `before` into `after`."""

    epoch: int  # counting from 1
    index: int
    x: Floats = field(compare=False)
    y: int
    before: Perceptron
    after: Perceptron

    @property
    def z(self) -> float:
        """The net input at x, before any update."""
        return self.before.net_input(self.x)

    def __repr__(self) -> str:
        return (
            f"Step(epoch={self.epoch}, x={brief(self.x)}, y={self.y}, "
            f"(w, b): {brief(self.before.vector)} -> {brief(self.after.vector)})"
        )


class Run:
    """A finished training run.

    start, model: the perceptron at the beginning, and at the end.
    outcome: "converged", "cycling" or "out_of_budget".
    n_updates, updates_per_epoch: the mistakes made, in all and in each epoch.
    cycle: for a cycling run, the range of `steps` that would repeat for ever; otherwise None.
    """

    def __init__(self, history: History) -> None:
        self._history = history
        self.start, self.model = self._perceptron(history.start), self._perceptron(history.end)
        self.outcome, self.learning_rate = history.outcome, history.engine.rate
        self.updates_per_epoch = list(history.updates_per_epoch)
        self.n_epochs, self.n_updates = len(self.updates_per_epoch), sum(self.updates_per_epoch)
        self.cycle = None
        if self.outcome == "cycling":
            self.cycle = range(sum(self.updates_per_epoch[: history.cycle_epoch]), self.n_updates)

    @property
    def steps(self) -> "Steps":
        """Each update in turn. Index it, slice it or loop over it like a list."""
        return Steps(self)

    @property
    def indices(self) -> Ints:
        """The row of X behind each update."""
        return self._history.rows

    def path(self) -> Floats:
        """A table of (w..., b): row 0 is the start, and row k follows k updates."""
        return np.vstack([vectors for _, vectors in self._history.in_blocks()])

    def table(self) -> "Visits":
        """Every visit to a point, the right ones too, as lesson 3 tabulates them."""
        return Visits(self)

    def pocket(self) -> Perceptron:
        """The model of this run that gets most training points right; the earliest, if several."""
        X, y = self._history.engine.X, self._history.engine.y

        def n_wrong(vector: Floats) -> int:
            return int(np.sum(self._perceptron(vector).predict(X) != y))

        blocks = (vectors for _, vectors in self._history.in_blocks())
        return self._perceptron(earliest_best(blocks, n_wrong, X, y))

    def averaged(self) -> Perceptron:
        """The mean of (w, b) as it stood after each visit to a point, over the whole run."""
        lifetimes = self._history.lifetimes()
        total = sum(lifetimes[ks] @ vectors for ks, vectors in self._history.in_blocks())
        return self._perceptron(total / lifetimes.sum())

    def _perceptron(self, vector: Floats) -> Perceptron:
        """One from (w..., b), without the checks, which would take longer than the run did."""
        model, w = object.__new__(Perceptron), vector[:-1] + 0.0
        w.flags.writeable = False
        vars(model).update(weights=w, bias=float(vector[-1]) + 0.0, tie=self._history.engine.tie)
        return model

    def __repr__(self) -> str:
        return (
            f"Run(outcome={self.outcome!r}, n_updates={self.n_updates}, "
            f"n_epochs={self.n_epochs}, model={self.model})"
        )


class Steps(Sequence[Step]):
    """The updates of a run, rebuilt as they are asked for."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def __len__(self) -> int:
        return self._run.n_updates

    def __getitem__(self, which: Any) -> Any:
        if isinstance(which, slice):
            return [self[k] for k in range(len(self))[which]]
        if not -len(self) <= which < len(self):
            raise IndexError(f"This run has {len(self)} steps, so there is no step {which}.")
        k, history = range(len(self))[which], self._run._history
        before, after = map(self._run._perceptron, history.around(k))
        row, X, y = int(history.rows[k]), history.engine.X, history.engine.y
        return Step(history.epoch_of(k), row, X[row].copy(), int(y[row]), before, after)

    def __repr__(self) -> str:
        lines = [repr(step) for step in self[:12]]
        if len(self) > 12:
            lines.append(f"... {len(self) - 12} more")
        return "[" + ",\n ".join(lines) + "]"


class Visits(Sequence[Step]):
    """Every visit of a run. At one with no mistake, `after` is the same as `before`."""

    HEADER = ("Epoch", "x", "y", "z", "ŷ", "Action", "w after", "b after")
    MOST_SHOWN = 40

    def __init__(self, run: Run) -> None:
        if run._history.order != "cyclic":
            raise ValueError("A run in a random order keeps only its updates: see run.steps.")
        self._run, self._times = run, np.cumsum(run._history.lifetimes())  # of updates, and the end

    def __len__(self) -> int:
        return int(self._times[-1])

    def __getitem__(self, which: Any) -> Any:
        if isinstance(which, slice):
            return [self[k] for k in range(len(self))[which]]
        time, run, engine = range(len(self))[which], self._run, self._run._history.engine
        done = int(np.searchsorted(self._times, time))
        if self._times[done] == time:
            return run.steps[done]
        epoch, row = divmod(time, len(engine.y))
        model = run.steps[done - 1].after if done else run.start
        return Step(epoch + 1, row, engine.X[row].copy(), int(engine.y[row]), model, model)

    def _rows(self) -> list[Sequence[Any]]:
        rows: list[Sequence[Any]] = [self.HEADER]
        for time, visit in enumerate(self[: self.MOST_SHOWN]):
            action = ("subtract", "add")[visit.y] if time in self._times else ""
            x, w = (f"({brief(vector)[1:-1]})" for vector in (visit.x, visit.after.weights))
            z, y_hat, b = f"{visit.z + 0.0:.6g}", visit.before.predict(visit.x), visit.after.bias
            rows.append(
                ["" if visit.index else visit.epoch, x, visit.y, z, y_hat, action, w, f"{b:.6g}"]
            )
        return rows

    def _rest(self) -> str:
        more = len(self) - self.MOST_SHOWN
        return f"\n... and {more:,} more visits" if more > 0 else ""

    def __repr__(self) -> str:
        rows = [list(map(str, row)) for row in self._rows()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows) + self._rest()

    def _repr_html_(self) -> str:
        header, *rows = self._rows()
        lines = ["".join(map("<th>{}</th>".format, header))]
        lines += ["".join(map("<td>{}</td>".format, row)).replace("-", "−") for row in rows]
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>{self._rest()}"
