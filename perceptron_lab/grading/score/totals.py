"""Make a student's grade from the best version of each lesson, and then the instructor's marks."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ...exercises.definition import Written
from ...exercises.judge import Status
from ...exercises.syllabus import Course
from ..records import Examined, Grade, Mark, Note, Prose, Remark, Score, Standing, Student, Version
from .marks import NO_WORK, TOTAL, Marks

LONGEST_WRITTEN = 20_000


def unmarked_grade(student: Student, examined: Examined, course: Course) -> Grade:
    ranked = sorted(examined.versions, key=lambda v: (v.points, v.effort, v.path), reverse=True)
    by_lesson = {n: [v for v in ranked if v.lesson == n] for n in course.lessons}
    # A file that could not be run may be the real work for a lesson that has no other.
    suspects = {Remark.MAY_HOLD_WORK(f.path, f.use): f for f in examined.files if f.may_hold}
    doubts = {
        lesson: note
        for note, file in suspects.items()
        for lesson, versions in by_lesson.items()
        if lesson in file.may_hold and not any(version.effort for version in versions)
    }
    if examined.failure or not (doubts or any(by_lesson.values())):
        doubts = dict.fromkeys(course.lessons, examined.failure or Remark.NOTHING())

    concerns = [n for n, f in suspects.items() if f.use.remark is not Remark.OTHER_FILE]
    concerns = [note for note in concerns if note not in doubts.values()]
    for lesson, versions in by_lesson.items():
        concerns += [] if lesson in doubts else _concerns(lesson, versions)
    scores = {}
    for name, question in course.questions.items():
        most, versions = course.points[name], by_lesson[question.lesson]
        if question.lesson in doubts:
            score = Score(Standing.UNGRADED, None, most, reason=doubts[question.lesson])
        elif not versions:
            score = Score(Status.BLANK, 0, most, reason=Remark.MISSING(question.lesson))
        elif isinstance(question, Written):
            score = _written(name, versions, most)
        elif (outcome := versions[0].outcomes[name]).result.status is Status.UNCHECKED:
            score = Score(Standing.UNGRADED, None, most, reason=outcome.note)
        else:
            score = Score(outcome.result.status, outcome.result.points, most, outcome)
        scores[name] = replace(score, work=score.work or f"{score.status} {score.points}")

    uses = {v.path: Remark.OUTSCORED(v.lesson) for v in ranked if v.lesson in course.lessons}
    for path in uses:
        if counted := [str(n) for n, own in by_lesson.items() if own and own[0].path == path]:
            uses[path] = Remark.GRADED(" and ".join(counted))
    files = tuple(replace(file, use=uses.get(file.path, file.use)) for file in examined.files)
    concerns += [Remark.LATE()] * student.late
    return Grade(student, examined.sha256, files, scores, course.total, tuple(concerns))


def _concerns(lesson: int, versions: list[Version]) -> list[Note]:
    if not versions:
        return [Remark.MISSING(lesson)]
    best = versions[0]
    notes = [outcome.note for outcome in best.outcomes.values() if outcome.note]
    notes = [note for note in notes if not note.remark.awaits_a_mark]  # those are reasons
    if best.untouched and not best.effort:
        notes.append(Remark.UNTOUCHED(best.path))
    if len(versions) > 1:
        scores = "; ".join(f"{version.path} scores {version.points:g}" for version in versions)
        notes.append(Remark.VERSIONS(lesson, len(versions), best.path, scores))
    return notes


def _written(name: str, versions: list[Version], most: float) -> Score:
    """Every version's answer is shown. A mark is tied to the words and pictures, not to names."""
    answers = {version.written[name]: version.path for version in versions}
    answers = {prose: path for prose, path in answers.items() if prose.text} or answers
    text = "\n\n[In another version of the notebook:]\n".join(
        dict.fromkeys(p.text for p in answers)
    )
    if not text and (leads := list(dict.fromkeys(x for prose in answers for x in prose.leads))):
        text = "\n\n".join(["[Nothing under the question. It may be here:]", *leads])
    if not text:
        return Score(Status.BLANK, 0, most)
    if drawn := [path for prose, path in answers.items() if _has_pictures(prose)]:
        text = f"[Open {drawn[0]} to see the picture.]\n{text}"
    text = text[:LONGEST_WRITTEN] + " [cut short]" * (len(text) > LONGEST_WRITTEN)
    words = [passage.text.split() for prose in answers for passage in prose.passages]
    work = json.dumps([words, sorted({p.sha256 for prose in answers for p in prose.pictures})])
    return Score(Standing.PENDING, None, most, answer=text, versions=tuple(answers), work=work)


def _has_pictures(prose: Prose) -> bool:
    return bool(prose.text) and any(passage.pictures for passage in prose.passages)


def marked_grade(grade: Grade, marks: Marks) -> Grade:
    scores, warnings = {}, list(grade.warnings)
    for name, score in grade.scores.items():
        if score.status is Standing.PENDING or (score.reason and score.reason.remark.awaits_a_mark):
            marks.offer(grade.student, name)
        mark = marks.get(grade.student, name, score.work, score.answer or score.work)
        scores[name] = score = replace(score, mark=mark)
        if mark.disagreement:
            scores[name] = replace(score, status=Standing.PENDING, points=None)
            warnings.append(Remark.DISPUTED(name, _as_recorded(mark), mark.disagreement))
        elif mark.points is not None:
            status = score.status if score.outcome else Standing.MARKED
            scores[name] = replace(score, status=status, points=mark.points)
        warnings += [Remark.CHANGED(name)] * mark.is_stale
    work = "\n".join(score.work for score in scores.values())
    shown = "\n".join(score.answer or score.work for score in scores.values())
    total = marks.get(grade.student, TOTAL, work if grade.student.files else NO_WORK, shown)
    grade = replace(
        grade,
        scores=scores,
        override=total.points,
        adjustment=total.adjustment,
        comment=total.comment,
    )
    warnings += [Remark.TOTAL_CHANGED()] * total.is_stale
    if not grade.student.files:
        warnings.append(Remark.NO_SUBMISSION())
    elif total.points is not None:
        warnings.append(Remark.OVERRIDDEN(total.points, grade.earned))
    return replace(grade, warnings=tuple(warnings))


def shared_ids(records: Iterable[tuple[Student, Examined]]) -> dict[str, list[Note]]:
    """A warning for each student whose id is on another's work too, or who used several."""
    users, notes = defaultdict(list), defaultdict(list)
    for student, examined in records:
        if len(own := sorted(examined.student_ids)) > 1:
            notes[student.name].append(Remark.SEVERAL_IDS(", ".join(own)))
        for typed in own:
            users[typed].append(student.name)
    for typed, names in users.items():
        for name in names if len(names) > 1 else ():
            others = [other for other in names[:6] if other != name]
            notes[name].append(
                Remark.SAME_ID(typed, "; ".join(others) + "; ..." * (len(names) > 6))
            )
    return notes


def _as_recorded(mark: Mark) -> str:
    if mark.points is None:
        return "marks.csv has none"
    return f"{mark.by or 'marks.csv'} gave {mark.points:g}" + f" ({mark.lines})" * bool(mark.lines)
