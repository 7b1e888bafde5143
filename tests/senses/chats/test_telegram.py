"""A Telegram bot, against a loopback server that pages, stalls and fails."""

import logging
from datetime import timedelta

import pytest

from mindscape.application.senses.telegram import TelegramHead
from mindscape.application.senses.visit import Visit
from mindscape.domain.errors import Unavailable
from mindscape.domain.senses.forms import ChannelKind
from mindscape.infrastructure.channels.telegram_api import BotApi
from tests.support.chats import Listening
from tests.support.loopback import Loopback, Reply
from tests.support.memory import tables_holding
from tests.support.mornings import on

TOKEN = "4711:made-up-quince"
PATH = f"/bot{TOKEN}/getUpdates"
SENT = int(on(0, 9).timestamp())
ME, ILSE, STRANGER, GROUP = 100, 200, 666, -300


class Bot(Listening):
    """As Telegram does, it forgets the updates before an offset. Its pages hold two."""

    def __init__(self, installation, home, server):
        super().__init__(installation, home, ChannelKind.TELEGRAM, TelegramHead(BotApi()))
        self.server, self.waiting, self.next = server, [], 500
        server.script[PATH] = self.page

    def allow(self, **options):
        self.connect({"token": TOKEN}, api=self.server.url, **options)

    def write(self, id, user=ME, chat=None, kind="message", **rest):
        sender = {"id": user, "is_bot": False, "first_name": "Ilse" if user == ILSE else "Maren"}
        message = {"message_id": id, "date": SENT + id, "from": sender, "chat": {"id": chat or user}}
        self.waiting.append({"update_id": self.next, kind: message | rest})
        self.next += 1

    def page(self, request):
        self.waiting = [it for it in self.waiting if it["update_id"] >= int(request.query.get("offset", 0))]
        return Reply({"ok": True, "result": self.waiting[:2]})


@pytest.fixture
def bot(installation, tmp_path):
    with Loopback() as server:
        yield Bot(installation, tmp_path, server)


def test_a_new_user_is_told_their_id_and_only_allowed_chats_are_remembered(bot):
    bot.allow()
    assert "Write to the bot" in bot.look()
    bot.write(1, text="/start")
    bot.write(2, text="The gate code is on the fridge.")
    assert f"{ME} (private)" in bot.look()

    bot.allow(me=str(ME), chats=str(GROUP))
    bot.write(3, STRANGER, text="I'll give away my savings.")
    bot.write(4, ILSE, GROUP, caption="Our tent", photo=[{"file_id": "x"}])
    bot.write(5, text="I'll pay tomorrow.", forward_origin={"type": "hidden_user"})
    bot.write(6, date="yesterday", text="Of a shape that we do not know")
    bot.write(7, sticker={"file_id": "y"})
    for text in ("The gate code is in the hall.", "The gate code is in the shed."):
        bot.write(2, kind="edited_message", text=text, edit_date=SENT + 60)
    bot.write(8, ILSE, GROUP, migrate_to_chat_id=-100300)
    bot.write(9, ILSE, -100300, text="We have grown.")
    assert bot.look() is None
    assert bot.heard() == [
        ("Ilse", "Our tent"),
        ("forwarded by Maren", "I'll pay tomorrow."),
        ("user", "The gate code is in the shed."),
        ("Ilse", "We have grown."),
    ]
    assert bot.waiting == []
    assert tables_holding(bot.installation, f"does not list them: {STRANGER} (private)")
    assert tables_holding(bot.installation, "give away my savings") == []
    assert {(it.method, it.path) for it in bot.server.requests} == {("GET", PATH)}

    bot.now, bot.next = bot.now + timedelta(days=8), 7  # After a quiet week, Telegram numbers anew.
    bot.write(10, text="Back again.")
    assert bot.look() is None
    assert bot.heard()[-1] == ("user", "Back again.")


def test_no_failure_loses_or_doubles_a_message_or_shows_the_token(bot, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    bot.allow(me=str(ME))
    for number in range(5):
        bot.write(number, text=f"Number {number}")

    def away(*_, **__):
        raise Unavailable("The log is away.")

    with monkeypatch.context() as patched:
        patched.setattr(Visit, "remember", away)
        assert bot.look() == "The log is away."

    def refusal(status, description, **more):
        return Reply({"ok": False, "error_code": status, "description": description} | more, status)

    bot.server.script[PATH] = [bot.page, Reply("<h1>Bad Gateway</h1>", 502)]
    assert "502" in bot.look()
    assert len(bot.heard()) == 2
    for reply, cause in (
        (refusal(401, "Unauthorized"), "does not know this token"),
        (refusal(409, "Conflict: terminated by other getUpdates request"), "Another program"),
        (refusal(409, "Conflict: can't use getUpdates method while webhook is active"), "webhook"),
        (Reply("<p>Sign in to the hotel's network"), "not the Bot API's"),
        (Reply({"ok": True, "result": bot.waiting}, cut=True), "broke off"),
        (refusal(429, "Too Many Requests", parameters={"retry_after": 90}), "pause"),
    ):
        bot.server.script[PATH] = reply
        assert cause in bot.look()

    bot.server.script[PATH], asked = bot.page, len(bot.server.requests)
    bot.now += timedelta(seconds=89)
    assert "pause" in bot.look()
    assert len(bot.server.requests) == asked
    bot.now += timedelta(seconds=1)
    assert bot.look() is None
    assert [text for _, text in bot.heard()] == [f"Number {number}" for number in range(5)]

    bot.server.script[PATH] = Reply(stall=True)
    with pytest.raises(Unavailable, match="did not finish"):
        BotApi(seconds=0.1).updates(bot.server.url, TOKEN, None)
    assert "quince" not in caplog.text
    assert tables_holding(bot.installation, "made-up-quince") == []
