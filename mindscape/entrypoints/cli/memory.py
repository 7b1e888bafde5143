"""`mindscape remember` and `mindscape recall`."""

from datetime import datetime
from typing import Any

import click

from mindscape.domain.memory.messages import Author, attributed
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.vault.pages.places import trail
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    Instant,
    iso,
    json_option,
    one_line,
    print_json,
    text_given,
    workspace_option,
)

_RECALL = """query(
  $at: DateTime, $question: String!, $scope: String, $first: Int!, $kind: EntityKind, $author: Author,
  $since: DateTime, $until: DateTime, $fromRuns: Boolean!
) { mind(at: $at) { recall(
  query: $question, scope: $scope, first: $first, kind: $kind, author: $author,
  since: $since, until: $until, fromRuns: $fromRuns
) {
  key text excerpt score reason signals { kind points }
  episode {
    scope conversation speaker author at sensitivity runId salience archived
    note { vault path heading }
  }
} } }"""

scope_option = click.option(
    "--scope", metavar="NAME", help="The memory.  [default: the token's own, else default]"
)


@click.command()
@click.argument("words", metavar="[TEXT]...", nargs=-1)
@scope_option
@click.option("--conversation", metavar="NAME", help="The conversation that it belongs to.")
@click.option("--speaker", metavar="NAME", help='Who said it: the person that "I" stands for.')
@click.option("--key", metavar="KEY", help="Unique within the scope: the same key again changes nothing.")
@click.option("--at", type=Instant(), help="When it was said.  [default: now]")
@workspace_option
@json_option
def remember(
    words: tuple[str, ...],
    scope: str | None,
    conversation: str | None,
    speaker: str | None,
    key: str | None,
    at: datetime | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Store one message: the arguments, or else all of standard input.

    \b
        mindscape remember --speaker Maren I moved to Ghent yesterday.
    """
    message = {"text": text_given(words, "the text"), "key": key, "speaker": speaker, "at": iso(at)}
    given = {"scope": scope, "conversation": conversation, "messages": [message]}
    receipt = Client(workspace).command("remember", given)
    if as_json:
        print_json(receipt)
    else:
        click.echo("Remembered.")


@click.command()
@click.argument("words", metavar="[QUESTION]...", nargs=-1)
@scope_option
@click.option(
    "-n",
    "--first",
    type=click.IntRange(1, 2**31 - 1),
    metavar="N",
    default=10,
    show_default=True,
    help="The most results.",
)
@click.option("--at", type=Instant(), help="As it would have been recalled then.")
@click.option("--since", type=Instant(), help="Only what was said from then on.")
@click.option("--until", type=Instant(), help="Only what was said before then.")
@click.option("--kind", type=click.Choice(EntityKind, case_sensitive=False), help="Only what mentions one.")
@click.option("--author", type=click.Choice(Author, case_sensitive=False), help="Only what one wrote.")
@click.option("--from-runs", is_flag=True, help="Only the prompts and replies of runs.")
@click.option("--whole", is_flag=True, help="Print a long message whole, and not its best passage.")
@workspace_option
@json_option
def recall(
    words: tuple[str, ...],
    scope: str | None,
    first: int,
    at: datetime | None,
    since: datetime | None,
    until: datetime | None,
    kind: EntityKind | None,
    author: Author | None,
    from_runs: bool,
    whole: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Print the messages that best answer a question, and why each ranked.

    The question is the arguments, or else standard input. A project's runs are in the scope of its path.

    \b
        mindscape recall where does Maren live
        mindscape recall --scope "$PWD" why did we drop Redis
    """
    query = text_given(words, "a question")
    filters = {"kind": kind and kind.name, "author": author and author.name, "fromRuns": from_runs}
    times = {"at": iso(at), "since": iso(since), "until": iso(until)}
    mind = Client(workspace).ask(_RECALL, question=query, scope=scope, first=first, **filters, **times)[
        "mind"
    ]
    if as_json:
        print_json(mind["recall"])
        return
    for rank, found in enumerate(mind["recall"], 1):
        _print(rank, found, found["text" if whole else "excerpt"])
    if not mind["recall"]:
        click.echo("Nothing was recalled." + " For another memory, give --scope." * (scope is None), err=True)


def _print(rank: int, found: dict[str, Any], text: str) -> None:
    episode = found["episode"]
    place = f"run {episode['runId']}" if episode["runId"] else episode["conversation"]
    if note := episode["note"]:
        place = trail(place, note["heading"])
    speaker = attributed(episode["author"], episode["speaker"])
    heading = [f"{datetime.fromisoformat(episode['at']):%Y-%m-%d %H:%M}", speaker, place]
    heading += ["archived"] * episode["archived"]
    if rank > 1:
        click.echo()
    click.secho(one_line(f"{rank}. {' · '.join(filter(None, heading))}"), bold=True)
    if note and found["text"].startswith(text):
        text = text.partition("\n")[2] or text
    for line in text.strip().splitlines():
        click.echo(f"   {one_line(line.expandtabs(4))}".rstrip())
    click.secho(one_line(f"   ({found['score']:.1f}) {found['reason']}"), dim=True)
