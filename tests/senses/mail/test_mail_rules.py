"""Parsing, trimming and triage, without a server."""

from datetime import UTC, datetime

import pytest

from mindscape.domain.senses.mail.triage import Triage, triage_of
from mindscape.domain.senses.mail.trimming import trimmed
from mindscape.infrastructure.channels.mail_parsing import letter_of
from tests.support.mail import letter


def parsed(raw, **more):
    return letter_of(1, raw, datetime(2026, 3, 2, tzinfo=UTC), **more)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Bring:\n- bread\n- salt\nThanks\nBo", "Bring:\n- bread\n- salt\nThanks\nBo"),
        ("On 2 May, Ada <a@b.c> wrote:\n> One?\nYes.\n> Two?\nNo.", "Yes.\nNo."),
        ("Yes.\n\nOn 2 May 2026 at 10:00, Ada Lovelace\n<a@b.c> wrote:\n\n> One?", "Yes."),
        ("Ja.\nAm 2. Mai 2026 schrieb Ada:\nOhne Zeichen.", "Ja."),
        ("Yes.\n________________\nFrom: Ada\nSent: Monday\n\nOne?", "Yes."),
        ("Yes.\n\nSent from my iPhone", "Yes."),
        ("This is what she wrote:\nCome at five.", "This is what she wrote:\nCome at five."),
        ("> Only a quote", "> Only a quote"),
    ],
)
def test_trimming_leaves_what_is_newly_written(text, left):
    assert trimmed(text) == left


@pytest.mark.parametrize(
    ("text", "headers", "triage"),
    [
        ("Please confirm the date.", {}, Triage.NEEDS_REPLY),
        ("See https://example.com/?", {}, Triage.INFORMATION),
        ("Odd, no? No need to reply.", {}, Triage.INFORMATION),
        ("Coming?", {"To": "cy@example.com", "Cc": "ADA@example.com"}, Triage.INFORMATION),
        ("Coming?", {"sender": '"a b"@example.com'}, Triage.INFORMATION),
        ("Coming?", {"sender": "no-reply@example.com"}, Triage.AUTOMATIC),
        ("Coming?", {"Auto_Submitted": "auto-replied"}, Triage.AUTOMATIC),
        ("Coming?", {"Precedence": "Bulk"}, Triage.BULK),
    ],
)
def test_triage_goes_by_headers_before_words(text, headers, triage):
    assert triage_of(parsed(letter("Hello", text, **headers)), "ada@example.com")[0] is triage


@pytest.mark.parametrize(
    "headers",
    [
        {"Content_Type": "text/plain; charset=no-such"},
        {"Content_Type": "text/plain; charset=hex"},
        {"Content_Type": "multipart/mixed; boundary=absent"},
        {"sender": "(" * 3000, "X_Long": "x" * 100_000},
        {"sender": "=?utf-8?b?a?= =?\u00e9?q?x?= <bo@example.com>"},
    ],
)
def test_broken_headers_do_not_cost_the_text(headers):
    assert parsed(letter("Hello", "Café".encode("cp1252"), **headers)).text == "Café"


def test_a_tag_that_never_ends_is_dropped():
    assert parsed(letter("Tags", "<p>Hello</p>" + "<a " * 50_000, Content_Type="text/html")).text == "Hello"


def test_a_mail_that_is_nested_without_end_is_kept_by_its_headers():
    nest = "".join(
        f"--{it}\r\nContent-Type: multipart/mixed; boundary={it + 1}\r\n\r\n" for it in range(1500)
    )
    found = parsed(letter("Deep", nest, Content_Type="multipart/mixed; boundary=0"))
    assert found.words(1000) == "Deep\n\n(Its text could not be read.)"
