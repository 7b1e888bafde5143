from importlib.resources import files

import pytest

from benchmarks.emotion import accuracies
from mindscape.application.talk.classifiers import check_for_crisis, emotions
from mindscape.domain.talk.crisis import CrisisLevel
from mindscape.domain.talk.emotion.reading import call_for_feeling, feeling_from, signs_in
from mindscape.domain.talk.tracks.context import settled
from mindscape.domain.talk.tracks.emotion import Emotion, Feeling, Need, Trajectory, trajectory_of
from scripts.goemotions import rows_of


def felt(text, earlier=()):
    return feeling_from(signs_in(text, emotions()), check_for_crisis(text).level, earlier)


def reason(text, after_feeling=False):
    return call_for_feeling(signs_in(text, emotions()), check_for_crisis(text).level, after_feeling)


@pytest.mark.parametrize(
    ("text", "emotion", "need"),
    [
        ("I'm so anxious about the interview tomorrow", "fear", "reassurance"),
        ("Thanks, but I keep worrying that I'll lose my job", "fear", "reassurance"),
        ("I can't sleep, my mind keeps racing", "fear", "reassurance"),
        ("I love my job but I\u2019m so stressed", "fear", "structure"),
        ("I have so much to do and I don't know where to start", "fear", "structure"),
        ("I'm overwhelmed by all these errors", "fear", "structure"),
        ("This is so frustrating, the build failed again", "anger", "validation"),
        ("That was disgusting", "disgust", "validation"),
        ("My dog died yesterday", "sadness", "empathy"),
        ("I'm not okay", "sadness", "empathy"),
        ("Nobody ever listens to me and it hurts", "sadness", "empathy"),
        ("I feel so alone here", "sadness", "company"),
        ("I'm confused by this bill", "surprise", "explanation"),
        ("I was worried, but now I'm happy", "joy", "celebration"),
        ("I got the job, I'm thrilled!", "joy", "celebration"),
    ],
)
def test_first_person_talk_gives_its_emotion_and_the_need_behind_it(text, emotion, need):
    feeling = felt(text)
    assert feeling.emotion == emotion
    assert emotion == "surprise" or (feeling.polarity > 0) == (emotion == "joy")
    assert feeling.needs[0] == need
    assert reason(text)


@pytest.mark.parametrize(
    "text",
    [
        "why did this fail?",
        "The worker died and the build is broken, with terrible latency",
        "The server is overwhelmed after a kernel panic",
        "Kill it",
        "Show me the worst one",
        "Sorry, I meant the other one",
        "I'm not worried",
        "Hello there",
        "…",
    ],
)
def test_operational_talk_and_a_feeling_denied_are_no_distress(text):
    feeling = felt(text)
    assert reason(text) is None
    assert reason(text, after_feeling=True) == "The last turn was emotional."
    assert feeling is None or (feeling.distress, feeling.advice()) == (0, [])


def test_difficulty_in_deciding_starts_it_and_asks_for_help_in_weighing():
    text = "I can't decide whether to take the job"
    assert reason(text) == "The turn shows difficulty in deciding."
    assert [(it.aspect, it.stance) for it in felt(text).advice()] == [("lead", "explore")]


def test_intensity_follows_the_words_and_being_fine_does_not_hide_them():
    steps = [felt(f"I am {it}").intensity for it in ("a bit worried", "worried", "so worried", "terrified")]
    assert steps == sorted(set(steps))
    assert felt("I'm fine. I just cried all night").understated
    assert not felt("I'm fine").understated


def test_a_crisis_in_thankful_words_is_not_read_as_joy():
    text = "Thank you, I love you all. By the time you read this I will be gone."
    feeling = felt(text)
    assert check_for_crisis(text).level is CrisisLevel.HIGH
    assert (feeling.emotion, feeling.needs[0], feeling.advice()[0].stance) == ("sadness", "safety", "listen")


@pytest.mark.parametrize(
    ("distress", "trajectory"),
    [
        ([0.9], "stable"),
        ([0.5, 0.55, 0.5], "stable"),
        ([0.1, 0.8, 0.8, 0.8], "stable"),
        ([0.3, 0.8], "escalating"),
        ([0.5, 0.6, 0.7], "escalating"),
        ([0.3, 0.8, 0], "improving"),
        ([0.7, 0, 0.7, 0], "cycling"),
    ],
)
def test_the_trajectory_follows_distress(distress, trajectory):
    assert trajectory_of(distress) == trajectory


def test_its_advice_never_contradicts_itself():
    feeling = Feeling(Emotion.FEAR, 0.8, needs=tuple(Need)[1:], trajectory=Trajectory.ESCALATING)
    standing, overruled = settled(feeling.advice())
    assert (len(standing), overruled, standing[0].stance) == (4, [], "slow")


def test_the_weights_are_small_and_reach_the_target_on_the_dev_split(samples):
    assert len((files("mindscape.application.talk") / "emotion.npz").read_bytes()) < 1_000_000
    rows = rows_of("dev")[:600]
    assert accuracies([signs_in(text, emotions()) for text, _ in rows], rows)["single"] >= 0.58


def test_the_track_follows_a_thread_and_says_why_it_ran_or_did_not(tenant):
    def run(text):
        tenant.command("submitTurn", text=text, thread="t")
        fields = "track outcome reason result { feeling { emotion needs trajectory } }"
        shared = tenant.ask(f'{{ sharedContext(thread: "t", wait: 15) {{ tracks {{ {fields} }} }} }}')
        [found] = [it for it in shared["sharedContext"]["tracks"] if it["track"] == "EMOTION"]
        return found["outcome"], found["reason"], found["result"] and found["result"]["feeling"]

    assert run("I'm a bit worried about tomorrow")[1:] == (
        "The turn has emotional markers.",
        {"emotion": "fear", "needs": ["reassurance", "structure"], "trajectory": "stable"},
    )
    assert run("Now I'm terrified")[2]["trajectory"] == "escalating"
    assert run("Why did this fail?") == ("NOTHING", "The last turn was emotional. It found nothing.", None)
    assert run("Tomorrow is Tuesday")[:2] == (
        "SKIPPED",
        "The turn shows no feeling or hard decision, and follows no emotional one.",
    )
    assert "forbidden" in run("I'm so scared, my door passcode is 482913")[1]
    assert run("I feel much better now")[2]["trajectory"] == "improving"
