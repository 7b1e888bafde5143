"""A portal is where tool calls go: one MCP server, a family of tools, or else one tool."""

import re
from enum import StrEnum
from typing import NamedTuple


class PortalKind(StrEnum):
    MCP_SERVER = "mcp"
    FAMILY = "family"
    TOOL = "tool"


class Portal(NamedTuple):
    kind: PortalKind
    name: str
    outside: bool

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.name}"


class _Family(NamedTuple):
    name: str
    outside: bool
    words: str
    """A tool with one of these among the words of its name belongs."""
    tools: str = ""
    """So does one with just such a name."""


# The first that fits is taken, so `search_files` is of files and `search_mail` of mail.
_FAMILIES = (
    _Family(
        "browser", False, "browser playwright puppeteer chrome devtools screenshot", "computer click navigate"
    ),
    _Family("mail", True, "mail mails email emails gmail inbox smtp imap"),
    _Family("calendar", True, "calendar meeting meetings"),
    _Family("database", False, "sql database db postgres postgresql sqlite mysql mongodb redis duckdb"),
    _Family("memory", False, "memory memories", "remember recall"),
    _Family("planning", False, "todo todos plan", "task_create task_update task_list task_get"),
    _Family(
        "shell",
        False,
        "bash shell powershell terminal stdin repl",
        "exec exec_command run_command execute_command python code_interpreter code_execution monitor",
    ),
    _Family(
        "subagents", False, "agent agents subagent delegate handoff", "task task_output task_stop send_input"
    ),
    _Family(
        "files",
        False,
        "file files filesystem directory dir folder notebook grep glob",
        "read write edit multi_edit ls apply_patch view_image str_replace_editor str_replace_based_edit_tool",
    ),
    _Family("skills", False, "skill skills", "tool_search slash_command"),
    _Family("search", True, "search google bing tavily brave duckduckgo wikipedia"),
    _Family("web", True, "web fetch http url curl scrape crawl requests"),
)
_LOCAL_SERVERS = {"git", "ide", "serena", "docker", "time", "sequential", "mindscape", "local"}

_MCP = re.compile(r"mcp__(.+?)__.+")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def portal_of(tool: str) -> Portal:
    """Only the name is known. An unknown server is taken to be outside, and an unknown tool local."""
    if server := _MCP.fullmatch(tool):
        family = _family(server[1])
        local = not family.outside if family else not _LOCAL_SERVERS.isdisjoint(_words(server[1]))
        return Portal(PortalKind.MCP_SERVER, server[1], not local)
    if family := _family(tool):
        return Portal(PortalKind.FAMILY, family.name, family.outside)
    return Portal(PortalKind.TOOL, tool, False)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _family(name: str) -> _Family | None:
    words = _words(name)
    fitting = (
        family
        for family in _FAMILIES
        if "_".join(words) in family.tools.split() or set(words).intersection(family.words.split())
    )
    return next(fitting, None)
