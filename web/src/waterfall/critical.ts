import { KINDS } from "./kinds";
import type { Row } from "./outline";

/** The rows that the trace's end waited for, each with the milliseconds that it alone held things up. */
export type Path = ReadonlyMap<Row, number>;

/**
 * Walks back from the end: to the span that ended last, then to the one that ended last before that began.
 *
 * Clocks differ and stages overlap, so a span still counts if most of it lay before the next one's start.
 */
export function criticalPath(rows: readonly Row[]): Path {
  const path = new Map<Row, number>();
  const pending: [Row, number][] = [];
  const awaited = (spans: readonly Row[], untilMs: number, within?: Row) => {
    let [cursor, covered] = [untilMs, 0];
    const lasting = spans.filter((span) => span.reachMs > span.offsetMs);
    for (const span of lasting.sort((a, b) => b.reachMs - a.reachMs || a.offsetMs - b.offsetMs)) {
      if ((span.offsetMs + span.reachMs) / 2 >= cursor) continue;
      const end = Math.min(span.reachMs, cursor);
      pending.push([span, end]);
      if (within) covered += overlap(within, span.offsetMs, end);
      cursor = span.offsetMs;
    }
    return covered;
  };
  awaited(
    rows.filter((row) => !row.parent),
    Number.POSITIVE_INFINITY,
  );
  for (const [row, untilMs] of pending) {
    path.set(row, Math.max(0, overlap(row, row.offsetMs, untilMs) - awaited(row.children, untilMs, row)));
  }
  return path;
}

function overlap(row: Row, fromMs: number, toMs: number): number {
  return Math.max(0, Math.min(toMs, row.offsetMs + row.durationMs) - Math.max(fromMs, row.offsetMs));
}

export interface Slowest {
  row: Row;
  ms: number;
  /** What took most time in all, if that is more than this one span. */
  mostly?: { activity: string; ms: number };
}

export function slowestOn(path: Path): Slowest | null {
  let slowest: Slowest | null = null;
  const activities = new Map<string, number>();
  for (const [row, ms] of path) {
    // Pointing at the root would tell nobody where to look.
    const whole = row.depth === 0 && row.below > 0;
    if (!whole && ms > (slowest?.ms ?? 0)) slowest = { row, ms };
    const activity = whole ? "between steps" : KINDS[row.kind].activity;
    if (activity) activities.set(activity, (activities.get(activity) ?? 0) + ms);
  }
  for (const [activity, ms] of activities) {
    if (slowest && ms > (slowest.mostly ?? slowest).ms) slowest.mostly = { activity, ms };
  }
  return slowest;
}
