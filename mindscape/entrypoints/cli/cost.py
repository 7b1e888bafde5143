"""`mindscape cost`."""

from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

import click

from mindscape.entrypoints.cli import cost_report
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    Instant,
    json_option,
    local_time_zone,
    print_json,
    workspace_option,
)

_USAGE = """fragment Totals on Usage {
    costUsd llmCalls unpricedCalls inputTokens cacheReadTokens cacheWriteTokens cacheWriteOneHourTokens
    outputTokens
}"""
_GROUP = "totalCount nodes { key label project share usage { ...Totals } }"
_CALL = "call { summary tool traceId spanId runId startedAt }"
_RESULTS = f"totalCount nodes {{ bytes estimatedTokens laterCalls estimatedCostUsd {_CALL} }}"
_REWRITES = f"totalCount nodes {{ at model tokens oneHourTokens extraCostUsd cause explanation {_CALL} }}"

_SECTIONS = {
    "day": f"day: groups(by: DAY, timeZone: $zone, last: $limit) {{ {_GROUP} }}",
    **{
        by: f"{by}: groups(by: {by.upper()}, first: $limit) {{ {_GROUP} }}"
        for by in ("project", "branch", "model", "agent", "run", "prompt", "subagent")
    },
    "tool-result": f"toolResults(first: $limit) {{ {_RESULTS} }}",
    "tool-result-size": f"largestToolResults: toolResults(order: SIZE, first: $limit) {{ {_RESULTS} }}",
    "cache-rewrite": f"cacheRewritesUsd cacheRewrites(first: $limit) {{ {_REWRITES} }}",
}
_OVERVIEW = ("day", "project", "model", "prompt", "tool-result", "cache-rewrite")


@click.command()
@click.option(
    "--by",
    "sections",
    multiple=True,
    type=click.Choice(list(_SECTIONS), case_sensitive=False),
    metavar="WHAT",
    help=f"One list in place of the overview; may be repeated: {', '.join(_SECTIONS)}.",
)
@click.option("--since", type=Instant(), help="Only calls from this date or time on.")
@click.option("--until", type=Instant(), help="Only calls before this.")
@click.option("--days", type=click.IntRange(1, 20_000), metavar="N", help="Only the last N days; 1 is today.")
@click.option("--project", metavar="FOLDER", help="Only this project: its path, its folder's name, or `.`.")
@click.option("--branch", metavar="NAME", help="Only this git branch.")
@click.option("--run", metavar="ID", help="Only this run.")
@click.option("--model", metavar="NAME", help="Only this model.")
@click.option("--service", metavar="NAME", help="Only this service, such as claude-code or codex.")
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help="Rows of each list.  [default: 3; 20 with --by]",
)
@click.option(
    "--time-zone", metavar="NAME", help="Whose days and times are meant.  [default: this machine's]"
)
@click.option("--at", type=Instant(), help="As things stood at this instant.")
@workspace_option
@json_option
def cost(
    sections: tuple[str, ...],
    since: datetime | None,
    until: datetime | None,
    days: int | None,
    project: str | None,
    run: str | None,
    limit: int | None,
    time_zone: str | None,
    at: datetime | None,
    workspace: str | None,
    as_json: bool,
    **named: str | None,
) -> None:
    """Show where the money went, at list prices. A subscription's bill is another matter.

    \b
        mindscape cost --days 7
        mindscape cost --by prompt --project .
        mindscape cost --by cache-rewrite --json
    """
    zone = local_time_zone(time_zone)
    if days is not None:
        if since is not None:
            raise click.UsageError("Give --days or --since, not both.")
        today = (at or datetime.now(zone)).astimezone(zone).date()
        since = datetime.combine(today - timedelta(days=days - 1), time(), zone)
    if since and until and since >= until:
        raise click.UsageError("--until must be later than the start of the period.")
    if project is not None and (project in (".", "..") or project.startswith(("./", "../"))):
        project = str(Path(project).resolve())
    given = {"since": since and since.isoformat(), "until": until and until.isoformat()}
    given |= {"project": project, "runId": run, **named}
    chosen = {name: value for name, value in given.items() if value is not None}
    shown = list(dict.fromkeys(sections)) or list(_OVERVIEW)
    variables = {"at": at and at.isoformat(), "filter": chosen, "zone": zone.key}
    found = _ask(Client(workspace), shown, limit=limit or (20 if sections else 3), **variables)
    if as_json:
        print_json({"timeZone": zone.key, "filter": chosen, "at": variables["at"]} | found)
    else:
        cost_report.show(found, shown, zone, filtered=bool(chosen or at), overview=not sections)


def _ask(client: Client, sections: list[str], **variables: Any) -> Any:
    zone = ", $zone: String!" if "day" in sections else ""
    query = f"""query($at: DateTime, $filter: CostFilter, $limit: Int{zone}) {{
        status {{ head }}
        mind(at: $at) {{ position cost(filter: $filter) {{
            basis
            usage {{ ...Totals costParts {{ input cacheRead cacheWrite cacheWriteOneHour output fees }} }}
            unpriced {{ model calls }}
            {" ".join(_SECTIONS[name] for name in sections)}
        }} }}
    }} {_USAGE}"""
    answer = client.ask(query, **variables)
    position, head = answer["mind"]["position"], answer["status"]["head"]
    if position < head:
        click.echo(f"Still catching up: this covers {position:,} of {head:,} events.", err=True)
    return {"position": position, "head": head} | answer["mind"]["cost"]
