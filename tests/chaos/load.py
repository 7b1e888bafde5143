"""The clients. The seed fixes what each sends. They send again whatever has an identity."""

import random
import threading
import time
from contextlib import suppress
from itertools import count

from tests.chaos.caller import Caller, UnansweredError
from tests.chaos.ledger import Write
from tests.support.otlp import NOON, chat, export, span, span_id

_PEOPLE = ("Ines", "Tomas", "Wanjiru", "Olaf", "Mei", "Rafael")
_PLACES = ("Porto", "Tallinn", "Nairobi", "Bergen", "Chengdu")
_BEGIN = "mutation($id: ID!) { beginAction(id: $id) { position errors { message } } }"


class Client(threading.Thread):
    pause = 1.0
    """Seconds between its steps, on average."""

    def __init__(self, rig, ledger, seed):
        super().__init__(name=type(self).__name__, daemon=True)
        self.api, self.ledger, self.leaving = Caller(rig, ledger), ledger, threading.Event()
        self.chance = random.Random(f"{seed} {self.name}")

    def run(self):
        for number in count(1):
            try:
                self.step(number)
            except Exception as error:
                self.ledger.surprises.append(f"{self.name}: {error!r}")
            if self.leaving.wait(self.chance.uniform(0, 2 * self.pause)):
                return

    def wrote(self, topic, mark, position, exact=False):
        self.ledger.writes.append(Write(topic, mark, position, exact))

    def add(self, total, amount):
        self.ledger.totals[total] = self.ledger.totals.get(total, 0) + amount

    def insist(self, name, fields="", /, **input):
        return self.api.insist(self.api.command, name, fields, **input)

    def once(self, topic, mark, name, fields="", /, exact=True, **input):
        """For a command that a repeat would do again."""
        receipt = None
        with suppress(UnansweredError):
            receipt = self.api.command(name, fields, **input)
        self.wrote(topic, mark, receipt and receipt["position"], exact)
        return receipt


class Exporter(Client):
    pause = 0.1

    def step(self, number):
        ids = [100 * number + each for each in range(self.chance.randint(1, 6))]
        tokens, start = self.chance.randint(1, 900), time.time() - NOON.timestamp()
        # A trace arrives over several exports.
        spans = [span(id, chat(tokens, 1), trace=number // 3 + 1, start=start) for id in ids]
        response = self.api.insist(self.api.post, "/v1/traces", export(*spans, service="chaos"))
        for id in ids:
            self.wrote("span.observed", span_id(id), int(response.headers["Mindscape-Position"]))
        self.add("spans", len(ids))
        self.add("inputTokens", tokens * len(ids))


class Rememberer(Client):
    """It erases every third message, and then sends it again."""

    pause = 0.7

    def step(self, number):
        mark, who, where = f"zqm{number}x", self.chance.choice(_PEOPLE), self.chance.choice(_PLACES)
        messages = [{"key": f"k{number}", "text": f"{who} moved to {where} with parcel {mark}."}]
        position = self.insist("remember", scope="chaos", messages=messages)["position"]
        if number % 3 != 2:
            self.wrote("message.remembered", mark, position)
            self.add("episodes", 1)
            return
        time.sleep(self.chance.uniform(0, 0.3))
        self.insist("erase", scope="chaos", keys=[f"k{number}"])
        self.ledger.erased.append(mark)
        self.insist("remember", scope="chaos", messages=messages)


class Planner(Client):
    def step(self, number):
        mark = f"zqc{number}x"
        if card := self.once("card.added", mark, "addCard", "number", title=f"Pack {mark}"):
            self.once("card.noted", mark, "noteCard", number=card["number"], note=f"Begun {mark}")


class Actor(Client):
    """It asks, is approved, and does the deed as often as it is let begin."""

    pause = 0.8

    def step(self, number):
        mark = f"zqa{number}x"
        asked = self.insist("requestAction", "action { id }", agent="ada", action=f"ship.{mark}", key=mark)
        self.wrote("action.requested", mark, asked["position"])
        self.add("actions", 1)
        id = asked["action"]["id"]
        time.sleep(self.chance.uniform(0.2, 1.5))  # The owner is notified meanwhile.
        decided = self.insist("decideAction", id=id, approve=True, unless="already approved")
        self.wrote("action.decided", id, decided["position"] or self._head())
        for _ in range(2):
            if position := self.api.insist(self.api.ask, _BEGIN, id=id)["beginAction"]["position"]:
                self.ledger.outward.append(("deed", id))
                self.wrote("action.begun", id, position, exact=True)
        self.wrote("action.ended", id, self.insist("reportOutcome", id=id, succeeded=True)["position"])

    def _head(self):
        return self.api.insist(self.api.ask, "{ status { head } }")["status"]["head"]


class Talker(Client):
    """It also reads the diary, which has the model narrate a night."""

    pause = 1.5

    def step(self, number):
        mark = f"zqt{number}x"
        text = f"What do we know of {self.chance.choice(_PEOPLE)}, as to {mark}?"
        self.once("message.remembered", mark, "say", exact=False, text=text, thread=f"thread-{number}")
        self.api.insist(self.api.ask, "{ mind { dreams(days: 2) { narrative } } }")


def send_a_reply(api, mail):
    """Through the gate, as the owner does it."""
    api.insist(api.command, "sendMailReply", id=mail, body="Thank you.")
    found = api.insist(api.ask, "query($id: BigInt!) { mail(id: $id) { reply { action } } }", id=mail)
    action = found["mail"]["reply"]["action"]
    api.insist(api.command, "decideAction", id=action, approve=True, unless="already approved")


CLIENTS = (Exporter, Rememberer, Planner, Actor, Talker)
