"""Tables and JSON for standard output."""

import json
import re
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Spells out control characters, so that no name can steer the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def short(text: str) -> str:
    """Writes a low datapath id as the lab does, which every command also takes."""
    return re.sub(r"of:0{12}([0-9a-f]{4})", lambda match: f"s{int(match[1], 16)}", text)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [
        [each.upper() for each in header],
        *([printable(str(cell)) for cell in row] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
        )
