"""Date-times, as milliseconds since 1970.  One that has no zone is in UTC."""

import calendar
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

_DATE_TIME = re.compile(
    r"(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})"
    r"(?:(?:T|,?\s+)(\d{1,2})(?::(\d\d))(?::(\d\d)(?:[.,](\d+))?)?\s*([AP]M)?"
    r"\s*(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)?)?",
    re.IGNORECASE,
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTHS = 12
_NAMED = re.compile(
    r"(?:(\d\d?)[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)),?[ -](\d{4})", re.IGNORECASE
)


def _match(text: str) -> re.Match[str] | None:
    """Also takes a month by its English name, before or after the day."""
    if named := _NAMED.match(text):
        name = (named[2] or named[3]).title()
        for number, month in enumerate(calendar.month_name):
            if month.startswith(name):
                text = f"{named[5]}-{number}-{named[1] or named[4]}{text[named.end() :]}"
    return _DATE_TIME.fullmatch(text)


def is_date(text: str) -> bool:
    match = _match(text)
    return match is not None and (len(match[1]) == 4 or len(match[4]) in (2, 4))


def is_day_first(cells: Iterable[str]) -> bool | None:
    """Says what a column shows about dates such as 3/4/2024, if anything."""
    shown = set()
    for match in map(_DATE_TIME.fullmatch, cells):
        if match and len(match[1]) < 4 and max(int(match[1]), int(match[3])) > _MONTHS:
            shown.add(int(match[1]) > _MONTHS)
    return shown.pop() if len(shown) == 1 else None


def milliseconds(text: str, day_first: bool | None) -> int:
    match = _match(text)
    assert match
    first, mark, second, third, hour, minute, seconds, fraction, half, sign, *zone = match.groups()
    if len(first) == 4:
        year, month, day = int(first), int(second), int(third)
    else:
        if mark != "." and day_first is None and int(first) != int(second):
            raise ValueError("has its day and month in an unclear order: write year-month-day")
        day, month = map(int, (first, second) if day_first or mark == "." else (second, first))
        year = datetime.strptime(third, "%Y" if len(third) == 4 else "%y").year
    hours = int(hour or 0)
    if half:
        hours = hours % 12 + (12 if half.upper() == "PM" else 0)
    try:
        moment = datetime(year, month, day, hours, int(minute or 0), int(seconds or 0), tzinfo=UTC)
    except ValueError:
        raise ValueError("is not a date and time that exists") from None
    offset = timedelta(hours=int(zone[0] or 0), minutes=int(zone[1] or 0))
    elapsed = moment - _EPOCH - (-offset if sign == "-" else offset)
    return elapsed // timedelta(milliseconds=1) + int((fraction or "").ljust(3, "0")[:3])
