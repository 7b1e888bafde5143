"""The process's own log on standard error. As JSON it is meant to be shipped, so it holds no one's words."""

import io
import json
import logging
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, TextIO

from mindscape.domain.errors import MindscapeError
from mindscape.settings import Settings

logger = logging.getLogger("mindscape")

_SECRETS = re.compile(r"mst_\S*[0-9a-f]{64}|(?<=://)[^\s'\"]*[^\s'\".,)]")


@contextmanager
def logged(settings: Settings, role: str) -> Iterator[None]:
    """With the defaults it sets nothing up, and Python prints warnings and errors as they are."""
    as_json = settings.log_format == "json"
    if as_json or settings.log_level != Settings.log_level:
        handler = logging.StreamHandler()
        handler.setFormatter(JsonLines(role) if as_json else logging.Formatter("%(asctime)s %(message)s"))
        logger.setLevel(settings.log_level.upper())
        # Below warnings, libraries tell of each address that they call and each statement that they run.
        logging.basicConfig(handlers=[handler], level=max(logger.level, logging.WARNING))
    if not as_json:
        yield
        return
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: _uncaught(error)
    sys.unraisablehook = lambda raised: _uncaught(raised.exc_value)
    threading.excepthook = lambda raised: _uncaught(raised.exc_value)
    sys.stderr = _Stray(sys.stderr)
    try:
        yield
    except MindscapeError as refusal:
        logger.error("%s", refusal)
        sys.exit(1)


def _uncaught(error: BaseException | None) -> None:
    if not isinstance(error, SystemExit):
        logger.error(
            "An error was not caught in the thread %s.", threading.current_thread().name, exc_info=error
        )


class JsonLines(logging.Formatter):
    def __init__(self, role: str) -> None:
        from mindscape.application.access import served

        super().__init__()
        self._role = role
        self._served = served

    def format(self, record: logging.LogRecord) -> str:
        is_ours = record.name.partition(".")[0] == "mindscape"
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _SECRETS.sub("[masked]", record.getMessage() if is_ours else _gist(record)),
            "role": self._role,
            "pid": record.process,
        }
        if workspace := (is_ours and _workspace_in(record)) or self._served.get():
            line["workspace"] = workspace
        if is_ours:
            line |= getattr(record, "fields", {})
        if record.exc_info and (error := record.exc_info[1]):
            line |= {"exception": type(error).__name__, "traceback": "".join(_places(error, set()))}
        return json.dumps(line)


def _gist(record: logging.LogRecord) -> str:
    """Libraries quote what they were given: as arguments, after a colon, or on further lines."""
    if record.name == "py.warnings":
        return ": ".join(record.getMessage().partition("\n")[0].split(": ")[:2])  # Its place and kind.
    return str(record.msg).strip().partition("\n")[0].partition(": ")[0]


def _workspace_in(record: logging.LogRecord) -> str | None:
    """Our messages name theirs as `workspace %s`."""
    before, found, _ = str(record.msg).partition("workspace %s")
    return str(record.args[before.count("%")]) if found and isinstance(record.args, tuple) else None


def _places(error: BaseException, seen: set[int]) -> Iterator[str]:
    """A traceback without the errors' own words, which often quote a value or a statement's parameters."""
    seen.add(id(error))
    earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for other in (earlier, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
        if other is not None and id(other) not in seen:
            yield from _places(other, seen)
    yield from traceback.format_tb(error.__traceback__)
    yield f"{type(error).__module__}.{type(error).__qualname__}\n".removeprefix("builtins.")


class _Stray(io.TextIOBase):
    """Turns what is printed to standard error into records. Child processes get the real one."""

    def __init__(self, real: TextIO) -> None:
        self._real = real
        self._writing = threading.local()

    def fileno(self) -> int:
        return self._real.fileno()

    def write(self, text: str) -> int:
        # Logging prints its own failures, such as that of a full disk, which must not come round again.
        if text.strip() and not getattr(self._writing, "now", False):
            self._writing.now = True
            try:
                logging.getLogger("stderr").warning(text)
            finally:
                self._writing.now = False
        return len(text)
