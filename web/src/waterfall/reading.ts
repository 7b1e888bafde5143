import { useEffect, useMemo, useState } from "react";
import { useAnswer } from "../api/answers";
import { graphql, type ResultOf } from "../api/graphql";
import { fromIso, type Instant, MILLISECOND, toIso } from "../time/instant";
import { TraceFields } from "../traces/reading";
import { type Line, type Row, rowsOf } from "./outline";

const SPANS_PER_SECOND = 4000;

const PresenceFields = graphql(`
  fragment PresenceFields on Trace { id status spanCount startedAt endedAt }
`);

/** Only enough to know when the outline is worth asking for again. */
export const TracePresence = graphql(
  `subscription TracePresence($id: ID!) { mind { trace(id: $id) { ...PresenceFields } } }`,
  [PresenceFields],
);

export type Presence = ResultOf<typeof PresenceFields>;

const Outline = graphql(
  `query Outline($at: DateTime, $id: ID!) {
    mind(at: $at) { trace(id: $id) { ...TraceFields incomplete outline } }
  }`,
  [TraceFields],
);

export type OutlinedTrace = NonNullable<ResultOf<typeof Outline>["mind"]["trace"]>;

/** What a query about a trace needs. It is asked again when `revision` changes. */
export interface Asking {
  id: string;
  at: string | null;
  revision: string;
}

export function useOutline(presence: Presence, viewed: Instant | null) {
  const { id, status, spanCount, startedAt, endedAt } = presence;
  // After its end a trace looks the same at every instant, so that playing need not ask again.
  const settled = endedAt !== null && (status === "OK" || status === "ERROR");
  const at = viewed === null || (settled && viewed > fromIso(endedAt)) ? null : toIso(viewed);
  const growing = status === "RUNNING" && at === null;
  const beat = useBeat(growing, 1 + Math.floor(spanCount / SPANS_PER_SECOND));
  const revision = status === "RUNNING" ? `${beat}` : `${status} ${spanCount} ${endedAt}`;
  const { data, busy } = useAnswer(Outline, { id, at }, revision);
  const trace = data?.mind.trace;
  const rows: readonly Row[] = useMemo(() => rowsOf((trace?.outline ?? []) as Line[]), [trace]);
  return {
    trace,
    rows,
    busy: busy && !(growing && trace?.id === id),
    asking: { id: trace?.id ?? id, at, revision },
    // The axis keeps its final length in the past, so that bars stay still under a scrub.
    wholeMs: endedAt && trace?.id === id ? (fromIso(endedAt) - fromIso(startedAt)) / MILLISECOND : 0,
  };
}

function useBeat(beating: boolean, seconds: number): number {
  const [beat, setBeat] = useState(0);
  useEffect(() => {
    if (!beating) return;
    const timer = setInterval(() => document.hidden || setBeat((count) => count + 1), seconds * 1000);
    return () => clearInterval(timer);
  }, [beating, seconds]);
  return beat;
}

const Words = graphql(`
  query RowWords($at: DateTime, $id: ID!, $spans: [ID!]!) {
    mind(at: $at) { trace(id: $id) { briefs(spanIds: $spans) { spanId summary statusMessage } } }
  }
`);

export type Brief = NonNullable<ResultOf<typeof Words>["mind"]["trace"]>["briefs"][number];

/** The words of these rows, and of all that were asked for before. */
export function useWords({ id, at, revision }: Asking, wanted: readonly Row[]) {
  const { data } = useAnswer(Words, { id, at, spans: wanted.map((row) => row.id) }, revision);
  const [known] = useState(() => new Map<string, Brief>());
  for (const brief of data?.mind.trace?.briefs ?? []) known.set(brief.spanId, brief);
  return known as ReadonlyMap<string, Brief>;
}
