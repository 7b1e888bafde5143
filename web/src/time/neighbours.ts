import { graphql, type ResultOf } from "../api/graphql";
import { fromIso, type Instant, MILLISECOND } from "./instant";

const Neighbour = graphql(`
  fragment Neighbour on SpanBrief { startedAt endedAt durationMs }
`);

// All of these ask the present: a past mind knows nothing of what came after it.
export const NextQuery = graphql(
  `query Next($since: DateTime!, $milestone: Boolean! = false) {
    mind { firstSpan(since: $since, milestone: $milestone) { ...Neighbour } }
  }`,
  [Neighbour],
);

export const PreviousQuery = graphql(
  `query Previous($until: DateTime!, $milestone: Boolean! = false) {
    mind { lastSpan(until: $until, milestone: $milestone) { ...Neighbour } }
  }`,
  [Neighbour],
);

export const GapQuery = graphql(
  `query Gap($at: DateTime!) {
    mind { lastSpan(until: $at) { ...Neighbour } firstSpan(since: $at) { ...Neighbour } }
  }`,
  [Neighbour],
);

export const LatestQuery = graphql(
  `query Latest($until: DateTime!) {
    mind { position lastSpan(until: $until) { summary organism ...Neighbour } }
  }`,
  [Neighbour],
);

/** Its end, or as far as it has come. */
export function endOf({ startedAt, endedAt, durationMs }: ResultOf<typeof Neighbour>): Instant {
  return endedAt ? fromIso(endedAt) : fromIso(startedAt) + Math.round((durationMs ?? 0) * MILLISECOND);
}
