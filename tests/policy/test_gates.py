"""A gate that blocks holds wherever there is doubt, and one that allows applies only where there is none."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindscape.domain.control.policy.document import read_document
from mindscape.domain.control.policy.rulebook import Rulebook
from mindscape.domain.control.rulings import Deed, Terms
from mindscape.domain.control.tiers import Tier


def book(*texts):
    return Rulebook([read_document(text) for text in texts])


def said(rulebook, deed):
    return [(reason.effect.value, reason.rule) for reason in rulebook.find(deed).ruling().reasons]


def answer(condition, arguments):
    gate = f"[{{id: g, action: a, arguments: {{{condition}}}}}]"
    blocks, allows = (
        bool(said(book(f"gates: {{{kind}: {gate}}}"), Deed("ada", "a", arguments)))
        for kind in ("hard", "allow")
    )
    return {(True, True): "yes", (True, False): "doubt", (False, False): "no"}[blocks, allows]


VALUES = {
    "{above: 100}": {
        "yes": [101, 100.5, 10**400],
        "no": [100, -1],
        "doubt": ["5", "500", None, [5], {}, True, float("nan")],
    },
    "{not: {at_most: 0.1}}": {"yes": [0.11], "no": [0.1], "doubt": ["0", None]},
    "prod": {"yes": ["prod"], "no": ["production", ""], "doubt": ["PROD", " prod", "x\nprod", ["prod"], 1]},
    "[no, '1']": {"yes": ["no", "1"], "no": ["yes"], "doubt": [False, 1]},
    "true": {"yes": [True], "no": [False], "doubt": [1, "false"]},
    "{exists: true, equals: true}": {"yes": [True], "no": [None, False]},
    "{glob: /repo/src/*}": {
        "yes": ["/repo/src/a/b.py", "/repo/src/a/../b"],
        "no": ["/repo/srcx", "/etc/x"],
        "doubt": [
            *("/repo/src/../.env", "/repo/docs/../src/a", "/repo//src/a", "//repo/./src/a", "../src/a"),
            *("/repo/src/a\n/etc/passwd", "/repo/src/%2e%2e/x", "/repo/src/..\\x"),
        ],
    },
    "{glob: '**/.env'}": {"yes": [".env", "/a/.env"], "no": ["a.env"], "doubt": ["/a/.ENV", "/a/.env/."]},
    "{glob: 'https://a.example/*'}": {"yes": ["https://a.example/", "https://a.example/b"], "no": ["x"]},
    "{not: {glob: '*@a.example'}}": {
        "yes": ["x@b.example"],
        "no": ["x@a.example"],
        "doubt": ["x@b.example\ny@a.example", ["x@a.example"]],
    },
    "{pattern: '^DROP.*TABLE'}": {"yes": ["DROP TABLE"], "no": ["SELECT"], "doubt": ["--\nDROP\nTABLE"]},
    "{pattern: '(a+)+$'}": {"no": ["a" * 100_000 + "!"]},
    "{pattern: '[ab]*a[ab]{999}c'}": {"doubt": ["ab" * 100_000]},
}

COMMANDS = {
    "{runs: git push --force}": {
        "yes": ["git push --force", "git  push origin '--force' 2>&1", "git push --force # why"],
        "no": [
            *("git push", "git push --force-with-lease", "echo git push --force", "git push; rm --force x"),
            "git commit -m 'never git push --force'",
            "git commit -m \"$(cat <<'EOF'\nDon't\ngit push --force\nEOF\n)\"",
        ],
        "doubt": [
            *(
                "cd x && git push --force",
                "ls\ngit push --force",
                "(ls; git push --force)",
                "$G push --force",
            ),
            *("sudo /usr/bin/git -C x push --force", "A=1 git push --force", 'echo "$(git push --force)"'),
            *("echo `git push --force`", "bash -c 'git push --force'", "echo 'git push --force' | sh"),
            *("ls; g'i't pu\\sh \\\n --force", "git push --force > log", "echo ' ; git push --force"),
            *("sh <<EOF\ngit push --force\nEOF", "cat <<EOF\n$(git push --force)\nEOF"),
            *('echo "<<EOF"\ngit push --force\nEOF', "git $'\\x70ush' --force", "git push>log --force"),
            *("git <x push --force", "ls;" * 20_000 + "git push --force", "(" * 50 + "git push --force"),
            *('echo "$(case x in x) git push --force;; esac)"', "echo $((1<<2))\ngit push --force\n2"),
            ["git", "push", "--force"],
        ],
    },
    "{runs: rm -rf}": {"yes": ["rm -fr x", "rm -f -v -r x"], "no": ["rm -f x"], "doubt": ["xargs rm -rf"]},
    "{runs: [git status, git diff]}": {
        "yes": ["git diff a", "git status && git diff"],
        "doubt": ["git status; ls", "git status $(rm x)", "git status & rm x", "git diff <(rm x)"],
    },
    "{glob: 'git status*'}": {
        "yes": ["git status -s"],
        "no": ["git log"],
        "doubt": [
            "git status; rm x",
            "git status\nrm x",
            "git status | sh",
            "git status >x",
            "ls&&git status",
        ],
    },
    "{glob: 'cat src/*'}": {"yes": ["cat src/a"], "doubt": ["cat src/../.env"]},
    "{pattern: '^git push'}": {"yes": ["git push"], "doubt": ["ls; git   push", "git push || rm x"]},
}


@pytest.mark.parametrize(
    ("key", "condition", "cases"),
    [("v", *each) for each in VALUES.items()] + [("command", *each) for each in COMMANDS.items()],
    ids=[*VALUES, *COMMANDS],
)
def test_a_value_is_matched_missed_or_in_doubt(key, condition, cases):
    for expected, values in cases.items():
        for value in values:
            assert answer(f"{key}: {condition}", {key: value}) == expected, str(value)[:80]


@pytest.mark.parametrize(
    ("path", "arguments", "expected"),
    [
        ("a.b", {"a": {"b": 2}}, "yes"),
        ("a.b", {"a.b": 2}, "yes"),
        ("a.b", {"a.b": 0, "a": {"b": 2}}, "doubt"),
        ("a.b", {"a": '{"b": 2}'}, "doubt"),
        ("a.b", {}, "doubt"),
        ("a.b", None, "doubt"),
        ("a.1", {"a": [0, 2]}, "yes"),
        ("a.*.b", {"a": [{"b": 2}, {"b": 3}]}, "yes"),
        ("a.*.b", {"a": [{"b": 2}, {"b": 0}]}, "doubt"),
        ("a.*.b", {"a": [{"b": 0}, {}]}, "doubt"),
        ("a.*.b", {"a": []}, "no"),
    ],
)
def test_a_path_reaches_into_mappings_and_lists(path, arguments, expected):
    assert answer(f"{path}: {{above: 1}}", arguments) == expected


@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"'\"`$()\\\n;&|<># ", "<<E", "\nE\n", "$'", "sh", "x"])).map("".join))
def test_nothing_after_a_command_hides_it(rest):
    assert answer("command: {runs: git push}", {"command": f"git push {rest}"}) != "no"


def test_a_gate_that_holds_for_want_of_a_value_says_which():
    rulebook = book("gates: {hard: [{id: g, description: Too much., action: pay, arguments: {usd: 5}}]}")
    [reason] = rulebook.find(Deed("ada", "pay", {})).ruling().reasons
    assert reason.message.startswith("Too much. (It holds because usd is missing")


def test_all_policies_apply_and_deny_beats_allow():
    rulebook = book(
        "gates: {allow: [{id: free, action: 'mail.*'}], soft: [{id: note, agent: {not: [ada, bo]}}]}",
        "gates: [{id: stop, type: hard, agent: eve}, {id: hold, type: ask, tool: Bash}]",
    )
    assert said(rulebook, Deed("ada", "mail.send")) == [("allow", "free")]
    assert said(rulebook, Deed("ada", "Mail.send")) == []
    assert said(rulebook, Deed("cy", "mail.send")) == [("warn", "note"), ("allow", "free")]
    assert said(rulebook, Deed("Eve", "mail.send")) == [("block", "stop"), ("warn", "note")]
    assert said(rulebook, Deed("ada", "mail.send", tool="Bash")) == [("ask", "hold")]


def test_the_strictest_terms_win():
    rulebook = book(
        "retry_budget: 3\ntiers: [{action: 'read.*', start: T4}, {agent: intern, start: T0}]",
        "tiers: [{action: read.mail, ceiling: t3, expires_in: 15m, retry_budget: 1}]",
    )
    assert book().terms("ada", "x") == Terms(Tier.T2, Tier.T4, 2, 86_400)
    assert rulebook.terms("ada", "read.file") == Terms(Tier.T4, Tier.T4, 3)
    assert rulebook.terms("ada", "READ.file").start == Tier.T2
    assert rulebook.terms("ada", "read.mail") == Terms(Tier.T3, Tier.T3, 1, 900)
    assert rulebook.terms("intern", "read.file").start == Tier.T0


CLASSES = {
    "classes": {
        "git.read": {"tool": "Bash", "arguments": {"command": {"runs": "git status"}}},
        "git.push": {"tool": "Bash", "arguments": {"command": {"runs": "git push"}}},
        "edit": [{"tool": "Edit"}, {"tool": "Write"}],
    },
    "tiers": [{"action": "git.read", "start": "T4"}],
    "gates": {
        "hard": [{"id": "stop", "action": "git.push"}],
        "allow": [{"id": "free", "action": "git.read"}],
    },
}


@pytest.mark.parametrize(
    ("tool", "command", "action", "reasons"),
    [
        ("Bash", "git status", "git.read", [("allow", "free")]),
        ("Bash", "git status; rm x", "git.read", [("ask", None)]),
        ("Bash", "git status; git push", "git.push", [("block", "stop"), ("ask", None)]),
        ("Bash", "ls", None, []),
        ("Write", "git push", "edit", []),
    ],
)
def test_trust_in_a_class_does_not_cover_the_rest_of_a_line(tool, command, action, reasons):
    rulebook, arguments = book(json.dumps(CLASSES)), {"command": command}
    assert rulebook.class_of("coder", tool, arguments) == action
    deed = Deed("coder", action or f"tool.{tool}", arguments, tool=tool)
    assert said(rulebook, deed) == reasons


def test_nothing_passes_while_a_standing_policy_cannot_be_read():
    assert said(Rulebook([], ["shop"]), Deed("ada", "x")) == [("block", None)]
