"""Labelled points with their names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._numerics.inputs import Floats, Ints, as_examples, as_floats, as_number


@dataclass(frozen=True)
class Source:
    """What `read_csv` made of a file."""

    label: str  # the name of the column
    left_out: dict[str, str]  # each unused column, and why
    skipped: tuple[int, ...]  # the rows that had a gap, as a spreadsheet numbers them
    of_other_classes: int

    @property
    def reasons(self) -> str:
        return _brief([f"{name} ({why})" for name, why in self.left_out.items()])


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Dataset:
    """Points `X` and labels `y`, 0 or 1. Unpack it as `X, y = data`, or call `train(*data)`."""

    X: Floats
    y: Ints
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...]  # of class 0, then of class 1
    name: str
    credit: str
    source: Source | None

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        feature_names: Sequence[str] = (),
        class_names: Sequence[str] = ("0", "1"),
        name: str = "data",
        credit: str = "",
        source: Source | None = None,
    ) -> None:
        points = as_floats(X, "X")
        if points.size or np.size(y):
            points, labels = as_examples(points, y)
        else:  # an explorer whose points have all been removed
            points, labels = np.empty((0, points.shape[-1] or 2)), np.empty(0, np.int8)
        n_features = points.shape[1]
        features = tuple(feature_names) or tuple(f"x{j + 1}" for j in range(n_features))
        if len(features) != n_features or len(class_names) != 2:
            raise ValueError(f"Give {n_features} feature_names and 2 class_names.")
        vars(self).update(
            X=points.copy(),
            y=labels.astype(int),
            feature_names=features,
            class_names=tuple(class_names),
            name=name,
            credit=credit,
            source=source,
        )

    def split(self, held_out: float = 0.25, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """Shuffle the rows; return a training set, and a test set with the share `held_out`."""
        n_test = round(as_number(held_out, "held_out") * len(self.y))
        if not 0 < n_test < len(self.y):
            raise ValueError(
                f"held_out={held_out} of {len(self.y)} points leaves one side empty. "
                "Give a share between 0 and 1, such as 0.25."
            )
        test, training = np.split(np.random.default_rng(seed).permutation(len(self.y)), [n_test])
        return self._rows(training), self._rows(test)

    def _rows(self, rows: Ints) -> "Dataset":
        return replace(self, X=self.X[rows], y=self.y[rows])

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))

    def __repr__(self) -> str:
        n, d = self.X.shape
        counts = [
            f"{np.sum(self.y == label)} of class {label}"
            + ("" if name == str(label) else f" ({name})")
            for label, name in enumerate(self.class_names)
        ]
        text = f"Dataset({self.name}: {n} points, {d} feature{'s' * (d != 1)}; {', '.join(counts)})"
        if source := self.source:
            text += f"\n  label: {source.label}\n  features: {_brief(self.feature_names)}"
            text += f"\n  left out: {source.reasons}" * bool(source.left_out)
            text += f"\n  rows skipped for a gap: {len(source.skipped):,}" * bool(source.skipped)
            others = source.of_other_classes
            text += f"\n  rows of other classes: {others:,}" * bool(others)
        return text


def _brief(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= 12 else [*names[:8], "...", *names[-2:]])
