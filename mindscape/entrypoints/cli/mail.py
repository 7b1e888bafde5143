"""`mindscape mail`: what has come, and the replies to it."""

import sys
import time
from typing import Any

import click

from mindscape.domain.errors import NotFound, Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    print_table,
    prose,
    text_given,
    workspace_option,
)

_FIELDS = """id channel arrivedAt senderName sender subject text attachments scope key triage reason
    reply { stage sender to subject body byModel recalled { message text }
        action problem obstacle inDoubt }"""
_PATIENCE = 90
_id = click.argument("id", type=click.IntRange(1, 2**53))


@click.group()
def mail() -> None:
    """Read the mail that `mindscape connect imap` brings, and reply to it."""


@mail.command("list")
@click.option("--all", "everything", is_flag=True, help="Not only what still needs a reply.")
@click.option("--first", type=int, default=50, show_default=True, help="How many.")
@workspace_option
@json_option
def list_mails(everything: bool, first: int, workspace: str | None, as_json: bool) -> None:
    """List the mail that needs a reply, the latest first."""
    narrowed = "" if everything else ", triage: NEEDS_REPLY, open: true"
    query = f"query($first: Int!) {{ mails(first: $first{narrowed}) {{ {_FIELDS} }} }}"
    found = Client(workspace).ask(query, first=first)["mails"]
    if as_json:
        print_json(found)
    elif found:
        rows = [
            [it["id"], _plain(it["triage"]), _plain(it["reply"]["stage"]), it["sender"], it["subject"][:60]]
            for it in found
        ]
        print_table(["id", "triage", "reply", "from", "subject"], rows)
    else:
        click.echo("No mail has been read." if everything else "No mail needs a reply. --all lists the rest.")


@mail.command()
@_id
@workspace_option
@json_option
def show(id: int, workspace: str | None, as_json: bool) -> None:
    """Show one, with its reply."""
    found = _fetched(Client(workspace), id)
    if not as_json:
        click.echo(one_line(f"From: {found['senderName']} <{found['sender'] or 'no address'}>"))
        click.echo(one_line(f"Subject: {found['subject']}"))
        click.echo(f"Triage: {_plain(found['triage'])}. {found['reason']}\n")
        click.echo("".join(f"> {line}\n" for line in prose(found["text"]).splitlines()))
    _tell(found, as_json)


@mail.command()
@_id
@workspace_option
@json_option
def draft(id: int, workspace: str | None, as_json: bool) -> None:
    """Have the language model draft the reply, in place of any draft."""
    client = Client(workspace)
    client.command("draftMailReply", {"id": id})
    _finish(_past(client, id, "DRAFTING"), as_json)


@mail.command()
@_id
@click.argument("words", nargs=-1)
@workspace_option
@json_option
def edit(id: int, words: tuple[str, ...], workspace: str | None, as_json: bool) -> None:
    """Write the reply yourself, as arguments or on standard input."""
    client = Client(workspace)
    client.command("editMailReply", {"id": id, "body": text_given(words, "the reply")})
    _tell(_fetched(client, id), as_json)


@mail.command()
@_id
@click.option("--again", is_flag=True, help="Although an earlier attempt may have gone.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask. The trust gate still does.")
@workspace_option
@json_option
def send(id: int, again: bool, yes: bool, workspace: str | None, as_json: bool) -> None:
    """Put the draft before the trust gate. It is sent once that allows it."""
    client = Client(workspace)
    reply = _fetched(client, id)["reply"]
    if reply["obstacle"] or reply["body"] is None:
        raise Refused(reply["obstacle"] or f"There is no draft. Write one with `mindscape mail edit {id}`.")
    if not yes:
        click.echo(_message(reply), err=True)
        if not (sys.stdin.isatty() and click.confirm("Send it?", err=True)):
            raise Refused("Nothing was sent. To go on unasked, pass --yes.")
    client.command("sendMailReply", {"id": id, "body": reply["body"], "again": again})
    _finish(_past(client, id, "SENDING"), as_json, with_message=yes)


@mail.command()
@_id
@workspace_option
@json_option
def dismiss(id: int, workspace: str | None, as_json: bool) -> None:
    """Say that it needs no reply from here."""
    client = Client(workspace)
    client.command("dismissMail", {"id": id})
    _tell(_fetched(client, id), as_json, with_message=False)


def _plain(name: str) -> str:
    return name.lower().replace("_", " ")


def _fetched(client: Client, id: int) -> Any:
    if (
        found := client.ask(f"query($id: BigInt!) {{ mail(id: $id) {{ {_FIELDS} }} }}", id=id)["mail"]
    ) is None:
        raise NotFound("No mail has that id. `mindscape mail list` shows them.")
    return found


def _past(client: Client, id: int, stage: str) -> Any:
    deadline = time.monotonic() + _PATIENCE
    while (found := _fetched(client, id))["reply"]["stage"] == stage and time.monotonic() < deadline:
        time.sleep(0.2)
    return found


def _message(reply: Any) -> str:
    head = (f"From: {reply['sender'] or '-'}", f"To: {reply['to'] or '-'}", f"Subject: {reply['subject']}")
    recalled = (f"The draft may give away: {it['text'][:200]}" for it in reply["recalled"])
    return "\n".join((*map(one_line, head), "", prose(reply["body"]), "", *map(one_line, recalled)))


def _tell(found: Any, as_json: bool, *, with_message: bool = True) -> None:
    if as_json:
        print_json(found)
        return
    reply = found["reply"]
    if with_message and reply["body"]:
        click.echo(_message(reply))
    click.echo(one_line(f"Reply: {_plain(reply['stage'])}. {reply['problem'] or ''}".strip()))
    if reply["stage"] == "WAITING":
        click.echo(f"`mindscape approvals approve {reply['action'][:8]}` sends it.")


def _finish(found: Any, as_json: bool, *, with_message: bool = True) -> None:
    _tell(found, as_json, with_message=with_message)
    sys.exit(bool(found["reply"]["problem"]))
