"""Every tool of the assistant."""

from typing import Any

from mindscape.application.talk.toolbox import Tool

TOOLS: tuple[Tool[Any], ...] = ()
