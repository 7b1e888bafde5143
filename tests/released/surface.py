"""Every name that users' scripts and configurations may hold, one to a line."""

import inspect
import re
from dataclasses import fields
from enum import Enum

import click

import mindscape_client
from mindscape.domain.topics import PAYLOADS
from mindscape.entrypoints.cli import mindscape
from mindscape.entrypoints.http.app import create_app
from mindscape.entrypoints.mcp.tools import TOOLS, schema_of
from mindscape.settings import Settings
from tests.support.scratch import CHECKOUT


def surface():
    metrics = re.findall(r"`(mindscape_\w+)`", (CHECKOUT / "docs/reference/monitoring.md").read_text())
    return {
        *(f"route {line}" for line in _routes()),
        *(f"command {line}" for line in _commands("mindscape", mindscape)),
        *(f"setting MINDSCAPE_{setting.name.upper()}" for setting in fields(Settings)),
        *(f"tool {line}" for line in _tools()),
        *(f"client {line}" for line in _client()),
        *(f"metric {name}" for name in metrics),
        *(f"topic {topic}" for topic in PAYLOADS),
    }


def _routes():
    for route in create_app(Settings()).routes:
        path = re.sub(r"\{.*?\}", "{}", route.path_format)
        for method in (route.methods or {"WEBSOCKET"}) - {"OPTIONS"}:
            yield f"{method} {path}"


def _commands(name, command):
    yield name
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    yield from (f"{name} argument {number}" for number in range(1, len(arguments) + 1))
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            yield from (f"{name} {flag}" for flag in (*option.opts, *option.secondary_opts))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for inner in command.list_commands(context):
            yield from _commands(f"{name} {inner}", command.get_command(context, inner))


def _tools():
    for name, tool in TOOLS.items():
        yield name
        yield from (f"{name} {argument}" for argument in schema_of(tool).get("properties", ()))


def _client():
    for name in mindscape_client.__all__:
        thing = getattr(mindscape_client, name)
        yield from _with_parameters(name, thing)
        for kind in getattr(thing, "__mro__", ()):
            if kind.__module__.startswith("mindscape_client"):
                for member in {*vars(kind), *inspect.get_annotations(kind)}:
                    if not member.startswith("_"):
                        yield from _with_parameters(f"{name}.{member}", getattr(kind, member, None))


def _with_parameters(name, thing):
    yield name
    function = thing.__init__ if inspect.isclass(thing) and not issubclass(thing, Enum) else thing
    if inspect.isfunction(function) or inspect.ismethod(function):
        for each in inspect.signature(function).parameters.values():
            if each.name != "self" and each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                yield f"{name}({each.name})"
