"""A request of a given size against each limit. It returns the server's answer as text."""

import gzip
import json
from dataclasses import dataclass
from itertools import count

import zstandard
from websockets.exceptions import ConnectionClosed

from mindscape.application.talk.opening import LONGEST_TURN
from mindscape.domain.board.words import LONGEST_TEXT, LONGEST_TITLE
from mindscape.domain.senses.webhook import MOST_MESSAGES
from mindscape.domain.talk.persona import LONGEST_SOUL
from mindscape.domain.talk.selection import MOST_SELECTED
from mindscape.settings import MIB
from tests.live.test_grpc import channel_to, grpc, outcome
from tests.support.otlp import as_protobuf, export, span
from tests.support.tenant import Tenant

_numbers = count(1)


@dataclass(frozen=True)
class Case:
    send: object
    limit: str | int
    """A setting, or a number that is fixed."""
    named: str
    """What the refusal says."""


CASES = {}


def case(limit, named=None):
    def listed(send):
        usual = f"MINDSCAPE_{limit.upper()}" if isinstance(limit, str) else f"{limit:,}"
        CASES[send.__name__] = Case(send, limit, named or usual)
        return send

    return listed


def _chunks(start, size, filler=b" "):
    """Its length is not told in advance, and it is never whole in memory."""
    yield start
    for left in range(size - len(start), 0, -MIB):
        yield filler * min(left, MIB)


def _packed(start, size, filler=b" "):
    """Members of gzip may follow one another."""
    whole = gzip.compress(filler * MIB)
    return b"".join(whole if len(it) == MIB else gzip.compress(it) for it in _chunks(start, size, filler))


def _post(tenant, path, content, **headers):
    headers = tenant.headers | {"Content-Type": "application/json"} | headers
    return tenant.http.post(path, content=content, headers=headers).text


def _one_span(**attributes):
    return export(span(next(_numbers), attributes))


@case("max_otlp_bytes")
def otlp_of_real_spans(tenant, size):
    """As many spans of 8 KB as fit."""
    number, said = next(_numbers), {"input.value": "kiln " * 1600}
    spans = [span(at, said, trace=number) for at in range(1, min(size, 64 * MIB) // 8500)]
    return _post(tenant, "/v1/traces", _chunks(json.dumps(export(*spans)).encode(), size))


@case("max_otlp_bytes")
def otlp_bomb(tenant, size):
    return tenant.post(_packed(json.dumps(_one_span()).encode(), size), Content_Encoding="gzip").text


@case("max_otlp_bytes", "RESOURCE_EXHAUSTED")
def grpc_bomb(tenant, size):
    whole = as_protobuf(_one_span())
    # An unknown field, with a length of five bytes.
    left = size - len(whole) - 6
    padding = b"\x7a" + bytes(left >> 7 * at & 127 | 128 * (at < 4) for at in range(5)) + bytes(left)
    with channel_to(tenant.server) as channel:
        return outcome(channel, whole + padding, grpc.Compression.Gzip, mindscape_workspace=tenant.name)


@case("max_otlp_bytes")
def glimpses(tenant, size):
    return _post(tenant, "/v1/glimpses", _chunks(b"[]", size))


@case("max_body_bytes")
def graphql_body(tenant, size):
    return _post(tenant, "/graphql", _chunks(b'{"query": "{ status { head } }"}', size))


@case("max_body_bytes")
def hook_body(tenant, size):
    start = b'{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "'
    return _post(tenant, "/v1/hooks/claude-code", start + (b"kiln " * size)[: size - len(start) - 2] + b'"}')


@case("max_body_bytes", "closed")
def socket_bomb(tenant, size):
    with tenant.socket() as socket:
        try:
            socket.connection.send('{"type": "ping"}'.ljust(size))
            return socket.receive()["type"]
        except ConnectionClosed as closed:
            # The reason is lost if the line is cut while the message is still being sent.
            assert closed.rcvd is None or closed.rcvd.code == 1009  # noqa: PT017
            return "closed"


@case("max_message_bytes")
def message(tenant, size):
    text = ("Ana fires the kiln. " * (size // 20 + 1))[: size - 1] + "."
    return str(tenant.command("remember", messages=[{"text": text}])["errors"])


@case("max_line_bytes")
def exported_log_bomb(tenant, size):
    """A real export, whose first line is padded."""
    first, rest = tenant.http.get("/v1/log", headers=Tenant(tenant.server).headers).content.split(b"\n", 1)
    packer = zstandard.ZstdCompressor(level=1).compressobj()
    body = (
        b"".join(map(packer.compress, _chunks(first, size))) + packer.compress(b"\n" + rest) + packer.flush()
    )
    return _post(Tenant(tenant.server), "/v1/log", body)


@case("max_line_bytes")
def transcript_bomb(tenant, size):
    said = {
        "type": "user",
        "uuid": "u",
        "sessionId": "s",
        "timestamp": "2026-03-02T12:00:00Z",
        "parentUuid": None,
    }
    line = json.dumps(said | {"message": {"role": "user", "content": "Hello"}}).encode()
    path = tenant.server.home / "session.jsonl.gz"
    path.write_bytes(gzip.compress(line + b"\n") + _packed(line, size) + gzip.compress(b"\n"))
    done = tenant.cli("import", path)
    return done.stdout + done.stderr


@case("max_spool_bytes")
def audio_file(tenant, size):
    """In a workspace of its own, where nothing else waits."""
    return _post(
        Tenant(tenant.server), "/v1/recordings", _chunks(b"", size, b"\0"), **{"Content-Length": str(size)}
    )


def _nest(depth):
    return json.loads("[" * depth + "1" + "]" * depth)


@case("max_nesting")
def nested_attribute(tenant, size):
    value = '{"arrayValue": {"values": [' * size + '{"intValue": "1"}' + "]}}" * size
    return tenant.post(json.dumps(_one_span(deep="?")).replace('{"stringValue": "?"}', value)).text


@case("max_nesting")
def nested_variable(tenant, size):
    return tenant.execute("{ status { head } }", deep=_nest(size)).text


@case("max_nesting")
def nested_query(tenant, size):
    return tenant.execute("{" + "... {" * (size - 1) + "__typename" + "}" * size).text


@case("max_query_depth")
def deep_query(tenant, size):
    """In fragments of ten fields, so that its text does not nest as deeply."""
    steps = ["mind", 'entity(name: "Ana")', *["related(first: 1)", "entity"] * size][: size - 1]
    parts = [steps[at : at + 10] for at in range(0, len(steps), 10)]
    inner = [*(f"...F{at}" for at in range(1, len(parts))), "__typename"]
    texts = [
        "".join(f"{{ {it} " for it in part) + f"{{ {end} }}" + "}" * len(part)
        for part, end in zip(parts, inner, strict=True)
    ]
    return tenant.execute(
        texts[0] + "".join(f" fragment F{at} on Entity {it}" for at, it in enumerate(texts) if at)
    ).text


@case("max_query_tokens")
def long_query(tenant, size):
    aliases, rest = divmod(size - 2, 3)
    fields = "".join(f" a{at}: __typename" for at in range(aliases)) + " __typename" * rest
    return tenant.execute(f"{{{fields} }}").text


@case("max_query_cost")
def costly_query(tenant, size):
    """`mind` costs 100, `cost` 2,000, and any other field 1."""
    dear, rest = divmod(size - 100, 2001)
    pages, rest = divmod(rest, 50)
    fields = [
        *["cost { __typename }"] * dear,
        *["events(first: 49) { __typename }"] * pages,
        *["position"] * rest,
    ]
    return tenant.execute(f"{{ mind {{ {' '.join(f'a{at}: {it}' for at, it in enumerate(fields))} }} }}").text


@case("max_page_size")
def page(tenant, size):
    return tenant.execute(f"{{ mind {{ events(last: {size}) {{ nodes {{ topic label }} }} }} }}").text


@case("max_subscriptions")
def subscriptions(tenant, size):
    with tenant.socket() as socket:
        for number in range(size):
            socket.subscribe("subscription { events(after: 9000000000) { topic } }", str(number))
        socket.connection.send('{"type": "ping"}')
        return str(socket.receive())


@case(MOST_MESSAGES)
def webhook_messages(tenant, size):
    [route] = tenant.command("connectChannel", "routes { path }", kind="WEBHOOK")["routes"]
    return _post(tenant, route["path"], json.dumps([{"id": 1, "text": "Hello"}] * size))


@case(LONGEST_TITLE)
def card_title(tenant, size):
    return str(tenant.command("addCard", title="x" * size)["errors"])


@case(LONGEST_TEXT)
def card_description(tenant, size):
    return str(tenant.command("addCard", title="Kiln", description="x" * size)["errors"])


@case(LONGEST_SOUL)
def soul(tenant, size):
    return str(tenant.command("setPersona", soul="x" * size)["errors"])


@case(LONGEST_TURN)
def turn(tenant, size):
    return str(tenant.command("submitTurn", thread="long", text="x" * size)["errors"])


@case(MOST_SELECTED, f"at most {MOST_SELECTED}")
def selection(tenant, size):
    about = [f"organism:{number}" for number in range(size)]
    return tenant.execute("query($about: [String!]) { contextBundle(about: $about) }", about=about).text
