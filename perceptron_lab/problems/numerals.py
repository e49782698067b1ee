"""Numbers as people write them by hand, in both directions."""

import re
import unicodedata
from fractions import Fraction
from typing import Any

import numpy as np

LONGEST = 24  # characters in a box
DECIMAL = r"\d{1,9}(?:\.\d*)?|\.\d+"
NUMBER = re.compile(rf"([-+]?) ?(?:(\d+) (?=\d+ ?/))?({DECIMAL})(?: ?/ ?(-?(?:{DECIMAL})))?")
ALIKE = str.maketrans("−–—⁄,", "---/.")


def parsed(text: str) -> tuple[float, float] | None:
    """The value of 3, −0,5, 1/2 or 1 ½, and how far off it may be by rounding. Else None."""
    plain = unicodedata.normalize("NFKC", re.sub("([¼-¾⅐-⅞])", r" \1", text)).translate(ALIKE)
    match = NUMBER.fullmatch(" ".join(plain.split()))
    if not match or len(text) > LONGEST or not float(match[4] or 1):
        return None
    value = float(match[2] or 0) + float(match[3]) / float(match[4] or 1)
    places = 0 if match[4] else len(match[3].partition(".")[2])
    value = int(value) if value.is_integer() else value
    return -value if match[1] == "-" else value, 0.5 * 10.0**-places if places > 1 else 0


def shown(value: Any) -> str:
    """A short decimal if there is one, and otherwise a fraction; a vector goes in brackets."""
    if isinstance(value, str):
        return value
    if np.ndim(value):
        return f"({', '.join(map(shown, value))})"
    fraction, text = Fraction(float(value)).limit_denominator(999), f"{value + 0.0:.6g}"
    if 1000 % fraction.denominator and abs(fraction - value) < 1e-9:
        text = str(fraction)
    return text.replace("-", "−")


def factor(value: Any) -> str:
    """A number fit to follow a plus or times sign."""
    return f"({shown(value)})" if value < 0 else shown(value)
