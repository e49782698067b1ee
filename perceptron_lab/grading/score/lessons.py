"""What was set? Known from the instructor or the last run, or plain from the class, or asked."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..records import Examined

MOST = 2 / 3  # a lesson that this share of the class attempted was set
FEW = 1 / 10  # and one that this share did, or one student in four or more, was not


def attempts(records: Iterable[Examined]) -> tuple[Counter[int], int]:
    """How many students attempted each lesson, and any; or if nobody did, handed them in."""
    versions = [[(v.lesson, v.effort) for v in e.versions if not v.stray] for e in records]
    lessons = [{lesson for lesson, effort in own if effort} for own in versions]
    lessons = lessons if any(lessons) else [{lesson for lesson, _ in own} for own in versions]
    return Counter(lesson for own in lessons for lesson in own), sum(map(bool, lessons))


def agreed_lessons(counts: Counter[int], size: int) -> list[int]:
    """Raises ValueError, with the choices, unless the class plainly agrees."""
    few = max(FEW * size, size >= 4)
    lessons = sorted(lesson for lesson, count in counts.items() if count >= MOST * size)
    if lessons and all(count <= few for lesson, count in counts.items() if lesson not in lessons):
        return lessons
    choices = [sorted(n for n in counts if counts[n] >= least) for least in {*counts.values()}]
    raise ValueError(
        "No grades were written, because it is not plain which lessons you set."
        + "".join(f"\n  {counts[n]} of {size} attempted lesson {n}." for n in sorted(counts))
        + "\nRun the same command with the lessons that count. They will be remembered:"
        + "".join(f"\n  --lessons {listed(c)}" for c in sorted(choices, key=len))
    )


def listed(lessons: Sequence[int]) -> str:
    return ",".join(map(str, lessons))
