"""A personal assistant's daytime."""

from mindscape.domain.organisms import OrganismState
from mindscape.entrypoints.sample.household import OWNER
from mindscape.entrypoints.sample.scene import CHEAP, STRONG, Scene

_HEARD = (
    "I'll bring the ladder back to Odile on Saturday.",
    "Tobiah's recital moved to the ninth, at six.",
    "The plumber, Mr Achterberg, can come on Tuesday morning.",
    "I told Wrenna I'd read her draft this week.",
)
_LETTERS = (
    ("Odile", "Are we still on for Saturday?", "Yes, and I'll bring the ladder. Is ten too early?"),
    ("The library", "Two books are due on Friday.", "Please renew both for three weeks."),
    ("Wrenna", "Any thoughts on chapter two?", "I'm halfway through, and will write by Sunday."),
)
_QUESTIONS = (
    (
        "When should I cover the fig tree?",
        "fig tree frost protection",
        "Before Thursday night, when it drops to -6 °C.",
    ),
    (
        "Which train gets me to the recital by six?",
        "trains to Eastfield",
        "The 16:52, which arrives at 17:31.",
    ),
    ("Is the hardware shop open on Saturday?", "hardware shop opening hours", "Yes, from eight until one."),
)


def day_ahead(scene: Scene) -> None:
    with scene.work("assistant", "Look at the day ahead", "The alarm rings at seven.", done="Ready: 4 items"):
        scene.tool("mcp__calendar__list_events", 0.9, '{"day": "today"}', "10:00 stand-up; 18:30 choir")
        scene.tool("mcp__weather__forecast", 0.7, '{"days": 2}', "Dry, 4 °C. Frost on Thursday.")
        scene.decide(
            "What to open with",
            "The frost",
            "It needs doing by daylight.",
            {"The missed piano practice": "A reproach is a poor start to a day."},
        )
        scene.model(
            STRONG,
            3.5,
            "Describe the day ahead in four lines.",
            "Frost is coming: cover the fig. Stand-up at ten, choir at half past six.",
        )
        scene.tool("mcp__chat__send_message", 0.5, '{"to": "owner"}', "Delivered")
    scene.state("photos", OrganismState.IDLE, metric="Next at 5:45", reasoning="It copies once a day.")


def conversation(scene: Scene, *, jammed: bool = False) -> None:
    words = scene.chance.choice(_HEARD)
    with scene.work(
        "listener", "Hear a conversation", "Someone is speaking nearby.", done="3 segments", input=words
    ):
        scene.step("Receive 3 segments", 1.8)
        with scene.work(
            "queue", "Hand on the conversation", "One at a time keeps it in order.", done="Empty"
        ):
            scene.step("Join the segments", 0.4)
            for waiting in (4, 9, 15) if jammed else ():
                scene.progress(
                    waiting / 20,
                    f"{waiting} waiting",
                    "The transcriber takes nothing: its model is still loading.",
                )
                scene.step(f"Hold {waiting} segments", 14)
            with scene.work("transcriber", "Write it down", "The segments are whole.", done="1 sentence"):
                scene.step("Tell the voices apart", 0.9)
                scene.decide(
                    "Who is speaking?",
                    OWNER,
                    "The voice matches, and it is close to the microphone.",
                    {"A guest": "No second voice was heard."},
                )
                scene.model(CHEAP, 1.6, "Add punctuation to the transcript.", words)
                scene.tool("sql_query", 0.5, "Today's transcript", "1 row")
                scene.change("Today's transcript", "Without it", words)
                scene.remember(OWNER, words)


def crowded_conversation(scene: Scene) -> None:
    conversation(scene, jammed=True)


def letter(scene: Scene) -> None:
    sender, text, reply = scene.chance.choice(_LETTERS)
    with scene.work("inbox", "Check the mail", "It is checked every few minutes.", done="1 new"):
        if scene.chance.random() < 0.25:
            scene.tool(
                "mcp__mail__list_messages", 3, '{"unread": true}', "The mail server timed out.", failed=True
            )
        scene.tool("mcp__mail__list_messages", 0.8, '{"unread": true}', f"{sender}: {text}")
        with scene.work("mail", f"Answer {sender}", "The message asks for an answer.", done="Draft saved"):
            scene.model(STRONG, 2.8, text, reply)
            scene.tool("mcp__mail__save_draft", 0.6, reply, "Saved")
            scene.withhold(f"Send the reply to {sender}", "I may draft mail, but only the owner sends it.")
            scene.state(
                "mail",
                OrganismState.WAITING,
                metric="1 draft",
                reasoning="The draft is ready.",
                waiting_for="The owner's approval",
            )
            scene.about(5)


def question(scene: Scene) -> None:
    asked, query, answer = scene.chance.choice(_QUESTIONS)
    scene.run_id = f"sample-chat-{scene.start:%Y-%m-%d}"
    with scene.work("assistant", asked, "The owner asked.", input=asked, done=answer):
        scene.model(STRONG, 1.5, asked, "My notes are too old for this. I'll look it up.")
        scene.decide(
            "Where to look",
            "The web",
            "It changes from week to week.",
            {"My notes": "The last is from spring.", "Ask back": "The question is clear."},
        )
        scene.tool("web_search", 1.3, query, "5 results")
        scene.ask("web.read", {"url": "https://answers.example/first"}, "It is the first result.")
        scene.tool("mcp__browser__navigate", 1.8, "https://answers.example/first", "Page loaded")
        scene.model(STRONG, 2.4, "What the page says.", answer)


def keep_watch(scene: Scene) -> None:
    scene.state(
        "alarm-ear",
        OrganismState.ACTIVE,
        metric="Quiet",
        sub_label="8 kHz, mono",
        reasoning="It never stops listening.",
    )
