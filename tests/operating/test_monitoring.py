import json
import re
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest
from prometheus_client.parser import text_string_to_metric_families

from mindscape.entrypoints.monitoring import figures
from mindscape.projections.catalogue import PROJECTIONS
from tests.support.acting import Pair
from tests.support.fixtures import serving
from tests.support.otlp import export, span
from tests.support.processes import eventually, workers
from tests.support.scratch import CHECKOUT, clean_environment
from tests.support.tenant import Tenant

SCRAPER = "scraper-7c1f"


class Scrape:
    def __init__(self, text):
        self.text, self.families = text, list(text_string_to_metric_families(text))
        self.samples = [sample for family in self.families for sample in family.samples]

    def __call__(self, name, **labels):
        [value] = [
            sample.value
            for sample in self.samples
            if sample.name == f"mindscape_{name}" and labels.items() <= sample.labels.items()
        ]
        return value


def scrape(tenant, token=SCRAPER):
    return Scrape(tenant.http.get("/metrics", headers=bearing(token)).raise_for_status().text)


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture(scope="module")
def watched(postgres_url):
    logging = {"MINDSCAPE_LOG_FORMAT": "json", "MINDSCAPE_LOG_LEVEL": "debug"}
    with serving(postgres_url, MINDSCAPE_METRICS_TOKEN=SCRAPER, **logging) as server:
        tenant = Tenant(server)
        with closing(tenant.http):
            yield tenant


def test_metrics_tell_what_happened(watched):
    name, began = watched.name, datetime.now(UTC).timestamp()
    watched.post(export(span(1), span(2), span(3) | {"spanId": ""}))
    watched.post(export(span(1)))
    watched.post(b"{", Authorization="Bearer nobody")
    watched.error("{ nothing }")
    pair = Pair(watched)
    pair.decide(pair.ask(arguments={"to": "Ines"}))
    pair.ask(arguments={"to": "Joost"})
    assert watched.cli("backup").returncode == 0
    watched.settle()
    with watched.socket() as socket:
        socket.subscribe("subscription { events(after: 0) { position } }").next()
        read = scrape(watched)

    outcomes = [read("ingested_total", workspace=name, outcome=it) for it in ("added", "known", "refused")]
    assert outcomes == [2, 1, 1]
    assert [read("requests_total", route="/v1/traces", status=it) for it in ("200", "401")] == [2, 1]
    assert read("request_duration_seconds_bucket", route="/v1/traces", le="+Inf") == 3
    assert read("requests_total", method="WEBSOCKET", route="/graphql", status="101") == 1
    assert read("graphql_errors_total", code="INTERNAL") == 0
    assert sum(it.value for it in read.samples if it.name == "mindscape_graphql_errors_total") == 1
    assert [read(it) for it in ("workers", "database_up", "subscriptions")] == [1, 1, 1]
    assert read("approvals_waiting", workspace=name) == 1
    assert read("last_backup_timestamp_seconds", workspace=name) > began
    assert read("last_night_timestamp_seconds", workspace=name) == 0
    eventually(lambda: scrape(watched)("subscriptions") == 0)

    page = (CHECKOUT / "docs/reference/monitoring.md").read_text()
    offered = {it.name + "_total" * (it.type == "counter") for it in read.families if "mindscape" in it.name}
    assert offered == set(re.findall(r"mindscape_(?!replica_)\w+", page))  # This server has no replica.


def test_a_token_of_a_workspace_learns_of_nothing_else(watched):
    read = scrape(watched, watched.token("VIEWER"))
    assert {sample.labels.get("workspace") for sample in read.samples} == {watched.name}
    assert scrape(watched, watched.server.token)("log_head", workspace="default") > 0
    refused = [{}, bearing("nobody"), bearing(watched.token("AGENT"))]
    assert [watched.http.get("/metrics", headers=it).status_code for it in refused] == [401, 401, 403]
    assert watched.execute("{ status { head } }", SCRAPER).status_code == 401


def test_the_log_is_json_and_neither_it_nor_the_metrics_hold_a_secret(watched):
    server = watched.server
    for path in ("/v1/omi/hush-1/memory?uid=hush-2", "/hush-3"):
        watched.http.post(path, json={"text": "hush-4"})
    watched.send(span(9, name="hush-5"))
    [worker] = workers(server.process.pid)
    worker.kill()
    eventually(lambda: "Starting it again" in server.stderr)

    told = server.stderr + scrape(watched).text
    assert [secret for secret in ("hush", server.token, SCRAPER) if secret in told] == []
    lines = [json.loads(line) for line in server.stderr.splitlines()]
    assert {line["role"] for line in lines} == {"api", "worker"}
    requests = {(it["route"], it["status"], it.get("workspace")) for it in lines if "duration_ms" in it}
    assert {("/v1/traces", 200, watched.name), ("unmatched", 404, None)} <= requests
    assert "/v1/omi/{token}/memory" in {route for route, *_ in requests}


def test_lag_and_a_halt_show_without_a_worker(installation):
    workspace = installation.workspace()
    installation.project(workspace)
    head = installation.record(workspace, export(span(1), span(2)))
    halted, running = PROJECTIONS[0].name, PROJECTIONS[1].name
    installation.sql("UPDATE mindscape_views.checkpoints SET failure = 'Odd' WHERE projection = %s", halted)

    read = Scrape(figures.as_text(figures.of_installation(installation.services())).decode())
    own = {"workspace": workspace.name}
    assert (read("workers"), read("log_head", **own)) == (0, head)
    assert read("projection_lag_events", projection=running, **own) == head - 1
    assert [read("projection_halted", projection=it, **own) for it in (halted, running)] == [1, 0]
    assert read("lag_seconds", **own) > 0


NOISY = """
import logging, sys, threading, warnings
from mindscape.entrypoints.monitoring.logs import logged
from mindscape.settings import Settings

text = sys.argv[1]
with logged(Settings(log_format="json", log_level="debug"), "worker"):
    logging.getLogger("mindscape.lane").warning("Event %d of workspace %s: %s.", 7, "home", f"http://a/{text}")
    logging.getLogger("library").info("Calling %s", text)
    logging.getLogger("library").warning(f"Cannot read: {text}")
    warnings.warn(text)
    print("Printed", file=sys.stderr)
    thread = threading.Thread(target=int, args=[text], name="reactors")
    thread.start()
    thread.join()
    try:
        {}[text]
    except KeyError:
        float(text)
"""


def test_whatever_goes_wrong_is_one_line_without_the_words_that_it_quotes(tmp_path):
    command = [sys.executable, "-c", NOISY, "hush"]
    told = subprocess.run(command, env=clean_environment(tmp_path), capture_output=True, text=True).stderr
    assert "hush" not in told
    ours, library, warning, printed, in_thread, in_main = map(json.loads, told.splitlines())
    assert (ours["workspace"], ours["message"]) == ("home", "Event 7 of workspace home: http://[masked].")
    assert (library["message"], printed["message"]) == ("Cannot read", "Printed")
    assert warning["message"].endswith("UserWarning")
    assert (in_thread["level"], in_thread["exception"]) == ("error", "ValueError")
    assert re.search(r"(?s)line 17.*KeyError.*line 19.*ValueError", in_main["traceback"])
