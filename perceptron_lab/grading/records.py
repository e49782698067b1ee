"""What passes between the steps of grading."""

from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Any

from ..exercises.judge import Result, Status
from .collect.files import File


class Layout(StrEnum):
    FOLDERS = "a folder or zip for each student"
    FILES = "a file for each student"
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"


@dataclass(frozen=True)
class Student:
    """One student, or one group, and what they handed in."""

    name: str  # unique in the class
    layout: Layout = Layout.FOLDERS
    lms_id: str = ""
    late: bool = False
    files: tuple[File, ...] = ()

    @property
    def lms(self) -> str:
        return self.layout.lower() if self.lms_id else ""

    @property
    def bare_name(self) -> str:
        return self.name.removesuffix(f" ({self.lms_id})")


class Remark(Enum):
    """Everything that grading can have to say. Calling one, with its details, makes a Note."""

    # What became of a file.
    CLUTTER = "system or hidden file"
    UNOWNED = "not in any student's submission"
    OTHER_FILE = "not a notebook"
    MODULE = "a module that the notebooks may import"
    UNREADABLE = "unreadable: {}"
    NO_LESSON = "not one of the lessons"
    NOT_SET = "a lesson that is not being graded"
    HANDOUT = "a handout with its own exercises or points: pass --exercises"
    GRADED = "graded as lesson {}"
    OUTSCORED = "another version of lesson {}; it scored no higher"
    # Why a grade is blank.
    MAY_HOLD_WORK = "{} is {}."
    NOTHING = "No notebook of a lesson that is being graded was handed in."
    TOO_MANY = "There are more than {} notebooks."
    LACKS = "{} may need {}, which the portable sandbox lacks, so it awaits a mark."
    OTHER_VARIANT = (
        "{} was answered for other numbers than this exercise file gives its id, so it "
        "awaits a mark."
    )
    BREAKDOWN = "The grader could not finish: {}."
    # Why an instructor might look.
    LATE = "Handed in late."
    MISSING = "Lesson {} was not handed in, and scores 0."
    UNTOUCHED = "{} is just as it was handed out. That is often a failed save."
    VERSIONS = "Lesson {} has {} versions, and the best counts: {}. ({}.)"
    NOT_CODE = "{}: its answer is in a Markdown or raw cell, so it never ran."
    ABSENT = "{}: it is not in the notebook, which may be the wrong hand-out."
    SURPRISE = "{}: the notebook shows it as passed, but it does not pass here."
    BORROWED = "{}: it calls the package's own version of the task."
    INTERFERED = "{}: its code interfered with the grader."
    HINDERED = "{}: it may have failed only because it ran here ({})."
    NO_BOXES = "{}: its cell holds no answers. Colab and VS Code do not keep the boxes."
    COPIED_CELL = "{}: {} cells hold different answers to it, and the best counts."
    UNREADABLE_BOX = "{}: a box could not be read, and earned nothing ({})."
    NO_SUBMISSION = "Nothing was handed in under this name, and marks.csv gives it a grade."
    # Why a total may be wrong.
    SEVERAL_IDS = "The problems were worked under different student ids: {}."
    SAME_ID = "The student id {} is also that of {}."
    DISPUTED = (
        "The marks for {} disagree: {}; {}. "
        "Settle it in written.html; or in marks.csv, correct its row and empty its disagreement."
    )
    CHANGED = (
        "{} has changed since you marked it. Your mark stands; "
        "confirm it in written.html, or empty its ref in marks.csv."
    )
    TOTAL_CHANGED = (
        "The work has changed since you set its total. That stands; "
        "delete its row in marks.csv, or empty its ref to confirm it."
    )
    OVERRIDDEN = "marks.csv sets the total to {:g}. The questions add up to {:g}, and do not count."

    @property
    def awaits_a_mark(self) -> bool:
        return self in (Remark.LACKS, Remark.OTHER_VARIANT)

    def __call__(self, *details: Any) -> "Note":
        return Note(self, details)


@dataclass(frozen=True)
class Note:
    remark: Remark
    details: tuple[Any, ...]

    def __str__(self) -> str:
        return self.remark.value.format(*self.details)


@dataclass(frozen=True)
class Notice:
    """Something to tell the instructor about the whole run. The report has all of its `names`."""

    text: str
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fate:
    """What became of a file, and the lessons whose real work it could be hiding."""

    path: str
    sha256: str | None
    use: Note
    may_hold: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Outcome:
    result: Result
    html: str
    note: Note | None = None
    student_id: str = ""  # as typed, for a problem that was worked by hand


@dataclass(frozen=True)
class Picture:
    """One in an answer, or any document beside it. A `fault` says why it has no `address`."""

    name: str
    sha256: str
    address: str = ""
    fault: str = ""


@dataclass(frozen=True)
class Passage:
    """A cell of an answer, or an output of one."""

    text: str
    is_code: bool = False
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class Prose:
    """A written answer; or if there is none, the `leads` to where one might be."""

    text: str = ""
    passages: tuple[Passage, ...] = ()  # either of those, as the notebook showed it
    leads: tuple[str, ...] = ()
    beside: tuple[Picture, ...] = ()

    @property
    def pictures(self) -> list[Picture]:
        return [*(p for passage in self.passages for p in passage.pictures), *self.beside]


@dataclass(frozen=True)
class Version:
    """One notebook's go at one lesson. A `stray` one is a few answers in another lesson's."""

    path: str
    lesson: int
    outcomes: dict[str, Outcome]
    written: dict[str, Prose]
    stray: bool
    untouched: bool

    @property
    def points(self) -> float:
        return sum(outcome.result.points for outcome in self.outcomes.values())

    @property
    def effort(self) -> int:
        tried = [outcome.result.status is not Status.BLANK for outcome in self.outcomes.values()]
        return 0 if self.stray else sum(tried) + sum(bool(p.text) for p in self.written.values())


@dataclass(frozen=True)
class Examined:
    """All that is known of a submission once its code has run."""

    sha256: str
    files: tuple[Fate, ...]
    versions: tuple[Version, ...] = ()
    failure: Note | None = None

    @property
    def student_ids(self) -> set[str]:
        return {o.student_id for version in self.versions for o in version.outcomes.values()} - {""}


class Standing(StrEnum):
    GRADED = "graded"
    PENDING = "pending"  # written answers await marks
    MARKED = "marked"  # of a question: the instructor gave its points
    UNGRADED = "could not grade"


@dataclass(frozen=True)
class Adjustment:
    """A change to a total that follows the marks beneath it, such as -2 or -10%."""

    amount: float
    is_percent: bool

    def applied(self, points: float, most: float) -> float:
        change = points * self.amount / 100 if self.is_percent else self.amount
        return round(min(max(points + change, 0), most), 6)

    def __str__(self) -> str:
        return f"{self.amount:+g}{'%' * self.is_percent}"


@dataclass(frozen=True)
class Mark:
    """What a row of marks.csv says."""

    points: float | None = None
    comment: str = ""
    lines: str = ""  # y or n for each line of the rubric
    by: str = ""
    disagreement: str = ""
    adjustment: Adjustment | None = None
    is_stale: bool = False  # the work has changed since the points were given


@dataclass(frozen=True)
class Score:
    """A student's points for one question: None while it is pending or cannot be graded."""

    status: Status | Standing
    points: float | None
    max_points: float
    outcome: Outcome | None = None
    answer: str = ""  # a written one, as text
    versions: tuple[Prose, ...] = ()  # and as the notebooks showed it
    work: str = ""  # what a mark for it is tied to
    reason: Note | None = None  # why there is no outcome
    mark: Mark = Mark()

    @property
    def comment(self) -> str:
        return self.mark.comment

    @property
    def by_instructor(self) -> bool:
        return self.mark.points is not None and self.points is not None


@dataclass(frozen=True)
class Grade:
    student: Student
    sha256: str
    files: tuple[Fate, ...]
    scores: dict[str, Score]
    max_total: float
    concerns: tuple[Note, ...]  # reasons to look
    warnings: tuple[Note, ...] = ()  # reasons that the total may be wrong
    override: float | None = None
    adjustment: Adjustment | None = None
    comment: str = ""

    @property
    def earned(self) -> float:
        return round(sum(score.points or 0 for score in self.scores.values()), 6)

    @property
    def pending(self) -> float:
        return sum(s.max_points for s in self.scores.values() if s.status is Standing.PENDING)

    @property
    def reasons(self) -> list[Note | None]:
        """Why there is no total."""
        blank = [s.reason for s in self.scores.values() if s.status is Standing.UNGRADED]
        return list(dict.fromkeys(blank)) if self.override is None else []

    @property
    def total(self) -> float | None:
        if self.reasons or self.override is not None:
            return self.override
        return (
            self.adjustment.applied(self.earned, self.max_total) if self.adjustment else self.earned
        )

    @property
    def status(self) -> Standing:
        if self.reasons:
            return Standing.UNGRADED
        return Standing.PENDING if self.pending else Standing.GRADED
