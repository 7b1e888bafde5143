"""`mindscape query`."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import click

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import one_line, print_json, workspace_option


@click.command()
@click.argument("document", metavar="QUERY", default="-")
@click.option(
    "-v", "--var", "pairs", multiple=True, metavar="NAME=VALUE", help="A variable: JSON, or else text."
)
@click.option("--variables", metavar="JSON", default="{}", help="All variables, as one JSON object.")
@click.option("--operation", metavar="NAME", help="Which operation to run, if there are several.")
@workspace_option
@click.option("--json", "as_json", is_flag=True, help="Print each response on one line.")
def query(
    document: str,
    pairs: tuple[str, ...],
    variables: str,
    operation: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Run a GraphQL operation, and print the response. Exits with 1 if it holds errors.

    QUERY is the operation itself, a file that holds it, or - for standard input. A subscription
    prints until Ctrl-C.

    \b
        mindscape query '{ mind { usage { llmCalls costUsd } } }'
    """
    text = _text(document)
    values = _variables(text, variables, pairs)
    client = Client(workspace)
    if _is_subscription(text, operation):
        responses = client.subscribe(text, values, operation)
    else:
        responses = iter([client.execute(text, values, operation)])
    try:
        for response in responses:
            print_json(response, indent=None if as_json else 2)
            if errors := response.get("errors"):
                click.echo(one_line(errors[0]["message"]), err=True)
                sys.exit(1)
    except KeyboardInterrupt:
        pass


def _text(document: str) -> str:
    if document == "-":
        if sys.stdin.isatty():
            raise click.UsageError("Give a query, a file, or a query on standard input.")
        return sys.stdin.read()
    if "{" in document:
        return document
    try:
        return Path(document).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise Refused(f"{document} is neither a query nor a readable file: {error.strerror}.") from None


def _variables(query: str, whole: str, pairs: tuple[str, ...]) -> dict[str, Any]:
    values = _json_or_text(whole)
    if not isinstance(values, dict):
        raise click.BadParameter('It must be a JSON object, such as {"first": 5}.', param_hint="--variables")
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE.", param_hint="--var")
        is_text = re.search(rf"\${re.escape(name)}\s*:\s*(String|ID|Decimal)\b", query)
        values[name] = value if is_text else _json_or_text(value)
    return values


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _is_subscription(text: str, operation: str | None) -> bool:
    if "subscription" not in text:
        return False
    from graphql import GraphQLError, OperationType, get_operation_ast, parse

    try:
        chosen = get_operation_ast(parse(text), operation)
    except (GraphQLError, RecursionError):
        return False  # The server says what is wrong with it.
    return chosen is not None and chosen.operation is OperationType.SUBSCRIPTION
