"""Patterns in an answer's failures that need no list of slips. None claims more than was tried."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .definition import Cause, Observer, Trial
from .plain import form_of, same, show

MISSHAPEN = (ValueError, TypeError, LookupError, ArithmeticError)  # what a result's form can raise
ANOTHER_BOOK = "Your code is right for another book, but not for this course."
ENOUGH = 3  # cases, before anything is called a pattern


def is_constant(trials: Sequence[Trial]) -> bool:
    return all(same(trials[0].got, trial.got) for trial in trials)


def only_when(**conditions: tuple[str, Callable[..., Any]]) -> Observer:
    """Names the first condition under which an answer is always right, and otherwise hardly ever.
    Each is some words, and a test that is given a case's arguments by name.
    """

    def observer(trials: Sequence[Trial]) -> Cause | None:
        for name, (words, holds) in conditions.items():
            inside = [bool(holds(**trial.arguments)) for trial in trials]
            within, beyond = (
                [t.is_right for t, each in zip(trials, inside, strict=True) if each is side]
                for side in (True, False)
            )
            if within and all(within) and len(beyond) > 1 and np.mean(beyond) <= 0.2:
                others = f"{beyond.count(False)} of the {len(beyond)} other cases tried"
                return Cause(name, f"Your function is right when {words}, and wrong in {others}.")
        return None

    return observer


def first_failure(trials: Sequence[Trial]) -> Trial:
    (shown,) = (trial for trial in trials if trial.is_shown)
    return shown


def at_first_failure(describe: Callable[..., Cause | None]) -> Observer:
    """`describe` is given the smallest wrong result, and then its case's arguments. Its words end
    a sentence that keeps them to that case.
    """

    def observer(trials: Sequence[Trial]) -> Cause | None:
        first = first_failure(trials)
        cause = None if first.error else describe(first.got, *first.arguments.values())
        return cause and Cause(cause.name, f"In the case below, {cause.words}")

    return observer


def if_ties_fired(is_right: Callable[..., Any]) -> Observer:
    """For a construction: `is_right` judges one result as a book would in which z = 0 gives 1."""

    def observer(trials: Sequence[Trial]) -> Cause | None:
        if not all(is_right(trial.got, *trial.arguments.values()) for trial in trials):
            return None
        words = "It goes wrong only where some z is exactly 0. In some books that fires; here not."
        return Cause("fires_at_zero", f"{ANOTHER_BOOK} {words}")

    return observer


@dataclass(frozen=True)
class Relation:
    """How the results stand to the right ones, item by item."""

    returns: Sequence[str]
    has_many_answers: bool

    def __call__(self, trials: Sequence[Trial]) -> Cause | None:
        trials = [trial for trial in trials if not trial.error and trial.got is not None]
        if len(trials) < ENOUGH or all(trial.is_right for trial in trials):
            return None
        if is_constant(trials) and (self.has_many_answers or self.returns):
            return Cause("constant", "Your function returns the same whatever it is given.")
        if self.has_many_answers:
            return None
        items = {"result": [(trial.expected, trial.got) for trial in trials]}
        if self.returns:
            items = {
                n: [(t.expected[k], t.got[k]) for t in trials] for k, n in enumerate(self.returns)
            }
        right = [name for name, pairs in items.items() if all(same(*pair) for pair in pairs)]
        start = f"Your {' and '.join(right)} {'are' if right[1:] else 'is'} always right. " * bool(
            right
        )
        for name, pairs in items.items():
            if name not in right and (found := next(_relations(pairs), None)):
                return Cause(found.name, f"{start}Your {name} {found.words}.")
        return None


def _relations(pairs: list[tuple[Any, Any]]) -> Iterator[Cause]:
    arrays = [[np.array(each, dtype=float) for each in pair] for pair in pairs]
    if odd := [(due, got) for due, got in arrays if due.squeeze().shape != got.squeeze().shape]:
        yield from _other_form(odd)
        return
    due, got = (
        np.concatenate([np.ravel(each) for each in side]) for side in zip(*arrays, strict=True)
    )
    if not np.isfinite(got).all():
        yield Cause("not_finite", "is sometimes NaN or infinite, as after a division by 0")
        return
    if np.ptp(got) == 0:
        yield Cause("constant", f"is {show(float(got[0]))} whatever the input")
    if np.ptp(due) == 0:
        return
    is_two_valued, largest = len(set(due)) < 3, np.argmax(abs(due))
    times, more = got[largest] / due[largest], got[0] - due[0]
    with_numbers = {
        ("negated", "always has the right size and the wrong sign"): -due,
        ("multiple", f"is always {show(float(times))} times the right one"): times * due,
        (
            "offset",
            f"is always {show(float(abs(more)))} too {'large' if more > 0 else 'small'}",
        ): due + more,
        ("unsigned", "has the right size, but is never negative"): abs(due),
        ("clipped", "is 0 wherever it should be negative"): np.maximum(due, 0),
        ("capped", "is 0 wherever it should be positive"): np.minimum(due, 0),
        ("sign_only", "has the right sign, but its size is always 1"): np.sign(due),
        ("squared", "is the square of the right one"): due**2,
        ("rooted", "is the square root of the right one"): np.sqrt(due),
        ("reciprocal", "is one over the right one"): 1 / due,
        ("rounded", "has been rounded down"): np.floor(due),
        ("rounded", "has been rounded up"): np.ceil(due),
        ("rounded", "has lost its fraction"): np.trunc(due),
        **{("rounded", f"has been rounded to {n} decimal places"): due.round(n) for n in range(5)},
    }
    two_valued = {("opposite", "is always the opposite of the right one"): 1 - due}
    for cause, values in (two_valued if is_two_valued else with_numbers).items():
        if np.allclose(values, got, rtol=1e-6, atol=1e-6):
            yield Cause(*cause)
    if not is_two_valued and np.allclose(abs(due), abs(got)):
        yield Cause("sign", "always has the right size, but not always the right sign")


def _other_form(odd: list[tuple[Any, Any]]) -> Iterator[Cause]:
    due, got = odd[0]
    words = f"is {form_of(got)}, where {form_of(due)} is wanted"
    for how, change in {
        "its rows and columns are swapped": np.transpose,
        "the last entry is missing": lambda due: due[..., :-1],
        "the entries have not been added up": None,
    }.items():
        pairs = [
            (change(due), got) if change else (due, got.sum())
            for due, got in odd
            if due.ndim or not change
        ]
        if pairs and all(same(a.tolist(), b.tolist()) for a, b in pairs):
            yield Cause("wrong_form", f"{words}: {how}")
    yield Cause("wrong_form", words)
