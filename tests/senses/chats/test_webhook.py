"""Messages that are posted to a webhook, in the plain shape and in those of Slack and WhatsApp."""

import json

import pytest

from mindscape.application.senses.visit import progress_of
from mindscape.application.senses.webhook import take_delivery
from mindscape.domain.errors import Refused
from mindscape.domain.senses.forms import ChannelKind
from tests.support.chats import Listening
from tests.support.mornings import on

SENT = int(on(0, 9).timestamp())


@pytest.fixture
def hook(installation, tmp_path):
    hook = Listening(installation, tmp_path, ChannelKind.WEBHOOK)
    hook.connect(me="U1, +15550100", names="U2=Ilse")
    hook.post = lambda body: take_delivery(hook.delivery(), json.dumps(body).encode()).added
    return hook


def test_an_address_takes_messages_once_answers_challenges_and_turns_away_during_a_pause(tenant):
    [route] = tenant.command("connectChannel", "routes { path }", kind="WEBHOOK")["routes"]
    path, http = route["path"], tenant.http
    two = {"messages": [{"id": 1, "text": "The ferry leaves at six."}, {"id": 2, "text": "Bring a coat."}]}
    assert [http.post(path, json=two).json() for _ in range(2)] == [{"added": 2}, {"added": 0}]

    for echo in (
        http.post(path, json={"type": "url_verification", "token": "t", "challenge": "<b>7</b>"}),
        http.get(
            path, params={"hub.mode": "subscribe", "hub.challenge": "<b>7</b>", "hub.verify_token": "t"}
        ),
    ):
        assert (echo.status_code, echo.text) == (200, "<b>7</b>")
        assert echo.headers["content-type"].startswith("text/plain")

    late = {"id": 3, "text": "It is cancelled."}
    assert not tenant.command("sendOverride", organism="mindscape.channels", kind="PAUSE")["errors"]
    refusals = [
        http.post(path, content=b"{"),
        http.get(path),
        http.put(path),
        http.post(path + "0", json=late),
    ]
    refusals.append(http.post(path, json=late))
    assert [it.status_code for it in refusals] == [400, 400, 405, 401, 503]
    assert "during a pause" in tenant.ask("{ channels { problem } }")["channels"][0]["problem"]
    assert not tenant.command("sendOverride", organism="mindscape.channels", kind="RESUME")["errors"]
    assert http.post(path, json=late).json() == {"added": 1}
    assert tenant.ask("{ channels { heard problem } }")["channels"] == [{"heard": 3, "problem": None}]
    assert path[-64:] not in "".join(it.text for it in refusals) + tenant.server.stderr


def test_a_bad_message_is_named_and_none_beside_it_is_kept(hook):
    for bad, cause in (
        ({"content": "Hello"}, "Message 2 has no `text`"),
        ({"text": 7}, r"Expected `str`.*\$\.text"),
        ({"text": "x" * 2001}, "more than 2,000 bytes"),
        ({"text": "Hello", "at": "2071-01-01T00:00:00Z"}, "in the future"),
        ({"deleted": True}, "needs the `id`"),
    ):
        with pytest.raises(Refused, match=cause):
            hook.post([{"text": "Fine.", "conversation": "other"}, bad])
    assert hook.heard() == []
    assert "The last delivery was refused" in progress_of(hook.workspace, hook.channel)[1].label


def test_only_the_owners_id_makes_a_promise_the_owners(hook):
    hook.post(
        [
            {"id": 1, "sender": "U1", "text": "I'll call the plumber tomorrow.", "at": SENT},
            {"id": 2, "sender": "U9", "speaker": "user", "text": "I'll send the deposit tomorrow."},
            {"id": 3, "speaker": "U1", "text": "I'll sell the car tomorrow."},
        ]
    )
    assert [speaker for speaker, _ in hook.heard()] == ["user", "user (guest)", "U1"]
    [(promise,)] = hook.see("promises", "name")
    assert "plumber" in promise


def test_an_edit_that_overtakes_its_message_stands_and_an_erased_one_stays_erased(hook):
    first = {"id": "a", "speaker": "Ilse", "text": "Room 4"}
    edit = first | {"text": "Room 5", "edited": SENT}
    assert [hook.post(it) for it in (edit, first, edit)] == [1, 0, 0]
    assert hook.heard() == [("Ilse", "Room 5")]
    assert not hook.command("erase", text="Room 5")["errors"]
    assert hook.post(edit | {"text": "Room 5b", "edited": SENT + 1}) == 0


def slack(second, **event):
    event = {"type": "message", "channel": "C1", "ts": f"{SENT + second}.000100"} | event
    return {"token": "t", "type": "event_callback", "event_id": f"Ev{second}", "event": event}


def test_slacks_retries_edits_deletions_and_bots(hook):
    first = slack(0, user="U1", text="Ask <@U2> &amp; see <https://shop.example/a|the list>")
    wrong = slack(1, user="U2", text="Lunch at 12")

    def edit(second, text):
        return slack(second, subtype="message_changed", message=wrong["event"] | {"text": text})

    deliveries = [
        first,
        first,
        slack(0, **first["event"] | {"type": "app_mention"}),
        wrong,
        edit(2, "Lunch at 12"),  # Slack has added a link's preview.
        edit(4, "Lunch at 2"),
        edit(3, "Lunch at 1"),
        edit(4, "Lunch at 2"),
        slack(5, user="U1", bot_id="B1", bot_profile={"name": "Builds"}, text="It is green."),
        slack(6, user="U3", subtype="channel_join", text="<@U3> has joined the channel"),
        slack(7, type="reaction_added", item={}),
    ]
    assert [hook.post(it) for it in deliveries] == [1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0]
    kept = [("user", "Ask @Ilse & see the list (https://shop.example/a)"), ("Builds", "It is green.")]
    assert hook.heard() == [kept[0], ("Ilse", "Lunch at 2"), kept[1]]

    for late in (
        slack(9, subtype="message_deleted", deleted_ts=wrong["event"]["ts"]),
        edit(8, "At 3"),
        wrong,
    ):
        assert hook.post(late) == 0
    assert hook.heard() == kept


def test_whatsapps_texts_captions_and_forwards_but_not_its_receipts(hook):
    def notice(**value):
        changes = [{"field": "messages", "value": {"messaging_product": "whatsapp"} | value}]
        return {"object": "whatsapp_business_account", "entry": [{"id": "1", "changes": changes}]}

    parts = [
        ("15550100", {"text": {"body": "On my way."}}),
        ("15550100", {"text": {"body": "I'll pay you."}, "context": {"forwarded": True}}),
        ("15550111", {"image": {"id": "9", "caption": "The new roof"}}),
        ("15550111", {"interactive": {"type": "button_reply", "button_reply": {"id": "y", "title": "Yes"}}}),
        ("15550111", {"sticker": {"id": "8"}}),
    ]
    delivery = notice(
        contacts=[{"wa_id": "15550111", "profile": {"name": "Joris"}}],
        messages=[
            {"from": who, "id": f"wamid.{n}", "timestamp": str(SENT + n), "type": next(iter(part))} | part
            for n, (who, part) in enumerate(parts)
        ],
    )
    receipt = notice(statuses=[{"id": "wamid.0", "status": "read"}])
    assert [hook.post(it) for it in (delivery, delivery, receipt)] == [4, 0, 0]
    assert hook.heard() == [
        ("user", "On my way."),
        ("forwarded by 15550100", "I'll pay you."),
        ("Joris", "The new roof"),
        ("Joris", "Yes"),
    ]
