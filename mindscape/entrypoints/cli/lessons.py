"""`mindscape lessons` and `mindscape skills`."""

from pathlib import Path
from typing import Any

import click

from mindscape.domain.errors import NotFound, Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.proposals import tell, wording_option
from mindscape.entrypoints.cli.terminal import (
    json_option,
    local_time,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_RUNGS = ("note", "page", "soft-gate", "hard-gate", "invariant")
_LINE = "id origin organism rule rung times cameBack projects gateCommand gateReplay"
_ONE = """query($id: ID!, $file: String! = "CLAUDE.md", $current: String) { mind { lesson(id: $id) {
    %s patch(file: $file, current: $current) finding { title evidence { at text } } } } }"""
_HIDDEN = "Its rule is erased, or not for this token."
_SKILLS = "{ mind { proposals(status: [APPLIED], first: 500) { kind name value } } }"


@click.group()
def lessons() -> None:
    """Read the mistakes that recur, and make rules of them."""


def _lesson(client: Client, id: str, **patching: str | None) -> Any:
    if (found := client.ask(_ONE % _LINE, id=id, **patching)["mind"]["lesson"]) is None:
        raise NotFound("No lesson has that number. `mindscape lessons list` shows them.")
    return found


def _rung(it: Any) -> str:
    return str(it["rung"] or "not approved").lower().replace("_", "-")


@lessons.command("list")
@workspace_option
@json_option
def list_lessons(workspace: str | None, as_json: bool) -> None:
    """List them, with how often each mistake was made."""
    found = Client(workspace).ask(f"{{ mind {{ lessons(first: 200) {{ {_LINE} }} }} }}")["mind"]["lessons"]
    if as_json:
        print_json(found)
    elif found:
        rows = [[it["id"], _rung(it), it["times"], it["cameBack"], it["rule"]] for it in found]
        print_table(["id", "rung", "times", "came back", "rule"], rows)
    else:
        click.echo("No mistake has recurred. `mindscape meditate` looks at what is new.")


@lessons.command()
@click.argument("id")
@workspace_option
@json_option
def show(id: str, workspace: str | None, as_json: bool) -> None:
    """Print one, with its latest occurrences and what a gate would have caught."""
    it = _lesson(Client(workspace), id)
    if as_json:
        print_json(it)
        return
    where = ", ".join(it["projects"]) or "every project"
    lines = [it["rule"] or _HIDDEN, f"For {it['organism']}, in {where}. Rung: {_rung(it)}."]
    lines += [
        f"  {local_time(each['at'])}  {each['text']}" for each in (it["finding"] or {}).get("evidence", ())
    ]
    lines += [f"A gate on `{it['gateCommand']}`: {it['gateReplay']}"] if it["gateCommand"] else []
    click.echo("\n".join(map(one_line, lines)))


@lessons.command("raise")
@click.argument("id")
@click.argument("rung", type=click.Choice(_RUNGS))
@wording_option
@workspace_option
@json_option
def raise_lesson(id: str, rung: str, wording: str | None, workspace: str | None, as_json: bool) -> None:
    """Have one climb to any higher rung."""
    given = {"id": id, "rung": rung.upper().replace("-", "_"), "wording": wording}
    then = f" `mindscape lessons patch {id} | git apply` adds it to CLAUDE.md." if rung == "invariant" else ""
    tell(Client(workspace).command("raiseLesson", given), as_json, f"Raised lesson {id} to {rung}.{then}")


@lessons.command()
@click.argument("id")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@workspace_option
@json_option
def patch(id: str, file: Path | None, workspace: str | None, as_json: bool) -> None:
    """Print an invariant as a patch for `git apply`. It changes no file.

    FILE is by default CLAUDE.md, or AGENTS.md if only that is here.
    """
    file = file or next(
        (it for it in map(Path, ("CLAUDE.md", "AGENTS.md")) if it.exists()), Path("CLAUDE.md")
    )
    try:
        current = file.read_bytes().decode() if file.exists() else None
    except (OSError, UnicodeDecodeError):
        raise Refused(f"{file} cannot be read as UTF-8 text.") from None
    it = _lesson(Client(workspace), id, file=file.as_posix(), current=current)
    if it["patch"] is None:
        too_low = f"It is no invariant yet. Run `mindscape lessons raise {id} invariant`."
        raise Refused(_HIDDEN if it["rung"] == "INVARIANT" else too_low)
    if as_json:
        print_json({"patch": it["patch"]})
    elif it["patch"]:
        click.echo(it["patch"].encode(), nl=False)
    else:
        click.echo(f"{file} has that rule already.", err=True)


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@workspace_option
@json_option
def skills(folder: Path | None, workspace: str | None, as_json: bool) -> None:
    """List the approved skills, or write each to FOLDER/NAME/SKILL.md, such as in .claude/skills.

    A file that is there already is left alone.
    """
    standing = Client(workspace).ask(_SKILLS)["mind"]["proposals"]
    found = {it["name"]: it["value"] for it in standing if it["kind"] == "SKILL" and it["name"]}
    done = {
        name: _write(folder / name / "SKILL.md", text) if folder else "approved"
        for name, text in found.items()
    }
    if as_json:
        print_json([{"name": name, "markdown": text, "state": done[name]} for name, text in found.items()])
    elif found:
        print_table(["skill", "state"], list(done.items()))
    else:
        click.echo("No skill is approved. `mindscape proposals list` shows any that is proposed.")


def _write(path: Path, text: str) -> str:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(text.encode())
    except FileExistsError:
        return (
            "up to date"
            if path.is_file() and path.read_bytes() == text.encode()
            else "differs, and is left alone"
        )
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.") from None
    return "written"
