"""Put the site in its folder, replacing or removing only what an earlier run wrote there."""

import contextlib
import hashlib
import json
from pathlib import Path

Files = dict[str, bytes]  # by path, with forward slashes
RECORD = ".perceptron-lab-site.json"  # each file that we wrote, and the hashes that it may have


def read_tree(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_tree(folder: Path, files: Files) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _recorded(folder: Path) -> dict[str, list[str]]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return {name: list(hashes) for name, hashes in record.items()}
    except FileNotFoundError:
        return {}
    except (ValueError, AttributeError, TypeError):
        raise ValueError(f"{folder / RECORD} is damaged. Choose an empty folder.") from None


def _replace(folder: Path, name: str, data: bytes) -> None:
    """Write a file whole or not at all, so that an interrupted run can be repeated."""
    draft = f"{RECORD}.draft"
    write_tree(folder, {draft: data})
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / draft).replace(folder / name)


def publish(folder: Path, files: Files) -> None:
    folder = folder.resolve()
    old, new = _recorded(folder), {name: [_hash(data)] for name, data in files.items()}
    known = {name: old.get(name, []) + new.get(name, []) for name in old | new}

    def is_ours(name: str) -> bool:
        path = folder / name
        return path.resolve() == path and path.is_file() and _hash(path.read_bytes()) in known[name]

    for name in files:
        path = folder / name
        in_the_way = [p for p in path.parents if p.is_symlink() or p.is_file()]
        if in_the_way or ((path.exists() or path.is_symlink()) and not is_ours(name)):
            raise ValueError(
                f"{[*in_the_way, path][0]} is not as this command wrote it, so nothing was "
                "written. Choose an empty folder, or move that file away."
            )
    _replace(folder, RECORD, json.dumps(known).encode())
    for name, data in files.items():
        _replace(folder, name, data)
    for name in old.keys() - new.keys():
        if (folder / name).is_relative_to(folder) and is_ours(name):
            (folder / name).unlink()
            with contextlib.suppress(OSError):  # stops at the first folder that is not empty
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
    _replace(folder, RECORD, json.dumps(new, indent=0).encode())
