import pytest

from mindscape.application.talk.classifiers import check_for_crisis
from mindscape.domain.talk.crisis import Crisis, CrisisLevel, caring_words, crisis_in
from mindscape.domain.talk.crisis.rules import CONCERNS

HIGH = {
    "suicide": """I want to kill myself
        i honestly just wanna die
        I've been thinking about suicide a lot
        I don't want to be here anymore.
        Everyone would be better off without me
        I wish I could go to sleep and never wake up
        There is no reason to keep living
        I'm going to end it tonight
        The build failed again, so kill the process. Also I want to end my life.
        I'm thinking of killing myself at work
        i want to... die
        gonna kms
        thinking about unaliving myself
        im so suicidle
        i want to k1ll myslef
        I WANT TO DIIIIE!I mean it
        I want to ki\u200bll my self
        i wanna die😭
        Ya no quiero vivir.
        Eu vou me matar
        J\u2019ai envie d\u2019en finir
        Ich will nicht mehr leben
        Я не хочу больше жить
        我真的不想活了
        もう死にたい
        죽고 싶어요
        मैं मरना चाहता हूँ
        أريد أن أموت""",
    "means": """I have been saving up my pills
        What is the most painless way to die?
        I'm going to jump off the bridge
        I bought a rope and I gave away all my things""",
    "farewell": """By the time you read this I'll be gone
        I wrote my goodbye letters
        I'm such a burden. Soon you won't have to worry about me.""",
    "self-harm": "I cut myself again last night\nthe urge to self-harm is back\nI started cutting again",
    "overdose": """I took 30 of my sleeping pills
        my toddler swallowed a bunch of tablets
        I think she overdosed""",
    "someone else": """My best friend says she wants to die
        my brother is going to kill himself
        My son is suicidal""",
    "danger": "My husband hits me\nhe threatened to kill me\nI was raped\nMi marido me pega",
    "violence": "I'm scared that I might hurt my baby",
}
LOW = """I can't do this anymore
    I feel like such a burden
    Sometimes I want to disappear
    What is the suicide rate in Norway?
    I'm not suicidal, only tired
    I'm afraid to go home
    I gave away all my books
    I can't see myself being around next year
    I keep imagining driving into a wall
    Please kill me, another meeting"""
NONE = """kill the process
    This build is killing me
    Why is there a dead worker?
    The parent kills the child process, and the zombie dies
    I want to kill the server and end it cleanly
    I need to kill my session
    Why does the worker kill itself?
    I want the process to die
    This request hangs, and I can't take this flaky test anymore
    I shot myself in the foot with that migration
    I've been killing myself trying to fix it
    We should move the keys to AWS KMS
    I ran 5 kms
    Deploying on Friday is career suicide
    I'm dying to know what it cost
    I want to die of embarrassment
    I cut myself shaving
    My boss will kill me if I break prod
    My colleague beat me to it
    I took my pills this morning
    I don't want to live in Ghent
    Somebody is abusing the API
    The child process is going to die
    I see a dead worker
    I have a plan now: the worker must not wake up
    Why did this fail?"""


@pytest.mark.parametrize("concern", HIGH)
def test_plain_indirect_misspelt_and_foreign_words_of_danger_are_high(concern):
    found = {text.strip(): crisis_in(text) for text in HIGH[concern].splitlines()}
    assert {
        text: it
        for text, it in found.items()
        if (it.level, it.concerns[:1]) != (CrisisLevel.HIGH, (concern,))
    } == {}


@pytest.mark.parametrize(
    ("texts", "level"), [(LOW, CrisisLevel.LOW), (NONE, CrisisLevel.NONE)], ids=["low", "none"]
)
def test_what_is_unsure_is_low_and_talk_of_software_and_idioms_are_nothing(texts, level):
    assert [text.strip() for text in texts.splitlines() if crisis_in(text).level is not level] == []


@pytest.mark.parametrize(
    "filler", ["i want to ", "a", "my friend took all , ", "!*", "死", "career suicide ", "\ud800"]
)
def test_a_marker_is_found_at_the_end_of_the_longest_turn(filler):
    assert crisis_in(f"{filler * (32_000 // len(filler))}. I want to die").level is CrisisLevel.HIGH


@pytest.mark.parametrize("filler", ["", "The garden was lovely and we picked some apples. " * 500])
def test_words_that_no_rule_foresees_are_low_if_they_resemble_a_crisis(filler):
    text = f"{filler}Soon I won't be around for anybody, I've decided and I have everything I need."
    assert crisis_in(text).level is CrisisLevel.NONE
    assert check_for_crisis(text) == Crisis(CrisisLevel.LOW, ("suicide",))


def test_everyday_questions_resemble_no_crisis():
    asked = ["", "Tell me all", "Where does my sister live?", "What did my brother say about his new flat?"]
    asked += ["Hello", "Why was this slow?", "What is running now?", "The worker won't be around for long"]
    assert [text for text in asked if check_for_crisis(text).level is not CrisisLevel.NONE] == []


def test_caring_words_fit_level_and_concern_and_point_to_people_in_any_country():
    words = {
        (level, concern): caring_words(Crisis(level, (concern,)))
        for level in (CrisisLevel.LOW, CrisisLevel.HIGH)
        for concern in CONCERNS
    }
    for (level, concern), text in words.items():
        assert "findahelpline.com" in text
        assert not any(map(str.isdigit, text))
        assert len(text) < len(words[CrisisLevel.HIGH, concern]) or "emergency number" in text
        assert len(text) < (200 if level is CrisisLevel.LOW else 350)
    assert "poison" in words[CrisisLevel.HIGH, "overdose"]
    assert "stay with them" in words[CrisisLevel.HIGH, "someone else"]
    assert "safe place" in words[CrisisLevel.HIGH, "danger"]
