"""Markdown with formulas, as HTML that runs nothing and fetches nothing."""

import html
import re
from collections.abc import Collection
from typing import Any

import nh3
from latex2mathml.converter import convert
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


def _formula(latex: str, options: dict[str, Any]) -> str:
    # Browsers stretch a bracket to the tallest thing in its row. TeX does so only when asked.
    try:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # the converter's errors have no common base
        return f"<code>{html.escape(latex)}</code>"
    return re.sub(r'<mo fence="false"', '<mo lspace="0" rspace="0" fence="false"', mathml)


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
    return Markup(nh3.clean(rendered, TAGS, attributes=ATTRIBUTES, attribute_filter=kept))


def code(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))
