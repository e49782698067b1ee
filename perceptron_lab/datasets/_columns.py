"""Tell the columns that measure something from those that do not."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from ._layout import GAPS

TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
NUMBER_START = re.compile(r"[-+−$€£]?[.,]?\d")
ID_NAME = re.compile(
    r"(?:.*[ _.-])?(?:id|index|no\.?|nr\.?|#)|(?-i:.*[a-z]I[Dd])|unnamed: ?0|"
    r"(?:row|sample)[ _]?(?:id|name|num\w*)?s?|"
    r"(?:id|code|serial|.* code) number|(?:person|patient|student|user|customer)id",
    re.I,
)


def why_not_a_feature(name: str | None, position: int, values: Sequence[str]) -> str | None:
    """`name` is None where the file has no header."""
    distinct = [text for text in dict.fromkeys(map(str.strip, values)) if text.lower() not in GAPS]
    if not distinct:
        return "empty"
    is_whole = all(re.fullmatch(r"\d{1,18}(?:\.0+)?", text) for text in distinct)
    words = list(filterfalse(NUMBER_START.match, distinct))
    # A few words among many numbers are slips, which must be pointed out and not hidden.
    is_text = len(words) == len(distinct) or len(words) >= max(3, len(distinct) / 10)
    if len(distinct) >= 0.9 * len(values) and (is_whole or is_text):
        numbers = sorted(int(float(text)) for text in distinct if is_whole)
        if ID_NAME.fullmatch(name or "") or (is_whole and _are_serials(name, position, numbers)):
            return "identifies rows"
    return "text" if is_text and not {text.lower() for text in words} <= set(TRUTHS) else None


def _are_serials(name: str | None, position: int, numbers: list[int]) -> bool:
    """Whether a column counts the rows; or comes first, with long numbers that nobody rounded."""
    n, counts = len(numbers), numbers[-1] - numbers[0] == len(numbers) - 1
    if name or position:  # a few hours of study may well be 1, 2, 3, 4
        return counts and n >= 20
    is_long = numbers[n // 2] >= 100_000 and 2 * sum(k % 10 == 0 for k in numbers) < n
    return name == "" or (n >= 6 and (counts or is_long))  # pandas and R leave theirs unnamed
