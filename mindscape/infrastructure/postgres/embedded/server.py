"""Start and stop conda-forge's Postgres on the data folder of a home."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from mindscape.domain.errors import Unavailable
from mindscape.infrastructure.conda import DownloadFailed, ensure_prefix
from mindscape.infrastructure.postgres.embedded import cluster, leftovers
from mindscape.infrastructure.postgres.embedded.account import Account
from mindscape.infrastructure.room import disk_full, is_out_of_room, is_too_full_for_postgres

PORT = 5432  # Only a part of the socket's name: nothing listens on TCP.

# A socket's path ends at about 100 bytes, and libpq reads a comma in it as a second host.
FIT_FOR_SOCKETS = re.compile(r"[A-Za-z0-9_./-]{1,80}")


class EmbeddedPostgres:
    """The caller sees to it that only one of these runs on a home: `start` ends any other."""

    def __init__(self, home: Path, channel: str | None = None) -> None:
        self._home = Path(os.path.realpath(home))
        self._channel = channel
        self._folder = self._home / "postgres"
        self.data = self._folder / "data"
        self.log = self._folder / "postgres.log"
        self._process: subprocess.Popen[bytes] | None = None
        self._sockets: Path | None = None

    def __enter__(self) -> str:
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_: object) -> None:
        self.stop()

    def exists(self) -> bool:
        return self.data.is_dir()

    def alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> str:
        """Return the database's URL once it is ready. Starting again after a crash gives the same URL."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            account = Account.for_data(self.data)
            account.admit(self._home, self._folder)
            self._end_processes()
            programs = self._install()
            if not self.exists():
                cluster.create_cluster(self.data, programs, account)
            account.own(self.data)
            sockets = self._socket_folder(account)
            leftovers.remove_stale_locks(self.data, sockets)
            self._launch(programs, sockets, account)
        except OSError as error:
            if is_out_of_room(error):
                raise disk_full(f"The disk of {self._folder}") from None
            raise Unavailable(
                f"Cannot start Postgres in {self._folder}: {error}. "
                "Set MINDSCAPE_HOME to a folder of yours where programs may run."
            ) from None
        self._wait_until_ready()
        return f"postgresql://{cluster.ROLE}@/{cluster.DATABASE}?host={sockets}&port={PORT}"

    def stop(self) -> None:
        if self._sockets:
            self._end_processes()
            shutil.rmtree(self._sockets, ignore_errors=True)
            self._sockets = None

    def _install(self) -> Path:
        major = cluster.major_version(self.data)
        prefix = self._folder / major
        specs = [f"postgresql {major}.*", "pgvector"]
        try:
            ensure_prefix(prefix, specs, f"Postgres {major} and pgvector", self._channel)
        except DownloadFailed as cause:
            raise Unavailable(
                f"Cannot download Postgres {major} from conda-forge: {cause}. "
                "Check the network and HTTPS_PROXY, or set MINDSCAPE_CONDA_CHANNEL to a mirror, "
                "or MINDSCAPE_DATABASE_URL to a Postgres of your own."
            ) from None
        return prefix / "bin"

    def _socket_folder(self, account: Account) -> Path:
        if self._sockets is None:
            self._sockets = self._folder / "socket"
            if not FIT_FOR_SOCKETS.fullmatch(str(self._sockets)):
                # Not TMPDIR, which may be as long as the home, or closed to the account.
                self._sockets = Path(tempfile.mkdtemp(prefix="mindscape-", dir="/tmp"))
        account.own(self._sockets)
        return self._sockets

    def _launch(self, programs: Path, sockets: Path, account: Account) -> None:
        configuration = self._folder / "postgresql.conf"
        configuration.write_text(cluster.CONFIGURATION)
        configuration.chmod(0o644)
        fixed = {
            "config_file": configuration,
            "cluster_name": leftovers.cluster_name(self.data),
            "listen_addresses": "",
            "port": PORT,
            "unix_socket_directories": sockets,
            "unix_socket_permissions": "0700",
        }
        options = [f"--{name}={value}" for name, value in fixed.items()]
        with suppress(FileNotFoundError):
            self.log.replace(self.log.with_suffix(".previous.log"))
        self.log.touch(mode=0o600)
        with self.log.open("ab") as log:
            self._process = account.spawn([programs / "postgres", "-D", self.data, *options], log)

    def _wait_until_ready(self) -> None:
        # No time limit: recovery after a crash takes as long as its write-ahead log needs.
        while self._process and self.alive():
            with suppress(FileNotFoundError):
                lines = (self.data / "postmaster.pid").read_bytes().splitlines()
                if lines[:1] == [b"%d" % self._process.pid] and lines[-1].strip() == b"ready":
                    return
            time.sleep(0.02)
        if is_too_full_for_postgres(self.data):  # Then it could not log the cause either.
            raise disk_full(f"Postgres did not start: the disk of {self.data}")
        cause = cluster.complaint(self.log.read_text(errors="replace"))
        raise Unavailable(f"Postgres did not start: {cause}. See {self.log}.")

    def _end_processes(self) -> None:
        if self.exists():
            leftovers.end_processes(self.data)
        if self._process:
            self._process.kill()  # It is still there only if its data folder is not.
            self._process.wait()
            self._process = None
