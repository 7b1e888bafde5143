"""Checking what a model cites against the log."""

from collections.abc import Collection, Sequence
from itertools import groupby

from mindscape.application.talk.holdings import held_among, keys_of_ids
from mindscape.application.talk.question import Question
from mindscape.domain.errors import MindscapeError
from mindscape.domain.talk.citations import Claim, calls_written, claims_in
from mindscape.domain.talk.cuts import cut, left_out
from mindscape.domain.talk.replies import Part
from mindscape.domain.talk.selection import selected_by
from mindscape.projections.consulted import unconsulted

_MOST_NAMED = 5


async def checked_parts(question: Question, text: str, given: str) -> tuple[list[Part], list[str]]:
    """With notices on what is wrong. `given` is all that the model was shown."""
    pieces = claims_in(text)
    if not (claims := [piece for piece in pieces if isinstance(piece, Claim)]):
        return [Part(text)], []
    try:
        with unconsulted():
            links = await _links(question, claims)
    except MindscapeError as error:
        words = "".join(piece if isinstance(piece, str) else piece.words for piece in pieces)
        return [Part(words)], [f"What the model cites could not be checked against the log. {error}"]
    # Bare hex may also be a commit, a thread or an entity that the model was shown, or a long number.
    shown = given.lower()
    invented = {
        claim: claim.key or claim.words
        for claim in claims
        if claim not in links and not (claim.id and (claim.id in shown or claim.id.isdigit()))
    }
    parts = [
        Part(piece) if isinstance(piece, str) else Part(piece.words, links.get(piece), piece in invented)
        for piece in pieces
    ]
    return _joined(parts), _notices(list(dict.fromkeys(invented.values())))


def unrun_calls(text: str, tools: Collection[str], called: Collection[str]) -> list[str]:
    return [
        f"The model wrote a call to {tool} as text. That call did not run."
        for tool in calls_written(text, tools, called)
    ]


async def _links(question: Question, claims: Sequence[Claim]) -> dict[Claim, str]:
    occasion = question.occasion
    snapshot = await occasion.services.reader.snapshot(occasion.asker, None, None)
    selected = {claim: it for claim in claims if claim.key and (it := selected_by(claim.key))}
    held = await held_among(occasion.workspace, snapshot, question.queries, set(selected.values()))
    keys = await keys_of_ids(snapshot, {claim.id for claim in claims if claim.id})
    links = {claim: it.key for claim, it in selected.items() if it in held}
    return links | {claim: keys[claim.id] for claim in claims if claim.id and claim.id in keys}


def _joined(parts: Sequence[Part]) -> list[Part]:
    joined: list[Part] = []
    for is_plain, group in groupby(parts, lambda part: not (part.about or part.invented)):
        some = list(group)
        joined += [Part("".join(part.text for part in some))] if is_plain else some
    return joined


def _notices(invented: Sequence[str]) -> list[str]:
    named = [cut(each, 100) for each in invented[:_MOST_NAMED]]
    if more := len(invented) - len(named):
        named.append(left_out(more, "ids"))
    return [f"The model cited what is not in the log: {', '.join(named)}."] if named else []
