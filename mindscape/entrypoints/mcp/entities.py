"""`lookup_entity`."""

from datetime import datetime
from typing import Any

from mindscape.domain.memory.messages import OUTSIDE_TEXT, attributed
from mindscape.domain.memory.recalled import defused, shortened, wrapped
from mindscape.entrypoints.mcp.caller import ModelCaller

_LONGEST_MENTION = 400
_CONTEXT = 120

_FIND = """query($scope: String, $name: String!) { mind {
  entity(scope: $scope, name: $name) { id }
  entities(scope: $scope, search: $name, first: 6) { nodes { id name kind } }
} }"""
_READ = """query($scope: String, $id: ID!) { mind { entity(scope: $scope, id: $id) {
  name kind aliases on mentionCount
  facts(first: 20) { nodes {
    subject { name } relation object { name } current since until confidence { outside }
    sources(first: 1) { episode { at } } endedBy { episode { at } }
  } }
  mentions(first: 5) { nodes { start episode { text speaker author at } } }
  related(first: 8) { entity { name } }
} } }"""


async def look_up(caller: ModelCaller, scope: str, name: str) -> dict[str, Any]:
    mind = (await caller.ask(_FIND, scope=scope, name=name))["mind"]
    matches = mind["entities"]["nodes"] if name.strip() else []
    best = mind["entity"] or next(iter(matches), None)
    entity = best and (await caller.ask(_READ, scope=scope, id=best["id"]))["mind"]["entity"]
    if not best or not entity:
        return {"scope": scope, "entity": None, "hint": "Nothing is known by that name. Try `recall`."}
    described = {
        "name": defused(entity["name"]),
        "kind": entity["kind"].lower(),
        "aliases": [defused(alias) for alias in entity["aliases"][:10]],
        "on": entity["on"],
        "facts": [_fact(fact) for fact in entity["facts"]["nodes"]],
        "mention_count": entity["mentionCount"],
        "mentions": [_mention(mention) for mention in entity["mentions"]["nodes"]],
        "related": [defused(each["entity"]["name"]) for each in entity["related"]],
    }
    others = [
        f"{defused(each['name'])} ({each['kind'].lower()})" for each in matches if each["id"] != best["id"]
    ]
    return _filled({"scope": scope, "entity": _filled(described), "other_matches": others})


def _fact(fact: dict[str, Any]) -> dict[str, Any]:
    text = f"{fact['subject']['name']} → {fact['relation']} → {fact['object']['name']}"
    told = {"since": next(iter(fact["sources"]), None), "until": fact["endedBy"]}
    times = {end: _day(fact[end], source) for end, source in told.items() if fact[end]}
    source = {"source": OUTSIDE_TEXT} if fact["confidence"]["outside"] else {}
    return {"text": wrapped(text), "current": fact["current"], **times, **source}


def _day(instant: str, source: dict[str, Any] | None) -> str:
    """Where it was said, which may be another day than in UTC."""
    zone = datetime.fromisoformat(source["episode"]["at"] if source else instant).tzinfo
    return datetime.fromisoformat(instant).astimezone(zone).date().isoformat()


def _mention(mention: dict[str, Any]) -> dict[str, Any]:
    episode = mention["episode"]
    start = max(0, mention["start"] - _CONTEXT) if len(episode["text"]) > _LONGEST_MENTION else 0
    text = shortened("…" * bool(start) + episode["text"][start:], _LONGEST_MENTION)
    return _filled(
        {
            "text": wrapped(text),
            "on": episode["at"][:10],
            "speaker": defused(attributed(episode["author"], episode["speaker"]) or ""),
        }
    )


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
