"""The wording of reports. Whatever a user or an agent wrote stands between backticks, and so stays text."""

from collections.abc import Iterable

from mindscape.domain.meditation.history import Act, History
from mindscape.domain.text import preview
from mindscape.domain.wording import counted, lapse


def quoted(text: str | None, most: int = 160) -> str:
    shown = "".join(char if char.isprintable() else " " for char in (text or "")[: 4 * most])
    return f"`{preview(shown.replace('`', chr(39)).strip(), most) or '(empty)'}`"


def share(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "0%"


def took(seconds: float) -> str:
    return f"{seconds:.2g} s" if seconds < 10 else lapse(seconds)


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def in_runs(acts: Iterable[Act]) -> str:
    return f"in {counted(len({act.run for act in acts}), 'run')}"


def where(history: History, projects: Iterable[str | None]) -> str:
    """To end a sentence with. Empty if there is no project."""
    paths = sorted({history.places[key] for key in projects if key and key in history.places})
    names = [quoted(path.replace("\\", "/").rstrip("/").rpartition("/")[2] or path) for path in paths]
    return (
        f" in {counted(len(names), 'project')}"
        if len(names) > 2
        else f" in {' and '.join(names)}" * bool(names)
    )
