"""Reading files of any format, once or as they grow."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from mindscape.domain.errors import Unavailable
from mindscape.domain.notes import NoteKind
from mindscape.domain.testimony import Glimpse, Note
from mindscape.domain.text import storable
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.importing.chat_logs import send_chat_log
from mindscape.entrypoints.cli.importing.exported import send_export
from mindscape.entrypoints.cli.importing.omi import send_omi_file
from mindscape.entrypoints.cli.importing.sending import Sender
from mindscape.entrypoints.cli.importing.speech import is_audio, is_settled, send_recording, send_subtitles
from mindscape.entrypoints.cli.importing.summary import Summary
from mindscape.entrypoints.cli.importing.vaults import send_vault
from mindscape.infrastructure.backups.exported import is_export
from mindscape.infrastructure.sources.chat_logs import ChatLog, is_chat_log
from mindscape.infrastructure.sources.otlp.files import Payload, Problem, may_be_otlp, read_file
from mindscape.infrastructure.sources.subtitles import is_subtitles
from mindscape.infrastructure.sources.transcripts.batches import Batches
from mindscape.infrastructure.sources.transcripts.folders import files_below, is_companion
from mindscape.infrastructure.sources.transcripts.reading import Skipped
from mindscape.infrastructure.sources.transcripts.tail import Unread
from mindscape.infrastructure.sources.transcripts.watching import PACE, Tails
from mindscape.infrastructure.sources.vaults.following import Follower

_UNKNOWN = (
    "This is no transcript of Claude Code or Codex, Entire log, OTLP trace export or chat log in JSON Lines."
    " A Markdown note is known by its ending, .md. Nor is it audio or subtitles."
)
_HALF_A_LINE = "It ends in half a line, which is read once it is whole."
_RETRY_SECONDS = 2


@dataclass(frozen=True)
class _File:
    path: Path
    stat: os.stat_result
    name: Path
    asked_for: bool = False


class Importer:
    def __init__(self, client: Client, scope: str | None = None) -> None:
        self._scope = scope
        self._chat_logs: dict[Path, ChatLog] = {}
        self._client = client
        self._tails = Tails(client.settings.max_line_bytes)
        self._followers: list[Follower] = []

    def take(self, paths: Sequence[Path], report: Callable[[int, int], None], *, watching: bool) -> Summary:
        summary = Summary()
        most = self._client.settings.max_message_bytes
        self._followers = [Follower(path, self._scope, most) for path in paths]
        with ExitStack() as spooled:
            files: list[_File] = []
            for follower in self._followers:
                send_vault(follower, self._client, summary, report)
                named, rest = follower.path, follower.rest()
                found = (file for path in rest for file in _files(path, summary, spooled, path == named))
                files += (file for file in found if not follower.covers(file.path))
            total = sum(file.stat.st_size for file in files)
            self._read(files, summary, lambda done: report(done, total), watching=watching)
        return summary

    def watch(self) -> Iterator[Summary]:
        """It outlasts the server: what could not be sent is read again."""
        away = False
        while True:
            time.sleep(_RETRY_SECONDS if away else PACE)
            summary = Summary()
            roots = [(path, None) for follower in self._followers for path in follower.rest()]
            files = [_File(path, stat, path) for path, stat in self._tails.changed(roots)]
            files = [file for file in files if not any(each.covers(file.path) for each in self._followers)]
            try:
                for follower in filter(Follower.is_due, self._followers):
                    send_vault(follower, self._client, summary)
                self._read(files, summary, lambda _: None, watching=True)
            except Unavailable as error:
                if not away:
                    click.echo(f"{error} Trying again until it is back.", err=True)
                away = True
                self._tails.forget(file.path for file in files)
                self._chat_logs.clear()
                continue
            away = away and not files
            if summary.is_news:
                yield summary

    def _read(
        self, files: list[_File], summary: Summary, report: Callable[[int], None], *, watching: bool
    ) -> None:
        done = 0
        with closing(Sender(self._client, summary)) as sender:
            batches = Batches(sender.send)
            for file in files:
                try:
                    for read in self._file(file, summary, batches, sender, watching=watching):
                        report(done + read)
                except OSError as error:
                    summary.problem(file.name, f"{error.strerror}.")
                    self._tails.keep(file.path, file.stat, None)
                done += file.stat.st_size
            batches.flush()
            sender.wait()

    def _file(
        self, file: _File, summary: Summary, batches: Batches, sender: Sender, *, watching: bool
    ) -> Iterator[int]:
        """Yields how many of its bytes have been read."""
        if is_export(file.path):
            send_export(self._client, file.path, file.name, file.asked_for, summary)
            self._tails.keep(file.path, file.stat, None)
            return
        if send_omi_file(self._client, file.path, file.name, self._scope, summary):
            self._tails.keep(file.path, file.stat, None)
            return
        limit = self._client.settings.max_line_bytes
        if (sounds := is_audio(file.path, file.asked_for)) or is_subtitles(file.path):
            yield from self._speech(file, sounds, summary, sender, watching=watching)
            return
        tail, damaged = self._tails.tail(file.path), False
        for number, found in enumerate(tail.advance()):
            if isinstance(found, Skipped):
                summary.skipped[found.reason] += 1
            elif isinstance(found, Unread):
                summary.problem(file.name, found.text)
                damaged = True
            else:
                batches.add(found, file.name)
                if isinstance(found, Glimpse) and found.span.run_id:
                    summary.runs.add(found.span.run_id)
                elif isinstance(found, Note) and found.note.kind is NoteKind.RECORD:
                    summary.kept[found.name[:80]] += 1
            if number % 500 == 0:
                yield tail.progress
        self._tails.keep(file.path, file.stat, tail if watching else None)
        if tail.format is not None:
            summary.files[tail.format.name] += 1
            if tail.mid_line:
                summary.notes.append(f"{file.name}: {_HALF_A_LINE}")
        elif not file.stat.st_size:
            summary.skipped["empty files"] += 1
        elif not damaged and may_be_otlp(file.path):
            yield from _export(file, summary, sender)
        elif not damaged and is_chat_log(
            file.path, limit, asked_for=file.asked_for or file.path in self._chat_logs
        ):
            yield from self._chat_log(file, summary, sender, watching=watching)
        elif not damaged:
            _unknown(file, summary)

    def _speech(
        self, file: _File, sounds: bool, summary: Summary, sender: Sender, *, watching: bool
    ) -> Iterator[int]:
        """Each state of a file that grows would be another recording, so it is left until it rests."""
        if watching and not is_settled(file.path):
            self._tails.forget([file.path])
            return
        given = file.path, file.name, self._scope
        if sounds:
            for share in send_recording(self._client, *given, summary, watching=watching):
                yield int(share * file.stat.st_size)
        else:
            send_subtitles(*given, self._client.settings.max_line_bytes, summary, sender)
        self._tails.keep(file.path, file.stat, None)

    def _chat_log(self, file: _File, summary: Summary, sender: Sender, *, watching: bool) -> Iterator[int]:
        name = storable(file.name.name.partition(".")[0]) if file.name == file.path else ""
        log = self._chat_logs.pop(file.path, None) or ChatLog(
            file.path, self._client.settings.max_line_bytes, self._scope, name.strip() or None
        )
        yield from send_chat_log(log, file.name, summary, sender)
        summary.files["chat log"] += 1
        if log.mid_line:
            summary.notes.append(f"{file.name}: {_HALF_A_LINE}")
        if watching:
            self._chat_logs[file.path] = log


def _export(file: _File, summary: Summary, sender: Sender) -> Iterator[int]:
    progress, sent = [0], False
    problems = []
    for item in read_file(file.path, progress.append):
        if isinstance(item, Payload):
            sender.export(file.name, item)
            sent = True
        elif isinstance(item, Problem):
            problems.append(item.text)
        else:
            summary.notes.append(f"{file.name}: {item.text}")
        yield progress.pop() if progress else 0
    if sent:
        summary.files["OTLP"] += 1
    if problems and not sent and not file.asked_for:
        _unknown(file, summary)
    else:
        for problem in problems:
            summary.problem(file.name, problem)


def _unknown(file: _File, summary: Summary) -> None:
    if file.asked_for:
        summary.problem(file.name, _UNKNOWN)
    else:
        summary.unknown.append(str(file.name))


def _files(path: Path, summary: Summary, spooled: ExitStack, named: bool) -> Iterator[_File]:
    def failed(error: OSError) -> None:
        summary.problem(error.filename or path, f"{error.strerror}.")

    try:
        if path.is_dir():
            for found, stat in files_below(path, failed):
                if is_companion(found):
                    summary.skipped["files that go with a transcript"] += 1
                else:
                    yield _File(found, stat, found)
        elif path.is_file() and str(path) != "-":
            yield _File(path, path.stat(), path, asked_for=named and not is_companion(path))
        else:
            # A pipe can be read only once, and telling the format takes a first look.
            copy = Path(spooled.enter_context(TemporaryDirectory(prefix="mindscape-"))) / "-"
            with sys.stdin.buffer if str(path) == "-" else path.open("rb") as pipe, copy.open("wb") as file:
                shutil.copyfileobj(pipe, file)
            yield _File(copy, copy.stat(), path, asked_for=True)
    except OSError as error:
        failed(error)
