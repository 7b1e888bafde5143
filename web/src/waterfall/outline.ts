import type { graphql } from "../api/graphql";

export type Kind = ReturnType<typeof graphql.scalar<"SpanKind">>;
export type SpanStatus = ReturnType<typeof graphql.scalar<"SpanStatus">>;

/** One entry of `Trace.outline`. */
export type Line = [
  id: string,
  depth: number,
  detached: boolean,
  organism: string,
  kind: Kind,
  status: SpanStatus,
  offsetMs: number,
  durationMs: number,
  tokens: number,
  dollars: number,
  unpriced: number,
];

export interface Row {
  id: string;
  depth: number;
  detached: boolean;
  organism: string;
  kind: Kind;
  status: SpanStatus;
  offsetMs: number;
  durationMs: number;
  parent: Row | null;
  children: Row[];
  /** From here on, each takes in all the rows below this one. */
  reachMs: number;
  below: number;
  errors: number;
  tokens: number;
  dollars: number;
  unpriced: number;
}

/** Links the lines into a tree, keeping their order. No recursion: a trace may be thousands deep. */
export function rowsOf(lines: readonly Line[]): Row[] {
  const above: Row[] = [];
  const rows = lines.map((line) => {
    const [id, depth, detached, organism, kind, status, offsetMs, durationMs, tokens, dollars, unpriced] =
      line;
    const row: Row = {
      id,
      depth,
      detached,
      organism,
      kind,
      status,
      offsetMs,
      durationMs,
      parent: above[depth - 1] ?? null,
      children: [],
      reachMs: offsetMs + durationMs,
      below: 0,
      errors: Number(status === "ERROR"),
      tokens,
      dollars,
      unpriced,
    };
    row.parent?.children.push(row);
    above[depth] = row;
    return row;
  });
  for (const row of [...rows].reverse()) {
    const { parent } = row;
    if (!parent) continue;
    parent.reachMs = Math.max(parent.reachMs, row.reachMs);
    parent.below += row.below + 1;
    parent.errors += row.errors;
    parent.tokens += row.tokens;
    parent.dollars += row.dollars;
    parent.unpriced += row.unpriced;
  }
  return rows;
}
