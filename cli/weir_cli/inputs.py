"""Makes the records that `try` and `send` send, from a user's file."""

import ipaddress
import json
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from weir_build.steps import say
from weir_client import udp
from weir_client.errors import WeirError
from weir_client.files import events, pcap
from weir_client.files.table import Row, Table, fold, is_json, json_values, read_table
from weir_client.files.text import BadFile, decode, read_bytes

SCHEMA_KEY = "_schema"

# A classic event, a StatsD metric or a line of InfluxDB's.
_WIRE_FORMAT = re.compile(r"\s*(#.*\n\s*)*(EVNT,|\S+:[^\s|]+\||[^\s=]\S* [^\s=,;]+=\S)")


def datagrams_of(name: str, data: bytes) -> list[pcap.Datagram]:
    datagrams, skipped = pcap.read_capture(name, data)
    for reason, packets in skipped.items():
        say(f"{name}: left out {packets} packets that are {reason}.")
    if not datagrams:
        raise WeirError(f"{name} holds no UDP datagram.")
    return datagrams


def route_capture(
    name: str, datagrams: list[pcap.Datagram], ports: Mapping[str, int]
) -> list[tuple[bytes, int]]:
    """Gives each datagram the stand-in for the source that it was sent to.

    A capture from another network differs in its addresses, and maybe in its port.
    """
    sources = {udp.parse_address(address): port for address, port in ports.items()}
    exact = {(str(ipaddress.ip_address(host)), port): to for (host, port), to in sources.items()}
    by_port = {port: to for (_, port), to in reversed(sources.items())}
    found = [(each.payload, exact.get(each[:2]) or by_port.get(each.port)) for each in datagrams]
    routed = [(payload, port) for payload, port in found if port]
    seen = sorted({each.port for each in datagrams})
    if not routed and (len(seen) > 1 or len(sources) > 1):
        raise WeirError(
            f"{name} has no datagram for a source's port, only for {str(seen[:8])[1:-1]}."
        )
    if routed and len(routed) < len(found):
        say(f"{name}: left out {len(found) - len(routed)} datagrams for other ports.")
    return routed or [(each.payload, min(ports.values())) for each in datagrams]


def _schema_of(table: Table, row: Row, column: int | None, schemas: Iterable[str]) -> str:
    given = None if column is None else row.cells[column]
    names = [name for name in schemas if not given or fold(name) == fold(given)]
    if not names:
        raise BadFile(table.name, row.line, f"no schema that takes events is called {given!r}")
    return given if given in names else names[0]


def _columns(
    table: Table, schema: str, fields: Mapping[str, str], needed: list[str]
) -> dict[str, int]:
    found = {field: table.column(field) for field in fields}
    taken = {
        column
        for field, column in found.items()
        if column is not None and table.header[column] == field
    }
    columns = {
        field: column
        for field, column in found.items()
        if column is not None and (table.header[column] == field or column not in taken)
    }
    for field in (field for field in fields if field not in columns):
        cause = f"no column for the field {field!r} of {schema}"
        # JSON leaves out what is null.
        if not columns or (field in needed and table.separator):
            raise BadFile(table.name, table.header_line, f"{cause}, only {', '.join(table.header)}")
        say(f"{table.name}, line {table.header_line}: {cause}, so it is null.")
    return columns


def schema_records(
    name: str,
    text: str,
    schemas: Mapping[str, Mapping[str, str]],
    needed: Mapping[str, list[str]],
    size: int,
) -> list[bytes]:
    """Returns each row as JSON, typed as its schema says, and no larger than `size`."""
    table = read_table(
        name, text, list(dict.fromkeys(field for each in schemas.values() for field in each))
    )
    chooser = table.column(SCHEMA_KEY)
    chosen = [_schema_of(table, row, chooser, schemas) for row in table.rows]
    columns = {
        each: _columns(table, each, schemas[each], needed[each]) for each in dict.fromkeys(chosen)
    }
    converter = events.Converter(
        table,
        (
            (column, schemas[each][field])
            for each in columns
            for field, column in columns[each].items()
        ),
    )
    records = []
    for row, schema in zip(table.rows, chosen, strict=True):
        event = {
            field: converter.value(row, column, schemas[schema][field])
            for field, column in columns[schema].items()
        }
        records.append(events.as_json({SCHEMA_KEY: schema, **event}))
        if len(records[-1]) > size:
            raise BadFile(name, row.line, f"as JSON the row is longer than a packet's {size} bytes")
    return records


def _table_records(table: Table, fields: list[str], as_json: bool) -> list[bytes]:
    width = len(table.rows[0].cells) if table.rows else 0
    if as_json and not table.header:
        raise BadFile(table.name, table.header_line, "JSON needs a header that names the columns")
    columns = [(table.header[index] if as_json else str(index), index) for index in range(width)]
    if fields:
        found = [(field, table.column(field)) for field in fields]
        for field, column in found:
            if column is None:
                raise BadFile(table.name, table.header_line, f"there is no column {field!r}")
        columns = [(field, column) for field, column in found if column is not None]
    types = {column: events.guess_type(table, column) for _, column in columns}
    converter = events.Converter(table, types.items())
    encode = events.as_json if as_json else events.as_csv
    return [
        encode({name: converter.value(row, column, types[column]) for name, column in columns})
        for row in table.rows
    ]


def _lines(lines: Iterable[bytes]) -> Iterable[bytes]:
    return (line.rstrip(b"\r\n") + b"\n" for line in lines if line.strip())


def _json_lines(name: str, text: str) -> list[bytes]:
    """Keeps each line as it is, unless the file is an array or spreads objects over lines."""
    table = read_table(name, text)
    lines = list(_lines(text.encode().splitlines()))
    if len(lines) == len(table.rows) and text.lstrip().startswith("{"):
        return lines
    objects = [value for _, value in json_values(name, text, json.JSONDecoder())]
    return [json.dumps(each, separators=(",", ":")).encode() + b"\n" for each in objects]


def plain_records(
    name: str, encoding: str | None, fields: list[str]
) -> tuple[Iterable[bytes], bool]:
    """Reads a file that has no schema.  Also says whether the records are whole datagrams."""
    if name == "-" and encoding == "raw":
        return _lines(sys.stdin.buffer), False
    data = read_bytes(name)
    if pcap.is_capture(data):
        return [each.payload for each in datagrams_of(name, data)], True
    text = decode(name, data)
    is_table = fields or Path(name).suffix.lower() in (".csv", ".tsv")
    if encoding == "raw" or (not encoding and not is_table and _WIRE_FORMAT.match(text)):
        return _lines(text.encode().splitlines()), False
    if is_json(text) and encoding != "csv" and not fields:
        return _json_lines(name, text), False
    as_json = encoding == "json" or (not encoding and is_json(text))
    return _table_records(read_table(name, text, fields), fields, as_json), False
