"""Every tool of the assistant. One that writes is added here, by hand."""

from typing import Any

from mindscape.application.talk.toolbox import Tool
from mindscape.application.talk.tools.cards import ADD_CARD, MOVE_CARD
from mindscape.application.talk.tools.gate import gated
from mindscape.application.talk.tools.memory import ADD_ALIAS, REPROCESS, WRITE_NOTE
from mindscape.application.talk.tools.reading import RUN_QUERY, SEARCH_SCHEMA
from mindscape.application.talk.tools.work import Work

WORKS: tuple[Work[Any, Any], ...] = (ADD_CARD, MOVE_CARD, WRITE_NOTE, ADD_ALIAS, REPROCESS)

TOOLS: tuple[Tool[Any], ...] = (SEARCH_SCHEMA, RUN_QUERY, *map(gated, WORKS))
