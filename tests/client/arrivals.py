"""Running an agent, and reading what a workspace has received."""

import subprocess
import sys

from tests.support.scratch import CHECKOUT

SPAN = "id parentId name kind status statusMessage service tool durationMs input output attributes links"


def spans_of(tenant, organism=None):
    """By name, each with its trace, its run and its parent's name."""
    assert organism is None or organism.client.flush(60)
    tenant.settle()
    traces = tenant.mind(f"traces {{ nodes {{ id runId spans {{ nodes {{ {SPAN} }} }} }} }}")["traces"][
        "nodes"
    ]
    found = {}
    for trace in traces:
        names = {span["id"]: span["name"] for span in trace["spans"]["nodes"]}
        for span in trace["spans"]["nodes"]:
            parent = names.get(span["parentId"], span["parentId"])
            found[span["name"]] = span | {"trace": trace["id"], "run": trace["runId"], "parent": parent}
    return found


def parents(spans):
    return {name: span["parent"] for name, span in spans.items()}


def logged(tenant, topic):
    """Each event's payload and label, as one."""
    tenant.settle()
    events = tenant.mind(f'events(topics: ["{topic}"], first: 500) {{ nodes {{ position payload label }} }}')
    nodes = sorted(events["events"]["nodes"], key=lambda event: event["position"])
    return [event["payload"] | (event["label"] or {}) for event in nodes]


def told(tenant, topic):
    """The same, without what the lane's organisms say."""
    return [each for each in logged(tenant, topic) if not each["organism"].startswith("mindscape.")]


def environment_of(tenant, **variables):
    """That of a user who runs the server on the same home, and has chosen the tenant's workspace."""
    return tenant.server.environment | {
        "MINDSCAPE_WORKSPACE": tenant.name,
        "OTEL_EXPORTER_OTLP_ENDPOINT": tenant.server.url,
        "OTEL_EXPORTER_OTLP_HEADERS": f"Mindscape-Workspace={tenant.name}",
        **variables,
    }


def run_agent(tenant, *arguments, python=sys.executable, **variables):
    environment = environment_of(tenant, **variables)
    return subprocess.run(
        [python, *arguments], cwd=CHECKOUT, env=environment, capture_output=True, text=True, timeout=120
    )
