"""The front page, and a page to read for each lesson. They need no script."""

import base64
import re
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ...exercises.syllabus import Course
from ..catalogue import Cell, text_of
from ..markdown import rendered
from .folder import Files

TEMPLATES = Path(__file__).with_name("templates")
ONLY_LIVE = re.compile(r"check-.*|progress|examples-.*")  # the ids of cells that judge answers


@dataclass(frozen=True)
class Image:
    path: str
    data: bytes
    alt: str
    width: int
    height: int


@dataclass(frozen=True)
class Block:
    """A cell: prose, or code with what it shows."""

    html: Markup
    is_code: bool = False
    is_answer: bool = False
    is_explorer: bool = False
    outputs: tuple[Image | Markup, ...] = ()


@dataclass(frozen=True)
class Lesson:
    number: int
    notebook: str
    title: str
    question: str
    exercises: int
    blocks: list[Block]

    @property
    def page(self) -> str:
        return page_name(self.notebook)

    @property
    def live(self) -> str:
        return f"live/notebooks/index.html?path={self.notebook}"

    @property
    def images(self) -> list[Image]:
        return [o for block in self.blocks for o in block.outputs if isinstance(o, Image)]

    @property
    def cover(self) -> Image | None:
        """The picture that best fills a card."""
        return min(self.images, key=lambda i: abs(i.width / i.height - 1.4), default=None)


def page_name(address: str) -> str:
    return re.sub(r"^(\w+)\.ipynb$", r"\1.html", address)


def code(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))


def _outputs(cell: Cell, stem: str) -> Iterator[Image | Markup]:
    """Outputs are those stored in the bundled lessons, so their HTML is our own."""
    for n, output in enumerate(cell["outputs"]):
        data = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
        if "image/png" in data:
            png = base64.b64decode(data["image/png"])
            about = output["metadata"].get("image/png", {})
            width, height = struct.unpack(">II", png[16:24])
            shown = about.get("width", width)
            path = f"pictures/{stem}-{cell['id']}-{n}.png"
            yield Image(path, png, about.get("alt", ""), shown, round(height * shown / width))
        elif markup := data.get("text/html") or data.get("image/svg+xml"):
            yield Markup(markup)
        else:
            text = data.get("text/plain") or "".join(output.get("text", ""))
            yield Markup("<pre>{}</pre>").format(text)


def _lesson(number: int, name: str, notebooks: Mapping[str, Any], course: Course) -> Lesson:
    first, *cells = notebooks[name]["cells"]
    title, question, introduction = text_of(first).split("\n\n", 2)
    blocks = [Block(rendered(introduction, link=page_name))]
    for cell in cells:
        text, is_answer = text_of(cell), cell["id"].startswith("answer-")
        if cell["cell_type"] == "markdown":
            blocks.append(
                Block(Markup() if is_answer else rendered(text, link=page_name), False, is_answer)
            )
        elif not ONLY_LIVE.fullmatch(cell["id"]):
            outputs = tuple(_outputs(cell, f"{number}"))
            is_explorer = bool(outputs) and ("explore." in text or "practice(" in text)
            blocks.append(Block(code(text), True, is_answer, is_explorer, outputs))
    exercises = len(course.only([number]).questions)
    return Lesson(number, name, title.partition(". ")[2], question.strip("*"), exercises, blocks)


def page_files(notebooks: Mapping[str, Any], course: Course) -> Files:
    numbered = zip(course.lessons, notebooks, strict=True)
    lessons = [_lesson(number, name, notebooks, course) for number, name in numbered]
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined
    )
    files = {name: (TEMPLATES / name).read_bytes() for name in ("site.css", "icon.svg")}
    files["index.html"] = templates.get_template("index.html").render(lessons=lessons).encode()
    for before, lesson, after in zip(
        [None, *lessons[:-1]], lessons, [*lessons[1:], None], strict=True
    ):
        page = templates.get_template("lesson.html")
        files[lesson.page] = page.render(lesson=lesson, before=before, after=after).encode()
        files |= {image.path: image.data for image in lesson.images}
    return files
