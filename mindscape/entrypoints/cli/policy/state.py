"""`mindscape policy state`."""

import json
import sys
from datetime import datetime
from pathlib import Path

import click

from mindscape.domain.errors import NotFound, Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.connect.files import write_whole
from mindscape.entrypoints.cli.policy.drafts import control_folder
from mindscape.entrypoints.cli.terminal import Instant, json_option, one_line, print_json, workspace_option

_MISSED = 3
"""Apart from 1 and 2, so that a script can tell a miss from a server that is away."""

_SETPOINTS = """query($at: DateTime, $position: BigInt) { mind(at: $at, position: $position) { at position
    setpoints { id policy status summary description sensor scope unit window_seconds: windowSeconds
                comparison target value evidence min_evidence: minEvidence drift previous change trend }
} }"""


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--name", help="Only the setpoints of this policy.")
@click.option("--check", is_flag=True, help=f"Exit with {_MISSED} if a setpoint is missed.")
@click.option("--at", type=Instant(), help="As it stood then.")
@workspace_option
@json_option
def state(
    file: Path | None,
    name: str | None,
    check: bool,
    at: datetime | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Measure the setpoints, and write them to FILE for agents to read.

    FILE is .control/state.json unless given, and with - nothing is written.
    """
    client = Client(workspace)
    # The head is waited for, so that a result that the step before reported is counted.
    now = client.ask("{ status { head } viewer { workspace } }")
    mind = client.ask(_SETPOINTS, at=at and at.isoformat(), position=now["status"]["head"])["mind"]
    setpoints = [
        each
        | {"status": each["status"].lower(), "unit": each["unit"].lower()}
        | {"trend": each["trend"] and each["trend"].lower()}
        for each in mind["setpoints"]
        if name in (None, each["policy"])
    ]
    if name is not None and not setpoints:
        raise NotFound(f"No policy named {name!r} has setpoints. `mindscape policy show` lists the policies.")
    missed = [each["id"] for each in setpoints if each["status"] == "missed"]
    measured = {"workspace": now["viewer"]["workspace"], "at": mind["at"], "position": mind["position"]}
    document = {"version": 1, **measured, "missed": missed, "setpoints": setpoints}
    written = None if str(file) == "-" else _write(file, f"{json.dumps(document, indent=2)}\n")
    if as_json:
        print_json(document)
    else:
        several = len({each["policy"] for each in setpoints}) > 1
        lines = [f"{each['policy']}: {each['summary']}" if several else each["summary"] for each in setpoints]
        for line in lines or ["No policy has setpoints."]:
            click.echo(one_line(line))
        if written:
            click.echo(one_line(f"Wrote {written}."))
    if check and missed:
        sys.exit(_MISSED)


def _write(given: Path | None, text: str) -> Path:
    file = given or control_folder() / "state.json"
    # The folder comes with a checkout, where a link could lead to any file of the user's.
    if given is None and (file.is_symlink() or file.parent.is_symlink()):
        raise Refused(f"{file} is reached by a link. To write through it, name it as FILE.")
    try:
        write_whole(file, text.encode(), mode=0o644)
    except OSError as error:
        raise Refused(f"Cannot write {file}: {error.strerror}.") from None
    return file
