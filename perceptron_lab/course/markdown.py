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

MATHML = """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder
    munderover mtable mtr mtd mstyle mpadded mphantom menclose""".split()  # noqa: SIM905
MATHML_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent
    width lspace rspace minsize maxsize movablelimits linethickness columnalign
    notation""".split()  # noqa: SIM905
TAGS = nh3.ALLOWED_TAGS | set(MATHML)
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {tag: set(MATHML_ATTRIBUTES) for tag in MATHML}
RELATIONS = set("=<>≤≥≈←⟹")
MACRO = re.compile(
    r"\\(?:def|(?:re)?new(?:command|environment))(?![a-zA-Z])"
)  # can grow without end
# As in Jupyter, formulas are taken out before the Markdown is read. Code and \$ are passed over.
FORMULA = re.compile(
    r"(?P<ticks>`{1,9}).{1,5000}?(?P=ticks)|\\\$"
    r"|\$\$(?P<display>.{1,5000}?)\$\$|\\\\\[(?P<bracketed>.{1,5000}?)\\\\\]"
    r"|(?P<environment>\\begin\{(?P<name>\w+\*?)\}.{1,5000}?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|(?!\n\s*\n)[^$\\]){1,2000})\$|\\\\\((?P<inline2>.{1,2000}?)\\\\\)",
    re.DOTALL,
)
SLOT = "\ue000"  # a character for private use, on each side of a formula's number


def _formula(latex: str, is_display: bool) -> str:
    """Browsers never break MathML, so a formula is cut into pieces before each of its relations."""
    # The converter would run the lines of these environments together.
    known = re.sub(r"\{(?:align(?:ed)?|eqnarray\*?)\}", "{align*}", latex)
    known = re.sub(r"\{(?:gather(?:ed)?|equation|multline)\*?\}", "{matrix}", known)
    known = re.sub(r"\\\\\[[\d. ]+[a-z]{2}\]", r"\\\\", known)
    if "\\\\" in known and "\\begin" not in known:
        known = rf"\begin{{matrix}}{known}\end{{matrix}}"
    try:
        root = convert_to_element("" if MACRO.search(latex) else known)
    except Exception:  # the converter's errors have no common base
        return f"<code>{html.escape(latex)}</code>"
    for element in root.iter():
        element.text = html.unescape(element.text or "")
    for row in [*root.iter("mrow"), *root.iter("mtd")]:
        _space_as_tex(row)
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


AS_IN_JUPYTER, WITHOUT_HTML = (
    MarkdownIt("commonmark", {"html": allowed}).enable(["table", "strikethrough"])
    for allowed in (True, False)
)


def rendered(
    text: str,
    parser: MarkdownIt = AS_IN_JUPYTER,
    link: Callable[[str], str | None] = lambda address: address,
    picture: Callable[[str], str | None] = lambda address: None,
) -> Markup:
    """`link` and `picture` give the address to use in place of each in the text, or None."""

    def kept(tag: str, attribute: str, value: str) -> str | None:
        return {"href": link, "src": picture}.get(attribute, str)(value)

    def set_aside(match: re.Match[str]) -> str:
        if (kind := match.lastgroup or "ticks") == "ticks":
            return match[0]
        formula = _formula(match[kind], is_display := not kind.startswith("inline"))
        formulas.append(f'<span class="math">{formula}</span>' if is_display else formula)
        return f"{SLOT}{len(formulas) - 1}{SLOT}"

    formulas: list[str] = []
    page = parser.render(FORMULA.sub(set_aside, text.replace(SLOT, "")))
    slots = {f"{SLOT}{k}{SLOT}": formula for k, formula in enumerate(formulas)}
    page = re.sub(rf"{SLOT}\d+{SLOT}", lambda slot: slots.pop(slot[0], ""), page)
    options: dict[str, Any] = {
        "attribute_filter": kept,
        "allowed_classes": {"span": {"math"}},
        "url_schemes": {"http", "https", "mailto", "attachment"},
    }
    return Markup(nh3.clean(page, TAGS, attributes=ATTRIBUTES, **options))
