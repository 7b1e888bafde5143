"""Each of our parsers, with valid inputs, and joined to whatever stores its results in the product."""

import gzip
import io
import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from types import SimpleNamespace
from unittest.mock import patch
from zlib import crc32
from zoneinfo import ZoneInfo

import msgspec
import zstandard

from mindscape.application.backups.exporting import export_log
from mindscape.application.clock import now
from mindscape.application.control.policy import apply_policy
from mindscape.application.memory.remembering import import_messages
from mindscape.application.senses.calendar import CalendarHead
from mindscape.application.senses.connecting import Connecting, connect_channel
from mindscape.application.senses.mail.reading import MailHead
from mindscape.application.senses.omi.receiving import import_delivery
from mindscape.application.senses.telegram import TelegramHead
from mindscape.application.senses.visit import Visit
from mindscape.application.senses.webhook import take_delivery
from mindscape.application.spans import record_spans
from mindscape.application.testimony import record_testimony
from mindscape.application.vault.shelving import Shelving
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.policy.shell import read_script
from mindscape.domain.errors import Refused
from mindscape.domain.masking import mask, may_hold_secret
from mindscape.domain.memory.classifier import classify_text
from mindscape.domain.memory.dates import periods_in
from mindscape.domain.memory.extraction import rules
from mindscape.domain.memory.messages import Addressed
from mindscape.domain.memory.recall.question import LONGEST_QUERY, read_question
from mindscape.domain.senses.forms import ChannelKind
from mindscape.domain.senses.omi.deliveries import is_memory, live_of, memory_of
from mindscape.domain.talk.selection import checked_selection
from mindscape.domain.testimony import Glimpse, Note
from mindscape.domain.text import storable
from mindscape.entrypoints.cli import patterns
from mindscape.graphql.connections import window
from mindscape.infrastructure.backups.archive import opened
from mindscape.infrastructure.backups.exported import ExportReader, is_export
from mindscape.infrastructure.backups.ledger import LedgerFile
from mindscape.infrastructure.channels import telegram_api
from mindscape.infrastructure.channels.credentials import CredentialFiles
from mindscape.infrastructure.channels.feeds import page_in
from mindscape.infrastructure.channels.fetching import Fetched
from mindscape.infrastructure.channels.html_text import text_of_html
from mindscape.infrastructure.channels.ical import agenda_of
from mindscape.infrastructure.extractors.lists import load_lexicon
from mindscape.infrastructure.sources import junit, subtitles
from mindscape.infrastructure.sources.chat_logs import ChatLog, is_chat_log
from mindscape.infrastructure.sources.hooks import permissions
from mindscape.infrastructure.sources.hooks.claude_code import read_hook
from mindscape.infrastructure.sources.hooks.sessions import Sessions
from mindscape.infrastructure.sources.omi import omi_deliveries
from mindscape.infrastructure.sources.otlp import files
from mindscape.infrastructure.sources.otlp.export import read_export
from mindscape.infrastructure.sources.otlp.json import parse_json
from mindscape.infrastructure.sources.otlp.logs import read_logs
from mindscape.infrastructure.sources.otlp.metrics import count_points
from mindscape.infrastructure.sources.transcripts.reading import Source
from mindscape.infrastructure.sources.transcripts.tail import Tail
from mindscape.infrastructure.sources.vaults.following import Follower
from mindscape.settings import MIB, Settings
from tests.robustness import samples
from tests.robustness.filling import OneLetter
from tests.robustness.mutating import as_bytes
from tests.support.backups import backed_up
from tests.support.installation import CAUSE
from tests.support.logs import logs_as_protobuf
from tests.support.otlp import NOON, as_protobuf, nanos
from tests.support.readings import episode
from tests.support.scratch import CHECKOUT


class Bench:
    """A workspace and a folder. No channel here has a head that opens a connection."""

    def __init__(self, installation, folder):
        self.installation, self.folder, self.workspace = installation, folder, installation.workspace()
        self.owner = Principal("owner", Role.OWNER, self.workspace.name)
        self.sessions, self._channels = Sessions(), {}

    def file(self, data, name="input"):
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def record(self, spans=(), testimony=()):
        rates = self.installation.storage.rates
        if spans:
            record_spans(self.workspace, rates, spans, self.owner)
        if testimony := [each for each in testimony if isinstance(each, Glimpse | Note)]:
            record_testimony(self.workspace, rates, testimony, self.owner, 64)

    def remember(self, messages):
        """As `mindscape import` hands them to the server."""
        sent = msgspec.json.decode(msgspec.json.encode(list(messages)), type=list[Addressed])
        import_messages(self.workspace, sent, self.owner, now(), MIB)

    def visit(self, kind, secrets=None, **options):
        if kind not in self._channels:
            given = Connecting(kind=ChannelKind(kind), name=kind, options=options, secrets=secrets or {})
            connect_channel(self.workspace, given, CredentialFiles(self.folder), CAUSE)
            self._channels[kind] = self.workspace.channels().named(kind)
        return Visit(
            self.workspace, self._channels[kind], MIB, secrets or {}, threading.Event(), lambda: NOON
        )

    @cached_property
    def exported(self):
        self.installation.record(self.workspace, samples.traces(1)[1])
        return b"".join(export_log(self.installation.storage.views, self.workspace.name))

    @cached_property
    def backup(self):
        return backed_up(self.installation, Settings(home=self.folder, database_url=self.installation.url))


@dataclass(frozen=True)
class Parser:
    take: object
    valid: object
    """From a bench and a number to inputs: bytes, texts, JSON values, or a tuple of lines of JSON."""
    from_file: bool


PARSERS = {}


def parser(valid, from_file=False):
    def listed(take):
        PARSERS[take.__name__] = Parser(take, valid if callable(valid) else lambda *_: valid, from_file)
        return take

    return listed


def numbered(sample):
    return lambda _, number: sample(number)


def packed(data, random):
    wide = data.decode(errors="replace").encode("utf-16")
    return random.choice([gzip.compress(data, 1, mtime=0), zstandard.compress(data, 1), wide])


def _text(data):
    """As GraphQL hands it on."""
    return storable(data.decode(errors="surrogateescape"))


def _check_storable(value):
    assert b"\\u0000" not in msgspec.json.encode(value).replace(b"\\\\", b"")


@parser(numbered(samples.traces))
def otlp_json(bench, data, is_json=True):
    export = read_export(data, is_json=is_json, nesting=64)
    bench.record(export.spans, export.testimony)


@parser(lambda _, number: [as_protobuf(it) for it in samples.traces(number)[:5]])
def otlp_protobuf(bench, data):
    otlp_json(bench, data, is_json=False)


@parser(lambda _, number: [*(found := samples.log_exports(number)), logs_as_protobuf(found[number % 8])])
def otlp_logs(bench, data):
    options = {"key": bench.workspace.store.key, "now_ns": nanos(0), "is_hooked": lambda _: False}
    export = read_logs(data, is_json=data[:1] != b"\n", nesting=64, **options)
    bench.record(export.spans, export.testimony)


@parser([*samples.metrics(0), b"\n\n\x12\x08\x12\x06\x3a\x04\n\x02\x58\x01"])
def otlp_metrics(_, data):
    assert count_points(data, is_json=data[:1] != b"\n") >= 0


def _otlp_files(_, number):
    found = samples.traces(number)
    whole = as_protobuf(found[1])
    return [found[3], tuple(found[:2]), whole, 2 * (len(whole).to_bytes(4) + whole)]


@parser(_otlp_files, from_file=True)
def otlp_files(bench, data):
    files.may_be_otlp(path := bench.file(data))
    for found in files.read_file(path, lambda _: None):
        if isinstance(found, files.Payload):
            otlp_json(bench, found.body, "json" in found.content_type)


@parser(lambda _, number: list(map(tuple, samples.transcripts(number))), from_file=True)
def transcripts(bench, data):
    found = list(Tail(Source(bench.file(data), 64 * MIB)).advance())
    msgspec.json.encode([each for each in found if isinstance(each, Glimpse | Note)])
    bench.record(testimony=found)


@parser(lambda _, number: [tuple(samples.hooks(number))])
def hooks(bench, data):
    glimpses = []
    for line in data.splitlines():
        try:
            hook = parse_json(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(hook, dict):
            with suppress(Refused):
                glimpses += read_hook(hook, bench.sessions, bench.workspace.name, nanos(0))
                permissions.end_in(hook, "claude-code")
                permissions.call_in(hook, "claude-code", None)
    bench.record(testimony=glimpses)


@parser(lambda _, number: [tuple(samples.chat_log(number))], from_file=True)
def chat_logs(bench, data):
    is_chat_log(path := bench.file(data), 64 * MIB, asked_for=False)
    found = ChatLog(path, 64 * MIB, None, "log").advance()
    bench.remember(each[1] for each in found if isinstance(each, tuple))


@parser([samples.JUNIT])
def junit_reports(_, data):
    junit.count_tests(io.BytesIO(data), counts := junit.Counts())
    _check_storable(counts)


@parser(numbered(samples.omi), from_file=True)
def omi(bench, data):
    for value in omi_deliveries(bench.file(data), 64 * MIB) or ():
        delivery = memory_of(value) if is_memory(value) else live_of(value)
        import_delivery(bench.workspace, bench.owner, None, delivery, NOON, MIB)


@parser([samples.SRT, samples.VTT], from_file=True)
def subtitle_files(bench, data):
    if subtitles.is_subtitles(path := bench.file(data)):
        said, _ = subtitles.read_subtitles(path, 64 * MIB)
        bench.remember(Addressed(text=it.text, speaker=it.speaker) for it in said)


@parser([samples.NOTE])
def notes(bench, data):
    (bench.folder / ".obsidian").mkdir(exist_ok=True)
    bench.file(data, "Allotment.md")
    Follower(bench.folder, str(crc32(data)), MIB).take(Shelving(bench.workspace, bench.owner, now, MIB))


@parser(numbered(samples.webhooks))
def webhooks(bench, data):
    take_delivery(bench.visit("webhook"), data)


@parser(numbered(samples.telegram))
def telegram(bench, data):
    pages = [Fetched(200, b'{"ok": true, "result": [%s]}' % it, {}, "") for it in (data, b"")]
    visit = bench.visit("telegram", {"token": "1:made-up"}, me="7", api="http://127.0.0.1")
    with patch.object(telegram_api, "fetch", side_effect=pages):
        TelegramHead(telegram_api.BotApi()).look(visit)


@cache
def _calendars():
    """One for each event."""
    text = (CHECKOUT / "tests/senses/chats/week.ics").read_text()
    start, *events = text.replace("END:VCALENDAR", "").split("BEGIN:VEVENT")
    return [f"{start}BEGIN:VEVENT{event.rstrip()}\nEND:VCALENDAR\n" for event in events]


@parser(lambda *_: _calendars())
def calendars(bench, data):
    def unfold(data, today, zone):
        agenda = agenda_of(data, today, ZoneInfo(zone))
        return msgspec.json.decode(msgspec.json.encode(agenda), type=type(agenda))

    head = CalendarHead(SimpleNamespace(get=lambda _: data, unfold=unfold))
    head.look(bench.visit("calendar", {"address": str(bench.folder / "unread.ics")}))


@parser([samples.RSS, samples.ATOM, samples.JSON_FEED])
def feeds(_, data):
    _check_storable(page_in(data).items)


@parser([samples.MAIL])
def mail(bench, data):
    visit = bench.visit("imap", {"password": "made-up"}, host="127.0.0.1", user="me@example.com")
    MailHead(OneLetter(data)).look(visit)


@parser([samples.HTML])
def html(_, data):
    assert isinstance(text_of_html(_text(data)), str)


@parser(lambda bench, _: [tuple(map(json.loads, bench.exported.splitlines()))], from_file=True)
def exported_logs(bench, data):
    is_export(path := bench.file(data))
    with path.open("rb") as file:
        reader = ExportReader(file, 64 * MIB)
        assert len(list(reader.events())) == max(0, reader.header.head)
        reader.finish()


@parser(lambda bench, _: [bench.backup.read_bytes()])
def backups(bench, data):
    with opened(bench.file(data)) as archive:
        archive.check()


@parser([samples.LEDGER])
def ledgers(bench, data):
    list(LedgerFile(bench.file(data)).entries())


@parser([samples.POLICY, (CHECKOUT / "mindscape/entrypoints/cli/policy/starter.yaml").read_text()])
def policies(bench, data):
    apply_policy(bench.workspace, _text(data), "shop", CAUSE)


@parser([samples.SCRIPT])
def shell_commands(_, data):
    read_script(_text(data)).may_run(read_script("rm -rf").commands[0])


@parser([samples.PATTERN])
def pattern_files(_, data):
    _check_storable(patterns._read(io.BytesIO(data)))


@parser([samples.PROSE, *samples.PROSE.splitlines()[:5]])
def extraction(_, data):
    reading = rules.read(episode(text := _text(data), "Ana"), load_lexicon())
    assert all(0 <= it.start <= it.end <= len(text) for it in reading.mentions)
    classify_text(text)


@parser(samples.PROSE.splitlines()[:2])
def dates(_, data):
    text = _text(data)[:LONGEST_QUERY]
    for at in (NOON, NOON.replace(year=1002), NOON.replace(year=8997)):
        assert all(it.first <= it.last for it in periods_in(text, at, ahead=len(text) % 2 == 0))
    read_question(text, NOON, lambda _: False)


@parser([samples.PROSE, samples.SECRETS])
def masking(_, data):
    masked = mask(text := _text(data))
    assert masked == text or may_hold_secret(msgspec.json.encode(text))
    _check_storable(masked)


@parser(["MTc3MjQ1MjgwMDphYmM=", f"span:{'a' * 32}:{'b' * 16}", "period:1772452800000:1772452900000"])
def cursors_and_keys(_, data):
    with suppress(Refused):
        checked_selection([_text(data)])
    _check_storable(window(Settings(), 1, _text(data), None, None).after)


def serialised(value):
    if isinstance(value, bytes | str):
        return value if isinstance(value, bytes) else as_bytes(value)
    return "".join(f"{json.dumps(it)}\n" for it in (value if isinstance(value, tuple) else [value])).encode()
