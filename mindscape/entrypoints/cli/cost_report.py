"""The answer to `mindscape cost`, laid out for a terminal."""

from datetime import datetime
from decimal import Decimal
from pathlib import PureWindowsPath
from typing import Any
from zoneinfo import ZoneInfo

import click

from mindscape.domain.wording import counted, dollars
from mindscape.entrypoints.cli.terminal import one_line, print_fitted, print_wrapped


def show(found: Any, sections: list[str], zone: ZoneInfo, *, filtered: bool, overview: bool) -> None:
    usage = found["usage"]
    if not usage["llmCalls"]:
        advice = "Bring some in with `mindscape import` or `mindscape connect`."
        click.echo("No model call matches." if filtered else f"No model call has been recorded. {advice}")
        return
    total = "An unknown amount" if usage["costUsd"] is None else _money(usage["costUsd"])
    click.secho(f"{total} for {counted(usage['llmCalls'], 'model call')}.", bold=True, nl=False)
    click.echo(f" {found['basis']}")
    if found["unpriced"]:
        models = ", ".join(
            f"{each['model'] or 'no model named'} ({each['calls']:,})" for each in found["unpriced"][:5]
        )
        more = " and others" if found["unpriced"][5:] else ""
        print_wrapped(
            f"Not in it (+): {counted(usage['unpricedCalls'], 'unpriced call')}, without a rate or without "
            f"tokens: {one_line(models)}{more}. `mindscape price set` gives a model a rate."
        )
    if overview:
        _parts(usage)
    for name in sections:
        if name == "cache-rewrite":
            _rewrites(found, zone, overview)
        elif name.startswith("tool-result"):
            _results(found["toolResults" if name == "tool-result" else "largestToolResults"], overview)
        elif not overview or any(group["key"] for group in found[name]["nodes"]):
            _groups(name, found[name], zone)
    if overview:
        click.echo()
        print_wrapped("More with --by: branch, agent, run, subagent, or any list above. See --help.")


def _money(amount: str | None) -> str:
    return "unpriced" if amount is None else dollars(Decimal(amount))


def _percent(share: float | None) -> str:
    return "-" if share is None else "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _short(number: int, units: tuple[str, ...] = ("", "k", "M", "G")) -> str:
    for power in (3, 2, 1):
        if number >= 0.9995 * 1000**power:
            amount = number / 1000**power
            return f"{amount:.{int(amount < 99.95)}f}{units[power]}"
    return f"{number}{units[0]}"


def _of(title: str, page: Any, which: str = "top") -> str:
    shown, total = len(page["nodes"]), page["totalCount"]
    return f"{title} ({which} {shown} of {total:,})" if shown < total else title


def _parts(usage: Any) -> None:
    hour = usage["cacheWriteOneHourTokens"]
    parts = (
        ("input", "uncached input", usage["inputTokens"]),
        ("cacheRead", "cache reads", usage["cacheReadTokens"]),
        ("cacheWrite", "cache writes", usage["cacheWriteTokens"] - hour),
        ("cacheWriteOneHour", "one-hour cache writes", hour),
        ("output", "output", usage["outputTokens"]),
        ("fees", "fees for calls", 0),
    )
    costs = usage["costParts"]
    rows = [
        [_money(usage["costUsd"] and costs[key]), _short(tokens), name]
        for key, name, tokens in parts
        if tokens or Decimal(costs[key])
    ]
    if rows:
        print_fitted(["COST", "TOKENS", "FOR"], rows)


def _groups(name: str, page: Any, zone: ZoneInfo) -> None:
    if not page["nodes"]:
        click.echo(f"\nNo {name} made a model call.")
        return
    title = _of(f"DAY in {zone.key}", page, "last") if name == "day" else _of(name.upper(), page)
    headings = ["COST", "SHARE", "CALLS", "TOKENS", title]
    rows = []
    for group in page["nodes"]:
        usage, label = group["usage"], group["label"] or f"(no {name})"
        if name == "branch" and group["project"]:
            label = f"{label} in {PureWindowsPath(group['project']).name}"
        tokens = sum(usage[f"{kind}Tokens"] for kind in ("input", "cacheRead", "cacheWrite", "output"))
        partly = "+" if usage["unpricedCalls"] and usage["costUsd"] is not None else ""
        share = _percent(group["share"])
        rows.append(
            [_money(usage["costUsd"]) + partly, share, f"{usage['llmCalls']:,}", _short(tokens), label]
        )
        if name == "run":
            rows[-1][3:] = [group["key"] or "-", label]
    if name == "run":
        headings[3] = "ID"
    print_fitted(headings, rows)


def _results(page: Any, overview: bool) -> None:
    rows = [
        [
            "unpriced" if each["estimatedCostUsd"] is None else f"~{_money(each['estimatedCostUsd'])}",
            _short(each["bytes"], (" B", " kB", " MB", " GB")),
            f"{each['laterCalls']:,}",
            each["call"]["summary"],
        ]
        for each in page["nodes"]
    ]
    if rows:
        print_fitted(["ESTIMATE", "SIZE", "REREADS", _of("LARGE TOOL RESULT", page)], rows)
    elif not overview:
        click.echo("\nNo tool result is known to be large.")


def _rewrites(found: Any, zone: ZoneInfo, overview: bool) -> None:
    page = found["cacheRewrites"]
    rows = [
        [
            _money(each["extraCostUsd"]),
            _short(each["tokens"]),
            f"{datetime.fromisoformat(each['at']).astimezone(zone):%Y-%m-%d %H:%M}",
            each["explanation"],
        ]
        for each in page["nodes"]
    ]
    if rows:
        title = f"{_of('CACHE REWRITE', page)}, {_money(found['cacheRewritesUsd'])} in all"
        print_fitted(["EXTRA", "TOKENS", "WHEN", title], rows)
    elif not overview:
        click.echo("\nNo call wrote its cache again.")
