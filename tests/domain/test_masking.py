import json

import pytest

from mindscape.domain.masking import MASK, mask, may_hold_secret, suspects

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
    assert list(suspects(map(json.dumps, [text, "", "Süß", text + text, text, "plain"]))) == [0, 3, 4]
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


BEGIN, END = (f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (f"     1→{BEGIN}\n     2→b3Blbn\n     3→{END}\nnext", "     1→[masked]\nnext"),
        (f"     1→{BEGIN}\n     2→b3Blbn\n     3→cut", "     1→[masked]"),
        (f"k.pem:1:{BEGIN}\nk.pem-2-Proc-Type: 4,ENCRYPTED\nk.pem-3-MIIE\nk.pem:4:{END}", "k.pem:1:[masked]"),
        ("aws_secret_access_key = " + "wJa1/" * 8, "aws_secret_access_key = [masked]"),
        ("DB_PASSWORD=Tr0ub4dor&3xyz\nJWT_SECRET=0a1b2c3d4e", "DB_PASSWORD=[masked]\nJWT_SECRET=[masked]"),
        ("Cookie: sid=abcdef123; theme=dark\nHost: a", "Cookie: [masked]\nHost: a"),
        ("API_TOKEN=$OTHER_TOKEN_2 api_key = load_key2()", "API_TOKEN=$OTHER_TOKEN_2 api_key = load_key2()"),
    ],
    ids=range(7),
)
def test_secrets_are_masked_in_files_as_a_coding_agent_reads_them(text, masked):
    assert (mask(text), may_hold_secret(text)) == (masked, True)
