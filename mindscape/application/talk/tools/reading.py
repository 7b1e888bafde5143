"""The tools that read. They know no field by name, so each new one is in their reach at once."""

from typing import Any

from mindscape.application.talk.prompting import tagged
from mindscape.application.talk.question import Question
from mindscape.application.talk.toolbox import LONGEST_RESULT, Outcome, Tool
from mindscape.domain.talk.fitting import fitted
from mindscape.domain.talk.lookups import QUERYING, SEARCHING, RunQuery, SearchSchema
from mindscape.domain.talk.replies import ToolStatus
from mindscape.domain.wording import counted


async def _search(question: Question, asked: SearchSchema) -> Outcome:
    found = question.queries.search(asked.words)
    summary = f"Searched the schema, with {counted(len(found['matches']), 'result')}."
    return Outcome(ToolStatus.DONE, summary, _told("schema", found))


async def _run(question: Question, asked: RunQuery) -> Outcome:
    answer = await question.queries.run(asked.query, asked.variables)
    summary = "Ran a query, of which some fields failed." if "errors" in answer else "Ran a query."
    return Outcome(ToolStatus.DONE, summary, _told("query_result", answer))


def _told(tag: str, value: Any) -> str:
    return tagged(tag, fitted(value, lambda it: len(tagged(tag, it)) <= LONGEST_RESULT))


SEARCH_SCHEMA = Tool("search_schema", SEARCHING, SearchSchema, _search)
RUN_QUERY = Tool("run_query", QUERYING, RunQuery, _run)
