"""Changes that are shown first, and made only on consent."""

import sys
from collections.abc import Callable
from typing import Any

import click

from mindscape.domain.errors import MindscapeError, Refused
from mindscape.entrypoints.cli.terminal import one_line, print_json

_COLOURS = {"+": "green", "-": "red"}


class Plan:
    def __init__(self, yes: bool, as_json: bool) -> None:
        self.facts: dict[str, Any] = {}
        """What `--json` prints besides the steps."""
        self._yes = yes
        self._as_json = as_json
        self._asks = not yes and sys.stdin is not None and sys.stdin.isatty()
        self._steps: list[tuple[str, Callable[[], object], bool]] = []
        self._notes: list[str] = []
        self._advice: list[str] = []
        self._problems: list[str] = []

    def add(self, description: str, action: Callable[[], object], *, essential: bool = True) -> None:
        """If a step fails that is not essential, the others are still taken."""
        self._steps.append((description, action, essential))

    def show_diff(self, diff: str) -> None:
        self.facts["diff"] = "\n".join(filter(None, [self.facts.get("diff"), diff]))
        for line in diff.splitlines():
            self._say(line.expandtabs(4), _COLOURS.get(line[:1]))
        self._say("")

    def warn(self, note: str) -> None:
        self._notes.append(note)
        self._say(note)

    def advise(self, note: str) -> None:
        """Said at the end, unless the changes were declined."""
        self._advice.append(note)

    def complain(self, problem: str) -> None:
        """Something that was asked for cannot be done. The rest is, and the command exits with 1."""
        self._problems.append(problem)

    def choose(self, question: str, given: bool | None) -> bool:
        if given is not None or not self._asks:
            return bool(given)
        return click.confirm(question, err=self._as_json)

    def carry_out(self) -> None:
        self._say("\nThis will:" if self._steps else "Nothing to change.")
        for description, *_ in self._steps:
            self._say(f"  - {description}")
        agreed = not self._steps or self._yes or self.choose("Go ahead?", None)
        if agreed:
            self._take_steps()
        else:
            self.complain("Nothing was changed." + " To agree, add --yes." * (not self._asks))
        if self._as_json:
            steps, notes = [description for description, *_ in self._steps], self._notes + self._advice
            print_json(
                {"applied": agreed, **self.facts, "steps": steps, "notes": notes, "problems": self._problems}
            )
        for problem in self._problems:
            click.echo(one_line(problem), err=True)
        sys.exit(int(bool(self._problems)))

    def _take_steps(self) -> None:
        for _, action, essential in self._steps:
            try:
                action()
            except (MindscapeError, OSError) as error:
                cause = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else str(error)
                if essential:
                    raise Refused(f"{cause} Run this again to finish, or with --remove to undo.") from None
                self.complain(cause)
        if self._steps and not self._problems:
            self._say("Done.")
        for note in self._advice:
            self._say(note)

    def _say(self, line: str, colour: str | None = None) -> None:
        if self._asks or not self._as_json:
            text = "\n" * line.startswith("\n") + one_line(line.removeprefix("\n"))
            click.secho(text, fg=colour, err=self._as_json)
