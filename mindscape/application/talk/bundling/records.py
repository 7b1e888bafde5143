"""An event, an action or an entity: what the record says of it."""

from datetime import datetime
from typing import Any

from msgspec.structs import replace

from mindscape.application.talk.bundling import traces
from mindscape.application.talk.bundling.look import Gathering
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.instants import DAY, from_micros
from mindscape.domain.memory.messages import OUTSIDE_TEXT, MessageRemembered, attributed
from mindscape.domain.spans import SpanObserved
from mindscape.domain.talk.bundle import Line, Thing, listed
from mindscape.domain.talk.cuts import begun
from mindscape.domain.talk.phrasing import closed, moment
from mindscape.domain.talk.selection import Kind, Selected, key_of
from mindscape.domain.text import preview
from mindscape.domain.wording import counted
from mindscape.projections.consulted import unconsulted
from mindscape.projections.events import bodies_at, event_rows, events_at, labels_at
from mindscape.projections.memory.episodes import episodes_at
from mindscape.projections.memory.graph.entities import entity_rows, name_of
from mindscape.projections.memory.graph.mentions import ids_within
from mindscape.projections.memory.graph.sight import sight_of
from mindscape.projections.talk.timings import placed_in

_ACTION = """query($at: DateTime, $position: BigInt, $id: ID!) { mind(at: $at, position: $position) {
  action(id: $id) {
    agent action verdict tier reason requestedAt argumentsText traceId runId reasons { message }
    decision { favourable by reason } outcome { favourable by reason }
    review { favourable by reason } } } }"""

_ENTITY = """query($at: DateTime, $position: BigInt, $scope: String, $id: ID, $most: Int, $more: Boolean!) {
  mind(at: $at, position: $position) { entity(scope: $scope, id: $id) {
    name kind tier pinned mentionCount firstSeenAt lastSeenAt
    aliases @include(if: $more)
    facts(current: true, first: $most) @include(if: $more) {
      totalCount nodes { relation confidence { outside } subject { id name } object { id name } } }
    mentions(first: $most) @include(if: $more) {
      nodes { quotation episode { position speaker author at } } } } } }"""

_TURNS = {
    "decision": ("Approved by {by}", "Rejected by {by}"),
    "outcome": ("It succeeded", "It failed"),
    "review": ("Endorsed by {by}", "Faulted by {by}"),
}


async def _ask(gathering: Gathering, query: str, at: int | None = None, **variables: Any) -> Any:
    at = gathering.snapshot.at if at is None else at
    when = {
        "at": None if at is None else from_micros(at).isoformat(),
        "position": gathering.snapshot.position,
    }
    [found] = (await gathering.look.queries.ask(query, when | variables))["mind"].values()
    return found


async def event(gathering: Gathering, selected: Selected) -> Thing | None:
    snapshot, position = gathering.snapshot, int(selected.parts[0])
    with unconsulted():
        if not (rows := await event_rows(snapshot, [position])):
            return None
    [row], payload = rows, (await events_at(snapshot, [position]))[position].payload
    thing = Thing(selected.key, selected.kind, row.topic, found=True, what="event", began_at=row.occurred_at)
    if isinstance(payload, MessageRemembered):
        return await _message(gathering, thing, position, payload.scope)
    if whole := await _whole_of(gathering, row.topic, payload, position):
        return replace(whole, key=selected.key, kind=selected.kind)
    facts = [Line(says=f"It was recorded by {row.actor}.")]
    # A token's digest is no secret, but nobody needs it sent anywhere.
    if not row.topic.startswith("token."):
        facts.append(Line(says=f"Its payload is {bytes(row.payload).decode()}"))
    facts += [
        Line(key=key_of(Kind.EVENT, it), subject=f"Event {it}", says="is a source of it.")
        for it in row.sources or ()
    ]
    [label], [body] = await labels_at(snapshot, [position]), await bodies_at(snapshot, [position])
    return replace(thing, facts=listed("facts", facts), input=label, output=body)


async def _whole_of(gathering: Gathering, topic: str, payload: Any, position: int) -> Thing | None:
    """The span or the action that an event is part of."""
    if topic.startswith("action.") and isinstance(id := getattr(payload, "id", None), str):
        return await action(gathering, Selected(Kind.ACTION, (id,)))
    if not isinstance(payload, SpanObserved):
        return None
    span_id = payload.span_id
    if isinstance(payload, SpanGlimpsed):
        placed = await placed_in(gathering.snapshot, [payload.trace_id])
        span_id = next((it.span_id for it in placed if position in it.parts), span_id)
    return await traces.span(gathering, Selected(Kind.SPAN, (payload.trace_id, span_id)))


async def _message(gathering: Gathering, thing: Thing, position: int, scope: str) -> Thing:
    [kept] = await episodes_at(gathering.snapshot, [position])
    if kept is None:
        return replace(
            thing, name="a message", problem="Its words are erased, withdrawn or beyond this reader."
        )
    episode, names, sight = kept.episode, kept.episode.names, await sight_of(gathering.snapshot, scope)
    ids = (await ids_within(sight, [position])).get(position, [])
    facts = [
        Line(
            key=key_of(Kind.ENTITY, names.scope, row.id),
            subject=name,
            says=f"was found in it, as a {row.kind}.",
        )
        for row in await entity_rows(sight, ids[: 2 * gathering.items])
        if (name := name_of(sight, row))
    ]
    return replace(
        thing,
        name=begun(preview(episode.text, 60) or "a message"),
        what=f"message from {episode.attribution}" if episode.attribution else "message",
        status=kept.level and f"classed as {kept.level}",
        input=episode.text,
        facts=listed("entities in it", facts, len(ids)),
    )


async def action(gathering: Gathering, selected: Selected) -> Thing | None:
    if (it := await _ask(gathering, _ACTION, id=selected.parts[0])) is None:
        return None
    facts = [Line(says=closed(each["message"])) for each in it["reasons"]]
    for part, (good, bad) in _TURNS.items():
        if turn := it[part]:
            said = (good if turn["favourable"] else bad).format(by=turn["by"])
            facts.append(Line(says=closed(": ".join(filter(None, (said, turn["reason"]))))))
    for kind, id in ((Kind.TRACE, it["traceId"]), (Kind.RUN, it["runId"])):
        if id:
            facts.append(Line(key=key_of(kind, id), subject=f"Its {kind}", says="shows the work around it."))
            break
    return Thing(
        selected.key,
        selected.kind,
        it["action"],
        found=True,
        what="request to act",
        organism=key_of(Kind.ORGANISM, it["agent"]),
        status=it["verdict"].lower(),
        began_at=datetime.fromisoformat(it["requestedAt"]),
        reason=it["reason"],
        input=None if it["argumentsText"] == "null" else it["argumentsText"],
        facts=listed("facts", facts),
    )


async def entity(gathering: Gathering, selected: Selected) -> Thing | None:
    (scope, id), most, zone = selected.parts, gathering.items, await gathering.zone()
    it = await _ask(gathering, _ENTITY, scope=scope, id=id, most=min(max(1, most), 4), more=most > 0)
    if it is None:
        return None

    def on(instant: str) -> str:
        return moment(datetime.fromisoformat(instant), zone)

    mentioned = "once, on" if it["mentionCount"] == 1 else f"{it['mentionCount']:,} times, last on"
    facts = [Line(says=f"It is mentioned {mentioned} {on(it['lastSeenAt'])}.")]
    for days, then in ((1, "A day"), (7, "A week")) if gathering.compares else ():
        with unconsulted():
            past = await _ask(
                gathering, _ENTITY, gathering.snapshot.now - days * DAY, scope=scope, id=id, more=False
            )
        facts.append(
            Line(says=f"{then} before, it had {counted(past['mentionCount'] if past else 0, 'mention')}.")
        )
    if aliases := it.get("aliases"):
        facts.append(Line(says=f"It is also called {', '.join(aliases)}."))
    held = it.get("facts", {"nodes": [], "totalCount": 0})
    for fact in held["nodes"]:
        subject, says = fact["subject"], f"{fact['relation'].replace('_', ' ')}: {fact['object']['name']}"
        says += f" ({OUTSIDE_TEXT})" * fact["confidence"]["outside"]
        facts.append(
            Line(key=key_of(Kind.ENTITY, scope, subject["id"]), subject=subject["name"], says=closed(says))
        )
    quoted = it.get("mentions", {"nodes": []})["nodes"]
    for mention in quoted:
        episode = mention["episode"]
        says = f"said on {on(episode['at'])}: “{mention['quotation']}”"
        facts.append(
            Line(
                key=key_of(Kind.EVENT, episode["position"]),
                subject=attributed(episode["author"], episode["speaker"]) or "A note",
                says=says,
            )
        )
    unread = held["totalCount"] - len(held["nodes"]) + it["mentionCount"] - len(quoted)
    return Thing(
        selected.key,
        selected.kind,
        it["name"],
        found=True,
        what=it["kind"].lower(),
        status=f"{'pinned, ' if it['pinned'] else ''}in tier {it['tier']}",
        facts=listed("facts, then its latest mentions", facts, len(facts) + unread),
    )
