"""A nightly job with a past, whose last run was slow, dear and partly failed."""

from mindscape.domain.talk.selection import key_of
from tests.support.otlp import NOON, agent, chat, conversation, span, span_id, tool, trace_id

DAY = 24 * 3600


def span_key(number, trace=1):
    return key_of("span", trace_id(trace), span_id(number))


def period_key(since, until):
    return key_of("period", *(1000 * (int(NOON.timestamp()) + each) for each in (since, until)))


JOB, MODEL_CALL, SEARCH, SAVE = map(span_key, (1, 2, 3, 4))


def _night(days_ago, search=1, tokens=1000, error=None):
    start, own = -days_ago * DAY, {"trace": days_ago + 1}
    said = {"mindscape.reason": "The index was cold.", "input.value": "kiln glaze", "output.value": "3 hits"}
    job = agent("gardener") | conversation(f"night {days_ago}")
    return [
        span(1, job, name="Tend the garden", start=start, end=start + search + 2, **own),
        span(2, chat(tokens, 100), parent=1, name="chat", start=start, end=start + 0.5, **own),
        span(3, tool("search") | said, parent=1, start=start + 1, end=start + 1 + search, **own),
        span(
            4, tool("save"), parent=1, start=start + 1 + search, end=start + 1.5 + search, error=error, **own
        ),
    ]


def nights(tenant):
    earlier = [each for days_ago in range(1, 8) for each in _night(days_ago)]
    return tenant.send(*earlier, *_night(0, search=8, tokens=100_000, error="The disk is full."))


def bundle(tenant, *about, token=None, **given):
    query = """query($about: [String!], $at: DateTime, $screen: String) {
        contextBundle(about: $about, at: $at, screen: $screen) }"""
    return tenant.ask(query, token=token, about=about, **given)["contextBundle"]


def says_of(listed):
    return [" ".join(filter(None, (it.get("subject"), it["says"]))) for it in listed["shown"]]
