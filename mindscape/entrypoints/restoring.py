"""Bringing a whole installation back from a backup, in the order that loses nothing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path

from mindscape.application.backups.differences import differences
from mindscape.application.backups.replaying import replay
from mindscape.application.exclusion import exclusively
from mindscape.application.projector import Projector
from mindscape.application.rebuild import Report, fill
from mindscape.application.verify import check_chains
from mindscape.bootstrap import Storage, open_storage
from mindscape.domain.errors import NotFound, Refused, Unavailable
from mindscape.infrastructure.backups.archive import Archive, opened
from mindscape.infrastructure.backups.ledger import LEDGER, LedgerFile
from mindscape.infrastructure.backups.loading import load, release
from mindscape.infrastructure.backups.shelf import files_in
from mindscape.infrastructure.home import OWNER_TOKEN, Home
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from mindscape.infrastructure.postgres.migrations import is_known_revision, migrating
from mindscape.projections import schemas
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.folding import LIVE
from mindscape.settings import Settings

Phase = Callable[[str], AbstractContextManager[Report]]
"""Given the title of a stretch of work, shows its progress."""

_MOST_FAULTS = 20


@dataclass
class Restored:
    backup: str
    made_at: datetime
    events: dict[str, int]
    """By workspace, as the backup has them."""
    erased: int
    reserved: int
    revoked: int
    notes: list[str]
    """Each way in which it may differ from the original."""
    faults: list[str] = field(default_factory=list)
    """What `verify` will find."""


def restore(settings: Settings, source: Path, further_ledgers: Sequence[Path], phase: Phase) -> Restored:
    home, path = Home(settings.home), _chosen(source)
    with opened(path) as archive:
        with phase("Checking the backup"):
            if not is_known_revision(archive.manifest.schema):
                raise archive.too_new()
            archive.check()
            folders = [path.resolve().parent, settings.backup_folder.resolve(), *home.backup_folders()]
            found = [folder / LEDGER for folder in dict.fromkeys(folders) if (folder / LEDGER).is_file()]
            ledgers = [LedgerFile(each) for each in (*found, *further_ledgers)]
            for ledger in ledgers:
                for _ in ledger.entries():
                    pass
        with home.lock(), _empty_storage(settings) as (storage, remedy):
            with phase("Loading it") as report:
                load(storage.views, archive, remedy, report)
            replayed = replay(storage.workspaces, (each for ledger in ledgers for each in ledger.entries()))
            notes = list(_furnish(home, archive))
            faults = _project(storage, phase)
            release(storage.views)
            for name in archive.manifest.heads:
                notes += differences(storage.workspaces.get(name), settings)
    if not ledgers:
        notes.insert(0, f"No {LEDGER} lies beside the backup, so whatever was erased after it is back.")
    made_at, heads = archive.manifest.made_at, archive.manifest.heads
    return Restored(str(path), made_at, heads, **vars(replayed), notes=notes, faults=faults)


def _chosen(source: Path) -> Path:
    if not source.is_dir():
        return source
    if not (files := files_in(source)):
        raise NotFound(f"There is no backup in {source}. Name a backup's file, or its folder.")
    if len(set(files.values())) > 1:
        raise Refused(f"{source} holds backups of several installations. Name the file to restore.")
    return next(iter(files))


@contextmanager
def _empty_storage(settings: Settings) -> Iterator[tuple[Storage, str]]:
    """Yields it with the remedy in case it is not empty."""
    database: AbstractContextManager[str]
    if settings.database_url:
        database, remedy = nullcontext(settings.database_url), "Set MINDSCAPE_DATABASE_URL to a new database."
    else:
        database = EmbeddedPostgres(settings.home, settings.conda_channel)
        remedy = f"Set MINDSCAPE_HOME to a new folder, or move {settings.home / 'postgres'} aside."
    with database as url, open_storage(url) as storage:
        with migrating(storage.views):  # It says best what is wrong with a database.
            pass
        with exclusively(storage.views, "restore") as held:
            if not held:
                raise Unavailable("Another restore into this database is under way. Wait for it to end.")
            yield storage, remedy


def _furnish(home: Home, archive: Archive) -> Iterator[str]:
    """A connection's script names the path of its home, and so does the agent's own configuration."""
    moved = archive.manifest.home != str(home.path)
    for file in archive.manifest.files:
        if file.path == OWNER_TOKEN or not moved:
            content = b"".join(archive.read(file.data))
            if not home.put_back(file.path, file.executable, content):
                yield f"The home has its own {file.path}, which was kept in place of the backup's."
    if moved and any(file.path != OWNER_TOKEN for file in archive.manifest.files):
        yield f"Agents were connected to the home {archive.manifest.home}. Run `mindscape connect` again."


def _project(storage: Storage, phase: Phase) -> list[str]:
    heads, projector = storage.workspaces.heads(), Projector(storage.views, storage.workspaces, PROJECTIONS)
    with phase("Checking the chain") as report:
        findings = list(islice(check_chains(storage.views, heads, report), _MOST_FAULTS))
    with phase("Building projections") as report:
        fill(projector, heads, report)
        with storage.views.begin() as connection:
            for projection in PROJECTIONS:
                schemas.analyze(connection, LIVE, projection)
    return [f"{each.workspace}: event {each.position}: {each.problem}" for each in findings] + [
        f"{name}: the projection {projection} halted at event {reached.halted_at}: {reached.failure}"
        for name in heads
        for projection, reached in projector.progress(name).checkpoints.items()
        if reached.halted_at
    ]
