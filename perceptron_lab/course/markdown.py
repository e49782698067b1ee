"""Markdown with formulas, as HTML that runs nothing and fetches nothing."""

import html
import itertools
import re
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATHML = """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder
    munderover mtable mtr mtd mstyle mpadded mphantom""".split()  # noqa: SIM905
MATHML_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent
    width lspace rspace minsize maxsize movablelimits linethickness columnalign""".split()  # noqa: SIM905
TAGS = nh3.ALLOWED_TAGS | set(MATHML)
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {tag: set(MATHML_ATTRIBUTES) for tag in MATHML}
RELATIONS = set("=<>≤≥≈←⟹")
MACRO = re.compile(
    r"\\(?:def|(?:re)?new(?:command|environment))(?![a-zA-Z])"
)  # can grow without end
BRACKETED = re.compile(r"\\\\([(\[])(.{1,2000}?)\\\\[)\]]", re.S)  # Jupyter's other delimiters


def _formula(latex: str, options: dict[str, Any]) -> str:
    """Browsers never break MathML, so a formula is cut into pieces before each of its relations."""
    # The converter would run the lines of these environments together.
    known = re.sub(r"\{(?:align(?:ed)?|eqnarray\*?)\}", "{align*}", latex)
    known = re.sub(r"\{(?:gather(?:ed)?|equation|multline)\*?\}", "{matrix}", known)
    try:
        root = convert_to_element("" if MACRO.search(latex) else known)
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


def _parser(allow_html: bool) -> MarkdownIt:
    return (
        MarkdownIt("commonmark", {"html": allow_html})
        .enable(["table", "strikethrough"])
        .use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)
        .use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
    )


AS_IN_JUPYTER, WITHOUT_HTML = _parser(True), _parser(False)


def rendered(
    text: str,
    parser: MarkdownIt = AS_IN_JUPYTER,
    link: Callable[[str], str | None] = lambda address: address,
    picture: Callable[[str], str | None] = lambda address: None,
) -> Markup:
    """`link` and `picture` give the address to use in place of each in the text, or None."""

    def kept(tag: str, attribute: str, value: str) -> str | None:
        return {"href": link, "src": picture}.get(attribute, str)(value)

    text = BRACKETED.sub(lambda m: m[2].strip().join(["$" if m[1] == "(" else "$$"] * 2), text)
    options: dict[str, Any] = {
        "attribute_filter": kept,
        "allowed_classes": {"div": {"math"}},
        "url_schemes": {"http", "https", "mailto", "attachment"},
    }
    return Markup(nh3.clean(parser.render(text), TAGS, attributes=ATTRIBUTES, **options))
