"""Finding a policy's file, and reading it."""

import sys
from pathlib import Path

import click

from mindscape.domain.control.policy.document import Document, read_draft
from mindscape.domain.control.policy.source import MOST_CHARACTERS, Mistake
from mindscape.domain.errors import Refused

USUAL_PATH = Path(".control/policy.yaml")

file_argument = click.argument(
    "file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), required=False
)
name_option = click.option("--name", help="The policy's name.  [default: the file's `name`, else default]")


def control_folder() -> Path:
    """The nearest that has a policy, else the one at the root of the repository, else the one here."""
    for levels, folder in enumerate((Path.cwd(), *Path.cwd().parents)):
        if (folder / USUAL_PATH).is_file() or (folder / ".git").exists():
            return Path(*[".."] * levels) / USUAL_PATH.parent
    return USUAL_PATH.parent


def _nearest() -> Path:
    if (file := control_folder() / USUAL_PATH.name).is_file():
        return file
    raise Refused(f"There is no {USUAL_PATH} here. Name a file, or write one with `mindscape policy init`.")


def read_file(file: Path | None) -> tuple[str, Document]:
    file, most = file or _nearest(), 4 * MOST_CHARACTERS + 4
    is_piped = str(file) == "-"
    try:
        with sys.stdin.buffer if is_piped else file.open("rb") as source:
            data = source.read(most)
        text = data.decode("utf-8-sig", "strict" if len(data) < most else "replace")
        return text, read_draft(text)
    except OSError as error:
        raise Refused(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line, problem = error.object.count(b"\n", 0, error.start) + 1, "This is not UTF-8."
    except Mistake as mistake:
        line, problem = mistake.line, mistake.problem
    raise Refused(f"{'Standard input' if is_piped else file}, line {line}: {problem}")
