import { fromIso, type Instant } from "../time/instant";

export interface Stop {
  at: Instant;
  title: string;
  outcome: string | null;
  failed: boolean;
}

interface Span {
  name: string;
  depth: number;
  kind: string;
  startedAt: string;
  endedAt: string | null;
  reason: string | null;
  statusMessage: string | null;
}

/** A round's start, then the last instant of each step: its organism is still at work, and its deeds are done. */
export function stopsOf(spans: readonly Span[]): Stop[] {
  return spans
    .filter(({ depth, kind }) => depth <= 1 && kind === "MILESTONE")
    .map(({ name, depth, startedAt, endedAt, reason, statusMessage }) => {
      const start = fromIso(startedAt);
      const at = depth > 0 && endedAt ? Math.max(start, fromIso(endedAt) - 1) : start;
      return { at, title: name, outcome: statusMessage ?? reason, failed: statusMessage !== null };
    })
    .sort((a, b) => a.at - b.at);
}
