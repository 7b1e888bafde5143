"""What a tool call ran, and why it failed."""

import json
import re
from functools import lru_cache

from mindscape.domain.control.policy.shell import Command, read_script
from mindscape.domain.meditation.history import Act

ARGUMENTS = ("command", "cmd")

_TRIVIAL = re.compile("cd|echo|export|source|set|true|pwd|sleep|printf|tee")
_READING = re.compile(
    "cat|ls|grep|rg|find|head|tail|wc|sed|awk|sort|uniq|tree|which|cut|jq|git "
    "(status|log|diff|show|add|branch)"
)
_RUNNERS = re.compile("git|npm|pnpm|yarn|bun|pip|uv|poetry|cargo|go|mix|make|docker|gh|kubectl|npx|mise")
_WORD = re.compile(r"[a-z][a-z0-9:-]{0,24}")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_WRITING = re.compile(r">(?![>\s]*(&|/dev/null))|\btee\b| -delete\b")
_CHECK = re.compile(
    r"(?<!la)test|lint|check(?!out)|build|compile|vet|tsc|mypy|ruff|credo|dialyzer|jest|fmt|format|clippy"
)

_REFUSAL = re.compile(
    r"The user (doesn't|does not) want to|interrupted by user|Permission (to use|denied by)"
)
_PASSING = re.compile(
    r"(?i)time[d ]?\s?out|deadline exceeded|rate.?limit|\b(429|50[0234]|529)\b|overloaded|unavailable"
    r"|try again"
    r"|connection (reset|refused|error)"
)
_TELLING = re.compile(r"(?i)error|fail|not found|no such|denied|cannot|can't|invalid|must|required|not exist")
_NOISE = re.compile(r"</?tool_use_error>|^(Exit code|Process exited with code) \d+", re.MULTILINE)
_VARYING = re.compile(r"\S*[/\\]\S*|\b[0-9a-f]{7,}\b|\d+|'[^']*'|\"[^\"]*\"|`[^`]*`")


def command_in(given: str) -> str:
    """Of a shell tool's whole input. Codex gives a list that ends in the script."""
    try:
        arguments = json.loads(given)
    except (ValueError, RecursionError):
        return given
    value = (
        next((arguments[it] for it in ARGUMENTS if it in arguments), "")
        if isinstance(arguments, dict)
        else ""
    )
    if isinstance(value, list) and value:
        return str(value[-1]) if "-lc" in value or "-c" in value else " ".join(map(str, value))
    return value if isinstance(value, str) else ""


@lru_cache(maxsize=4096)
def commands_of(script: str) -> tuple[Command, ...]:
    return tuple(it for it in read_script(script).commands if it.words and not _TRIVIAL.fullmatch(it.program))


def family_of(command: Command) -> str:
    """Its program, with the subcommand of one that has such."""
    words = [command.program]
    for word in command.words[1:3] if _RUNNERS.fullmatch(command.program) else ():
        if not _WORD.fullmatch(word) or (len(words) == 2 and words[1] != "run"):
            break
        words.append(word)
    return " ".join(words)


def only_reads(act: Act) -> bool:
    """Of a call to a shell."""
    return _parsed(act)[1]


def _reads(command: Command) -> bool:
    return bool(_READING.fullmatch(family_of(command))) and command.words[:2] != ("sed", "-i")


def doing(act: Act) -> str:
    """The command that matters most in a call to a shell. For any other call, its tool."""
    return (act.command and _parsed(act)[0]) or act.tool or act.name


def _parsed(act: Act) -> tuple[str, bool]:
    if act.parsed is None:
        commands = commands_of(act.command)
        acting = [it for it in commands if not _reads(it)]
        name = family_of(acting[-1] if acting else commands[0]) if commands else ""
        act.parsed = name, not (acting or _WRITING.search(_QUOTED.sub("", act.command)))
    return act.parsed


def is_check(act: Act) -> bool:
    """Tests and linters are meant to fail."""
    return bool(act.command and _CHECK.search(doing(act)))


def was_refused(act: Act) -> bool:
    return act.failed and bool(_REFUSAL.search(act.error[:300]))


def went_wrong(act: Act) -> bool:
    return act.failed and not was_refused(act)


def is_passing(act: Act) -> bool:
    """A fault of the moment, and no mistake of the agent's."""
    return bool(_PASSING.search(cause_of(act)))


def _from_the_cause(act: Act) -> list[str]:
    lines = [line.strip() for line in re.split(r"\n|\\n", _NOISE.sub("", act.error)) if line.strip()]
    return [*lines[next((at for at, it in enumerate(lines[:40]) if _TELLING.search(it)), 0) :], "", ""]


def cause_of(act: Act) -> str:
    """The sentence of its error that says most."""
    return re.split(r"(?<=[a-z]\.) (?=[A-Z])", _from_the_cause(act)[0][:200])[0].rstrip(":.")


def sequel_of(act: Act) -> str:
    """The line after that."""
    return _from_the_cause(act)[1][:60].rstrip(".")


def signature_of(act: Act) -> str:
    """The same for failures of one kind, whatever files and numbers they name."""
    return f"{doing(act)}: {' '.join(_VARYING.sub('_', cause_of(act)).lower().split())[:100]}"
