"""A subscriber to `events`, which goes on after the last position that it saw."""

import json
import random
import threading
import time

from websockets.exceptions import WebSocketException

from tests.support.tenant import Socket


class Subscriber(threading.Thread):
    """A `restless` one also hangs up by itself."""

    def __init__(self, name, rig, ledger, seed, *, restless=False):
        super().__init__(name=name, daemon=True)
        self._rig, self._ledger, self._restless = rig, ledger, restless
        self._chance = random.Random(f"{seed} {name}")
        self.seen = ledger.streams[name] = []
        self.leaving, self.is_night = threading.Event(), False

    @property
    def position(self):
        return self.seen[-1][0] if self.seen else 0

    def run(self):
        while not self.leaving.is_set():
            try:
                with Socket(self._rig.url, {"authorization": f"Bearer {self._rig.token}"}) as socket:
                    self._follow(socket)
            except (OSError, WebSocketException):
                """The server is away."""
            self._ledger.reconnects += 1
            time.sleep(0.15)

    def _follow(self, socket):
        socket.subscribe(f"subscription {{ events(after: {self.position}) {{ position hash topic }} }}")
        goal = len(self.seen) + self._chance.randint(50, 500) if self._restless else None
        while len(self.seen) != goal and not self.leaving.is_set():
            try:
                message = json.loads(socket.connection.recv(timeout=0.2))
            except TimeoutError:
                continue
            payload = message.get("payload") or {}
            if message["type"] != "next" or payload.get("errors"):
                if "UNAVAILABLE" not in str(payload):
                    self._ledger.surprises.append(f"The subscriber {self.name} got {message}")
                return
            event = payload["data"]["events"]
            self.seen.append((event["position"], event["hash"]))
            if event["topic"] in ("night.begun", "night.ended"):
                self.is_night = event["topic"] == "night.begun"
