"""Markdown with formulas, as HTML that runs nothing and fetches nothing."""

import html
import itertools
import re
from collections.abc import Collection
from typing import Any
from xml.etree import ElementTree

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

MATHML = """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder
    munderover mtable mtr mtd mstyle mpadded mphantom""".split()  # noqa: SIM905
MATHML_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent
    width lspace rspace minsize maxsize movablelimits linethickness columnalign""".split()  # noqa: SIM905
TAGS = nh3.ALLOWED_TAGS | set(MATHML)
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {tag: set(MATHML_ATTRIBUTES) for tag in MATHML}


RELATIONS = set("=<>≤≥≈←⟹")


def _formula(latex: str, options: dict[str, Any]) -> str:
    """Browsers never break MathML, so a formula is cut into pieces before each of its relations."""
    # The converter would run the lines of these two environments together.
    known = latex.replace("{aligned}", "{align*}").replace("{gathered}", "{matrix}")
    try:
        root = convert_to_element(known)
    except Exception:  # the converter's errors have no common base
        return f"<code>{html.escape(latex)}</code>"
    for element in root.iter():
        element.text = html.unescape(element.text or "")
    for row in [*root.iter("mrow"), *root.iter("mtd")]:
        _space_as_tex(row)
    is_display = options["display_mode"]
    pieces = [ElementTree.Element("math", displaystyle=str(is_display).lower())]
    for part in root[0]:
        if is_display and (part.text in RELATIONS or part.get("width") == "2em"):
            pieces.append(ElementTree.Element("math", pieces[0].attrib))
        pieces[-1].append(part)
    return "<wbr>".join(ElementTree.tostring(piece, "unicode") for piece in pieces)


def _space_as_tex(row: ElementTree.Element) -> None:
    """Close up a minus that is a sign, and the bars of a norm."""
    for before, part in itertools.pairwise(row):
        is_sign = part.text in ("−", "+") and before.text in RELATIONS | set("(,[")
        if is_sign or part.text in ("‖", "|", "/", "."):
            part.attrib |= {"lspace": "0", "rspace": "0"}


MARKDOWN = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)
)


def page_name(notebook: str) -> str:
    return notebook.removesuffix(".ipynb") + ".html"


def prose(text: str, lessons: Collection[str] = ()) -> Markup:
    """A link to a notebook leads to its page if it is among `lessons`, and else to nothing."""

    def kept(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href" and re.fullmatch(r"\w+\.ipynb", value):
            return page_name(value) if value in lessons else None
        return None if attribute == "src" else value

    rendered = MARKDOWN.render(text)
    options: dict[str, Any] = {"attribute_filter": kept, "allowed_classes": {"div": {"math"}}}
    return Markup(nh3.clean(rendered, TAGS, attributes=ATTRIBUTES, **options))


def code(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))
