"""A page of an RSS, Atom or JSON feed."""

import io
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit

from mindscape.application.senses.feeds.observer import Stamp
from mindscape.domain.errors import Refused
from mindscape.domain.senses.feeds.items import Item, Page, without_secrets
from mindscape.domain.text import storable
from mindscape.infrastructure.channels.fetching import fetch
from mindscape.infrastructure.channels.html_text import text_of_html

_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5"
_MOST_ITEMS = 1000
_LONGEST_MARKUP = 100_000
_LONGEST_TITLE = 300
_LONGEST_LINK = 500
_LONGEST_STAMP = 200
_NO_FEED = "The answer is no RSS, Atom or JSON feed. If the address is a web page's, give that of its feed."


def read_page(feed: str, address: str, stamp: Stamp, seconds: float = 30) -> tuple[Page, Stamp] | None:
    found = fetch(address, accept=_ACCEPT, etag=stamp.etag, last_modified=stamp.modified, seconds=seconds)
    if found.checked().is_unchanged:
        return None
    page = page_in(found.body, found.headers.get("content-type", ""))
    safe = partial(without_secrets, address=feed)
    items = [replace(it, title=safe(it.title), text=safe(it.text), link=safe(it.link)) for it in page.items]
    marks = (it if it and len(it) <= _LONGEST_STAMP else "" for it in (found.etag, found.last_modified))
    return Page(items, page.next and _of_same_origin(found.address, page.next)), Stamp(*marks)


def page_in(body: bytes, content_type: str = "") -> Page:
    """Servers often give the wrong type, so only its character set counts."""
    is_json = body[:200].translate(None, b"\0\xef\xbb\xbf\xfe\xff").lstrip().startswith(b"{")
    return _of_json(body) if is_json else _of_xml(body, content_type)


def _of_same_origin(address: str, link: str) -> str | None:
    with suppress(ValueError):
        here, there = urlsplit(address), urlsplit(urljoin(address, link))
        if (here.scheme, here.hostname, here.port) == (there.scheme, there.hostname, there.port):
            return there._replace(netloc=here.netloc).geturl()  # With its user and password.
    return None


def _of_xml(body: bytes, content_type: str) -> Page:
    import feedparser

    charset = re.search(r"charset=[\"']?([\w-]+)", content_type, re.IGNORECASE)
    headers = {"content-type": "application/xml" + (f"; charset={charset[1]}" if charset else "")}
    try:
        # A stream, since it would try bytes as a file's name. Its sanitiser would uncover hidden text.
        found = feedparser.parse(
            io.BytesIO(body), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except (ValueError, OverflowError, LookupError, AssertionError):
        raise Refused("The feed is too broken to be read.") from None
    if not found.get("version"):
        raise Refused(_NO_FEED)
    entries, ending = found.entries, body.replace(b"\0", b"")[-4000:]
    if found.bozo and not re.search(rb"</(\w+:)?(rss|feed|RDF)\s*>", ending):
        entries = entries[:-1]  # The last may be a half, and would then never be read whole.
    if found.bozo and not entries:
        raise Refused("The feed is broken, and no item in it can be read.")
    following = (it.get("href") for it in found.feed.get("links", ()) if it.get("rel") == "next")
    return Page([_of_entry(it) for it in entries[:_MOST_ITEMS]], next(following, None))


def _of_entry(entry: Mapping[str, Any]) -> Item:
    def plain(detail: Mapping[str, str] | None) -> str:
        value = (detail or {}).get("value", "")[:_LONGEST_MARKUP]
        return text_of_html(value) if detail and "html" in detail.get("type", "") else value

    details = (*entry.get("content", ())[:2], entry.get("summary_detail"))
    at = None
    if parsed := entry.get("published_parsed") or dict(entry).get("updated_parsed"):
        with suppress(ValueError):
            at = datetime(*parsed[:6]).replace(tzinfo=UTC)  # noqa: DTZ001
    text = max(map(plain, details), key=len)
    return _item(plain(entry.get("title_detail")), text, entry.get("id", ""), entry.get("link", ""), at)


def _of_json(body: bytes) -> Page:
    try:
        found = json.loads(body, strict=False)
    except (ValueError, RecursionError):
        raise Refused("The feed is no valid JSON.") from None
    if not isinstance(found.get("items"), list):
        raise Refused(_NO_FEED)
    items = [_of_object(it if isinstance(it, dict) else {}) for it in found["items"][:_MOST_ITEMS]]
    return Page(items, _string(found, "next_url") or None)


def _string(fields: Mapping[str, Any], *names: str) -> str:
    values = (fields.get(name) for name in names)
    return next((str(it)[:_LONGEST_MARKUP] for it in values if it and isinstance(it, str | int)), "")


def _of_object(it: Mapping[str, Any]) -> Item:
    at = None
    with suppress(ValueError, OverflowError):
        at = datetime.fromisoformat(_string(it, "date_published", "date_modified"))
        at = at if at.tzinfo else at.replace(tzinfo=UTC)
    text = _string(it, "content_text") or text_of_html(_string(it, "content_html")) or _string(it, "summary")
    return _item(_string(it, "title"), text, _string(it, "id"), _string(it, "url", "external_url"), at)


def _item(title: str, text: str, id: str, link: str, at: datetime | None) -> Item:
    title, text, id, link = (storable(it).strip() for it in (title, text, id, link))
    is_shown = len(link) <= _LONGEST_LINK and re.fullmatch(r"https?://[^\s/@]+(/\S*)?", link)
    return Item(" ".join(title.split())[:_LONGEST_TITLE], text, id or link, link if is_shown else "", at)
