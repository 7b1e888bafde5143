"""The reef in a real browser: script time per frame, and memory over three simulated hours.

Fifty organisms report to a real server, and every layer is on, with full strata. Times come from the
browser's own trace. For memory, three recorded hours are played through one page, whose clock for animations
moves on with them. The heap is read from a snapshot, which tells the page's data from the code that the
engine compiles.
"""

import argparse
import json
import secrets
import shutil
import statistics
import time
from bisect import bisect
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Any

from playwright.sync_api import Browser, CDPSession, Page, sync_playwright

from tests.browser.conftest import BROWSERS, QUIET
from tests.browser.workspace import Workspace
from tests.support.scratch import scratch_folder
from tests.support.server import Server

NAMES = [f"organism-{number:02}" for number in range(50)]
ZONES = ("LISTENING", "THINKING", "ACTING")
STATES = ("ACTIVE", "PROCESSING", "IDLE", "WAITING", "IDLE", "ACTIVE", "BLOCKED")
TOOLS = ("web_search", "mcp__browser__navigate", "mcp__github__issues", "Bash", "Read", "sql_query")
SYLLABLES = ("ka", "mi", "lo", "re", "su", "ta")
SENTENCES = (
    "I moved to {name}ville yesterday.",
    "I promise to send report {number} to {name}l.",
    "We decided to use {name}DB for shard {number}.",
    "I water bed {number} every morning, and I am happy.",
    "My friend {name}ra fixed module_{number}.py.",
)
HOURS = 3
SCRIPT = ("FireAnimationFrame", "FunctionCall", "EvaluateScript", "RunMicrotasks")

Event = dict[str, Any]

INSTRUMENT = """
window.bench = { ahead: 0 };
const { clearRect } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
  console.timeStamp("picture");
  clearRect.apply(this, box);
};
const [request, clock] = [requestAnimationFrame.bind(window), performance.now.bind(performance)];
performance.now = () => clock() + bench.ahead;
window.requestAnimationFrame = (callback) => request((now) => callback(now + bench.ahead));
"""
TRAVEL = """async ([at, ms]) => {
  const address = new URL(location);
  address.searchParams.set("at", at);
  history.replaceState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  bench.ahead += ms;
  do await new Promise(requestAnimationFrame);
  while (document.querySelector("[aria-label=Organisms][aria-busy=true]"));
}"""


def mutate(workspace: Workspace, field: str, type: str, inputs: list[dict[str, Any]]) -> None:
    variables = {f"v{index}": each for index, each in enumerate(inputs)}
    declared = ", ".join(f"${name}: {type}!" for name in variables)
    calls = " ".join(f"{name}: {field}(input: ${name}) {{ errors {{ message }} }}" for name in variables)
    answer = workspace.server.graphql(
        f"mutation({declared}) {{ {calls} }}", variables, workspace=workspace.name
    )
    assert "errors" not in answer, answer
    assert not any(each["errors"] for each in answer["data"].values()), answer


def errand(number: int, start: datetime) -> list[dict[str, Any]]:
    """A milestone with something for every layer."""
    trace, root = secrets.token_hex(16), secrets.token_hex(8)
    parts = [("LLM", "model"), ("MICRO_STEP", f"Weigh {number}"), ("WITHHELD", f"Send {number}")]
    parts += [("TOOL", TOOLS[(number + offset) % len(TOOLS)]) for offset in range(3)]
    times = {
        "traceId": trace,
        "startedAt": start.isoformat(),
        "endedAt": (start + timedelta(seconds=1)).isoformat(),
    }
    return [
        {"kind": "MILESTONE", "name": f"Errand {number}", "id": root} | times,
        *({"kind": kind, "name": name, "parentId": root} | times for kind, name in parts),
    ]


def populate(workspace: Workspace, began: datetime) -> None:
    """An errand every 20 seconds, shared among all."""
    registrations = [
        {"name": name, "zone": ZONES[number % 3], "connections": [NAMES[(number + 7) % len(NAMES)]]}
        for number, name in enumerate(NAMES)
    ]
    mutate(workspace, "registerOrganism", "RegisterOrganismInput", registrations)
    for first, name in enumerate(NAMES):
        numbers = range(first, HOURS * 180, len(NAMES))
        steps = [
            step for number in numbers for step in errand(number, began + timedelta(seconds=20 * number))
        ]
        mutate(workspace, "report", "ReportInput", [{"organism": name, "steps": steps}])
    workspace.remember(talk(number, began + timedelta(minutes=number)) for number in range(HOURS * 60))


def talk(number: int, at: datetime) -> tuple[str, str, datetime]:
    """More entities than the strata can show, some of which are promoted on the way."""
    name = "".join(SYLLABLES[number // 6**place % 6] for place in range(2)).capitalize()
    text = SENTENCES[number % len(SENTENCES)].format(name=name, number=number)
    return f"{name}n", text, at


def trace_frames(browser: Browser, page: Page, workspace: Workspace, seconds: int) -> list[Event]:
    """Live, while five in seven are busy and four errands a second arrive."""
    states = [
        {"state": STATES[number % 7], "metric": f"{number} in hand", "progress": 0.4} for number in range(50)
    ]
    reports = [{"organism": name, "states": [state]} for name, state in zip(NAMES, states, strict=True)]
    mutate(workspace, "report", "ReportInput", reports)
    page.goto(workspace.link(**{"reef.memory": "on"}))
    page.get_by_role("list", name="Entities").wait_for(state="attached")
    page.get_by_role("list", name="Portals").wait_for(state="attached")
    browser.start_tracing(page=page, categories=["devtools.timeline", "v8.execute"])
    for number in range(4 * seconds):
        steps = errand(number, datetime.now(UTC) - timedelta(seconds=1))
        mutate(workspace, "report", "ReportInput", [{"organism": NAMES[number % 50], "steps": steps}])
        time.sleep(0.2)
    return list(json.loads(browser.stop_tracing())["traceEvents"])


def report_frames(trace: list[Event]) -> None:
    """A frame lasts from the start of one picture to the start of the next, so no script is left out."""
    marks = [event for event in trace if event["args"].get("data", {}).get("message") == "picture"]
    thread = [event for event in trace if (event["pid"], event["tid"]) == (marks[0]["pid"], marks[0]["tid"])]
    scripts: list[Event] = []
    for event in sorted(thread, key=lambda event: (event["ts"], -event.get("dur", 0))):
        nested = scripts and event["ts"] < scripts[-1]["ts"] + scripts[-1]["dur"]
        if event["name"] in SCRIPT and "dur" in event and not nested:
            scripts.append(event)
    starts = [event["ts"] for event in scripts]
    cuts = sorted({bisect(starts, mark["ts"]) - 1 for mark in marks})
    frames = [scripts[first:after] for first, after in pairwise(cuts)]
    print(f"{len(frames)} frames, {1e6 * len(frames) / (starts[cuts[-1]] - starts[cuts[0]]):.0f} a second")
    for part, names in (("Animation callbacks", SCRIPT[:1]), ("All script", SCRIPT)):
        for clock, field in (("on the processor", "tdur"), ("by the clock", "dur")):
            times = [sum(e.get(field, e["dur"]) for e in frame if e["name"] in names) for frame in frames]
            ms = [each / 1000 for each in statistics.quantiles(times, n=100)]
            print(f"{part}, {clock}: median {ms[49]:.1f} ms, p95 {ms[94]:.1f} ms")


def memory(session: CDPSession) -> str:
    chunks: list[str] = []

    def receive(event: Event) -> None:
        chunks.append(event["chunk"])

    session.on("HeapProfiler.addHeapSnapshotChunk", receive)
    session.send("HeapProfiler.collectGarbage")
    heap, counters = session.send("Runtime.getHeapUsage"), session.send("Memory.getDOMCounters")
    session.send("HeapProfiler.takeHeapSnapshot")
    session.remove_listener("HeapProfiler.addHeapSnapshotChunk", receive)
    snapshot = json.loads("".join(chunks))
    meta, nodes = snapshot["snapshot"]["meta"], snapshot["nodes"]
    fields = meta["node_fields"]
    kinds, sizes = (nodes[fields.index(name) :: len(fields)] for name in ("type", "self_size"))
    taken: Counter[str] = Counter()
    for kind, size in zip(kinds, sizes, strict=True):
        taken[meta["node_types"][0][kind]] += size
    code, native = taken["code"], taken["native"]
    return (
        f"heap {heap['usedSize'] / 1e6:.2f} MB; in the snapshot, code {code / 1e6:.2f} MB, "
        f"data {(taken.total() - code - native) / 1e6:.2f} MB, the browser's objects {native / 1e6:.2f} MB; "
        f"{counters['nodes']} nodes, {counters['jsEventListeners']} listeners"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=15, help="for how long frames are timed")
    parser.add_argument("--moves", type=int, default=60, help="how often the instant moves in an hour")
    options = parser.parse_args()
    with scratch_folder() as folder, Server(folder / "home") as server, sync_playwright() as playwright:
        workspace, began = Workspace.create(server, "reef"), datetime.now(UTC) - timedelta(hours=HOURS + 1)
        populate(workspace, began)
        program = next(filter(None, map(shutil.which, BROWSERS)), None)
        with playwright.chromium.launch(executable_path=program, args=QUIET) as browser:
            page = browser.new_page(viewport={"width": 1920, "height": 1080})
            page.add_init_script(INSTRUMENT)
            report_frames(trace_frames(browser, page, workspace, options.seconds))
            session = page.context.new_cdp_session(page)
            for move in range(1, HOURS * options.moves + 1):
                at = began + timedelta(hours=move / options.moves)
                page.evaluate(TRAVEL, [at.isoformat(), 3_600_000 / options.moves])
                if 2 * move % options.moves == 0:
                    print(f"After {move / options.moves:.1f} h: {memory(session)}", flush=True)


if __name__ == "__main__":
    main()
