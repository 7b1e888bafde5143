import { graphql } from "../api/graphql";

/** Enough of a span for its row in a list. */
export const BriefFields = graphql(`fragment CardBrief on SpanBrief {
  traceId spanId kind status summary startedAt durationMs statusMessage
}`);
