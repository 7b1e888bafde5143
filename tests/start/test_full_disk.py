"""What `make chaos` does not reach: the home's own files, and uploads."""

import errno
import os

import pytest

from mindscape.domain.errors import Unavailable
from mindscape.entrypoints.http.app import _refusal
from mindscape.infrastructure.channels.credentials import CredentialFiles
from mindscape.infrastructure.home import Home

FULL = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_full_disk_is_named_and_leaves_no_half_of_a_file(tmp_path, monkeypatch):
    def refuse(_):
        raise FULL

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        with pytest.raises(Unavailable, match="is full"):
            Home(tmp_path).owner_token()
        with pytest.raises(Unavailable, match="No space left"):
            CredentialFiles(tmp_path).keep({"password": "made-up"})
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
    assert Home(tmp_path).owner_token()


def test_an_upload_that_finds_no_room_may_be_sent_again():
    assert _refusal(None, FULL).status_code == 503
