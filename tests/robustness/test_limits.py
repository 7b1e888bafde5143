"""Each limit: at it, just above, and ten times over, on a server whose processes are short of memory."""

import gzip
import re
import resource
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import fields
from itertools import islice
from pathlib import Path

import psutil
import psycopg
import pytest

from mindscape.settings import MIB, Settings
from tests.robustness.effort import LONG, remarks
from tests.robustness.limits import CASES
from tests.support.chat import says, scripted_chat
from tests.support.fixtures import serving
from tests.support.models import write_model
from tests.support.otlp import export, span
from tests.support.processes import eventually
from tests.support.scratch import scratch_folder
from tests.support.talk import say
from tests.support.tenant import Tenant

CAP = 2048 * MIB
"""On the data of each process: RLIMIT_DATA."""

_LOWERED = {"max_otlp_bytes": 2 * MIB, "max_body_bytes": 1_500_000, "max_message_bytes": 40_000}
_LOWERED |= {
    "max_line_bytes": MIB,
    "max_spool_bytes": MIB,
    "max_query_tokens": 2500,
    "max_query_cost": 12_000,
}
_LOWERED |= {"max_query_seconds": 1, "max_pending_exports": 2, "max_replies": 1, "max_subscriptions": 5}
CHANGED = {} if LONG else _LOWERED
LIMITS = Settings(**CHANGED)

pytestmark = pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="The cap needs Linux.")


def processes_of(server):
    return [api := psutil.Process(server.process.pid), *api.children()]


@pytest.fixture(scope="module")
def capped(postgres_url):
    with scripted_chat() as chat, scratch_folder() as models:
        environment = chat.environment | {f"MINDSCAPE_{name.upper()}": it for name, it in CHANGED.items()}
        environment["MINDSCAPE_SPEECH_MODEL"] = models / "none"
        if not LONG:
            write_model(models / "small", "kiln")
            environment["MINDSCAPE_EMBEDDER"] = models / "small"
        with serving(postgres_url, **environment) as server:
            server.chat = chat
            for process in processes_of(server):
                process.rlimit(resource.RLIMIT_DATA, (CAP, CAP))
            yield server


@pytest.fixture
def tenant(capped, request):
    """Afterwards the same processes must run, take a span, and have the one from before."""
    tenant, processes, logged = Tenant(capped), processes_of(capped), len(capped.stderr)
    for process in processes:
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # Forgets the peak.
    with closing(tenant.http):
        tenant.send(span(1, trace=2**100))
        began = time.monotonic()
        yield tenant
        tenant.send(span(2, trace=2**100))
        assert len(tenant.spans("id", 2**100)) == 2
    assert processes_of(capped)[: len(processes)] == processes
    assert "Traceback" not in capped.stderr[logged:], capped.stderr[logged:]
    statuses = (Path(f"/proc/{it.pid}/status").read_text() for it in processes[:2])
    api, worker = (int(re.search(r"VmHWM:\s*(\d+)", it)[1]) // 1024 for it in statuses)
    name = re.sub(r".*\[|\]|^test_", "", request.node.name)[:50]
    remarks.append(
        f"{name:<52} API {api:>5} MiB   worker {worker:>5} MiB   {time.monotonic() - began:5.1f} s"
    )


@pytest.mark.parametrize("name", CASES)
def test_a_limit_takes_its_full_size_and_names_itself_beyond(tenant, name):
    case = CASES[name]
    limit = getattr(LIMITS, case.limit) if isinstance(case.limit, str) else case.limit
    taken = case.send(tenant, limit)
    assert not re.search(rf"{case.named}|.message.:|rejectedSpans", taken[:300]), taken[:300]
    for size in (limit + 1, 10 * limit):
        assert case.named in case.send(tenant, size), size


def _all_but(limit, number, send):
    """`number` are sent at once, and `limit` of them are held. Yields the others' answers, then theirs."""
    with ThreadPoolExecutor(number) as threads:
        ended = as_completed([threads.submit(send, at) for at in range(1, number + 1)])
        yield [it.result() for it in islice(ended, number - limit)]
        yield [it.result() for it in ended]


def test_max_pending_exports(tenant):
    limit = LIMITS.max_pending_exports
    for trace, number in enumerate((limit + 1, 10 * limit), 1):
        with psycopg.connect(tenant.server.database_url) as slow:
            slow.execute("SELECT FROM mindscape.workspaces WHERE workspace = %s FOR UPDATE", [tenant.name])
            answers = _all_but(limit, number, lambda at, it=trace: tenant.post(export(span(at, trace=it))))
            refused = next(answers)
        assert {(it.status_code, it.headers["Retry-After"]) for it in refused} == {(503, "2")}
        assert all("MINDSCAPE_MAX_PENDING_EXPORTS" in it.text for it in refused)
        assert [it.status_code for it in next(answers)] == [200] * limit
        tenant.settle()
        assert len(tenant.spans("id", trace)) == limit


def test_max_replies(tenant):
    limit = LIMITS.max_replies
    for number in (limit + 1, 10 * limit):
        tenant.server.chat.otherwise = says(release := threading.Event(), "So it is.")
        answers = _all_but(limit, number, lambda at: say(tenant, f"Why {at}?"))
        refused = next(answers)
        release.set()
        assert all("MINDSCAPE_MAX_REPLIES" in it["errors"][0]["message"] for it in refused)
        assert [it["text"] for it in next(answers)] == ["So it is."] * limit


def test_max_query_seconds(tenant):
    query, url = "{ mind { boards { name } } }", tenant.server.database_url
    with psycopg.connect(url) as slow, ThreadPoolExecutor() as threads:
        listing = "SELECT tablename FROM pg_tables WHERE schemaname ~ '_views' AND tablename ~ 'card|board'"
        lock = "LOCK " + ", ".join(f"mindscape_views.{it}" for (it,) in slow.execute(listing))
        slow.execute(lock)
        assert "MINDSCAPE_MAX_QUERY_SECONDS" in tenant.error(query)["message"]
        waiting = threads.submit(tenant.ask, query)
        eventually(lambda: waiting.done() or slow.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        slow.rollback()
    assert tenant.ask(query)


_START = b'{"resourceSpans": [{"scopeSpans": [{"spans": ['


def _framed(tag, body):
    return tag + bytes(len(body) >> 7 * at & 127 | 128 * (at < 4) for at in range(5)) + body


@pytest.mark.parametrize(
    "kind", ["empty JSON spans", "numbers as spans", "empty protobuf spans", "empty glimpses"]
)
def test_a_body_of_the_smallest_possible_items_is_refused_as_a_whole(tenant, kind):
    """Within the limit, but each item takes many times its size in memory."""
    room = LIMITS.max_otlp_bytes - 100
    if kind == "empty protobuf spans":
        body = _framed(b"\n", _framed(b"\x12", b"\x12\0" * (room // 2)))
        answer = tenant.post(gzip.compress(body, 1), "application/x-protobuf", Content_Encoding="gzip")
    elif kind == "empty glimpses":
        body = b"[" + b"{}," * (room // 3) + b"{}]"
        answer = tenant.http.post("/v1/glimpses", content=body, headers=tenant.headers)
    else:
        item = b"{}," if kind == "empty JSON spans" else b"0,"
        body = _START + item * (room // len(item)) + b"0]}]}]}"
        answer = tenant.post(gzip.compress(body, 1), Content_Encoding="gzip")
    assert (answer.status_code, "MINDSCAPE_MAX_OTLP_BYTES" in answer.text) == (413, True)


def test_a_query_that_is_too_much_work_to_check_is_told_so(tenant):
    refusal = tenant.error("{" + " __typename" * 2000 + "}")
    assert (refusal["extensions"]["code"], "repeats" in refusal["message"]) == ("LIMIT_EXCEEDED", True)


def test_every_limit_among_the_settings_has_a_case():
    tried = {case.limit for case in CASES.values()} | {name.removeprefix("test_") for name in globals()}
    assert {it.name for it in fields(Settings) if it.name.startswith("max_")} <= tried
