"""The result of a check that ran elsewhere: a test suite, a CI job, a linter, a measurement."""

import re
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from uuid import UUID

import msgspec
from msgspec import Struct

from mindscape.domain.control.requests import checked_reason
from mindscape.domain.errors import Refused
from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id
from mindscape.domain.instants import EPOCH
from mindscape.domain.masking import lasting_name, mask
from mindscape.domain.text import checked_name
from mindscape.domain.workspaces import keyed_id

_COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")
_MOST = 10**9


class CheckKind(StrEnum):
    TEST = "test"
    CI = "ci"
    LINT = "lint"
    REVIEW = "review"
    OTHER = "other"


class ResultReported(Payload, frozen=True):
    """Its label is `ResultWords`."""

    topic = "result.reported"

    name: str
    kind: CheckKind
    passed: bool | None = None
    """None if it is only a number, or if everything was skipped."""
    passes: int | None = None
    failures: int | None = None
    skips: int | None = None
    value: Decimal | None = None
    attempt: int | None = None
    commit: str | None = None
    project_key: str | None = None
    agent: str | None = None
    run_id: str | None = None


class ResultWords(Struct, frozen=True, omit_defaults=True):
    project: str | None = None
    detail: str | None = None


def folder_of(project: str) -> str:
    """A laptop and CI keep one project at different paths."""
    return project.replace("\\", "/").rstrip("/").rpartition("/")[2] or project


def project_key(workspace_key: bytes, project: str) -> str:
    return keyed_id(workspace_key, "folder", folder_of(project))[:16]


@dataclass(frozen=True, kw_only=True)
class Result:
    name: str
    kind: CheckKind | None = None
    passed: bool | None = None
    passes: int | None = None
    failures: int | None = None
    skips: int | None = None
    value: Decimal | None = None
    attempt: int | None = None
    commit: str | None = None
    project: str | None = None
    agent: str | None = None
    run_id: str | None = None
    detail: str | None = None
    key: str | None = None
    at: datetime | None = None

    def event(self, workspace_key: bytes, spare_id: UUID, cause: Cause) -> Event[ResultReported]:
        """`spare_id` serves a result without a key."""
        self._check()
        name, project = (
            lasting_name(self.name, "name"),
            self.project and checked_name(self.project, "project"),
        )
        counts = [self.passes, self.failures, self.skips]
        passes, failures, skips = counts if counts == [None] * 3 else [count or 0 for count in counts]
        reported = ResultReported(
            name,
            self.kind or CheckKind.OTHER,
            not failures if self.passed is None and (passes or failures) else self.passed,
            passes,
            failures,
            skips,
            self.value,
            self.attempt,
            self.commit and self.commit.lower(),
            project_key(workspace_key, project) if project else None,
            lasting_name(self.agent, "agent") if self.agent else None,
            lasting_name(self.run_id, "run_id") if self.run_id else None,
        )
        words = ResultWords(
            mask(folder_of(project)) if project else None, checked_reason(self.detail, "detail")
        )
        label = None if words == ResultWords() else msgspec.json.encode(words).decode()
        # By sender too, so that nobody can keep another's failure out by using its key first.
        own = self.key and keyed_id(workspace_key, "result", f"{cause.actor}\0{name}\0{self.key}")
        id = stream_id(ResultReported.topic, own or str(spare_id))
        return Event(id, OBSERVED, reported, min(self.at or cause.at, cause.at), cause.actor, label=label)

    def _check(self) -> None:
        counts = {"passes": self.passes, "failures": self.failures, "skips": self.skips}
        if all(said is None for said in (self.passed, self.value, *counts.values())):
            raise Refused("Say whether it passed, or give counts or a value.", field="passed")
        for field, count in counts.items():
            if count is not None and not 0 <= count <= _MOST:
                raise Refused(f"Give a count from 0 to {_MOST:,}.", field=field)
        if self.attempt is not None and not 1 <= self.attempt <= _MOST:
            raise Refused("The first attempt is 1.", field="attempt")
        if self.commit is not None and not _COMMIT.fullmatch(self.commit):
            raise Refused("Give the commit's hash: 7 to 64 hex digits.", field="commit")
        if self.at is not None and self.at < EPOCH:
            raise Refused("Give a time after 1970.", field="at")
