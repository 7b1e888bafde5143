"""`mindscape patterns`."""

from typing import IO, Any

import click
import msgspec
import yaml

from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.talk.patterns.pattern import Pattern, checked_pattern
from mindscape.domain.text import preview
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    local_time,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_RECORD = "origin on flagged record { uses confirmed rejected awaiting reliability temperature }"
_WHOLE = """id name description examples markers do { text stance } dont { text stance } sequence
    variations { manner text } vulnerabilities risk safeguards"""
_USES = """query($pattern: ID, $awaiting: Boolean!, $first: Int!) { mind {
    patternUses(pattern: $pattern, awaiting: $awaiting, first: $first) {
        id at thread turn text informed confirmed awaiting
        match { id name confidence flagged factors { strength reliability fit history } }
} } }"""
_LARGEST_FILE = 100_000


@click.group()
def patterns() -> None:
    """Keep the library of patterns of behaviour, and review its uses."""


@patterns.command("list")
@workspace_option
@json_option
def list_patterns(workspace: str | None, as_json: bool) -> None:
    """List the library."""
    found = Client(workspace).ask(f"{{ mind {{ patterns {{ id name {_RECORD} }} }} }}")["mind"]["patterns"]
    if as_json:
        print_json(found)
        return
    figures = ("uses", "awaiting", "reliability", "temperature")
    rows = [
        [it["id"], it["origin"].lower(), "on" if it["on"] else "off", *map(it["record"].get, figures)]
        for it in found
    ]
    print_table(["id", "origin", "state", *figures], rows)


@patterns.command()
@click.argument("id")
@workspace_option
@json_option
def show(id: str, workspace: str | None, as_json: bool) -> None:
    """Print a pattern, as YAML that `add` reads."""
    query = f"query($id: ID!) {{ mind {{ pattern(id: $id) {{ {_WHOLE} {_RECORD} }} }} }}"
    if (found := Client(workspace).ask(query, id=id)["mind"]["pattern"]) is None:
        raise NotFound(f"No pattern has the id {id!r}. `mindscape patterns list` shows them.")
    if as_json:
        print_json(found)
        return
    written = {name: found[name] for name in Pattern.__struct_fields__} | {
        "variations": {it["manner"].lower(): it["text"] for it in found["variations"]},
        "risk": found["risk"].lower(),
    }
    for rule in (*written["do"], *written["dont"]):
        if stance := rule.pop("stance"):
            rule["stance"] = stance.lower()
    given = {name: value for name, value in written.items() if value}
    click.echo(yaml.safe_dump(given, sort_keys=False, allow_unicode=True, width=400), nl=False)


@patterns.command()
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Take the place of the pattern that has its id.")
@workspace_option
@json_option
def add(file: IO[bytes], replace: bool, workspace: str | None, as_json: bool) -> None:
    """Add the pattern in a YAML file. A FILE of - is standard input."""
    it = _read(file)
    given = msgspec.to_builtins(it) | {"risk": it.risk.name, "replace": replace}
    given["variations"] = [{"manner": manner.name, "text": text} for manner, text in it.variations.items()]
    for part, rules in (("do", it.do), ("dont", it.dont)):
        given[part] = [{"text": rule.text, "stance": rule.stance and rule.stance.name} for rule in rules]
    _tell(Client(workspace).command("savePattern", given), it.id, "Saved", as_json)


@patterns.command()
@click.argument("id")
@workspace_option
@json_option
def remove(id: str, workspace: str | None, as_json: bool) -> None:
    """Remove a pattern of your own, or undo the edits of a starter."""
    _tell(Client(workspace).command("removePattern", {"id": id}), id, "Removed your version of", as_json)


@patterns.command()
@click.argument("id")
@click.argument("state", type=click.Choice(["on", "off"]))
@workspace_option
@json_option
def switch(id: str, state: str, workspace: str | None, as_json: bool) -> None:
    """Switch a pattern off, or on again."""
    receipt = Client(workspace).command("switchPattern", {"id": id, "on": state == "on"})
    _tell(receipt, id, f"Switched {state}", as_json)


@patterns.command()
@click.argument("pattern", required=False)
@click.option("--awaiting", is_flag=True, help="Only those that await your review.")
@click.option("--first", type=click.IntRange(1), default=20, show_default=True, help="How many.")
@workspace_option
@json_option
def uses(pattern: str | None, awaiting: bool, first: int, workspace: str | None, as_json: bool) -> None:
    """List the latest uses, of all patterns or of one."""
    found = Client(workspace).ask(_USES, pattern=pattern, awaiting=awaiting, first=first)["mind"][
        "patternUses"
    ]
    if as_json:
        print_json(found)
    elif found:
        print_table(
            ["id", "at", "pattern", "confidence", "informed", "review", "said"], list(map(_row, found))
        )
    else:
        click.echo("No use awaits your review." if awaiting else "No use is on record.")


@patterns.command()
@click.argument("id")
@click.argument("verdict", type=click.Choice(["confirm", "reject"]))
@workspace_option
@json_option
def review(id: str, verdict: str, workspace: str | None, as_json: bool) -> None:
    """Confirm or reject a use, which moves its pattern's reliability."""
    receipt = Client(workspace).command("reviewPatternUse", {"id": id, "confirmed": verdict == "confirm"})
    _tell(receipt, id, f"{verdict.capitalize()}ed", as_json)


def _read(file: IO[bytes]) -> Pattern:
    if len(data := file.read(_LARGEST_FILE + 1)) > _LARGEST_FILE:
        raise Refused(f"A pattern's file holds at most {_LARGEST_FILE:,} bytes.")
    try:
        # Every value is text, even one that looks like a number or a truth.
        return checked_pattern(msgspec.convert(yaml.load(data, yaml.BaseLoader), Pattern))
    except (yaml.YAMLError, RecursionError) as error:
        raise Refused(f"The file is not YAML: {' '.join(str(error).split())}") from None
    except msgspec.ValidationError as error:
        raise Refused(
            f"The file is not one pattern: {error}. `mindscape patterns show venting` has the form."
        ) from None


def _row(use: Any) -> list[Any]:
    verdict = {True: "confirmed", False: "rejected", None: "awaiting" if use["awaiting"] else None}
    return [
        use["id"],
        local_time(use["at"]),
        use["match"]["id"],
        f"{use['match']['confidence']:.2f}",
        "yes" if use["informed"] else "no",
        verdict[use["confirmed"]],
        preview(use["text"], 60),
    ]


def _tell(receipt: dict[str, Any], id: str, what: str, as_json: bool) -> None:
    if as_json:
        print_json({"id": id, **receipt})
    else:
        click.echo(one_line(f"{what} {id}."))
