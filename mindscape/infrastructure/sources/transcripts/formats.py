"""Every format of transcript. A file is of the first that recognises one of its records."""

from mindscape.infrastructure.sources.transcripts.claude_code.reader import CLAUDE_CODE
from mindscape.infrastructure.sources.transcripts.codex.reader import CODEX
from mindscape.infrastructure.sources.transcripts.entire import ENTIRE
from mindscape.infrastructure.sources.transcripts.reading import Format, Record

FORMATS = (CLAUDE_CODE, CODEX, ENTIRE)


def format_of(record: Record) -> Format | None:
    return next((format for format in FORMATS if format.recognises(record)), None)
