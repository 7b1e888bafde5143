"""`walk_links`."""

from typing import Any

from mindscape.domain.memory.recalled import defused
from mindscape.entrypoints.mcp.caller import ModelCaller
from mindscape.entrypoints.mcp.tools import WalkLinks

_WALK = """query($scope: String, $note: String!, $depth: Int!, $way: LinkDirection!, $first: Int!) {
  mind { linkedNotes(note: $note, scope: $scope, depth: $depth, direction: $way, first: $first) {
    start { ...note } notes { ...note depth via direction } truncated
  } }
} fragment note on LinkedNote { entity { id name } path }"""


async def walk_links(caller: ModelCaller, scope: str, call: WalkLinks) -> dict[str, Any]:
    asked = {"note": call.note, "depth": call.depth, "way": call.direction.upper(), "first": call.limit}
    walk = (await caller.ask(_WALK, scope=scope, **asked))["mind"]["linkedNotes"]
    if walk is None:
        return {"scope": scope, "start": None, "hint": "No note or tag has that name. Try `recall`."}
    names = {
        n["entity"]["id"]: defused(n["path"] or n["entity"]["name"]) for n in (walk["start"], *walk["notes"])
    }
    notes = [
        {"note": names[note["entity"]["id"]], "depth": note["depth"]}
        | {"linked_from" if note["direction"] == "OUTWARD" else "links_to": names.get(note["via"])}
        | ({} if note["path"] else {"unresolved": True})
        for note in walk["notes"]
    ]
    start = names[walk["start"]["entity"]["id"]]
    return {"scope": scope, "start": start, "notes": notes} | ({"more": True} if walk["truncated"] else {})
