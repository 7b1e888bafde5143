import { graphql, type ResultOf } from "../api/graphql";
import { TraceFields } from "../traces/reading";

export const SPANS_PER_PAGE = 500;

const SpanFields = graphql(`
  fragment SpanFields on Span {
    id depth detached name kind status offsetMs durationMs
  }
`);

const WaterfallFields = graphql(
  `fragment WaterfallFields on Mind {
    trace(id: $id) {
      ...TraceFields
      spans(first: $first, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes { ...SpanFields }
      }
    }
  }`,
  [TraceFields, SpanFields],
);

export const waterfall = {
  live: graphql(
    `subscription Waterfall($id: ID!, $first: Int!, $after: String) {
      mind { ...WaterfallFields }
    }`,
    [WaterfallFields],
  ),
  past: graphql(
    `query WaterfallAt($at: DateTime!, $id: ID!, $first: Int!, $after: String) {
      mind(at: $at) { ...WaterfallFields }
    }`,
    [WaterfallFields],
  ),
};

export type Span = ResultOf<typeof SpanFields>;
