"""Numbers, with a decimal point or a decimal comma, and with or without groups of thousands."""

import re
from collections.abc import Iterable
from decimal import Decimal

_OTHER = {".": ",", ",": "."}
_SPACES = re.compile(r"(?<=\d)[ '\u00a0\u202f\u2019](?=\d{3}(?!\d))")
_SYNTAX = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other}]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d{{1,4}})?",
        re.IGNORECASE | re.ASCII,
    )
    for mark, other in _OTHER.items()
}


def readings(text: str) -> dict[str, Decimal]:
    """Returns the value for each decimal mark under which the text is a number."""
    text = _SPACES.sub("", text).replace("\u2212", "-")
    return {
        mark: Decimal(text.replace(_OTHER[mark], "").replace(mark, "."))
        for mark, syntax in _SYNTAX.items()
        if syntax.fullmatch(text)
    }


def marks_shown(cells: Iterable[str]) -> set[str]:
    """Returns the decimal marks of those cells that can be read in only one way."""
    candidates = (readings(cell) for cell in cells if "." in cell or "," in cell)
    return {next(iter(found)) for found in candidates if len(found) == 1}


def number(text: str, mark: str | None) -> Decimal:
    """`mark` is the file's decimal mark, if that is known."""
    found = readings(text)
    if not found:
        raise ValueError("is not a number")
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if mark is None:
        raise ValueError("can mean {} or {}".format(*sorted(found.values())))
    return found[mark]
