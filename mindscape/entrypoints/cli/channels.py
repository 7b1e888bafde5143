"""`mindscape channels`, and a command of `mindscape connect` for each kind of channel."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from mindscape.domain.senses.forms import FORMS, ChannelKind, Field, Form
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.feeds import feeds
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_CHANNELS = "{ channels { name kind scope everySeconds options { name value } heard changedAt problem } }"
_FIRST_LOOK = 15


@click.group()
def channels() -> None:
    """List and remove the channels that `mindscape connect` has set up."""


channels.add_command(feeds)


@channels.command("list")
@workspace_option
@json_option
def list_channels(workspace: str | None, as_json: bool) -> None:
    """List them, with what keeps any from being read."""
    found = Client(workspace).ask(_CHANNELS)["channels"]
    if as_json:
        print_json(found)
    elif found:
        rows = [[it["name"], it["kind"].lower(), it["scope"], it["heard"], it["problem"]] for it in found]
        print_table(["name", "kind", "scope", "heard", "problem"], rows)
    else:
        click.echo(f"No channel is set up. `mindscape connect` takes {', '.join(ChannelKind)}.")


@channels.command()
@click.argument("name")
@workspace_option
@json_option
def remove(name: str, workspace: str | None, as_json: bool) -> None:
    """End one's token, and delete its credentials. What it has heard stays."""
    receipt = Client(workspace).command("disconnectChannel", {"name": name})
    if as_json:
        print_json(receipt)
    else:
        click.echo(one_line(f"Removed {name}."))


def _secret(field: Field, address: str | None) -> str:
    """A password is no argument, since other users can see those."""
    if field.name == "address" and address:
        return address if "://" in address else str(Path(address).expanduser().absolute())
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt(field.about, field.default, hide_input=True, show_default=False, err=True))


def _first_look(client: Client, name: str) -> str | None:
    """What went wrong, if the worker gets round to it in time."""
    deadline, query = time.monotonic() + _FIRST_LOOK, "{ channels { name problem lookedSince } }"
    while time.monotonic() < deadline:
        own = next((it for it in client.ask(query)["channels"] if it["name"] == name), None)
        if own is None or own["lookedSince"]:
            return own and own["problem"]
        time.sleep(0.2)
    return None


def _connecting(kind: ChannelKind, form: Form) -> click.Command:
    def run(name: str, scope: str | None, workspace: str | None, as_json: bool, **given: Any) -> None:
        client, address, every = Client(workspace), given.pop("address", None), given.pop("every", None)
        secrets = [{"name": it.name, "value": _secret(it, address)} for it in form.secrets]
        options = [{"name": key, "value": value} for key, value in given.items() if value is not None]
        setup = {"kind": kind.name, "name": name, "scope": scope, "everySeconds": every}
        receipt = client.command(
            "connectChannel", setup | {"options": options, "secrets": secrets}, "routes { takes path }"
        )
        base = (client.settings.public_url or client.url).rstrip("/")
        urls = {it["takes"]: base + it["path"] for it in receipt["routes"]}
        problem = None if urls else _first_look(client, name)
        if as_json:
            print_json({"name": name, "urls": urls, "problem": problem})
        else:
            click.echo(
                "\n".join(map(one_line, _told(name, urls, problem, client.settings.public_url is None))),
                err=bool(problem),
            )
        sys.exit(bool(problem))

    command = json_option(workspace_option(run))
    for it in reversed(form.options):
        choices = click.Choice(it.choices) if it.choices else None
        about = f"{it.about}  [default: {it.default}]" if it.default else it.about
        command = click.option(
            f"--{it.name.replace('_', '-')}", type=choices, required=it.default is None, help=about
        )(command)
    if form.every:
        command = click.option(
            "--every", type=int, metavar="SECONDS", help=f"Between two looks.  [default: {form.every}]"
        )(command)
    command = click.option("--scope", metavar="NAME", help="The memory that it feeds.  [default: default]")(
        command
    )
    command = click.option(
        "--name", default=kind.value, show_default=True, help="Another name makes another channel."
    )(command)
    asked = [it.about.lower() for it in form.secrets if it.name != "address"]
    if any(it.name == "address" for it in form.secrets):
        command = click.argument("address", required=False)(command)
    asking = f"\n\nIt asks for {' and '.join(asked)}, or reads a line of standard input for each." * bool(
        asked
    )
    return click.command(kind.value, help=form.about + asking)(command)


def _told(name: str, urls: dict[str, str], problem: str | None, is_private: bool) -> Iterator[str]:
    if problem:
        yield f"{name} is set up, but cannot be read. {problem} It is tried again by itself."
        return
    yield f"Connected {name}. `mindscape channels remove {name}` undoes it."
    yield from (f"  {takes}: {url}" for takes, url in urls.items())
    if urls:
        yield "Whoever has an address can post to it. Connecting again gives new ones, and ends these."
    if urls and is_private:
        yield (
            "A service elsewhere reaches them only through a proxy or tunnel: set "
            "MINDSCAPE_PUBLIC_URL to that."
        )


CONNECTING = [_connecting(kind, form) for kind, form in FORMS.items()]
