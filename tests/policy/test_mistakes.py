import re

import pytest

from mindscape.domain.control.policy.document import read_draft
from mindscape.domain.control.policy.rulebook import Rulebook
from mindscape.domain.control.policy.source import Mistake
from mindscape.domain.control.rulings import Deed
from tests.support.scratch import CHECKOUT

GATE = "gates:\n  hard:\n    - id: g\n      tool: Bash\n"
ARGUMENT = GATE + "      arguments:\n        command:\n          "
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))

MISTAKES = [
    ("", 1, "empty"),
    ("- a", 1, "must be a mapping"),
    ("version: 2", 1, "version 1"),
    ("version: 1\ngatse: {}", 2, "Did you mean 'gates'?"),
    (GATE + "      argumnets: {}", 5, "Did you mean 'arguments'?"),
    (GATE + "      tool: Edit", 5, "on line 4 already"),
    (GATE + "  soft:\n    - id: g", 6, "used on line 3"),
    (GATE + "budgets:\n  - {id: g, usd: 1, per: day}", 6, "used on line 3"),
    (GATE + "      agent:", 5, "must be text, not empty"),
    (GATE + "      agent: []", 5, "would match nothing"),
    (GATE + "      agent: *", 5, "not YAML"),
    (GATE + "      agent: *x", 5, "Quote it"),
    (GATE + "      arguments:", 5, "names no argument"),
    (GATE + "\tagent: x", 5, "not YAML"),
    ("gates:\n  hard:\n    - tool: Bash", 3, "needs the key 'id'"),
    ("gates:\n  hard:\n    - id: g\n      arguments: {a: 1}", 4, "Name the 'tool'"),
    (ARGUMENT + "pattern: '(?=a)'", 7, "RE2"),
    (ARGUMENT + "pattern: '\\pL{900}'", 7, "too large"),
    (ARGUMENT + "above: lots", 7, "must be a number"),
    (ARGUMENT + "runs: a && b", 7, "one command"),
    (ARGUMENT + "globs: a", 7, "Did you mean 'glob'?"),
    (ARGUMENT, 6, "Say what"),
    (ARGUMENT + "equals: ghp_" + "a1" * 18, 7, "looks like a secret"),
    ("tiers:\n  - start: T5", 2, "cannot be 'T5'"),
    ("tiers:\n  - start: T3\n    ceiling: T2", 2, "above the ceiling"),
    ("\nretry_budget: -1", 2, "whole number"),
    ("expires_in: 31d", 1, "at most 30d"),
    ("time_zone: Mars/Olympus", 1, "time zone"),
    ("budgets:\n  - {id: b, usd: 1, per: daily}", 2, "Did you mean 'day'?"),
    ("classes:\n  tool.Bash: {tool: Bash}", 2, "kept for"),
    ("name: a\ndescription: 'open\n\n", 2, "begins on line 2"),
    ("name: a\n---\nname: b", 2, "second document"),
    ("name: !!python/name:os.getcwd ''", 1, "no tags"),
    ("name: a\ndescription: \x1b", 2, "U+001B"),
    ("a: &a [*a]", 1, "No anchor"),
    (BOMB, 6, "aliases written out"),
    ("a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99)), 25, "nested"),
    ("a: " + "[" * 100_000, 1, "nest"),
    ("# note\n" * 40_000, 36_572, "at most 256,000"),
]


@pytest.mark.parametrize(("text", "line", "words"), MISTAKES, ids=[words for *_, words in MISTAKES])
def test_a_mistake_is_reported_with_its_line(text, line, words):
    with pytest.raises(Mistake) as raised:
        read_draft(text)
    assert str(raised.value).startswith(f"Line {line}: ")
    assert words in str(raised.value)


def test_gates_in_words_alone_are_kept_and_stop_nothing():
    document = read_draft(
        """
        gate_sequence: [smoke, check, test]
        retry_budget: 2
        hard_gates:
          - tenant-isolation-required
          - no-tokens-in-browser: Session tokens only.
        soft_gates:
          - {id: docs-current, description: Keep the docs current.}
        """
    )
    assert [(gate.id, gate.effect, gate.description) for gate in document.gates] == [
        ("tenant-isolation-required", "block", None),
        ("no-tokens-in-browser", "block", "Session tokens only."),
        ("docs-current", "warn", "Keep the docs current."),
    ]
    assert Rulebook([document]).find(Deed("ada", "x")).ruling().reasons == ()


def test_an_alias_repeats_a_list():
    document = read_draft("tiers: [{agent: &team [a, b], start: T1}, {agent: *team, ceiling: T3}]")
    assert [str(rule.agent) for rule in document.tiers] == ["a, b", "a, b"]


def test_the_manuals_example_applies():
    [text] = re.findall(r"(?s)```yaml\n(.*?)```", (CHECKOUT / "docs/reference/policy.md").read_text())
    assert [gate.id for gate in read_draft(text).gates] == ["no-force-push", "large-refunds"]
    [text] = re.findall(r"(?s)```yaml\n(.*?)```", (CHECKOUT / "docs/trust.md").read_text())
    assert [gate.id for gate in read_draft(text).gates] == ["no-force-push"]
