import { graphql, type ResultOf } from "../api/graphql";
import { keyOf } from "../shell/selected";
import { fromIso, type Instant } from "../time/instant";
import { DeedFields } from "./deeds";

const ReefFields = graphql(`
  fragment ReefFields on Mind {
    position
    organisms { id label zone creature state silent paused alwaysOn dormant metric progress waitingFor }
    currents { source target flowing bottleneck }
  }
`);

export const reef = {
  live: graphql(`subscription Reef { mind { ...ReefFields } }`, [ReefFields]),
  past: graphql(`query ReefAt($at: DateTime!) { mind(at: $at) { ...ReefFields } }`, [ReefFields]),
};

const StepFields = graphql(`
  fragment StepFields on Step { id traceId parentId organism kind summary portalId status startedAt endedAt }
`);

/** Subagents are asked for apart, since a long one began before the latest steps. So are answered actions. */
export const StepsQuery = graphql(
  `query ReefSteps($at: DateTime, $live: Boolean!) {
    mind(at: $at) {
      at
      livePosition: position @include(if: $live)
      steps(first: 48) { nodes { ...StepFields } pageInfo { hasNextPage } }
      agents: steps(kinds: [AGENT], first: 4) { nodes { ...StepFields } }
      actions(first: 12) { nodes { ...DeedFields } }
      answered: actions(answered: true, first: 4) { nodes { ...DeedFields } }
    }
  }`,
  [StepFields, DeedFields],
);

export const SweepQuery = graphql(
  `query ReefSweep($a: DateTime!, $b: DateTime!, $c: DateTime!, $d: DateTime!) {
    a: mind(at: $a) { steps(first: 12) { nodes { ...StepFields } } }
    b: mind(at: $b) { steps(first: 12) { nodes { ...StepFields } } }
    c: mind(at: $c) { steps(first: 12) { nodes { ...StepFields } } }
    d: mind(at: $d) { steps(first: 12) { nodes { ...StepFields } } }
  }`,
  [StepFields],
);

export const PortalsQuery = graphql(`
  query ReefPortals($at: DateTime, $wanted: Boolean!) {
    mind(at: $at) { portals @include(if: $wanted) { id name outside organisms { name } } }
  }
`);

export const StrataQuery = graphql(`
  query ReefStrata($at: DateTime, $scope: String!) {
    mind(at: $at) {
      strata(scope: $scope, first: 160) {
        episodes
        counts { tier kind count }
        entities { id name kind tier weight pinned mentionCount firstSeenAt }
      }
    }
  }
`);

export const CastQuery = graphql(`
  query ReefCast($at: DateTime, $traceId: ID!, $spanId: ID!, $ofSpan: Boolean!) {
    mind(at: $at) {
      services: usageBy(by: SERVICE, traceId: $traceId) { key }
      agents: usageBy(by: AGENT, traceId: $traceId) { key }
      trace(id: $traceId) { agent service span(id: $spanId) @include(if: $ofSpan) { agent service } }
    }
  }
`);

export type Organism = ResultOf<typeof ReefFields>["organisms"][number];
export type Current = ResultOf<typeof ReefFields>["currents"][number];
export type Portal = NonNullable<ResultOf<typeof PortalsQuery>["mind"]["portals"]>[number];

export type Deposits = ResultOf<typeof StrataQuery>["mind"]["strata"] & { scope: string };
export type Deposit = Deposits["entities"][number];

export interface Step extends Omit<ResultOf<typeof StepFields>, "startedAt" | "endedAt"> {
  /** That of its selection. */
  key: string;
  start: Instant;
  end: Instant | null;
}

export function readStep({ startedAt, endedAt, ...step }: ResultOf<typeof StepFields>): Step {
  return {
    ...step,
    // The ghost says that it was withheld, and room for words is short.
    summary: step.kind === "WITHHELD" ? step.summary.replace(/^Withheld: /, "") : step.summary,
    key: keyOf({ kind: "span", traceId: step.traceId, spanId: step.id }),
    start: fromIso(startedAt),
    end: endedAt ? fromIso(endedAt) : null,
  };
}

/** How long before `now` it was last at work. */
export function ageOf(step: Step, now: Instant): number {
  return step.status === "RUNNING" ? 0 : now - (step.end ?? step.start);
}
