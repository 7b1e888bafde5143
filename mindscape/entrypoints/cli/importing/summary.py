"""What an import took, and what it left and why."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import click

from mindscape.domain.vault.pages.places import is_note
from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.terminal import one_line, print_json

_NO_LOG = "it is no transcript, chat log, Entire log or OTLP export."
_NO_VAULT = "it lies among logs. To read it as a note, name it, or give its folder an `.obsidian`."
_SHOWN = 20
_KEPT = 10_000


@dataclass
class Summary:
    files: Counter[str] = field(default_factory=Counter)
    """How many of each format."""
    runs: set[str] = field(default_factory=set)
    added: int = 0
    messages: int = 0
    """Those of the added events that are a chat log's, or the passages of notes."""
    vault_notes: Counter[str] = field(default_factory=Counter)
    """How many were `read`, `unchanged` and `removed`, and how many `passages` are new."""
    known: int = 0
    position: int | None = None
    skipped: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    """Records of types that are not understood, and are kept as they are."""
    unknown: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    problem_count: int = 0

    def problem(self, path: Path, text: str) -> None:
        self.problem_count += 1
        if len(self.problems) < _KEPT:
            self.problems.append(f"{path}: {text}")

    @property
    def is_news(self) -> bool:
        return bool(
            self.added
            or self.vault_notes["read"]
            or self.vault_notes["removed"]
            or self.files["audio"]
            or self.problems
            or self.unknown
        )

    def show(self, as_json: bool, *, briefly: bool = False) -> None:
        if as_json:
            print_json(vars(self) | {"runs": sorted(self.runs)})
            return
        runs = f" in {counted(len(self.runs), 'run')}" if self.runs else ""
        added = counted(self.added, "event")
        if self.messages:
            messages = counted(self.messages, "message")
            added = messages if self.messages == self.added else f"{added}, {messages} among them"
        vault, lines = self.vault_notes, []
        if vault:
            lines.append(
                f"Notes: {vault['read']:,} new or changed, in {counted(vault['passages'], 'new passage')}; "
                f"{vault['unchanged']:,} unchanged; {vault['removed']:,} removed."
            )
        if not vault or self.known or self.added > vault["passages"]:
            lines.append(
                f"Added {added}{runs}." if briefly else f"Added {added}; {self.known:,} already known."
            )
        if briefly:
            click.echo("\n".join(lines))
        else:
            formats = ", ".join(f"{count:,} of {name}" for name, count in self.files.most_common())
            click.echo(f"Read {counted(self.files.total(), 'file')}{formats and f' ({formats})'}{runs}.")
            click.echo("\n".join(lines))
            if self.skipped:
                click.echo("Passed over:")
                for reason, count in self.skipped.most_common():
                    click.echo(f"{count:>9,}  {reason}")
            if self.kept:
                kinds = ", ".join(f"{count:,} of {kind!r}" for kind, count in self.kept.most_common(_SHOWN))
                click.echo(one_line(f"Kept as notes, not understood: {kinds}."))
        if self.unknown or not briefly:
            unknown = [
                f"{path}: Passed over: {_NO_VAULT if is_note(path) else _NO_LOG}" for path in self.unknown
            ]
            _list(unknown + self.notes, len(unknown) + len(self.notes))
        _list(self.problems, self.problem_count)


def _list(remarks: list[str], total: int) -> None:
    for remark in remarks[:_SHOWN]:
        click.echo(one_line(remark), err=True)
    if total > _SHOWN:
        click.echo(f"… and {total - _SHOWN:,} more; --json lists them.", err=True)
