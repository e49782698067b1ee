"""The files that markers save from written.html, and how their marks join those in marks.csv."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..folder import LEDGER, write_whole
from ..records import Mark, Notice

FORMAT = "perceptron-lab marks 1"
LARGEST_FILE = 50 * 2**20


@dataclass(frozen=True)
class Given:
    """One marker's last word on one student's answer."""

    file: str
    source: str  # the marker's browser, since two people may type one name
    time: int
    work: str  # the start of the answer's digest
    out_of: float
    mark: Mark
    replaces: list[Any]  # the `state` of each mark that the marker saw, or gave, before this one
    withdraws: list[str]  # and the paragraphs of their comments
    is_revision: bool = False  # an earlier one of theirs has been merged


def state(mark: Mark) -> list[Any]:
    return [mark.points, mark.lines, mark.by, mark.disagreement]


def paragraphs(comment: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n\s*\n", comment) if part.strip()]


def joined(*comments: str) -> str:
    return "\n\n".join(dict.fromkeys(part for comment in comments for part in paragraphs(comment)))


def merged(mark: Mark, given: Given, work: str, out_of: float) -> tuple[Mark, bool]:
    """The mark to record, and whether it is now the marker's. A mark gives way only to one whose
    marker had seen it. Any other difference is a disagreement, which keeps the answer pending.
    """
    new, is_current = given.mark, work.startswith(given.work) and given.out_of == out_of
    if is_current and state(mark) in given.replaces:
        kept = (part for part in paragraphs(mark.comment) if part not in given.withdraws)
        return replace(new, comment=joined(*kept, new.comment)), True
    # A marker's new word takes the place of their earlier dissent.
    earlier = f"{new.by} gave " if given.is_revision else None
    dissent = [d for d in mark.disagreement.split(" | ") if not (earlier and d.startswith(earlier))]
    agrees = mark.points is None or (mark.points == new.points and mark.lines in ("", new.lines))
    if new.points is not None and not (is_current and agrees):
        words = f"{new.by} gave {new.points:g} of {given.out_of:g} ({new.lines})"
        words += "" if work.startswith(given.work) else " to an earlier version"
        dissent.append(words + f": {' '.join(new.comment.split())}" * bool(new.comment))
    elif is_current:
        mark = replace(mark, comment=joined(mark.comment, new.comment))
    mark = replace(mark, disagreement=" | ".join(filter(None, dissent)))
    if new.points is None or not (is_current and agrees):
        return mark, False
    by = " and ".join(dict.fromkeys(filter(None, [*mark.by.split(" and "), new.by])))
    return replace(mark, points=new.points, lines=new.lines, by=by), True


class Inbox:
    """The marks in a results folder's files that are yet to be merged. A ledger notes those that
    have been, so that a file can stay where it is and never undoes a later edit to marks.csv.
    """

    def __init__(self, folder: Path) -> None:
        self.ledger: dict[str, dict[str, int]] = {}  # by owner and question, then by source
        self._new: dict[str, dict[str, Given]] = defaultdict(dict)
        self._taken = 0
        if (path := folder / LEDGER).exists():
            for line in re.findall(r"^(\w+ \w+) (\w+) (\d+)$", path.read_text("utf-8"), re.M):
                self.ledger.setdefault(line[0], {})[line[1]] = int(line[2])
        for path in sorted(folder.glob("[!.]*.[jJ][sS][oO][nN]")):
            for place, given in _read(path) if path.name != "results.json" else ():
                last = self._new[place].get(given.source)
                if given.time > (last.time if last else self.merged(place).get(given.source, 0)):
                    self._new[place][given.source] = given

    def merged(self, place: str) -> dict[str, int]:
        return self.ledger.get(place, {})

    def take(self, place: str) -> list[Given]:
        taken = sorted(self._new.pop(place, {}).values(), key=lambda g: (g.time, g.source))
        taken = [replace(given, is_revision=given.source in self.merged(place)) for given in taken]
        for given in taken:
            self.ledger.setdefault(place, {})[given.source] = given.time
        self._taken += len(taken)
        return taken

    def save(self, folder: Path) -> list[Notice]:
        """Write the ledger, and say what was and was not merged."""
        lines = [f"{p} {s} {t}\n" for p, times in self.ledger.items() for s, t in times.items()]
        if lines:
            write_whole(folder / LEDGER, "".join(lines).encode())
        left = sorted({given.file for own in self._new.values() for given in own.values()})
        unmerged = "These files have marks for students or questions that are not being graded"
        notices = [Notice(f"Merged {self._taken} marks into marks.csv")] if self._taken else []
        return notices + ([Notice(unmerged, tuple(left))] if left else [])


def _read(path: Path) -> list[tuple[str, Given]]:
    """Nothing, for a file that is somebody's own."""
    with path.open("rb") as file:
        content = file.read(LARGEST_FILE)
    if not path.name.lower().startswith("marks") and FORMAT.encode() not in content[:200]:
        return []
    try:
        data = json.loads(content)
        if data["format"] != FORMAT:
            raise ValueError(f"its format is {data['format']!r}")
        return [
            (f"{_word(owner)} {_word(entry['question'])}", _given(path.name, data, entry))
            for entry in data["marks"]
            for owner in entry["owners"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(
            f"{path} is not a whole file of marks from written.html ({error!r}). "
            "Have it saved again, or move it out of the folder."
        ) from None


def _word(text: str) -> str:
    if not re.fullmatch(r"\w+", text):
        raise ValueError(f"{text[:40]!r} is not a name")
    return text


def _given(file: str, data: dict[str, Any], entry: dict[str, Any]) -> Given:
    points, out_of, lines = entry["points"], float(entry["out_of"]), entry["lines"]
    if not (points is None or 0 <= points <= out_of) or not re.fullmatch("[yn]*", lines):
        raise ValueError(f"it gives {points} out of {out_of:g}, for the lines {lines!r}")
    comment, by = (
        text.encode(errors="replace").decode().strip()
        for text in (entry["comment"], data["marker"])
    )
    source, work = _word(data["source"]), _word(entry["work"])
    mark, seen = Mark(points, comment, lines, by), (entry["replaces"], entry["withdraws"])
    return Given(file, source, int(entry["time"]), work, out_of, mark, list(seen[0]), list(seen[1]))
