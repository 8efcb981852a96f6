"""Turns a table's cells into typed values."""

import json
from collections.abc import Iterable, Mapping
from decimal import Decimal

from . import dates, numbers
from .table import Nested, Row, Table
from .text import BadFile

Value = None | bool | int | Decimal | str

_BITS = {"int": 31, "long": 63}
_NUMERIC = ("int", "long", "float", "double")
_BOOLEANS = dict.fromkeys(("true", "t", "yes", "y", "1"), True)
_BOOLEANS |= dict.fromkeys(("false", "f", "no", "n", "0"), False)
_NO_VALUE = {"", "null", "none", "na", "n/a", "#n/a", "nan", "inf", "infinity"}


def _has_no_value(text: str) -> bool:
    return text.strip().lower().lstrip("+-") in _NO_VALUE and text.strip() not in ("+", "-")


def _cells(table: Table, column: int) -> Iterable[str]:
    return (cell.strip() for row in table.rows if (cell := row.cells[column]))


def guess_type(table: Table, column: int) -> str:
    """For a file that comes without a schema.  An id such as 007 stays text."""
    cells = [cell for cell in _cells(table, column) if not _has_no_value(cell)]
    if cells and all(dates.is_date(cell) for cell in cells):
        return "long"
    padded = any(cell[0] == "0" and cell[1:2].isdigit() for cell in cells)
    if cells and not padded and all(numbers.readings(cell) for cell in cells):
        return "double"
    return (
        "boolean" if cells and {cell.lower() for cell in cells} <= {"true", "false"} else "string"
    )


class Converter:
    """Reads cells.  What one cell leaves open, the rest of the file may show."""

    def __init__(self, table: Table, types: Iterable[tuple[int, str]]) -> None:
        self._table = table
        numeric = {column for column, kind in types if kind in _NUMERIC}
        self._day_first = {column: dates.is_day_first(_cells(table, column)) for column in numeric}
        self._marks = {column: numbers.marks_shown(_cells(table, column)) for column in numeric}
        self._all_marks = set().union(*self._marks.values())

    def _mark(self, column: int, text: str) -> str | None:
        shown = self._marks[column] or self._all_marks
        if shown:
            return min(shown) if len(shown) == 1 else None
        # Semicolons go with decimal commas, so there 1.234 may well be a thousand and more.
        if self._table.separator == ";":
            return "," if "," in text else None
        return None if "," in text else "."

    def value(self, row: Row, column: int, kind: str) -> Value:
        cell = row.cells[column]
        try:
            if isinstance(cell, Nested):
                raise ValueError("is nested, and fields are flat")
            if cell is None or kind == "string":
                return cell
            return None if _has_no_value(cell) else self._parse(cell.strip(), column, kind)
        except ValueError as fault:
            header = self._table.header
            name = repr(header[column]) if header else column + 1
            cause = f"{str(cell)[:60]!r} in column {name} {fault}"
            raise BadFile(self._table.name, row.line, cause) from None

    def _parse(self, text: str, column: int, kind: str) -> Value:
        if kind == "boolean":
            if text.lower() not in _BOOLEANS:
                raise ValueError("is neither true nor false")
            return _BOOLEANS[text.lower()]
        if kind == "long" and dates.is_date(text):
            return dates.milliseconds(text, self._day_first[column])
        value = numbers.number(text, self._mark(column, text))
        if kind not in _BITS:
            return value
        if value != value.to_integral_value():
            raise ValueError("is not a whole number")
        if "E+" in text and int(value.as_tuple().exponent) > 0:
            raise ValueError("has lost digits, as a spreadsheet does to long numbers")
        if not -(1 << _BITS[kind]) <= value < 1 << _BITS[kind]:
            raise ValueError(f"is too large for the type {kind}")
        return int(value)


def _scalar(value: Value) -> str:
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def as_json(event: Mapping[str, Value]) -> bytes:
    members = (f"{_scalar(key)}:{_scalar(value)}" for key, value in event.items())
    return f"{{{','.join(members)}}}\n".encode(errors="backslashreplace")


def _csv_cell(value: Value) -> str:
    if not isinstance(value, str):
        return "" if value is None else _scalar(value)
    plain = value and value == value.strip() and not any(each in value for each in ',"\r\n')
    return value if plain else '"{}"'.format(value.replace('"', '""'))


def as_csv(event: Mapping[str, Value]) -> bytes:
    return f"{','.join(map(_csv_cell, event.values())) or ','}\n".encode(errors="replace")
