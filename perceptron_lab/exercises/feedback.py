"""A result in words and in HTML. `check`, the command line and the feedback pages all use these."""

from collections.abc import Iterable
from html import escape

import numpy as np

from .judge import Result, Status

BADGES = {
    Status.PASSED: ("✓", "#00a077"),
    Status.WRONG: ("✗", "#d1509b"),
    Status.ERROR: ("!", "#d98a00"),
    Status.BLANK: ("○", "#858585"),
    Status.UNCHECKED: ("?", "#2b8cd6"),
}
TICKS = {True: "✓", False: "✗", None: "?"}


def points_text(points: float, out_of: float) -> str:
    return f"{round(points, 2):g} of {round(out_of, 2):g} point{'s' * (out_of != 1)}"


def headline(result: Result) -> str:
    points = points_text(result.points, result.max_points)
    return f"{BADGES[result.status][0]} {result.id}: {result.status} ({points})"


def _parts(result: Result) -> str:
    if len(result.parts) < 2 or result.status is Status.PASSED:
        return ""
    return "   ".join(f"{TICKS[passed]} {name}" for name, passed in result.parts)


def result_text(result: Result) -> str:
    lines = [result.message, *(f"{k}: {v}" for k, v in result.details.items()), _parts(result)]
    return "\n  ".join([headline(result), *filter(None, lines)])


def card(colour: str, title: str, body: str) -> str:
    """A box with a coloured edge. `title` is text; `body` is HTML."""
    return (
        f'<div style="border-left:4px solid {colour};background:{colour}14;padding:8px 12px;'
        'margin:4px 0;max-width:760px;font:14px/1.5 system-ui,sans-serif;overflow-wrap:anywhere">'
        f"<b>{escape(title)}</b>{body}</div>"
    )


def completeness(name: str, lacking: str) -> str:
    complete = f"✎ {name}: complete. It is marked once you hand it in."
    return f"○ {name}: not complete. {lacking}" if lacking else complete


def result_html(result: Result, for_notebook: bool = False, more: str = "") -> str:
    """A notebook's sketch is an image; a page's is inline, and takes the page's colours."""
    body = f"<div>{escape(result.message)}</div>{more}"
    if result.details:
        rows = "".join(
            f'<span>{escape(name)}</span><code style="white-space:pre-wrap;background:none">'
            f"{escape(value)}</code>"
            for name, value in result.details.items()
        )
        grid = "display:grid;grid-template-columns:max-content 1fr;gap:0 12px;align-items:baseline"
        body += f'<div style="{grid};margin:6px 0">{rows}</div>'
    if parts := _parts(result):
        body += f'<div style="white-space:pre-wrap">{escape(parts)}</div>'
    return card(BADGES[result.status][1], headline(result), body + _picture(result, for_notebook))


def _picture(result: Result, for_notebook: bool) -> str:
    if result.sketch is None:
        return ""
    from ..views.scene import Scene
    from ..views.sketches import sketch_panel
    from ..views.svg import scene_html, still_html

    try:
        with np.errstate(all="ignore"):
            panel = sketch_panel(**vars(result.sketch))
            scene = Scene("The failing case, drawn in the plane", [panel])
            return still_html(scene) if for_notebook else scene_html(scene)
    except (ValueError, TypeError, ArithmeticError):  # not two-dimensional, or not numbers
        return ""


def total_text(results: Iterable[Result]) -> str:
    results = list(results)
    passed = sum(result.status is Status.PASSED for result in results)
    points = points_text(sum(r.points for r in results), sum(r.max_points for r in results))
    return f"{passed} of {len(results)} exercises passed, {points}"
