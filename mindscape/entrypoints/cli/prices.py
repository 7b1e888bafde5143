"""`mindscape price`."""

import re
from datetime import datetime
from typing import Any

import click

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import Instant, json_option, print_json, print_table, workspace_option

_AMOUNT = re.compile(r"(\d+\.?\d*|\.\d+)([eE]-?\d)?")
_LIST = """{ mind { prices {
    model provider source effectiveFrom fromMinute aboveTokens
    input output cacheRead cacheWrite cacheWriteOneHour
} } }"""


@click.group()
def price() -> None:
    """Set and list the rates that calls are priced at."""


@price.command("set")
@click.argument("model")
@click.option("--input", required=True, metavar="USD", help="For a million uncached input tokens.")
@click.option("--output", required=True, metavar="USD", help="For a million output tokens.")
@click.option(
    "--cache-read", metavar="USD", help="For a million tokens read from the cache.  [default: --input]"
)
@click.option("--cache-write", metavar="USD", help="For a million tokens written to it.  [default: --input]")
@click.option(
    "--cache-write-1h", metavar="USD", help="The same, for one-hour writes.  [default: --cache-write]"
)
@click.option("--provider", metavar="NAME", help="Only calls to this provider.")
@click.option("--from", "start", type=Instant(), help="Only calls from this date or quarter-hour on.")
@workspace_option
@json_option
def set_price(
    model: str,
    input: str,
    output: str,
    cache_read: str | None,
    cache_write: str | None,
    cache_write_1h: str | None,
    provider: str | None,
    start: datetime | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Price MODEL's calls, past ones included. Your rate comes before the price list's."""
    for amount in (input, output, cache_read, cache_write, cache_write_1h):
        if amount is not None and not _AMOUNT.fullmatch(amount):
            raise Refused(
                f"{amount!r} is not an amount. Write dollars for a million tokens as a number, such as 0.25."
            )
    rate = {
        "model": model,
        "provider": provider,
        "input": input,
        "output": output,
        "cacheRead": cache_read,
        "cacheWrite": cache_write,
        "cacheWriteOneHour": cache_write_1h,
        "effectiveFrom": start and start.isoformat(),
    }
    receipt = Client(workspace).command("setPrice", rate)
    if as_json:
        print_json(rate | receipt)
    else:
        click.echo(f"Priced {model} {f'from {start.isoformat()}' if start else 'for all history'}.")


@price.command("list")
@workspace_option
@json_option
def list_prices(workspace: str | None, as_json: bool) -> None:
    """List the rates in force, in US dollars per million tokens."""
    found = Client(workspace).ask(_LIST)["mind"]["prices"]
    if as_json:
        print_json(found)
        return
    amounts = ("input", "output", "cacheRead", "cacheWrite")
    print_table(
        ["model", "provider", "input", "output", "cache read", "cache write", "when", "source"],
        [[p["model"], p["provider"], *(p[name] for name in amounts), _when(p), p["source"]] for p in found],
    )


def _when(price: dict[str, Any]) -> str:
    hour, minute = divmod(price["fromMinute"], 60)
    conditions = [
        price["effectiveFrom"] and f"from {price['effectiveFrom'][:16]}Z",
        price["fromMinute"] and f"daily from {hour:02}:{minute:02}Z",
        price["aboveTokens"] and f"above {price['aboveTokens']:,} tokens",
    ]
    return ", ".join(filter(None, conditions)) or "always"
