"""What a tool's input and result tell of its effects."""

from typing import Any

from mindscape.infrastructure.sources.transcripts.reading import as_text, text_in

SPAWNING = ("Task", "Agent")

_WRITING = ("Write", "Edit", "MultiEdit", "NotebookEdit")


def files_written(tool: str | None, given: Any) -> tuple[str, ...]:
    path = text_in(given, "file_path") or text_in(given, "notebook_path")
    return (path,) if path and tool in _WRITING else ()


def may_commit(tool: str | None, given: Any) -> bool:
    command = text_in(given, "command") or ""
    return (
        tool == "Bash" and "git" in command and any(w in command for w in ("commit", "cherry-pick", "revert"))
    )


def content_text(content: Any) -> str:
    """A message's or a result's content. The data of images and documents is not kept."""
    if not isinstance(content, list):
        return as_text(content) or ""
    pieces = []
    for block in content:
        kind = text_in(block, "type")
        if kind == "text":
            pieces.append(as_text(block.get("text")) or "")
        else:
            pieces.append(f"[{kind}]" if kind in ("image", "document") else as_text(block) or "")
    return "\n".join(pieces)
