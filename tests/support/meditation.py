"""Simulated days of work, and meditations on them in the test's own process. Times are days after `NOON`."""

import json
import random
import threading
from itertools import count
from types import SimpleNamespace

from mindscape.application.meditation import deciding
from mindscape.application.meditation.meditator import Meditator
from mindscape.application.meditation.sitting import Means
from mindscape.bootstrap import make_embedder
from mindscape.domain.events import Cause
from mindscape.domain.instants import to_micros
from mindscape.domain.spans import Tokens
from mindscape.settings import Settings
from tests.support.glimpses import glimpse
from tests.support.memory import Memory
from tests.support.nights import projecting
from tests.support.otlp import SONNET
from tests.support.reports import time

DAY = 86_400
SHOP = "/src/shop"
FINDING = (
    "topic organism title detail savingUsd estimateBasis uncomfortable cases evidence { position spanId }"
)
PROPOSAL = """id kind gate status organism what name value replay against reversal held diff digest rung
    meditationId changedBy verification { outcome text }"""
REPORT = f"""id occasion ending audited markdown deferred findings {{ {FINDING} }} proposed {{ {PROPOSAL} }}
    verified {{ proposalId outcome text }} sections {{ layer hasEvidence remarks }}"""


def tool(name, given="", result="done", *, seconds=1, error=None, mark=None, **more):
    fields = {
        "tool": name,
        "input": json.dumps({"query": given}),
        "output": error or result,
        "message": error,
    }
    return SimpleNamespace(kind="tool", seconds=seconds, failed=bool(error), mark=mark, fields=fields | more)


def bash(command, **options):
    return tool("Bash", input=json.dumps({"command": command}), **options)


def stage(name, seconds, *, failed=False, mark=None):
    return SimpleNamespace(kind="step", seconds=seconds, failed=failed, mark=mark, fields={"name": name})


def call(model=SONNET, *, seconds=2, mark=None, thread=None, **tokens):
    fields = {"provider": "anthropic", "model": model, "tokens": Tokens(**tokens), "thread": thread}
    return SimpleNamespace(kind="llm", seconds=seconds, failed=False, mark=mark, fields=fields)


class Work:
    """Gathers glimpses. `marked` has the span ids of the steps that were given a mark."""

    def __init__(self):
        self.ids, self.glimpses, self.marked, self.random = count(1), [], {}, random.Random(9)

    def turn(self, day, *steps, agent="shop", run=None, prompt=None, project=None, failed=False):
        root, at = next(self.ids), day * DAY
        common = {"trace": root, "service": agent, "run_id": run or f"run {root}", "project": project}
        for step in steps:
            outcome, id = "error" if step.failed else "ok", next(self.ids)
            timing = {"start": at, "end": at + step.seconds, "outcome": outcome}
            self.glimpses.append(glimpse(id, step.kind, parent=root, **timing, **common, **step.fields))
            self.marked.setdefault(step.mark, set()).add(f"{id:016x}")
            at += step.seconds
        timing = {"start": day * DAY, "end": at, "outcome": "error" if failed else "ok"}
        self.glimpses.append(
            glimpse(root, "prompt" if prompt else "milestone", input=prompt, **timing, **common)
        )

    def session(self, day, *turns, project=SHOP):
        """Of a coding agent. A turn is a prompt and its steps."""
        run = f"session {next(self.ids)}"
        for number, (prompt, *steps) in enumerate(turns):
            self.turn(
                day + number / 100, *steps, agent="claude-code", run=run, prompt=prompt, project=project
            )

    def taken(self):
        taken, self.glimpses = self.glimpses, []
        return taken


class Days(Work):
    def __init__(self, installation, model=None):
        super().__init__()
        self.installation, self.memory = installation, Memory(installation)
        self.workspace, self.day = self.memory.workspace, 0
        self.means = Means(installation.storage.rates, make_embedder(Settings()), model)

    def now(self):
        return time(self.day * DAY)

    @property
    def cause(self):
        return Cause("owner", self.now())

    def send(self):
        if self.glimpses:
            self.installation.testify(self.workspace, *self.taken())

    def visit(self, meditator=None, **options):
        self.send()
        self.installation.project(self.workspace)
        options = {"by_the_clock": False, "now": self.now} | options
        meditator = meditator or Meditator(
            self.installation.storage.views, self.means, threading.Event(), **options
        )
        with projecting(self.installation, self.workspace):
            return meditator.visit(self.workspace)

    def meditate(self, day):
        self.day = day
        deciding.request_meditation(self.workspace, self.cause)
        self.visit()
        return self.latest()

    def latest(self, fields=REPORT):
        return self.mind(f"meditations(first: 1, quiet: true) {{ {fields} }}")["meditations"][0]

    def ask(self, query, **variables):
        self.installation.project(self.workspace)
        return self.installation.ask(self.workspace, query, variables, clock=lambda: to_micros(self.now()))

    def mind(self, selection):
        return self.ask(f"{{ mind {{ {selection} }} }}")["mind"]

    def proposal(self, id):
        return self.mind(f'proposal(id: "{id}") {{ {PROPOSAL} }}')["proposal"]

    def guidance(self, agent="shop", project=None):
        query = "query($a: String!, $p: String) { guidance(agent: $a, project: $p) { %s } }"
        fields = "version settings { name value } rules { text } skills { name description } text"
        return self.ask(query % fields, a=agent, p=project)["guidance"]

    def settings(self, agent="shop"):
        return {it["name"]: it["value"] for it in self.guidance(agent)["settings"]}

    def approve(self, id, wording=None, consent=None):
        deciding.approve(self.workspace, int(id), wording, consent, self.cause)

    def revert(self, id):
        deciding.revert(self.workspace, int(id), self.cause)


def by_topic(report):
    return {it["topic"]: it for it in report["findings"]}


def scolded(work, first_day=0):
    """Three runs in which the user objects to npm, each time in other words."""
    for day, words in enumerate(
        [
            "No, we use pnpm here, not npm.",
            "Don't install with npm. This repo is on pnpm",
            "I told you: pnpm, never npm!",
        ]
    ):
        work.session(
            first_day + day,
            (f"Add the package number {day}", bash(f"npm install package-{day}")),
            (words, bash(f"pnpm add package-{day}")),
        )
