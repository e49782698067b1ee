"""Turn a learner's CSV file into a data set."""

import difflib
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._numerics.inputs import as_choice
from ._columns import TRUTHS, why_not_a_feature
from ._layout import GAPS, find_layout, last_filled
from ._numbers import read_numbers
from .dataset import Dataset, Source
from .tables import listed, normal_form, read_text


class DataError(ValueError):
    """A fault in a file. A notebook shows only the sentence, since no line of code is to blame."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class NoSuchFile(DataError, FileNotFoundError):
    pass


def read_csv(
    path: str | os.PathLike[str],
    label: str | int = -1,
    features: Sequence[str | int] | None = None,
    classes: Sequence[Any] | None = None,
    decimal: str | None = None,
    missing: str = "error",
) -> Dataset:
    """Read labelled points from a UTF-8 file, with or without a header, whose values are
    separated by commas, semicolons, tabs, bars or spaces.

    label: the column that holds the class: its name, or its position from 0, with -1 for the last.
    features: the columns to use. By default, all the others, less those that are empty, hold
        text, or only identify the rows. Yes and no, or true and false, are read as 1 and 0.
    classes: two labels, class 0 first; rows with other labels are left out. By default the file
        must hold exactly two, which are taken in numerical or else alphabetical order.
    decimal: "." or ",". Needed only where the file leaves it open, as with a lone 1,234.
    missing: "drop" skips the rows that have a gap, such as an empty cell, NA or ?.

    Case and stray spaces in names and labels do not matter.
    """
    file = Path(path).expanduser()
    if not file.is_file():
        beside = os.listdir(file.parent) if file.parent.is_dir() else []
        likely = difflib.get_close_matches(file.name, beside, 1)
        advice = f"Did you mean {likely[0]!r}?" if likely else "Put it beside the notebook."
        raise NoSuchFile(f"There is no file {file.name!r} in {file.parent.resolve()}. {advice}")
    try:
        table = _Table(file, str(label))
        return _dataset(table, label, features, classes, decimal, missing)
    except ValueError as error:
        raise DataError(str(error)) from None


class _Table:
    """A file's data as named columns of equal length."""

    def __init__(self, file: Path, label: str) -> None:
        self.file, self.name = file, file.name
        self.layout = layout = find_layout(file.name, read_text(file)[0], label)
        if not layout.rows:
            raise ValueError(f"{self.name} has a header but no rows of data.")
        self.numbers, rows = zip(*layout.rows, strict=True)
        ends = [last_filled(cells) for cells in ([layout.header] if layout.header else rows[:1000])]
        width = max(set(ends), key=lambda end: (ends.count(end), end))
        for number, cells in layout.rows:
            # Between spaces, a gap would move the values after it into the wrong columns.
            if len(cells) != width and (last_filled(cells) > width or layout.separator == " "):
                raise ValueError(
                    f"{self.name}, row {number}, has {last_filled(cells)} values for {width} "
                    "columns. Name every column, write a gap as NA, and put quotes round any "
                    f"value that holds {layout.separator!r}."
                )
            cells += [""] * (width - len(cells))
        self.columns = list(zip(*rows, strict=False))[:width]
        self.header = layout.header[:width] if layout.header else [None] * width
        self.names = [name or f"column {j}" for j, name in enumerate(self.header)]

    def find(self, wanted: Any) -> int:
        """A column by its name or, failing that, its position."""
        found = [
            j for j, name in enumerate(self.names) if normal_form(name) == normal_form(str(wanted))
        ]
        if len(found) > 1:
            raise ValueError(f"{self.name} has {len(found)} columns called {wanted!r}. Rename one.")
        if found or (
            not isinstance(wanted, str) and wanted in range(-len(self.names), len(self.names))
        ):
            return found[0] if found else int(wanted) % len(self.names)
        first = listed([column[0] for column in self.columns])
        has = f"Its columns are {listed(self.names)}"
        raise ValueError(
            f"{self.name} has no column {wanted!r}. "
            f"{has if self.layout.header else f'It has no header, and begins {first}'}. "
            f"You can give a position, from 0 to {len(self.names) - 1}, or -1 for the last."
        )


def _dataset(
    table: _Table, label: Any, features: Any, classes: Any, decimal: str | None, missing: str
) -> Dataset:
    as_choice(missing, "missing", ["error", "drop"])
    at = table.find(label)
    columns, left_out = _features(table, at, features)
    asked_for = {_class_key(name) for name in _as_list(() if classes is None else classes)}
    keys = {text: _class_key(text) for text in dict.fromkeys(table.columns[at])}
    names = {key: " ".join(text.split()) for text, key in reversed(keys.items())}
    no_label = (GAPS - asked_for) & set(names)
    zero, one = _two_classes(table, {k: n for k, n in names.items() if k not in no_label}, classes)
    labels = [keys[text] for text in table.columns[at]]
    rows = [k for k, key in enumerate(labels) if key in (zero, one) or key in no_label]

    gaps = defaultdict(list, {at: [k for k in rows if labels[k] in no_label]})
    for j in columns:
        if blank := {text for text in set(table.columns[j]) if text.strip().lower() in GAPS}:
            gaps[j] = [k for k in rows if table.columns[j][k] in blank]
    skipped = set[int]().union(*gaps.values())
    if skipped:
        said = f"{table.name}: {len(skipped):,} of {len(rows):,} rows {_where(table, gaps)}"
        rows = [k for k in rows if k not in skipped]
        if missing != "drop" or len({labels[k] for k in rows}) < 2:
            skip = 'skip those rows with missing="drop", ' * (missing != "drop")
            raise ValueError(f"{said} Fill them in, {skip}or choose columns with features=[...].")
        print(f"{said} They were skipped.")

    def place_of(index: int) -> str:
        j, k = divmod(index, len(rows))
        return f"{table.name}, row {table.numbers[rows[k]]}, {_titled(table, columns[j])}"

    texts: list[str] = []
    for column in map(table.columns.__getitem__, columns):
        is_truth = column[rows[0]].strip().lower() in TRUTHS
        texts += [
            TRUTHS.get(column[k].strip().lower(), column[k]) if is_truth else column[k]
            for k in rows
        ]
    X = read_numbers(texts, table.layout.separator, decimal, place_of).reshape(len(columns), -1).T
    source = Source(
        table.names[at],
        left_out,
        tuple(table.numbers[k] for k in sorted(skipped)),
        len(labels) - len(rows) - len(skipped),
    )
    if left_out and features is None:
        print(f"{table.name}: left out {source.reasons}. Choose otherwise with features=[...].")
    feature_names, y = [table.names[j] for j in columns], [labels[k] == one for k in rows]
    return Dataset(X, y, feature_names, (names[zero], names[one]), table.file.stem, "", source)


def _features(table: _Table, label: int, features: Any) -> tuple[list[int], dict[str, str]]:
    """The columns to use; and the name of each other, with the reason."""
    others = [j for j in range(len(table.names)) if j != label]
    if features is not None:
        columns = [table.find(name) for name in _as_list(features)]
        reasons: Any = dict.fromkeys(others, "not asked for")
    else:
        reasons = {j: why_not_a_feature(table.header[j], j, table.columns[j]) for j in others}
        # A column of numbers that is all there is to learn from is no id, however it counts.
        columns = [j for j in others if not reasons[j]] or others[:1] * (len(others) == 1)
        for j in (j for j in columns if table.header[j] == ""):
            raise ValueError(
                f"{table.name}: column {j} has values but no name. "
                "Name it, or choose columns with features=[...]."
            )
    if label in columns:
        raise ValueError("The label column cannot also be one of the features.")
    if not columns:
        raise ValueError(f"{table.name} needs at least one column of numbers beside the label.")
    return columns, {table.names[j]: reasons[j] for j in sorted(set(others) - set(columns))}


def _titled(table: _Table, column: int) -> str:
    return f"column {table.header[column]!r}" if table.header[column] else table.names[column]


def _where(table: _Table, gaps: dict[int, list[int]]) -> str:
    places = []
    for column, rows in sorted(gap for gap in gaps.items() if gap[1]):
        shown = ", ".join(str(table.numbers[k]) for k in rows[:5]) + ", ..." * (len(rows) > 5)
        places.append(
            f"{len(rows):,} in {_titled(table, column)} (row{'s' * (len(rows) > 1)} {shown})"
        )
    return f"are missing a value: {'; '.join(places[:6])}{'; and more' * (len(places) > 6)}."


def _as_list(values: Any) -> list[Any]:
    return [values] if isinstance(values, str | int) else list(values)


def _class_key(label: Any) -> str | float:
    """What makes two labels the same: 1 and 1.0 are one class, and so are Cat and cat."""
    text = normal_form(str(label)).replace("−", "-")
    return (
        float(text.replace(",", "."))
        if re.fullmatch(r"[+-]?\d+([.,]\d+)?(e[+-]?\d+)?", text)
        else text
    )


def _two_classes(table: _Table, names: dict[Any, str], classes: Sequence[Any] | None) -> list[Any]:
    found = sorted(names, key=lambda key: (isinstance(key, str), key == "+", key))
    shown = ", ".join(repr(names[key]) for key in found[:12]) + ", ..." * (len(found) > 12)
    if classes is None and len(found) == 2:
        return found
    if len(found) > 12 or not found:
        few = [j for j, column in enumerate(table.columns) if 1 < len(set(column)) <= 3]
        likely = f"label={table.header[few[0]] or few[0]!r}" if few else "label=..."
        shown = f"{shown or 'none'}. If the classes are in another column, give it with {likely}"
    if classes is None:
        if len(found) < 2:
            raise ValueError(f"{table.name} has only one class at most: {shown}.")
        example = [names[key] for key in found[:2]]
        raise ValueError(
            f"{table.name} has {len(found)} classes: {shown}. Choose two, as in classes={example}."
        )
    chosen = _as_list(classes)
    keys = [_class_key(name) for name in chosen]
    if len(keys) != 2 or keys[0] == keys[1]:
        raise ValueError(f"classes must name two different classes out of {shown}.")
    for name, key in zip(chosen, keys, strict=True):
        if key not in names:
            raise ValueError(f"{table.name} has no class {name!r}. Its classes are {shown}.")
    return keys
