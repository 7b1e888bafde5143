"""`mindscape soul`."""

from typing import BinaryIO

import click

from mindscape.domain.errors import Refused
from mindscape.domain.talk.persona import Manner, Persona
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, one_line, print_json, prose, workspace_option

_PERSONA = "query($position: BigInt) { mind(position: $position) { persona { name manner soul } } }"


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--name", metavar="NAME", help="What the assistant is called.")
@click.option("--manner", type=click.Choice(Manner, case_sensitive=False), help="How it speaks.")
@click.option("--default", "reset", is_flag=True, help="Bring back the default of all that is not given.")
@workspace_option
@json_option
def soul(
    file: BinaryIO | None,
    name: str | None,
    manner: Manner | None,
    reset: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Print the assistant's Soul.md, or set it from FILE, which is - for standard input.

    \b
        mindscape soul > Soul.md
        mindscape soul Soul.md --name Pearl --manner direct
    """
    given = {"soul": _read(file) if file else None, "name": name, "manner": manner and manner.name}
    changes = {"soul": "", "name": "", "manner": Persona.manner.name} if reset else {}
    changes |= {part: value for part, value in given.items() if value is not None}
    client = Client(workspace)
    position = client.command("setPersona", changes)["position"] if changes else None
    persona = client.ask(_PERSONA, position=position)["mind"]["persona"]
    if as_json:
        print_json(persona)
        return
    heading = one_line(
        f"The assistant is called {persona['name']}, and its manner is {persona['manner'].lower()}."
    )
    if changes:
        click.echo(f"Saved. {heading}")
    else:
        click.echo(heading, err=True)
        click.echo(prose(persona["soul"].removesuffix("\n")))


def _read(file: BinaryIO) -> str:
    try:
        text = file.read().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise Refused("A Soul.md must be UTF-8 text.") from None
    if not text.strip():
        raise Refused("That Soul.md is empty. To bring back the default, give --default.")
    return text
