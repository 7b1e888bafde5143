"""Real transcripts against their true totals."""

import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from mindscape.domain.testimony import Glimpse, Note
from mindscape.infrastructure.sources.transcripts.reading import Source
from mindscape.infrastructure.sources.transcripts.tail import Tail, Unread

FOLDERS = ("claude-code", "codex", "entire")


@pytest.fixture(scope="module")
def expected(samples):
    truth = json.loads((samples / "transcripts.expected.json").read_text())
    [claude] = (entries for name, entries in truth.items() if name.startswith("claude"))
    runs = claude | {Path(path).stem[-36:]: entry for path, entry in truth["codex"].items()}
    return {
        id: {
            "prompts": entry["human_prompts"],
            "llmCalls": entry["api_messages"],
            "toolCalls": entry["tool_calls"],
            "inputTokens": entry["tokens"]["input"],
            "outputTokens": entry["tokens"]["output"],
            "cacheReadTokens": entry["tokens"]["cache_read"],
            "cacheWriteTokens": entry["tokens"]["cache_creation"],
            "toolErrors": entry["tool_errors"],
        }
        for id, entry in runs.items()
    }


def totals(tenant, expected):
    tenant.settle()
    found = {}
    for id, entry in expected.items():
        fields = " ".join(name for name in entry if name != "toolErrors")
        mind = tenant.mind(
            f'usage(runId: "{id}") {{ {fields} }} usageBy(by: TOOL, runId: "{id}") {{ usage {{ errors }} }}'
        )
        found[id] = mind["usage"] | {"toolErrors": sum(group["usage"]["errors"] for group in mind["usageBy"])}
    return found


def test_every_run_has_its_true_totals_and_a_second_import_adds_nothing(tenant, samples, expected):
    folders = [samples / name for name in FOLDERS]
    first = tenant.cli("import", *folders, "--json")
    assert (first.returncode, first.stderr) == (0, "")
    assert json.loads(first.stdout)["unknown"] == []
    assert totals(tenant, expected) == expected

    second = json.loads(tenant.cli("import", *folders, "--json").stdout)
    assert (second["added"], second["known"]) == (0, json.loads(first.stdout)["added"])
    assert totals(tenant, expected) == expected

    # Every subagent that a tool call started hangs below that call.
    for run, count in (
        ("5c0375b4-57a5-4f26-b12d-d022ee4e51b7", 2),
        ("ef958aa1-0e93-49f0-bb71-150f63befcd1", 6),
    ):
        selection = "nodes { incomplete spans(first: 500) { nodes { id parentId kind } } }"
        traces = tenant.mind(f'traces(filter: {{runId: "{run}"}}, first: 10) {{ {selection} }}')["traces"][
            "nodes"
        ]
        spans = {span["id"]: span for trace in traces for span in trace["spans"]["nodes"]}
        above = Counter(spans[span["parentId"]]["kind"] for span in spans.values() if span["kind"] == "AGENT")
        assert (above, [trace for trace in traces if trace["incomplete"]]) == ({"TOOL": count}, [])


def test_files_that_grow_by_arbitrary_slices_give_the_same_totals(tenant, samples, expected, tmp_path):
    chance, growing = random.Random(3), []
    for name in FOLDERS:
        shutil.copytree(samples / name, tmp_path / name, copy_function=shutil.copyfile)
    shared = {}
    for path in sorted(path for path in tmp_path.rglob("*") if path.suffix in (".jsonl", ".log")):
        growing.append((path, memoryview(path.read_bytes()), Tail(Source(path, 1 << 26, shared))))
        path.write_bytes(b"")
    found = []
    while growing:
        path, rest, tail = growing.pop(chance.randrange(len(growing)))
        size = chance.choice([1, 50, 3000, 60_000])
        with path.open("ab") as file:
            file.write(rest[:size])
        found += tail.advance()
        if rest[size:]:
            growing.append((path, rest[size:], tail))
    assert [each for each in found if isinstance(each, Unread)] == []
    tenant.testify(*(each for each in found if isinstance(each, Glimpse | Note)))
    assert totals(tenant, expected) == expected
