"""Tell the columns that measure something from those that do not."""

import re
import statistics
from collections.abc import Sequence

from ._layout import GAPS

ID_NAME = re.compile(
    r"(?:.*[ _.-])?(?:id|index|no\.?|nr\.?|#)|(?-i:.*[a-z]I[Dd])|unnamed: ?0|"
    r"(?:row|sample)[ _]?(?:id|name|num\w*)?s?|"
    r"(?:id|code|serial|.* code) number|(?:person|patient|student|user|customer)id",
    re.I,
)


def why_not_a_feature(name: str | None, position: int, values: Sequence[str]) -> str | None:
    """`name` is None where the file has no header."""
    distinct = {text.strip() for text in set(values) if text.strip().lower() not in GAPS}
    if not distinct:
        return "empty"
    is_whole = all(re.fullmatch(r"\d{1,18}(?:\.0+)?", text) for text in distinct)
    is_text = not any(re.match(r"[-+−$€£]?[.,]?\d", text) for text in distinct)
    if len(distinct) >= 0.9 * len(values) and (is_whole or is_text):
        if name and ID_NAME.fullmatch(name):
            return "identifies rows"
        if (
            is_whole
            and not position
            and _are_serials(name, sorted(int(float(t)) for t in distinct), values)
        ):
            return "identifies rows"
    return "text" if is_text else None


def _are_serials(name: str | None, numbers: list[int], values: Sequence[str]) -> bool:
    """Whether a first column counts the rows, or holds long numbers that nobody has rounded."""
    if name == "":  # pandas and R write their row names so
        return True
    counts_up = [text.strip() for text in values] == [
        str(numbers[0] + k) for k in range(len(values))
    ]
    if name:  # a few hours of study may well be 1, 2, 3, 4
        return counts_up and numbers[0] <= 1 and len(values) >= 30
    is_long = statistics.median(numbers) >= 100_000 and 2 * sum(n % 10 == 0 for n in numbers) < len(
        numbers
    )
    return len(values) >= 5 and (counts_up or is_long)
