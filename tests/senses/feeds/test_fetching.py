"""Fetching from a server that misbehaves, and reading HTML."""

import gzip
import logging

import pytest

from mindscape.domain.errors import MindscapeError
from mindscape.infrastructure.channels.fetching import fetch
from mindscape.infrastructure.channels.html_text import text_of_html
from tests.support.loopback import Loopback, Reply

PACKED = {"Content-Encoding": "gzip"}


def test_a_fetch_follows_a_redirect_unpacks_and_logs_no_address(caplog):
    caplog.set_level(logging.DEBUG)
    script = {
        "/marmalade": Reply(status=302, headers={"Location": "/marmalade/new"}),
        "/marmalade/new": Reply(gzip.compress(b"Gone"), 410, PACKED | {"ETag": '"2"'}),
    }
    with Loopback(script) as server:
        found = fetch(f"{server.url}/marmalade?a=1", params={"b": 2}, etag='"1"')
    assert (found.status, found.body, found.etag) == (410, b"Gone", '"2"')
    assert server.requests[0].query == {"a": "1", "b": "2"}
    assert server.requests[1].headers["If-None-Match"] == '"1"'
    assert "marmalade" not in caplog.text + repr(found)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply(stall=True), "did not finish"),
        (Reply(b"x" * 900, drip="headers"), "did not finish"),
        (Reply(b"x" * 900, drip="body"), "did not finish"),
        (Reply(b"x" * 900, cut=True), "broke off"),
        (Reply(gzip.compress(b"x" * 900)[:-9], headers=PACKED), "broke off"),
        (Reply(gzip.compress(b"x" * 100_000), headers=PACKED), "larger than 1,000"),
        (Reply(status=503), "answered 503"),
        (Reply(status=302, headers={"Location": "/marmalade"}), "more than 4 times"),
        (Reply(status=302, headers={"Location": "file:///marmalade"}), "http:// or https://"),
    ],
)
def test_a_failure_is_told_in_plain_words(reply, words):
    with Loopback({"/marmalade": reply}) as server, pytest.raises(MindscapeError, match=words) as raised:
        fetch(f"{server.url}/marmalade", seconds=0.3 if "finish" in words else 30, most_bytes=1000).checked()
    assert "marmalade" not in str(raised.value)


def test_a_redirect_may_not_lead_to_another_host_of_a_private_network():
    with Loopback() as server:
        elsewhere = f"http://localhost:{server.server_port}/inner"
        server.script["/"] = Reply(status=302, headers={"Location": elsewhere})
        with pytest.raises(MindscapeError, match="private network"):
            fetch(server.url)
    assert len(server.requests) == 1


def test_html_is_read_as_a_person_sees_it():
    html = """<html><head><title>Tab</title><style>p {}</style><body><![odd[ x ]]>
    <p>Tea &amp; <b>to</b>ast,<br/>at  four.<p hidden>One<p>Seen<span style="DISPLAY: none">Two</span>
    <script>three()</script><div style="font-size:0">Four<i style="font-size:12px">A column</i></div>
    <blockquote><p>Said</p><blockquote>Earlier</blockquote></blockquote>
    <table><tr><td>a<td>b<tr><td>c</table>"""
    assert (
        text_of_html(html) == "Tea & toast,\nat four.\n\nSeen\nA column\n\n> Said\n>\n> > Earlier\n\na b\nc"
    )
