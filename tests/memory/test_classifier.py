import pytest

from mindscape.domain.memory.classifier import classify
from tests.support.readings import episode

PHRASE = "otter maple quartz linen harbor pepper violet anchor meadow copper tundra walnut"


def verdict(text):
    found = classify(episode(text))
    return found.level, *found.grounds


@pytest.mark.parametrize(
    ("text", "ground"),
    [
        ("My PIN is 4821.", "a passcode"),
        ("The door code for the flat is 90417, don't lose it", "a passcode"),
        ("I changed my pin to 7730", "a passcode"),
        ("The wifi password is Tulip42!", "a password"),
        ("my bank password\u2019s 9otters", "a password"),
        ("Use 4539 1488 0343 6467.", "a card number"),
        ("My card is 4539148803436467", "a card number"),
        ("SSN: 536-90-4399", "an identity number"),
        ("My passport number is CB0482917", "an identity number"),
        (f"My recovery phrase is {PHRASE}", "a recovery phrase"),
        (f"Seed words:\n{PHRASE}", "a recovery phrase"),
    ],
)
def test_a_stated_secret_is_forbidden(text, ground):
    assert verdict(text) == ("forbidden", ground)


@pytest.mark.parametrize(
    "text",
    [
        "Hash the password with bcrypt before `save_password` stores it.",
        "The user's password is sha256-hashed, and the PIN is 4 digits.",
        "The user's password is wrong, so we return 401.",
        "Our password is 12 characters at least.",
        "password = request.form['password1']",
        "I forgot my PIN again.",
        "The pin is 1024 pixels from the edge. Pin numpy to 2.4.",
        "The exit code is 1234.",
        "Pay with the test card 4242 4242 4242 4242.",
        "Order 4539 1488 0343 6468 shipped at 4539148803436467.",
        "Validate an SSN: 123-45-6789",
        "A recovery phrase is the list that you must write down and keep away from every other person",
        "Clone git@github.com:acme/app.git, and mail test@example.com.",
        "The health check reports our technical debt. Bump to 2022-03-10 +0100.",
        "Commit ab12cdef01234567890a is fine.",
        "你好",
    ],
)
def test_talk_about_secrets_is_open(text):
    assert verdict(text) == ("open",)


@pytest.mark.parametrize(
    ("text", "level", "ground"),
    [
        ("The key is [masked]", "sensitive", "a masked secret"),
        ("My password is swordfish.", "sensitive", "a password"),
        ("Send it to GB82 WEST 1234 5698 7654 32", "sensitive", "a bank account"),
        ("My sister was diagnosed with asthma.", "sensitive", "health"),
        ("My salary went up.", "sensitive", "money"),
        ("He was arrested in May.", "sensitive", "the law"),
        ("I'm bisexual.", "sensitive", "sexuality or gender"),
        ("I voted for the Greens.", "sensitive", "faith or politics"),
        ("Don't tell anyone, but I'm leaving.", "sensitive", "a confidence"),
        ("Write to ana@orla.pt", "private", "contact details"),
        ("Ring +351 912 345 678", "private", "contact details"),
        ("My daughter starts school.", "private", "family and friends"),
        ("I live in Porto", "private", "personal life"),
    ],
)
def test_the_highest_level_applies_on_its_own_grounds(text, level, ground):
    assert verdict(text) == (level, ground)


def test_a_secret_is_found_deep_in_a_mebibyte_of_look_alikes():
    assert verdict("my pin is a@b 4539 " * 55_000 + "My PIN is 4821") == ("forbidden", "a passcode")
