"""Read a table of text as spreadsheets and people save it. Data sets and gradebooks share this."""

import csv
import io
import itertools
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LARGEST_FILE = 200 * 2**20
DELIMITERS = ",;\t|"
HEADER_WITHIN = 50  # rows with text in them


def normal_form(text: str) -> str:
    """A name or label without its case, stray spaces or underscores, for comparing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


@dataclass
class Table:
    """Every row of a file as it stands, and where the header is among them."""

    name: str
    records: list[list[str]]
    header_index: int
    delimiter: str
    newline: str
    bom: bool

    @property
    def header(self) -> list[str]:
        return [" ".join(cell.split()) for cell in self.records[self.header_index]]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The non-empty rows below the header, each with its row number in a spreadsheet.

        These are the lists in `records`, so a change to one shows in `to_bytes`.
        """
        first = self.header_index + 1
        for number, cells in enumerate(self.records[first:], first + 1):
            if "".join(cells).strip():
                yield number, cells

    def column(self, name: str) -> int:
        """The position of the one column called `name`."""
        found = [j for j, cell in enumerate(self.header) if normal_form(cell) == normal_form(name)]
        if len(found) > 1:
            raise ValueError(f"{self.name} has {len(found)} columns called {name!r}. Rename one.")
        if not found:
            columns = listed(self.header)
            raise ValueError(f"{self.name} has no column {name!r}. Its columns are {columns}.")
        return found[0]

    def to_bytes(self) -> bytes:
        """The table with the separator, line ends and byte-order mark that it came with."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator="\r\n")
        for record in self.records:  # written with CRLF so that both characters get quoted
            writer.writerow(record)
            text.seek(text.tell() - 2)
            text.write(self.newline)
            text.truncate()
        return text.getvalue().encode("utf-8-sig" if self.bom else "utf-8")


def read_text(file: Path) -> tuple[str, bool]:
    """A UTF-8 file's text, and whether it began with a byte-order mark."""
    if file.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{file.name} is over the limit of {LARGEST_FILE >> 20} MB for a table.")
    try:
        text = file.read_bytes().decode("utf-8")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(f'{file.name} is not UTF-8 text. Save it again as "CSV UTF-8".')
    return text.removeprefix("\ufeff"), text.startswith("\ufeff")


def read_table(
    path: str | os.PathLike[str], header: Sequence[str] | Callable[[list[str]], bool]
) -> Table:
    """Read a UTF-8 table, finding its separator and its header row.

    `header` lists names that the header must hold, or is a test of a row's cells in
    `normal_form`. Rows above the header, such as a title, are kept in `records` only.
    """
    file = Path(path).expanduser()
    text, bom = read_text(file)
    delimiter, index = _find_header(file.name, text, header)
    cells = list(split_records(file.name, text, delimiter))
    line_end = re.search(r"\r\n|\n|\r", text)
    return Table(file.name, cells, index, delimiter, line_end[0] if line_end else "\n", bom)


def records(text: str, delimiter: str, strict: bool = False) -> Any:
    if delimiter == " ":  # any run of spaces and tabs
        text = "\n".join(
            line.strip().removeprefix("# ") for line in text.replace("\t", " ").splitlines()
        )
    # Skipping spaces lets `a, "b, c"` be two cells; it is on only where a file is written so.
    options: Any = {
        "delimiter": delimiter,
        "skipinitialspace": f'{delimiter} "' in text or delimiter == " ",
    }
    return csv.reader(io.StringIO(text, newline=""), strict=strict, **options)


def split_records(name: str, text: str, delimiter: str) -> Iterator[list[str]]:
    """Forgive stray quotes within a line, but not one that swallows the rows below it."""
    reader, first, number = records(text, delimiter), 0, 0
    lines = list(io.StringIO(text, newline="")) if '"' in text else []
    try:
        for cells in reader:
            if reader.line_num > first + 1:
                list(records("".join(lines[first : reader.line_num]), delimiter, strict=True))
            first, number = reader.line_num, number + 1
            yield cells
    except csv.Error:
        raise ValueError(f"{name}, row {number + 1}: a quote is left open.") from None


def _find_header(
    name: str, text: str, header: Sequence[str] | Callable[[list[str]], bool]
) -> tuple[str, int]:
    """Choose the widest row that fits `header`, over all separators; the first, among equals."""
    fits = header if callable(header) else {normal_form(cell) for cell in header}.issubset
    candidates: list[Any] = []
    for delimiter in DELIMITERS:
        above: Any = None
        rows = enumerate(records(text[:1_000_000], delimiter))
        filled = ((i, cells) for i, cells in rows if "".join(cells).strip())
        try:
            for i, cells in itertools.islice(filled, HEADER_WITHIN):
                width = sum(bool(cell.strip()) for cell in cells)
                found = bool(fits([normal_form(cell) for cell in cells]))
                # A title may hold the same words as the header. Numbers follow only the header.
                is_words = not any(re.match(r"\s*[-+.]?\d", cell) for cell in cells)
                if (
                    found
                    and is_words
                    and above
                    and above[0][:2] == (True, width)
                    and not callable(header)
                ):
                    candidates.remove(above)
                candidates.append(above := ((found, width, -i), delimiter, cells))
        except csv.Error:  # the wrong separator can make one endless cell
            continue
    if not candidates:
        raise ValueError(f"{name} is empty.")
    (found, _, negative_index), delimiter, cells = max(candidates, key=lambda item: item[0])
    if not found:
        wanted = "the expected columns" if callable(header) else listed(header)
        raise ValueError(
            f"{name} has no header row with {wanted}. "
            f"Row {1 - negative_index} holds {listed(cells)}."
        )
    return delimiter, -negative_index


def listed(cells: Sequence[str]) -> str:
    shown = [repr(cell.strip()[:40]) for cell in cells if cell.strip()]
    return ", ".join(shown[:12]) + (", ..." if len(shown) > 12 else "")
