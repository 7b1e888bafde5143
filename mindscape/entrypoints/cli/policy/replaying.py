"""`mindscape policy test`."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import click

from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.policy.drafts import file_argument, name_option, read_file
from mindscape.entrypoints.cli.policy.showing import print_section
from mindscape.entrypoints.cli.terminal import (
    Instant,
    json_option,
    print_json,
    print_wrapped,
    workspace_option,
)

_DAYS = 30
_SHOWN = 70
_WOULD = {"BLOCK": "blocked", "ASK": "held", "WARN": "warned of"}

_PAGE = """query($input: TestPolicyInput!) { testPolicy(input: $input) {
    actions toolCalls unjudged next gates { id effect enforced count } classes { action count }
    caught { id traceId at agent action tool arguments effect gates message }
} }"""


@click.command()
@file_argument
@name_option
@click.option("--since", type=Instant(), help=f"From then on.  [default: {_DAYS} days before the end]")
@click.option("--until", type=Instant(), help="Up to then.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    help="The most to list for each gate.",
)
@workspace_option
@json_option
def test(
    file: Path | None,
    name: str | None,
    since: datetime | None,
    until: datetime | None,
    limit: int,
    workspace: str | None,
    as_json: bool,
) -> None:
    """List the past actions and tool calls that FILE would have blocked, held or warned of.

    It changes nothing. FILE is the nearest .control/policy.yaml unless given.
    """
    text, document = read_file(file)
    since = since or (until or datetime.now().astimezone()) - timedelta(days=_DAYS)
    if until and until <= since:
        raise click.UsageError("--until must be after --since.")
    asked = {"text": text, "name": name, "since": since.isoformat(), "until": until and until.isoformat()}
    report = _gathered(_pages(Client(workspace), asked), limit)
    if as_json:
        print_json({"since": asked["since"], **report})
        return
    _print(report, since)
    if document.tiers or document.budgets:
        click.echo("Tiers and budgets are not replayed.")


def _pages(client: Client, asked: dict[str, Any]) -> Iterator[Any]:
    after = None
    while True:
        yield (page := client.ask(_PAGE, input=asked | {"after": after})["testPolicy"])
        if (after := page["next"]) is None:
            return


def _gathered(pages: Iterator[Any], limit: int) -> dict[str, Any]:
    report: dict[str, Any] = {"actions": 0, "toolCalls": 0, "unjudged": 0}
    effects, by_gate, caught = Counter(dict.fromkeys(_WOULD, 0)), Counter[str](), []
    for page in pages:
        for key in ("actions", "toolCalls", "unjudged"):
            report[key] += page[key]
        for key in ("gates", "classes"):
            for now, before in zip(page[key], report.get(key, ()), strict=False):
                now["count"] += before["count"]
            report[key] = page[key]
        for each in page["caught"]:
            effects[each["effect"]] += 1
            by_gate[gate := next(iter(each["gates"]), "")] += 1
            if by_gate[gate] <= limit:
                caught.append(each)
    return report | {"effects": effects, "caught": sorted(caught, key=lambda each: each["at"])}


def _print(report: dict[str, Any], since: datetime) -> None:
    looked = f"{counted(report['actions'], 'action')} and {counted(report['toolCalls'], 'tool call')}"
    would = ", ".join(f"{word} {report['effects'][effect]:,}" for effect, word in _WOULD.items())
    print_wrapped(f"Of {looked} since {since:%Y-%m-%d %H:%M}, it would have {would}.")
    print_section(
        ["when", "agent", "action", "effect", "gate", "arguments"], list(map(_row, report["caught"]))
    )
    if unlisted := report["effects"].total() - len(report["caught"]):
        click.echo(f"… and {unlisted:,} more. Raise --limit to list them.")
    gates = report["gates"]
    print_section(
        ["gate", "effect", "matched"],
        [[it["id"], it["effect"].lower(), it["count"]] for it in gates if it["count"]],
    )
    print_section(["class", "tool calls"], [[it["action"], it["count"]] for it in report["classes"]])
    click.echo()
    for title, enforced in (("Never matched", True), ("In words alone", False)):
        if ids := [gate["id"] for gate in gates if not gate["count"] and gate["enforced"] == enforced]:
            print_wrapped(f"{title}: {', '.join(ids)}.")
    if report["unjudged"]:
        print_wrapped(
            f"Could not judge {report['unjudged']:,}: their arguments were erased, have expired, "
            "or were not recorded as JSON."
        )


def _row(caught: Any) -> list[Any]:
    at, arguments = datetime.fromisoformat(caught["at"]).astimezone(), caught["arguments"]
    if arguments and len(arguments) > _SHOWN:
        arguments = f"{arguments[: _SHOWN - 1]}…"
    gates = ", ".join(caught["gates"]) or "(more than its class)"
    return [
        f"{at:%Y-%m-%d %H:%M}",
        caught["agent"],
        caught["action"],
        caught["effect"].lower(),
        gates,
        arguments,
    ]
