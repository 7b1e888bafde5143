"""Reading into the ledger what the product holds, once the faults are over."""

import json
from datetime import datetime

from mindscape.domain.errors import Refused
from mindscape.infrastructure.backups.archive import opened
from mindscape.infrastructure.backups.ledger import LEDGER, LedgerFile
from tests.chaos.ledger import Logged

_EVENTS = """query($at: BigInt, $after: String) { mind(position: $at) { events(first: 500, after: $after) {
    nodes { position topic hash recordedAt payload label body } pageInfo { hasNextPage endCursor } } } }"""
_TOTALS = """query($at: BigInt) { mind(position: $at) {
    usage(service: "chaos") { spans inputTokens } episodes(scope: "chaos") { totalCount }
    actions(agent: "ada") { totalCount } board { openCards } } }"""


def read_log(api, ledger, head):
    page = {"hasNextPage": True, "endCursor": None}
    while page["hasNextPage"]:
        events = api.insist(api.ask, _EVENTS, at=head, after=page["endCursor"])["mind"]["events"]
        page = events["pageInfo"]
        for event in events["nodes"]:
            marks = {*ledger.marks_in(json.dumps(event))}
            marks |= {str(event["payload"][id]) for id in ("span_id", "id") if id in event["payload"]}
            at = datetime.fromisoformat(event["recordedAt"]).timestamp()
            ledger.log.append(Logged(event["position"], event["topic"], event["hash"], at, sorted(marks)))
    ledger.log.sort(key=lambda event: event.position)
    mind = api.insist(api.ask, _TOTALS, at=head)["mind"]
    ledger.counted = mind["usage"] | {name: mind[name]["totalCount"] for name in ("episodes", "actions")}
    ledger.counted["cards"] = mind["board"]["openCards"]


def verify(rig, ledger):
    command = rig.run("verify", "--json")
    verdict = json.loads(command.answer() + command.stdout.read())
    ledger.findings += [str(finding) for finding in verdict["findings"]]
    assert command.wait() == bool(verdict["findings"])


def inspect_files(home, ledger):
    """After a backup, which clears away the draft of one that was killed."""
    backups = home / "backups"
    for draft in (*home.glob(".*-*"), *backups.glob(".*")):
        ledger.findings.append(f"The draft {draft.name} was left behind.")
    try:
        for path in backups.glob("*.backup"):
            with opened(path) as archive:
                archive.check(lambda: None)
        noted = len(list(LedgerFile(backups / LEDGER).entries()))
        if noted != (due := sum(event.topic == "content.erased" for event in ledger.log)):
            ledger.findings.append(f"The backups' ledger has {noted} erasures, not {due}.")
    except Refused as refusal:
        ledger.findings.append(str(refusal))


def inspect_logs(logs, ledger):
    for name, text in logs:
        for before, rest in zip(parts := text.split("Traceback"), parts[1:], strict=False):
            if not before.rstrip().endswith(("exception:", "exception occurred:")):
                said = before.strip().rpartition("\n")[2]
                cause = next((line for line in rest.splitlines()[1:] if not line.startswith(" ")), "")
                ledger.surprises.append(f"`mindscape {name}` logged a traceback: {said} {cause}")
