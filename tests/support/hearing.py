"""One run as each of its witnesses tells it, and a listener in the test's own process."""

import json

from mindscape.application.memory.listener import Listener
from mindscape.application.reading import now_micros
from mindscape.domain.testimony import Glimpse, Note
from mindscape.infrastructure.sources.hooks.claude_code import read_hook
from mindscape.infrastructure.sources.hooks.sessions import Sessions
from mindscape.infrastructure.sources.otlp.logs import read_logs
from mindscape.infrastructure.sources.transcripts.reading import Source
from mindscape.infrastructure.sources.transcripts.tail import Tail
from mindscape.settings import Settings
from tests.support.logs import claude_event, logs
from tests.support.otlp import chat, export, nanos, span
from tests.support.transcripts import assistant, line, result, use, user, write

PROJECT = "/src/shop"


class Ear:
    def __init__(self, memory, **settings):
        self.memory, self.installation, self.workspace = memory, memory.installation, memory.workspace
        self.ahead = 0
        self.listener = Listener(self.installation.storage.views, Settings(**settings), self.clock)

    def clock(self):
        return now_micros() + self.ahead * 10**6

    def listen(self, calm=True):
        self.installation.project(self.workspace)
        while self.listener.turn(self.workspace, calm):
            self.installation.project(self.workspace)

    def testify(self, *testimony):
        self.installation.testify(self.workspace, *testimony)
        self.listen()

    def send(self, *spans, **options):
        self.installation.record(self.workspace, export(*spans, **options))
        self.listen()

    def messages(self, scope=PROJECT, fields="speaker text"):
        found = self.memory.mind(
            f'episodes(scope: "{scope}", first: 100) {{ nodes {{ at position {fields} }} }}'
        )
        nodes = sorted(found["episodes"]["nodes"], key=lambda node: (node["at"], node["position"]))
        return [tuple(node.values())[2:] for node in nodes]

    def key_of(self, text, scope=PROJECT):
        return next(key for key, said in self.messages(scope, "key text") if said == text)


def hooked(turns, *, with_ids=True, run="s1", start=0):
    """`turns` are prompts with their last replies, a minute apart."""
    sessions, found = Sessions(), []
    for number, (prompt, reply) in enumerate(turns):
        common = {"session_id": run, "cwd": PROJECT, "prompt_id": f"{run}p{number}" if with_ids else None}
        for at, event, fields in (
            (0.2, "UserPromptSubmit", {"prompt": prompt}),
            (6.1, "Stop", {"last_assistant_message": reply}),
        ):
            record = {"hook_event_name": event, **common, **fields}
            found += read_hook(record, sessions, "w", nanos(start + 60 * number + at))
    return found


def logged(turns, run="s1"):
    records = [
        claude_event("user_prompt", 60 * number + 0.05, run, f"{run}p{number}", prompt_length=8)
        for number in range(len(turns))
    ]
    for record, (prompt, _) in zip(records, turns, strict=True):
        record["attributes"].append({"key": "prompt", "value": {"stringValue": prompt}})
    return read_records(*records)


def read_records(*records):
    body = json.dumps(logs(*records)).encode()
    return read_logs(body, is_json=True, nesting=64, key=b"", now_ns=0, is_hooked=lambda _: False).testimony


def transcript(turns, *, run="s1", output="a tool's output", title=None):
    records = []
    for number, (prompt, reply) in enumerate(turns):
        at, id = 60 * number, f"{run}{number}"
        thought = {"type": "thinking", "thinking": "A thought"}
        records += [
            user(at, prompt, promptId=f"{run}p{number}", session=run),
            assistant(at + 2, f"a{id}", thought, use(f"t{id}"), stop="tool_use", session=run),
            result(at + 3, f"t{id}", output, session=run),
            assistant(at + 6, f"b{id}", reply, session=run),
        ]
    return records + ([line("ai-title", 7, run, aiTitle=title)] if title else [])


def read(path, *records):
    found = Tail(Source(write(path, *records), 1 << 20)).advance()
    return [each for each in found if isinstance(each, Glimpse | Note)]


def call(number, history, reply, *, attributes=None, **options):
    """A model call in the GenAI conventions. `history` begins with the user, and takes turns."""

    def said(role, text):
        return {"role": role, "parts": [{"type": "text", "content": text}]}

    given = [said(("user", "assistant")[place % 2], text) for place, text in enumerate(history)]
    words = {
        "gen_ai.input.messages": json.dumps([said("system", "Be kind."), *given]),
        "gen_ai.output.messages": json.dumps([said("assistant", reply)]),
    }
    return span(number, chat(10, 5) | words | (attributes or {}), **options)
