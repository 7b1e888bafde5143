"""Making one version's folder: its schema and names, and a made-up log with its answers."""

import gzip
import json
import re
import shutil
import tempfile
from contextlib import chdir, closing
from importlib.metadata import version
from pathlib import Path

import click
from graphql import Visitor, parse, print_ast, visit

from mindscape.application.backups.exporting import export_log
from mindscape.application.clock import now
from mindscape.bootstrap import open_storage, prepare_database
from mindscape.domain.access import Bounds, Role
from mindscape.domain.keeping import drop_bodies
from mindscape.graphql.schema import schema
from mindscape.infrastructure.backups.dumping import dump
from mindscape.infrastructure.home import Home
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from tests.projections.memories import memory_of
from tests.released.surface import surface
from tests.support import otlp
from tests.support.backups import lived
from tests.support.glimpses import glimpse
from tests.support.installation import CAUSE, Installation
from tests.support.memory import said
from tests.support.postgres import OWN_DATABASE_URL, scratch_database
from tests.support.scratch import CHECKOUT, ROUTE, scratch_folder

HERE = Path(__file__).parent


def answer(installation, workspace, questions, variables):
    return installation.ask(workspace, questions, variables, clock=lambda: otlp.nanos(100_000) // 1000)


def made_up_token(workspace):
    return f"mst_{workspace}_{'0' * 64}"


class _Undescribed(Visitor):
    def leave(self, node, *_):
        if getattr(node, "description", None):
            return type(node)(**{key: getattr(node, key) for key in node.keys} | {"description": None})
        return None


def _live(installation):
    """A history of the time-travel law, and what that may lack."""
    workspace = lived(installation)
    memory = memory_of(installation, workspace)
    talk = {"input.value": "Où est le café? ☕", "output.value": "Two streets north. " * 300}
    odd = {"count": 2**53 + 1, "share": 0.25, "fresh": True, "tags": ["a", "b"], "nested": {"raw": b"\0\1"}}
    link = {"traceId": otlp.trace_id(1), "spanId": otlp.span_id(1)}
    spans = [
        otlp.span(1, otlp.agent("guide") | talk, trace=31, end=9, events=otlp.interrupt("May I?")),
        otlp.span(2, otlp.chat(1200, 80, read=1000) | talk, trace=31, parent=1, start=1, links=[link]),
        otlp.span(3, otlp.tool("map") | odd, trace=31, parent=1, start=3, error="No such street."),
    ]
    installation.record(workspace, otlp.export(*spans))
    expired = installation.record(workspace, otlp.export(otlp.span(1, talk, trace=32)))
    workspace.observe([drop_bodies([expired], CAUSE)])
    installation.testify(
        workspace,
        glimpse(41, "prompt", trace=33, input="Mend the cart.", run_id="mending"),
        glimpse(42, "tool", trace=33, parent=41, tool="Read", output="cart.py", run_id="mending"),
    )
    memory.remember(said("Joost keeps bees in Lisbon.", "kept", "Maren"), said("A kumquat", "gone"))
    memory.work()
    memory.command("erase", keys=["gone"])
    secret = made_up_token(workspace.name)
    workspace.decide(lambda: workspace.keyring().issue("reader", Role.VIEWER, Bounds(), secret, CAUSE))
    memory.work()
    return workspace


def _write_log(installation, folder):
    workspace, views = _live(installation), installation.storage.views
    head, questions = workspace.store.max_notification_id(), (HERE / "questions.graphql").read_text()
    views_of_it = [{"position": head}, {"position": head // 2, "at": otlp.instant(61)}]
    asked = [{"variables": it, "data": answer(installation, workspace, questions, it)} for it in views_of_it]
    record = {"workspace": workspace.name, "head": head, "questions": questions, "answers": asked}
    (folder / "answers.json").write_text(json.dumps(record, separators=(",", ":")) + "\n")

    exported = b"".join(export_log(views, workspace.name))
    assert not [path for path in (CHECKOUT, Path.home(), "/tmp") if f"{path}/".encode() in exported]
    (folder / "log.jsonl.gz").write_bytes(gzip.compress(exported, mtime=0))
    # A backup names its home, and takes files from it. This one is nowhere.
    with chdir(folder), Path("database.backup").open("wb") as file:
        dump(views, Home(Path("home")), file, now(), None, lambda: None)
    return f"{head} events of {len(set(re.findall(rb'.topic.: ?.([a-z_.]+)', exported)))} topics"


def _write(folder, postgres_url):
    (folder / "schema.graphql").write_text(print_ast(visit(parse(schema.as_str()), _Undescribed())) + "\n")
    (folder / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface())))
    with scratch_database(postgres_url) as url:
        prepare_database(url)
        with open_storage(url) as storage, closing(Installation(url, storage)) as installation:
            return _write_log(installation, folder)


@click.command()
@click.option("--again", is_flag=True, help="Replace the folder of a version that has not been released.")
def freeze(again):
    """Freeze this version's schema, names and stored format, for all later ones to be tested against."""
    target = HERE / version("mindscape")
    if target.exists() and not again:
        raise click.ClickException(
            f"{target.name} is frozen. Raise the version, or give --again if it has not been released."
        )
    with tempfile.TemporaryDirectory() as draft:
        if OWN_DATABASE_URL:
            held = _write(Path(draft), OWN_DATABASE_URL)
        else:
            with scratch_folder() as home, EmbeddedPostgres(home, ROUTE.channel) as url:
                held = _write(Path(draft), url)
        target.mkdir(exist_ok=True)
        for file in Path(draft).iterdir():
            shutil.copy(file, target)
    click.echo(f"Froze {target.relative_to(CHECKOUT)}, with {held}.")


if __name__ == "__main__":
    freeze(prog_name="python -m scripts.freeze")
