"""Written answers, rubrics and comments as HTML, for the marking page and for feedback."""

import functools
import inspect
import re
from collections.abc import Sequence
from urllib.parse import unquote

from markupsafe import Markup

from ...exercises.definition import Written
from ..records import Passage, Picture, Prose, Score
from ..score.totals import LONGEST_WRITTEN

NOTE = Markup('<p class="aside">{}</p>')
IMAGE = Markup('<img src="#{}" alt="A picture in the answer">')
NOT_SHOWN = Markup('<p class="aside">Not shown, since {}: <span class="name">{}</span></p>')


@functools.lru_cache(maxsize=1000)
def instructors(text: str, is_comment: bool = False) -> Markup:
    """A question, model answer or rubric line. In a comment, even HTML is text."""
    from ...course import markdown  # slow to import, and many assignments have no use for it

    parser = markdown.WITHOUT_HTML if is_comment else markdown.AS_IN_JUPYTER
    return markdown.rendered(inspect.cleandoc(text), parser)


def rubric(question: Written, most: float) -> list[tuple[float, Markup]]:
    scale = most / question.points if question.points else 0
    return [(round(points * scale, 6), instructors(text)) for points, text in question.rubric]


def lines_earned(question: Written, score: Score) -> list[bool | None]:
    """Points that were typed into marks.csv show which only if they are all or nothing."""
    if len(score.mark.lines) == len(question.rubric):
        return [line == "y" for line in score.mark.lines]
    return [{score.max_points: True, 0: False}.get(score.points or 0)] * len(question.rubric)


@functools.lru_cache(maxsize=16)  # each is wanted for two pages
def answer(versions: Sequence[Prose]) -> Markup:
    """As the notebooks showed it. The source of each picture is # and its digest."""
    unused, parts, room = list(dict.fromkeys(versions[0].beside)), [], LONGEST_WRITTEN
    for version in versions:
        if not version.text:
            parts.append(
                NOTE.format("There is nothing under the question. This may be the answer:")
            )
        elif parts:
            parts.append(NOTE.format("In another version of the notebook:"))
        for passage in version.passages:
            parts += _passage(passage, passage.text[: max(room, 0)], unused)
            room -= len(passage.text)
    parts += [NOTE.format("The rest is too long to show. Open the notebook.")] * (room < 0)
    parts += [NOTE.format("Handed in beside the notebook:"), *map(_picture, unused)] * bool(unused)
    return Markup().join(parts)


def with_pictures(versions: Sequence[Prose]) -> Markup:
    """An answer that needs nothing else on its page."""
    addresses = {p.sha256: p.address for version in versions for p in version.pictures}
    source = re.compile(r'(<img [^<>]*?\bsrc=")#(\w+)')
    return Markup(source.sub(lambda m: m[1] + addresses.get(m[2], ""), answer(versions)))


def _passage(passage: Passage, text: str, beside: list[Picture]) -> list[Markup]:
    """Each picture is shown once: where the text puts it, or else after the text."""
    from ...course import markdown

    own, lacking = list(passage.pictures), []

    def source(address: str) -> str | None:
        name = unquote(address)
        for pictures, wanted in ((own, name), (beside, re.split(r"[/\\]", name)[-1])):
            if found := next((p for p in pictures if p.name == wanted), None):
                pictures.remove(found)
                lacking.extend([found] * bool(found.fault))
                return None if found.fault else f"#{found.sha256}"
        lacking.append(Picture(name[:200], "", fault="it was not handed in"))
        return None

    if passage.is_code:
        shown = Markup("<pre><code>{}</code></pre>").format(text)
    else:
        shown = markdown.rendered(text, link=_outside, picture=source)
    return [shown, *map(_picture, own + lacking)] if text or own else []


def _outside(address: str) -> str | None:
    return address if address.startswith(("https://", "http://")) else None


def _picture(picture: Picture) -> Markup:
    if picture.fault:
        return NOT_SHOWN.format(picture.fault, picture.name.removeprefix("attachment:"))
    return IMAGE.format(picture.sha256)
