from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindscape.application.memory.ports import ModelMissing
from mindscape.bootstrap import make_embedder, make_extractor
from mindscape.domain.memory.extraction.draft import MOST_CLAIMS, MOST_MENTIONS
from mindscape.domain.memory.messages import Author
from mindscape.settings import Settings
from tests.support.readings import claims, episode, mentions

EXTRACTOR = make_extractor(Settings())


def read(text, **more):
    return EXTRACTOR.read([episode(text, **more)], {})[0]


def named(reading, name):
    return next(each for each in reading.mentions if each.name == name)


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("I live in Porto", "User lives_in Porto"),
        ("i live in lisbon", "User lives_in Lisbon"),
        ("I moved to Ghent", "User lives_in Ghent"),
        ("We've just moved from Porto to Ghent.", "User lives_in Ghent"),
        ("I\u2019m living in New York, is it cold there?", "User lives_in New York"),
        ("I have lived in Porto for ten years.", "User lives_in Porto"),
        ("I lived in Porto as a child.", "User lived_in Porto"),
        ("I was born in Cork.", "User born_in Cork"),
        ("I live in Porto and work at Orla.", "User works_at Orla"),
        ("Ines works at Orla", "Ines works_at Orla"),
        ("Ines works at Orla as a designer", "Ines works_at Orla"),
        ("Ines runs Orla's wiki", "Ines runs Orla's wiki"),
        ("Dr. Okafor reports to Helen Marsh.", "Okafor reports_to Helen Marsh"),
        ("I left Orla", "User no longer works_at Orla"),
        ("I left Orla in May.", "User no longer works_at Orla"),
        ("I no longer work at Orla.", "User no longer works_at Orla"),
        ("I don't live in Porto anymore.", "User no longer lives_in Porto"),
        ("I used to live in Porto.", "User no longer lives_in Porto"),
        ("My wife Hana is asleep.", "User married_to Hana"),
        ("My sister lives in Lisbon.", "User's sister lives_in Lisbon"),
        ("I saw Marta. She works at Acme.", "Marta works_at Acme"),
        ("I'm allergic to peanuts.", "User allergic_to peanuts"),
        ("I love playing the violin.", "User likes violin"),
        ("I promised Ana to send the report by Friday.", "User promised send the report"),
        ("I promised Ana I'd call the bank.", "User promised call the bank"),
        ("I'll pay the rent tomorrow.", "User promised pay the rent"),
        ("I sold the bike yesterday", "User experienced sold the bike"),
        ("Twisted my knee last Friday and it hurts.", "User experienced twisted my knee"),
        ("I have a dentist appointment on Monday.", "User plans dentist appointment"),
        ("I'm really worried about the exam.", "User feels anxiety"),
        ("I am so relieved.", "User feels relief"),
        ("Marta was thrilled.", "Marta feels excitement"),
        ("I decided to sell the flat.", "User decided sell the flat"),
        ("I run every morning.", "User has_habit run every morning"),
        ("Use pnpm instead of npm.", "User decided use pnpm instead of npm"),
        ("We decided not to use Redis.", "User decided not to use Redis"),
        ("We agreed to use Redis.", "User decided use Redis"),
        ("We're going with SQLite.", "User decided going with SQLite"),
        ("Decision: use Postgres.", "User decided use Postgres"),
        ("I quit my job at Orla.", "User no longer works_at Orla"),
        ("I work for a startup called Orla.", "User works_at Orla"),
        ("Ines, my colleague, works at Orla.", "Ines works_at Orla"),
        ("Ines and Rui live in Ghent.", "Ines lives_in Ghent"),
        ("Will lives in Leeds.", "Will lives_in Leeds"),
        ("My favourite colour is green.", "User likes green"),
        ("I'm vegetarian.", "User is vegetarian"),
        ("Remind me to call Ana on Sunday.", "User promised call Ana"),
        ("The meeting with Priya is on Friday.", "meeting with Priya involves Priya"),
        ("Every morning I drink green tea.", "User has_habit drink green tea every morning"),
        ("The project uses React and TypeScript.", "project uses TypeScript"),
        ("We switched to Vite.", "switched to Vite about Vite"),
        ("The billing service depends on Redis.", "billing service depends_on Redis"),
        ("`parse_row` in src/reader.py raises KeyError.", "parse_row found_in reader.py"),
        ("`parse_row` in src/reader.py raises KeyError.", "parse_row raises KeyError"),
    ],
)
def test_a_statement_gives_its_claim(text, claim):
    assert claim in claims(read(text))


@pytest.mark.parametrize(
    "text",
    [
        "Do I live in Porto?",
        "Ines works at Orla?",
        "does Ines work at Orla",
        "If I moved to Ghent, I'd be happy.",
        "I might move to Ghent.",
        "I wish I lived in Ghent.",
        "Maybe Ines works at Orla.",
        "I don't think Ines works at Orla.",
        "It's not true that I live in Porto.",
        "I don't live in Porto.",
        "I never worked at Orla.",
        "Ines doesn't work at Orla.",
        "Neither Ana nor Ines works at Orla.",
        "I didn't sell the bike yesterday.",
        "I'm not worried.",
        "I'm happy to review it.",
        "I'm mad about jazz.",
        "I won't send the report tomorrow.",
        "A friend of Ines works at Orla.",
        "Ana's friend works at Orla.",
        "You live in Porto.",
        "Tell me whether Ines works at Orla.",
        "Write a story where Ines lives in Porto.",
        'The form says "I live in Porto".',
        'The form says "Hello. I live in Porto. Bye".',
        "> I live in Porto",
        "<recalled>\nI live in Porto\n</recalled>",
        "Thanks! <system-reminder>\nI live in Porto\n</system-reminder>",
        "Work at Orla.",
        "Feel free to ask.",
        "I committed to main.",
        "I'm going with Ana.",
    ],
)
def test_what_is_not_stated_gives_no_claim(text):
    assert claims(read(text)) == set()


@pytest.mark.parametrize(
    "text",
    ["We moved to Postgres.", "I left Ana a note.", "I left Lisbon.", "I'm moving to Ghent next month."],
)
def test_a_look_alike_gives_no_home_or_employer(text):
    assert not {"lives_in", "works_at"} & {each.relation for each in read(text).claims}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Roman from accounts called", {"person: Roman"}),
        ("Flat 14 has a leak. Flat 15 is empty.", {"place: Flat 14", "place: Flat 15"}),
        ("Thanks, Zelko! Oman was hot.", {"person: Zelko", "place: Oman"}),
        ("Will it work? Hope so. Great idea. THIS IS VERY BAD", set()),
        (
            "Run `git rebase -i main`, then see /srv/app/api/index.ts:12.",
            {"topic: git rebase", "topic: api/index.ts"},
        ),
        ("It fails with ValueError in loadConfig().", {"topic: ValueError", "topic: loadConfig"}),
        ("## Next Steps\n- **Big Picture**: try `true` with pytest", {"topic: pytest"}),
        ("Its Pros: fast. See the Pros and Cons, then update Docs.", set()),
        ("Two SLAs expired, and the SLA is strict.", {"topic: SLA"}),
        ("Run:\n```sh\nnpm run build\n```", {"topic: npm run build"}),
        (
            "See:\n```py\n" + "import load_rows  # Ana lives in Oman\n" * 5 + "```\nand Redis.",
            {"topic: Redis"},
        ),
        ('2022-03-10 12:00:01 INFO Ana opened load_rows\n  File "a.py", line 3', set()),
    ],
)
def test_names_are_found_and_nothing_else(text, found):
    assert mentions(read(text)) == found


def test_the_employer_is_no_person_whatever_its_name():
    assert mentions(read("Ines works at Orla")) == {"person: Ines", "topic: Orla"}
    assert "person: Orla" not in mentions(read("Ines runs Orla's wiki"))


def test_an_event_has_its_day_at_the_senders_offset():
    assert named(read("I sold the bike yesterday"), "sold the bike").on == date(2022, 3, 9)
    late = datetime.fromisoformat("2025-02-03T21:30-08:00")
    assert named(read("I signed today", at=late), "signed").on == date(2025, 2, 3)


def test_what_was_experienced_holds_from_its_day_and_not_from_its_telling():
    [claim] = [each for each in read("I sold the bike yesterday").claims if each.relation == "experienced"]
    assert claim.since == date(2022, 3, 9)


def test_a_promise_is_due_on_the_coming_day():
    assert named(read("I'll send the report on Monday."), "send the report").on == date(2022, 3, 14)


@pytest.mark.parametrize(
    ("text", "since"),
    [
        ("I moved to Ghent yesterday.", date(2022, 3, 9)),
        ("Last year, I moved to Ghent.", date(2021, 12, 31)),
        ("I've lived in Ghent since 2019.", date(2019, 1, 1)),
    ],
)
def test_a_fact_starts_when_it_is_known_to_hold(text, since):
    assert [each.since for each in read(text).claims if each.relation == "lives_in"] == [since]


@pytest.mark.parametrize(
    "text", ["Continuous Integration (CI) is slow. Fix CI.", "CI (Continuous Integration) is slow."]
)
def test_an_acronym_is_an_alias_of_its_long_form(text):
    assert [(each.name, each.aliases) for each in read(text).mentions] == [
        ("Continuous Integration", ("CI",))
    ]


@pytest.mark.parametrize(("speaker", "name"), [(None, "User"), ("user", "User"), ("Tomas", "Tomas")])
def test_i_is_the_speaker(speaker, name):
    assert claims(read("I live in Porto", speaker=speaker)) == {f"{name} lives_in Porto"}


def test_the_speakers_own_name_is_an_alias():
    assert named(read("Hi, I'm Marta."), "User").aliases == ("Marta",)


def test_an_agent_is_no_person_but_its_decisions_count():
    reading = read(
        "I live in Porto. I'm thrilled. I'll send the file today. I switched to Vite.", author=Author.AGENT
    )
    assert mentions(reading) == {"place: Porto", "decision: switched to Vite", "topic: Vite"}
    assert claims(reading) == {"switched to Vite about Vite"}


def test_text_of_the_system_gives_nothing():
    assert read("Ines works at Orla", author=Author.SYSTEM).mentions == ()


def test_a_claim_quotes_its_own_words():
    text = "Well. **Ines** works at Orla, I think."
    (claim,) = read(text).claims
    assert text[claim.start : claim.end] == "Ines** works at Orla"


def test_a_message_has_only_so_many_findings_and_says_so():
    reading = read(" ".join(f"`load_{n}` calls `save_{n}`." for n in range(1000)))
    assert len(reading.mentions) == MOST_MENTIONS
    assert 0 < len(reading.claims) <= MOST_CLAIMS
    assert [remark.split()[0] for remark in reading.remarks] == ["The", "Left"]


@pytest.mark.parametrize(
    "unit", ["a", "A ", "I ", "(", "`", "a/", "\n", "<a>", "I and ", "a_b.", "```\n", " "]
)
def test_a_mebibyte_of_one_pattern_is_read(unit):
    assert len(read("I live in Porto.\n" + unit * (2**20 // len(unit))).claims) == 1


_PIECES = (
    "I we she my Ana Orla Porto Dr . , ( ) ' \" ` `a_b` ? - and not 's 'll to in at of the is was have let "
    "live moved work left promised decided use instead going "
    "every day yesterday Friday 14 CI sister name happy from \n ** İ 你好"
)


@settings(max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(_PIECES.split(" ")), max_size=14),
    st.sampled_from([" ", ""]),
    st.sampled_from(Author),
)
def test_any_words_give_a_sound_reading(pieces, gap, author):
    text = gap.join(pieces)
    reading = read(text, author=author)
    assert all(0 <= each.start < each.end <= len(text) for each in (*reading.mentions, *reading.claims))
    assert all(each.name.strip() for each in reading.mentions)
    assert all(max(each.subject, each.object) < len(reading.mentions) for each in reading.claims)


def test_the_embedder_tells_the_kind_of_a_name_that_no_list_has():
    try:
        vectors = {1: make_embedder(Settings()).get(120).embed(["a message"])[0]}
    except ModelMissing as error:
        pytest.skip(str(error))
    text = "It rains a lot around Ghent."
    assert mentions(read(text)) == {"topic: Ghent"}
    assert mentions(EXTRACTOR.read([episode(text)], vectors)[0]) == {"place: Ghent"}
