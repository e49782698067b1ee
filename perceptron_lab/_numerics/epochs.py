"""Feed epochs to the engine in short batches, watch for cycles and show progress."""

import functools
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .engine import Engine, Epochs, Rule
from .history import History
from .inputs import LARGEST, ORDERS, TIES, Floats, Ints, as_choice, as_count, as_number

QUIET_SECONDS = 2.0  # a run shows its progress once it has lasted this long
BATCH_VALUES = 4_000_000  # values read in one batch; Ctrl-C is noticed between batches
LARGEST_COPY = 250_000  # a run keeps its own copy of X up to this many values


@dataclass
class Plan:
    """The options of `train`, checked."""

    rate: float
    tie: str
    fit_bias: bool
    max_epochs: int
    order: str
    seed: int | None

    def __post_init__(self) -> None:
        self.rate = as_number(self.rate, "learning_rate")
        if self.rate <= 0:
            raise ValueError(f"learning_rate (η) must be above 0, not {self.rate:g}. Try 1.")
        as_choice(self.tie, "tie", TIES)
        as_choice(self.order, "order", ORDERS)
        self.max_epochs = as_count(self.max_epochs, "max_epochs")
        if isinstance(self.fit_bias, str):
            raise ValueError(f"fit_bias must be True or False, not {self.fit_bias!r}.")
        if isinstance(self.seed, float | str) or (isinstance(self.seed, int) and self.seed < 0):
            raise ValueError(f"seed must be a whole number, 0 or more, not {self.seed!r}.")

    @functools.cached_property
    def rng(self) -> "np.random.Generator":
        return np.random.default_rng(self.seed)


def run(rule: Rule, X: Floats, y: Ints, start: Floats, plan: Plan) -> History:
    X = X.copy() if X.size <= LARGEST_COPY else X
    history = History(
        Engine(rule, X, y, plan.rate, plan.tie, bool(plan.fit_bias)), start, plan.order
    )
    counts, next_word, line = history.updates_per_epoch, time.monotonic() + QUIET_SECONDS, ""
    screen = sys.stdout if "IPython" in sys.modules else sys.stderr  # notebooks paint stderr red
    try:
        for _ in (_in_turn if plan.order == "cyclic" else _at_random)(history, plan):
            if np.isnan(history.end).any():
                raise ValueError(
                    "The weights became NaN. Does the rule divide 0 by 0, or overflow?"
                )
            if not np.abs(history.end).max() <= LARGEST:
                raise ValueError(
                    f"The weights grew past {LARGEST:g}. "
                    "Scale X down, or use a smaller learning_rate."
                )
            if not counts[-1] or history.cycle_epoch is not None or len(counts) == plan.max_epochs:
                break
            if time.monotonic() > next_word:
                line = f"training: epoch {len(counts):,} of at most {plan.max_epochs:,}"
                print(line, end="\r", file=screen, flush=True)
                next_word = time.monotonic() + 0.2
    finally:
        if line:
            print(" " * len(line), end="\r", file=screen)
    return history


def _in_turn(history: History, plan: Plan) -> Iterator[None]:
    n_points, n_features = history.engine.X.shape
    rows, fit = np.arange(n_points, dtype=np.uint32), BATCH_VALUES // (n_points * (n_features + 4))
    seen = {history.start.tobytes(): 0}  # state -> the number of epochs that led to it
    while True:
        # Batches grow with the run, so little is computed beyond a cycle and then thrown away.
        done = len(history.updates_per_epoch)
        most = max(1, min(plan.max_epochs - done, fit, 3 * done + 8))
        visits, totals, states = history.engine.epochs(
            rows, history.end, most, plan.max_epochs - done
        )
        for epoch, key in enumerate(states.view(f"V{states.strides[0]}").ravel().tolist(), 1):
            if seen.setdefault(key, done + epoch) != done + epoch:
                history.cycle_epoch, totals, states = seen[key], totals[:epoch], states[:epoch]
                break
        history.add(visits[: totals[-1]], visits[: totals[-1]], totals, states[-1])
        yield


def _at_random(history: History, plan: Plan) -> Iterator[None]:
    engine, rng, n_points = history.engine, plan.rng, len(history.engine.X)

    def epoch(engine: Engine, rows: Ints) -> Epochs:
        left = plan.max_epochs - len(history.updates_per_epoch)
        return engine.epochs(rows.astype(np.uint32), history.end, 1, left)

    while True:
        is_shuffled = plan.order == "shuffled"
        rows = rng.permutation(n_points) if is_shuffled else rng.integers(n_points, size=n_points)
        visits, totals, states = epoch(engine, rows)
        if not (is_shuffled or len(visits)):
            # The draws may have missed the last few mistakes. A pass with η = 0 lists them.
            wrong, _, _ = epoch(replace(engine, rate=0.0), np.arange(n_points))
            if len(wrong):
                rows[-1] = rng.choice(wrong)
                visits, totals, states = epoch(engine, rows)
        history.add(rows[visits].astype(np.int32), visits, totals, states[0])
        yield
