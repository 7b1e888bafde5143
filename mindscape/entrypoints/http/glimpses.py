"""The route by which `mindscape import` hands over what it read in transcripts."""

from functools import partial
from typing import Any

import msgspec
from litestar import Request, post
from litestar.datastructures import State

from mindscape.application.services import Services
from mindscape.application.testimony import record_testimony
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused
from mindscape.domain.testimony import Glimpse, Note
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import read_body

_LIST = msgspec.json.Decoder(list[msgspec.Raw])
_ITEM: msgspec.json.Decoder[Glimpse | Note] = msgspec.json.Decoder(Glimpse | Note)
_UNREADABLE = (msgspec.DecodeError, RecursionError, UnicodeError)


def _record(services: Services, sender: Principal, body: bytes) -> dict[str, Any]:
    try:
        raws = _LIST.decode(body)
    except _UNREADABLE as error:
        raise Refused(f"The body is not a JSON list of glimpses and notes: {error}.") from None
    items, numbers, refusals = [], [], {}
    for number, raw in enumerate(raws):
        try:
            items.append(_ITEM.decode(raw))
            numbers.append(number)
        except _UNREADABLE as error:
            refusals[number] = str(error)[:200]
    workspace = services.workspaces.get(sender.workspace)
    done = record_testimony(workspace, services.rates, items, sender, services.settings.max_nesting)
    refusals |= {numbers[place]: cause for place, cause in done.refusals.items()}
    services.tally.ingest(sender.workspace, done.added, done.known, len(refusals))
    return {
        "position": done.position,
        "added": done.added,
        "known": done.known,
        "rejected": {str(number): refusals[number] for number in sorted(refusals)},
    }


@post("/v1/glimpses", status_code=200, request_max_body_size=None)
async def take_glimpses(request: Request[Any, Any, Any], state: State) -> dict[str, Any]:
    intake: Intake = state.intake
    sender = await intake.sender(request.headers)
    intake.require_room()
    body = await read_body(request, intake.services.settings.max_otlp_bytes, "MINDSCAPE_MAX_OTLP_BYTES")
    return await intake.run(partial(_record, intake.services, sender, body))
