"""The answer that needs no model: a command carried out, the bundle put into words, or memories quoted."""

from datetime import tzinfo

from mindscape.application.morning.zones import zone_at
from mindscape.application.talk.commanding import command_for, obey
from mindscape.application.talk.question import Question
from mindscape.application.talk.reminding import remembrances
from mindscape.application.talk.toolbox import Toolbox
from mindscape.domain.access import Right
from mindscape.domain.morning.briefing import spoken_day
from mindscape.domain.talk.answers.clauses import bullets, short
from mindscape.domain.talk.answers.comparing import with_each_other, with_earlier
from mindscape.domain.talk.answers.periods import anomalies_in, cost_of, failures_in
from mindscape.domain.talk.answers.several import about_several
from mindscape.domain.talk.answers.telling import about_one
from mindscape.domain.talk.commands import command_in, is_order
from mindscape.domain.talk.intents import (
    Focus,
    Matter,
    asks_about_meditation,
    foci_of,
    is_statement,
    matter_of,
)
from mindscape.domain.talk.phrasing import Words, parts_of
from mindscape.domain.talk.replies import Part
from mindscape.domain.talk.selection import Kind, key_of
from mindscape.domain.talk.tracks.episodes import Remembrance
from mindscape.projections.consulted import consulted, unconsulted
from mindscape.projections.meditation.records import records_of, sittings

_MOST_QUOTED = 3
_CANDIDATES = 12
_REPORTS = 20
_FINDINGS = 5
_NEARLY_AS_GOOD = 0.7

_ABILITIES = (
    "Ask me what is running, what failed, what today cost, or what I remember of something. Or select"
    " anything, and ask why it was slow or how it compares. I also take “add a card: …” and “note: …”."
)
_NO_SUCH_COMMAND = (
    "I have done nothing. Without a language model, I take only “add a card: …”, “move card 3 to done”,"
    " “note: …”, “add … as an alias” and “reprocess this”."
)
_OF_PERIOD = {Matter.FAILURES: failures_in, Matter.COST: cost_of, Matter.ANOMALIES: anomalies_in}


async def answer_plainly(question: Question, toolbox: Toolbox | None) -> list[Part]:
    """Without a toolbox, it carries out no command."""
    if command := command_for(question):
        if toolbox is None:
            return [Part("The language model had begun on this, so I have done nothing more.")]
        return parts_of(await obey(question, toolbox, command))
    if is_order(question.occasion.text):
        return [Part(_NO_SUCH_COMMAND)]
    if asks_about_meditation(question.occasion.text):
        return parts_of(await _meditated(question))
    zone = await zone_at(question.occasion.snapshot)
    matter = matter_of(question.occasion.text)
    if matter is Matter.THANKS:
        return [Part("Any time.")]
    if matter in (Matter.GREETING, Matter.ABILITIES):
        greeting = "Hello. " if matter is Matter.GREETING else ""
        return [Part(f"{greeting}I am {question.persona.name}. {_ABILITIES}")]
    if question.selection:
        return parts_of(_about_selection(question, zone))
    return parts_of(await _about_nothing(question, matter, zone))


async def _meditated(question: Question) -> Words:
    """The latest findings. A small report does not hide the one before it."""
    snapshot, room = question.occasion.snapshot, _FINDINGS
    records, latest = await records_of(snapshot), await sittings(snapshot, _REPORTS, quiet=False)
    told: list[Words] = []
    for sitting in (it for it in latest if it.ended and it.ended.findings):
        report = await records.report(sitting)
        lines: list[Words] = [
            [Part(it.title.replace("`", ""), key_of(Kind.EVENT, it.proof.evidence[0].parts[0])), "."]
            for it in list(report.standing.values())[:room]
        ]
        when = Part(f"My meditation of {spoken_day(report.begun.day)}", key_of(Kind.TRACE, report.begun.id))
        told.append(["\n\n" * bool(told), when, f": {report.summary}", bullets(lines)])
        if (room := room - max(1, len(lines))) <= 0:
            break
    return told or ("My meditations have found nothing of late." if latest else "I have not meditated yet.")


def _about_selection(question: Question, zone: tzinfo) -> Words:
    text, things = question.occasion.text, question.bundle.selection
    foci = foci_of(text)
    if len(things) == 1:
        if Focus.COMPARISON in foci and things[0].found:
            return with_earlier(things[0], text)
        return about_one(question.bundle, things[0], foci, zone)
    compared = (
        with_each_other(things[0], things[1], zone) if len(things) == 2 and Focus.COMPARISON in foci else ""
    )
    return compared or about_several(things, foci, zone)


async def _about_nothing(question: Question, matter: Matter | None, zone: tzinfo) -> Words:
    bundle, occasion = question.bundle, question.occasion
    if bundle.happening:
        return bundle.happening
    if bundle.period and matter in _OF_PERIOD:
        return _OF_PERIOD[matter](bundle.period)
    if matter and (halts := occasion.snapshot.halted):
        return f"I cannot tell. {next(iter(halts.values()))}"
    if is_statement(occasion.text):
        if occasion.asker.may(Right.REMEMBER):
            return "I will remember that."
        return "That is kept in this thread. Your token may not add to the memory."
    if not (found := await _bearing(question)):
        return "I remember nothing that bears on that."
    return ["This is what I remember that may bear on it:", bullets([_quoted(it, zone) for it in found])]


async def _bearing(question: Question) -> list[Remembrance]:
    with unconsulted():
        found = [it.remembrance for it in await remembrances(question.occasion, _CANDIDATES)]
    told = [it for it in found if not (it.speaker == "user" and _tells_nothing(it.text))]
    best = max((it.relevance for it in told), default=0)
    shown = [it for it in told if it.relevance >= _NEARLY_AS_GOOD * best][:_MOST_QUOTED]
    consulted(it.position for it in shown)
    return shown


def _tells_nothing(text: str) -> bool:
    return not is_statement(text) or is_order(text) or bool(matter_of(text) or command_in(text))


def _quoted(it: Remembrance, zone: tzinfo) -> Words:
    said = f"{short(it.speaker or 'A note', 70)}, {spoken_day(it.at.astimezone(zone).date())}"
    return [Part(said, key_of(Kind.EVENT, it.position)), f": “{short(it.text, 400)}”"]
