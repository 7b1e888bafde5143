import json
import shutil

import pytest

from tests.support.logs import logs
from tests.support.person import Person, followed


@pytest.fixture
def send_logs(tenant):
    """Returns the reply, once projections have caught up."""

    def send_logs(*records, **options):
        headers = tenant.headers | {"Content-Type": "application/json"}
        response = tenant.http.post(
            "/v1/logs", content=json.dumps(logs(*records, **options)), headers=headers
        )
        assert response.status_code == 200
        tenant.settle()
        return response.json()

    return send_logs


@pytest.fixture
def turns(tenant):
    """All traces, oldest first, each as its spans."""

    def turns(selection="depth kind status"):
        tenant.settle()
        found = tenant.mind(
            f"traces(first: 20) {{ nodes {{ spans(first: 50) {{ nodes {{ {selection} }} }} }} }}"
        )
        traces = reversed(found["traces"]["nodes"])
        return [[tuple(span.values()) for span in trace["spans"]["nodes"]] for trace in traces]

    return turns


@pytest.fixture
def person(tenant, tmp_path):
    yield Person(tenant, tmp_path)
    shutil.rmtree(tenant.server.home / "connections", ignore_errors=True)
    for path in followed(tenant):
        tenant.command("unwatchFolder", path=path)
