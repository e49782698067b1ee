"""The results folder: its seed, its cache, the sheets that the instructor fills in, and the
outputs, which are replaced all together or not at all.
"""

import contextlib
import hashlib
import io
import json
import os
import pickle
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..datasets.tables import Table, normal_form, read_table
from ..exercises import judge
from . import records
from .collect.files import digest
from .records import Examined

FORMAT_VERSION = 1
UPLOADS = ("gradebook-filled.csv", "feedback.zip")  # an old one must not be taken for a new
OUTPUTS = ("grades.csv", "report.html", "written.html", "feedback", *UPLOADS)
LEDGER = "merged.txt"
GROWING = ("marks.csv", LEDGER)  # each version holds all of the last
SIGNATURE = b'<meta name="generator" content="Perceptron Lab">'


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Write a file so that an interruption leaves either the old one or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.touch(mode)
        draft.write_bytes(content)
        _move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.replace(source, target)
    except PermissionError:
        raise ValueError(f"{target.name} cannot be replaced. Is it open in a program?") from None


def as_text(value: str) -> str:
    """Keep a spreadsheet from reading a name as a formula."""
    return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value


def from_text(cell: str) -> str:
    return cell[1:] if as_text(cell[1:]) == cell else cell


class Sheet:
    """A table that the instructor fills in. Grading adds to it, and keeps all that it holds.

    An `optional` column is added when there is first something to put in it.
    """

    def __init__(self, path: Path, columns: list[str], optional: Sequence[str] = ()) -> None:
        self.path, self.changed = path, not path.exists()
        self.table = Table(path.name, [list(columns)], 0, ",", "\r\n", bom=True)
        self._as_read = self._content()
        if path.exists():
            self.table = read_table(path, columns[:3])
        header = self.table.records[self.table.header_index]
        for number, cells in self.table.rows():
            if "".join(cells[len(header) :]).strip():
                raise ValueError(
                    f"{path}, row {number}, has more cells than the header. "
                    "Put quotes round any text that holds a comma."
                )
        header += [name for name in columns if normal_form(name) not in map(normal_form, header)]
        present = [name for name in optional if normal_form(name) in map(normal_form, header)]
        self._header, self._at = header, {n: self.table.column(n) for n in [*columns, *present]}
        self.rows = self.table.rows

    def _content(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def get(self, row: list[str], column: str) -> str:
        return "".join(row[self._at[column] :][:1]).strip() if column in self._at else ""

    def put(self, row: list[str], **values: str) -> None:
        for column, value in values.items():
            if self.get(row, column) != value:
                if column not in self._at:
                    self._at[column] = len(self._header)
                    self._header.append(column)
                row += [""] * (len(self._header) - len(row))
                row[self._at[column]], self.changed = value, True

    def add(self, **values: str) -> list[str]:
        self.table.records.append(row := list[str]())
        self.put(row, **values)
        return row

    def save(self, path: Path) -> None:
        if self.changed and self._as_read != self._content():
            raise ValueError(f"{self.path} was saved while grading ran. Run the command again.")
        if self.changed:
            write_whole(path, self.table.to_bytes())


class _RecordReader(pickle.Unpickler):
    """Makes our records and nothing else, since a results folder may come from anywhere."""

    def find_class(self, module: str, name: str) -> Any:
        found = vars({m.__name__: m for m in (records, judge)}[module])[name]
        if not isinstance(found, type) or found.__module__ != module:
            raise KeyError(name)
        return found


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.cache = path, path / ".records"
        self.earlier = self._earlier_results()
        foreign = [name for name in OUTPUTS if (path / name).exists() and not self.earlier]
        if foreign and not (path / "seed.txt").exists():
            raise ValueError(f"{path / foreign[0]} is not the grader's. Choose another --out.")

    def _earlier_results(self) -> dict[str, Any]:
        """What results.json says, less its students; {} if there is none."""
        if not (path := self.path / "results.json").exists():
            return {}
        with contextlib.suppress(ValueError, AttributeError):
            facts = json.loads(path.read_bytes(), object_hook=lambda d: "format_version" in d and d)
            if facts.get("format_version") == FORMAT_VERSION:
                return facts
        raise ValueError(
            f"{path} was not written by this version of Perceptron Lab. "
            "Upgrade, or choose another folder for --out."
        )

    def seed(self) -> int:
        if not (path := self.path / "seed.txt").exists():
            if self.earlier:
                raise ValueError(
                    f"{path} is missing, so a regrade could change marks. Put it back, or delete "
                    "results.json to grade with a new seed."
                )
            write_whole(path, f"{secrets.randbits(128)}\n".encode(), mode=0o600)
        if not (text := path.read_text(encoding="utf-8-sig").strip()).isdecimal():
            raise ValueError(f"{path} should hold one whole number, the seed.")
        return int(text)

    def recall(self, student: str) -> tuple[str, Examined]:
        """A stamp of all that a student's record rests on, and the record."""
        try:
            content = (self.cache / digest(student.encode())[:32]).read_bytes()
            return _RecordReader(io.BytesIO(content)).load()
        except Exception:  # absent, damaged or of another release: it is only a cache
            return "", Examined("", ())

    def remember(self, student: str, stamp: str, examined: Examined) -> None:
        write_whole(self.cache / digest(student.encode())[:32], pickle.dumps((stamp, examined)))

    def pages(self) -> list[str]:
        """The feedback pages that an earlier run wrote."""
        pages = self.path.glob("feedback/*.html")
        return [f"feedback/{page.name}" for page in pages if SIGNATURE in page.read_bytes()]

    @contextlib.contextmanager
    def draft(self, kept: list[str]) -> Iterator[Path]:
        """A folder to write outputs in, which then take the place of the last ones. Any of those
        that is not as we left it goes to kept/, and is named in `kept`.
        """
        receipts, ours = self.cache / "outputs.json", {}
        with contextlib.suppress(OSError, ValueError):
            ours = json.loads(receipts.read_bytes())
        self.cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.cache) as work, contextlib.ExitStack() as undo:
            (draft := Path(work, "new")).mkdir()
            yield draft
            files = filter(Path.is_file, draft.rglob("*"))
            new = {f.relative_to(draft).as_posix(): _file_digest(f) for f in files}

            def move(source: Path, target: Path) -> None:
                _move(source, target)
                undo.callback(_move, target, source)

            for name in sorted({*new, *UPLOADS, *self.pages()}):
                if (path := self.path / name).exists():
                    held = _file_digest(path)
                    is_spare = name in new or name.startswith("feedback/")
                    if is_spare and held in (ours.get(name), new.get(name)) or name in GROWING:
                        move(path, Path(work, "old", name))
                    else:
                        move(path, self.path / "kept" / f"{path.stem}-{held[:8]}{path.suffix}")
                        kept.append(name)
            for name in new:
                move(draft / name, self.path / name)
            write_whole(receipts, json.dumps(new).encode())
            undo.pop_all()


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
