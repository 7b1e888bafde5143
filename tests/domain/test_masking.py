import json

import pytest

from mindscape.domain.masking import MASK, mask, may_hold_secret

# Made of parts, so that no scanner takes this file for a leak.
TAIL = "aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5"
SECRETS = [
    "sk-" + "ant-api03-" + TAIL,
    "sk_" + "live_" + TAIL,
    "ghp" + "_" + TAIL,
    "github_" + "pat_" + TAIL,
    "AKIA" + "ABCDEFGH23456789",
    "AIza" + TAIL[:35],
    "xoxb" + "-12345-" + TAIL,
    "hf" + "_" + TAIL,
    "mst_" + "default_" + "ab12" * 16,
    "eyJ" + TAIL + ".eyJ" + TAIL + "." + TAIL,
    "-----BEGIN RSA PRIVATE" + " KEY-----\n" + TAIL + "\n-----END RSA PRIVATE KEY-----",
]


@pytest.mark.parametrize("secret", SECRETS, ids=lambda secret: secret[:5])
def test_a_known_shape_is_masked_in_text_and_in_json_within_text(secret):
    text = f"Use:\n{secret}, thanks"
    masked = mask({"plain": text, "nested": [json.dumps({"said": text})]})
    assert may_hold_secret(json.dumps(text))
    assert masked["plain"] == json.loads(masked["nested"][0])["said"] == f"Use:\n{MASK}, thanks"


@pytest.mark.parametrize(
    ("value", "masked"),
    [
        ("postgres://ann:hunter2@db/x", f"postgres://ann:{MASK}@db/x"),
        (f"Authorization: Bearer {TAIL}", f"Authorization: Bearer {MASK}"),
        ('{"user": "ann", "password": "hunter two"}', f'{{"user": "ann", "password": "{MASK}"}}'),
        (f"https://x/?q=1&access_token={TAIL}&z=2", f"https://x/?q=1&access_token={MASK}&z=2"),
        ("{'api_key': 'it\\'s me', 'n': 'four'}", f"{{'api_key': '{MASK}', 'n': 'four'}}"),
        ('{"password": "abcd\\"efgh"}', f'{{"password": "{MASK}"}}'),
        (json.dumps('{"password": "abcdefgh"}'), json.dumps(f'{{"password": "{MASK}"}}')),
        ('API_KEY = "abcdefgh"', f'API_KEY = "{MASK}"'),
        ("password: hunter2hunter2", f"password: {MASK}"),
        ("/login?password=correcthorse&next=1", f"/login?password={MASK}&next=1"),
        ("Authorization: Basic YW5uOmh1bnRlcg==", f"Authorization: Basic {MASK}"),
        (f"Authorization=Bearer%20{TAIL}", f"Authorization=Bearer%20{MASK}"),
        ({"http.request.header.authorization": ["Basic abc"]}, {"http.request.header.authorization": MASK}),
        ({"openai.api_key": "abc", "session_token": "def"}, {"openai.api_key": MASK, "session_token": MASK}),
    ],
)
def test_a_value_is_masked_by_what_it_stands_under(value, masked):
    assert may_hold_secret(json.dumps(value))
    assert mask(value) == masked


@pytest.mark.parametrize(
    "value",
    [
        "the task-queue-for-background-workers-2 is full",
        "sk-learn-compatible-estimator-v2",
        "http://localhost:3000?email=ann@example.org",
        'input("Password: ") or fail("none given")',
        "password: required, and password=base64_decode(text)",
        "the bearer responsibilities are listed",
        "mail ann@example.org about https://example.org:8080/a@b",
        "I forgot my password, and api_key=settings.api_key is empty",
        {"gen_ai.usage.input_tokens": 5, "max_tokens": "100", "password_rules": "eight letters"},
    ],
)
def test_ordinary_text_is_left_alone(value):
    assert mask(value) == value
