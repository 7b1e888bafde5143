"""Loading a model in the background, and trying again while it cannot be had."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from mindscape.application.memory.ports import ModelLoading, ModelMissing
from mindscape.infrastructure.models.hub import Found, Model

_LOOK_AGAIN = 2.0
_FETCH_AGAIN = 300.0
"""Seconds. Looking on the disk is cheap, and finds what `mindscape models fetch` has brought."""

T = TypeVar("T")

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

    def get(self, patience: float = 0) -> T:
        """Raises `ModelLoading` or `ModelMissing`. `patience` counts from when the first call began."""
        if self._loaded is None:
            with self._lock:
                if not (self._thread and self._thread.is_alive()) and time.monotonic() >= self._look_at:
                    self._began = self._began or time.monotonic()
                    self._thread = threading.Thread(target=self._load, name="model", daemon=True)
                    self._thread.start()
            if self._thread and self._missing is None:
                self._thread.join(max(0, self._began + patience - time.monotonic()))
        if self._loaded is not None:
            return self._loaded
        if self._missing:
            raise ModelMissing(str(self._missing), self._missing.remedy)
        raise ModelLoading(f"The model {self.model.name} is being loaded.")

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
