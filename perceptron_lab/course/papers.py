"""The `paper` command."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from ..exercises.syllabus import Selection, own_kinds
from ..problems.convention import Convention
from ..problems.kinds import KINDS, find_kind
from ..problems.paper import papers
from ..problems.sheet import rehearse
from .handouts import write_new

MOST_VERSIONS = 1000
MOST_PROBLEMS = 40


def write_papers(
    folder: Path,
    selection: Selection,
    convention: Convention,
    *,
    problems: Sequence[str],
    versions: int,
    seed: int | None,
    title: str,
    page: str,
) -> int:
    own = own_kinds(selection.exercises) if selection.exercises else []
    names = [name for group in problems for name in group.replace(",", " ").split()]
    kinds = [find_kind(name, own) for name in names] or [*KINDS.values(), *own]
    if selection.lessons:
        if names and (outside := [k.name for k in kinds if k.lesson not in selection.lessons]):
            raise ValueError(f"{outside[0]} is not in those lessons. Drop it, or --lessons.")
        kinds = [kind for kind in kinds if kind.lesson in selection.lessons]
    if not 1 <= versions <= MOST_VERSIONS or not 1 <= len(kinds) <= MOST_PROBLEMS:
        raise ValueError(
            f"Ask for 1 to {MOST_VERSIONS:,} versions of 1 to {MOST_PROBLEMS} problems, "
            f"not {versions:,} of {len(kinds)}."
        )
    for kind in set(kinds).intersection(own):
        rehearse(kind, convention)
    record = folder / "seed.txt"
    if seed is None and record.exists():
        if not (text := record.read_text("utf-8-sig").strip()).removeprefix("-").isdecimal():
            raise ValueError(f"{record} should hold one whole number, the seed.")
        seed = int(text)
    seed = secrets.randbits(64) if seed is None else seed
    files = {record.name: f"{seed}\n".encode()}
    write_new(folder, files | papers(kinds, convention, seed, versions, title, page))
    print(f"Wrote papers and keys 1 to {versions} to {folder}: {', '.join(k.name for k in kinds)}.")
    print(f"The seed is in {record}. Whoever has it can make the keys.")
    return 0
