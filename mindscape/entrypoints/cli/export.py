"""`mindscape export`."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import click

from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.wording import counted, sized
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, one_line, print_json, workspace_option
from mindscape.infrastructure.backups.drafts import drafting

_END = b'\n{"end":'


@click.command()
@click.argument("file", default="-", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@workspace_option
@json_option
def export(file: Path, force: bool, workspace: str | None, as_json: bool) -> None:
    """Write a workspace's log as JSON Lines, to FILE or standard output. `import` loads it again.

    It holds all that is not erased, and the workspace's key. Owners only.

    \b
    mindscape export -w home home.jsonl
    mindscape export | zstd > default.jsonl.zst
    """
    chunks = Client(workspace, patient=True).download("/v1/log")
    if str(file) == "-":
        _copy(chunks, sys.stdout.buffer)
        return
    is_stream = file.exists() and not file.is_file()
    if os.path.lexists(file) and not force and not is_stream:
        raise Refused(f"{file} exists. Choose another name, or pass --force to replace it.")
    try:
        with file.open("wb") if is_stream else drafting(file.resolve()) as draft:
            header, size = _copy(chunks, draft)
    except OSError as error:
        raise Refused(f"Cannot write {file}: {error.strerror}.") from None
    if as_json:
        print_json(
            {"file": str(file), "workspace": header["workspace"], "events": header["head"], "bytes": size}
        )
    else:
        held = f"{counted(header['head'], 'event')} of {header['workspace']}"
        click.echo(
            one_line(f"Wrote {held} to {file} ({sized(size)}). Later erasures do not reach it."), err=True
        )


def _copy(chunks: Iterable[bytes], file: IO[bytes]) -> tuple[Any, int]:
    """Returns its header and its size."""
    start, end, size = b"", b"", 0
    for chunk in chunks:
        file.write(chunk)
        start += b"" if b"\n" in start else chunk
        end, size = (end + chunk[-200:])[-200:], size + len(chunk)
    if _END not in end or not end.endswith(b"}\n"):
        raise Unavailable("The export broke off before its end. Try again.")
    file.flush()
    return json.loads(start.partition(b"\n")[0]), size
