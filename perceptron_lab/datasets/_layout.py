"""Find the separator of a data file, where its data begins, and its header if it has one."""

import contextlib
import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from .tables import listed, normal_form, records, split_records

SEPARATORS = "\t;|, "  # of equally good ones, the first; " " is any run of spaces and tabs
GAPS = {"", "na", "n/a", "#n/a", "nan", "null", "?"}
NUMBER = re.compile(r"\s*[-+−]?[.,]?\d(?:[\d.,'’\u00a0\u202f]| (?=\d{3}\b))*(?:[eE][-+]?\d+)?\s*")
SAMPLE_VALUES = 3_000  # looked at to tell the layout, but never fewer than SAMPLE_ROWS rows
SAMPLE_ROWS = 60

Rows = list[tuple[int, list[str]]]  # each with its number in a spreadsheet


@dataclass(frozen=True)
class Layout:
    separator: str
    header: list[str] | None
    rows: Rows


def last_filled(cells: list[str]) -> int:
    return max(j for j, cell in enumerate(cells, 1) if cell.strip())


def _filled(rows: Iterable[list[str]]) -> Rows:
    return [(number, cells) for number, cells in enumerate(rows, 1) if "".join(cells).strip()]


class _Top:
    """The top of a file, as one separator splits it."""

    def __init__(self, text: str, separator: str) -> None:
        self.separator = separator
        rows = (cells for cells in records(text, separator) if "".join(cells).strip())
        self.rows = [*itertools.islice(rows, SAMPLE_ROWS)]
        self.rows += itertools.islice(rows, SAMPLE_VALUES // len(self.rows[-1]))
        self.numbered = [cells for cells in self.rows if any(map(NUMBER.fullmatch, cells))]
        data = self.numbered or self.rows
        size, count = max(Counter(map(len, data)).items(), key=lambda item: item[::-1])
        usual = [cells for cells in data if len(cells) == size]
        self.width, self.regularity = max(map(last_filled, usual)), count / len(data)
        counts = [sum(bool(NUMBER.fullmatch(cells[j])) for cells in usual) for j in range(size)]
        self.numeric = [j for j in range(size) if 2 * counts[j] >= count]

    def _comes_again(self, cells: list[str], j: int) -> bool:
        """A class does, and a column's name does not."""
        others = (row[j] for row in self.numbered if row is not cells and j < len(row))
        return bool(cells[j].strip()) and normal_form(cells[j]) in map(normal_form, others)

    def is_data(self, cells: list[str], label: str) -> bool:
        values = {normal_form(cells[j]) for j in self.numeric if j < len(cells)} - {""}
        words = {value for value in values - GAPS if not NUMBER.fullmatch(value)}
        names = list(map(normal_form, cells[: last_filled(cells)]))
        if label in names and words and values <= words | GAPS | {label}:
            return False
        if label in names and not NUMBER.fullmatch(label):
            return self._comes_again(cells, names.index(label))
        at = int(label) % self.width if re.fullmatch(r"-?\d+", label) else None
        if at in self.numeric and "".join(names[at:][:1]) in words:
            return False  # a word above numbered classes, although other names may be numbers
        named = names[not names[0] :]
        if len(named) > 2 and named == list(map(str, range(len(named)))):
            return self._comes_again(cells, len(names) - 1)  # pandas numbers its columns
        if any(map(NUMBER.fullmatch, values)) or (values and not words):
            return True
        return any(self._comes_again(cells, j) for j in range(len(cells)) if j not in self.numeric)

    def header_place(self, label: str) -> int | None:
        """The last row above the data that could be its header."""
        place = None
        for k, cells in enumerate(self.rows[:SAMPLE_ROWS]):
            if not self.is_data(cells, label):
                place = k if last_filled(cells) >= max(2, self.width - 1) else place
            elif last_filled(cells) >= self.width or place is not None:
                break
            if place is not None and not self.numbered:
                break
        named = [k for k in range((place or 0) + 1) if label in map(normal_form, self.rows[k])]
        return named[-1] if place and named and len(self.rows[named[-1]]) >= self.width else place


def find_layout(name: str, text: str, label: str) -> Layout:
    """`label` is a name that the header may hold."""
    label, tops, start = normal_form(label), [], text[:1_000_000]
    for separator in SEPARATORS:
        # The wrong separator can make one endless cell, or leave no cell filled.
        with contextlib.suppress(csv.Error, IndexError):
            tops += [_Top(start, separator)] if separator in start + " " else []
    if not text.strip():
        raise ValueError(f"{name} is empty.")
    if not (tops := [top for top in tops if top.width > 1]):
        raise ValueError(
            f"{name} seems to have one column: it begins {listed(start.splitlines()[:2])}. "
            "Separate the values with commas, semicolons, tabs or spaces."
        )

    def merit(top: _Top) -> tuple[bool, bool, int, float]:
        has_header = top.separator != " " and top.header_place(label) is not None
        return bool(top.numeric), has_header, len(top.numeric), top.regularity

    top = max(tops, key=merit)
    rows = _filled(split_records(name, text, top.separator))
    if (place := top.header_place(label)) is None:
        first = next((k for k, cells in enumerate(top.rows) if top.is_data(cells, label)), 0)
        return Layout(top.separator, None, rows[first:])
    first_name, *names = (" ".join(cell.split()) for cell in rows[place][1])
    header, rows = [first_name.removeprefix("# "), *names], rows[place + 1 :]
    width = last_filled(header)
    firsts = [cells[0] for _, cells in rows if last_filled(cells) == width + 1]
    is_from_r = firsts == [str(k + 1) for k in range(len(rows))]  # its row numbers have no name
    return Layout(top.separator, [""] * is_from_r + header, rows)
