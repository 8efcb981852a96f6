"""Bytes and text."""

import codecs
import gzip
import sys
import zlib
from pathlib import Path

from ..errors import WeirError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_END_OF_FILE = "\x1a"  # Old Windows tools end a file with it.


class BadFile(WeirError):
    def __init__(self, name: str, line: int, cause: str) -> None:
        super().__init__(f"{name}, line {line}: {cause}.")


def read_bytes(name: str) -> bytes:
    """Reads a file, or for "-" standard input, and undoes gzip."""
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise WeirError(f"Cannot read {name}: {cause}.") from None


def decode(name: str, data: bytes) -> str:
    """Text that is not Unicode is taken as Windows-1252, which is what Excel writes."""
    if data.startswith(_WORKBOOKS):
        raise WeirError(f"{name} is a workbook or an archive: save it as CSV.")
    marked = next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), None)
    try:
        text = data.decode(marked or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        text = data.decode("cp1252", "replace")
        has_utf8 = not data.decode("utf-8", "ignore").isascii()
        if marked or has_utf8 or "\ufffd" in text:
            raise BadFile(name, line, "this is not UTF-8: save the file as UTF-8") from None
        print(f"{name}, line {line}: not UTF-8, so read as Windows-1252.", file=sys.stderr)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadFile(name, line, "a null byte: save the file as UTF-8 text")
    return text.removesuffix(_END_OF_FILE)


def read_text(name: str) -> str:
    return decode(name, read_bytes(name))
