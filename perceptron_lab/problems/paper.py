"""Printed papers and their keys. This turns problems into data, and `paper.typ` sets that."""

import json
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ..views.scene import PALETTE, Panel
from ..views.svg import panel_svg
from .convention import Convention
from .form import styled, worked
from .kinds import KINDS
from .sheet import Block, Kind, Sheet, Step, Table

PAGES = {"a4": "a4", "letter": "us-letter"}
IN_GREY = dict.fromkeys(PALETTE, "#000") | {"paper": "#fff", "muted": "#666", "zero": "#8c8c8c"}


def papers(
    kinds: Sequence[Kind], convention: Convention, seed: int, versions: int, title: str, page: str
) -> dict[str, bytes]:
    """Each PDF, by its name."""
    try:
        import typst
    except ImportError:
        raise ValueError('Papers need Typst. In the clone, run: pip install ".[paper]"') from None
    own = threading.local()

    def typeset(data: dict[str, Any]) -> Any:
        if not vars(own):
            own.compiler = typst.Compiler(Path(__file__).with_suffix(".typ"))
        return own.compiler.compile(sys_inputs={"data": json.dumps(data)}, pdf_tags=False)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:  # Typst runs outside Python
        jobs = {}
        for version in range(1, versions + 1):
            seeds = (f"{seed} {version} {k}" for k in range(len(kinds)))
            sheets = [kind.variant(s, convention) for kind, s in zip(kinds, seeds, strict=True)]
            for name, is_key in (("paper", False), ("key", True)):
                data = {"title": title, "page": PAGES[page], "version": version, "is_key": is_key}
                data |= {"points": _points(sum(sheet.points for sheet in sheets))}
                data |= {"problems": [_problem(sheet, is_key) for sheet in sheets]}
                jobs[f"{name}-{version}.pdf"] = pool.submit(typeset, data)
        try:
            return {name: job.result() for name, job in jobs.items()}
        finally:
            pool.shutdown(cancel_futures=True)


def _points(points: float) -> str:
    return f"{points:g}".replace(".5", "½").removeprefix("0") or "0"


def _text(text: str) -> list[tuple[str, bool]]:
    return list(styled(text))


def _figure(panels: Sequence[Panel]) -> list[str]:
    return [panel_svg(panel, IN_GREY, "Libertinus Serif") for panel in panels]


def _problem(sheet: Sheet, is_key: bool) -> dict[str, Any]:
    """A paper's data holds no answer."""

    def step(step: Step) -> dict[str, Any]:
        boxes = [sheet.answers[box] if is_key else "" for box in step.boxes]
        return {"boxes": boxes, "choices": list(step.choices), "points": _points(step.points)}

    def block(block: Block) -> dict[str, Any]:
        if isinstance(block, str):
            return {"text": _text(block)}
        if isinstance(block, Step):
            return {"label": _text(block.label), **step(block)}
        if not isinstance(block, Table):
            return {"figure": _figure(block)}
        rows = [[step(c) if isinstance(c, Step) else _text(c) for c in row] for row in block.rows]
        return {"header": list(map(_text, block.header)), "rows": rows}

    working = [list(map(_text, worked(each))) for each in sheet.steps]
    return {
        "title": _text(sheet.kind.title),
        "fits_a_page": sheet.kind in KINDS.values(),  # any other is measured, which is slow
        "points": _points(sheet.points),
        "convention": _text(sheet.convention.stated(sheet.kind.trains)),
        "blocks": [block(b) for b in sheet.blocks if not (is_key and isinstance(b, tuple))],
        "working": working if is_key else [],
        "picture": _figure(sheet.picture) if is_key else [],
    }
