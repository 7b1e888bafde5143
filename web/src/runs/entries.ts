import { graphql, type ResultOf } from "../api/graphql";

export const LISTED_CHARACTERS = 6000;

const EntryPage = graphql(`
  fragment EntryPage on ConversationEntryConnection {
    nodes {
      id kind at depth organism name preview resultPreview error text(limit: $limit)
      span { traceId spanId status durationMs }
    }
    pageInfo { hasNextPage endCursor hasPreviousPage startCursor }
  }
`);

export const ConversationQuery = graphql(
  `query Conversation(
    $at: DateTime, $id: ID!, $oneTurn: Boolean!, $kinds: [EntryKind!], $limit: Int
    $first: Int, $after: String, $last: Int, $before: String
  ) {
    mind(at: $at) {
      run(id: $id) @skip(if: $oneTurn) {
        conversation(kinds: $kinds, first: $first, after: $after, last: $last, before: $before) { ...EntryPage }
      }
      trace(id: $id) @include(if: $oneTurn) {
        conversation(kinds: $kinds, first: $first, after: $after, last: $last, before: $before) { ...EntryPage }
      }
    }
  }`,
  [EntryPage],
);

export const EntryQuery = graphql(`
  query Entry($at: DateTime, $run: ID!, $id: ID!, $limit: Int) {
    mind(at: $at) { run(id: $run) { entry(id: $id) { text(limit: $limit) result(limit: $limit) } } }
  }
`);

export type Page = ResultOf<typeof EntryPage>;
export type Entry = Page["nodes"][number];

export const FAILURES = "Failures only";

export const SHOWN: Record<string, Entry["kind"][] | null> = {
  // The server cannot pick these, as an entry of any kind may have failed.
  [FAILURES]: null,
  "Prompts only": ["PROMPT", "COMMAND"],
  "Prompts and replies": ["PROMPT", "COMMAND", "REPLY"],
  "Tools and subagents": ["TOOL_CALL", "SUBAGENT"],
  Decisions: ["DECISION", "WITHHELD"],
};

/** Which entries of a run are read, and from which end. */
export interface Reading {
  run: string;
  revision: string;
  trace: string | null;
  span: string | null;
  shown: string;
  fromEnd: boolean;
}
