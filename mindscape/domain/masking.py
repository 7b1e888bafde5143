"""Known shapes of secrets, masked before anything is stored."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

import re2

from mindscape.domain.errors import Refused
from mindscape.domain.text import checked_name

MASK = "[masked]"

# A secret may follow an escaped line break, in JSON that is itself the value of an attribute.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"

_FIELDS = (
    r"authorization|cookie|password|passwd|api[_-]?key|(?:client|api)[_-]secret|secret[_-](?:access[_-])?key"
    r"|(?:access|refresh|auth|session)[_-]token"
)

# A field is followed by its value. So every model call's `input_tokens` is no hint, nor is prose.
_FIELD_HINTS = (rf"(?:{_FIELDS})(?:\\n)?[\\\"']* ?[:=]",)

# What RE2 must find, in any case and also once the text is escaped as JSON, before a pattern is paid for.
# A group named `keep` is the part that stays.
_SHAPES: list[tuple[tuple[str, ...], str]] = [
    ((r"sk-[\w-]{8}",), _START + r"sk-(?=[\w-]{0,40}[A-Z]|(?:[a-z_-]{0,40}+\d){4})[\w-]{20,}"),
    (("k_live_", "k_test_"), _START + r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), _START + r"gh[pousr]_[A-Za-z0-9]{30,}"),
    (("github_pat_", "glpat-"), _START + r"(?:github_pat_|glpat-)[\w-]{20,}"),
    (("akia", "asia"), _START + r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
    (("aiza",), _START + r"AIza[\w-]{35}"),
    (("xox",), _START + r"xox[abeprs]-[A-Za-z0-9-]{10,}"),
    (("hf_", "gsk_", "npm_"), _START + r"(?:hf|gsk|npm)_[A-Za-z0-9]{30,}"),
    (("mst_",), _START + r"mst_[a-z0-9_-]{0,64}[0-9a-f]{64}"),
    ((r"\.eyj",), _START + r"eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}+\.[\w-]*"),
    (("bearer",), r"(?P<keep>[Bb]earer(?: |%20))(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*"),
    (("://[^ /?#@]*@",), r"(?P<keep>://[^\s:/?#@\"]{0,200}:)[^\s/?#@\"]{1,200}(?=@)"),
    (
        ("private key-----",),
        # To its end, whatever a tool put before each line. If cut short, as far as it looks like a key.
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:(?>(?!-----(?:BEGIN|END) )[^\"]){0,20000}+"
        r"-----END [A-Z ]{0,20}PRIVATE KEY-----|(?>[A-Za-z0-9+/=\s→]|\\+[nrt])*+)",
    ),
    (("cookie: ",), r"(?P<keep>(?i:cookie): )[\w.-]{1,100}=[^\n\"'\\]{4,}+"),
    # As in a .env file, and in ~/.aws/credentials.
    (
        ("secret=", "_token=", "password=", "passwd=", "_key="),
        r"(?P<keep>(?:SECRET|_TOKEN|PASSWORD|PASSWD|_KEY)=)(?![$(\[])(?=[^\s\"'\\]{0,40}\d)[^\s\"'\\]{8,}+",
    ),
    (_FIELD_HINTS, rf"(?P<keep>(?i:{_FIELDS}) = )(?=[\w+/-]{{0,40}}\d)[\w+/-]{{20,}}+(?![(\[.])"),
    (("basic ",), r"(?P<keep>(?i:authorization)\\{0,3}[\"']? ?[:=] ?\\{0,3}[\"']?Basic )[A-Za-z0-9+/]{8,}=*"),
    # In quotes. One that is followed by a space or a bracket closes a prompt such as "Password: ".
    (
        _FIELD_HINTS,
        rf"(?P<keep>(?i:{_FIELDS})(?:\\{{0,3}}[\"'])? ?[:=] ?(?P<quote>\\{{0,3}}[\"']))"
        r"(?![\s,;+)}\]])(?>(?!(?P=quote))(?:\\.|[^\\\n])){4,}+",
    ),
    # Without quotes, it takes a digit to tell a secret from prose or code, except in a URL.
    (_FIELD_HINTS, rf"(?P<keep>(?i:{_FIELDS})(?:=|: ))(?=[\w.~+/-]{{0,40}}\d)[\w.~+/-]{{8,}}+(?![(\[%])"),
    (_FIELD_HINTS, rf"(?P<keep>[?&](?i:{_FIELDS})=)[\w.~+/%-]{{4,}}"),
]
_PATTERNS = [re.compile(pattern, re.ASCII) for _, pattern in _SHAPES]
_SECRET_KEY = re.compile(rf"(?:^|[._-])(?:{_FIELDS})$", re.IGNORECASE)


_OPTIONS = re2.Options()
_OPTIONS.case_sensitive, _OPTIONS.encoding = False, re2.Options.Encoding.LATIN1


def _hints() -> Any:
    """RE2 looks for all of them in one pass, several times faster than `re` or a search for each."""
    hints = re2.Set.SearchSet(_OPTIONS)
    for own, _ in _SHAPES:
        hints.Add("|".join(own).encode())
    hints.Compile()
    return hints


_HINTS = _hints()
_ANY_HINT = re2.compile("|".join(hint for own, _ in _SHAPES for hint in own).encode(), _OPTIONS)


def may_hold_secret(json_text: str | bytes) -> bool:
    """A cheap test on a whole JSON document: false means that `mask` would change nothing in it."""
    encoded = json_text.encode() if isinstance(json_text, str) else json_text
    return _HINTS.Match(encoded) is not None


def suspects(json_texts: Iterable[str]) -> Iterator[int]:
    """The places of those that `may_hold_secret`. Each search lets other threads in, so it makes few."""
    encoded = [text.encode() for text in json_texts]
    joined, ends = b"\n".join(encoded), list(accumulate(len(each) + 1 for each in encoded))
    start = 0
    while start < len(joined) and (hint := _ANY_HINT.search(joined, start)):
        yield (place := bisect_right(ends, hint.start()))
        start = ends[place]


def mask(value: Any) -> Any:
    """A JSON value with secrets masked, by their shape or by the key that they stand under."""
    if isinstance(value, str):
        return _mask_text(value)
    if isinstance(value, list | tuple):
        return type(value)(map(mask, value))
    if isinstance(value, dict):
        return {
            _mask_text(key): MASK if isinstance(item, str | list) and _SECRET_KEY.search(key) else mask(item)
            for key, item in value.items()
        }
    return value


def lasting_name(name: str, field: str, advice: str = "") -> str:
    """A name in a payload can never be erased, so one that would be masked is refused."""
    name = checked_name(name, field)
    if mask(name) != name:
        raise Refused(f"That looks like a secret, and a name is kept for good.{advice}", field=field)
    return name


def _mask_text(text: str) -> str:
    if len(text) < 12:
        return text
    for number in sorted(_HINTS.Match(text.encode(errors="replace")) or ()):
        text = _PATTERNS[number].sub(_masked, text)
    return text


def _masked(match: re.Match[str]) -> str:
    return f"{match.groupdict().get('keep') or ''}{MASK}"
