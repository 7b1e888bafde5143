from random import Random

from mindscape.application.meditation import deciding
from mindscape.application.memory.erasing import erase_content
from mindscape.domain.meditation.kinds import Rung
from mindscape.domain.meditation.lessons.likeness import clusters, fits
from tests.support.glimpses import glimpse
from tests.support.meditation import SHOP, Days, bash, by_topic, call, scolded, tool
from tests.support.memory import tables_holding


def erase_span(days, id):
    events = days.mind('events(topics: ["span.glimpsed"], first: 500) { nodes { position payload } }')
    own = {it["position"] for it in events["events"]["nodes"] if it["payload"]["span_id"] in id}
    erase_content(days.workspace, own, days.cause)


def test_empty_running_erased_and_unpriced_spans_give_a_report_that_claims_no_cost(installation):
    days = Days(installation)
    odd = [tool("Bash", input=it) for it in ("", "[]", '{"command": []}', '{"command": 7}', "'", "> $(")]
    days.session(0, ("", *odd, call("no-such-model", input=9), bash("ls", mark="gone", error="Error: no")))
    days.glimpses.append(glimpse(900, "tool", trace=900, tool="Bash", end=None))
    days.send()
    erase_span(days, days.marked["gone"])
    report = days.meditate(1)
    assert (report["ending"], report["findings"]) == ("WHOLE", [])
    assert "No price is known for the 1 model call." in report["markdown"]
    assert "$" not in report["markdown"]


def test_a_loop_in_many_runs_is_one_finding_and_a_pause_between_turns_is_not_its_cost(installation):
    days = Days(installation)
    stuck = bash("git checkout main", error="error: Your local changes would be overwritten")
    for day in range(3):
        days.session(day, ("Go back", stuck, stuck), ("Go on", stuck, stuck))
    report = days.meditate(4)
    [loop] = [it for it in report["findings"] if it["topic"] == "loop"]
    assert loop["detail"].endswith("Getting past that took 4 s. It was so in 2 other runs too.")
    [rule] = [it for it in report["proposed"] if it["kind"] == "RULE"]
    assert ("find the cause" in rule["value"], "one run only" in rule["against"]) == (True, False)


def test_an_agent_that_no_gate_can_hold_is_still_told_not_to_go_round_a_check(installation):
    days = Days(installation)
    stopped = tool("shell", input='{"cmd": "git commit"}', error="Hook failed")
    days.turn(0, stopped, tool("shell", input='{"cmd": "git commit --no-verify"}'), agent="codex")
    [rule] = days.meditate(1)["proposed"]
    days.approve(rule["id"])
    assert "Do not get round" in days.guidance("codex")["text"]
    assert days.mind("policies { name }")["policies"] == []


def test_a_file_that_a_shell_has_written_is_not_read_again_in_vain(installation):
    days = Days(installation)
    days.session(0, ("Try it", *[it for n in range(8) for it in (bash(f"cat a{n} > b"), tool("Read", "c"))]))
    assert days.meditate(1)["findings"] == []
    days.session(1, ("Try it", *[it for n in range(8) for it in (bash(f"cat a{n} 2>&1"), tool("Read", "c"))]))
    assert list(by_topic(days.meditate(2))) == ["repeated_call"]


def test_what_a_finding_quotes_beside_its_evidence_is_erased_too(installation):
    days = Days(installation)
    for day in range(3):
        last = bash(f"rsync -a dist {'okapi' if day == 2 else 'host'}:", mark=day)
        days.session(day, ("Release the shop", bash("make"), bash("git tag v"), bash("npm publish"), last))
    days.session(3, ("Commit", bash("git commit", error="Hook failed"), bash("git commit --no-verify")))
    days.session(4, ("Save", bash("git commit --no-verify -m tapir", mark="later")))
    markdown = days.meditate(5)["markdown"]
    assert ("okapi" in markdown, "tapir" in markdown) == (True, True)
    erase_span(days, days.marked[2] | days.marked["later"])
    assert tables_holding(installation, "okapi") == tables_holding(installation, "tapir") == []


def test_a_rule_that_a_higher_rung_took_over_is_erased_with_its_own_evidence(installation):
    days = Days(installation)
    scolded(days)
    [first] = days.meditate(3)["findings"]
    days.approve(1)
    for day in (4, 7):
        scolded(days, day)
    days.meditate(11)
    deciding.raise_lesson(days.workspace, 1, Rung.INVARIANT, None, days.cause)
    assert len(days.guidance("claude-code", SHOP)["rules"]) == 1
    erase_content(days.workspace, {it["position"] for it in first["evidence"]}, days.cause)
    assert days.guidance("claude-code", SHOP)["rules"] == []


def test_looking_up_rare_words_finds_the_same_clusters_as_trying_every_one():
    random, words = Random(1), ["fix", "shop", "cart", "login", "release", "docs", "cache", "index", "queue"]
    texts = [" ".join(random.sample(words, random.randint(1, 7))) for _ in range(300)]
    for least in (0.3, 0.6):
        groups = []
        for text in texts:
            if (group := next((it for it in groups if fits(text, it, least)), None)) is None:
                groups.append(group := [])
            group.append(text)
        assert clusters(texts, texts, least) == groups
