"""The user that Postgres runs as: ourselves, or an unprivileged one, since it refuses root."""

import os
import pwd
import shlex
import stat
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mindscape.domain.errors import Refused

UNPRIVILEGED_USERS = ("mindscape", "nobody")


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def for_data(cls, data: Path) -> "Account":
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid())
        if data.exists() and (owner := data.stat()).st_uid != 0:
            return cls(owner.st_uid, owner.st_gid)
        for name in UNPRIVILEGED_USERS:
            with suppress(KeyError):
                user = pwd.getpwnam(name)
                return cls(user.pw_uid, user.pw_gid)
        raise Refused(
            "Postgres refuses to run as root, and there is no user 'mindscape' or 'nobody'. "
            "Make one with `useradd --system mindscape`, or start as an ordinary user."
        )

    @property
    def borrowed(self) -> bool:
        return self.uid != os.geteuid()

    def spawn(
        self, command: Sequence[str | Path], output: IO[bytes] | int, stdin: int = subprocess.DEVNULL
    ) -> subprocess.Popen[bytes]:
        """In a session of its own, so that Ctrl-C reaches only us and we choose the order of stopping."""
        return subprocess.Popen(
            command,
            stdin=stdin,
            stdout=output,
            stderr=output,
            cwd="/",
            env={"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath, "LC_ALL": "C"},
            user=self.uid if self.borrowed else None,
            group=self.gid if self.borrowed else None,
            extra_groups=[] if self.borrowed else None,
            start_new_session=True,
        )

    def own(self, folder: Path) -> None:
        """Make `folder` exist, belong to this account and be closed to all others."""
        folder.mkdir(mode=0o700, exist_ok=True)
        if self.borrowed and folder.stat().st_uid != self.uid:
            # Root's copy of a home belongs to root. The top goes last, since it marks the job as done.
            for path in [*folder.rglob("*"), folder]:
                os.lchown(path, self.uid, self.gid)
        folder.chmod(0o700)

    def admit(self, home: Path, folder: Path) -> None:
        """Let this account pass through `home` into `folder`, without letting it list either."""
        if not self.borrowed:
            return
        if not self._can_enter(home.parent):
            closed = next(path for path in reversed(home.parents) if not self._can_enter(path))
            raise Refused(
                f"Postgres refuses to run as root, and the user it runs as cannot enter {closed}. "
                "Set MINDSCAPE_HOME to a folder outside it, such as /var/lib/mindscape, "
                f"or run `chmod o+x {shlex.quote(str(closed))}`."
            )
        for path in (home, folder):
            path.chmod(path.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)

    def _can_enter(self, folder: Path) -> bool:
        # Asking the kernel takes in access control lists, which the mode bits do not show.
        return self.spawn(["/bin/sh", "-c", 'cd "$0"', folder], subprocess.DEVNULL).wait() == 0
