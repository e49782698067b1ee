"""Why is an answer wrong? This looks only at what it returned, and says only what that shows.

First it looks for known slips, alone or together, that give the answer's result on every case.
Failing that, it describes the pattern of the failures, with the exercise's own observers and with
those in `patterns`.
"""

import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from . import patterns
from .definition import Cause, Observer, Trial
from .keys import Key
from .plain import same

MOST_MIXTURES = 90, 20  # of two slips and of three, which keeps `check` quick
SCREEN = 4  # wrong cases, and as many right ones, on which slips are ranked
TIE_SLIPS = ("fires_at_zero", "strict")  # those that differ only at z = 0
IN_PLACE = Cause(
    "in_place",
    "Your function changes an array that it was given. w += ... does so, and w = w + ... does not.",
)
ROUNDING = Cause(
    "rounding",
    "Your answer is right but for some inputs where z is exactly 0, and right on the simplest of "
    "those. That is what rounding does: dividing before you compare can turn 0 into 1e-16.",
)

Slips = tuple[str, ...]


def diagnose(key: Key, trials: Sequence[Trial]) -> list[Cause]:
    """`trials` has one for each case that was tried, smallest first."""
    returned = [trial for trial in trials if not trial.error]
    wrong = [trial for trial in returned if not trial.is_right]
    spoiled = [IN_PLACE] * any(trial.changed for trial in returned)
    if spoiled and not wrong:
        named = (n for n in key.messages if _all_alike(key, (n,), returned, with_changes=True))
        return [Cause(name, key.messages[name]) for name in itertools.islice(named, 1)] or spoiled
    return _known_slips(key, wrong, returned) + spoiled if wrong else []


def observe(key: Key, trials: Sequence[Trial]) -> list[Cause]:
    """At most two things that can be said of the failures, where no known slip explains them."""
    causes: list[Cause] = []
    observers: list[Observer] = [*key.observers, patterns.Relation(key.returns, bool(key.verify))]
    for observer in observers:
        with np.errstate(all="ignore"), contextlib.suppress(*patterns.MISSHAPEN):
            causes += filter(None, [observer(trials)])
    return sorted(causes, key=lambda cause: cause.name != "constant")[:2]


def _known_slips(key: Key, wrong: list[Trial], returned: list[Trial]) -> list[Cause]:
    ordered = wrong[:SCREEN] + [trial for trial in returned if trial not in wrong[:SCREEN]]
    if _only_rounding(key, returned):
        return [ROUNDING]
    found = tuple(name for name in key.messages if _all_alike(key, (name,), ordered))
    if len(found) > 1:
        words = " Or else: ".join(key.messages[name] for name in found[:3])
        return [Cause("_or_".join(found[:3]), f"Your results fit more than one cause. {words}")]
    # A few results, or the same one throughout, could come of many a mixture. And a construction
    # is better described as it stands.
    if not (found or key.verify or len(returned) < 2 * SCREEN or patterns.is_constant(returned)):
        found = next(
            (s for s in _mixtures(key, wrong, returned) if _all_alike(key, s, ordered)), ()
        )
    return [Cause(name, key.messages[name]) for name in found]


def preface(key: Key, causes: Sequence[Cause]) -> str:
    """What is known of a slip is that it gives the same results, and not that the code has it."""
    known = [cause.name for cause in causes if cause.words == key.messages.get(cause.name)]
    if causes and len(known) == len(causes) and set(known) <= set(key.conventions):
        return patterns.ANOTHER_BOOK
    if len(known) > 1:
        return "Your results fit these slips together, though another cause could give the same."
    return "Your results fit a known slip." if known else ""


def _all_alike(key: Key, slips: Slips, trials: Sequence[Trial], with_changes: bool = False) -> bool:
    """Whether they give the same on every case that the key knows, one of them wrongly."""
    is_wrong = False
    for trial in trials:
        if (theirs := key.mimic(slips, trial.place)) is None:
            continue
        if "value" not in theirs or not same(theirs["value"], trial.got):
            return False
        if with_changes and trial.changed and not theirs.get("changed"):
            return False
        is_wrong |= not trial.is_right or trial.changed
    return is_wrong


def _mixtures(key: Key, wrong: list[Trial], returned: list[Trial]) -> Iterator[Slips]:
    """Two slips and then three, the likeliest first."""
    screen = wrong[:SCREEN] + [trial for trial in returned if trial.is_right][:SCREEN]

    def likeness(slips: Slips) -> float:
        outcomes = [(key.mimic(slips, trial.place) or {}).get("value") for trial in screen]
        return sum(map(_shared, outcomes, (trial.got for trial in screen)))

    def is_possible(name: str) -> bool:
        """One slip seldom hides another, so it should spoil hardly any case that was right."""
        outcomes = ((key.mimic((name,), t.place) or {}, t.got) for t in screen if t.is_right)
        return sum(not same(theirs.get("value"), ours) for theirs, ours in outcomes) < 2

    ranked = sorted(filter(is_possible, key.messages), key=lambda name: -likeness((name,)))
    for size, most in enumerate(MOST_MIXTURES, 2):
        places = sorted(itertools.combinations(range(len(ranked)), size), key=_rank)
        for chosen in places[:most]:
            yield tuple(name for name in key.messages if name in {ranked[k] for k in chosen})


def _rank(places: tuple[int, ...]) -> int:
    return math.prod(place + 1 for place in places)


def _shared(theirs: Any, ours: Any) -> float:
    """The share of two results' items that are the same, and a little for numbers that are near."""
    if isinstance(theirs, list) and isinstance(ours, list) and ours:
        return sum(map(_shared, theirs, ours)) / len(ours)
    if same(theirs, ours):
        return 1
    if isinstance(theirs, float) and isinstance(ours, float) and math.isfinite(theirs - ours):
        return (1 - abs(theirs - ours) / (abs(theirs) + abs(ours))) / 10
    return 0


def _only_rounding(key: Key, trials: Sequence[Trial]) -> bool:
    """Whether each wrong result is that for the other side of a tie, and none is on a case made of
    zeros and ones, which nothing rounds.
    """
    slips = tuple(name for name in key.messages if name in TIE_SLIPS)[:1]

    def is_plain(trial: Trial) -> bool:
        return all(np.isin(argument, (-1, 0, 1)).all() for argument in trial.arguments.values())

    plain = [trial for trial in trials if is_plain(trial)] if slips else []
    return (
        any(not _all_alike(key, slips, [replace(t, is_right=False)]) for t in plain)
        and all(trial.is_right for trial in plain)
        and all(t.is_right or _all_alike(key, slips, [t]) for t in trials)
    )
