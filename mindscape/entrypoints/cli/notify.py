"""`mindscape notify`."""

import click

from mindscape.domain.errors import Refused, Unavailable
from mindscape.entrypoints.cli.terminal import json_option, print_json
from mindscape.settings import Settings


@click.command()
@json_option
def notify(as_json: bool) -> None:
    """Send a test notification to each URL of MINDSCAPE_NOTIFY. It needs no running server."""
    from mindscape.infrastructure.messenger import AppriseMessenger

    if not (urls := Settings.from_environment().notify):
        raise Refused("Set MINDSCAPE_NOTIFY to one or more Apprise URLs, such as ntfys://TOPIC.")
    taken = AppriseMessenger(urls).send("Mindscape", "Notifications reach you here.")
    if as_json:
        print_json(taken)
    for name, took in () if as_json else taken.items():
        click.echo(f"{name} {'took' if took else 'did not take'} it.")
    if not all(taken.values()):
        raise Unavailable("A destination did not take it. `apprise -vv -b test URL` shows why.")
