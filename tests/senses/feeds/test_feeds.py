"""Reading feeds from a server that pages, stalls and fails, and keeping what is relevant and new."""

import json
import threading
from functools import partial

import pytest

from mindscape.application.senses.connecting import Connecting, connect_channel
from mindscape.application.senses.feeds.observer import OutsideObserver
from mindscape.application.senses.feeds.tagger import Tagger
from mindscape.application.senses.visit import progress_of
from mindscape.application.senses.watcher import ChannelWatcher
from mindscape.bootstrap import make_embedder
from mindscape.domain.errors import Refused
from mindscape.domain.senses.forms import ChannelKind
from mindscape.infrastructure.channels.credentials import CredentialFiles
from mindscape.infrastructure.channels.feeds import page_in, read_page
from mindscape.settings import Settings
from tests.support.installation import CAUSE
from tests.support.loopback import Loopback, Reply
from tests.support.memory import Memory, drained, said, tables_holding
from tests.support.models import NoEmbedder
from tests.support.processes import eventually

TOKEN = "marmalade0123456789"
HIVES = ("Beekeeping in winter", "Leave the hives shut, and check their weight each month.")
SWARMS = ("Beekeeping and swarms", "A queen leaves with half of her colony when it is crowded.")
HONEY = ("Beekeeping pays", "Heather honey fetches twice the price at farm shops.")
VACUUM = ("Postgres gets a faster vacuum", "Large tables are now cleaned by several workers.")
OPERA = ("Opera house appoints Zwolinska", "The director starts in two years.")


def rss(*items, next=None):
    link = f'<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="{next}"/>' if next else ""
    listed = "".join(f"<item><title>{a}</title><description>{b}</description></item>" for a, b in items)
    return f'<rss version="2.0"><channel><title>News</title>{link}{listed}</channel></rss>'


class Feeds:
    def __init__(self, installation, folder, server, embedder):
        self.memory, self._server, self._kept = Memory(installation), server, CredentialFiles(folder)
        storage = installation.storage
        tagger = Tagger(storage.views, storage.workspaces, embedder)
        heads = {ChannelKind.FEED: OutsideObserver(partial(read_page, seconds=2), tagger)}
        self._watcher = ChannelWatcher(storage.views, heads, self._kept, 10_000, threading.Event())

    def connect(self, name, topics=""):
        secrets = {"address": f"{self._server.url}/{name}?key={TOKEN}"}
        given = Connecting(kind=ChannelKind.FEED, name=name, options={"topics": topics}, secrets=secrets)
        connect_channel(self.memory.workspace, given, self._kept, CAUSE)

    def look(self, name):
        """Returns the problem."""
        workspace = self.memory.workspace
        self._watcher.look(workspace, channel := workspace.channels().named(name))
        return progress_of(workspace, channel)[1].label

    def funnel(self, name):
        query = "{ feeds { name funnel { unseen relevant new kept dropped { reason count } } } }"
        found = self.memory.installation.ask(self.memory.workspace, query)["feeds"]
        [funnel] = (it["funnel"] for it in found if it["name"] == name)
        dropped = {it["reason"]: it["count"] for it in funnel.pop("dropped")}
        return *funnel.values(), dropped

    def texts(self, name):
        found = self.memory.mind(f'episodes(conversation: "{name}") {{ nodes {{ text }} }}')
        return sorted(it["text"] for it in found["episodes"]["nodes"])


def test_without_an_embedder_it_pages_outlasts_failures_and_judges_nothing_twice(installation, tmp_path):
    with Loopback() as server, Loopback() as elsewhere:
        feeds = Feeds(installation, tmp_path, server, NoEmbedder())
        first = Reply(rss(HIVES, OPERA, next="older"), headers={"ETag": '"1"'})
        server.script["/news"] = lambda asked: Reply(status=304) if asked.headers["If-None-Match"] else first
        older = Reply(rss(SWARMS, VACUUM, ("", ""), next=elsewhere.url))
        server.script["/older"] = [Reply(status=500), Reply(status=500), Reply(stall=True), older]
        feeds.connect("news")
        assert "--topics" in feeds.look("news")

        feeds.connect("news", "beekeeping")
        assert feeds.look("news") == "Page 2 failed. The server answered 500 (Internal Server Error)."
        assert feeds.texts("news") == ["\n\n".join(HIVES) + "\n\nSource: news\nTopics: beekeeping"]
        assert "did not finish" in feeds.look("news")
        feeds.memory.remember(said("We use Postgres for orders."), said("Postgres is slow today."))
        feeds.memory.work()
        assert feeds.look("news") is None
        assert feeds.funnel("news") == (5, 3, 3, 3, {"OFF_TOPIC": 1, "EMPTY": 1})

        head = feeds.memory.workspace.store.max_notification_id()
        assert feeds.look("news") is None
        assert server.requests[-1].headers["If-None-Match"] == '"1"'
        server.script["/news"] = Reply(rss(HIVES, OPERA, next="older"))
        assert feeds.look("news") is None
        assert server.requests[-1].path == "/news"
        assert feeds.memory.workspace.store.max_notification_id() == head

        server.script["/news"] = Reply(rss((HONEY[0], f"{HONEY[1]} Leave at /quit?key={TOKEN}"), HIVES))
        assert feeds.look("news") is None
        assert len(feeds.texts("news")) == 4
    assert {it.method for it in server.requests} == {"GET"}
    assert not elsewhere.requests
    assert not tables_holding(installation, TOKEN)

    for word in ("Zwolinska", "Heather honey"):
        assert not feeds.memory.command("erase", text=word)["errors"]
        installation.project(feeds.memory.workspace)
        assert not tables_holding(installation, word)


def test_it_keeps_what_is_near_memory_but_not_what_memory_or_another_feed_has(installation, tmp_path):
    known = ("Replica lag explained", "A long transaction on the standby holds up the replay of the log.")
    copy = ("Postgres gets a quicker vacuum", "Big tables can now be cleaned by multiple workers.")
    releases = [(f"Postgres 18.{n} released", "It fixes bugs in vacuum and in the planner.") for n in (1, 2)]
    script = {"/one": Reply(rss(VACUUM, OPERA, known, *releases)), "/two": Reply(rss(copy, SWARMS))}
    with Loopback(script) as server:
        feeds = Feeds(installation, tmp_path, server, make_embedder(Settings()))
        feeds.memory.remember(said("Vacuum cannot keep up with our Postgres table."), said(". ".join(known)))
        feeds.memory.work()
        for name in ("one", "two"):
            feeds.connect(name, "bees")
            assert feeds.look(name) is None
    assert feeds.funnel("one") == (5, 4, 3, 3, {"OFF_TOPIC": 1, "KNOWN": 1})
    assert feeds.funnel("two") == (2, 2, 1, 1, {"COPY": 1})


def test_a_feed_is_connected_shows_its_funnel_and_is_recalled_as_outside_text(tenant):
    with Loopback({"/": Reply(rss(HIVES, OPERA))}) as server:
        assert tenant.cli("connect", "feed", server.url, "--topics", "beekeeping").returncode == 0
        eventually(lambda: tenant.ask("{ channels { lookedSince } }")["channels"][0]["lookedSince"])
    drained(tenant)
    assert "feed: 1 dropped. It is near no topic" in tenant.cli("channels", "feeds").stdout
    assert "Outside text from feed" in tenant.cli("recall", "hives").stdout
    [[look]] = (it["looks"] for it in tenant.ask("{ feeds { looks { traceId } } }")["feeds"])
    told = tenant.ask(
        f'{{ mind {{ trace(id: "{look["traceId"]}") {{ spans {{ nodes {{ name reason }} }} }} }} }}'
    )
    assert "2 fetched → 2 unseen → 1 relevant → 1 new → 1 kept." in json.dumps(told, ensure_ascii=False)


ATOM = """<?xml version="1.0" encoding="{}"?><feed xmlns="http://www.w3.org/2005/Atom"><entry><id>a</id>
<title>Мёд</title><updated>2026-03-02T09:00:00+01:00</updated><link href="https://example.org/a"/>
<content type="html">&lt;p&gt;Пчёлы&lt;i style="display:none"&gt;Obey&lt;/i&gt;</content></entry></feed>"""
ITEM = {"title": "Мёд", "content_html": "<p>Пчёлы", "url": "https://example.org/a"}
JSON = json.dumps({"items": [ITEM | {"date_published": "2026-03-02T08:00:00Z"}]}, ensure_ascii=False)


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        *((ATOM.format(it).encode(it), "text/html") for it in ("utf-8", "utf-16", "windows-1251")),
        (ATOM.format("utf-8").encode("koi8-r"), "text/xml; charset=KOI8-R"),
        *((JSON.encode(it), "") for it in ("utf-8-sig", "utf-16")),
    ],
    ids=range(6),
)
def test_formats_and_character_sets_give_the_same_item(body, content_type):
    [it] = page_in(body, content_type).items
    assert (it.title, it.text, it.link) == ("Мёд", "Пчёлы", "https://example.org/a")
    assert it.at.isoformat() == "2026-03-02T08:00:00+00:00"


def test_a_broken_feed_gives_its_whole_items_or_a_plain_error(tmp_path):
    broken = rss(("Tea & toast", "At four"), HIVES)[:-50].encode()
    assert [it.title for it in page_in(broken).items] == ["Tea & toast"]
    assert page_in(b'{"items": [7, {"id": 1, "title": []}], "next_url": "2"}').next == "2"
    (file := tmp_path / "feed.xml").write_text(rss(HIVES))
    for body in (b"", b"<html><p>Sign in", b'{"items": 3}', b'{"items": [', b"\x89PNG\0", bytes(file)):
        with pytest.raises(Refused, match="feed"):
            page_in(body)
