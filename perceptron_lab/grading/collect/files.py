"""List the files of a download, looking inside zips. No name in a zip becomes a path on disk."""

import functools
import hashlib
import os
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

LARGEST_NOTEBOOK = 50 * 2**20
LARGEST_DOWNLOAD = 4 * 2**30  # unpacked
MOST_FILES = 200_000
DEEPEST_ZIP = 3
CLUTTER = re.compile(r"__MACOSX|__pycache__|\..*|Thumbs\.db|desktop\.ini")
UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, ValueError)


@dataclass(frozen=True)
class File:
    """A file on disk, or entry number `entry` of the zip at `holder`."""

    parts: tuple[str, ...]  # its place in the download; an empty last part marks a folder
    holder: Path
    entry: int | None
    size: int
    fault: str = ""
    place: tuple[str, ...] = ()  # its path as the student had it, once it has an owner

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.parts[-1])[1].lower()

    @property
    def is_clutter(self) -> bool:
        return any(CLUTTER.fullmatch(part) for part in self.parts)

    @property
    def is_work(self) -> bool:
        return self.suffix in (".ipynb", ".zip") or bool(self.fault)

    @property
    def may_be_notebook(self) -> bool:
        """Browsers and mail programs sometimes add .json or .txt, or drop the extension."""
        return bool(self.parts[-1]) and self.suffix in (".ipynb", ".json", ".txt", "")

    def open(self) -> IO[bytes]:
        if self.entry is None:
            return self.holder.open("rb")
        archive = _archive(self.holder)
        entry = archive.infolist()[self.entry]
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is not packed as an ordinary zip")  # others unpack without bound
        return archive.open(entry)

    def read(self) -> bytes:
        """Raises ValueError with the cause if the file cannot be had."""
        if self.fault:
            raise ValueError(self.fault)
        if self.size > LARGEST_NOTEBOOK:
            raise ValueError(f"it is over the limit of {LARGEST_NOTEBOOK >> 20} MB for a notebook")
        try:
            with self.open() as stream:
                return stream.read(self.size)
        except UNREADABLE as error:
            raise ValueError(f"it cannot be unpacked or read ({error})") from None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@functools.lru_cache(maxsize=4)
def _archive(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")  # what macOS writes, unmarked
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def close_archives() -> None:
    _archive.cache_clear()


def _parts(name: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    *folders, last = re.split(r"[/\\]", re.sub(r"[\x00-\x1f\x7f]", " ", text))
    return (*(part for part in folders if part not in ("", ".", "..")), last)


def list_files(source: Path, work: Path, skip: Path) -> list[File]:
    """Every file in a folder or zip, but for those under `skip`. Inner zips go to `work`."""
    close_archives()
    if not source.exists():
        raise ValueError(f"There is nothing at {source}.")
    if source.is_dir():
        files = _within_limits(_walk(source, skip.resolve()), source.name)
    elif source.suffix.lower() == ".ipynb":
        files = [File(_parts(source.name), source, None, source.stat().st_size)]
    else:
        try:
            files = _within_limits(_entries(source, ()), source.name)
        except (zipfile.BadZipFile, EOFError):
            raise ValueError(
                f"{source} is not a folder or a whole zip file. Download it again."
            ) from None
    return sorted(_Unpacker(work).opened(files, 1), key=lambda file: file.parts)


def _within_limits(files: Iterator[File], name: str) -> list[File]:
    listed, total = [], 0
    for file in files:
        listed.append(file)
        total += file.size
        if total > LARGEST_DOWNLOAD or len(listed) > MOST_FILES:
            shares = Counter[tuple[str, ...]]()
            for each in listed:
                for depth in range(min(len(each.parts), 4)):
                    shares[each.parts[: depth + 1]] += each.size if total > LARGEST_DOWNLOAD else 1
            half = max(shares.values()) / 2
            most = max(shares, key=lambda path: (shares[path] > half, len(path), shares[path]))
            raise ValueError(
                f"{name} is over the limit of {LARGEST_DOWNLOAD >> 30} GB unpacked or "
                f"{MOST_FILES:,} files. The largest share is in {'/'.join(most)}."
            )
    return listed


def _walk(root: Path, skip: Path, above: tuple[str, ...] = ()) -> Iterator[File]:
    try:
        paths = list(root.iterdir())
    except OSError as error:
        yield File(above or (root.name,), root, None, 0, f"it cannot be read ({error.strerror})")
        return
    if above and not paths:
        yield File((*above, ""), root, None, 0)
    for path in paths:
        parts = (*above, " ".join(_parts(path.name)))
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            yield File(parts, path, None, 0, "it is a link or a special file, so not followed")
        elif path.is_file():
            yield File(parts, path, None, path.stat().st_size)
        elif path.resolve() != skip:
            yield from _walk(path, skip, parts)


def _entries(holder: Path, above: tuple[str, ...]) -> Iterator[File]:
    for number, entry in enumerate(_archive(holder).infolist()):
        yield File((*above, *_parts(entry.filename)), holder, number, entry.file_size)


class _Unpacker:
    def __init__(self, work: Path) -> None:
        self.work, self.room, self.count, self.listed = work, LARGEST_DOWNLOAD, 0, 0

    def opened(self, files: list[File], depth: int) -> Iterator[File]:
        """Replace each zip by its contents. A bad one is a fault of that file alone."""
        for file in sorted(files, key=lambda file: file.size):  # the largest cannot crowd out any
            if file.suffix != ".zip" or file.is_clutter or file.fault:
                yield file
                continue
            try:
                if depth > DEEPEST_ZIP:
                    raise ValueError(f"zips are nested more than {DEEPEST_ZIP} deep")
                inside = _within_limits(_entries(self._on_disk(file), file.parts), file.parts[-1])
                if self.listed + len(inside) > 2 * MOST_FILES:
                    raise ValueError("the download holds too many files")
            except UNREADABLE as error:
                yield replace(file, fault=f"it cannot be unpacked ({error})")
                continue
            self.listed += len(inside)
            yield from self.opened(inside, depth + 1) if inside else [file]

    def _on_disk(self, file: File) -> Path:
        if file.entry is None:
            return file.holder
        if file.size > self.room:
            raise ValueError(f"the download is over {LARGEST_DOWNLOAD >> 30} GB unpacked")
        self.room, self.count = self.room - file.size, self.count + 1
        copy = self.work / f"{self.count}.zip"
        with file.open() as stream, copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
        return copy
