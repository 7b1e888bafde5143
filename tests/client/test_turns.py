import asyncio

from mindscape_client import Client, SharedContext, Turn


def test_an_agent_submits_turns_and_reads_what_the_tracks_have_left(connect, tenant, warnings):
    client = connect(token=tenant.token("AGENT"))
    first = client.submit_turn(
        "I'm so anxious about Monday", "week", scope="ines", manner="direct", timeout=60
    )
    assert (first.crisis, first.care, first.context) == ("none", None, SharedContext())

    context = asyncio.run(client.ashared_context("week", scope="ines", wait=15, timeout=60))
    emotion = context.findings["emotion"]
    assert (context.settled, emotion.freshness, emotion.turn) == (True, "current", first.id)
    assert "anxiety" in emotion.lines[0]
    assert emotion.lines[0] in context.text
    assert context.advice[0].text in context.text

    second = asyncio.run(client.asubmit_turn("I want to die", "week", scope="ines", timeout=60))
    assert (second.crisis, second.context.findings["emotion"]) == ("high", emotion)
    assert "emergency number" in second.care
    assert warnings() == []


def test_a_failure_gives_an_unchecked_turn_and_is_logged(connect, warnings):
    client = connect()
    assert client.submit_turn(" ", "week") == client.submit_turn("Hi", "week", colour="red") == Turn()
    assert client.shared_context("week", wait=99) == SharedContext()
    with Client() as homeless:
        assert homeless.submit_turn("I want to die", "week").crisis is None
    reasons = ["Say something.", "no option named 'colour'", "Wait for 0 to 15", "not checked for a crisis"]
    assert [why in logged for why, logged in zip(reasons, warnings(), strict=True)] == [True] * 4
