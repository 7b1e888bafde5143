import errno
from datetime import timedelta
from unittest.mock import patch

import pytest

from mindscape.application.backups.bookkeeper import Bookkeeper
from mindscape.application.backups.making import BackupStep
from mindscape.application.clock import now
from mindscape.application.memory.erasing import erase_content
from mindscape.bootstrap import make_shelf
from mindscape.domain.errors import Refused
from mindscape.domain.night.cast import BACKUP
from mindscape.entrypoints.chores import night_steps
from mindscape.infrastructure.backups.archive import ArchiveWriter
from mindscape.infrastructure.backups.ledger import LedgerFile
from mindscape.settings import Settings
from tests.projections.memories import memory_of
from tests.support.backups import backed_up
from tests.support.installation import CAUSE
from tests.support.memory import said
from tests.support.nights import run_night


def deeds(workspace):
    return len(workspace.store.select_notifications(None, 9, topics=["backup.made"]))


def test_a_day_has_one_backup_however_many_workspaces_and_rounds(installation, tmp_path):
    first, second, settings = installation.workspace(), installation.workspace(), Settings(home=tmp_path)
    shelf = make_shelf(installation.storage, settings)
    step = BackupStep(shelf, installation.storage.workspaces)
    run_night(installation, first, step, at=now() - timedelta(days=3))
    assert (shelf.backups(), deeds(first)) == ([], 0)
    for workspace in (first, second, first):
        run_night(installation, workspace, step)
    assert (len(shelf.backups()), deeds(first), deeds(second)) == (1, 1, 1)

    for chosen, steps in ((settings, 1), (Settings(home=tmp_path, backup=False), 0)):
        assert [each.organism for each in night_steps(installation.storage, chosen)].count(BACKUP) == steps


def test_rotation_keeps_the_newest_whole_ones_and_all_that_is_not_ours(installation, tmp_path):
    folder = tmp_path / "safe"
    settings = Settings(home=tmp_path / "home", backup_dir=folder, backup_keep=2)
    one, two = (backed_up(installation, settings, now() - timedelta(days=days)) for days in (9, 8))
    assert [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())] == [0o700, *[0o600] * 3]
    others = {
        folder / "notes.backup",
        folder / f"{one.name}.copy",
        folder / f"{one.name[:-15]}00000000.backup",
    }
    for path in others:
        path.write_bytes(one.read_bytes())
    others.add(folder / "erasures.jsonl")
    two.write_bytes(two.read_bytes()[:-30])
    (folder / f".{two.name}.abandoned.partial").touch()

    three = backed_up(installation, settings)
    assert set(folder.iterdir()) == {one, two, three, *others}
    four = backed_up(installation, settings)
    assert set(folder.iterdir()) == {three, four, *others}
    with_the_clock_set_back = backed_up(installation, settings, now() - timedelta(days=30))
    assert set(folder.iterdir()) == {with_the_clock_set_back, four, *others}


def test_a_backup_that_fails_leaves_nothing_and_rotates_nothing(installation, tmp_path):
    settings = Settings(home=tmp_path, backup_keep=1)
    backed_up(installation, settings)
    before, finish = set(settings.backup_folder.iterdir()), ArchiveWriter.finish

    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def lose_a_write(writer, manifest):
        finish(writer, manifest)
        [draft] = set(settings.backup_folder.iterdir()) - before
        writer._archive.fp.flush()
        with draft.open("r+b") as file:
            file.seek(70)
            file.write(bytes(40))

    for mishap, cause in ((fill_the_disk, "No space left on device"), (lose_a_write, "is damaged")):
        with patch.object(ArchiveWriter, "finish", mishap), pytest.raises(Refused, match=cause):
            backed_up(installation, settings)
        assert set(settings.backup_folder.iterdir()) == before


def test_every_folder_hears_of_erasures_even_if_it_was_away_or_its_ledger_was_cut(installation, tmp_path):
    memory, settings = memory_of(installation, installation.workspace()), Settings(home=tmp_path / "home")
    memory.remember(said("One", "1"), said("Two", "2"))
    backed_up(installation, settings)
    backed_up(installation, Settings(home=settings.home, backup_dir=tmp_path / "usb"))
    bookkeeper = Bookkeeper(make_shelf(installation.storage, settings))
    ledgers = [LedgerFile(folder / "erasures.jsonl") for folder in (settings.backup_folder, tmp_path / "usb")]

    (tmp_path / "usb").rename(tmp_path / "unplugged")
    erase_content(memory.workspace, [memory.position("1")], CAUSE)
    bookkeeper.turn(memory.workspace)
    (tmp_path / "unplugged").rename(tmp_path / "usb")
    assert [len(list(ledger.entries())) for ledger in ledgers] == [1, 0]
    ledgers[1].path.write_bytes(ledgers[0].path.read_bytes()[:40])
    erase_content(memory.workspace, [memory.position("2")], CAUSE)
    for each in (bookkeeper, Bookkeeper(bookkeeper.shelf)):
        each.turn(memory.workspace)
    here, there = (list(ledger.entries()) for ledger in ledgers)
    assert here == there
    assert [entry.events[0][0] for entry in here] == [memory.position("1"), memory.position("2")]
