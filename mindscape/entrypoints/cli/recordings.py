"""`mindscape recordings` and `mindscape speakers`."""

import click

from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_RECORDINGS = """query($first: Int!) {
  recordings(first: $first) { id name scope conversation state progress seconds messages problem traceId }
}"""
_SPEAKERS = """query($scope: String, $conversation: String!) {
  speakers(scope: $scope, conversation: $conversation) { name messages sample }
}"""
_scope_option = click.option("--scope", metavar="NAME", help="The conversation's.  [default: default]")


@click.group()
def recordings() -> None:
    """Audio that was handed in to be transcribed."""


@recordings.command("list")
@click.option("--limit", default=20, show_default=True, help="How many, the newest first.")
@workspace_option
@json_option
def list_recordings(limit: int, workspace: str | None, as_json: bool) -> None:
    """Show how far each is, and what holds any up."""
    found = Client(workspace).ask(_RECORDINGS, first=limit)["recordings"]
    if as_json:
        print_json(found)
    elif not found:
        click.echo("There is no recording. `mindscape import` takes wav, mp3, m4a and ogg files.")
    else:
        rows = [
            [it["conversation"], it["state"].lower(), f"{it['progress']:.0%}", it["messages"], it["problem"]]
            for it in found
        ]
        print_table(["conversation", "state", "done", "messages", "problem"], rows)


@click.group()
def speakers() -> None:
    """Who speaks in a conversation."""


@speakers.command("list")
@click.argument("conversation")
@_scope_option
@workspace_option
@json_option
def list_speakers(conversation: str, scope: str | None, workspace: str | None, as_json: bool) -> None:
    """Show each with a line to know them by."""
    found = Client(workspace).ask(_SPEAKERS, scope=scope, conversation=conversation)["speakers"]
    if as_json:
        print_json(found)
    elif not found:
        click.echo("No conversation of that name has speakers. `mindscape recordings list` shows some.")
    else:
        print_table(["speaker", "messages", "says"], [list(it.values()) for it in found])


@speakers.command("name")
@click.argument("conversation")
@click.argument("speaker")
@click.argument("name")
@_scope_option
@workspace_option
@json_option
def name_speaker(
    conversation: str, speaker: str, name: str, scope: str | None, workspace: str | None, as_json: bool
) -> None:
    """Give a speaker a name, for their earlier and later messages in that conversation.

    \b
    mindscape speakers name standup "Speaker 2" Ada
    """
    given = {"scope": scope, "conversation": conversation, "speaker": speaker, "name": name}
    receipt = Client(workspace).command("nameSpeaker", given, "messages")
    if as_json:
        print_json(receipt)
    else:
        click.echo(one_line(f"{speaker} is now {name}, in {counted(receipt['messages'], 'message')}."))
