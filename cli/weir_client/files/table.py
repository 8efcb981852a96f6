"""Finds the header and the rows in delimited text, or in JSON lines."""

import csv
import io
import itertools
import json
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from . import dates, numbers
from .text import BadFile

_SEPARATORS = ",;\t|"
_HINT = re.compile(r'"?sep=(.)"?(?=[\r\n])', re.IGNORECASE)
_SAMPLE_ROWS = 100

csv.field_size_limit(1 << 30)


class Nested(str):
    """A JSON object or array, as text."""


class Row(NamedTuple):
    line: int
    cells: list[str | None]


@dataclass
class Table:
    name: str
    separator: str | None  # None for JSON.
    header: list[str]  # Empty if there is none.
    header_line: int
    rows: list[Row]

    def column(self, field: str) -> int | None:
        """Finds a column by its name, whatever its letter case and spaces."""
        exact = [index for index, name in enumerate(self.header) if name == field]
        alike = [index for index, name in enumerate(self.header) if fold(name) == fold(field)]
        found = exact or alike
        if len(found) > 1:
            raise BadFile(self.name, self.header_line, f"two columns could be {field!r}")
        return found[0] if found else None


def fold(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"(?<=.)[_-]|[\s\ufeff\u200b]|^#", "", folded.strip())


def _records(name: str, text: str, separator: str) -> Iterator[Row]:
    """Yields the rows that are not empty.  Spaces around a cell count only within quotes."""
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for cells in reader:
        raw = "".join(lines[start : reader.line_num])
        if reader.line_num == len(lines) and reader.line_num > start + 1 and raw.count('"') % 2:
            raise BadFile(name, start + 1, "a quote is never closed")
        kept = [
            each if '"{}"'.format(each.replace('"', '""')) in raw else each.strip()
            for each in cells
        ]
        if any(kept):
            yield Row(start + 1, [each or None for each in kept])
        start = reader.line_num


def _width(row: Row) -> int:
    return max(index for index, cell in enumerate(row.cells, 1) if cell)


def _has_values(row: Row) -> bool:
    return any(numbers.readings(cell) or dates.is_date(cell) for cell in row.cells if cell)


def _start(sample: list[Row], wanted: set[str]) -> tuple[tuple[int, ...], int]:
    """Returns how well a separator fits, and the index of the row where the table starts."""

    def fit(index: int) -> tuple[int, ...]:
        row = sample[index]
        named = len(wanted & {fold(cell) for cell in row.cells if cell})
        alike = sum(len(each.cells) >= _width(row) >= _width(each) for each in sample[index:])
        return named, alike, _width(row)

    # Names settle it.  Without any, a title is narrower than the rows below it.
    widest = max(map(_width, sample))
    starts = [index for index, row in enumerate(sample) if wanted or _width(row) == widest]
    best = max(starts, key=fit)
    named, alike, width = fit(best)
    return (named, int(bool(wanted) or width > 1), alike, width), best


def _delimited(name: str, text: str, fields: Collection[str]) -> Table:
    hint = _HINT.match(text)
    text = text[hint.end() :] if hint else text
    wanted = {fold(field) for field in fields}
    samples = {
        separator: sample
        for separator in (hint[1] if hint else _SEPARATORS)
        if (sample := list(itertools.islice(_records(name, text, separator), _SAMPLE_ROWS)))
    }
    if not samples:
        raise BadFile(name, 1, "the file is empty")
    separator = max(samples, key=lambda each: _start(samples[each], wanted)[0])
    (named, *_), start = _start(samples[separator], wanted)
    rows = list(_records(name, text, separator))[start:]
    if wanted and not named:
        cause = f"no header names any of the fields {', '.join(fields)}"
        raise BadFile(name, samples[separator][0].line, cause)

    first, width = rows[0], _width(rows[0])
    header = (
        [] if not named and _has_values(first) else [cell or "" for cell in first.cells[:width]]
    )
    rows = [row for row in rows if not header or row.cells != first.cells]
    for row in rows:
        if not len(row.cells) >= width >= _width(row):
            cause = f"{len(row.cells)} cells, but line {first.line} has {width}"
            raise BadFile(name, row.line, cause)
    if rows and fold(rows[-1].cells[0] or "") in ("total", "totals", "grandtotal", "sum"):
        doubt = "this looks like a row of totals, but is read as an event"
        print(f"{name}, line {rows[-1].line}: {doubt}.", file=sys.stderr)
    return Table(name, separator, header, first.line, [Row(n, cells[:width]) for n, cells in rows])


def json_values(name: str, text: str, decoder: json.JSONDecoder) -> Iterator[tuple[int, object]]:
    """Yields values that follow each other, or the members of one array, with their lines."""
    between = re.compile(r"[\s,\[\]\ufeff]*" if text.lstrip().startswith("[") else r"[\s,\ufeff]*")
    at, line = 0, 1
    while (gap := between.match(text, at)) and gap.end() < len(text):
        line += gap[0].count("\n")
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise BadFile(name, line, f"this is not JSON ({cause})") from None
        yield line, value
        line += text.count("\n", gap.end(), at)


def _cell(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value) if isinstance(value, bool) else Nested(json.dumps(value))


def _json(name: str, values: Iterable[tuple[int, object]]) -> Table:
    objects: list[tuple[int, dict[str, object]]] = []
    for line, value in values:
        if not isinstance(value, dict):
            raise BadFile(name, line, "this is not a JSON object")
        objects.append((line, value))
    header = list(dict.fromkeys(key for _, each in objects for key in each))
    rows = [Row(line, [_cell(each.get(key)) for key in header]) for line, each in objects]
    return Table(name, None, header, rows[0].line if rows else 1, rows)


def is_json(text: str) -> bool:
    return re.match(r"\s*(\{|\[\s*[{\]])", text) is not None


def read_table(name: str, text: str, fields: Collection[str] = ()) -> Table:
    """The names of the fields that are wanted, if any, show which row is the header."""
    if not is_json(text):
        return _delimited(name, text, fields)
    numbers_as_text = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    return _json(name, json_values(name, text, numbers_as_text))
