"""The graph's decisions, without a database: given earlier messages and corrections, when…, then…"""

from datetime import date, timedelta
from itertools import permutations
from uuid import uuid4

import msgspec
import pytest

from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import Cause
from mindscape.domain.instants import DAY, to_micros
from mindscape.domain.memory.graph.building import Builder, Draft, Known
from mindscape.domain.memory.graph.confidence import Factors, is_direct
from mindscape.domain.memory.graph.correcting import Corrector, Place, Subject, typed_name
from mindscape.domain.memory.graph.curation import Correction, Curation, Triple, Typed
from mindscape.domain.memory.graph.facts import Statement, combine
from mindscape.domain.memory.graph.findings import Join, Skip
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.memory.messages import Author, Episode, MessageRemembered, Names
from mindscape.domain.memory.readings import Claim, EntityKind, Mention, Reading
from mindscape.domain.topics import encode_payload
from tests.support.otlp import NOON

KEY = b"key"
NAMER = Namer(KEY, "scope")
PERSON, PLACE, TOPIC = EntityKind.PERSON, EntityKind.PLACE, EntityKind.TOPIC


class Scope:
    def __init__(self):
        self.corrections, self.count = [], 0
        self.builder = Builder(Known())

    def read(self, text, *names, kind=PERSON, certainty=0.9, aliases=(), claim=None, author=Author.PERSON):
        self.count += 1
        ids = MessageRemembered("scope", "thread", str(self.count), author)
        mentions = tuple(
            Mention(
                kind=kind, name=n, start=at, end=at + len(n), certainty=certainty, method="m", aliases=aliases
            )
            for n in names
            for at in [text.index(n)]
        )
        whole = {"subject": 0, "object": 1, "start": 0, "end": len(text), "certainty": 0.9, "method": "m"}
        reading = Reading(mentions, (Claim(**whole | claim),) if claim else ())
        return self.builder.build(
            Draft(Episode(self.count, ids, Names("s", "k"), text, NOON), reading, 0, KEY)
        )

    def meet(self, name, **options):
        [mention] = self.read(f"{name} came up in note {self.count}", name, **options).payload.mentions
        return mention

    @property
    def curation(self):
        return Curation(self.corrections)

    @property
    def owner(self):
        return Corrector(NAMER, "s", self.curation, Cause("owner", NOON + timedelta(days=9)), uuid4())

    def given(self, event):
        typed, position = msgspec.json.decode(event.label, type=Typed), len(self.corrections) + 1
        self.corrections.append(Correction(position, to_micros(event.occurred_at), event.payload, typed))
        self.builder = Builder(Known(self.curation))
        return position


@pytest.fixture
def scope():
    return Scope()


def person(name):
    return Subject(NAMER.id(PERSON, name), PERSON, name)


@pytest.mark.parametrize(
    ("known", "name", "kind", "join"),
    [
        ("Inês", "INES", PERSON, Join.NAME),
        ("the Hague", "Hague", PLACE, Join.NAME),
        ("Ines Varga", "Ines", PERSON, Join.FIRST_NAME),
        ("Ines", "Ines Varga", PERSON, Join.FULL_NAME),
        ("web socket", "WebSocket", TOPIC, Join.SPELLING),
        ("painting", "paintings", TOPIC, Join.SPELLING),
        ("Flat 14", "flat-14", PLACE, Join.SPELLING),
        ("Flat 14", "Flat 15", PLACE, Join.NEW),
        ("Flat 14", "Flat 1 4", PLACE, Join.NEW),
        ("C++", "C#", TOPIC, Join.NEW),
        ("rail", "Rails", TOPIC, Join.NEW),
        ("Oman", "Roman", PERSON, Join.NEW),
        ("Ines Varga", "Ines Costa", PERSON, Join.NEW),
        ("Ines's Mother", "Ines", PERSON, Join.NEW),
        ("Porto Alegre", "Porto", PLACE, Join.NEW),
    ],
)
def test_a_name_joins_a_known_entity_only_with_good_reason(scope, known, name, kind, join):
    first, second = scope.meet(known, kind=kind), scope.meet(name, kind=kind)
    assert (second.join, second.entity == first.entity) == (join, join is not Join.NEW)


def test_kinds_must_agree(scope):
    assert scope.meet("Jordan", kind=PLACE).entity != scope.meet("Jordan").entity


def test_a_topic_that_is_only_a_guess_joins_the_person_of_that_name(scope):
    known = scope.meet("Mel")
    guess, sure = scope.meet("Mel", kind=TOPIC, certainty=0.65), scope.meet("Mel", kind=TOPIC)
    assert (guess.join, guess.entity, sure.join) == (Join.NAMESAKE, known.entity, Join.NEW)


def test_a_first_name_that_two_people_have_joins_neither(scope):
    varga, short, costa, doubtful = map(scope.meet, ["Ines Varga", "Ines", "Ines Costa", "Ines"])
    assert short.entity == varga.entity
    assert (doubtful.join, len({varga.entity, costa.entity, doubtful.entity})) == (Join.AMBIGUOUS, 3)


def test_an_acronym_stays_with_its_first_meaning(scope):
    short = scope.meet("CI", kind=TOPIC)
    long, other = (
        scope.meet(n, kind=TOPIC, aliases=("CI",)) for n in ("Continuous Integration", "Cost Index")
    )
    assert long.entity == short.entity == scope.meet("CI", kind=TOPIC).entity != other.entity


def test_other_messages_raise_confidence_until_it_promotes(scope):
    weak = scope.meet("Orla", certainty=0.2)
    assert (weak.skipped, weak.factors) == (Skip.WEAK, Factors(20, 100, 100, 80, 0))
    seen = [scope.meet("Orla", certainty=0.75) for _ in range(4)]
    assert [(m.factors.score, m.promotes) for m in seen] == [
        (73, False),
        (79, False),
        (84, False),
        (89, True),
    ]
    assert scope.meet("Orla", certainty=0.2).skipped is None


@pytest.mark.parametrize(
    ("text", "direct"),
    [
        ("Maybe <I live in Ghent>.", False),
        ("Do <I live in Ghent> now?", False),
        ("<I live in Ghent>, did you know?", True),
        ("Maybe so. <I live in Ghent>. Do you?", True),
    ],
)
def test_a_hedge_or_a_question_is_not_direct(text, direct):
    assert is_direct(text.replace("<", "").replace(">", ""), text.index("<"), text.index(">") - 1) is direct


def test_a_question_gives_no_fact_and_its_answer_is_no_echo(scope):
    asked, told = (
        scope.read(text, "Ines", "Odo", claim={"relation": "married_to"}).payload.facts[0]
        for text in ("Ines married Odo?", "Ines married Odo.")
    )
    assert (asked.skipped, told.skipped) == (Skip.WEAK, None)


@pytest.mark.parametrize("filler", ["." * 300_000, "<mindscape-recall " * 20_000, '"a) ' * 20_000], ids=len)
def test_a_long_odd_text_is_read_to_its_end(scope, filler):
    assert scope.read(f"{filler}x\nIt was Ines", "Ines").payload.mentions[0].skipped is None


def test_a_payload_holds_no_word_of_the_message(scope):
    claim = {"relation": "bewitched", "since": date(2020, 1, 1)}
    built = scope.read(
        "Ottilie bewitched Marrowgate", "Ottilie", "Marrowgate", aliases=("Tilly",), claim=claim
    )
    stored, body = encode_payload(built.payload).decode().lower(), built.words.encode().lower()
    assert [(w in stored, w in body) for w in ("ottilie", "marrowgate", "tilly", "bewitched")] == [
        (False, True)
    ] * 4


def stated(day, object, relation="lives_in", *, since=None, leeway=0, denied=False):
    begun = day if since is None else since
    latest = max(begun, min(day, begun + leeway))
    return Statement(
        Triple("me", relation, object), day, 0, day, day * DAY, begun * DAY, latest * DAY, denied, 0
    )


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (
            [stated(1, "a"), stated(2, "a"), stated(3, "b"), stated(4, "a")],
            [("a", 4, None, True), ("b", 3, 4, False), ("a", 1, 3, False)],
        ),
        ([stated(1, "a", "uses"), stated(2, "b", "uses")], [("b", 2, None, True), ("a", 1, None, True)]),
        ([stated(1, "a", "uses"), stated(2, "a", "uses", denied=True)], [("a", 1, 2, False)]),
        ([stated(1, "a"), stated(2, "b", denied=True)], [("a", 1, None, True), ("b", None, 2, False)]),
        ([stated(5, "a"), stated(6, "b", since=1)], [("a", 5, None, True), ("b", 1, 5, False)]),
        ([stated(5, "a"), stated(8, "b", since=1, leeway=31)], [("b", 8, None, True), ("a", 5, 8, False)]),
        ([stated(5, "a"), stated(6, "b", since=30)], [("a", 5, 30, True), ("b", 30, None, False)]),
    ],
    ids=["moving back", "adding up", "denied", "another denied", "told late", "vaguely dated", "to come"],
)
def test_statements_give_the_same_facts_in_any_order(statements, expected):
    for order in permutations(statements):
        found = [
            (f.triple.object, f.since_us and f.since_us // DAY, f.until_us and f.until_us // DAY, f.current)
            for f in combine(order, Curation(), 10 * DAY)
        ]
        assert found == expected


def test_a_correction_that_changes_nothing_is_no_event(scope):
    ines = person("Ines")
    scope.given(scope.owner.undo(pin := scope.given(scope.owner.pin(ines, True))))
    owner = scope.owner
    assert owner.pin(ines, False) is owner.undo(pin) is owner.retype(ines, PERSON) is None
    assert owner.rename(ines, "Ines", [ines.id]) is owner.alias(ines, "ines", [ines.id]) is None


@pytest.mark.parametrize(
    ("command", "error", "field"),
    [
        (lambda owner, ines: owner.merge(ines, ines), Refused, "into"),
        (lambda owner, ines: owner.alias(ines, "Odo", ["odo"]), Refused, "alias"),
        (lambda owner, ines: owner.unmerge(ines, ines.id, [Place(1, ines.id, ines.id)]), NotFound, "part"),
        (
            lambda owner, ines: owner.split(ines, all := [Place(1, "e", "n")], all, {}, None, ()),
            Refused,
            "mentions",
        ),
        (lambda owner, _: owner.replace(Triple("a", "uses", "b"), None, "a"), Refused, "object"),
        (lambda owner, _: owner.undo(7), NotFound, "correction"),
        (lambda *_: typed_name("?!", "name"), Refused, "name"),
        (lambda *_: typed_name("a\nb", "name"), Refused, "name"),
    ],
)
def test_a_senseless_correction_is_refused_by_its_field(scope, command, error, field):
    with pytest.raises(error) as refusal:
        command(scope.owner, person("Ines"))
    assert refusal.value.field == field


def test_opposite_merges_made_at_once_leave_one_entity(scope):
    ines, odo = person("Ines"), person("Odo")
    for event in (scope.owner.merge(ines, odo), scope.owner.merge(odo, ines)):
        scope.given(event)
    assert scope.curation.root(ines.id) == scope.curation.root(odo.id) == odo.id


def test_the_builder_honours_the_owner(scope):
    scope.given(scope.owner.dismiss(person("Thanks")))
    scope.given(scope.owner.alias(person("Odo"), "Ines", ()))
    scope.given(scope.owner.retract(Triple(person("Ann").id, "married_to", person("Bo").id)))
    assert scope.meet("Thanks").skipped is Skip.DISMISSED
    scope.meet("Ines Varga")
    nickname = scope.meet("Ines")
    assert scope.curation.resolve(nickname.entity, nickname.named) == person("Odo").id
    [fact] = scope.read("Ann wed Bo", "Ann", "Bo", claim={"relation": "married_to"}).payload.facts
    assert fact.skipped is Skip.RETRACTED
