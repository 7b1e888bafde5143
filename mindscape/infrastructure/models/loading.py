"""Loading a model in the background, trying again while it cannot be had, and unloading it when idle."""

import ctypes
import gc
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from mindscape.application.memory.ports import ModelLoading, ModelMissing
from mindscape.infrastructure.models.hub import Found, Model

_LOOK_AGAIN = 2.0
_FETCH_AGAIN = 300.0
"""Seconds. Looking on the disk is cheap, and finds what `mindscape models fetch` has brought."""

IDLE_AFTER = 60.0
_RELOADING = 60.0
"""Seconds that any caller waits for a model that was unloaded: resting must not change an answer."""

T = TypeVar("T")

_loaders: WeakSet["Loader[Any]"] = WeakSet()

logger = logging.getLogger(__name__)


class Loader(Generic[T]):
    def __init__(self, model: Model, read: Callable[[Found], T]) -> None:
        self.model = model
        self._read = read
        self._loaded: T | None = None
        self._missing: ModelMissing | None = None
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._began = self._look_at = self._fetch_at = 0.0
        self._unreadable: tuple[Found, float] | None = None
        self._used = 0.0
        self._rests = False
        _loaders.add(self)

    def get(self, patience: float = 0) -> T:
        """Raises `ModelLoading` or `ModelMissing`. `patience` counts from when the first call began."""
        with self._lock:
            self._used, loaded = time.monotonic(), self._loaded
            loading = self._thread and self._thread.is_alive()
            if loaded is None and not loading and time.monotonic() >= self._look_at:
                self._began = self._began or time.monotonic()
                self._thread = threading.Thread(target=self._load, name="model", daemon=True)
                self._thread.start()
        if loaded is not None:
            return loaded
        patience = _RELOADING if self._rests else patience
        if self._thread and self._missing is None:
            self._thread.join(max(0, self._began + patience - time.monotonic()))
        if self._loaded is not None:
            return self._loaded
        if self._missing:
            raise ModelMissing(str(self._missing), self._missing.remedy)
        raise ModelLoading(f"The model {self.model.name} is being loaded.")

    def unload_if_idle(self) -> bool:
        with self._lock:
            if self._loaded is None or time.monotonic() < self._used + IDLE_AFTER:
                return False
            self._loaded, self._missing, self._unreadable, self._rests = None, None, None, True
            self._began = self._look_at = 0.0
            return True

    def _load(self) -> None:
        try:
            self._loaded = self._attempt()
        except Exception as error:
            if not isinstance(error, ModelMissing):
                cause = next(iter(str(error).splitlines()), type(error).__name__)[:200].rstrip(".")
                remedy = f"Replace its files, or correct {self.model.variable}"
                error = ModelMissing(f"Cannot load {self.model.name}: {cause}.", remedy)
            if str(error) != str(self._missing):
                logger.warning("%s %s.", error, error.remedy)
            self._missing = error
        self._look_at = time.monotonic() + _LOOK_AGAIN

    def _attempt(self) -> T | None:
        due = time.monotonic() >= self._fetch_at
        if due:
            self._fetch_at = time.monotonic() + _FETCH_AGAIN
        if not (found := self.model.fetch() if due else self.model.find()):
            return None
        # Files that could not be read are left alone until one of them changes.
        state = (found, max(path.stat().st_mtime for path in (found.weights, *found.folder.iterdir())))
        if state == self._unreadable and not due:
            return None
        self._unreadable = state
        return self._read(found)


def unload_idle_models() -> list[str]:
    """Those of this process. Returns their names."""
    unloaded = [loader.model.name for loader in list(_loaders) if loader.unload_if_idle()]
    if unloaded:
        gc.collect()
        with suppress(AttributeError, OSError):  # Only glibc keeps freed memory, and has this.
            ctypes.CDLL(None).malloc_trim(0)
    return unloaded
