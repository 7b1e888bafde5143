"""Writing transcripts and rollouts. Times are seconds after `otlp.NOON`."""

import json
from itertools import count

from tests.support.otlp import SONNET, instant

_uuids = count(1)


def as_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def write(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_lines(*records))
    return path


def line(kind, at, session="s1", **fields):
    envelope = {"parentUuid": None, "cwd": "/src/shop", "gitBranch": "main", "sessionId": session}
    return envelope | {"type": kind, "uuid": f"u{next(_uuids)}", "timestamp": instant(at)} | fields


def user(at, content, **fields):
    return line("user", at, message={"role": "user", "content": content}, **fields)


def assistant(at, id, *blocks, output=5, usage=None, stop=None, model=SONNET, **fields):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    usage = {"input_tokens": 10, "output_tokens": output} | (usage or {})
    message = {"id": id, "model": model, "content": content, "usage": usage, "stop_reason": stop}
    return line("assistant", at, message=message, **fields)


def use(id, name="Read", **input):
    return {"type": "tool_use", "id": id, "name": name, "input": input}


def result(at, id, content="done", *, failed=False, **fields):
    return user(
        at, [{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": failed}], **fields
    )


def uuid7(seconds):
    return f"019d0000-{seconds:04x}-7000-8000-000000000000"


def rollout(at, kind, type=None, **payload):
    return {"timestamp": instant(at), "type": kind, "payload": ({"type": type} if type else {}) | payload}


def event(at, type, **payload):
    return rollout(at, "event_msg", type, **payload)


def item(at, type, **payload):
    return rollout(at, "response_item", type, **payload)


def counted(at, total, given=100, cached=60, output=7):
    last = {"input_tokens": given, "cached_input_tokens": cached, "output_tokens": output}
    total = last if total is None else {"input_tokens": total}
    return event(at, "token_count", info={"total_token_usage": total, "last_token_usage": last})
