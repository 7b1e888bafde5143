"""What talk about code names: files, identifiers, errors, commands, libraries and services."""

import re
from collections.abc import Sequence

from mindscape.domain.memory.extraction.lexicon import Lexicon
from mindscape.domain.memory.extraction.prose import Sentence
from mindscape.domain.memory.extraction.tokens import Token, named, shown, word_at
from mindscape.domain.memory.extraction.words import FUNCTION_WORDS, words
from mindscape.domain.memory.readings import EntityKind, Mention

SOFTWARE = {
    name.lower(): name
    for name in words(
        "Python JavaScript TypeScript Java Kotlin Scala Haskell Elixir Erlang PHP Perl Lua Clojure C++ C#"
        " Golang Node.js Next.js Vue.js Deno Vue Svelte Django FastAPI Laravel Vite webpack esbuild Tailwind"
        " jQuery npm pnpm pip uv conda Gradle Maven CMake Bazel pytest Vitest ESLint mypy Ruff Playwright"
        " Selenium Postgres PostgreSQL MySQL MariaDB SQLite MongoDB Redis Memcached Kafka RabbitMQ"
        " Elasticsearch ClickHouse DuckDB DynamoDB SQLAlchemy Prisma GraphQL gRPC Docker Kubernetes Terraform"
        " Ansible nginx systemd Linux Ubuntu Debian macOS iOS Android Git GitHub GitLab Jira Jenkins Grafana"
        " Prometheus Datadog OpenTelemetry AWS GCP Cloudflare Vercel Heroku Supabase Firebase NumPy PyTorch"
        " TensorFlow Pydantic LangChain OAuth Markdown Vim Neovim Emacs"
    )
}
AMBIGUOUS_SOFTWARE = words(
    "go rust ruby swift dart react angular flask rails express node bun yarn cargo jest bash celery spark"
    " pandas azure stripe slack sentry windows chrome firefox safari claude codex gemini copilot cursor"
)
"""Software only if written with a capital letter, within a sentence."""

_TOOLS = words(
    "git gh npm npx pnpm yarn bun pip uv poetry cargo go mix make docker kubectl helm terraform brew apt"
    " systemctl pytest ruff mypy tsc node python curl ssh psql gradle mvn dotnet rails mise just"
)
_SUBCOMMANDS = words("install rebase push pull commit merge stash diff build test lint compose apply fmt vet")
_SERVICES = words("service api server database endpoint queue worker pipeline gateway daemon cluster")
_KEYWORDS = words(
    "true false none null nil undefined self str int bool string list dict main master err ctx error"
)
_EXTENSIONS = (
    "py pyi js jsx mjs cjs ts tsx go rs rb java kt swift c h cc cpp hpp cs php ex exs heex erl sh sql html"
    " css scss vue svelte md rst txt json jsonl yaml yml toml ini cfg conf lock xml csv proto graphql tf mod"
    " env ipynb pdf"
)
_FILE = re.compile(
    rf"(?:[\w.~@-]*/)*?(?P<folder>[\w.@-]+/)?(?P<file>[\w.-]*\w\.(?:{_EXTENSIONS.replace(' ', '|')})"
    r"|\.(?:env|\w+ignore|\w+rc)|Dockerfile|Makefile)(?::[\d:,-]+)?"
)
_UNSPECIFIC_FILE = re.compile(r"(?:index|main|mod|__init__)\.")
_ERROR = re.compile(
    r"(?:\w+\.)*([A-Z]\w*(?:Error|Exception|Warning)|E(?:NO|CONN|ACC|ADDR|PERM|TIME|PIPE)[A-Z]*)"
)
_PLAINLY_IDENTIFIER = re.compile(
    r"[A-Za-z_][\w.:]*\(\)|[\w.:]*(?:[A-Za-z0-9]_[A-Za-z]|[a-z]{2}[A-Z][a-z]|[a-z]\.[A-Z][a-z]+[A-Z])[\w.:]*"
)
_QUOTED_IDENTIFIER = re.compile(r"(@?[A-Za-z_][\w-]*(?:(?:\.|::|/(?=\D))[\w-]+)*)(?:\(.*\)|/\d?)?")
_COMMAND = re.compile(r"(?:\$ )?(?:sudo )?([a-z]+)(?= |$)((?: (?:run|compose))?(?: [a-z][a-z:.-]*(?= |$))?)")
_LONGEST = 60


def mark_code(tokens: Sequence[Token], lexicon: Lexicon) -> list[Token]:
    marked, place = [], 0
    while place < len(tokens):
        token, length = tokens[place], 1
        if token.word == "`":
            found = _quoted(token.text.strip("` "), lexicon)
        elif _is_pair(tokens, place):
            length = 2
            found = shown(tokens[place : place + 2]), "command" if token.word in _TOOLS else "service", 0.75
        else:
            found = _bare(token.text)
        if found and len(found[0]) <= _LONGEST:
            marked.append(named(_topic(*found, token.start, tokens[place + length - 1].end), firm=True))
        else:
            marked += tokens[place : place + length]
        place += length
    return marked


def in_listing(line: Sentence) -> Mention | None:
    """Of a line of a short listing, only the command that it runs or the error that it shows."""
    text = line.text.strip()
    error = _ERROR.match(text)
    found = (error[1], "error", 0.8) if error else _command(text)
    return _topic(*found, line.start, line.end) if found and len(found[0]) <= _LONGEST else None


_Found = tuple[str, str, float]


def _topic(name: str, method: str, certainty: float, start: int, end: int) -> Mention:
    return Mention(kind=EntityKind.TOPIC, name=name, start=start, end=end, certainty=certainty, method=method)


def _is_pair(tokens: Sequence[Token], place: int) -> bool:
    """As in "git rebase" and "the billing service"."""
    word, following = tokens[place].word, word_at(tokens, place + 1)
    if following in _SUBCOMMANDS and word in _TOOLS:
        return tokens[place].text == word and word not in ("go", "just", "make")
    return (
        following in _SERVICES
        and word_at(tokens, place - 1) in ("the", "our")
        and tokens[place].text.islower()
        and word not in FUNCTION_WORDS
        and word not in SOFTWARE
        and not word.endswith(("ant", "ive", "ward", "ous", "ed", "act", "ble"))
        and word
        not in ("new", "old", "same", "other", "whole", "correct", "right", "current", "existing", "actual")
    )


def _bare(text: str) -> _Found | None:
    if software := SOFTWARE.get(text.lower()):
        return software, "known software", 0.85
    if (text.isalpha() and text[1:].islower() and not text.endswith("file")) or not 3 < len(text) <= 200:
        return None
    if file := _FILE.fullmatch(text):
        # One file is written with many paths, so its name is what mentions have in common.
        folder = (file["folder"] or "") if _UNSPECIFIC_FILE.match(file["file"]) else ""
        return folder + file["file"], "file", 0.9
    if error := _ERROR.fullmatch(text):
        return error[1], "error", 0.9
    if _PLAINLY_IDENTIFIER.fullmatch(text) and not text.startswith("Mac"):
        return text.removesuffix("()"), "identifier", 0.75
    return None


def _quoted(text: str, lexicon: Lexicon) -> _Found | None:
    if " " in text and "(" not in text:
        return _command(text)
    if (found := _bare(text)) and found[1] != "identifier":
        return found
    identifier = _QUOTED_IDENTIFIER.fullmatch(text)
    if not identifier or len(name := identifier[1]) < 3 or name.lower() in _KEYWORDS:
        return None
    is_hash = re.fullmatch(r"[0-9a-f-]{7,}", name)
    return None if is_hash or lexicon.is_common(name) else (name, "identifier", 0.8)


def _command(text: str) -> _Found | None:
    command = _COMMAND.match(text)
    if not command or command[1] not in _TOOLS or (command[1] in ("go", "just") and not command[2]):
        return None
    return command[1] + command[2], "command", 0.8
