import subprocess

import pytest

from mindscape.application.meditation import deciding
from mindscape.domain.control.rulings import Deed
from mindscape.domain.errors import Refused
from mindscape.domain.meditation.history import Said
from mindscape.domain.meditation.kinds import Rung
from mindscape.domain.meditation.lessons.corrections import correction_in
from mindscape.domain.meditation.lessons.ladder import invariant_patch
from mindscape.domain.meditation.lessons.likeness import clusters
from tests.support.exported_vaults import export
from tests.support.meditation import SHOP, Days, Work, bash, scolded, tool
from tests.support.tools import hook

LESSON = "id origin rule projects rung times cameBack gateCommand gateReplay occurrences { runId }"
RULE = "Don't install with npm. This repo is on pnpm."


def lessons(days):
    return days.mind(f"lessons {{ {LESSON} }}")["lessons"]


@pytest.fixture
def taught(installation):
    days = Days(installation)
    scolded(days)
    days.session(3, ("Tidy up",), ("No, keep the comments in the header",))
    days.meditate(4)
    return days


def test_three_differently_worded_corrections_become_one_lesson_that_reaches_the_next_run(tenant):
    work = Work()
    scolded(work)
    tenant.testify(*work.taken())

    def brief(run, folder=SHOP):
        answer = hook(
            tenant, "UserPromptSubmit", run, query="?brief=30000", prompt="Add lodash", folder=folder
        )
        return answer and answer["hookSpecificOutput"]["additionalContext"]

    assert "You keep correcting `claude-code`" in tenant.cli("meditate").stdout
    [lesson] = tenant.mind(f"lessons {{ {LESSON} }}")["lessons"]
    assert (lesson["rule"], lesson["times"], len({it["runId"] for it in lesson["occurrences"]})) == (
        RULE,
        3,
        3,
    )
    assert not brief("before the owner's consent")
    assert tenant.cli("proposals", "approve", "1").stdout.startswith("Approved proposal 1.")
    assert brief("next").splitlines()[1:] == [f"- {RULE}"]
    assert not brief("elsewhere", "/src/bank")
    assert "You keep correcting" in tenant.cli("ask", "What did you find in your meditation?").stdout
    ceiling = tenant.token("VIEWER", ceiling="PRIVATE")
    hidden = tenant.ask("{ mind { lessons { rule times } meditations { markdown } } }", token=ceiling)["mind"]
    assert (hidden["lessons"], "pnpm" in hidden["meditations"][0]["markdown"]) == (
        [{"rule": None, "times": 3}],
        False,
    )
    assert "1 finding erased or not for this token" in hidden["meditations"][0]["markdown"]
    assert "Of 6 tool calls, 0 failed" in hidden["meditations"][0]["markdown"]
    assert tenant.cli("feedback", "claud", "bad").stderr.startswith("No agent has that name.")
    assert tenant.cli("feedback", "claude-code", "good").returncode == 0


def test_a_lesson_climbs_only_after_a_week_and_only_if_the_mistake_came_back(taught):
    taught.approve(1)
    taught.session(5, ("Add a package", bash("pnpm add left-pad")))
    report = taught.meditate(12)
    assert "Lesson 1 is a remembered note. Its mistake has not come back in 1 run." in report["markdown"]
    assert report["proposed"] == []
    taught.session(13, ("Add another", bash("npm install x")), ("Again: pnpm, not npm",))
    report = taught.meditate(14)
    assert "Its mistake has come back once since." in report["markdown"]
    assert [(it["rung"], it["value"]) for it in report["proposed"]] == [("PAGE", RULE)]
    taught.approve(2)
    taught.session(15, ("One more", bash("npm install y")), ("Stop using npm, it is pnpm",))
    assert taught.meditate(16)["proposed"] == []
    [gate] = taught.meditate(21)["proposed"]
    assert (gate["rung"], gate["replay"][:44]) == (
        "SOFT_GATE",
        "The gate would have caught 5 of 9 commands, ",
    )
    assert [(it["times"], it["cameBack"]) for it in lessons(taught)] == [(5, 1)]


def test_each_rung_takes_effect_at_the_owner_s_pace_beyond_the_weekly_cap_and_can_be_left(taught, tmp_path):
    def climb(rung, wording=None):
        deciding.raise_lesson(taught.workspace, 1, rung, wording, taught.cause)

    def effects(command):
        deed = Deed("claude-code", "tool.Bash", {"command": command}, tool="Bash")
        return {it.effect for it in taught.workspace.policies().rulebook.find(deed).ruling().reasons}

    def remembered():
        return [
            it["text"]
            for it in taught.memory.mind(f'episodes(scope: "{SHOP}") {{ nodes {{ text }} }}')["episodes"][
                "nodes"
            ]
        ]

    def page():
        taught.installation.project(taught.workspace)
        export(taught.memory, tmp_path)
        return "".join(path.read_text() for path in tmp_path.glob("Lessons/Lesson 1.md"))

    climb(Rung.NOTE, "Use pnpm.")
    assert (remembered(), page()) == (["Use pnpm."], "")
    climb(Rung.PAGE)
    assert ("Use pnpm." in page(), page().count("[[Runs/")) == (True, 3)
    climb(Rung.SOFT_GATE)
    assert (effects("npm install x"), effects("pnpm add x")) == ({"warn"}, set())
    climb(Rung.HARD_GATE)
    assert "block" in effects("cd web && npm ci")
    climb(Rung.INVARIANT)
    assert "+- Use pnpm.\n" in taught.mind('lesson(id: "1") { patch }')["lesson"]["patch"]
    assert taught.guidance("claude-code", SHOP)["rules"] == [{"text": "Use pnpm."}]
    with pytest.raises(Refused, match="is an invariant already"):
        climb(Rung.PAGE)
    for id in range(5, 0, -1):
        taught.revert(id)
    assert (effects("npm ci"), remembered(), page(), lessons(taught)[0]["rung"]) == (set(), [], "", None)


def test_a_failure_is_a_lesson_only_across_runs_and_holds_everywhere_once_seen_in_two_projects(installation):
    days = Days(installation)
    stale = [
        tool("Edit", name, error=f"String to replace not found in file. String: {name}") for name in "abc"
    ]
    days.session(0, ("Mend it", *stale, *[tool("WebFetch", error="Request failed with status code 503")] * 3))
    days.meditate(1)
    assert lessons(days) == []
    days.session(2, ("Mend that", stale[0], tool("WebFetch", error="status code 503")), project="/src/bank")
    days.meditate(3)
    [lesson] = lessons(days)
    assert (lesson["origin"], lesson["times"], lesson["projects"], lesson["gateCommand"]) == (
        "FAILURE",
        4,
        [],
        None,
    )
    with pytest.raises(Refused, match="no gate is known"):
        deciding.raise_lesson(days.workspace, 1, Rung.HARD_GATE, None, days.cause)


def test_corrections_without_a_word_in_common_meet_by_meaning_and_sensitive_ones_are_never_quoted(
    installation,
):
    days = Days(installation)
    said = ["Stop apologizing all the time", "No more apologies, please", "Don't say sorry"]
    for day, words in enumerate([*said, *["No, I told you that my psychiatrist doubled my lithium"] * 2]):
        days.session(day, ("Hello",), (words,))
    days.meditate(5)
    assert [it["times"] for it in lessons(days)] == [3]


@pytest.mark.parametrize(
    ("text", "is_correction"),
    [
        ("You forgot to run the tests", True),
        ("why did you delete the lockfile?", True),
        ("Use tabs, not spaces", True),
        ("The tests are missing again.", True),
        ("Looks fine. Please don\u2019t add comments", True),
        ("No problem, carry on with the header", False),
        ("I don't know which is better", False),
        ("Run the tests again", False),
        ("Now add a footer", False),
        ("no", False),
        ("Here is the plan. Do not touch the schema. " * 12, False),
    ],
)
def test_a_correction_is_told_from_a_request(text, is_correction):
    assert bool(correction_in(Said(parts=(1,), at=0, agent="a", run="r", text=text))) == is_correction


def test_shared_words_alone_keep_subjects_apart():
    texts = [
        "You forgot to run the tests",
        "Don't push to main",
        "Always run the test suite",
        "never push on main",
    ]
    assert clusters(range(4), texts) == [[0, 2], [1, 3]]


@pytest.mark.parametrize("current", [None, "", "# Notes", "# Notes\r\n", "## Lessons\n\n- Old.\n\n## More\n"])
def test_git_applies_an_invariant_s_patch_once(tmp_path, current):
    path = tmp_path / "CLAUDE.md"
    if current is not None:
        path.write_bytes(current.encode())
    patch = invariant_patch("Use\npnpm.", path.name, current).encode()
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=tmp_path, check=True)
    assert path.read_text().count("## Lessons\n\n- Use pnpm.\n") == 1
    assert invariant_patch("Use pnpm.", path.name, path.read_bytes().decode()) == ""
