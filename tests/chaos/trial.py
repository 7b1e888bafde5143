"""The rounds: an occasion begins, a fault strikes, and the product must come back."""

import time
from contextlib import ExitStack

from tests.chaos import audit
from tests.chaos.caller import Caller
from tests.chaos.disk import own_disk
from tests.chaos.ledger import Hit
from tests.chaos.load import CLIENTS, send_a_reply
from tests.chaos.outside import outside
from tests.chaos.rig import Rig
from tests.chaos.schedule import OF_THE_DISK
from tests.chaos.subscriber import Subscriber
from tests.support.otlp import export, span
from tests.support.processes import eventually
from tests.support.redis import real_redis
from tests.support.scratch import scratch_folder

_DOWN, _FULL = 0.3, 1.2
"""Seconds for which a process stays dead, and the disk full."""

_UNDER_WAY = {"rebuild": "mindscape_rebuild in use", "backup": "backups"}
_LOCKED = """SELECT FROM pg_locks WHERE locktype = 'advisory'
    AND (classid::bigint << 32 | objid::bigint) = hashtextextended('{}', 0)"""


class Trial:
    def __init__(self, seed, rounds, ledger, obstacle):
        self._seed, self._rounds, self._ledger, self._obstacle = seed, rounds, ledger, obstacle
        self._probes, self.logs = 0, []

    def run(self, tell):
        with ExitStack() as stack:
            self._set_up(stack)
            for number, round in enumerate(self._rounds, 1):
                if self._disk or round.fault not in OF_THE_DISK:
                    began = time.monotonic()
                    self._play(round)
                    tell(number, round, self._ledger.hits[-1], time.monotonic() - began)
            self._wind_up()
        audit.inspect_logs(self.logs, self._ledger)

    def _set_up(self, stack):
        ledger, folder = self._ledger, stack.enter_context(scratch_folder())
        self._disk, obstacle = stack.enter_context(own_disk(folder, self._obstacle))
        if obstacle:
            ledger.skipped.append(f"The disk was not filled: {obstacle}.")
        self._outside, redis = stack.enter_context(outside(ledger)), stack.enter_context(real_redis())
        rig = self._rig = stack.enter_context(Rig(folder / "home", redis, **self._outside.environment))
        self._api, self.logs = Caller(rig, ledger), rig.logs
        self._clients = [kind(rig, ledger, self._seed) for kind in CLIENTS]
        self._steady = Subscriber("steady", rig, ledger, self._seed)
        self._subscribers = [self._steady, Subscriber("restless", rig, ledger, self._seed, restless=True)]
        for thread in (*self._clients, *self._subscribers):
            thread.start()
            stack.callback(thread.leaving.set)
        self._mails = self._receive_mail(sum(round.occasion == "mail" for round in self._rounds))

    def _receive_mail(self, count):
        if not self._outside.dovecot:
            self._ledger.skipped.append("No mail was sent: dovecot is not installed.")
            return []
        self._api.command("connectChannel", **self._outside.mailbox(count))
        listed = "{ mails(first: 200) { id } }"
        eventually(lambda: len(self._ask(listed)["mails"]) == min(count, 200))
        return [mail["id"] for mail in self._ask(listed)["mails"]]

    def _ask(self, query):
        return self._api.insist(self._api.ask, query)

    def _play(self, round):
        self._begin(round)
        time.sleep(round.delay)
        during = [name for name in _UNDER_WAY if self._is_under_way(name)]
        if round.fault in OF_THE_DISK:
            self._disk.fill()
        during += [kind for kind, taking in self._outside.taking.items() if taking.is_set()]
        during += ["requests"] if self._await_a_request() else []
        self._ledger.hits.append(Hit(round.fault, time.time(), during))
        if round.fault in OF_THE_DISK:
            self._stay_full(round.fault == "wal")
        elif restart := getattr(self._rig, f"kill_{round.fault}")(round.pick):
            time.sleep(_DOWN)
            restart()
        self._await_recovery()

    def _begin(self, round):
        """It waits for the occasion only so long: the report says what each fault really met."""
        match round.occasion:
            case "rebuild" | "backup" as name:
                arguments = [round.projection] if name == "rebuild" and round.projection else []
                [command] = self._rig.running(name) or [self._rig.run(name, *arguments)]
                _await(lambda: command.poll() is not None or self._is_under_way(name), 0.03)
            case "night":
                self._ask("mutation { dream { position } }")
                _await(lambda: self._steady.is_night, patience=30)
            case "mail" if self._mails:
                send_a_reply(self._api, self._mails.pop())
                _await(self._outside.taking["mail"].is_set)
            case "notification":
                action = f"wake.zqn{len(self._ledger.hits)}x"
                self._api.insist(self._api.command, "requestAction", agent="bo", action=action, key=action)
                _await(self._outside.taking["notification"].is_set)

    def _is_under_way(self, name):
        return bool(self._rig.running(name) and self._rig.sql(_LOCKED.format(_UNDER_WAY[name])))

    def _await_a_request(self):
        return _await(lambda: any(client.api.waiting for client in self._clients), 0.001, patience=0.05)

    def _stay_full(self, with_wal):
        if with_wal:
            self._rig.outgrow_the_wal()
        until = time.monotonic() + _FULL
        while time.monotonic() < until:
            self._disk.top_up()
            time.sleep(0.01)
        self._disk.make_room()

    def _await_recovery(self):
        """A span is taken and projected. Only what was killed has been started again."""
        self._probes += 1
        probe = export(span(1, trace=10**9 + self._probes), service="probe")
        position = self._api.insist(self._api.post, "/v1/traces", probe).headers["Mindscape-Position"]
        self._ask(f"{{ mind(position: {position}) {{ position }} }}")

    def _wind_up(self):
        for client in self._clients:
            client.leaving.set()
        for client in self._clients:
            client.join()
        eventually(self._is_at_rest, patience=600)
        backup = self._rig.run("backup")
        assert backup.wait() == 0, backup.stderr
        head = self._ask("{ status { head } }")["status"]["head"]
        audit.read_log(self._api, self._ledger, head)
        audit.verify(self._rig, self._ledger)
        audit.inspect_files(self._rig.home, self._ledger)
        _await(lambda: all(each.position >= head for each in self._subscribers), patience=60)

    def _is_at_rest(self):
        now = self._ask(
            "{ status { backlog } garden { requested running } mails(first: 200) { reply { stage } } }"
        )
        sending = any(mail["reply"]["stage"] == "SENDING" for mail in now["mails"])
        commands = any(self._rig.running(name) for name in _UNDER_WAY)
        return not (now["status"]["backlog"] or any(now["garden"].values()) or sending or commands)


def _await(condition, pause=0.005, patience=10):
    deadline = time.monotonic() + patience
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(pause)
    return value
