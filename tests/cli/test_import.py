import gzip
import json
from unittest.mock import patch

import pytest
import zstandard

from mindscape.infrastructure.sources.otlp import splitting
from mindscape.infrastructure.sources.otlp.export import read_export
from mindscape.infrastructure.sources.otlp.files import Payload, read_file
from tests.support.otlp import as_protobuf, chat, export, span

NAMES = ["café \u2028 one", "two"]
ONE, TWO = (export(span(number, name=name)) for number, name in enumerate(NAMES, 1))
BOTH = {"resourceSpans": ONE["resourceSpans"] + TWO["resourceSpans"]}


def text(document, **options):
    return json.dumps(document, ensure_ascii=False, **options)


def framed(document):
    body = as_protobuf(document)
    return len(body).to_bytes(4, "big") + body


LINES = f"{text(ONE)}\n{text(TWO)}\n"
FILES = {
    "protobuf": as_protobuf(BOTH),
    "framed protobuf": framed(ONE) + framed(TWO),
    "gzipped protobuf": gzip.compress(as_protobuf(BOTH)),
    "JSON": text(BOTH).encode(),
    "indented": f"\n\n{text(BOTH, indent=2)}".encode(),
    "indented, one after another": f"{text(ONE, indent=2)}\n{text(TWO, indent=0)}".encode(),
    "a list": text([ONE, TWO], indent=1).encode(),
    "lines": LINES.encode(),
    "zstd lines": zstandard.compress(LINES.encode()),
    "gzipped lines": gzip.compress(LINES.encode()),
    "BOM, CRLF and blank lines": LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "UTF-16": LINES.encode("utf-16"),
    "two on a line": LINES.replace("\n", "").encode(),
}


def read(tmp_path, content):
    (path := tmp_path / "export").write_bytes(content)
    items = list(read_file(path, lambda _: None))
    payloads = [item for item in items if isinstance(item, Payload)]
    exports = [read_export(each.body, is_json="json" in each.content_type, nesting=64) for each in payloads]
    names = [span.label.name for each in exports for span in each.spans]
    return names, [item.text for item in items if not isinstance(item, Payload)], len(payloads)


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_the_format_is_told_by_content(tmp_path, content):
    assert read(tmp_path, content)[:2] == (NAMES, [])


@pytest.mark.parametrize(
    "bad", ["not json", text(TWO)[:90], text(TWO)[:17], "[1]", '{"other": 1}', "[" * 50_000], ids=range(6)
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_bad_line_costs_only_itself_and_is_named(tmp_path, bad, place):
    lines = [text(ONE), text(TWO)]
    lines.insert(place, bad)
    names, [problem], _ = read(tmp_path, "\n".join(lines).encode())
    assert names == NAMES
    assert problem.startswith(f"line {place + 1}: ")


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        (b"", "no spans"),
        (b"name,age\nann,3\n", "not an OTLP trace export"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not an OTLP trace export"),
        (text(BOTH, indent=2)[:-40].encode(), "not JSON"),
        (as_protobuf(BOTH)[:-5], "not an OTLP trace export"),
        (b'{"resourceLogs": []}', "only traces are kept"),
        (gzip.compress(LINES.encode())[:30], "cut short"),
    ],
    ids=range(7),
)
def test_a_file_without_spans_gets_one_remark(tmp_path, content, remark):
    names, [said], _ = read(tmp_path, content)
    assert names == []
    assert remark in said


@pytest.mark.parametrize(
    "encode", [as_protobuf, lambda document: text(document).encode()], ids=["protobuf", "JSON"]
)
def test_a_large_export_is_sent_in_parts(tmp_path, encode):
    with patch.object(splitting, "PART_BYTES", 2000):
        names, remarks, parts = read(tmp_path, encode(export(*(span(number) for number in range(1, 101)))))
    assert (names, remarks) == ([f"span {number}" for number in range(1, 101)], [])
    assert parts > 2


def test_import_keeps_what_it_can_says_what_it_could_not_and_adds_nothing_twice(tenant, tmp_path):
    lines = [
        text(export(span(1, chat(10, 5)))),
        "oops",
        text(export(span(2), span(0))),
        '{"resourceMetrics": []}',
    ]
    (collected := tmp_path / "collector.jsonl").write_text("\n".join(lines))
    (binary := tmp_path / "more.bin").write_bytes(as_protobuf(export(span(3))))

    done = tenant.cli("import", collected, tmp_path / "missing", binary)

    assert done.returncode == 1
    assert done.stdout.splitlines() == ["Read 2 files (2 of OTLP).", "Added 3 events; 0 already known."]
    for remark in (
        "line 2: It is not JSON",
        "line 3: 1 span(s) rejected: the span id",
        "metrics",
        "No such file",
    ):
        assert remark in done.stderr
    again = tenant.cli("import", binary, "--json")
    assert again.returncode == 0
    assert "Added 0 events; 1 already known" in tenant.cli("import", "-", input=lines[0]).stdout
    summary = json.loads(again.stdout)
    assert (summary["added"], summary["known"]) == (0, 1)
    assert tenant.usage(position=summary["position"])["spans"] == 3
