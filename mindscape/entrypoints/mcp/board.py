"""What the board's tools answer, through GraphQL and so under its rules."""

from contextlib import suppress
from typing import Any

from msgspec.structs import asdict

from mindscape.domain.errors import NotFound, Refused
from mindscape.entrypoints.mcp.board_tools import (
    AddCard,
    BoardCall,
    ClaimCard,
    DeleteCard,
    ListCards,
    ReadCard,
)
from mindscape.entrypoints.mcp.caller import ModelCaller

_BRIEF = "number title noteCount claim { holder until } lapsedClaim { holder }"
_LIST = f"""query($board: String, $limit: Int) {{ mind {{
  board(name: $board) {{
    name columns {{ column cards(first: $limit) {{ totalCount nodes {{ {_BRIEF} }} }} }}
  }}
  boards {{ name }}
}} }}"""
_READ = f"""query($number: Int!, $position: BigInt) {{ mind(position: $position) {{ card(number: $number) {{
  {_BRIEF} board column description addedBy notes(last: 10) {{ nodes {{ by at text }} }}
}} }} }}"""
_RECEIPT = "{ position number claim { id until } errors { message } }"


async def use_board(caller: ModelCaller, project: str | None, call: BoardCall) -> dict[str, Any]:
    """`project` names the board of a call that names none."""
    if isinstance(call, ListCards):
        return await _list(caller, call.board or project, call)
    if isinstance(call, ReadCard):
        return await _read(caller, call.number)
    mutation, input = _command(call, project)
    kind = f"{mutation[0].upper()}{mutation[1:]}Input"
    query = f"mutation($input: {kind}!) {{ it: {mutation}(input: $input) {_RECEIPT} }}"
    receipt = (await caller.ask(query, input=input))["it"]
    if receipt["errors"]:
        raise Refused(receipt["errors"][0]["message"])
    if (number := receipt["number"]) is None:
        return {"number": None, "hint": "No card is free there. `list_cards` names the other boards."}
    if isinstance(call, DeleteCard):
        return {"number": number, "deleted": True}
    card: dict[str, Any] = {"number": number}
    # The change is made, so lagging projections must not have it reported as a failure.
    with suppress(Refused):
        card = await _read(caller, number, receipt["position"])
    if isinstance(call, ClaimCard):
        return card | {"claim": receipt["claim"]["id"], "held_until": _time(receipt["claim"]["until"])}
    return {
        name: card[name] for name in ("number", "board", "column", "held_by", "held_until") if name in card
    }


def _command(call: BoardCall, project: str | None) -> tuple[str, dict[str, Any]]:
    mutation, input = (
        call.mutation,
        {name: value for name, value in asdict(call).items() if value is not None},
    )
    assert mutation is not None
    if "column" in input:
        input["column"] = input["column"].upper()
    if "minutes" in input:
        input["leaseSeconds"] = input.pop("minutes") * 60
    if isinstance(call, ClaimCard) and call.number is not None:
        return mutation, {name: input[name] for name in ("number", "leaseSeconds")}
    if isinstance(call, AddCard | ClaimCard):
        input["board"] = call.board or project
    return "claimNextCard" if isinstance(call, ClaimCard) else mutation, input


async def _list(caller: ModelCaller, name: str | None, call: ListCards) -> dict[str, Any]:
    mind = (await caller.ask(_LIST, board=name, limit=call.limit))["mind"]
    listed: dict[str, Any] = {"board": mind["board"]["name"]}
    for each in mind["board"]["columns"]:
        column, cards = each["column"].lower(), each["cards"]
        if call.column in (None, column):
            listed[column] = [_brief(card) for card in cards["nodes"]]
            if more := cards["totalCount"] - len(cards["nodes"]):
                listed[f"more_in_{column}"] = more
    others = [board["name"] for board in mind["boards"] if board["name"] != listed["board"]]
    return listed | ({"other_boards": others} if others else {})


async def _read(caller: ModelCaller, number: int, position: int | None = None) -> dict[str, Any]:
    card = (await caller.ask(_READ, number=number, position=position))["mind"]["card"]
    if card is None:
        raise NotFound(f"There is no card #{number}. `list_cards` shows a board.")
    whole = {
        "board": card["board"],
        "column": card["column"].lower(),
        "description": card["description"],
        "added_by": card["addedBy"],
        "notes": [note | {"at": _time(note["at"])} for note in card["notes"]["nodes"]],
    }
    return _brief(card) | {name: value for name, value in whole.items() if value}


def _brief(card: dict[str, Any]) -> dict[str, Any]:
    brief = {"number": card["number"], "title": card["title"]}
    if claim := card["claim"]:
        brief |= {"held_by": claim["holder"], "held_until": _time(claim["until"])}
    if card["lapsedClaim"]:
        brief["abandoned_by"] = card["lapsedClaim"]["holder"]
    return brief | ({"note_count": card["noteCount"]} if card["noteCount"] else {})


def _time(instant: str) -> str:
    return f"{instant[:19]}Z"
