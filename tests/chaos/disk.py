"""A file system in memory that can be filled for real, which only this process and its children see."""

import ctypes
import errno
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

_INSIDE = "CHAOS_HAS_ITS_OWN_MOUNTS"
_REMOUNT, _DETACH = 32, 2
_ROOMY, _SPARE = 8 << 30, 4 << 20


def enter_a_namespace():
    """Runs this program again with mounts of its own, which end with it. Otherwise it returns why not."""
    if _INSIDE in os.environ:
        return None
    if not shutil.which("unshare"):
        return "this system has no `unshare`"
    # Not mapped to root, which Postgres refuses to run as.
    unshare = ["unshare", "--mount", *(["--map-current-user", "--keep-caps"] if os.geteuid() else [])]
    tried = subprocess.run([*unshare, "true"], capture_output=True, text=True)
    if tried.returncode:
        return tried.stderr.strip()
    return os.execvpe("unshare", [*unshare, *sys.orig_argv], os.environ | {_INSIDE: "yes"})


class Disk:
    def __init__(self, folder):
        self.folder, self._ballast = folder, folder / "ballast"
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._mount(0, _ROOMY)

    def _mount(self, flags, size):
        options = b"size=%d,mode=0711" % size
        if self._libc.mount(b"tmpfs", bytes(self.folder), b"tmpfs", ctypes.c_ulong(flags), options):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def fill(self):
        """It is shrunk first, so that little has to be written."""
        try:
            self._mount(_REMOUNT, shutil.disk_usage(self.folder).used + _SPARE)
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            self.fill()  # More than that was written meanwhile.
        self.top_up()

    def top_up(self):
        with self._ballast.open("ab", buffering=0) as ballast:
            try:
                while True:
                    ballast.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def make_room(self):
        self._ballast.unlink()
        self._mount(_REMOUNT, _ROOMY)

    def unmount(self):
        self._libc.umount2(bytes(self.folder), _DETACH)


@contextmanager
def own_disk(folder, obstacle):
    """Yields the disk that is now at `folder`; or None, and why."""
    disk = None
    try:
        disk = None if obstacle else Disk(folder)
    except OSError as error:
        obstacle = f"a tmpfs cannot be mounted: {error.strerror}"
    try:
        yield disk, obstacle
    finally:
        if disk:
            disk.unmount()
