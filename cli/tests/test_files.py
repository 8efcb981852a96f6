"""Files as people save them."""

import gzip
import json
import struct

import pytest

from weir_cli import inputs
from weir_client.errors import WeirError
from weir_client.files import dates, pcap, text

SCHEMAS = {"T": {"sensor_id": "string", "time": "long", "value": "double"}}
ROWS = [("é 1", 86_400_500, 1234.5), ("007", 1000, None)]
PLAIN = "sensor_id,time,value\né 1,86400500,1234.5\n007,1000,\n"


def read(data):
    needed = {"T": list(SCHEMAS["T"])}
    records = inputs.schema_records("f", text.decode("f", data), SCHEMAS, needed, 1400)
    return [tuple(json.loads(each)[field] for field in SCHEMAS["T"]) for each in records]


SAVED = {
    "plain": PLAIN.encode(),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "UTF-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": PLAIN.encode("cp1252"),
    "CRLF": PLAIN.replace("\n", "\r\n").encode(),
    "CR": PLAIN.replace("\n", "\r").encode(),
    "no last newline": PLAIN.rstrip("\n").encode(),
    "decimal commas": PLAIN.replace(",", ";").replace("1234.5", "1.234,5").encode(),
    "thousands": PLAIN.replace("1234.5", '"1,234.5"').encode(),
    "header in other case": PLAIN.replace("sensor_id,time", " Sensor ID , TIME").encode(),
    "title and empty rows": ("Report,,\n\n" + PLAIN.replace("\n", "\n,,\n")).encode(),
    "separator hint": ("sep=|\n" + PLAIN.replace(",", "|")).encode(),
    "other columns": b"x,value,time,sensor_id\n1,1234.5,86400500,\xc3\xa9 1\n2,N/A,1000,007\n",
    "date-times": PLAIN.replace("86400500", "1970-01-02T01:00:00.5+01:00")
    .replace("1000", "1970-01-01 00:00:01")
    .encode(),
    "names of months": PLAIN.replace("86400500", "2 Jan 1970 00:00:00.5")
    .replace("1000", '"January 1, 1970 00:00:01"')
    .encode(),
    "JSON lines": b'{"time":86400500,"value":1.2345e3,"sensor_id":"\\u00e9 1"}\n'
    b'{"sensor_id":"007","time":1000}',
    "JSON array": json.dumps(
        [dict(zip(SCHEMAS["T"], row, strict=True)) for row in ROWS], indent=2
    ).encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_the_same_rows_however_they_are_saved(data):
    assert read(data) == ROWS


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('a,1,"1,234"', "line 2: '1,234' in column 'value' can mean 1.234 or 1234"),
        ("a,3/4/2024,1", "line 2: .* day and month in an unclear order"),
        ("a,2024-02-30,1", "line 2: .* not a date and time that exists"),
        ("a,1,1\na,1.5,1", "line 3: .* not a whole number"),
        ("a,1.7E+12,1", "line 2: .* lost digits"),
        ("a,9223372036854775808,1", "line 2: .* too large for the type long"),
        ("a,1,1\n\na,1,2,5", "line 4: 4 cells, but line 1 has 3"),
        ('a,1,1\n"a,1,1\nb,2,2', "line 3: a quote is never closed"),
        ("a" * 1400 + ",1,1", "line 2: .* longer than a packet"),
    ],
)
def test_a_fault_is_named_with_its_line(rows, message):
    with pytest.raises(WeirError, match=message):
        read(f"sensor_id,time,value\n{rows}\n".encode())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"sensor_id,time\na,1\n", "no column for the field 'value'"),
        (b"PK\x03\x04", "save it as CSV"),
        (b'{"time":1}\n{"time":', "line 2: this is not JSON"),
    ],
)
def test_an_unusable_file_is_refused(data, message):
    with pytest.raises(WeirError, match=message):
        read(data)


def test_one_date_shows_the_order_for_its_column():
    assert dates.is_day_first(["3/4/2024", "13/4/2024"]) is True
    assert dates.milliseconds("2/1/1970 12:00 AM", True) == 86_400_000


def test_send_keeps_wire_formats_and_drops_a_tables_header(tmp_path):
    def records(name, data):
        (tmp_path / name).write_bytes(data)
        return list(inputs.plain_records(str(tmp_path / name), None, [])[0])

    assert records("m.txt", b"a:1|c\r\n\r\nb:2|g") == [b"a:1|c\n", b"b:2|g\n"]
    assert records("t.csv.gz", gzip.compress(b"id;v\n007;1,5\na,b;\n")) == [
        b"007,1.5\n",
        b'"a,b",\n',
    ]


def capture(*frames):
    header = struct.pack("<IHH8xII", 0xA1B2C3D4, 2, 4, 65535, 1)
    return header + b"".join(struct.pack("<8xII", len(each), len(each)) + each for each in frames)


def frame(protocol=17, fragment=0, tag=b""):
    ip = struct.pack("!BxHxxHBBxx4x4B", 0x45, 30, fragment, 64, protocol, 10, 0, 0, 9)
    return (
        bytes(12) + tag + b"\x08\x00" + ip + struct.pack("!HHHxx", 1, 8125, 10) + b"hi" + bytes(9)
    )


def test_a_capture_gives_its_whole_datagrams():
    data = capture(frame(), frame(6), frame(fragment=0x2000), frame(tag=b"\x81\0\0\7"))
    datagrams, skipped = pcap.read_capture("f", data)
    assert datagrams == [("10.0.0.9", 8125, b"hi")] * 2
    assert skipped == {"not UDP": 1, "fragments": 1}
    with pytest.raises(WeirError, match="packet 4: the capture is cut off"):
        pcap.read_capture("f", data[:-1])


def test_a_row_of_totals_gets_a_warning(capsys):
    assert len(read(f"{PLAIN}Total,,1234.5".encode())) == 3
    assert "line 4: this looks like a row of totals" in capsys.readouterr().err
