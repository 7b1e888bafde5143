"""The reef in a real browser: script time per frame, and memory over three simulated hours.

Fifty organisms report to a real server, and every layer is on. A frame's time is that of all the page's
animation callbacks in a frame that draws. For memory, three recorded hours are played through one page, and
the clock of its animations is moved on with them. The heap is read after collecting garbage.
"""

import argparse
import secrets
import shutil
import statistics
import time
from datetime import UTC, datetime, timedelta
from typing import Any

from playwright.sync_api import CDPSession, Page, sync_playwright

from tests.browser.conftest import BROWSERS, QUIET
from tests.browser.workspace import Workspace
from tests.support.scratch import scratch_folder
from tests.support.server import Server

NAMES = [f"organism-{number:02}" for number in range(50)]
ZONES = ("LISTENING", "THINKING", "ACTING")
STATES = ("ACTIVE", "PROCESSING", "IDLE", "WAITING", "IDLE", "ACTIVE", "BLOCKED")
TOOLS = ("web_search", "mcp__browser__navigate", "mcp__github__issues", "Bash", "Read", "sql_query")
HOURS = 3

INSTRUMENT = """
window.bench = { frames: new Map(), drew: false, ahead: 0 };
const { clearRect } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
  bench.drew = true;
  clearRect.apply(this, box);
};
const [request, clock] = [requestAnimationFrame.bind(window), performance.now.bind(performance)];
performance.now = () => clock() + bench.ahead;
window.requestAnimationFrame = (callback) => request((now) => {
  const began = clock();
  bench.drew = false;
  callback(now + bench.ahead);
  const [ms, drew] = bench.frames?.get(now) ?? [0, false];
  bench.frames?.set(now, [ms + clock() - began, drew || bench.drew]);
});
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


def time_frames(page: Page, workspace: Workspace, seconds: int) -> list[float]:
    """Live, while five in seven are busy and four errands a second arrive."""
    states = [
        {"state": STATES[number % 7], "metric": f"{number} in hand", "progress": 0.4} for number in range(50)
    ]
    reports = [{"organism": name, "states": [state]} for name, state in zip(NAMES, states, strict=True)]
    mutate(workspace, "report", "ReportInput", reports)
    page.goto(workspace.link())
    page.get_by_role("list", name="Portals").wait_for(state="attached")
    page.evaluate("bench.frames.clear()")
    for number in range(4 * seconds):
        steps = errand(number, datetime.now(UTC) - timedelta(seconds=1))
        mutate(workspace, "report", "ReportInput", [{"organism": NAMES[number % 50], "steps": steps}])
        time.sleep(0.2)
    frames = page.evaluate(
        "() => { const all = [...bench.frames.values()]; bench.frames = null; return all; }"
    )
    return [ms for ms, drew in frames if drew]


def memory(session: CDPSession) -> str:
    session.send("HeapProfiler.collectGarbage")
    heap, counters = session.send("Runtime.getHeapUsage"), session.send("Memory.getDOMCounters")
    nodes, listeners = counters["nodes"], counters["jsEventListeners"]
    return f"{heap['usedSize'] / 1e6:.2f} MB, {nodes} nodes, {listeners} listeners"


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
            frames = time_frames(page, workspace, options.seconds)
            cuts = statistics.quantiles(frames, n=100)
            print(f"Script time in {len(frames)} frames: median {cuts[49]:.1f} ms, p95 {cuts[94]:.1f} ms")
            session = page.context.new_cdp_session(page)
            for move in range(1, HOURS * options.moves + 1):
                at = began + timedelta(hours=move / options.moves)
                page.evaluate(TRAVEL, [at.isoformat(), 3_600_000 / options.moves])
                if 2 * move % options.moves == 0:
                    print(f"After {move / options.moves:.1f} h: {memory(session)}", flush=True)


if __name__ == "__main__":
    main()
