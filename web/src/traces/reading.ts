import { graphql, type ResultOf, type VariablesOf } from "../api/graphql";
import { UsageFields } from "../usage/figures";

export const TRACES_PER_PAGE = 50;

export const TraceFields = graphql(
  `fragment TraceFields on Trace {
    id name inputPreview project runId service agent status startedAt durationMs spanCount
    usage { ...UsageFields }
  }`,
  [UsageFields],
);

// No total: counting walks every trace, and a live list would do so for each update.
const TraceListFields = graphql(
  `fragment TraceListFields on Mind {
    traces(filter: $filter, first: $first, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { ...TraceFields }
    }
  }`,
  [TraceFields],
);

export const traceList = {
  live: graphql(
    `subscription Traces($filter: TraceFilter!, $first: Int!, $after: String) {
      mind { ...TraceListFields }
    }`,
    [TraceListFields],
  ),
  past: graphql(
    `query TracesAt($at: DateTime!, $filter: TraceFilter!, $first: Int!, $after: String) {
      mind(at: $at) { ...TraceListFields }
    }`,
    [TraceListFields],
  ),
};

export type Trace = ResultOf<typeof TraceFields>;
export type Traces = ResultOf<typeof TraceListFields>;
export type Filter = VariablesOf<typeof traceList.live>["filter"];
