"""The one custom widget. `canvas.js` shows its markup, and `saving.js` keeps it in the notebook."""

from pathlib import Path

import anywidget
import traitlets


def _text(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


class Canvas(anywidget.AnyWidget):
    _esm = _text("saving.js", "canvas.js")
    _css = _text("canvas.css")

    markup = traitlets.Unicode().tag(sync=True)
    pointer = traitlets.Bool().tag(sync=True)
    shortcuts = traitlets.List(traitlets.Unicode()).tag(sync=True)
    # What the learner has changed, as JSON; empty while the explorer is as it began.
    work = traitlets.Unicode().tag(sync=True)
    # `cell` is the id of the cell that made the explorer, and `name` its name there. `view` is the
    # explorer's widget id, and `output` its position among the explorers that the cell showed.
    place = traitlets.Dict().tag(sync=True)
