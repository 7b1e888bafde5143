"""The commands that are understood without a model. Each must make up the whole turn."""

import re
from dataclasses import dataclass

_QUOTES = "\"'“”\u2018\u2019"
_POLITE = r"(?:(?:please|can you|could you|would you),? ){0,2}"
_SHORT = r"[^\n]{1,200}?"
_END = r"(?:,? please)?[.!?]*"
_BOARD = r"(?: (?:to|on) (?:the )?(?:board(?: (?P<board>[^:\n]{1,100}))?|(?P<named>[^:\n]{1,100}?) board))?"

_FORMS = {
    "add_alias": (
        rf"add (?P<alias>{_SHORT}) as (?:an? |another )?(?:alias|name)"
        rf"(?: (?:for|of|to) (?P<entity>{_SHORT}))?{_END}",
        rf"add (?:an? |the )?alias:? (?P<alias>{_SHORT})(?: (?:for|to) (?P<entity>{_SHORT}))?{_END}",
    ),
    "add_card": (
        rf"(?:add|create|make|file) (?:a )?(?:new )?card{_BOARD}\s?:\s*(?P<title>[^\n]+)(?:\n(?P<body>.*))?",
    ),
    "move_card": (
        rf"move (?:card )?#?(?P<number>[0-9]{{1,9}}) to (?P<column>backlog|to ?-?do|doing|review|done){_END}",
    ),
    "write_note": (r"(?:(?:add|make|take|write) (?:a )?)?(?:journal )?note\s?:\s*(?P<text>\S.*)",),
    "reprocess": (rf"re-?process(?: (?:this|that|it|these|them)(?: (?:one|messages?|entity))?)?{_END}",),
}
_VERBS = (
    "add|approve|cancel|change|create|delete|erase|fix|forget|make|merge|move|pause|reject|remove|rename"
    "|restart|resume|retry|send|set|stop|write"
)
_ITSELF = {"this", "it", "that", "her", "him", "them", "this one", "this entity"}


@dataclass(frozen=True)
class Command:
    tool: str
    arguments: dict[str, str]


def command_in(text: str) -> Command | None:
    for tool, forms in _FORMS.items():
        for form in forms:
            if found := re.fullmatch(_POLITE + form, text.strip(), re.IGNORECASE | re.DOTALL):
                return Command(tool, _arguments(found))
    return None


def _arguments(found: re.Match[str]) -> dict[str, str]:
    given = {name: said.strip() for name, said in found.groupdict().items() if said and said.strip()}
    if "named" in given:
        given["board"] = given.pop("named")
    for name in given.keys() & {"alias", "entity", "board"}:
        given[name] = given[name].strip(_QUOTES)
    if given.get("entity", "").lower() in _ITSELF:
        del given["entity"]
    if "column" in given:
        given["column"] = re.sub("[ -]", "", given["column"].lower())
    return given


def is_order(text: str) -> bool:
    """Whoever gives one must not be left to think that it was carried out."""
    return bool(re.match(rf"{_POLITE}({_VERBS})\s", f"{text} ", re.IGNORECASE))


def is_assent(text: str) -> bool:
    return bool(
        re.fullmatch(r"(yes|sure|do it|go ahead|please do)(,? (please|do it))?[.!]*", text, re.IGNORECASE)
    )
