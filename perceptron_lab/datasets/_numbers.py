"""Read the numbers of a table, whether it writes 1,234.5 or 1.234,5."""

import re
from collections.abc import Callable

import numpy as np

from .._numerics.inputs import LARGEST, Floats, as_choice

SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(\d+|[1-9]\d{{0,2}}([{groups} \u00a0\u202f'’]\d{{3}})+|(?=[{mark}]\d))"
        rf"([{mark}]\d*)?([eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, groups in ((".", ","), (",", "."))
}


def _read(text: str, mark: str) -> float | None:
    text = text.strip().replace("−", "-")
    if not SPELLINGS[mark].fullmatch(text):
        return None
    value = float(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(",", "."))
    return value if abs(value) <= LARGEST else None


def read_numbers(
    texts: list[str], separator: str, decimal: str | None, place_of: Callable[[int], str]
) -> Floats:
    """The texts as floats, or an error that points at the first bad one."""
    if decimal is not None:
        as_choice(decimal, "decimal", list(SPELLINGS))
    plain = _plain_numbers(texts, separator, decimal)
    if plain is not None:
        return plain

    def place(text: str) -> str:
        return place_of(texts.index(text))

    distinct = list(dict.fromkeys(texts))
    marks = [decimal] if decimal else list(SPELLINGS)
    readings = [{text: _read(text, mark) for text in distinct} for mark in marks]
    for text in distinct:
        if all(reading[text] is None for reading in readings):
            raise ValueError(
                f"{place(text)}: {text.strip()[:40]!r} is not a number. Correct it, or choose "
                "other columns with features=[...]."
            )
    whole = [reading for reading in readings if None not in reading.values()]
    if not whole:
        comma, point = (next(t for t in distinct if reading[t] is None) for reading in readings)
        raise ValueError(
            f"{place(comma)}: {comma.strip()!r} has a decimal comma, but {place(point)} has a "
            f"decimal point in {point.strip()!r}. Use one of them throughout."
        )
    for text in distinct:
        if whole[0][text] != whole[-1][text]:
            raise ValueError(
                f"{place(text)}: {text.strip()!r} could mean {whole[0][text]:g} or "
                f"{whole[1][text]:g}. Say which with decimal='.' or decimal=','."
            )
    return np.array([whole[0][text] for text in texts])


def _plain_numbers(texts: list[str], delimiter: str, decimal: str | None) -> Floats | None:
    """Read the usual file in one go: one kind of mark, which can only be the decimal one."""
    joined = "\n".join(texts)
    mark = decimal or ("," if "," in joined else ".")
    if re.search(rf"[^0-9eE+\-{mark} \n]", joined):
        return None
    # Outside a comma-separated file, 1.234 or 1,234 may be over a thousand, unless some other
    # value, such as 0.5 or 1.25, shows that the mark is not one that groups digits.
    in_doubt = decimal is None and mark in joined and delimiter + mark not in (",.", " .")
    if in_doubt and not re.search(rf"[{mark}](?!\d{{3}}\b)|(\b0|\d{{4}})[{mark}]", joined):
        return None
    try:
        values = np.array(
            [text.replace(",", ".") for text in texts] if mark == "," else texts, float
        )
    except ValueError:
        return None
    return values if np.all(np.abs(values) <= LARGEST) else None
