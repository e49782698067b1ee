"""Mark a problem that was worked by hand. Its answers are text, so nothing has to run."""

from dataclasses import replace

from ...exercises import feedback
from ...exercises.definition import Cause
from ...exercises.judge import Result, Status
from ...problems import form
from ...problems.homework import ByHand, Record
from ...problems.sheet import Verdict
from ..records import Outcome, Remark


def marked_by_hand(question: ByHand, most: float, code: str) -> Outcome:
    outcomes = [_marked(question, most, record) for record in Record.find(code, question.id)]
    if not outcomes:
        result = Result(question.id, Status.BLANK, 0, most, "No answers were saved in its cell.")
        remark = Remark.NO_BOXES if question.id in code else Remark.ABSENT
        return Outcome(result, feedback.result_html(result), remark(question.id))
    best = max(outcomes, key=lambda outcome: outcome.result.points)
    is_plain = len(outcomes) == 1 or best.result.status is Status.UNCHECKED
    return best if is_plain else replace(best, note=Remark.COPIED_CELL(question.id, len(outcomes)))


def _marked(question: ByHand, most: float, record: Record) -> Outcome:
    name = question.id
    sheet = question.variant(record.student)
    if (record.digest, len(record.typed)) != (sheet.digest, len(sheet.answers)):
        result = Result(name, Status.UNCHECKED, 0, most)
        return Outcome(result, "", Remark.OTHER_VARIANT(name), record.student)

    steps = sheet.judged(record.typed)
    points = round(most * sum(step.earned for step in steps) / sheet.points, 6)
    lost = [step for step in steps if step.verdict not in (Verdict.RIGHT, Verdict.FOLLOWS)]
    result = Result(name, Status.WRONG if lost else Status.PASSED, points, most)
    # On Gradescope this is read before the deadline, so it holds no answer.
    result.message = f"Worked for the id {record.student}."
    if lost:
        result.message += f" The first step that lost points: {lost[0].name}."
        result.blame([Cause("slip", lost[0].slip)] if lost[0].slip else [])
    if any(step.verdict is Verdict.FOLLOWS for step in steps):
        result.message += " Steps that follow rightly from a slip (↳) lose nothing."
    boxes = form.with_verdicts(list(map(form.written, record.typed)), steps)
    page = form.form_of(sheet).filled(boxes) + form.listing(list(map(form.what_went_wrong, lost)))
    unread = [step.name for step in lost if step.verdict is Verdict.UNREADABLE]
    note = Remark.UNREADABLE_BOX(name, unread[0]) if unread else None
    return Outcome(result, feedback.result_html(result, more=page), note, record.student)
