"""A run stores only which rows caused updates. The weights between them are replayed on demand."""

import contextlib
import functools
from collections.abc import Iterator

import numpy as np

from .engine import Engine
from .inputs import Floats, Ints

BLOCK_VALUES = 65_536  # weights are replayed in blocks of about this size


class History:
    def __init__(self, engine: Engine, start: Floats, order: str) -> None:
        self.engine, self.start, self.end, self.order = engine, start, start, order
        self.updates_per_epoch: list[int] = []
        self.cycle_epoch: int | None = None  # the earlier one that ended as the last did
        self._batches: list[tuple[Ints, Ints]] = []
        self._block_size = max(192, BLOCK_VALUES // len(start))
        self._one_at_a_time, self._last_block = False, (-1, np.empty(0))

    def add(self, rows: Ints, visits: Ints, totals: Ints, end: Floats) -> None:
        """Note some epochs: each update's row and place in its epoch, and the running counts."""
        self._batches.append((rows, visits))
        self.updates_per_epoch += [int(totals[0]), *(totals[1:] - totals[:-1]).tolist()]
        self.end = end

    @property
    def outcome(self) -> str:
        if not self.updates_per_epoch[-1]:
            return "converged"
        return "out_of_budget" if self.cycle_epoch is None else "cycling"

    @functools.cached_property
    def rows(self) -> Ints:
        rows = np.concatenate([rows for rows, _ in self._batches])
        rows.flags.writeable = False
        return rows

    @functools.cached_property
    def _totals(self) -> Ints:
        return np.cumsum(self.updates_per_epoch)

    def epoch_of(self, k: int) -> int:
        return int(np.searchsorted(self._totals, k, side="right")) + 1

    def lifetimes(self) -> Ints:
        """For how many visits each (w..., b) of the path was held."""
        n_epochs, n_points = len(self.updates_per_epoch), len(self.engine.X)
        times = n_points * np.repeat(np.arange(n_epochs), self.updates_per_epoch)
        times += np.concatenate([visits for _, visits in self._batches])
        return np.diff(times, prepend=0, append=n_epochs * n_points)

    def around(self, k: int) -> Floats:
        """(w..., b) before and after update k."""
        number, place = divmod(k, self._block_size)
        return self._block(number)[place : place + 2]

    def in_blocks(self) -> Iterator[tuple[slice, Floats]]:
        """The whole path, as the places in it and the (w..., b) at those places."""
        for number in range(len(self._checkpoints) - 1):
            states, first = self._block(number)[bool(number) :], number * self._block_size
            yield slice(first + bool(number), first + bool(number) + len(states)), states

    def _block(self, number: int) -> Floats:
        begins, ends = self._checkpoints[number : number + 2]
        if (last := self._last_block)[0] != number:
            last = number, self._replay(begins, number)
        if not np.array_equal(last[1][-1], ends):
            raise _changed()
        self._last_block = last
        return last[1]

    @functools.cached_property
    def _checkpoints(self) -> list[Floats]:
        """The state at the start of each block, and at the end."""
        for self._one_at_a_time in (False, True):
            states = [self.start]
            with contextlib.suppress(ValueError, TypeError, IndexError), np.errstate(all="ignore"):
                for number in range(max(1, -(-len(self.rows) // self._block_size))):
                    self._last_block = number, self._replay(states[-1], number)
                    states.append(self._last_block[1][-1].copy())
                if np.array_equal(states[-1], self.end):
                    return states
        raise _changed()

    def _replay(self, state: Floats, number: int) -> Floats:
        """`state`, then (w..., b) after each update of a block."""
        engine, rows = self.engine, self.rows[number * self._block_size :][: self._block_size]
        states = np.tile(state, (len(rows) + 1, 1))
        if self._one_at_a_time:
            for k in range(len(rows)):
                states[k + 1] = engine.by_numpy(rows[k : k + 1], states[k], 1)[2][0]
            return states
        # The lessons' rule adds what it would add to zero, so all its steps can be found at once.
        X, errors = engine.X[rows], 2.0 * engine.y[rows, None] - 1
        w, b = engine.rule.update(X, errors, 0.0, 0.0, engine.rate)
        states[1:, :-1], states[1:, -1:] = w, b * engine.fit_bias
        return np.add.accumulate(states, out=states)


def _changed() -> ValueError:
    return ValueError(
        "This run cannot be replayed: X has been changed since training, or the rule does not "
        "always do the same. A run does not copy a large X, so train again on X.copy()."
    )
