"""A tool's response as a hook gives it: the tool's own object, not the text that the model is shown."""

from typing import Any

from mindscape.infrastructure.sources.transcripts.claude_code.tools import content_text
from mindscape.infrastructure.sources.transcripts.reading import as_text, object_in, text_in


def response_text(response: Any) -> str:
    """The data of images and documents is not kept, nor the whole of a file that was edited."""
    if not isinstance(response, dict):
        return content_text(response)
    file = object_in(response, "file")
    if response.get("isImage") is True or "base64" in file:
        return f"[{text_in(response, 'type') or 'image'}]"
    if "stdout" in response:
        return "\n".join(filter(None, (text_in(response, "stdout"), text_in(response, "stderr"))))
    if isinstance(response.get("content"), list):
        return content_text(response["content"])
    kept = {key: value for key, value in response.items() if key != "originalFile"}
    return text_in(file, "content") or as_text(kept) or ""
